"""A preallocated stack of nodes to process. A Python list would allocate for each node."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from explorer.engine.kernel.compiled import inlined


class PendingNode(NamedTuple):
    """A node to process. `start:end` is its range in the shared case array and in each sorted list."""

    id: int
    depth: int  # growing only
    start: int
    end: int
    free_start: int  # pruning only: the first unused index of the case array, where pending parents keep their cases
    flags: int  # growing: bit mask of exhausted attributes; pruning: PRE_ORDER or POST_ORDER


class NodeStack(NamedTuple):
    nodes: NDArray[np.int64]  # [stack index, field of PendingNode]
    size: NDArray[np.int64]  # one element, so that compiled code can update it


def create_stack(capacity: int) -> NodeStack:
    return NodeStack(np.empty((capacity + 1, len(PendingNode._fields)), np.int64), np.zeros(1, np.int64))


def list_nodes(stack: NodeStack) -> list[PendingNode]:
    return [PendingNode(*fields) for fields in stack.nodes[: stack.size[0]].tolist()]


@inlined
def has_nodes(stack: NodeStack) -> bool:
    return bool(stack.size[0])


@inlined
def push_node(stack: NodeStack, node: PendingNode) -> None:
    entry = stack.nodes[stack.size[0]]
    for field in range(len(node)):
        entry[field] = node[field]
    stack.size[0] += 1


@inlined
def pop_node(stack: NodeStack) -> PendingNode:
    stack.size[0] -= 1
    entry = stack.nodes[stack.size[0]]
    return PendingNode(entry[0], entry[1], entry[2], entry[3], entry[4], entry[5])

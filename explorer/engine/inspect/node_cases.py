"""Recomputes the cases at a node by routing them from the root. A tree does not store its cases."""

from collections import deque
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from explorer.engine.kernel.nodes import NodeArrays, TreeBuilder, copy_nodes, reset_counts
from explorer.engine.kernel.training_arrays import Records, compile_settings, create_root_cases
from explorer.engine.route import Partition, route_cases
from explorer.engine.tree import Tree
from explorer.engine.value_types import Cases


def copy_branch_cases(partition: Partition, branch: int) -> Records:
    """Return a copy, since a view would keep all of `partition.cases` in memory."""
    return partition.cases[partition.spans["start"][branch] : partition.spans["end"][branch]].copy()


def compute_node_cases(tree: Tree, node: int) -> Cases:
    return Cases(compute_case_records(tree, [int(node)])[int(node)])


def _route_depth_first(
    tree: Tree, nodes: NodeArrays, is_selected: NDArray[np.bool_], recount: bool = False
) -> Iterator[tuple[int, Records]]:
    """Yield each selected node with its cases, writing counts to `nodes`. `recount` also counts all its children."""
    builder = TreeBuilder(nodes, tree.arrays, compile_settings(tree.settings))
    stack = [(0, create_root_cases(tree.data))]
    while stack:
        node, cases = stack.pop()
        yield node, cases
        children = [(branch, child) for branch, child in enumerate(tree.get_children(node)) if is_selected[child]]
        if children or recount:
            partition = route_cases(cases, node, builder)
            stack += [(child, copy_branch_cases(partition, branch)) for branch, child in reversed(children)]


def compute_case_records(tree: Tree, nodes: list[int]) -> dict[int, Records]:
    """Return the CASE records at each of `nodes`. Shared path prefixes are routed once."""
    is_on_path, targets = np.zeros(tree.capacity, np.bool_), set(nodes)
    for node in nodes:
        is_on_path[tree.get_path_nodes(node)] = True
    node_cases = _route_depth_first(tree, reset_counts(tree.nodes), is_on_path) if nodes else ()
    return {node: cases for node, cases in node_cases if node in targets}


def iterate_node_cases(tree: Tree) -> Iterator[tuple[int, Cases]]:
    """Yield each node with its cases, depth first."""
    for node, cases in _route_depth_first(tree, reset_counts(tree.nodes), np.ones(tree.capacity, np.bool_)):
        yield node, Cases(cases)


def recount_subtrees(tree: Tree, roots: list[int]) -> Tree:
    """Return a copy of `tree` with the counts recomputed in the subtrees at `roots`."""
    nodes, is_in_subtree = copy_nodes(tree.nodes), np.zeros(tree.capacity)
    for root in roots:
        is_in_subtree[tree.get_subtree(root) if root in tree else []] = 1
    is_selected = (tree.sum_subtrees(is_in_subtree) > 0) & ~tree.is_leaf
    deque(_route_depth_first(tree, nodes, is_selected, recount=True), maxlen=0)  # exhausts the iterator
    return tree.replace_nodes(nodes)

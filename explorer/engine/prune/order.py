"""Top-down and bottom-up traversal of a tree's inner nodes, for the pruning methods."""

from collections.abc import Callable

import numpy as np

from explorer.engine.prune.result import Decision, PruningAction
from explorer.engine.tree import Tree


def decide_top_down(tree: Tree, decide_node: Callable[[int], Decision]) -> list[Decision]:
    """Call `decide_node` on each inner node in pre-order, skipping the subtrees that it prunes."""
    decisions, next_position = [], 0
    for node in tree.inner_nodes.tolist():
        if tree.position[node] >= next_position:
            decisions.append(decide_node(node))
            if decisions[-1].action == PruningAction.PRUNE:
                next_position = tree.position[node] + tree.size[node]
    return decisions


def list_bottom_up(tree: Tree) -> list[int]:
    """Return the inner nodes in post-order."""
    inner_nodes = tree.inner_nodes
    ends = tree.position[inner_nodes] + tree.size[inner_nodes]
    return [int(node) for node in inner_nodes[np.lexsort((-tree.depth[inner_nodes], ends))]]

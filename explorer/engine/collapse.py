"""Collapsing: replacing each subtree that does not reduce the training errors with a leaf."""

from explorer.engine.enums import StopReason
from explorer.engine.tree import Tree

MARGIN = 1e-3  # J48 collapses a subtree that reduces the errors by no more than this


def collapse_tree(tree: Tree) -> Tree:
    inner_nodes = tree.inner_nodes
    is_collapsible = tree.count_subtree_errors()[inner_nodes] >= tree.errors[inner_nodes] - MARGIN
    return tree.prune_nodes(inner_nodes[is_collapsible], StopReason.COLLAPSED)

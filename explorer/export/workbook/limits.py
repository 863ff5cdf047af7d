"""The sizes past which a workbook holds less, so that it is written and recalculated in seconds."""

import numpy as np
from numpy.typing import NDArray

from explorer.engine.tree import Tree

MAX_FORMULA_ROWS = 1_000  # with more rows, counts are plain numbers
MAX_NODES = 200
MAX_SHEET_CELLS = 50_000
MAX_LIST_LENGTH = 1_000  # rules, pruning decisions, or the values of one attribute at one node
MAX_EMPTY_VALUES = 30  # an attribute with more values lists only those that have cases
MAX_PLAIN_CUTS = 20  # for each attribute and node, where counts are plain numbers
MAX_PARTITION_CELLS = 5_000  # for one attribute's two-group tests at one node, but at least MAX_PLAIN_CUTS of them
MAX_HEADING_VALUES = 3  # of a subset, in a column's heading
MAX_RULE_LEAVES, MAX_RULE_DEPTH, MAX_RULE_ROWS = 100, 20, 100_000  # past any of these, there is no rule set
MAX_MATCH_CELLS = 20_000  # with more, the rule set's counts are plain numbers


def can_include_rule_set(tree: Tree) -> bool:
    return len(tree.leaves) <= MAX_RULE_LEAVES and tree.height <= MAX_RULE_DEPTH and len(tree.data) <= MAX_RULE_ROWS


def select_shallowest(
    tree: Tree, nodes: NDArray[np.integer], sizes: NDArray[np.integer] | int, limit: int
) -> list[int]:
    """Return the ascending indices of the shallowest `nodes` whose `sizes` sum to at most `limit`, and at least one."""
    order = np.argsort(tree.depth[nodes], kind="stable")
    count = np.cumsum(np.broadcast_to(sizes, len(nodes))[order]).searchsorted(limit, side="right")
    return sorted(order[: max(1, count)].tolist())


def select_top_nodes(tree: Tree, has_weight_columns: bool) -> list[int]:
    """Return the nodes that get a block, depth first."""
    nodes = tree.order[select_shallowest(tree, tree.order, 1, MAX_NODES)]
    row_count = sum(
        2 + min(len(column.values) if column.values else 2, MAX_LIST_LENGTH) for column in tree.data.attributes
    )
    cell_counts = np.where(tree.is_leaf[nodes], 2, row_count) * (len(tree.data.classes) + 8)
    cell_counts = np.maximum(cell_counts, len(tree.data) * has_weight_columns)
    return list(nodes[select_shallowest(tree, nodes, cell_counts, MAX_SHEET_CELLS)].tolist())

"""Cost estimates for the steps of a search, from sizes alone. A larger table allows fewer candidates.

The unit is one cell access: the engine reading one numeric value of one case while it grows a tree.
"""

from explorer.data.dataset import Dataset
from explorer.engine.prune.methods import CCP
from explorer.engine.settings import Settings
from explorer.engine.tree import Tree

CALL_COST = 15_000  # the overhead of one call from Python into the engine
CANDIDATE_COST = CALL_COST // 3  # building a candidate's settings
_SORT_COST = 3  # per numeric cell
_NOMINAL_CELL_COST = 0.25  # counting a value is cheaper than evaluating a cut
_NODE_COST = 150
_FOLD_COUNT = 10
_MAX_REJECTION_COST = 2e8  # the engine's limit on accesses to fractional cases


def estimate_node_statistics(data: Dataset, settings: Settings, case_count: int) -> float:
    """Estimate scoring every attribute at one node with the engine, and splitting its cases."""
    scan_cost = case_count * (_SORT_COST * _count_numeric_attributes(data) + _estimate_row(data))
    return 2 * CALL_COST + scan_cost + _estimate_grouping(data, settings, case_count)


def estimate_setup(data: Dataset) -> float:
    """Estimate converting `data` to the engine's arrays for other settings."""
    return CALL_COST + data.x.size // 4


def estimate_encoding(cell_count: int) -> float:
    """Estimate one-hot encoding. The cost is high enough to bound its memory use too."""
    return CALL_COST + 5 * cell_count


def estimate_matching(test_count: int) -> float:
    """Estimate comparing a candidate with a tree of `test_count` tests, which usually stops near the root."""
    return CALL_COST + test_count * (CALL_COST // 30)


def estimate_sorting(data: Dataset) -> float:
    """Estimate the part of growing that precedes the first test."""
    return 3 * CALL_COST + _SORT_COST * _count_numeric_attributes(data) * len(data)


def estimate_level(data: Dataset) -> float:
    """Estimate growing one full level of a tree."""
    return len(data) * _estimate_row(data)


def estimate_growing(tree: Tree) -> float:
    """Estimate growing `tree`, excluding the initial sort."""
    mean_depth = float(tree.weight[tree.inner_nodes].sum() / tree.weight[0]) if tree.weight[0] else 0.0
    weights = tree.weight[tree.inner_nodes].tolist() if tree.settings.subsets else ()
    grouping_cost = sum(_estimate_grouping(tree.data, tree.settings, round(weight)) for weight in weights)
    return round(mean_depth * estimate_level(tree.data)) + _NODE_COST * len(tree) + grouping_cost


def estimate_rejection(data: Dataset) -> float:
    """Estimate growing until the engine rejects the tree as too large."""
    return min(data.x.size**2, _MAX_REJECTION_COST)


def estimate_forcing(tree: Tree, depth: int) -> float:
    """Estimate regrowing the subtree of one node at `depth`."""
    subtree_cost = (estimate_sorting(tree.data) + estimate_growing(tree)) * 0.5**depth
    return 3 * CALL_COST + _NODE_COST // 5 * len(tree) + subtree_cost


def estimate_pruning(tree: Tree, settings: Settings) -> float:
    if settings.method is None:
        return 0
    cost = 1.5 * CALL_COST + _NODE_COST * len(tree)
    if settings.method is CCP and settings.alpha is None:
        return cost + _FOLD_COUNT * (cost + estimate_sorting(tree.data) + estimate_growing(tree))
    if settings.is_active("raising") and settings.raising:
        return cost + estimate_growing(tree) // 2
    return cost


def estimate_scoring(data: Dataset, case_count: int, attribute: int) -> float:
    """Estimate tabulating or scoring `attribute` in the textbook learner, which stores class counts for every cut."""
    cost_per_case = 5 * len(data.classes) if data.attributes[attribute].is_numeric else 3
    return 2 * CALL_COST // 3 + cost_per_case * case_count


def estimate_replay(data: Dataset, case_count: int) -> float:
    """Estimate one node of a replay, excluding its scores."""
    return CALL_COST // 3 + 20 * case_count + len(data.attributes) * (CALL_COST // 30 + case_count // 4)


def _estimate_grouping(data: Dataset, settings: Settings, case_count: int) -> float:
    """Estimate the search for value subsets at one node, as a score for each pair of the values that can be present."""
    attributes = data.attributes if settings.subsets else ()
    return len(data.classes) * sum(min(len(attribute.values or ()), case_count) ** 2 for attribute in attributes)


def _count_numeric_attributes(data: Dataset) -> int:
    return sum(attribute.is_numeric for attribute in data.attributes)


def _estimate_row(data: Dataset) -> float:
    numeric_count = _count_numeric_attributes(data)
    return numeric_count + _NOMINAL_CELL_COST * (len(data.attributes) - numeric_count)

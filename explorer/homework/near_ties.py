"""Counting near ties, where rounding by hand or another tie-breaking rule could change the tree."""

import math

import numpy as np

from explorer.check.compare.groupings import score_grouping
from explorer.engine.inspect.node_cases import iterate_node_cases
from explorer.engine.inspect.node_statistics import NodeStatistics, compute_node_statistics
from explorer.engine.prune.result import PruningResult
from explorer.engine.tree import Tree
from explorer.engine.value_map import ValueMap
from explorer.engine.value_types import StopReason, Verdict

SCORE_MARGIN = 0.005  # for gains and rates
WEIGHT_MARGIN = 0.05  # for weights and error counts
_UNSCORED_STOP_REASONS = (
    StopReason.EMPTY,
    StopReason.PURE,
    StopReason.TOO_FEW,
    StopReason.MIN_SPLIT,
    StopReason.MAX_DEPTH,
)


def _is_near(difference: float, margin: float) -> bool:
    """An exact tie does not count, since the rules on the sheet resolve it."""
    return 1e-9 < abs(difference) < margin


def count_class_ties(tree: Tree, include_inner_nodes: bool) -> int:
    """Count the leaves with no clear majority. Pruning by validation also uses the classes of inner nodes."""
    weights = tree.class_weights[tree.order if include_inner_nodes else tree.leaves]
    return int((abs(weights[:, 0] - weights[:, 1]) < WEIGHT_MARGIN).sum())


def count_pruning_near_ties(pruning: PruningResult, uses_raising: bool) -> int:
    method, count, previous_alpha = pruning.method, 0, -1.0
    margin = SCORE_MARGIN if method.compares_rates or method.compares_alpha else WEIGHT_MARGIN
    for index, decision in enumerate(pruning.decisions):
        differences = [decision.leaf_cost - decision.subtree_cost]
        if method.compares_alpha:  # two links that are equally weak
            differences.append(decision.leaf_cost - previous_alpha)
            previous_alpha = decision.leaf_cost
        if uses_raising and method.estimates_errors:
            tree = pruning.replay_decisions(index)
            count += _has_tied_largest_branch(tree, decision.node)
            if not tree.is_leaf[decision.largest_child]:
                differences += [decision.leaf_cost - decision.branch_cost, decision.branch_cost - decision.subtree_cost]
        count += any(-margin < difference < method.margin + margin for difference in differences)
    return count


def _has_tied_largest_branch(tree: Tree, node: int) -> bool:
    children = list(tree.get_children(node))
    is_largest = tree.weight[children] > tree.weight[children].max() - WEIGHT_MARGIN
    return bool(is_largest.sum() > 1 and not tree.is_leaf[children][is_largest].all())


def count_growing_near_ties(tree: Tree) -> int:
    is_scored = ~np.isin(tree.stop_reasons, _UNSCORED_STOP_REASONS)
    scored_nodes = ((node, cases) for node, cases in iterate_node_cases(tree) if is_scored[node])
    count = sum(_has_near_tie(compute_node_statistics(tree, node, cases)) for node, cases in scored_nodes)
    if tree.settings.min_split:
        count += sum(_is_near(weight - tree.settings.min_split, WEIGHT_MARGIN) for weight in tree.weight[tree.order])
    if tree.settings.collapse:
        saved_errors = (tree.errors - tree.count_subtree_errors())[tree.inner_nodes]
        count += sum(_is_near(errors, WEIGHT_MARGIN) for errors in saved_errors)
    return count


def _has_near_tie(statistics: NodeStatistics) -> bool:
    settings, scores, best_attribute = statistics.settings, statistics.criterion_scores, statistics.best_attribute
    candidates = [index for index, score in enumerate(statistics.scores) if score.verdict <= Verdict.BELOW_AVERAGE]
    for score in statistics.scores:
        if _is_near(score.gain, SCORE_MARGIN) and (score.penalty or best_attribute is None):
            return True
        if settings.min_gain and abs(score.gain - settings.min_gain) < SCORE_MARGIN:
            return True
    if best_attribute is None:
        return False
    eligible = [index for index in candidates if statistics.get_verdict(index) != Verdict.BELOW_AVERAGE]
    competing_scores = [scores[index] for index in eligible if index != best_attribute]
    if scores[best_attribute] - max(competing_scores, default=0.0) < SCORE_MARGIN:
        return True
    if settings.average_gain and len(candidates) > 1:
        leaders = (index for index in candidates if scores[index] > scores[best_attribute] - SCORE_MARGIN)
        if any(abs(statistics.scores[index].gain - statistics.average_gain) < SCORE_MARGIN for index in leaders):
            return True
    # A losing attribute's cut matters too if one score selects it and another compares it.
    cut_attributes = candidates if settings.uses_ratio else [best_attribute]
    if any(_has_rival_grouping(statistics, index) for index in cut_attributes if statistics.is_grouped(index)):
        return True
    return any(_has_near_tied_cuts(statistics, index) for index in cut_attributes if statistics.has_cuts(index))


def _has_rival_grouping(statistics: NodeStatistics, attribute: int) -> bool:
    """Return False if the chosen grouping is clearly the best, so that the order of the search cannot matter."""
    groupings = statistics.get_groupings(attribute)
    value_count = len(groupings.value_weights)
    if value_count - len(groupings.rare_values) <= 2:
        return False
    # An exercise's attribute has three values, so each grouping separates one value, or all of them.
    cuts = [*range(value_count), *([math.nan] if groupings.is_merging else [])]
    scored = [score_grouping(statistics, attribute, ValueMap.from_cut(value_count, cut)) for cut in cuts]
    min_score = statistics.criterion_scores[attribute] - SCORE_MARGIN
    if groupings.is_merging and _is_near(statistics.scores[attribute].gain - groupings[0].gain / 2, SCORE_MARGIN):
        return True
    return sum(grouping.score > min_score for grouping in scored if grouping) > 1


def _has_near_tied_cuts(statistics: NodeStatistics, attribute: int) -> bool:
    if not statistics.data.attributes[attribute].is_numeric and statistics.scores[attribute].cut_count <= 2:
        return False  # two values give one partition
    cuts = statistics.get_cuts(attribute)
    scores = np.sort(cuts.get_scores(statistics.is_cut_by_ratio(attribute))[cuts.is_admissible])
    return len(scores) > 1 and bool(scores[-1] - scores[-2] < SCORE_MARGIN)

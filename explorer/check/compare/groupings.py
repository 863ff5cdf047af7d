"""Scoring a submitted test's groups of values, whether or not the engine's search tries them."""

from typing import NamedTuple

import numpy as np

from explorer.check.compare.traversal import NodeVisit
from explorer.engine.inspect.gain_breakdown import compute_gain_breakdown
from explorer.engine.inspect.node_statistics import NodeStatistics
from explorer.engine.value_map import ValueMap
from explorer.engine.value_types import SplitTest


class ScoredGrouping(NamedTuple):
    test: SplitTest
    gain: float
    score: float  # the gain or the gain ratio, by the criterion
    is_admissible: bool  # two groups reach the minimum cases, and the settings allow this many groups
    has_extra_groups: bool  # more than two, where the search makes only two


def score_grouping(statistics: NodeStatistics, attribute: int, value_map: ValueMap) -> ScoredGrouping | None:
    """Score `value_map` with its rare values placed as the engine places them. None if one group remains."""
    groupings, settings = statistics.get_groupings(attribute), statistics.settings
    rare_values, weights = groupings.rare_values, groupings.value_weights
    branch_values = (np.flatnonzero(value_map.branch_by_value == branch) for branch in range(value_map.branch_count))
    groups = sorted(filter(None, (np.setdiff1d(values, rare_values).tolist() for values in branch_values)))
    if len(groups) < 2:
        return None
    group_weights = [float(weights[group].sum()) for group in groups]
    has_extra_groups = len(groups) > 2 and not groupings.is_merging
    is_admissible = not has_extra_groups and sorted(group_weights)[-2] >= settings.min_cases - settings.tolerance
    if not groupings.is_merging:
        groups[int(np.argmax(group_weights))] += rare_values
    elif rare_values:
        groups.append(list(rare_values))
    test = statistics.build_subset_test(attribute, ValueMap(len(weights), tuple(map(tuple, map(sorted, groups)))))
    assert test is not None
    breakdown = compute_gain_breakdown(statistics, statistics.training.compute_split(test, statistics.cases))
    score = breakdown.ratio if settings.by_ratio else breakdown.gain
    return ScoredGrouping(test, breakdown.gain, score, is_admissible, has_extra_groups)


def score_submitted_grouping(visit: NodeVisit) -> ScoredGrouping | None:
    """Return None unless the settings group the node's attribute, and its test has two groups with cases."""
    attribute, value_map = visit.node.attribute, visit.node.value_map
    if attribute is None or value_map is None or not visit.statistics.is_grouped(attribute):
        return None
    return score_grouping(visit.statistics, attribute, value_map)

"""The intermediate values from a test's contingency table to its gain ratio, for displaying the calculation."""

import math
from dataclasses import dataclass

import numpy as np

from explorer.data.dataset import Floats
from explorer.engine.inspect.node_statistics import NodeStatistics
from explorer.engine.inspect.split import Split
from explorer.engine.kernel.training_arrays import compile_settings
from explorer.engine.splits.criteria import Measure
from explorer.engine.splits.impurity import compute_entropy, compute_impurities, compute_impurity
from explorer.engine.value_types import SplitTest


@dataclass(frozen=True, eq=False)
class GainBreakdown:
    table: Floats  # [branch, class] as scored: known and imputed cases
    measure: Measure
    impurity_before: float
    branch_impurities: list[float]
    impurity_after: float
    known_share: float  # ρ, or 1 if the gain is not discounted
    outcome_weights: Floats  # the weights whose entropy is the split information
    raw_gain: float
    penalty: float
    gain: float
    split_info: float
    ratio: float


def has_rare_branch(statistics: NodeStatistics, test: SplitTest) -> bool:
    """Whether the last group of `test` is the rare values that merging leaves out, and they have any weight."""
    if not (test.value_map and statistics.scores[test.attribute].rare_weight):
        return False
    return test.value_map.groups[-1] == statistics.get_groupings(test.attribute).rare_values


def compute_gain_breakdown(statistics: NodeStatistics, split: Split) -> GainBreakdown:
    score, settings, test = statistics.scores[split.attribute], compile_settings(statistics.settings), split.test
    table = split.known_weights[: len(split.known_weights) - test.has_missing_branch].copy()
    missing_weight = score.missing_weight
    if not math.isnan(score.imputed_value):
        (branch,) = test._replace(threshold=test.midpoint).route_values(np.array([score.imputed_value]))
        table[branch] += split.missing_weights
        missing_weight = 0.0
    measure = statistics.settings.measure
    impurity_before = compute_impurity(table.sum(axis=0), measure)
    sizes, impurities = table.sum(axis=1), compute_impurities(table, measure)
    known_weight, outcome_weights = float(sizes.sum()), sizes
    if has_rare_branch(statistics, test):  # see MAX_RARE_WEIGHT
        impurities[-1], outcome_weights, missing_weight = 0.0, sizes[:-1], missing_weight + score.rare_weight
    if missing_weight and settings.unknown_outcome:
        outcome_weights = np.append(outcome_weights, missing_weight)
    impurity_after = float(sizes @ impurities) / known_weight if known_weight else 0.0
    known_share = statistics.get_known_share(split.attribute)

    penalty, raw_gain, split_info = score.penalty, score.gain + score.penalty, score.split_info
    if statistics.is_grouped(split.attribute):  # a forced grouping need not be a step of the search
        raw_gain = known_share * (impurity_before - impurity_after)
        raw_gain = raw_gain if abs(raw_gain) * known_weight >= settings.tolerance else 0.0
        split_info = compute_entropy(outcome_weights) if measure == Measure.ENTROPY else math.nan
    elif statistics.has_cuts(split.attribute) and test.cut != score.cut:
        cut = statistics.find_nearest_cut(split.attribute, test.cut)
        raw_gain, split_info = cut.gain, cut.split_info
    return GainBreakdown(
        table,
        measure,
        impurity_before=impurity_before,
        branch_impurities=impurities.tolist(),
        impurity_after=impurity_after,
        known_share=known_share,
        outcome_weights=outcome_weights,
        raw_gain=raw_gain,
        penalty=penalty,
        gain=raw_gain - penalty,
        split_info=split_info,
        ratio=(raw_gain - penalty) / split_info if split_info else 0.0,
    )

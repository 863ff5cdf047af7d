"""A test's gain, split information and gain ratio."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from explorer.data.dataset import Floats
from explorer.engine.kernel.compiled import inlined
from explorer.engine.kernel.training_arrays import CompiledSettings, Record, Records
from explorer.engine.splits.criteria import Measure
from explorer.engine.splits.impurity import ImpurityParameters, compute_xlogx


class NodeSample(NamedTuple):
    """A node's cases, prepared for scoring. Labels are renumbered over the classes present at the node."""

    cases: Records
    labels: NDArray[np.uint32]  # of each case
    class_weights: Floats
    weight: float
    impurity: ImpurityParameters
    settings: CompiledSettings


@inlined
def compute_gain(impurity_before: float, impurity_after: float, known_weight: float, sample: NodeSample) -> float:
    """Return F × (info − info after the test) over the cases with a known value. F, or ρ, is their weight fraction.

    `impurity_before` and `impurity_after` are weight × impurity, the latter summed over the branches. Dividing by
    `known_weight` gives the decrease in impurity, which for entropy is in bits.
    """
    known_share = 1.0 if sample.settings.ignore_missing else known_weight / sample.weight
    decrease = (impurity_before - impurity_after) * known_share
    # J48 rounds a tiny decrease to 0.
    return 0.0 if abs(decrease) < sample.settings.tolerance else decrease / known_weight


@inlined
def compute_split_info(branch_terms: float, known_weight: float, sample: NodeSample) -> float:
    """Return the entropy of the branch weights w. `branch_terms` is Σ w·log₂w."""
    if sample.impurity.measure != Measure.ENTROPY:  # gain ratio is defined only for entropy
        return math.nan
    total = known_weight
    if sample.settings.unknown_outcome:  # C4.5 counts the cases with a missing value as one more branch
        total = sample.weight
        branch_terms += compute_xlogx(total - known_weight, sample.impurity)
    weighted_entropy = compute_xlogx(total, sample.impurity) - branch_terms
    return 0.0 if abs(weighted_entropy) < sample.settings.tolerance else weighted_entropy / total


@inlined
def compute_binary_split_info(left_weight: float, known_weight: float, sample: NodeSample) -> float:
    terms = compute_xlogx(left_weight, sample.impurity) + compute_xlogx(known_weight - left_weight, sample.impurity)
    return compute_split_info(terms, known_weight, sample)


@inlined
def compute_gain_ratio(gain: float, split_info: float) -> float:
    return gain / split_info if split_info else 0.0


@inlined
def write_score(entry: Record, cut: float, gain: float, split_info: float) -> None:
    """Write the fields that SCORE and CUT records share."""
    entry.cut = cut
    entry.gain = gain
    entry.split_info = split_info
    entry.ratio = compute_gain_ratio(gain, split_info)


@inlined
def get_baseline_score(settings: CompiledSettings) -> float:
    """Return the score that a test must exceed: 0, or -1 if zero-gain splits are allowed."""
    return -1.0 if settings.zero_gain else 0.0


@inlined
def reaches_weight(weight: float, min_weight: float, tolerance: float) -> bool:
    """Whether `weight` is positive and at least `min_weight`, within `tolerance`."""
    return (weight > tolerance) & (min_weight - weight < tolerance)


@inlined
def count_at_least(weights: Floats, min_weight: float, tolerance: float) -> int:
    count = 0
    for i in range(len(weights)):
        count += reaches_weight(weights[i], min_weight, tolerance)
    return count


@inlined
def is_one_class(known_weights: Floats, settings: CompiledSettings) -> bool:
    """Whether zero-gain splits are on and the known cases, excluding imputed ones, have only one class.

    Such a split is rejected, since it would divide fractional cases indefinitely.
    """
    return settings.zero_gain and count_at_least(known_weights, 0.0, settings.tolerance) < 2

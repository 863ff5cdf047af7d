"""C4.5's pessimistic estimate of the errors that a leaf will make on new cases."""

import math
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from explorer.data.dataset import Floats
from explorer.engine.kernel.compiled import compiled, compiled_helper
from explorer.engine.settings import Settings
from explorer.engine.tree import Tree


class Confidence(NamedTuple):
    level: float
    z: float
    tolerance: float


def compute_confidence(settings: Settings) -> Confidence:
    # J48 holds the level as a 32-bit float, and close decisions depend on it.
    level = np.float32(settings.confidence)
    return Confidence(float(level), NormalDist().inv_cdf(float(np.float32(1) - level)), settings.tolerance)


@compiled_helper
def _compute_added_errors(weight: float, errors: float, z: float) -> float:
    """Return the upper Wilson limit on the errors, with a continuity correction, minus the observed `errors`."""
    if errors + 0.5 >= weight:
        return weight - errors if weight > errors else 0.0
    rate = (errors + 0.5) / weight
    spread = z * math.sqrt(rate / weight - rate * rate / weight + z * z / (4 * weight * weight))
    return weight * (rate + z * z / (2 * weight) + spread) / (1 + z * z / weight) - errors


@compiled_helper
def estimate_errors(weight: float, errors: float, confidence: Confidence) -> float:
    """Return Quinlan's N·U(E, N): the weight N times the upper confidence limit of the error rate E / N."""
    if weight < confidence.tolerance:
        return 0.0
    if errors >= 1:
        return errors + _compute_added_errors(weight, errors, confidence.z)
    # The binomial limit is exact for zero errors. Interpolate linearly between zero errors and one.
    zero_error_limit = weight * (1 - math.pow(confidence.level, 1 / weight))
    return errors + zero_error_limit + errors * (_compute_added_errors(weight, 1.0, confidence.z) - zero_error_limit)


@compiled
def _fill_estimates(weights: Floats, errors: Floats, confidence: Confidence, out: Floats) -> None:
    for i in range(len(out)):
        out[i] = estimate_errors(weights[i], errors[i], confidence)


def estimate_leaf_errors(weights: Floats, errors: Floats, settings: Settings) -> Floats:
    out = np.empty(len(weights))
    _fill_estimates(np.array(weights, float), np.array(errors, float), compute_confidence(settings), out)
    return out


def get_terminal_counts(tree: Tree, root: int) -> tuple[Floats, Floats]:
    """Return the weight and errors of each terminal under `root`: non-empty leaves, and tests that drop cases."""
    nodes = tree.get_subtree(root)
    weights = np.where(tree.is_leaf, tree.weight, tree.dropped_weight)[nodes]
    errors = np.where(tree.is_leaf, tree.errors, tree.dropped_errors)[nodes]
    return weights[weights > 0], errors[weights > 0]


def estimate_tree_errors(tree: Tree, settings: Settings) -> float:
    return float(estimate_leaf_errors(*get_terminal_counts(tree, 0), settings).sum())

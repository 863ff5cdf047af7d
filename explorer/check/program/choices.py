"""The tests that a correct program may choose at a node, and the branches that a new case may take."""

import numpy as np
from numpy.typing import NDArray

from explorer.data.dataset import Floats
from explorer.engine.inspect.node_statistics import NodeStatistics
from explorer.engine.value_types import SplitKind, SplitTest, StopReason, Verdict

# Programs round scores to three decimals, or stop below a gain of 0.001. So closer scores count as tied.
_SCORE_MARGIN = 1e-3
_WEIGHT_MARGIN = 1e-6

type Mask = NDArray[np.bool_]


def list_majority_classes(class_weights: Floats) -> list[int]:
    return [int(label) for label in np.flatnonzero(class_weights >= class_weights.max() - _WEIGHT_MARGIN)]


def is_stop_optional(node: NodeStatistics) -> bool:
    """Whether the best gain is nearly zero, so that a correct program may split or stop."""
    return node.best_attribute is not None and node.scores[node.best_attribute].gain < _SCORE_MARGIN


def has_no_dividing_test(node: NodeStatistics) -> bool:
    """Whether the node is mixed and no test divides it. Some programs then test a constant attribute."""
    return node.stop_reason == StopReason.NO_CANDIDATE and not node.settings.min_cases


def _list_best_cuts(node: NodeStatistics, attribute: int) -> list[tuple[float | None, float]]:
    """Return each cut that the attribute could compete with, and its score."""
    if not node.has_cuts(attribute):
        return [(None, float(node.criterion_scores[attribute]))]
    cuts = node.get_cuts(attribute)
    cuts = cuts.take(cuts.is_admissible)
    cut_scores = cuts.get_scores(node.is_cut_by_ratio(attribute))
    cuts = cuts.take(cut_scores >= cut_scores.max() - _SCORE_MARGIN)
    if len(cuts) == node.scores[attribute].cut_count == 2 and not node.data.attributes[attribute].is_numeric:
        cuts = cuts.take(slice(1))  # either of two values against the other is one test
    gains = cuts.gain - node.scores[attribute].penalty
    scores = gains / cuts.split_info if node.settings.by_ratio else gains
    return list(zip(cuts.cut.tolist(), scores.tolist(), strict=True))


def list_winning_tests(node: NodeStatistics) -> list[SplitTest]:
    """Return every test that wins under some way of breaking ties."""
    if node.best_attribute is None:
        return []
    attributes = [index for index, score in enumerate(node.scores) if score.verdict <= Verdict.TIED]
    # Cuts that tie on gain can differ in ratio, so there even a loser may have one that would have won.
    if node.settings.by_ratio == node.settings.cut_by_ratio:
        scores = node.criterion_scores
        attributes = [index for index in attributes if scores[index] >= scores[node.best_attribute] - _SCORE_MARGIN]
    best_cuts = {attribute: _list_best_cuts(node, attribute) for attribute in attributes}
    min_score = max(min(score for _, score in cuts) for cuts in best_cuts.values()) - _SCORE_MARGIN
    tests = (
        node.build_test(attribute, cut)
        for attribute, cuts in best_cuts.items()
        for cut, score in cuts
        if score >= min_score
    )
    return [test for test in tests if test is not None]


def find_ambiguous_values(threshold: float | None, training_values: Floats, values: Floats) -> Mask:
    """Return a mask of the `values` on which correct programs differ. `threshold` is None for a nominal test.

    A threshold may be anywhere between its two neighbours in `training_values`, and compared by < or by ≤. A nominal
    value that is not in `training_values` may get any class.
    """
    if threshold is None:
        return np.asarray((values[:, np.newaxis] != training_values).all(axis=1))
    lower = training_values[training_values <= threshold].max(initial=-np.inf)
    upper = training_values[training_values > threshold].min(initial=np.inf)
    return np.asarray((lower < values) & (values < upper))


def route_cases(test: SplitTest, training_values: Floats, values: Floats) -> tuple[list[Mask], Mask]:
    """Return a mask of `values` for each branch, and a mask of the ambiguous values, which are in no branch."""
    threshold = test.midpoint if test.kind == SplitKind.NUMERIC else None
    is_ambiguous, branches = find_ambiguous_values(threshold, training_values, values), test.route_values(values)
    return [~is_ambiguous & (branches == branch) for branch in range(test.branch_count)], is_ambiguous

"""The known mistakes in choosing tests, splitting and labelling. Each class overrides one method of `Learner`."""

from collections.abc import Iterable
from typing import override

import numpy as np

from explorer.check.diagnose.learner import CandidateTest, Learner, NodeState, SplitShape, list_max_indices
from explorer.check.diagnose.scorer import TOLERANCE, Scores
from explorer.data.dataset import Floats
from explorer.engine.splits.impurity import compute_impurity
from explorer.engine.value_types import Cases


class SharedList(Learner):
    @override
    def get_removed(self, node: NodeState) -> frozenset[int]:
        return node.removed_anywhere


class StopsOneEarly(Learner):
    @override
    def list_candidates(self, node: NodeState) -> list[int]:
        candidates = super().list_candidates(node)
        return candidates if len(candidates) > 1 else []


class ColumnSkipped(Learner):
    @override
    def list_candidates(self, node: NodeState) -> list[int]:
        candidates = super().list_candidates(node)
        if self.form.endswith("unused"):
            return candidates[1:] if self.form.startswith("first") else candidates[:-1]
        skipped_attribute = 0 if self.form == "first" else len(self.data.attributes) - 1
        return [attribute for attribute in candidates if attribute != skipped_attribute]


class SearchEndsEarly(Learner):
    @override
    def list_candidates(self, node: NodeState) -> list[int]:
        candidates = super().list_candidates(node)
        impurity = compute_impurity(self.scorer.sum_class_weights(node.cases), self.settings.measure)
        for index, attribute in enumerate(candidates):
            scores = self.score_attribute(node, attribute)
            if scores and impurity - scores.gain.max() < float(self.form) + TOLERANCE:
                return candidates[: index + 1]
        return candidates


class WholeTableScored(Learner):
    @override
    def score_attribute(self, node: NodeState, attribute: int) -> Scores | None:
        return super().score_attribute(self.root, attribute)


class FirstAttributeWins(Learner):
    @override
    def choose_tests(self, node: NodeState, expected_attribute: int | None = None) -> list[CandidateTest]:
        return _choose_first_eligible(self, node, self.list_candidates(node), cut_index=0)


class LastAttributeWins(Learner):
    @override
    def choose_tests(self, node: NodeState, expected_attribute: int | None = None) -> list[CandidateTest]:
        return _choose_first_eligible(self, node, reversed(self.list_candidates(node)), cut_index=-1)


class WeightOverwritten(Learner):
    @override
    def compute_missing_weights(self, weights: Floats, fraction: float) -> Floats:
        return np.full(len(weights), fraction)


class NumericUsedOnce(Learner):
    @override
    def is_removed_after(self, shape: SplitShape) -> bool:
        return shape != SplitShape.BINARY


class BinaryUsedOnce(Learner):
    @override
    def is_removed_after(self, shape: SplitShape) -> bool:
        return self.settings.binary or shape == SplitShape.MULTIWAY


class BranchesSwapped(Learner):
    @override
    def get_printed_branch(self, shape: SplitShape, branch: int) -> int:
        is_swapped = shape == SplitShape.NUMERIC or (shape == SplitShape.BINARY and self.form == "all")
        return 1 - branch if is_swapped else branch


class NamesShifted(Learner):
    @override
    def can_misname_tests(self) -> bool:
        return True


class LeafTakesRarest(Learner):
    @override
    def list_labels(self, cases: Cases) -> list[int]:
        weights = self.scorer.sum_class_weights(cases)
        return list_max_indices(np.where(weights > 0, -weights, -np.inf))


class LeafTakesFirst(Learner):
    @override
    def list_labels(self, cases: Cases) -> list[int]:
        return [int(self.data.y[cases.rows[0 if self.form == "first row" else -1]])]


class LeafTakesByName(Learner):
    @override
    def list_labels(self, cases: Cases) -> list[int]:
        labels = sorted(np.unique(self.data.y[cases.rows]).tolist(), key=self.data.classes.__getitem__)
        return [labels[0 if self.form == "first" else -1]]


class LeafTakesTableMajority(Learner):
    @override
    def list_labels(self, cases: Cases) -> list[int]:
        is_mixed = len(np.unique(self.data.y[cases.rows])) > 1
        return super().list_labels(self.root.cases if is_mixed else cases)


class LeavesSwapped(Learner):
    @override
    def relabel_leaves(self, labels: list[list[int]], printed_labels: list[int | None] | None) -> list[list[int]]:
        wrong_indices = [index for index, label in enumerate(printed_labels or []) if label not in labels[index]]
        if len(wrong_indices) != 2:
            return labels
        first, second = wrong_indices
        swapped = list(labels)
        swapped[first], swapped[second] = labels[second], labels[first]
        return swapped


class ClassesSwapped(Learner):
    """A replayed tree may have any permutation of the classes. A grown one has them reversed."""

    @override
    def relabel_leaves(self, labels: list[list[int]], printed_labels: list[int | None] | None) -> list[list[int]]:
        if printed_labels is None:
            return [[len(self.data.classes) - 1 - label for label in tied_labels] for tied_labels in labels]
        pairs = {
            (tied_labels[0], label)
            for tied_labels, label in zip(labels, printed_labels, strict=True)
            if len(tied_labels) == 1
        }
        is_one_to_one = len(pairs) == len(dict(pairs)) == len({label for _, label in pairs})
        if not is_one_to_one:
            return labels
        return [[] if label is None else [label] for label in printed_labels]


def _choose_first_eligible(
    learner: Learner, node: NodeState, attributes: Iterable[int], cut_index: int
) -> list[CandidateTest]:
    """Return the tests of the first of `attributes` that beats the initial best score, which is 0 or −∞."""
    min_score = TOLERANCE if learner.form.startswith("positive gain") else -np.inf
    for attribute in attributes:
        if (scores := learner.score_attribute(node, attribute)) is None:
            choices = [choice for choice in learner.list_one_branch_tests(node, attribute) if choice.score > min_score]
        else:
            eligible = np.flatnonzero(scores.score > min_score)
            indices = eligible[[cut_index]] if len(eligible) and "cuts too" in learner.form else scores.best_indices
            choices = [CandidateTest.from_scores(attribute, scores, i) for i in indices if scores.score[i] > min_score]
        if choices:
            return choices
    return []

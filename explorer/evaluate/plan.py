"""Evaluation plans, and the training and test rows that a plan selects from a table."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from explorer.data.cases import EncodedCases
from explorer.data.dataset import NO_CLASS, Dataset, Ints
from explorer.engine.folds import RowIndices, split_holdout
from explorer.engine.settings import OPTIONS
from explorer.errors import InputError
from explorer.evaluate import counts
from explorer.evaluate.counts import TestSet
from explorer.evaluate.weka_folds import compute_weka_folds, compute_weka_split
from explorer.explain.formatting import format_percent
from explorer.language import DeferredMessage, Message, NumericText, format_list, lazy, lazyn

EVALUATION_METHODS = {
    "folds": lazy("Cross-validation"),
    "holdout": lazy("Hold-out split"),
    "split": lazy("Percentage split (Weka)"),
    "file": lazy("Test file"),
}
_ALWAYS_ALLOWED_FOLDS, _MAX_TOTAL_CELLS = 100, 500_000_000  # more folds only while folds × cells is within the limit


@dataclass(frozen=True)
class EvaluationPlan:
    method: str = "folds"
    fold_count: int = 10
    test_share: float = 1 / 3  # of the rows that a hold-out split tests on
    seed: int | None = None  # None selects the method's default
    test_data: Dataset | None = None  # with the training data's attributes, values and classes
    unseen_class_row_count: int = 0  # test rows whose class is not in the training data; they count as errors
    unseen_class_weight: float = 0  # of those rows
    train_percent: float = 66  # of the rows that a percentage split trains on

    @classmethod
    def from_test_cases(cls, cases: EncodedCases, seed: int | None = None) -> EvaluationPlan:
        row_count, weight = cases.unseen_class_row_count, cases.unseen_class_weight
        return cls(
            "file", seed=seed, test_data=cases.dataset, unseen_class_row_count=row_count, unseen_class_weight=weight
        )

    def __post_init__(self) -> None:
        if self.method not in EVALUATION_METHODS:
            message = lazy("The method must be one of {methods}, not {value}.")
            raise InputError(message.fill(methods=", ".join(EVALUATION_METHODS), value=repr(self.method)))
        if self.fold_count < 2:
            raise InputError(lazy("Cross-validation needs at least 2 folds, not {value}.", value=str(self.fold_count)))
        if not 0 < self.test_share < 1:
            raise InputError(lazy("The test share must be between 0 and 1, not {value}.", value=str(self.test_share)))
        if not 0 < self.train_percent < 100:
            message = lazy("The training percentage must be between 0 and 100, not {value}.")
            raise InputError(message.fill(value=NumericText(f"{self.train_percent:g}")))
        if not OPTIONS["seed"].is_valid(self.effective_seed):
            raise OPTIONS["seed"].create_error("seed", self.seed)
        if self.method == "file" and self.test_data is None:
            raise InputError(lazy("Choose a file of test cases."))

    @property
    def effective_seed(self) -> int:
        """`seed`, or by default 1 for the methods that follow Weka, and otherwise 0, which hold-out links rely on."""
        if self.seed is not None:
            return self.seed
        return 1 if self.method in ("folds", "split") else 0


@dataclass(frozen=True, eq=False)
class Folds:
    """A plan applied to a table. Every method but cross-validation has a single fold."""

    data: Dataset
    plan: EvaluationPlan
    cases: Dataset  # the data set that `test_sets` index: `data`, or the test file
    test_sets: list[TestSet]

    def __len__(self) -> int:
        return len(self.test_sets)

    def build_training_data(self, fold: int) -> Dataset:
        if self.plan.method == "file":
            return self.data
        if self.plan.method == "split" and not self.data.has_counts:
            training_rows, _ = compute_weka_split(len(self.data), self.plan.train_percent, self.plan.effective_seed)
            return self.data.take(training_rows)
        weights = self.data.weights.copy()
        rows, tested_weights = self.test_sets[fold]
        weights[rows] -= tested_weights
        is_kept = np.ones(len(weights), np.bool_)
        is_kept[rows] = weights[rows] > 0
        return replace(self.data, weights=weights).take(np.flatnonzero(is_kept))

    def build_test_data(self, fold: int) -> Dataset:
        rows, weights = self.test_sets[fold]
        return replace(self.cases.take(rows), weights=weights)

    def describe(self, repeat_count: int = 1) -> Message:
        count = sum(test_set.weights.sum() for test_set in self.test_sets) + self.plan.unseen_class_weight
        first, last = str(self.plan.effective_seed), str(self.plan.effective_seed + repeat_count - 1)
        seeds = (
            lazy("seed {seed}", seed=first) if first == last else lazy("seeds {first}–{last}", first=first, last=last)
        )
        if self.plan.method == "folds":
            return lazyn(
                "{folds}-fold stratified cross-validation on {count} case, {seeds}",
                "{folds}-fold stratified cross-validation on {count} cases, {seeds}",
                count,
                folds=len(self),
                seeds=seeds,
            )
        if self.plan.method == "holdout":
            return lazyn(
                "Stratified hold-out of {count} case ({share}), {seeds}",
                "Stratified hold-out of {count} cases ({share}), {seeds}",
                count,
                share=DeferredMessage(lambda: format_percent(self.plan.test_share)),
                seeds=seeds,
            )
        if self.plan.method == "split":
            return lazyn(
                "Percentage split: trained on {percent}%, tested on {count} case, {seeds}",
                "Percentage split: trained on {percent}%, tested on {count} cases, {seeds}",
                count,
                percent=NumericText(f"{self.plan.train_percent:g}"),
                seeds=seeds,
            )
        return lazyn("Test file of {count} case", "Test file of {count} cases", count)

    @property
    def notes(self) -> list[Message]:
        notes: list[Message] = []
        if unseen_count := self.plan.unseen_class_row_count:
            notes.append(
                lazyn(
                    "Counted as wrong, for a class never seen in training: {count} row.",
                    "Counted as wrong, for a class never seen in training: {count} rows.",
                    unseen_count,
                )
            )
        if unlabelled_count := int(np.count_nonzero(self.cases.y == NO_CLASS)) - unseen_count:
            notes.append(
                lazyn(
                    "Not tested, as their class is missing: {count} row.",
                    "Not tested, as their class is missing: {count} rows.",
                    unlabelled_count,
                )
            )
        if self.plan.method == "folds" and (shortage := self._describe_case_shortage()):
            notes.append(shortage)
        if self.plan.method != "file" and self.data.weights.max() > 1 and not self.data.has_counts:
            notes.append(lazy("A row is tested with its whole weight, so the tree has seen none of those cases."))
        return notes

    def _describe_case_shortage(self) -> Message | None:
        """Return a note if the table, or one class, has fewer cases than there are folds."""
        if len(self) < self.plan.fold_count:
            return lazy(
                "There are only {rows} cases with a class, too few for {folds} folds, so each is a fold of its own.",
                rows=len(self),
                folds=self.plan.fold_count,
            )
        is_labelled = self.data.y != NO_CLASS
        weights = self.data.weights[is_labelled] if self.data.has_counts else None
        class_sizes = np.bincount(self.data.y[is_labelled], weights, len(self.data.classes))
        rare_classes = np.flatnonzero((class_sizes > 0) & (class_sizes < len(self)))
        if len(self) >= class_sizes.sum() or not len(rare_classes):
            return None
        classes = format_list(
            lazy("{label} ({rows})", label=self.data.classes[c], rows=int(class_sizes[c])) for c in rare_classes
        )
        return lazy("With fewer cases than there are folds, {classes} cannot be in every test fold.", classes=classes)


def split_into_folds(data: Dataset, plan: EvaluationPlan) -> Folds:
    if plan.method == "file" and plan.test_data is not None:
        rows = _find_labelled_test_rows(plan.test_data, data)
        return Folds(data, plan, plan.test_data, [TestSet(rows, plan.test_data.weights[rows])])
    if plan.method == "folds":
        _check_fold_limit(data, plan.fold_count)
    if not data.has_counts:
        test_sets = [TestSet(rows, data.weights[rows]) for rows in _split_rows(data, plan)]
    elif data.weights[data.y != NO_CLASS].sum() <= counts.MAX_EXPANDED_CASES:
        test_sets = counts.split_expanded_cases(data, partial(_split_rows, plan=plan))
    elif plan.method == "folds":
        test_sets = counts.spread_counts_over_folds(data, plan.fold_count, plan.effective_seed)
    else:
        test_share = 1 - plan.train_percent / 100 if plan.method == "split" else plan.test_share
        test_sets = [counts.hold_out_counts(data, test_share, plan.effective_seed)]
    return Folds(data, plan, data, test_sets)


def _split_rows(data: Dataset, plan: EvaluationPlan) -> list[RowIndices]:
    """Return the test rows of each fold, ignoring weights."""
    if plan.method == "holdout":
        indexed_data = replace(data, attributes=(), x=data.x[:0], row_numbers=np.arange(len(data), dtype=np.int32))
        return [split_holdout(indexed_data, plan.test_share, plan.effective_seed)[1].row_numbers.astype(np.intp)]
    if plan.method == "split":
        return [_split_by_percentage(data.y, plan)]
    if np.count_nonzero(data.y != NO_CLASS) < 2:
        message = lazy("Cross-validation needs at least two rows with a value for {column}.")
        raise InputError(message.fill(column=data.class_name))
    return _split_cross_validation_rows(data.y, plan.fold_count, plan.effective_seed)


def _split_by_percentage(y: Ints, plan: EvaluationPlan) -> RowIndices:
    """Return the labelled test rows. As in Weka, unlabelled rows count towards the percentage."""
    parts = compute_weka_split(len(y), plan.train_percent, plan.effective_seed)
    training_rows, test_rows = (rows[y[rows] != NO_CLASS] for rows in parts)
    if not len(training_rows) or not len(test_rows):
        message = lazy("A split at {percent}% leaves {training} cases to train on and {test} to test. Each needs one.")
        raise InputError(
            message.fill(
                percent=NumericText(f"{plan.train_percent:g}"), training=len(training_rows), test=len(test_rows)
            )
        )
    sorted_rows: RowIndices = np.sort(test_rows)
    return sorted_rows


def _split_cross_validation_rows(y: Ints, fold_count: int, seed: int) -> list[RowIndices]:
    """Return each fold's labelled rows. As in Weka, unlabelled rows count too, unless a fold would be empty."""
    labelled_rows = np.flatnonzero(y != NO_CLASS)
    fold_count = min(fold_count, len(labelled_rows))
    folds = [rows[y[rows] != NO_CLASS] for rows in compute_weka_folds(y, fold_count, seed)]
    if all(len(rows) for rows in folds):
        return folds
    return [labelled_rows[indices] for indices in compute_weka_folds(y[labelled_rows], fold_count, seed)]


def _check_fold_limit(data: Dataset, fold_count: int) -> None:
    max_folds = max(_ALWAYS_ALLOWED_FOLDS, _MAX_TOTAL_CELLS // max(data.x.size, 1))
    fold_count = min(fold_count, int(data.weights.sum()) if data.has_counts else len(data))
    if fold_count > max_folds:
        message = lazy("{folds} folds of a table this size would take too long. Use at most {limit}.")
        raise InputError(message.fill(folds=fold_count, limit=max_folds))


def _find_labelled_test_rows(test_data: Dataset, data: Dataset) -> RowIndices:
    if (test_data.attributes, test_data.classes) != (data.attributes, data.classes):
        raise InputError(lazy("The test cases do not have the columns and values of the training data."))
    rows = np.flatnonzero(test_data.y != NO_CLASS)
    if not len(rows):
        message = lazy("No test case has a known value for {column}, so nothing can be scored.")
        raise InputError(message.fill(column=data.class_name))
    return rows

"""Evaluation metrics: accuracy, kappa, the confusion matrix, and the metrics of each class."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from explorer.data.dataset import NO_CLASS, Dataset, Floats, Ints
from explorer.engine.folds import RowIndices
from explorer.evaluate.models import ModelSize, RuleSetSize, compute_mean_size
from explorer.evaluate.plan import Folds
from explorer.evaluate.probabilities import ProbabilityTotals
from explorer.explain.formatting import format_rate
from explorer.language import Text, tr


class FoldResult(NamedTuple):
    """Test results of one fold. It omits the model, which would keep a copy of the table in memory."""

    predicted: Ints
    training_accuracy: float
    size: ModelSize
    inapplicable_choice_count: int = 0  # forced choices that do not apply to this fold's tree
    probabilities: ProbabilityTotals | None = None
    class_factors: Floats | None = None


class ClassMetrics(NamedTuple):
    """One-versus-rest metrics of a class."""

    precision: float
    recall: float
    f1: float
    roc_area: float
    support: float


class CellCases(NamedTuple):
    rows: RowIndices  # indices into `Evaluation.cases`, ascending
    weights: Floats  # of each row's cases in the cell
    folds: Ints  # for each row, the first fold that put it in the cell


def _divide_or_nan(numerator: Floats | float, denominator: Floats | float) -> Floats:
    quotient = np.full(np.shape(numerator), np.nan)
    return np.asarray(np.divide(numerator, denominator, out=quotient, where=denominator > 0))


@dataclass(frozen=True, eq=False)
class Evaluation:
    """Test results pooled over the folds. Every metric weights the cases, and is NaN if undefined."""

    folds: Folds
    rows: RowIndices  # ascending indices into `cases`; a row of counts appears once for each fold that tests it
    weights: Floats  # the tested weight of each of `rows`
    fold_indices: Ints  # the fold that tested each of `rows`
    predicted: Ints
    training_accuracy: float  # mean over the folds' models
    mean_size: ModelSize
    notes: tuple[Text, ...]
    class_factors: Floats | None  # mean over the folds' models; no metric includes them
    _probabilities: ProbabilityTotals | None

    @classmethod
    def from_fold_results(cls, folds: Folds, results: Sequence[FoldResult], notes: Sequence[Text] = ()) -> Self:
        rows, weights = map(np.concatenate, zip(*folds.test_sets, strict=True))
        order = rows.argsort(kind="stable")
        sizes = [len(test_set.rows) for test_set in folds.test_sets]
        totals = [result.probabilities for result in results if result.probabilities]
        factors = [result.class_factors for result in results if result.class_factors is not None]
        return cls(
            folds,
            rows[order],
            weights[order],
            np.repeat(np.arange(len(folds), dtype=np.int32), sizes)[order],
            np.concatenate([result.predicted for result in results])[order],
            training_accuracy=float(np.mean([result.training_accuracy for result in results])),
            mean_size=compute_mean_size([result.size for result in results]),
            notes=(*folds.notes, *notes),
            class_factors=np.mean(factors, axis=0) if factors else None,
            _probabilities=ProbabilityTotals.merge(totals) if totals else None,
        )

    @property
    def probabilities(self) -> ProbabilityTotals:
        assert self._probabilities, "Probabilities are totalled only if `with_probabilities` is set."
        return self._probabilities

    @property
    def is_rule_set(self) -> bool:
        return isinstance(self.mean_size, RuleSetSize)

    @property
    def cases(self) -> Dataset:
        return self.folds.cases

    @property
    def classes(self) -> tuple[str, ...]:
        return self.cases.classes

    @property
    def description(self) -> str:
        return str(self.folds.describe())

    @cached_property
    def actual(self) -> Ints:
        return self.cases.y[self.rows]

    @property
    def case_count(self) -> int:
        """The number of tested cases. A row is one case, unless it has a count."""
        return round(self.weights.sum()) if self.cases.has_counts else len(self.rows)

    def _sum_weights_by_class(self, groups: Ints, group_count: int, labels: Ints) -> Floats:
        class_count = len(self.classes)
        sums = np.bincount(groups * class_count + labels, self.weights, group_count * class_count)
        return sums.reshape(-1, class_count).astype(float)

    @cached_property
    def confusion(self) -> Floats:
        """[actual class, predicted class]."""
        return self._sum_weights_by_class(self.actual, len(self.classes), self.predicted)

    def list_cell_cases(self, actual: int, predicted: int) -> CellCases:
        """Return the cases in one cell of the confusion matrix."""
        in_cell = (self.actual == actual) & (self.predicted == predicted)
        rows, first_indices = np.unique(self.rows[in_cell], return_index=True)
        weights = np.bincount(self.rows[in_cell], self.weights[in_cell])[rows].astype(np.float64)
        return CellCases(rows, weights, self.fold_indices[in_cell][first_indices])

    @property
    def total_weight(self) -> Floats:
        return np.asarray(self.confusion.sum() + self.folds.plan.unseen_class_weight)

    @property
    def accuracy(self) -> float:
        return float(_divide_or_nan(self.confusion.trace(), self.total_weight))

    @property
    def error(self) -> float:
        return 1 - self.accuracy

    @cached_property
    def fold_accuracies(self) -> Floats:
        correct_weights = np.bincount(self.fold_indices, self.weights * (self.actual == self.predicted))
        total_weights = np.bincount(self.fold_indices, self.weights)
        return _divide_or_nan(correct_weights.astype(float), total_weights.astype(float))

    @property
    def spread(self) -> float:
        """The accuracy's standard deviation over the folds, or its standard error if there is one fold."""
        if len(self.folds) > 1:
            return float(np.nanstd(self.fold_accuracies, ddof=1))
        return self.standard_error

    @property
    def standard_error(self) -> float:
        """Binomial standard error of the accuracy (and of the error), with each tested case as one trial."""
        return math.sqrt(max(self.accuracy * self.error, 0) / self.case_count)

    @property
    def spread_name(self) -> str:
        return tr("standard deviation over the folds") if len(self.folds) > 1 else tr("standard error")

    @cached_property
    def baseline_accuracy(self) -> float:
        """The accuracy of always predicting the majority class of each fold's training rows."""
        data = self.folds.data
        is_labelled = data.y != NO_CLASS
        class_weights = np.bincount(data.y[is_labelled], data.weights[is_labelled], len(self.classes))
        test_weights = self._sum_weights_by_class(self.fold_indices, len(self.folds), self.actual)
        training_weights = class_weights[None] if self.folds.plan.method == "file" else class_weights - test_weights
        correct_weights = test_weights[np.arange(len(test_weights)), training_weights.argmax(axis=1)]
        return float(_divide_or_nan(correct_weights.sum(), self.total_weight))

    def describe_class_weights(self) -> str | None:
        """Explain how class weights bear on the accuracy. Return None if the models had none."""
        if self.class_factors is None:
            return None
        label = int(np.where(self.support > 0, self.class_factors, 0).argmax())
        if self.accuracy < self.baseline_accuracy and self.support[label] < self.support.max() and self.recall[label]:
            return tr(
                "Accuracy is below the majority baseline because class weights trade it for the recall of {label}: "
                "{recall} of those cases are found, and the baseline finds none.",
                label=self.classes[label],
                recall=format_rate(self.recall[label]),
            )
        return tr("Class weights were used in learning, but these figures count the cases unweighted.")

    @property
    def support(self) -> Floats:
        """The weight of each class's cases."""
        return np.asarray(self.confusion.sum(axis=1))

    @property
    def precision(self) -> Floats:
        return _divide_or_nan(self.confusion.diagonal(), self.confusion.sum(axis=0))

    @property
    def recall(self) -> Floats:
        return _divide_or_nan(self.confusion.diagonal(), self.support)

    @property
    def f1(self) -> Floats:
        """The harmonic mean of precision and recall. As in Weka, it is undefined if either is."""
        denominator = self.precision + self.recall
        return np.where(denominator == 0, 0, _divide_or_nan(2 * self.precision * self.recall, denominator))

    @cached_property
    def class_metrics(self) -> list[ClassMetrics]:
        columns = self.precision, self.recall, self.f1, self.probabilities.roc_areas, self.support
        return [ClassMetrics(*row) for row in np.transpose(columns).tolist()]

    @property
    def weighted_average(self) -> ClassMetrics:
        """The metrics averaged by support. A metric is NaN if it is NaN for any class that has cases."""
        is_present, total = self.support > 0, self.support.sum()
        sums = self.support[is_present] @ np.array(self.class_metrics)[is_present]
        return ClassMetrics(*_divide_or_nan(sums, total).tolist())._replace(support=float(total))

    @property
    def kappa(self) -> float:
        """Cohen's kappa."""
        chance = _divide_or_nan(self.support @ self.confusion.sum(axis=0), self.total_weight**2)
        return float(_divide_or_nan(self.accuracy - chance, 1 - chance))

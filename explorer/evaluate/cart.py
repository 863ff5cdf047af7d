"""scikit-learn's CART evaluated on the same folds, as a baseline."""

import numpy as np
from numpy.typing import NDArray

from explorer.data.dataset import Dataset, Floats
from explorer.engine.progress import Progress
from explorer.engine.value_types import Cases
from explorer.errors import InputError
from explorer.evaluate.evaluation import Evaluation, FoldResult
from explorer.evaluate.models import TreeSize
from explorer.evaluate.parallel_jobs import run_jobs
from explorer.evaluate.plan import EvaluationPlan, split_into_folds
from explorer.language import Message, join_sentences, lazy

# Indicators are dense, because scikit-learn's trees take missing values only in a dense array.
_MAX_INDICATOR_CELLS = 50_000_000
_MAX_MAGNITUDE = 1e30  # scikit-learn works in 32-bit floats, and sums the whole table in them


def evaluate_cart(data: Dataset, plan: EvaluationPlan, progress: Progress | None = None) -> Evaluation:
    """Evaluate CART under `plan`. The last note of the result describes its configuration."""
    from sklearn.tree import DecisionTreeClassifier

    folds = split_into_folds(data, plan)
    value_counts = [len(attribute.values) for attribute in data.attributes if attribute.values is not None]
    max_indicators = _compute_max_indicators(value_counts, max(len(data), len(folds.cases)))

    def evaluate_fold(fold: int, _: Progress) -> FoldResult:
        training = folds.build_training_data(fold)
        training = training.take(Cases.from_dataset(training).rows)
        if not len(training):
            raise InputError(lazy("CART has no training row with a class to learn from."))
        indicator_values = _select_indicator_values(training, max_indicators)
        x = _build_feature_matrix(training, indicator_values)
        cart = DecisionTreeClassifier(random_state=plan.effective_seed).fit(x, training.y, training.weights)
        return FoldResult(
            cart.predict(_build_feature_matrix(folds.build_test_data(fold), indicator_values)).astype(np.int32),
            float(cart.score(x, training.y, training.weights)),
            TreeSize(int(cart.tree_.node_count), int(cart.get_n_leaves())),
        )

    results = run_jobs(evaluate_fold, range(len(folds)), data.x.size, lazy("Testing scikit-learn's CART"), progress)
    return Evaluation.from_fold_results(folds, results, [_describe_cart_setup(value_counts, max_indicators)])


def _compute_max_indicators(value_counts: list[int], row_count: int) -> int:
    """Return how many values of each attribute can have an indicator column within `_MAX_INDICATOR_CELLS`."""
    limit = max(value_counts, default=1)
    while limit > 1 and row_count * sum(min(count, limit) for count in value_counts) > _MAX_INDICATOR_CELLS:
        limit //= 2
    return max(limit, 1)


def _select_indicator_values(training: Dataset, max_indicators: int) -> list[NDArray[np.intp] | None]:
    def find_frequent_values(column: Floats) -> NDArray[np.intp]:
        counts = np.bincount(column[~np.isnan(column)].astype(np.intp), minlength=1)
        return np.argsort(-counts, kind="stable")[:max_indicators]

    pairs = zip(training.attributes, training.x, strict=True)
    return [None if attribute.is_numeric else find_frequent_values(column) for attribute, column in pairs]


def _build_feature_matrix(cases: Dataset, indicator_values: list[NDArray[np.intp] | None]) -> NDArray[np.float32]:
    ends = np.cumsum([1 if values is None else len(values) for values in indicator_values])
    matrix = np.empty((ends[-1], len(cases)), np.float32)
    for column, values, block in zip(cases.x, indicator_values, np.split(matrix, ends[:-1]), strict=True):
        block[:] = column.clip(-_MAX_MAGNITUDE, _MAX_MAGNITUDE) if values is None else column == values[:, None]
        block[:, np.isnan(column)] = np.nan
    return matrix.T


def _describe_cart_setup(value_counts: list[int], max_indicators: int) -> Message:
    defaults = lazy(
        "CART is scikit-learn's DecisionTreeClassifier with its defaults: Gini impurity, two-way tests, "
        "no pruning, and missing values sent to the side that suits them best."
    )
    if not value_counts:
        return defaults
    if max_indicators >= max(value_counts):
        return join_sentences(defaults, lazy("A nominal attribute becomes a yes-or-no column for each value."))
    encoding = lazy(
        "A nominal attribute becomes a yes-or-no column for each value (only its {limit} most frequent values, to "
        "save memory).",
        limit=max_indicators,
    )
    return join_sentences(defaults, encoding)

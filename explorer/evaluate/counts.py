"""Split a table of counts into folds by case, as if each row were repeated as often as its count."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from explorer.data.dataset import NO_CLASS, Dataset, Floats
from explorer.engine.folds import RowIndices, shuffle_within_classes

MAX_EXPANDED_CASES = 1_000_000


class TestSet(NamedTuple):
    """The cases that one fold tests."""

    rows: RowIndices  # ascending
    weights: Floats  # of each row's cases in this fold


def split_expanded_cases(data: Dataset, split_rows: Callable[[Dataset], list[RowIndices]]) -> list[TestSet]:
    """Apply `split_rows` to a table that has one row for each case of `data`."""
    case_counts = data.weights.astype(np.intp)
    if case_counts.sum() > MAX_EXPANDED_CASES:  # rows without a class only shift the others between folds
        case_counts[data.y == NO_CLASS] = 0
    source_rows = np.repeat(np.arange(len(data)), case_counts)
    expanded = replace(data, attributes=(), x=data.x[:0], weights=np.ones(len(data))).take(source_rows)
    counted = (np.unique(source_rows[cases], return_counts=True) for cases in split_rows(expanded))
    return [TestSet(rows, counts.astype(np.float64)) for rows, counts in counted]


def spread_counts_over_folds(data: Dataset, fold_count: int, seed: int) -> list[TestSet]:
    """Assign case i to fold i mod `fold_count`, without expanding the rows."""
    rows, case_ends = _number_cases(data, seed)
    return [_build_test_set(rows, (case_ends + fold_count - 1 - fold) // fold_count) for fold in range(fold_count)]


def hold_out_counts(data: Dataset, share: float, seed: int) -> TestSet:
    """Hold out `share` of each row's cases, without expanding the rows."""
    rows, case_ends = _number_cases(data, seed)
    return _build_test_set(rows, np.floor(case_ends * share))


def _number_cases(data: Dataset, seed: int) -> tuple[RowIndices, np.ndarray]:
    """The labelled rows in stratified order, and the number of cases up to the end of each."""
    rows = shuffle_within_classes(data, seed)
    return rows, np.cumsum(data.weights[rows].astype(np.int64))


def _build_test_set(rows: RowIndices, cumulative_counts: np.ndarray) -> TestSet:
    """`cumulative_counts` has the number of tested cases up to the end of each of `rows`."""
    counts = np.diff(cumulative_counts, prepend=0).astype(np.float64)
    order = np.argsort(rows)
    order = order[counts[order] > 0]
    return TestSet(rows[order], counts[order])

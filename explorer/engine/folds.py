"""Seeded, stratified partitions of the rows: cross-validation folds and holdout sets."""

import numpy as np
from numpy.typing import NDArray

from explorer.data.dataset import NO_CLASS, Dataset
from explorer.errors import InputError
from explorer.language import NumericText, lazy

RowIndices = NDArray[np.intp]


def shuffle_within_classes(data: Dataset, seed: int) -> RowIndices:
    """Return the indices of the rows that have a class, grouped by class and shuffled within each group."""
    # RandomState's sequence is frozen, so a seed in a link means the same rows in any version of NumPy.
    rows: RowIndices = np.random.RandomState(seed).permutation(np.flatnonzero(data.y != NO_CLASS))
    return rows[np.argsort(data.y[rows], kind="stable")]


def create_stratified_folds(data: Dataset, fold_count: int, seed: int) -> list[RowIndices]:
    """Assign rows to folds round-robin, so a class with few rows is absent from some folds."""
    rows = shuffle_within_classes(data, seed)
    return [np.sort(rows[fold::fold_count]) for fold in range(min(fold_count, len(rows)))]


def split_holdout(data: Dataset, fraction: float, seed: int) -> tuple[Dataset, Dataset]:
    """Return the training set and a holdout set with `fraction` of the rows."""
    rows = shuffle_within_classes(data, seed)
    holdout_rows = rows[np.diff(np.floor(np.arange(len(rows) + 1) * fraction + 1e-9)) > 0]
    if not 0 < len(holdout_rows) < len(rows):
        message = lazy("There are too few rows with a class ({rows}) to hold out a share of {share}.")
        raise InputError(message.fill(rows=len(rows), share=NumericText(f"{fraction:.3g}")))
    return data.take(np.setdiff1d(np.arange(len(data)), holdout_rows)), data.take(np.sort(holdout_rows))

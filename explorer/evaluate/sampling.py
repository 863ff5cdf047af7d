"""Seeded, stratified samples of the training cases, for learning curves."""

import math
from dataclasses import replace

import numpy as np

from explorer.data.dataset import NO_CLASS, Dataset
from explorer.engine.folds import RowIndices, shuffle_within_classes
from explorer.evaluate import counts


def sample_training_data(data: Dataset, percent: float, seed: int) -> Dataset:
    """Return `percent` of the cases of `data`, and at least one, in their original order."""
    if percent == 100:
        return data
    if not data.has_counts:
        return data.take(_sample_rows(data, percent, seed))
    if data.weights[data.y != NO_CLASS].sum() <= counts.MAX_EXPANDED_CASES:
        [(rows, weights)] = counts.split_expanded_cases(data, lambda cases: [_sample_rows(cases, percent, seed)])
    else:
        rows, weights = counts.hold_out_counts(data, percent / 100, seed)
    return replace(data.take(rows), weights=weights)


def _sample_rows(data: Dataset, percent: float, seed: int) -> RowIndices:
    """Take a prefix of an order that interleaves the classes, so that a larger sample contains every smaller one."""
    rows = shuffle_within_classes(data, seed)
    labels = data.y[rows]
    rank_in_class = np.arange(len(rows)) - np.searchsorted(labels, labels)
    quantiles = (rank_in_class + 0.5) / np.bincount(labels)[labels]
    sample_size = max(1, math.floor(len(rows) * percent / 100 + 0.5))
    return np.sort(rows[np.argsort(quantiles, kind="stable")[:sample_size]])

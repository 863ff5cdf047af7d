"""Weka's folds and percentage split, so that results can be checked against lab sheets and papers."""

import math

import numpy as np
from numpy.typing import NDArray

from explorer.data.dataset import Ints
from explorer.engine.folds import RowIndices

# The constants of java.util.Random, as the Java API gives them.
_MULTIPLIER, _INCREMENT, _STATE_MASK = 0x5DEECE66D, 11, 2**48 - 1
_BATCH_DRAWS = 4096


def compute_weka_folds(y: Ints, fold_count: int, seed: int) -> list[RowIndices]:
    """Return each fold's rows, ascending. Unlabelled rows are stratified as one more class."""
    rows = _group_by_class(_shuffle_rows(len(y), seed), y)
    return [np.sort(rows[fold::fold_count]) for fold in range(fold_count)]


def compute_weka_split(row_count: int, train_percent: float, seed: int) -> tuple[RowIndices, RowIndices]:
    """Return the training rows and the test rows, both in shuffled order."""
    rows, train_count = _shuffle_rows(row_count, seed), math.floor(row_count * train_percent / 100 + 0.5)
    return rows[:train_count], rows[train_count:]


def generate_java_integers(seed: int, bounds: NDArray[np.int64]) -> NDArray[np.int64]:
    """Return `nextInt(bound)` of Java's `new Random(seed)` for each of `bounds` in order."""
    # After k steps the state is multipliers[k] × state + increments[k]. Overflow keeps the low bits right.
    powers = np.cumprod(np.array([1] + [_MULTIPLIER] * min(len(bounds), _BATCH_DRAWS), np.uint64))
    multipliers, increments = powers[1:], np.cumsum(powers[:-1]) * np.uint64(_INCREMENT)
    state = np.uint64((seed ^ _MULTIPLIER) & _STATE_MASK)
    results, done_count = np.empty_like(bounds), 0
    while done_count < len(bounds):
        bound = bounds[done_count : done_count + _BATCH_DRAWS]
        states = (multipliers * state + increments)[: len(bound)] & np.uint64(_STATE_MASK)
        draws = states.astype(np.int64) >> 17
        is_power_of_two = (bound & (bound - 1)) == 0
        results[done_count : done_count + len(bound)] = np.where(is_power_of_two, (bound * draws) >> 31, draws % bound)
        # Java draws again where the remainder would be biased, so the batch ends at the first such draw.
        biased_draws = np.flatnonzero(draws - draws % bound + bound > 2**31)
        state = states[biased_draws[0] if len(biased_draws) else -1]
        done_count += int(biased_draws[0]) if len(biased_draws) else len(bound)
    return results


def _shuffle_rows(size: int, seed: int) -> RowIndices:
    """Fisher–Yates shuffle from the last index down, as in Weka."""
    rows = np.arange(size)
    partners = generate_java_integers(seed, np.arange(size, 1, -1, dtype=np.int64))
    _swap_sequentially(rows[::-1], size - 1 - partners)
    return rows


def _group_by_class(rows: RowIndices, y: Ints) -> RowIndices:
    """Swap the rows of the first row's class to the front, then repeat on the remaining rows."""
    rows, labels, start = rows.copy(), y[rows], 0
    while start < len(rows):
        same_class = np.flatnonzero(labels[start:] == labels[start])
        _swap_sequentially(rows[start:], same_class)
        moved_indices = start + same_class
        labels[moved_indices] = y[rows[moved_indices]]
        start += len(same_class)
    return rows


def _swap_sequentially(rows: RowIndices, partners: RowIndices) -> None:
    """For i = 0, 1, …, swap `rows[i]` with `rows[partners[i]]`, where `partners[i]` ≥ i, but with no loop over i."""
    steps = np.arange(len(partners))
    by_partner = np.argsort(partners, kind="stable")
    is_repeat = np.diff(partners[by_partner]) == 0
    earlier, later = by_partner[:-1][is_repeat], by_partner[1:][is_repeat]
    is_last_visit = np.ones(len(steps), bool)
    is_last_visit[earlier] = False

    # Step i moves the row that the last step to visit index i left there. Trace that row to its original index.
    origin = steps.copy()
    visits = steps[is_last_visit & (partners < len(steps))]
    origin[partners[visits]] = visits
    is_self_swap = partners[later] == later  # a swap with itself is no visit
    origin[later[is_self_swap]] = earlier[is_self_swap]
    while not np.array_equal(next_origin := origin[origin], origin):
        origin = next_origin

    sent, received = rows[origin], rows[partners]
    received[later] = sent[earlier]
    rows[partners[is_last_visit]] = sent[is_last_visit]
    rows[steps] = received

"""Sets of training rows as bit sets: an intersection is `&`, and a weight is a population count."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from explorer.data.dataset import Dataset, Floats
from explorer.engine.rules.predict import match_condition
from explorer.engine.tree import Branch, Condition
from explorer.engine.value_types import Cases

# The last axis holds the words of one set. Use `~` only as `a & ~b`, so that padding bits stay 0.
type BitSets = NDArray[np.unsignedinteger[Any]]

_RELATIVE_TOLERANCE = 1e-11


class Coverage(NamedTuple):
    """The cases in a set, and those of them that are not of a rule's class. As in `Tree`, `case_` is unweighted."""

    weight: float
    errors: float
    case_total: float
    case_errors: float


class BitTable:
    """The training rows of `data`, laid out so that the rows in one word have the same class and weight."""

    def __init__(self, data: Dataset) -> None:
        rows = Cases.from_dataset(data).rows
        rows = rows[np.lexsort((data.case_counts[rows], data.y[rows]))]
        is_group_start = np.r_[True, (np.diff(data.y[rows]) != 0) | (np.diff(data.case_counts[rows]) != 0)]
        group_starts, groups = np.flatnonzero(is_group_start), is_group_start.cumsum() - 1
        # With many distinct weights, long words would be mostly padding.
        word_size = 64 if len(rows) >= 8 * len(group_starts) else 8
        offsets = (np.arange(len(rows)) - group_starts[groups]) % word_size
        word_rows = rows[offsets == 0]
        self._row_by_bit = np.full(len(word_rows) * word_size, -1)
        self._row_by_bit[((offsets == 0).cumsum() - 1) * word_size + offsets] = rows
        self._word_labels, self._word_weights = data.y[word_rows], data.weights[word_rows]
        self._word_counts = data.case_counts[word_rows]
        self._matches: dict[Condition, BitSets] = {}

        self.data, self.rows = data, rows
        self.all_rows = pack_bits(self._row_by_bit >= 0, np.dtype(f"uint{word_size}"))
        self.class_weights = self.sum_class_weights(self.all_rows)
        self.total_weight = float(self.class_weights.sum())
        self.tolerance = _RELATIVE_TOLERANCE * self.total_weight  # weights closer than this are equal

    def _stack_bit_sets(self, sets: Sequence[BitSets]) -> BitSets:
        return np.array(sets, self.all_rows.dtype).reshape(len(sets), len(self.all_rows))

    def _match_condition(self, branch: Branch) -> BitSets:
        if (matches := self._matches.get(branch.condition)) is None:
            is_match = match_condition(self.data.attributes, branch.condition, self.data.x)
            matches = pack_bits(is_match[self._row_by_bit], self.all_rows.dtype) & self.all_rows
            self._matches[branch.condition] = matches
        return matches

    def match_conditions(self, conditions: Sequence[Branch]) -> BitSets:
        """Return the rows that satisfy each of `conditions`."""
        return self._stack_bit_sets([self._match_condition(branch) for branch in conditions])

    def compute_intersection(self, sets: BitSets) -> BitSets:
        return np.asarray(np.bitwise_and.reduce(sets) & self.all_rows)

    def match_rules(self, condition_lists: Sequence[Sequence[Branch]]) -> BitSets:
        """Return, for each of `condition_lists`, the rows that satisfy all its conditions."""
        return self._stack_bit_sets(
            [self.compute_intersection(self.match_conditions(conditions)) for conditions in condition_lists]
        )

    def match_class(self, label: int) -> BitSets:
        return np.asarray(self.all_rows * (self._word_labels == label))

    def list_rows(self, rows: BitSets) -> NDArray[np.intp]:
        """Return the indices into `data` of the set `rows`, in ascending order."""
        return np.sort(self._row_by_bit[unpack_bits(rows)])

    def sum_weights(self, sets: BitSets) -> Floats:
        return np.asarray(np.bitwise_count(sets) @ self._word_weights)

    def sum_class_weights(self, rows: BitSets) -> Floats:
        return self._sum_by_class(np.bitwise_count(rows) * self._word_weights)

    def count_classes(self, rows: BitSets) -> Floats:
        """`sum_class_weights` without the class factors."""
        return self._sum_by_class(np.bitwise_count(rows) * self._word_counts)

    def _sum_by_class(self, word_values: Floats) -> Floats:
        return np.asarray(np.bincount(self._word_labels, word_values, len(self.data.classes)), float)

    def build_coverage_matrix(self, label: int) -> Floats:
        """Return the [word, field] matrix that turns a set's population counts into the fields of `Coverage`."""
        weights, counts, is_error = self._word_weights, self._word_counts, self._word_labels != label
        return np.column_stack([weights, weights * is_error, counts, counts * is_error])

    def compute_coverage(self, rows: BitSets, label: int) -> Coverage:
        return Coverage(*(np.bitwise_count(rows) @ self.build_coverage_matrix(label)).tolist())


def pack_bits(bits: NDArray[np.bool_], word_type: np.dtype[Any]) -> BitSets:
    return np.packbits(bits).view(word_type)


def unpack_bits(sets: BitSets) -> NDArray[np.bool_]:
    return np.unpackbits(sets.view(np.uint8), axis=-1).view(np.bool_)


def compute_union(sets: BitSets) -> BitSets:
    return np.asarray(np.bitwise_or.reduce(sets))


def remove_earlier(sets: BitSets) -> BitSets:
    """Return each of `sets` without the rows of the sets before it."""
    unions = np.bitwise_or.accumulate(sets)
    return np.concatenate([sets[:1], sets[1:] & ~unions[:-1]])


def intersect_others(sets: BitSets, all_rows: BitSets) -> BitSets:
    """Return, for each of `sets`, the intersection of all the others, and last the intersection of them all."""
    before = np.bitwise_and.accumulate(np.concatenate([all_rows[None], sets]))
    before[:-2] &= np.bitwise_and.accumulate(sets[:0:-1])[::-1]
    return before

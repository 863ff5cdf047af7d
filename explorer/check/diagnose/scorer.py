"""The textbook's formulas without C4.5's guards. Each step is a method, so that a mistake can override it."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from explorer.data.dataset import Dataset, Floats, Ints
from explorer.engine.settings import Settings
from explorer.engine.splits.criteria import Measure
from explorer.engine.splits.impurity import compute_impurities
from explorer.engine.value_types import Cases

TOLERANCE = 1e-9
MISSING_CATEGORY = -np.inf  # the value of a missing cell for a program that takes the marker as a category

_CONTINGENCY_METHODS = {"apply_attribute_type", "match_cases", "get_weights", "list_cuts"}

Indices = NDArray[np.intp]


class AttributeValues(NamedTuple):
    """An attribute's values as a program reads them. NaN is a missing value."""

    values: Floats
    is_numeric: bool


class Matches(NamedTuple):
    """Pairs of a case and a value that it is counted under."""

    case_indices: Indices
    values: Floats


@dataclass(frozen=True, eq=False)
class Contingency:
    """The class counts in the branches of each of an attribute's tests."""

    attribute: int
    cases: Cases
    matches: Matches
    is_numeric: bool
    distinct_values: Floats
    cuts: Floats
    weights: Floats  # [cut, branch, class]
    row_counts: Floats  # [cut, branch, class]
    known_class_weights: Floats  # of the cases that have the value
    known_row_counts: Floats
    missing_weight: float

    @cached_property
    def known_weight(self) -> float:
        return float(self.known_class_weights.sum())

    @cached_property
    def branch_weights(self) -> Floats:
        return np.asarray(self.weights.sum(axis=2))


class Scores(NamedTuple):
    """One entry for each cut or binary test. A branch for each value is a single entry, whose cut is NaN."""

    cut: Floats
    gain: Floats
    split_info: Floats
    ratio: Floats
    score: Floats  # the gain or the ratio, whichever decides
    best_indices: Indices  # the entries that tie for the attribute's test
    rank_score: Floats  # compared between attributes; the highest wins


@dataclass(eq=False)
class Scorer:
    data: Dataset
    settings: Settings
    form: str = ""  # `Program.form`, for overrides

    @cached_property
    def has_standard_tables(self) -> bool:
        """Whether `build_contingency` is unaffected by the override, so that its results can be shared."""
        return not vars(type(self)).keys() & _CONTINGENCY_METHODS or type(self) is Scorer

    @property
    def changes_only_cuts(self) -> bool:
        """Whether nominal attributes score as without the override."""
        return type(self).list_cuts is not Scorer.list_cuts

    def compute_scores(self, table: Contingency) -> Scores:
        impurity_before = self.compute_impurity(table.known_class_weights, table.known_row_counts)
        gain = impurity_before - self.combine_branches(table, self.compute_impurity(table.weights, table.row_counts))
        if self.settings.missing_scoring != "ignore":
            gain = self.discount_gain(gain, table)
        split_info = self.compute_split_info(table)
        ratio = gain / np.where(split_info != 0, split_info, np.inf)
        is_cut_by_ratio = self.settings.cut_by_ratio if table.is_numeric else self.settings.by_ratio
        score = ratio if self.settings.by_ratio else gain
        cut_rank_score, rank_score = self.compute_rank_scores(ratio if is_cut_by_ratio else gain, score)
        best_indices = np.flatnonzero(cut_rank_score >= cut_rank_score.max() - TOLERANCE)
        return Scores(table.cuts, gain, split_info, ratio, score, best_indices, rank_score)

    def read_rows(self, attribute: int, cases: Cases) -> AttributeValues:
        return self.apply_attribute_type(attribute, self.data.x[attribute, cases.rows])

    def apply_attribute_type(self, attribute: int, values: Floats) -> AttributeValues:
        return AttributeValues(values, self.data.attributes[attribute].is_numeric)

    def match_cases(self, attribute: int, cases: Cases, values: Floats) -> Matches:
        """Each case that has a value is counted under that value."""
        known_indices = np.flatnonzero(~np.isnan(values))
        return Matches(known_indices, values[known_indices])

    def get_weights(self, cases: Cases) -> Floats:
        return cases.weights

    def sum_class_weights(self, cases: Cases) -> Floats:
        return np.bincount(self.data.y[cases.rows], self.get_weights(cases), len(self.data.classes)).astype(float)

    def list_cuts(self, values: Floats, labels: Ints, distinct_values: Floats) -> Floats:
        """Return the thresholds to try, as ≤ tests. `values` and `labels` are in row order."""
        return compute_midpoints(distinct_values)

    def apply_formula(self, weights: Floats, measure: Measure) -> Floats:
        """Compute `measure` along the last axis, for both the impurity and the split information."""
        return compute_impurities(weights, measure)

    def compute_impurity(self, class_weights: Floats, row_counts: Floats) -> Floats:
        """Reduce the last axis, which is the class."""
        return self.apply_formula(class_weights, self.settings.measure)

    def combine_branches(self, table: Contingency, branch_impurities: Floats) -> Floats:
        """Return the impurity after each test."""
        weighted = (table.branch_weights * branch_impurities).sum(axis=1)
        return np.asarray(weighted / max(table.known_weight, np.finfo(float).tiny))

    def discount_gain(self, gain: Floats, table: Contingency) -> Floats:
        if not table.missing_weight:
            return gain
        return gain * table.known_weight / (table.known_weight + table.missing_weight)

    def compute_split_info(self, table: Contingency) -> Floats:
        sizes = table.branch_weights
        if table.missing_weight and self.settings.unknown_outcome and self.settings.missing_scoring != "ignore":
            sizes = np.column_stack([sizes, np.full(len(sizes), table.missing_weight)])
        return self.apply_formula(sizes, Measure.ENTROPY)

    def compute_rank_scores(self, cut_scores: Floats, attribute_scores: Floats) -> tuple[Floats, Floats]:
        """Return the values to maximise among an attribute's cuts, and among attributes."""
        return cut_scores, attribute_scores

    def build_contingency(self, cases: Cases, attribute: int) -> Contingency | None:
        """Return None if `attribute` does not divide `cases`."""
        values, is_numeric = self.read_rows(attribute, cases)
        matches = self.match_cases(attribute, cases, values)
        distinct, value_indices = np.unique(matches.values, return_inverse=True)
        if len(distinct) < 2:
            return None
        labels, weights, is_known = self.data.y[cases.rows], self.get_weights(cases), ~np.isnan(values)
        if is_numeric:
            cuts = self.list_cuts(values[is_known], labels[is_known], distinct)
            cuts = cuts.compress((distinct[0] <= cuts) & (cuts < distinct[-1]))
        else:
            cuts = distinct if self.settings.binary else np.array([np.nan])
        if not len(cuts):
            return None
        class_count = len(self.data.classes)
        cell_indices = value_indices * class_count + labels[matches.case_indices]

        def sum_by_branch(case_weights: Floats, class_totals: Floats) -> Floats:
            cells = np.bincount(cell_indices, case_weights[matches.case_indices], len(distinct) * class_count)
            by_value = cells.reshape(-1, class_count).astype(float)
            if is_numeric:
                cumulative = by_value.cumsum(axis=0)
                first, total = cumulative[distinct.searchsorted(cuts, "right") - 1], cumulative[-1]
            elif self.settings.binary:
                first, total = by_value, class_totals
            else:
                return by_value[np.newaxis]
            return np.stack([first, np.maximum(total - first, 0)], axis=1)

        class_weights = np.bincount(labels[is_known], weights[is_known], class_count).astype(float)
        row_counts = np.bincount(labels[is_known], minlength=class_count).astype(float)
        by_weight = sum_by_branch(weights, class_weights)
        by_count = by_weight if (weights == 1).all() else sum_by_branch(np.ones(len(cases)), row_counts)
        return Contingency(
            attribute,
            cases,
            matches,
            is_numeric,
            distinct,
            cuts,
            by_weight,
            by_count,
            class_weights,
            row_counts,
            missing_weight=float(weights[~is_known].sum()),
        )


def compute_midpoints(values: Floats) -> Floats:
    return values[:-1] / 2 + values[1:] / 2

"""The known mistakes in reading values and computing scores. Each class overrides one method of `Scorer`."""

from typing import override

import numpy as np

from explorer.check.compare.match import is_two_valued
from explorer.check.diagnose.scorer import (
    MISSING_CATEGORY,
    AttributeValues,
    Contingency,
    Matches,
    Scorer,
    compute_midpoints,
)
from explorer.data.dataset import Dataset, Floats, Ints
from explorer.engine.splits.criteria import Measure
from explorer.engine.splits.impurity import compute_entropy
from explorer.engine.splits.thresholds import format_exact
from explorer.engine.value_types import Cases

_TO_BASE_15 = str.maketrans("+-.0123456789e", "123456789abcde")  # in code point order; 0 pads a short text
_COMPARED_CHARACTERS = 13  # as many base-15 digits as a float holds with enough precision left for midpoints


class BranchPerNumber(Scorer):
    @override
    def apply_attribute_type(self, attribute: int, values: Floats) -> AttributeValues:
        return AttributeValues(values, is_numeric=False)


class MissingAsCategory(Scorer):
    @override
    def apply_attribute_type(self, attribute: int, values: Floats) -> AttributeValues:
        is_text = self.form == "numeric too" and np.isnan(self.data.x[attribute]).any()
        if self.data.attributes[attribute].is_numeric and not is_text:
            return AttributeValues(values, is_numeric=True)
        return AttributeValues(np.where(np.isnan(values), MISSING_CATEGORY, values), is_numeric=False)


class ComparedAsText(Scorer):
    @override
    def apply_attribute_type(self, attribute: int, values: Floats) -> AttributeValues:
        if not self.data.attributes[attribute].is_numeric:
            return AttributeValues(values, is_numeric=False)
        return AttributeValues(_compute_text_keys(values), is_numeric=True)


class MatchedInAnyColumn(Scorer):
    """`value in row` for `row[column] == value`. A numeric column of two values is matched like a nominal one."""

    @override
    def match_cases(self, attribute: int, cases: Cases, values: Floats) -> Matches:
        column_matches = super().match_cases(attribute, cases, values)
        if self.data.attributes[attribute].is_numeric and not is_two_valued(self.data, attribute):
            return column_matches
        domain = np.unique(self.data.x[attribute] if "all values" in self.form else column_matches.values)
        rows, parts = cases.rows[column_matches.case_indices], [column_matches]
        for value in domain[~np.isnan(domain)].tolist():
            text = _format_value(self.data, attribute, value)
            is_extra = _find_text(self.data, rows, text, "class too" in self.form) & (column_matches.values != value)
            parts.append(Matches(column_matches.case_indices[is_extra], np.full(np.count_nonzero(is_extra), value)))
        return Matches(*map(np.concatenate, zip(*parts, strict=True)))


class RowsCounted(Scorer):
    @override
    def get_weights(self, cases: Cases) -> Floats:
        return np.ones(len(cases))


class SortedAsText(Scorer):
    @override
    def list_cuts(self, values: Floats, labels: Ints, distinct_values: Floats) -> Floats:
        order = np.argsort(_compute_text_keys(distinct_values), kind="stable")
        return _apply_operator(compute_midpoints(distinct_values[order]), self.form)


class NotSorted(Scorer):
    @override
    def list_cuts(self, values: Floats, labels: Ints, distinct_values: Floats) -> Floats:
        return compute_midpoints(values if self.form == "rows" else np.array(list(dict.fromkeys(values.tolist()))))


class CutSkipped(Scorer):
    @override
    def list_cuts(self, values: Floats, labels: Ints, distinct_values: Floats) -> Floats:
        cuts = compute_midpoints(distinct_values)
        return cuts[:-1] if self.form == "last" else cuts[1:]


class CutsBetweenRows(Scorer):
    @override
    def list_cuts(self, values: Floats, labels: Ints, distinct_values: Floats) -> Floats:
        order = np.argsort(values, kind="stable")
        is_class_change = (np.diff(labels[order]) != 0)[np.diff(values[order]) != 0]
        return compute_midpoints(distinct_values).compress(is_class_change)


class OnlyTheMean(Scorer):
    @override
    def list_cuts(self, values: Floats, labels: Ints, distinct_values: Floats) -> Floats:
        return _apply_operator(values.mean(keepdims=True), self.form)


class OnlyTheMedian(Scorer):
    @override
    def list_cuts(self, values: Floats, labels: Ints, distinct_values: Floats) -> Floats:
        median = np.sort(values)[len(values) // 2] if self.form.startswith("upper") else np.median(values)
        return _apply_operator(np.array([median]), self.form)


class NaturalLogarithms(Scorer):
    @override
    def apply_formula(self, weights: Floats, measure: Measure) -> Floats:
        return super().apply_formula(weights, measure) * (np.log(2) if measure == Measure.ENTROPY else 1)


class NoMinusSignAnywhere(Scorer):
    @override
    def apply_formula(self, weights: Floats, measure: Measure) -> Floats:
        return -super().apply_formula(weights, measure)


class NoMinusSign(Scorer):
    @override
    def compute_impurity(self, class_weights: Floats, row_counts: Floats) -> Floats:
        return -super().compute_impurity(class_weights, row_counts)


class PureIsNotZero(Scorer):
    @override
    def compute_impurity(self, class_weights: Floats, row_counts: Floats) -> Floats:
        is_pure = np.count_nonzero(row_counts, axis=-1) == 1
        return np.where(is_pure, float(self.form), super().compute_impurity(class_weights, row_counts))


class FractionOverRows(Scorer):
    @override
    def compute_impurity(self, class_weights: Floats, row_counts: Floats) -> Floats:
        if len(self.data.classes) == 2:
            order = np.argsort(self.data.classes) if self.form.endswith("name") else np.arange(2)
            label = order[int(self.form.startswith("second"))]
            fraction = class_weights[..., label] / np.maximum(row_counts.sum(axis=-1), 1)
            class_weights = np.stack([fraction, np.maximum(1 - fraction, 0)], axis=-1)
        return super().compute_impurity(class_weights, row_counts)


class BranchesAdded(Scorer):
    @override
    def combine_branches(self, table: Contingency, branch_impurities: Floats) -> Floats:
        return np.asarray(branch_impurities.sum(axis=1))


class BranchesAveraged(Scorer):
    @override
    def combine_branches(self, table: Contingency, branch_impurities: Floats) -> Floats:
        return np.asarray(branch_impurities.mean(axis=1))


class FirstBranchScored(Scorer):
    @override
    def combine_branches(self, table: Contingency, branch_impurities: Floats) -> Floats:
        return super().combine_branches(table, branch_impurities * _select_branch(self, table, 0))


class LastBranchScored(Scorer):
    @override
    def combine_branches(self, table: Contingency, branch_impurities: Floats) -> Floats:
        return super().combine_branches(table, branch_impurities * _select_branch(self, table, -1))


class KnownFractionOmitted(Scorer):
    @override
    def discount_gain(self, gain: Floats, table: Contingency) -> Floats:
        return gain


class SplitInfoAddedUp(Scorer):
    @override
    def compute_split_info(self, table: Contingency) -> Floats:
        return super().compute_split_info(table).cumsum()


class SplitInfoOfValues(Scorer):
    @override
    def compute_split_info(self, table: Contingency) -> Floats:
        if not table.is_numeric:
            return super().compute_split_info(table)
        value_indices = table.distinct_values.searchsorted(table.matches.values)
        value_weights = np.bincount(value_indices, table.cases.weights[table.matches.case_indices])
        return np.full(len(table.cuts), compute_entropy(value_weights.astype(float)))


class OverNodeEntropy(Scorer):
    @override
    def compute_split_info(self, table: Contingency) -> Floats:
        return np.full(len(table.cuts), compute_entropy(self.sum_class_weights(table.cases)))


class WorstChosen(Scorer):
    @override
    def compute_rank_scores(self, cut_scores: Floats, attribute_scores: Floats) -> tuple[Floats, Floats]:
        return -cut_scores if self.form == "cuts too" else cut_scores, -attribute_scores


def _apply_operator(cuts: Floats, form: str) -> Floats:
    """Return the ≤ thresholds that equal `cuts` under the operator that `form` ends with."""
    return np.nextafter(cuts, -np.inf) if form.endswith("<") else cuts


def _compute_text_keys(values: Floats) -> Floats:
    """Return numbers that sort as the texts of `values` do. Each depends on its value alone."""

    def compute_key(value: float) -> float:
        digits = format_exact(value).translate(_TO_BASE_15)
        return int(digits.ljust(_COMPARED_CHARACTERS, "0")[:_COMPARED_CHARACTERS], 15)

    distinct, indices = np.unique(values, return_inverse=True)
    keys = [compute_key(value) if np.isfinite(value) else value for value in distinct.tolist()]
    return np.array(keys, float)[indices]


def _format_value(data: Dataset, attribute: int, value: float) -> str:
    names = data.attributes[attribute].values
    return format_exact(value) if names is None else names[int(value)]


def _find_text(data: Dataset, rows: np.ndarray, text: str, includes_class: bool) -> np.ndarray:
    """For each of `rows`, whether one of its cells is `text`."""
    is_found = np.zeros(len(rows), bool)
    is_integer = text.removeprefix("-").isdecimal()
    for column, attribute in zip(data.x, data.attributes, strict=True):
        if attribute.values is None and is_integer:
            is_found |= column[rows] == float(text)
        elif attribute.values and text in attribute.values:
            is_found |= column[rows] == attribute.values.index(text)
    if includes_class and text in data.classes:
        is_found |= data.y[rows] == data.classes.index(text)
    return is_found


def _select_branch(scorer: Scorer, table: Contingency, loop_index: int) -> Floats:
    """Return 1 for the branch at `loop_index` of the program's loop, and 0 for the others."""
    branches = np.arange(table.weights.shape[1])
    if table.is_numeric or scorer.settings.binary:
        return np.where(branches == branches[loop_index], 1.0, 0.0 if "cuts too" in scorer.form else 1.0)
    values = table.distinct_values.tolist()
    if scorer.form.startswith("sorted"):
        values.sort(key=lambda value: _format_value(scorer.data, table.attribute, value))
    elif scorer.form.startswith("row order"):
        values = list(dict.fromkeys(table.matches.values.tolist()))
    return np.where(table.distinct_values == values[loop_index], 1.0, 0.0)

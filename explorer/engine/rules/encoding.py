"""The bits that encode a rule, and the exceptions to a set of rules."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from explorer.data.dataset import Floats
from explorer.engine.rules.bit_sets import BitSets, BitTable, compute_union
from explorer.engine.rules.rule_set import Rule

type Mask = NDArray[np.bool_]  # whether each of a class's rules is selected

THEORY_WEIGHT = 0.5  # Quinlan's allowance for redundant attributes


class DescriptionLength(NamedTuple):
    theory_bits: float  # for the rules, after THEORY_WEIGHT
    exception_bits: float  # infinite if the errors cannot be encoded

    @property
    def total_bits(self) -> float:
        return self.theory_bits + self.exception_bits


def compute_log_factorial(count: int) -> float:
    return math.lgamma(count + 1) / math.log(2)


def _sum_information(shares: Floats) -> float:
    shares = shares[shares > 0]
    return float(-shares @ np.log2(shares))


def compute_value_bits(table: BitTable, attribute: int) -> float:
    """Return the bits that encode a value or a threshold of `attribute`."""
    column, weights = table.data.x[attribute][table.rows], table.data.weights[table.rows]
    if table.data.attributes[attribute].is_numeric:
        distinct_count = len(np.unique(column))  # all missing values count as one
        return 1 + math.log2(distinct_count) / 2 if distinct_count > 1 else 0.0
    is_known = ~np.isnan(column)
    return _sum_information(np.bincount(column[is_known].astype(int), weights[is_known]) / table.total_weight)


def compute_rule_bits(table: BitTable, rules: tuple[Rule, ...]) -> Floats:
    """Return the bits that encode each of `rules`: its length, and its conditions in any order."""
    attributes = table.data.attributes
    value_bits = {attribute.name: compute_value_bits(table, index) for index, attribute in enumerate(attributes)}
    subset_bits = {attribute.name: len(attribute.values or ()) for attribute in attributes}
    name_bits = _sum_information(np.array(list(value_bits.values())) / (sum(value_bits.values()) or 1))

    def encode_rule(rule: Rule) -> float:
        conditions, count = [branch.condition for branch in rule.conditions], len(rule.conditions)
        bits = sum((subset_bits if operator == "in" else value_bits)[name] for name, operator, _ in conditions)
        return count * name_bits + bits + math.log2(count) - compute_log_factorial(count)

    return np.array([encode_rule(rule) for rule in rules])


def _compute_error_bits(weight: Floats, errors: Floats, expected_errors: Floats, tolerance: float) -> Floats:
    """Return the bits that mark `errors` among `weight` cases, in a code that is optimal for `expected_errors`."""
    with np.errstate(all="ignore"):
        rate = np.where(expected_errors < weight - tolerance, expected_errors / weight, 1.0)
        error_bits = np.where(errors > tolerance, -errors * np.log2(rate), 0.0)
        return error_bits + np.where(weight - errors > tolerance, (errors - weight) * np.log2(1 - rate), 0.0)


def compute_exception_bits(table: BitTable, label: int, covered: Floats, false_positives: Floats) -> Floats:
    """Return the bits that identify the false positives and false negatives of rule sets for the class `label`."""
    total, tolerance = table.total_weight, table.tolerance
    false_negatives = table.class_weights[label] - (covered - false_positives)
    half_errors, covers_majority = (false_positives + false_negatives) / 2, covered > total / 2 + tolerance
    expected_positives = np.where(covers_majority, half_errors, false_positives)
    expected_negatives = np.where(covers_majority, false_negatives, half_errors)
    covered_bits = _compute_error_bits(covered, false_positives, expected_positives, tolerance)
    uncovered_bits = _compute_error_bits(total - covered, false_negatives, expected_negatives, tolerance)
    return math.log2(total) + covered_bits + uncovered_bits


class SubsetScorer:
    """Computes the description length of subsets of one class's rules. `covers` has the rows of each rule."""

    def __init__(self, table: BitTable, label: int, covers: BitSets, rule_bits: Floats) -> None:
        self.table, self.label, self.covers, self.rule_bits = table, label, covers, rule_bits
        self.word_weights = table.build_coverage_matrix(label)[:, :2].copy()  # [word, (weight, false positives)]
        self._log_factorials = np.array([compute_log_factorial(count) for count in range(len(covers) + 1)])

    def score_sums(self, bit_sums: Floats, rule_counts: NDArray[np.intp], weights: Floats) -> tuple[Floats, Floats]:
        """Return the theory and exception bits. The last axis of `weights` is (covered weight, false positives)."""
        theory_bits = THEORY_WEIGHT * (bit_sums - self._log_factorials[rule_counts])
        return theory_bits, compute_exception_bits(self.table, self.label, weights[..., 0], weights[..., 1])

    def score_subsets(self, masks: Mask) -> tuple[Floats, Floats]:
        """Return the theory bits and the exception bits of each row of `masks`."""
        weights = np.array([np.bitwise_count(compute_union(self.covers[mask])) @ self.word_weights for mask in masks])
        return self.score_sums(masks @ self.rule_bits, masks.sum(axis=1), weights)

    def compute_length(self, mask: Mask) -> DescriptionLength:
        return DescriptionLength(*(bits.item() for bits in self.score_subsets(mask[None])))

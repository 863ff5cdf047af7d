"""Scoring a nominal attribute. Multiway and binary tests are both scored from one contingency table."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from explorer.data.dataset import Floats
from explorer.engine.enums import Verdict
from explorer.engine.kernel.compiled import inlined
from explorer.engine.kernel.training_arrays import Record, find_argmax
from explorer.engine.kernel.workspace import TableBuffers, log_cut
from explorer.engine.splits.gain import (
    NodeSample,
    compute_binary_split_info,
    compute_gain,
    compute_gain_ratio,
    compute_split_info,
    count_at_least,
    get_baseline_score,
    is_one_class,
    write_score,
)
from explorer.engine.splits.impurity import (
    combine_terms,
    compute_term,
    compute_weighted_impurity,
    compute_xlogx,
    reduce_terms,
)


class ContingencyTable(NamedTuple):
    """The weights, by value and class, of the cases with a known value."""

    cells: Floats  # [value, class]
    value_weights: Floats
    class_weights: Floats
    known_weight: float
    is_one_class: bool
    buffers: TableBuffers


@inlined
def fill_contingency_tables(sample: NodeSample, table_rows: NDArray[np.uint32], cells: Floats) -> None:
    """Sum the case weights by value and class into `cells`, for all nominal attributes in one pass."""
    for label in range(len(sample.class_weights)):
        for value in range(len(cells)):
            cells[value, label] = 0.0
    for i in range(len(sample.cases) if len(cells) else 0):
        row, weight, label = sample.cases[i].row, sample.cases[i].weight, sample.labels[i]
        for attribute in range(table_rows.shape[1]):
            cells[table_rows[row, attribute], label] += weight


@inlined
def build_contingency_table(spec: Record, sample: NodeSample, buffers: TableBuffers, score: Record) -> ContingencyTable:
    """Return the rows of `buffers.cells` for the attribute with COLUMN record `spec`, with their marginal totals."""
    value_count, class_count = spec.value_count, len(sample.class_weights)
    cells, missing_row = buffers.cells[spec.table_row :], value_count  # the last row counts missing values
    value_weights, class_weights = buffers.value_weights[:value_count], buffers.class_weights[:class_count]
    for label in range(class_count):
        class_weights[label] = 0.0
    known_weight = 0.0
    for value in range(value_count):
        weight = 0.0
        for label in range(class_count):
            weight += cells[value, label]
            class_weights[label] += cells[value, label]
        value_weights[value] = weight
        known_weight += weight
    for label in range(class_count):
        score.missing_weight += cells[missing_row, label]
    is_single_class = is_one_class(class_weights, sample.settings)

    if known_weight and score.missing_weight and sample.settings.impute_missing:
        score.imputed_value = mode = find_argmax(value_weights, sample.settings.tolerance)
        value_weights[mode] += score.missing_weight
        for label in range(class_count):
            cells[mode, label] += cells[missing_row, label]
            class_weights[label] += cells[missing_row, label]
    if known_weight and (sample.settings.impute_missing or not score.missing_weight):
        known_weight = sample.weight  # avoids rounding differences from the order of summation
    return ContingencyTable(cells, value_weights, class_weights, known_weight, is_single_class, buffers)


@inlined
def score_multiway(table: ContingencyTable, sample: NodeSample, score: Record) -> None:
    """Score the test with one branch per value."""
    impurity, settings = sample.impurity, sample.settings
    impurity_before = compute_weighted_impurity(table.class_weights, impurity)
    impurity_after, branch_terms = 0.0, 0.0
    for value in range(len(table.value_weights)):
        terms = 0.0
        for label in range(len(table.class_weights)):
            terms = combine_terms(terms, compute_term(table.cells[value, label], impurity), impurity)
        impurity_after += reduce_terms(table.value_weights[value], terms, impurity)
        branch_terms += compute_xlogx(table.value_weights[value], impurity)

    gain = compute_gain(impurity_before, impurity_after, table.known_weight, sample)
    write_score(score, math.nan, gain, compute_split_info(branch_terms, table.known_weight, sample))
    score.impurity_before = impurity_before / table.known_weight
    has_two_branches = count_at_least(table.value_weights, settings.min_cases, settings.tolerance) >= 2
    score.verdict = get_verdict(table, has_two_branches, sample)


@inlined
def score_binary(table: ContingencyTable, sample: NodeSample, score: Record) -> None:
    """Score each one-against-the-rest test, and write the best to `score`."""
    impurity, settings, class_count = sample.impurity, sample.settings, len(table.class_weights)
    impurity_before, best_score = compute_weighted_impurity(table.class_weights, impurity), get_baseline_score(settings)
    for value in range(len(table.value_weights)):
        left, right = table.value_weights[value], table.known_weight - table.value_weights[value]
        if not left:
            continue
        left_terms, right_terms = 0.0, 0.0
        for label in range(class_count):
            left_cell = table.cells[value, label]
            right_cell = table.class_weights[label] - left_cell
            left_terms = combine_terms(left_terms, compute_term(left_cell, impurity), impurity)
            right_terms = combine_terms(right_terms, compute_term(right_cell, impurity), impurity)
        impurity_after = reduce_terms(left, left_terms, impurity) + reduce_terms(right, right_terms, impurity)
        gain = compute_gain(impurity_before, impurity_after, table.known_weight, sample)
        split_info = compute_binary_split_info(left, table.known_weight, sample)

        smaller = left if left < right else right
        is_admissible = smaller > settings.tolerance and settings.min_cases - smaller < settings.tolerance
        if len(table.buffers.cut_log):
            write_score(table.buffers.cut_log[score.cut_count], float(value), gain, split_info)
            log_cut(table.buffers.cut_log[score.cut_count], left, right, is_admissible)
        score.cut_count += 1
        if not is_admissible:
            continue
        cut_score = compute_gain_ratio(gain, split_info) if settings.by_ratio else gain
        if value == 0 or cut_score - best_score > settings.tolerance:  # J48 takes the first value whatever its score
            best_score = cut_score
            write_score(score, float(value), gain, split_info)
        elif not score.admissible_count:  # J48 still counts the attribute in the average, with no gain
            write_score(score, float(value), 0.0, split_info)
        score.admissible_count += 1
    score.impurity_before = impurity_before / table.known_weight
    score.verdict = get_verdict(table, score.admissible_count > 0, sample)


@inlined
def get_verdict(table: ContingencyTable, has_large_branches: bool, sample: NodeSample) -> Verdict:
    if not has_large_branches:
        is_divided = count_at_least(table.value_weights, 0.0, sample.settings.tolerance) >= 2
        return Verdict.TOO_FEW if is_divided else Verdict.ONE_VALUE
    return Verdict.ONE_CLASS if table.is_one_class else Verdict.CANDIDATE

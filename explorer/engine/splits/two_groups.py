"""CART's value subsets: the best partition of a nominal attribute's values into two groups."""

from typing import NamedTuple

from explorer.data.dataset import Floats, Ints
from explorer.engine.enums import StepKind
from explorer.engine.kernel.compiled import compiled_helper, inlined
from explorer.engine.kernel.subset_buffers import MAX_EXHAUSTIVE_VALUES, SubsetBuffers
from explorer.engine.kernel.training_arrays import Record
from explorer.engine.kernel.workspace import log_cut
from explorer.engine.splits.gain import (
    NodeSample,
    compute_binary_split_info,
    compute_gain,
    compute_gain_ratio,
    reaches_weight,
    write_score,
)
from explorer.engine.splits.impurity import combine_terms, compute_term, compute_weighted_impurity, reduce_terms
from explorer.engine.splits.nominal import ContingencyTable, get_verdict


class _Search(NamedTuple):
    table: ContingencyTable
    sample: NodeSample
    buffers: SubsetBuffers
    left_weights: Floats  # by class, of the candidate's selected values
    impurity_before: float


@compiled_helper
def score_two_groups(
    table: ContingencyTable,
    sample: NodeSample,
    buffers: SubsetBuffers,
    left_weights: Floats,
    first_row: int,
    score: Record,
) -> int:
    """Write the best partition to `score` and `buffers.branch_by_value[first_row:]`. Returns the candidate count."""
    class_count = len(table.class_weights)
    impurity_before = compute_weighted_impurity(table.class_weights, sample.impurity)
    search = _Search(table, sample, buffers, left_weights[:class_count], impurity_before)
    value_count = _list_present_values(table.value_weights, buffers.value_orders[0])
    if class_count > 2 and value_count <= MAX_EXHAUSTIVE_VALUES:
        kind, (row, selection) = StepKind.PARTITION, _try_partitions(search, value_count, score)
    else:
        kind, (row, selection) = StepKind.PREFIX, _try_prefixes(search, value_count, score)
    if score.admissible_count:
        values, branches = buffers.value_orders[row][:value_count], buffers.branch_by_value[first_row:]
        assign_two_groups(kind, selection, values, table.value_weights, sample.settings.tolerance, branches)
    score.impurity_before = impurity_before / table.known_weight
    score.verdict = get_verdict(table, score.admissible_count > 0, sample)
    candidate_count: int = score.cut_count
    return candidate_count


@inlined
def _try_partitions(search: _Search, value_count: int, score: Record) -> tuple[int, int]:
    """Try every partition. Returns row 0 and the best one's bit mask."""
    values, best_mask = search.buffers.value_orders[0], 0
    for mask in range(1, 1 << (value_count - 1)):  # the last value is never selected, which omits mirror images
        search.left_weights[:] = 0.0
        for rank in range(value_count):
            if mask >> rank & 1:
                _select_value(search, values[rank])
        if _try_candidate(search, StepKind.PARTITION, 0, mask, score):
            best_mask = mask
    return 0, best_mask


@inlined
def _try_prefixes(search: _Search, value_count: int, score: Record) -> tuple[int, int]:
    """Sort the values by their share of each class, and try each prefix. Returns the best one's class and length."""
    class_count, best_label, best_length = len(search.left_weights), 0, 0
    for label in range(class_count if class_count > 2 else 1):  # with two classes, one order is optimal
        values = search.buffers.value_orders[label][:value_count]
        _list_present_values(search.table.value_weights, values)
        _sort_by_share(values, search.table, label)
        search.left_weights[:] = 0.0
        for length in range(1, value_count):
            _select_value(search, values[length - 1])
            if _try_candidate(search, StepKind.PREFIX, label, length, score):
                best_label, best_length = label, length
    return best_label, best_length


@inlined
def _list_present_values(value_weights: Floats, values: Ints) -> int:
    """Write the values of positive weight to `values`, and return their count."""
    count = 0
    for value in range(len(value_weights)):
        if value_weights[value] > 0:
            values[count] = value
            count += 1
    return count


@inlined
def _sort_by_share(values: Ints, table: ContingencyTable, label: int) -> None:
    """Shellsort, since compiled code cannot allocate. Equal shares are ordered by value."""
    gap = len(values)
    while gap > 1:
        gap = gap // 3 + 1 if gap > 2 else 1
        for end in range(gap, len(values)):
            value, index = values[end], end
            key = _get_sort_key(table, value, label)
            while index >= gap and _get_sort_key(table, values[index - gap], label) > key:
                values[index] = values[index - gap]
                index -= gap
            values[index] = value


@inlined
def _get_sort_key(table: ContingencyTable, value: int, label: int) -> tuple[int, int]:
    """The share is rounded, so that the rounding errors of fractional weights do not break ties."""
    return int(table.cells[value, label] / table.value_weights[value] * 1e12 + 0.5), value


@inlined
def _select_value(search: _Search, value: int) -> None:
    for label in range(len(search.left_weights)):
        search.left_weights[label] += search.table.cells[value, label]


@inlined
def _try_candidate(search: _Search, kind: StepKind, row: int, selection: int, score: Record) -> bool:
    """Score `search.left_weights` against the rest. If that is the best so far, write it to `score` and return True."""
    table, sample, impurity, settings = search.table, search.sample, search.sample.impurity, search.sample.settings
    left, left_terms, right_terms = 0.0, 0.0, 0.0
    for label in range(len(search.left_weights)):
        weight = search.left_weights[label]
        left += weight
        left_terms = combine_terms(left_terms, compute_term(weight, impurity), impurity)
        right_terms = combine_terms(right_terms, compute_term(table.class_weights[label] - weight, impurity), impurity)
    right = table.known_weight - left
    impurity_after = reduce_terms(left, left_terms, impurity) + reduce_terms(right, right_terms, impurity)
    gain = compute_gain(search.impurity_before, impurity_after, table.known_weight, sample)
    split_info = compute_binary_split_info(left, table.known_weight, sample)
    is_admissible = reaches_weight(min(left, right), settings.min_cases, settings.tolerance)

    index = score.cut_count
    if len(table.buffers.cut_log):
        step = search.buffers.step_log[index]
        step.kind, step.first, step.second = kind, row, selection
        write_score(table.buffers.cut_log[index], float(index), gain, split_info)
        log_cut(table.buffers.cut_log[index], left, right, is_admissible)
    increase = compute_gain_ratio(gain, split_info) - score.ratio if settings.by_ratio else gain - score.gain
    is_best: bool = is_admissible and (not score.admissible_count or increase > settings.tolerance)
    if is_best:
        write_score(score, float(index), gain, split_info)
    score.cut_count += 1
    score.admissible_count += is_admissible
    return is_best


@compiled_helper
def assign_two_groups(
    kind: StepKind, selection: int, values: Ints, value_weights: Floats, tolerance: float, branches: Ints
) -> None:
    """Write each value's branch for the prefix or bit mask `selection` of the present `values`.

    Branch 0 has the first present value. Absent values go with the heavier group, or with branch 0 on a tie.
    """
    for rank in range(len(values)):
        branches[values[rank]] = rank < selection if kind == StepKind.PREFIX else selection >> rank & 1
    first_side, weight_difference = -1, 0.0
    for value in range(len(value_weights)):
        if value_weights[value] > 0:
            first_side = branches[value] if first_side < 0 else first_side
            branches[value] = branches[value] != first_side
            weight_difference += value_weights[value] if branches[value] else -value_weights[value]
    for value in range(len(value_weights)):
        if not value_weights[value] > 0:
            branches[value] = weight_difference > tolerance

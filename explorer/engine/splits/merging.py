"""Quinlan's value subsets (C4.5 Release 8): start with a group per value, and merge while the gain ratio rises.

Merging groups `first` < `second` adds `second` to `first`, and moves the last group to index `second`.
"""

import math
from typing import NamedTuple

from explorer.engine.enums import StepKind, Verdict
from explorer.engine.kernel.compiled import compiled_helper, inlined, to_unsigned
from explorer.engine.kernel.subset_buffers import SubsetBuffers
from explorer.engine.kernel.training_arrays import Record, find_argmax
from explorer.engine.kernel.workspace import log_cut
from explorer.engine.splits.gain import (
    NodeSample,
    compute_gain,
    compute_gain_ratio,
    compute_split_info,
    reaches_weight,
    write_score,
)
from explorer.engine.splits.impurity import compute_weighted_impurity, compute_xlogx
from explorer.engine.splits.nominal import ContingencyTable, get_verdict

# Values up to this weight share one last branch. The gain counts it as pure, and the split information as missing.
MAX_RARE_WEIGHT = 0.5
MAX_IMPURE_WEIGHT = 0.1  # of the other classes in a pure group
MIN_RATIO_INCREASE = 1e-5
_RATIO_TOLERANCE, _BOUND_TOLERANCE = 1e-9, 1e-12
_INVALID_SCORE = -1.0  # of a grouping with fewer than two groups of weight 1 or more


class _Search(NamedTuple):
    table: ContingencyTable
    sample: NodeSample
    buffers: SubsetBuffers
    grouped_weight: float  # the known weight without the rare values
    impurity_before: float


class _Grouping(NamedTuple):
    """The totals of the current groups."""

    group_count: int
    gain: float
    split_info: float
    large_count: int  # groups that reach `min_cases`
    unit_count: int  # groups of weight 1 or more
    heaviest: int


@compiled_helper
def score_merged_groups(
    table: ContingencyTable, sample: NodeSample, buffers: SubsetBuffers, first_row: int, score: Record
) -> int:
    """Write the final grouping to `score` and `buffers.branch_by_value[first_row:]`. Returns the pair count."""
    has_two_values = get_verdict(table, False, sample) != Verdict.ONE_VALUE
    group_count, grouped_weight = _create_groups(table, sample, buffers, score)
    if group_count < 2:
        score.verdict = Verdict.TOO_FEW if has_two_values else Verdict.ONE_VALUE
        return 0
    impurity_before = compute_weighted_impurity(table.class_weights, sample.impurity)
    score.impurity_before = impurity_before / table.known_weight
    search = _Search(table, sample, buffers, grouped_weight, impurity_before)
    _log_step(search, StepKind.START, 0, 0, group_count, score)
    group_count = _merge_pure_groups(search, group_count, score)
    grouping, step = _merge_greedily(search, group_count, score)

    _write_branches(buffers, grouping.group_count, first_row, len(table.value_weights))
    score.verdict = get_verdict(table, grouping.large_count >= 2, sample)
    if score.verdict == Verdict.CANDIDATE and grouping.gain <= 0 and not sample.settings.zero_gain:
        score.verdict = Verdict.NO_GAIN  # without a score, so that it is left out of the average gain
    else:
        write_score(score, float(step), grouping.gain, grouping.split_info)
    return group_count * group_count // 2


@inlined
def _create_groups(
    table: ContingencyTable, sample: NodeSample, buffers: SubsetBuffers, score: Record
) -> tuple[int, float]:
    """Create a group for each value that is not rare. Returns their count and their weight."""
    group_count, class_count, tolerance = 0, len(table.class_weights), sample.settings.tolerance
    for value in range(len(table.value_weights)):
        weight, class_weights = table.value_weights[value], table.cells[value][:class_count]
        if weight > MAX_RARE_WEIGHT + tolerance:
            group, label = buffers.groups[group_count], find_argmax(class_weights, tolerance)
            group.head, group.tail, buffers.next_values[value] = value, value, -1
            group.pure_label = label if weight - class_weights[label] < MAX_IMPURE_WEIGHT + tolerance else -1
            _update_group(group, weight, table, sample)
            group_count += 1
        else:
            score.rare_weight += weight
    return group_count, table.known_weight - score.rare_weight


@inlined
def _update_group(group: Record, weight: float, table: ContingencyTable, sample: NodeSample) -> None:
    group.weight, group.weight_term = weight, compute_xlogx(weight, sample.impurity)
    group.impurity = compute_weighted_impurity(table.cells[group.head][: len(table.class_weights)], sample.impurity)
    _reset_bound(group, 0.0, math.inf)


@compiled_helper
def _merge_pure_groups(search: _Search, group_count: int, score: Record) -> int:
    """Merge the groups that are pure for the same class. Returns the new group count."""
    groups, first = search.buffers.groups, 0
    while first < group_count:
        second = first + 1
        while groups[first].pure_label >= 0 and second < group_count:
            if groups[second].pure_label == groups[first].pure_label:
                group_count = _merge_pair(search, StepKind.PURE_MERGE, first, second, group_count, score)
            else:
                second += 1
        first += 1
    return group_count


@compiled_helper
def _merge_greedily(search: _Search, group_count: int, score: Record) -> tuple[_Grouping, int]:
    """Merge the best pair until the ratio stops rising. Returns the final grouping and the index of its step."""
    for second in range(group_count if group_count > 2 else 0):
        for first in range(second):
            _cache_pair(search, first, second)
    grouping = _sum_groups(search, group_count)
    half_gain = (grouping.gain if grouping.unit_count >= 2 else _INVALID_SCORE) / 2
    while grouping.group_count > 2:
        ratio = compute_gain_ratio(grouping.gain, grouping.split_info) if grouping.unit_count >= 2 else _INVALID_SCORE
        first, second, best_ratio = _find_best_pair(search, grouping, half_gain)
        if first < 0:
            break
        if grouping.large_count >= 2 and best_ratio < ratio + MIN_RATIO_INCREASE:
            _log_rejected_pair(search, grouping, first, second, score)
            return grouping, score.cut_count - 2
        group_count = _merge_pair(search, StepKind.MERGE, first, second, grouping.group_count, score)
        _update_pairs(search, first, second, group_count)
        grouping = _sum_groups(search, group_count)
    return grouping, score.cut_count - 1


@compiled_helper
def _sum_groups(search: _Search, group_count: int) -> _Grouping:
    groups, sample, tolerance = search.buffers.groups, search.sample, search.sample.settings.tolerance
    impurity_after, weight_terms, large_count, unit_count, heaviest = 0.0, 0.0, 0, 0, 0
    for index in range(group_count):
        group = groups[index]
        impurity_after += group.impurity
        weight_terms += group.weight_term
        large_count += reaches_weight(group.weight, sample.settings.min_cases, tolerance)
        unit_count += reaches_weight(group.weight, 1.0, tolerance)
        if group.weight - groups[heaviest].weight > tolerance:
            heaviest = index
    gain = compute_gain(search.impurity_before, impurity_after, search.table.known_weight, sample)
    split_info = compute_split_info(weight_terms, search.grouped_weight, sample)
    return _Grouping(group_count, gain, split_info, large_count, unit_count, heaviest)


@inlined
def _find_best_pair(search: _Search, grouping: _Grouping, half_gain: float) -> tuple[int, int, float]:
    """Scan the pairs in order. Returns the best pair's indices, which are -1 if there is none, and its ratio."""
    groups, tolerance = search.buffers.groups, search.sample.settings.tolerance
    barred = grouping.heaviest if grouping.large_count < 3 else -1
    best_first, best_second, best_gain, best_ratio = -1, -1, _INVALID_SCORE, 0.0
    for first in range(grouping.group_count - 1):
        group = groups[first]
        may_win_anyway = best_gain < half_gain <= grouping.gain or best_first < 0
        if first == barred or not (may_win_anyway or _may_reach_ratio(group, grouping, best_ratio)):
            continue
        _reset_bound(group, compute_gain_ratio(grouping.gain, grouping.split_info), -math.inf)
        for second in range(first + 1, grouping.group_count):
            pair = _get_pair(search.buffers, first, second)
            _extend_bound(group, pair)
            if second == barred:
                continue
            gain = grouping.gain - pair.gain_loss
            ratio = gain / (grouping.split_info - pair.info_loss)
            # A merged group always weighs over 1, so the grouping is valid if one other group reaches 1.
            if grouping.unit_count <= 2 and not _count_others(grouping.unit_count, group, groups[second], 1, tolerance):
                gain, ratio = _INVALID_SCORE, _INVALID_SCORE
            is_required = best_first < 0 and grouping.large_count < 2
            if ratio >= best_ratio - _RATIO_TOLERANCE or best_gain < half_gain <= gain or is_required:
                best_first, best_second, best_gain, best_ratio = first, second, gain, ratio
    return best_first, best_second, best_ratio


@inlined
def _count_others(count: int, first: Record, second: Record, min_weight: float, tolerance: float) -> int:
    """Of the `count` groups that reach `min_weight`, return how many are neither `first` nor `second`."""
    count -= reaches_weight(first.weight, min_weight, tolerance)
    return count - reaches_weight(second.weight, min_weight, tolerance)


@inlined
def _may_reach_ratio(group: Record, grouping: _Grouping, best_ratio: float) -> bool:
    """False if no pair of `group` with a later group can reach `best_ratio`. Skipping those avoids cubic time.

    A pair reaches ratio r if its margin, r × info_loss − gain_loss, is at least r × split_info − gain. The group has
    its pairs' largest margin at `reference_ratio`, and a margin grows with r by at most `max_info_loss`.
    """
    ratio = best_ratio - _RATIO_TOLERANCE
    max_margin: float = group.max_margin + max(ratio - group.reference_ratio, 0.0) * group.max_info_loss
    return max_margin + _BOUND_TOLERANCE >= ratio * grouping.split_info - grouping.gain


@inlined
def _reset_bound(group: Record, reference_ratio: float, max_margin: float) -> None:
    group.reference_ratio, group.max_margin, group.max_info_loss = reference_ratio, max_margin, 0.0


@inlined
def _extend_bound(group: Record, pair: Record) -> None:
    group.max_margin = max(group.max_margin, group.reference_ratio * pair.info_loss - pair.gain_loss)
    group.max_info_loss = max(group.max_info_loss, pair.info_loss)


@inlined
def _get_pair(buffers: SubsetBuffers, first: int, second: int) -> Record:
    """Return the PAIR record of groups `first` < `second`."""
    return buffers.pairs[to_unsigned(second * (second - 1) // 2 + first)]


@inlined
def _cache_pair(search: _Search, first: int, second: int) -> None:
    """Compute the losses of merging groups `first` < `second`. They do not depend on the other groups."""
    cells, sample = search.table.cells, search.sample
    left, right = search.buffers.groups[first], search.buffers.groups[second]
    impurity = weight_term = compute_xlogx(left.weight + right.weight, sample.impurity)
    for label in range(len(search.table.class_weights)):
        class_weight = cells[to_unsigned(left.head), label] + cells[to_unsigned(right.head), label]
        impurity -= compute_xlogx(class_weight, sample.impurity)
    gain_divisor = search.table.known_weight if sample.settings.ignore_missing else sample.weight
    info_divisor = sample.weight if sample.settings.unknown_outcome else search.grouped_weight
    pair = _get_pair(search.buffers, first, second)
    pair.gain_loss = (impurity - left.impurity - right.impurity) / gain_divisor
    pair.info_loss = (weight_term - left.weight_term - right.weight_term) / info_divisor


@inlined
def _update_pairs(search: _Search, merged: int, moved: int, group_count: int) -> None:
    """After a merge, copy the last group's pairs to index `moved`, and recompute the pairs of group `merged`."""
    buffers = search.buffers
    for other in range(group_count):
        if moved < group_count and other != moved:
            source = _get_pair(buffers, other, group_count)
            target = _get_pair(buffers, min(other, moved), max(other, moved))
            target.gain_loss, target.info_loss = source.gain_loss, source.info_loss
    for other in range(group_count):
        if other != merged:
            _cache_pair(search, min(other, merged), max(other, merged))
        if other < merged:
            _extend_bound(buffers.groups[other], _get_pair(buffers, other, merged))


@compiled_helper
def _merge_pair(search: _Search, kind: StepKind, first: int, second: int, group_count: int, score: Record) -> int:
    """Merge two groups and log the step. Returns the new group count."""
    groups, cells = search.buffers.groups, search.table.cells
    target, source = groups[first], groups[second]
    first_weight, second_weight = target.weight, source.weight
    for label in range(len(search.table.class_weights)):
        cells[target.head, label] += cells[source.head, label]
    search.buffers.next_values[target.tail], target.tail = source.head, source.tail
    _update_group(target, first_weight + second_weight, search.table, search.sample)
    groups[second] = groups[group_count - 1]
    _reset_bound(groups[second], 0.0, math.inf)
    _log_step(search, kind, first, second, group_count - 1, score)
    cut_log = search.table.buffers.cut_log
    if len(cut_log):
        entry = cut_log[score.cut_count - 1]
        entry.left_weight, entry.right_weight = first_weight, second_weight
    return group_count - 1


@inlined
def _log_step(search: _Search, kind: StepKind, first: int, second: int, group_count: int, score: Record) -> None:
    """Count the step that gave the current groups and, if inspecting, log it."""
    cut_log = search.table.buffers.cut_log
    if len(cut_log):
        grouping, step = _sum_groups(search, group_count), search.buffers.step_log[score.cut_count]
        step.kind, step.first, step.second = kind, first, second
        write_score(cut_log[score.cut_count], float(score.cut_count), grouping.gain, grouping.split_info)
        log_cut(cut_log[score.cut_count], math.nan, math.nan, grouping.large_count >= 2)
    score.cut_count += 1


@inlined
def _log_rejected_pair(search: _Search, grouping: _Grouping, first: int, second: int, score: Record) -> None:
    _log_step(search, StepKind.REJECTED_MERGE, first, second, grouping.group_count, score)
    cut_log = search.table.buffers.cut_log
    if len(cut_log):
        left, right, settings = search.buffers.groups[first], search.buffers.groups[second], search.sample.settings
        entry, pair = cut_log[score.cut_count - 1], _get_pair(search.buffers, first, second)
        large_count = _count_others(grouping.large_count, left, right, settings.min_cases, settings.tolerance)
        large_count += reaches_weight(left.weight + right.weight, settings.min_cases, settings.tolerance)
        write_score(entry, entry.cut, max(grouping.gain - pair.gain_loss, 0.0), grouping.split_info - pair.info_loss)
        log_cut(entry, left.weight, right.weight, large_count >= 2)


@inlined
def _write_branches(buffers: SubsetBuffers, group_count: int, first_row: int, value_count: int) -> None:
    for value in range(value_count):
        buffers.branch_by_value[first_row + value] = group_count  # the branch of the rare values
    for branch in range(group_count):
        value = buffers.groups[branch].head
        while value >= 0:
            buffers.branch_by_value[first_row + value] = branch
            value = buffers.next_values[value]

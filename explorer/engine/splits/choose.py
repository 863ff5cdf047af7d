"""Decides whether a node becomes a leaf or gets a test, and on which attribute."""

import math

from explorer.engine.enums import SplitKind, StopReason, Verdict
from explorer.engine.kernel.budget import Overrun, report_leaf
from explorer.engine.kernel.compiled import compiled_helper, inlined
from explorer.engine.kernel.node_stack import PendingNode
from explorer.engine.kernel.training_arrays import CompiledSettings, Record, Records
from explorer.engine.kernel.workspace import Workspace
from explorer.engine.splits.gain import get_baseline_score

AVERAGE_GAIN_MARGIN = 1e-3  # J48 accepts a gain that is this far below the average


@inlined
def should_stop(node: PendingNode, workspace: Workspace) -> bool:
    node_counts = workspace.builder.nodes.counts[node.id]
    stop_reason = find_stop_reason(node_counts, node.depth, workspace.builder.settings)
    workspace.builder.nodes.tests[node.id].stop_reason = stop_reason
    if stop_reason != StopReason.NONE:
        report_leaf(node_counts.weight, workspace.budget)
    return stop_reason != StopReason.NONE


@inlined
def find_stop_reason(node_counts: Record, depth: int, settings: CompiledSettings) -> StopReason:
    """Return the stop reason that applies before any attribute is scored, or NONE."""
    if node_counts.weight < settings.tolerance:
        return StopReason.EMPTY
    if node_counts.errors < settings.tolerance:
        return StopReason.PURE
    if max(settings.min_split, 2 * settings.min_cases) - node_counts.weight > settings.tolerance:
        return StopReason.MIN_SPLIT if settings.min_split > 2 * settings.min_cases else StopReason.TOO_FEW
    return StopReason.MAX_DEPTH if depth >= settings.max_depth else StopReason.NONE


@inlined
def choose_test(node: PendingNode, workspace: Workspace) -> bool:
    """Write the best test, or a stop reason, to `node`. Returns False if it becomes a leaf."""
    test = workspace.builder.nodes.tests[node.id]
    choose_attribute(workspace.scores, workspace.builder.arrays.columns, workspace.builder.settings, test)
    if test.stop_reason != StopReason.NONE:
        report_leaf(workspace.builder.nodes.counts[node.id].weight, workspace.budget)
    elif workspace.builder.arrays.columns[test.attribute].is_grouped:
        return _store_grouping(test, workspace)
    has_test: bool = test.stop_reason == StopReason.NONE
    return has_test


@inlined
def _store_grouping(test: Record, workspace: Workspace) -> bool:
    """Append the chosen attribute's grouping to `branch_maps`. Returns False if that is full, which ends growing."""
    column, usage = workspace.builder.arrays.columns[test.attribute], workspace.budget.usage[0]
    stored_map = workspace.builder.nodes.branch_maps[usage.map_size :]
    if len(stored_map) <= column.value_count:
        usage.overrun = Overrun.MAPS
        return False
    last_branch = 0
    for value in range(column.value_count):
        stored_map[value] = workspace.subsets.branch_by_value[column.table_row + value]
        last_branch = max(last_branch, stored_map[value])
    stored_map[column.value_count] = False  # `has_catch_all`
    test.map_code, test.branch_count = -1 - usage.map_size, last_branch + 1 + test.has_missing_branch
    usage.map_size += column.value_count + 1
    return True


@compiled_helper
def choose_attribute(scores: Records, columns: Records, settings: CompiledSettings, test: Record) -> float:
    """Write to `test` the best-scoring attribute among those of at least average gain. Returns the average gain."""
    candidate_count, average_gain = _compute_average_gain(scores, columns)
    best_attribute, best_score = -1, get_baseline_score(settings)
    for attribute in range(len(scores)):
        score = scores[attribute]
        if score.verdict != Verdict.CANDIDATE:
            continue
        if settings.average_gain and score.gain < average_gain - AVERAGE_GAIN_MARGIN:
            score.verdict = Verdict.BELOW_AVERAGE
        elif _get_score(score, settings) - best_score > settings.tolerance:  # so a tie goes to the earlier column
            best_attribute, best_score = attribute, _get_score(score, settings)
        elif _get_score(score, settings) <= settings.tolerance and not settings.zero_gain:
            score.verdict = Verdict.NO_GAIN

    if not candidate_count:
        test.stop_reason = StopReason.NO_CANDIDATE
    elif settings.average_gain and math.isnan(average_gain):  # J48 stops if it has no gain to average
        test.stop_reason = StopReason.ONLY_MANY_VALUED
    elif best_attribute < 0:
        test.stop_reason = StopReason.NO_GAIN
    elif settings.min_gain - scores[best_attribute].gain > settings.tolerance:
        test.stop_reason = StopReason.MIN_GAIN
    else:
        scores[best_attribute].verdict = Verdict.CHOSEN
        test.is_tied = _mark_ties(scores, best_score, settings)
        test.attribute = best_attribute
        value_count, cut = columns[best_attribute].value_count, scores[best_attribute].cut
        test.kind = SplitKind.NUMERIC if value_count < 0 else SplitKind.NOMINAL
        test.threshold = cut if value_count < 0 else math.nan
        test.midpoint = cut  # for a nominal test, this sets `map_code`
        test.has_missing_branch = settings.missing_branch and scores[best_attribute].missing_weight > 0
        test.branch_count = (value_count if math.isnan(cut) else 2) + test.has_missing_branch
    return average_gain


@inlined
def _get_score(score: Record, settings: CompiledSettings) -> float:
    value: float = score.ratio if settings.by_ratio else score.gain
    return value


@inlined
def _compute_average_gain(scores: Records, columns: Records) -> tuple[int, float]:
    """Return the candidate count and the candidates' average gain, which is NaN if none `is_averaged`."""
    candidate_count, averaged_count, total_gain = 0, 0, 0.0
    for attribute in range(len(scores)):
        if scores[attribute].verdict == Verdict.CANDIDATE:
            candidate_count += 1
            if columns[attribute].is_averaged:
                averaged_count += 1
                total_gain += scores[attribute].gain
    return candidate_count, total_gain / averaged_count if averaged_count else math.nan


@inlined
def _mark_ties(scores: Records, best_score: float, settings: CompiledSettings) -> bool:
    is_tied = False
    for attribute in range(len(scores)):
        score = scores[attribute]
        if score.verdict == Verdict.CANDIDATE and abs(_get_score(score, settings) - best_score) <= settings.tolerance:
            score.verdict = Verdict.TIED
            is_tied = True
    return is_tied

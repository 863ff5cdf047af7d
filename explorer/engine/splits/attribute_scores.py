"""Scoring every attribute at a node."""

import math

from explorer.engine.enums import Verdict
from explorer.engine.kernel.compiled import compiled_helper, inlined
from explorer.engine.kernel.node_stack import PendingNode
from explorer.engine.kernel.sorted_lists import count_known, impute_sorted_list
from explorer.engine.kernel.training_arrays import Record
from explorer.engine.kernel.workspace import Workspace, is_exhausted, renumber_classes
from explorer.engine.route import compute_mean
from explorer.engine.splits.gain import NodeSample, write_score
from explorer.engine.splits.impurity import ImpurityParameters
from explorer.engine.splits.merging import score_merged_groups
from explorer.engine.splits.nominal import (
    ContingencyTable,
    build_contingency_table,
    fill_contingency_tables,
    score_binary,
    score_multiway,
)
from explorer.engine.splits.numeric import is_known_for_one_class, score_numeric
from explorer.engine.splits.two_groups import score_two_groups


@compiled_helper
def score_attributes(node: PendingNode, workspace: Workspace) -> None:
    """Write the score of each attribute's best test to `workspace.scores`."""
    nodes, arrays, settings = workspace.builder
    cases, scratch = workspace.cases[node.start : node.end], workspace.scratch
    class_weights = scratch.class_weights[: renumber_classes(node, workspace)]
    impurity = ImpurityParameters(settings.measure, arrays.log_table, settings.tolerance)
    weight = nodes.counts[node.id].weight
    sample = NodeSample(cases, scratch.labels, class_weights, weight, impurity, settings)
    fill_contingency_tables(sample, arrays.table_rows, workspace.table.cells)

    for attribute in workspace.attributes:
        score, spec, column = workspace.scores[attribute], arrays.columns[attribute], arrays.x[attribute]
        _reset_score(score, settings.min_cases)
        if is_exhausted(node, attribute):
            score.verdict = Verdict.ONE_VALUE
        elif spec.value_count >= 0:
            table = build_contingency_table(spec, sample, workspace.table, score)
            if not table.known_weight:
                score.verdict = Verdict.ALL_MISSING
            elif spec.is_grouped:
                workspace.budget.usage[0].visit_count += _score_subsets(table, sample, workspace, spec.table_row, score)
            elif settings.binary:
                score_binary(table, sample, score)
            else:
                score_multiway(table, sample, score)
        else:
            entries = workspace.sorted_lists[spec.list_index][node.start : node.end]
            for i in range(count_known(entries), len(entries)):
                score.missing_weight += cases[entries[i].case].weight
            if not count_known(entries):
                score.verdict = Verdict.ALL_MISSING
                continue
            is_single_class = is_known_for_one_class(entries, sample, workspace.sides)
            if settings.impute_missing and score.missing_weight:
                score.imputed_value = compute_mean(column, cases)
                impute_sorted_list(entries, score.imputed_value, scratch.imputed_list)
                entries = scratch.imputed_list[: len(entries)]
            score_numeric(entries, spec.min_distance, sample, workspace.sides, score)
            if is_single_class and score.verdict == Verdict.CANDIDATE:
                score.verdict = Verdict.ONE_CLASS


@inlined
def _score_subsets(
    table: ContingencyTable, sample: NodeSample, workspace: Workspace, first_row: int, score: Record
) -> int:
    """Run the search that the settings select, and return its cost."""
    if sample.settings.merges_values:
        return score_merged_groups(table, sample, workspace.subsets, first_row, score)
    return score_two_groups(table, sample, workspace.subsets, workspace.sides.left_weights, first_row, score)


@inlined
def _reset_score(score: Record, min_weight: float) -> None:
    write_score(score, math.nan, math.nan, math.nan)
    score.verdict = Verdict.CANDIDATE  # until something rules it out
    score.min_weight = min_weight
    score.imputed_value = math.nan
    score.penalty, score.missing_weight, score.rare_weight, score.impurity_before = 0.0, 0.0, 0.0, 0.0
    score.cut_count, score.admissible_count = 0, 0

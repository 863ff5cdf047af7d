"""The candidate thresholds of each numeric attribute at each node, and the candidate binary tests and groupings."""

import math
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from explorer.data.dataset import Floats
from explorer.engine.inspect.node_statistics import NodeStatistics
from explorer.engine.splits.criteria import Measure
from explorer.engine.splits.impurity import compute_impurities
from explorer.engine.splits.thresholds import compute_thresholds
from explorer.engine.tree import Condition, Tree
from explorer.engine.value_types import Cut, Cuts
from explorer.explain.formatting import format_node_number
from explorer.explain.groupings import format_grouping_verdict
from explorer.explain.ranking_metric import format_weighted_impurity_heading
from explorer.explain.settings_text import get_total_heading
from explorer.explain.verdicts import format_cut_verdict
from explorer.export.workbook import formulas
from explorer.export.workbook.data_sheet import DataCells
from explorer.export.workbook.groups_sheet import GroupsSheet
from explorer.export.workbook.limits import (
    MAX_LIST_LENGTH,
    MAX_PARTITION_CELLS,
    MAX_PLAIN_CUTS,
    MAX_SHEET_CELLS,
    select_shallowest,
)
from explorer.export.workbook.merge_table import MergeTable
from explorer.export.workbook.node_cells import IMPURITY_HEADINGS, NodeCells, count_values, has_excluded_cases
from explorer.export.workbook.sheet import Cell, Content, Sheet
from explorer.language import tr


def _count_sides(statistics: NodeStatistics, attribute: int, cuts: Floats) -> Floats:
    """Return the weights that are scored, indexed [cut, side, class]."""
    if statistics.data.attributes[attribute].is_numeric:
        table = count_values(statistics, attribute, cuts)
        # Each side is summed separately, so that an absent class is exactly 0.
        return np.stack([table.cumsum(axis=0)[:-1], table[::-1].cumsum(axis=0)[-2::-1]], axis=1)
    table = count_values(statistics, attribute)
    return np.stack([table, table.sum(axis=0) - table], axis=1).take(cuts.astype(int), axis=0)


class _Side(NamedTuple):
    operator: str
    operand: str  # the reference to the threshold, value or values
    has_imputed: bool
    class_weights: Floats


class _CutTable:
    """The cuts of one attribute at one node, with a row for each."""

    def __init__(
        self, sheet: Sheet, rows: DataCells, statistics: NodeStatistics, attribute: int, node_cells: NodeCells
    ) -> None:
        self._sheet, self._statistics, self._attribute, self._node_cells = sheet, statistics, attribute, node_cells
        self._rows, self._has_missing = rows, attribute in rows.attributes_with_missing
        self._column, self._score = statistics.data.attributes[attribute], statistics.scores[attribute]
        self._cells = node_cells.attributes[attribute]
        self._has_ratio = statistics.is_cut_by_ratio(attribute)
        counts_missing = self._has_ratio and statistics.training.compiled_settings.unknown_outcome
        self._has_missing_outcome = counts_missing and has_excluded_cases(statistics, attribute)
        self._class_count = len(statistics.data.classes)
        self._first_class = 3 + self._has_missing_outcome
        self._first_impurity = self._first_class + 2 * self._class_count

    def write_table(self, max_cuts: int) -> None:
        """Write the cuts in order, without the lowest-scoring ones if there are more than `max_cuts`."""
        statistics, attribute, column = self._statistics, self._attribute, self._column
        cuts = self._select_cuts(max_cuts)
        self._write_headings(*((tr("Threshold"), "≤>") if column.is_numeric else (tr("Value"), "=≠")))

        values: list[Content]
        if column.values:
            values = [column.values[int(cut)] for cut in cuts.cut]
        else:
            thresholds = compute_thresholds(statistics.data, statistics.settings, attribute, cuts.cut)
            values = [Cell(threshold, align="left") for threshold in thresholds.tolist()]
        for cut, value, weights in zip(cuts, values, _count_sides(statistics, attribute, cuts.cut), strict=True):
            verdict = format_cut_verdict(statistics, attribute, cut.cut, cut.is_admissible)
            self._write_cut(cut, value, self._list_sides(cut, weights), verdict)

    def _select_cuts(self, max_cuts: int) -> Cuts:
        cuts = self._statistics.get_cuts(self._attribute)
        cuts = cuts.take(np.sort(np.lexsort((-cuts.get_scores(self._has_ratio), ~cuts.is_admissible))[:max_cuts]))
        self._sheet.add_truncation_note(len(cuts), self._score.cut_count)
        return cuts

    def _list_sides(self, cut: Cut, weights: Floats) -> list[_Side]:
        imputed = self._score.imputed_value
        if self._column.is_numeric:
            sides = {"<=": imputed <= cut.cut, ">": imputed > cut.cut}
        else:
            sides = {"=": imputed == cut.cut, "!=": imputed != cut.cut and not math.isnan(imputed)}
        return [
            _Side(operator, self._sheet.get_address(0), has_imputed, class_weights)
            for (operator, has_imputed), class_weights in zip(sides.items(), weights, strict=True)
        ]

    def _write_cut(self, cut: Cut, value: Content, sides: list[_Side], verdict: str) -> None:
        scores = self._create_scores(cut, np.array([side.class_weights for side in sides]))
        cells = [value, *self._create_counts(sides), *scores, verdict or None]
        self._sheet.add_row(cells, "chosen" if cut.cut == self._score.cut else "plain")

    def _write_headings(self, first_heading: str, symbols: str) -> None:
        total_heading = get_total_heading(self._statistics.data)
        headings = [f"{total_heading} ({symbol})" for symbol in symbols] + [tr("Missing")] * self._has_missing_outcome
        headings += [f"{name} ({symbol})" for symbol in symbols for name in self._statistics.data.classes]
        headings += [f"{IMPURITY_HEADINGS[self._statistics.settings.measure]} ({symbol})" for symbol in symbols]
        headings += [format_weighted_impurity_heading(self._statistics.settings), tr("Gain")]
        headings += [tr("Split info"), tr("Gain ratio")] * self._has_ratio
        self._sheet.add_headings([first_heading], headings, [tr("Verdict")])

    def _get_class_range(self, side: int) -> str:
        return self._sheet.get_range(self._first_class + side * self._class_count, self._class_count)

    def _create_counts(self, sides: list[_Side]) -> list[Cell]:
        """Return the weight of each side, then of each class on each side."""
        sizes = enumerate(side.class_weights.sum() for side in sides)
        cells = [Cell.from_weight(size, f"SUM({self._get_class_range(side)})") for side, size in sizes]
        if self._has_missing_outcome:
            cells.append(Cell.from_weight(self._score.missing_weight, self._cells.missing_weights[0]))

        for operator, operand, has_imputed, class_weights in sides:
            match = formulas.build_match(
                self._rows.get_attribute(self._attribute), operator, operand, self._has_missing
            )
            counts = self._node_cells.build_counts(match, self._cells.missing_weights[1:] if has_imputed else ())
            cells += map(Cell.from_weight, class_weights.tolist(), counts, strict=True)
        return cells

    def _create_scores(self, cut: Cut, weights: Floats) -> list[Cell]:
        sheet, measure = self._sheet, self._statistics.settings.measure
        impurities, cells = compute_impurities(weights, measure), []
        for side, impurity in enumerate(impurities):
            formula = formulas.build_impurity(measure, self._get_class_range(side), sheet.get_address(1 + side))
            cells.append(Cell.from_score(impurity, formula))

        after, gain, split_info = (sheet.get_address(self._first_impurity + offset) for offset in (2, 3, 4))
        sizes, outcomes = sheet.get_range(1, 2), sheet.get_range(1, 2 + self._has_missing_outcome)
        formula = f"SUMPRODUCT({sizes},{sheet.get_range(self._first_impurity, 2)})/SUM({sizes})"
        cells.append(Cell.from_score(float(impurities @ weights.sum(axis=1) / weights.sum()), formula))
        formula = formulas.build_gain(self._cells.impurity_before, after, self._cells.known_share)
        cells.append(Cell.from_score(cut.gain, formula))
        if self._has_ratio:
            formula = formulas.build_impurity(Measure.ENTROPY, outcomes, f"SUM({outcomes})")
            cells.append(Cell.from_score(cut.split_info, formula))
            cells.append(Cell.from_score(cut.ratio, formulas.build_ratio(gain, split_info)))
        return cells


class _TwoGroupTable(_CutTable):
    """The partitions of one attribute's values at one node. Values without cases are left out."""

    def write_partitions(self, max_cuts: int, groups: GroupsSheet) -> None:
        statistics, attribute, names = self._statistics, self._attribute, self._column.values or ()
        cuts, table = self._select_cuts(max_cuts), count_values(statistics, attribute)
        self._write_headings(tr("Group"), "∈∉")
        for cut in cuts:
            grouping, sides, conditions = statistics.get_groupings(attribute)[int(cut.cut)], [], []
            for group in sorted(
                ([value for value in group if table[value].any()] for group in grouping.groups), key=len
            ):
                conditions.append(Condition(self._column.name, "in", tuple(names[value] for value in group)))
                operand = groups.get_operand(conditions[-1], "")
                sides.append(_Side("in", operand, self._score.imputed_value in group, table[group].sum(axis=0)))
            verdict = format_grouping_verdict(statistics, attribute, grouping)
            self._write_cut(cut, formulas.create_value_cell(conditions[0]), sides, verdict)


def _compute_table_size(statistics: NodeStatistics, attribute: int, has_formulas: bool) -> tuple[int, int]:
    """Return the number of cuts to list, and the approximate cell count of their table."""
    cut_count, row_size = statistics.scores[attribute].cut_count, 2 * len(statistics.data.classes) + 9
    max_cuts = MAX_LIST_LENGTH if has_formulas else MAX_PLAIN_CUTS
    if statistics.is_grouped(attribute):
        value_count = int(np.count_nonzero(statistics.get_groupings(attribute).value_weights))
        if statistics.get_groupings(attribute).is_merging:  # each merge needs the earlier ones, so all are listed
            return cut_count, (value_count + cut_count + 2) * row_size
        row_size += value_count  # on the Groups sheet
        max_cuts = min(max_cuts, max(MAX_PLAIN_CUTS, MAX_PARTITION_CELLS // row_size))
    return max_cuts, (min(cut_count, max_cuts) + 2) * row_size


def write_thresholds_sheet(
    sheet: Sheet,
    tree: Tree,
    rows: DataCells,
    groups: GroupsSheet,
    statistics: Mapping[int, NodeStatistics],
    blocks: Mapping[int, NodeCells],
) -> None:
    tables = [
        (node, attribute)
        for node, cells in blocks.items()
        for attribute in cells.attributes
        if statistics[node].has_cuts(attribute)
        or (statistics[node].is_grouped(attribute) and statistics[node].scores[attribute].cut_count)
    ]
    sizes = [_compute_table_size(statistics[node], attribute, rows.has_formulas) for node, attribute in tables]
    cell_counts = np.array([cell_count for _, cell_count in sizes], int)
    indices = select_shallowest(tree, np.array([node for node, _ in tables], int), cell_counts, MAX_SHEET_CELLS)
    sheet.start_block(tr("Candidate thresholds and groups") if tree.settings.subsets else tr("Candidate thresholds"))
    sheet.add_note(tr("Gains here are before any penalty.") if tables else tr("Nothing to cut"))
    sheet.add_truncation_note(len(indices), len(tables))
    for index in indices:
        (node, attribute), (max_cuts, _) = tables[index], sizes[index]
        number, name = format_node_number(tree, node), tree.data.attributes[attribute].name
        arguments = sheet, rows, statistics[node], attribute, blocks[node]
        if not statistics[node].is_grouped(attribute):
            sheet.start_block(tr("Node {number}: the cuts of {name}", number=number, name=name))
            _CutTable(*arguments).write_table(max_cuts)
        elif statistics[node].get_groupings(attribute).is_merging:
            sheet.start_block(tr("Node {number}: the merges of {name}", number=number, name=name))
            MergeTable(*arguments).write_table()
        else:
            sheet.start_block(tr("Node {number}: the groups of {name}", number=number, name=name))
            _TwoGroupTable(*arguments).write_partitions(max_cuts, groups)

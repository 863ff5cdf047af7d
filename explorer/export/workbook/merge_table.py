"""One attribute's merges at one node. A merge adds two earlier rows, and updates the previous row's scores."""

import math
from typing import NamedTuple

from explorer.data.dataset import Floats
from explorer.engine.inspect.groupings import Group, Grouping
from explorer.engine.inspect.node_statistics import NodeStatistics
from explorer.engine.splits.criteria import Measure
from explorer.engine.splits.impurity import compute_impurity
from explorer.engine.tree import format_subset
from explorer.explain.groupings import format_grouping_verdict
from explorer.explain.ranking_metric import format_weighted_impurity_heading
from explorer.explain.settings_text import get_total_heading
from explorer.export.workbook import formulas
from explorer.export.workbook.data_sheet import DataCells
from explorer.export.workbook.node_cells import NodeCells, count_values
from explorer.export.workbook.sheet import Cell, Content, Sheet
from explorer.language import tr

_CASES, _FIRST_CLASS = 1, 2  # column indices
_MAX_LABEL_VALUES = 4


class _GroupRow(NamedTuple):
    row: int
    class_weights: Floats


class MergeTable:
    def __init__(
        self, sheet: Sheet, rows: DataCells, statistics: NodeStatistics, attribute: int, node_cells: NodeCells
    ) -> None:
        self._sheet, self._statistics, self._attribute, self._node_cells = sheet, statistics, attribute, node_cells
        self._rows, self._cells = rows, node_cells.attributes[attribute]
        self._names = statistics.data.attributes[attribute].values or ()
        self._class_count = len(statistics.data.classes)
        self._entropy, self._after, self._gain, self._split_info = range(
            _FIRST_CLASS + self._class_count, _FIRST_CLASS + self._class_count + 4
        )
        self._group_rows: dict[Group, _GroupRow] = {}

    def write_table(self) -> None:
        sheet, statistics, score = self._sheet, self._statistics, self._statistics.scores[self._attribute]
        weighted_heading = format_weighted_impurity_heading(statistics.settings)
        headings = [tr("Entropy"), weighted_heading, tr("Gain"), tr("Split info"), tr("Gain ratio")]
        sheet.add_headings(
            [tr("Group")], [get_total_heading(statistics.data), *statistics.data.classes, *headings], [tr("Verdict")]
        )
        self._write_values()
        value_count, blanks = len(self._group_rows), [None] * (self._class_count + 1)
        counts_missing = statistics.training.compiled_settings.unknown_outcome
        weight = score.rare_weight + score.missing_weight * math.isnan(score.imputed_value)
        if has_missing_outcome := bool(counts_missing and weight):
            label = tr("Missing or rare") if score.rare_weight else tr("Missing")
            rest = f"{self._node_cells.total}-SUM({sheet.get_range(_CASES, 1, -value_count, value_count)})"
            sheet.add_row([label, Cell.from_weight(weight, rest), *blanks, *[None] * 5])

        outcome_count = value_count + has_missing_outcome
        sizes, entropies = (sheet.get_range(c, 1, -outcome_count, value_count) for c in (_CASES, self._entropy))
        outcomes = sheet.get_range(_CASES, 1, -outcome_count, outcome_count)
        start, *merges = statistics.get_groupings(self._attribute)
        split_info = formulas.build_impurity(Measure.ENTROPY, outcomes, f"SUM({outcomes})")
        cells: list[Content] = [tr("Before merging"), None, *blanks]
        self._write_step(start, cells, f"SUMPRODUCT({sizes},{entropies})/{self._cells.known_weight}", split_info)
        for merge in merges:
            self._write_merge(merge, self._cells.known_weight, f"SUM({outcomes})")

    def _write_values(self) -> None:
        sheet, statistics, attribute = self._sheet, self._statistics, self._attribute
        table, rare_values = count_values(statistics, attribute), statistics.get_groupings(attribute).rare_values
        for value in sorted(set(range(len(table))).difference(rare_values)):
            match = formulas.build_match(self._rows.get_attribute(attribute), "=", sheet.get_address(0))
            is_imputed = value == statistics.scores[attribute].imputed_value
            counts = self._node_cells.build_counts(match, self._cells.missing_weights[1:] if is_imputed else ())
            sheet.add_row([self._names[value], *self._create_counts((value,), table[value], counts), *[None] * 5])

    def _create_counts(self, group: Group, weights: Floats, weight_formulas: list[str | None]) -> list[Cell]:
        """Return the next row's cells for the cases, each class and the entropy, and register it as `group`'s row."""
        self._group_rows[group] = _GroupRow(self._sheet.row, weights)
        classes, total = self._sheet.get_range(_FIRST_CLASS, self._class_count), self._sheet.get_address(_CASES)
        entropy = formulas.build_impurity(Measure.ENTROPY, classes, total)
        return [
            Cell.from_weight(weights.sum(), f"SUM({classes})"),
            *map(Cell.from_weight, weights.tolist(), weight_formulas, strict=True),
            Cell.from_score(compute_impurity(weights, Measure.ENTROPY), entropy),
        ]

    def _write_merge(self, merge: Grouping, known_weight: str, outcome_weight: str) -> None:
        address, groups = self._sheet.get_address, merge.merged or ()
        first, second = (self._group_rows[group] for group in groups)
        offsets = [first.row - self._sheet.row, second.row - self._sheet.row]
        columns = range(_FIRST_CLASS, self._entropy)
        sums: list[str | None] = ["+".join(address(column, offset) for offset in offsets) for column in columns]
        counts = self._create_counts(tuple(sorted(sum(groups, ()))), first.class_weights + second.class_weights, sums)

        terms = "-".join(f"{address(_CASES, offset)}*{address(self._entropy, offset)}" for offset in (0, *offsets))
        after = f"{address(self._after, -1)}+({terms})/{known_weight}"
        sizes = [address(_CASES, offset) for offset in offsets]
        terms = "+".join(f"{size}*LOG({size}/{address(_CASES)},2)" for size in sizes)
        split_info = f"{address(self._split_info, -1)}+({terms})/{outcome_weight}"
        labels = (format_subset([self._names[value] for value in group], _MAX_LABEL_VALUES) for group in groups)
        self._write_step(merge, [" + ".join(labels), *counts], after, split_info)

    def _write_step(self, step: Grouping, cells: list[Content], after: str, split_info: str) -> None:
        address = self._sheet.get_address
        gain = formulas.build_gain(self._cells.impurity_before, address(self._after), self._cells.known_share)
        scores = [
            Cell.from_score(self._statistics.compute_impurity_after(self._attribute, step.gain), after),
            Cell.from_score(step.gain, gain),
            Cell.from_score(step.split_info, split_info),
            Cell.from_score(step.ratio, formulas.build_ratio(address(self._gain), address(self._split_info))),
        ]
        style = "chosen" if step.is_chosen else "plain" if step.index else "group"
        self._sheet.add_row(
            [*cells, *scores, format_grouping_verdict(self._statistics, self._attribute, step) or None], style
        )

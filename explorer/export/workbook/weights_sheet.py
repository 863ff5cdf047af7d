"""The weight of each row at each node. With it, a count is the same short formula at any depth."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from explorer.engine.inspect.node_statistics import NodeStatistics
from explorer.engine.tree import Tree
from explorer.explain.formatting import format_case_name, format_node_number
from explorer.explain.node_narration import compute_node_split
from explorer.export.workbook.data_sheet import DataCells
from explorer.export.workbook.factors_sheet import FactorCells
from explorer.export.workbook.formulas import build_count, build_match, create_value_cell
from explorer.export.workbook.groups_sheet import GroupsSheet
from explorer.export.workbook.limits import MAX_HEADING_VALUES
from explorer.export.workbook.sheet import Cell, Sheet
from explorer.language import tr

_HEADING_ROWS = 3  # the node's number, and its branch's attribute and value


class _Column(NamedTuple):
    column_index: int
    value: str  # the reference to its branch's value or values
    missing_fraction: str  # the address of its fraction of a case with a missing value


class WeightsSheet:
    def __init__(
        self,
        sheet: Sheet,
        tree: Tree,
        statistics: Mapping[int, NodeStatistics],
        rows: DataCells,
        groups: GroupsSheet,
        factors: FactorCells | None,
    ) -> None:
        self._groups, self._factors = groups, factors
        self._sheet, self._tree, self._statistics, self._rows = sheet, tree, statistics, rows
        self._conditions = {node: tree.get_branch(node).condition for node in statistics if node}
        self._has_missing = any(tree.missing_weight[tree.parent[node]] for node in self._conditions)
        self._is_weighted = rows.data.is_weighted
        self._columns: dict[int, _Column] = {}
        self._ranges: dict[int, str] = {}

    def write_columns(self) -> dict[int, str]:
        """Return the reference to each node's column."""
        sheet, tree, data = self._sheet, self._tree, self._tree.data
        sheet.start_block(tr("The weight of each row at each node"))
        for index, node in enumerate(self._statistics, 1):
            value = sheet.get_address(index, 2)
            operand = self._groups.get_operand(self._conditions[node], value) if node else value
            self._columns[node] = _Column(index, operand, sheet.get_address(index, 3))
            self._ranges[node] = sheet.get_range(index, 1, _HEADING_ROWS + self._has_missing, len(data))
        conditions = self._conditions.values()
        sheet.add_headings([tr("Node")], [format_node_number(tree, node) for node in self._columns])
        sheet.add_headings([tr("Attribute")], ["", *(condition.attribute for condition in conditions)])
        values = (create_value_cell(condition, MAX_HEADING_VALUES)._replace(align="right") for condition in conditions)
        sheet.add_row([tr("Value"), None, *values], "heading")
        if self._has_missing:
            sheet.add_row(
                [tr("Fraction if missing"), None, *map(self._create_fraction_cell, self._conditions)], "group"
            )
        sheet.freeze_headings(_HEADING_ROWS + self._has_missing)

        weights = np.zeros((len(data), len(self._columns)))
        for index, statistics in enumerate(self._statistics.values()):
            weights[statistics.cases.rows, index] = statistics.cases.weights
        for row_index, row_weights in enumerate(weights.tolist()):
            formulas = [
                self._build_root_weight(row_index),
                *(self._build_weight(n, row_index) for n in self._conditions),
            ]
            name = format_case_name(data, row_index)
            sheet.add_row([name, *map(Cell.from_weight, row_weights, formulas, strict=True)])
        return {node: sheet.prefix + cells for node, cells in self._ranges.items()}

    def _create_fraction_cell(self, node: int) -> Cell | None:
        tree, parent = self._tree, int(self._tree.parent[node])
        if not tree.missing_weight[parent] or not (split := compute_node_split(tree, parent, self._statistics[parent])):
            return None
        fraction = split.missing_fractions[node - tree.get_children(parent).start]
        if tree.settings.missing_split != "fractional":
            return Cell.from_weight(fraction)
        values, weights = self._rows.get_attribute(split.attribute), self._ranges[parent]
        match = build_match(values, self._conditions[node].operator, self._columns[node].value, has_missing=True)
        return Cell.from_weight(
            fraction, f"{build_count(weights, match)}/{build_count(weights, f'NOT(ISBLANK({values}))')}"
        )

    def _build_root_weight(self, row_index: int) -> str:
        weight = self._rows.get_weight(row_index) if self._is_weighted else "1"
        if self._factors:
            weight += f"*{self._factors.build_lookup(self._rows.get_class(row_index))}"
        return f"IF(ISBLANK({self._rows.get_class(row_index)}),0,{weight})"

    def _build_weight(self, node: int, row_index: int) -> str:
        parent, column, condition = int(self._tree.parent[node]), self._columns[node], self._conditions[node]
        value = self._rows.get_attribute(int(self._tree.attribute[parent]), row_index)
        factor = "0" if condition.value is None else build_match(value, condition.operator, column.value)
        if condition.operator == "in":
            factor = build_count("1", factor)
        if self._tree.missing_weight[parent]:
            factor = f"IF(ISBLANK({value}),{column.missing_fraction},{factor})"
        return f"{self._sheet.get_address(self._columns[parent].column_index)}*{factor}"

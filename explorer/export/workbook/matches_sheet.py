"""Whether each row satisfies each condition and selected rule. The rule set's counts multiply these columns."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from xlsxwriter.utility import xl_col_to_name

from explorer.engine.rules.learn import RuleModel
from explorer.engine.rules.predict import DEFAULT_RULE, find_firing_rules, match_condition
from explorer.engine.tree import Branch, Condition
from explorer.explain.formatting import format_case_name
from explorer.explain.rule_steps import find_source_path
from explorer.export.workbook.data_sheet import DataCells
from explorer.export.workbook.formulas import build_count, build_match, create_value_cell
from explorer.export.workbook.groups_sheet import GroupsSheet
from explorer.export.workbook.limits import MAX_HEADING_VALUES, MAX_MATCH_CELLS
from explorer.export.workbook.sheet import Cell, Sheet
from explorer.language import tr

_VALUE_ROW, _FIRST_ROW = 4, 5  # counted from 1, below the title, a note and a row of headings


class _Column(NamedTuple):
    heading: str
    value_cell: Cell
    values: NDArray[np.bool_ | np.int32]
    build_formula: Callable[[int], str]  # from a row index


class MatchesSheet:
    """Without `has_formulas` the sheet is not written, and every count is a plain number."""

    def __init__(self, model: RuleModel, rows: DataCells, groups: GroupsSheet, weights: str | None) -> None:
        """`weights` is the root's column of the Weights sheet, if there is one."""
        self._model, self._rows, self._groups, self._weights = model, rows, groups, weights
        self._prefix = ""
        conditions = dict.fromkeys(branch.condition for path in model.paths for branch in path.conditions)
        indices = [*model.ordering.candidate_indices, *(rule.candidate_index for rule in model.ordering.dropped)]
        labels = [rank.label for rank in model.ordering.ranks]
        letters = map(xl_col_to_name, range(1, column_count := len(conditions) + len(indices) + len(labels) + 2))
        self._condition_letters = {condition: next(letters) for condition in conditions}
        self._rule_letters = {index: next(letters) for index in indices}
        self._class_letters = {label: next(letters) for label in labels}
        self._position_letter = next(letters)
        self.has_formulas = rows.has_formulas and column_count * len(rows.data) <= MAX_MATCH_CELLS

    def build_weight(self, *factors: str) -> str | None:
        """Return the formula for the weight, with class factors, of the rows where all of `factors` are 1."""
        return build_count(self._weights, *factors) if self.has_formulas else None

    def build_case_count(self, *factors: str) -> str | None:
        """`build_weight` without the class factors."""
        if not self.has_formulas or not self._model.tree.has_class_factors:
            return self.build_weight(*factors)
        row_weights = self._rows.get_weight() if self._rows.data.is_weighted else None
        return build_count(f"({self._weights}>0)", row_weights, *factors)

    def match_conditions(self, conditions: Iterable[Branch]) -> list[str]:
        return [self._get_range(self._condition_letters[branch.condition]) for branch in conditions]

    def match_class(self, class_address: str) -> str:
        return build_match(self._rows.get_class(), "=", class_address)

    def match_other_classes(self, class_address: str) -> str:
        return build_match(self._rows.get_class(), "!=", class_address)

    def match_selection(self, label: int) -> str:
        """Return the factor for the rows that any selected rule of the class `label` covers."""
        return self._get_range(self._class_letters[label]) if label in self._class_letters else "0"

    def match_position(self, position_address: str) -> str:
        """Return the factor for the rows that the rule at a position of the final list decides."""
        return f"({self._get_range(self._position_letter)}={position_address})"

    def _get_range(self, letter: str) -> str:
        return f"{self._prefix}{letter}{_FIRST_ROW}:{letter}{_FIRST_ROW + len(self._rows.data) - 1}"

    def write_columns(self, sheet: Sheet) -> None:
        self._prefix, data = sheet.prefix, self._rows.data
        columns = [
            *map(self._create_condition_column, self._condition_letters),
            *map(self._create_rule_column, self._rule_letters),
            *map(self._create_class_column, self._class_letters),
            self._create_position_column(),
        ]
        sheet.start_block(tr("The rows that satisfy each condition and each selected rule"))
        sheet.add_note(tr("1 is yes and 0 is no. The last column is the position of the first rule that fires."))
        sheet.add_headings([tr("Row")], [column.heading for column in columns])
        sheet.add_row([None, *(column.value_cell._replace(align="right") for column in columns)], "heading")
        sheet.freeze_headings(2)
        for row_index in range(len(data)):
            cells = (Cell(int(column.values[row_index]), column.build_formula(row_index)) for column in columns)
            sheet.add_row([format_case_name(data, row_index), *cells])

    def _create_condition_column(self, condition: Condition) -> _Column:
        data = self._rows.data
        attribute = [column.name for column in data.attributes].index(condition.attribute)
        operand = self._groups.get_operand(condition, f"{self._condition_letters[condition]}{_VALUE_ROW}")

        def build_formula(row_index: int) -> str:
            value = self._rows.get_attribute(attribute, row_index)
            if condition.value is None:
                return f"1*ISBLANK({value})"
            match = build_match(value, condition.operator, operand, attribute in self._rows.attributes_with_missing)
            return build_count("1", match) if condition.operator == "in" else f"1*{match}"

        values = match_condition(data.attributes, condition, data.x)
        return _Column(condition.attribute, create_value_cell(condition, MAX_HEADING_VALUES), values, build_formula)

    def _find_matches(self, candidate_index: int) -> NDArray[np.bool_]:
        data, conditions = self._rows.data, self._model.candidates[candidate_index].conditions
        return np.asarray(np.all([match_condition(data.attributes, b.condition, data.x) for b in conditions], axis=0))

    def _create_rule_column(self, index: int) -> _Column:
        letters = [self._condition_letters[branch.condition] for branch in self._model.candidates[index].conditions]
        number, values = Cell(find_source_path(self._model, index) + 1), self._find_matches(index)
        return _Column(tr("Rule from path"), number, values, lambda row_index: _join_cells("*", letters, row_index))

    def _create_class_column(self, label: int) -> _Column:
        indices = [index for index in self._rule_letters if self._model.candidates[index].label == label]
        letters, values = [self._rule_letters[i] for i in indices], np.any([*map(self._find_matches, indices)], axis=0)
        name = Cell.from_text(self._rows.data.classes[label])
        return _Column(tr("Any rule for"), name, values, lambda index: f"MAX({_join_cells(',', letters, index)})")

    def _create_position_column(self) -> _Column:
        """The default class has the position after the last rule."""
        letters = [self._rule_letters[index] for index in self._model.ordering.candidate_indices]
        rule_indices = find_firing_rules(self._model.rule_set, self._rows.data.x)

        def build_formula(row_index: int) -> str:
            if not letters:
                return "1"
            return f"IFERROR(MATCH(1,{_join_cells(':', [letters[0], letters[-1]], row_index)},0),{len(letters) + 1})"

        positions = np.where(rule_indices == DEFAULT_RULE, len(letters), rule_indices) + 1
        return _Column(tr("Position"), Cell(None), positions, build_formula)


def _join_cells(separator: str, letters: Sequence[str], row_index: int) -> str:
    return separator.join(f"{letter}{_FIRST_ROW + row_index}" for letter in letters)

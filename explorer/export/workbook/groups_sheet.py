"""The values of each subset, in a row of cells. A formula compares with that row, so its length is constant."""

from collections.abc import Callable
from functools import cached_property

from explorer.engine.tree import Condition
from explorer.export.workbook.sheet import Sheet
from explorer.language import tr


class GroupsSheet:
    def __init__(self, add_sheet: Callable[[str], Sheet], has_formulas: bool) -> None:
        """Without `has_formulas`, no count refers to a group, so none is written."""
        self._has_formulas = has_formulas
        self._add_sheet, self._ranges = add_sheet, dict[Condition, str]()

    @cached_property
    def _sheet(self) -> Sheet:
        """Created on first use, so that a workbook without subsets does not have it."""
        sheet = self._add_sheet(tr("Groups"))
        sheet.start_block(tr("The values in each group"))
        sheet.add_row([tr("Attribute"), tr("Values")], "heading")
        return sheet

    def get_operand(self, condition: Condition, value_address: str) -> str:
        """Return what `build_match` compares with: a subset's row, which is written once, or else `value_address`."""
        if not self._has_formulas or not isinstance(condition.value, tuple):
            return value_address
        if condition not in self._ranges:
            self._ranges[condition] = self._sheet.prefix + self._sheet.get_range(1, len(condition.value))
            self._sheet.add_row([condition.attribute, *condition.value])
        return self._ranges[condition]

"""The class factors, by which the Weights sheet multiplies each row's weight."""

from typing import NamedTuple

from explorer.engine.tree import Tree
from explorer.export.workbook.formulas import build_count, build_match
from explorer.export.workbook.sheet import Cell, Sheet
from explorer.language import tr


class FactorCells(NamedTuple):
    class_range: str
    factor_range: str
    addresses: list[str]  # of each class's factor

    def build_lookup(self, class_address: str) -> str:
        """Return the formula for the factor of the class named at `class_address`."""
        return build_count(build_match(self.class_range, "=", class_address), self.factor_range)


def write_factors_sheet(sheet: Sheet, tree: Tree) -> FactorCells:
    class_count = len(tree.data.classes)
    sheet.start_block(tr("Class weights"))
    sheet.add_note(tr("Each row's weight is multiplied by its class's factor. The factors are plain numbers."))
    sheet.add_headings([tr("Class")], [tr("Factor")])
    class_range, factor_range = (sheet.prefix + sheet.get_range(column, row_count=class_count) for column in (0, 1))
    addresses = [sheet.prefix + sheet.get_address(1, label) for label in range(class_count)]
    for name, factor in zip(tree.data.classes, tree.class_factors.tolist(), strict=True):
        sheet.add_row([name, Cell(factor)])
    return FactorCells(class_range, factor_range, addresses)

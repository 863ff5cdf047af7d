"""The rows, which every count refers to."""

import math
from dataclasses import dataclass

import numpy as np
from xlsxwriter.utility import xl_range, xl_rowcol_to_cell

from explorer.data.dataset import NO_CLASS, Dataset, Ints
from explorer.engine.predict import predict_cases
from explorer.engine.tree import Tree
from explorer.export.workbook.limits import MAX_FORMULA_ROWS, MAX_SHEET_CELLS
from explorer.export.workbook.sheet import Cell, Content, Sheet
from explorer.language import Text, tr


@dataclass(frozen=True, eq=False)
class DataCells:
    """References to a sheet of rows. Its columns are the row name, the attributes, class, prediction and weight."""

    data: Dataset
    predictions: Ints
    attributes_with_missing: set[int]
    prefix: str
    first_row: int
    has_formulas: bool  # whether counts are formulas over these rows

    def get_attribute(self, attribute: int, row_index: int | None = None) -> str:
        """Return the reference to one cell or, without `row_index`, to the column."""
        column = 1 + attribute
        if row_index is None:
            return f"{self.prefix}{xl_range(self.first_row, column, self.first_row + len(self.data) - 1, column)}"
        return f"{self.prefix}{xl_rowcol_to_cell(self.first_row + row_index, column)}"

    def get_class(self, row_index: int | None = None) -> str:
        return self.get_attribute(len(self.data.attributes), row_index)

    def get_prediction(self) -> str:
        return self.get_attribute(len(self.data.attributes) + 1)

    def get_weight(self, row_index: int | None = None) -> str:
        return self.get_attribute(len(self.data.attributes) + 2, row_index)


def write_data_sheet(sheet: Sheet, title: Text, data: Dataset, tree: Tree) -> DataCells:
    """Write the rows of `data`, each with the class that `tree` predicts."""
    row_count = min(len(data), MAX_SHEET_CELLS // (len(data.attributes) + 4))
    predictions, is_weighted = predict_cases(tree, data.x).labels, data.is_weighted
    sheet.start_block(title)
    if attributes_with_missing := set(np.flatnonzero(np.isnan(data.x).any(axis=1)).tolist()):
        sheet.add_note(tr("An empty cell is a missing value."))
    sheet.add_truncation_note(row_count, len(data))
    headings: list[Content] = [(data.row_names and data.row_names.heading) or tr("Row")]
    headings += [Cell.from_text(column.name, "right" if column.is_numeric else "left") for column in data.attributes]
    headings += [data.class_name, tr("Predicted")]
    sheet.add_row(headings + [Cell.from_text(data.weight_name or tr("Weight"), "right")] * is_weighted, "heading")
    sheet.freeze_headings()

    first_row = sheet.row
    for row_index, values in enumerate(data.x.T[:row_count].tolist()):
        cells: list[Content] = [data.get_row_name(row_index)]
        for attribute, value in zip(data.attributes, values, strict=True):
            cells.append(
                None if math.isnan(value) else attribute.values[int(value)] if attribute.values else Cell(value)
            )
        cells.append(None if data.y[row_index] == NO_CLASS else data.classes[data.y[row_index]])
        cells.append(tree.data.classes[predictions[row_index]])
        sheet.add_row(cells + [Cell.from_weight(data.weights[row_index])] * is_weighted)
    has_formulas = len(data) <= min(row_count, MAX_FORMULA_ROWS)
    return DataCells(data, predictions, attributes_with_missing, sheet.prefix, first_row, has_formulas)

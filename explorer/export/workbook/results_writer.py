"""Builds the workbook of an evaluation, a comparison or an experiment."""

import math
from collections.abc import Sequence

from explorer.evaluate.tables import Column, ResultTable, Value
from explorer.export.workbook.book import Book
from explorer.export.workbook.limits import MAX_SHEET_CELLS
from explorer.export.workbook.sheet import Cell, Sheet
from explorer.language import Text, tr


def _build_cell(column: Column, value: Value) -> Cell:
    if isinstance(value, Text):
        return Cell.from_text(value, "left" if column.kind == "text" else "right")
    if value is None or math.isnan(value):
        return Cell(None)
    if column.kind == "text":  # a number that labels its row
        return Cell(value, align="left")
    if column.kind == "weight":
        return Cell.from_weight(value)
    if column.kind == "score":
        return Cell.from_score(value)
    if column.kind == "number":
        return Cell(value, number_format="General" if round(value, 6) == value else "0.00")
    return Cell(value, number_format="0.00%" if column.kind == "rate" else "0.0000")


def _write_table(sheet: Sheet, table: ResultTable, has_frozen_headings: bool = False) -> None:
    if table.note:
        sheet.add_note(table.note)
    sheet.add_row((_build_cell(column, column.heading) for column in table.columns), "heading")
    if has_frozen_headings:
        sheet.freeze_headings()
    max_rows = MAX_SHEET_CELLS // len(table.columns)
    for row in table.rows[:max_rows]:
        sheet.add_row(map(_build_cell, table.columns, row, strict=True))
    sheet.add_truncation_note(max_rows, len(table.rows))


def _write_summary(sheet: Sheet, table: ResultTable) -> None:
    """Write the only row of `table` as a column, so that it fits the page."""
    for column, value in zip(table.columns, table.rows[0], strict=True):
        sheet.add_row([column.heading, _build_cell(column, value)])


def build_results_workbook(
    title: Text, notes: Sequence[Text], tables: Sequence[ResultTable], long_tables: Sequence[ResultTable] = ()
) -> bytes:
    """Return an .xlsx file with `title`, `notes` and `tables` on one sheet, and a sheet for each of `long_tables`."""
    book = Book()
    sheet = book.add_sheet(tr("Results"))
    sheet.start_block(title)
    for note in notes:
        sheet.add_note(note)
    for table in tables:
        sheet.start_block(table.title)
        if len(table.rows) == 1 and table.columns[0].kind != "text":
            _write_summary(sheet, table)
        else:
            _write_table(sheet, table)
    for table in long_tables:
        sheet = book.add_sheet(str(table.title))
        sheet.start_block(table.title)
        sheet.add_note(title)
        _write_table(sheet, table, has_frozen_headings=True)
    return book.to_bytes()

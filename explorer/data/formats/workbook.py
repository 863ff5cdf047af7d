"""Read .xlsx, .xls and .ods workbooks."""

import io
import re
from dataclasses import replace
from typing import Any
from xml.etree.ElementTree import ParseError

import numpy as np
from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, CellError, SheetTypeEnum, SheetVisibleEnum

from explorer.data.formats.cell_metadata import CellIndex, CellMetadata, parse_column_letters, read_cell_metadata
from explorer.data.formats.grid import build_grid, extract_table
from explorer.data.formats.text import NotTextError
from explorer.data.formats.zip_archive import read_zip_members
from explorer.data.limits import MAX_NON_DATA_LINES, check_file_size, check_shape
from explorer.data.table import Layout, Table
from explorer.errors import InputError
from explorer.language import Message, format_quoted_list, join_sentences, lazy, lazyn, quote_text

# The reference of each non-empty cell. A cell that has only a format is a self-closing tag.
_CELL = re.compile(rb"""<(?:\w+:)?c\s[^<>]*?\br\s*=\s*["']([A-Za-z]+)(\d{1,12})["'][^<>]*+(?<!/)>""")
_CELL_WITHOUT_REFERENCE = re.compile(rb"<(?:\w+:)?c(?=[\s/>])(?![^<>]*?\sr\s*=)")
_ROW = re.compile(rb"""<(?:\w+:)?row(?=[\s/>])(?:[^<>]*?\sr\s*=\s*["'](\d{1,12}))?""")
_SHARED_TEXT = re.compile(rb"<(?:\w+:)?si[\s/>]")
_SHARED_TEXT_REFERENCE = re.compile(rb"""\bt\s*=\s*["']s["'][^<>]*>\s*<(?:\w+:)?v>(\d{1,12})""")
_ODS_TOKEN = re.compile(rb"""<table:table(-row|)[ >]|-(rows|columns)-repeated=["'](\d{1,12})|office:value-type""")
_CORRUPT_FILE_ERRORS = (CalamineError, ParseError, OSError, RuntimeError, ValueError, LookupError)
_MAX_EMPTY_CELLS = 5_000_000
_UNZIPPED_TOO_LARGE = lazy("Unzipped, {file} is over the limit of {limit} MB; use a sample of its rows.")
_TEXT_TOO_LARGE = lazy("The text in {file} is over the limit of {limit} MB; use a sample of its rows.")


class SheetError(InputError):
    """One sheet cannot be read, but another of `sheets` might."""

    def __init__(self, cause: InputError, sheet: str, sheets: tuple[str, ...]) -> None:
        on_sheet = lazy("On the sheet {sheet}: {problem}", sheet=quote_text(sheet), problem=cause.message)
        super().__init__(on_sheet if len(sheets) > 1 else cause.message)
        self.sheet, self.sheets = sheet, sheets


def read_workbook(name: str, data: bytes, layout: Layout, not_text_error: NotTextError) -> Table:
    """Read any binary `data`, since chardet's media types change. `not_text_error` only selects the error message."""
    try:
        parts = _unpack_workbook(name, data) if data.startswith(b"PK") else {}
        has_merges = "content.xml" not in parts  # .ods is read without them
        sheets, sheet = _choose_sheet(CalamineWorkbook.from_filelike(io.BytesIO(data)), layout.sheet, has_merges)
        metadata = read_cell_metadata(data, parts, sheet.name)
        rows = _read_rows(sheet, metadata, layout.keep_all_rows)
    except InputError:
        raise
    except _CORRUPT_FILE_ERRORS:
        if not not_text_error.may_be_workbook:
            raise not_text_error from None
        message = lazy("{file} is a damaged workbook, has a password, or is no table; save the table as .xlsx or CSV.")
        raise InputError(message.fill(file=quote_text(name))) from None
    notes: list[Message] = []
    if len(sheets) > 1 and layout.sheet is None:
        note = lazy("The sheet {sheet} is read; the workbook also has {others}.", sheet=quote_text(sheet.name))
        notes.append(note.fill(others=format_quoted_list(other for other in sheets if other != sheet.name)))
    if metadata.uncalculated:
        notes.append(_describe_uncalculated(metadata.uncalculated))
    if has_merges and _fill_merged_cells(rows, sheet):
        notes.append(lazy("A merged cell's value is used for every row that it covers."))
    try:
        row_numbers = np.array(list(rows), np.int32) + 1
        table = extract_table(name, build_grid(rows.values(), sheet.width or 1), row_numbers, layout, separator="")
    except InputError as error:
        raise SheetError(error, sheet.name, sheets) from None
    return replace(table.prepend_notes(*notes), sheets=sheets, layout=replace(table.layout, sheet=sheet.name))


def _unpack_workbook(name: str, data: bytes) -> dict[str, bytes]:
    """Unzip `data` and check its size: a small file can hold a huge sheet, which the parser allocates at once."""
    members = read_zip_members(data, lambda size: check_file_size(size, name, _UNZIPPED_TOO_LARGE))
    parts = {member_name.lower(): content for member_name, content in members.items()}
    lengths = [len(text) for text in _SHARED_TEXT.split(parts.get("xl/sharedstrings.xml", b""))[1:]]
    for key, part in parts.items():
        height, width = _measure_ods_extent(part) if key == "content.xml" else _measure_xlsx_extent(part)
        check_shape(height - MAX_NON_DATA_LINES, width)
        if height * width > _MAX_EMPTY_CELLS + len(part):
            message = lazy(
                "{file} has an isolated cell far from its table, as far as row {row} or column {column}; "
                "delete it, or copy the table to a new workbook."
            )
            raise InputError(message.fill(file=quote_text(name), row=height, column=width))
        text_indices = (int(reference[1]) for reference in _SHARED_TEXT_REFERENCE.finditer(part))
        check_file_size(sum(lengths[index] for index in text_indices if index < len(lengths)), name, _TEXT_TOO_LARGE)
    return parts


def _measure_xlsx_extent(part: bytes) -> tuple[int, int]:
    """Return an upper bound on the last row and column that a sheet's cells use."""
    cells = _CELL.findall(part)
    height = max((int(row) for _, row in cells), default=0)
    letters = max({column.upper() for column, _ in cells}, key=lambda column: (len(column), column), default=b"")
    width = parse_column_letters(letters[-8:].decode())
    if _CELL_WITHOUT_REFERENCE.search(part):  # such a cell follows the one before it
        row_numbers = _ROW.findall(part)
        height = max([height, *map(int, filter(None, row_numbers))]) + row_numbers.count(b"")
        width += max(len(_CELL_WITHOUT_REFERENCE.findall(row)) for row in _ROW.split(part)[::2])
    return height, width


def _measure_ods_extent(part: bytes) -> tuple[int, int]:
    """Estimate the last row and column in use. Runs of empty rows and cells are stored as repeat counts."""
    height = width = row = column = 0
    for token in _ODS_TOKEN.finditer(part):
        if token[1] is not None:  # a new row or a new sheet
            row = row + 1 if token[1] else 0
            column = 0
        elif token[2] == b"rows":
            row += int(token[3]) - 1
        elif token[2] == b"columns":
            column += int(token[3]) - 1
        else:
            column += 1
            height, width = max(height, row), max(width, column)
    return height, width


def _choose_sheet(
    book: CalamineWorkbook, requested: str | None, load_merges: bool
) -> tuple[tuple[str, ...], CalamineSheet]:
    """Return the sheet names, and the `requested` sheet or else the first that looks like a table."""
    worksheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    names = tuple(sheet.name for sheet in worksheets)
    if requested is not None and requested not in names:
        message = lazy("There is no sheet {sheet}; the workbook has {sheets}.")
        raise InputError(message.fill(sheet=quote_text(requested), sheets=format_quoted_list(names)))
    visible = [sheet.name for sheet in worksheets if sheet.visible == SheetVisibleEnum.Visible]
    small_sheets = []
    for name in [requested] if requested else visible or names:
        small_sheets.append(sheet := book.get_sheet_by_name(name, load_merged_cells=load_merges))
        if sheet.width > 1 and sheet.height > 3:
            return names, sheet
    return names, max(small_sheets, key=lambda sheet: sheet.width * sheet.height)


def _read_rows(sheet: CalamineSheet, metadata: CellMetadata, keep_all_rows: bool) -> dict[int, list[str]]:
    """Return the cells as text, by row index. Empty rows are omitted unless `keep_all_rows` is set."""
    top, left = sheet.start or (0, 0)
    cells: list[list[Any]] = sheet.to_python(preserve_errors=True)
    for indices, convert in ((metadata.uncalculated, lambda _: ""), (metadata.percentages, _format_percentage)):
        for row, column in indices:
            if 0 <= row - top < len(cells) and 0 <= column - left < sheet.width:
                cells[row - top][column - left] = convert(cells[row - top][column - left])
    rows = enumerate(cells, top)
    return {index: list(map(_format_cell, row)) for index, row in rows if keep_all_rows or row.count("") < len(row)}


def _format_percentage(cell: Any) -> Any:
    return f"{100 * cell:.15g}%" if type(cell) in (int, float) else cell


def _describe_uncalculated(cells: list[CellIndex]) -> Message:
    note = lazyn(
        "{count} formula has no stored result and counts as missing, in row {row}, column {column}.",
        "{count} formulas have no stored result and count as missing, the first in row {row}, column {column}.",
        len(cells),
    )
    remedy = lazy("To store the results, open the workbook in a spreadsheet program, recalculate it and save it.")
    return join_sentences(note.fill(row=str(cells[0][0] + 1), column=str(cells[0][1] + 1)), remedy)


def _fill_merged_cells(rows: dict[int, list[str]], sheet: CalamineSheet) -> bool:
    """Copy each vertically merged cell's value from its top row to the others. Return whether there was any."""
    left, filled_count = (sheet.start or (0, 0))[1], 0
    for (first, column), (last, _) in sheet.merged_cell_ranges:
        # Only a damaged file has merged cells that overlap.
        if first in rows and 0 <= column - left < sheet.width and filled_count <= len(rows) * sheet.width:
            for row_index in range(first + 1, min(last + 1, first + sheet.height)):
                if row_index in rows:
                    rows[row_index][column - left] = rows[first][column - left]
                filled_count += 1
    return filled_count > 0


def _format_cell(cell: object) -> str:
    if isinstance(cell, float):
        return f"{cell:.15g}"  # the digits that Excel shows
    if isinstance(cell, bool):
        return str(cell).lower()
    return cell.value if isinstance(cell, CellError) else str(cell)

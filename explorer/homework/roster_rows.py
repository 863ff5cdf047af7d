"""Splitting a roster file into rows that keep their line numbers."""

import csv
import re
import unicodedata
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from explorer.data.formats.text import NotTextError, open_text, to_utf8
from explorer.data.read import read_table
from explorer.data.table import Layout
from explorer.errors import InputError
from explorer.homework.roster_header import find_columns
from explorer.language import Message, format_quoted_list, lazy, quote_text

_DELIMITERS = ",;\t|，；"
_MAX_HEADER_LENGTH = 100_000  # under the csv module's limit for a cell
# A line without content: empty cells, a Markdown rule or fence, or Excel's delimiter declaration.
_BLANK_LINE = re.compile(rf'[\s"{_DELIMITERS}=:-]*|"?sep=.*|```\w*')


class RosterRow(NamedTuple):
    line_number: int
    cells: list[str]

    @property
    def filled_cells(self) -> list[str]:
        return [cell for cell in self.cells if cell]

    @property
    def text(self) -> str:
        return ", ".join(self.filled_cells)


def read_rows(file_name: str, content: bytes) -> tuple[list[RosterRow], list[Message]]:
    """Return the non-empty rows, and warnings."""
    try:
        utf8_content, encoding = to_utf8(file_name, content)
    except NotTextError:
        rows, warnings = _read_workbook(file_name, content)
    else:
        rows, warnings = _read_text(open_text(utf8_content).read())
        if not encoding.lower().startswith("utf"):  # a few names are little evidence for an encoding
            warning = lazy("The list is read as {encoding}. If the names look wrong, save it as UTF-8.")
            warnings.append(warning.fill(encoding=encoding))
    return [row for row in rows if any(row.cells)], warnings


def _clean_cells(cells: Iterable[str]) -> list[str]:
    visible_cells = (re.sub("[\u200b\ufeff]", "", cell) for cell in cells)
    return [" ".join(unicodedata.normalize("NFC", cell).split()) for cell in visible_cells]


def _read_workbook(file_name: str, content: bytes) -> tuple[list[RosterRow], list[Message]]:
    """The header is read as a row, because the table reader cannot tell names from headings."""
    table = read_table({file_name: content}, Layout(header=False, header_row=1, keep_all_rows=True))
    columns = (column.fill_null("").to_pylist() for column in table.cells.columns)
    numbered_cells = enumerate(zip(*columns, strict=True), table.layout.header_row or 1)
    rows = [RosterRow(line_number, _clean_cells(cells)) for line_number, cells in numbered_cells]
    warnings: list[Message] = []
    if other_sheets := [sheet for sheet in table.sheets if sheet != table.layout.sheet]:
        sheet, others = quote_text(table.layout.sheet or ""), format_quoted_list(other_sheets)
        warnings.append(lazy("The sheet {sheet} is read; the workbook also has {others}.", sheet=sheet, others=others))
    return rows, warnings


def _read_text(text: str) -> tuple[list[RosterRow], list[Message]]:
    lines = ["" if _BLANK_LINE.fullmatch(line) else line for line in text.split("\n")]
    comments = [line for line in lines if line.startswith("# ") and not _find_delimiter(line)]
    warnings: list[Message] = []
    if comments:
        warnings.append(lazy("Skipped as comments: {lines}.", lines=format_quoted_list(comments, 3)))
        comment_set = set(comments)
        lines = ["" if line in comment_set else line for line in lines]

    first_line = next(filter(None, lines), "")
    if delimiter := _find_delimiter(first_line):
        rows = list(_split_delimited(lines, delimiter))
    elif is_spaced_header(first_line):
        rows = list(_split_spaced(lines, first_line.split()))
    else:
        rows = [RosterRow(line_number, _split_plain(line)) for line_number, line in enumerate(lines, 1)]
    return rows, warnings


def _find_delimiter(line: str) -> str | None:
    """Return the delimiter that splits `line` into a header of several columns, if there is one."""
    heading_counts = {}
    for delimiter in _DELIMITERS:
        cells = _clean_cells(next(csv.reader([line[:_MAX_HEADER_LENGTH]], delimiter=delimiter)))
        if sum(map(bool, cells)) > 1 and (columns := find_columns(cells)):
            heading_counts[delimiter] = len(columns)
    return max(heading_counts, key=heading_counts.__getitem__, default=None)


def is_spaced_header(line: str) -> bool:
    """One known word is not enough, since a title or a name may contain it. `First name` is a single heading."""
    return len(find_columns(line.split())) > 1 and not find_columns([line])


def _split_plain(line: str) -> list[str]:
    return _clean_cells(cell.strip(' "') for cell in re.split(f"[{_DELIMITERS}]", line))


def _split_delimited(lines: list[str], delimiter: str) -> Iterator[RosterRow]:
    # The extra empty line is a row of its own, unless an unclosed quotation mark consumes it.
    reader = csv.reader((f"{line}\n" for line in [*lines, ""]), delimiter=delimiter, skipinitialspace=True)
    line_number = 1
    try:
        for cells in reader:
            # Two stray quotation marks would merge all the rows between them into one cell.
            has_merged_rows = any("\n" in cell and cell.count(delimiter) >= max(1, len(cells) - 1) for cell in cells)
            if cells and (has_merged_rows or reader.line_num > len(lines)):
                message = lazy("A quotation mark on line {line} is never closed; close it or remove it.")
                raise InputError(message.fill(line=str(line_number)))
            yield RosterRow(line_number, _clean_cells(cells))
            line_number = reader.line_num + 1
    except csv.Error:
        message = lazy("Line {line} has a cell that is far too long; look for an unclosed quotation mark.")
        raise InputError(message.fill(line=str(line_number))) from None


def _split_spaced(lines: list[str], headings: list[str]) -> Iterator[RosterRow]:
    """Under an id and a name alone, surplus words belong to the name, provided that the id has a digit."""
    columns = find_columns(headings)
    has_only_id_and_name = len(headings) == 2 and set(columns) == {"id", "name"}
    for line_number, line in enumerate(lines, 1):
        words = line.split()
        if has_only_id_and_name and len(words) > 2:
            cells = line.split(maxsplit=1) if columns["id"] == 0 else line.rsplit(maxsplit=1)
            if re.search(r"\d", cells[columns["id"]]):
                words = cells
        yield RosterRow(line_number, _clean_cells(words))

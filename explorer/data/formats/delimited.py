"""CSV, TSV and pasted text. Arrow parses the body of a well-formed file; the csv module parses everything else."""

import csv
import re
from collections.abc import Iterator
from itertools import chain, islice, tee
from statistics import mode
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv as arrow_csv

from explorer.data.formats.dialect import detect_dialect
from explorer.data.formats.grid import build_grid, extract_table
from explorer.data.formats.text import open_text
from explorer.data.formats.titles import find_title_lines
from explorer.data.limits import MAX_NON_DATA_LINES, check_shape
from explorer.data.table import FORMULA_PREFIX, TEXT, Layout, Table
from explorer.errors import InputError
from explorer.language import Message, format_quoted_list, lazy, lazyn, quote_text
from explorer.threads import CORE_COUNT

_HEAD_ROWS = 100


class _Row(NamedTuple):
    number: int
    line: int  # differs from `number` after a multi-line cell
    cells: list[str]

    @property
    def trimmed_length(self) -> int:
        return next((index for index in range(len(self.cells), 0, -1) if self.cells[index - 1].strip()), 0)


def read_delimited(name: str, data: bytes, layout: Layout, allow_spaces: bool = True) -> Table:
    """Parse UTF-8 `data`. If `allow_spaces`, a space may be the separator."""
    line_count = 1 + int(np.count_nonzero(np.frombuffer(data, np.uint8)[:-1] == ord("\n")))
    check_shape(line_count // 3, 1)  # reject before parsing if too long even with many blank lines
    data, separator, quote = detect_dialect(data, layout, allow_spaces)
    parsed_rows = _parse_rows(data, separator, quote)
    rows, first_rows = tee(_join_titles(parsed_rows) if separator == " " and not layout.header_row else parsed_rows)
    head = list(islice((row for row in first_rows if any(row.cells)), _HEAD_ROWS))
    del first_rows  # or it would keep every later row alive
    lengths = [len(row.cells) for row in head] or [1]
    width, modal_width = max(lengths), mode(reversed(lengths))
    check_shape(line_count // 3, width - 1)
    # R writes a name before each row, and none above them.
    has_row_names = len({row.cells[0] for row in head[1:] if row.trimmed_length == width}) == len(head) - 1 > 1
    if has_row_names and lengths[0] == width - 1 > 1 and head[0].line == 1:
        return read_delimited(name, (2 * quote + separator).encode() + data, layout, allow_spaces)
    is_long = len(head) == _HEAD_ROWS
    body = _parse_with_arrow(data, separator, quote, head[-1].line, modal_width, layout) if is_long else None
    if not body and width > 1 and quote.encode() not in data:  # reject an oversized file before the slow parse
        check_shape(min(line_count, data.count(separator.encode()) // (width - 1)) - MAX_NON_DATA_LINES, width)
    row_numbers, rows_to_check, comments = [], [], []

    def iterate_padded_rows() -> Iterator[list[str]]:
        for row in islice(rows, head[-1].number - 1) if body else rows:
            if len(row.cells) != modal_width and "".join(row.cells[:1]).startswith(("# ", "```")):
                comments.append(separator.join(row.cells))
            elif len(row.cells) > 1 or row.trimmed_length or (layout.keep_all_rows and width == 1):
                row_numbers.append(row.number)
                if len(row.cells) != modal_width or len(row_numbers) <= _HEAD_ROWS:
                    rows_to_check.append(row)
                yield (row.cells + [""] * width)[:width] if len(row.cells) != width else row.cells

    grid, all_row_numbers = build_grid(iterate_padded_rows(), width), np.array(row_numbers, np.intp)
    if body:
        grid = pa.concat_tables([grid, body], promote_options="default")
        all_row_numbers = np.append(all_row_numbers, head[-1].number + np.arange(len(body)))
    if b"'" in data and re.search(b"'[=+@-]", data):
        unescaped = [pc.replace_substring_regex(column, f"^'({FORMULA_PREFIX})", r"\1") for column in grid.columns]
        grid = pa.table(unescaped, grid.column_names)
    table = extract_table(name, grid, all_row_numbers, layout, separator)
    notes: list[Message] = []
    if comments:
        notes.append(lazy("Skipped as comments: {lines}.", lines=format_quoted_list(comments, 3)))
    if line_count != len(grid) and quote.encode() in data:
        notes += _describe_multiline_cell(grid, separator)
    return table.prepend_notes(*notes, *_check_widths(rows_to_check, table, modal_width, layout.last_row))


def _parse_rows(data: bytes, separator: str, quote: str) -> Iterator[_Row]:
    # The appended empty line becomes a row of its own, unless an unclosed quote consumes it.
    reader = csv.reader(chain(open_text(data), ["\n"]), delimiter=separator, quotechar=quote, skipinitialspace=True)
    row, line = _Row(0, 0, []), 1
    try:
        for cells in reader:
            if row.number:
                yield row
            row, line = _Row(row.number + 1, line, cells), reader.line_num + 1
    except csv.Error:
        message = lazy("Line {line} has a cell that is far too long; look for an unclosed quotation mark.")
        raise InputError(message.fill(line=str(line))) from None
    if row.cells:
        message = lazy("A quotation mark on line {line} is never closed; close it or remove it.")
        raise InputError(message.fill(line=str(row.line)))


def _join_titles(rows: Iterator[_Row]) -> Iterator[_Row]:
    """For space-separated text, in which a title is split into words: make each title one cell again."""
    head = list(islice(rows, _HEAD_ROWS))
    title_indices = find_title_lines([row.cells[: row.trimmed_length] for row in head])
    for index, row in enumerate(head):
        yield row._replace(cells=[" ".join(row.cells)]) if index in title_indices else row
    yield from rows


def _parse_with_arrow(
    data: bytes, separator: str, quote: str, first_line: int, width: int, layout: Layout
) -> pa.Table | None:
    """The rows from `first_line` on, or None unless all have `width` cells and regular quoting."""
    is_quoted = quote.encode() in data
    if separator not in ",;\t| " or (is_quoted and _has_irregular_quotes(data, separator, quote)):
        return None
    names = [str(index) for index in range(width)]
    # Blocks are parsed in parallel, but each has a fixed cost per column.
    block_size = max(min(2**22, len(data) // CORE_COUNT), width << 14)
    read_options = arrow_csv.ReadOptions(column_names=names, skip_rows=first_line - 1, block_size=block_size)
    parse_options = arrow_csv.ParseOptions(delimiter=separator, quote_char=quote, newlines_in_values=is_quoted)
    parse_options.ignore_empty_lines = layout.keep_all_rows  # otherwise they stay, so that the rows keep their numbers
    convert_options = arrow_csv.ConvertOptions(column_types=dict.fromkeys(names, TEXT), check_utf8=False)
    # Empty cells become null, so that a numeric column with missing values is cast in one call.
    convert_options.null_values, convert_options.strings_can_be_null = [""], True
    try:
        return arrow_csv.read_csv(pa.BufferReader(data), read_options, parse_options, convert_options)
    except pa.ArrowInvalid:
        return None


def _has_irregular_quotes(data: bytes, separator: str, quote: str) -> bool:
    """Whether an opening `quote` follows a space, or the last is unclosed. Arrow misreads both without an error."""
    terminators, quote_bytes = separator + "\r\n", quote.encode()
    # A doubled quote before text is an escape inside a cell.
    padded_quote = f" {quote}(?<=[{terminators} ]..)(?!{quote}[^{terminators}{quote}])".encode()
    if separator != " " and re.search(padded_quote, data):  # spaces that separate are single by now
        return True
    unescaped = data.replace(quote_bytes * 2, b"") if data.endswith(quote_bytes, 0, data.rfind(quote_bytes)) else data
    return unescaped.endswith(tuple(end.encode() for end in terminators + " "), 0, unescaped.rfind(quote_bytes))


def _check_widths(rows: list[_Row], table: Table, modal_width: int, last_row: int | None) -> list[Message]:
    """Reject a row in or just below the table that is longer than the header. Return a note on shorter rows."""
    top, bottom = table.layout.header_row or 0, table.layout.last_row or 0
    default_header = _Row(top, top, [""] * modal_width)
    header = next((row for row in rows if row.number == top and row.trimmed_length > 1), default_header)
    for row in rows:
        if top < row.number <= (last_row or bottom + 1) and row.trimmed_length > len(header.cells):
            message = lazy(
                "Line {line} has {cells} cells, but line {header_line} has {names}; remove "
                "the extra ones, or put quotation marks around any cell that contains the separator."
            )
            message = message.fill(line=str(row.line), cells=row.trimmed_length)
            raise InputError(message.fill(header_line=str(header.line), names=len(header.cells)))
    header_width = header.trimmed_length
    cases = [row for row in rows if top + bool(table.layout.header) <= row.number <= bottom]
    short_lines = [row.line for row in cases if len(row.cells) < header_width]
    # The cases that are not in `rows` have `modal_width` cells.
    unlisted_count = len(table.cells) - len(cases) if modal_width < header_width else 0
    note = lazyn(
        "Too few cells in {count} row, first on line {line}; the cells at the end count as missing.",
        "Too few cells in {count} rows, first on line {line}; the cells at the end count as missing.",
        len(short_lines) + max(0, unlisted_count),
    )
    return [note.fill(line=str(short_lines[0]))] if short_lines else []


def _describe_multiline_cell(grid: pa.Table, separator: str) -> list[Message]:
    """Warn of a cell that seems to contain whole rows, as happens between two unmatched quotes."""
    for column in grid.columns:
        for cell in column.filter(pc.match_substring(column, "\n"))[:_HEAD_ROWS].to_pylist():
            if cell.count(separator) >= grid.num_columns - 1 > 0:
                note = lazy("The cell {text} runs over several lines; check its quotation marks.")
                return [note.fill(text=quote_text(cell))]
    return []

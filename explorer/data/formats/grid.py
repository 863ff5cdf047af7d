"""Locate the table in a grid of cells, skipping titles above, totals below and calculations beside it."""

from collections.abc import Iterable, Sequence
from itertools import batched, chain

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from explorer.data.columns.code_lists import LONG_CODE_LIST, are_code_lists
from explorer.data.columns.numbers import Integers, Mask, detect_decimal_mark, match_pattern
from explorer.data.conversions import NULL_TEXT, filter_texts, to_arrow, to_mask, to_scalar, to_text_array
from explorer.data.formats.header import Header, find_header, make_unique_names
from explorer.data.formats.orange import apply_orange_flags, parse_orange_header
from explorer.data.formats.row_classifier import RowClassification, classify_rows
from explorer.data.limits import MAX_NON_DATA_LINES, check_shape
from explorer.data.table import TEXT, Layout, Table, Texts, trim_texts
from explorer.errors import InputError
from explorer.language import Message, format_quoted_list, lazy, lazyn, quote_text

_SAMPLE_CELLS, _BATCH_CELLS, _MAX_SLICED_RUNS = 2_000, 200_000, 20
_EMPTY_TEXT = to_scalar("")
_NO_HEADER = lazy("The first row is read as data, not as a header; the columns are {first} and so on.")
_AMBIGUOUS_LAST_ROW = lazy("The last row, {cells}, is kept as a case. If it is a summary, choose an earlier last row.")


def build_grid(rows: Iterable[Sequence[str]], width: int) -> pa.Table:
    """Transpose `rows` of `width` cells into numbered columns, in batches so that few Python strings live at once."""
    schema = pa.schema((str(index), TEXT) for index in range(width))
    batches, row_count = [], 0
    for batch in batched(rows, max(500, _BATCH_CELLS // width), strict=False):
        row_count += len(batch)
        check_shape(row_count - MAX_NON_DATA_LINES, width)
        cells = to_text_array(list(chain.from_iterable(batch)))
        # Empty cells become null, so that numbers with missing values are cast in one call.
        cells = pc.if_else(pc.equal(cells, _EMPTY_TEXT), NULL_TEXT, cells)
        by_column = cells.take(to_arrow(np.arange(len(cells)).reshape(-1, width).T.ravel()))
        columns = [by_column.slice(index * len(batch), len(batch)) for index in range(width)]
        batches.append(pa.record_batch(columns, schema))
    return pa.Table.from_batches(batches, schema)


def select_rows(grid: pa.Table, rows: Integers) -> pa.Table:
    """Select `rows`, slicing if they form few contiguous runs, since `take` copies the whole table."""
    breaks = np.flatnonzero(np.diff(rows) != 1) + 1
    if len(breaks) > _MAX_SLICED_RUNS:
        return grid.take(to_arrow(rows))
    return pa.concat_tables(grid[run[0] : run[-1] + 1] for run in np.split(rows, breaks))


def extract_table(name: str, grid: pa.Table, row_numbers: Integers, layout: Layout, separator: str = ",") -> Table:
    """Locate the table from a sample of the first and last rows of `grid`. `row_numbers` are those in the file."""
    rows = _find_non_empty_rows(grid)
    rows = rows[row_numbers[rows] <= (layout.last_row or np.inf)]
    if (first_index := row_numbers[rows].searchsorted(layout.header_row or 0)) == len(rows):
        message = lazy("{file} is empty; it needs a header and rows of data.")
        if layout.header_row or layout.last_row:
            message = lazy("{file} is empty in the rows chosen; it needs a header and rows of data.")
        raise InputError(message.fill(file=quote_text(name)))
    rows, sample_size = rows[max(0, first_index - 1) :], max(20, _SAMPLE_CELLS // grid.num_columns)
    sampled = np.union1d(rows[:sample_size], rows[-sample_size:])
    cells = _sample_cells(grid, sampled)
    follows_empty_row = np.diff(row_numbers[sampled] - rows.searchsorted(sampled), prepend=row_numbers[rows[0]]) > 0
    main_run = _find_main_run(cells, follows_empty_row)
    if not layout.training_table and (side_columns := _find_side_columns(cells[: main_run[-1] + 1] != "")):
        main_grid = grid.drop_columns([grid.field(index).name for index in side_columns])
        note = lazy("Skipped beside the table: {cells}.", cells=_quote_rows(cells[:, side_columns]))
        return extract_table(name, main_grid, row_numbers, layout, separator).prepend_notes(note)
    sample_indices = np.arange(len(cells))
    row_classes = classify_rows(cells, np.isin(sample_indices, main_run), sample_indices > main_run[-1])
    sample_numbers = row_numbers[sampled].tolist()
    header = _locate_header(cells, row_classes, sample_numbers, main_run, follows_empty_row, layout)
    end = len(cells)
    if not (layout.last_row or layout.keep_all_rows):
        end = _find_table_end(cells != "", row_classes, main_run, follows_empty_row, header.body_start)
    last_row = str(sample_numbers[end - 1])
    skipped = [
        (lazy("Skipped above the table: {cells}."), cells[: header.start]),
        (lazy("Skipped under the header, as units or types: {cells}."), cells[header.start + 1 : header.body_start]),
        (lazy("Skipped below the table, after the file's row {row}: {cells}.", row=last_row), cells[end:]),
    ]

    start = sampled[header.body_start - 1] + 1 if header.names else sampled[header.start]
    if layout.keep_all_rows:
        rows = np.arange(start, len(row_numbers))
    else:
        rows = rows[(rows >= start) & (rows <= sampled[end - 1])]
        # A row that equals the header is kept if the header itself looks like a case.
        is_unlike_cases = row_classes.may_be_header[header.start] or row_classes.score[header.start] < 0
        if header.names and is_unlike_cases and len(copies := _find_header_copies(cells[header.start], grid, rows)):
            note = lazyn(
                "Skipped {count} row for repeating the header: {cells}.",
                "Skipped {count} rows for repeating the header: {cells}.",
                len(copies),
            )
            skipped.append((note, cells[header.start, None]))
            rows = np.setdiff1d(rows, copies)
    if not len(rows):
        raise InputError(lazy("{file} has a header but no rows; add the cases below it.", file=quote_text(name)))
    all_columns = zip(header.names or [""] * grid.num_columns, select_rows(grid, rows).columns, strict=True)
    columns = [(heading, column) for heading, column in all_columns if heading or _has_text(column)]
    # An annotation to the right of a few rows must not become the class.
    while header.names and len(columns) > 2 and not columns[-1][0] and _is_filled(columns[-1][1]).mean() < 0.5:
        annotations = columns.pop()[1].drop_null().unique()[:sample_size].to_pylist()
        note = lazy("Skipped beside the table, in column {column}: {cells}.", column=str(len(columns) + 1))
        skipped.append((note, np.array(annotations, object)[:, None]))
    check_shape(len(rows), len(columns))

    notes: list[Message] = [note.fill(cells=_quote_rows(part)) for note, part in skipped if len(part)]
    headings = [heading if header.names else f"column {number}" for number, (heading, _) in enumerate(columns, 1)]
    names, name_notes = make_unique_names(headings)
    notes += name_notes
    if not header.names:
        notes.append(_NO_HEADER.fill(first=quote_text(names[0])))
    if row_classes.is_ambiguous[end - 1] and not (layout.last_row or layout.keep_all_rows):
        notes.append(_AMBIGUOUS_LAST_ROW.fill(cells=_quote_rows(cells[end - 1, None])))
    body_texts = _drop_code_lists(cells[header.body_start : end])
    decimal, decimal_notes = detect_decimal_mark(body_texts, separator, layout.training_table)
    detected = Layout(bool(header.names), header_row=sample_numbers[header.start], last_row=int(row_numbers[rows[-1]]))
    body = pa.table([column for _, column in columns], names)
    return apply_orange_flags(Table(name, body, notes=(*notes, *decimal_notes), layout=detected, decimal=decimal))


def _drop_code_lists(cells: np.ndarray) -> Texts:
    """The texts in `cells`, without the columns in which a comma separates codes and so is no decimal mark."""
    texts = to_text_array(cells.ravel().tolist())
    has_long_list = match_pattern(texts, LONG_CODE_LIST).reshape(cells.shape).any(axis=0)
    list_columns = [index for index in np.flatnonzero(has_long_list) if are_code_lists(filter(None, cells[:, index]))]
    return to_text_array(np.delete(cells, list_columns, axis=1).ravel().tolist())


def _sample_cells(grid: pa.Table, rows: Integers) -> np.ndarray:
    texts = pa.concat_arrays(select_rows(grid, rows).combine_chunks().to_batches()[0].columns)
    return np.array(trim_texts(texts.fill_null(_EMPTY_TEXT)).to_pylist(), object).reshape(grid.num_columns, -1).T


def _find_main_run(cells: np.ndarray, follows_empty_row: Mask) -> Integers:
    """Return the first contiguous run of rows at least a fifth as long as the longest, avoiding key-value lists."""
    indices, is_filled = np.arange(len(cells)), cells != ""
    runs = np.split(indices, np.flatnonzero(follows_empty_row))
    max_length = max(map(len, runs))

    def is_table(run: Integers) -> bool:
        texts = cells[run][is_filled[run]]
        is_wide = np.median(is_filled[run].sum(axis=1)) >= 3
        return bool(is_wide or (len(run) == max_length and len(set(texts)) < 0.75 * len(texts)))

    return max((run for run in runs if len(run) >= max(4, max_length / 5)), key=is_table, default=indices)


def _find_side_columns(is_filled: Mask) -> list[int]:
    """Return the columns that are detached from the table and fill other rows than it does."""
    used_columns = np.flatnonzero(is_filled.any(axis=0))
    parts = np.split(used_columns, np.flatnonzero(np.diff(used_columns) > 1) + 1)
    max_cell_count = max(is_filled[:, part].sum() for part in parts)
    in_table = next(is_filled[:, part] for part in parts if 3 * is_filled[:, part].sum() >= max_cell_count).any(axis=1)
    max_mismatches = max(2, len(is_filled) / 10)
    detached = (part for part in parts if (is_filled[:, part].any(axis=1) != in_table).sum() > max_mismatches)
    return [int(index) for part in detached for index in part]


def _locate_header(
    cells: np.ndarray,
    row_classes: RowClassification,
    row_numbers: list[int],
    main_run: Integers,
    follows_empty_row: Mask,
    layout: Layout,
) -> Header:
    """Find the header near `top`: the index that best separates negative row scores above from positive ones."""
    votes = np.sign(row_classes.score)
    votes[(np.arange(len(cells)) < main_run[0]) & (votes == 0)] = -1
    top = int(np.cumsum([0, *votes[: main_run[len(main_run) // 2]]]).argmin())
    head = cells[: top + (30 if layout.training_table else 3)].tolist()
    orange_header = parse_orange_header(head, has_roles=not follows_empty_row[2:3].any())
    return orange_header or find_header(head, row_numbers, top, row_classes, layout)


def _find_table_end(
    is_filled: Mask, row_classes: RowClassification, main_run: Integers, follows_empty_row: Mask, first_case: int
) -> int:
    """Return the index after the last case."""
    indices, votes = np.arange(len(is_filled)), np.sign(row_classes.score)
    is_below = indices > main_run[-1]
    # Below an empty row, new names start another table, and a repeated header with the same cases is a calculation.
    is_repeated_header = row_classes.is_copy & row_classes.may_be_header
    votes[is_below & (votes < 0) & row_classes.may_be_header & (is_filled.sum(axis=1) > 1)] = -len(indices)
    # Headings such as yes and no look like a case, so a calculation is also detected by its width or its next rows.
    is_wider = is_below & is_filled[:, ~is_filled[main_run].any(axis=0)].any(axis=1)
    for index in np.flatnonzero(follows_empty_row & is_below):
        if is_wider[index : index + 2].sum() == 2:
            votes[is_wider & (indices >= index)] = -1
        elif (votes[index + 1 : index + 3] < 0).sum() == 2 and row_classes.has_new_word[index]:
            votes[index] = min(votes[index], -1)
    votes[is_repeated_header | (row_classes.is_copy & is_below & np.maximum.accumulate(is_repeated_header))] = 0
    return len(indices) - int(np.cumsum([0, *votes[:first_case:-1]]).argmin())


def _find_header_copies(header: np.ndarray, grid: pa.Table, rows: Integers) -> Integers:
    """Return the `rows` that equal `header`, as in concatenated files."""
    for column, name in sorted(zip(grid.columns, header, strict=True), key=lambda pair: not pair[1]):
        if len(rows):
            rows = rows[to_mask(pc.equal(trim_texts(column).fill_null(_EMPTY_TEXT), to_scalar(name)))[rows]]
    return rows


def _find_non_empty_rows(grid: pa.Table) -> Integers:
    is_empty = np.ones(len(grid), np.bool_)
    for column in reversed(grid.columns):
        if is_empty.any():
            is_empty[is_empty] = ~_is_filled(column if is_empty.all() else filter_texts(column, is_empty))
    return np.flatnonzero(~is_empty)


def _has_text(column: Texts) -> bool:
    return bool(_is_filled(column[:1]).any() or _is_filled(column).any())  # the first cell usually decides


def _is_filled(texts: Texts) -> Mask:
    return to_mask(pc.not_equal(trim_texts(texts), _EMPTY_TEXT))


def _quote_rows(rows: np.ndarray) -> Message:
    return format_quoted_list(filter(str.strip, map(" ".join, rows)), 3)

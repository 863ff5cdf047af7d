"""Shared by ARFF and .data files: numbered statements, and rows validated against their declared types."""

import re
from collections.abc import Callable, Iterator
from itertools import islice

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from explorer.data.columns.numbers import Mask, parse_numbers
from explorer.data.conversions import to_mask, to_nullable_text_array, to_numpy, to_scalar, to_text_array
from explorer.data.formats.grid import build_grid
from explorer.data.formats.header import make_unique_names
from explorer.data.formats.text import open_text
from explorer.data.limits import MAX_ROWS, check_shape
from explorer.data.table import Declaration, Table, Texts
from explorer.errors import InputError
from explorer.language import Sentence, format_quoted_list, join_sentences, lazy, quote_text

OMITTED_CELL = "\0"  # a cell that a sparse row omits; text files cannot contain NUL
_MAX_LINE_LENGTH = 5_000_000

Statements = Iterator[tuple[int, str]]
Attributes = list[tuple[str, Declaration]]
RowSplitter = Callable[[str, int, int], list[str]]  # (row, width, line number) -> raw cells


def iterate_statements(data: bytes, comment: str, protected: str) -> Statements:
    """Yield (line number, text) for non-empty lines, without comments. No comment starts in a `protected` match."""
    check_shape(max(data.count(b"\n"), data.count(b"\r")) // 5, 1)  # too long even with many blank lines
    comments = re.compile(rf"({protected})|[{comment}].*")
    for line_number, line in enumerate(map(str.strip, open_text(data)), 1):
        if line and line[0] != comment:
            if len(line) > _MAX_LINE_LENGTH:
                message = lazy("Line {line} is over the limit of {limit} characters; shorten it.")
                raise InputError(message.fill(line=str(line_number), limit=_MAX_LINE_LENGTH))
            yield line_number, comments.sub(r"\1", line).rstrip() if comment in line else line


def build_declared_table(
    name: str, attributes: Attributes, statements: Statements, split_row: RowSplitter, unescape: Callable[[str], str]
) -> Table:
    """Parse each of the remaining `statements` as a row, and validate it against `attributes`."""
    rows = dict(islice(statements, MAX_ROWS + 1))
    check_shape(len(rows), width := len(attributes))  # before any is split: a sparse row may stand for 2,000 cells
    if not rows:
        raise InputError(lazy("{file} declares its attributes but has no rows; add the cases.", file=quote_text(name)))
    names, notes = make_unique_names([raw_name for raw_name, _ in attributes])
    declarations = dict(zip(names, (declaration for _, declaration in attributes), strict=True))
    columns = build_grid((split_row(row, width, line) for line, row in rows.items()), width).columns
    for index, (column, declaration) in enumerate(declarations.items()):
        encoded = pc.utf8_trim_whitespace(columns[index]).combine_chunks().dictionary_encode(null_encoding="encode")
        values = _decode_values(encoded.dictionary, declaration, unescape)
        if len(invalid_indices := np.flatnonzero(_find_invalid_values(values, declaration))):
            first_invalid = int(invalid_indices[0])
            row_index = int((to_numpy(encoded.indices) == first_invalid).argmax())
            line, value = list(rows)[row_index], values[first_invalid].as_py()
            problem = _describe_invalid_value(value, declaration)
            problem = problem.fill(line=str(line), value=quote_text(value), name=quote_text(column))
            raise InputError(join_sentences(problem, lazy("Correct it, or write ? if it is missing.")))
        columns[index] = values.take(encoded.indices)
    return Table(name, pa.table(columns, names), declarations, tuple(notes))


def _decode_values(raw_texts: Texts, declaration: Declaration, unescape: Callable[[str], str]) -> Texts:
    default = declaration.values[0] if declaration.values else "0" if declaration.kind == "numeric" else None
    special = {OMITTED_CELL: default, None: None, "": None, "?": None}
    values = [special[text] if text in special else unescape(text) for text in raw_texts.to_pylist()]
    if "?" not in declaration.values:
        values = [None if value == "?" else value for value in values]
    return to_nullable_text_array(values)


def _find_invalid_values(values: Texts, declaration: Declaration) -> Mask:
    if declaration.kind in ("numeric", "weight"):
        return np.isnan(parse_numbers(values).values) & to_mask(pc.not_equal(pc.utf8_lower(values), to_scalar("nan")))
    is_undeclared = ~to_mask(pc.is_in(values, to_text_array(declaration.values)))
    return is_undeclared & to_mask(values.is_valid()) & bool(declaration.values)


def _describe_invalid_value(value: str, declaration: Declaration) -> Sentence:
    if value.lower() == "n/a":
        return lazy('Line {line} has {value} for {name}, which is C5.0\'s "not applicable" and cannot be used.')
    if value.lower() in ("infinity", "-infinity"):
        return lazy("Line {line} has {value} for {name}, which is infinite and cannot be used.")
    if declaration.values:
        allowed = format_quoted_list(declaration.values)
        return lazy("Line {line} has {value} for {name}, which is not one of its values, {values}.", values=allowed)
    return lazy("Line {line} has {value} for {name}, which is not a number.")

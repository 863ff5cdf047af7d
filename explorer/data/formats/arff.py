"""Weka's ARFF format."""

import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from itertools import chain

import numpy as np

from explorer.data.formats.declared import (
    OMITTED_CELL,
    Attributes,
    Statements,
    build_declared_table,
    iterate_statements,
)
from explorer.data.limits import check_shape
from explorer.data.table import Declaration, Table
from explorer.errors import InputError
from explorer.language import lazy, quote_text

_QUOTED = r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\""""
_CELL = re.compile(rf"\s*+({_QUOTED}|[^,]*+)\s*+(?:,|$)")
_WORD = re.compile(rf"{_QUOTED}|[^\s,]+")
_SPARSE_CELL = re.compile(rf"\s*+(\d{{1,9}})\s++({_QUOTED}|[^,]++)\s*+(?:,|$)|(.+)")
_ATTRIBUTE = re.compile(rf"@attribute\s+({_QUOTED}|[^\s{{]+)\s*(.*)", re.IGNORECASE)
_TYPES = {"string": Declaration("string"), "date": Declaration("date")}
_TYPES |= dict.fromkeys(("numeric", "real", "integer"), Declaration("numeric"))
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r"}
_ESCAPE = re.compile(r"\\(u(?![dD][89a-fA-F])[0-9a-fA-F]{4}|.)")


def is_arff(lines: Iterable[str]) -> bool:
    first_line = next((line for line in map(str.lstrip, lines) if line and not line.startswith("%")), "")
    return bool(re.match(r"(?i)@(relation|attribute)\s", first_line))


def read_arff(name: str, data: bytes) -> Table:
    attributes, rows = _read_header(iterate_statements(data, "%", _QUOTED))
    weights: list[float] = []

    def split_row(row: str, width: int, line: int) -> list[str]:
        weight = re.search(r"\{([^{}'\"]*)\}$", row) if row.endswith("}") and row.rfind("{") > 0 else None
        weights.append(_parse_weight(weight[1], line) if weight else 1.0)
        if weight:
            row = row[: weight.start()].rstrip().removesuffix(",")
        return _parse_sparse_row(row, width, line) if row.startswith("{") else _parse_dense_row(row, width, line)

    table = build_declared_table(name, attributes, rows, split_row, _unquote)
    if set(weights) == {1}:
        return table
    note = lazy("Rows start with the weights in the file.")
    return replace(table, notes=(*table.notes, note), weights=np.array(weights))


def _read_header(statements: Statements) -> tuple[Attributes, Statements]:
    """Return the attributes and the data rows. The first row may be on the @data line."""
    attributes: Attributes = []
    for line, statement in statements:
        if (data := re.fullmatch(r"(?i)@data(?:\s+(.+))?", statement)) and attributes:
            return attributes, chain([(line, data[1])], statements) if data[1] else statements
        if attribute := _ATTRIBUTE.match(statement):
            parts = [attribute[2]]
            while parts[0].startswith("{") and "}" not in parts[-1] and (continuation := next(statements, None)):
                parts.append(continuation[1])
            attributes.append((_unquote(attribute[1]), _parse_declaration(" ".join(parts), line)))
            check_shape(0, len(attributes))
        elif not statement.lower().startswith("@relation"):
            message = lazy(
                "Line {line} has {text} where an @attribute line belongs; "
                "declare every attribute, then write @data above the rows."
            )
            raise InputError(message.fill(line=str(line), text=quote_text(statement)))
    raise InputError(lazy("The ARFF file has no @data line; add one above the rows."))


def _parse_declaration(text: str, line: int) -> Declaration:
    if (weight := re.search(r"\S\s*\{\s*(\d*\.?\d+)\s*\}$", text)) and float(weight[1]) != 1:
        message = lazy("Line {line} gives an attribute a weight, which C4.5 and J48 cannot use; remove it.")
        raise InputError(message.fill(line=str(line)))
    if braces := re.match(rf"\{{((?:{_QUOTED}|[^}}])*+)\}}", text):
        values = (word for cell in _split_cells(braces[1]) for word in _WORD.findall(cell.strip()))
        return Declaration("nominal", tuple(dict.fromkeys(map(_unquote, values))))
    if declaration := _TYPES.get(re.split(r"\W", text.lower(), maxsplit=1)[0]):
        return declaration
    message = lazy(
        "Line {line} declares the type {text}, which cannot be read; "
        "use numeric, string, date or a list of values in braces."
    )
    raise InputError(message.fill(line=str(line), text=quote_text(text)))


def _split_cells(row: str) -> list[str]:
    if "'" not in row and '"' not in row:
        return row.split(",")
    cells: list[str] = _CELL.findall(row)
    return cells if row.endswith(",") else cells[:-1]


def _parse_dense_row(row: str, width: int, line: int) -> list[str]:
    cells = _split_cells(row)
    if len(cells) == width:
        return cells
    words: list[str] = _WORD.findall(row)  # spaces and tabs separate values too
    if len(words) == width:
        return words
    message = lazy(
        "Line {line} has {values} values for {attributes} attributes; give one for each, with ? for a missing value."
    )
    raise InputError(message.fill(line=str(line), values=len(cells), attributes=width))


def _parse_sparse_row(row: str, width: int, line: int) -> list[str]:
    cells = [OMITTED_CELL] * width
    for index, value, unparsed in _SPARSE_CELL.findall(row[1:-1].strip()):
        if unparsed or int(index) >= width:
            break
        cells[int(index)] = value
    else:
        if row.endswith("}"):
            return cells
    message = lazy("Line {line} is not a sparse row; write it as {{position value, ...}} with positions below {width}.")
    raise InputError(message.fill(line=str(line), width=str(width)))


def _parse_weight(text: str, line: int) -> float:
    with suppress(ValueError):
        if 0 <= float(text) < np.inf:
            return float(text)
    message = lazy("Line {line} has the weight {text}; give a number, 0 or more.")
    raise InputError(message.fill(line=str(line), text=quote_text(text)))


def _unquote(text: str) -> str:
    if len(text) < 2 or text[0] not in "'\"" or text[-1] != text[0]:
        return text
    return _ESCAPE.sub(
        lambda code: chr(int(code[1][1:], 16)) if len(code[1]) > 1 else _ESCAPES.get(code[1], code[1]), text[1:-1]
    )

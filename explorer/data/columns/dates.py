"""Split a column of dates into year, month, weekday and hour."""

from collections.abc import Collection
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from explorer.data.columns.cells import Cells
from explorer.data.columns.column import Column, ParsedColumn, has_variation
from explorer.data.columns.date_parser import DATE_PARTS, parse_date
from explorer.data.columns.numbers import Integers, Mask
from explorer.data.conversions import to_numpy
from explorer.data.dataset import Attribute, Floats
from explorer.data.derivations import DateOrder, DatePart, Derivation
from explorer.data.table import DEFAULT_ROLES, Roles, Table
from explorer.errors import InputError
from explorer.language import Message, format_quoted_list, join_sentences, lazy, lazyn, quote_text

_SAMPLE_ROWS = 200
_ORDER_NOTES = {
    "day-first": lazy("In {name}, dates such as {text} are read with the day first."),
    "month-first": lazy("In {name}, dates such as {text} are read with the month first."),
}


class AmbiguousDateOrderError(InputError):
    """The dates in `column`, such as `example`, do not settle whether the day or the month comes first."""

    def __init__(self, column: str, example: str) -> None:
        message = lazy(
            "In {name}, {text} could have the day or the month first; say which, or write dates as 2024-12-31."
        )
        super().__init__(message.fill(name=quote_text(column), text=quote_text(example)))
        self.column, self.example = column, example


class ParsedDates(NamedTuple):
    parts: list[dict[str, str]]  # of each distinct date; empty if it is missing or invalid
    indices: Integers  # index into `parts` for each of `Cells.texts`
    order: DateOrder | None  # None if no date depends on it
    notes: list[Message]


def looks_like_dates(table: Table, name: str, roles: Roles = DEFAULT_ROLES) -> bool:
    """Whether most of the first known cells of the column `name` are dates or times."""
    sample = pa.table({name: table.cells[name].drop_null()[:_SAMPLE_ROWS]})
    if not len(sample):
        return False
    cells = Cells(Table(table.name, sample), name, roles)
    may_be_date = cells.is_word | (cells.numbers.values % 1 == 0)  # 20241231 may be one, but 5.2024 is a measurement
    is_date = [bool(text and (parse_date(text, True) or parse_date(text, False))) for text in cells.texts.to_pylist()]
    return 2 * cells.count_rows(may_be_date & is_date) > cells.known_count


def parse_dates(cells: Cells, order: DateOrder | None, default_order: DateOrder | None = None) -> ParsedDates:
    """Without the user's `order` the dates settle it, or else `default_order` does."""
    # Without their minutes and seconds, a million timestamps are a few thousand distinct texts.
    hours = pc.replace_substring_regex(cells.texts, r":[0-5]\d(:\d\d([.,]\d+)?)?", ":00")
    encoded = pa.chunked_array(hours).dictionary_encode(null_encoding="encode").combine_chunks()
    indices = to_numpy(encoded.indices)
    readings = [
        (parse_date(text or "", True), parse_date(text or "", False)) for text in encoded.dictionary.to_pylist()
    ]
    depends_on_order = np.array([day_first != month_first for day_first, month_first in readings])
    notes: list[Message] = []
    if depends_on_order.any():
        example = cells.get_first_text(depends_on_order[indices])
        if not (order := order or _infer_order(readings) or default_order):
            is_ambiguous = depends_on_order & [all(pair) for pair in readings]
            raise AmbiguousDateOrderError(
                cells.name, cells.get_first_text(is_ambiguous[indices]) if is_ambiguous.any() else example
            )
        notes.append(_ORDER_NOTES[order].fill(name=quote_text(cells.name), text=quote_text(example)))
    parts = [day_first if order == "day-first" else month_first for day_first, month_first in readings]
    if (is_invalid := cells.is_known & np.array([not date for date in parts])[indices]).any():
        note = lazyn(
            "In {name}, {cells} is not a date and counts as missing.",
            "In {name}, {cells} are not dates and count as missing.",
            cells.count_rows(is_invalid),
        )
        notes.append(note.fill(name=quote_text(cells.name), cells=cells.list_examples(is_invalid)))
    return ParsedDates(parts, indices, order, notes)


def _infer_order(readings: list[tuple[dict[str, str], dict[str, str]]]) -> DateOrder | None:
    """Return the order that some dates require, unless others require the opposite."""
    needs_day_first = any(day_first and not month_first for day_first, month_first in readings)
    needs_month_first = any(month_first and not day_first for day_first, month_first in readings)
    if needs_day_first == needs_month_first:
        return None
    return "day-first" if needs_day_first else "month-first"


def read_date_column(cells: Cells, order: DateOrder | None, column_names: Collection[str]) -> ParsedColumn:
    """Return an attribute for each part that varies, with a name that is not in `column_names`."""
    dates, name = parse_dates(cells, order), quote_text(cells.name)
    is_date: Mask = np.array(list(map(bool, dates.parts)))[dates.indices]
    if 2 * cells.count_rows(is_date) <= cells.known_count:
        message = lazy("{name} does not hold dates such as 2024-12-31, so it has no date parts.")
        advice = lazy("If its numbers are a spreadsheet's dates, format them as dates there.")
        raise InputError(join_sentences(message.fill(name=name), advice if cells.is_number.any() else None))
    encoded = {part: _encode_part(dates, part) for part in DATE_PARTS if any(part in date for date in dates.parts)}
    # If every part is constant the first remains, as a constant column does.
    parts = [part for part, (_, values) in encoded.items() if has_variation(values)] or list(encoded)[:1]
    attributes: dict[Attribute, Floats] = {}
    derivations: dict[str, Derivation] = {}
    for part in parts:
        attribute_name = f"{cells.name}_{part}"
        while attribute_name in column_names:
            attribute_name += "_"
        labels, values = encoded[part]
        attributes[Attribute(attribute_name, labels)] = values[dates.indices]
        derivations[attribute_name] = DatePart(cells.name, part, dates.order)
    missing_count = cells.count_rows(~is_date)
    column = Column(cells.name, "date", None, missing_count, date_parts=tuple(derivations), date_order=dates.order)
    note = lazy("{name} is replaced by {columns}.", name=name, columns=format_quoted_list(derivations))
    return ParsedColumn(cells, column, [note, *dates.notes], attributes, derivations)


def _encode_part(dates: ParsedDates, part: str) -> tuple[tuple[str, ...] | None, Floats]:
    """Return the nominal values that occur, in calendar order, and the code or number of each of `dates.parts`."""
    texts = [date.get(part, "nan") for date in dates.parts]
    if not (all_labels := DATE_PARTS[part]):
        return None, np.array(texts, np.float64)
    labels = tuple(label for label in all_labels if label in texts)
    codes = {label: code for code, label in enumerate(labels)}
    return labels, np.array([codes.get(text, np.nan) for text in texts], np.float64)

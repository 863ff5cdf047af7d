"""Parse one column as numeric or nominal, or exclude it."""

from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from explorer.data.columns.cells import Cells
from explorer.data.columns.codes import find_codes
from explorer.data.columns.identifiers import HIGH_CARDINALITY
from explorer.data.columns.inference import DATE_HINT, find_exclusion_hint, infer_is_numeric
from explorer.data.columns.numbers import Mask
from explorer.data.columns.spelling import merge_spellings
from explorer.data.dataset import Attribute, Floats
from explorer.data.derivations import Bins, DateOrder, Derivation
from explorer.data.table import Roles, Table
from explorer.errors import InputError
from explorer.language import Message, join_sentences, lazy, quote_text

_SPREADSHEET_ERRORS = ("#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!")


@dataclass(frozen=True)
class Column:
    name: str
    role: Literal["class", "numeric", "nominal", "binned", "date", "weight", "excluded"]
    reason: Message | None  # why it is excluded
    missing_count: int
    warning: Message | None = None  # why it may be an identifier, although it is included
    codes: tuple[int, ...] = ()  # its values, if it is inferred to be numeric but they may be codes for categories
    bins: Bins | None = None  # for the role "binned", and for a binned class
    bin_counts: tuple[int, ...] = ()  # the number of rows in each bin
    date_parts: tuple[str, ...] = ()  # for the role "date": the names of the attributes that replace it
    date_order: DateOrder | None = None


@dataclass(frozen=True, eq=False)
class ParsedColumn:
    cells: Cells
    column: Column
    notes: list[Message]
    attributes: dict[Attribute, Floats] = field(default_factory=dict)  # each with a value for each of `cells.texts`
    derivations: dict[str, Derivation] = field(default_factory=dict)


def read_attribute(
    table: Table, name: str, roles: Roles, is_labelled: Mask | None, case_counts: Floats | None
) -> ParsedColumn:
    cells = Cells(table, name, roles, is_labelled=is_labelled)
    if name in roles.ignore:
        return _exclude_column(cells, lazy("You chose to ignore it."), [])
    has_forced_type = name in roles.nominal + roles.numeric
    is_numeric, notes = (name in roles.numeric, []) if has_forced_type else infer_is_numeric(cells)
    hint = None if has_forced_type or name in roles.keep else find_exclusion_hint(cells, is_numeric, case_counts)
    # After the hint, so that `all_nominal` excludes the same columns as inference does.
    is_converted = is_numeric and roles.all_nominal and not has_forced_type
    if is_converted:
        is_numeric, notes = False, []
    if hint and hint.is_certain:
        notes.append(describe_exclusion(name, hint.reason))
        return _exclude_column(cells, hint.reason, notes)
    warning = hint.reason if hint else None
    if warning:
        note = lazy("{name} is kept, but may be an identifier.", name=quote_text(name))
        notes.append(join_sentences(note, warning, lazy("If it is one, ignore it.")))

    # An empty column has no values to branch on.
    if is_numeric or not (cells.known_count or cells.declared_values):
        if has_forced_type and cells.known_count and not cells.is_number.any():
            message = lazy("{name} holds no numbers, so it cannot be numeric; make it nominal.")
            raise InputError(message.fill(name=quote_text(name)))
        values, extra_notes = cells.to_numbers()
        attribute = Attribute(name)
    else:
        labels, values, extra_notes = to_categories(cells, roles)
        if roles.all_nominal and not cells.declared_values:
            labels, values = _sort_by_number(cells, labels, values)
        if is_converted:
            notes += _describe_conversion(cells, values, len(labels))
        attribute = Attribute(name, labels)
    missing_count = cells.count_rows(np.isnan(values))
    if missing_count == cells.row_count > 1:
        extra_notes.append(lazy("{name} is empty, so it cannot separate the cases.", name=quote_text(name)))
    elif not has_variation(values) and cells.row_count > 1:
        note = lazy("{name} has the same value throughout, so it cannot separate the cases.")
        extra_notes.append(note.fill(name=quote_text(name)))
    is_inferred_numeric = is_numeric and not (has_forced_type or cells.declared_kind)
    codes = find_codes(values, cells.row_count - missing_count) if is_inferred_numeric else ()
    column = Column(name, "numeric" if attribute.is_numeric else "nominal", None, missing_count, warning, codes)
    return ParsedColumn(cells, column, notes + extra_notes, {attribute: values})


def describe_exclusion(name: str, reason: Message) -> Message:
    remedy = lazy("To use it, split it into date parts.") if reason is DATE_HINT.reason else None
    return join_sentences(lazy("{name} is ignored.", name=quote_text(name)), reason, remedy)


def _describe_conversion(cells: Cells, indices: Floats, value_count: int) -> list[Message]:
    """Return notes on what may be unintended when `all_nominal` converts a numeric column."""
    notes: list[Message] = []
    if value_count > HIGH_CARDINALITY:
        note = lazy("{name} is read as {count} categories. If it is a measurement, make it numeric.")
        notes.append(note.fill(name=quote_text(cells.name), count=value_count))
    if (is_word_value := cells.is_word & ~np.isnan(indices)).any():
        note = lazy("{name} has {text} among its numbers, and that is a category too.")
        notes.append(note.fill(name=quote_text(cells.name), text=quote_text(cells.get_first_text(is_word_value))))
    return notes


def _sort_by_number(cells: Cells, labels: tuple[str, ...], indices: Floats) -> tuple[tuple[str, ...], Floats]:
    """Return `labels` with the numbers first and ascending, and each text's new index. Words keep their order."""
    is_known = ~np.isnan(indices)
    known_indices, numbers = indices[is_known].astype(np.intp), np.full(len(labels), np.nan)
    numbers[known_indices] = cells.numbers.values[is_known]
    order, sorted_indices = numbers.argsort(kind="stable"), indices.copy()
    sorted_indices[is_known] = order.argsort()[known_indices]
    return tuple(labels[index] for index in order), sorted_indices


def has_variation(values: Floats) -> bool:
    return bool(np.fmin.reduce(values) < np.fmax.reduce(values))


def to_categories(cells: Cells, roles: Roles) -> tuple[tuple[str, ...], Floats, list[Message]]:
    """Return the nominal values, each text's index into them, and notes."""
    counts, declared = cells.count_spellings(), cells.declared_values
    if not declared:
        cells.marker_counts.update({error: counts.pop(error) for error in _SPREADSHEET_ERRORS if error in counts})
    notes: list[Message] = []
    if declared or cells.name in roles.exact:
        labels = {text: text for text in counts}
    else:
        labels, notes = merge_spellings(cells.name, counts)
    values = dict.fromkeys([*(value for value in declared if value not in cells.marker_counts), *labels.values()])
    codes = {value: code for code, value in enumerate(values)}
    return tuple(values), cells.encode_texts({text: codes[label] for text, label in labels.items()}), notes


def _exclude_column(cells: Cells, reason: Message, notes: list[Message]) -> ParsedColumn:
    return ParsedColumn(cells, Column(cells.name, "excluded", reason, cells.row_count - cells.known_count), notes)

"""Encode new cases with the attributes and classes of the training data."""

from collections import Counter
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, replace

import numpy as np

from explorer.data.columns.cells import Cells, describe_missing_markers
from explorer.data.columns.spelling import group_spellings
from explorer.data.columns.weights import read_weights
from explorer.data.dataset import NO_CLASS, Dataset, Floats, RowNames
from explorer.data.derived_cases import derive_columns
from explorer.data.read import read_table
from explorer.data.table import DEFAULT_ROLES, Layout, Roles, Table, match_names
from explorer.errors import InputError
from explorer.language import Message, format_quoted_list, join_sentences, lazy, lazyn, quote_text

_SAMPLE_ROWS = 10_000


@dataclass(frozen=True, eq=False)
class EncodedCases:
    dataset: Dataset
    has_class: bool  # the class column exists and is not empty
    unseen_class_row_count: int
    notes: tuple[Message, ...]
    unseen_class_weight: float  # total weight of the rows whose class is unseen in training


def encode_cases(
    table: Table,
    training_data: Dataset,
    required_indices: Collection[int],
    roles: Roles = DEFAULT_ROLES,
    get_sample_values: Callable[[int], Floats] | None = None,
) -> EncodedCases:
    """Encode `table`, matching columns by name. Only the attributes at `required_indices` must be present.

    If `training_data` has no rows, `get_sample_values` returns numbers on the scale of the attribute at an index.
    """
    table, derivation_notes = derive_columns(table, training_data.derivations, roles)
    attribute_names = [attribute.name for attribute in training_data.attributes]
    columns = match_names([*attribute_names, training_data.class_name], table.names)
    required_names = (attribute_names[index] for index in sorted(required_indices))
    if absent_names := training_data.list_source_names(name for name in required_names if name not in columns):
        if table.layout.header is False:
            message = lazy("The model needs {columns}, which {file} lacks; add a header row of names.")
        else:
            message = lazyn(
                "The model needs {columns}, which {file} lacks; add it, with ? for a missing value.",
                "The model needs {columns}, which {file} lacks; add them, with ? for a missing value.",
                len(absent_names),
            )
        raise InputError(message.fill(columns=format_quoted_list(absent_names), file=quote_text(table.name)))

    if columns.keys().isdisjoint(attribute_names):  # even for a tree that tests nothing
        message = lazy("No column of {file} names an attribute; the attributes are {columns}.")
        raise InputError(message.fill(file=quote_text(table.name), columns=format_quoted_list(attribute_names)))

    notes = [*table.notes, *derivation_notes]
    markers: Counter[str] = Counter()
    x = np.full((len(training_data.attributes), len(table.cells)), np.nan)
    for index, attribute in enumerate(training_data.attributes):
        if attribute.name not in columns:
            continue
        cells = Cells(table, columns[attribute.name], roles, attribute.values or ())
        markers += cells.marker_counts
        if attribute.values is None:
            values, extra_notes = cells.to_numbers()
            x[index] = cells.expand_to_rows(values)
            training_values = get_sample_values(index) if get_sample_values else training_data.x[index]
            notes += extra_notes + _describe_scale_mismatch(cells.name, values, training_values)
        else:
            x[index], unseen = _encode_nominal(cells, attribute.values, attribute.name in roles.exact)
            if unseen:
                note = lazyn(
                    "In {count} row, {name} has a value unseen in training, counted as missing: {values}.",
                    "In {count} rows, {name} has a value unseen in training, counted as missing: {values}.",
                    unseen.total(),
                )
                notes.append(note.fill(name=quote_text(cells.name), values=format_quoted_list(unseen)))

    y, unseen = np.full(len(table.cells), np.nan), Counter[str]()
    is_labelled = np.zeros(len(y), np.bool_)
    if training_data.class_name in columns:
        cells = Cells(table, columns[training_data.class_name], roles, training_data.classes)
        y, unseen = _encode_nominal(cells, training_data.classes, training_data.class_name in roles.exact)
        is_labelled = cells.expand_to_rows(cells.is_known)
        if unseen:
            note = lazyn(
                "In {count} row, {name} has a value unseen in training, which the model cannot predict: {values}.",
                "In {count} rows, {name} has a value unseen in training, which the model cannot predict: {values}.",
                unseen.total(),
            )
            notes.append(note.fill(name=quote_text(cells.name), values=format_quoted_list(unseen)))
    if absent_names := training_data.list_source_names(name for name in attribute_names if name not in columns):
        notes.append(lazy("Absent, and so missing in every case: {columns}.", columns=format_quoted_list(absent_names)))
    classes = np.nan_to_num(y, nan=NO_CLASS).astype(np.int32)
    has_class = bool(is_labelled.any())
    # Cases without a class are only classified, for which their weights do not matter.
    weights, extra_notes = _read_case_weights(table, training_data.weight_name if has_class else None, roles)
    dataset = replace(training_data.with_cases(x, classes, weights), weight_name=training_data.weight_name)
    if training_data.row_names and (name_column := training_data.row_names.column) in table.names:
        dataset = replace(dataset, row_names=RowNames(name_column, table.cells[name_column]))
    unseen_weight = float(dataset.weights[is_labelled & np.isnan(y)].sum())
    notes += extra_notes + describe_missing_markers(markers)
    return EncodedCases(dataset, has_class, unseen.total(), tuple(notes), unseen_weight)


def encode_evaluation_cases(table: Table, training_data: Dataset, roles: Roles) -> EncodedCases:
    """Encode validation or test cases, which need a column for every attribute of `training_data`."""
    return encode_cases(table, training_data, range(len(training_data.attributes)), roles)


def _read_case_weights(table: Table, name: str | None, roles: Roles) -> tuple[Floats | None, list[Message]]:
    """Return the file's row weights, or else read them from the training data's weight column `name`."""
    if name is None or table.weights is not None:
        return table.weights, []
    if column := match_names([name], table.names).get(name):
        return read_weights(Cells(table, column, roles))
    return None, [lazy("There is no column {name}, so each row counts once.", name=quote_text(name))]


def read_cases(files: Mapping[str, bytes], training_table: Table, keep_all_rows: bool = False) -> Table:
    """Read a file of cases. A few rows are too few to detect a header or encoding, so `training_table` decides."""
    return read_table(files, Layout(training_table=training_table, keep_all_rows=keep_all_rows))


def _describe_scale_mismatch(name: str, values: Floats, training_values: Floats) -> list[Message]:
    """Warn if `values` are about 100 times off `training_values`, as when 95% is read as 0.95."""
    new, old = (np.abs(array[np.abs(array) > 0][:_SAMPLE_ROWS]) for array in (values, training_values))
    if not len(new) or not len(old):
        return []
    low, high = np.quantile(old, [0.1, 0.9])
    if new.max() < low / 3 and old.min() / 2 <= 100 * np.median(new) <= 2 * old.max():
        note = lazy("Every {name} is about a hundred times smaller than in training, so the predictions may be wrong.")
    elif new.min() / 3 > high and old.min() / 2 <= 0.01 * np.median(new) <= 2 * old.max():
        note = lazy("Every {name} is about a hundred times larger than in training, so the predictions may be wrong.")
    else:
        return []
    cause = lazy("{percentage} is read as 95, not as 0.95.", percentage="95%")
    return [join_sentences(note.fill(name=quote_text(name)), cause)]


def match_values(values: tuple[str, ...], texts: Collection[str], is_exact: bool) -> dict[str, int]:
    """Map each of `texts` to its index in `values`. Other spellings of a value match too, unless `is_exact`."""
    codes = {value: code for code, value in enumerate(values)}
    if is_exact or all(text in codes for text in texts):
        return codes
    for group in group_spellings([*values, *texts]):
        if group[0] in codes:
            for text in group:
                codes.setdefault(text, codes[group[0]])
    # A spreadsheet drops the zeros from 007.
    unpadded = {value: value.lstrip("0") or "0" for value in values if value.isdecimal()}
    unpadded_counts = Counter(unpadded.values())
    return {digits: codes[value] for value, digits in unpadded.items() if unpadded_counts[digits] == 1} | codes


def _encode_nominal(cells: Cells, values: tuple[str, ...], is_exact: bool) -> tuple[Floats, Counter[str]]:
    """Return each row's index into `values`, and the counts of the texts that match none."""
    counts = cells.count_spellings()
    codes = match_values(values, counts, is_exact)
    unseen = Counter({text: count for text, count in counts.items() if text not in codes})
    return cells.expand_to_rows(cells.encode_texts(codes)), unseen

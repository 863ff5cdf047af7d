"""Input to a model that was loaded from JSON, read as the `predict` command reads a file of cases."""

import warnings
from collections.abc import Collection, Sequence
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from explorer.data.cases import match_values
from explorer.data.columns.cells import Cells, parse_numeric_markers
from explorer.data.conventions import Conventions
from explorer.data.dataset import Attribute, Dataset, Floats
from explorer.data.derived_cases import derive_columns
from explorer.data.table import TEXT, DecimalMark, Declaration, Table, match_names
from explorer.estimator import features
from explorer.language import format_list, lazy


def derive_frame(frame: pd.DataFrame, data: Dataset, conventions: Conventions) -> pd.DataFrame:
    """`frame` with its raw numbers and dates replaced by the bins and date parts that `data` has."""
    derivations = {name: derivation for name, derivation in data.derivations.items() if name != data.class_name}
    labels = [label for label in frame.columns if isinstance(label, str)]
    sources = match_names([derivation.source for derivation in derivations.values()], labels).values()
    if not sources:
        return frame
    decimal = conventions.decimal or conventions.table_decimal
    cells = pa.table({name: _to_texts(frame[name], decimal) for name in sources})
    table, notes = derive_columns(Table("X", cells, decimal=decimal), derivations, conventions.roles)
    for note in notes:
        warnings.warn(str(note), stacklevel=2)
    return frame.drop(columns=list(sources)).assign(**table.cells.to_pandas().set_axis(frame.index))


def _to_texts(column: pd.Series[Any], decimal: DecimalMark) -> pa.Array:
    texts = column.astype("str")
    return pa.array(texts.str.replace(".", decimal) if column.infer_objects().dtype.kind == "f" else texts, TEXT)


def select_columns(frame: pd.DataFrame, names: Sequence[str], required_indices: Collection[int]) -> pd.DataFrame:
    """The columns called `names`, in any letter case. One that is absent is all missing, unless it is required.

    `frame` is returned unchanged if a required column is absent or none matches, for scikit-learn to report.
    """
    columns = match_names(names, [label for label in frame.columns if isinstance(label, str)])
    if not columns or any(names[index] not in columns for index in required_indices):
        return frame
    return frame[list(columns.values())].set_axis(list(columns), axis=1).reindex(columns=list(names))


def apply_conventions(
    table: features.FeatureTable, attributes: Sequence[Attribute], conventions: Conventions
) -> features.FeatureTable:
    """`table` with its missing markers as NaN, its numbers parsed, and its categories spelt as in training."""
    markers = parse_numeric_markers(conventions.missing, conventions.decimal or conventions.table_decimal)
    is_numeric = all(attribute.is_numeric for attribute in attributes) and features.has_numeric_dtypes(table)
    if is_numeric and not len(markers):
        return table
    columns = []
    for attribute, column in zip(attributes, features.iterate_columns(table), strict=True):
        column = column.infer_objects().reset_index(drop=True)
        if attribute.is_numeric and column.dtype.kind in "fiu":
            columns.append(_mask_markers(column, markers))
        elif attribute.is_numeric and column.dtype.kind not in "OSUT":
            columns.append(column)  # booleans, or a type that encode_features rejects
        else:
            columns.append(_read_texts(column, attribute, conventions))
    return pd.concat(columns, axis=1, ignore_index=True)


def _mask_markers(column: pd.Series[Any], markers: Floats) -> pd.Series[Any]:
    # A Python float is compared at the column's own precision.
    for marker in markers.tolist():
        column = column.mask(column == marker)
    return column


def _read_texts(column: pd.Series[Any], attribute: Attribute, conventions: Conventions) -> pd.Series[Any]:
    codes, distinct_values = features.factorize_column(column)
    distinct_texts = list(map(features.format_category, distinct_values))
    if attribute.values and set(distinct_texts) <= set(attribute.values):
        return pd.Series(pd.Categorical.from_codes(codes, distinct_values, validate=False))
    texts = pa.array([*distinct_texts, None], TEXT)  # code -1 selects the None
    declared = {attribute.name: Declaration("nominal", attribute.values)} if attribute.values else {}
    table = Table("X", pa.table({attribute.name: texts}), declared, decimal=conventions.table_decimal)
    cells = Cells(table, attribute.name, conventions.roles)
    if attribute.values is None:
        if cells.is_word.any():
            words = format_list(map(repr, cells.texts.filter(cells.is_word).to_pylist()))
            warning = lazy("{name} is numeric, so these count as missing: {values}.", name=attribute.name, values=words)
            warnings.warn(str(warning), stacklevel=2)
        return pd.Series(cells.expand_to_rows(cells.numbers.values)[codes])
    value_indices = match_values(attribute.values, cells.count_spellings(), attribute.name in conventions.exact)
    spellings = [
        attribute.values[value_indices[text]] if text in value_indices else text for text in cells.texts.to_pylist()
    ]
    categories = pd.Categorical(cells.expand_to_rows(np.array(spellings, object)))
    return pd.Series(categories.take(codes))

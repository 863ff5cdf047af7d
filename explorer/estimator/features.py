"""Encode `X`, a DataFrame or an array, for the engine. No column is excluded."""

import warnings
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray
from sklearn.utils import check_array

from explorer.data.columns.identifiers import HIGH_CARDINALITY, detect_numeric_identifier, detect_text_identifier
from explorer.data.columns.inference import are_nominal_codes, find_zero_padded
from explorer.data.columns.numbers import match_pattern
from explorer.data.dataset import Attribute, Floats
from explorer.engine.splits.thresholds import format_exact
from explorer.errors import InputError
from explorer.estimator.precision import restore_decimals
from explorer.language import format_list, join_sentences, lazy, tr

FeatureTable = pd.DataFrame | NDArray[Any]

# As pandas' infer_dtype names them.
_NUMERIC_KINDS = ("floating", "integer", "mixed-integer-float", "decimal", "empty")
_TEMPORAL_KINDS = ("date", "datetime", "datetime64", "period", "time", "timedelta", "timedelta64")


def to_feature_table(X: Any) -> FeatureTable:
    """Validate that `X` is two-dimensional and not empty. A DataFrame or an array is not copied."""
    if not isinstance(X, pd.DataFrame) and hasattr(X, "__arrow_c_stream__") and hasattr(X, "columns"):
        X = pa.table(X).to_pandas()  # polars or pyarrow
    if isinstance(X, pd.DataFrame):
        if X.empty:
            raise InputError(lazy("X needs at least one row and one column, but its shape is {shape}.", shape=X.shape))
        return X
    table: NDArray[Any] = check_array(X, dtype=None, ensure_all_finite=False, input_name="X")
    if isinstance(X, list | tuple) and table.dtype.kind in "US":
        return np.array(X, object)  # NumPy would turn the numbers of a mixed list into text
    return table


def format_category(value: object) -> str:
    """Return a category's name. 2 and 2.0 are one category, since a missing value turns integers into floats."""
    if isinstance(value, float | np.floating):
        return format_exact(float(value))
    # Invalid bytes and lone surrogates are escaped, so that different values keep different, encodable names.
    encoded = value if isinstance(value, bytes) else str(value).encode(errors="backslashreplace")
    return encoded.decode(errors="backslashreplace")


def factorize_column(column: pd.Series[Any]) -> tuple[NDArray[np.integer], pd.Index[Any]]:
    """Return each row's code (-1 if missing), and the values in declared order or order of first appearance."""
    if isinstance(column.dtype, pd.CategoricalDtype):
        return column.cat.codes.to_numpy(), column.cat.categories
    try:
        codes, values = column.factorize()
    except TypeError:  # lists and dicts have no hash
        codes, values = column.map(str, na_action="ignore").factorize()
    return codes, pd.Index(values)


def infer_features(table: FeatureTable, all_nominal: bool = False) -> tuple[tuple[Attribute, ...], Floats]:
    """Return the inferred attributes, and a copy of the cases as [attribute, row]."""
    labels = table.columns if isinstance(table, pd.DataFrame) else range(table.shape[1])
    names = [f"x{label}" if isinstance(label, int) else str(label) for label in labels]
    x, attributes = np.empty(table.shape[::-1]), []
    if isinstance(table, np.ndarray) and has_numeric_dtypes(table) and not all_nominal:
        attributes = [Attribute(name) for name in names]
        x[:] = table.T
    else:
        for name, column, encoded in zip(names, iterate_columns(table), x, strict=True):
            has_numeric_dtype = _is_numeric_dtype(column.dtype)
            is_numeric = has_numeric_dtype or _infer_kind(name, column) in _NUMERIC_KINDS or _is_numeric_text(column)
            if is_numeric and not (all_nominal and column.notna().any()):  # an empty column has no categories
                attributes.append(Attribute(name))
                encoded[:] = column.to_numpy() if has_numeric_dtype else _to_floats(name, column)
            else:
                codes, values = factorize_column(column)
                categories = dict.fromkeys(map(format_category, values))
                attributes.append(Attribute(name, tuple(sorted(categories, key=float) if is_numeric else categories)))
                _encode_values(attributes[-1], codes, values, encoded)
    _reject_infinity(attributes, x)
    restore_decimals(x, table)
    _warn_of_identifiers(attributes, x)
    return tuple(attributes), x


def _warn_of_identifiers(attributes: Sequence[Attribute], x: Floats) -> None:
    for attribute, column in zip(attributes, x, strict=True):
        if attribute.values is None:
            hint = detect_numeric_identifier(attribute.name, column)
        elif len(attribute.values) > min(HIGH_CARDINALITY, len(column) / 2):
            counts = np.bincount(column[~np.isnan(column)].astype(np.intp), minlength=len(attribute.values))
            texts = pa.array(attribute.values).filter(counts > 0)
            hint = detect_text_identifier(attribute.name, texts, counts[counts > 0], len(column))
        else:
            continue
        if hint and hint.is_certain:
            warning = tr("{name} may be an identifier.", name=attribute.name)
            advice = tr("Drop it if it only identifies rows.")
            warnings.warn(str(join_sentences(warning, hint.reason, advice)), stacklevel=4)


def encode_features(table: FeatureTable, attributes: Sequence[Attribute]) -> Floats:
    """Return the cases as [attribute, row]: a view of `table`, if that is one block of 64-bit floats."""
    if all(attribute.is_numeric for attribute in attributes) and has_numeric_dtypes(table):
        x = np.asarray(table, np.float64).T
    else:
        x = np.empty(table.shape[::-1])
        for attribute, column, encoded in zip(attributes, iterate_columns(table), x, strict=True):
            if attribute.is_numeric:
                encoded[:] = _to_floats(attribute.name, column)
            else:
                _encode_values(attribute, *factorize_column(column), encoded)
    _reject_infinity(attributes, x)
    return x


def has_numeric_dtypes(table: FeatureTable) -> bool:
    dtypes = set(table.dtypes) if isinstance(table, pd.DataFrame) else {table.dtype}
    return all(map(_is_numeric_dtype, dtypes))


def _is_numeric_dtype(dtype: object) -> bool:
    return isinstance(dtype, np.dtype) and dtype.kind in "fiu"


def iterate_columns(table: FeatureTable) -> Iterator[pd.Series[Any]]:
    if isinstance(table, pd.DataFrame):
        return (column for _, column in table.items())
    return (pd.Series(column.astype(object) if table.dtype.kind in "UST" else column) for column in table.T)


def _infer_kind(name: str, column: pd.Series[Any]) -> str:
    kind = pd.api.types.infer_dtype(column, skipna=True)
    if kind in _TEMPORAL_KINDS:
        message = lazy("{name} holds dates or times. Drop it, or turn it into numbers or categories.")
        raise InputError(message.fill(name=name))
    if kind == "complex":
        raise InputError(lazy("{name} holds complex numbers, which have no order to cut.", name=name))
    return kind


def _is_numeric_text(column: pd.Series[Any]) -> bool:
    """Whether `column` is text that all parses as numbers. A categorical never is."""
    if pd.api.types.infer_dtype(column, skipna=True) not in ("string", "bytes", "mixed-integer", "mixed"):
        return False
    try:
        for part in (column.iloc[:20], column):  # fail fast on the first rows
            part.astype(object).to_numpy(np.float64, na_value=np.nan)
    except TypeError, ValueError:
        return False
    return not _has_nominal_codes(column)


def _has_nominal_codes(column: pd.Series[Any]) -> bool:
    """Whether `column` holds zero-padded integers that the file reader would treat as nominal."""
    texts = pa.array([format_category(value).strip() for value in column.dropna().unique()], pa.string())
    has_padding = len(find_zero_padded(texts)) > 0
    return bool(has_padding and match_pattern(texts, r"^[+-]?\d+\z").all() and are_nominal_codes(texts))


def _to_floats(name: str, column: pd.Series[Any]) -> Floats:
    if isinstance(column.dtype, pd.CategoricalDtype) or _infer_kind(name, column) not in ("floating", "integer"):
        column = column.astype(object)
    try:
        return column.to_numpy(np.float64, na_value=np.nan)
    except (TypeError, ValueError) as error:
        message = lazy("{name} was numeric in training, so it must hold numbers: {cause}.")
        raise InputError(message.fill(name=name, cause=str(error))) from None


def _encode_values(attribute: Attribute, codes: NDArray[np.integer], values: pd.Index[Any], encoded: Floats) -> None:
    """Write each row's index into `attribute.values` to `encoded`."""
    index_by_value = {value: index for index, value in enumerate(attribute.values or ())}
    texts = [format_category(value) for value in values]
    if pd.api.types.infer_dtype(values) == "boolean":  # pandas reads a file's true and TRUE as True
        index_by_value = {value.capitalize(): index for value, index in index_by_value.items()} | index_by_value
    indices = np.array([*(index_by_value.get(text, np.nan) for text in texts), np.nan])
    np.take(indices, codes, out=encoded, mode="wrap")  # a missing value's code, -1, is the last
    if np.isnan(indices[:-1]).any() and len(unseen := np.unique(codes[np.isnan(encoded) & (codes >= 0)])):
        warning = lazy("{name} has values never seen in training, which count as missing: {values}.")
        warning = warning.fill(name=attribute.name, values=format_list(repr(texts[code]) for code in unseen))
        warnings.warn(str(warning), stacklevel=2)


def _reject_infinity(attributes: Sequence[Attribute], x: Floats) -> None:
    if any(attribute.is_numeric for attribute in attributes) and np.isinf(x).any():
        name = attributes[int(np.isinf(x).any(axis=1).argmax())].name
        raise InputError(lazy("{name} contains infinity. Use a finite number, or NaN for a missing value.", name=name))

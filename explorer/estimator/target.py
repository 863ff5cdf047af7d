"""Encode `y` and `sample_weight` for the engine."""

import warnings
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.utils import check_array, column_or_1d

from explorer.data.columns.weights import compute_weight_scale
from explorer.data.dataset import NO_CLASS, Dataset, Floats, Ints
from explorer.data.derivations import Bins
from explorer.data.limits import MAX_TOTAL_WEIGHT
from explorer.errors import InputError
from explorer.estimator.features import factorize_column, format_category
from explorer.export.model_json_reader import CLASS_TYPES
from explorer.language import lazy, trn


class EncodedTarget(NamedTuple):
    name: str
    labels: NDArray[Any]  # the user's class objects, in the engine's order
    y: Ints

    @property
    def classes(self) -> tuple[str, ...]:
        return tuple(map(format_category, self.labels))


def infer_target(y: Any, row_count: int) -> EncodedTarget:
    column = _to_series(y, row_count)
    codes, values = factorize_column(column)
    if (missing_count := int(np.count_nonzero(codes < 0))) == row_count:
        raise InputError(lazy("Every value of y is missing (NaN), so there is nothing to learn from."))
    labels = np.asarray(values.infer_objects())
    if labels.dtype.kind == "f" and not (np.isfinite(labels) & (labels == labels.round())).all():
        raise InputError(lazy("Unknown label type: y is continuous or infinite, and C4.5 predicts classes."))
    if pd.api.types.infer_dtype(labels).startswith(("mixed", "complex")):
        raise InputError(lazy("Unknown label type: y must be all text or all whole numbers."))
    if missing_count:
        warning = trn("Left out {count} row with missing y.", "Left out {count} rows with missing y.", missing_count)
        warnings.warn(warning, stacklevel=3)
    name = "class" if column.name is None else str(column.name)
    return EncodedTarget(name, labels, np.where(codes < 0, NO_CLASS, codes).astype(np.int32))


def get_class_type_name(labels: NDArray[Any]) -> str:
    """Return the type name that the tree JSON stores for `labels`."""
    return {"i": "int", "u": "int", "f": "float", "b": "bool"}.get(labels.dtype.kind, "str")


def parse_class_labels(classes: tuple[str, ...], type_name: str) -> NDArray[Any]:
    return np.array([CLASS_TYPES[type_name](name) for name in classes], object if type_name == "str" else None)


def bin_target(y: Any, data: Dataset) -> Any:
    """Replace a numeric `y` by its bins' labels, if the class of `data` is binned."""
    bins = data.derivations.get(data.class_name)
    if not isinstance(bins, Bins) or (numbers := np.ravel(y)).dtype.kind not in "fiu":
        return y
    return pd.cut(numbers, [-np.inf, *bins.edges, np.inf], labels=bins.labels).astype(object)


def encode_target(y: Any, row_count: int, classes: tuple[str, ...]) -> Ints:
    """Encode `y` as indices into `classes`. An unseen class is wrong at every node, so it becomes NO_CLASS."""
    codes, values = factorize_column(_to_series(y, row_count))
    index_by_name = {name: index for index, name in enumerate(classes)}
    indices = [index_by_name.get(format_category(value), NO_CLASS) for value in values]
    return np.array([*indices, NO_CLASS], np.int32).take(codes)


def _to_series(y: Any, row_count: int) -> pd.Series[Any]:
    if y is None:
        raise InputError(lazy("The estimator requires y to be passed, but the target y is None."))
    if hasattr(y, "to_pandas"):  # polars or pyarrow
        y = y.to_pandas()
    if isinstance(y, pd.DataFrame) and y.shape[1] == 1:
        y = y.iloc[:, 0]
    if isinstance(y, list | tuple):
        y = np.array(y, object)  # or a NaN among names would become the class "nan"
    is_typed = isinstance(y, pd.Series | pd.Index | pd.api.extensions.ExtensionArray)
    column: pd.Series[Any] = pd.Series(y if is_typed else column_or_1d(y, warn=True))
    if len(column) != row_count:
        raise InputError(lazy("X has {rows} rows but y has {classes}.", rows=row_count, classes=len(column)))
    return column


def validate_sample_weight(sample_weight: Any, row_count: int) -> Floats | None:
    if sample_weight is None:
        return None
    if np.isscalar(sample_weight):
        sample_weight = np.full(row_count, sample_weight)
    weights: Floats = check_array(
        sample_weight, dtype=np.float64, ensure_2d=False, copy=True, input_name="sample_weight"
    )
    if weights.shape != (row_count,):
        message = lazy("sample_weight needs one number for each of {rows} rows, not {shape}.")
        raise InputError(message.fill(rows=row_count, shape=weights.shape))
    if weights.min() < 0 or not weights.any():
        raise InputError(lazy("sample_weight must have no negative value, and must not be all zero."))
    if weights.sum() >= MAX_TOTAL_WEIGHT:
        raise InputError(lazy("sample_weight must sum to less than {limit}.", limit=str(MAX_TOTAL_WEIGHT)))
    return weights * compute_weight_scale(weights)

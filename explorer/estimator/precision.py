"""Columns of float32 or float16. The engine works in float64, where float32's 1.7 is 1.70000005 and exceeds 1.7."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from explorer.data.dataset import Floats
from explorer.engine.rules.rule_set import RuleSet
from explorer.engine.tree import Branch, Tree

_PROBE_SIZE, _MAX_EXACT_POWER_OF_TEN = 100, 22


def _find_narrow_columns(table: pd.DataFrame | NDArray[Any]) -> Iterator[tuple[int, np.dtype[Any]]]:
    """The index and the dtype of each column whose floats have fewer than 64 bits."""
    dtypes = list(table.dtypes) if isinstance(table, pd.DataFrame) else [table.dtype] * table.shape[1]
    if set(dtypes) == {np.dtype(np.float64)}:
        return
    for index, dtype in enumerate(dtypes):
        if dtype == np.dtype(object):
            cell = table.iat[0, index] if isinstance(table, pd.DataFrame) else table[0, index]
            dtype = getattr(cell, "dtype", dtype)
        dtype = getattr(dtype, "numpy_dtype", dtype)  # of a nullable or Arrow column
        if isinstance(dtype, np.dtype) and dtype.kind == "f" and dtype.itemsize < 8:
            yield index, dtype


def restore_decimals(x: Floats, table: pd.DataFrame | NDArray[Any]) -> None:
    """For training: in `x`, which encodes `table`, restore each narrow column that was rounded from short decimals."""
    for index, dtype in _find_narrow_columns(table):
        for values in (x[index, :_PROBE_SIZE], x[index]):
            decimals = _round_significant(values, np.finfo(dtype).precision)
            if not np.array_equal(decimals.astype(dtype), values, equal_nan=True):
                break
        else:
            x[index] = decimals


@np.errstate(all="ignore")
def _round_significant(values: Floats, digits: int) -> Floats:
    exponents = np.nan_to_num(digits - 1 - np.floor(np.log10(np.abs(values))))
    factors = 10.0 ** exponents.clip(0, _MAX_EXACT_POWER_OF_TEN)
    return np.asarray(np.rint(values * factors) / factors)


@np.errstate(over="ignore")
def _round_to_dtype(thresholds: Floats | float, dtype: np.dtype[Any]) -> Any:
    # The midpoint of two adjacent values must round down, or both would go left.
    return np.nextafter(thresholds, -np.inf).astype(dtype)


def round_thresholds(tree: Tree, table: pd.DataFrame | NDArray[Any]) -> Tree:
    """For predicting: `tree` with each threshold at the precision of its column in `table`."""
    narrow_columns = [
        (index, dtype) for index, dtype in _find_narrow_columns(table) if tree.data.attributes[index].is_numeric
    ]
    if not narrow_columns:
        return tree
    thresholds = tree.threshold.copy()
    for dtype in {dtype for _, dtype in narrow_columns}:
        is_narrow = np.isin(tree.attribute, [index for index, other in narrow_columns if other == dtype])
        thresholds[is_narrow] = _round_to_dtype(thresholds[is_narrow], dtype)
    return tree.replace_thresholds(thresholds)


def round_rule_thresholds(rule_set: RuleSet, table: pd.DataFrame | NDArray[Any]) -> RuleSet:
    """Like `round_thresholds`, for `rule_set`."""
    dtypes = {rule_set.attributes[index].name: dtype for index, dtype in _find_narrow_columns(table)}

    def round_branch(branch: Branch) -> Branch:
        name, _, value = branch.condition
        if name not in dtypes or not isinstance(value, float):
            return branch
        return replace(branch, condition=branch.condition._replace(value=float(_round_to_dtype(value, dtypes[name]))))

    rules = (rule._replace(conditions=tuple(map(round_branch, rule.conditions))) for rule in rule_set.rules)
    return replace(rule_set, rules=tuple(rules))

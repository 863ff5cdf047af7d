"""The training data and settings as arrays and scalars that compiled code can read."""

import math
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from explorer.data.dataset import NO_CLASS, Dataset, Floats, Ints
from explorer.engine.kernel.compiled import add_work, compiled, inlined
from explorer.engine.kernel.records import define_record
from explorer.engine.settings import Settings
from explorer.engine.splits.scale import estimate_column_scales

Records = NDArray[Any]
Record = Any

# A case at a node: a row index, and the weight of that row that reaches the node.
CASE = define_record([("row", np.uint32), ("weight", np.float64)])

# Strategies for a case whose tested value is missing.
FRACTIONAL, STOP, IMPUTE = range(3)
MISSING_STRATEGIES = {
    "fractional": FRACTIONAL,
    "blend": FRACTIONAL,
    "branch": FRACTIONAL,
    "drop": STOP,
    "stop": STOP,
    "fill": IMPUTE,
}

MANY_VALUES_PER_ROW = 0.3  # a nominal attribute with at least this many values per case is many-valued
MIN_DISTANCE = 1e-5
TINY_RANGE = 1e-3  # for a column whose scale is below this, MIN_DISTANCE is multiplied by that scale
_MAX_LOG_TABLE_WEIGHT = 2_000_000


class CompiledSettings(NamedTuple):
    """The Settings that growing needs, as scalars."""

    tolerance: float
    min_cases: float
    measure: int
    by_ratio: bool
    cut_by_ratio: bool
    average_gain: bool
    zero_gain: bool
    binary: bool
    merges_values: bool  # a grouped attribute gets Quinlan's merging, and not two groups
    mdl: bool
    side_minimum: bool
    ignore_missing: bool
    impute_missing: bool
    unknown_outcome: bool
    missing_strategy: int
    missing_branch: bool
    needs_default_branch: bool  # True if splitting or prediction imputes missing values
    max_depth: float
    min_split: float
    min_gain: float


COLUMN = define_record(
    [
        ("value_count", np.int64),  # -1 for a numeric attribute
        ("table_row", np.int64),  # a nominal attribute's first row in the shared contingency table
        ("list_index", np.int32),  # a numeric attribute's index into `sorted_lists`
        ("min_distance", np.float64),  # a cut needs adjacent values that differ by more than this
        ("is_averaged", np.bool_),  # included in the average gain
        ("is_grouped", np.bool_),  # tested by value subsets
    ],
    align=True,
)


class TrainingArrays(NamedTuple):
    x: Floats
    y: Ints
    columns: Records
    class_count: int
    has_missing: bool
    table_rows: NDArray[np.uint32]  # [row, nominal attribute]: row-major, so that a case is one memory read
    log_table: Floats  # w·log₂w for integer weights


def compile_settings(settings: Settings) -> CompiledSettings:
    return CompiledSettings(
        tolerance=settings.tolerance,
        min_cases=float(settings.min_cases),
        measure=settings.measure.value,
        by_ratio=settings.by_ratio,
        cut_by_ratio=settings.cut_by_ratio,
        average_gain=settings.average_gain,
        zero_gain=settings.zero_gain,
        binary=settings.binary,
        merges_values=settings.merges_values,
        mdl=settings.has_penalty,
        side_minimum=settings.side_minimum,
        ignore_missing=settings.missing_scoring == "ignore",
        impute_missing=settings.missing_scoring == "fill",
        unknown_outcome=settings.unknown_outcome and settings.missing_scoring != "ignore",
        missing_strategy=MISSING_STRATEGIES[settings.missing_split],
        missing_branch=settings.missing_split == "branch",
        needs_default_branch="fill" in (settings.missing_split, settings.missing_predict),
        max_depth=np.inf if settings.max_depth is None else float(settings.max_depth),
        min_split=float(settings.min_split),
        min_gain=settings.min_gain,
    )


def build_training_arrays(data: Dataset, settings: Settings) -> TrainingArrays:
    add_work(data.x.size)
    columns = np.zeros(len(data.attributes), COLUMN)
    columns["value_count"] = [-1 if a.values is None else len(a.values) for a in data.attributes]
    is_numeric = columns["value_count"] < 0
    columns["list_index"] = np.cumsum(is_numeric) - 1

    total_weight = float(data.weights.sum())
    # J48 leaves an attribute with many values out of the average gain, unless all are like that or are grouped.
    is_averaged = is_numeric | (MANY_VALUES_PER_ROW * total_weight - columns["value_count"] > settings.tolerance)
    columns["is_averaged"] = is_averaged if is_averaged.any() and not settings.subsets else True
    columns["is_grouped"] = settings.subsets & (columns["value_count"] > 2)

    # J48 never cuts between values that are almost the same.
    if settings.j48_tolerances and len(data) and is_numeric.any():
        # A fixed distance would make a column of tiny numbers impossible to cut.
        scales = np.ones(len(columns))
        scales[is_numeric] = estimate_column_scales(data.x if is_numeric.all() else data.x[is_numeric])
        columns["min_distance"] = MIN_DISTANCE * np.where(scales < TINY_RANGE, scales, 1.0)

    sizes = np.where(is_numeric, 0, columns["value_count"] + 1)  # one extra row for missing values
    columns["table_row"] = np.cumsum(sizes) - sizes
    table_rows = np.empty((len(data), np.count_nonzero(~is_numeric)), np.uint32)
    _fill_table_rows(to_read_only(data.x), columns, table_rows)

    has_missing = bool(data.x.size and np.isnan(data.x.min()))
    log_table = _build_log_table(int(min(total_weight + 1, _MAX_LOG_TABLE_WEIGHT)).bit_length())
    return TrainingArrays(
        to_read_only(data.x), to_read_only(data.y), columns, len(data.classes), has_missing, table_rows, log_table
    )


@compiled
def _fill_table_rows(x: Floats, columns: Records, table_rows: NDArray[np.uint32]) -> None:
    for row in range(len(table_rows) if table_rows.size else 0):
        nominal_index = 0
        for attribute in range(len(columns)):
            column = columns[attribute]
            if column.value_count >= 0:
                value = x[attribute, row]
                table_rows[row, nominal_index] = column.table_row + (
                    column.value_count if math.isnan(value) else int(value)
                )
                nominal_index += 1


@cache
def _build_log_table(bits: int) -> Floats:
    weights = np.arange(2**bits, dtype=np.float64)
    return to_read_only(weights * np.log2(np.maximum(weights, 1)))


def to_read_only(array: NDArray[Any]) -> NDArray[Any]:
    """Return a contiguous read-only view. With a single array type, each function is compiled only once."""
    view = np.ascontiguousarray(array).view()
    view.flags.writeable = False
    return view


def create_root_cases(data: Dataset) -> Records:
    """Return a CASE record for each row that has a class and a positive weight."""
    rows = np.flatnonzero((data.y != NO_CLASS) & (data.weights > 0))
    cases = np.empty(len(rows), CASE)
    cases["row"], cases["weight"] = rows, data.weights[rows]
    return cases


@inlined
def copy_cases(source: Records, target: Records) -> None:
    for i in range(len(source)):
        target[i].row, target[i].weight = source[i].row, source[i].weight


@inlined
def find_argmax(weights: Floats, tolerance: float) -> int:
    """Return the index of the largest weight. As in J48, a later one must exceed it by more than `tolerance`."""
    best_index, max_weight = 0, 0.0
    for i in range(len(weights)):
        if weights[i] - max_weight > tolerance:
            best_index, max_weight = i, weights[i]
    return best_index

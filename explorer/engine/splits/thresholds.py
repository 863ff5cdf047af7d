"""Computing a numeric test's threshold from its midpoint, and formatting it."""

from weakref import WeakKeyDictionary

import numpy as np

from explorer.data.dataset import Dataset, Floats
from explorer.engine.enums import SplitKind
from explorer.engine.kernel.training_arrays import Records
from explorer.engine.settings import Settings
from explorer.threads import map_in_parallel

REDACTED_DIGITS, SHORT_DIGITS, FULL_DIGITS, _EXACT_DIGITS = 2, 7, 12, 17
_sorted_columns: WeakKeyDictionary[Dataset, dict[int, Floats]] = WeakKeyDictionary()


def get_sorted_column(data: Dataset, attribute: int) -> Floats:
    """Return the sorted values of `attribute` in the rows of positive weight, with missing values last. Cached."""
    columns = _sorted_columns.setdefault(data, {})
    if attribute not in columns:
        columns[attribute] = np.sort(data.x[attribute][data.weights > 0])
    return columns[attribute]


def compute_thresholds(data: Dataset, settings: Settings, attribute: int, midpoints: Floats) -> Floats:
    """Return the threshold for each cut: its midpoint, or the largest training value that is not above it."""
    if settings.threshold == "midpoint":
        return midpoints
    values = get_sorted_column(data, attribute)  # of all the rows, not only those at the node, as in C4.5
    indices = values.searchsorted(midpoints, side="right") - 1
    return np.where(indices < 0, midpoints, values[indices])


def set_thresholds(data: Dataset, settings: Settings, tests: Records) -> None:
    numeric_nodes = np.flatnonzero(tests["kind"] == SplitKind.NUMERIC)
    attributes = tests["attribute"][numeric_nodes]

    def set_attribute_thresholds(attribute: int) -> None:
        nodes = numeric_nodes[attributes == attribute]
        tests["threshold"][nodes] = compute_thresholds(data, settings, attribute, tests["midpoint"][nodes])

    # `case_count` is scaled down, since sorting a row costs much less than growing on it.
    map_in_parallel(set_attribute_thresholds, np.unique(attributes).tolist(), case_count=len(data) // 5)


def format_threshold(data: Dataset, attribute: int, threshold: float, digits: int = SHORT_DIGITS) -> str:
    """Format `threshold` with `digits` significant digits, or more if rounding would move a training row across it."""
    if data.disclosed_thresholds is not None and (attribute, threshold) not in data.disclosed_thresholds:
        return "≈" + format_exact(float(f"{threshold:.{REDACTED_DIGITS}g}"))
    for precision in range(digits, _EXACT_DIGITS + 1):
        rounded = float(f"{threshold:.{precision}g}")
        if rounded == threshold:
            break
        indices = get_sorted_column(data, attribute).searchsorted([rounded, threshold], side="right")
        if indices[0] == indices[1]:
            break
    return format_exact(rounded)


def format_exact(number: float) -> str:
    """Return the shortest text that parses back to `number`."""
    text = repr(float(number) + 0.0)
    if 1e-7 <= abs(number) < 1e-4:  # `repr` has an exponent here
        return np.format_float_positional(number)
    return text.removesuffix(".0")

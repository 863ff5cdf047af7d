"""Validation of single values in a saved model's JSON, and errors that give the value's path."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from explorer.data.dataset import Dataset
from explorer.engine.splits.thresholds import format_exact
from explorer.language import Message

TOLERANCE = 1e-5
_SAFE_DIGITS = 15  # significant digits of a threshold with no `printed` member: removes only floating-point noise


class InvalidJsonValueError(Exception):
    """The arguments are the JSON path of the invalid value, such as `nodes[3]`, and an optional explanation."""


@contextmanager
def locate_errors(json_path: str, explanation: Message | None = None) -> Iterator[None]:
    try:
        yield
    except LookupError, TypeError, ValueError, AttributeError, OverflowError:
        raise InvalidJsonValueError(json_path, explanation) from None


def check_condition(condition: object) -> None:
    if not condition:
        raise ValueError


def parse_number(value: Any, min_value: float, max_value: float) -> float:
    check_condition(type(value) in (int, float) and min_value <= value <= max_value and math.isfinite(value))
    return float(value)


def index_values(data: Dataset) -> list[dict[str, int]]:
    """Return, for each attribute, the index of each of its nominal values."""
    return [{value: index for index, value in enumerate(attribute.values or ())} for attribute in data.attributes]


def parse_group(operator: Any, value: Any, value_indices: dict[str, int]) -> tuple[int, ...]:
    """Return the ascending indices of the values in a condition with the operator `=` or `in`."""
    if operator == "=":
        return (value_indices[value],)
    check_condition(operator == "in" and isinstance(value, list | tuple) and value)
    return tuple(sorted(value_indices[name] for name in value))


def parse_threshold_texts(threshold: float, printed: Any) -> tuple[str, str]:
    if printed is None:
        rounded = float(f"{threshold:.{_SAFE_DIGITS}g}")
        printed = [rounded if math.isfinite(rounded) else threshold] * 2
    full, short = map(float, printed)
    check_condition(all(math.isclose(value, threshold, rel_tol=TOLERANCE) for value in (full, short)))
    return format_exact(full), format_exact(short)

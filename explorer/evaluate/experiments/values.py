"""The values that an experiment tries: the defaults, and the parser for a user's list."""

import re
from collections.abc import Sequence

import numpy as np

from explorer.data.dataset import Dataset
from explorer.engine.options import Option
from explorer.engine.prune.methods import LOSS
from explorer.engine.settings import OPTIONS, PRUNING_GROUP, Settings, get_setting_key
from explorer.engine.value_types import Cases
from explorer.errors import InputError
from explorer.language import NumericText, lazy, quote_text

type Values = Sequence[float | None]

# Repeats vary the seed.
SWEEP_SETTINGS = {
    name: option.label for name, option in OPTIONS.items() if option.value_type in (int, float) and name != "seed"
}
DEFAULT_PERCENTS = (5.0, 10.0, 20.0, 50.0, 100.0)
MAX_VALUES = 50

_PERCENT_OPTION = Option(
    lazy("Training cases used (%)"), lazy("Learning curve"), float, PRUNING_GROUP, minimum=0.01, maximum=100
)
_FIXED_DEFAULTS: dict[str, Values] = {
    "confidence": (0.0001, 0.001, 0.01, 0.05, 0.1, 0.15, 0.25, 0.35, 0.5),
    "significance": (0.001, 0.01, 0.05, 0.1, 0.25, 0.5),
    "validation_share": (0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7),
    "min_gain": (0, 0.001, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2),
    "max_depth": (0, 1, 2, 3, 4, 5, 6, 8, 10, None),
}
_POINT_COUNT = 10
_MAX_LEAVES = 20_000  # keeps the largest tree of a big table well inside the node limit
_NOT_SET = "none"
# A leading zero is rejected, so that 1,000 is not read as 1 and 0.
_NUMBER = re.compile(r"-?(?!0\d)(\d+\.?\d*|\.\d+)(e[-+]?\d+)?")
_RANGE = re.compile(r"(\d{1,10})\.\.(\d{1,10})")


def find_sweep_setting(name: str) -> str:
    """Return the field of `Settings` for `name`, which may be spelled as its flag is."""
    setting = name.strip().replace("-", "_")
    if setting not in SWEEP_SETTINGS:
        message = lazy("The setting to vary must be one of {names}, not {value}.")
        raise InputError(message.fill(names=", ".join(map(get_setting_key, SWEEP_SETTINGS)), value=repr(name)))
    return setting


def list_default_values(data: Dataset, settings: Settings, setting: str) -> Values:
    """Return ascending values of `setting` that suit `data`. No tree is grown."""
    weight = float(Cases.from_dataset(data).weights.sum()) or 1.0
    if setting in _FIXED_DEFAULTS:
        return check_values(_FIXED_DEFAULTS[setting], setting)
    if setting == "alpha":  # in cases for pruning by loss, and as a fraction of them for cost-complexity pruning
        unit = 1 if settings.method is LOSS else weight
        series = np.geomspace(0.5, max(weight / 4, 1), _POINT_COUNT)
        return check_values([float(f"{cases / unit:.1g}") for cases in series], setting)
    weight = min(weight, OPTIONS[setting].maximum)  # the other settings are numbers of cases
    series = np.geomspace(max(1, weight / _MAX_LEAVES), max(1, weight / 3), _POINT_COUNT)
    return check_values(series.round().tolist(), setting)


def check_values(values: Values, setting: str | None) -> Values:
    """Return the distinct `values` of `setting`, ascending with None last. With no `setting` they are percentages."""
    option = OPTIONS[setting] if setting else _PERCENT_OPTION
    for value in values:
        if not option.is_valid(value):
            raise _create_value_error(option, format_values([value]))
    if not 0 < len(set(values)) <= MAX_VALUES:
        raise _create_count_error(len(set(values)))
    numbers = sorted({option.value_type(value) for value in values if value is not None})
    return (*numbers, None) if None in values else tuple(numbers)


def parse_values(text: str, setting: str | None) -> Values:
    """Parse a list such as `0..4, 10, none` for `setting`, or a list of percentages if `setting` is None."""
    values: list[float | None] = []
    for token in re.findall(r"[^\s,;，、]+", text):
        word = token.lower() if setting else token.removesuffix("%")
        if word == _NOT_SET:
            values.append(None)
        elif _NUMBER.fullmatch(word):
            values.append(float(word))
        elif (bounds := _RANGE.fullmatch(word)) and (integers := range(int(bounds[1]), int(bounds[2]) + 1)):
            if len(integers) > MAX_VALUES:
                raise _create_count_error(len(integers))
            values += integers
        else:
            message = lazy("{value} is not a number. Write the values like 0.1, 0.25 or 1..5, 1000.")
            raise InputError(message.fill(value=quote_text(token)))
    return check_values(values, setting)


def format_values(values: Values) -> str:
    """The inverse of `parse_values`."""
    return NumericText(", ".join(_NOT_SET if value is None else f"{value:.15g}" for value in values))


def _create_value_error(option: Option, value: str) -> InputError:
    message = lazy("{name} must be {expected}, not {value}.")
    return InputError(message.fill(name=option.label, expected=option.expected_text, value=value))


def _create_count_error(count: int) -> InputError:
    return InputError(lazy("Give from 1 to {limit} values, not {count}.", limit=MAX_VALUES, count=count))

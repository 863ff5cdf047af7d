"""The keys and parsers of link parameters. A parser raises KeyError, ValueError or TypeError on invalid text."""

import json
import math
from collections.abc import Callable, Collection
from typing import Any, NamedTuple

from explorer.data.binning import Binning, parse_binning
from explorer.engine.force import MAX_FORCED, ForcedChoice
from explorer.engine.serialization import SETTING_KEYS
from explorer.engine.settings import Settings
from explorer.engine.tree import Condition
from explorer.evaluate.experiments.values import SWEEP_SETTINGS

type Parser = Callable[[str], Any]

_FLAGS = {"1": True, "true": True, "0": False, "false": False}


class LinkParameter(NamedTuple):
    """Annotates a field of View. Without `parse`, `key` is used in a saved page's address only."""

    key: str
    parse: Parser | None = None


def require_valid(value: Any, is_valid: object) -> Any:
    if not is_valid:
        raise ValueError(value)
    return value


def make_choice_parser(choices: Collection[str], **aliases: str) -> Parser:
    return ({choice: choice for choice in choices} | aliases).__getitem__


def make_range_parser(low: int, high: int) -> Parser:
    return lambda text: require_valid(int(text), low <= parse_count(text) <= high)


def parse_flag(text: str) -> bool:
    return _FLAGS[text.lower()]


def parse_count(text: str) -> int:
    return int(require_valid(text, text.isdecimal()))


def parse_number(text: str) -> float:
    return float(_require_scalar(float(text)))


def _parse_json(text: str) -> Any:
    value = json.loads(text)
    json.dumps(value, ensure_ascii=False).encode()  # rejects a lone surrogate, such as \ud800
    return value


def _require_scalar(value: object) -> Any:
    is_number = isinstance(value, int | float) and math.isfinite(value)
    return require_valid(value, is_number or value is None or isinstance(value, str))


def parse_strings(text: str) -> tuple[str, ...]:
    values = _parse_json(text) if text.startswith("[") else [text]
    return tuple(require_valid(values, all(isinstance(value, str) for value in values)))


def parse_bins(text: str) -> tuple[Binning, ...]:
    return tuple(map(parse_binning, parse_strings(text)))


def parse_setting_changes(text: str) -> dict[str, Any]:
    changes = {SETTING_FIELDS[key]: value for key, value in dict(_parse_json(text)).items()}
    settings = Settings().replace(**changes)  # validates and normalizes the values
    return {name: getattr(settings, name) for name in changes}


def parse_sweep_setting(text: str) -> str:
    return str(require_valid(SETTING_FIELDS[text], SETTING_FIELDS[text] in SWEEP_SETTINGS))


def _require_values(values: object) -> tuple[str, ...]:
    return tuple(require_valid(values, isinstance(values, list) and all(isinstance(value, str) for value in values)))


def _parse_condition(attribute: object, operator: object, value: object) -> Condition:
    parsed_value = _require_values(value) if operator == "in" else _require_scalar(value)
    return Condition(_require_scalar(attribute), _require_scalar(operator), parsed_value)


def parse_forced(text: str) -> tuple[ForcedChoice, ...]:
    choices = _parse_json(text)
    return tuple(
        ForcedChoice(
            tuple(_parse_condition(*condition) for condition in path),
            _require_scalar(attribute),
            tuple(map(_require_values, cut)) if isinstance(cut, list) else _require_scalar(cut),
        )
        for path, attribute, cut in require_valid(choices, len(choices) <= MAX_FORCED)
    )


def parse_case(text: str) -> dict[str, str]:
    return {name: str(_require_scalar(value)) for name, value in dict(_parse_json(text)).items()}


# Key -> field of Settings. The field's Option gives its type.
SETTING_FIELDS = {key.replace("_", "-"): key for key in SETTING_KEYS}
# Key -> field of Roles, and its parser.
ROLE_FIELDS: dict[str, tuple[str, Parser]] = {
    "target": ("target", str),
    "ignore": ("ignore", parse_strings),
    "keep": ("keep", parse_strings),
    "nominal": ("nominal", parse_strings),
    "numeric": ("numeric", parse_strings),
    "order": ("order", parse_strings),
    "missing": ("missing", parse_strings),
    "exact": ("exact", parse_strings),
    "decimal": ("decimal", make_choice_parser((".", ","))),
    "weight": ("weight", str),
    "all-nominal": ("all_nominal", parse_flag),
    "bins": ("bins", parse_bins),
    "date-parts": ("date_parts", parse_strings),
    "day-first": ("day_first", parse_strings),
    "month-first": ("month_first", parse_strings),
}

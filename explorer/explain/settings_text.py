"""Settings as readable text."""

from typing import Any

from explorer.data.dataset import Dataset
from explorer.engine.settings import (
    DEFAULT_VALIDATION_SHARE,
    OPTIONS,
    PRESET_TITLES,
    PRESETS,
    Settings,
    get_setting_key,
)
from explorer.engine.tree import Tree
from explorer.language import format_list, localize_numbers, to_display_text, tr

_MAX_LISTED_FACTORS = 10


def _format_number(value: float) -> str:
    """In full and ungrouped, as it would be typed."""
    return localize_numbers(str(value))


def format_validation_share(share: float) -> str:
    return "1/3" if share == DEFAULT_VALIDATION_SHARE else _format_number(share)


def _format_class_weight(class_weight: str | tuple[tuple[str, float], ...]) -> str:
    if isinstance(class_weight, str):
        return tr("balanced")
    return str(
        format_list(
            (f"{to_display_text(name)} × {_format_number(factor)}" for name, factor in class_weight),
            _MAX_LISTED_FACTORS,
        )
    )


def format_class_factors(tree: Tree) -> str:
    """Format the factors that `tree` was grown with as `late × 6.25 and on time × 0.5435`."""
    factors = (float(f"{factor:.4g}") for factor in tree.class_factors)
    return _format_class_weight(tuple(zip(tree.data.classes, factors, strict=True)))


def describe_class_factors(tree: Tree) -> str:
    """State the factors behind the weights of `tree`. Return "" if it has none."""
    if not tree.has_class_factors:
        return ""
    return tr("Weights include the class factors: {factors}.", factors=format_class_factors(tree))


def get_total_heading(data: Dataset) -> str:
    """Return the heading of a column of total weights, which are numbers of cases unless `data` has class factors."""
    return tr("Case count") if data.class_factors is None else tr("Weight")


def _format_setting(name: str, value: Any) -> str:
    option = OPTIONS[name]
    if option.value_type is bool:
        return tr("{setting}: on", setting=option.label) if value else tr("{setting}: off", setting=option.label)
    if value is None:
        return tr("{setting}: not set", setting=option.label)
    text = _format_class_weight(value) if name == "class_weight" else option.choices.get(value) or _format_number(value)
    return tr("{setting}: {value}", setting=option.label, value=text)


def _find_nearest_preset(settings: Settings) -> str:
    return min(PRESETS, key=lambda name: len(settings.diff_from(PRESETS[name])))


def format_setting_flags(settings: Settings) -> str:
    """Return the command-line flags that select `settings`, which must have no `class_weight`."""
    preset = _find_nearest_preset(settings)
    flags = [f"--preset {preset}"]
    for name, value in settings.diff_from(PRESETS[preset]).items():
        key = get_setting_key(name)
        if isinstance(value, bool):
            flags.append(f"--{key}" if value else f"--no-{key}")
        else:
            flags.append(f"--{key} {value}")
    return " ".join(flags)


def format_settings(settings: Settings) -> str:
    """Name the nearest preset and the settings that differ from it."""
    preset = _find_nearest_preset(settings)
    text = str(PRESET_TITLES[preset])
    for change in settings.diff_from(PRESETS[preset]).items():
        text = tr("{settings}; {next_setting}", settings=text, next_setting=_format_setting(*change))
    return text

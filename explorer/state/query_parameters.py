"""Conversion between a View and URL query parameters. Links are kept on slides, so a key never changes meaning.

The keys are View's `LinkParameter` annotations, and SETTING_FIELDS and ROLE_FIELDS in parameter_parsers.py.
"""

import json
from collections.abc import Iterable, Mapping
from dataclasses import replace

from explorer.data.binning import format_binning
from explorer.data.table import DEFAULT_ROLES
from explorer.engine.options import BALANCED
from explorer.engine.settings import OPTIONS, PRESETS, get_default_method
from explorer.state.named_tables import get_default_preset, get_default_settings, is_shareable
from explorer.state.pages import PAGES
from explorer.state.parameter_parsers import ROLE_FIELDS, SETTING_FIELDS, parse_flag, require_valid
from explorer.state.view import VIEW_FIELDS, View

VERSION = "1"
_STREAMLIT_KEYS = ("embed", "embed_options")
_DEFAULT_VIEW = View()
# Values of the legacy `details` parameter, mapped to those of `panel`.
_PANEL_BY_DETAILS = {
    "arithmetic": "arithmetic",
    "pseudocode": "arithmetic",
    "cases": "weights",
    "cuts": "cut",
    "forced": "attribute",
}
_PAGE_KEYS = tuple(key for page in PAGES.values() for key in page.parameter_keys)
_COMMON_KEYS = tuple(key for key, (_, parse) in VIEW_FIELDS.items() if parse and key not in _PAGE_KEYS)
_SETTING_KEYS = {name: key for key, name in SETTING_FIELDS.items()}


def _format_value(value: object) -> str:
    if isinstance(value, tuple | dict):
        return json.dumps(value, ensure_ascii=False, separators=(",", ":"))
    return str(int(value) if isinstance(value, bool) else value)


def _get_changed_values(value: object, default: object, names: Mapping[str, str]) -> dict[str, object]:
    """The fields of `value` that differ from those of `default`. `names` maps each key to its field name."""
    return {key: getattr(value, name) for key, name in names.items() if getattr(value, name) != getattr(default, name)}


def _build_parameters(view: View, page_keys: Iterable[str], step_key: str | None = None) -> dict[str, str]:
    """Return the parameters that differ from the defaults. `step_key` is written as `step`."""
    default_view = replace(_DEFAULT_VIEW, method=get_default_method(view.preset))
    values = {
        "preset": view.preset,
        **_get_changed_values(view.settings, PRESETS[view.preset], SETTING_FIELDS),
        **_get_changed_values(view.roles, DEFAULT_ROLES, {key: name for key, (name, _) in ROLE_FIELDS.items()}),
        **_get_changed_values(view, default_view, {key: VIEW_FIELDS[key][0] for key in (*page_keys, *_COMMON_KEYS)}),
    }
    if view.settings.method:  # `prune` already names the method
        values.pop("method", None)
    if "bins" in values:
        values["bins"] = tuple(map(format_binning, view.roles.bins))
    if "vary" in values and view.sweep_setting:
        values["vary"] = _SETTING_KEYS[view.sweep_setting]
    if "versus-changes" in values:
        values["versus-changes"] = {_SETTING_KEYS[name]: value for name, value in view.versus_changes.items()}
    return {"step" if key == step_key else key: _format_value(value) for key, value in values.items()}


def build_link_parameters(view: View, page: str) -> dict[str, str]:
    """Return no parameters for a user's table, since they could quote its data."""
    if not is_shareable(view.table):
        return {}
    spec = PAGES[page]
    return {"v": VERSION, "table": view.table} | _build_parameters(view, spec.parameter_keys, spec.step_key)


def build_all_parameters(view: View) -> dict[str, str]:
    """Return the parameters of every page, for saved work, which stores the table key separately."""
    return _build_parameters(view, _PAGE_KEYS)


def _parse_setting(name: str, text: str) -> object:
    value_type = OPTIONS[name].value_type
    if value_type is tuple:
        return text if text == BALANCED else json.loads(text)
    return parse_flag(text) if value_type is bool else value_type(text)


def _apply_parameter(view: View, key: str, text: str) -> None:
    if key == "table":
        view.table, view.preset = require_valid(text, is_shareable(text)), get_default_preset(text)
        view.settings, view.method = get_default_settings(text), get_default_method(view.preset)
    elif key == "preset":
        view.settings, view.preset, view.method = PRESETS[text], text, get_default_method(text)
    elif name := SETTING_FIELDS.get(key):
        view.settings = view.settings.replace(**{name: _parse_setting(name, text)})
    elif key in ROLE_FIELDS:
        name, parse_role = ROLE_FIELDS[key]
        view.roles = replace(view.roles, **{name: parse_role(text)})
    elif key == "details":
        view.panel = _PANEL_BY_DETAILS[text]
    elif key == "v":
        require_valid(text, text == VERSION)
    elif key not in _STREAMLIT_KEYS:
        name, parse = VIEW_FIELDS[key]
        setattr(view, name, require_valid(parse, parse)(text))


def parse_link_parameters(parameters: Mapping[str, str], page: str | None = None) -> tuple[View, list[str]]:
    """Return the view, and each invalid parameter as "key=value"."""
    view, ignored = View(), []
    step_key = (page in PAGES and PAGES[page].step_key) or "step"
    # `table` resets the preset and `preset` resets the settings, so they come first. `panel` overrides `details`.
    for key in sorted(parameters, key=lambda key: (key != "table", key != "preset", key != "details")):
        try:
            _apply_parameter(view, step_key if key == "step" else key, parameters[key])
        except KeyError, ValueError, TypeError, OverflowError, RecursionError:
            ignored.append(f"{key}={parameters[key][:60]}")
    return view, ignored

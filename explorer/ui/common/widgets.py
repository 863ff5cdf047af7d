"""Streamlit widgets bound to values stored outside them, which therefore survive a change of page."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import streamlit as st

from explorer.engine.settings import DEFAULT_VALIDATION_SHARE, OPTIONS, Settings
from explorer.errors import InputError
from explorer.explain.class_rates import get_class_of_interest, use_class_of_interest
from explorer.explain.formatting import get_digits, use_digits
from explorer.explain.settings_text import format_validation_share
from explorer.language import Text, get_language, localize_numbers, to_display_text, tr, use_language
from explorer.state.view import TABS
from explorer.ui.common.typed_numbers import parse_typed_number
from explorer.ui.session.context import get_session, with_session_language
from explorer.ui.session.session import Session
from explorer.ui.streamlit_internals import Container

_VALIDATION_SHARES = (DEFAULT_VALIDATION_SHARE, *(percent / 100 for percent in range(5, 95, 5)))


def bind_widget[Value](key: str, value: Value, on_change: Callable[[Value], object]) -> dict[str, Any]:
    """Return keyword arguments that make a widget display `value` and call `on_change` with each new value."""
    # The value is sent again when the language changes, since the browser stores a selected option as its title,
    # and when the page changes, since Streamlit then creates a new widget for the same key.
    contexts, context = st.session_state.setdefault("widget-contexts", {}), (get_language().code, get_session().page)
    if key not in st.session_state or st.session_state[key] != value or contexts.get(key) != context:
        st.session_state[key], contexts[key] = value, context
    return {"key": key, "on_change": with_session_language(lambda: on_change(st.session_state[key]))}


def bind_attribute(key: str, owner: object, name: str) -> dict[str, Any]:
    return bind_widget(key, getattr(owner, name), partial(setattr, owner, name))


def bind_view_field(session: Session, name: str) -> dict[str, Any]:
    return bind_attribute(f"view-{name}", session.view, name)


def render_selectbox(label: Text, titles: Mapping[Any, Text], **arguments: Any) -> Any:
    """The selectbox's value is a key of `titles`."""
    labels = {key: to_display_text(title) for key, title in titles.items()}
    return st.selectbox(str(label), list(labels), format_func=labels.__getitem__, **arguments)


def render_select_slider(
    label: str, values: list[float], format_value: Callable[[float], str], **arguments: Any
) -> None:
    # Streamlit also calls `format_func` where the session's language is not active.
    labels = {value: format_value(value) for value in values}
    st.select_slider(label, values, format_func=labels.__getitem__, **arguments)


def render_integer_input(
    label: str, key: str, owner: object, name: str, low: int, high: int, width: int = 140, default: int | None = None
) -> None:
    """Edit the attribute `name` of `owner`, displaying `default` while it is None. A cleared input reverts."""
    value = default if getattr(owner, name) is None else getattr(owner, name)
    binding = bind_widget(key, value, lambda number: None if number is None else setattr(owner, name, number))
    st.number_input(label, low, high, None, width=width, **binding)


def render_float_input(
    label: str, key: str, value: float | None, on_change: Callable[[float | None], object], **arguments: Any
) -> None:
    """`arguments` are those of `st.number_input`. A cleared input calls `on_change` with None."""
    if not get_language().has_decimal_comma:
        st.number_input(label, value=None, **bind_widget(key, value, on_change), **arguments)
        return

    def apply_text(text: str) -> None:
        try:
            on_change(parse_typed_number(text))
        except InputError as error:
            get_session().notices.add_error(error)

    # A number input follows the browser's locale, not the page's, and may drop the comma: 22,5 becomes 225.
    text = "" if value is None else localize_numbers(arguments["format"] % value)
    arguments = {name: arguments[name] for name in arguments.keys() - {"min_value", "max_value", "step", "format"}}
    st.text_input(label, autocomplete="off", **bind_widget(key, text, apply_text), **arguments)


def render_setting(
    name: str, settings: Settings, on_change: Callable[..., object], key_prefix: str, **arguments: Any
) -> None:
    """Render the widget that suits `OPTIONS[name]`. `on_change` gets a valid new value as the keyword `name`."""
    option, value = OPTIONS[name], getattr(settings, name)

    def apply_if_valid(new_value: object) -> None:
        if option.is_valid(new_value):
            on_change(**{name: new_value})
        elif new_value is not None:  # a cleared number reverts without an error
            get_session().notices.add_error(option.create_error(str(option.label), new_value))

    label, key, arguments["help"] = str(option.label), f"{key_prefix}-{name}", str(option.help)
    high = None if option.maximum == float("inf") else option.value_type(option.maximum)
    if option.value_type is float and name != "validation_share":
        defaults = {"step": 0.05 if high else 0.005, "format": "%g", "placeholder": tr("Not set")}
        limits = {"min_value": float(option.minimum), "max_value": high}
        render_float_input(label, key, value, apply_if_valid, **defaults | limits | arguments)
        return
    arguments |= bind_widget(key, value, apply_if_valid)
    if option.choices:
        render_selectbox(label, option.choices, **arguments)
    elif option.value_type is bool:
        st.toggle(label, **arguments)
    elif name == "validation_share":  # a number input could neither display nor restore exactly 1/3
        render_select_slider(label, sorted({*_VALIDATION_SHARES, value}), format_validation_share, **arguments)
    else:
        st.number_input(label, int(option.minimum), high, None, placeholder=tr("Not set"), **arguments)


def render_session_setting(session: Session, name: str, key_prefix: str, **arguments: Any) -> None:
    render_setting(name, session.view.settings, session.change_settings, key_prefix, **arguments)


def render_download_button(
    label: Text, file_name: str, build_content: Callable[[], bytes | str], mime: str, **arguments: Any
) -> None:
    """`build_content` runs on another thread at the click, and cannot access the session."""
    language, digits, class_of_interest = get_language(), get_digits(), get_class_of_interest()

    def build_in_context() -> bytes | str:
        with use_language(language), use_digits(digits), use_class_of_interest(class_of_interest):
            return build_content()

    arguments.setdefault("key", f"download-{file_name}")
    st.download_button(str(label), build_in_context, file_name, mime, on_click="ignore", **arguments)


def render_pagination(key: str, item_count: int, page_size: int) -> slice:
    """Return the slice of items on the selected page. The selector is omitted if they fit on one page."""
    page_count = -(-item_count // page_size)
    if page_count <= 1:
        return slice(0, item_count)
    page = st.pagination(page_count, key=f"{key}-of-{page_count}")
    return slice((page - 1) * page_size, page * page_size)


def render_tabs(session: Session, name: str) -> tuple[str, Container]:
    """Render `TABS[name]`. Return the key and container of the open tab, the only one that needs content."""
    keys, titles = list(TABS[name]), [str(title) for title in TABS[name].values()]
    index = keys.index(getattr(session.view, name))

    def on_select(title: str) -> None:  # Streamlit identifies a tab only by its title
        setattr(session.view, name, keys[titles.index(title)])

    return keys[index], st.tabs(titles, **bind_widget(name, titles[index], on_select))[index]


def render_chart(figure: object, alt: Text, **arguments: Any) -> None:
    with st.container(key="chart", height=400, border=False):  # the style sheet fits it to the window
        st.plotly_chart(figure, height="stretch", config={"displayModeBar": False}, alt=str(alt), **arguments)

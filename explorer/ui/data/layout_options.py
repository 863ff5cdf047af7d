"""Controls that override the detected layout of a file: sheet, header, row range and encoding."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import streamlit as st

from explorer.data.table import Layout
from explorer.language import Text, lazy, tr
from explorer.ui.common.widgets import bind_widget, render_selectbox

_ENCODINGS: dict[str, Text] = {
    "UTF-8": "UTF-8",
    "Windows-1252": lazy("Western European (Windows-1252)"),
    "Windows-1250": lazy("Central European (Windows-1250)"),
    "GB18030": lazy("Simplified Chinese (GBK)"),
    "Big5": lazy("Traditional Chinese (Big5)"),
    "CP932": lazy("Japanese (Shift JIS)"),
    "CP949": lazy("Korean (EUC-KR)"),
    "Windows-1251": lazy("Cyrillic (Windows-1251)"),
    "Windows-1253": lazy("Greek (Windows-1253)"),
    "Windows-1254": lazy("Turkish (Windows-1254)"),
    "Windows-1255": lazy("Hebrew (Windows-1255)"),
    "Windows-1256": lazy("Arabic (Windows-1256)"),
    "Windows-1257": lazy("Baltic (Windows-1257)"),
    "cp1258": lazy("Vietnamese (Windows-1258)"),
    "CP874": lazy("Thai (Windows-874)"),
    "mac-roman": lazy("Western, from an old Mac"),
    "cp850": lazy("Western, from DOS"),
    "UTF-16": "UTF-16",
}
_ROW_HELP = lazy("As a spreadsheet numbers the rows. Clear it to have it found for you.")


def render_sheet_selector(
    key_prefix: str, sheets: Sequence[str], sheet: str | None, on_change: Callable[[Layout], object]
) -> None:
    if len(sheets) > 1:
        binding = bind_widget(f"{key_prefix}-sheet", sheet, lambda name: on_change(Layout(sheet=name)))
        st.selectbox(tr("Sheet"), sheets, width=260, **binding)


def render_layout_controls(
    key_prefix: str, user_layout: Layout, detected_layout: Layout, on_change: Callable[[Layout], object]
) -> None:
    """Display `detected_layout` where `user_layout` is unset. A control changes only its own field of `user_layout`."""

    def bind_field(name: str) -> dict[str, Any]:
        value = getattr(user_layout, name) if getattr(user_layout, name) is not None else getattr(detected_layout, name)
        return bind_widget(
            f"{key_prefix}-{name}", value, lambda value: on_change(replace(user_layout, **{name: value}))
        )

    if detected_layout.header is not None:
        st.toggle(tr("The first row names the columns"), **bind_field("header"))
    with st.container(horizontal=True):
        if detected_layout.header is not None:
            row_input: dict[str, Any] = {"min_value": 1, "value": None, "placeholder": tr("Automatic"), "width": 175}
            first_row_label = tr("Header row in the file") if detected_layout.header else tr("First row in the file")
            st.number_input(first_row_label, help=str(_ROW_HELP), **row_input, **bind_field("header_row"))
            st.number_input(tr("Last row in the file"), help=str(_ROW_HELP), **row_input, **bind_field("last_row"))
        if not detected_layout.sheet:
            encoding = user_layout.encoding or detected_layout.encoding
            titles = _ENCODINGS | ({encoding: encoding} if encoding and encoding not in _ENCODINGS else {})
            binding = bind_field("encoding")
            render_selectbox(tr("Text encoding"), titles, index=None, placeholder=tr("Automatic"), width=350, **binding)

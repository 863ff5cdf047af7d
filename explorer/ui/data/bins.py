"""The bin editor, and the offer to bin a numeric class."""

import re
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from explorer.data.binning import MAX_BINS, Binning
from explorer.data.columns.bins import read_numbers
from explorer.data.derivations import format_edge
from explorer.data.prepare import NumericClassError
from explorer.data.table import Roles
from explorer.errors import InputError
from explorer.language import Text, lazy, localize_numbers, quote_text, tr
from explorer.render.data.bins import render_bins_screen
from explorer.render.html.markup import build_tag
from explorer.ui.common.components import render_markup, render_message
from explorer.ui.common.typed_numbers import delocalize_numbers
from explorer.ui.common.widgets import bind_widget, render_selectbox
from explorer.ui.data.roles import apply_roles, reassign_column
from explorer.ui.session import results
from explorer.ui.session.session import Session
from explorer.ui.session.table_inputs import BinEditor

_METHODS = {"edges": lazy("Your own edges"), "width": lazy("Equal width"), "frequency": lazy("Equal frequency")}
# A leading zero is rejected, so that 1,000 is not read as 1 and 0.
_EDGE = re.compile(r"[-+]?(?!0\d)(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?")


def add_binning(roles: Roles, name: str, binning: Binning | None = None) -> Roles:
    """Return `roles` with the column `name` binned. By default it keeps its bins, or is cut at its median."""
    binning = binning or roles.get_binning(name) or Binning(name, "frequency", count=2)
    roles = reassign_column(roles, name)
    return replace(roles, bins=(*roles.bins, binning))


def open_bin_editor(session: Session, name: str, roles: Roles) -> None:
    """Bin the column `name`, starting from `roles`."""
    try:
        apply_roles(session, add_binning(roles, name))
        session.inputs.bin_editor = BinEditor(name)
    except InputError as error:
        session.notices.add_error(error)


def render_bins_offer(text: Text, on_click: Callable[[], None]) -> None:
    with st.container(key="bins-offer", horizontal=True, vertical_alignment="center"):
        render_message(text)
        st.button(tr("Bin it as the class"), on_click=on_click)


def render_numeric_class_error(session: Session, error: NumericClassError) -> None:
    def bin_class() -> None:
        open_bin_editor(session, error.column, session.view.roles)
        session.next_page = "data"

    render_bins_offer(error.message, bin_class)


def _parse_edges(text: str) -> tuple[float, ...]:
    tokens = re.findall(r"[^\s,;，、]+", delocalize_numbers(text).replace("−", "-"))
    if invalid_token := next((token for token in tokens if not _EDGE.fullmatch(token)), None):
        message = lazy("{value} is not a number. Write the edges like 0.5, 60, 1000.")
        raise InputError(message.fill(value=quote_text(invalid_token)))
    if not tokens:
        raise InputError(lazy("Give at least one edge."))
    return tuple(sorted(map(float, tokens)))


def _parse_names(text: str) -> tuple[str, ...]:
    return tuple(name.strip() for name in re.split("[,，、]", text)) if text.strip() else ()


def _apply_inputs(session: Session, editor: BinEditor, binning: Binning, **changes: Any) -> None:
    """Apply `changes` and the text of `editor` to `binning`. Invalid text stays in its input, with an error."""

    def apply_binning(new_binning: Binning) -> None:
        apply_roles(session, add_binning(session.view.roles, editor.column, new_binning))

    editor.error = None
    try:
        if editor.edges_text is not None:
            changes = {"method": "edges", "edges": _parse_edges(editor.edges_text), "count": 0}
        changed = replace(binning, **changes)
        names = binning.names if editor.names_text is None else _parse_names(editor.names_text)
        # New edges take effect even while the names do not match their number.
        if changed != binning:
            apply_binning(replace(changed, names=()))
        editor.edges_text = None
        if names or binning.names:
            editor.names_text = editor.names_text or ", ".join(names)
            apply_binning(replace(changed, names=names))
        editor.names_text = None
    except InputError as error:
        editor.error = error.message


def _render_inputs(session: Session, editor: BinEditor, binning: Binning, edges: tuple[float, ...]) -> None:
    def set_text(field: str, text: str) -> None:
        setattr(editor, field, text)
        _apply_inputs(session, editor, get_binning())

    def set_method(method: str, count: int | None) -> None:
        editor.edges_text = None
        changes = {"edges": edges, "count": 0} if method == "edges" else {"edges": (), "count": count or 2}
        _apply_inputs(session, editor, get_binning(), method=method, **changes)

    def get_binning() -> Binning:  # one rerun can call two callbacks
        return session.view.roles.get_binning(editor.column) or binning

    count = binning.count or len(edges) + 1
    edges_text = (
        localize_numbers(", ".join(map(format_edge, edges))) if editor.edges_text is None else editor.edges_text
    )
    names_text = ", ".join(binning.names) if editor.names_text is None else editor.names_text
    with st.container(key="bin-inputs", horizontal=True):
        binding = bind_widget("bin-edges", edges_text, partial(set_text, "edges_text"))
        help_text = tr("Separate the edges with commas. A value on an edge is in the lower bin.")
        st.text_input(tr("Edges"), help=help_text, autocomplete="off", **binding)
        binding = bind_widget("bin-names", names_text, partial(set_text, "names_text"))
        st.text_input(tr("Names (optional)"), placeholder=tr("low, high"), autocomplete="off", **binding)
        binding = bind_widget("bin-method", binning.method, partial(set_method, count=count))
        render_selectbox(tr("Method"), _METHODS, **binding)
        binding = bind_widget("bin-count", count, partial(set_method, binning.method))
        st.number_input(tr("Number of bins"), 2, MAX_BINS, disabled=binning.method == "edges", **binding)


def render_bin_editor(session: Session) -> bool:
    """Return whether the editor is open."""
    editor, table, roles = session.inputs.bin_editor, session.source.table, session.view.roles
    if not (editor and (binning := roles.get_binning(editor.column))):
        return False
    column = results.get_prepared_table(session).columns[table.names.index(editor.column)]
    assert column.bins
    title = lazy("Bins of the class, {name}") if column.role == "class" else lazy("Bins of {name}")
    with st.container(key="bin-title", horizontal=True, vertical_alignment="center"):
        st.html(build_tag("b", title.fill(name=quote_text(column.name))))
        st.button(tr("Done"), type="primary", on_click=setattr, args=[session.inputs, "bin_editor", None])
    _render_inputs(session, editor, binning, column.bins.edges)
    with st.container():  # always present, so that the histogram is not remounted
        if editor.error:
            render_message(editor.error, "error")
    render_markup("bins", render_bins_screen(column, read_numbers(table, column.name, roles)))
    return True

"""The current table's description, column roles and reading options."""

from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from explorer.data.catalogue import CATALOGUE
from explorer.data.prepare import find_class_candidates, prepare_table, resolve_class_column, suggest_class_column
from explorer.data.table import Layout, Roles, Table
from explorer.errors import InputError
from explorer.language import Text, lazy, tr
from explorer.state.history import EditHistory
from explorer.state.named_tables import apply_bundled_roles, is_shareable, load_source
from explorer.state.snapshot import get_original_key
from explorer.ui.common.components import render_caption
from explorer.ui.common.uploads import read_uploaded_table
from explorer.ui.common.widgets import bind_widget, render_selectbox
from explorer.ui.data.layout_options import render_layout_controls, render_sheet_selector
from explorer.ui.data.roles import apply_roles
from explorer.ui.session.editing import change_or_revert_source
from explorer.ui.session.session import Session

_DECIMALS = {"": lazy("As the file suggests"), ".": lazy("Point: 1.5"), ",": lazy("Comma: 1,5")}


def render_table_description(session: Session) -> None:
    texts: list[Text] = []
    if entry := CATALOGUE.get(get_original_key(session.view.table)):
        texts += [entry.teaches, tr("Credit: {credit}.", credit=entry.credit)]
    if not is_shareable(session.view.table):
        texts.append(tr("This table is yours alone, until you close this tab. Download › Save my work keeps it."))
    if texts:
        render_caption(*texts)


def change_roles(session: Session, **changes: Any) -> None:
    """Apply `changes` to the view's roles. If the result is invalid, queue an error notice and change nothing."""
    try:
        apply_roles(session, replace(session.view.roles, **changes))
    except InputError as error:
        session.notices.add_error(error)


def _remap_roles(roles: Roles, old_table: Table, new_table: Table) -> Roles:
    """Return `roles` with the column names of `old_table` replaced by the corresponding ones of `new_table`."""
    names = {name: name for name in old_table.names if name in new_table.names}
    if old_table.layout.sheet == new_table.layout.sheet and len(old_table.names) == len(new_table.names):
        names = dict(zip(old_table.names, new_table.names, strict=True))
    renamed = roles.rename_columns(names)
    target = names.get(resolve_class_column(old_table, roles)) or suggest_class_column(
        new_table, find_class_candidates(new_table, Roles(weight=renamed.weight))
    )
    return replace(renamed, target=target)


def _reread_table(session: Session, layout: Layout) -> None:
    key = get_original_key(session.view.table)
    try:
        table = apply_bundled_roles(key, read_uploaded_table(session.source.files, layout))
        roles = _remap_roles(session.view.roles, session.source.table, table)
        prepare_table(table, roles)
    except InputError as error:
        session.notices.add_error(error)
        return
    if is_shareable(key) and table.cells.equals(load_source(key).original.cells):
        table = load_source(key).original
    change_or_revert_source(session, original=table, table=table, layout=layout)
    session.view.roles = roles
    session.inputs.history, session.inputs.date_question = EditHistory(), None


def render_reading_options(session: Session) -> None:
    source, roles = session.source, session.view.roles
    table, is_edited = source.table, source.table is not source.original
    binding = bind_widget("markers", list(roles.missing), lambda texts: change_roles(session, missing=tuple(texts)))
    options = list(dict.fromkeys(Roles().missing + roles.missing))
    label = tr("These mean a missing value, as does an empty cell")
    st.multiselect(label, options, accept_new_options=True, **binding)
    binding = bind_widget("exact", list(roles.exact), lambda names: change_roles(session, exact=tuple(names)))
    label = tr("Keep spellings such as Yes and yes apart in")
    st.multiselect(label, table.names, placeholder=tr("No column"), **binding)
    if table.layout.header is not None:
        binding = bind_widget("decimal", roles.decimal or "", lambda mark: change_roles(session, decimal=mark or None))
        render_selectbox(tr("Decimal mark"), _DECIMALS, **binding)
    if is_edited:
        render_caption(tr("Reading the file another way would lose your edits, so reset them first."))
    else:
        render_sheet_selector("reading", table.sheets, table.layout.sheet, partial(_reread_table, session))
        render_layout_controls("reading", source.layout, table.layout, partial(_reread_table, session))

"""The Data page's row editor, its Blank cells tab and its tree preview."""

from collections.abc import Callable
from typing import Any

import pandas as pd
import streamlit as st

from explorer.data.columns.cells import Cells
from explorer.data.edit import (
    MAX_EDITABLE_CELLS,
    blank_cells_at_random,
    replace_cells,
    set_cell,
    to_frame,
    to_trimmed_frame,
)
from explorer.data.prepare import prepare_table
from explorer.data.table import Table
from explorer.data.write import to_csv
from explorer.errors import InputError
from explorer.language import tr
from explorer.render.data.columns import render_cell_toggles
from explorer.render.data.screen import render_preview_screen
from explorer.ui.common.components import render_caption, render_markup
from explorer.ui.common.downloads import build_file_stem
from explorer.ui.common.widgets import render_download_button, render_integer_input, render_pagination
from explorer.ui.session import results
from explorer.ui.session.editing import apply_edit, redo_edit, undo_edit
from explorer.ui.session.memory import charge_edited_table
from explorer.ui.session.session import Session

_CELLS_PER_PAGE, _BLANK_TAB_ROWS_PER_PAGE = 30_000, 20


def _try_edit(session: Session, edit: Callable[[Table], Table]) -> bool:
    """Apply `edit` and return True, or queue an error notice if the result cannot be learned from."""
    try:
        table = edit(session.source.table)
        charge_edited_table(table)
        prepare_table(table, session.view.roles)
    except InputError as error:
        session.notices.add_error(error)
        return False
    apply_edit(session, table)
    return True


def _apply_editor_changes(cells: pd.DataFrame, changes: dict[str, Any]) -> pd.DataFrame:
    cells = cells.copy()
    for row, values in changes["edited_rows"].items():
        for name, text in values.items():
            cells.loc[int(row), name] = text or ""
    added_rows = pd.DataFrame(changes["added_rows"], columns=cells.columns)
    added_rows.index += len(cells)
    return pd.concat([cells.drop(index=changes["deleted_rows"]), added_rows])


def render_rows_tab(session: Session) -> None:
    table = session.source.table
    if table.cell_count > MAX_EDITABLE_CELLS:
        page = render_pagination("rows-page", len(table.cells), max(10, min(1000, _CELLS_PER_PAGE // len(table.names))))
        st.dataframe(to_trimmed_frame(table, page).rename(index=lambda row: row + 1))
        render_caption(tr("Tables of up to {limit} cells can be edited here.", limit=MAX_EDITABLE_CELLS))
        return

    # st.data_editor resets if it is given its own output, so it keeps its initial cells.
    editor = session.inputs.editor
    if editor and editor[2] is table and editor[0] in st.session_state:
        key, initial_cells, _ = editor
    else:
        key, initial_cells = f"editor-{session.run_count}", to_trimmed_frame(table)
    session.inputs.editor = key, initial_cells, table

    def on_change() -> None:
        changes = st.session_state[key]
        is_applied = _try_edit(
            session, lambda table: replace_cells(table, _apply_editor_changes(initial_cells, changes))
        )
        # Notes refer to rows by number, so the editor is recreated to renumber them after a deletion.
        is_reusable = is_applied and not changes["deleted_rows"]
        session.inputs.editor = key, initial_cells, session.source.table if is_reusable else None

    with st.container(key="editor"):
        st.data_editor(
            initial_cells.set_axis(pd.RangeIndex(1, len(initial_cells) + 1)),
            key=key,
            on_change=on_change,
            num_rows="dynamic",
            hide_index=False,
            disabled=["_index"],
            row_height=30,
            height=min(30 * len(initial_cells) + 70, 520),
            placeholder="",
        )
    render_caption(tr("Double-click a cell to change it. Type in the last row to add one; tick a row to delete it."))


def render_blank_cells_tab(session: Session) -> None:
    table, roles, inputs = session.source.table, session.view.roles, session.inputs

    def toggle_cell(cell: str) -> None:
        row, column_index = map(int, cell.split(":"))
        # A blanked cell can be restored only until the table is edited in another way.
        name, blanked_texts = table.names[column_index], inputs.blanked_cells.get(table, {})
        text = to_trimmed_frame(table, slice(row, row + 1))[name].iloc[0]
        new_text = "" if text else blanked_texts.get((row, name), "")
        if _try_edit(session, lambda table: set_cell(table, row, name, new_text)):
            inputs.blanked_cells = {session.source.table: blanked_texts | {(row, name): text}}

    def blank_random_cells() -> None:
        names = [attribute.name for attribute in results.get_dataset(session).attributes]
        percent, seed = inputs.blank_percent, inputs.blank_seed
        _try_edit(session, lambda table: blank_cells_at_random(table, names, percent, seed, roles))

    with st.container(horizontal=True, vertical_alignment="bottom"):
        render_integer_input(tr("Share of the cells, %"), "blank-percent", inputs, "blank_percent", 1, 100, width=170)
        render_integer_input(tr("Seed"), "blank-seed", inputs, "blank_seed", 0, 2**31 - 1, width=130)
        st.button(tr("Remove values at random"), on_click=blank_random_cells)
    if table.cell_count <= MAX_EDITABLE_CELLS:
        render_caption(tr("Or click a cell to make its value missing, and again to put it back."))
        page = render_pagination("blank-page", len(table.cells), _BLANK_TAB_ROWS_PER_PAGE)
        displayed_cells = to_trimmed_frame(table, page).iloc[:, :100]
        markers = [Cells(table, name, roles).marker_counts for name in displayed_cells.columns]
        render_markup("cell-toggles", render_cell_toggles(displayed_cells, markers), actions={"cell": toggle_cell})


def render_edit_buttons(session: Session) -> None:
    table, original = session.source.table, session.source.original
    label, file_name = tr("Download the table"), f"{build_file_stem(session)}.csv"
    with st.container(horizontal=True):
        # A fixed key: the first edit changes the file name, and a button keyed by that would lose the click.
        render_download_button(label, file_name, lambda: to_csv(to_frame(table)), "text/csv", key="save-table")
        st.button(tr("Undo"), on_click=undo_edit, args=[session], disabled=not session.inputs.history.undo_stack)
        st.button(tr("Redo"), on_click=redo_edit, args=[session], disabled=not session.inputs.history.redo_stack)
        st.button(tr("Reset the edits"), on_click=apply_edit, args=[session, original], disabled=table is original)


def render_tree_preview(session: Session) -> None:
    render_markup("preview", render_preview_screen(results.get_grow_result(session)))

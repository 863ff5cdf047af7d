"""The Data page: select, upload, inspect and edit the table."""

import streamlit as st

from explorer.language import tr
from explorer.ui.common.components import render_notes
from explorer.ui.common.top_bar import render_presentation_buttons
from explorer.ui.common.widgets import render_tabs
from explorer.ui.data import bins, columns, dates, rows, source, table_import
from explorer.ui.session import results
from explorer.ui.session.context import get_session

TAB_RENDERERS = {
    "rows": rows.render_rows_tab,
    "blank": rows.render_blank_cells_tab,
    "columns": columns.render_columns_tab,
    "reading": source.render_reading_options,
}

session = get_session()
main_column = st.container()
if not session.view.present:
    source_column, main_column = st.columns([1, 3.4], gap="medium")
    with source_column, st.container(key="source"):
        with st.container():  # keeps the import form's position, and so its open tab, when this is empty
            if session.inputs.pending_import is None:
                source.render_table_description(session)
        table_import.render_import_form(session)
with main_column:
    if not table_import.render_pending_import(session):
        offer_container = st.container()
        table_column, tree_column = st.columns([2.1, 1.3], gap="medium")
        with table_column:
            if not bins.render_bin_editor(session):
                key, tab = render_tabs(session, "editing")
                with tab:
                    TAB_RENDERERS[key](session)
                rows.render_edit_buttons(session)
        with offer_container:
            dates.render_date_offer(session)
        with tree_column:
            render_presentation_buttons(session)
            preview_container = st.container()
            render_notes(tr("How the table was read"), results.get_prepared_table(session).notes)
            with preview_container:
                rows.render_tree_preview(session)

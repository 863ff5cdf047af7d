"""The Check page: compare a student's tree or program with the reference."""

import streamlit as st

from explorer.errors import InputError
from explorer.ui.check import program_tab, tree_tab
from explorer.ui.common.components import render_message
from explorer.ui.common.top_bar import render_presentation_buttons
from explorer.ui.common.widgets import render_tabs
from explorer.ui.session.context import get_session

session = get_session()
render_presentation_buttons(session)
tab, tab_container = render_tabs(session, "checking")
form_column, findings_column = tab_container.columns([1, 3.3])
with form_column:
    if tab == "program":
        program_tab.render_program_form(session)
    else:
        tree_tab.render_tree_form(session)
        with st.container(key="number-form"):
            tree_tab.render_number_form(session)
with findings_column:
    try:
        (program_tab if tab == "program" else tree_tab).render_findings(session)
    except InputError as error:
        render_message(str(error), "error")

"""The Predict page: trace one case through the tree or the rule set, or classify a file."""

import streamlit as st

from explorer.ui.common.model_choice import get_chosen_model, render_model_choice
from explorer.ui.common.top_bar import render_presentation_buttons
from explorer.ui.predict import controls
from explorer.ui.session.context import get_session

session = get_session()
form_column, model_column = st.columns([1, 5.2])
with form_column:  # before any model is learned, so that the choice remains if a rule set is refused
    render_presentation_buttons(session)
    render_model_choice(session)
with model_column:
    tested_case = controls.find_tested_case(session)
    model = tested_case.model if tested_case else get_chosen_model(session)
with form_column:
    controls.render_case_form(session, model)
with model_column:
    controls.render_decision_path(session, model, tested_case)
if not session.view.present:
    controls.render_file_classifier(session)

"""The Lessons page: guided lessons, textbook examples, exercises, homework and the glossary."""

import streamlit as st

from explorer.language import tr
from explorer.ui.common.top_bar import render_presentation_buttons
from explorer.ui.lessons import homework, navigation
from explorer.ui.session.context import get_session

session = get_session()
render_presentation_buttons(session)
st.subheader(tr("Lessons"), anchor=False)
navigation.render_lesson_list(session)
st.subheader(tr("Find your book"), anchor=False)
navigation.render_book_list(session)
st.subheader(tr("Exercises and homework"), anchor=False)
exercise_tab, assignment_tab, grading_tab = st.tabs([tr("New exercise"), tr("Set homework"), tr("Mark homework")])
with exercise_tab:
    navigation.render_exercise_form(session)
with assignment_tab:
    homework.render_assignment_form(session)
with grading_tab:
    homework.render_grading_form(session)
st.subheader(tr("Glossary"), anchor=False)
navigation.render_glossary()

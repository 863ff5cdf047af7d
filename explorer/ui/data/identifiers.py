"""Questions on whether a column holds case counts or is an identifier."""

from functools import partial
from typing import NamedTuple

import streamlit as st

from explorer.errors import InputError
from explorer.language import Text, join_sentences, quote_text, tr
from explorer.state.pages import PAGES
from explorer.ui.common.components import render_message
from explorer.ui.data.source import change_roles
from explorer.ui.session import results
from explorer.ui.session.session import Session


class ColumnQuestion(NamedTuple):
    column: str
    text: Text
    confirm_label: str
    role_changes: dict[str, object]  # applied on confirmation


def find_column_question(session: Session) -> ColumnQuestion | None:
    """Return at most one question. A count column comes first, since weights change the whole tree."""
    if not PAGES[session.page].shows_tree or session.inputs.pending_import:
        return None
    try:
        prepared = results.get_prepared_table(session)
        warnings = {column.name: column.warning for column in prepared.columns if column.warning}
        tree = results.get_grow_result(session).grown if warnings or prepared.suggested_weight_column else None
    except InputError:  # the page displays the error
        return None
    tested_names = [tree.data.attributes[attribute].name for attribute in tree.tested_attributes] if tree else []
    count_column, target, roles = prepared.suggested_weight_column, prepared.dataset.class_name, session.view.roles
    if count_column and (count_column in (target, *tested_names) or session.page == "data"):
        column = quote_text(count_column)
        question = join_sentences(
            tr("The class is {name}, the last column.", name=column) if count_column == target else None,
            tr("The tree tests {column}.", column=column) if count_column in tested_names else None,
            tr("Does {column} say how many cases each row stands for?", column=column),
        )
        return ColumnQuestion(count_column, question, tr("Yes, use it as the weight"), {"weight": count_column})
    if name := next((name for name in tested_names if name in warnings), None):
        tested_sentence = tr("The tree tests {column}.", column=quote_text(name))
        question = join_sentences(tested_sentence, warnings[name], tr("Is it only an identifier of the row?"))
        return ColumnQuestion(name, question, tr("Yes, ignore it"), {"ignore": (*roles.ignore, name), "target": target})
    return None


def render_column_question(session: Session) -> None:
    if question := find_column_question(session):
        keep_column = partial(change_roles, session, keep=(*session.view.roles.keep, question.column))
        with st.container(key="question", horizontal=True, vertical_alignment="center"):
            render_message(question.text)
            st.button(question.confirm_label, on_click=partial(change_roles, session, **question.role_changes))
            st.button(tr("No, keep it"), on_click=keep_column)

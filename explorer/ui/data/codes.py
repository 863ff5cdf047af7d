"""The question on whether columns of small integers are categories, and the toggle that changes the answer."""

from functools import partial

import streamlit as st

from explorer.engine.learn import Model
from explorer.explain.coded_columns import find_cut_coded_column, list_numeric_columns_to_keep
from explorer.language import format_list, format_quoted_list, lazy, lazyn, quote_text, tr
from explorer.render.advice import Advice, AdviceButton
from explorer.render.html.text_width import shorten_text
from explorer.state.named_tables import is_shareable
from explorer.state.snapshot import get_original_key
from explorer.ui.common.widgets import bind_widget
from explorer.ui.data.source import change_roles
from explorer.ui.session import results
from explorer.ui.session.session import Session

_ADVICE_KEY = "codes"


def find_codes_advice(session: Session, model: Model) -> Advice | None:
    if is_shareable(get_original_key(session.view.table)):
        return None
    columns = results.get_prepared_table(session).columns
    column = find_cut_coded_column(model.grow_result.grown, columns)
    if column is None:
        return None
    text = lazy("Are {codes} in {name} categories?")
    text = text.fill(name=quote_text(shorten_text(column.name)), codes=format_list(map(str, column.codes)))
    label, tooltip = lazy("All columns are categories"), None
    if numeric_names := list_numeric_columns_to_keep(columns):
        label = lazy("All such columns are categories")
        tooltip = lazyn("{columns} stays numeric.", "{columns} stay numeric.", len(numeric_names))
        tooltip = tooltip.fill(columns=format_quoted_list(numeric_names))
    on_confirm = partial(change_roles, session, all_nominal=True, numeric=numeric_names)
    return Advice(_ADVICE_KEY, text, (AdviceButton(label, on_confirm, tooltip), AdviceButton(lazy("No, numbers"))))


def render_all_nominal_toggle(session: Session) -> None:
    def set_all_nominal(is_on: bool) -> None:
        change_roles(session, all_nominal=is_on)
        session.view.mark_answered(_ADVICE_KEY)

    roles, data = session.view.roles, results.get_dataset(session)
    if roles.all_nominal or any(attribute.is_numeric for attribute in data.attributes):
        label = tr("All columns are categories")
        if roles.numeric:
            label = tr("All columns are categories, except those set to Numeric")
        st.toggle(label, **bind_widget("all-nominal", roles.all_nominal, set_all_nominal))

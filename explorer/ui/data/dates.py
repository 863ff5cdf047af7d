"""The offer to split an ignored column of dates, and the question on the order of day and month."""

from functools import partial

import streamlit as st

from explorer.data.columns.dates import AmbiguousDateOrderError, looks_like_dates
from explorer.data.columns.inference import DATE_HINT
from explorer.errors import InputError
from explorer.language import Text, quote_text, tr
from explorer.ui.common.components import render_message
from explorer.ui.data.roles import apply_roles, reassign_column
from explorer.ui.data.source import change_roles
from explorer.ui.session import results
from explorer.ui.session.session import Session

_ORDER_FIELDS = {"day-first": "day_first", "month-first": "month_first"}  # of Roles


def use_date_parts(session: Session, name: str, *order_field: str) -> None:
    """Give the column `name` date parts. If its order is ambiguous and there is no `order_field`, ask for it."""
    session.inputs.date_question = None
    roles = session.view.roles
    try:
        prepared = apply_roles(session, reassign_column(roles, name, "date_parts", *order_field))
    except AmbiguousDateOrderError as error:
        session.inputs.date_question = name, error.message
    except InputError as error:
        session.notices.add_error(error)
    else:
        # An inferred order is stored, so that an edit can remove the dates that settled it.
        if order := prepared.columns[session.source.table.names.index(name)].date_order:
            session.view.roles = reassign_column(roles, name, "date_parts", _ORDER_FIELDS[order])


def _find_ignored_date_column(session: Session) -> str | None:
    """Return the first column that is ignored for holding dates, rather than by the user."""
    table, roles = session.source.table, session.view.roles
    names = (column.name for column in results.get_prepared_table(session).columns if column.reason is DATE_HINT.reason)
    return next((name for name in names if looks_like_dates(table, name, roles)), None)


def _render_order_question(session: Session, name: str, question: Text) -> None:
    render_message(question)
    st.button(tr("Day first"), on_click=use_date_parts, args=[session, name, "day_first"])
    st.button(tr("Month first"), on_click=use_date_parts, args=[session, name, "month_first"])
    st.button(tr("Cancel"), on_click=setattr, args=[session.inputs, "date_question", None])


def _render_offer(session: Session, name: str) -> None:
    ignore_column = partial(change_roles, session, ignore=(*session.view.roles.ignore, name))
    render_message(tr("{name} is ignored. The tree can use its year, month, weekday and hour.", name=quote_text(name)))
    # Keyed by column, so that a double click does not also answer for the next one.
    st.button(tr("Use date parts"), key=f"use-dates-{name}", on_click=use_date_parts, args=[session, name])
    st.button(tr("Ignore it"), key=f"ignore-dates-{name}", on_click=ignore_column)


def render_date_offer(session: Session) -> None:
    create_row = partial(st.container, key="date-offer", horizontal=True, vertical_alignment="center")
    if question := session.inputs.date_question:
        with create_row():
            _render_order_question(session, *question)
    elif name := _find_ignored_date_column(session):
        with create_row():
            _render_offer(session, name)

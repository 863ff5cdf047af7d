"""The Rules page's controls: the toggle, the confidence, and the steps."""

import streamlit as st

from explorer.engine.rules.learn import RuleModel
from explorer.errors import InputError
from explorer.language import tr
from explorer.ui.common import components
from explorer.ui.common.top_bar import render_presentation_buttons, render_quiz_toggle
from explorer.ui.common.widgets import bind_widget
from explorer.ui.prune.controls import render_confidence_slider
from explorer.ui.rules.player import RulesPlayer
from explorer.ui.session import results
from explorer.ui.session.jobs import JobCancelledError
from explorer.ui.session.session import Session


def _set_simplified(session: Session, is_on: bool) -> None:
    session.view.simplified, session.view.rule_step, session.view.listing, session.answers = is_on, 0, 0, {}


def _set_skipping(session: Session, skip_unchanged: bool) -> None:
    if isinstance(session.player, RulesPlayer):
        session.player.set_skipping(skip_unchanged)
    session.view.skip_unchanged = skip_unchanged


def render_rule_bar(session: Session) -> None:
    view = session.view
    with st.container(key="method-bar", horizontal=True, vertical_alignment="center", gap="medium"):
        is_on = view.simplified or view.rule_step > 0
        components.render_frame_switch(
            "simplified", tr("Simplify"), is_on, lambda is_on: _set_simplified(session, is_on)
        )
        binding = bind_widget("view-skip_unchanged", view.skip_unchanged, lambda is_on: _set_skipping(session, is_on))
        st.toggle(tr("Skip steps that change nothing"), **binding)
        render_confidence_slider(session)


def get_rule_model_or_render_notice(session: Session) -> RuleModel | None:
    """Return None if the tree is too large for rules or the user cancelled, so that the page still lists its paths."""
    results.get_grow_result(session)  # outside `try`: without a tree there is nothing to list
    try:
        return results.get_rule_model(session)
    except JobCancelledError as error:
        components.render_cancelled_notice(error, session)
    except InputError as error:
        components.render_message(error.message, "error")
    return None


def render_toolbar(session: Session, player: RulesPlayer) -> None:
    with st.container(key="toolbar", horizontal=True, vertical_alignment="center"):
        components.render_step_controls(player.page)
        render_quiz_toggle(session)
        render_presentation_buttons(session)

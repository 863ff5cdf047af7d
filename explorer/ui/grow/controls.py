"""The Grow page's toolbar: the step controls, and jumps to nodes of interest."""

import streamlit as st

from explorer.language import lazy, tr
from explorer.render.html.escape import escape_markdown
from explorer.render.html.text_width import shorten_text
from explorer.ui.common.components import render_step_controls
from explorer.ui.common.top_bar import render_presentation_buttons, render_quiz_toggle
from explorer.ui.grow.player import GrowPlayer
from explorer.ui.session.session import Session

_MAX_JUMP_ATTRIBUTES = 60
_JUMP_TITLES = {
    "tie": lazy("Next node with a tie"),
    "missing": lazy("Next node with a missing value"),
    "numeric": lazy("Next node with a numeric test"),
}


def _render_jump_menu(session: Session, player: GrowPlayer) -> None:
    def on_jump() -> None:
        if (index := steps.find_next_matching_step(session.view.step - 1, st.session_state["jump"])) is not None:
            player.go_to_step(index + 1)

    steps, tree = player.steps, player.grow_result.grown
    titles: dict[str | int, str] = {
        kind: str(title) for kind, title in _JUMP_TITLES.items() if steps.find_next_matching_step(0, kind) is not None
    }
    for attribute in tree.tested_attributes[:_MAX_JUMP_ATTRIBUTES]:
        name = escape_markdown(shorten_text(tree.data.attributes[attribute].name))
        titles[attribute] = tr("Next test on {attribute}", attribute=name)
    st.menu_button(
        tr("Jump to"),
        list(titles) or [""],
        key="jump",
        format_func=lambda feature: titles.get(feature, ""),
        disabled=not titles,
        on_click=on_jump,
    )


def render_toolbar(session: Session, player: GrowPlayer) -> None:
    view = session.view
    with st.container(key="toolbar", horizontal=True, vertical_alignment="center"):
        render_step_controls(player.page)
        if not view.quiz and not view.present:
            _render_jump_menu(session, player)
        render_quiz_toggle(session)
        render_presentation_buttons(session)

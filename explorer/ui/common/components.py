"""Custom Streamlit elements: HTML containers, the step controls, and messages."""

from collections.abc import Callable, Sequence
from pathlib import Path

import streamlit as st
from streamlit.components.v2 import component

from explorer.errors import InputError
from explorer.language import Text, tr, trn
from explorer.render import player
from explorer.render.html.markup import Content, build_tag, join_html
from explorer.ui.session.context import with_session_language
from explorer.ui.session.player import Actions, Player
from explorer.ui.session.session import Session

_STATIC_DIRECTORY = Path(__file__).parents[1] / "static"
_PAGE_STYLE = (_STATIC_DIRECTORY / "page.css").read_text("utf-8")
_PRESENTING_STYLE = (_STATIC_DIRECTORY / "presenting.css").read_text("utf-8")
_SWITCH_SCRIPT = (_STATIC_DIRECTORY / "frame_switch.js").read_text("utf-8")
_MAX_NOTES = 60


def register_component(name: str, html: str, script: str) -> Callable[..., object]:
    # Registered on each use: the registry belongs to the running server, which tests restart.
    return component(f"c45_{name}", html=html, js=script, isolate_styles=False)


def inject_styles(is_presenting: bool) -> None:
    sheets = [*map(player.read_static_file, player.STYLE_SHEETS), _PAGE_STYLE]
    if is_presenting:
        sheets.append(_PRESENTING_STYLE)
    # A component loads together with the HTML containers. With st.html they would be unstyled for a moment.
    name = "c45_present_style" if is_presenting else "c45_style"
    component(name, css="".join(sheets), html="<span></span>\n", isolate_styles=False)(key=f"style-{is_presenting}")


def _mount_markup(key: str, data: dict[str, object], actions: Actions | None) -> None:
    def on_pick() -> None:
        name, _, value = (st.session_state[key].pick or "").partition(":")
        if actions and name in actions:
            actions[name](value)

    mount = register_component("stage", '<div class="c45"></div>\n', player.read_stage_script())
    mount(key=key, data=data, on_pick_change=with_session_language(on_pick))


def render_markup(key: str, *content: Content, actions: Actions | None = None, fills_window: bool = False) -> None:
    """Display HTML. A click on `data-pick="name:value"` calls `actions[name](value)`."""
    _mount_markup(key, {"html": str(join_html(*content)), "screen": fills_window}, actions)


def render_frame_part(part: str, page_player: Player, fills_window: bool = False) -> None:
    """Mount a container that the browser fills with `part` of the current frame."""
    _mount_markup(part, {"page": page_player.page, "part": part, "screen": fills_window}, page_player.get_actions())


def render_step_controls(page: str) -> None:
    script = player.read_static_file("step_controls.js")
    mount = register_component("step_controls", '<div class="c45-player"></div>\n', script)
    mount(key=f"{page}-steps", data=player.build_controls_data(page))


def render_frame_switch(key: str, label: Text, is_on: bool, on_change: Callable[[bool], object]) -> None:
    """Not st.toggle, which always causes a script run. This one does so only if there are no current frames."""
    mount = register_component("frame_switch", '<div class="c45 frame-switch"></div>\n', _SWITCH_SCRIPT)
    mount(
        key=key,
        data={"html": str(player.render_switch(label, key)), "isOn": is_on},
        on_toggle_change=lambda: on_change(st.session_state[key].toggle["isOn"]),
        width="content",
    )


def render_cancelled_notice(error: InputError, session: Session) -> None:
    with st.container(horizontal=True, vertical_alignment="center", width="content"):
        render_caption(error.message)
        st.button(tr("Start again"), on_click=session.jobs.discard_cancelled)


def render_message(text: Text, severity: str = "info") -> None:
    """Like st.info or st.error, but `text` is not parsed as Markdown, since it may quote user input."""
    st.html(build_tag(f"div.c45-message.{severity}", text, role="alert" if severity == "error" else "status"))


def render_caption(*texts: Text) -> None:
    st.html(build_tag("div.c45-caption", (build_tag("p", text) for text in texts if text)))


def render_notes(title: Text, texts: Sequence[Text]) -> None:
    displayed_notes = list(texts[:_MAX_NOTES])
    if omitted_count := len(texts) - len(displayed_notes):
        displayed_notes.append(trn("And {count} more note.", "And {count} more notes.", omitted_count))
    items = (build_tag("li", text) for text in displayed_notes)
    st.html(build_tag("div.c45-notes", build_tag("b", title), build_tag("ul", items)))

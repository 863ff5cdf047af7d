"""Mounts the script that every page runs: keyboard shortcuts, frames, the URL, image export and browser storage."""

from pathlib import Path
from urllib.parse import urlencode

import streamlit as st

from explorer.language import tr
from explorer.render import player
from explorer.state.query_parameters import build_link_parameters
from explorer.ui import channel
from explorer.ui.common import languages, session_start
from explorer.ui.common.components import register_component
from explorer.ui.session import frames
from explorer.ui.session.context import with_session_language
from explorer.ui.session.saved_work import build_snapshot
from explorer.ui.session.session import Session

_SCRIPT_NAMES = ("streamlit_internals", "channel", "connection", "storage", "frames", "keys", "shell")
_SCRIPT = "".join((Path(__file__).parent / "static" / f"{name}.js").read_text("utf-8") for name in _SCRIPT_NAMES)
_SCRIPT += "".join(map(player.read_static_file, ("keys.js", "picture_export.js", "clipboard.js")))


def _build_common_data(session: Session) -> dict[str, object]:
    return {
        "token": session.token,
        "language": session.language.locale.replace("_", "-"),
        "persistentQuery": languages.format_language_parameter(session),
        "offlineText": tr("Offline. Your work is kept in this tab, and the app goes on when the server is back."),
        "moveErrorText": tr("That step failed. Try again, or reload the page."),
        "uploadText": tr("Upload"),
        "run": f"{session.token} {session.run_count}",
    }


def mount_top(session: Session) -> None:
    """Call this first, so that the browser can send its stored snapshot while this run waits."""
    channel.handle_pending_requests()  # one of them may be the snapshot
    channel.mount_channel(is_run_blocked=session_start.is_snapshot_expected(session))
    data = _build_common_data(session)
    on_rerun = with_session_language(lambda: frames.apply_moves(session, st.session_state["shell-top"].rerun or []))
    register_component("shell", "<span></span>\n", _SCRIPT)(key="shell-top", data=data, on_rerun_change=on_rerun)


def mount_bottom(session: Session) -> None:
    data = _build_common_data(session) | {
        "moveCount": session.move_count,
        "frame": frames.get_current_frame(session),
        "query": urlencode(build_link_parameters(session.view, session.page)),
        "changedSettingCount": session.view.changed_setting_count,
        "work": session.store.build_payload(build_snapshot(session)) | {"quizResults": session.quiz_results},
        "hasReceivedSnapshot": session.store.has_received_state,
    }
    register_component("shell", "<span></span>\n", _SCRIPT)(key="shell-bottom", data=data)

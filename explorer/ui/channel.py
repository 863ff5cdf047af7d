"""The fallback transport for server/routes.py: requests in a component's state, and their responses in its data.

static/channel.js is the client side. Unlike a trigger value, state is not lost when a newer run supersedes its run.
"""

import threading
from base64 import b64decode, b64encode
from typing import Any

import streamlit as st

from explorer.ui.common.components import register_component
from explorer.ui.server.routes import handle_request
from explorer.ui.session.context import get_session
from explorer.ui.session.session import Session

_SCRIPT = """export default ({ data, setStateValue }) => {
  window.c45SetChannelState = setStateValue;
  document.dispatchEvent(new CustomEvent("c45-responses", { detail: data }));
};
"""


class _ResponseCache:
    """Handles each request once, and keeps its response for as long as the client lists the request as pending."""

    def __init__(self) -> None:
        self._responses: dict[str, dict[str, object]] = {}
        self._lock = threading.Lock()  # script runs can overlap after a reconnection

    def handle_requests(self, session: Session, requests: dict[str, Any] | None) -> dict[str, dict[str, object]]:
        with self._lock:
            if requests is None:  # after `st.switch_page`, which clears widget state that the client then sends again
                return self._responses
            self._responses = {
                request_id: self._responses.get(request_id) or _build_response(session, request)
                for request_id, request in requests.items()
            }
            return self._responses


def _build_response(session: Session, request: dict[str, str]) -> dict[str, object]:
    if request["token"] != session.token:
        return {"status": 410, "body": ""}
    response = handle_request(session, request["method"], request["path"], b64decode(request["body"]))
    return {"status": response.status_code, "body": b64encode(response.body).decode()}


def handle_pending_requests() -> dict[str, dict[str, object]]:
    """Return the responses by request id."""
    cache: _ResponseCache = st.session_state.setdefault("channel-responses", _ResponseCache())
    return cache.handle_requests(get_session(), st.session_state.get("channel", {}).get("requests"))


def _mount_component() -> None:
    mount = register_component("channel", "<span></span>\n", _SCRIPT)
    mount(key="channel", data=handle_pending_requests(), on_requests_change=lambda: None)


def mount_channel(is_run_blocked: bool) -> None:
    """A request reruns only a fragment, after the current run. If `is_run_blocked`, it restarts that run."""
    with st.container(key="shell-channel"):
        if is_run_blocked:
            _mount_component()
        else:
            st.fragment(_mount_component)()

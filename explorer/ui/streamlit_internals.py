"""Every use of Streamlit's private Python API. Review it and static/streamlit_internals.js at each upgrade."""

import socket
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import streamlit as st
from streamlit import runtime
from streamlit.delta_generator import DeltaGenerator
from streamlit.runtime.media_file_manager import MediaFileManager, _get_session_id
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.runtime.state import SafeSessionState, SessionState
from streamlit.typing import UploadedFile
from streamlit.web.server.starlette import starlette_server

type Container = DeltaGenerator

FRONTEND_DIRECTORY = Path(st.__file__).parent / "static"


@dataclass(frozen=True)
class StreamlitSession:
    """A handle on Streamlit's session for one browser tab, usable outside the script thread.

    The public `st.cache_resource(scope="session", on_release=...)` reports a disconnection, but not a reconnection,
    and cannot close the session.
    """

    _id: str
    _state: SessionState

    @property
    def is_connected(self) -> bool:
        return runtime.get_instance().is_active_session(self._id)

    def close(self) -> None:
        runtime.get_instance().close_session(self._id)
        # Streamlit's main loop keeps a reference to the last session that it served.
        self._state.clear()
        self._state._new_widget_state.widget_metadata.clear()


def get_streamlit_session() -> StreamlitSession | None:
    """Return None outside a script run."""
    context = get_script_run_ctx()
    return StreamlitSession(context.session_id, context.session_state._state) if context else None


def release_upload(upload: UploadedFile) -> None:
    """Free Streamlit's copy of `upload`, which it otherwise keeps until the session ends."""
    if (context := get_script_run_ctx()) and hasattr(context.uploaded_file_mgr, "remove_file"):
        context.uploaded_file_mgr.remove_file(context.session_id, upload.file_id)


def enable_tcp_nodelay() -> None:
    """Set TCP_NODELAY on the listening socket, which connections inherit. Without it a small reply waits 40 ms."""
    original_bind_socket = starlette_server._bind_socket

    def bind_socket(address: str, port: int, backlog: int) -> socket.socket:
        listener = original_bind_socket(address, port, backlog)
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        return listener

    starlette_server._bind_socket = bind_socket


def make_callbacks_uninterruptible() -> None:
    """Defer a newer rerun request until this run's widget callbacks have returned.

    Streamlit otherwise aborts a callback at its next access to `st.session_state`, and never calls it again.
    """
    original_run_callbacks = SafeSessionState.on_script_will_rerun

    def run_callbacks(state: SafeSessionState, *arguments: Any, **keywords: Any) -> None:
        check_for_interrupt = state._yield_callback
        vars(state)["_yield_callback"] = lambda: None  # `setattr` would create a session state key
        try:
            original_run_callbacks(state, *arguments, **keywords)
        finally:
            vars(state)["_yield_callback"] = check_for_interrupt

    SafeSessionState.on_script_will_rerun = run_callbacks  # type: ignore[method-assign, assignment]


def make_download_ids_stable() -> None:
    """Give a download button the same file id in every run of a session.

    Streamlit's id is random and expires at the next run, which the click itself starts if it blurs an edited field.
    """

    def add_deferred(
        manager: MediaFileManager,
        build_content: Callable[[], bytes | str],
        mime_type: str | None,
        coordinates: str,
        file_name: str | None,
        element_id: str,
    ) -> str:
        session_id = _get_session_id()
        file_id = f"{session_id} {element_id}"
        with manager._lock:
            manager._deferred_callables[file_id] = {
                "callable": build_content,
                "mimetype": mime_type,
                "filename": file_name,
                "coordinates": coordinates,
                "session_id": session_id,
                "element_id": element_id,
            }
            manager._deferred_ids_by_session[session_id].add(file_id)
            manager._files_by_session_and_coord[session_id][coordinates] = file_id
        return file_id

    MediaFileManager.add_deferred = add_deferred  # type: ignore[method-assign, assignment]

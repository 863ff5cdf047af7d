"""The registry of connected clients. A disconnected client's session is closed, since its browser stores a snapshot."""

import asyncio
import threading
import time
from dataclasses import dataclass

from explorer.ui.session import memory
from explorer.ui.session.session import Session
from explorer.ui.streamlit_internals import StreamlitSession, get_streamlit_session

_POLL_SECONDS, _GRACE_SECONDS = 1, 10


@dataclass
class _Client:
    session: Session
    streamlit_session: StreamlitSession
    last_seen: float


_clients: dict[str, _Client] = {}
first_run_finished = threading.Event()


def register_client(session: Session) -> None:
    if streamlit_session := get_streamlit_session():
        _clients[session.token] = _Client(session, streamlit_session, time.monotonic())


def find_session(token: str) -> Session | None:
    client = _clients.get(token)
    return client.session if client else None


def _close_disconnected_clients() -> bool:
    """Return whether any session was closed."""
    now, previous_count = time.monotonic(), len(_clients)
    for token, client in list(_clients.items()):
        if client.streamlit_session.is_connected:
            client.last_seen = now
            continue
        client.session.jobs.cancel_unfinished()
        if now - client.last_seen > _GRACE_SECONDS:
            client.streamlit_session.close()
            del _clients[token]
    return len(_clients) < previous_count


async def run_cleanup_loop() -> None:
    """Streamlit itself frees a disconnected session only when another client disconnects."""
    has_closed_session = False
    while True:
        await asyncio.sleep(_POLL_SECONDS)
        # Memory is released one poll after a session closes, when its threads have ended.
        await asyncio.to_thread(memory.release_free_memory, has_closed_session)
        has_closed_session = _close_disconnected_clients()

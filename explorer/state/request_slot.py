"""A request that a widget callback submits and a script run completes."""

import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from uuid import UUID, uuid4


@dataclass(frozen=True)
class Request[Payload]:
    payload: Payload
    id: UUID = field(default_factory=uuid4)  # a job key that does not keep `payload` in memory


class RequestSlot[Payload, Result]:
    """The latest request while it is pending, and then its result.

    After a reconnection, Streamlit starts a rerun before the previous script thread has stopped, so a run may finish
    a request that another run has already finished or replaced. `finish` is therefore an atomic compare-and-set.
    """

    def __init__(self, result: Result | None = None) -> None:
        self.pending: Request[Payload] | None = None
        self.result = result
        self._lock = threading.Lock()

    def submit(self, payload: Payload) -> None:
        with self._lock:
            self.pending, self.result = Request(payload), None

    def finish(
        self, request: Request[Payload], result: Result | None = None, cleanup: Callable[[], object] = lambda: None
    ) -> None:
        """If `request` is still pending, store `result` (None for a failure) and call `cleanup`, under the lock."""
        with self._lock:
            if self.pending is request:
                self.result, self.pending = result, None
                cleanup()

    def clear(self) -> None:
        with self._lock:
            self.pending = self.result = None

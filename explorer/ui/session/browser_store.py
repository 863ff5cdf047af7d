"""The server side of storing a session snapshot in the browser. static/storage.js is the client side.

The tab holds the snapshot's record, its small files and a secret. Larger files go into storage that outlives the tab,
so they are encrypted with that secret. The server does that, since browsers offer no cipher over plain HTTP.
"""

import hmac
import os
import threading
import time
import zlib
from base64 import b64decode, b64encode
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any, NamedTuple

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESGCM

from explorer.language import Text
from explorer.state.serialization import Record, get_stored_file_names, serialize_snapshot
from explorer.state.snapshot import SessionSnapshot
from explorer.ui.session import memory
from explorer.ui.session.quiz_results import QuizResults, parse_quiz_results

MAX_STORED_BYTES = 30 * 2**20
_MAX_INLINE_BYTES = 2**15
_SECRET_BYTES, _NONCE_BYTES = 32, 12
_TIMEOUT_SECONDS, _POLL_SECONDS = 10, 0.3


class StoredState(NamedTuple):
    """The state that a browser sends to a server that has no session for it."""

    record: Record | None
    files: dict[str, bytes]
    is_new_url: bool  # False after a reload or Back
    is_frame_reload: bool  # the URL is then the frame's initial one, not that of the stored page
    link_archive: str | None  # the base64 archive in the URL fragment
    rejection_reason: Text | None  # why the server rejected some of the browser's files
    quiz_results: QuizResults


class PendingTable(NamedTuple):
    """A table that cannot be restored yet. It stays in the stored record."""

    record: Record
    files: dict[str, bytes]  # those received so far
    reason: Text


class _StoredFile(NamedTuple):
    name: str
    inline: str | None


class _ReceivedFile:
    """Wraps the bytes, since a memory charge needs an owner that supports weak references."""

    def __init__(self, ciphertext: bytes) -> None:
        self.ciphertext = ciphertext


class BrowserStore:
    def __init__(self) -> None:
        self.pending_tables: dict[str, PendingTable] = {}
        self.has_received_state = False
        self.app_url = ""  # the app's root as the browser addresses it
        self._secret = os.urandom(_SECRET_BYTES)
        self._files: dict[bytes, _StoredFile] = {}
        self._received_files: dict[str, _ReceivedFile] = {}
        self._rejection_reason: Text | None = None
        self._message: dict[str, Any] | None = None
        self._message_received, self._lock = threading.Event(), threading.Lock()
        self._has_session_started = False
        self._deadline = 0.0

    def discard_pending_table(self, table_key: str) -> None:
        self.pending_tables.pop(table_key, None)

    def compute_storage_name(self, content: bytes) -> str:
        return hmac.new(self._secret, content, "sha256").hexdigest()[:32]

    def _encrypt(self, content: bytes) -> bytes:
        nonce = os.urandom(_NONCE_BYTES)
        return nonce + AESGCM(self._secret).encrypt(nonce, zlib.compress(content, 1), None)

    def _decrypt(self, ciphertext: bytes) -> bytes:
        compressed = AESGCM(self._secret).decrypt(ciphertext[:_NONCE_BYTES], ciphertext[_NONCE_BYTES:], None)
        return zlib.decompressobj().decompress(compressed, MAX_STORED_BYTES)

    def _build_stored_file(self, content: bytes) -> _StoredFile:
        inline = b64encode(self._encrypt(content)).decode() if len(content) <= _MAX_INLINE_BYTES else None
        return _StoredFile(self.compute_storage_name(content), inline)

    def build_payload(self, snapshot: SessionSnapshot) -> dict[str, object]:
        files: dict[bytes, _StoredFile] = {}

        def store_file(content: bytes) -> str:
            return files.setdefault(content, self._files.get(content) or self._build_stored_file(content)).name

        record = serialize_snapshot(snapshot, store_file)
        record["tables"] |= {key: table.record for key, table in self.pending_tables.items()}
        for table in self.pending_tables.values():
            for content in table.files.values():
                store_file(content)
        self._files = files
        is_storable = {file.name: len(data) <= MAX_STORED_BYTES for data, file in files.items() if not file.inline}
        pending_names = [name for table in self.pending_tables.values() for name in get_stored_file_names(table.record)]
        return {
            "secret": self._secret.hex(),
            "record": record,
            "inline": {file.name: file.inline for file in files.values() if file.inline},
            "fetch": [name for name in is_storable if is_storable[name]],
            "names": [*is_storable, *pending_names],
            "isWhole": all(is_storable.values()),
        }

    def encrypt_file(self, name: str) -> bytes:
        return self._encrypt({file.name: content for content, file in self._files.items()}[name])

    @contextmanager
    def suspend_timeout(self) -> Iterator[None]:
        self._deadline = float("inf")
        try:
            yield
        finally:
            self._deadline = time.monotonic() + _TIMEOUT_SECONDS

    def receive_file(self, name: str, ciphertext: bytes) -> None:
        try:
            memory.charge_bytes(received_file := _ReceivedFile(ciphertext), len(ciphertext))
            self._received_files[name] = received_file
        except memory.MemoryBudgetError as error:
            self._rejection_reason = error.message

    def receive_state(self, message: dict[str, Any]) -> dict[str, bool]:
        """Store `message`. The reply's `isLate` is True if the session has started without it."""
        with self._lock:
            self._message = dict(message)
            self.app_url = str(message.get("appUrl", ""))
            self._message_received.set()
            return {"isLate": self._has_session_started}

    @property
    def is_state_pending(self) -> bool:
        return not (self._has_session_started or self._message_received.is_set())

    def wait_for_state(self, on_poll: Callable[[], object]) -> None:
        self._deadline = max(self._deadline, time.monotonic() + _TIMEOUT_SECONDS)
        while not self._message_received.wait(_POLL_SECONDS) and time.monotonic() < self._deadline:
            on_poll()

    def pop_state(self) -> StoredState | None:
        with self._lock:
            message, self._message, self._has_session_started = self._message, None, True
        if message is None:
            return None
        ciphertexts = {name: received_file.ciphertext for name, received_file in self._received_files.items()}
        with suppress(LookupError, TypeError, ValueError, AttributeError):
            ciphertexts |= {name: b64decode(text) for name, text in message["inline"].items()}
            if len(secret := bytes.fromhex(message["secret"])) == _SECRET_BYTES:
                self._secret, self._files = secret, {}
        files = {}
        for name, content in ciphertexts.items():
            with suppress(InvalidTag, ValueError, zlib.error):  # the file then counts as missing
                files[name] = self._decrypt(content)
        self._received_files, self.has_received_state = {}, True
        return StoredState(
            record=message.get("record"),
            files=files,
            is_new_url=bool(message.get("isNewAddress")),
            is_frame_reload=bool(message.get("isFrameReload")),
            link_archive=message.get("linked"),
            rejection_reason=self._rejection_reason,
            quiz_results=parse_quiz_results(message.get("quizResults")),
        )

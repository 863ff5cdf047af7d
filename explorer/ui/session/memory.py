"""The memory budget that all sessions' tables share. An object is charged until it is garbage collected."""

import ctypes
import gc
import threading
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager, suppress
from weakref import WeakKeyDictionary

from explorer.data.table import Table
from explorer.errors import InputError
from explorer.language import lazy
from explorer.ui.server_options import read_server_options
from explorer.ui.session.memory_limit import get_default_budget_mb

# Bytes, measured on tables of numbers: the file, its cells as text and as numbers, and the last few trees.
_PER_FILE_BYTE, _PER_CELL, _PER_EDITED_CELL, _PER_BYTE_WHILE_READING = 2, 45, 12, 7
_ALWAYS_ALLOWED_BYTES = 2**20

_charges: WeakKeyDictionary[object, int] = WeakKeyDictionary()
_lock = threading.Lock()
_largest_recent_charge = 0


class MemoryBudgetError(InputError):
    pass


def charge_bytes(owner: object, byte_count: int) -> None:
    global _largest_recent_charge
    budget_mb = read_server_options().memory_mb or get_default_budget_mb()
    with _lock:
        for is_last_try in (False, True):
            if byte_count <= _ALWAYS_ALLOWED_BYTES or sum(_charges.values()) + byte_count <= budget_mb << 20:
                _charges[owner] = byte_count
                _largest_recent_charge = max(_largest_recent_charge, byte_count)
                return
            if not is_last_try:
                gc.collect()  # tables that were closed may still be counted
    if byte_count > budget_mb << 20:
        message = lazy(
            "This needs about {size} MB, and the server allows {budget} MB. Use fewer rows, or raise {flag}."
        )
    else:
        message = lazy(
            "The server is low on memory: this needs about {size} MB, and all sessions share {budget} MB. "
            "Try again later, or use fewer rows."
        )
    raise MemoryBudgetError(message.fill(size=byte_count >> 20, budget=budget_mb, flag="--memory"))


class _Reservation:
    """The owner of a temporary charge. A plain `object` supports no weak references."""


@contextmanager
def reserve_bytes(byte_count: int) -> Iterator[None]:
    charge_bytes(reservation := _Reservation(), byte_count)
    try:
        yield
    finally:
        with _lock:
            del _charges[reservation]


def reserve_for_reading(files: Mapping[str, bytes]) -> AbstractContextManager[None]:
    return reserve_bytes(_PER_BYTE_WHILE_READING * sum(map(len, files.values())))


def charge_table(table: Table, files: Mapping[str, bytes]) -> Table:
    """Return `table`, after charging for it and its `files`."""
    charge_bytes(table, _PER_FILE_BYTE * sum(map(len, files.values())) + _PER_CELL * table.cell_count)
    return table


def charge_edited_table(table: Table) -> None:
    if table not in _charges:
        charge_bytes(table, _PER_EDITED_CELL * table.cell_count)


def release_free_memory(has_closed_session: bool) -> None:
    """Return freed memory to the system. A collection pauses every session, so it runs only after a large charge."""
    global _largest_recent_charge
    if _largest_recent_charge <= _ALWAYS_ALLOWED_BYTES:
        return
    if has_closed_session:
        with _lock:
            _largest_recent_charge = max(_charges.values(), default=0)
        gc.collect()
    with suppress(OSError, AttributeError, TypeError):  # only glibc has malloc_trim
        ctypes.CDLL(None).malloc_trim(0)

"""Decorators for the engine's loops, which run as plain Python or compiled by Numba, with equal results.

Plain Python is about 100 times slower, but starts at once. So a process uses it until its total work, in cells, would
take about as long as loading the compiled code from the disk cache or, if that is empty, as compiling it.
"""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cached_property, update_wrapper
from typing import TYPE_CHECKING, Any, cast

import numpy as np

if TYPE_CHECKING:
    from explorer.engine.kernel.numba_backend import NativeFunction

_CELLS_TO_LOAD, _CELLS_TO_COMPILE = 3_000, 60_000
_IS_JIT_DISABLED = os.environ.get("NUMBA_DISABLE_JIT", "0") != "0"

_total_cells: float = 0
_forced_mode: ContextVar[bool | None] = ContextVar("is_compiled", default=None)
_helpers: dict[Callable[..., Any], bool] = {}  # function -> whether it is always inlined
_compiling: list[NativeFunction] = []  # one entry for each caller that is waiting for the compiler


def add_work(cell_count: float) -> None:
    """Call this before processing `cell_count` cells."""
    global _total_cells
    _total_cells += cell_count


def get_total_work() -> float:
    return _total_cells


@contextmanager
def force_mode(is_compiled: bool) -> Iterator[None]:
    """Override the choice by work, in this context only."""
    with _forced_mode.set(is_compiled):
        yield


def get_compile_fraction() -> float | None:
    """Return the compiler's approximate progress, or None if no computation is waiting for it."""
    return next((native.compiled_fraction for native in _compiling), None)


class EntryPoint[**Parameters, Result]:
    """A function that Python calls, and that chooses its mode at each call."""

    def __init__(self, function: Callable[Parameters, Result], may_allocate: bool) -> None:
        self._function, self._may_allocate, self._is_loaded = function, may_allocate, False
        update_wrapper(self, function)

    @cached_property
    def _native(self) -> NativeFunction:
        from explorer.engine.kernel.numba_backend import get_native_function

        return get_native_function(self._function, self._may_allocate, _helpers)

    @property
    def may_switch_mode(self) -> bool:
        """Whether the next call is uncompiled, and more work would change that."""
        return not _IS_JIT_DISABLED and _forced_mode.get() is None and not self._should_use_native()

    def _should_use_native(self) -> bool:
        if _IS_JIT_DISABLED:
            return False
        if (is_compiled := _forced_mode.get()) is not None:
            return is_compiled
        if self._is_loaded or _total_cells > _CELLS_TO_COMPILE:
            return True
        return _total_cells > _CELLS_TO_LOAD and self._native.is_cached

    def _load_native(self, arguments: tuple[object, ...]) -> None:
        is_reported = _forced_mode.get() is None and not self._native.is_cached
        if is_reported:
            _compiling.append(self._native)
        try:
            self._native.load_code(arguments)
        finally:
            if is_reported:
                _compiling.remove(self._native)
        self._is_loaded = True

    def __call__(self, *arguments: Parameters.args, **keywords: Parameters.kwargs) -> Result:
        if not self._should_use_native():
            with np.errstate(all="ignore"):  # compiled code gives infinity or NaN silently
                return self._function(*arguments, **keywords)
        if not self._is_loaded:
            self._load_native(arguments)
        return cast(Result, self._native.dispatcher(*arguments, **keywords))


def compiled[**Parameters, Result](function: Callable[Parameters, Result]) -> EntryPoint[Parameters, Result]:
    """For a function that Python calls. Compiled, it releases the GIL and cannot allocate arrays."""
    return EntryPoint(function, may_allocate=False)


def compiled_allocating[**Parameters, Result](function: Callable[Parameters, Result]) -> EntryPoint[Parameters, Result]:
    """Like `compiled`, for a function that allocates arrays or lists."""
    return EntryPoint(function, may_allocate=True)


def compiled_helper[Function: Callable[..., Any]](function: Function) -> Function:
    """For a function that compiled code calls."""
    _helpers[function] = False
    return function


def inlined[Function: Callable[..., Any]](function: Function) -> Function:
    """Like `compiled_helper`, and always inlined."""
    _helpers[function] = True
    return function


@inlined
def to_int64(number: int) -> int:
    """Widen `number`, so that arithmetic does not overflow and a callee is not compiled again for a narrower type."""
    return np.int64(number)  # type: ignore[return-value]


@inlined
def to_unsigned(number: float) -> int:
    """Convert `number` to an unsigned index, so that Numba omits the check for negative indices."""
    return np.uint32(int(number) & 0xFFFF_FFFF)  # type: ignore[return-value]

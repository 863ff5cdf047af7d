"""Compiles the engine's functions and caches them on disk. No other module imports Numba."""

import hashlib
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from threading import Lock
from types import FunctionType
from typing import Any

import numba
from numba.extending import overload

# Numba checks only a function's own file before reusing cached code, but that code includes what the
# function calls in other files. Naming the cache after all the engine's sources rules out a stale copy.
# Nothing in rules/ is compiled.
_SOURCES = [
    path.read_bytes() for path in sorted(Path(__file__).parents[1].rglob("*.py")) if path.parent.name != "rules"
]
_DIGEST = hashlib.sha256(b"".join(_SOURCES)).hexdigest()[:10]
# `_nrt=False` switches off reference counting, which would dominate the time at small nodes.
_OPTIONS = {"error_model": "numpy", "no_cfunc_wrapper": True, "_nrt": False}

_is_compiled_by_helper: dict[Callable[..., Any], bool] = {}
_native_functions: dict[Callable[..., Any], NativeFunction] = {}
_registration_lock = Lock()


def _register_helper(helper: Callable[..., Any], is_inlined: bool) -> None:
    """Like `numba.extending.register_jitable`, and records when the compiler reaches `helper`."""

    @overload(helper, jit_options=_OPTIONS | {"forceinline": is_inlined}, strict=False)  # type: ignore[untyped-decorator]
    def get_implementation(*argument_types: object, **keyword_types: object) -> Callable[..., Any]:
        _is_compiled_by_helper[helper] = True
        return helper

    _is_compiled_by_helper[helper] = False


class NativeFunction:
    def __init__(self, function: Callable[..., Any], may_allocate: bool) -> None:
        renamed = FunctionType(function.__code__, function.__globals__)
        renamed.__qualname__ = self._cache_name = f"{function.__name__}_{_DIGEST}"
        options = _OPTIONS | {"nogil": True, "_nrt": may_allocate}
        try:
            self.dispatcher = numba.njit(cache=True, **options)(renamed)
        except RuntimeError:  # no writable cache directory
            self.dispatcher = numba.njit(**options)(renamed)

    @property
    def compiled_fraction(self) -> float:
        flags = list(_is_compiled_by_helper.values())
        return sum(flags) / len(flags)

    @cached_property
    def is_cached(self) -> bool:
        return bool(self._list_cache_files())

    def _list_cache_files(self) -> list[Path]:
        directory = self.dispatcher.stats.cache_path
        return list(Path(directory).glob(f"*.{self._cache_name}-*")) if directory else []

    def load_code(self, arguments: tuple[object, ...]) -> None:
        """Load or compile the code for the types of `arguments`. A damaged cache is replaced."""
        signature = tuple(map(numba.typeof, arguments))
        # Unpickling a damaged file can raise anything. On a full disk, saving fails after the code is loaded.
        with suppress(Exception):
            self.dispatcher.compile(signature)
            return
        for path in self._list_cache_files():
            with suppress(OSError):
                path.unlink()
        with suppress(OSError):
            self.dispatcher.compile(signature)


def get_native_function(
    function: Callable[..., Any], may_allocate: bool, helpers: dict[Callable[..., Any], bool]
) -> NativeFunction:
    """`helpers` maps each function that `function` may call to whether it is inlined."""
    with _registration_lock:
        for helper, is_inlined in helpers.copy().items():
            if helper not in _is_compiled_by_helper:
                _register_helper(helper, is_inlined)
        if function not in _native_functions:
            _native_functions[function] = NativeFunction(function, may_allocate)
        return _native_functions[function]

"""Functions still compile and run when the disk cache is damaged or unwritable."""

import errno

import pytest
from numba.core import caching

from explorer.engine.kernel.numba_backend import NativeFunction


def double_number(number):
    return 2 * number


@pytest.fixture
def run_with_cache(tmp_path, monkeypatch):
    monkeypatch.setattr(caching.config, "CACHE_DIR", str(tmp_path))

    def run_as_new_process():
        """Return True on a cache hit."""
        native = NativeFunction(double_number, may_allocate=False)
        was_cached = native.is_cached
        native.load_code((21,))
        assert native.dispatcher(21) == 42
        assert was_cached or not native.dispatcher.stats.cache_hits
        return bool(native.dispatcher.stats.cache_hits)

    return run_as_new_process


@pytest.mark.parametrize("suffix", ["nbi", "nbc"])
@pytest.mark.parametrize("byte_count", [0, 40])
def test_a_damaged_cache_is_replaced(run_with_cache, tmp_path, suffix, byte_count):
    assert not run_with_cache()
    for path in tmp_path.rglob(f"*.{suffix}"):
        path.write_bytes(path.read_bytes()[:byte_count])
    assert [run_with_cache(), run_with_cache()] == [False, True]


@pytest.mark.parametrize(
    ("owner", "name"), [(caching.IndexDataCacheFile, "save"), (caching._CacheLocator, "ensure_cache_path")]
)
def test_a_full_or_unwritable_disk(run_with_cache, monkeypatch, owner, name):
    def raise_disk_full(*arguments):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(owner, name, raise_disk_full)
    assert [run_with_cache(), run_with_cache()] == [False, False]

"""The memory that this process can use, and the sizes that follow from it."""

from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path, PurePosixPath

import psutil

# The path of a cgroup's limit, by the controller's name in /proc/self/cgroup: version 2, then version 1.
_LIMIT_PATHS = {"": "sys/fs/cgroup/{group}/memory.max", "memory": "sys/fs/cgroup/memory/{group}/memory.limit_in_bytes"}
# The program's own use after compiling the engine, and the spare memory at which the shared caches have full size.
_PROGRAM_MB, _FULL_CACHES_SPARE_MB, _MIN_SPARE_MB = 550, 1_500, 100


def read_cgroup_limits(root: Path = Path("/")) -> Iterator[int]:
    """Yield the byte limits of this process's cgroup and its ancestors, which psutil does not report."""
    with suppress(OSError):  # not Linux
        for line in (root / "proc/self/cgroup").read_text("utf-8").splitlines():
            _, controller, path = line.split(":", 2)
            if template := _LIMIT_PATHS.get(controller):
                for group in (path, *PurePosixPath(path).parents):
                    with suppress(OSError, ValueError):  # a container mounts only its own group; "max" is no limit
                        yield int((root / template.format(group=group)).read_text("utf-8"))


@cache
def _get_spare_mb() -> int:
    limit_bytes: int = min([psutil.virtual_memory().total, *read_cgroup_limits()])
    return max((limit_bytes >> 20) - _PROGRAM_MB, _MIN_SPARE_MB)


def get_default_budget_mb() -> int:
    """Return the budget for all sessions' tables. The other third is for the shared caches and temporary objects."""
    return _get_spare_mb() * 2 // 3


def scale_cache_size(full_size: int) -> int:
    """Return the capacity of a cache that all sessions share: `full_size`, or less under a low memory limit."""
    return min(full_size * _get_spare_mb() // _FULL_CACHES_SPARE_MB, full_size)

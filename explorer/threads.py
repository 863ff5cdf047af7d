"""Thread helpers for functions that release the GIL."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from threading import Thread

CORE_COUNT = min(os.process_cpu_count() or 1, 8)
_MIN_PARALLEL_CASES = 10_000


def should_parallelize(case_count: int) -> bool:
    return CORE_COUNT > 1 and case_count >= _MIN_PARALLEL_CASES


def map_in_parallel[Item, Result](
    function: Callable[[Item], Result],
    items: Sequence[Item],
    case_count: int | None = None,
    max_workers: int | None = None,
) -> list[Result]:
    """Apply `function` to each item in a thread pool, or serially if `case_count` (per item) is too small."""
    worker_count = min(CORE_COUNT, len(items), max_workers or CORE_COUNT)
    if worker_count < 2 or (case_count is not None and not should_parallelize(case_count)):
        return [function(item) for item in items]
    context = copy_context()  # holds the active language
    with ThreadPoolExecutor(worker_count) as pool:
        # After an exception, items that have not started are cancelled.
        return list(pool.map(lambda item: context.copy().run(function, item), items))


def run_in_background(function: Callable[[], object]) -> None:
    Thread(target=function, context=copy_context(), daemon=True).start()

"""Background jobs whose results are cached between reruns. A long job displays its progress and can be cancelled."""

import threading
from collections.abc import Callable, Hashable
from concurrent.futures import Future, wait
from dataclasses import dataclass, field
from typing import Any

import streamlit as st
from cachetools import LRUCache

from explorer.engine.progress import Progress
from explorer.errors import InputError
from explorer.language import Text, lazy, tr
from explorer.threads import run_in_background
from explorer.ui.session.memory_limit import scale_cache_size

_PROGRESS_DELAY_SECONDS, _POLL_SECONDS = 0.4, 0.15


class JobCancelledError(InputError):
    """Raised on the page's thread for a job that the user cancelled, so that the page displays it."""


@dataclass(eq=False)
class _Job:
    is_shared: bool  # never cancelled, since other sessions may be waiting for it
    future: Future[Any] = field(default_factory=Future)
    progress: Progress = field(default_factory=Progress)

    def cancel(self) -> None:
        if not self.future.done():
            self.progress.cancel()


_shared_jobs: LRUCache[Hashable, _Job] = LRUCache(scale_cache_size(256))
_shared_jobs_lock = threading.Lock()


def _start_job(compute: Callable[[Progress], Any], label: Text, is_shared: bool) -> _Job:
    job = _Job(is_shared)
    job.progress.report(label)

    def run_job() -> None:
        try:
            job.future.set_result(compute(job.progress))
        except BaseException as error:
            job.future.set_exception(error)

    run_in_background(run_job)
    return job


def _get_shared_job(key: Hashable, compute: Callable[[Progress], Any], label: Text) -> _Job:
    with _shared_jobs_lock:
        if key not in _shared_jobs:
            _shared_jobs[key] = _start_job(compute, label, is_shared=True)
        return _shared_jobs[key]


def _wait_with_progress(job: _Job) -> None:
    """Each progress update also lets Streamlit interrupt this script run for a newer one."""
    if wait([job.future], _PROGRESS_DELAY_SECONDS).done:
        return
    placeholder = st.empty()
    with placeholder.container(horizontal=True, vertical_alignment="center"):
        bar = st.empty()
        if not job.is_shared:
            st.button(tr("Cancel"), key=f"cancel-{id(job)}", on_click=job.cancel)
    while not wait([job.future], _POLL_SECONDS).done:
        stage, fraction = job.progress.status
        bar.progress(fraction, tr("{stage}…", stage=stage))
    placeholder.empty()


class JobCache:
    """One session's jobs, by kind and key."""

    def __init__(self) -> None:
        self._jobs: dict[str, dict[Hashable, _Job]] = {}
        self._lock = threading.Lock()

    def get_result[Result](
        self,
        kind: str,
        label: Text,
        key: Hashable,
        compute: Callable[[Progress], Result],
        cache_size: int = 2,
        is_shared: bool = False,
    ) -> Result:
        """Return the result of `compute` for `key`, caching the last `cache_size` results of each `kind`.

        `compute` runs on another thread, in this run's language, under a progress bar with `label`. If `is_shared`, the
        result is computed once for all sessions.
        """
        with self._lock:
            job = self._jobs.get(kind, {}).pop(key, None)
        if job is None:
            self.cancel_unfinished()
            job = _get_shared_job((kind, key), compute, label) if is_shared else _start_job(compute, label, is_shared)
        with self._lock:
            jobs = self._jobs.setdefault(kind, {})
            jobs[key] = job
            while len(jobs) > cache_size:
                del jobs[next(iter(jobs))]
        if job.progress.is_cancelled:
            raise JobCancelledError(lazy("Cancelled."))
        _wait_with_progress(job)
        result: Result = job.future.result()
        return result

    def _discard_matching(self, predicate: Callable[[_Job], bool]) -> None:
        with self._lock:
            for jobs in self._jobs.values():
                for key in [key for key, job in jobs.items() if predicate(job)]:
                    if not (job := jobs.pop(key)).is_shared:
                        job.progress.cancel()

    def cancel_unfinished(self) -> None:
        self._discard_matching(lambda job: not job.future.done() and not job.progress.is_cancelled)

    def discard_kind(self, kind: str) -> None:
        self._discard_matching(lambda job: job in self._jobs.get(kind, {}).values())

    def discard_cancelled(self) -> None:
        self._discard_matching(lambda job: job.progress.is_cancelled)

    def clear(self) -> None:
        self._discard_matching(lambda job: True)

"""A progress line on standard error for tasks that take over a second."""

import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from explorer.engine.progress import Progress
from explorer.language import tr
from explorer.threads import run_in_background

_TICK_SECONDS = 1
_CLEAR_LINE = "\r" + " " * 70 + "\r"


@contextmanager
def show_progress() -> Iterator[Progress]:
    progress, finished_event, cleared_event = Progress(), threading.Event(), threading.Event()

    def print_until_finished() -> None:
        while sys.stderr.isatty() and not finished_event.wait(_TICK_SECONDS):
            stage, fraction = progress.status
            text = tr("{stage}: {share} (Ctrl+C stops it)", stage=stage, share=f"{fraction:.0%}")
            print(_CLEAR_LINE + text, end="", file=sys.stderr, flush=True)
        if sys.stderr.isatty():
            print(_CLEAR_LINE, end="", file=sys.stderr, flush=True)
        cleared_event.set()

    run_in_background(print_until_finished)
    try:
        yield progress
    finally:
        progress.cancel()  # stops worker threads after Ctrl+C
        finished_event.set()
        cleared_event.wait()

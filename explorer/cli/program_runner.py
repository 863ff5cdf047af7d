"""Run the user's program on one table, with a timeout and an output limit. Only the command line does this."""

import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO

import psutil

from explorer.check.program.runs import RunFailure, RunRequest
from explorer.errors import InputError
from explorer.explain.formatting import format_compact
from explorer.language import lazy, quote_text

TABLE_PLACEHOLDERS, CASES_PLACEHOLDER = ("{table}", "{}"), "{cases}"
_PLACEHOLDER = re.compile(r"\{(table|cases)?\}")
# The short timeout is this fraction of the full one, but at least this multiple of the slowest finished run.
_SHORT_TIMEOUT_FRACTION, _SLOWEST_RUN_FACTOR = 0.05, 2
_MAX_OUTPUT_MB, _POLL_SECONDS, _EXCERPT_BYTES = 1, 0.002, 4000
# So that a Python program writes UTF-8 to a file on any system, and no plot waits for its window to be closed.
_ENVIRONMENT = {"PYTHONIOENCODING": "utf-8", "MPLBACKEND": "Agg"}
_STOP_SIGNALS = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT") if hasattr(signal, name)]


@contextmanager
def _defer_stop_signals() -> Iterator[list[int]]:
    """Yield a list that collects stop signals, and deliver the first on exit.

    The program has its own session, so it receives none of them. It must be killed before this process ends.
    """
    received: list[int] = []
    # A signal that is ignored, as under nohup, stays ignored.
    numbers = [number for number in _STOP_SIGNALS if signal.getsignal(number) != signal.SIG_IGN]
    handlers = {number: signal.signal(number, lambda number, _: received.append(number)) for number in numbers}
    try:
        yield received
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)
        if received:
            signal.raise_signal(received[0])


def _measure_size(*files: IO[bytes]) -> int:
    return sum(os.fstat(file.fileno()).st_size for file in files)


def _read_tail(file: IO[bytes], max_bytes: int = _EXCERPT_BYTES) -> str:
    file.seek(max(0, _measure_size(file) - max_bytes))
    return file.read(max_bytes).decode(errors="replace")


def _kill_process_tree(process: subprocess.Popen[bytes]) -> None:
    if process.poll() is None:
        with suppress(psutil.Error):
            root = psutil.Process(process.pid)
            for member in (root, *root.children(recursive=True)):
                with suppress(psutil.Error):
                    member.kill()
    if sys.platform != "win32":
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)  # an orphan has left the tree, but not the process group
    process.wait()


@dataclass
class CommandRunner:
    command: Sequence[str]
    timeout_seconds: float
    _slowest_seconds: float = 0

    def run(self, request: RunRequest) -> str | RunFailure:
        seconds, start = self.timeout_seconds, time.monotonic()
        if request.has_short_timeout:
            seconds = min(seconds, max(seconds * _SHORT_TIMEOUT_FRACTION, self._slowest_seconds * _SLOWEST_RUN_FACTOR))
        result = _run_command(self.command, seconds, request)
        if isinstance(result, str):
            self._slowest_seconds = max(self._slowest_seconds, time.monotonic() - start)
        return result


def _write_inputs(command: Sequence[str], request: RunRequest, directory: str) -> list[str]:
    """Write the CSV files, and return `command` with their paths."""
    table_path, cases_path = Path(directory, "table.csv"), Path(directory, "cases.csv")
    table_path.write_bytes(request.table.to_csv().encode())
    if request.cases_csv is not None:
        cases_path.write_bytes(request.cases_csv.encode())
    return [
        _PLACEHOLDER.sub(lambda match: str(cases_path if match[1] == "cases" else table_path), part) for part in command
    ]


def _run_command(command: Sequence[str], timeout_seconds: float, request: RunRequest) -> str | RunFailure:
    max_bytes = _MAX_OUTPUT_MB << 20
    with (
        _defer_stop_signals() as stop_signals,
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as directory,
        tempfile.TemporaryFile() as stdout,
        tempfile.TemporaryFile() as stderr,
    ):
        program, *arguments = _write_inputs(command, request, directory)
        # On Windows, Popen's own search skips .bat and .cmd files, and finds a virtual environment's base interpreter.
        program = shutil.which(program) or program
        try:
            process = subprocess.Popen(
                [program, *arguments],
                stdin=subprocess.DEVNULL,
                stdout=stdout,
                stderr=stderr,
                env=os.environ | _ENVIRONMENT,
                start_new_session=True,
            )
        except OSError as error:
            message = lazy(
                "{program} cannot be started ({cause}). Give the whole command after --, as in -- python id3.py"
            )
            raise InputError(message.fill(program=quote_text(command[0]), cause=error.strerror)) from None
        try:
            deadline = time.monotonic() + timeout_seconds
            while (status := process.poll()) is None and time.monotonic() < deadline:
                if stop_signals or _measure_size(stdout, stderr) > max_bytes:
                    break
                time.sleep(_POLL_SECONDS)
        finally:
            _kill_process_tree(process)

        if _measure_size(stdout, stderr) > max_bytes:
            message = lazy("Your program printed over {limit} MB, and was stopped.", limit=_MAX_OUTPUT_MB)
            return RunFailure("flood", message, _read_tail(max(stdout, stderr, key=_measure_size)))
        if status is None:
            message = lazy("Your program had not finished after {seconds} s, and was stopped. --seconds allows more.")
            return RunFailure("hang", message.fill(seconds=format_compact(timeout_seconds)), _read_tail(stdout))
        if status:
            message = lazy("Your program crashed, with status {status}.", status=str(status))
            return RunFailure("crash", message, _read_tail(stderr) or _read_tail(stdout))
        return _read_tail(stdout, max_bytes)

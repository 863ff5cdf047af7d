"""Standard output and standard error as Windows provides them."""

import errno
import sys
from io import BytesIO, TextIOWrapper
from unittest.mock import Mock

import pytest

from explorer.cli.output import write_output
from explorer.cli.streams import configure_stream_encodings


@pytest.mark.parametrize("stream_name", ["stdout", "stderr"])
@pytest.mark.parametrize(("is_terminal", "expected_bytes"), [(False, "é≤".encode()), (True, b"\xe9\\u2264")])
def test_only_a_terminal_keeps_its_code_page(monkeypatch, stream_name, is_terminal, expected_bytes):
    for name in ("stdout", "stderr"):
        buffer = BytesIO()
        buffer.isatty = lambda: is_terminal
        monkeypatch.setattr(sys, name, TextIOWrapper(buffer, "cp1252"))
    configure_stream_encodings()
    stream = getattr(sys, stream_name)
    print("é≤", end="", file=stream, flush=True)
    assert stream.buffer.getvalue() == expected_bytes


def test_einval_from_standard_output_is_a_broken_pipe(monkeypatch):
    monkeypatch.setattr(sys, "stdout", Mock(**{"buffer.write.side_effect": OSError(errno.EINVAL, "Invalid argument")}))
    with pytest.raises(BrokenPipeError):
        write_output(None, b"tree")

"""The encoding of standard output and standard error."""

import sys
from io import TextIOWrapper


def configure_stream_encodings() -> None:
    """Encode redirected streams as UTF-8, where Windows would use its code page. A terminal keeps its encoding."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, TextIOWrapper):
            stream.reconfigure(encoding=stream.encoding if stream.isatty() else "utf-8", errors="backslashreplace")

"""Golden tests: each external format is compared whole with a file in `samples/`.

`C45_UPDATE_SAMPLES=1` rewrites the samples. A released key must never be renamed or removed.
"""

import json
import os
import re
from pathlib import Path

import pytest

from explorer.cli import main

SAMPLE_DIRECTORY = Path(__file__).with_name("samples")


def round_floats(content):
    """The last digits of a logarithm can differ between platforms."""
    return re.sub(r"\d+\.\d{12,}", lambda match: f"{float(match[0]):.10g}", content.decode())


@pytest.fixture
def assert_matches_sample():
    def assert_matches(file_name, content):
        """`content` is bytes, or any other value to be stored as JSON."""
        if not isinstance(content, bytes):
            content = (json.dumps(content, ensure_ascii=False, indent=1) + "\n").encode()
        if os.environ.get("C45_UPDATE_SAMPLES"):
            (SAMPLE_DIRECTORY / file_name).write_bytes(content)
        assert round_floats(content) == round_floats((SAMPLE_DIRECTORY / file_name).read_bytes())

    return assert_matches


@pytest.fixture
def run_command(capsysbinary, tmp_path, monkeypatch):
    """Runs a command line in an empty directory, and returns its standard output."""
    monkeypatch.chdir(tmp_path)

    def run_main(command_line, *arguments, expected_status=0):
        status = main([*command_line.split(), *arguments])
        stdout, stderr = capsysbinary.readouterr()
        assert status == expected_status, stderr.decode()
        return stdout

    return run_main

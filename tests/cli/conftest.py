from typing import NamedTuple

import pytest

from explorer.cli import main


class CommandResult(NamedTuple):
    status: int
    out_bytes: bytes
    err: str

    @property
    def out(self) -> str:
        return self.out_bytes.decode()


@pytest.fixture
def run_cli(capsysbinary, tmp_path, monkeypatch):
    """Run a command line in an empty directory."""
    monkeypatch.chdir(tmp_path)

    def run_command_line(line):
        try:
            status = main(line.split())
        except SystemExit as system_exit:
            status = system_exit.code
        out, err = capsysbinary.readouterr()
        return CommandResult(status, out, err.decode())

    return run_command_line


@pytest.fixture
def write_lines(tmp_path):
    """Write a text file in that directory."""
    return lambda name, *lines: (tmp_path / name).write_text("".join(f"{x}\n" for x in lines), encoding="utf-8")

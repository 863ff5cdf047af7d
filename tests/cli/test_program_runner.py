"""Starting the user's program, and killing its process tree."""

import shutil
import sys
from contextlib import suppress
from types import SimpleNamespace

import psutil
import pytest

from explorer.check.program.runs import RunRequest
from explorer.check.program.small_table import SmallTable
from explorer.cli import program_runner
from explorer.cli.program_runner import CommandRunner

REQUEST = RunRequest(SmallTable(("x", "class"), (("a", "yes"),)))


def run_script(script, *arguments, program=sys.executable):
    return CommandRunner([program, "-S", "-c", script, *arguments], timeout_seconds=30).run(REQUEST)


def wait_until_terminated(process_id):
    """A zombie counts, since a container's first process may never reap it."""
    with suppress(psutil.NoSuchProcess):
        process = psutil.Process(process_id)
        for _ in range(500):
            if process.status() == psutil.STATUS_ZOMBIE:
                return
            psutil.wait_procs([process], timeout=0.01)
        process.kill()
        pytest.fail(f"process {process_id} survived")


def test_the_program_is_resolved_with_shutil_which(monkeypatch):
    monkeypatch.setattr(shutil, "which", {"my-python": sys.executable}.get)
    assert run_script("print(7, end='')", program="my-python") == "7"


def test_a_python_program_prints_utf_8_whatever_the_inherited_encoding(monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "cp1252")
    assert run_script(r"print('\u2264', end='')") == "≤"


@pytest.mark.parametrize("platform", sorted({sys.platform, "win32"}))
def test_a_grandchild_in_its_own_session_is_killed(platform, monkeypatch, tmp_path):
    monkeypatch.setattr(program_runner, "sys", SimpleNamespace(platform=platform))
    script = """
import subprocess, sys, time
depth = int(sys.argv[2])
child_arguments = ["import time; time.sleep(60)"] if depth else [*sys.orig_argv[3:-1], "1"]
child = subprocess.Popen([sys.executable, "-S", "-c", *child_arguments], start_new_session=True)
if depth:
    with open(sys.argv[1], "w") as file:
        file.write(str(child.pid))
    print("x" * 2_000_000)
time.sleep(60)
"""
    assert run_script(script, str(tmp_path / "pid"), "0").kind == "flood"
    wait_until_terminated(int((tmp_path / "pid").read_text()))


@pytest.mark.skipif(sys.platform == "win32", reason="needs process groups")
def test_a_child_that_outlives_the_program_is_killed():
    wait_until_terminated(int(CommandRunner(["sh", "-c", "sleep 60 & echo $!"], timeout_seconds=30).run(REQUEST)))

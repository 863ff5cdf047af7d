"""The program as a whole: help, version, and running as a real process."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from explorer import __version__

COMMANDS = ("app", "tree", "steps", "predict", "evaluate", "check")


def run_python(*arguments, **environment):
    root = Path(__file__).parents[2]
    return subprocess.run([sys.executable, *arguments], capture_output=True, cwd=root, env=os.environ | environment)


def test_version(run_cli):
    assert run_cli("--version")[:2] == (0, f"c45-explorer {__version__}\n".encode())


def test_help_lists_every_command(run_cli):
    result = run_cli("--help")
    assert result.status == 0
    assert all(f"\n    {command} " in result.out for command in COMMANDS)


@pytest.mark.parametrize("command", COMMANDS)
def test_a_commands_help_lists_the_shared_flags(run_cli, command):
    result = run_cli(f"{command} --help")
    assert result.status == 0
    assert all(flag in result.out for flag in ("--target", "--preset", "--no-mdl", "--missing-split"))


def test_only_the_app_imports_streamlit(tmp_path):
    script = """
import sys
from explorer.cli import main
for line in ("tree weather", "check weather --tree", "tree weather --format svg",
             "steps weather --format html", "predict weather --cases weather", "evaluate weather --folds 2"):
    assert main([*line.split(), *([] if line.startswith("check") else ["--output"]), sys.argv[1]]) == 0
assert "streamlit" not in sys.modules
"""
    process = run_python("-c", script, str(tmp_path / "out.txt"))
    assert process.returncode == 0, process.stderr


def test_help_imports_nothing_slow():
    script = """
import sys
from contextlib import suppress
from explorer.cli import main
for line in sys.argv[1:]:
    with suppress(SystemExit):
        main(line.split())
slow = {"numba", "pandas", "babel.localedata"} & set(sys.modules)
assert not slow, slow
"""
    process = run_python("-c", script, "--help", *(f"{command} --help" for command in COMMANDS))
    assert process.returncode == 0, process.stderr


def test_tree_on_a_small_csv_imports_nothing_slow(tmp_path):
    path = tmp_path / "small.csv"
    path.write_text("id,outlook,price,play\n1,sunny,$1.50,no\n2,?,,yes\n3,rain,$3,yes\n4,sunny,$4,no\n5,rain,$2,\n")
    script = """
import sys
from explorer.cli import main
assert main(["tree", sys.argv[1]]) == 0
slow = {"numba", "pandas", "sklearn", "clevercsv", "chardet", "graphviz", "pygraphviz", "streamlit", "explorer.render"}
assert slow.isdisjoint(sys.modules), slow.intersection(sys.modules)
"""
    process = run_python("-c", script, str(path))
    assert process.returncode == 0, process.stderr


def test_output_is_utf_8_whatever_the_consoles_encoding():
    process = run_python("-m", "explorer", "tree", "loan", PYTHONIOENCODING="cp1252")
    assert process.returncode == 0
    assert process.stdout.decode().startswith("有自己的房子 = 否")


def test_redirected_help_and_errors_are_utf_8_in_a_windows_code_page():
    command = ("-m", "explorer", "tree", "--language", "zh")
    assert "选项" in run_python(*command, "--help", PYTHONIOENCODING="cp1252").stdout.decode()
    assert "参数" in run_python(*command, PYTHONIOENCODING="gbk").stderr.decode()


def test_the_process_exits_with_status_2_on_invalid_input():
    process = run_python("-m", "explorer", "tree", "weather", "--prune", "all")
    assert (process.returncode, process.stdout, len(process.stderr.splitlines())) == (2, b"", 1)

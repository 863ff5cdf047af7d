"""`test` runs a real program, and handles its crashes, timeouts and excessive output."""

import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from explorer.check.program import tester
from explorer.cli.arguments import parse_arguments
from explorer.cli.inputs import get_setting_overrides
from explorer.engine.settings import PRESETS
from explorer.explain.settings_text import format_setting_flags
from explorer.state import archive

STUDENT = Path(__file__).parents[1] / "check" / "student_program.py"
PROGRAMS = STUDENT.parent / "programs"
PYTHON = f"{sys.executable} -I -S"  # which starts quickly
ONLY_ON_BIG_TABLES = (
    "import sys, runpy\nif len(open(sys.argv[1]).readlines()) > 22: {}\nrunpy.run_path({!r}, run_name='__main__')"
)


def test_a_correct_program_passes_with_the_table_path_appended(run_cli):
    result = run_cli(f"test --preset id3 --up-to nominal -- {PYTHON} {STUDENT}")
    assert (result.status, result.out) == (0, "Your program passes all 12 tables.\n")
    assert not list(Path().iterdir())


@pytest.mark.parametrize("preset", PRESETS)
@pytest.mark.parametrize("changes", [{}, {"max_depth": 0, "min_gain": 1e-5, "zero_gain": False, "prune": "pep"}])
def test_the_flags_that_the_app_proposes_select_its_settings(preset, changes):
    settings = PRESETS[preset].replace(**changes)
    options = parse_arguments(["test", *format_setting_flags(settings).split(), "--", "python", "mine.py"])
    assert PRESETS[options.preset].replace(**get_setting_overrides(options)) == settings


@pytest.mark.slow
def test_a_value_matched_in_any_column_is_a_bug(run_cli):
    result = run_cli(f"test --preset id3 -- {PYTHON} {PROGRAMS}/id3_any_column.py {{}}")
    assert result.status == 1 and "matching a value in any column" in result.out


@pytest.mark.slow
@pytest.mark.parametrize("layout", ["paths", "dict"])
def test_a_correct_id3_passes_in_either_layout(run_cli, layout):
    result = run_cli(f"test --preset id3 -- {PYTHON} {PROGRAMS}/id3_paths.py {{table}} {layout}")
    assert result.status == 0 and "It takes numbers as categories" in result.out


def test_a_crash_on_equal_rows_of_different_classes_is_shrunk_and_explained(run_cli):
    result = run_cli(f"test --preset id3 --format json -- {PYTHON} {PROGRAMS}/id3_paths.py {{}} noguard")
    report = json.loads(result.out)
    _, first, second = (line.split(",") for line in report["table"].splitlines())
    assert result.status == 1 and first[:-1] == second[:-1] and first[-1] != second[-1]
    assert report["explanations"][0]["kind"] == "crash"
    assert "equal rows have different classes" in report["explanations"][0]["text"]


@pytest.mark.slow
def test_wrong_predictions_get_a_diagnosis_a_case_and_an_archive(run_cli):
    result = run_cli(f"test --preset id3 --only nominal -- {PYTHON} {STUDENT} {{table}} {{cases}} bug=added")
    assert result.status == 1 and "without their weights" in result.out and "Compare your scores at: root" in result.out
    assert archive.read_archive(Path("failing-table.c45").read_bytes()).page == "grow"


@pytest.mark.slow
def test_only_numeric_gives_a_program_nothing_but_numbers(run_cli, write_lines):
    write_lines(
        "mine.py",
        "import runpy, sys",
        "[float(cell) for line in open(sys.argv[1]).readlines()[1:] for cell in line.split(',')]",
        f"runpy.run_path({str(STUDENT)!r}, run_name='__main__')",
    )
    result = run_cli(f"test --preset id3 --only numeric -- {PYTHON} mine.py {{table}}")
    assert (result.status, result.out) == (0, "Your program passes all 14 tables.\n")
    result = run_cli(f"test --preset id3 -- {PYTHON} mine.py {{table}}")
    assert result.status == 2 and "--only numeric" in result.out


def test_a_wrong_tree_gets_a_diagnosis_a_table_and_an_archive(run_cli):
    Path("failing-table.c45").write_text("mine")
    result = run_cli(f"test --preset id3 --format json -- {PYTHON} {STUDENT} {{}} bug=added")
    report = json.loads(result.out)
    assert (result.status, report["passed"], report["explanations"][0]["kind"]) == (1, False, "mistake")
    assert "without their weights" in report["explanations"][0]["text"] and len(report["table"].splitlines()) <= 9
    assert Path("failing-table.c45").read_text() == "mine"
    assert archive.read_archive(Path(report["work"]).read_bytes()).drafts["draft-tree"] == report["printed"]


@pytest.mark.parametrize(
    ("fault", "expected_text"),
    [
        ("raise KeyError('oops')", "KeyError: 'oops'"),
        ("__import__('time').sleep(60)", "not finished after 1.5 s"),
        ("[print('again' * 999) for _ in iter(int, 1)]", "over 1 MB"),
    ],
    ids=["crash", "hang", "flood"],
)
def test_a_failed_run_is_reported_with_its_table(run_cli, write_lines, fault, expected_text, monkeypatch):
    monkeypatch.setattr(tester, "MAX_SHRINK_RUNS", 3)  # these cannot shrink far, and would use up all the runs
    monkeypatch.setattr(tester, "MAX_HANG_RUNS", 3)
    write_lines("mine.py", ONLY_ON_BIG_TABLES.format(fault, str(STUDENT)))
    result = run_cli(f"test --preset id3 --seconds 1.5 -- {PYTHON} mine.py {{}}")
    assert result.status == 1 and expected_text in result.out and ",grade\n" in result.out


@pytest.mark.parametrize(
    ("line", "expected_text"),
    [
        ("test -- no-such-program {}", "cannot be started"),
        ("test -- python mine.py -encodedCommand dABhAGIAbABlAA== -inputFormat xml", 'Put "{table}", with the quotes'),
        (f"test -- {PYTHON} absent.py {{}}", "crashed"),
        (f"test -- {PYTHON} -c print(7,9) {{}}", "cannot be read"),
        (f"test -- {PYTHON} -c print(7,9) {{table}} {{cases}}", "It printed 1 line for"),
        ("test -- python mine.py {cases}", "where the table's path belongs"),
        ("test --only gaps --up-to gaps -- python mine.py {}", "not allowed with"),
        ("test --rename yes -- python mine.py {}", "THEIRS=OURS"),
        (f"test --work mine.py -- {PYTHON} {{}}", ".c45"),
    ],
)
def test_an_unusable_command_gives_status_2(run_cli, line, expected_text):
    result = run_cli(line)
    assert result.status == 2 and expected_text in result.out + result.err


def test_the_app_cannot_run_a_program():
    sources = [
        path for path in (STUDENT.parents[2] / "explorer").rglob("*.py") if "subprocess" in path.read_text("utf-8")
    ]
    assert [path.parent.name for path in sources] == ["cli"]


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
@pytest.mark.parametrize("signal_name", ["SIGTERM", "SIGHUP", "SIGINT"])
def test_a_signal_kills_the_program_and_deletes_its_table(tmp_path, signal_name):
    signal_number, report_path = getattr(signal, signal_name), tmp_path / "report"
    (tmp_path / "mine.sh").write_text('echo $$ "$1" > partial; mv partial report; exec sleep 60')
    command = [sys.executable, "-m", "explorer", "test", "--seconds", "60", "--", "sh", "mine.sh", "{}"]
    # The test runner may have inherited the signal as ignored.
    with subprocess.Popen(
        command, cwd=tmp_path, preexec_fn=lambda: signal.signal(signal_number, signal.SIG_DFL)
    ) as tester:
        while not report_path.exists() and tester.poll() is None:
            time.sleep(0.02)
        tester.send_signal(signal_number)
        assert tester.wait(timeout=30) in (-signal_number, 128 + signal_number)
    process_id, table_path = report_path.read_text().split()
    assert not Path(table_path).exists()
    with pytest.raises(ProcessLookupError):
        os.kill(int(process_id), 0)

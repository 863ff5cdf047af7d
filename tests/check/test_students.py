"""Each model-written program in students/ passes, or gets a diagnosis and a small table."""

import io
import runpy
import shutil
import subprocess
import sys
from contextlib import redirect_stdout
from pathlib import Path

import pytest

from explorer.check.diagnose.mistakes import Mistake
from explorer.check.program.output import ProgramOutput
from explorer.check.program.prediction_tester import PredictionTester
from explorer.check.program.suite import LEVELS
from explorer.check.program.tree_tester import TreeTester
from explorer.engine.progress import Progress
from explorer.engine.settings import PRESETS

STUDENTS = [
    ("a01.py", "id3", "nominal", Mistake.SHARED_LIST),
    ("a02.py", "cart", "numeric", Mistake.SEARCH_ENDS_EARLY),
    ("a03.py", "textbook", "gaps", Mistake.WEIGHT_OVERWRITTEN),
    ("a04.js", "cart", "numeric", Mistake.SORTED_AS_TEXT),
    ("a05.py", "id3", "numeric", None),
    ("a06.py", "textbook", "numeric", Mistake.SPLIT_INFO_OF_VALUES),
    ("a07.py", "id3", "nominal", Mistake.LEAF_TAKES_BY_NAME),
    ("a08.py", "cart", "numeric", None),
    ("a09.py", "textbook", "numeric", Mistake.NUMERIC_USED_ONCE),
    ("a10.js", "id3", "nominal", Mistake.BRANCHES_AVERAGED),
    ("b01.py", "id3", "nominal", Mistake.SHARED_LIST),
    ("b02.py", "cart", "numeric", Mistake.CUTS_BETWEEN_ROWS),
    ("b03.py", "textbook", "gaps", None),
    ("b04.js", "id3", "nominal", Mistake.LEAF_TAKES_TABLE_MAJORITY),
    ("b05.py", "textbook", "numeric", Mistake.NUMERIC_USED_ONCE),
    ("b06.py", "id3", "nominal", Mistake.FIRST_BRANCH_SCORED),
    ("b07.py", "cart", "numeric", None),
    ("b08.py", "textbook", "gaps", Mistake.WEIGHT_OVERWRITTEN),
    ("b09.py", "id3", "numeric", Mistake.BRANCHES_AVERAGED),
    ("b10.js", "cart", "numeric", Mistake.SORTED_AS_TEXT),
]


# These also classify a file of cases. Each has its preset, whether it is right, and whether its tree can be read.
CLASSIFIERS = [
    ("c01.py", "id3", False, True),
    ("c02.py", "textbook", True, True),
    ("c03.py", "id3", True, True),
    ("c04.js", "cart", False, True),
    ("c05.py", "id3", False, True),
    ("c06.py", "textbook", False, True),
    ("c07.py", "cart", True, True),
    ("c08.js", "id3", True, True),
    ("c09.py", "textbook", True, True),
    ("c10.py", "id3", False, False),
]


def create_runner(name, directory, monkeypatch):
    if name.endswith(".js") and not shutil.which("node"):
        pytest.skip("needs node")
    program = str(Path(__file__).parent / "students" / name)

    def run(request):
        files = {directory / "table.csv": request.table.to_csv(), directory / "cases.csv": request.cases_csv}
        for path, text in files.items():
            path.write_text(text or "")
        arguments = [program, *(str(path) for path, text in files.items() if text)]
        if name.endswith(".js"):
            return subprocess.run(["node", *arguments], capture_output=True, encoding="utf-8", check=True).stdout
        monkeypatch.setattr(sys, "argv", arguments)
        with redirect_stdout(io.StringIO()) as stdout:
            runpy.run_path(program, run_name="__main__")
        return stdout.getvalue()

    return run


@pytest.mark.slow
@pytest.mark.parametrize("tester_class", [TreeTester, PredictionTester])
@pytest.mark.parametrize(("name", "preset", "is_correct", "is_readable"), CLASSIFIERS, ids=str)
def test_no_false_verdict_by_either_route(name, preset, is_correct, is_readable, tester_class, tmp_path, monkeypatch):
    levels = {"id3": ["nominal"], "textbook": ["nominal", "numeric"], "cart": ["numeric"]}[preset]
    runner = create_runner(name, tmp_path, monkeypatch)
    outcome = tester_class(runner, PRESETS[preset], Progress(), is_numeric_only=preset == "cart").run_levels(levels)
    assert outcome.has_verdict == (is_readable or tester_class is PredictionTester)
    assert (outcome.table is None) == is_correct


@pytest.mark.slow
@pytest.mark.parametrize(("name", "preset", "last_level", "mistake"), STUDENTS, ids=[name for name, *_ in STUDENTS])
def test_a_program_gets_its_expected_result(name, preset, last_level, mistake, tmp_path, monkeypatch):
    run = create_runner(name, tmp_path, monkeypatch)
    outcome = TreeTester(run, PRESETS[preset], Progress()).run_levels(
        list(LEVELS)[: list(LEVELS).index(last_level) + 1]
    )
    if mistake is None:
        assert outcome.table is None and last_level in outcome.passed_counts
    else:
        assert outcome.diagnosis.mistakes[:1] == (mistake,)
        # A few rows cannot be nearly pure, and seldom lack two tested values.
        max_rows = 10 if mistake in (Mistake.SEARCH_ENDS_EARLY, Mistake.WEIGHT_OVERWRITTEN) else 8
        assert isinstance(outcome.result, ProgramOutput) and len(outcome.table.rows) <= max_rows

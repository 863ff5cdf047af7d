import csv
from pathlib import Path

import pytest


def test_from_a_list_of_names_to_grades(run_cli, write_lines):
    write_lines("names.txt", "Ann Lee", "张三", "Bob")
    assert run_cli("homework week --students names.txt --preset c45 --numeric").status == 0
    assert {path.name for path in Path("week/sheets").iterdir()} == {"Ann-Lee.html", "张三.html", "Bob.html"}
    ann, zhang, _ = csv.DictReader(Path("week/solutions/key.csv").read_text("utf-8-sig").splitlines())
    Path("in").mkdir()
    write_lines("in/leeann_12_34_ANN-LEE.txt", ann["tree"])
    write_lines("in/张三.json", "yes")
    result = run_cli("mark in --homework week")
    grades = [(row["student"], row["status"]) for row in csv.DictReader(result.out.splitlines())]
    assert grades == [("Ann Lee", "right"), (zhang["student"], "wrong"), ("Bob", "missing")]
    assert "张三 (wrong): At the root, found " in result.err and "Bob (no file)" in result.err
    assert run_cli("mark in --homework week/solutions --output marks.csv").status == 0
    assert Path("marks.csv").read_text("utf-8-sig") == result.out
    assert "already exists" in run_cli("mark in --homework week --output marks.csv").err


def test_rename_confirms_an_assumed_name(run_cli, write_lines):
    run_cli("homework week --students 1 --secret s --numeric")
    (key,) = csv.DictReader(Path("week/solutions/key.csv").read_text("utf-8-sig").splitlines())
    Path("in").mkdir()
    write_lines("in/student-1.txt", key["tree"].replace("water", "watre"))
    result = run_cli("mark in --homework week")
    assert ",review,," in result.out and "student 01 (to review)" in result.err and "watre=water" in result.err
    assert ",right,1.0," in run_cli("mark in --homework week --rename watre=water").out
    assert run_cli("mark in --homework week --rename watre").status == 2


def test_roster_problems_name_their_line(run_cli, write_lines):
    write_lines("names.csv", "Name,ID", "Ann,71", "Lee, Bob,72")
    result = run_cli("homework week --students names.csv")
    assert result.status == 2 and "Line 3" in result.err and not Path("week").exists()
    write_lines("names.csv", "Name,ID", "Ann,71", "Ann,71")
    result = run_cli("homework week --students names.csv")
    assert result.status == 0 and 'Line 3, "Ann, 71", is skipped' in result.err


def test_nothing_is_overwritten(run_cli):
    run_cli("homework week --students 2")
    before = {path: path.read_bytes() for path in Path("week").rglob("*.*")}
    assert "already in use" in run_cli("homework week --students 2").err
    assert len(before) == 6 and before == {path: path.read_bytes() for path in Path("week").rglob("*.*")}


@pytest.mark.parametrize(
    ("line", "expected_error"),
    [
        ("homework week --students 0", "from 1 to"),
        ("homework week --students weather", "no file weather"),
        ("homework week --students 3 --seed 4", "--secret"),
        ("homework week --students 3 --secret=", "empty"),
        ("homework week --students 3 --max-depth 0", "No small table"),
        ("mark . --homework week", "no homework"),
    ],
)
def test_invalid_input_creates_no_directory(run_cli, line, expected_error):
    result = run_cli(line)
    assert result.status == 2 and expected_error in result.err and not Path("week").exists()

import sys
from pathlib import Path
from zipfile import ZipFile

import pytest

STUDENT_PROGRAM = Path(__file__).parents[1] / "check" / "student_program.py"
TENNIS_TREE = (
    "{'Outlook': {'Sunny': {'Humidity': {'High': 'No', 'Normal': 'Yes'}}, 'Overcast': 'Yes', "
    "'Rain': {'Wind': {'Weak': 'Yes', 'Strong': 'No'}}}}"
)


@pytest.mark.parametrize(
    ("file_name", "tree_text", "expected_status"),
    [
        ("check-same.json", TENNIS_TREE, 0),
        ("check-unconfirmed.json", TENNIS_TREE.replace("Humidity", "Humidty"), 3),
        ("check-convention.json", "{'Outlook': {'Sunny': 'No', 'Overcast': 'Yes', 'Rain': 'Yes'}}", 1),
    ],
)
def test_check_json_matches_sample(file_name, tree_text, expected_status, run_command, assert_matches_sample):
    Path("tree.txt").write_text(tree_text)
    output = run_command("check play-tennis --tree tree.txt --format json", expected_status=expected_status)
    assert_matches_sample(file_name, output)


def test_check_json_with_forced_choice_matches_sample(run_command, assert_matches_sample):
    Path("table.csv").write_text("a,b,c,class\np,1,1,no\np,2,2,yes\nq,1,1,yes\nq,2,2,yes\nq,1,1,yes\nq,1,1,yes\n")
    Path("tree.txt").write_text("{'a': {'p': {'c': {'<=1.5': 'no', '>1.5': 'yes'}}, 'q': 'yes'}}")
    output = run_command("check table.csv --preset id3 --tree tree.txt --format json", expected_status=1)
    assert_matches_sample("check-tie.json", output)


@pytest.mark.parametrize(("mode", "placeholders"), [("tree", ["{table}"]), ("predictions", ["{table}", "{cases}"])])
def test_program_report_and_saved_work_match_samples(mode, placeholders, run_command, assert_matches_sample):
    program = [sys.executable, "-I", "-S", str(STUDENT_PROGRAM), *placeholders, "bug=added"]
    output = run_command("test --preset id3 --up-to nominal --format json --", *program, expected_status=1)
    assert_matches_sample(f"test-{mode}.json", output)
    with ZipFile("failing-table.c45") as archive:
        assert_matches_sample(
            f"test-{mode}-work.json", {name: archive.read(name).decode() for name in archive.namelist()}
        )

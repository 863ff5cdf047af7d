import json
from pathlib import Path

import pytest

from tests.support.coded_table import CODED_CSV, CUT_GAIN, MEASURED_CSV, NOMINAL_GAIN


@pytest.fixture(autouse=True)
def write_tables(write_lines):
    write_lines("codes.csv", CODED_CSV)
    write_lines("measured.csv", MEASURED_CSV)


def test_the_note_names_the_flag_and_the_flag_gives_the_nominal_gain(run_cli):
    default = run_cli("steps codes.csv --preset id3 --digits 4")
    assert f"{CUT_GAIN:.4f}" in default.out and f"{NOMINAL_GAIN:.4f}" not in default.out
    assert '"colour" is cut as numbers. If 0, 1 and 2 are categories, add --all-nominal.\n' in default.err
    nominal = run_cli("steps codes.csv --preset id3 --digits 4 --all-nominal")
    assert f"{NOMINAL_GAIN:.4f}" in nominal.out and "--all-nominal" not in nominal.err


def test_a_measurement_is_kept_numeric_or_reported(run_cli):
    assert "add --all-nominal --numeric mass.\n" in run_cli("tree measured.csv").err
    assert '"mass" is read as 30 categories' in run_cli("tree measured.csv --all-nominal").err
    assert "categories" not in run_cli("tree measured.csv --all-nominal --numeric mass").err


def test_there_is_no_note_if_the_type_is_not_inferred_or_the_table_is_bundled(run_cli, write_lines):
    header = "@relation r", "@attribute colour numeric", "@attribute flag numeric", "@attribute class {no,yes}", "@data"
    write_lines("codes.arff", *header, *CODED_CSV.splitlines()[1:])
    for arguments in ("codes.arff", "codes.csv --numeric colour", "labor --preset id3"):
        result = run_cli(f"tree {arguments}")
        assert "<=" in result.out and "--all-nominal" not in result.err


def test_two_codes_get_a_note_only_where_the_side_minimum_can_change_the_tree(run_cli, write_lines):
    # The cut on `rare` leaves 2 cases on one side, under the side minimum of 0.1 * 52 / 2 at its node.
    write_lines("flags.csv", "common,rare,class", *["0,0,no"] * 50, *["1,0,yes"] * 50, *["1,1,no"] * 2)
    default = run_cli("tree flags.csv")
    assert "rare" not in default.out and "--all-nominal" in default.err
    assert "rare = 1" in run_cli("tree flags.csv --all-nominal").out
    textbook = run_cli("tree flags.csv --preset textbook")
    assert "rare" in textbook.out and "--all-nominal" not in textbook.err


def test_values_are_sorted_and_weights_row_numbers_and_classes_are_unaffected(run_cli, write_lines):
    rows = ["1,10,3,2", "2,2,5,1", "3,-1,3,3", "4,2.0,3,1", "5,other,3,3", "6,2,3,1", "7,?,0,1"]
    write_lines("mixed.csv", "id,code,n,class", *rows)
    result = run_cli("tree mixed.csv --all-nominal --weight n --preset id3")
    assert '"code" has "other" among its numbers' in result.err
    assert result.out.splitlines()[:4] == [
        "code = -1: 3 (3.0)",
        "code = 2: 1 (11.0)",
        "code = 10: 2 (3.0)",
        "code = other: 3 (3.0)",
    ]


def test_new_cases_and_test_files_get_the_same_types(run_cli, write_lines):
    write_lines("new.csv", "colour,flag,class", "1.0,0,yes", "2,1.0,yes", "2,0,no")
    run_cli("tree codes.csv --all-nominal --output tree.json")
    predictions = run_cli("predict tree.json --cases new.csv")
    assert predictions.out == run_cli("predict codes.csv --all-nominal --cases new.csv").out
    assert "unseen" not in predictions.err
    assert json.loads(run_cli("evaluate codes.csv --all-nominal --test new.csv --format json").out)["accuracy"] == 1
    assert "so --all-nominal cannot apply" in run_cli("tree tree.json --all-nominal").err


def test_check_points_to_the_flag(run_cli):
    Path("mine.txt").write_text("{'colour': {0: 'no', 1: 'yes', 2: {'flag': {0: 'no', 1: 'yes'}}}}")
    assert "or add --all-nominal" in run_cli("check codes.csv --preset id3 --tree mine.txt").out
    assert run_cli("check codes.csv --preset id3 --tree mine.txt --all-nominal").status == 0

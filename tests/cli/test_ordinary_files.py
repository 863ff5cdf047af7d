"""Small files in the shapes that people really save, each standing for a kind. They are in tests/files."""

import shutil
from pathlib import Path

import pytest

FILES = Path(__file__).parents[1] / "files"

# The expected tree of the twelve days that most of the files hold.
DAYS_TREE = """{sky} = sunny
|   {humidity} <= 70: {yes} (2.0)
|   {humidity} > 70: {no} (3.0)
{sky} = {cloud}: {yes} (3.0)
{sky} = rain: {yes} (4.0/1.0)"""
SIZES_TREE = "size <= 3: yes (3.0)\nsize > 3: no (3.0)"  # as J48 prints it


def format_days_tree(**names):
    return DAYS_TREE.format(**{word: word for word in ("sky", "humidity", "yes", "no", "cloud")} | names)


EXPECTED_TREES = {
    "cp1252-spanish-header.csv": "Año <= 44.2: 0 (8.0)\nAño > 44.2: 1 (8.0)",
    "cp1252-curly-apostrophe.csv": "outlook = sunny: Don’t Play (3.0)\noutlook = rain: Play (3.0)",
    "gbk-class-shi-fou.csv": "x1 <= 37.4: 是 (8.0)\nx1 > 37.4: 否 (8.0)",
    "id-with-one-repeat.csv": ": yes (10.0/5.0)",
    "arff-id-column.arff": "id <= 4: yes (4.0)\nid > 4: no (4.0)",
    "top-category-missing.csv": "kids = 0: a (3.0)\nkids = 1: a (3.0)\nkids = 2: b (3.0)\nkids = >2: c (4.0)",
    "dash-means-no.csv": "fever = √: yes (3.0)\nfever = -: no (3.0)",
    "class-with-thousands.csv": "size = small: 1 (2.0)\nsize = medium: 10 (2.0)\nsize = large: 1,000 (2.0)",
    "error-cell-no-note.xlsx": format_days_tree(),
    "rupiah.csv": "gaji <= 2700000: a (4.0)\ngaji > 2700000: b (4.0)",
    "working-below-table.xlsx": format_days_tree(),
    "total-row-jumlah.csv": format_days_tree(sky="cuaca", humidity="nilai"),
    "merged-two-row-header.xlsx": format_days_tree(),
    "spaces-one-trailing.txt": format_days_tree(),
    "spaces-value-with-space.txt": format_days_tree(yes="go", no="stay in"),
    "ideographic-space.txt": format_days_tree(sky="天气", humidity="湿度"),
    "r-write-table.txt": format_days_tree(),
    "tabs-for-alignment.txt": format_days_tree(cloud="overcast"),
    "line-ends-semicolon.csv": format_days_tree(),
    "single-quoted-comma.csv": format_days_tree(no="no, stay"),
    "whole-line-quoted.csv": format_days_tree(),
    "csv-in-column-a.xlsx": format_days_tree(),
    "header-other-separator.txt": format_days_tree(sky="天气", humidity="湿度"),
    "orange-class-flag.csv": format_days_tree(),
    "orange-three-row-header.tab": format_days_tree()
    .replace("humidity <= 70: yes (2.0)", "wind = hi: no (3.0)")
    .replace("humidity > 70: no (3.0)", "wind = lo: yes (2.0)"),
    "arff-ctrl-z.arff": SIZES_TREE,
    "arff-data-on-same-line.arff": SIZES_TREE,
    "arff-mixed-value-separators.arff": SIZES_TREE,
    "arff-text-after-brace.arff": SIZES_TREE,
    "arff-zero-weight.arff": SIZES_TREE,
    "names-double-space.names": SIZES_TREE,
    "names-trailing-comma.names": SIZES_TREE,
    "c5-attributes-excluded.names": "colour = red: yes (3.0/1.0)\ncolour = blue: no (3.0/1.0)",
    "c5-case-weight.names": ": no (30.0/6.0)",
}


@pytest.fixture(autouse=True)
def copied_files(tmp_path):
    shutil.copytree(FILES, tmp_path, dirs_exist_ok=True)


@pytest.mark.parametrize("name", EXPECTED_TREES)
def test_a_file_gives_the_expected_tree(name, run_cli):
    assert run_cli(f"tree {name}").out.split("\n\n")[0] == EXPECTED_TREES[name]


@pytest.mark.parametrize(
    ("line", "note"),
    [
        ("cp1252-spanish-header.csv", "read as Windows-1252"),
        ("gbk-class-shi-fou.csv", "read as GB18030"),
        ("arff-id-column.arff", "If it is one, ignore it"),
        ("arff-id-column.arff", 'The tree tests "id". If that only names the rows, leave it out with --ignore.'),
        ("error-cell-no-note.xlsx", '"#DIV/0!" (row 3) counts as missing'),
        ("total-row-jumlah.csv", 'Skipped below the table, after the file\'s row 13: "Jumlah 969".'),
    ],
)
def test_a_file_gives_the_expected_note(line, note, run_cli):
    assert note in run_cli(f"tree {line}").err


@pytest.mark.parametrize(
    ("line", "columns"),
    [
        ("id-customer-number.csv", ["Customer Number", "comment"]),
        ("id-repeated-record.csv", ["customer_id", "comment"]),
        ("no-comment.csv --preset id3", ["customer_id", "comment"]),
        ("group-headings.xlsx", ["customer_id", "comment"]),
    ],
)
def test_identifiers_and_free_text_are_excluded(line, columns, run_cli):
    result = run_cli(f"tree {line} --target churned")
    assert [note.split('"')[1] for note in result.err.splitlines() if "is ignored" in note] == columns
    assert result.out.startswith("autopay = ")


@pytest.mark.parametrize(
    ("name", "expected_error"),
    [
        ("arff-attribute-weight.arff", "Line 3 gives an attribute a weight"),
        ("arff-infinity.arff", 'Line 12 has "Infinity" for "size", which is infinite'),
        ("c5-not-applicable.names", 'Line 7 has "N/A" for "size", which is C5.0\'s "not applicable"'),
        ("stray-far-cell.xlsx", "isolated cell far from its table, as far as row 1,000,000"),
    ],
)
def test_an_error_names_the_unsupported_feature(name, expected_error, run_cli):
    result = run_cli(f"tree {name}")
    assert (result.status, expected_error in result.err) == (2, True)


@pytest.mark.parametrize(
    ("line", "expected_classes"),
    [
        ("percent.csv --target result --cases percent-cases.xlsx", ["pass", "pass", "fail", "pass"]),
        ("golf --cases blank-row-cases.csv", ["Play", "Play", "Don't Play", "Don't Play", "Play"]),
    ],
)
def test_one_prediction_for_each_row(line, expected_classes, run_cli):
    assert [row.split(",")[0] for row in run_cli(f"predict {line}").out.splitlines()[1:]] == expected_classes


def test_cases_agree_with_their_training_file_on_a_spelling(run_cli):
    result = run_cli("predict cp1252-cases-file.csv --cases cp1252-cases-file-cases.csv")
    assert result.out == "prediction,P(Não),P(Sim)\nSim,0.0,1.0\n"


def test_a_rare_first_class_is_no_header(run_cli):
    assert run_cli("tree no-header-rare-first-class.csv --max-depth 0").out.startswith(": yes (13.0/5.0)")


def test_a_class_for_every_row_is_allowed_if_chosen(run_cli):
    assert run_cli("tree one-row-per-class.csv --target animal --preset id3").out.count("(1.0)") == 10
    assert "choose it yourself" in run_cli("tree one-row-per-class.csv").err


def test_cost_complexity_pruning_with_many_missing_values(run_cli):
    assert run_cli("tree many-gaps.csv --preset textbook --prune ccp").out.startswith(
        "a0 <= -0.1515: no (136.99/49.72)"
    )


def test_flags_override_the_encoding_and_the_rows(run_cli):
    assert run_cli("tree cp1252-spanish-header.csv --encoding windows-1250").out.startswith("Ańo <=")
    assert "is not all utf-8" in run_cli("tree cp1252-spanish-header.csv --encoding utf-8").err
    assert 'no encoding "rot13"' in run_cli("tree cp1252-spanish-header.csv --encoding rot13").err
    assert run_cli("tree working-below-table.xlsx --last-row 17 --max-depth 0").out.startswith(": yes (14.0/6.0)")
    assert run_cli("tree working-below-table.xlsx --last-row 5 --max-depth 0").out.startswith(": no (4.0/2.0)")
    assert 'class is "Entropy"' in run_cli("tree working-below-table.xlsx --header-row 16 --nominal Entropy").err
    assert "empty in the rows chosen" in run_cli("tree working-below-table.xlsx --header-row 99").err

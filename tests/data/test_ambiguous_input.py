"""Rows and columns that resemble something else: summaries, titles, decimals and identifiers."""

import random

import pytest

from explorer.data.read import read_table

POINTS = ["1,10,a", "6,20,a", "2,60,a", "5,30,b", "3,50,b", "4,40,b"]  # the means are 3.5 and 35
SPACED_TABLE = "soil water grows\nclay 3 no\nclay 19 no\nloam 4 yes\nloam 8 yes\nsand 12 no\nsand 7 yes\n"


def read_text(text):
    return read_table({"table.txt": text.encode()})


def join_notes(result):
    return " ".join(map(str, result.notes))


@pytest.mark.parametrize("last_row", ["3.5,35,c", "6,60,rare", "1,10,minor"])
@pytest.mark.parametrize("class_first", [False, True])
def test_a_last_case_of_a_new_class_stays_whatever_its_numbers(last_row, class_first):
    rows = [row.split(",") for row in ["x,y,kind", *POINTS, last_row]]
    table = read_text("\n".join(",".join(row[::-1] if class_first else row) for row in rows))
    assert len(table.cells) == 7 and "is kept as a case" in join_notes(table)


@pytest.mark.parametrize(
    "last_row", ["3.5,35,Mean", "3.5,35,平均值", "3.5,35,Rata-rata", "3.5,35,", "21,210,Σ", ",,\n3.5,35,c"]
)
def test_a_summary_row_is_still_skipped(last_row):
    assert len(read_text("\n".join(["x,y,kind", *POINTS, last_row])).cells) == 6


@pytest.mark.parametrize(
    "title",
    [
        "Garden trial",
        "Garden trial results",
        "Results of the trial in May",
        "Table 2: results of 6 plots\n",
        "The garden trial, 2024\nMay to end of June",
    ],
)
@pytest.mark.parametrize("padding", [" ", "   "])
def test_a_title_above_space_separated_columns(title, padding):
    table = read_text(f"{title}\n{SPACED_TABLE.replace(' ', padding)}")
    assert table.cells.equals(read_text(SPACED_TABLE).cells) and "Skipped above" in join_notes(table)


def test_a_footnote_as_long_as_the_title():
    assert read_text(f"Results of the trial\n{SPACED_TABLE}\nSource: the garden society\nof Kent\n").names[0] == "soil"


def test_a_capitalised_first_name_is_no_title():
    assert read_text("Day sky play\nD1 sun no\nD2 rain yes\nD3 sun no\nD4 rain yes\n").names == ("Day", "sky", "play")


def test_a_space_separated_header_above_mostly_short_rows_is_no_title():
    assert read_text("a b c\nx u\ny v\nx v p\ny u\nx u\n").names == ("a", "b", "c")


@pytest.mark.parametrize("separator", [",", ";", ", ", "|"])
def test_lists_of_codes_are_nominal_and_settle_no_decimal_mark(separator, load, decode_columns):
    lists = [cell.replace(",", separator) for cell in [*["1", "2", "3"] * 9, "1,2", "1,3", "1,2,3"]]
    rows = (f'"{cell}",{row % 7 + 1}.250,{"uv"[row % 2]}\n' for row, cell in enumerate(lists))
    columns = decode_columns(load("ticked,size,class\n" + "".join(rows)).dataset)
    assert (columns["ticked"], columns["size"][0]) == (lists, 1.25)


def test_decimal_commas_with_one_typo_stay_numbers(load, decode_columns):
    cells = ["5,1", "4,9", "5,5", "6,3", "4,4", "7,0", "5,8", "6,1", "5,7", "4,6", "5,1,2"]
    assert (
        decode_columns(load("x;y\n" + "".join(f"{cell};{'ab'[len(cell) % 2]}\n" for cell in cells)).dataset)["x"][0]
        == 5.1
    )


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("descending", [False, True])
def test_sorted_measurements_get_no_warning(seed, descending, load):
    values = sorted(random.Random(seed).sample(range(20_000, 20_000 + 400 * (1 + seed)), 120), reverse=descending)
    column = load("pay,risk\n" + "".join(f"{value},{'ab'[value % 2]}\n" for value in values)).columns[0]
    assert (column.role, column.warning) == ("numeric", None)


@pytest.mark.parametrize(
    ("name", "cells", "expected_role", "has_warning"),
    [
        ("city", ["Paris", "Rome", "Oslo", "Bern", "Kyiv", "Lima"], "nominal", False),
        ("dose", [1, 2, 3, 4, 5, 6], "numeric", True),
        ("state", [f"S{chr(65 + index)}x" for index in range(25)], "nominal", True),
        ("id", [1, 2, 3, 4, 5, 6], "excluded", False),
        ("date", [f"2024-01-0{day}" for day in range(1, 7)], "excluded", False),
    ],
)
def test_identifiers_in_a_table_of_counts(name, cells, expected_role, has_warning, load):
    rows = (f"{cell},{'pq'[row % 2]},{'uuv'[row % 3]},{10 + row % 4}\n" for row, cell in enumerate(cells))
    column = load(f"{name},other,class,n\n" + "".join(rows), weight="n").columns[0]
    assert (column.role, bool(column.warning)) == (expected_role, has_warning)


def test_names_stay_ignored_when_the_counts_are_nearly_all_one(load):
    rows = (f"Name{row}x,{'pq'[row % 2]},{'uuv'[row % 3]},{1 + (row == 3)}\n" for row in range(30))
    assert load("who,other,class,n\n" + "".join(rows), weight="n").columns[0].role == "excluded"


def test_zero_padded_codes_that_would_merge_stay_nominal_however_many(load):
    cells = [*(f"{number:02}" for number in range(1, 26)), "1"] * 3
    assert (
        load("shelf,class\n" + "".join(f"{cell},{'ab'[len(cell) % 2]}\n" for cell in cells)).columns[0].role
        == "nominal"
    )


def test_a_numeric_missing_marker_matches_any_spelling_of_its_number(load, decode_columns):
    text = "x,y\n-999.0,a\n1.5,a\n-999,b\n-9.99e2,b\n999,b\n"
    assert decode_columns(load(text, missing=("-999",)).dataset)["x"] == [None, 1.5, None, None, 999]

"""Type inference and parsing of columns."""

import random

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pytest

from explorer.data.columns import identifiers, inference, numbers
from explorer.data.columns.column import Column
from explorer.data.prepare import find_class_candidates
from explorer.data.read import read_table
from explorer.data.table import DEFAULT_MISSING
from explorer.errors import InputError
from explorer.language import lazy


def build_csv(cells, name="x", separator="\t"):
    """Return a table with `cells` as its first column, then an ordinary attribute and a class."""
    rows = [(cell, "uuv"[row % 3], "pq"[row % 2]) for row, cell in enumerate(cells)]
    return "".join(separator.join(map(str, row)) + "\n" for row in [(name, "other", "class"), *rows])


def build_csv_with_class(cells):
    return "x,class\n" + "".join(f"{row % 3},{cell}\n" for row, cell in enumerate(cells))


@pytest.mark.parametrize(
    ("separator", "cells", "expected"),
    [
        (";", ["0,697", "12,5", "3"], [0.697, 12.5, 3]),
        ("\t", ["0,697", "1,234", "-3"], [0.697, 1.234, -3]),
        (";", ["1.234,5", "2.000", "1.000.000"], [1234.5, 2000, 1e6]),
        (";", ["1 234,5", "2\u00a0000", "7"], [1234.5, 2000, 7]),
        (";", ["1.5", "2.250", "7"], [1.5, 2.25, 7]),
        (",", ['"1,234"', "950", '"12,000"'], [1234, 950, 12000]),
        (",", ['"1,234.5"', "1'000", '"12,34,567"'], [1234.5, 1000, 1234567]),
        (",", ["12%", "7.5 %", "100%"], [12, 7.5, 100]),
        (",", ["$5", "-$2.50", "($7)"], [5, -2.5, -7]),
        (";", ["5,50 €", "−2 €", "１２"], [5.5, -2, 12]),
        (";", ["Rp1.500.000,-", "Rp. 750.000", "IDR 900"], [1.5e6, 750e3, 900]),
        (";", ["12,50 zł", "Rs. 7", "NT$3"], [12.5, 7, 3]),
        (";", ["1.740", "950", "2.100"], [1740, 950, 2100]),
        (",", ["$(873.53)", "#NV", "#Н/Д", "4"], [-873.53, None, None, 4]),
        (",", [*range(0, 33, 3), *["н/д"] * 3], [*range(0, 33, 3), *[None] * 3]),
        (",", ["1e3", "+.5", "2."], [1000, 0.5, 2]),
        (";", ["1,23,456", "12,34,567", "9,87,654"], [123456, 1234567, 987654]),
        (",", ["٣٫٥", "١٬٢٠٠", "۴۲"], [3.5, 1200, 42]),
    ],
)
def test_numbers(separator, cells, expected, load, decode_columns):
    assert decode_columns(load(build_csv(cells, separator=separator)).dataset)["x"] == expected


def test_an_ambiguous_comma_is_noted_and_can_be_overruled(load, decode_columns):
    text = build_csv(["1,234", "5,678", "900"], separator=";")
    assert decode_columns(load(text).dataset)["x"] == [1.234, 5.678, 900]
    assert "can be read two ways" in str(load(text).notes[0])
    assert decode_columns(load(text, decimal=".").dataset)["x"] == [1234, 5678, 900]


@pytest.mark.parametrize("marker", ["", "?", "NA", "n/a", "NaN", "Nan", "null", "NULL", "#N/A", "-", "？", "—", "–"])
def test_missing_markers(marker, load, decode_columns):
    assert decode_columns(load(build_csv(["a", marker, "a", "b"])).dataset)["x"] == ["a", None, "a", "b"]
    assert decode_columns(load(build_csv([5, marker, 2.5, 5])).dataset)["x"] == [5, None, 2.5, 5]


def test_the_markers_can_be_changed(load, decode_columns):
    text = build_csv(["NA", "ZA", "NA", "?"])
    assert 'Cells counted as missing: "NA" (2) and "?" (1).' in map(str, load(text).notes)
    assert decode_columns(load(text, missing=("?",)).dataset)["x"] == ["NA", "ZA", "NA", None]
    assert decode_columns(load(build_csv([5, -99, 7]), missing=(*DEFAULT_MISSING, "-99")).dataset)["x"] == [5, None, 7]


def test_a_minus_beside_a_plus_is_a_value(load, decode_columns):
    assert decode_columns(load(build_csv(["+", "-", "-", "?"])).dataset)["x"] == ["+", "-", "-", None]


def test_none_is_missing_only_among_numbers(load, decode_columns):
    assert decode_columns(load(build_csv(["none", "some", "none"])).dataset)["x"] == ["none", "some", "none"]
    assert decode_columns(load(build_csv(["None", 4, "none", 2.5])).dataset)["x"] == [None, 4, None, 2.5]


def test_letter_case_merges_into_the_majority_spelling(load):
    text = build_csv(["YES", "yes", "Yes", "yes", "no", "No", "NO"])
    assert load(text).dataset.attributes[0].values == ("yes", "no")
    assert any('"YES", "yes" and "Yes" are one value' in note for note in map(str, load(text).notes))
    assert len(load(text, exact=("x",)).dataset.attributes[0].values) == 6


@pytest.mark.parametrize("codes", [("Aa", "AA", "aa"), ("hid", "hId"), ("a", "A"), ("AaBb", "AABB", "aabb")])
def test_codes_keep_their_case(codes, load):
    assert load(build_csv(codes * 2)).dataset.attributes[0].values == codes


def test_zero_padded_codes(load):
    assert load(build_csv(["007", "02134", "10001", "007"])).dataset.attributes[0].values == (
        "007",
        "02134",
        "10001",
    )
    prepared = load(build_csv([f"{7 * code:04}" for code in range(21)]))
    assert prepared.dataset.x[0, :3].tolist() == [0, 7, 14]
    assert any("zero-padded" in note and "read as numbers" in note for note in map(str, prepared.notes))


@pytest.mark.parametrize("invalid_cell", ["7O", "<5", "inf", "1e999", "#DIV/0!"])
def test_an_invalid_cell_among_numbers_is_reported_and_missing(invalid_cell, load, decode_columns):
    prepared = load(build_csv([70, invalid_cell, 85, 70]))
    assert decode_columns(prepared.dataset)["x"] == [70, None, 85, 70]
    assert f'"x" is numeric, so "{invalid_cell}" (row 2) counts as missing.' in map(str, prepared.notes)


def test_a_numeric_column_allows_a_tenth_of_invalid_cells(load):
    assert load(build_csv([1, 5] * 9 + ["x", "y"])).columns[0] == Column("x", "numeric", None, 2, codes=(1, 5))
    prepared = load(build_csv([2, 3, 4, "5more"] * 2))
    assert prepared.dataset.attributes[0].values == ("2", "3", "4", "5more")
    assert any('"5more"' in note for note in map(str, prepared.notes))


@pytest.mark.parametrize(
    "classes", [("0", "1"), ("3", "1", "2"), ("True", "False"), ("true", "false"), ("1", "2", "3", "U")]
)
def test_classes_keep_their_spelling(classes, load):
    assert load(build_csv_with_class(classes[:-1] * 10 + classes[-1:])).dataset.classes == classes


def test_the_class_is_last_unless_chosen_and_is_always_stated(load):
    assert str(load(build_csv("aab")).notes[0]) == 'The class is "class", the last column.'
    prepared = load(build_csv("aab"), target="x")
    assert (str(prepared.notes[0]), prepared.dataset.classes) == ('The class is "x".', ("a", "b"))


@pytest.mark.parametrize("cells", [[1.5, 2.5, 1.5, 2.5], [3, 14, 15, 92, 65, 35, 89, 79, 32, 3]])
def test_a_measurement_is_rejected_as_the_class(cells, load):
    with pytest.raises(InputError, match=r'"x" cannot be the class.*can be the class: "other" and "class"'):
        load(build_csv(cells), target="x")
    assert find_class_candidates(read_table({"t.csv": build_csv(cells).encode()})) == {"other": True, "class": True}
    assert load(build_csv(cells), target="x", nominal=("x",)).dataset.classes[0] == str(cells[0])


@pytest.mark.parametrize(
    ("name", "cells", "reason"),
    [
        ("x", [11, 12, 13, 14, 15], "It looks like a row number."),
        ("x", [11, 12, "", 14, 15], "It looks like a row number."),
        ("id", [8, 3, 21, 5], "It looks like a row number."),
        ("PassengerId", [8, 3, 21, 5], "It looks like a row number."),
        ("编号", [1, 2, 3, 6, 7], "It looks like a row number."),
        ("", [8, 3, 21, 5], "It looks like a row number."),
        ("x", ["Ann", "Bob", "Cy", "Di"], "It is different on every row."),
        ("x", [f"C{n % 21}" for n in range(41)], "It has 21 different values in 41 cells."),
        ("x", ["2024-03-05", "2024-03-06"] * 2, "It holds dates or times."),
        ("x", ["5/3/2024 9:15 PM", "5 Mar 2024", "5.3.2024"] * 2, "It holds dates or times."),
        ("x", ["09:15", "17:30:05"] * 2, "It holds dates or times."),
    ],
)
def test_columns_are_excluded_unless_kept(name, cells, reason, load):
    prepared = load(build_csv(cells, name))
    column = prepared.columns[0]
    assert (column.role, str(column.reason)) == ("excluded", reason)
    remedy = " To use it, split it into date parts." if "dates" in reason else ""
    assert f'"{column.name}" is ignored. {reason}{remedy}' in map(str, prepared.notes)
    assert [attribute.name for attribute in prepared.dataset.attributes] == ["other"]
    assert load(build_csv(cells, name), keep=(column.name,)).dataset.attributes[0].name == column.name


@pytest.mark.parametrize(
    ("name", "cells", "role"),
    [
        ("age", [8, 3, 21, 5], "numeric"),
        ("acid", [8, 3, 21, 5], "numeric"),
        ("id", [8, 3, 8, 5], "numeric"),
        ("x", [f"C{n % 21}" for n in range(42)], "nominal"),
        ("x", ["10-14", "5-9", "90-100"] * 2, "nominal"),
    ],
)
def test_real_attributes_stay(name, cells, role, load):
    assert load(build_csv(cells, name)).columns[0].role == role


def test_the_only_attribute_is_never_excluded(load):
    assert load("id,class\n1,a\n2,a\n3,b\n4,b\n").dataset.x.tolist() == [[1, 2, 3, 4]]


@pytest.mark.parametrize("rows", [6, 3_000])
def test_a_row_without_a_class_gives_no_attribute_a_new_value(rows, load):
    lines = [f"{'uv'[row % 2]},{row * 0.7:.1f},{'pq'[row % 2]}" for row in range(rows)]
    lines[3:3] = ["Subtotal,some,", "w,more,?", "u,1.5,"]
    data = load("\n".join(["k,x,class", *lines])).dataset
    assert [attribute.values for attribute in data.attributes] == [("u", "v"), None]
    assert data.x[:, 5].tolist() == [0, 1.5]


@pytest.mark.parametrize("top_category", [">2", "3+", "≥3", "3 or more"])
def test_a_top_category_is_a_value_however_rare(top_category, load):
    assert load(build_csv([0, 1, 2] * 9 + [top_category, 1])).dataset.attributes[0].values == (
        "0",
        "1",
        "2",
        top_category,
    )


def test_a_spreadsheets_error_is_no_category(load, decode_columns):
    prepared = load(build_csv(["a", "#REF!", "a", "b"]))
    assert decode_columns(prepared.dataset)["x"] == ["a", None, "a", "b"]
    assert 'Cells counted as missing: "#REF!" (1).' in map(str, prepared.notes)


def test_rows_without_a_class_are_kept_and_counted(load):
    prepared = load(build_csv_with_class(["a", "", "b", "?", "a"]))
    assert prepared.dataset.y.tolist() == [0, -1, 1, -1, 0]
    assert "Left out of growing for having no class: 2 rows." in map(str, prepared.notes)


@pytest.mark.parametrize(
    ("text", "note"),
    [
        ("x,class\n1,a\n", "There is only one row, so the tree is a single leaf."),
        (build_csv_with_class("aaa"), "Only one class occurs, so the tree is a single leaf."),
        (build_csv("kkk"), '"x" has the same value throughout, so it cannot separate the cases.'),
        (build_csv(["", "", ""]), '"x" is empty, so it cannot separate the cases.'),
    ],
)
def test_degenerate_tables_say_why(text, note, load):
    assert note in map(str, load(text).notes)


def test_roles_overrule_types_and_order(load):
    dataset = load(build_csv([1, "1.0", 2]), nominal=("x",), order=("other",)).dataset
    assert [(a.name, a.values) for a in dataset.attributes] == [("other", ("u", "v")), ("x", ("1", "2"))]
    assert load(build_csv(["007", "010", "007"]), numeric=("x",)).dataset.x[0].tolist() == [7, 10, 7]
    ignored = load(build_csv("aab"), ignore=("x",)).columns[0]
    assert ignored == Column("x", "excluded", lazy("You chose to ignore it."), 0)


@pytest.mark.parametrize(
    ("roles", "message"),
    [
        ({"target": "Clas"}, 'no column "Clas"; did you mean "class"'),
        ({"numeric": ("x",)}, "holds no numbers"),
        ({"numeric": ("x",), "nominal": ("x",)}, "both nominal and numeric"),
        ({"ignore": ("x", "other")}, "at least one attribute"),
    ],
)
def test_impossible_roles(roles, message, load):
    with pytest.raises(InputError, match=message):
        load(build_csv("aab"), **roles)


def test_awkward_labels_are_kept_literally(load):
    labels = ("<=50K", ">50K", "a*b*c", "<b>x</b>", "ends\\", "R&D", '5" nail', "![x](y)")
    assert load(build_csv(labels * 2)).dataset.attributes[0].values == labels


@pytest.mark.parametrize("last", ["7,25", "1.007,25", "7,25 €"])
def test_a_long_column_with_decimal_commas(last, load, decode_columns):
    cells = [*(f"{row},5" for row in range(700)), "", last]
    expected = [*(row + 0.5 for row in range(700)), None, 1007.25 if "." in last else 7.25]
    assert decode_columns(load(build_csv(cells, separator=";")).dataset)["x"] == expected


def test_a_very_long_column_of_names_is_excluded(load):
    assert load(build_csv(f"n{row}x" for row in range(50_001))).columns[0].role == "excluded"


def test_a_long_dash_beside_one_other_value_is_a_value(load):
    assert load(build_csv(["√", "—", "√", "—"])).dataset.attributes[0].values == ("√", "—")


@pytest.mark.parametrize("character", ["\u200b", "\u200e", "\u202c", "\xad", "\u2060"])
def test_an_invisible_character_makes_no_new_value(character, load, decode_columns):
    words = decode_columns(
        load(
            build_csv(["hot", f"hot{character}", f"{character}cold", f"h{character}ot", character], f"x{character}")
        ).dataset
    )
    assert words["x"] == ["hot", "hot", "cold", "hot", None]
    assert decode_columns(load(build_csv([f"{character}-5", f"2.5{character}", 7])).dataset)["x"] == [-5, 2.5, 7]


def test_a_joiner_that_changes_a_persian_word_is_kept(load):
    words = ("نامه\u200cای", "نامهای")
    assert load(build_csv(words * 2)).dataset.attributes[0].values == words


@pytest.mark.parametrize(
    "pattern",
    [
        numbers._FORMATTED_NUMBER,
        numbers._MAY_BE_NUMBER,
        inference._DATE_OR_TIME,
        inference._NON_FINITE_OR_ERROR,
        inference._BOUND,
        inference._TOP_CATEGORY,
        identifiers._PROSE,
    ],
    ids=["formatted", "may be", "date", "failed", "bound", "top", "prose"],
)
def test_python_and_arrow_match_patterns_alike(pattern):
    pieces = [*"17.,-+ %$€₹(>≥#!５٣\xa0\n", "234", "Rp", "INF", "Н/Д", "2024-01-02", "10:30", " PM", "More", "青绿色"]
    rng = random.Random(0)
    texts = pa.array([None, *("".join(rng.choices(pieces, k=rng.randint(1, 5))) for _ in range(5_000))])
    expected = pc.match_substring_regex(texts, pattern).fill_null(False).to_pylist()
    assert any(expected)
    batches = (numbers.match_pattern(texts[start : start + 9], pattern) for start in range(0, len(texts), 9))
    assert np.concatenate(list(batches)).tolist() == expected


@pytest.mark.parametrize(
    ("name", "character_class"), [("Sc", numbers._SYMBOLS), ("Han", identifiers._HAN)], ids=["Sc", "Han"]
)
def test_the_listed_characters_cover_their_unicode_class(name, character_class):
    all_characters = pa.array(map(chr, [*range(0xD800), *range(0xE000, 0x323B0)]))
    members = all_characters.filter(pc.match_substring_regex(all_characters, rf"\p{{{name}}}"))
    assert numbers.match_pattern(members, f"[{character_class}]").all()

"""Detection of identifier columns, and of attributes that resemble them."""

import random

import numpy as np
import pytest

from explorer.data.columns.identifiers import detect_numeric_identifier

rng = random.Random(0)
SCATTERED = rng.sample(range(10_000, 99_999), 30)


@pytest.fixture
def parse_column(load):
    def parse_first_column(name, cells, **roles):
        rows = "".join(f"{cell}\t{'uuv'[row % 3]}\t{'pq'[row % 2]}\n" for row, cell in enumerate(cells))
        return load(f"{name}\tother\tclass\n{rows}", **roles).columns[0]

    return parse_first_column


@pytest.mark.parametrize(
    "name",
    [
        "Customer Number",
        "patient_no",
        "Roll No",
        "userid",
        "Nomor",
        "Código",
        "empID",
        "S.No.",
        "NIM",
        "ID Cliente",
        "学号",
    ],
)
def test_a_name_and_numbers_that_seldom_repeat(name, parse_column):
    assert parse_column(name, [*SCATTERED, SCATTERED[3]]).role == "excluded"


@pytest.mark.parametrize(
    "cells",
    [
        [1, 2, 3, 4, 5, 5, 7, 8, 9, 10],
        [101, 102, 104, 105, 106, 107, 109, 110, 111],
        list(range(12, 0, -1)),
        rng.sample(range(500, 540), 40),
        [f"D{n}" for n in [1, 2, 3, 4, 4, 6, 7, 8, 9, 10]],
        ["no comment"] * 9 + [f"it was {word} today" for word in ("hot", "cold", "wet", "dry", "dull", "fine")],
        ["-x-"] * 100 + [f"w{n}" for n in range(30)],
    ],
)
def test_counters_and_free_text_under_any_name(cells, parse_column):
    assert parse_column("siswa", cells).role == "excluded"


def test_an_identifier_with_several_rows_each(parse_column):
    assert parse_column("patient_id", SCATTERED * 3).role == "excluded"


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        ("temperature", [40, 48, 60, 72, 80, 90]),
        ("income", [60, 70, 75, 85, 90, 95, 100, 120, 125, 220]),
        ("salary", SCATTERED),
        ("Number of visitors", SCATTERED),
        ("uric acid", SCATTERED),
        ("amount paid", SCATTERED),
        ("humid", SCATTERED),
        ("age", sorted(rng.choices(range(20, 40), k=60))),
        ("room number", [1, 2, 3] * 9),
        ("store id", [7] * 9),
        ("town", ["Oslo", "Rome", "Bern"] * 30 + ["Olso", "Roma"]),
    ],
)
def test_real_attributes_get_no_warning(name, cells, parse_column):
    result = parse_column(name, cells)
    assert (result.role != "excluded", result.warning) == (True, None)


@pytest.mark.parametrize(
    ("name", "cells"), [("age", [21, 22, 23, 25, 26, 28, 31, 33]), ("Número de cliente", SCATTERED)]
)
def test_an_ambiguous_column_has_a_warning_until_kept(name, cells, parse_column):
    assert (parse_column(name, cells).role, bool(parse_column(name, cells).warning)) == ("numeric", True)
    assert parse_column(name, cells, keep=(name,)).warning is None


def test_a_warning_for_repeating_numbers_depends_only_on_the_name(parse_column):
    assert str(parse_column("store id", [1, 2, 3] * 10).warning) == "Its name suggests an identifier."


@pytest.mark.filterwarnings("error")
def test_numbers_whose_differences_overflow():
    values = np.linspace(1e308, 1.5e308, 12) * ([1, -1] * 6)
    assert detect_numeric_identifier("x", values) is None
    assert not detect_numeric_identifier("code x", values).is_certain

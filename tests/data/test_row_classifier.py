"""Each threshold of the row classifier, with a small file on either side of it."""

from itertools import cycle, islice

import numpy as np
import pytest

from explorer.data.formats.row_classifier import classify_rows

WEATHER = ["sun,weak,no", "rain,strong,yes", "sun,strong,yes", "rain,weak,no"]
NAMES = ["Ann", "Bob", "Eva", "Ivan", "Li", "Omar", "Raj", "Sara"]
TOWNS = ["Bern", "Oslo", "Oslo", "Rome", "Rome", "Oslo", "Lima", "Kyiv"]
AGES, HEIGHTS = [31, 45, 28, 52, 39, 60, 24, 47], [171, 158, 183, 166, 190, 175, 162, 179]


def classify_lines(*lines):
    cells = np.array([line.split(",") for line in lines], dtype=object)
    return classify_rows(cells, np.ones(len(cells), np.bool_), np.zeros(len(cells), np.bool_))


def join_columns(*columns):
    return [",".join(map(str, row)) for row in zip(*columns, strict=False)]


def make_weather_lines(row_count):
    return list(islice(cycle(WEATHER), row_count))


def is_last_row_skipped(*lines):
    return classify_lines(*lines).score[-1] < 0


@pytest.mark.parametrize(
    ("row_count", "index", "expected"), [(7, 1, False), (8, 1, True), (16, 2, True), (16, 3, False)]
)
def test_possible_header_rows_are_no_evidence_for_a_category(row_count, index, expected):
    lines = ["sky,wind,play", *make_weather_lines(row_count - 1)]
    lines[index] = lines[-1] = "fog,weak,no"
    assert classify_lines(*lines).has_new_word[-1] == expected


@pytest.mark.parametrize(
    ("first_line", "copy_count", "row_count", "is_header"),
    [
        ("sky,wind,play", 2, 8, True),
        ("fog,calm,maybe", 3, 9, False),
        ("sky,wind,play", 3, 15, True),
        ("fog,calm,maybe", 4, 19, False),
    ],
)
def test_a_repeated_first_row_is_a_header_only_if_rare(first_line, copy_count, row_count, is_header):
    lines = make_weather_lines(row_count)
    for index in range(0, 4 * copy_count, 4):
        lines[index] = first_line
    assert classify_lines(*lines).may_be_header[0] == is_header


@pytest.mark.parametrize(("last_town", "expected"), [("Oslo", True), ("Riga", False)])
def test_a_label_needs_a_column_in_which_half_the_cells_repeat(last_town, expected):
    rows = join_columns(TOWNS, AGES, HEIGHTS)
    more_rows = ["Pisa,35,168", f"{last_town},41,177"]
    assert is_last_row_skipped("town,age,height", *rows, *more_rows, "Max,60,190") == expected


@pytest.mark.parametrize(("word_count", "expected"), [(4, True), (5, False)])
def test_a_column_with_many_words_and_numbers_accepts_both(word_count, expected):
    seats = [*range(1, 20 - word_count), *["A1", "B4", "C2", "D7", "E3"][:word_count]]
    assert (
        classify_lines("seat,paid", *join_columns(seats, cycle(["yes", "no"]))).has_word_among_numbers[-1] == expected
    )


@pytest.mark.parametrize(("note_count", "expected"), [(4, True), (3, False)])
def test_an_empty_cell_counts_only_in_a_column_that_is_half_filled(note_count, expected):
    rows = join_columns(cycle("ab"), AGES, HEIGHTS, ["late"] * note_count + [""] * 8)
    assert is_last_row_skipped("kind,age,height,note", *rows, "c,60,190,") == expected


@pytest.mark.parametrize(("price", "expected_score"), [(60, 1), (61, 0)])
def test_an_outlier_is_no_evidence_for_a_case(price, expected_score):
    rows = join_columns([*NAMES, "Tom", "Uma"], [12, 17, 10, 40, 15, 11, 20, 14, 16, 13])
    assert classify_lines("buyer,price", *rows, f"Zoe,{price}").score[-1] == expected_score


def test_a_number_among_words_outweighs_one_repeated_value():
    assert is_last_row_skipped("town,play", *join_columns(TOWNS, cycle(["yes", "no"])), "4,yes")


def test_a_number_among_words_does_not_outweigh_a_repeated_value_and_a_typical_number():
    assert not is_last_row_skipped("town,age,play", *join_columns(TOWNS, AGES, cycle(["yes", "no"])), "4,33,yes")


def test_a_row_in_which_two_of_three_numbers_are_sums_is_a_total():
    assert is_last_row_skipped("name,won,lost,best", "Ann,4,2,9", "Bob,3,5,7", "Eva,6,1,4", "Total,13,8,9")


def test_a_row_in_which_three_of_five_numbers_are_sums_is_a_case():
    rows = ["Ann,1,0,2,31,171", "Bob,0,1,1,45,158", "Eva,2,1,0,28,183"]
    assert not is_last_row_skipped("name,gold,silver,bronze,age,height", *rows, "Li,3,2,3,52,166")


def test_a_total_needs_three_rows_above_it():
    assert is_last_row_skipped("name,pay", "Ann,10", "Bob,25", "Eva,30", "Total,65")
    assert not is_last_row_skipped("name,pay", "Ann,10", "Bob,25", "Eva,35")


@pytest.mark.parametrize(("row_count", "expected"), [(50, False), (51, True)])
def test_in_a_long_sample_a_total_may_exceed_the_sum(row_count, expected):
    rows = (f"shop {index},{10 + index}" for index in range(row_count))
    assert is_last_row_skipped("shop,sales", *rows, "Online,9000") == expected


@pytest.mark.parametrize(("pay", "expected"), [(2000, True), (2013, False)])
def test_a_mean_may_be_rounded_by_a_hundredth_of_the_standard_deviation(pay, expected):
    rows = join_columns(NAMES, [1200, 3027, 1900, 1500, 2400])  # mean 2005.4, standard deviation about 650
    assert classify_lines("name,pay", *rows, f"Zoe,{pay}").is_ambiguous[-1] == expected


def test_a_mean_may_be_rounded_to_one_decimal():
    assert is_last_row_skipped("name,height", *join_columns(NAMES, [1.6, 1.8, 1.5, 1.8]), "Mean,1.7")


@pytest.mark.parametrize(("max_rooms", "expected"), [(5, True), (4, False)])
def test_a_row_of_maxima_needs_two_columns_of_five_distinct_values(max_rooms, expected):
    rows = join_columns(cycle("ab"), AGES, cycle(range(1, max_rooms + 1)))
    assert classify_lines("kind,age,rooms", *rows, f"c,60,{max_rooms}").is_ambiguous[-1] == expected


@pytest.mark.parametrize(("first_line", "expected"), [("kind,play,50", True), ("c,?,50", False)])
def test_two_unique_words_outweigh_one_typical_number(first_line, expected):
    rows = join_columns(cycle("ab"), cycle(["yes", "no"]), AGES)
    assert classify_lines(first_line, *rows).may_be_header[0] == expected


def test_a_subheading_needs_three_unique_words():
    assert classify_lines("sky,wind,play", "Himmel,Wind,Spiel", *make_weather_lines(8)).is_subheading[1]
    assert not classify_lines("sky,wind,play", "fog,calm,?", *make_weather_lines(8)).is_subheading[1]


def test_column_numbers_need_four_columns():
    assert classify_lines("q1,q2,q3,q4", "1,2,3,4", "5,3,1,2", "2,4,4,5", "3,1,5,1").is_subheading[1]
    assert not classify_lines("q1,q2,q3", "1,2,3", "5,3,1", "2,4,4", "3,1,5").is_subheading[1]


def test_numeric_names_need_three_columns():
    assert classify_lines("2019,2020,2021", "1500,1720,1610", "2300,2150,2480", "1900,1840,2075").may_be_header[0]
    assert not classify_lines("1500,1720", "2300,2150", "1900,1840").may_be_header[0]

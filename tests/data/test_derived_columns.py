"""Bins and date parts of a training table. Expected values come from pandas."""

import io

import numpy as np
import pandas as pd
import pytest

from explorer.data.binning import Binning, format_binning, parse_binning
from explorer.data.columns.dates import AmbiguousDateOrderError, looks_like_dates
from explorer.data.prepare import NumericClassError
from explorer.data.read import read_table
from explorer.data.table import Roles
from explorer.errors import InputError
from explorer.explain.prediction import parse_case_values

TIMES = pd.Series(pd.date_range("2023-11-28", periods=40, freq="173h"))


def to_csv(values, **columns):
    return pd.DataFrame({"v": values, **columns, "class": np.resize(["a", "b"], len(values))}).to_csv(index=False)


@pytest.fixture
def load_bins(load):
    return lambda values, text, **roles: load(to_csv(values), bins=(parse_binning(text),), **roles)


@pytest.mark.parametrize("seed", range(6))
def test_bins_equal_pandas_and_their_labels_have_the_exact_edges(load_bins, seed):
    values = np.random.default_rng(seed).lognormal(size=97) * 10.0 ** (3 * seed - 6)
    for text, expected in (
        ("v=width:7", pd.cut(values, 7, labels=False)),
        ("v=frequency:5", pd.qcut(values, 5, labels=False)),
        (f"v={np.median(values)}", pd.cut(values, [-np.inf, np.median(values), np.inf], labels=False)),
    ):
        prepared = load_bins(values, text)
        column = prepared.columns[0]
        assert prepared.dataset.x[0].tolist() == expected.tolist()
        assert column.bin_counts == tuple(np.bincount(expected))
        assert tuple(float(label.split()[-1].rstrip("]")) for label in column.bins.labels[:-1]) == column.bins.edges


@pytest.mark.parametrize(
    ("values", "text", "labels", "note"),
    [
        ([0, 10, 50, 100], "v=width:3", ("<= 33", "(33, 67]", "> 67"), ""),
        ([0, 33.2, 66.7, 100], "v=width:3", ("<= 33.3", "(33.3, 66.67]", "> 66.67"), 'is in the bin "(33.3, 66.67]"'),
        ([0, 0.1, 0.2, 0.3], "v=width:3", ("<= 0.1", "(0.1, 0.2]", "> 0.2"), ""),
        ([0] * 7 + [1, 2, 3], "v=frequency:3", ("<= 0", "> 0"), "2 bins, not 3"),
        ([1, 2] + [3] * 8, "v=frequency:2", ("<= 2", "> 2"), ""),
        ([1, 5, "?", "7O", 9], "v=-0,5,5:none, low ,high", ("none", "low", "high"), '"7O" (row 4) counts as missing'),
    ],
)
def test_bin_labels(load_bins, values, text, labels, note):
    prepared = load_bins(values, text)
    assert prepared.dataset.attributes[0].values == labels
    assert note in " ".join(map(str, prepared.notes))


def test_frequency_bins_count_cases_not_rows(load):
    values, counts = np.arange(10), [9, 1, 1, 4, 1, 1, 1, 1, 1, 2]
    data = load(to_csv(values, n=counts), weight="n", bins=(Binning("v", "frequency", count=3),)).dataset
    expected = pd.cut(values, [-1, *np.quantile(values.repeat(counts), [1 / 3, 2 / 3]), 9], labels=False)
    assert data.x[0].tolist() == expected.tolist()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("v", "does not describe bins"),
        ("v=1,,2", "does not describe bins"),
        ("v=1,000", "ascending"),
        ("v=1e999", "ascending"),
        ("v=width:1", "from 2 to 100 bins"),
        ("v=2:a,A", "name of its own"),
        ("v=2:a,b,c", "has 2 bins"),
        ("v=2:0,1", "reads as a number"),
        ("class=2", "does not hold numbers"),
        ("w=2", "no column"),
    ],
)
def test_invalid_bins_are_rejected(load_bins, text, message):
    with pytest.raises(InputError, match=message):
        load_bins([1, 2, 3], text)


def test_binning_text_round_trips():
    binning = Binning("a=b: c", edges=(-1e-7, 0.1 + 0.2), names=("<=50K", 'x, "y"', "a:b=1"))
    assert parse_binning(format_binning(binning)) == binning


def test_numeric_class_is_accepted_once_binned(load, decode_columns):
    with pytest.raises(NumericClassError, match="cut it into bins") as error:
        load("a,v\nx,1.5\ny,2.5\nx,\n")
    assert error.value.column == "v"
    prepared = load("a,v\nx,1.5\ny,2.5\nx,\n", bins=(Binning("v", edges=(1.5,)),))
    assert decode_columns(prepared.dataset)["v"] == ["<= 1.5", "> 1.5", None]


def test_single_case_may_have_a_number_or_a_bin(load_bins):
    data = load_bins([1, 2, 3], "v=2").dataset
    assert [parse_case_values(data, {"v": text})[0] for text in ("2", "2.5", "<= 2", "> 2")] == [0, 1, 0, 1]


def get_expected_parts(times):
    parts = {"year": times.dt.year, "month": times.dt.strftime("%b"), "weekday": times.dt.strftime("%a")}
    parts["hour"] = times.dt.hour
    return {f"v_{part}": values.tolist() for part, values in parts.items() if values.nunique() > 1}


@pytest.mark.parametrize(
    "date_format",
    [
        *("%Y-%m-%d", "%Y-%m-%dT%H:%M:%SZ", "%Y-%m-%d %H:%M:%S.%f+05:30", "%Y-%m-%dT%H:%M-0800", "%Y/%m/%d", "%Y%m%d"),
        *("%d/%m/%Y", "%m/%d/%Y", "%d.%m.%y", "%d.%m.%Y %H:%M", "%m/%d/%y %I:%M %p", "%d-%b-%y", "%A, %B %d, %Y"),
        *("%a, %d %b %Y %H:%M:%S GMT", "%Y年%m月%d日", "%Y年%m月%d日 %H时%M分"),
    ],
)
def test_date_parts_equal_pandas(load, decode_columns, date_format):
    content = to_csv([time.strftime(date_format) for time in TIMES])
    columns = decode_columns(load(content, date_parts=("v",)).dataset)
    del columns["class"]
    assert columns == get_expected_parts(TIMES if "%M" in date_format else TIMES.dt.normalize())
    table = read_table({"table.csv": content.encode()})
    assert [looks_like_dates(table, name) for name in table.names] == [True, False]


def test_excel_date_cells(load, decode_columns):
    workbook = io.BytesIO()
    pd.DataFrame({"v": TIMES, "class": ["a", "b"] * 20}).to_excel(workbook, index=False)
    columns = decode_columns(load(workbook.getvalue(), date_parts=("v",)).dataset)
    assert columns == get_expected_parts(TIMES) | {"class": ["a", "b"] * 20}


@pytest.mark.parametrize("other_dates", [[], ["13/01/2024", "01/13/2024"]])
def test_unsettled_date_order_needs_an_answer(load, decode_columns, other_dates):
    content = to_csv(["01/02/2024", "03/04/2024", *other_dates])
    with pytest.raises(AmbiguousDateOrderError) as error:
        load(content, date_parts=("v",))
    assert (error.value.column, error.value.example) == ("v", "01/02/2024")
    for answer, expected in (("day_first", ["Feb", "Apr"]), ("month_first", ["Jan", "Mar"])):
        assert decode_columns(load(content, date_parts=("v",), **{answer: ("v",)}).dataset)["v_month"][:2] == expected


def test_invalid_date_is_missing_and_part_names_are_unique(load, decode_columns):
    prepared = load(to_csv(["2024-01", "2024-02-30", "2024-03"], v_month=["x", "y", "x"]), date_parts=("v",))
    assert decode_columns(prepared.dataset)["v_month_"] == ["Jan", None, "Mar"]
    assert '"2024-02-30" (row 2) is not a date' in " ".join(map(str, prepared.notes))


def test_roles_follow_renamed_and_deleted_columns():
    roles = Roles(bins=(Binning("a", edges=(1,)), Binning("b", edges=(2,))), date_parts=("c", "d"), day_first=("c",))
    expected = Roles(bins=(Binning("x", edges=(1,)),), date_parts=("y",), day_first=("y",))
    assert roles.rename_columns({"a": "x", "c": "y"}) == expected

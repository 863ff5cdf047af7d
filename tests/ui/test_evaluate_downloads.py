"""The Download menu on Evaluate offers the open tab's results. Iris's figures are those that Weka prints."""

import csv
import re
from io import BytesIO

import pytest
import streamlit as st
from python_calamine import CalamineWorkbook

from explorer.data.sources import TableSource
from explorer.engine.settings import PRESETS
from explorer.export.workbook import results_writer
from explorer.state.snapshot import USER_TABLE_KEY
from explorer.state.view import View
from explorer.ui.evaluate import jobs
from tests.ui.test_menus import open_menu
from tests.ui.test_pages import AppDriver

IRIS_CONFUSION = [["Iris-setosa", 49, 1, 0], ["Iris-versicolor", 0, 47, 3], ["Iris-virginica", 0, 2, 48]]


@pytest.fixture
def list_downloads(monkeypatch):
    """Opens the menu, and returns each file's content function (None for a picture) by name, without the stem."""

    def list_files(csv_text=None, **view_fields):
        builders = {}
        monkeypatch.setattr(st, "download_button", lambda _, build, name, *__, **___: builders.update({name: build}))
        source = csv_text and TableSource.from_files("mine", {"mine.csv": csv_text.encode()})
        app = AppDriver(View(USER_TABLE_KEY if source else "iris", settings=PRESETS["c45"], **view_fields), source)
        builders |= dict.fromkeys(re.findall('data-file="(.*?)"', open_menu(app, "download", "evaluate")))
        files = {name.partition("-")[2]: build for name, build in builders.items()}
        return {name: build for name, build in files.items() if not re.match(r"$|steps|solution|worksheet", name)}

    return list_files


def read_sheets(content):
    """Return each sheet's rows, without empty cells."""
    workbook = CalamineWorkbook.from_filelike(BytesIO(content))
    return {
        name: [
            [cell for cell in row if cell != ""]
            for row in workbook.get_sheet_by_name(name, load_merged_cells=False).to_python()
        ]
        for name in workbook.sheet_names
    }


def read_csv(content):
    return list(csv.DictReader(content.decode("utf-8-sig").splitlines()))


def test_results_have_wekas_figures(list_downloads):
    files = list_downloads()
    assert files.keys() == {
        *("results.xlsx", "confusion-matrix.csv", "roc-curves.csv", "tested-cases.csv"),
        *("roc-curve.png", "roc-curve.svg"),
    }
    sheets = read_sheets(files["results.xlsx"]())
    assert list(sheets) == ["Results", "ROC curves", "Tested cases"]
    assert sheets["Results"][:4] == [
        ["Iris: Results"],
        ["The class is “class”."],
        ["Settings: Real C4.5 (J48)."],
        ["10-fold stratified cross-validation on 150 cases, seed 1"],
    ]
    for row in (*IRIS_CONFUSION, ["Accuracy", 0.96], ["Root mean squared error", pytest.approx(0.1586, abs=5e-5)]):
        assert row in sheets["Results"]
    cases = read_csv(files["tested-cases.csv"]())
    assert [case["row"] for case in cases] == [str(number) for number in range(1, 151)]
    assert sum(case["actual"] == case["predicted"] for case in cases) == 144
    points = [point for point in read_csv(files["roc-curves.csv"]()) if point["class"] == "Iris-versicolor"]
    x, y = ([float(point[f"{kind}_positive_rate"]) for point in points] for kind in ("false", "true"))
    assert round(sum((x[i] - x[i - 1]) * (y[i] + y[i - 1]) / 2 for i in range(1, len(x))), 3) == 0.952


@pytest.mark.parametrize(
    ("view_fields", "expected_names"),
    [
        (
            {"results_section": "attributes"},
            "results.xlsx attribute-importance.csv attribute-importance.png roc-curves.csv tested-cases.csv",
        ),
        ({"evaluation": "compare"}, "compare.xlsx comparison.csv tree-a.png tree-b.png"),
        ({"evaluation": "regions"}, "decision-regions.png"),
        (
            {"evaluation": "experiments", "experiment": "learning-curve", "curve_percents": "50", "repeat_count": 2},
            "learning-curve.xlsx learning-curve.csv learning-curve.png each-run.csv",
        ),
        (
            {"evaluation": "experiments", "experiment": "repeats", "repeat_count": 2},
            "repeats.xlsx repeats.csv repeats.png confusion-matrices.csv",
        ),
    ],
)
def test_each_tab_offers_its_own_files(list_downloads, view_fields, expected_names):
    files = list_downloads(folds=2, **view_fields)
    assert files.keys() == {*expected_names.split(), *expected_names.replace(".png", ".svg").split()}
    cells = [
        cell
        for name in files
        if name.endswith(".xlsx")
        for rows in read_sheets(files[name]()).values()
        for row in rows
        for cell in row
    ]
    for name in (name for name in files if name.endswith(".csv")):
        numbers = [float(cell) for row in read_csv(files[name]()) for cell in row.values() if cell[:1].isdigit()]
        assert numbers and all(pytest.approx(number) in cells for number in set(numbers))


def test_the_menu_does_not_start_a_slow_evaluation(list_downloads, monkeypatch):
    monkeypatch.setattr(jobs, "_MAX_UNCONFIRMED_CELLS", 0)
    assert list_downloads() == {}


def test_class_names_stay_text_and_only_a_sheet_is_truncated(list_downloads, monkeypatch):
    monkeypatch.setattr(results_writer, "MAX_SHEET_CELLS", 30)
    files = list_downloads("size,class\n" + "small,=1+1\nlarge,好瓜\n" * 5, folds=2)
    assert (
        files["confusion-matrix.csv"]().decode()
        == "\ufeffactual,predicted(=1+1),predicted(好瓜)\n'=1+1,5,0\n好瓜,0,5\n"
    )
    sheets = read_sheets(files["results.xlsx"]())
    assert ["=1+1", 5, 0] in sheets["Results"]
    assert sheets["Tested cases"][-1] == ["Only 6 of 10 are listed."]
    assert len(read_csv(files["tested-cases.csv"]())) == 10


def test_a_single_tested_class_has_no_curve(list_downloads):
    files = list_downloads("size,class\n" + "small,a\nlarge,a\n" * 2, folds=2)
    assert "roc-curve.png" not in files
    assert files["roc-curves.csv"]() == b"class,false_positive_rate,true_positive_rate\n"
    assert ["Kappa"] in read_sheets(files["results.xlsx"]())["Results"]

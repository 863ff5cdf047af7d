"""LibreOffice recalculates each workbook, and every formula must give the engine's figure."""

import re
import shutil
import subprocess
from dataclasses import replace
from functools import cache
from io import BytesIO
from zipfile import ZipFile

import numpy as np
import openpyxl
import pytest
from python_calamine import CalamineWorkbook

from explorer.engine.force import ForcedChoice
from explorer.engine.inspect.node_statistics import compute_node_statistics
from explorer.engine.learn import learn_model
from explorer.engine.settings import OPTIONS
from explorer.engine.splits.criteria import CRITERIA
from explorer.explain.formatting import use_digits
from explorer.export.workbook import data_sheet, limits
from explorer.export.workbook.writer import build_workbook
from explorer.language import use_language
from tests.support.languages import CHINESE
from tests.support.tables import (
    C45,
    CART,
    ID3,
    METHODS,
    TEXTBOOK,
    build_dataset,
    generate_dataset,
    generate_nominal_dataset,
    generate_settings,
    load_dataset,
)

RECALCULATE_ON_LOAD = """<oor:items xmlns:oor="http://openoffice.org/2001/registry">
<item oor:path="/org.openoffice.Office.Calc/Formula/Load">
<prop oor:name="OOXMLRecalcMode"><value>0</value></prop></item></oor:items>"""
AWKWARD_VALUES = [
    ">60", "61", "a*", "ab", "A", "a", "1", "1.0", "=1+1", "007", "7", "?", "~", 'say "x"', "a ", "TRUE", "{=1}",
    "https://example.org/", "bell\x07", "bell", "two\nlines", "<r>&</r>", "_x0041_", "a, b",
]  # fmt: skip
MISSING_SETTINGS = ("missing_scoring", "missing_split")
AWKWARD_CLASSES = ["<=50K", "y*", "Y*", "=A1"]


def build_awkward_dataset():
    indices = range(3 * len(AWKWARD_VALUES))
    columns = {
        "=name": [AWKWARD_VALUES[index // 3] for index in indices],
        "a'b!": [None if index % 7 == 0 else AWKWARD_VALUES[index % 8] for index in indices],
    }
    return build_dataset([AWKWARD_CLASSES[index // 2 % 4] for index in indices], **columns)


def learn_random_model(seed):
    """Consecutive seeds cover every pruning method, criterion and missing-value strategy."""
    data = generate_dataset(seed)
    if seed % 5 == 0:
        data = replace(data, weights=np.random.default_rng(seed).choice([0, 0.5, 1, 3], len(data)))
    data.x[:, 1] = np.nan
    choices = {"prune": METHODS, "criterion": CRITERIA} | {name: OPTIONS[name].choices for name in MISSING_SETTINGS}
    overrides = {name: list(values)[seed % len(values)] for name, values in choices.items()}
    return learn_model(data, generate_settings(seed, max_depth=2, **overrides))


def learn_subset_model(seed):
    """Consecutive seeds cover every missing-value strategy. Every fourth has two groups, and the others merge."""
    overrides = {name: list(OPTIONS[name].choices)[seed % len(OPTIONS[name].choices)] for name in MISSING_SETTINGS}
    preset = CART if seed % 4 == 2 else TEXTBOOK
    return learn_model(generate_nominal_dataset(seed), preset.replace(subsets=True, max_depth=2, **overrides))


@cache
def build_weather_workbook():
    return build_workbook(learn_model(load_dataset("weather-missing"), C45), "Weather")


def build_workbooks(seeds=range(8)):
    models = {
        "watermelon": learn_model(load_dataset("watermelon-3.0-en"), ID3),
        "golf": learn_model(load_dataset("golf"), C45),
        "loan": learn_model(load_dataset("loan-default"), CART),
        "forced": learn_model(load_dataset("weather-missing"), C45, forced=(ForcedChoice((), "humidity", 72.5),)),
        "restaurant": learn_model(load_dataset("restaurant"), ID3.replace(prune="chi2")),
        "chi2-dropped": learn_model(load_dataset("weather-missing"), ID3.replace(prune="chi2", missing_split="drop")),
        "awkward": learn_model(build_awkward_dataset(), TEXTBOOK.replace(max_depth=1)),
        "balanced": learn_model(load_dataset("weather-missing"), TEXTBOOK.replace(class_weight="balanced")),
        "factors": learn_model(build_awkward_dataset(), CART.replace(max_depth=1, class_weight={"y*": 3, "=A1": 0.5})),
        "awkward-binary": learn_model(build_awkward_dataset(), CART.replace(max_depth=1)),
        "awkward-subsets": learn_model(build_awkward_dataset(), TEXTBOOK.replace(subsets=True, max_depth=1)),
    } | {f"random-{seed}": learn_random_model(seed) for seed in seeds}
    models |= {f"subsets-{seed}": learn_subset_model(seed) for seed in seeds[1:6]}
    workbooks = {name: build_workbook(model, name) for name, model in models.items()}
    with use_language(CHINESE):
        workbooks["chinese"] = build_workbook(learn_model(load_dataset("watermelon-3.0"), C45), "西瓜")
    return workbooks | {"weather": build_weather_workbook()}


def corrupt_results(content):
    """Store a wrong result for every formula, so that only a recalculation can give the right one."""
    with ZipFile(BytesIO(content)) as source, ZipFile(output := BytesIO(), "w") as target:
        for name in source.namelist():
            target.writestr(name, re.sub(rb"</f><v>[^<]*</v>", b"</f><v>-999</v>", source.read(name)))
    return output.getvalue()


def read_sheets(content):
    workbook = CalamineWorkbook.from_filelike(BytesIO(content))
    sheets = (workbook.get_sheet_by_name(name, load_merged_cells=False) for name in workbook.sheet_names)
    return {sheet.name: sheet.to_python(skip_empty_area=False) for sheet in sheets}


def recalculate_workbooks(workbooks, directory):
    (directory / "profile" / "user").mkdir(parents=True)
    (directory / "profile" / "user" / "registrymodifications.xcu").write_text(RECALCULATE_ON_LOAD)
    for name, content in workbooks.items():
        (directory / f"{name}.xlsx").write_bytes(corrupt_results(content))
    command = ["soffice", f"-env:UserInstallation={(directory / 'profile').as_uri()}", "--headless"]
    command += ["--convert-to", "xlsx", "--outdir", "output", *(f"{name}.xlsx" for name in workbooks)]
    subprocess.run(command, cwd=directory, check=True, capture_output=True, timeout=600)
    return {name: read_sheets((directory / "output" / f"{name}.xlsx").read_bytes()) for name in workbooks}


def list_numbers(rows):
    """Return the numeric cells by position. A formula that gives an error is absent."""
    return {(r, c): value for r, row in enumerate(rows) for c, value in enumerate(row) if type(value) in (int, float)}


def get_root_figure(sheets, attribute, heading):
    rows = sheets["Calculation"]
    headings = next(row for row in rows if row[0] == "Attribute")
    return next(row for row in rows if row[0] == attribute)[headings.index(heading)]


def edit_first_class(content, data, class_name):
    workbook = openpyxl.load_workbook(BytesIO(content))
    heading = next(cell for row in workbook["Data"].iter_rows() for cell in row if cell.value == data.class_name)
    heading.offset(row=1).value = class_name
    workbook.save(output := BytesIO())
    return output.getvalue()


@pytest.mark.skipif(not shutil.which("soffice"), reason="needs LibreOffice")
def test_libreoffice_recalculates_the_engines_figures(tmp_path):
    """One test, because starting LibreOffice takes most of its time."""
    workbooks, data = build_workbooks(), load_dataset("weather-missing")
    edited = replace(data, y=np.array([1 - data.y[0], *data.y[1:]], np.int32))
    edited_workbook = edit_first_class(workbooks["weather"], data, data.classes[edited.y[0]])
    results = recalculate_workbooks(workbooks | {"edited": edited_workbook}, tmp_path)

    for name, content in workbooks.items():
        for sheet, rows in read_sheets(content).items():
            expected = pytest.approx(list_numbers(rows), abs=1e-9, rel=0)
            assert list_numbers(results[name][sheet]) == expected, (name, sheet)

    gain = get_root_figure(results["edited"], "outlook", "Gain")
    assert gain == pytest.approx(compute_node_statistics(learn_model(edited, C45).tree, 0).scores[0].gain, abs=1e-9)
    assert gain != pytest.approx(get_root_figure(results["weather"], "outlook", "Gain"), abs=0.01)


def test_figures_are_those_of_the_books():
    weather = read_sheets(build_weather_workbook())  # Quinlan, chapter 3
    figures = [get_root_figure(weather, "outlook", heading) for heading in ("Gain", "Split info", "Gain ratio")]
    assert figures == pytest.approx([0.199, 1.809, 0.110], abs=1e-3)
    watermelon = read_sheets(build_workbook(learn_model(load_dataset("watermelon-3.0-en"), ID3), ""))  # Zhou, 4.4
    gains = [get_root_figure(watermelon, name, "Gain") for name in ("texture", "density", "sugar")]
    assert gains == pytest.approx([0.381, 0.262, 0.349], abs=1e-3)


def test_golf_has_the_rule_set_of_quinlans_program():
    content = build_workbook(learn_model(load_dataset("golf"), C45), "")
    sheets = read_sheets(content)
    *rules, default, total = sheets["Rule set"][3:]
    assert sorted(rule[4] for rule in rules) == pytest.approx([0.500, 0.630, 0.630, 0.707], abs=1e-3)
    assert ["outlook = overcast", "Play", pytest.approx(0.707, abs=1e-3), 4, 0] in [rule[2:7] for rule in rules]
    assert (default[3], default[5], total[5:7]) == ("Play", 2, [14, 0])
    bits = [row[4] for row in sheets["Selection"] if row[1] == "Description length"]
    assert sorted(bits) == pytest.approx([10.5, 14.9], abs=0.05)
    deletion = next(row for row in sheets["Simplification"] if row[7] == "Delete")
    assert (deletion[0], deletion[6]) == ("outlook = sunny", pytest.approx(0.454, abs=1e-3))
    figures = openpyxl.load_workbook(BytesIO(content))["Simplification"].iter_rows(min_row=5, min_col=2)
    assert {cell.data_type for row in figures for cell in row if cell.value is not None} == {"s", "f"}


def test_the_rule_set_of_a_large_tree_is_left_out_with_a_note(monkeypatch):
    monkeypatch.setattr(limits, "MAX_RULE_LEAVES", 4)
    sheets = read_sheets(build_workbook(learn_model(load_dataset("golf"), C45), ""))
    assert "left out" in sheets["Rule set"][1][0]
    assert not {"Simplification", "Selection", "Matches"} & sheets.keys()


def test_every_figure_of_a_block_is_a_short_formula():
    sheet = openpyxl.load_workbook(BytesIO(build_weather_workbook()))["Calculation"]
    cells = [cell for row in sheet.iter_rows(min_col=3) for cell in row if cell.value is not None]
    assert {cell.data_type for cell in cells} == {"s", "f"}
    assert max(len(cell.value) for cell in cells) < 110
    titles = [cell.value for cell in sheet["A"] if str(cell.value).startswith("Node ")]
    assert titles[:2] == ["Node 1: root", "Node 1.1: outlook = sunny"]


@pytest.mark.parametrize("preset", [TEXTBOOK, CART], ids=["merging", "two-groups"])
def test_formulas_stay_short_for_groups_of_hundreds_of_values(preset):
    data = build_dataset("pn" * 150, code=[f"c{index}" for index in range(300)])
    content = build_workbook(learn_model(data, preset.replace(subsets=True)), "")
    with ZipFile(BytesIO(content)) as archive:
        formulas = [text for name in archive.namelist() for text in re.findall(b"<f>(.*?)</f>", archive.read(name))]
    assert max(map(len, formulas)) < 180
    assert read_sheets(content)["Groups"][2][1:151] == list(data.attributes[0].values[::2])


def test_user_text_stays_text():
    content = build_workbook(learn_model(build_awkward_dataset(), ID3.replace(max_depth=0)), "=1+1")
    title, _, headings, *rows = read_sheets(content)["Data"]
    assert (title[0], headings[1]) == ("=1+1", "=name")
    assert [row[1] for row in rows[::3]] == AWKWARD_VALUES
    assert not re.search(b"<f>|hyperlink", ZipFile(BytesIO(content)).read("xl/worksheets/sheet1.xml"))


def test_digits_set_the_format_of_scores_only():
    with use_digits(5):
        content = build_workbook(learn_model(load_dataset("weather-missing"), C45), "")
    rows = openpyxl.load_workbook(BytesIO(content))["Calculation"].iter_rows()
    total = next(row for row in rows if row[0].value == "Total")
    assert [cell.number_format for cell in total[2:6]] == ["General", "General", "General", "0.00000"]


def test_a_large_table_has_plain_counts_and_the_top_of_the_tree(monkeypatch):
    monkeypatch.setattr(data_sheet, "MAX_FORMULA_ROWS", 100)
    monkeypatch.setattr(limits, "MAX_NODES", 3)
    content = build_workbook(learn_model(load_dataset("iris"), C45), "")
    sheets = read_sheets(content)
    text = " ".join(row[0] for row in sheets["Calculation"])
    assert "the counts are plain numbers" in text and "top of the tree: 3 of" in text
    assert re.findall(r"Node ([\d.]+):", text) == ["1", "1.1", "1.2"]
    assert "Weights" not in sheets
    with ZipFile(BytesIO(content)) as archive:
        assert not any(b"Data!" in archive.read(name) for name in archive.namelist() if "worksheets" in name)
    assert [row[1:4] for row in sheets["Confusion matrix"][2:5]] == [[50, 0, 0], [0, 49, 1], [0, 2, 48]]

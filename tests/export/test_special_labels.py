"""Every export preserves user text that contains special characters."""

import ast
import csv
import json
import string
from xml.etree import ElementTree

import pygraphviz
import pytest

from explorer.engine.learn import learn_model
from explorer.export.formats import export_tree
from explorer.export.steps import format_steps_csv, format_steps_json, format_steps_text
from explorer.render.tree.fonts import can_draw
from tests.support.tables import TEXTBOOK, build_dataset

LABELS = [
    "R&D",
    "&amp;",
    'say "hi"',
    "it's",
    "end\\",
    "a\\nb",
    "\\N",
    "<15.75",
    ">50K",
    "a*b*c",
    "<b>x</b>",
    "清晰",
]


@pytest.fixture(params=LABELS)
def label(request):
    return request.param


@pytest.fixture
def model(label):
    """The label is an attribute's name, one of its values and a class."""
    return learn_model(build_dataset([label, "other"], **{label: [label, "plain"]}), TEXTBOOK)


def extract_svg_texts(svg):
    return [(text.text or "").strip() for text in ElementTree.fromstring(svg).iterfind(".//{*}text")]


def test_text_and_rules(model, label):
    assert export_tree(model, "text").decode().startswith(f"{label} = {label}: {label} (1.0)\n")
    assert f"IF {label} = {label} THEN class = {label}  [" in export_tree(model, "rules").decode()


def test_dict_and_json(model, label):
    assert ast.literal_eval(export_tree(model, "dict").decode()) == {label: {label: label, "plain": "other"}}
    root, first, _ = json.loads(export_tree(model, "json"))["nodes"]
    assert root["test"] == first["condition"]["value"] == first["class"] == label


def test_svg_and_dot(model, label):
    dot_svg = pygraphviz.AGraph(string=export_tree(model, "dot").decode()).draw(format="svg", prog="dot")
    # With the legend.
    assert extract_svg_texts(export_tree(model, "svg")).count(label) == extract_svg_texts(dot_svg).count(label) == 4


def test_png_and_pdf(model, label):
    if not can_draw(label):
        pytest.skip("no font has these characters; test_fonts.py covers that")
    assert export_tree(model, "png").startswith(b"\x89PNG")
    assert export_tree(model, "pdf").startswith(b"%PDF")


def test_steps(model, label):
    assert f"Step 2 of 3: {label} = {label}\n" in format_steps_text(model.grow_result)
    assert json.loads(format_steps_json(model.grow_result))["steps"][0]["chosen"] == label
    assert next(csv.DictReader(format_steps_csv(model.grow_result).decode("utf-8-sig").splitlines()))["chosen"] == label


def test_a_label_that_looks_like_a_formula_stays_text_in_a_spreadsheet():
    grow_result = learn_model(build_dataset("ab", **{"=1+1": ["u", "v"]}), TEXTBOOK).grow_result
    assert next(csv.DictReader(format_steps_csv(grow_result).decode().splitlines()))["chosen"] == "'=1+1"


def test_twenty_six_classes_are_drawn_each_with_its_name():
    model = learn_model(build_dataset(string.ascii_uppercase, x=range(26)), TEXTBOOK)
    assert set(string.ascii_uppercase) <= {
        text.split(" = ")[-1] for text in extract_svg_texts(export_tree(model, "svg"))
    }

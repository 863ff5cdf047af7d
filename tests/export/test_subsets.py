"""Subset tests in the exports, in prediction and in comparisons. Seeded tests are beside each format's own."""

import ast
import csv
import json

import pytest
from pytest import approx

from explorer.engine.learn import learn_model
from explorer.errors import InputError
from explorer.evaluate.difference import describe_tree_difference, find_first_difference
from explorer.export.formats import export_tree
from explorer.export.steps import format_steps_csv, format_steps_json, format_steps_text
from explorer.export.tree_json_reader import read_tree
from explorer.render.predict.screen import render_predict_screen
from tests.support.tables import CART, TEXTBOOK, build_dataset, encode_case

MERGING, TWO_GROUPS = TEXTBOOK.replace(subsets=True), CART.replace(subsets=True)
COLOURS = build_dataset("ppnn", colour=["red", "blue", "green", "black"])
CODES = [f"c{index:02}" for index in range(20)]


def test_text_formats_list_every_value():
    model = learn_model(build_dataset("p" * 19 + "n", code=CODES), MERGING)
    subset = "{" + ", ".join(CODES[:19]) + "}"
    assert export_tree(model, "text").decode().startswith(f"code in {subset}: p (19.0)\ncode = c19: n (1.0)\n")
    assert f"IF code in {subset} THEN" in export_tree(model, "rules").decode()
    assert ast.literal_eval(export_tree(model, "dict").decode()) == {"code": {f"in {subset}": "p", "c19": "n"}}
    assert f"Step 2 of 3: code in {subset}\n" in format_steps_text(model.grow_result)


def test_values_with_delimiters_are_quoted():
    model = learn_model(build_dataset("ppnnn", x=["a, b", "c", "a", "b, c", '{"\\']), MERGING)
    assert ast.literal_eval(export_tree(model, "dict").decode()) == {
        "x": {'in {"a, b", c}': "p", r'in {a, "b, c", "{\"\\"}': "n"}
    }
    assert json.loads(export_tree(model, "json"))["nodes"][1]["condition"]["value"] == ["a, b", "c"]


def test_a_rule_narrows_a_repeated_attribute_to_the_intersection():
    model = learn_model(build_dataset("ppqqrrrrr", x=list("abcdeeeef")), TWO_GROUPS)
    assert "|   x in {a, b, e, f}: p" in export_tree(model, "text").decode()
    premises = [line.split(" THEN")[0] for line in export_tree(model, "rules").decode().splitlines()[2:]]
    assert premises == ["IF x in {a, b}", "IF x in {c, d}", "IF x in {e, f}"]


@pytest.mark.parametrize(
    "value",
    ['["red"]', '["red", "blue", "green"]', '["red", "blue", "blue"]', '["red", "pink"]', "[]", '"red"', "null"],
)
def test_subsets_that_do_not_partition_the_values_are_rejected(value):
    text = export_tree(learn_model(COLOURS, MERGING), "json").decode()
    with pytest.raises(InputError, match=r'nodes\[0\].*each value of "colour"'):
        read_tree(text.replace('"value": ["red", "blue"]', f'"value": {value}'), "tree")


def test_steps_list_the_merges_and_the_groups():
    grow_result = learn_model(COLOURS, MERGING).grow_result
    (candidate,) = json.loads(format_steps_json(grow_result))["steps"][0]["candidates"]
    assert [merge["values"] for merge in candidate["merges"]] == [["red", "blue"], ["black", "green"]]
    # The gain stays 1, and the split information falls to H(½, ¼, ¼) and H(½, ½).
    assert [merge["gain_ratio"] for merge in candidate["merges"]] == approx([1 / 1.5, 1])
    root_row = next(csv.DictReader(format_steps_csv(grow_result).decode("utf-8-sig").splitlines()))
    assert ast.literal_eval(root_row["groups"]) == candidate["groups"] == [["red", "blue"], ["green", "black"]]


def test_predict_shows_the_value_of_the_case_in_a_shortened_subset():
    data = build_dataset("p" * 19 + "n", code=CODES)
    screen = render_predict_screen(learn_model(data, MERGING), encode_case(data, "c17")[:, 0])
    assert "code in {c17, … +18}" in screen


def describe_difference(first, second):
    return describe_tree_difference(first.tree, second.tree, find_first_difference(first.tree, second.tree))


def test_a_difference_names_the_groups():
    assert describe_difference(learn_model(COLOURS, TEXTBOOK), learn_model(COLOURS, MERGING)) == (
        "They first differ at the root. A splits on colour. B splits on colour ({red, blue} | {green, black})."
    )
    labels = "p" * 10 + "n" * 10, "p" * 9 + "n" * 10 + "p"
    codes = [*CODES[:5], *CODES[10:15], *CODES[5:10], *CODES[15:]]
    datasets = (build_dataset([text[CODES.index(code)] for code in codes], code=codes) for text in labels)
    description = describe_difference(*(learn_model(data, MERGING) for data in datasets))
    assert description.endswith("They put {c09, c19} in different groups.")


def test_a_subset_and_a_binary_test_that_divide_the_cases_alike_are_equal():
    data = build_dataset("pnn", colour=["red", "green", "black"])
    assert find_first_difference(learn_model(data, CART).tree, learn_model(data, TWO_GROUPS).tree) is None

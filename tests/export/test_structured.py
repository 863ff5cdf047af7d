"""The nested dict and the versioned JSON."""

import ast
import json
from pathlib import Path

import pytest
from pytest import approx

from explorer.engine.learn import learn_model
from explorer.errors import InputError
from explorer.export.formats import export_tree
from tests.support.tables import C45, TEXTBOOK, build_dataset, load_dataset

VERSION_1 = Path(__file__).with_name("weather-v1.json")


def test_the_dict_is_the_one_that_tutorials_print():
    assert ast.literal_eval(export_tree(learn_model(load_dataset("weather"), C45), "dict").decode()) == {
        "outlook": {
            "sunny": {"humidity": {"<=75": "yes", ">75": "no"}},
            "overcast": "yes",
            "rain": {"windy": {"true": "no", "false": "yes"}},
        }
    }


def test_a_single_leaf_is_a_bare_label():
    assert export_tree(learn_model(build_dataset("aa", x=[1, 2]), C45), "dict") == b"'a'\n"


def assert_backward_compatible(old, new):
    """New members may be added. Those that version 1 had keep their names, types and values."""
    if isinstance(old, dict):
        for name, value in old.items():
            assert_backward_compatible(value, new[name])
    elif isinstance(old, list):
        for pair in zip(old, new, strict=True):
            assert_backward_compatible(*pair)
    else:
        assert type(new) is type(old)
        assert new == approx(old)


def test_current_json_has_every_member_of_earlier_versions():
    current_document = json.loads(export_tree(learn_model(load_dataset("weather"), TEXTBOOK), "json"))
    for path in (VERSION_1, VERSION_1.with_stem("weather-v2")):
        assert_backward_compatible(json.loads(path.read_text(encoding="utf-8")) | {"version": 3}, current_document)


def test_json_holds_thresholds_exactly():
    nodes = json.loads(export_tree(learn_model(build_dataset("ab", x=[0.1, 0.7]), TEXTBOOK), "json"))["nodes"]
    assert nodes[1]["condition"] == {"attribute": "x", "operator": "<=", "value": 0.39999999999999997}


def test_json_parents_are_list_indices_even_after_raising():
    nodes = json.loads(export_tree(learn_model(load_dataset("soybean"), C45), "json"))["nodes"]
    assert len(nodes) == 93
    for index, node in enumerate(nodes):
        children = [child for child in nodes if child["parent"] == index]
        assert {child["condition"]["attribute"] for child in children} == {node["test"]} - {None}
        assert not children or sum(child["weight"] for child in children) == approx(node["weight"])


def test_an_unknown_format_is_rejected_with_the_choices():
    with pytest.raises(InputError, match="Choose text, rules"):
        export_tree(learn_model(load_dataset("weather"), C45), "gif")

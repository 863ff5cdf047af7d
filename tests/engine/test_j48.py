"""The `c45` preset gives the trees and probabilities of Weka's J48, and the value subsets of C4.5 Release 8.

C45_REFERENCE names a directory with data/NAME.arff and expected/NAME/. Without it, only the bundled sets run.
"""

import json
import os
from pathlib import Path

import numpy as np
import pytest

from explorer.engine.learn import learn_model
from explorer.engine.predict import predict_cases
from explorer.export.text import format_tree_text
from tests.support.tables import C45, load_dataset
from tests.support.trees import J48_OPTIONS, parse_tree_text

BUNDLED = Path(__file__).parents[1] / "j48"
REFERENCE = Path(os.environ["C45_REFERENCE"]) if os.environ.get("C45_REFERENCE") else None
SETS = sorted(path.stem for path in REFERENCE.glob("data/*.arff")) if REFERENCE else []
needs_reference = pytest.mark.skipif(REFERENCE is None, reason="C45_REFERENCE is not set")


def load_reference_set(name):
    return load_dataset(str(REFERENCE / "data" / f"{name}.arff"))


def assert_same_tree(data, options, directory):
    actual_text = format_tree_text(learn_model(data, C45.replace(**J48_OPTIONS[options])).tree)
    expected = (directory / f"{options}.txt").read_text(encoding="utf-8")
    actual_columns, expected_columns = (
        list(zip(*parse_tree_text(text), strict=True)) for text in (actual_text, expected)
    )
    assert actual_columns[0] == expected_columns[0]
    assert actual_columns[2] == expected_columns[2]
    np.testing.assert_allclose(actual_columns[1], expected_columns[1], rtol=0, atol=1e-6)
    np.testing.assert_allclose(actual_columns[3:], expected_columns[3:], rtol=0, atol=0.011)
    assert actual_text.strip().split("\n\n")[1:] == expected.strip().split("\n\n")[1:]


@pytest.mark.parametrize("options", J48_OPTIONS)
@pytest.mark.parametrize("name", sorted(path.name for path in BUNDLED.iterdir() if path.is_dir()))
def test_a_bundled_set_gives_j48s_tree(name, options):
    assert_same_tree(load_dataset(name), options, BUNDLED / name)


def assert_same_subtree(tree, node, expected):
    assert tree.get_class_name(node) == expected["class"]
    assert tree.weight[node] == pytest.approx(expected["weight"], rel=2e-5, abs=0.011)  # Release 8 sums in 32 bits
    for (child, branch), item in zip(tree.get_child_branches(node).items(), expected["branches"], strict=True):
        attribute, operator, value = branch.condition
        assert (attribute, operator) == (item["attribute"], item["operator"])
        assert (list(value) if operator == "in" else value) == pytest.approx(item["value"], abs=1e-6)
        assert_same_subtree(tree, child, item["node"])


@pytest.mark.parametrize(
    "path",
    sorted((REFERENCE / "expected" if REFERENCE else BUNDLED).glob("*/subsets.json")),
    ids=lambda path: path.parent.name,
)
def test_value_subsets_give_the_tree_of_release_8(path):
    data = (load_reference_set if REFERENCE else load_dataset)(path.parent.name)
    tree = learn_model(data, C45.replace(subsets=True, prune="none")).tree
    assert_same_subtree(tree, 0, json.loads(path.read_text(encoding="utf-8")))


def test_the_printed_layout_is_j48s_to_the_character():
    expected = (BUNDLED / "labor" / "default.txt").read_text(encoding="utf-8")
    assert format_tree_text(learn_model(load_dataset("labor"), C45).tree) == expected


@needs_reference
def test_the_reference_directory_is_complete():
    assert len(SETS) >= 47


@needs_reference
@pytest.mark.parametrize("options", J48_OPTIONS)
@pytest.mark.parametrize("name", SETS)
def test_a_reference_set_gives_j48s_tree(name, options):
    assert_same_tree(load_reference_set(name), options, REFERENCE / "expected" / name)


@needs_reference
@pytest.mark.parametrize("name", SETS)
def test_a_reference_set_gives_j48s_probabilities(name):
    data = load_reference_set(name)
    expected = np.loadtxt(REFERENCE / "expected" / name / "default.proba.csv", delimiter=",", skiprows=1, ndmin=2)
    rows = 1000 if len(data) > 5000 else len(data)
    actual = predict_cases(learn_model(data, C45).tree, data.x[:, :rows]).probabilities
    np.testing.assert_allclose(actual, expected, rtol=0, atol=1e-6)

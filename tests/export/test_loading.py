"""A tree loaded from JSON behaves like the original, which has its training data."""

import json
import os
import random
from itertools import product
from pathlib import Path

import numpy as np
import pytest

from explorer.engine.inspect.default_branches import find_default_branches
from explorer.engine.learn import learn_model
from explorer.engine.predict import predict_cases
from explorer.errors import InputError
from explorer.export.formats import export_tree
from explorer.export.tree_json_reader import list_version_warnings, open_tree, read_tree
from tests.support.tables import (
    C45,
    METHODS,
    TEXTBOOK,
    build_dataset,
    generate_dataset,
    generate_nominal_dataset,
    generate_settings,
    load_dataset,
)

SAMPLES = [Path(__file__).with_name(f"weather-v{version}.json") for version in (1, 2)]
REFERENCE_PATHS = (
    sorted(Path(directory, "data").glob("*.arff")) if (directory := os.environ.get("C45_REFERENCE")) else []
)
DATASET_NAMES = ["labor", "vote", "soybean", "penguins", *map(str, REFERENCE_PATHS)]
MISSING_STRATEGIES = ("blend", "stop", "fill")


def append_incomplete_cases(data):
    return np.hstack([data.x, np.where(np.random.default_rng(0).random(data.x.shape) < 0.3, np.nan, data.x)])


def assert_same_predictions(tree, loaded_tree, x):
    for expected, actual in zip(predict_cases(tree, x), predict_cases(loaded_tree, x), strict=True):
        np.testing.assert_array_equal(expected, actual)


@pytest.mark.parametrize("split", ["fractional", "drop", "fill", "branch"])
@pytest.mark.parametrize("name", DATASET_NAMES, ids=lambda name: Path(name).stem)
def test_a_loaded_tree_predicts_the_same_under_every_missing_value_strategy(name, split):
    data = load_dataset(name)
    text = export_tree(learn_model(data, C45.replace(missing_split=split)), "json").decode()
    for strategy in MISSING_STRATEGIES:
        original_tree = learn_model(data, C45.replace(missing_split=split, missing_predict=strategy)).tree
        assert_same_predictions(
            original_tree, read_tree(text, name, strategy).model.tree, append_incomplete_cases(data)
        )


@pytest.mark.parametrize(("subsets", "seed"), [*product([False], range(60)), *product([True], range(20))])
def test_any_tree_round_trips_through_json(subsets, seed):
    data = generate_nominal_dataset(seed) if subsets else generate_dataset(seed)
    method = ("none", "none", *METHODS)[seed % (len(METHODS) + 2)]
    model = learn_model(data, generate_settings(seed, prune=method, subsets=subsets))
    loaded = read_tree(export_tree(model, "json").decode(), "tree").model
    assert len(loaded.tree.data) == 0
    assert_same_predictions(model.tree, loaded.tree, append_incomplete_cases(data))
    for format in ("text", "rules", "dict", "json"):
        assert export_tree(loaded, format) == export_tree(model, format)


def test_the_default_branch_follows_the_mean_not_the_largest_weight():
    tree = learn_model(build_dataset("aaab", x=[1, 2, 3, 100]), TEXTBOOK.replace(threshold="value")).tree
    assert find_default_branches(tree)[0] == 0  # the mean, 26.5, is below the midpoint
    tree = learn_model(build_dataset("aaabb", x=[1, 2, 3, 4, 100]), TEXTBOOK).tree
    assert find_default_branches(tree)[0] == 1


def test_thresholds_keep_the_digits_that_the_rows_needed():
    model = learn_model(build_dataset("ab", x=[1700000000000.25, 1700000000000.5]), TEXTBOOK)
    loaded = read_tree(export_tree(model, "json").decode(), "tree").model
    assert loaded.tree.get_branch(1) == model.tree.get_branch(1)
    assert 1700000000000.25 <= float(loaded.tree.get_branch(1).short_value_text) < 1700000000000.5


@pytest.mark.parametrize("sample", SAMPLES, ids=lambda path: path.stem)
def test_the_samples_still_open(sample):
    model, loaded = learn_model(load_dataset("weather"), TEXTBOOK), open_tree(str(sample)).model
    assert export_tree(loaded, "text") == export_tree(model, "text")
    x = append_incomplete_cases(model.tree.data)
    np.testing.assert_allclose(predict_cases(loaded.tree, x).probabilities, predict_cases(model.tree, x).probabilities)
    assert not list_version_warnings(loaded.tree) and b"<svg" in export_tree(loaded, "svg")


def test_version_1_takes_the_largest_branch_and_warns_even_when_saved_again():
    model = open_tree(str(SAMPLES[0]), "fill").model
    for tree in (model.tree, read_tree(export_tree(model, "json").decode(), "again").model.tree):
        assert "largest branch" in str(*list_version_warnings(tree))
        # Sunny, humidity > 77.5 and not windy are the heaviest.
        assert predict_cases(tree, np.full((3, 1), np.nan)).probabilities.tolist() == [[0, 1]]
    assert not list_version_warnings(open_tree(str(SAMPLES[1]), "fill").model.tree)


@pytest.mark.parametrize(
    ("old", "new", "expected_message"),
    [
        ('"version": 2', '"version": 4', "newer"),
        ("c45-explorer-tree", "c45-explorer-steps", "not a saved tree"),
        ("\n ]\n}", "", "cut short"),
        ('"usual_branch": 0', '"usual_branch": 3', r"nodes\[0\]"),
        ('"parent": 1', '"parent": 2', r"nodes\[2\]"),
        ('"overcast", "rain"]', '"overcast", "rain", "fog"]', r"nodes\[0\]"),
        ('"class": "no"', '"class": "yes"', r"nodes\[1\]"),
        ('"yes": 9.0', '"yes": NaN', r"nodes\[0\]"),
        ('"yes", "no"]', '"yes", "\\ud800"]', "classes"),
        ('"blend"', '"guess"', "settings"),
        ('"UTF-8"', '"zip"', "reading"),
    ],
)
def test_the_error_names_the_invalid_part(old, new, expected_message):
    text = SAMPLES[1].read_text(encoding="utf-8")
    with pytest.raises(InputError, match=expected_message):
        read_tree(text.replace(old, new, 1), "tree")


def iter_json_slots(value):
    keys = value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ()
    for key in keys:
        yield value, key
        yield from iter_json_slots(value[key])


def test_a_mutated_file_is_rejected_or_safe_to_use():
    edge_values = [None, -1, 0, 1, 2, 7, 2**31, 10**400, 0.5, 1e308, np.inf, np.nan, True, "", "windy", [], {}]
    rng, text, rejected_count = random.Random(0), SAMPLES[1].read_text(encoding="utf-8"), 0
    for _ in range(1500):
        document = json.loads(text)
        container, key = rng.choice(list(iter_json_slots(document)))
        container[key] = rng.choice(edge_values)
        if rng.random() < 0.2:
            del container[key]
        try:
            model = read_tree(json.dumps(document), "tree", rng.choice(MISSING_STRATEGIES)).model
        except InputError:
            rejected_count += 1
            continue
        assert sorted(model.tree.order) == list(range(model.tree.capacity))
        probabilities = predict_cases(model.tree, append_incomplete_cases(load_dataset("weather"))).probabilities
        np.testing.assert_allclose(probabilities.sum(axis=1), 1, atol=1e-4)
        assert export_tree(model, "json") and export_tree(model, "rules")
    assert rejected_count > 1000

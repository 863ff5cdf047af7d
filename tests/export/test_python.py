"""The exported Python module predicts the same as the engine."""

import ast
import random

import numpy as np
import pytest

from explorer.engine.learn import learn_model
from explorer.engine.predict import predict_cases
from explorer.engine.tree import Tree
from explorer.export.python import format_tree_python
from tests.engine.test_j48 import BUNDLED, SETS, load_reference_set
from tests.support.tables import (
    C45,
    CART,
    TEXTBOOK,
    build_dataset,
    generate_dataset,
    generate_nominal_dataset,
    generate_settings,
    load_dataset,
)

STRATEGIES = ("blend", "stop", "fill")


def load_exported_module(tree):
    namespace = {}
    exec(format_tree_python(tree), namespace)
    return namespace


def build_case_dict(data, cells, python_rng):
    """Each missing value gets a random one of its accepted representations."""
    case = {}
    for attribute, cell in zip(data.attributes, cells, strict=True):
        if not np.isnan(cell):
            case[attribute.name] = (
                attribute.values[int(cell)] if attribute.values else python_rng.choice([cell, str(cell)])
            )
        elif python_rng.random() < 0.8:
            case[attribute.name] = python_rng.choice([None, np.nan, np.float32("nan"), "never seen"])
    return case


def assert_module_matches_engine(tree, seed=0):
    """Compare on training rows, on those with more missing values, and on new combinations of their values."""
    data, rng, python_rng = tree.data, np.random.default_rng(seed), random.Random(seed)
    x = data.x[:, rng.permutation(len(data))[:150]]
    x = np.hstack([x, np.where(rng.random(x.shape) < 0.4, np.nan, x), rng.permuted(x, axis=1), x[:, :1] * np.nan])
    module, expected = load_exported_module(tree), predict_cases(tree, x)
    cases = [build_case_dict(data, cells, python_rng) for cells in x.T.tolist()]
    assert [module["predict"](case) for case in cases] == [data.classes[label] for label in expected.labels]
    actual = [[probabilities[name] for name in data.classes] for probabilities in map(module["predict_proba"], cases)]
    np.testing.assert_allclose(actual, expected.probabilities, rtol=0, atol=1e-12)


@pytest.mark.parametrize("strategy", STRATEGIES)
@pytest.mark.parametrize("name", SETS or sorted(path.name for path in BUNDLED.iterdir() if path.is_dir()))
def test_real_tables(name, strategy):
    assert_module_matches_engine(
        learn_model(
            load_reference_set(name) if SETS else load_dataset(name), C45.replace(missing_predict=strategy)
        ).tree
    )


@pytest.mark.parametrize("strategy", STRATEGIES)
def test_random_tables_and_settings(strategy):
    for seed in range(100):
        settings = generate_settings(seed, missing_predict=strategy, prune=("none", "ebp")[seed % 2])
        assert_module_matches_engine(learn_model(generate_dataset(seed), settings).tree, seed)


@pytest.mark.parametrize("seed", range(15))
def test_subset_tests(seed):
    settings = generate_settings(seed, subsets=True, max_depth=None)
    assert_module_matches_engine(learn_model(generate_nominal_dataset(seed), settings).tree, seed)


def test_a_tree_deeper_than_python_can_nest():
    module = load_exported_module(learn_model(build_dataset("ab" * 1500, x=range(3000)), TEXTBOOK).tree)
    assert [module["predict"]({"x": x}) for x in (0, 1, 2998, 2999)] == list("abab")
    assert module["predict_proba"]({}) == pytest.approx({"a": 0.5, "b": 0.5})


@pytest.mark.parametrize(
    ("values", "inputs", "expected"),
    [
        (["1", "2", "007"], [1, 2.0, np.int64(7), " 2", 3], "abcba"),
        (["maybe", "TRUE", "false"], [True, np.False_, "true"], "bcb"),
        (["x", "None", "nan"], [None, "None", np.nan, "nan"], "abac"),
        (["AA", "Aa", "no"], ["Aa", "aa", "No"], "bac"),
        ([1, 2, 3], ["2", " 3.0 ", "$3", "?", "", np.inf], "bccaaa"),
    ],
)
def test_values_as_a_user_would_pass_them(values, inputs, expected):
    """A missing value gives a, the majority class."""
    module = load_exported_module(learn_model(build_dataset("aabc", x=[values[0], *values]), TEXTBOOK).tree)
    assert "".join(module["predict"]({"x": value}) for value in inputs) == expected


def test_an_unseen_category_is_missing_even_at_a_binary_test():
    module = load_exported_module(
        learn_model(build_dataset("aaab", x=["u", "u", "u", "v"]), CART.replace(prune="none")).tree
    )
    assert module["predict_proba"]({"x": "w"}) == module["predict_proba"]({}) != module["predict_proba"]({"x": "v"})


def test_an_ambiguous_number_is_rejected():
    with pytest.raises(ValueError, match="plain number"):
        load_exported_module(learn_model(build_dataset("ab", x=[1, 2]), TEXTBOOK).tree)["predict"]({"x": "1,234"})


@pytest.mark.parametrize(
    "name", ['"""\nimport os\n"""', "'\r1/0#", "end\\", "$tree {x}", "coding: utf-7", "清\0\ud800"]
)
def test_names_stay_text(name):
    tree = learn_model(build_dataset([name, "other"], class_name=name, **{name: [name, "plain"]}), TEXTBOOK).tree
    code = ast.parse(format_tree_python(tree).encode())
    assert not any(isinstance(node, ast.Import | ast.ImportFrom) for node in ast.walk(code))
    module = load_exported_module(tree)
    assert module["predict"]({name: name}) == module["TARGET"] == name
    assert module["predict"]({name: "plain"}) == "other"


def test_the_export_needs_no_training_rows():
    tree = learn_model(load_dataset("labor"), C45).tree
    rowless_tree = Tree(tree.data.take(np.arange(0)), tree.settings, tree.arrays, tree.nodes)
    assert format_tree_python(rowless_tree) == format_tree_python(tree)

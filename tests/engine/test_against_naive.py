"""The engine and a naive C4.5 agree on random small tables under random settings.

C45_SEEDS sets how many tables each test tries.
"""

import os
from itertools import product

import numpy as np
import pytest
from pytest import approx

from explorer.engine.inspect.node_statistics import compute_node_statistics
from explorer.engine.learn import learn_model
from explorer.engine.predict import predict_cases
from explorer.engine.value_types import Verdict
from tests.support.naive import NaiveLearner, list_cases
from tests.support.naive_pruning import NaivePruner
from tests.support.tables import METHODS, generate_dataset, generate_settings

SEEDS = range(int(os.environ.get("C45_SEEDS", 60)))
MISSING_STRATEGIES = list(product(["discount", "ignore", "fill"], ["fractional", "drop", "fill", "branch"]))


def assert_same_tree(tree, naive, root, message):
    naive_nodes = list(root.iterate_nodes())
    structure = [(tree.attribute[n], len(tree.get_children(n))) if tree.get_children(n) else None for n in tree.order]
    assert structure == [(node.attribute, len(node.children)) if node.children else None for node in naive_nodes], (
        message
    )
    for node, naive_node in zip(tree.order, naive_nodes, strict=True):
        assert tree.class_weights[node] == approx(naive.count_classes(naive_node.cases), abs=1e-9), message
        if naive_node.children and naive_node.groups:
            assert list(map(list, tree.get_test(node).value_map.groups)) == naive_node.groups, message
        elif naive_node.children and (test := tree.get_test(node)).is_boolean:
            assert (test.cut if test.value_map else test.threshold) == approx(naive_node.threshold, abs=1e-9), message


def assert_same_predictions(tree, naive, root, message):
    expected = [naive.predict_probabilities(root, row.values) for row in naive.rows]
    labels, probabilities = predict_cases(tree, tree.data.x)
    np.testing.assert_allclose(probabilities, expected, atol=1e-9, err_msg=message)
    assert labels.tolist() == [naive.find_argmax(row) for row in expected], message


@pytest.mark.parametrize(("scoring", "split"), MISSING_STRATEGIES)
def test_growing_collapsing_and_predicting_agree(scoring, split):
    first_seed = 10_000 * MISSING_STRATEGIES.index((scoring, split))
    for seed in (first_seed + seed for seed in SEEDS):
        data, settings = (
            generate_dataset(seed),
            generate_settings(seed, missing_scoring=scoring, missing_split=split),
        )
        naive, tree = NaiveLearner(data, settings), learn_model(data, settings).tree
        root = naive.build_unpruned_tree()
        assert_same_tree(tree, naive, root, f"seed {seed}")
        assert_same_predictions(tree, naive, root, f"seed {seed}")


@pytest.mark.parametrize("criterion", ["gini", "error"])
def test_the_other_impurities_agree(criterion):
    for seed in SEEDS:
        data, settings = generate_dataset(seed), generate_settings(seed, criterion=criterion)
        naive = NaiveLearner(data, settings)
        assert_same_tree(learn_model(data, settings).tree, naive, naive.build_unpruned_tree(), f"seed {seed}")


@pytest.mark.parametrize("split", ["fractional", "drop", "fill", "branch"])
@pytest.mark.parametrize("method", METHODS)
def test_pruning_agrees(method, split):
    for seed in SEEDS:
        dataset = generate_dataset(seed)
        settings = generate_settings(
            seed, prune=method, missing_split=split, missing_scoring=("discount", "ignore")[seed % 2],
            alpha=(0, 0.01, 0.025, 0.05, 0.1)[seed % 5] * (20 if method == "loss" else 1), max_depth=None,
        )  # fmt: skip
        rows = np.arange(len(dataset))
        data, validation = dataset.take(rows[rows % 4 > 0]), dataset.take(rows[rows % 2 == 0])
        naive, tree = NaivePruner(data, settings), learn_model(data, settings, validation).tree
        root = naive.build_pruned_tree(list_cases(validation))
        assert_same_tree(tree, naive, root, f"seed {seed}")
        assert_same_predictions(tree, naive, root, f"seed {seed}")


@pytest.mark.parametrize("scoring", ["discount", "ignore", "fill"])
def test_every_cut_and_every_candidate_is_scored_alike(scoring):
    for seed in SEEDS:
        data, settings = generate_dataset(seed), generate_settings(seed, missing_scoring=scoring)
        naive, statistics = NaiveLearner(data, settings), compute_node_statistics(learn_model(data, settings).tree, 0)
        cases = [row for row in naive.rows if row.label >= 0]
        for attribute, score in enumerate(statistics.scores):
            if statistics.has_cuts(attribute):
                cuts = [
                    (cut.cut, cut.gain, cut.split_info, cut.is_admissible) for cut in statistics.get_cuts(attribute)
                ]
                expected = [test[1:] for test in naive.list_tests(cases, attribute)]
                np.testing.assert_allclose(cuts, expected, atol=1e-9, err_msg=f"seed {seed}")
            if best := naive.find_candidate(cases, attribute):
                assert (score.gain, score.split_info) == approx(best[2:4], abs=1e-9, nan_ok=True), seed
            else:
                assert statistics.get_verdict(attribute) > Verdict.BELOW_AVERAGE, seed

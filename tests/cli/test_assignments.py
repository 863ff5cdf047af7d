"""Five course assignments, done with the command line alone."""

import json
from pathlib import Path

import numpy as np
import pytest
from pytest import approx

from tests.support import assignments
from tests.support.assignments import Assignment

EVALUATE = "evaluate train.csv --test test.csv --preset id3"


@pytest.fixture
def write_assignment(run_cli):
    def write_files(is_coded):
        assignment = Assignment(is_coded)
        for name, text in assignment.files.items():
            Path(name).write_text(text)
        return assignment

    return write_files


def list_test_errors(result):
    return [1 - point["test_accuracy"] for point in json.loads(result.out)["points"]]


def test_errors_at_each_depth_on_coded_columns(run_cli, write_assignment):
    expected = write_assignment(is_coded=True).compute_depth_errors()
    assert "add --all-nominal" in run_cli(f"{EVALUATE} --sweep max-depth=0,1").err
    lines = run_cli(f"{EVALUATE} --all-nominal --sweep max-depth=0,1,2,3,4 --digits 4").out.splitlines()
    assert [line.split()[3:5] for line in lines[-5:]] == [[f"{error:.2%}" for error in pair] for pair in expected]


@pytest.mark.parametrize("min_split", assignments.MIN_SPLITS)
def test_trees_with_a_minimum_node_size(run_cli, write_assignment, min_split):
    expected = write_assignment(is_coded=False).list_scikit_learn_leaves(min_split)
    nodes = json.loads(run_cli(f"tree train.csv --preset id3 --min-split {min_split} --format json").out)["nodes"]
    assert sorted(tuple(node["class_weights"].values()) for node in nodes if node["test"] is None) == expected


def test_learning_curve_with_ten_draws(run_cli, write_assignment):
    expected = write_assignment(is_coded=True).compute_curve_errors()
    result = run_cli(f"{EVALUATE} --all-nominal --learning-curve --repeats 10 --format json")
    assert list_test_errors(result) == approx(expected)


def test_the_restaurant_tree_and_its_chi2_pruning(run_cli):
    assert "|   |   Type = Thai\n|   |   |   Fri/Sat = No: No" in run_cli("tree restaurant").out
    is_significant = [statistic > critical for statistic, critical in assignments.compute_restaurant_tests()]
    assert is_significant == [False, False, False, True]  # so only the root's test stays
    assert run_cli("tree restaurant --prune chi2").out.splitlines()[:4] == [
        "Patrons = Some: Yes (4.0)",
        "Patrons = Full: No (6.0/2.0)",
        "Patrons = None: No (2.0)",
        "",
    ]


def test_repeated_percentage_split_matches_weka(run_cli):
    expected = assignments.read_weka_matrices()
    report = json.loads(run_cli("evaluate diabetes --train-percent 90 --repeats 10 --format json").out)
    assert [(run["seed"], run["confusion"]) for run in report["runs"]] == list(enumerate(expected, 1))
    accuracies = [np.trace(matrix) / np.sum(matrix) for matrix in expected]
    assert report["mean_accuracy"] == approx(np.mean(accuracies))
    assert report["std_accuracy"] == approx(np.std(accuracies, ddof=1))


def test_errors_for_each_validation_share(run_cli, write_assignment):
    expected = write_assignment(is_coded=True).compute_pruning_errors()
    flags = "--all-nominal --prune rep --sweep validation-share=0.2,0.3,0.4,0.5,0.6,0.7 --format json"
    assert list_test_errors(run_cli(f"{EVALUATE} {flags}")) == approx(expected)

"""Numeric attributes at extreme scales, and their formatted thresholds."""

import math

import numpy as np
import pytest

from explorer.engine.inspect.node_statistics import compute_node_statistics
from explorer.engine.learn import learn_model
from explorer.engine.predict import predict_cases
from tests.support.tables import C45, TEXTBOOK, build_dataset
from tests.support.trees import format_tree_lines


@pytest.mark.parametrize("settings", [C45, TEXTBOOK], ids=["c45", "textbook"])
@pytest.mark.parametrize("scale", [1e-300, 1e-12, 1e-7, 1, 1e15, 2e307])
def test_a_column_is_cut_whatever_its_scale(scale, settings):
    data = build_dataset("aaaabbbb", x=[scale * n for n in range(1, 9)])
    assert [line.split(": ")[1] for line in format_tree_lines(learn_model(data, settings).tree)] == [
        "a (4.0)",
        "b (4.0)",
    ]


def test_a_tiny_threshold_is_not_printed_as_zero():
    assert (
        format_tree_lines(learn_model(build_dataset("aabb", x=[2e-7, 2e-7, 9e-7, 9e-7]), C45).tree)[0]
        == "x <= 0.0000002: a (2.0)"
    )


def test_j48s_tolerance_never_cuts_between_close_values_of_a_wide_column():
    data = build_dataset("aaabbb", x=[0, 1, 1, 1.000001, 1.000001, 2])
    assert len(learn_model(data, C45).tree) == 1
    assert len(learn_model(data, C45.replace(j48_tolerances=False)).tree) == 3


def test_the_threshold_skips_a_value_just_above_the_rounded_midpoint():
    data = build_dataset("aabbc", x=[0.1, 0.1, 0.7, 0.7, 0.4])
    data.y[-1] = -1
    assert format_tree_lines(learn_model(data, C45).tree)[0] == "x <= 0.1: a (2.0)"


COLUMNS = {
    "neighbouring floats": [1 + n * math.ulp(1) for n in range(24)],
    "timestamps": [1.7e12 + n / 4 for n in range(24)],
    "thirds": [n / 3 for n in range(-12, 12)],
    "tiny": [n * 1e-9 / 7 for n in range(-12, 12)],
    "huge": [1e20 + n * 1e5 for n in range(24)],
}


@pytest.mark.parametrize("threshold", ["midpoint", "value"])
@pytest.mark.parametrize("column", COLUMNS)
def test_printed_thresholds_route_every_row_as_the_tree_does(column, threshold):
    data = build_dataset("aabab" * 4 + "baba", x=COLUMNS[column])
    tree = learn_model(data, TEXTBOOK.replace(threshold=threshold)).tree
    assert predict_cases(tree, data.x).labels.tolist() == data.y.tolist()
    for node in tree.inner_nodes:
        branch, left = tree.get_branch(tree.get_children(node)[0]), data.x[0] <= tree.threshold[node]
        for text in (branch.value_text, branch.short_value_text):
            assert np.array_equal(data.x[0] <= float(text), left)


def test_imputing_a_constant_column_offers_no_cut():
    data = build_dataset("aaabb", x=[0.1, 0.1, 0.1, None, None])
    assert len(learn_model(data, TEXTBOOK.replace(missing_scoring="fill", max_depth=5)).tree) == 1


def test_a_mean_that_equals_a_known_value_is_not_cut_apart_from_it():
    data = build_dataset("aaabb", x=[0.1, 0.2, 0.3, None, None])
    root = compute_node_statistics(learn_model(data, TEXTBOOK.replace(missing_scoring="fill", max_depth=0)).tree, 0)
    assert root.get_cuts(0).cut == pytest.approx([0.15, 0.25])


def test_an_imputed_mean_takes_the_branch_where_it_was_scored():
    # The mean is 3.5 and the cut is at 6.75. The threshold then moves to 2, which is below the mean.
    data = build_dataset("aaabaa", x=[0, 2, 2, 10, None, None])
    settings = TEXTBOOK.replace(missing_scoring="fill", missing_split="fill", threshold="value")
    assert format_tree_lines(learn_model(data, settings).tree) == ["x <= 2: a (5.0)", "x > 2: b (1.0)"]


def test_a_mean_of_zero_is_not_cut_apart_from_a_known_zero():
    data = build_dataset("aaaabb", x=[0.1, 0.2, -0.3, 0, None, None])
    root = compute_node_statistics(learn_model(data, TEXTBOOK.replace(missing_scoring="fill", max_depth=0)).tree, 0)
    assert root.get_cuts(0).cut == pytest.approx([-0.15, 0.05, 0.15])


def test_a_mean_equal_to_the_threshold_goes_left():
    data = build_dataset("aaabbba", x=[0.1, 0.1, 0.1, 0.3, 0.3, 0.3, None])
    tree = learn_model(data, TEXTBOOK.replace(missing_split="fill")).tree
    assert format_tree_lines(tree) == ["x <= 0.2: a (4.0)", "x > 0.2: b (3.0)"]


@pytest.mark.parametrize("outliers", [[5], [-1e9], [3, 40, -7]])
@pytest.mark.parametrize("repeats", [4, 3_000])
@pytest.mark.parametrize("low, high", [([2e-7], [9e-7]), ([0, 0, 0], [1e-9, 2e-9, 3e-9]), ([1e-6, 2e-6], [3e-6, 4e-6])])
def test_outliers_do_not_change_the_scale_of_a_tiny_column(low, high, repeats, outliers):
    repeats *= len(outliers)
    values = [*low * repeats, *high * repeats, *outliers]
    data = build_dataset(["ab"[value > max(low)] for value in values], x=values)
    tree = learn_model(data, C45).tree
    assert (len(tree), tree.threshold[0], tree.count_subtree_errors()[0]) == (3, max(low), 0)

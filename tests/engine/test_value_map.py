"""Nominal tests as maps from value to branch, including maps that no split search produces."""

import math

import numpy as np
import pytest
from pytest import approx

from explorer.data.dataset import Attribute, Dataset
from explorer.engine import value_types
from explorer.engine.inspect.node_cases import compute_node_cases
from explorer.engine.inspect.split import TrainingContext
from explorer.engine.kernel.grow_scheduler import grow_pending_leaves
from explorer.engine.kernel.nodes import graft_subtrees
from explorer.engine.learn import GrowResult, learn_model, run_prune_stage
from explorer.engine.predict import predict_cases
from explorer.engine.progress import Progress
from explorer.engine.tree import build_condition, format_test
from explorer.engine.value_map import ValueMap
from tests.support.tables import C45, build_dataset


def create_two_group_test(attribute, branch_by_value, has_missing_branch=False):
    value_map = ValueMap.from_array(np.array(branch_by_value, np.int32), 2, has_catch_all=False)
    return value_types.SplitTest.from_value_map(attribute, value_map, has_missing_branch)


def graft_test(tree, node, test):
    """Return `tree` with `test` at `node`, and unfinished leaves below it."""
    subtree, _ = TrainingContext.from_tree(tree).build_stump(test, compute_node_cases(tree, node))
    return tree.replace_nodes(graft_subtrees(tree.nodes, {node: subtree}))


@pytest.mark.parametrize(("missing_split", "expected"), [("fractional", [0.5, 0.5]), ("branch", [0, 1])])
def test_a_two_group_map_routes_cases_and_predicts(missing_split, expected):
    data = build_dataset("pnpnpn", colour=["red", "green", "blue", "black", "white", None])
    settings, has_missing_branch = C45.replace(prune="none", missing_split=missing_split), missing_split == "branch"
    test = create_two_group_test(0, [0, 1, 0, 1, 0], has_missing_branch)
    assert test.value_map.groups == ((0, 2, 4), (1, 3))
    assert test.route_values(data.x[0]).tolist() == [0, 1, 0, 1, 0, -1]

    tree = graft_test(learn_model(data, settings).tree, 0, test)
    assert tree.get_test(0).value_map == test.value_map
    assert compute_node_cases(tree, tree.get_children(0)[1]).rows.tolist() == (
        [1, 3] if has_missing_branch else [1, 3, 5]
    )
    labels, probabilities = predict_cases(tree, data.x)
    assert labels[:5].tolist() == [0, 1, 0, 1, 0]
    assert probabilities[5] == approx(expected)


@pytest.mark.parametrize("binary", [False, True])
def test_maps_of_1200_values_survive_growing_and_subtree_raising(binary):
    rng = np.random.default_rng(0)
    irrelevant_map, relevant_map = rng.integers(2, size=(2, 1200))
    x = np.array([rng.integers(1200, size=5000), rng.integers(3, size=5000)])
    attributes = Attribute("code", tuple(map(str, range(1200)))), Attribute("size", ("s", "m", "l"))
    y = np.where(relevant_map[x[0]], 2, x[1] == 1)
    data, settings = Dataset.from_arrays(attributes, "class", ("a", "b", "c"), x, y), C45.replace(binary=binary)

    tree = graft_test(learn_model(data, settings).grow_result.grown, 0, create_two_group_test(0, irrelevant_map))
    for child in tree.get_children(0):
        tree = graft_test(tree, child, create_two_group_test(0, relevant_map))
    grown = grow_pending_leaves(tree, Progress())
    pruned = run_prune_stage(GrowResult(data, None, grown, grown), settings).tree
    assert grown.get_test(0).value_map.branch_by_value.tolist() == irrelevant_map.tolist()
    assert pruned.get_test(0).value_map.branch_by_value.tolist() == relevant_map.tolist()
    assert predict_cases(grown, data.x).labels.tolist() == predict_cases(pruned, data.x).labels.tolist() == y.tolist()


@pytest.mark.parametrize(
    ("cut", "name", "expected"),
    [
        (math.nan, "windy", [("=", "no"), ("=", "yes"), ("=", None)]),
        (0, "windy = no", [("=", "no"), ("!=", "no"), ("=", None)]),
        (1, "windy = yes", [("=", "yes"), ("!=", "yes"), ("=", None)]),
    ],
)
def test_a_catch_all_branch_has_a_negated_condition_even_with_two_values(cut, name, expected):
    data = build_dataset("pn", windy=["no", "yes"])
    test = value_types.SplitTest.from_cut(data, 0, cut, has_missing_branch=True)
    assert [build_condition(data, test, branch)[1:] for branch in range(test.branch_count)] == expected
    assert format_test(data, test) == name

"""The cart preset grows scikit-learn's tree, wherever there is no tie for it to break at random."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from sklearn.tree import DecisionTreeClassifier

from explorer import C45Classifier
from explorer.engine.inspect.node_statistics import compute_node_statistics


def generate_table(seed, one_hot):
    rng = np.random.default_rng(seed)
    if one_hot:
        x = pd.DataFrame({f"a{n}": rng.choice(list("pqrst")[: n + 2], 400) for n in range(4)})
        signal = sum(x[name].map(dict(zip("pqrst", rng.normal(size=5), strict=True))) for name in x)
    else:
        x = pd.DataFrame(rng.normal(size=(400, 4)).astype(np.float32).astype(float)).add_prefix("a")
        signal = x @ rng.normal(size=4) + x.a0 * x.a1
    y = pd.qcut(signal + rng.normal(size=400), 2 + seed % 3, labels=False)
    return x, y, rng.integers(5, 20, 400) if seed % 2 else None


def is_tied(tree, node):
    statistics = compute_node_statistics(tree, node)
    return bool(statistics.tied_attributes) or (
        statistics.scores[statistics.best_attribute].cut_count > 2
        and len(statistics.find_tied_cuts(statistics.best_attribute)) > 1
    )


def count_matching_nodes(actual, expected, columns):
    """Assert that both trees match down to each tie, and return the number of nodes compared."""
    count, queue = 0, [(0, 0)]
    for node, sklearn_node in queue:
        count += 1
        assert actual.weight[node] == approx(expected.weighted_n_node_samples[sklearn_node])
        assert actual.is_leaf[node] == (expected.children_left[sklearn_node] < 0)
        if actual.is_leaf[node] or is_tied(actual, node):
            continue
        assert columns[expected.feature[sklearn_node]].startswith(actual.get_attribute_name(node))
        name, _, value = actual.get_branch(actual.get_children(node)[0]).condition
        sklearn_children = [expected.children_left[sklearn_node], expected.children_right[sklearn_node]]
        if isinstance(value, float):
            assert value == approx(expected.threshold[sklearn_node], abs=1e-6)
        elif columns[expected.feature[sklearn_node]] == f"{name}_{value}":
            sklearn_children.reverse()
        queue += zip(actual.get_children(node), sklearn_children, strict=True)
    return count


@pytest.mark.parametrize("one_hot", [False, True], ids=["numeric", "one-hot"])
@pytest.mark.parametrize(("criterion", "sklearn_criterion"), [("gini", "gini"), ("gain", "entropy")])
def test_cart_grows_scikit_learns_tree(criterion, sklearn_criterion, one_hot):
    for seed in range(6):
        x, y, weights = generate_table(seed, one_hot)
        encoded = pd.get_dummies(x)
        actual = C45Classifier("cart", criterion=criterion).fit(x, y, weights).tree_
        expected = DecisionTreeClassifier(criterion=sklearn_criterion, random_state=seed).fit(encoded, y, weights).tree_
        assert count_matching_nodes(actual, expected, encoded.columns) > 30, seed


@pytest.mark.parametrize("min_split", [2, 4, 10, 20])
def test_min_split_is_scikit_learns_min_samples_split(min_split):
    for seed in (0, 2, 4):
        x, y, _ = generate_table(seed, one_hot=False)
        actual = C45Classifier("cart", min_split=min_split).fit(x, y).tree_
        expected = DecisionTreeClassifier(min_samples_split=min_split, random_state=seed).fit(x, y).tree_
        assert count_matching_nodes(actual, expected, x.columns) > 20, seed


@pytest.mark.parametrize("ccp_alpha", [0.008, 0.02])
def test_pruning_by_loss_is_scikit_learns_ccp_alpha_for_each_case(ccp_alpha):
    for seed in (0, 2, 4, 6):
        x, y, _ = generate_table(seed, one_hot=False)
        actual = C45Classifier("cart", prune="loss", alpha=ccp_alpha * len(x)).fit(x, y)
        expected = DecisionTreeClassifier(ccp_alpha=ccp_alpha, random_state=seed).fit(x, y)
        np.testing.assert_allclose(actual.predict_proba(x), expected.predict_proba(x))

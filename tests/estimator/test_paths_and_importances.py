import numpy as np
import pandas as pd
import pytest
from pytest import approx
from sklearn.feature_selection import RFE
from sklearn.tree import DecisionTreeClassifier

from explorer import C45Classifier
from explorer.errors import InputError

MISSING_CASE = pd.DataFrame({"x": [np.nan]})


def generate_numeric_data(seed):
    rng = np.random.RandomState(seed)
    X = rng.normal(size=(600, 5)).astype(np.float32)
    return X, (X[:, 1] + X[:, 3] + rng.normal(size=600) > 0).astype(int), 1 + rng.rand(600)


def fit_small_tree(**settings):
    """x <= 2.5 (node 1) has 2 cases, and x > 2.5 (node 2) has 3."""
    return C45Classifier("textbook", **settings).fit(pd.DataFrame({"x": [-90, 2, 3, 4, 5]}), list("aabbb"))


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize(("criterion", "sklearn_criterion"), [("gini", "gini"), ("gain", "entropy")])
def test_paths_and_importances_match_scikit_learn(seed, criterion, sklearn_criterion):
    data = generate_numeric_data(seed)
    model = C45Classifier("cart", criterion=criterion, max_depth=3).fit(*data)
    reference = DecisionTreeClassifier(criterion=sklearn_criterion, max_depth=3, random_state=0).fit(*data)
    assert model.feature_importances_ == approx(reference.feature_importances_)
    np.testing.assert_array_equal(model.apply(data[0]), reference.apply(data[0]), strict=True)
    assert (model.decision_path(data[0]) != reference.decision_path(data[0])).nnz == 0


def test_recursive_elimination_keeps_the_informative_features():
    assert RFE(C45Classifier(), n_features_to_select=2).fit(*generate_numeric_data(0)[:2]).get_support(
        True
    ).tolist() == [1, 3]


def test_a_single_leaf_has_zero_importances():
    assert fit_small_tree(max_depth=0).feature_importances_.tolist() == [0]


@pytest.mark.parametrize(
    ("strategy", "end", "path"), [("blend", 2, [1, 1, 1]), ("stop", 0, [1, 0, 0]), ("fill", 1, [1, 1, 0])]
)
def test_the_path_of_a_case_with_a_missing_value(strategy, end, path):
    model = fit_small_tree(missing_predict=strategy)
    assert model.apply(MISSING_CASE).tolist() == [end]
    assert model.decision_path(MISSING_CASE).toarray().tolist() == [path]


def test_a_case_with_nothing_known_reaches_every_node_once():
    model = C45Classifier("cart").fit(*generate_numeric_data(0))
    assert (model.decision_path(np.full((3, 5), np.nan)).toarray() == 1).all()


def test_an_explanation_adds_up_to_the_prediction(table):
    explanation = fit_small_tree().explain({})
    assert explanation.prediction == "b" and explanation.probabilities.to_dict() == approx({"a": 0.4, "b": 0.6})
    assert explanation.ends[["node", "path", "share"]].values.tolist() == [[2, "x > 2.5", 0.6], [1, "x <= 2.5", 0.4]]
    X, model = table[0], C45Classifier().fit(*table)
    for row in range(6):
        for case in (X.iloc[row], X.iloc[[row]], X.iloc[row].to_dict()):
            assert model.explain(case).probabilities.tolist() == approx(model.predict_proba(X)[row])
    with pytest.raises(InputError, match="no attribute 'color'"):
        model.explain({"color": "red"})
    with pytest.raises(InputError, match="one case"):
        model.explain(X)

"""Class weights decide the tree, as in scikit-learn, while every number of cases stays unweighted."""

import json
import pickle
import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.tree import DecisionTreeClassifier
from sklearn.utils.class_weight import compute_class_weight

from explorer.engine import learn
from explorer.engine.learn import learn_model
from explorer.engine.predict import predict_cases
from explorer.engine.prune.dropped import count_training_errors
from explorer.errors import InputError
from explorer.estimator.classifier import C45Classifier
from explorer.evaluate.plan import EvaluationPlan
from explorer.evaluate.report import format_evaluation
from explorer.evaluate.run import evaluate_settings
from tests.support.tables import C45, CART, METHODS, build_dataset, load_dataset

BALANCED_CART = CART.replace(class_weight="balanced")


def generate_cases(seed=0, row_count=150):
    generator = np.random.default_rng(seed)
    X = pd.DataFrame(generator.integers(0, 1000, (row_count, 2)).astype(float), columns=["a", "b"])
    return X, np.digitize(X["a"] / 500 + generator.normal(size=row_count), [2, 2.7])


def build_rare_dataset(seed=0):
    X, y = generate_cases(seed)
    return build_dataset(np.where(y, "late", "punctual").tolist(), **X.to_dict("list"))


@pytest.mark.parametrize("has_sample_weight", [False, True])
@pytest.mark.parametrize("class_weight", ["balanced", {1: 4.3, 2: 11}])
def test_cart_gives_scikit_learns_tree(class_weight, has_sample_weight):
    X, y = generate_cases()
    weights = np.random.default_rng(1).uniform(1, 3, len(y)) if has_sample_weight else None
    model = C45Classifier("cart", max_depth=3, class_weight=class_weight).fit(X, y, weights)
    if has_sample_weight:  # DecisionTreeClassifier would balance the numbers of rows
        factors = compute_class_weight(class_weight, classes=np.arange(3), y=y, sample_weight=weights)
        class_weight = dict(enumerate(factors))
    expected = DecisionTreeClassifier(max_depth=3, class_weight=class_weight, random_state=0).fit(X, y, weights)
    assert len(model.tree_) == expected.tree_.node_count
    assert model.predict_proba(X) == pytest.approx(expected.predict_proba(X))
    assert model.tree_.weight[0] == pytest.approx(weights.sum() if has_sample_weight else len(y))


def test_exports_and_saved_trees_have_the_counts_of_pandas():
    X, y = generate_cases()
    model = C45Classifier("cart", max_depth=2, class_weight={1: 5, 2: 9}).fit(X, y)
    counts = pd.crosstab(model.apply(X), y)
    totals = counts.sum(axis=1).tolist()
    errors = pd.Series(model.predict(X) != y).groupby(model.apply(X)).sum().tolist()
    loaded = C45Classifier.load(model.export("json"))
    assert loaded.class_weight == {1: 5, 2: 9}
    for candidate in (model, loaded, pickle.loads(pickle.dumps(model)), clone(loaded).fit(X, y)):
        leaves = re.findall(r"\(([\d.]+)/?([\d.]*)\)", candidate.export("text"))
        assert [(float(total), float(error or 0)) for total, error in leaves] == list(zip(totals, errors, strict=True))
        assert list(map(int, re.findall(r"covers (\d+) case", candidate.export("rules")))) == totals
        nodes = json.loads(candidate.export("json"))["nodes"]
        assert [list(nodes[leaf]["case_counts"].values()) for leaf in counts.index] == counts.to_numpy().tolist()
    assert loaded.attach(X, y).tree_.has_rows


def test_training_errors_count_dropped_cases_without_factors():
    data = build_dataset(list("nnnnnyyn"), a=["p", "p", "p", "p", None, "q", "q", None])
    tree = learn_model(data, BALANCED_CART.replace(missing_split="drop", class_weight={"y": 5})).tree
    assert (tree.get_class_name(0), count_training_errors(tree)) == ("y", 2)


@pytest.mark.parametrize("method", METHODS)
def test_pruning_equals_that_with_factors_as_row_weights(method):
    data, validation = build_rare_dataset(), build_rare_dataset(1)
    labels = [data.classes.index(validation.classes[y]) for y in validation.y]
    validation = replace(validation, y=np.array(labels, np.int32))
    factors = compute_class_weight("balanced", classes=np.arange(2), y=data.y)
    settings = CART.replace(prune=method, max_depth=4, alpha=0.02)
    actual = learn_model(data, settings.replace(class_weight="balanced"), validation).pruning
    weighted_data, weighted_validation = (replace(cases, weights=factors[cases.y]) for cases in (data, validation))
    expected = learn_model(weighted_data, settings, weighted_validation).pruning
    assert actual.after.order.tolist() == expected.after.order.tolist()
    assert [d.leaf_cost for d in actual.decisions] == pytest.approx([d.leaf_cost for d in expected.decisions])


@pytest.mark.parametrize("class_weight", ["balanced", {"late": 5}])
def test_each_inner_fold_applies_its_own_factors_once(monkeypatch, class_weight):
    grown_data, grow_tree = [], learn.grow_tree
    monkeypatch.setattr(learn, "grow_tree", lambda data, *rest: grown_data.append(data) or grow_tree(data, *rest))
    learn_model(build_rare_dataset(), CART.replace(prune="ccp", max_depth=2, holdout=True, class_weight=class_weight))
    assert len(grown_data) == 11
    for data in grown_data:
        labels = np.array(data.classes)[data.y]
        classes = np.unique(labels)
        expected = compute_class_weight(class_weight, classes=classes, y=labels)[classes.searchsorted(labels)]
        assert data.weights == pytest.approx(expected / expected.mean())


def test_evaluation_is_unweighted_and_explains_an_accuracy_below_the_baseline():
    data, settings = build_rare_dataset(), BALANCED_CART.replace(max_depth=1)
    result = evaluate_settings(data, settings, EvaluationPlan(fold_count=3))
    training_sets = [result.folds.build_training_data(fold) for fold in range(3)]
    accuracies = [np.mean(predict_cases(learn_model(d, settings).tree, d.x).labels == d.y) for d in training_sets]
    assert result.training_accuracy == pytest.approx(np.mean(accuracies))
    assert result.confusion.tolist() == pd.crosstab(data.y, result.predicted).to_numpy().tolist()
    assert result.accuracy < result.baseline_accuracy
    assert "class weights trade it for the recall of late" in format_evaluation(result)


@pytest.mark.parametrize(
    ("labels", "key"), [([False, True], 1), ([2.0, 7.0], 7), ([2, 7], np.float32(7)), (["a", "b"], np.str_("b"))]
)
def test_a_dict_key_matches_a_label_by_equality(labels, key):
    model = C45Classifier(class_weight={key: 3}).fit([[0], [0]], labels)
    assert model.predict_proba([[0]]) == pytest.approx(np.array([[0.25, 0.75]]))


def test_an_absent_label_is_ignored_only_if_every_class_has_a_weight():
    assert C45Classifier(class_weight={0: 1, 1: 3, 2: 9}).fit([[0], [0]], [0, 1]).predict([[0]]) == [1]
    with pytest.raises(InputError, match="given for '2', but the classes of class are 0 and 1"):
        C45Classifier(class_weight={2: 9}).fit([[0], [0]], [0, 1])


@pytest.mark.parametrize("value", ["auto", 3, {"no": 0}, {"no": -1}, {"no": np.nan}, {"no": np.inf}, {"no": "2"}])
def test_an_invalid_class_weight_is_rejected(value):
    with pytest.raises(InputError, match="class-weight must be balanced, or a positive, finite weight"):
        C45.replace(class_weight=value)


def test_extreme_factors_keep_the_true_counts():
    tree = learn_model(load_dataset("weather"), C45.replace(class_weight={"no": 1e-290, "yes": 1e290})).tree
    assert sorted(tree.case_counts[0]) == [5, 9]

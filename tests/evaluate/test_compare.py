import numpy as np
import pytest
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.tree import DecisionTreeClassifier

from explorer.data.dataset import NO_CLASS, Attribute, Dataset
from explorer.engine.force import ForcedChoice
from explorer.engine.learn import learn_model
from explorer.engine.settings import PRESETS, Settings
from explorer.evaluate import cart
from explorer.evaluate.compare import compare_settings
from explorer.evaluate.difference import describe_tree_difference, find_first_difference
from explorer.evaluate.plan import EvaluationPlan

TEXTBOOK = PRESETS["textbook"]


def test_pruned_against_unpruned(noisy_data):
    comparison = compare_settings(
        noisy_data, Settings(mdl=False, raising=False), Settings(mdl=False, prune="none"), EvaluationPlan()
    )
    (pruned, full_tree), (a, b) = (model.tree for model in comparison.models), comparison.difference
    assert pruned.is_leaf[a] and not full_tree.is_leaf[b] and pruned.get_conditions(a) == full_tree.get_conditions(b)
    assert "A has a leaf for" in comparison.describe_difference()
    first, second = comparison.evaluations
    assert (
        first.fold_indices == second.fold_indices
    ).all() and first.mean_size.node_count < second.mean_size.node_count
    assert np.subtract(*comparison.exclusive_correct_weights) == pytest.approx(300 * (first.accuracy - second.accuracy))


def test_the_same_settings_do_not_differ(noisy_data):
    comparison = compare_settings(noisy_data, Settings(), Settings(), EvaluationPlan("holdout"))
    assert comparison.difference is None and comparison.exclusive_correct_weights == (0, 0)
    assert "alike" in comparison.describe_difference()


def test_thresholds_that_divide_the_cases_alike_are_no_difference(noisy_data):
    midpoints, values = (
        learn_model(noisy_data, TEXTBOOK.replace(threshold=threshold)).tree for threshold in ("midpoint", "value")
    )
    assert midpoints.threshold[0] != values.threshold[0]
    assert find_first_difference(midpoints, values) is None


def test_one_case_between_thresholds_is_a_difference(make_numeric_data):
    data = make_numeric_data([range(6)], [0, 0, 0, 1, 1, 1])
    first, second = (learn_model(data, TEXTBOOK, forced=(ForcedChoice((), "x0", cut),)).tree for cut in (2.5, 3.5))
    assert describe_tree_difference(first, second, find_first_difference(first, second)) == (
        "They first differ at the root. A tests x0 ≤ 2.5. B tests x0 ≤ 3.5."
    )


def test_a_difference_is_found_at_any_depth(make_numeric_data):
    data = make_numeric_data([range(1500)], np.arange(1500) % 2)
    full_tree, limited = (learn_model(data, TEXTBOOK.replace(max_depth=depth)).tree for depth in (None, 1200))
    assert full_tree.depth[find_first_difference(full_tree, limited)[0]] == 1200


def test_cart_runs_on_the_same_folds(noisy_data):
    result = cart.evaluate_cart(noisy_data, EvaluationPlan())
    tree, folds = DecisionTreeClassifier(random_state=1), PredefinedSplit(result.fold_indices)
    assert (result.predicted == cross_val_predict(tree, noisy_data.x.T, noisy_data.y, cv=folds)).all()
    assert result.training_accuracy == 1 and "Gini" in str(result.notes[-1])


def test_cart_accepts_nominal_missing_and_huge_values(monkeypatch):
    codes = np.arange(200.0) % 8
    y = np.isin(codes, [1, 6]).astype(int)
    codes[0], y[1] = np.nan, NO_CLASS
    attributes = (Attribute("code", tuple("abcdefgh")), Attribute("huge"))
    data = Dataset.from_arrays(attributes, "class", ("no", "yes"), np.array([codes, np.full(200, 1e300)]), y)
    result = cart.evaluate_cart(data, EvaluationPlan())
    assert result.accuracy > 0.99 and result.mean_size.leaf_count == 3

    monkeypatch.setattr(cart, "_MAX_INDICATOR_CELLS", 400)
    assert "its 2 most frequent values," in str(cart.evaluate_cart(data, EvaluationPlan()).notes[-1])

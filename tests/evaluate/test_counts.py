"""A table of counts is evaluated like the table with each row repeated as often as its count."""

from dataclasses import replace

import numpy as np
import pytest

from explorer.evaluate.compare import compare_settings
from explorer.evaluate.plan import EvaluationPlan, split_into_folds
from explorer.evaluate.report import serialize_evaluation
from explorer.evaluate.run import evaluate_settings
from explorer.render.evaluate.screen import render_results_screen
from tests.support.tables import C45, ID3, generate_dataset, load_dataset

PLANS = [
    EvaluationPlan(),
    EvaluationPlan(fold_count=3, seed=7),
    EvaluationPlan("holdout"),
    EvaluationPlan("holdout", test_share=0.5, seed=3),
    EvaluationPlan("split", train_percent=70, test_share=0.3),
]


def repeat_rows(data):
    repeated = data.take(np.repeat(np.arange(len(data)), data.weights.astype(int)))
    return replace(repeated, weights=np.ones(len(repeated)), weight_name=None)


def flatten_report(value):
    if isinstance(value, dict | list):
        return [
            leaf for item in (value.values() if isinstance(value, dict) else value) for leaf in flatten_report(item)
        ]
    return [value]


def assert_same_metrics(data, settings, plan):
    actual, expected = (
        serialize_evaluation(evaluate_settings(table, settings, plan)) for table in (data, repeat_rows(data))
    )
    assert flatten_report(actual | {"notes": []}) == pytest.approx(flatten_report(expected | {"notes": []}))


@pytest.mark.parametrize("plan", PLANS)
@pytest.mark.parametrize("settings", [C45, ID3])
def test_employees(plan, settings):
    assert_same_metrics(load_dataset("employees"), settings, plan)


@pytest.mark.parametrize("seed", range(20))
def test_random_tables(seed):
    data = generate_dataset(seed)
    counts = np.random.default_rng(seed).integers(0, 6, len(data)).astype(float)
    assert_same_metrics(replace(data, weights=counts, weight_name="count"), C45, PLANS[seed % len(PLANS)])


@pytest.mark.parametrize("plan", PLANS)
def test_past_a_million_cases_each_count_is_spread_evenly(plan):
    data = load_dataset("employees")
    data = replace(data, weights=data.weights * 10**9 + 7)
    folds, share = split_into_folds(data, plan), 1 / plan.fold_count if plan.method == "folds" else plan.test_share
    for fold, (rows, weights) in enumerate(folds.test_sets):
        assert rows.tolist() == list(range(len(data))) and np.abs(weights - share * data.weights).max() <= 1
        assert (folds.build_training_data(fold).weights + weights == data.weights).all()
    if plan.method == "folds":
        assert (sum(test_set.weights for test_set in folds.test_sets) == data.weights).all()


def test_a_files_own_row_weights_stay_with_their_rows():
    data = replace(load_dataset("employees"), weight_name=None)
    assert sorted(
        np.concatenate([test_set.rows for test_set in split_into_folds(data, EvaluationPlan()).test_sets])
    ) == list(range(11))


def test_lists_and_comparisons_count_cases():
    data, stump = load_dataset("employees"), C45.replace(max_depth=0)
    result = evaluate_settings(data, stump, EvaluationPlan())
    senior, junior = data.classes.index("senior"), data.classes.index("junior")
    assert result.list_cell_cases(senior, junior).weights.tolist() == data.weights[data.y == senior].tolist()
    assert "52 cases of senior, predicted as junior" in render_results_screen(result)
    assert (
        compare_settings(data, ID3, stump, EvaluationPlan()).exclusive_correct_weights
        == compare_settings(repeat_rows(data), ID3, stump, EvaluationPlan()).exclusive_correct_weights
    )

from dataclasses import replace

import numpy as np
import pytest
from pytest import approx
from sklearn import metrics

from explorer.engine.settings import Settings
from explorer.evaluate import run
from explorer.evaluate.plan import EvaluationPlan
from explorer.evaluate.probabilities import ProbabilityTotals, choose_resolution


def compute_merged_totals(probabilities, actual, weights, resolution):
    parts = np.array_split(np.arange(len(actual)), 3)
    return ProbabilityTotals.merge(
        [ProbabilityTotals.from_predictions(probabilities[p], actual[p], weights[p], resolution) for p in parts]
    )


@pytest.mark.parametrize("seed", range(10))
def test_errors_and_areas_agree_with_scikit_learn(seed):
    random = np.random.RandomState(seed)
    counts = random.randint(3, size=(200, 4)) + np.eye(4)[random.randint(4, size=200)]  # with ties and zeros
    probabilities = counts / counts.sum(axis=1, keepdims=True)
    actual, weights = random.randint(4, size=200), random.uniform(0, 3, 200)
    totals, truth = compute_merged_totals(probabilities, actual, weights, choose_resolution(200, 4)), np.eye(4)[actual]
    assert totals.mean_absolute_error == approx(
        metrics.mean_absolute_error(truth, probabilities, sample_weight=weights)
    )
    assert totals.root_mean_squared_error**2 == approx(
        metrics.mean_squared_error(truth, probabilities, sample_weight=weights)
    )
    assert totals.roc_areas == approx(metrics.roc_auc_score(truth, probabilities, average=None, sample_weight=weights))


def test_a_large_tables_totals_and_drawn_curve_are_small_and_close():
    random = np.random.RandomState(0)
    probability = random.uniform(size=100_000)
    actual = (random.uniform(size=100_000) < probability).astype(int)
    totals = compute_merged_totals(
        np.c_[1 - probability, probability], actual, np.ones(100_000), choose_resolution(1_000_000, 200)
    )
    curve, area = totals.compute_roc_curve(1).simplify(300), metrics.roc_auc_score(actual, probability)
    assert len(totals.keys) <= 20_000 and totals.roc_areas[1] == approx(area, abs=1e-5)
    assert len(curve[0]) <= 602 and curve.area == approx(area, abs=1e-4)
    assert np.array(curve)[:, [0, -1]].tolist() == [[0, 1], [0, 1]]


def test_a_class_without_positives_or_negatives_has_no_curve(make_numeric_data):
    result = run.evaluate_settings(make_numeric_data([range(20)], [0] * 20), Settings(), EvaluationPlan())
    assert [result.probabilities.compute_roc_curve(label) for label in range(3)] == [None] * 3
    assert result.probabilities.mean_absolute_error == 0


def test_classifying_in_batches_changes_nothing(noisy_data, monkeypatch):
    data = replace(noisy_data, weights=np.random.RandomState(1).uniform(0.5, 3, 300))
    unbatched = run.evaluate_settings(data, Settings(max_depth=2), EvaluationPlan(fold_count=2))
    monkeypatch.setattr(run, "_BATCH_PROBABILITIES", 60)
    batched = run.evaluate_settings(data, Settings(max_depth=2), EvaluationPlan(fold_count=2))
    assert (batched.predicted == unbatched.predicted).all() and batched.training_accuracy == approx(
        unbatched.training_accuracy
    )
    np.testing.assert_allclose(batched.class_metrics, unbatched.class_metrics)

"""Sweeps, learning curves and repeats, against scikit-learn and the naive learner."""

from dataclasses import replace

import numpy as np
import pytest
from pytest import approx
from sklearn.tree import DecisionTreeClassifier

from explorer.engine.folds import split_holdout
from explorer.engine.progress import CancelledError, Progress
from explorer.errors import InputError
from explorer.evaluate import run
from explorer.evaluate.experiments.run import run_learning_curve, run_repeats, run_sweep
from explorer.evaluate.experiments.values import SWEEP_SETTINGS, format_values, list_default_values, parse_values
from explorer.evaluate.plan import EvaluationPlan, split_into_folds
from explorer.evaluate.sampling import sample_training_data
from tests.support.naive import list_cases
from tests.support.naive_pruning import NaivePruner
from tests.support.tables import C45, ID3

SPLIT = EvaluationPlan("split")


def split_once(data, plan):
    folds = split_into_folds(data, plan)
    return folds.build_training_data(0), folds.build_test_data(0)


def score_naive_tree(training_data, settings, test_data, validation_cases=()):
    learner = NaivePruner(training_data, settings)
    root = learner.build_pruned_tree(validation_cases)
    cases = list_cases(test_data)
    return np.mean([np.argmax(learner.predict_probabilities(root, case.values)) == case.label for case in cases])


@pytest.fixture
def grow_calls(monkeypatch):
    calls, run_grow_stage = [], run.run_grow_stage
    monkeypatch.setattr(run, "run_grow_stage", lambda *arguments: calls.append(1) or run_grow_stage(*arguments))
    return calls


def test_depth_sweep_matches_scikit_learn(noisy_data):
    training, test = split_once(noisy_data, SPLIT)
    points = run_sweep(noisy_data, ID3, SPLIT, "max_depth", [3, 1, 2]).points
    assert [point.value for point in points] == [1, 2, 3]
    for point in points:
        tree = DecisionTreeClassifier(criterion="entropy", max_depth=point.value).fit(training.x.T, training.y)
        assert point.training_error == approx(1 - tree.score(training.x.T, training.y))
        assert point.test_error == approx(1 - tree.score(test.x.T, test.y))
        assert point.mean_size.node_count == tree.tree_.node_count


def test_validation_share_sweep_matches_naive_pruning(load_bundled):
    data, shares = load_bundled("iris"), [0.2, 0.3, 0.4, 0.5, 0.6, 0.7]
    training, test = split_once(data, SPLIT)
    result = run_sweep(data, ID3, SPLIT, "validation_share", shares, validation=test)
    for share, point in zip(shares, result.points, strict=True):
        growing, validation = split_holdout(training, share, 0)
        expected = score_naive_tree(growing, ID3.replace(prune="rep"), test, list_cases(validation))
        assert point.test_accuracy.mean == approx(expected)
    assert "validation file is not used" in str(result.notes[0]) and "Reduced error" in str(result.notes[1])


def test_learning_curve_matches_naive_trees(load_bundled):
    data = load_bundled("iris")
    training, test = data.take(np.arange(0, 150, 2)), data.take(np.arange(1, 150, 2))
    result = run_learning_curve(
        data=training, settings=C45, plan=EvaluationPlan("file", test_data=test), repeat_count=10
    )
    assert [point.mean_train_case_count for point in result.points] == [4, 8, 15, 38, 75]
    samples = [sample_training_data(training, 20, seed) for seed in range(10)]
    expected = [score_naive_tree(sample, C45, test) for sample in samples]
    assert [draw.test_accuracy for draw in result.points[2].runs] == approx(expected) and len(set(expected)) > 1
    assert result.points[2].test_accuracy == approx(
        (np.mean(expected), np.std(expected, ddof=1), min(expected), max(expected))
    )
    assert str(result.notes[0]).startswith("At 100% the repeats cannot differ")


def test_samples_are_stratified_and_nested(load_bundled):
    data = load_bundled("credit-g")  # 700 good and 300 bad
    small, large = (sample_training_data(data, percent, 3) for percent in (5, 20))
    assert np.bincount(small.y).tolist() == [35, 15] and np.bincount(large.y).tolist() == [140, 60]
    assert set(small.row_numbers) < set(large.row_numbers)


@pytest.mark.parametrize("scale", [1, 10**6])
def test_samples_of_counts_are_samples_of_cases(load_bundled, scale):
    data = replace(load_bundled("iris"), weights=np.full(150, 4.0 * scale), weight_name="count")
    sample = sample_training_data(data, 10, 0)
    assert np.bincount(sample.y, sample.weights).tolist() == [20 * scale] * 3


def test_pruning_values_share_their_grown_trees(noisy_data, grow_calls):
    result = run_sweep(noisy_data, ID3, EvaluationPlan(fold_count=3), "confidence", [0.01, 0.1, 0.5], 2)
    assert len(grow_calls) == 3 * 2
    assert "Error-based" in str(result.notes[0])
    assert result.points[0].mean_size.node_count < result.points[-1].mean_size.node_count


@pytest.mark.parametrize(("prune", "is_constant"), [("ebp", True), ("rep", False), ("ccp", False)])
def test_repeats_with_a_test_file_differ_only_if_pruning_is_seeded(noisy_data, prune, is_constant):
    result = run_repeats(noisy_data, ID3.replace(prune=prune), EvaluationPlan("file", test_data=noisy_data), 5)
    assert (result.points[0].test_accuracy.std == 0) == is_constant
    assert any("cannot differ" in str(note) for note in result.notes) == is_constant


def test_limits_are_checked_before_any_fit(noisy_data, grow_calls):
    with pytest.raises(InputError, match=r"needs 11,000 trees.* is 10,000"):
        run_sweep(noisy_data, C45, EvaluationPlan(), "max_depth", range(11), 100)
    with pytest.raises(InputError, match="needs 11,000 trees"):
        run_repeats(noisy_data, C45.replace(prune="ccp"), EvaluationPlan(), 100)
    with pytest.raises(InputError, match=r"Start the learning curve above 0\.5%"):
        run_learning_curve(noisy_data, C45.replace(prune="rep"), SPLIT, [0.5, 100])
    assert not grow_calls


def test_cancellation_stops_an_experiment(noisy_data, monkeypatch):
    progress, calls = Progress(), []
    monkeypatch.setattr(run, "_compute_training_accuracy", lambda *_: calls.append(progress.cancel()) or 1.0)
    with pytest.raises(CancelledError):
        run_repeats(noisy_data, C45, EvaluationPlan(), 10, progress=progress)
    assert len(calls) < 20


@pytest.mark.parametrize("setting", SWEEP_SETTINGS)
def test_default_values_round_trip_through_the_parser(load_bundled, setting):
    values = list_default_values(load_bundled("iris"), C45, setting)
    assert len(values) > 5 and parse_values(format_values(values), setting) == values


@pytest.mark.parametrize(
    ("text", "setting", "expected"),
    [
        ("None, 10 0..2，2", "max_depth", (0, 1, 2, 10, None)),
        (".25;1e-3", "confidence", (0.001, 0.25)),
        ("50%, 2.5", None, (2.5, 50)),
    ],
)
def test_values_are_parsed_and_sorted(text, setting, expected):
    assert parse_values(text, setting) == expected

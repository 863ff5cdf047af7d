import json
import time
from dataclasses import replace

import numpy as np
import pytest
from sklearn import metrics

from explorer.data.dataset import NO_CLASS
from explorer.engine.force import ForcedChoice
from explorer.engine.learn import learn_model
from explorer.engine.predict import count_correct, predict_cases
from explorer.engine.progress import CancelledError, Progress
from explorer.engine.settings import PRESETS, PRUNING_TITLES, Settings
from explorer.engine.tree import Condition
from explorer.errors import InputError
from explorer.evaluate.parallel_jobs import run_jobs
from explorer.evaluate.plan import EvaluationPlan, split_into_folds
from explorer.evaluate.report import format_evaluation, serialize_evaluation
from explorer.evaluate.run import evaluate_settings, learn_fold_model, score_model
from explorer.export.text import format_tree_text
from tests.support.tables import (
    generate_dataset,
    generate_many_valued_dataset,
    generate_nominal_dataset,
    generate_settings,
)


@pytest.mark.parametrize(
    ("name", "changes", "error", "nodes"),
    [
        ("iris", {}, 0.053, 8.3),
        ("glass", {}, 0.324, 46),
        ("diabetes", {}, 0.255, 43),
        ("diabetes", {"mdl": False}, None, 126),
        ("credit-g", {}, 0.288, 127),
    ],
)
def test_ten_times_ten_folds_are_close_to_j48(load_bundled, name, changes, error, nodes):
    results = [
        evaluate_settings(load_bundled(name), Settings(**changes), EvaluationPlan(seed=seed)) for seed in range(10)
    ]
    assert np.mean([result.mean_size.node_count for result in results]) == pytest.approx(nodes, rel=0.1)
    if error is not None:
        assert np.mean([result.error for result in results]) == pytest.approx(error, abs=0.015)


@pytest.mark.parametrize("weighted", [False, True])
def test_metrics_agree_with_scikit_learn(noisy_data, weighted):
    data = replace(noisy_data, weights=np.random.RandomState(1).uniform(0.5, 3, 300)) if weighted else noisy_data
    result = evaluate_settings(data, Settings(), EvaluationPlan())
    pair, weights = (result.actual, result.predicted), {"sample_weight": data.weights}
    precision, recall, _, support = metrics.precision_recall_fscore_support(*pair, **weights, average=None)
    assert result.accuracy == pytest.approx(metrics.accuracy_score(*pair, **weights))
    assert result.kappa == pytest.approx(metrics.cohen_kappa_score(*pair, **weights))
    np.testing.assert_allclose(result.confusion, metrics.confusion_matrix(*pair, **weights))
    np.testing.assert_allclose([result.precision, result.recall, result.support], [precision, recall, support])
    by_fold = [
        metrics.accuracy_score(data.y[rows], result.predicted[rows], sample_weight=data.weights[rows])
        for rows, _ in result.folds.test_sets
    ]
    assert result.spread == pytest.approx(np.std(by_fold, ddof=1))


def test_a_cell_lists_its_cases_and_each_folds_tree_repeats_the_mistake(noisy_data):
    result = evaluate_settings(noisy_data, Settings(), EvaluationPlan())
    rows, _, folds = result.list_cell_cases(0, 1)
    assert len(rows) == result.confusion[0, 1] > 0
    for row, fold in zip(rows, folds, strict=True):
        tree = learn_fold_model(result.folds, fold, Settings()).tree
        assert (noisy_data.y[row], predict_cases(tree, noisy_data.x[:, [row]]).labels[0]) == (0, 1)


@pytest.mark.parametrize("plan", [EvaluationPlan(fold_count=3), EvaluationPlan("holdout")])
@pytest.mark.parametrize("prune", PRUNING_TITLES)
def test_nothing_of_a_test_row_reaches_its_tree(noisy_data, plan, prune):
    tested, settings = split_into_folds(noisy_data, plan).test_sets[0].rows, Settings(prune=prune)
    x = noisy_data.x.copy()
    x[:, tested] = np.random.RandomState(2).normal(size=(3, len(tested)))
    tree, other = (
        learn_fold_model(split_into_folds(data, plan), 0, settings).tree
        for data in (noisy_data, replace(noisy_data, x=x))
    )
    assert format_tree_text(tree) == format_tree_text(other)
    thresholds = tree.threshold[tree.inner_nodes]
    assert len(thresholds) and np.isin(thresholds, np.delete(noisy_data.x, tested, axis=1)).all()
    result = evaluate_settings(noisy_data, settings, plan)
    assert (result.predicted[result.fold_indices == 0] == predict_cases(tree, noisy_data.x[:, tested]).labels).all()


def test_the_seed_fixes_the_folds(noisy_data):
    first, again, other = (evaluate_settings(noisy_data, Settings(), EvaluationPlan(seed=seed)) for seed in (1, 1, 2))
    assert serialize_evaluation(first) == serialize_evaluation(again)
    assert (first.fold_indices != other.fold_indices).any()


def test_the_baseline_is_learnt_in_each_fold(make_numeric_data):
    # Leaving one out of two equal classes always makes the other the majority.
    assert (
        evaluate_settings(
            make_numeric_data([range(6)], [0, 0, 0, 1, 1, 1]), Settings(), EvaluationPlan(fold_count=6)
        ).baseline_accuracy
        == 0
    )
    assert (
        evaluate_settings(
            make_numeric_data([range(8)], [1] * 6 + [0] * 2), Settings(), EvaluationPlan(fold_count=2)
        ).baseline_accuracy
        == 0.75
    )


def test_a_holdout_has_a_binomial_error(noisy_data):
    result = evaluate_settings(noisy_data, Settings(), EvaluationPlan("holdout", test_share=0.25))
    assert len(result.rows) == 75
    assert result.spread == pytest.approx((result.accuracy * result.error / 75) ** 0.5)


def test_a_test_file_is_scored_by_the_tree_of_all_rows(noisy_data):
    training, test = noisy_data.take(np.arange(200)), noisy_data.take(np.arange(200, 300))
    test.y[:2] = NO_CLASS
    result, tree = (
        evaluate_settings(training, Settings(), EvaluationPlan("file", test_data=test)),
        learn_model(training, Settings()).tree,
    )
    assert result.cases is test and result.mean_size.node_count == len(tree)
    assert result.accuracy == pytest.approx(np.mean((predict_cases(tree, test.x).labels == test.y)[2:]))
    assert result.training_accuracy == pytest.approx(np.mean(predict_cases(tree, training.x).labels == training.y))
    assert result.baseline_accuracy == pytest.approx(np.mean(test.y[2:] == np.bincount(training.y).argmax()))
    assert "2 rows" in str(result.notes[0])


def test_rare_classes_and_few_rows_get_notes(make_numeric_data):
    rare = evaluate_settings(make_numeric_data([range(23)], [0] * 20 + [1, 1, NO_CLASS]), Settings(), EvaluationPlan())
    assert len(rare.rows) == 22
    assert "1 row" in str(rare.notes[0]) and "b (2)" in str(rare.notes[1])
    few = evaluate_settings(make_numeric_data([range(4)], [0, 0, 1, 1]), Settings(), EvaluationPlan())
    assert len(few.folds) == 4 and "only 4 cases" in str(few.notes[0])


@pytest.mark.parametrize(
    "options", [{"fold_count": 1}, {"test_share": 1}, {"method": "file"}, {"method": "guess"}, {"seed": -1}]
)
def test_an_invalid_plan_is_rejected(options):
    with pytest.raises(InputError):
        EvaluationPlan(**options)


def test_tables_that_cannot_be_tested_are_rejected(make_numeric_data, noisy_data):
    with pytest.raises(InputError, match="two rows"):
        evaluate_settings(make_numeric_data([[1]], [0]), Settings(), EvaluationPlan())
    with pytest.raises(InputError, match="columns"):
        evaluate_settings(noisy_data, Settings(), EvaluationPlan("file", test_data=make_numeric_data([[1]], [0])))
    with pytest.raises(InputError, match="No test case"):
        evaluate_settings(
            noisy_data, Settings(), EvaluationPlan("file", test_data=make_numeric_data([[1], [1], [1]], [NO_CLASS]))
        )


def test_forced_choices_apply_where_their_path_exists(noisy_data):
    stump = evaluate_settings(noisy_data, Settings(), EvaluationPlan(), forced=(ForcedChoice(()),))
    assert stump.mean_size.node_count == 1 and stump.accuracy == pytest.approx(stump.baseline_accuracy)
    unreachable = evaluate_settings(
        noisy_data, Settings(), EvaluationPlan(), forced=(ForcedChoice((Condition("x0", "<=", 99.0),)),)
    )
    assert (
        unreachable.mean_size.node_count
        == evaluate_settings(noisy_data, Settings(), EvaluationPlan()).mean_size.node_count
    )
    assert "10 of the 10 folds" in str(unreachable.notes[-1])


def test_reports_hold_the_metrics_and_no_nan(make_numeric_data):
    result = evaluate_settings(make_numeric_data([range(20)], [0] * 20), PRESETS["id3"], EvaluationPlan())
    report = json.loads(json.dumps(serialize_evaluation(result), allow_nan=False))
    assert (report["accuracy"], report["kappa"], report["by_class"]["b"]["recall"]) == (1, None, None)
    text = format_evaluation(result)
    assert "100.0% ± 0.0%" in text and "1 node, 1 leaf" in text and "nan" not in text


def test_progress_rises_as_folds_finish(noisy_data):
    fractions = []

    class RecordingProgress(Progress):
        def report(self, stage, fraction=0.0):
            fractions.append(fraction)

    evaluate_settings(noisy_data, Settings(), EvaluationPlan(fold_count=4), progress=RecordingProgress())
    assert fractions == [0, 0.25, 0.5, 0.75, 1]


def test_cancelling_stops_running_jobs():
    progress, started = Progress(), []

    def run_until_cancelled(job, job_progress):
        started.append(job)
        progress.cancel()
        for _ in range(1000):
            job_progress.raise_if_cancelled()
            time.sleep(0.01)
        pytest.fail("The job was not cancelled.")

    with pytest.raises(CancelledError):
        run_jobs(run_until_cancelled, range(100), 1, "Waiting", progress)
    assert len(started) < 100


def test_a_folds_own_error_is_the_one_raised():
    def run_job(job, progress):
        if job == 1:
            raise InputError("too large")
        time.sleep(0.02)
        progress.raise_if_cancelled()

    with pytest.raises(InputError, match="too large"):
        run_jobs(run_job, range(6), 1, "Waiting", None)


@pytest.mark.parametrize("generate", [generate_dataset, generate_many_valued_dataset, generate_nominal_dataset])
def test_training_accuracy_equals_that_of_predicting_the_training_cases(generate):
    for seed in range(60):
        data = generate(seed)
        pruning, class_weight = list(PRUNING_TITLES)[seed % len(PRUNING_TITLES)], "balanced" if seed % 4 == 0 else None
        model = learn_model(data, generate_settings(seed, prune=pruning, class_weight=class_weight))
        correct, total = count_correct(model.tree, model.tree.data)
        assert score_model(model, data).training_accuracy == pytest.approx(correct / total), seed

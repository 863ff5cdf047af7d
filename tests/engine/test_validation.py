"""Holding out rows, and choosing α by cross-validation."""

import numpy as np
import pytest
from pytest import approx

from explorer.engine.folds import create_stratified_folds, split_holdout
from explorer.engine.learn import learn_model
from explorer.engine.predict import count_correct, predict_cases
from explorer.errors import InputError
from tests.support.tables import C45, TEXTBOOK, build_dataset, load_dataset


def test_a_held_out_third_keeps_the_classes_in_proportion_and_follows_the_seed():
    training, holdout = split_holdout(load_dataset("iris"), 1 / 3, seed=0)
    assert sorted(np.bincount(holdout.y)) == [16, 17, 17]
    assert sorted([*training.row_numbers, *holdout.row_numbers]) == list(range(1, 151))
    same_seed_rows, other_seed_rows = (
        split_holdout(load_dataset("iris"), 1 / 3, seed)[1].row_numbers.tolist() for seed in (0, 1)
    )
    assert same_seed_rows == holdout.row_numbers.tolist() != other_seed_rows


def test_methods_are_compared_on_the_same_rows():
    variants = [C45.replace(prune="rep"), C45.replace(prune="pre"), C45.replace(holdout=True)]
    (rows,) = {tuple(learn_model(load_dataset("iris"), settings).tree.data.row_numbers) for settings in variants}
    assert len(rows) == 100


def test_a_validation_file_leaves_every_row_for_growing():
    assert learn_model(load_dataset("iris"), C45.replace(prune="rep"), load_dataset("iris")).tree.weight[0] == 150


def test_two_rows_are_too_few_to_hold_any_out():
    with pytest.raises(InputError, match="too few rows"):
        learn_model(build_dataset("ab", x=[1, 2]), C45.replace(prune="rep"))


@pytest.mark.parametrize("method", ["rep", "pre", "ccp", "ebp"])
def test_extreme_validation_shares_leave_one_row_or_are_rejected(method):
    data, settings = load_dataset("weather"), C45.replace(prune=method, holdout=True)
    assert learn_model(data, settings.replace(validation_share=0.99)).tree.weight.tolist() == [1]
    with pytest.raises(InputError, match=r"too few rows with a class \(14\) to hold out a share of 0.01"):
        learn_model(data, settings.replace(validation_share=0.01))


def test_cross_validation_takes_the_smallest_tree_within_one_standard_error():
    data, settings = load_dataset("glass"), TEXTBOOK.replace(prune="ccp", seed=3)
    model = learn_model(data, settings)
    alphas = np.array([stage.alpha for stage in model.pruning.stages])
    errors = np.zeros(len(alphas))
    for rows in create_stratified_folds(data, 10, 3):
        training = data.take(np.setdiff1d(np.arange(len(data)), rows))
        for stage, alpha in enumerate([*np.sqrt(alphas[:-1] * alphas[1:]), 1.0]):
            correct, total = count_correct(learn_model(training, settings.replace(alpha=alpha)).tree, data.take(rows))
            errors[stage] += total - correct
    rates = errors / len(data)
    assert [stage.cv_error_rate for stage in model.pruning.stages] == approx(rates)
    limit = rates.min() + np.sqrt(rates.min() * (1 - rates.min()) / len(data))
    leaf_counts = [stage.leaf_count for stage, rate in zip(model.pruning.stages, rates, strict=True) if rate <= limit]
    assert len(model.tree.leaves) == min(leaf_counts)


def test_each_stage_is_the_tree_that_its_alpha_gives():
    settings = TEXTBOOK.replace(prune="ccp", alpha=0)
    stages = learn_model(load_dataset("labor"), settings).pruning.stages
    assert stages[-1].leaf_count == 1
    for stage in stages:
        tree = learn_model(load_dataset("labor"), settings.replace(alpha=stage.alpha)).tree
        assert (tree.count_subtree_leaves()[0], tree.count_subtree_errors()[0]) == approx(
            (stage.leaf_count, stage.errors)
        )


@pytest.mark.parametrize("missing_predict", ["blend", "fill", "stop"])
def test_cross_validated_errors_are_those_of_each_cut_tree(missing_predict):
    data, settings = load_dataset("labor"), TEXTBOOK.replace(prune="ccp", missing_predict=missing_predict)
    stages = learn_model(data, settings).pruning.stages
    alphas = np.array([stage.alpha for stage in stages])
    for stage, alpha in zip(stages, [*np.sqrt(alphas[:-1] * alphas[1:]), 1], strict=True):
        error_count = 0
        for rows in create_stratified_folds(data, 10, settings.seed):
            tree = learn_model(
                data.take(np.setdiff1d(np.arange(len(data)), rows)), settings.replace(alpha=float(alpha))
            ).tree
            error_count += (predict_cases(tree, data.x[:, rows]).labels != data.y[rows]).sum()
        assert stage.cv_error_rate == pytest.approx(error_count / len(data))

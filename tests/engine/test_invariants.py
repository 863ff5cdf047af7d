"""What must hold for any table under any settings."""

from itertools import product

import numpy as np
import pytest
from pytest import approx

from explorer.engine.inspect.gain_breakdown import compute_gain_breakdown
from explorer.engine.inspect.node_cases import iterate_node_cases
from explorer.engine.inspect.node_statistics import compute_node_statistics, iterate_node_statistics
from explorer.engine.learn import learn_model
from explorer.engine.predict import predict_cases, trace_case
from explorer.engine.prune.result import PruningAction
from explorer.engine.settings import PRESETS
from explorer.export.text import format_tree_text
from tests.support.naive import NaiveLearner, compute_entropy
from tests.support.tables import C45, METHODS, generate_dataset, generate_settings, load_dataset

SPLITS = ("fractional", "drop", "fill", "branch")


def generate_models(count, **overrides):
    for seed in range(count):
        yield seed, learn_model(generate_dataset(seed), generate_settings(seed, **overrides))


@pytest.mark.parametrize("prune", ["none", "ebp"])
@pytest.mark.parametrize("split", SPLITS)
def test_weight_is_conserved_at_every_split(split, prune):
    for seed, model in generate_models(100, missing_split=split, prune=prune):
        tree = model.tree
        assert tree.weight[0] == np.count_nonzero(tree.data.y >= 0)
        for node in tree.inner_nodes:
            children, dropped = list(tree.get_children(node)), tree.dropped_weight[node]
            assert tree.weight[children].sum() + dropped == approx(tree.weight[node]), seed
            assert tree.share[children].sum() == approx(1), seed
            assert split == "drop" or not dropped, seed


@pytest.mark.parametrize("batch_cells", [200, 10**9])
def test_batched_statistics_equal_those_of_a_single_node(batch_cells, monkeypatch):
    def format_statistics(s):  # as text, in which NaN equals NaN
        return repr((s.scores, s.ranking, s.average_gain, s.stop_reason, s.class_weights.tolist(), s.impurity))

    monkeypatch.setattr("explorer.engine.inspect.node_statistics._BATCH_CELLS", batch_cells)
    for seed, model in generate_models(20):
        tree = model.grow_result.grown
        actual = [(node, format_statistics(statistics)) for node, statistics in iterate_node_statistics(tree)]
        assert actual == [(node, format_statistics(compute_node_statistics(tree, node))) for node in tree.order], seed


@pytest.mark.parametrize("split", SPLITS)
def test_node_statistics_choose_the_grown_trees_test(split):
    for seed, model in generate_models(100, missing_split=split):
        tree = model.grow_result.grown
        for node, cases in iterate_node_cases(tree):
            statistics = compute_node_statistics(tree, node, cases)
            assert statistics.stop_reason == tree.get_stop_reason(node), seed
            if not tree.is_leaf[node]:
                root_split, children = (
                    statistics.compute_split(statistics.best_attribute),
                    list(tree.get_children(node)),
                )
                assert root_split.branches == [tree.get_branch(child) for child in children], seed
                assert root_split.child_weights == approx(tree.class_weights[children]), seed
                assert (statistics.ranking[0], bool(statistics.tied_attributes)) == (
                    statistics.best_attribute,
                    tree.is_tied[node],
                ), seed


def iterate_gain_breakdowns(tree):
    """Yield the breakdown of each attribute's best, first and last cut, at the first three inner nodes."""
    for node in tree.inner_nodes[:3]:
        statistics = compute_node_statistics(tree, node)
        for attribute in range(len(statistics.scores)):
            cuts = statistics.get_cuts(attribute).cut.tolist() if statistics.has_cuts(attribute) else []
            for cut in (None, *cuts[:1], *cuts[-1:]):
                if statistics.scores[attribute].missing_weight < statistics.weight - 1e-9 and (
                    split := statistics.compute_split(attribute, cut)
                ):
                    yield statistics, attribute, cut, compute_gain_breakdown(statistics, split)


@pytest.mark.parametrize("scoring", ["discount", "ignore", "fill"])
def test_the_gain_breakdown_matches_the_engines_scores(scoring):
    for seed, model in generate_models(120, missing_scoring=scoring):
        naive = NaiveLearner(model.grow_result.data, model.settings)
        for statistics, attribute, cut, breakdown in iterate_gain_breakdowns(model.grow_result.grown):
            expected = sum(row.sum() * naive.impurity(row.tolist()) for row in breakdown.table) / breakdown.table.sum()
            assert (
                breakdown.impurity_after,
                statistics.compute_impurity_after(attribute, breakdown.raw_gain),
            ) == approx((expected, expected), abs=1e-6), seed
            assert breakdown.known_share * (breakdown.impurity_before - expected) == approx(
                breakdown.raw_gain, abs=1e-6
            ), seed
            if naive.uses_entropy:
                assert compute_entropy(breakdown.outcome_weights.tolist()) == approx(breakdown.split_info, abs=1e-6), (
                    seed
                )
            if cut is None and not np.isnan((score := statistics.scores[attribute]).gain):
                assert (breakdown.gain, breakdown.ratio) == approx((score.gain, score.ratio), abs=1e-9, nan_ok=True), (
                    seed
                )


@pytest.mark.parametrize("method", METHODS)
def test_probabilities_sum_to_one_and_pruning_never_adds_leaves(method):
    strategies = list(product(("discount", "ignore", "fill"), SPLITS, ("blend", "stop", "fill")))
    for seed, (scoring, split, predicting) in enumerate(2 * strategies):
        missing_settings = {"missing_scoring": scoring, "missing_split": split, "missing_predict": predicting}
        data = generate_dataset(seed)
        model = learn_model(data, generate_settings(seed, prune=method, **missing_settings))
        cases = np.column_stack([data.x, np.full(len(data.x), np.nan)])
        assert predict_cases(model.tree, cases).probabilities.sum(axis=1) == approx(1), seed
        assert trace_case(model.tree, cases[:, -1]).sum() == approx(1), seed
        assert len(model.tree.leaves) <= len(model.grow_result.collapsed.leaves) <= len(model.grow_result.grown.leaves)


def assert_replayed(pruning, message):
    assert format_tree_text(pruning.replay_decisions(0)) == format_tree_text(pruning.before), message
    replayed, after = pruning.replay_decisions(len(pruning.decisions)), pruning.after
    assert format_tree_text(replayed) == format_tree_text(after), message
    assert predict_cases(replayed, after.data.x).probabilities == approx(
        predict_cases(after, after.data.x).probabilities
    )


@pytest.mark.parametrize("method", METHODS)
def test_replaying_the_decisions_gives_the_pruned_tree(method):
    for seed, model in generate_models(200 if method == "ebp" else 30, prune=method):
        assert_replayed(model.pruning, seed)


@pytest.mark.parametrize("split", SPLITS)
def test_each_decision_matches_the_tree_at_that_step(split):
    pruning = learn_model(load_dataset("soybean"), C45.replace(missing_split=split)).pruning
    assert PruningAction.RAISE in pruning.decisions.actions
    assert_replayed(pruning, split)
    for count, decision in enumerate(pruning.decisions):
        tree, node = pruning.replay_decisions(count), decision.node
        assert node in tree and not tree.is_leaf[node]
        actual = (
            tree.weight[node],
            tree.errors[node],
            tree.count_subtree_errors()[node],
            tree.count_subtree_leaves()[node],
        )
        assert actual == approx(
            (decision.weight, decision.leaf_errors, decision.subtree_errors, decision.leaf_count), abs=1e-6
        )


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("preset", ["c45", "textbook", "cart"])
def test_results_do_not_depend_on_uninitialized_memory(monkeypatch, preset, method):
    def learn_with_fill_byte(byte):
        def allocate_filled(shape, dtype=float, *others, **options):
            array = np.zeros(shape, dtype, *others, **options)
            if not array.dtype.hasobject:
                array.reshape(-1).view(np.uint8)[:] = byte
            return array

        with monkeypatch.context() as patch:
            patch.setattr(np, "empty", allocate_filled)
            model = learn_model(data, PRESETS[preset].replace(prune=method))
            return list(model.pruning.decisions), format_tree_text(model.tree)

    data = load_dataset("labor")
    np.testing.assert_equal(learn_with_fill_byte(0x3F), learn_with_fill_byte(0))

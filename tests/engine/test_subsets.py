"""Value subsets: both searches, their steps, and forcing a grouping. test_j48.py has the trees of C4.5 Release 8."""

import json
import os
from itertools import combinations, pairwise

import numpy as np
import pytest
from pytest import approx

from explorer.engine.force import ForcedChoice, create_forced_choice
from explorer.engine.inspect.gain_breakdown import compute_gain_breakdown
from explorer.engine.inspect.node_statistics import compute_node_statistics
from explorer.engine.kernel import grow_scheduler
from explorer.engine.learn import learn_model
from explorer.engine.value_types import StepKind
from explorer.errors import InputError
from explorer.export.text import format_tree_text
from explorer.state.parameter_parsers import parse_forced
from tests.engine.test_against_naive import MISSING_STRATEGIES, assert_same_predictions, assert_same_tree
from tests.engine.test_uncompiled import assert_modes_agree
from tests.support.naive import NaiveLearner
from tests.support.naive_pruning import NaivePruner
from tests.support.tables import C45, CART, build_dataset, generate_many_valued_dataset, generate_settings, load_dataset

SEEDS = range(int(os.environ.get("C45_SEEDS", 12)))
MERGING, TWO_GROUPS = C45.replace(subsets=True), CART.replace(subsets=True)
SEARCH_CHANGES = {"merging": {"criterion": "ratio", "binary": False}, "two groups": {"binary": True}}


def generate_inputs(seed, search, **changes):
    scoring, split = MISSING_STRATEGIES[seed % len(MISSING_STRATEGIES)]
    changes |= SEARCH_CHANGES[search] | {"missing_scoring": scoring, "missing_split": split}
    return generate_many_valued_dataset(seed), generate_settings(seed, subsets=True, max_depth=3, **changes)


def compute_root_statistics(data, settings):
    return compute_node_statistics(learn_model(data, settings).grow_result.grown, 0)


@pytest.mark.parametrize("search", SEARCH_CHANGES)
def test_the_naive_version_gives_the_same_pruned_trees(search):
    for seed in SEEDS:
        data, settings = generate_inputs(seed, search, prune="ebp" if seed % 5 else "none")
        naive, tree = NaivePruner(data, settings), learn_model(data, settings).tree
        root = naive.build_pruned_tree([]) if seed % 5 else naive.build_unpruned_tree()
        assert_same_tree(tree, naive, root, f"seed {seed}")
        assert_same_predictions(tree, naive, root, f"seed {seed}")


@pytest.mark.parametrize("criterion", ["ratio", "gain", "gini", "error"])
def test_two_groups_equal_an_exhaustive_search(criterion):
    rng, settings = np.random.default_rng(0), TWO_GROUPS.replace(criterion=criterion)
    for class_count in (2, 2, 2, 3, 4):
        labels, values = rng.choice(list("pqrs"[:class_count]), 40), rng.choice(list("abcdefg"), 40)
        data = build_dataset(labels.tolist(), weights=rng.uniform(0.2, 2, 40), letter=values.tolist())
        naive, scores = NaiveLearner(data, settings), []
        for group in (group for size in (1, 2, 3) for group in combinations(range(7), size)):
            parts = [[row for row in naive.rows if (row.values[0] in group) == side] for side in (True, False)]
            scores.append(naive.score_test(naive.rows, 0, None, parts, 0).get_score(criterion))
        assert compute_root_statistics(data, settings).criterion_scores[0] == approx(max(scores))


@pytest.mark.parametrize("search", SEARCH_CHANGES)
def test_compiled_and_uncompiled_searches_agree(search):
    for seed in SEEDS[::5]:
        assert_modes_agree(*generate_inputs(seed, search, prune="ebp"), f"seed {seed}")


@pytest.mark.parametrize("search", SEARCH_CHANGES)
def test_each_step_has_the_scores_of_its_own_groups(search):
    for seed in SEEDS[::2]:
        data, settings = generate_inputs(seed, search)
        statistics = compute_root_statistics(data, settings)
        groupings = statistics.get_groupings(0)
        for step in list(groupings)[:30]:
            if split := statistics.compute_split(0, step.index):
                breakdown = compute_gain_breakdown(statistics, split)
                assert (breakdown.gain, breakdown.split_info) == approx((step.gain, step.split_info), nan_ok=True), seed
                assert groupings.find_step(split.test.value_map).groups == step.groups
        if groupings.chosen:
            assert groupings.chosen.gain == statistics.scores[0].gain


def test_merging_lists_the_start_the_merges_and_the_rejected_pair():
    data = build_dataset("pp" "nn" "pp" "pppn" "ppppn", letter=list("aa" "bb" "cc" "dddd" "eeeee"))  # fmt: skip
    steps = list(compute_root_statistics(data, MERGING).get_groupings(0))
    assert [step.kind for step in steps[:3]] == [StepKind.START, StepKind.PURE_MERGE, StepKind.MERGE]
    assert (steps[1].merged, steps[1].groups) == (((0,), (2,)), ((0, 2), (1,), (4,), (3,)))
    for before, after in pairwise(steps):
        assert set(before.groups) - set(after.groups) == set(after.merged)

    steps = compute_root_statistics(build_dataset("ppqqrr", letter=list("aabbcc")), MERGING).get_groupings(0)
    assert [(step.kind, step.is_chosen) for step in steps] == [(StepKind.START, True), (StepKind.REJECTED_MERGE, False)]


@pytest.mark.parametrize("settings", [MERGING, TWO_GROUPS], ids=SEARCH_CHANGES)
def test_parallel_growing_gives_the_same_tree(settings, monkeypatch):
    expected = format_tree_text(learn_model(load_dataset("credit-g"), settings).tree)
    monkeypatch.setattr(grow_scheduler, "should_parallelize", lambda case_count: True)
    assert format_tree_text(learn_model(load_dataset("credit-g"), settings).tree) == expected


def test_a_forced_grouping_survives_a_link_and_applies_to_other_rows():
    data = load_dataset("credit-g")
    statistics = compute_root_statistics(data, MERGING)
    test = statistics.build_test([attribute.name for attribute in data.attributes].index("purpose"), 2)
    root_choice = create_forced_choice(statistics, (), test)
    tree = learn_model(data, MERGING, forced=(root_choice,)).grow_result.grown
    child = next(child for child in tree.get_children(0) if tree.get_branch(child).condition.operator == "in")
    choices = root_choice, ForcedChoice(tree.get_conditions(child))
    assert parse_forced(json.dumps(choices)) == choices

    result = learn_model(data.take(np.arange(300)), MERGING, forced=choices).grow_result
    assert result.forced == choices
    assert result.grown.get_test(0).value_map == test.value_map


@pytest.mark.parametrize(
    ("settings", "cut"),
    [
        (C45, (("a", "b"), ("c",))),
        (MERGING, (("a",), ("c",))),
        (MERGING, (("a", "b"), ("b", "c"))),
        (MERGING, (("a", "b", "c"),)),
        (MERGING, (("a", "b", "c"), ())),
        (TWO_GROUPS, (("a",), ("b",), ("c",))),
        (TWO_GROUPS, "a"),
    ],
)
def test_an_invalid_grouping_is_inapplicable(settings, cut):
    data, choice = build_dataset("ppnnpp", letter=list("aabbcc")), ForcedChoice((), "letter", cut)
    assert learn_model(data, settings, forced=(choice,)).grow_result.inapplicable == (choice,)


def test_5000_values_are_grouped_and_more_are_refused():
    codes = list(map(str, range(5001)))
    tree = learn_model(build_dataset("pn" * 2500, code=codes[:5000]), MERGING).tree
    assert tree.get_test(0).value_map.groups == (tuple(range(0, 5000, 2)), tuple(range(1, 5000, 2)))
    with pytest.raises(InputError, match=r"code has 5,001 values.*at most 5,000\. Ignore that column"):
        learn_model(build_dataset("pn" * 2500 + "p", code=codes), MERGING)

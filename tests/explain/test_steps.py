"""Navigating the steps of growing a tree."""

import pytest

from explorer.engine.force import ForcedChoice
from explorer.engine.learn import learn_model
from explorer.explain.grow_steps import GrowSteps, find_corresponding_node
from explorer.explain.prune_narration import PruneSteps
from tests.support.tables import C45, ID3, TEXTBOOK, load_dataset
from tests.support.trees import find_node


def build_steps(name, settings, visit="nodes"):
    return GrowSteps(learn_model(load_dataset(name), settings).grow_result, visit)


@pytest.fixture
def weather():
    return build_steps("weather", TEXTBOOK)


def test_steps_go_depth_first(weather):
    depths = [weather.tree.depth[weather.get_node(step)] for step in range(len(weather))]
    assert depths == [0, 1, 2, 2, 3, 3, 1, 1, 2, 3, 3, 2]


@pytest.mark.parametrize(("visit", "count"), [("all", 14), ("nodes", 13), ("decisions", 5)])
def test_empty_leaves_or_all_leaves_can_be_skipped(visit, count):
    steps = build_steps("watermelon-2.0", ID3, visit)
    assert len(steps) == count
    assert steps.count_drawn_nodes(count - 1) == 14


def test_a_skipped_node_is_shown_by_its_parent():
    steps = build_steps("weather", TEXTBOOK, "decisions")
    assert steps.find_node_step(find_node(steps.tree, "outlook = overcast")) == 0
    assert steps.find_node_step(find_node(steps.tree, "outlook = rain", "windy = false")) == 3


def test_a_single_leaf_still_has_a_step():
    assert len(build_steps("xor", C45, "decisions")) == 1


def test_skipping_a_subtree_lands_on_the_next_branch(weather):
    assert [weather.find_step_after_subtree(step) for step in (0, 1, 2, 7, 8)] == [None, 6, 3, None, 11]


def test_collapsing_is_a_last_step_only_where_it_changes_the_tree():
    steps = build_steps("soybean", C45)
    assert steps.get_node(len(steps) - 1) is None
    assert steps.find_step_after_subtree(0) == len(steps) - 1
    assert len(build_steps("golf", C45)) == 8


def test_breakpoints_find_the_next_match_and_wrap_round(weather):
    assert [weather.find_next_matching_step(step, "numeric") for step in (0, 1, 8)] == [1, 8, 1]
    assert weather.find_next_matching_step(5, "missing") == 0
    assert [weather.find_next_matching_step(step, 2) for step in (0, 3)] == [3, 7]
    assert build_steps("watermelon-2.0", ID3).find_next_matching_step(0, "tie") == 1
    assert build_steps("watermelon-2.0", ID3).find_next_matching_step(0, "missing") is None


def test_the_corresponding_node_of_a_regrown_tree_is_the_deepest_on_the_same_path(weather):
    deep_node = find_node(weather.tree, "outlook = sunny", "humidity > 77.5")
    other = learn_model(load_dataset("weather"), C45).grow_result.grown
    assert find_corresponding_node(weather.tree, deep_node, other) == find_node(other, "outlook = sunny")
    forced = learn_model(load_dataset("weather"), TEXTBOOK, forced=(ForcedChoice((), "windy"),)).tree
    assert find_corresponding_node(weather.tree, deep_node, forced) == 0


def test_a_raise_takes_one_more_step_to_show_the_move():
    pruning = learn_model(load_dataset("watermelon-3.0"), C45.replace(mdl=False)).pruning
    steps = PruneSteps(pruning)
    (move,) = (step for step in range(len(steps)) if steps[step].is_move)
    assert len(steps) == len(pruning.decisions) + 1
    assert steps.find_node_step(0) == move - 1

"""The text of the Prune page and of tree boxes agrees with J48 and with the rest of the screen."""

import re
from fractions import Fraction

import pytest

from explorer.engine.force import ForcedChoice
from explorer.engine.learn import learn_model
from explorer.engine.prune.result import PruningAction
from explorer.explain import prune_narration
from explorer.export.text import format_tree_text
from explorer.render.html.text_width import shorten_text
from explorer.render.prune.screen import render_prune_screen
from explorer.render.prune.state import PruneState
from explorer.render.tree import scenes
from explorer.render.tree.boxes import build_boxes, select_all_nodes
from explorer.render.tree.layout import compute_layout
from explorer.state.view import View
from tests.support.tables import C45, ID3, TEXTBOOK, build_dataset, load_dataset

WEATHER = TEXTBOOK.replace(prune="ebp")


def build_all_boxes(tree):
    return build_boxes(tree, select_all_nodes(tree))


def render_screen_text(model, **view):
    return re.sub(r"<[^>]*>", "", render_prune_screen(model, View(settings=model.settings, **view)))


def test_a_leaf_names_the_class_column_and_the_share_that_is_right():
    tree = learn_model(build_dataset(["1"] * 161 + ["0"] * 9, x=["a"] * 170), C45).tree
    assert [(box.title, box.detail) for box in build_all_boxes(tree)] == [(f"{tree.data.class_name} = 1", "95% of 170")]


def test_a_descriptive_label_has_no_column_prefix():
    boxes = build_all_boxes(learn_model(load_dataset("labor"), C45).tree)
    leaves = [(box.title, box.detail) for box in boxes if box.label is not None]
    # J48 prints 15.27/2.27, 10.77/4.77 and 30.96/1.0.
    assert leaves == [("bad", "85% of 15.27"), ("bad", "56% of 10.77"), ("good", "97% of 30.96")]


@pytest.mark.parametrize("filler", ["the same long words ", "很长的名字"])
def test_long_names_that_differ_only_in_the_middle_are_drawn_differently(filler):
    names = [f"{filler * 3}{a}{filler * 3}{b}{filler * 3}" for a in "AB" for b in "XY"]
    boxes = build_all_boxes(learn_model(build_dataset(names, x=names), ID3).tree)[1:]
    assert len({shorten_text(box.title) for box in boxes}) == len({shorten_text(box.edge) for box in boxes}) == 4
    two_attributes = build_dataset(["p", "q", "q", "p"], **{names[0]: list("aabb"), names[2]: list("abab")})
    boxes = build_all_boxes(learn_model(two_attributes, ID3).tree)
    assert len({shorten_text(box.title) for box in boxes if box.label is None}) == 2


def test_the_overview_of_credit_adds_up_to_the_140_nodes_of_j48_and_can_be_read():
    result = learn_model(load_dataset("credit-g"), C45).pruning
    boxes = scenes.build_overview_scene(result.before, result.after, 0, focus=True)
    folded = sum(int(count) for box in boxes for count in re.findall(r"\+(\d+)", box.badge))
    assert sum("pruned" not in box.states for box in boxes) + folded == 140
    assert compute_layout(boxes).width < 720 and len(boxes) > 8


@pytest.mark.parametrize("method", ["none", "ebp"])
def test_the_leaves_lost_to_collapsing_are_accounted_for(method):
    assert "grew 437 leaves, and collapsing left 359" in render_screen_text(
        learn_model(load_dataset("credit-g"), C45.replace(prune=method))
    )


@pytest.mark.parametrize("method", ["ccp", "pep"])
def test_a_method_that_excludes_empty_leaves_reports_it(method):
    assert "only the leaves that have cases: 101 →" in render_screen_text(
        learn_model(load_dataset("soybean"), C45.replace(prune=method))
    )


@pytest.mark.parametrize("method", ["ebp", "pep", "mep", "ccp"])
def test_every_comparison_is_true_as_printed(method):
    result = learn_model(load_dataset("soybean"), TEXTBOOK.replace(prune=method, alpha=0.002)).pruning
    for decision in result.decisions:
        text = prune_narration.build_comparison(result.method, decision).inequality
        left, *right = map(Fraction, re.findall(r"[\d.]+", text))
        assert left > sum(right) if ">" in text else left <= sum(right), text


def test_raising_a_leaf_is_graded_like_pruning():
    pruning = learn_model(load_dataset("weather"), WEATHER).pruning
    assert [
        prune_narration.grade_pruning_answer(pruning.method, pruning.decisions[0], action)[0]
        for action in (PruningAction.KEEP, PruningAction.PRUNE, PruningAction.RAISE)
    ] == [False, True, True]


def test_the_pre_pruning_quiz_says_split_and_stop():
    model = learn_model(load_dataset("iris"), C45.replace(prune="pre", holdout=True))
    view = View(settings=model.settings, quiz=True)
    buttons = re.findall(r'data-pick="answer:action:(\d)">(\w+)<', render_prune_screen(model, view))
    assert [title for _, title in buttons] == ["Split", "Stop"]
    correct, incorrect = (render_prune_screen(model, view, {"action": value}) for value, _ in buttons)
    assert "Right: split." in correct and "Not stop." in incorrect


def test_a_forced_choice_is_mentioned_whether_or_not_it_survives():
    data = load_dataset("weather")
    forced = (ForcedChoice((), "outlook"),)
    assert "Your forced choice is in this tree" in render_screen_text(learn_model(data, WEATHER, forced=forced))
    pruned_model = learn_model(data, WEATHER.replace(prune="pep"), forced=forced)
    assert "Your forced split on outlook at root was pruned away" in render_screen_text(pruned_model)
    assert "You forced this test" in render_screen_text(pruned_model, decision=1)


def test_the_tree_to_download_is_the_one_at_that_step():
    model = learn_model(load_dataset("weather"), WEATHER)

    def count_leaves(**view):
        return format_tree_text(PruneState(model, View(**{"settings": WEATHER} | view)).displayed_model.tree).count("(")

    assert [
        count_leaves(settings=TEXTBOOK),
        count_leaves(decision=1, quiz=True),
        count_leaves(decision=1),
        count_leaves(),
    ] == [7, 7, 6, 5]

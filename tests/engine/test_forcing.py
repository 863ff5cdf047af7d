"""Forcing a test or a leaf at a node."""

import pytest

from explorer.engine.force import ForcedChoice
from explorer.engine.learn import learn_model
from explorer.engine.tree import Condition
from explorer.engine.value_types import StopReason
from tests.support.tables import ID3, TEXTBOOK, generate_dataset, generate_settings, load_dataset
from tests.support.trees import find_node, format_tree_lines

SUNNY, WINDY, CALM = (
    Condition("outlook", "=", "sunny"),
    *(Condition("windy", "=", v) for v in ("true", "false")),
)


def learn_weather(*choices, settings=TEXTBOOK):
    return learn_model(load_dataset("weather"), settings, forced=choices)


def test_below_a_forced_test_the_tree_grows_as_it_would_from_those_rows():
    data = load_dataset("play-tennis")
    actual = format_tree_lines(learn_model(data, ID3, forced=(ForcedChoice((), "Wind"),)).tree)
    expected = []
    for index, value in enumerate(("Weak", "Strong")):
        subtree = learn_model(data.take((data.x[3] == index).nonzero()[0]), ID3).tree
        expected += [f"Wind = {value}", *(f"|   {line}" for line in format_tree_lines(subtree))]
    assert actual == expected


def test_forcing_the_algorithms_own_choice_changes_nothing():
    for seed in range(80):
        data, settings = generate_dataset(seed), generate_settings(seed, prune="ebp")
        unforced = learn_model(data, settings)
        grown = unforced.grow_result.grown
        choices = tuple(
            ForcedChoice(grown.get_conditions(n), grown.get_attribute_name(n)) for n in grown.inner_nodes[:3]
        )
        forced = learn_model(data, settings, forced=choices)
        assert (format_tree_lines(forced.tree), forced.grow_result.inapplicable) == (
            format_tree_lines(unforced.tree),
            (),
        ), seed


def test_a_forced_leaf_leaves_the_other_branches_alone():
    tree = learn_weather(ForcedChoice((SUNNY,))).tree
    assert format_tree_lines(tree) == ["outlook = sunny: no (5.38/2.38)", *format_tree_lines(learn_weather().tree)[5:]]
    assert tree.get_stop_reason(find_node(tree, "outlook = sunny")) == StopReason.FORCED


def test_a_tree_can_be_built_by_hand_in_any_order():
    low, high = Condition("humidity", "<=", 90.0), Condition("humidity", ">", 90.0)
    # The same partition as 90.
    choices = [ForcedChoice((), "windy"), ForcedChoice((WINDY,)), ForcedChoice((CALM,), "humidity", 87.5)]
    choices += [ForcedChoice((CALM, low)), ForcedChoice((CALM, high))]
    assert format_tree_lines(learn_weather(*reversed(choices)).tree) == [
        "windy = true: yes (6.0/3.0)",
        "windy = false",
        "|   humidity <= 90: yes (6.0/1.0)",
        "|   humidity > 90: yes (2.0/1.0)",
    ]


def test_a_binary_test_can_be_forced_on_a_value():
    tree = learn_weather(ForcedChoice((), "outlook", "rain"), settings=TEXTBOOK.replace(binary=True)).tree
    assert [tree.get_branch(child).ascii_text for child in tree.get_children(0)] == [
        "outlook = rain",
        "outlook != rain",
    ]


def test_a_choice_whose_path_no_longer_exists_is_inapplicable():
    child_choice, root_choice = ForcedChoice((SUNNY,), "windy"), ForcedChoice((), "windy")
    grow_result = learn_weather(child_choice, root_choice).grow_result
    assert (grow_result.forced, grow_result.inapplicable) == ((root_choice,), (child_choice,))


@pytest.mark.parametrize(
    "choice",
    [ForcedChoice((), "pressure"), ForcedChoice((), "outlook", "snow"), ForcedChoice((), "outlook", 1.5),
     ForcedChoice((), "humidity", "high"), ForcedChoice((), "humidity", float("inf")),
     ForcedChoice((), "humidity", 10.0), ForcedChoice((), "outlook", "rain")],
    ids=str,
)  # fmt: skip
def test_an_impossible_choice_is_inapplicable_and_changes_nothing(choice):
    model = learn_weather(choice)
    assert model.grow_result.inapplicable == (choice,)
    assert format_tree_lines(model.tree) == format_tree_lines(learn_weather().tree)

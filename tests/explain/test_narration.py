"""The sentences say what happened, and agree with the numbers beside them."""

import re
from itertools import islice

import pytest

from explorer.engine.force import ForcedChoice
from explorer.engine.inspect.node_statistics import compute_node_statistics
from explorer.engine.learn import learn_model
from explorer.engine.prune.result import PruningAction
from explorer.explain import prediction, prune_narration, verdicts
from explorer.explain.arithmetic import build_split_formulas
from explorer.explain.formatting import format_fraction, format_percent, format_score
from explorer.explain.prune_arithmetic import build_pruning_formulas
from explorer.export.steps import iter_step_records
from explorer.language import format_weight
from tests.support.tables import (
    C45,
    ID3,
    METHODS,
    TEXTBOOK,
    build_dataset,
    encode_case,
    generate_dataset,
    generate_settings,
    load_dataset,
)

NOT_A_NUMBER = re.compile(r"\b(nan|inf|None(?! of))\b|np\.")


def describe_root(data, settings, *forced):
    return next(iter_step_records(learn_model(data, settings, forced=forced).grow_result.grown))["reason"]


@pytest.mark.parametrize(
    ("split", "expected_text"),
    [("fractional", "goes down all three branches"), ("drop", "is dropped"),
     ("fill", "imputed value, sunny"), ("branch", "a branch of its own")],
)  # fmt: skip
def test_the_first_step_says_how_the_missing_value_is_routed(split, expected_text):
    reason = describe_root(load_dataset("weather"), TEXTBOOK.replace(missing_split=split))
    assert "outlook" in reason and "0.110" in reason and expected_text in reason


def test_a_tie_is_called_a_tie():
    assert (
        "ties with 脐部 and 触感"
        in list(iter_step_records(learn_model(load_dataset("watermelon-2.0"), ID3).tree))[1]["reason"]
    )


def test_a_disqualified_higher_score_is_mentioned():
    assert "Day scores 0.247, but its branches are too small" in describe_root(
        load_dataset("play-tennis", keep=("Day",)), C45
    )


def test_a_forced_split_names_the_algorithms_own_choice():
    reason = describe_root(load_dataset("weather"), TEXTBOOK, ForcedChoice((), "windy"))
    assert "forced a split on windy" in reason and "choice is outlook" in reason


@pytest.mark.parametrize(
    ("settings", "sentence"),
    [(C45, "No allowed test gains anything, so this is a leaf."),
     (TEXTBOOK.replace(min_cases=2),
      "Split on even: no allowed test gains anything by itself, so the first is tried.")],
    ids=["leaf", "zero-gain split"],
)  # fmt: skip
def test_it_is_not_said_that_no_test_gains_when_the_table_shows_one_that_does(settings, sentence):
    data = build_dataset("aaabbb", rare=list("uvvvvv"), even=list("ppqppq"))
    assert compute_node_statistics(learn_model(data, settings).grow_result.grown, 0).scores[0].gain > 0.19
    assert describe_root(data, settings).startswith(sentence)


def test_an_attribute_is_not_said_to_tell_nothing_when_only_its_allowed_cuts_do():
    statistics = compute_node_statistics(learn_model(build_dataset("abab", x=[1, 2, 3, 4]), C45).grow_result.grown, 0)
    assert statistics.get_cuts(0).gain.max() > 0.3
    assert verdicts.describe_verdict(statistics, 0) == "No allowed test on x gains anything."


def test_a_tie_at_a_node_that_makes_no_test_has_no_winner_to_name():
    data = build_dataset("aabb", first=list("ppqq"), second=list("ppqq"))
    statistics = compute_node_statistics(learn_model(data, TEXTBOOK.replace(max_depth=0)).tree, 0)
    assert verdicts.describe_verdict(statistics, 1) == "second gains 1.000, but no test is made here."


def test_a_stop_for_minimum_gain_names_the_winner_when_another_attribute_gains_enough():
    # Outlook gains 0.247, but temperature wins on gain ratio and gains 0.113.
    assert "temperature" in describe_root(load_dataset("golf"), TEXTBOOK.replace(min_gain=0.2))


def test_the_count_of_cases_with_a_missing_value_never_exceeds_the_nodes_weight():
    for step in iter_step_records(learn_model(load_dataset("soybean"), C45).grow_result.grown):
        for count in re.findall(r"([\d.]+) cases have no", step["reason"]):
            assert float(count) <= step["weight"] + 0.005, step["reason"]


def test_a_raise_to_a_slightly_worse_estimate_mentions_the_margin():
    prune_result = learn_model(generate_dataset(56), C45.replace(criterion="error", min_cases=0, min_split=2)).pruning
    sentences = [
        prune_narration.describe_decision(prune_result.method, decision, prune_result.replay_decisions(count))
        for count, decision in enumerate(prune_result.decisions)
        if decision.action == PruningAction.RAISE and decision.branch_cost > decision.subtree_cost
    ]
    assert sentences and all("0.1" in sentence for sentence in sentences), sentences


def test_a_sunny_day_of_unknown_humidity_forks():
    tree = learn_model(load_dataset("weather"), TEXTBOOK.replace(prune="ebp")).tree
    path = prediction.trace_decision_path(tree, encode_case(tree.data, "sunny", None, "false")[:, 0])
    assert path.end_shares == pytest.approx([44 / 70, 26 / 70])
    assert all(
        part in prediction.describe_prediction(tree, path) for part in ("predicts no", "56%", "humidity is missing")
    )


@pytest.mark.parametrize("method", METHODS)
def test_every_node_and_decision_can_be_described_under_any_settings(method):
    for seed in range(METHODS.index(method), 150, len(METHODS)):
        model = learn_model(generate_dataset(seed), generate_settings(seed, prune=method))
        grown, prune_result = model.grow_result.grown, model.pruning
        texts = [step["reason"] for step in iter_step_records(grown)]
        for statistics in (compute_node_statistics(grown, node) for node in grown.inner_nodes[:4]):
            for attribute in range(len(statistics.scores)):
                split = statistics.compute_split(attribute)
                texts += [
                    verdicts.describe_verdict(statistics, attribute),
                    split and build_split_formulas(statistics, split),
                ]
        for count, decision in enumerate(islice(prune_result.decisions, 6)):
            tree = prune_result.replay_decisions(count)
            texts += [
                prune_narration.describe_decision(prune_result.method, decision, tree),
                prune_narration.build_comparison(prune_result.method, decision).inequality,
            ]
            texts += build_pruning_formulas(prune_result, decision, tree, model.settings.confidence)
        assert not [text for text in texts if text and NOT_A_NUMBER.search(str(text))], seed


@pytest.mark.parametrize(
    ("format_value", "value", "text"),
    [(format_weight, 0.004, "<0.01"), (format_weight, 0, "0"), (format_weight, 5 + 5 / 13, "5.38"),
     (format_weight, 1000, "1,000"), (format_fraction, 5 / 13, "5/13"), (format_score, -1e-12, "0.000"),
     (format_percent, 0.999, ">99%"), (format_percent, 0.001, "<1%")],
)  # fmt: skip
def test_numbers_are_never_rounded_into_something_false(format_value, value, text):
    assert format_value(value) == text

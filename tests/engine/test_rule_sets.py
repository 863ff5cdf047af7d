"""The rule generator gives the rules of C4.5 Release 8, and agrees with a naive version on random tables."""

import json
import os
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from pytest import approx

from explorer.engine.force import ForcedChoice
from explorer.engine.learn import run_grow_stage
from explorer.engine.progress import CancelledError, Progress
from explorer.engine.rules import learn, select
from explorer.engine.rules.learn import learn_rules
from explorer.engine.rules.predict import DEFAULT_RULE, match_condition, predict_rules, trace_rules
from explorer.engine.rules.simplify import Outcome
from explorer.engine.tree import Condition
from explorer.errors import InputError
from tests.support.naive import list_cases
from tests.support.naive_rules import NaiveRuleLearner
from tests.support.tables import (
    C45,
    TEXTBOOK,
    build_dataset,
    encode_case,
    generate_dataset,
    generate_nominal_dataset,
    generate_settings,
    load_dataset,
)

REFERENCE = Path(os.environ["C45_REFERENCE"]) if os.environ.get("C45_REFERENCE") else None
EXPECTED_DIRECTORY = REFERENCE / "expected" if REFERENCE else Path(__file__).parents[1] / "j48"
SEEDS = range(int(os.environ.get("C45_SEEDS", 40)))


def learn_rule_model(data, settings=C45, forced=()):
    return learn_rules(run_grow_stage(data, settings, forced=forced), settings)


def list_conditions(rule):
    return [branch.condition for branch in rule.conditions]


def format_rules(model):
    classes = model.rule_set.classes
    return [
        f"{' and '.join(branch.display_text for branch in rule.conditions)}: {classes[rule.label]} {rule.accuracy:.1%}"
        for rule in model.rule_set.rules
    ]


def assert_release_8_rules(rules, expected_rules, classes):
    for rule, expected in zip(rules, expected_rules, strict=True):
        conditions = sorted(Condition(**condition) for condition in expected["conditions"])
        assert sorted(list_conditions(rule)) == [approx(tuple(condition), abs=1e-6) for condition in conditions]
        assert (classes[rule.label], rule.accuracy) == (expected["class"], approx(expected["accuracy"], abs=0.00051))


@pytest.mark.parametrize("path", sorted(EXPECTED_DIRECTORY.glob("*/rules.json")), ids=lambda path: path.parent.name)
def test_the_rules_are_those_of_release_8(path):
    name, expected = path.parent.name, json.loads(path.read_text(encoding="utf-8"))
    data = load_dataset(str(REFERENCE / "data" / f"{name}.arff") if REFERENCE else name)
    model = learn_rule_model(data)
    assert_release_8_rules(model.candidates, expected["candidates"], data.classes)
    lengths = model.rule_set.description_lengths
    assert lengths.keys() == expected["description_length"].keys()
    assert all(bits <= expected["description_length"][name] + 0.05 for name, bits in lengths.items())
    if expected["exhaustive"]:
        assert lengths == approx(expected["description_length"], abs=0.05)
        assert_release_8_rules(model.rule_set.rules, expected["rules"], data.classes)
        assert data.classes[model.rule_set.default] == expected["default"]
        assert model.ordering.total.errors == expected["training_errors"]


def test_golf_gives_quinlans_figures():
    model = learn_rule_model(load_dataset("golf"))
    assert format_rules(model) == [  # the classes tie on false positives, and golf.csv has Don't Play first
        "outlook = sunny and humidity > 75: Don't Play 63.0%",
        "outlook = rain and windy = true: Don't Play 50.0%",
        "outlook = overcast: Play 70.7%",
        "outlook = rain and windy = false: Play 63.0%",
    ]
    assert model.rule_set.classes[model.rule_set.default] == "Play"
    assert model.rule_set.description_lengths == approx({"Play": 14.9, "Don't Play": 10.5}, abs=0.05)

    index = next(i for i, path in enumerate(model.paths) if path.conditions[-1].display_text == "humidity ≤ 75")
    first_round, last_round = model.compute_rounds(index)
    assert (first_round.deleted_index, last_round.deleted_index) == (0, None)
    assert first_round.estimates_without[0] == last_round.estimate
    assert [r.estimate.pessimistic_rate for r in (first_round, last_round)] == approx([0.5, 0.454], abs=0.0005)
    assert model.simplifications[index][2:4] == (0.375, Outcome.INACCURATE)
    assert (
        model.find_covered_rows(last_round.conditions).tolist() == np.flatnonzero(model.tree.data.x[2] <= 75).tolist()
    )


def generate_rule_model(seed):
    """Cover subsets, row weights with many and few distinct values, class weights and a hold-out."""
    data = generate_nominal_dataset(seed // 2) if seed % 2 else generate_dataset(seed)
    if seed % 7 == 0:
        data = replace(data, weights=np.random.default_rng(seed).uniform(0.5, 2, len(data)))
    class_weight = "balanced" if seed % 3 == 0 else None
    return learn_rule_model(data, generate_settings(seed, class_weight=class_weight, holdout=seed % 5 == 0))


def assert_naive_rules(rules, expected):
    assert [(list_conditions(rule), rule.label, approx(rule.accuracy)) for rule in rules] == expected


@pytest.mark.parametrize("seed", SEEDS)
def test_a_naive_version_agrees(seed):
    model = generate_rule_model(seed)
    data, naive = model.tree.data, NaiveRuleLearner(model.tree.data, model.settings.confidence)
    candidates = naive.list_candidates(model.tree)
    assert_naive_rules(model.candidates, candidates)

    selected = {}
    for selection in model.selections:
        label, indices = selection.label, set(selection.selected_indices)
        selected[label] = [candidates[index] for index in selection.selected_indices]
        if len(selection.candidate_indices) <= 7:  # the naive search is slow
            assert selected[label] == naive.select_rules(candidates, label)
        assert selection.length.total_bits == approx(naive.compute_length(selected[label], label))
        for cost in filter(lambda cost: cost.is_eligible, model.compute_costs(selection)):
            subsets = indices - {cost.candidate_index}, indices | {cost.candidate_index}
            bits_without, bits_with = (naive.compute_length([candidates[i] for i in s], label) for s in subsets)
            assert cost.net_saved_bits == approx(bits_without - bits_with, abs=1e-6)

    rules, default = naive.order_rules(selected)
    assert_naive_rules(model.rule_set.rules, rules)
    assert model.rule_set.default == default
    labels, probabilities, rule_indices = predict_rules(model.rule_set, data.x)
    assert labels.tolist() == [naive.predict_label(rules, default, case) for case in list_cases(data)]
    assert probabilities.argmax(axis=1).tolist() == labels.tolist()
    assert probabilities.sum(axis=1) == approx(1)

    is_error, ordering = (labels != data.y) & (data.y >= 0), model.ordering
    assert ordering.total.errors == approx(naive.count_training_errors(rules, default))
    for index, usage in [*enumerate(ordering.usages), (DEFAULT_RULE, ordering.default_usage)]:
        fires = (rule_indices == index) & (data.y >= 0)
        counts = [
            weights[rows].sum() for weights in (data.weights, data.case_counts) for rows in (fires, fires & is_error)
        ]
        assert list(usage) == approx(counts)


@pytest.mark.parametrize("seed", range(1, 16, 2))
def test_climbing_finds_the_minimum_of_the_exhaustive_search(seed, monkeypatch):
    expected = generate_rule_model(seed).rule_set.description_lengths
    monkeypatch.setattr(select, "MAX_EXHAUSTIVE_RULES", 0)
    assert generate_rule_model(seed).rule_set.description_lengths == approx(expected)


def test_whole_weights_give_the_rules_of_repeated_rows():
    data = load_dataset("labor")
    counts = np.arange(len(data)) % 4
    weighted = learn_rule_model(replace(data, weights=counts.astype(float)))
    repeated = learn_rule_model(data.take(np.repeat(np.arange(len(data)), counts)))
    assert len(weighted.rule_set.rules) > 1
    assert weighted.rule_set.rules == repeated.rule_set.rules
    assert weighted.rule_set.description_lengths == approx(repeated.rule_set.description_lengths)


def test_the_paths_follow_a_forced_choice():
    model = learn_rule_model(load_dataset("golf"), TEXTBOOK, (ForcedChoice((), "windy"),))
    assert {path.conditions[0].condition.attribute for path in model.paths} == {"windy"}


@pytest.mark.parametrize(
    ("attribute", "operator", "value", "expected"),
    [
        ("colour", "=", "red", [True, False, False]),
        ("colour", "!=", "red", [False, True, False]),
        ("colour", "in", ("red", "blue"), [True, True, False]),
        ("colour", "=", None, [False, False, True]),
        ("size", "<=", 1.0, [True, False, False]),
        ("size", ">", 1.0, [False, True, False]),
        ("size", "=", None, [False, False, True]),
    ],
)
def test_a_missing_value_satisfies_only_the_missing_branch(attribute, operator, value, expected):
    data = build_dataset("aab", colour=["red", "blue", None], size=[1, 2, None])
    assert match_condition(data.attributes, Condition(attribute, operator, value), data.x).tolist() == expected


@pytest.mark.parametrize(("humidity", "rule_index"), [(90, 0), (None, DEFAULT_RULE)])
def test_a_trace_tests_every_condition(humidity, rule_index):
    data = load_dataset("golf")
    trace = trace_rules(learn_rule_model(data).rule_set, encode_case(data, "sunny", 70, humidity, "true")[:, 0])
    assert trace == (rule_index, ((True, humidity is not None), (False, True), (False,), (False, False)))


def test_a_single_leaf_gives_only_a_default():
    data = build_dataset("aaa", size=[1, 2, 3])
    model = learn_rule_model(data)
    assert [simplification.outcome for simplification in model.simplifications] == [Outcome.NO_CONDITIONS]
    assert predict_rules(model.rule_set, data.x).probabilities.tolist() == [[1]] * 3


@pytest.mark.parametrize(
    ("limit", "value", "flag"),
    [("MAX_PATHS", 4, "--min-cases"), ("MAX_PATH_ROWS", 69, "--min-cases"), ("MAX_DEPTH", 1, "--max-depth")],
)
def test_a_large_tree_is_refused(limit, value, flag, monkeypatch):
    monkeypatch.setattr(learn, limit, value)
    with pytest.raises(InputError, match=flag):
        learn_rule_model(load_dataset("golf"))


def test_learning_can_be_cancelled():
    (progress := Progress()).cancel()
    with pytest.raises(CancelledError):
        learn_rules(run_grow_stage(load_dataset("golf"), C45), C45, progress)

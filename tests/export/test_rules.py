"""Exported rules, parsed from their text, classify like the tree."""

import operator
import re

import numpy as np
import pytest

from explorer.engine.force import ForcedChoice
from explorer.engine.learn import learn_model
from explorer.engine.predict import predict_cases
from explorer.engine.tree import Condition
from explorer.export.rules import format_tree_rules
from tests.support.tables import (
    C45,
    METHODS,
    TEXTBOOK,
    build_dataset,
    generate_dataset,
    generate_nominal_dataset,
    generate_settings,
    load_dataset,
)

OPERATORS = {"=": operator.eq, "!=": operator.ne, "<=": operator.le, ">": operator.gt}


def parse_rules(text):
    return re.findall(r"^IF (.*) THEN \S+ = (.+)  \[", text, re.MULTILINE)


def is_satisfied(condition, row):
    match condition.split():
        case ["true"]:
            return True
        case [low, "<", name, "<=", high]:
            return float(low) < row[name] <= float(high)
        case [name, "in", *values]:
            return row[name] in [value.strip("{,}") for value in values]
        case [name, symbol, value]:
            return OPERATORS[symbol](row[name], value if symbol in ("=", "!=") else float(value))
    raise AssertionError(f"Not a condition: {condition}")


def assert_rules_classify_as_the_tree(tree, x, context):
    rules, data = parse_rules(format_tree_rules(tree)), tree.data
    assert len(rules) == len(tree.leaves), context
    for values, label in zip(x.T.tolist(), predict_cases(tree, x).labels, strict=True):
        row = {a.name: a.values[int(v)] if a.values else v for a, v in zip(data.attributes, values, strict=True)}
        conclusions = [
            conclusion for premise, conclusion in rules if all(is_satisfied(c, row) for c in premise.split(" AND "))
        ]
        assert conclusions == [data.classes[label]], context


@pytest.mark.parametrize("method", ["none", *METHODS])
def test_exactly_one_rule_fires_for_a_complete_case_and_it_agrees_with_the_tree(method):
    for seed in range(100 if method in ("none", "ebp") else 20):
        data, rng = generate_dataset(seed), np.random.RandomState(seed)
        pools = [
            range(len(a.values)) if a.values else [-99, 99, *column[~np.isnan(column)]]
            for a, column in zip(data.attributes, data.x, strict=True)
        ]
        x = np.array([rng.choice(pool, 30) for pool in pools], float)
        assert_rules_classify_as_the_tree(learn_model(data, generate_settings(seed, prune=method)).tree, x, seed)


@pytest.mark.parametrize("seed", range(15))
def test_rules_with_subsets_agree_with_the_tree_on_every_combination_of_values(seed):
    settings = generate_settings(seed, subsets=True, max_depth=None, prune=("none", "ebp")[seed % 2])
    tree = learn_model(generate_nominal_dataset(seed), settings).tree
    assert_rules_classify_as_the_tree(tree, np.indices((5, 9), float).reshape(2, -1), seed)


@pytest.mark.parametrize("name", ["glass", "diabetes"])
def test_rules_agree_with_a_real_tree(name):
    assert_rules_classify_as_the_tree(learn_model(load_dataset(name), C45).tree, load_dataset(name).x, name)


def test_cuts_on_one_attribute_merge_into_an_interval():
    text = format_tree_rules(learn_model(build_dataset("aabbccdd", x=range(8)), TEXTBOOK).tree)
    assert [premise for premise, _ in parse_rules(text)] == [
        "x <= 1.5",
        "1.5 < x <= 3.5",
        "3.5 < x <= 5.5",
        "x > 5.5",
    ]


def test_rules_give_coverage_and_accuracy_and_say_that_they_cannot_blend():
    text = format_tree_rules(learn_model(load_dataset("weather"), C45).tree)
    assert "cannot blend" in text
    assert "humidity > 75 THEN play = no  [covers 3.38 cases, 24.2%; accuracy 88.6%]" in text


def test_a_rule_that_no_case_can_meet_is_not_simplified_into_one_that_some_do():
    choices = (
        ForcedChoice((), "Outlook", "Rain"),
        ForcedChoice((Condition("Outlook", "!=", "Rain"),), "Outlook", "Rain"),
    )
    tree = learn_model(load_dataset("play-tennis"), TEXTBOOK.replace(binary=True), forced=choices).tree
    assert_rules_classify_as_the_tree(tree, tree.data.x, "Outlook = Rain under Outlook != Rain")

"""Prediction with a rule set."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from explorer.data.dataset import Attribute, Floats, Ints
from explorer.engine.rules.rule_set import RuleSet
from explorer.engine.tree import Condition

DEFAULT_RULE = -1  # the rule index of a case that no rule covers
_PROBABILITY_MARGIN = 1e-6


class RulePredictions(NamedTuple):
    labels: Ints
    probabilities: Floats  # [case, class]
    rule_indices: Ints  # of the rule that fired, or DEFAULT_RULE


class RuleTrace(NamedTuple):
    rule_index: int  # of the rule that fired, or DEFAULT_RULE
    matches: tuple[tuple[bool, ...], ...]  # [rule][condition], also for the rules after `rule_index`


def find_attribute(attributes: Sequence[Attribute], condition: Condition) -> int:
    return next(index for index, attribute in enumerate(attributes) if attribute.name == condition.attribute)


def match_condition(attributes: Sequence[Attribute], condition: Condition, x: Floats) -> NDArray[np.bool_]:
    """Return whether each case in `x` satisfies `condition`. A missing value satisfies only `= ?`."""
    attribute = find_attribute(attributes, condition)
    column, value = x[attribute], condition.value
    if value is None:
        return np.isnan(column)
    if not isinstance(value, str | tuple):
        return column > value if condition.operator == ">" else column <= value
    names = attributes[attribute].values or ()
    is_listed = np.isin(column, [names.index(name) for name in ((value,) if isinstance(value, str) else value)])
    return ~is_listed & ~np.isnan(column) if condition.operator == "!=" else is_listed


def find_firing_rules(rule_set: RuleSet, x: Floats) -> Ints:
    """Return the index of the first rule that covers each case in `x`, or DEFAULT_RULE."""
    rule_indices = np.full(x.shape[1], DEFAULT_RULE, np.int32)
    for index, rule in enumerate(rule_set.rules):
        fires = rule_indices == DEFAULT_RULE
        for branch in rule.conditions:
            fires &= match_condition(rule_set.attributes, branch.condition, x)
        rule_indices[fires] = index
    return rule_indices


def predict_rules(rule_set: RuleSet, x: Floats) -> RulePredictions:
    """Classify the cases in `x`, indexed [attribute, case] like `Dataset.x`.

    The predicted class has the rule's accuracy as its probability, and the other classes share the rest equally.
    """
    class_count = len(rule_set.classes)
    labels = np.array([*(rule.label for rule in rule_set.rules), rule_set.default], np.int32)
    accuracies = np.array([*(rule.accuracy for rule in rule_set.rules), rule_set.default_accuracy])
    # The lower bound keeps the predicted class the most probable one.
    accuracies = np.minimum(np.maximum(accuracies, 1 / class_count + _PROBABILITY_MARGIN), 1)[:, None]
    is_label = labels[:, None] == np.arange(class_count)
    probabilities = np.where(is_label, accuracies, (1 - accuracies) / max(class_count - 1, 1))
    rule_indices = find_firing_rules(rule_set, x)
    return RulePredictions(labels[rule_indices], probabilities[rule_indices], rule_indices)


def trace_rules(rule_set: RuleSet, case: Floats) -> RuleTrace:
    """Test every condition on `case`, which has one value for each attribute."""
    x = case[:, None]
    matches = tuple(
        tuple(match_condition(rule_set.attributes, branch.condition, x).item() for branch in rule.conditions)
        for rule in rule_set.rules
    )
    return RuleTrace(next((index for index, row in enumerate(matches) if all(row)), DEFAULT_RULE), matches)

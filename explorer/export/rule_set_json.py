"""A rule set as versioned JSON."""

from dataclasses import replace
from typing import Any

from explorer.data.conventions import Conventions
from explorer.data.dataset import Dataset
from explorer.engine.rules.rule_set import Rule, RuleSet
from explorer.engine.saved import create_empty_dataset
from explorer.engine.serialization import serialize_condition, serialize_settings
from explorer.engine.settings import Settings
from explorer.export.model_json import format_json_with_list, serialize_header

FORMAT, VERSION = "c45-explorer-rules", 1


def create_schema(rule_set: RuleSet) -> Dataset:
    """Return a data set with the attributes, classes and derivations of `rule_set`, and no rows."""
    data = create_empty_dataset(rule_set.attributes, rule_set.class_name, rule_set.classes)
    return replace(data, derivations=rule_set.derivations)


def _serialize_rule(rule: Rule, classes: tuple[str, ...]) -> dict[str, Any]:
    conditions = [serialize_condition(branch.condition) for branch in rule.conditions]
    return {"conditions": conditions, "class": classes[rule.label], "accuracy": rule.accuracy}


def _serialize_thresholds(rule_set: RuleSet) -> list[dict[str, Any]]:
    """The printed forms of each distinct threshold, which cannot be computed without the training rows."""
    printed_texts = {
        (branch.condition.attribute, branch.condition.value): (branch.value_text, branch.short_value_text)
        for rule in rule_set.rules
        for branch in rule.conditions
        if isinstance(branch.condition.value, float)
    }
    return [{"attribute": name, "value": value, "printed": texts} for (name, value), texts in printed_texts.items()]


def format_rule_set_json(rule_set: RuleSet, settings: Settings, conventions: Conventions | None = None) -> str:
    """`conventions` says how the training table was parsed."""
    header = {
        "format": FORMAT,
        "version": VERSION,
        **serialize_header(create_schema(rule_set), serialize_settings(settings), conventions),
        "thresholds": _serialize_thresholds(rule_set),
        "default": rule_set.classes[rule_set.default],
        "default_accuracy": rule_set.default_accuracy,
        "description_length": dict(rule_set.description_lengths),
    }
    return format_json_with_list(header, "rules", (_serialize_rule(rule, rule_set.classes) for rule in rule_set.rules))

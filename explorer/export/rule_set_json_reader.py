"""Loading a rule set from its JSON, for use without its training data."""

import math
from typing import Any, NamedTuple

from explorer.data.conventions import Conventions
from explorer.data.dataset import Dataset
from explorer.engine.rules.rule_set import Rule, RuleSet
from explorer.engine.settings import Settings
from explorer.engine.tree import Branch, FromRows, build_branch
from explorer.engine.value_map import ValueMap
from explorer.engine.value_types import SplitTest
from explorer.errors import InputError
from explorer.export.json_values import (
    check_condition,
    index_values,
    locate_errors,
    parse_group,
    parse_number,
    parse_threshold_texts,
)
from explorer.export.model_json_reader import check_version, parse_document, parse_header, report_invalid_value
from explorer.export.rule_set_json import FORMAT, VERSION
from explorer.language import Text, lazy

_CONDITION_HINT = lazy("A condition compares a numeric attribute by <= or >, and a nominal one with its listed values.")


class SavedRuleModel(NamedTuple):
    """The part of a `RuleModel` that needs no training rows."""

    rule_set: RuleSet
    settings: Settings


def read_rule_set(text: str, name: Text) -> tuple[SavedRuleModel, Conventions]:
    """Parse JSON `text`. `name` is for error messages."""
    document = parse_document(text, name)
    if document.get("format") != FORMAT:
        raise InputError(lazy("{file} is not a saved rule set; export one in the format json.", file=name))
    check_version(document, name, VERSION)
    with report_invalid_value(name):
        data, settings, conventions = parse_header(document)
        return SavedRuleModel(_parse_rule_set(document, data), settings), conventions


def _parse_rule_set(document: dict[str, Any], data: Dataset) -> RuleSet:
    with locate_errors("default"):
        default = data.classes.index(document["default"])
    with locate_errors("default_accuracy"):
        default_accuracy = parse_number(document["default_accuracy"], 0, 1)
    with locate_errors("description_length"):
        lengths = {
            name: parse_number(bits, -math.inf, math.inf) for name, bits in document["description_length"].items()
        }
        check_condition(lengths.keys() <= set(data.classes))
    with locate_errors("thresholds"):
        reader = _RuleReader(data, document.get("thresholds", []))
    with locate_errors("rules"):
        check_condition(isinstance(document["rules"], list))
    rules = tuple(reader.read_rule(record, f"rules[{index}]") for index, record in enumerate(document["rules"]))
    return RuleSet(
        data.attributes, data.class_name, data.classes, rules, default, default_accuracy, lengths, data.derivations
    )


class _RuleReader:
    def __init__(self, data: Dataset, thresholds: Any) -> None:
        self.data = data
        self.attribute_indices = {attribute.name: index for index, attribute in enumerate(data.attributes)}
        self.value_indices = index_values(data)
        self.threshold_texts = {
            (record["attribute"], record["value"]): parse_threshold_texts(record["value"], record["printed"])
            for record in thresholds
        }

    def read_rule(self, record: Any, json_path: str) -> Rule:
        with locate_errors(f"{json_path}.class"):
            label = self.data.classes.index(record["class"])
        with locate_errors(f"{json_path}.accuracy"):
            accuracy = parse_number(record["accuracy"], 0, 1)
        with locate_errors(f"{json_path}.conditions"):
            check_condition(isinstance(record["conditions"], list) and record["conditions"])
        branches = []
        for index, condition in enumerate(record["conditions"]):
            with locate_errors(f"{json_path}.conditions[{index}]", _CONDITION_HINT):
                branches.append(self._read_branch(condition["attribute"], condition["operator"], condition["value"]))
        return Rule(tuple(branches), label, accuracy)

    def _read_branch(self, name: Any, operator: Any, value: Any) -> Branch:
        """Build a test that has the condition as a branch, so that the engine formats it."""
        data, attribute = self.data, self.attribute_indices[name]
        if (operator, value) == ("=", None):
            test = SplitTest.from_cut(data, attribute, has_missing_branch=True)
            return build_branch(data, test, test.branch_count - 1)
        if (values := data.attributes[attribute].values) is None:
            threshold = parse_number(value, -math.inf, math.inf)
            texts = self.threshold_texts.get((name, threshold)) or parse_threshold_texts(threshold, None)
            test, branch = SplitTest.from_cut(data, attribute, threshold), ("<=", ">").index(operator)
            return build_branch(data, test, branch, FromRows({(attribute, threshold): texts}, True))
        is_negated = operator == "!="
        group = parse_group("=" if is_negated else operator, value, self.value_indices[attribute])
        test = SplitTest.from_value_map(attribute, ValueMap(len(values), (group,), has_catch_all=True))
        return build_branch(data, test, int(is_negated))

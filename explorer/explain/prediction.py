"""The decision path of one case, and the sentences that explain a tree's or a rule set's prediction."""

import math
from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from explorer.data.columns.bins import assign_bins
from explorer.data.dataset import Dataset, Floats
from explorer.data.derivations import Bins
from explorer.engine.predict import predict_cases, trace_case
from explorer.engine.rules.predict import DEFAULT_RULE, RuleTrace
from explorer.engine.rules.rule_set import RuleSet
from explorer.engine.tree import Branch, Tree, format_subset
from explorer.explain.formatting import format_percent, format_rate, serialize_cell
from explorer.explain.settings_text import format_class_factors
from explorer.language import Message, format_list, join_sentences, lazy, lazyn, to_display_text, tr

_MAX_SUBSET_VALUES = 2  # the value of the case, and a count of the others


@dataclass(frozen=True, eq=False)
class DecisionPath:
    node_shares: Floats  # the share of the case that reaches each node
    end_nodes: list[int]  # the nodes where the case stops, the largest share first
    end_shares: Floats
    end_distributions: Floats  # [end node, class]
    probabilities: Floats
    label: int
    missing_value_nodes: list[int]  # the tests reached whose attribute is missing in the case


def trace_decision_path(tree: Tree, case: Floats) -> DecisionPath:
    terminal_shares = trace_case(tree, case)
    node_shares, end_nodes = tree.sum_subtrees(terminal_shares), tree.order[terminal_shares[tree.order] > 0]
    end_nodes = end_nodes[np.argsort(-terminal_shares[end_nodes].round(12), kind="stable")]
    reached_nodes = tree.inner_nodes[tree.sum_subtrees((terminal_shares > 0).astype(float))[tree.inner_nodes] > 0]
    missing_value_nodes = reached_nodes[np.isnan(case[tree.attribute[reached_nodes]])]
    labels, probabilities = predict_cases(tree, case[:, None])
    return DecisionPath(
        node_shares,
        end_nodes.tolist(),
        terminal_shares[end_nodes],
        tree.compute_probabilities()[end_nodes],
        probabilities[0],
        int(labels[0]),
        missing_value_nodes.tolist(),
    )


def describe_prediction(tree: Tree, path: DecisionPath) -> str:
    label, probability = tree.data.classes[path.label], format_percent(path.probabilities[path.label])
    prediction = tr(
        "The tree predicts {label}, with a probability of {probability}.", label=label, probability=probability
    )
    if tree.has_class_factors:
        prediction = tr(
            "The tree predicts {label}, with a probability of {probability} after class weights ({factors}).",
            label=label,
            probability=probability,
            factors=format_class_factors(tree),
        )
    if path.missing_value_nodes:
        return str(join_sentences(prediction, _describe_path_with_missing(tree, path)))
    return str(join_sentences(prediction, _describe_single_path(tree, path.end_nodes[0])))


def _describe_single_path(tree: Tree, leaf: int) -> Message:
    if tree.is_empty[leaf]:
        return lazy("No training case came to this leaf, so its parent makes the prediction.")
    return lazyn(
        "The case follows one path, to a leaf of {count} training case.",
        "The case follows one path, to a leaf of {count} training cases.",
        tree.case_totals[leaf],
    )


def _describe_path_with_missing(tree: Tree, path: DecisionPath) -> Message:
    names = list(dict.fromkeys(tree.get_attribute_name(node) for node in path.missing_value_nodes))
    if all(tree.get_test(node).has_missing_branch for node in path.missing_value_nodes):
        message = lazyn(
            "Its {names} is missing, so it takes the branch for missing values.",
            "Its {names} are missing, so it takes the branch for missing values.",
            len(names),
        )
    elif tree.settings.missing_predict == "stop":
        message = lazyn(
            "Its {names} is missing, so it stops at that test, whose training cases give the prediction.",
            "Its {names} are missing, so it stops at that test, whose training cases give the prediction.",
            len(names),
        )
    elif tree.settings.missing_predict == "fill":
        message = lazyn(
            "Its {names} is missing, so it takes the branch of the mode or mean.",
            "Its {names} are missing, so it takes the branch of the mode or mean.",
            len(names),
        )
    else:
        message = lazyn(
            "Its {names} is missing, so the path forks and {leaves} share the prediction.",
            "Its {names} are missing, so the path forks and {leaves} share the prediction.",
            len(names),
        )
    return message.fill(names=format_list(names), leaves=lazyn("{count} leaf", "{count} leaves", len(path.end_nodes)))


def describe_rule_prediction(rule_set: RuleSet, trace: RuleTrace, missing_names: Collection[str]) -> str:
    """`missing_names` are the attributes that the case lacks. Only those in the rules that were tried are named."""
    if trace.rule_index == DEFAULT_RULE:
        tried_rules, label = rule_set.rules, rule_set.classes[rule_set.default]
        prediction = tr("No rule fires, so the rule set predicts its default class, {label}.", label=label)
    else:
        tried_rules = rule_set.rules[: trace.rule_index + 1]
        prediction = tr(
            "Rule {number} is the first that fires. It predicts {label}, with an estimated accuracy of {accuracy}.",
            number=str(len(tried_rules)),
            label=rule_set.classes[tried_rules[-1].label],
            accuracy=format_rate(tried_rules[-1].accuracy),
        )
    conditions = [branch.condition for rule in tried_rules for branch in rule.conditions]
    conditions = [condition for condition in conditions if condition.attribute in missing_names]
    names = list(dict.fromkeys(condition.attribute for condition in conditions))
    if not names:
        return prediction
    if any(condition.value is None for condition in conditions):
        message = lazyn(
            "The case's {names} is missing, and a missing value satisfies only the condition “= ?”.",
            "The case's {names} are missing, and a missing value satisfies only the condition “= ?”.",
            len(names),
        )
    else:
        message = lazyn(
            "The case's {names} is missing, and a missing value satisfies no condition.",
            "The case's {names} are missing, and a missing value satisfies no condition.",
            len(names),
        )
    return str(join_sentences(prediction, message.fill(names=format_list(names))))


def format_case_condition(data: Dataset, branch: Branch, case: Floats) -> str:
    """Return `branch.display_text`, but start a shortened subset with the value of `case`, so that it is shown."""
    name, _, values = branch.condition
    if not isinstance(values, tuple) or branch.short_value_text == branch.value_text:
        return branch.display_text
    attribute = [column.name for column in data.attributes].index(name)
    case_value = serialize_cell(data, attribute, case[attribute])
    subset = format_subset(sorted(values, key=lambda value: value != case_value), _MAX_SUBSET_VALUES)
    return f"{name} in {to_display_text(subset)}"


def format_case_values(data: Dataset, row: int) -> dict[str, str]:
    """Return the known values of `row` as text, by attribute name."""
    cells = enumerate(data.x[:, row].tolist())
    return {data.attributes[a].name: serialize_cell(data, a, value) for a, value in cells if not math.isnan(value)}


def parse_case_values(data: Dataset, values: Mapping[str, str]) -> Floats:
    """Invert `format_case_values`. A binned attribute may have a raw number. An invalid value becomes missing."""
    case = np.full(len(data.attributes), np.nan)
    for index, attribute in enumerate(data.attributes):
        with suppress(KeyError, ValueError):
            text = values[attribute.name]
            if isinstance(bins := data.derivations.get(attribute.name), Bins) and text not in bins.labels:
                case[index] = assign_bins(bins, np.array([float(text)]))[0]
            else:
                case[index] = float(text) if attribute.values is None else attribute.values.index(text)
    return np.where(np.isfinite(case), case, np.nan)

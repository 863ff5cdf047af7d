"""The sentences and quiz questions of the Rules page."""

import math
from typing import NamedTuple

from explorer.engine.rules.learn import RuleModel
from explorer.engine.rules.order import ClassRank, DroppedRule
from explorer.engine.rules.select import Selection
from explorer.engine.rules.simplify import Outcome, Round, Simplification
from explorer.explain.formatting import format_rate, format_score, get_digits
from explorer.explain.rule_steps import RuleStep, StepKind, find_source_path
from explorer.language import Text, format_weight, join_sentences, tr, trn


class Question(NamedTuple):
    prompt: str
    options: dict[int, str]  # by the value that is submitted
    correct_value: int

    def grade_answer(self, value: int) -> tuple[bool, str]:
        if value == self.correct_value:
            return True, tr("Right.")
        return False, tr("You chose: {answer}", answer=self.options[value])


def get_bit_decimals() -> int:
    return max(get_digits() - 2, 1)


def format_bits(bits: float) -> str:
    """`bits` is infinite for errors that cannot be encoded."""
    return {math.inf: "∞", -math.inf: "−∞"}.get(bits) or format_score(bits, get_bit_decimals())


def describe_paths(path_count: int) -> str:
    return trn(
        "The unpruned tree has {count} path, which reads as a rule.",
        "The unpruned tree has {count} paths from the root to a leaf, and each reads as a rule.",
        path_count,
    )


def describe_rule_set(model: RuleModel) -> Text:
    paths = trn("{count} path", "{count} paths", len(model.paths))
    if not (rule_count := len(model.rule_set.rules)):
        return tr(
            "No rule is left from the unpruned tree's {paths}, so every case gets the default class.", paths=paths
        )
    return trn(
        "C4.5 turns the unpruned tree's {paths} into {count} rule and a default class.",
        "C4.5 turns the unpruned tree's {paths} into {count} rules and a default class. The first match decides.",
        rule_count,
        paths=paths,
    )


def describe_deletion(current_round: Round, deleted_index: int) -> str:
    old_rate = current_round.estimate.pessimistic_rate
    new_rate = current_round.estimates_without[deleted_index].pessimistic_rate
    condition, old, new = current_round.conditions[deleted_index].display_text, *map(format_rate, (old_rate, new_rate))
    if old == new:
        return tr(
            "Without {condition}, the pessimistic error stays at {new}, so it goes.", condition=condition, new=new
        )
    if new_rate < old_rate:
        return tr(
            "Without {condition}, the pessimistic error falls from {old} to {new}, so it goes.",
            condition=condition,
            old=old,
            new=new,
        )
    return tr(
        "A condition can go without raising the error rate. "
        "C4.5 drops {condition}, which leaves the lowest pessimistic error, {new}.",
        condition=condition,
        new=new,
    )


def describe_outcome(model: RuleModel, simplification: Simplification) -> str:
    rule = simplification.rule
    rate = format_rate(1 - rule.accuracy)
    match simplification.outcome:
        case Outcome.KEPT:
            return tr(
                "No condition can go, and the rule is kept. Its pessimistic error is {rate}, "
                "so its estimated accuracy is {accuracy}.",
                rate=rate,
                accuracy=format_rate(rule.accuracy),
            )
        case Outcome.INACCURATE:
            return tr(
                "The rule is discarded: its pessimistic error, {rate}, "
                "is no lower than the {default_rate} of always answering {label}.",
                rate=rate,
                default_rate=format_rate(simplification.default_rate),
                label=model.tree.data.classes[rule.label],
            )
        case Outcome.DUPLICATE:
            number = find_source_path(model, simplification.candidate_index or 0) + 1
            return tr("The rule is discarded: path {number} already gave the same rule.", number=number)
        case Outcome.SMALL_LEAF:
            return tr("The rule is discarded: its leaf has a weight of less than 1.")
        case Outcome.NO_CONDITIONS:
            return tr("The rule is discarded: it has no condition.")
        case Outcome.NO_CASES:
            return tr("The rule is discarded: it covers no case.")


def describe_selection(model: RuleModel, selection: Selection) -> Text:
    label, bits = model.tree.data.classes[selection.label], format_bits(selection.length.total_bits)
    if not selection.selected_indices:
        return tr(
            "No rule for {label} saves more bits than it costs. The class takes {bits} bits.", label=label, bits=bits
        )
    kept = trn(
        "For {label}, {count} rule of {total} pays for itself.",
        "For {label}, {count} rules of {total} pay for themselves.",
        len(selection.selected_indices),
        label=label,
        total=len(selection.candidate_indices),
    )
    empty_bits = format_bits(selection.empty_length.total_bits)
    return join_sentences(
        kept, tr("The class takes {bits} bits, against {empty_bits} with no rule.", bits=bits, empty_bits=empty_bits)
    )


def describe_rank(model: RuleModel, rank: ClassRank) -> Text:
    label, errors = model.tree.data.classes[rank.label], [format_weight(c.errors) for c in rank.coverages.values()]
    count = format_weight(rank.coverages[rank.label].errors)
    if len(errors) == 1:
        return tr("The rules for {label} are the only ones left, so they go last.", label=label)
    return join_sentences(
        tr(
            "The rules for {label} go next, as they make the fewest false positives: {count}.", label=label, count=count
        ),
        tr("In a tie, the first class wins.") if errors.count(count) > 1 else None,
    )


def describe_default(model: RuleModel) -> Text:
    default = model.ordering.default
    label, weights = model.tree.data.classes[default.label], list(map(format_weight, default.uncovered_weights))
    if not default.uncovered_weights.any():
        return tr(
            "The rules cover every training case, so the default class is the most frequent: {label}.", label=label
        )
    return join_sentences(
        tr("The default class is {label}, which has the most cases that no rule covers.", label=label),
        tr("In a tie, the more frequent class wins.") if weights.count(weights[default.label]) > 1 else None,
    )


def describe_dropped_rule(dropped: DroppedRule, number: int) -> str:
    return tr(
        "Rule {number} is dropped: without it, the training errors fall from {old} to {new}.",
        number=number,
        old=format_weight(dropped.before.errors),
        new=format_weight(dropped.after.errors),
    )


def build_round_question(current_round: Round) -> Question:
    options = {index: branch.display_text for index, branch in enumerate(current_round.conditions)}
    correct_value = -1 if current_round.deleted_index is None else current_round.deleted_index
    return Question(tr("Which condition will go, if any?"), options | {-1: tr("No condition")}, correct_value)


def build_class_question(model: RuleModel, step: RuleStep) -> Question:
    classes = model.tree.data.classes
    if step.kind is StepKind.DEFAULT:
        return Question(tr("Which will be the default class?"), dict(enumerate(classes)), model.ordering.default.label)
    rank = model.ordering.ranks[step.item_index]
    return Question(tr("Which class's rules go next?"), {label: classes[label] for label in rank.coverages}, rank.label)

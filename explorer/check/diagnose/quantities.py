"""The quantities that a student may have computed instead of an attribute's gain or gain ratio."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product
from typing import NamedTuple

import numpy as np

from explorer.check import deferred
from explorer.check.deferred import defer_condition
from explorer.check.diagnose.factory import LearnerFactory
from explorer.check.diagnose.learner import NodeState
from explorer.check.diagnose.mistakes import CORRECT_PROGRAM, Mistake, list_mistaken_programs
from explorer.engine.inspect.gain_breakdown import compute_gain_breakdown
from explorer.engine.inspect.node_statistics import NodeStatistics
from explorer.engine.splits.criteria import CRITERIA
from explorer.engine.splits.impurity import compute_entropy
from explorer.engine.tree import Branch
from explorer.engine.value_types import Cases
from explorer.explain.ranking_metric import get_impurity_name
from explorer.language import Message, Sentence, Text, lazy

_MAX_CUTS = 200  # among more, some cut gives any number by chance

# The keys are fields of `Scores`.
_MISTAKE_MESSAGES = {
    "gain": lazy("{number} is the gain that {name} gets from a program with this mistake: {mistake}."),
    "ratio": lazy("{number} is the gain ratio that {name} gets from a program with this mistake: {mistake}."),
    "split_info": lazy(
        "{number} is the split information that {name} gets from a program with this mistake: {mistake}."
    ),
}


class Quantity(NamedTuple):
    value: float
    text: Sentence  # its placeholder {number} is for the number as it was typed
    remedy: Message | None = None
    is_in_use: bool = False  # these settings compute it at this node


def list_quantities(statistics: NodeStatistics, attribute: int, path: Sequence[Branch]) -> list[Quantity]:
    """Return the quantities in order of likelihood."""
    name = statistics.data.attributes[attribute].name
    quantities = [
        *(part._replace(is_in_use=True) for part in _generate_intermediate_values(statistics, attribute)),
        *_generate_thresholds(statistics, attribute),
        *_generate_mistaken_scores(statistics, attribute, path),
        *_generate_other_attribute_scores(statistics, attribute),
        *_generate_other_criterion_scores(statistics, attribute),
        *_generate_other_cut_scores(statistics, attribute),
    ]
    impurity = get_impurity_name(statistics.settings)
    return [quantity._replace(text=quantity.text.fill(name=name, impurity=impurity)) for quantity in quantities]


def _generate_intermediate_values(statistics: NodeStatistics, attribute: int) -> Iterator[Quantity]:
    score = statistics.scores[attribute]
    yield Quantity(statistics.impurity, lazy("{number} is the {impurity} of the node, before any test."))
    yield Quantity(score.split_info, lazy("{number} is the split information of {name}."))
    if (split := statistics.compute_split(attribute)) is None or not split.known_weights.sum():
        return
    # Of the known cases alone, even where scoring fills in the others.
    known_split = replace(split, missing_weights=np.zeros_like(split.missing_weights))
    breakdown = compute_gain_breakdown(statistics, known_split)
    if statistics.settings.uses_entropy:
        text = lazy("{number} is the conditional entropy, what is left after testing {name}.")
        yield Quantity(breakdown.impurity_after, text, lazy("The gain is the decrease in impurity."))
    if score.penalty:
        raw_gain = score.gain + score.penalty
        yield Quantity(raw_gain, lazy("{number} is the gain of {name} before the threshold penalty."))
        raw_ratio = raw_gain / score.split_info
        yield Quantity(raw_ratio, lazy("{number} is the gain ratio of {name} before the threshold penalty."))
        yield Quantity(score.penalty, lazy("{number} is the threshold penalty of {name}."))
    if score.missing_weight:
        sizes = breakdown.table.sum(axis=1)
        gain = breakdown.impurity_before - breakdown.impurity_after
        text = lazy("{number} is the {impurity} among the cases that have a value for {name}.")
        yield Quantity(breakdown.impurity_before, text)
        text = lazy(
            "{number} is the gain among the cases that have a value for {name}, "
            "before it is multiplied by their share of the weight, ρ."
        )
        yield Quantity(gain, text)
        text = lazy("{number} is ρ, the share of the weight that has a value for {name}.")
        yield Quantity(sizes.sum() / statistics.weight, text)
        if statistics.settings.uses_entropy and (split_info := compute_entropy(sizes)):
            text = lazy("{number} is the split information among the cases that have a value for {name}.")
            yield Quantity(split_info, text)
            text = lazy(
                "{number} is the gain ratio of {name} when the cases with a missing value are left out of the split "
                "information."
            )
            yield Quantity(score.gain / split_info, text)
            text = lazy("{number} is the gain ratio among the cases that have a value for {name}.")
            yield Quantity(gain / split_info, text)
    # A branch for missing values is not scored.
    for branch, value in zip(split.branches, breakdown.branch_impurities, strict=False):
        text = lazy("{number} is the {impurity} of the branch {branch}.", branch=defer_condition(branch))
        yield Quantity(value, text)


def _generate_thresholds(statistics: NodeStatistics, attribute: int) -> Iterator[Quantity]:
    """Yield a numeric attribute's midpoint, and the threshold that the tree displays for it."""
    if statistics.data.attributes[attribute].is_numeric and (test := statistics.build_test(attribute)) is not None:
        for cut in (test.midpoint, test.threshold):
            yield Quantity(cut, lazy("{number} is the cut of {name}, not its gain."))


def _generate_mistaken_scores(statistics: NodeStatistics, attribute: int, path: Sequence[Branch]) -> Iterator[Quantity]:
    factory, node = LearnerFactory(statistics.data, statistics.settings), NodeState(statistics.cases)
    correct_scores = factory.create_learner(CORRECT_PROGRAM).score_attribute(node, attribute)
    for program in list_mistaken_programs(statistics.data):
        mistake, state = program.mistake, node
        if mistake == Mistake.WEIGHT_OVERWRITTEN:
            state = NodeState(_compute_overwritten_statistics(statistics, path).cases)
        mistaken_scores = factory.create_learner(program).score_attribute(state, attribute)
        if mistake is None or not mistaken_scores:
            continue
        for name, text in _MISTAKE_MESSAGES.items():
            value = getattr(mistaken_scores, name)[mistaken_scores.best_indices[0]]
            is_correct = correct_scores and math.isclose(
                value, getattr(correct_scores, name)[correct_scores.best_indices[0]], abs_tol=1e-12
            )
            if not is_correct and (name == "gain" or statistics.settings.uses_entropy):
                yield Quantity(value, text.fill(mistake=mistake.label), mistake.remedy)
    in_nats = statistics.entropy * math.log(2)
    yield Quantity(in_nats, lazy("{number} is the entropy of the node in natural logarithms."), lazy("Use base 2."))


def _compute_overwritten_statistics(statistics: NodeStatistics, path: Sequence[Branch]) -> NodeStatistics:
    """Return the node at `path` with the case weights that `Mistake.WEIGHT_OVERWRITTEN` gives."""
    names = [attribute.name for attribute in statistics.data.attributes]
    node = NodeStatistics(statistics.training, Cases.from_dataset(statistics.data)) if path else statistics
    for branch in path:
        name, _, value = branch.condition
        attribute = names.index(name)
        values, cut = statistics.data.attributes[attribute].values or (), None
        if isinstance(value, float):
            cut = value
        elif value is not None and statistics.has_cuts(attribute):
            cut = values.index(value)
        split = node.compute_split(attribute, cut)
        if split is None or branch not in split.branches:
            return statistics
        branch_index = split.branches.index(branch)
        cases, known_count = split.get_cases(branch_index), np.count_nonzero(split.case_branches == branch_index)
        weights = np.where(np.arange(len(cases)) < known_count, cases.weights, split.missing_fractions[branch_index])
        node = NodeStatistics(statistics.training, Cases.from_rows(cases.rows, weights), node.depth + 1)
    return node


def _generate_other_attribute_scores(statistics: NodeStatistics, attribute: int) -> Iterator[Quantity]:
    for other_index in (index for index in statistics.ranking if index != attribute):
        score, other_name = statistics.scores[other_index], statistics.data.attributes[other_index].name
        text = lazy("{number} is the gain of {other}, not of {name}.", other=other_name)
        yield Quantity(score.gain, text, is_in_use=True)
        text = lazy("{number} is the gain ratio of {other}, not of {name}.", other=other_name)
        yield Quantity(score.ratio, text, is_in_use=statistics.settings.uses_ratio)
        if not statistics.settings.uses_entropy:
            text = lazy("{number} is the {impurity} of {other}, not of {name}.", other=other_name)
            yield Quantity(statistics.compute_impurity_after(other_index, score.gain), text, is_in_use=True)


def _generate_other_cut_scores(statistics: NodeStatistics, attribute: int) -> Iterator[Quantity]:
    if not statistics.has_cuts(attribute):
        return
    cuts = statistics.get_cuts(attribute)
    for cut in cuts.take(np.argsort(-cuts.gain, kind="stable")[:_MAX_CUTS]):
        cut_text = deferred.defer_cut(statistics.data, attribute, cut.cut)
        if not statistics.settings.uses_entropy:
            text = lazy("{number} is the {impurity} of {name} when it is cut at {cut}.", cut=cut_text)
            yield Quantity(statistics.compute_impurity_after(attribute, cut.gain), text)
        yield Quantity(cut.gain, lazy("{number} is the gain of {name} when it is cut at {cut}.", cut=cut_text))
        yield Quantity(cut.ratio, lazy("{number} is the gain ratio of {name} when it is cut at {cut}.", cut=cut_text))


def _generate_other_criterion_scores(statistics: NodeStatistics, attribute: int) -> Iterator[Quantity]:
    """Yield the correct scores under another impurity measure, or with the other kind of nominal test."""
    name, values = statistics.data.attributes[attribute].name, statistics.data.attributes[attribute].values
    settings, advice = statistics.settings, lazy("Choose that in Settings if your book does so.")
    for criterion, binary in product(("gain", "gini", "error"), (settings.binary, not settings.binary)):
        if binary == settings.binary and CRITERIA[criterion].measure == settings.measure:
            continue
        other = statistics.replace_settings(criterion=criterion, binary=binary)
        measure = get_impurity_name(other.settings)
        text = lazy("{number} is the {measure} of the node, before any test.", measure=measure)
        yield Quantity(other.impurity, text, advice)
        tests: list[tuple[Text, float]] = [(name, other.scores[attribute].gain)]
        if values and other.has_cuts(attribute):
            label = lazy("{name} = {value} against the rest", name=name)
            tests = [(label.fill(value=values[int(cut.cut)]), cut.gain) for cut in other.get_cuts(attribute)]
        elif values and statistics.has_cuts(attribute):
            tests = [(lazy("{name} with a branch for each value", name=name), tests[0][1])]
        for test, gain in tests:
            text = lazy("{number} is the {measure} after testing {test}.", test=test, measure=measure)
            raw_gain = gain + other.scores[attribute].penalty
            yield Quantity(other.compute_impurity_after(attribute, raw_gain), text, advice)
            text = lazy("{number} is the decrease in {measure} from {test}.", test=test, measure=measure)
            yield Quantity(gain, text, advice)

"""Worksheet rules that complete the pseudocode, so that a calculation on paper gives exactly the engine's tree."""

from collections.abc import Iterator

import numpy as np

from explorer.data.dataset import Dataset
from explorer.engine.learn import Model
from explorer.engine.prune.chi2 import compute_critical_value
from explorer.engine.prune.estimate import compute_confidence
from explorer.engine.settings import OPTIONS, Settings
from explorer.engine.splits.thresholds import format_exact
from explorer.explain.ranking_metric import get_impurity_name
from explorer.language import NumericText, Text, format_list, format_number, lazy, tr

_MAX_LISTED, _MANY_VALUES_PER_CASE, _MAX_EXHAUSTIVE_VALUES = 12, 0.3, 12
_MISSING_SCORING_RULES = {
    "discount": lazy(
        "Score an attribute on the cases that have its value, then multiply its gain by ρ, their share of the "
        "node's weight."
    ),
    "ignore": lazy("Score an attribute on the cases that have its value, and ignore the others."),
    "fill": lazy(
        "To score an attribute, fill in its missing values with its mode or mean. That does not make them known."
    ),
}
_MISSING_VALIDATION_RULES = {
    "blend": lazy("A validation case without the tested value goes down every branch, in the training cases' shares."),
    "stop": lazy("A validation case without the tested value stops there, and gets that node's class."),
    "fill": lazy("A validation case without the tested value goes down the branch of the mode or mean."),
}
_MAX_DEGREES = 6  # of freedom, for which a sheet lists the χ² critical value
_PRUNING_RULES = {
    "ebp": (
        lazy(
            "A leaf of weight N with E errors is estimated at N × U errors. If E = 0, U = 1 − {confidence}^(1/N). "
            "If E ≥ 1, U = (f + z²/(2N) + z × √(f/N − f²/N + z²/(4N²))) ÷ (1 + z²/N), where f = (E + ½)/N and "
            "z = {z}; but U = 1 if f ≥ 1. Between E = 0 and E = 1, the estimate goes in a straight line."
        ),
        lazy(
            "Work up from the leaves. A subtree's estimate is the sum over its leaves, as they now stand. "
            "Make a test a leaf if that leaf's estimate is at most 0.1 above the subtree's."
        ),
    ),
    "pep": (
        lazy(
            "Work down from the root. At a test of weight N, let S be its subtree's errors plus ½ for each leaf that "
            "has cases. Make it a leaf if that leaf's errors + ½ ≤ S + √(S × (N − S) ÷ N)."
        ),
    ),
    "mep": (
        lazy(
            "Work up from the leaves. With k classes, a leaf of weight N with E errors has an expected error rate of "
            "(E + k − 1) ÷ (N + k). A subtree's is the mean of its branches' rates as they now stand, by weight. "
            "Make a test a leaf if that leaf's rate is no higher than the subtree's."
        ),
    ),
    "ccp": (
        lazy(
            "For each test, g = (its errors as a leaf − its subtree's errors) ÷ (the whole table's weight × (the "
            "subtree's leaves that have cases − 1)). If the lowest g is at most α = {alpha}, make that test a leaf, "
            "and compute every g again. Otherwise stop."
        ),
    ),
    "loss": (
        lazy(
            "Work up from the leaves. A leaf that has cases has a loss of its weight × its {impurity} + α, where "
            "α = {alpha}. Make a test a leaf if that leaf's loss is no more than the sum over the subtree's leaves, "
            "as they now stand."
        ),
    ),
    "chi2": (
        lazy(
            "Work up from the leaves, and try only a test whose branches all end in leaves, as they now stand. "
            "Make a table of its weights by branch and class, leaving out empty branches and absent classes. "
            "A cell's expected weight is its branch's total × its class's total ÷ the table's total."
        ),
        lazy(
            "Δ is the sum over the cells of (observed − expected)² ÷ expected, with (branches − 1) × (classes − 1) "
            "degrees of freedom. Make the test a leaf unless Δ is above the χ² critical value at significance level "
            "{significance}."
        ),
    ),
    "rep": (
        lazy(
            "Work up from the leaves, with the validation cases that reach each test. Make it a leaf if that leaf "
            "gets fewer of them wrong than the subtree as it now stands."
        ),
    ),
    "pre": (
        lazy(
            "Work down from the root, with the validation cases that reach each test. Make it a leaf if that leaf "
            "gets fewer of them wrong than the test would with a leaf on each branch."
        ),
    ),
}


def _iter_selection_rules(data: Dataset, settings: Settings) -> Iterator[Text]:
    classes = format_list(data.classes, _MAX_LISTED)
    yield tr(
        "A leaf takes its majority class, by weight. A tie goes to whichever comes first of {classes}.", classes=classes
    )
    yield tr("A tie between attributes goes to the earlier column.")
    if settings.zero_gain:
        yield tr("A test that gains nothing is still made, if there is no better one.")
    if settings.average_gain:
        yield tr("The average gain is over the attributes not yet excluded. A gain within 0.001 of it is enough.")
        min_value_count = _MANY_VALUES_PER_CASE * data.weights.sum() - settings.tolerance
        many_valued_names = [
            column.name for column in data.attributes if column.values and len(column.values) >= min_value_count
        ]
        if not settings.subsets and 0 < len(many_valued_names) < len(data.attributes):
            yield tr(
                "Attributes with many values do not count towards the average: {names}. "
                "If no others are left, return a leaf.",
                names=format_list(many_valued_names, _MAX_LISTED),
            )
    elif settings.by_ratio:
        yield tr("An attribute need not have above-average gain to compete, as it must in Quinlan's and Zhou's books.")
    if settings.j48_tolerances:
        yield OPTIONS["j48_tolerances"].help


def _iter_merging_rules(settings: Settings) -> Iterator[Text]:
    yield tr(
        "Values that weigh at most 0.5 at the node share one last branch. It counts as pure, and as missing in the "
        "split information. Start with a "
        "group for each other value, in order. A merged group takes the position of the first of the two, and the "
        "last group moves to that of the second."
    )
    yield tr(
        "First merge the groups that are pure for the same class: their other classes weigh at most 0.1. "
        "Let h be half of the gain after that."
    )
    yield tr(
        "While there are more than two groups, score the merge of each pair, in order. A pair becomes the best if its "
        "gain ratio is at least the best's so far, or if its gain reaches h and the best's does not. "
        "Merge the best pair if that raises the gain ratio. Otherwise stop."
    )
    if settings.min_cases:
        yield tr(
            "If fewer than three groups weigh {weight} or more, never merge the heaviest. "
            "If fewer than two do, merge the best pair even if the gain ratio falls.",
            weight=settings.min_cases,
        )


def _iter_two_group_rules(data: Dataset, settings: Settings) -> Iterator[Text]:
    if len(data.classes) == 2:
        yield tr(
            "Sort the values at the node by their share of {label}, lowest first, and try each cut of that list into "
            "two groups. A tie goes to the earlier cut.",
            label=data.classes[0],
        )
    else:
        yield tr(
            "Try every division of the values at the node into two groups. With over {count} values, sort them by "
            "their share of each class in turn, and try only the cuts of those lists.",
            count=_MAX_EXHAUSTIVE_VALUES,
        )
    yield tr("Values that no case at the node has go with the heavier group.")
    if settings.min_cases:
        yield tr("Try two groups only if each weighs {weight} or more.", weight=settings.min_cases)


def _iter_nominal_rules(data: Dataset, settings: Settings, has_missing: bool) -> Iterator[Text]:
    is_grouped = settings.subsets and any(len(column.values or ()) > 2 for column in data.attributes)
    if is_grouped:
        yield tr(
            "A nominal attribute with more than two values is tested by groups of values, with a branch for each "
            "group. It may be tested again further down."
        )
        yield from _iter_merging_rules(settings) if settings.merges_values else _iter_two_group_rules(data, settings)
    elif not settings.binary:
        yield tr("A nominal test has a branch for every value of its attribute, even if no case at the node has it.")
    elif settings.min_cases:
        yield tr("Try a value only if it and the rest each weigh {weight} or more.", weight=settings.min_cases)
    if is_grouped or settings.binary or (has_missing and "fill" in (settings.missing_scoring, settings.missing_split)):
        orders = [
            tr("{name} ({values})", name=column.name, values=format_list(column.values, _MAX_LISTED))
            for column in data.attributes
            if column.values
        ]
        message = lazy("A tie between values goes to the one listed first: {orders}.")
        if is_grouped:
            message = lazy("The values have this order, which also breaks ties between them: {orders}.")
        yield message.fill(orders=format_list(orders, _MAX_LISTED))


def _iter_numeric_rules(settings: Settings) -> Iterator[Text]:
    yield tr(
        "Try a cut between each two neighbouring values at the node. A tie goes to the lower cut. "
        "A numeric attribute may be tested again further down."
    )
    if settings.side_minimum and not settings.min_cases:
        yield tr(
            "Try a cut only if each side weighs at least a tenth of the node's known weight ÷ the table's number of "
            "classes, or 25 if that is less."
        )
    elif settings.side_minimum:
        yield tr(
            "Try a cut only if each side weighs {weight} or more, and also a tenth of the node's known weight ÷ the "
            "table's number of classes, or 25 if that is less.",
            weight=settings.min_cases,
        )
    elif settings.min_cases:
        yield tr("Try a cut only if each side weighs {weight} or more.", weight=settings.min_cases)
    if not settings.zero_gain:
        yield tr("Exclude a numeric attribute if no cut gains anything.")
    if settings.has_penalty:
        yield tr(
            "The penalty is log₂(the number of cuts tried) ÷ the node's weight. It comes off the best cut's gain, "
            "before anything else uses it. If it leaves no gain, exclude the attribute."
        )
    if settings.threshold == "midpoint":
        yield tr("The threshold is midway between the two values. The branches are ≤ and >.")
    else:
        yield tr(
            "The threshold is the largest value in the whole table that is not above the cut's midpoint. "
            "The branches are ≤ and >."
        )


def _iter_missing_value_rules(settings: Settings) -> Iterator[Text]:
    yield _MISSING_SCORING_RULES[settings.missing_scoring]
    if settings.missing_scoring != "fill":
        if settings.min_cases:
            yield tr("Only cases that have the value count towards the weight that a branch needs.")
        if settings.uses_ratio and settings.unknown_outcome:
            yield tr("In the split information, the cases without the value count as one more branch.")
        elif settings.uses_ratio:
            yield tr("In the split information, the cases without the value do not count.")
    if settings.missing_split == "fractional":
        yield tr("A case without the tested value is shared among the branches, in proportion to their known weight.")
    if settings.missing_split == "drop" and (settings.collapse or settings.method):
        yield tr("The cases that go no further than a test count as one more leaf, with that node's class.")
    if "fill" in (settings.missing_scoring, settings.missing_split):
        yield tr("The mode is the value with the most weight at the node. Numbers take their weighted mean instead.")


def iter_growing_rules(data: Dataset, settings: Settings) -> Iterator[Text]:
    """Yield the rules that `data`'s attribute types and missing values can need. They never depend on its tree."""
    has_missing = bool(np.isnan(data.x).any())
    yield from _iter_selection_rules(data, settings)
    if any(not attribute.is_numeric for attribute in data.attributes):
        yield from _iter_nominal_rules(data, settings, has_missing)
    if any(attribute.is_numeric for attribute in data.attributes):
        yield from _iter_numeric_rules(settings)
    if has_missing:
        yield from _iter_missing_value_rules(settings)


def iter_pruning_rules(model: Model) -> Iterator[Text]:
    settings, validation = model.settings, model.grow_result.validation
    if not model.pruning:
        return
    for rule in _PRUNING_RULES[settings.prune]:
        yield rule.fill(
            alpha=NumericText(format_exact(model.pruning.alpha or 0.0)),
            confidence=NumericText(format_exact(settings.confidence)),
            significance=NumericText(format_exact(settings.significance)),
            z=format_number(compute_confidence(settings).z, 4),
            impurity=get_impurity_name(settings),
        )
    if model.pruning.method.tests_significance:
        values = (compute_critical_value(degrees, settings.significance) for degrees in range(1, _MAX_DEGREES + 1))
        yield tr(
            "For 1 to {limit} degrees of freedom, the critical values are {values}.",
            limit=_MAX_DEGREES,
            values=format_list((format_number(value, 3) for value in values), _MAX_DEGREES),
        )
    if settings.raising and settings.is_active("raising"):
        yield tr(
            "At each test, also estimate its largest branch by weight (the last, on a tie) with all the test's cases "
            "sent down it. The leaf must be at most 0.1 above this too. Failing that, if this is at most 0.1 above "
            "the subtree, put the branch in the test's place, and prune it again."
        )
    if settings.needs_validation:
        keeps_ties = settings.split_on_ties if model.pruning.method.stops_growth else settings.keep_ties
        yield tr("On a tie, keep the test.") if keeps_ties else tr("On a tie, make it a leaf too.")
        yield tr("A leaf's class always comes from the training cases.")
        if validation and np.isnan(validation.x).any():
            yield _MISSING_VALIDATION_RULES[settings.missing_predict]

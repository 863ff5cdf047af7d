"""Messages that explain one node at which the submitted and reference trees differ."""

import math
from functools import partial

import numpy as np

from explorer.check.compare.groupings import score_submitted_grouping
from explorer.check.compare.labels import describe_submitted_node, describe_test
from explorer.check.compare.match import is_majority, is_two_valued, match_branches
from explorer.check.compare.ties import find_agreement
from explorer.check.compare.traversal import NodeVisit
from explorer.check.deferred import defer_condition, defer_cut, defer_score, defer_weight
from explorer.check.parse.parsed_tree import MISSING_BRANCH
from explorer.data.dataset import Dataset
from explorer.engine.inspect.gain_breakdown import compute_gain_breakdown
from explorer.engine.inspect.node_statistics import NodeStatistics
from explorer.engine.settings import OPTIONS
from explorer.engine.tree import Tree, build_branch
from explorer.engine.value_types import Cut, SplitKind, SplitTest, StopReason
from explorer.explain import formatting
from explorer.explain.ranking_metric import get_impurity_name
from explorer.explain.verdicts import describe_verdict
from explorer.language import DeferredMessage, Message, Sentence, format_list, join_sentences, lazy, lazyn, tr

_EXTRA_SPLIT_MESSAGES = {
    StopReason.PURE: lazy("Yours goes on where ours stops, because every case here has the same class."),
    StopReason.TOO_FEW: lazy(
        "Yours goes on where ours stops, because there are too few cases for two branches of the minimum weight."
    ),
    StopReason.MIN_SPLIT: lazy("Yours goes on where ours stops, because this node is under the minimum node size."),
    StopReason.MAX_DEPTH: lazy("Yours goes on where ours stops, because the maximum depth is reached."),
    StopReason.NO_CANDIDATE: lazy("Yours goes on where ours stops, because no attribute offers a valid test."),
    StopReason.ONLY_MANY_VALUED: lazy(
        "Yours goes on where ours stops, because only attributes with too many values are left."
    ),
    StopReason.NO_GAIN: lazy("Yours goes on where ours stops, because no test gains anything."),
    StopReason.MIN_GAIN: lazy("Yours goes on where ours stops, because the best test gains less than the minimum."),
    StopReason.FORCED: lazy("Yours goes on where ours stops, because a leaf was forced here."),
    StopReason.COLLAPSED: lazy(
        "Yours goes on where ours stops, because its subtree made no fewer training errors and was collapsed."
    ),
    StopReason.PRUNED: lazy("Yours goes on where ours stops, because its subtree was pruned."),
}

_SUBMITTED_CUT = lazy("At your cut, {test} has gain {gain}, split information {split_info} and gain ratio {ratio}.")
_SUBMITTED_CUT_WITH_PENALTY = lazy(
    "At your cut, {test} has gain {gain}, split information {split_info} and gain ratio {ratio} "
    "(the gain is {raw_gain} before the threshold penalty)."
)
_SMALL_CUT = lazy(
    "At your cut, {test} has gain {gain}, split information {split_info} and gain ratio {ratio}, "
    "but one side is too small for ours to consider it."
)
_SMALL_CUT_WITH_PENALTY = lazy(
    "At your cut, {test} has gain {gain}, split information {split_info} and gain ratio {ratio} "
    "(the gain is {raw_gain} before the threshold penalty), but one side is too small for ours to consider it."
)


def describe_absent_branches(data: Dataset, test: SplitTest, absent_branches: list[int]) -> Message:
    branches = format_list(
        (defer_condition(build_branch(data, test, branch)) for branch in absent_branches), use_or=True
    )
    return lazy("Your test has no branch for {branches}, although some cases go that way.", branches=branches)


def describe_difference(visit: NodeVisit, tree: Tree, reference_node: int | None) -> Message:
    """Explain the reference tree's choice, or the algorithm's if `reference_node` is None."""
    scores = _describe_grouping_scores(visit) or _describe_submitted_cut_scores(visit)
    return join_sentences(_describe_reason(visit, tree, reference_node), scores)


def _describe_grouping_scores(visit: NodeVisit) -> Message | None:
    """Compare the submitted groups of values with the engine's for that attribute. None if they are the same."""
    if (grouping := score_submitted_grouping(visit)) is None:
        return None
    statistics, attribute = visit.statistics, grouping.test.attribute
    if (chosen := statistics.get_groupings(attribute).chosen) is None or (
        test := statistics.build_test(attribute)
    ) is None:
        return None
    if match_branches(visit.submitted, visit.node, statistics.data, test, lambda: visit.cases) is not None:
        return None
    by_ratio = statistics.settings.by_ratio
    if by_ratio:
        message = lazy("Your groups have a gain ratio of {submitted}, against {best} for {test}.")
    else:
        message = lazy("Your groups have a gain of {submitted}, against {best} for {test}.")
    message, score = message.fill(test=describe_test(statistics.data, test)), chosen.get_score(by_ratio)
    note = None
    if grouping.has_extra_groups:
        note = lazy("With these settings, ours makes exactly two groups.")
    elif not grouping.is_admissible:
        note = lazy("Ours needs two groups of the minimum weight.")
    elif grouping.score > score + statistics.settings.tolerance:
        note = lazy("Ours does not try every grouping, so it can miss the best.")
    return join_sentences(DeferredMessage(partial(_fill_compared_scores, message, grouping.score, score)), note)


def _describe_submitted_cut_scores(visit: NodeVisit) -> Message | None:
    """Return None if the submitted cut is the attribute's best, whose scores are displayed anyway."""
    statistics, attribute, cut = visit.statistics, visit.node.attribute, _find_submitted_cut(visit)
    if attribute is None or cut is None or cut.cut == statistics.scores[attribute].cut:
        return None
    if (split := statistics.compute_split(attribute, cut.cut)) is None:
        return None
    breakdown, test = compute_gain_breakdown(statistics, split), describe_submitted_node(visit)
    if not statistics.settings.uses_entropy:
        message = lazy("At your cut, {test} leaves the {impurity} at {after}, a gain of {gain}.", test=test)
        return _fill_impurity_decrease(message, statistics, attribute, breakdown.gain)
    if cut.is_admissible:
        message = _SUBMITTED_CUT_WITH_PENALTY if breakdown.penalty else _SUBMITTED_CUT
    else:
        message = _SMALL_CUT_WITH_PENALTY if breakdown.penalty else _SMALL_CUT
    message = message.fill(test=test, raw_gain=defer_score(breakdown.raw_gain))
    return _fill_scores(message, breakdown.gain, breakdown.split_info, breakdown.ratio)


def _describe_reason(visit: NodeVisit, tree: Tree, reference_node: int | None) -> Message:
    statistics, node = visit.statistics, visit.node
    stop_reason = statistics.stop_reason if reference_node is None else tree.get_stop_reason(reference_node)
    if node.attribute is None:
        if stop_reason == StopReason.NONE:
            return _describe_early_leaf(visit, tree, reference_node)
        return join_sentences(_describe_class_difference(visit), describe_weighting(statistics))
    name = statistics.data.attributes[node.attribute].name
    if node.named_attribute is not None:
        message = lazy("Yours calls this test {printed_name}, but its branches are the values of {name}.", name=name)
        return message.fill(printed_name=statistics.data.attributes[node.named_attribute].name)
    if stop_reason != StopReason.NONE:
        return _EXTRA_SPLIT_MESSAGES[stop_reason]
    # On a column of two values, a cut and a branch per value are one test.
    if node.is_numeric_as_nominal and not is_two_valued(statistics.data, node.attribute):
        return lazy("Yours takes the numbers of {name} as categories, and ours cuts numbers in two.", name=name)
    if reference_node is not None and tree.is_forced[reference_node]:
        return lazy("Our test here was forced, not chosen by the algorithm.")
    if reference_node is not None and tree.origin[reference_node] != reference_node:
        return lazy("Our test here was raised from further down by pruning, so it need not score best here.")
    if (agreement := find_agreement(visit)) and not agreement.is_tie:
        return lazy(
            "{name} does score best for these cases, but pruning changed which cases reach our test.", name=name
        )
    if node.has_groups and not agreement and not statistics.settings.subsets:
        message = lazy('Yours groups the values of {name}, which ours does only with "{setting}" on.', name=name)
        return message.fill(setting=OPTIONS["subsets"].label)
    if agreement and node.attribute == statistics.best_attribute:
        return lazy("Your test on {name} scores just as well as ours, which wins only by coming first.", name=name)
    if agreement and node.attribute not in statistics.tied_attributes:
        return lazy("Two cuts of {name} tie, and with the one that you took it would win.", name=name)
    if node.attribute != statistics.best_attribute and (agreement or node.attribute not in statistics.tied_attributes):
        return DeferredMessage(partial(describe_verdict, statistics, node.attribute))
    return _describe_test_difference(visit, node.attribute, name)


def describe_weighting(statistics: NodeStatistics) -> Message | None:
    """Return the note for a sentence whose weights are not numbers of cases, or None without class weights."""
    return None if statistics.data.class_factors is None else lazy("These figures include the class weights.")


def _describe_class_difference(visit: NodeVisit) -> Message:
    statistics, label = visit.statistics, visit.node.label
    if label is None:
        message = lazy("Yours marks this branch as empty, but it gets a weight of {weight}.")
        return message.fill(weight=defer_weight(statistics.weight))
    if is_majority(label, statistics.class_weights, statistics.settings):
        message = lazy(
            "{submitted} ties with {reference} at a weight of {weight}, and ours takes the class that comes first."
        )
    else:
        message = lazy("{reference} has a weight of {weight} here, against {other_weight} for {submitted}.")
    return message.fill(
        reference=statistics.data.classes[statistics.label],
        submitted=statistics.data.classes[label],
        weight=defer_weight(statistics.class_weights[statistics.label]),
        other_weight=defer_weight(statistics.class_weights[label]),
    )


def _describe_early_leaf(visit: NodeVisit, tree: Tree, reference_node: int | None) -> Message:
    statistics = visit.statistics
    attribute = statistics.ranking[0] if reference_node is None else int(tree.attribute[reference_node])
    case_counts = visit.case_counts
    return lazyn(
        "Yours stops where ours goes on to test {name}; a leaf here gets at least {errors} of {count} case wrong.",
        "Yours stops where ours goes on to test {name}; a leaf here gets at least {errors} of {count} cases wrong.",
        float(case_counts.sum()),
        name=statistics.data.attributes[attribute].name,
        errors=defer_weight(case_counts.sum() - case_counts.max()),
    )


def _describe_test_difference(visit: NodeVisit, attribute: int, name: str) -> Message:
    """Explain a different test on a best-scoring `attribute`, which is called `name`."""
    statistics, node = visit.statistics, visit.node
    has_missing_branch = MISSING_BRANCH in node.children and statistics.scores[attribute].missing_weight
    if has_missing_branch and statistics.settings.missing_split != "branch":
        return lazy("Only yours gives the cases without a value for {name} a branch of their own.", name=name)
    if statistics.is_grouped(attribute) and score_submitted_grouping(visit):
        return lazy("Yours groups the values of {name} in another way.", name=name)
    is_boolean = node.value_map is not None and node.value_map.has_catch_all
    is_ungrouped_nominal = not (statistics.data.attributes[attribute].is_numeric or statistics.is_grouped(attribute))
    if is_ungrouped_nominal and is_boolean != statistics.settings.binary:
        if statistics.settings.binary:
            return lazy(
                "On {name}, yours has a branch for each value and ours tests one value against the rest.", name=name
            )
        return lazy(
            "On {name}, yours tests one value against the rest and ours has a branch for each value.", name=name
        )
    if (cut := _find_submitted_cut(visit)) is None:
        return lazy("Your test on {name} sends all of these cases the same way.", name=name)
    if not cut.is_admissible:
        minimum = defer_weight(statistics.scores[attribute].min_weight)
        return lazy(
            "Your test on {name} leaves one side with less than the minimum weight of {minimum}.",
            name=name,
            minimum=minimum,
        )
    return DeferredMessage(partial(_describe_cut_difference, statistics, attribute, cut, name))


def _describe_cut_difference(statistics: NodeStatistics, attribute: int, cut: Cut, name: str) -> str:
    uses_ratio = statistics.is_cut_by_ratio(attribute)
    submitted_score = cut.get_score(uses_ratio)
    best_score = statistics.find_nearest_cut(attribute, statistics.find_best_cut(attribute)).get_score(uses_ratio)
    if math.isclose(submitted_score, best_score):
        if uses_ratio:
            return tr("Your cut of {name} ties with ours on ratio, but with it another attribute would win.", name=name)
        return tr("Your cut of {name} ties with ours on gain, but with it another attribute would win.", name=name)
    if uses_ratio:
        message = lazy("Your test on {name} has a gain ratio of {submitted}, against {best} for its best.")
    else:
        message = lazy("Your test on {name} has a gain of {submitted}, against {best} for its best.")
    return _fill_compared_scores(message.fill(name=name), submitted_score, best_score)


def _fill_compared_scores(message: Sentence, submitted_score: float, best_score: float) -> str:
    decimals = formatting.count_distinguishing_decimals(submitted_score, best_score)
    submitted, best = (formatting.format_score(score, decimals) for score in (submitted_score, best_score))
    return formatting.append_decimals_note(message.fill(submitted=submitted, best=best), decimals)


def _find_submitted_cut(visit: NodeVisit) -> Cut | None:
    """Return the engine's `Cut` for the submitted numeric or binary test, or None if it does not split the cases."""
    node, statistics = visit.node, visit.statistics
    if node.attribute is None or node.is_numeric_as_nominal or not statistics.has_cuts(node.attribute):
        return None
    cuts, cut = statistics.get_cuts(node.attribute), visit.build_submitted_test().cut
    low = high = cut
    if node.kind == SplitKind.NUMERIC:
        values = statistics.data.x[node.attribute][visit.cases.rows]
        low, high = values[values <= cut].max(initial=-np.inf), values[values > cut].min(initial=np.inf)
    matching_cuts = cuts.take((low <= cuts.cut) & (cuts.cut <= high) & np.isfinite([low, high]).all())
    return matching_cuts[0] if len(matching_cuts) else None


def describe_attribute_scores(statistics: NodeStatistics, attribute: int) -> Message:
    score, name = statistics.scores[attribute], statistics.data.attributes[attribute].name
    if math.isnan(score.gain):
        return lazy("{name} has no valid test.", name=name)
    cut = (
        None
        if math.isnan(score.cut) or statistics.is_grouped(attribute)
        else defer_cut(statistics.data, attribute, score.cut)
    )
    if not statistics.settings.uses_entropy:
        message = lazy("{name} leaves the {impurity} at {after}, a gain of {gain}.")
        if cut is not None:
            message = lazy("{name} (best at {cut}) leaves the {impurity} at {after}, a gain of {gain}.", cut=cut)
        return _fill_impurity_decrease(message.fill(name=name), statistics, attribute, score.gain)
    if not statistics.settings.uses_ratio:
        message = lazy("{name} has gain {gain}.")
        if cut is not None:
            message = lazy("{name} (best cut at {cut}) has gain {gain}.", cut=cut)
    elif cut is None:
        message = lazy("{name} has gain {gain}, split information {split_info} and gain ratio {ratio}.")
    else:
        message = lazy(
            "{name} (best cut at {cut}) has gain {gain}, split information {split_info} and gain ratio {ratio}.",
            cut=cut,
        )
    return _fill_scores(message.fill(name=name), score.gain, score.split_info, score.ratio)


def _fill_impurity_decrease(message: Sentence, statistics: NodeStatistics, attribute: int, gain: float) -> Message:
    impurity_after = defer_score(statistics.compute_impurity_after(attribute, gain))
    return message.fill(impurity=get_impurity_name(statistics.settings), after=impurity_after, gain=defer_score(gain))


def _fill_scores(message: Sentence, gain: float, split_info: float, ratio: float) -> Message:
    return message.fill(gain=defer_score(gain), split_info=defer_score(split_info), ratio=defer_score(ratio))

"""Sentences that explain the split or leaf at a node of the grown tree."""

import numpy as np

from explorer.data.dataset import Dataset
from explorer.engine.inspect.node_statistics import NodeStatistics
from explorer.engine.inspect.split import Split
from explorer.engine.tree import Tree, build_branch, format_test
from explorer.engine.value_types import SplitTest, StopReason, Verdict
from explorer.explain.formatting import (
    append_decimals_note,
    count_distinguishing_decimals,
    format_cell,
    format_compact,
    format_score,
)
from explorer.explain.missing_values import describe_missing_values
from explorer.explain.ranking_metric import RankingMetric, get_impurity_name, get_ranking_value, select_ranking_metric
from explorer.language import Message, Text, format_list, format_weight, join_sentences, lazy, lazyn, tr, trn

_STOP_MESSAGES = {
    StopReason.NO_CANDIDATE: lazy("No attribute offers a valid test, so this is a leaf."),
    StopReason.ONLY_MANY_VALUED: lazy(
        "Only attributes with too many values are left, and they set no average gain, so this is a leaf."
    ),
    StopReason.NO_GAIN: lazy("No allowed test gains anything, so this is a leaf."),
    StopReason.FORCED: lazy("You chose to stop here, so this is a leaf."),
}
_TIE_MESSAGES = {
    RankingMetric.RATIO: lazy("Split on {test}: it ties with {others} at a gain ratio of {score}, and comes first."),
    RankingMetric.GAIN: lazy("Split on {test}: it ties with {others} at a gain of {score}, and comes first."),
    RankingMetric.IMPURITY_AFTER: lazy(
        "Split on {test}: it ties with {others} for the lowest {impurity}, {score}, and comes first."
    ),
}
_ONLY_CANDIDATE_MESSAGES = {
    RankingMetric.RATIO: lazy("Split on {test}: it is the only candidate, with a gain ratio of {score}."),
    RankingMetric.GAIN: lazy("Split on {test}: it is the only candidate, with a gain of {score}."),
    RankingMetric.IMPURITY_AFTER: lazy(
        "Split on {test}: it is the only candidate, and lowers the {impurity} to {score}."
    ),
}
_BEST_ALLOWED_MESSAGES = {
    RankingMetric.RATIO: lazy("Split on {test}: its gain ratio, {score}, is the highest of those allowed to compete."),
    RankingMetric.GAIN: lazy("Split on {test}: its gain, {score}, is the highest of those allowed to compete."),
    RankingMetric.IMPURITY_AFTER: lazy(
        "Split on {test}: its {impurity}, {score}, is the lowest of those allowed to compete."
    ),
}
_BEST_MESSAGES = {
    RankingMetric.RATIO: lazy("Split on {test}: its gain ratio, {score}, is the highest."),
    RankingMetric.GAIN: lazy("Split on {test}: its gain, {score}, is the highest."),
    RankingMetric.IMPURITY_AFTER: lazy("Split on {test}: its {impurity}, {score}, is the lowest."),
}


def compute_node_split(tree: Tree, node: int, statistics: NodeStatistics) -> Split | None:
    """Return the split that `tree` makes at `node`, or None at a leaf. A forced split need not be the winner's."""
    if tree.is_leaf[node]:
        return None
    test = tree.get_test(node)
    if statistics.is_grouped(test.attribute):  # its `cut` does not identify its groups
        return statistics.training.compute_split(test, statistics.cases)
    return statistics.compute_split(test.attribute, test.cut)


def _format_test(data: Dataset, test: SplitTest) -> str:
    """Like `format_test`, but distinguishes the groupings of one attribute."""
    sizes = [len(group) for group in test.value_map.groups] if test.value_map else []
    if max(sizes, default=1) == 1:
        return format_test(data, test)
    if len(sizes) == 2:
        return build_branch(data, test, sizes.index(min(sizes))).display_text
    name = data.attributes[test.attribute].name
    return trn("{name} in {count} branch", "{name} in {count} branches", len(sizes), name=name)


def format_split_test(split: Split) -> str:
    """Return `outlook`, `humidity ≤ 75`, `colour in {red, blue}` or `colour in 3 branches`."""
    return _format_test(split.data, split.test)


def describe_node(tree: Tree, node: int, statistics: NodeStatistics) -> str:
    """Explain `node` in one or two sentences."""
    if tree.is_leaf[node]:
        return _describe_leaf(tree, node, statistics)
    test = tree.get_test(node)
    describe_split = _describe_forced_split if tree.is_forced[node] else _describe_chosen_split
    detail: Text | None
    if tree.missing_weight[node]:
        detail = describe_missing_values(statistics, statistics.training.compute_split(test, statistics.cases))
    else:
        detail = _describe_disqualified_attribute(statistics)
    return str(join_sentences(describe_split(statistics, test), detail))


def _get_attribute_name(statistics: NodeStatistics, attribute: int) -> str:
    return statistics.data.attributes[attribute].name


def _find_higher_scoring_attributes(statistics: NodeStatistics) -> list[int]:
    """Return the attributes that score higher than the winner but were disqualified."""
    scores = statistics.criterion_scores.tolist()
    limit = scores[statistics.best_attribute or 0] + 1e-6
    return [attribute for attribute in statistics.ranking if scores[attribute] > limit]


def _describe_forced_split(statistics: NodeStatistics, split_test: SplitTest) -> str:
    test = _format_test(statistics.data, split_test)
    if statistics.best_attribute is not None and (best_split := statistics.compute_split(statistics.best_attribute)):
        best = format_split_test(best_split)
        return tr("You forced a split on {test}; the algorithm's choice is {best}.", test=test, best=best)
    return tr("You forced a split on {test}; the algorithm would stop here.", test=test)


def _describe_chosen_split(statistics: NodeStatistics, split_test: SplitTest) -> Message:
    test = _format_test(statistics.data, split_test)
    if statistics.scores[split_test.attribute].gain == 0:
        return lazy("Split on {test}: no allowed test gains anything by itself, so the first is tried.", test=test)
    if tied_attributes := statistics.tied_attributes:
        messages = _TIE_MESSAGES
    elif sum(score.verdict <= Verdict.BELOW_AVERAGE for score in statistics.scores) == 1:
        messages = _ONLY_CANDIDATE_MESSAGES
    else:
        messages = _BEST_ALLOWED_MESSAGES if _find_higher_scoring_attributes(statistics) else _BEST_MESSAGES
    return messages[select_ranking_metric(statistics)].fill(
        test=test,
        score=format_score(get_ranking_value(statistics, split_test.attribute)),
        others=format_list(_get_attribute_name(statistics, attribute) for attribute in tied_attributes),
        impurity=get_impurity_name(statistics.settings),
    )


def _describe_disqualified_attribute(statistics: NodeStatistics) -> Message | None:
    if statistics.best_attribute is None or not (attributes := _find_higher_scoring_attributes(statistics)):
        return None
    verdict = statistics.get_verdict(attributes[0])
    if verdict == Verdict.BELOW_AVERAGE:
        message = lazy("{name} scores {score}, but its gain is below average.")
    elif verdict == Verdict.TOO_FEW:
        message = lazy("{name} scores {score}, but its branches are too small.")
    else:
        message = lazy("{name} scores {score}, but it is known for one class only.")
    score = format_score(get_ranking_value(statistics, attributes[0]))
    return message.fill(name=_get_attribute_name(statistics, attributes[0]), score=score)


def _describe_stop_reason(stop_reason: StopReason, statistics: NodeStatistics) -> str:
    settings = statistics.settings
    has_class_factors = statistics.data.class_factors is not None
    if stop_reason == StopReason.TOO_FEW and has_class_factors:
        message = lazy("With a weight of {weight} there cannot be two branches of {minimum}, so this is a leaf.")
        return str(message.fill(weight=format_weight(statistics.weight), minimum=settings.min_cases))
    if stop_reason == StopReason.TOO_FEW:
        return trn(
            "With {count} case there cannot be two branches of {minimum}, so this is a leaf.",
            "With {count} cases there cannot be two branches of {minimum}, so this is a leaf.",
            statistics.weight,
            minimum=settings.min_cases,
        )
    if stop_reason == StopReason.MIN_SPLIT:
        # A weight of 9.997 must not be displayed as 10 beside a minimum of 10.
        decimals = next(count for count in range(2, 11) if round(statistics.weight, count) < settings.min_split)
        if has_class_factors:
            message = lazy(
                "With a weight of {weight} this node is under the minimum size of {minimum}, so it is a leaf."
            )
            return str(message.fill(weight=format_weight(statistics.weight, decimals), minimum=settings.min_split))
        return trn(
            "With {count} case this node is under the minimum size of {minimum}, so it is a leaf.",
            "With {count} cases this node is under the minimum size of {minimum}, so it is a leaf.",
            statistics.weight,
            count=format_weight(statistics.weight, decimals),
            minimum=settings.min_split,
        )
    if stop_reason == StopReason.MAX_DEPTH:
        return tr("The maximum depth, {depth}, is reached, so this is a leaf.", depth=settings.max_depth)
    if stop_reason == StopReason.MIN_GAIN:
        best = statistics.best_eligible_attribute
        gain = statistics.scores[best].gain
        decimals = count_distinguishing_decimals(gain, settings.min_gain)
        comparison = tr(
            "The winner, {name}, gains {gain}, under the minimum of {minimum}, so this is a leaf.",
            name=_get_attribute_name(statistics, best),
            gain=format_score(gain, decimals),
            minimum=format_compact(settings.min_gain),
        )
        return append_decimals_note(comparison, decimals)
    return str(_STOP_MESSAGES[stop_reason])


def _describe_leaf(tree: Tree, node: int, statistics: NodeStatistics) -> str:
    label, stop_reason = tree.get_class_name(node), tree.get_stop_reason(node)
    if stop_reason == StopReason.EMPTY:
        return tr("No case comes this way, so this empty leaf takes its parent's class, {label}.", label=label)
    if stop_reason == StopReason.PURE:
        weight = format_weight(statistics.weight)
        return tr(
            "Every case here is {label}, so this is a leaf, with a weight of {weight}.", label=label, weight=weight
        )
    if np.count_nonzero(statistics.class_weights > statistics.class_weights.max() - 1e-6) > 1:
        prediction = lazyn(
            "The classes tie, so it predicts the first, {label}, and gets {errors} of {count} case wrong.",
            "The classes tie, so it predicts the first, {label}, and gets {errors} of {count} cases wrong.",
            tree.case_totals[node],
        )
    else:
        prediction = lazyn(
            "It predicts {label}, and gets {errors} of {count} case wrong.",
            "It predicts {label}, and gets {errors} of {count} cases wrong.",
            tree.case_totals[node],
        )
    reason = _describe_stop_reason(stop_reason, statistics)
    return str(join_sentences(reason, prediction.fill(label=label, errors=format_weight(tree.case_errors[node]))))


def find_collapsed_nodes(collapsed: Tree) -> list[int]:
    return [int(node) for node in collapsed.leaves[collapsed.stop_reasons[collapsed.leaves] == StopReason.COLLAPSED]]


def describe_collapse(grown: Tree, collapsed: Tree) -> str:
    reason = trn(
        "Collapse: one subtree makes as many training errors as a single leaf would, so it becomes one.",
        "Collapse: {count} subtrees make as many training errors as a single leaf would, so each becomes one.",
        len(find_collapsed_nodes(collapsed)),
    )
    effect = trn(
        "The tree goes from {count} leaf to {after}.",
        "The tree goes from {count} leaves to {after}.",
        len(grown.leaves),
        after=len(collapsed.leaves),
    )
    return str(join_sentences(reason, effect))


def describe_missing_scoring(statistics: NodeStatistics, attribute: int) -> str:
    """Describe how cases with a missing `attribute` were scored. Return "" for none, or for the default "discount"."""
    score = statistics.scores[attribute]
    if not score.missing_weight or statistics.settings.missing_scoring == "discount":
        return ""
    if np.isnan(score.imputed_value):
        return tr("For scoring, they are left out.")
    if statistics.data.attributes[attribute].is_numeric:
        return tr("For scoring, they count as the mean, {mean}.", mean=format_compact(score.imputed_value))
    value = format_cell(statistics.data, attribute, score.imputed_value)
    return tr("For scoring, they count as the mode, {value}.", value=value)

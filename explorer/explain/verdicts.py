"""Each attribute's row in a node's score table, and the reason for its verdict."""

import math
from functools import lru_cache
from typing import NamedTuple

from explorer.engine.inspect.node_statistics import NodeStatistics
from explorer.engine.tree import Tree
from explorer.engine.value_types import StopReason, Verdict
from explorer.explain.formatting import (
    NO_VALUE,
    append_decimals_note,
    count_distinguishing_decimals,
    format_cut,
    format_score,
    get_digits,
)
from explorer.explain.ranking_metric import RankingMetric, get_impurity_name, get_ranking_value, select_ranking_metric
from explorer.language import Language, format_weight, get_language, lazy, tr, trn

FORCED_LEAF = -1
_VERDICT_LABELS = {
    Verdict.CHOSEN: lazy("chosen"),
    Verdict.TIED: lazy("tied"),
    Verdict.BELOW_AVERAGE: lazy("below average gain"),
    Verdict.TOO_FEW: lazy("too few cases per branch"),
    Verdict.PENALISED: lazy("no gain after the penalty"),
    Verdict.NO_GAIN: lazy("no gain"),
    Verdict.ONE_VALUE: lazy("one value here"),
    Verdict.ONE_CLASS: lazy("known for one class only"),
    Verdict.ALL_MISSING: lazy("no value here"),
}
_REASONS = {
    Verdict.LOWER: lazy("{name} gains {gain}, but no test is made here."),
    Verdict.TIED: lazy("{name} gains {gain}, but no test is made here."),
    Verdict.BELOW_AVERAGE: lazy("{name} gains {gain}, less than the average of {average}, so it may not compete."),
    Verdict.TOO_FEW: lazy("No test on {name} gives two branches a weight of at least {minimum}."),
    Verdict.NO_GAIN: lazy("No allowed test on {name} gains anything."),
    Verdict.ONE_VALUE: lazy("These cases do not differ in {name}, so it cannot divide them."),
    Verdict.ONE_CLASS: lazy("The cases that have a value for {name} are all of one class."),
    Verdict.ALL_MISSING: lazy("None of these cases has a value for {name}."),
}
_LOWER_SCORE_LABELS = {
    RankingMetric.RATIO: lazy("lower ratio"),
    RankingMetric.GAIN: lazy("lower gain"),
    RankingMetric.IMPURITY_AFTER: lazy("higher impurity"),
}
_COMPARISON_MESSAGES = {
    RankingMetric.RATIO: lazy("{name} has a gain ratio of {score}, against {best} for {winner}."),
    RankingMetric.GAIN: lazy("{name} has a gain of {score}, against {best} for {winner}."),
    RankingMetric.IMPURITY_AFTER: lazy("{name} leaves the {impurity} at {score}, against {best} for {winner}."),
}
_WINNER_MESSAGES = {
    RankingMetric.RATIO: lazy("{name} has the best gain ratio of the eligible attributes."),
    RankingMetric.GAIN: lazy("{name} has the best gain of the eligible attributes."),
    RankingMetric.IMPURITY_AFTER: lazy("{name} leaves the lowest {impurity} of the eligible attributes."),
}


class ScoreRow(NamedTuple):
    attribute: int
    name: str
    test: str
    impurity_after: float
    gain: float
    split_info: float
    ratio: float
    threshold: float | None
    verdict: str


def get_forced_attribute(tree: Tree, node: int) -> int | None:
    if not tree.is_forced[node]:
        return None
    return FORCED_LEAF if tree.is_leaf[node] else int(tree.attribute[node])


def _format_verdict(statistics: NodeStatistics, attribute: int, forced_attribute: int | None = None) -> str:
    """Return the verdict's label. `forced_attribute` is the user's choice at this node, or FORCED_LEAF."""
    if attribute == forced_attribute:
        return tr("forced by you")
    if forced_attribute is not None and attribute == statistics.best_attribute:
        return tr("would win")
    if (verdict := statistics.get_verdict(attribute)) != Verdict.LOWER:
        return str(_VERDICT_LABELS[verdict])
    if statistics.stop_reason == StopReason.MIN_GAIN and attribute == statistics.best_eligible_attribute:
        return tr("below the minimum gain")
    if statistics.stop_reason == StopReason.ONLY_MANY_VALUED:
        return tr("too many values")
    return str(_LOWER_SCORE_LABELS[select_ranking_metric(statistics)])


@lru_cache(maxsize=256)
def _format_branch_count(branch_count: int, _: Language) -> str:
    """The active language is a parameter so that it is part of the cache key."""
    return trn("{count} way", "{count} ways", branch_count)


def format_known_weight(statistics: NodeStatistics, attribute: int) -> str:
    """Return the weight that has a value for `attribute`: `13/14`, or `all`."""
    if missing_weight := statistics.scores[attribute].missing_weight:
        return f"{format_weight(statistics.weight - missing_weight)}/{format_weight(statistics.weight)}"
    return tr("all")


def build_score_row(statistics: NodeStatistics, attribute: int, forced_attribute: int | None = None) -> ScoreRow:
    score, column = statistics.scores[attribute], statistics.data.attributes[attribute]
    cut, threshold = score.cut, None
    if statistics.is_grouped(attribute):
        grouping = statistics.get_groupings(attribute).chosen
        test = _format_branch_count(len(grouping.groups), get_language()) if grouping else NO_VALUE
    elif not statistics.has_cuts(attribute):
        test = _format_branch_count(len(column.values or ()), get_language())
    elif math.isnan(cut):
        test = NO_VALUE
    elif column.is_numeric:
        threshold = statistics.get_threshold(attribute)
        test = f"≤ {format_cut(statistics.data, attribute, threshold)}"
    else:
        test = f"= {format_cut(statistics.data, attribute, cut)}"
    return ScoreRow(
        attribute,
        column.name,
        test,
        statistics.compute_impurity_after(attribute, score.gain + score.penalty),
        score.gain,
        score.split_info,
        score.ratio,
        threshold,
        _format_verdict(statistics, attribute, forced_attribute),
    )


def _compare_with_winner(statistics: NodeStatistics, attribute: int, winner: int) -> str:
    names = {"name": statistics.data.attributes[attribute].name, "winner": statistics.data.attributes[winner].name}
    if statistics.get_verdict(attribute) == Verdict.TIED:
        return tr("{name} ties with {winner}, which wins only because its column comes first.", **names)
    value, winner_value = get_ranking_value(statistics, attribute), get_ranking_value(statistics, winner)
    decimals = count_distinguishing_decimals(value, winner_value)
    comparison = _COMPARISON_MESSAGES[select_ranking_metric(statistics)].fill(
        score=format_score(value, decimals),
        best=format_score(winner_value, decimals),
        impurity=get_impurity_name(statistics.settings),
        **names,
    )
    return append_decimals_note(comparison, decimals)


def describe_verdict(statistics: NodeStatistics, attribute: int) -> str:
    """Explain the verdict on `attribute` in one sentence, with its scores."""
    score, name = statistics.scores[attribute], statistics.data.attributes[attribute].name
    if score.verdict in (Verdict.LOWER, Verdict.TIED) and statistics.best_attribute is not None:
        return _compare_with_winner(statistics, attribute, statistics.best_attribute)
    if score.verdict == Verdict.CHOSEN:
        message = _WINNER_MESSAGES[select_ranking_metric(statistics)]
        return str(message.fill(name=name, impurity=get_impurity_name(statistics.settings)))
    if score.verdict == Verdict.PENALISED:
        decimals = count_distinguishing_decimals(score.gain + score.penalty, score.penalty)
        comparison = trn(
            "The best cut of {name} gains {gain}, but trying {count} cut costs a penalty of {penalty}.",
            "The best cut of {name} gains {gain}, but trying {count} cuts costs a penalty of {penalty}.",
            score.admissible_count,
            name=name,
            gain=format_score(score.gain + score.penalty, decimals),
            penalty=format_score(score.penalty, decimals),
        )
        return append_decimals_note(comparison, decimals)
    is_compared = score.verdict == Verdict.BELOW_AVERAGE
    decimals = count_distinguishing_decimals(score.gain, statistics.average_gain) if is_compared else get_digits()
    reason = _REASONS[score.verdict].fill(
        name=name,
        gain=format_score(score.gain, decimals),
        average=format_score(statistics.average_gain, decimals),
        minimum=format_weight(score.min_weight),
    )
    return append_decimals_note(reason, decimals)


def format_cut_verdict(statistics: NodeStatistics, attribute: int, cut: float, is_admissible: bool) -> str:
    if not is_admissible:
        if not (min_weight := statistics.scores[attribute].min_weight):
            return tr("a side has no cases")
        return trn("a side has under {count} case", "a side has under {count} cases", min_weight)
    if cut == statistics.find_best_cut(attribute):
        return tr("best")
    return tr("tied") if cut in statistics.find_tied_cuts(attribute) else ""

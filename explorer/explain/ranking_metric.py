"""The metric by which explanations rank the attributes at a node."""

from enum import Enum, auto

from explorer.engine.inspect.node_statistics import NodeStatistics
from explorer.engine.settings import Settings
from explorer.engine.splits.criteria import MEASURE_NAMES
from explorer.language import Message, tr


class RankingMetric(Enum):
    RATIO = auto()
    GAIN = auto()
    IMPURITY_AFTER = auto()  # the lowest wins


def select_ranking_metric(statistics: NodeStatistics) -> RankingMetric:
    """Books rank by the Gini index after a test. With missing values, tests score different cases, so gain is used."""
    if statistics.settings.by_ratio:
        return RankingMetric.RATIO
    if statistics.settings.uses_entropy or statistics.has_missing:
        return RankingMetric.GAIN
    return RankingMetric.IMPURITY_AFTER


def get_ranking_value(statistics: NodeStatistics, attribute: int) -> float:
    if select_ranking_metric(statistics) == RankingMetric.IMPURITY_AFTER:
        return statistics.compute_impurity_after(attribute, statistics.scores[attribute].gain)
    return float(statistics.criterion_scores[attribute])


def get_impurity_name(settings: Settings) -> Message:
    return MEASURE_NAMES[settings.measure]


def format_weighted_impurity_heading(settings: Settings) -> str:
    """The column for the impurity after a test, in the calculation table and in the workbook."""
    heading = tr("Weighted {impurity}", impurity=get_impurity_name(settings))
    return heading[0].upper() + heading[1:]  # a translation may start with the impurity's lower-case name

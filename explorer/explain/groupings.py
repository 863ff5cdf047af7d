"""Labels and sentences for the steps of a search for value subsets."""

from collections.abc import Sequence

from explorer.engine.inspect.groupings import Grouping
from explorer.engine.inspect.node_statistics import NodeStatistics
from explorer.engine.settings import Settings
from explorer.engine.tree import Tree, format_subset
from explorer.engine.value_types import StepKind
from explorer.explain.formatting import format_score
from explorer.explain.verdicts import format_cut_verdict
from explorer.language import lazy, to_display_text, tr, trn

_MAX_GROUP_VALUES = 3  # a label names two groups
_MERGE_MESSAGES = {
    StepKind.START: lazy("Each value starts as a group: {scores}."),
    StepKind.PURE_MERGE: lazy("Merge {number} joins {first} and {second}, which are of the same class: {scores}."),
    StepKind.MERGE: lazy("Merge {number} joins the best pair, {first} and {second}: {scores}."),
    StepKind.REJECTED_MERGE: lazy("Merge {number} would join {first} and {second}: {scores}."),
}
_REQUIRED_MERGE_MESSAGE = lazy(
    "Merge {number} joins {first} and {second}, as two groups must reach the minimum cases: {scores}."
)
_MERGE_VERDICTS = {StepKind.PURE_MERGE: lazy("same class"), StepKind.REJECTED_MERGE: lazy("rejected")}


def has_alternative_tests(statistics: NodeStatistics, attribute: int) -> bool:
    """Whether the test on `attribute` is chosen among cuts, values or groupings."""
    return statistics.has_cuts(attribute) or statistics.is_grouped(attribute)


def find_default_grouping(tree: Tree, node: int, statistics: NodeStatistics, attribute: int) -> Grouping | None:
    """Return the step that `node` tests, or else the best step. None without steps, or if a forced test is not one."""
    groupings, test = statistics.get_groupings(attribute), tree.get_test(node)
    if test.value_map and test.attribute == attribute:
        return groupings.find_step(test.value_map)
    return groupings[int(statistics.find_best_cut(attribute))] if len(groupings) else None


def get_first_step_number(settings: Settings) -> int:
    """Merges and candidates count from 1, but merging has a step before its first merge."""
    return 0 if settings.merges_values else 1


def _format_group(values: Sequence[str], group: Sequence[int]) -> str:
    names = [values[index] for index in group]
    return to_display_text(format_subset(names, _MAX_GROUP_VALUES) if len(names) > 1 else names[0])


def _format_pair(statistics: NodeStatistics, attribute: int, grouping: Grouping) -> dict[str, str]:
    """Return the placeholders for the two groups that `grouping` merges or separates."""
    if grouping.kind == StepKind.START:
        return {}
    values = statistics.data.attributes[attribute].values or ()
    first, second = grouping.merged or grouping.groups
    return {"first": _format_group(values, first), "second": _format_group(values, second)}


def format_grouping(statistics: NodeStatistics, attribute: int, grouping: Grouping) -> str:
    """Return `red + {green, blue}` for a merge, or `red | {green, blue}` for two groups."""
    separator = " + " if statistics.settings.merges_values else " | "
    return separator.join(_format_pair(statistics, attribute, grouping).values()) or tr("a group for each value")


def format_grouping_verdict(statistics: NodeStatistics, attribute: int, grouping: Grouping) -> str:
    if not statistics.settings.merges_values:
        return format_cut_verdict(statistics, attribute, grouping.index, grouping.is_admissible)
    if grouping.is_chosen and grouping.is_admissible:
        return tr("best")
    return str(_MERGE_VERDICTS.get(grouping.kind, "" if grouping.is_admissible else tr("too few cases")))


def describe_merge(statistics: NodeStatistics, attribute: int, grouping: Grouping, scores: str) -> str:
    groupings = statistics.get_groupings(attribute)
    is_required = grouping.kind == StepKind.MERGE and not groupings[grouping.index - 1].is_admissible
    message = _REQUIRED_MERGE_MESSAGE if is_required else _MERGE_MESSAGES[grouping.kind]
    return str(message.fill(number=grouping.index, scores=scores, **_format_pair(statistics, attribute, grouping)))


def describe_merging_stop(statistics: NodeStatistics, attribute: int) -> str:
    groupings = statistics.get_groupings(attribute)
    last = groupings[-1]
    if last.kind == StepKind.REJECTED_MERGE:
        return tr(
            "Merging stops before merge {number}, whose gain ratio, {ratio}, does not improve on {best}.",
            number=last.index,
            ratio=format_score(last.ratio),
            best=format_score(groupings[-2].ratio),
        )
    if (group_count := len(last.groups) - bool(groupings.rare_values)) > 2:
        return tr("Merging stops, as no merge would leave two groups with enough cases.")
    return trn(
        "Merging stops when only one group is left.", "Merging stops when only {count} groups are left.", group_count
    )


def describe_rare_values(statistics: NodeStatistics, attribute: int) -> str | None:
    """Describe the values that the search leaves out, if `attribute` is grouped and has any."""
    if not (statistics.is_grouped(attribute) and statistics.scores[attribute].cut_count):
        return None
    if not (value_count := len(statistics.get_groupings(attribute).rare_values)):
        return None
    if statistics.scores[attribute].rare_weight:
        return trn(
            "The last branch takes the one value that weighs at most 0.5 here. "
            "It counts as pure, and as missing in the split information.",
            "The last branch takes the {count} values that weigh at most 0.5 here. "
            "It counts as pure, and as missing in the split information.",
            value_count,
        )
    if statistics.settings.merges_values:
        return trn(
            "The last branch takes the one value that no case here has.",
            "The last branch takes the {count} values that no case here has.",
            value_count,
        )
    return trn(
        "The heavier group takes the one value that no case here has.",
        "The heavier group takes the {count} values that no case here has.",
        value_count,
    )

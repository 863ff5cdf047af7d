"""Pseudocode of the algorithm under the given settings."""

from typing import NamedTuple

from explorer.engine.settings import Settings
from explorer.engine.value_types import StopReason
from explorer.explain.formatting import format_compact
from explorer.explain.ranking_metric import get_impurity_name
from explorer.language import Text, lazy, tr

_MISSING_SPLIT_LINES = {
    "fractional": lazy("(a case without the value goes down every branch, in proportion)"),
    "drop": lazy("(a case without the value goes no further)"),
    "fill": lazy("(a case without the value goes down the branch of the mode or mean)"),
    "branch": lazy("(cases without the value get a branch of their own)"),
}


class CodeLine(NamedTuple):
    text: str
    stop_reasons: tuple[StopReason, ...] = ()  # the line is highlighted at a node with one of these


def _describe_nominal_search(settings: Settings) -> str:
    if not settings.subsets:
        return tr("if it is nominal: take the value that scores best against the rest")
    if settings.merges_values:
        return tr("if it is nominal: merge its values, two groups at a time, while the gain ratio rises")
    return tr("if it is nominal: take the two groups of values that score best")


def _describe_scoring(settings: Settings) -> tuple[str, str, str, str]:
    """Return the lines for choosing a cut, choosing a nominal test, scoring, and choosing an attribute."""
    value = _describe_nominal_search(settings)
    if not settings.uses_entropy:
        name = get_impurity_name(settings)
        return (
            tr("if it is numeric: take the cut that leaves the lowest {impurity}", impurity=name),
            value,
            tr("compute its gain: how far the {impurity} falls", impurity=name),
            tr("test the attribute that lowers the {impurity} most, and divide the cases", impurity=name),
        )
    cut = tr("if it is numeric: take the cut with the best gain")
    if settings.cut_by_ratio:
        cut = tr("if it is numeric: take the cut with the best gain ratio")
    if settings.by_ratio:
        choice = tr("test the attribute with the highest gain ratio, and divide the cases")
        return cut, value, tr("compute its gain ratio"), choice
    return cut, value, tr("compute its gain"), tr("test the attribute with the highest gain, and divide the cases")


def build_pseudocode(settings: Settings, has_missing: bool = True) -> list[CodeLine]:
    """Without `has_missing`, omit the lines that apply only to missing values."""
    lines = []

    def add_line(depth: int, text: Text, *stop_reasons: StopReason, when: object = True) -> None:
        if when:
            lines.append(CodeLine("  " * depth + str(text), stop_reasons))

    min_weight = max(settings.min_split, 2 * settings.min_cases)
    min_weight_line = tr("if they weigh under {weight}: return a leaf", weight=min_weight)
    max_depth_line = tr("at depth {depth}: return a leaf", depth=settings.max_depth)
    min_gain_line = tr("if the best gains under {gain}: return a leaf", gain=format_compact(settings.min_gain))
    min_branch_line = tr("exclude it unless two of its branches weigh {weight} or more", weight=settings.min_cases)
    no_test_reasons = StopReason.NO_CANDIDATE, StopReason.NO_GAIN, StopReason.ONLY_MANY_VALUED

    add_line(0, tr("grow(cases):"))
    add_line(1, tr("if there are no cases: return a leaf with the parent's class"), StopReason.EMPTY)
    add_line(1, tr("if all are of one class: return a leaf"), StopReason.PURE)
    add_line(1, min_weight_line, StopReason.TOO_FEW, StopReason.MIN_SPLIT, when=min_weight)
    add_line(1, max_depth_line, StopReason.MAX_DEPTH, when=settings.max_depth is not None)
    add_line(1, tr("for each attribute:"))
    cut, value, score, choice = _describe_scoring(settings)
    add_line(2, cut)
    add_line(3, tr("and subtract the penalty for the cuts tried"), when=settings.has_penalty)
    add_line(2, value, when=settings.binary or settings.subsets)
    add_line(2, score)
    add_line(2, min_branch_line if settings.min_cases else tr("exclude it unless two of its branches get cases"))
    add_line(2, tr("exclude it if the cases that have it are of one class"), when=settings.zero_gain and has_missing)
    add_line(1, tr("exclude attributes of less than average gain"), when=settings.average_gain)
    add_line(1, tr("if no test is possible: return a leaf"), *no_test_reasons, when=settings.zero_gain)
    add_line(1, tr("if no test gains anything: return a leaf"), *no_test_reasons, when=not settings.zero_gain)
    add_line(1, min_gain_line, StopReason.MIN_GAIN, when=settings.min_gain)
    add_line(1, choice, StopReason.NONE)
    add_line(2, _MISSING_SPLIT_LINES[settings.missing_split], when=has_missing)
    add_line(1, tr("for each branch: grow(its cases)"))
    collapse = tr("collapse each subtree that does not cut the training errors")
    add_line(0, collapse, StopReason.COLLAPSED, when=settings.collapse)
    return lines

"""The table of every attribute's score at a node."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from explorer.engine.inspect.node_statistics import NodeStatistics
from explorer.engine.splits.criteria import CRITERIA
from explorer.engine.value_types import Verdict
from explorer.explain import verdicts
from explorer.explain.formatting import format_score
from explorer.explain.ranking_metric import RankingMetric, get_impurity_name, get_ranking_value, select_ranking_metric
from explorer.language import Text, lazy, tr
from explorer.render.cache import cache_per_object
from explorer.render.html.escape import Html, escape_html
from explorer.render.html.markup import (
    build_tag,
    join_html,
    render_column_heading,
    render_notes,
    render_row,
    render_table,
    render_value_bar,
    toggle_class,
)

MAX_ROWS = 60
_COLUMNS = ("attribute", "test", "known", "after", "gain", "split", "ratio", "verdict")
_TEXT_COLUMNS = ("attribute", "test", "verdict")
_DECIDING_COLUMNS = {RankingMetric.RATIO: "ratio", RankingMetric.GAIN: "gain", RankingMetric.IMPURITY_AFTER: "after"}
_OPTIONAL_COLUMNS = ("test", "known", "split", "gain", "after")
_STYLES = {
    verdict: toggle_class(verdict == Verdict.TIED, "tied") + toggle_class(verdict > Verdict.TIED, "excluded")
    for verdict in Verdict
}


def _render_score_bar(value: float, max_score: float) -> Html:
    fraction = max(value, 0) / max_score if max_score > 0 and not math.isnan(value) else 0
    return render_value_bar(format_score(value), fraction)


def _list_columns(statistics: NodeStatistics) -> tuple[str, ...]:
    uses_entropy, by_ratio = statistics.settings.uses_entropy, statistics.settings.by_ratio
    # Split information is unused when gain decides.
    applies = {"known": statistics.has_missing, "after": not uses_entropy, "split": by_ratio, "ratio": by_ratio}
    return tuple(name for name in _COLUMNS if applies.get(name, True))


def _format_alignment(columns: Sequence[str]) -> str:
    return "".join("l" if name in _TEXT_COLUMNS else "r" for name in columns)


class _RowFormat(NamedTuple):
    """The parameters that all rows of a table share."""

    columns: tuple[str, ...]
    max_score: float  # fills a bar
    forced: int | None
    interactive: bool


@cache_per_object  # selecting an attribute changes only its own row
def _render_score_row(
    statistics: NodeStatistics, attribute: int, row_format: _RowFormat, is_selected: bool, annotation: str | None
) -> Html:
    columns, max_score, forced, interactive = row_format
    scores, by_ratio = verdicts.build_score_row(statistics, attribute, forced), statistics.settings.by_ratio
    name = escape_html(statistics.data.attributes[attribute].name)
    reason = escape_html(verdicts.describe_verdict(statistics, attribute))
    verdict = Html(f'<span class="verdict" title="{reason}">{escape_html(scores.verdict)}</span>')
    if annotation is not None:
        verdict = join_html(verdict, build_tag("b", tr(" ({note})", note=annotation)))
    cells = {
        "attribute": Html(f'<span class="name" title="{name}">{name}</span>'),
        "test": Html(f'<span class="name">{escape_html(scores.test)}</span>'),
        "known": verdicts.format_known_weight(statistics, attribute),
        "after": format_score(scores.impurity_after),
        "gain": format_score(scores.gain) if by_ratio else _render_score_bar(scores.gain, max_score),
        "split": format_score(scores.split_info),
        "ratio": _render_score_bar(scores.ratio, max_score),
        "verdict": verdict,
    }
    winner = statistics.best_attribute if forced is None else forced
    css = toggle_class(attribute == winner, "winner") + _STYLES[statistics.get_verdict(attribute)]
    css += toggle_class(is_selected, "selected")
    action = f"attribute:{attribute}" if interactive else None
    return render_row([cells[column] for column in columns], _format_alignment(columns), css, action)


@cache_per_object
def _render_headings(statistics: NodeStatistics) -> dict[str, str]:
    settings = statistics.settings
    return {
        "attribute": tr("Attribute"),
        "test": tr("Test"),
        "known": tr("Known"),
        "after": render_column_heading(
            tr("The weighted average over the test's branches. Lower is better."), CRITERIA[settings.criterion].title
        ),
        "gain": render_column_heading(
            tr("Information gain: how much the test lowers the entropy.")
            if settings.uses_entropy
            else tr("How much the test lowers the impurity."),
            tr("Gain"),
        ),
        "split": render_column_heading(tr("Split information: the entropy of the branch sizes."), tr("Split info")),
        "ratio": render_column_heading(tr("Gain divided by split information."), tr("Gain ratio")),
        "verdict": tr("Verdict"),
    }


def _find_close_runner_up(statistics: NodeStatistics, listed: Sequence[int]) -> int | None:
    """Return the best losing attribute of `listed` if its score prints like the winner's."""
    winner = statistics.best_attribute
    runner_up = next((a for a in listed if statistics.get_verdict(a) == Verdict.LOWER), None)
    if winner is None or runner_up is None:
        return None
    winner_score, score = (format_score(get_ranking_value(statistics, a)) for a in (winner, runner_up))
    return runner_up if score == winner_score else None


def render_score_table(
    statistics: NodeStatistics,
    selected: int | None = None,
    forced: int | None = None,
    interactive: bool = True,
    annotations: Mapping[int | None, Text] | None = None,
) -> Html:
    """List the attributes, best first, with bars in the column of the deciding score."""
    listed = statistics.ranking[:MAX_ROWS]
    listed += [a for a in {selected, forced} if a is not None and a >= 0 and a not in listed]
    max_score = float(np.fmax.reduce(statistics.criterion_scores[listed], initial=0))  # fmax ignores NaN

    settings, columns = statistics.settings, _list_columns(statistics)
    row_format = _RowFormat(columns, max_score, forced, interactive)
    labels = {attribute: str(text) for attribute, text in (annotations or {}).items()}
    rows = (_render_score_row(statistics, a, row_format, a == selected, labels.get(a)) for a in listed)
    deciding = _DECIDING_COLUMNS[select_ranking_metric(statistics)]
    optional = [columns.index(name) for name in _OPTIONAL_COLUMNS if name in columns and name != deciding]
    headings = _render_headings(statistics)
    table = render_table([headings[name] for name in columns], rows, _format_alignment(columns), ".scores", optional)

    notes: list[Text] = []
    if interactive and selected is not None and selected != statistics.best_attribute:
        notes.append(verdicts.describe_verdict(statistics, selected))
    elif (runner_up := _find_close_runner_up(statistics, listed)) is not None:
        notes.append(verdicts.describe_verdict(statistics, runner_up))
    if statistics.has_missing and not settings.uses_entropy:
        note = lazy(
            "With missing values, each {impurity} is of other cases, so the highest gain wins and not the lowest "
            "impurity."
        )
        notes.append(note.fill(impurity=get_impurity_name(settings)))
    if settings.average_gain and not np.isnan(statistics.average_gain):
        gain = format_score(statistics.average_gain)
        notes.append(tr("To compete, an attribute needs the average gain, {gain}.", gain=gain))
    if len(listed) < (total := len(statistics.ranking)):
        notes.append(tr("The best {listed} of {total} attributes are listed.", listed=len(listed), total=total))
    return join_html(table, render_notes(*notes))

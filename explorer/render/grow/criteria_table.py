"""How each criterion would rank the attributes at one node."""

from explorer.engine.inspect.node_statistics import NodeStatistics
from explorer.engine.splits.criteria import CRITERIA
from explorer.engine.value_types import Verdict
from explorer.explain.formatting import format_score
from explorer.explain.groupings import has_alternative_tests
from explorer.explain.ranking_metric import RankingMetric, get_ranking_value, select_ranking_metric
from explorer.language import Text, format_list, format_number, tr
from explorer.render.html.escape import Html
from explorer.render.html.markup import (
    Content,
    build_tag,
    join_html,
    render_column_heading,
    render_notes,
    render_simple_table,
    toggle_class,
)

_MAX_ROWS = 12


def _rank_attributes(statistics: NodeStatistics) -> dict[int, int]:
    """Rank the eligible attributes from 1. Equal scores share a rank."""
    eligible = [attribute for attribute in statistics.ranking if statistics.get_verdict(attribute) <= Verdict.TIED]
    scores, tolerance = statistics.criterion_scores, statistics.settings.tolerance
    return {attribute: 1 + int((scores[eligible] > scores[attribute] + tolerance).sum()) for attribute in eligible}


def _render_heading(statistics: NodeStatistics) -> Html:
    title: Text = CRITERIA[statistics.settings.criterion].title
    if select_ranking_metric(statistics) == RankingMetric.IMPURITY_AFTER:
        return render_column_heading(tr("The lowest value ranks first."), title)
    if not statistics.settings.uses_entropy:
        title = tr("{criterion} gain", criterion=title)
    return render_column_heading(tr("The highest value ranks first."), title)


def _render_cell(statistics: NodeStatistics, attribute: int, rank: int | None) -> Content:
    badge = build_tag(f"span.rank{toggle_class(rank == 1, 'first')}", format_number(rank)) if rank else None
    score = format_score(get_ranking_value(statistics, attribute))
    return build_tag("span.ranked", badge, build_tag("b" if rank == 1 else "span", score))


def render_criteria_table(statistics: NodeStatistics) -> Html:
    variants = [statistics.replace_settings(criterion=criterion) for criterion in CRITERIA]
    rankings = [_rank_attributes(variant) for variant in variants]
    winners = [variant.best_attribute for variant in variants if variant.best_attribute is not None]
    listed = list(dict.fromkeys([*statistics.ranking[:_MAX_ROWS], *winners]))
    names = [attribute.name for attribute in statistics.data.attributes]
    columns, rows = list(zip(variants, rankings, strict=True)), []
    for attribute in listed:
        cells = (_render_cell(variant, attribute, ranks.get(attribute)) for variant, ranks in columns)
        rows.append([build_tag("span.name", names[attribute], title=names[attribute]), *cells])
    choices = dict.fromkeys(
        tr("a leaf") if variant.best_attribute is None else names[variant.best_attribute] for variant in variants
    )
    if len(choices) == 1:
        agreement = tr("They all choose {choice}.", choice=format_list(choices))
    else:
        agreement = tr("They disagree, choosing {choices}.", choices=format_list(choices, use_or=True))
    has_cuts = any(has_alternative_tests(statistics, attribute) for attribute in listed)
    is_ruled_out = any(attribute not in ranks for ranks in rankings for attribute in listed)
    truncation = tr("The best {listed} of {total} attributes are listed.", listed=len(listed), total=len(names))
    notes = render_notes(
        agreement,
        tr("Each takes its own best test on an attribute.") if has_cuts else None,
        tr("An attribute without a rank is ruled out by the other settings.") if is_ruled_out else None,
        truncation if len(listed) < len(names) else None,
    )
    head = [tr("Attribute"), *map(_render_heading, variants)]
    return join_html(render_simple_table(head, rows, "lrrrr", ".criteria"), notes)

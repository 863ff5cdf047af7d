"""The Cut panel of a grouped attribute: Quinlan's merges, or the candidates for two groups."""

from explorer.engine.inspect.groupings import Grouping
from explorer.engine.inspect.node_statistics import NodeStatistics
from explorer.engine.inspect.split import Split
from explorer.explain import groupings, verdicts
from explorer.explain.formatting import format_full_label, format_score
from explorer.language import Text, format_number, tr
from explorer.render.grow import cut_panel
from explorer.render.grow.cut_chart import render_grouping_chart
from explorer.render.html.escape import Html
from explorer.render.html.markup import (
    build_tag,
    join_html,
    render_note,
    render_notes,
    render_row,
    render_table,
    toggle_class,
)
from explorer.render.html.paging import paginate

_MAX_BRANCHES, _ROWS_PER_PAGE = 6, 20


def _render_group_values(split: Split, is_open: bool) -> Html | None:
    """List every value of each branch, unless the bars already name them all."""
    labels = [format_full_label(branch) for branch in split.branches]
    if len(labels) <= _MAX_BRANCHES and labels == [branch.edge_label for branch in split.branches]:
        return None
    summary, items = build_tag("summary", tr("All values, by branch")), (build_tag("li", label) for label in labels)
    return build_tag("details.group-values", summary, build_tag("ol", items), open="" if is_open else None)


def _describe_grouping(statistics: NodeStatistics, attribute: int, grouping: Grouping | None) -> list[str]:
    if grouping is None:
        return [tr("The search does not try the groups that you forced.")]
    after = statistics.compute_impurity_after(attribute, grouping.gain)
    scores = cut_panel.format_scores(statistics, grouping.gain, grouping.ratio, after)
    if statistics.settings.merges_values:
        stop = groupings.describe_merging_stop(statistics, attribute)
        return [groupings.describe_merge(statistics, attribute, grouping, scores), stop]
    label = tr("Candidate {number}", number=grouping.index + 1)
    return [cut_panel.describe_cut_rank(statistics, attribute, grouping.index, label, scores)]


def render_groupings_panel(
    statistics: NodeStatistics, attribute: int, grouping: Grouping | None, split: Split | None, interactive: bool = True
) -> tuple[str, Html]:
    """Return the panel's title and body. `grouping` is the selected step, and `split` its test if it has one."""
    title = tr("How to group {attribute}?", attribute=statistics.data.attributes[attribute].name)
    if not statistics.scores[attribute].cut_count:
        return title, render_note(verdicts.describe_verdict(statistics, attribute))
    if statistics.settings.merges_values:
        labels = tr("Pick any merge"), tr("Previous merge"), tr("Next merge")
    else:
        labels = tr("Pick any candidate"), tr("Previous candidate"), tr("Next candidate")
    buttons = cut_panel.render_cut_buttons(attribute, *labels) if interactive else None
    sentences = _describe_grouping(statistics, attribute, grouping)
    return title, join_html(
        build_tag("div.legend", cut_panel.list_curve_keys(statistics), buttons),
        render_grouping_chart(statistics, attribute, grouping.index if grouping else None, interactive),
        render_notes(*sentences),
        cut_panel.render_split_bars(split, cut_panel.get_breakdown(split, statistics), _MAX_BRANCHES)
        if split
        else None,
        render_notes(groupings.describe_rare_values(statistics, attribute)),
        _render_group_values(split, is_open=not interactive) if split else None,
    )


def render_groupings_list(
    statistics: NodeStatistics, attribute: int, selected: Grouping | None, interactive: bool = True
) -> Html | None:
    """Render the page that contains `selected`. A page button selects the first step on its page."""
    if not (steps := statistics.get_groupings(attribute)):
        return None
    page = selected.index // _ROWS_PER_PAGE if selected else 0
    page_slice, buttons = paginate(
        page, len(steps), _ROWS_PER_PAGE, page_action=lambda page: f"cut:{attribute}:{page * _ROWS_PER_PAGE}"
    )
    score_headings = cut_panel.list_score_headings(statistics)
    align, first_number = "rl" + "r" * len(score_headings) + "l", groupings.get_first_step_number(statistics.settings)

    def render_step(index: int) -> Html:
        step = steps[index]
        cells = [
            format_number(first_number + index),
            build_tag("span.wrap", groupings.format_grouping(statistics, attribute, step)),
            *map(format_score, cut_panel.list_cut_scores(statistics, attribute, steps.cuts[index])),
            groupings.format_grouping_verdict(statistics, attribute, step),
        ]
        css = toggle_class(selected and selected.index == index, "picked-row")
        css += toggle_class(not step.is_admissible, "excluded")
        return render_row(cells, align, css, f"cut:{attribute}:{index}" if interactive else None)

    head: list[Text] = ["#", tr("Merge") if steps.is_merging else tr("Groups"), *score_headings, tr("Verdict")]
    rows = map(render_step, range(len(steps))[page_slice])
    table = render_table(head, rows, align, optional=(3, 2) if steps.is_merging else ())
    if interactive:
        return build_tag("div.listed", buttons, table)
    listed_count = page_slice.stop - page_slice.start
    return join_html(
        table, buttons and render_note(tr("{listed} of the {total} candidates.", listed=listed_count, total=len(steps)))
    )

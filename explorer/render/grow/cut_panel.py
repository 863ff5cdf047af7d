"""How a test separates the classes: a numeric attribute's cuts, or a nominal attribute's branches."""

import math
from collections.abc import Sequence

from explorer.data.dataset import Floats
from explorer.engine.inspect.gain_breakdown import GainBreakdown, compute_gain_breakdown
from explorer.engine.inspect.node_statistics import NodeStatistics
from explorer.engine.inspect.split import Split
from explorer.engine.splits.criteria import CRITERIA, MEASURE_NAMES, Measure
from explorer.engine.tree import Branch
from explorer.engine.value_types import Cut, SplitKind
from explorer.explain import verdicts
from explorer.explain.formatting import format_cut, format_full_label, format_score, get_digits
from explorer.explain.groupings import describe_rare_values, has_alternative_tests
from explorer.explain.ranking_metric import get_impurity_name
from explorer.language import Text, format_weight, join_sentences, tr, trn
from explorer.render.cache import cache_per_object
from explorer.render.grow.cut_chart import render_cut_chart
from explorer.render.html.escape import Html
from explorer.render.html.markup import (
    build_tag,
    join_html,
    render_button,
    render_class_bar,
    render_class_legend,
    render_note,
    render_notes,
    render_row,
    render_table,
    toggle_class,
)

_MAX_BRANCHES, _MAX_CUT_ROWS, _LEGEND_EMS = 30, 40, 38


def render_branch_bars(
    classes: Sequence[str],
    branches: Sequence[Branch],
    weights: Floats,
    measure: Measure,
    impurities: Sequence[float],
    highlighted: int | None = None,
    max_count: int = _MAX_BRANCHES,
) -> Html:
    sizes = weights.sum(axis=1).tolist()
    max_size = max(sizes) or 1
    largest = sorted(range(len(sizes)), key=lambda branch: -sizes[branch])[:max_count]
    listed = sorted({*largest, highlighted or 0})
    rows = []
    for branch in listed:
        impurity = format_score(impurities[branch])
        caption = tr("{impurity} {value}", impurity=MEASURE_NAMES[measure], value=impurity)
        cells = (
            build_tag("span.name", branches[branch].edge_label, title=format_full_label(branches[branch])),
            render_class_bar(classes, weights[branch], max_size),
            build_tag("span.secondary", caption if sizes[branch] else tr("no cases")),
        )
        rows.append(build_tag(f"div.branch{toggle_class(branch == highlighted, 'emphasized')}", cells))
    note = None
    if len(listed) < len(sizes):
        note = render_note(tr("The largest {listed} of {total} branches.", listed=len(listed), total=len(sizes)))
    return join_html(build_tag("div.branches", rows, style=f"--branches:{len(listed)}"), note)


@cache_per_object  # the Attribute and Cut panels of a step show the same breakdown, bars and summary
def get_breakdown(split: Split, statistics: NodeStatistics) -> GainBreakdown:
    return compute_gain_breakdown(statistics, split)


@cache_per_object
def render_split_bars(split: Split, breakdown: GainBreakdown, max_count: int = _MAX_BRANCHES) -> Html:
    table, impurities = breakdown.table, breakdown.branch_impurities
    return render_branch_bars(split.data.classes, split.branches, table, breakdown.measure, impurities, None, max_count)


@cache_per_object
def render_gain_summary(breakdown: GainBreakdown) -> Html | None:
    if math.isnan(breakdown.raw_gain):  # the attribute was rejected before its gain was computed
        return None
    values = breakdown.impurity_before, breakdown.impurity_after, breakdown.raw_gain
    before, after, raw = map(format_score, values)
    units = [round(round(value, get_digits()) * 10 ** get_digits()) for value in values]
    is_inexact = breakdown.known_share == 1 and units[0] - units[1] != units[2]
    placeholders = {"impurity": MEASURE_NAMES[breakdown.measure], "before": before, "after": after}
    scaling = None
    if breakdown.known_share < 1:
        change = tr(
            "Among the cases that have the value, the {impurity} falls from {before} to an average of {after}.",
            **placeholders,
        )
        scaling = tr("That fall, times their share of the weight, is {gain}.", gain=raw)
    else:
        change = tr("The {impurity} falls by {gain}, from {before} to an average of {after}.", gain=raw, **placeholders)
    if breakdown.penalty:
        penalty, gain = format_score(breakdown.penalty), format_score(breakdown.gain)
        result = tr("Less a penalty of {penalty} for the cuts tried, the gain is {gain}.", penalty=penalty, gain=gain)
    else:
        result = tr("That is the gain.")
    rounding_note = tr("Rounded figures need not add up.") if is_inexact else None
    return build_tag("p", join_sentences(change, scaling, result, rounding_note))


def format_scores(statistics: NodeStatistics, raw_gain: float, ratio: float, after: float, penalty: float = 0) -> str:
    """`raw_gain` is before `penalty`, and `after` is the weighted impurity of the branches."""
    raw, gain = format_score(raw_gain), format_score(raw_gain - penalty)
    if not statistics.settings.uses_entropy:
        name = get_impurity_name(statistics.settings)
        return tr("{impurity} {after}, gain {gain}", impurity=name, after=format_score(after), gain=gain)
    if penalty:
        scores = tr("gain {raw} − penalty {penalty} = {gain}", raw=raw, penalty=format_score(penalty), gain=gain)
    else:
        scores = tr("gain {gain}", gain=raw)
    if not statistics.settings.uses_ratio:
        return scores
    return tr("{gain}, ratio {ratio}", gain=scores, ratio=format_score(ratio))


def _describe_split_rank(statistics: NodeStatistics, split: Split, breakdown: GainBreakdown) -> str:
    attribute, midpoint = split.attribute, split.test.cut
    label = format_cut(statistics.data, attribute, midpoint)
    if split.test.kind == SplitKind.NUMERIC and split.test.threshold != midpoint:
        threshold = split.branches[0].short_value_text
        label = tr("Midpoint {midpoint} (threshold {threshold})", midpoint=label, threshold=threshold)
    scores = format_scores(statistics, breakdown.raw_gain, breakdown.ratio, breakdown.impurity_after, breakdown.penalty)
    return describe_cut_rank(statistics, attribute, midpoint, label, scores)


def describe_cut_rank(statistics: NodeStatistics, attribute: int, cut: float, label: str, scores: str) -> str:
    """Describe how `cut`, which is displayed as `label`, compares with the attribute's other cuts."""
    score, placeholders = statistics.scores[attribute], {"cut": label, "scores": scores}
    if not statistics.find_nearest_cut(attribute, cut).is_admissible:
        if not score.min_weight:
            return tr("{cut} is not allowed, as a side has no cases: {scores}.", **placeholders)
        return trn(
            "{cut} is not allowed, as a side has under {count} case: {scores}.",
            "{cut} is not allowed, as a side has under {count} cases: {scores}.",
            score.min_weight,
            **placeholders,
        )
    tied = statistics.find_tied_cuts(attribute)
    if cut != statistics.find_best_cut(attribute):
        if cut in tied:
            return tr("{cut} is tied with the best: {scores}.", **placeholders)
        return tr("{cut} is not the best: {scores}.", **placeholders)
    if len(tied) > 1:
        return tr("{cut} is the first of {total} that tie: {scores}.", total=len(tied), **placeholders)
    if score.admissible_count < score.cut_count:
        return tr("{cut} is the best of {total} allowed: {scores}.", total=score.admissible_count, **placeholders)
    return tr("{cut} is the best of {total}: {scores}.", total=score.admissible_count, **placeholders)


def list_curve_keys(statistics: NodeStatistics) -> list[Html]:
    keys = [build_tag("span.key.gain", tr("gain"))]
    if not statistics.settings.uses_entropy:
        after = tr("{impurity} after the cut", impurity=get_impurity_name(statistics.settings))
        keys = [build_tag("span.key.gain", after), build_tag("span.key.ratio", tr("before"))]
    if statistics.settings.uses_ratio:
        keys.append(build_tag("span.key.ratio", tr("gain ratio")))
    return keys


def render_cut_buttons(attribute: int, caption: str, previous_label: str, next_label: str) -> Html:
    button_specs = ("previous-cut", "‹", -1, "[", previous_label), ("next-cut", "›", 1, "]", next_label)
    action = f"next-cut:{attribute}"
    buttons = (
        render_button(
            symbol, f"{action}:{offset}", data_key=key, data_name=name, title=f"{label} ({key})", aria_label=label
        )
        for name, symbol, offset, key, label in button_specs
    )
    return build_tag("span.actions", caption, buttons)


def _render_numeric_cuts(statistics: NodeStatistics, split: Split, breakdown: GainBreakdown, interactive: bool) -> Html:
    attribute, midpoint = split.attribute, float(split.test.midpoint)
    score, legend = statistics.scores[attribute], list_curve_keys(statistics)
    if score.penalty:
        legend.append(build_tag("span.key.penalty", tr("penalty")))
    if score.admissible_count < score.cut_count:
        verdict = verdicts.format_cut_verdict(statistics, attribute, midpoint, is_admissible=False)
        legend.append(build_tag("span.key.inadmissible", verdict))
    labels = tr("Pick any cut"), tr("Previous cut"), tr("Next cut")
    actions = render_cut_buttons(attribute, *labels) if interactive else None
    return join_html(
        build_tag("div.legend", legend, actions),
        render_cut_chart(statistics, attribute, split.test, interactive),
        render_split_bars(split, breakdown),
        render_note(_describe_split_rank(statistics, split, breakdown)),
    )


def list_score_headings(statistics: NodeStatistics) -> list[Text]:
    if not statistics.settings.uses_entropy:
        return [CRITERIA[statistics.settings.criterion].title, tr("Gain")]
    return [tr("Gain"), tr("Split info"), tr("Gain ratio")] if statistics.settings.uses_ratio else [tr("Gain")]


def list_cut_scores(statistics: NodeStatistics, attribute: int, cut: Cut) -> tuple[float, ...]:
    if not statistics.settings.uses_entropy:
        return statistics.compute_impurity_after(attribute, cut.gain), cut.gain
    return (cut.gain, cut.split_info, cut.ratio) if statistics.settings.uses_ratio else (cut.gain,)


def render_cuts_table(statistics: NodeStatistics, split: Split, interactive: bool = False) -> Html:
    """Render up to `_MAX_CUT_ROWS` cuts around the cut of `split`."""
    attribute, cuts = split.attribute, statistics.get_cuts(split.attribute)
    score_headings = list_score_headings(statistics)
    align = "lrr" + "r" * len(score_headings) + "l"
    selected_index = int(cuts.cut.searchsorted(split.test.cut))
    first = max(0, min(selected_index - _MAX_CUT_ROWS // 2, len(cuts) - _MAX_CUT_ROWS))
    rows = [
        render_row(
            [
                format_cut(statistics.data, attribute, cut.cut),
                *map(format_weight, (cut.left_weight, cut.right_weight)),
                *map(format_score, list_cut_scores(statistics, attribute, cut)),
                verdicts.format_cut_verdict(statistics, attribute, cut.cut, cut.is_admissible),
            ],
            align,
            toggle_class(cut.cut == split.test.cut, "selected") + toggle_class(not cut.is_admissible, "excluded"),
            f"cut:{attribute}:{float(cut.cut)!r}" if interactive else None,
        )
        for cut in cuts.take(slice(first, first + _MAX_CUT_ROWS))
    ]
    if statistics.data.attributes[attribute].is_numeric:
        head: list[Text] = [tr("Cut"), tr("Below"), tr("Above")]
    else:
        head = [tr("Value"), tr("Equal"), tr("Other")]
    head += [*score_headings, ""]
    truncation_note = None
    if len(rows) < len(cuts):
        truncation_note = render_note(tr("{listed} of the {total} candidates.", listed=len(rows), total=len(cuts)))
    optional = (4, 2, 1) if len(score_headings) > 1 else (2, 1)
    return join_html(render_table(head, rows, align, optional=optional), truncation_note)


def render_cut_panel(
    statistics: NodeStatistics, attribute: int, split: Split | None, interactive: bool = True
) -> tuple[str, Html]:
    """Return the panel's title and body."""
    column = statistics.data.attributes[attribute]
    title = tr("Where to cut {attribute}?", attribute=column.name)
    if split is None:
        return title, render_note(verdicts.describe_verdict(statistics, attribute))
    breakdown = get_breakdown(split, statistics)
    if column.is_numeric:
        return title, _render_numeric_cuts(statistics, split, breakdown, interactive)
    legend = render_class_legend(statistics.data.classes, statistics.class_weights, _LEGEND_EMS)
    bars = join_html(legend, render_split_bars(split, breakdown))
    if statistics.has_cuts(attribute):
        title = tr("Which value of {attribute}?", attribute=column.name)
        return title, join_html(bars, render_cuts_table(statistics, split, interactive))
    if statistics.settings.subsets:
        reason = tr("{attribute} has too few values to group.", attribute=column.name)
    elif any(other.is_numeric for other in statistics.data.attributes):
        reason = tr("{attribute} is nominal, so there is no cut to choose.", attribute=column.name)
    else:
        reason = tr("No attribute is numeric, so there is no cut to choose.")
    title = tr("How does {attribute} sort the classes?", attribute=column.name)
    return title, join_html(bars, render_gain_summary(breakdown), render_note(reason))


def render_best_cut_panel(statistics: NodeStatistics, attribute: int, split: Split | None) -> tuple[str, Html]:
    """Omit the other cuts, from which the rows' values could be derived."""
    if split is None or not has_alternative_tests(statistics, attribute):
        return render_cut_panel(statistics, attribute, split)
    breakdown = get_breakdown(split, statistics)
    legend = render_class_legend(statistics.data.classes, statistics.class_weights, _LEGEND_EMS)
    title = tr("The best test on {attribute}", attribute=statistics.data.attributes[attribute].name)
    is_grouped = statistics.is_grouped(attribute)
    note = render_notes(
        describe_rare_values(statistics, attribute)
        if is_grouped
        else _describe_split_rank(statistics, split, breakdown)
    )
    return title, join_html(legend, render_split_bars(split, breakdown), render_gain_summary(breakdown), note)

"""Charts of a score at every cut of a numeric attribute, or at every grouping of a nominal one."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from explorer.data.dataset import Floats
from explorer.engine.inspect.node_statistics import NodeStatistics
from explorer.engine.value_types import Cases, Cuts, SplitTest
from explorer.explain.formatting import format_cut, format_score
from explorer.explain.groupings import get_first_step_number
from explorer.explain.ranking_metric import get_impurity_name
from explorer.language import lazy, tr, trn
from explorer.render.charts.svg_parts import (
    compute_ticks,
    format_significant,
    render_grid_lines,
    render_polyline,
    render_shape,
)
from explorer.render.html.escape import Html, escape_html
from explorer.render.html.markup import build_tag, format_more_count, join_html, to_percent
from explorer.render.html.palette import NEUTRAL, get_class_colour
from explorer.render.html.text_width import measure_text, shorten_distinctly
from explorer.render.tree.case_markers import MAX_MARKED_CASES

_CUT_BINS, _MAX_MARKERS, _MAX_LANES, _LANE_BINS, _NAME_EMS = 160, 45, 4, 70, 10
_BIN_EDGES = np.linspace(0, 1, _LANE_BINS + 1)
_IDENTITY_PLACEHOLDERS = {name: f"{{{name}}}" for name in ("cut", "gain", "ratio", "after")}
_Scale = Callable[[Any], Any]  # maps a value, or an array of values, to a fraction of the width


def sample_cuts(cuts: Cuts, by_ratio: bool, required: list[float]) -> Cuts:
    """Downsample to the best cut in each of `_CUT_BINS` intervals of the axis, plus the `required` cuts."""
    if len(cuts) <= _CUT_BINS:
        return cuts
    points = cuts.cut
    starts = np.unique(points.searchsorted(np.linspace(points[0], points[-1], _CUT_BINS, endpoint=False)))
    scores = np.where(cuts.is_admissible, cuts.get_scores(by_ratio), cuts.get_scores(by_ratio) - 1e3)
    best = [start + part.argmax() for start, part in zip(starts, np.split(scores, starts[1:]), strict=True)]
    return cuts.take(np.unique([*best, *points.searchsorted(required).clip(0, len(cuts) - 1)]))


def _render_markers(name: str, xs: list[float], ys: list[float], admissible: list[bool]) -> Html:
    css = {True: f"marker {name}", False: f"marker {name} inadmissible"}
    circles = [
        f'<circle class="{css[is_admissible]}" cx="{x:.2%}" cy="{y:.2%}" r="3.5"></circle>'
        for x, y, is_admissible in zip(xs, ys, admissible, strict=True)
    ]
    return Html("".join(circles))


def _render_curves(statistics: NodeStatistics, attribute: int, cuts: Cuts, scale_x: _Scale) -> Iterator[Html]:
    score, best, settings = statistics.scores[attribute], statistics.find_best_cut(attribute), statistics.settings
    # As in the textbooks, the Gini index is plotted as the impurity after the cut, so the best is the lowest.
    main_curve = cuts.gain if settings.uses_entropy else statistics.compute_impurity_after(attribute, cuts.gain)
    curves = {"ratio": cuts.ratio, "gain": main_curve} if settings.uses_ratio else {"gain": main_curve}
    baseline, baseline_css = (
        (score.penalty, "line.penalty") if settings.uses_entropy else (score.impurity_before, "line.curve.ratio")
    )
    highest = max(*(float(scores.max()) for scores in curves.values()), baseline)
    floor = min(0, *(float(scores.min()) for scores in curves.values()))  # rare values can make a gain negative
    spread = max(highest - (floor if settings.uses_entropy else float(main_curve.min())), 1e-3)
    y_max, y_min = max(highest, spread) + 0.18 * spread, max(floor, highest - 1.25 * spread)

    def scale_y(value: Any) -> Any:
        return (y_max - value) / (y_max - y_min)

    yield from render_grid_lines(y_max, y_min=y_min)
    xs = scale_x(cuts.cut).tolist()
    for name, scores in curves.items():
        ys = scale_y(scores).tolist()
        yield render_polyline(name, xs, ys)
        if len(xs) <= _MAX_MARKERS:
            yield _render_markers(name, xs, ys, cuts.is_admissible.tolist())
    if baseline:
        y = to_percent(scale_y(baseline))
        yield build_tag(baseline_css, x1=0, x2="100%", y1=y, y2=y)
    is_best = (cuts.cut == best) & cuts.is_admissible
    for height in curves["ratio" if statistics.is_cut_by_ratio(attribute) else "gain"][is_best].tolist():
        best_x, best_y = to_percent(scale_x(best)), to_percent(scale_y(height))
        yield build_tag("circle.best", cx=best_x, cy=best_y, r=7)
        dy = -13 if settings.uses_entropy or not y_min else 13
        yield build_tag("text.best", tr("best"), x=best_x, y=best_y, dy=dy)


def _render_inadmissible_zones(cuts: Cuts, scale_x: _Scale) -> Iterator[Html]:
    """The minimum case count only excludes cuts at the two ends of the axis."""
    points, admissible = cuts.cut, np.flatnonzero(cuts.is_admissible)
    if not len(admissible):
        yield build_tag("rect.inadmissible-zone", width="100%", height="100%")
        return
    if first := admissible[0]:
        x = scale_x(points[first - 1] / 2 + points[first] / 2)
        yield build_tag("rect.inadmissible-zone", width=to_percent(x), height="100%")
    if (last := admissible[-1]) < len(cuts) - 1:
        x = scale_x(points[last] / 2 + points[last + 1] / 2)
        yield build_tag("rect.inadmissible-zone", x=to_percent(x), width=to_percent(1 - x), height="100%")


def _render_histogram(heights: Floats, colour: str) -> Html:
    outline = np.where(heights > 0, 0.92 - 0.84 * heights, 1).repeat(2).tolist()
    return render_shape("polygon", _BIN_EDGES.repeat(2).tolist(), [1, *outline, 1], colour)


def _render_dots(xs: Floats, cases: Cases, colour: str, max_weight: float) -> Html:
    """Render a dot for each row, with area proportional to weight and equal values stacked."""
    stacks = defaultdict(list)
    for x, row, weight in zip(xs.tolist(), cases.rows.tolist(), cases.weights.tolist(), strict=True):
        stacks[x].append((row, weight))
    dots = []
    for x, stack in sorted(stacks.items()):
        middle, spacing = (len(stack) - 1) / 2, min(0.3, 0.7 / len(stack))
        for level, (row, weight) in enumerate(stack):
            y = 0.5 + (level - middle) * spacing
            radius = f"{max(2.2, 5.5 * math.sqrt(weight / max_weight)):.3g}"
            geometry = f'cx="{x:.2%}" cy="{y:.2%}" r="{radius}"'
            dots.append(f'<circle class="case" data-row="{row}" {geometry} fill="{colour}"></circle>')
    return Html("".join(dots))


def _render_class_lanes(statistics: NodeStatistics, xs: Floats, known: Cases) -> Iterator[Html]:
    """Render a lane for each class: its cases as dots, or as a histogram if there are over `MAX_MARKED_CASES`."""
    labels, weights = statistics.data.y[known.rows], known.weights
    classes, class_weights = statistics.data.classes, statistics.class_weights
    present = [label for label in np.argsort(-class_weights, kind="stable").tolist() if class_weights[label]]
    named = sorted(present if len(present) <= _MAX_LANES + 1 else present[:_MAX_LANES])
    names = shorten_distinctly([classes[label] for label in named], _NAME_EMS)
    lanes = [
        (name, get_class_colour(classes, label), labels == label) for name, label in zip(names, named, strict=True)
    ]
    if len(named) < len(present):
        lanes.append((format_more_count(len(present) - len(named)), NEUTRAL, ~np.isin(labels, named)))
    if len(known) > MAX_MARKED_CASES:
        bins = _BIN_EDGES.searchsorted(xs, "right") - 1
        heights = np.array([np.bincount(bins[mask], weights[mask], _LANE_BINS) for *_, mask in lanes], float)
        plots = [
            _render_histogram(lane_heights, colour)
            for lane_heights, (_, colour, _) in zip(heights / heights.max(), lanes, strict=True)
        ]
    else:
        max_weight = float(statistics.data.weights.max())
        plots = [_render_dots(xs[mask], known.take(mask), colour, max_weight) for _, colour, mask in lanes]
    for (name, *_), plot in zip(lanes, plots, strict=True):
        yield build_tag("svg.lane", build_tag("text.axis.end", build_tag("title", name), name, x=-8, y="50%"), plot)


def _render_click_targets(
    statistics: NodeStatistics, attribute: int, cuts: Cuts, scale_x: _Scale, label_offset: int = 0
) -> Html:
    """Render a strip for each cut, so that a click anywhere selects the nearest. Its label is cut + `label_offset`."""
    xs = scale_x(cuts.cut)
    edges = [0, *((xs[1:] + xs[:-1]) / 2).tolist(), 1]
    settings = statistics.settings
    # Translated and escaped once for all strips, whose placeholders are only numbers.
    message = lazy("{cut}: gain {gain}, gain ratio {ratio}") if settings.uses_ratio else lazy("{cut}: gain {gain}")
    if not settings.uses_entropy:
        message = lazy("{cut}: {impurity} {after}, gain {gain}", impurity=get_impurity_name(settings))
    tooltip = str(message.fill(**_IDENTITY_PLACEHOLDERS))
    inadmissible_tooltip = trn(
        "{scores} (not allowed: a side has under {count} case)",
        "{scores} (not allowed: a side has under {count} cases)",
        statistics.scores[attribute].min_weight,
        scores=tooltip,
    )
    templates, strips = {True: escape_html(tooltip), False: escape_html(inadmissible_tooltip)}, []
    impurities = statistics.compute_impurity_after(attribute, cuts.gain).tolist()
    for cut, after, left, right in zip(cuts, impurities, edges, edges[1:], strict=False):
        title = templates[cut.is_admissible].format(
            cut=format_significant(cut.cut + label_offset, 7),
            gain=format_score(cut.gain),
            ratio=format_score(cut.ratio),
            after=format_score(after),
        )
        strips.append(
            f'<rect class="target" x="{left:.2%}" width="{right - left:.2%}" height="100%" '
            f'data-pick="cut:{attribute}:{cut.cut!r}"><title>{title}</title></rect>'
        )
    return Html("".join(strips))


def _render_threshold(statistics: NodeStatistics, attribute: int, threshold: float, scale_x: _Scale) -> Html:
    x = to_percent(max(0, scale_x(threshold)))
    label = tr("threshold {threshold}", threshold=format_cut(statistics.data, attribute, threshold))
    line = build_tag("line.final-threshold", x1=x, x2=x, y1=0, y2="100%")
    return join_html(line, build_tag("text.threshold", label, x=x, y=8, dx=-5))


def _create_scale(low: float, high: float) -> _Scale:
    half_span = (high / 2 - low / 2) or 1.0
    return lambda value: 0.025 + 0.95 * (value / 2 - low / 2) / half_span


def _render_axis(ticks: list[float], scale_x: _Scale) -> Html:
    labels = (
        build_tag("text.axis", format_significant(tick, 10), x=to_percent(scale_x(tick)), y="60%") for tick in ticks
    )
    return build_tag("svg.ticks", labels)


def render_grouping_chart(statistics: NodeStatistics, attribute: int, selected: int | None, interactive: bool) -> Html:
    """Render the score at each step of the search for subsets. `selected` is a step's index."""
    steps, first_number = statistics.get_cuts(attribute), get_first_step_number(statistics.settings)
    last_number, scale_x = first_number + len(steps) - 1, _create_scale(0, len(steps) - 1)
    required = [statistics.find_best_cut(attribute), selected or 0]
    sample, x = sample_cuts(steps, statistics.settings.by_ratio, required), to_percent(scale_x(selected or 0))
    overlay = join_html(
        None if selected is None else build_tag("line.picked", x1=x, x2=x, y1=0, y2="100%"),
        _render_click_targets(statistics, attribute, sample, scale_x, first_number) if interactive else None,
    )
    ticks = [tick for tick in compute_ticks(first_number, last_number, 8) if tick % 1 == 0]
    layers = (
        build_tag("svg.plot", _render_curves(statistics, attribute, sample, scale_x)),
        _render_axis(ticks, _create_scale(first_number, last_number)),
        build_tag("svg.overlay", overlay),
    )
    name = statistics.data.attributes[attribute].name
    description = tr("The score of each grouping of {attribute}", attribute=name)
    return build_tag("div.chart.groupings", layers, role="img", aria_label=description)


def render_cut_chart(
    statistics: NodeStatistics, attribute: int, test: SplitTest | None, interactive: bool = True
) -> Html:
    """If `test` is None, render only the number line: the scores would reveal a quiz answer."""
    values = statistics.data.x[attribute, statistics.cases.rows]
    known, values = statistics.cases.take(~np.isnan(values)), values[~np.isnan(values)]
    low, high = float(values.min()), float(values.max())
    scale_x, name = _create_scale(low, high), statistics.data.attributes[attribute].name
    axis = _render_axis(compute_ticks(low, high, 8), scale_x)
    number_line = join_html(_render_class_lanes(statistics, scale_x(values), known), axis)
    style = f"--names:{min(_NAME_EMS, max(3, *map(measure_text, statistics.data.classes))) * 0.9 + 0.8:.1f}em"
    if test is None:
        description = tr("The cases along {attribute}, by class", attribute=name)
        return build_tag("div.chart.compact-chart", number_line, style=style, role="img", aria_label=description)

    midpoint, threshold = float(test.midpoint), float(test.threshold)
    best, all_cuts = statistics.find_best_cut(attribute), statistics.get_cuts(attribute)
    cuts, x = sample_cuts(all_cuts, statistics.settings.cut_by_ratio, [best, midpoint]), to_percent(scale_x(midpoint))
    is_threshold_apart = scale_x(midpoint) - scale_x(max(threshold, low)) > 0.02
    overlay = join_html(
        _render_threshold(statistics, attribute, threshold, scale_x) if is_threshold_apart else None,
        build_tag("line.picked", x1=x, x2=x, y1=0, y2="100%"),
        _render_click_targets(statistics, attribute, cuts, scale_x) if interactive else None,
    )
    description = trn(
        "The score at {count} cut of {attribute}, above the cases by class. The best cut is {best}.",
        "The scores at {count} cuts of {attribute}, above the cases by class. The best cut is {best}.",
        len(all_cuts),
        attribute=name,
        best=format_cut(statistics.data, attribute, best),
    )
    zones, curves = _render_inadmissible_zones(all_cuts, scale_x), _render_curves(statistics, attribute, cuts, scale_x)
    layers = build_tag("svg.plot", zones, curves), number_line, build_tag("svg.overlay", overlay)
    return build_tag("div.chart", layers, style=style, role="img", aria_label=description)

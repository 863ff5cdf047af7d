"""Cost-complexity pruning's sequence of trees: size and error against α."""

from collections.abc import Iterator

import numpy as np

from explorer.engine.prune.result import PruningResult, PruningStage
from explorer.explain.formatting import format_rate
from explorer.language import format_number, join_sentences, tr, trn
from explorer.render.charts.svg_parts import format_significant, render_grid_lines, render_polyline
from explorer.render.html.escape import Html
from explorer.render.html.markup import build_tag, join_html, render_note, to_percent, toggle_class

_MAX_STAGES, _MAX_LABELS = 40, 6


def _render_click_target(stage: PruningStage, total_weight: float, left: float, width: float) -> Html:
    tooltip = trn(
        "From α = {alpha}: {count} leaf with cases, training error {rate}",
        "From α = {alpha}: {count} leaves with cases, training error {rate}",
        stage.leaf_count,
        alpha=format_significant(stage.alpha, 3),
        rate=format_rate(stage.errors / total_weight),
    )
    title, x, action = build_tag("title", tooltip), to_percent(left), f"alpha:{stage.alpha!r}"
    return build_tag("rect.target", title, x=x, width=to_percent(width), height="100%", data_pick=action)


def render_stages_chart(pruning: PruningResult, alpha: float | None = None, interactive: bool = True) -> Html:
    """Highlight the stage that applies at `alpha`. Stages are evenly spaced, because α grows in uneven jumps."""
    all_stages, total_weight, chosen_alpha = pruning.stages, pruning.before.weight[0], pruning.alpha or 0.0
    active_index = sum(stage.alpha <= (chosen_alpha if alpha is None else alpha) + 1e-12 for stage in all_stages) - 1
    indices = sorted({*np.linspace(0, len(all_stages) - 1, _MAX_STAGES).astype(int).tolist(), active_index})
    stages, width = [all_stages[index] for index in indices], 1 / len(indices)
    xs = [(i + 0.5) * width for i in range(len(stages))]
    curves = {"gain": [stage.errors / total_weight for stage in stages]}
    if has_cv_errors := not np.isnan(stages[0].cv_error_rate):
        curves["ratio"] = [stage.cv_error_rate for stage in stages]
    y_max = 1.1 * max(max(map(max, curves.values())), 0.01)
    labelled = range(0, len(stages), -(-len(stages) // _MAX_LABELS))
    active_column = indices.index(active_index)

    def render_size_bars() -> Iterator[Html]:
        yield build_tag("text.axis.end", tr("leaves"), x=-8, y="60%")
        for i, stage in enumerate(stages):
            height = 0.6 * stage.leaf_count / stages[0].leaf_count
            bar = f"rect.size{toggle_class(i == active_column, 'on')}"
            left, top = to_percent(xs[i] - 0.4 * width), to_percent(1 - height)
            yield build_tag(bar, x=left, y=top, width=to_percent(0.8 * width), height=to_percent(height))
            if i == active_column or len(stages) < 15 or (i in labelled and not -2 < i - active_column < 4):
                label = f"text.axis{toggle_class(i == active_column, 'chosen')}"
                yield build_tag(label, format_number(stage.leaf_count), x=to_percent(xs[i]), y=top, dy="-.6em")

    x = to_percent(xs[active_column])
    active_line = build_tag("line.picked", x1=x, x2=x, y1=0, y2="100%")
    lines = (render_polyline(name, xs, [1 - rate / y_max for rate in rates]) for name, rates in curves.items())
    axis = (
        build_tag("text.axis", format_significant(stages[i].alpha, 2), x=to_percent(xs[i]), y="60%") for i in labelled
    )
    targets = (_render_click_target(stage, total_weight, i * width, width) for i, stage in enumerate(stages))
    alpha_text = format_significant(chosen_alpha, 3)
    if has_cv_errors:
        caption = tr("α = {alpha}: chosen by the one-standard-error rule.", alpha=alpha_text)
    else:
        caption = tr("α = {alpha}: as set.", alpha=alpha_text)
    description = trn(
        "As α grows, the tree shrinks from {count} leaf with cases to {fewest}.",
        "As α grows, the tree shrinks from {count} leaves with cases to {fewest}.",
        stages[0].leaf_count,
        fewest=stages[-1].leaf_count,
    )
    return join_html(
        build_tag(
            "div.legend",
            build_tag("span.key.gain", tr("training error")),
            build_tag("span.key.ratio", tr("cross-validated")) if has_cv_errors else None,
            build_tag("span.key.counted", tr("leaves with cases")),
        ),
        build_tag(
            "div.chart.stages",
            build_tag("svg.plot", render_grid_lines(y_max, lambda rate: f"{rate:.0%}"), lines),
            build_tag("svg.lane", render_size_bars()),
            build_tag("svg.ticks", build_tag("text.axis.end", "α", x=-8, y="60%"), axis),
            build_tag("svg.overlay", active_line, targets if interactive else None),
            role="img",
            aria_label=description,
        ),
        render_note(join_sentences(caption, tr("Click to choose another.") if interactive else None)),
    )

"""One class's ROC curve."""

from explorer.evaluate.probabilities import RocCurve
from explorer.explain.formatting import format_percent, format_score
from explorer.language import tr
from explorer.render.charts.svg_parts import compute_ticks, render_grid_lines, render_polyline
from explorer.render.html.escape import Html
from explorer.render.html.image_buttons import render_picture_caption
from explorer.render.html.markup import build_tag, join_html, render_note, to_percent

_MAX_SEGMENTS = 300


def render_roc_chart(curve: RocCurve, class_name: str) -> Html:
    x, y = curve.simplify(_MAX_SEGMENTS)
    lines = render_polyline("ratio", [0, 1], [1, 0]), render_polyline("gain", x.tolist(), (1 - y).tolist())
    axis = (
        build_tag("text.axis", format_percent(tick), x=to_percent(tick), y="60%") for tick in compute_ticks(0, 1, 5)
    )
    description = tr("Area under the curve (AUC): {area}. Guessing (dashed) gives 0.5.", area=format_score(curve.area))
    return join_html(
        build_tag(
            "div.roc",
            build_tag("span.secondary", tr("True positive rate ({label})", label=class_name)),
            build_tag(
                "div.chart",
                build_tag("svg.plot", render_grid_lines(1, format_percent), lines),
                build_tag("svg.ticks", axis),
                role="img",
                aria_label=description,
            ),
            build_tag("span.secondary.r", tr("False positive rate")),
        ),
        render_note(description),
        render_picture_caption(
            build_tag("span.key.gain", tr("AUC {area}", area=format_score(curve.area))),
            build_tag("span.key.ratio", tr("guessing")),
        ),
    )

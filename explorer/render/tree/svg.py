"""Boxes as inline SVG, with their states as CSS classes.

A tree has hundreds of elements, so they are f-strings, which is several times as fast as `build_tag`. All text goes
through `escape_html`.
"""

import math
from collections.abc import Sequence
from functools import partial

from explorer.language import Text
from explorer.render.html.escape import Html, escape_html
from explorer.render.html.markup import build_tag, format_class_counts
from explorer.render.html.palette import get_class_colour
from explorer.render.html.text_width import measure_text, shorten_text
from explorer.render.tree.boxes import Box
from explorer.render.tree.case_markers import CaseMarkers, EdgeFlows, EdgeFraction, Point, render_disc, render_marker
from explorer.render.tree.layout import (
    BAR_HEIGHT,
    BOX_HEIGHT,
    EDGE_LABEL_HEIGHT,
    EDGE_LINE_HEIGHT,
    TreeLayout,
    compute_layout,
)

_MIN_STROKE, _MAX_STROKE, _MAX_FLOW_WIDTH = 1.2, 11, 18
_MAX_STRIPES, _FRACTION_FONT_SIZE = 5, 15


def _format_css_classes(name: str, box: Box) -> str:
    return " ".join([name, *sorted(box.states)])


def _compute_endpoints(box: Box, layout: TreeLayout) -> tuple[Point, Point]:
    x1, y1 = layout.anchors[box.source if box.source is not None else box.parent or 0]
    x2, y2 = layout.anchors[box.node]
    y2 -= layout.number_height + (0 if "not-grown" in box.states else layout.label_heights[box.node])
    return (x1, y1 + BOX_HEIGHT - 2), (x2, y2)


def _format_tail(box: Box, layout: TreeLayout, x: float, y: float) -> str:
    """Continue an edge from (`x`, `y`) down to its label, if that is shorter than another label on its level."""
    length = layout.label_heights[box.node] - EDGE_LABEL_HEIGHT - (len(box.edge_lines) - 1) * EDGE_LINE_HEIGHT
    return f"L{x:.1f} {y + length:.0f}" if length and "not-grown" not in box.states else ""


def _format_curve(start: Point, end: Point, offset: float = 0) -> str:
    """Return the path command for a Bézier curve, without the initial move to `start`."""
    (x1, _), (x2, y2), middle = start, end, (start[1] + end[1]) / 2
    y_offset = offset if x2 < x1 - 1 else -offset if x2 > x1 + 1 else 0  # keeps stripes side by side on a slope
    x1, x2 = x1 + offset, x2 + offset
    return f"C{x1:.1f} {middle + 6 + y_offset:.1f} {x2:.1f} {middle - 6 + y_offset:.1f} {x2:.1f} {y2:.0f}"


def _render_edge(box: Box, layout: TreeLayout, total: float) -> str:
    start, end = _compute_endpoints(box, layout)
    width = _MIN_STROKE + (_MAX_STROKE - _MIN_STROKE) * sum(box.class_weights.tolist()) / total
    curve = f"M{start[0]:.1f} {start[1]:.0f}{_format_curve(start, end)}{_format_tail(box, layout, *end)}"
    return f'<path class="{_format_css_classes("edge", box)}" d="{curve}" stroke-width="{width:.2f}"></path>'


def _render_flow_edge(box: Box, layout: TreeLayout, total: float, classes: Sequence[str]) -> str:
    weights = box.class_weights.tolist()
    if "not-grown" in box.states or not sum(weights):
        return _render_edge(box, layout, total)
    start, end = _compute_endpoints(box, layout)
    width = _MIN_STROKE + (_MAX_FLOW_WIDTH - _MIN_STROKE) * math.sqrt(sum(weights) / total)
    largest = sorted(sorted(range(len(weights)), key=lambda label: -weights[label])[:_MAX_STRIPES])
    offset, scale, stripes = -width / 2, width / sum(weights[label] for label in largest), ""
    for label in (label for label in largest if weights[label]):
        thickness = scale * weights[label]
        curve = _format_curve(start, end, offset + thickness / 2)
        curve += _format_tail(box, layout, end[0] + offset + thickness / 2, end[1])
        path = f"M{start[0] + offset + thickness / 2:.1f} {start[1]:.0f}{curve}"
        colour = get_class_colour(classes, label)
        stripes += f'<path d="{path}" stroke="{colour}" stroke-width="{thickness:.2f}"></path>'
        offset += thickness
    return f'<g class="{_format_css_classes("flow-path", box)}">{stripes}</g>'


def _render_edge_fraction(box: Box, layout: TreeLayout, fraction: EdgeFraction) -> str:
    """Render, on an edge, the fraction of each case with a missing value that goes down it."""
    (_, y1), (x, y2) = _compute_endpoints(box, layout)
    width = measure_text(fraction.text) * _FRACTION_FONT_SIZE + 30
    y = y2 - min(11, (y2 - y1) / 2)
    return (
        f'<g class="share" transform="translate({x - width / 2 + 12:.0f} {y:.0f})">'
        f'<rect x="-12" y="-11" width="{width:.0f}" height="22" rx="11"></rect>{render_disc(fraction.marker, 8)}'
        f'<text x="12" y="5">{escape_html(fraction.text)}</text></g>'
    )


def _locate_marker(markers: CaseMarkers, layout: TreeLayout, node: int, index: int) -> Point:
    x, y = layout.anchors[node]
    dx, dy = markers.compute_offset(index, markers.capacities[node], layout.box_widths[node])
    return x + dx, y + BOX_HEIGHT - BAR_HEIGHT + dy


def _render_markers(markers: CaseMarkers, boxes: list[Box], layout: TreeLayout) -> str:
    box_by_node, parts = {box.node: box for box in boxes}, []
    for node, node_markers in markers.by_node.items():
        path = [box_by_node[node]]
        while markers.from_root and path[0].parent:
            path.insert(0, box_by_node[path[0].parent])
        edges = [_compute_endpoints(box, layout) for box in path if box.parent is not None]
        curves = "".join(f"L{start[0]:.0f} {start[1]:.0f}{_format_curve(start, end)}" for start, end in edges)
        for index, marker in enumerate(node_markers):
            position, route = _locate_marker(markers, layout, node, index), ""
            if marker.source_index is not None and edges:
                x, y = _locate_marker(markers, layout, path[0].parent or 0, marker.source_index)
                route = f"M{x:.0f} {y:.0f}{curves}L{position[0]:.1f} {position[1]:.1f}"
            parts.append(render_marker(marker, markers.radius, position, route))
    return "".join(parts)


def _render_class_bar(box: Box, classes: Sequence[str], width: float) -> str:
    weights = box.class_weights.tolist()
    left, total, parts = -width / 2, sum(weights), ""
    for label, weight in enumerate(weights):
        if weight:
            length = width * weight / total
            parts += (
                f'<rect class="part" x="{left:.2f}" y="{BOX_HEIGHT - 10}" width="{length:.2f}" height="5" '
                f'fill="{get_class_colour(classes, label)}"></rect>'
            )
            left += length
    return parts


def _render_badge(text: str, height: float) -> str:
    width = measure_text(text) * 12.5 + 12
    return (
        f'<g class="badge"><rect x="{-width / 2:.2f}" y="{height - 3}" width="{width:.2f}" height="16" rx="8">'
        f'</rect><text y="{height + 9.5}">{escape_html(text)}</text></g>'
    )


def _render_opening_tag(box: Box, classes: Sequence[str], x: float, y: float) -> str:
    css, colour = _format_css_classes("node", box), ""
    if box.label is not None:
        css += " leaf"
        colour = f' style="--class:{get_class_colour(classes, box.label)}"'
    action = "" if box.action is None else f' data-pick="{escape_html(box.action)}"'
    identity = "" if box.identity is None else f' data-identity="{box.identity}"'
    return (
        f'<g class="{css}" transform="translate({round(x)} {round(y)})"{colour}{action} '
        f'data-node="{box.node}" data-parent="{box.parent}"{identity}>'
    )


def _render_node(box: Box, layout: TreeLayout, classes: Sequence[str], tray_height: int) -> str:
    """A nonzero `tray_height` replaces the class bar with a tray."""
    x, y = layout.anchors[box.node]
    width = layout.box_widths[box.node]
    height = BOX_HEIGHT - BAR_HEIGHT + tray_height if tray_height else BOX_HEIGHT
    top = -layout.number_height
    size = f'width="{width}" height="{height - top}"'
    if "not-grown" in box.states:
        return f'<rect class="outline" x="{x - width / 2:.2f}" y="{y + top:.2f}" {size} rx="5"></rect>'
    counts = format_class_counts(classes, box.class_weights) if box.counts is None else box.counts
    tooltip = ": ".join(filter(None, (box.edge, box.title, counts)))
    condition = "".join(
        f'<text class="condition" y="{top - 6 + index * EDGE_LINE_HEIGHT}">{escape_html(line)}</text>'
        for index, line in enumerate(box.edge_lines, 1 - len(box.edge_lines))
        if line
    )
    number = f'<text class="node-number" y="1">{box.number}</text>' if box.number else ""
    box_y = f' y="{top}"' if top else ""
    bar = "" if tray_height else _render_class_bar(box, classes, width - 18)
    return (
        f"{_render_opening_tag(box, classes, x, y)}<title>{escape_html(tooltip)}</title>{condition}"
        f'<rect class="box" x="{-width / 2}"{box_y} {size} rx="{5 if box.label is None else 13}"></rect>{number}'
        f'<text class="title" y="18">{escape_html(shorten_text(box.title))}</text>'
        f'<text class="detail" y="33">{escape_html(box.detail)}</text>'
        f"{bar}{_render_badge(box.badge, height) if box.badge else ''}</g>"
    )


def render_tree_svg(
    boxes: list[Box], classes: Sequence[str], description: Text, cases: CaseMarkers | EdgeFlows | None = None
) -> Html:
    """A "hidden" box keeps its position but is not drawn, and a "not-grown" box is only an outline."""
    markers = cases if isinstance(cases, CaseMarkers) else None
    layout, total = compute_layout(boxes, markers), float(boxes[0].class_weights.sum()) or 1.0
    trays = dict.fromkeys(markers.by_node, markers.tray_height) if markers else {}
    fractions = cases.fractions if cases is not None else {}
    render_edge = partial(_render_flow_edge, classes=classes) if isinstance(cases, EdgeFlows) else _render_edge
    visible = [box for box in boxes if "hidden" not in box.states]
    edges = [box for box in visible[1:] if "rootless" not in box.states]
    edges.sort(key=lambda box: "highlighted" in box.states)
    parts = [render_edge(box, layout, total) for box in edges]
    parts += [_render_node(box, layout, classes, trays.get(box.node, 0)) for box in visible]
    parts += [_render_edge_fraction(box, layout, fractions[box.node]) for box in edges if box.node in fractions]
    if markers:
        parts.append(_render_markers(markers, boxes, layout))
    return build_tag(
        "svg.tree",
        Html("".join(parts)),
        viewBox=f"0 0 {layout.width:.0f} {layout.height:.0f}",
        width=round(layout.width),
        height=round(layout.height),
        data_layout=layout.key,
        role="img",
        aria_label=description,
    )

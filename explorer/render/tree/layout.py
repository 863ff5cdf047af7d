"""Box positions. Graphviz receives only sizes, so a cached layout is reusable and contains no user text."""

import json
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

from explorer.render.html.text_width import measure_shortened, measure_text
from explorer.render.tree.boxes import Box
from explorer.render.tree.case_markers import CaseMarkers
from explorer.render.tree.graphviz_runner import run_graphviz

TITLE_SIZE, DETAIL_SIZE, EDGE_SIZE, _NUMBER_SIZE = 16, 13.5, 15, 13
BOX_HEIGHT, EDGE_LABEL_HEIGHT, EDGE_LINE_HEIGHT = 48, 22, 17
_NUMBER_HEIGHT = 14
BAR_HEIGHT = 10  # at the bottom of a box; a tray replaces it
_PADDING, _MIN_WIDTH, _MARGIN, _POINTS_PER_INCH = 18, 54, 14, 72


class TreeLayout(NamedTuple):
    anchors: dict[int, tuple[float, float]]  # the middle of each box's top edge
    box_widths: dict[int, int]
    width: float
    height: float
    key: str  # equal for layouts with the same positions
    number_height: int  # how far each box extends above its anchor, for the node number
    label_heights: dict[int, int]  # above each box, of the tallest edge label on its level


def compute_box_width(box: Box) -> int:
    title = max(map(measure_shortened, (box.title, *box.reserved_titles))) * TITLE_SIZE + _PADDING
    detail = measure_text(box.reserved_detail or box.detail) * DETAIL_SIZE + 2
    number = measure_text(box.number) * _NUMBER_SIZE + _PADDING
    return round(max(_MIN_WIDTH, title, detail, number))


@lru_cache(maxsize=256)
def _compute_centres(cells: tuple[tuple[int, int], ...]) -> list[tuple[float, float]]:
    """Return the centres of `cells`, each given as (parent index, width)."""
    height = (BOX_HEIGHT + EDGE_LABEL_HEIGHT) / _POINTS_PER_INCH
    lines = ["graph[ordering=out nodesep=.16 ranksep=.34 splines=none]"]
    lines.append(f'node[shape=box fixedsize=true label="" height={height}]')
    for index, (parent, width) in enumerate(cells):
        lines.append(f"{index}[width={width / _POINTS_PER_INCH}]" + (f" {parent}->{index}" if index else ""))
    output = json.loads(run_graphviz("digraph{" + "\n".join(lines) + "}", "json0"))
    points = [node["pos"].split(",") for node in output["objects"]]
    return [(float(x), -float(y)) for x, y in points]


def compute_layout(boxes: list[Box], markers: CaseMarkers | None = None) -> TreeLayout:
    """With `markers`, each box is enlarged to fit its tray."""
    indices = {box.node: index for index, box in enumerate(boxes)}
    widths = {
        box.node: max(compute_box_width(box), markers.compute_tray_width(box.node) if markers else 0) for box in boxes
    }
    edge_lines = {box.node: box.reserved_edge_lines or box.edge_lines for box in boxes}
    edge_lines |= {box.node: (*box.reserved_edge_lines, *box.group.lines) for box in boxes if box.group}  # if raised
    edge_widths = {node: round(max(map(measure_text, lines)) * EDGE_SIZE) for node, lines in edge_lines.items()}
    cells = tuple(
        (-1 if box.parent is None else indices[box.parent], max(widths[box.node], edge_widths[box.node]))
        for box in boxes
    )
    points = _compute_centres(cells)
    left = min(x - width / 2 for (x, _), (_, width) in zip(points, cells, strict=True)) - _MARGIN
    right = max(x + width / 2 for (x, _), (_, width) in zip(points, cells, strict=True)) + _MARGIN
    top = points[0][1] - _MARGIN
    levels = {y: level for level, y in enumerate(sorted({y for _, y in points}))}
    tray_height = markers.tray_height - BAR_HEIGHT if markers else 0
    number_height = _NUMBER_HEIGHT if boxes[0].number else 0
    wrap_heights = [0] * len(levels)  # of the edge labels' lines after the first, by level
    box_levels = {box.node: levels[y] for box, (_, y) in zip(boxes, points, strict=True)}
    for box in boxes:
        level, line_count = box_levels[box.node], max(len(box.reserved_edge_lines), len(box.edge_lines))
        wrap_heights[level] = max(wrap_heights[level], (line_count - 1) * EDGE_LINE_HEIGHT)
    offsets = tuple(accumulate(wrap_heights))
    anchors = {
        box.node: (x - left, y - top + number_height + (tray_height + number_height) * levels[y] + offsets[levels[y]])
        for box, (x, y) in zip(boxes, points, strict=True)
    }
    height = max(y for _, y in anchors.values()) + BOX_HEIGHT + tray_height + _MARGIN
    key = str(hash(cells) + number_height + sum(offsets))
    label_heights = {node: EDGE_LABEL_HEIGHT + wrap_heights[level] for node, level in box_levels.items()}
    return TreeLayout(anchors, widths, right - left, height, key, number_height, label_heights)

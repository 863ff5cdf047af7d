"""Case markers: discs in a node's tray (a grid at the bottom of its box), animated along edges."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from explorer.render.html.escape import escape_html

MAX_MARKED_CASES = 200
_PADDING, _MIN_SCALE = 5, 0.27
# Maximum case count -> (marker radius, rows in a tray).
_SIZES = {1: (11.0, 1), 24: (8.0, 2), 60: (4.6, 3), MAX_MARKED_CASES: (2.7, 6)}

Point = tuple[float, float]


class CaseMarker(NamedTuple):
    row: int
    colour: str
    fraction: float  # of the case's full weight
    tooltip: str
    start_turn: float = 0.0  # start angle of a fractional case's sector, in turns, so that its sectors fit together
    source_index: int | None = None  # index in the tray of the node that it has just left
    is_split: bool = False  # divided among branches at this step
    scale: float = 1.0  # radius relative to that of the heaviest row


class EdgeFraction(NamedTuple):
    """The fraction of each case with a missing value that goes down an edge."""

    text: str
    marker: CaseMarker


class EdgeFlows(NamedTuple):
    """Replaces markers when there are too many cases: each edge has a stripe for each class."""

    fractions: Mapping[int, EdgeFraction]


@dataclass
class CaseMarkers:
    case_count: int  # in the whole tree
    capacities: Mapping[int, int]  # maximum marker count of each node, so that its box never changes size
    by_node: Mapping[int, Sequence[CaseMarker]]
    fractions: Mapping[int, EdgeFraction] = field(default_factory=dict)  # by the edge's child node
    from_root: bool = False  # animate from the root instead of from the parent

    def __post_init__(self) -> None:
        self.radius, self.row_count = next(size for max_cases, size in _SIZES.items() if self.case_count <= max_cases)
        self.pitch = 2.3 * self.radius
        self.tray_height = round(self.row_count * self.pitch + _PADDING)

    def compute_tray_width(self, node: int) -> int:
        return round(math.ceil(self.capacities.get(node, 0) / self.row_count) * self.pitch + 2 * _PADDING + 6)

    def compute_offset(self, index: int, count: int, width: float) -> Point:
        """Return the position of marker `index` of `count`, relative to the centre of the tray's top edge."""
        column_count = max(1, min(count, int((width - 2 * _PADDING) / self.pitch)))
        row_count = math.ceil(count / column_count)
        column_count = math.ceil(count / row_count)
        row, column = divmod(index, column_count)
        x = (column - (column_count - 1) / 2) * self.pitch
        return x, (row + 0.5 + (self.row_count - row_count) / 2) * self.pitch


def compute_marker_scale(weight: float, max_weight: float) -> float:
    """Return a radius factor that makes area proportional to `weight`, but at least `_MIN_SCALE`."""
    return max(_MIN_SCALE, math.sqrt(weight / max_weight))


def render_disc(marker: CaseMarker, radius: float) -> str:
    """Render a disc centred on the origin, or a sector for a fractional case."""
    if marker.fraction > 0.999:
        return f'<circle r="{radius}" fill="{marker.colour}"></circle>'
    angles = (2 * math.pi * turn for turn in (marker.start_turn, marker.start_turn + max(marker.fraction, 0.02)))
    start, end = (f"{radius * math.sin(angle):.2f} {-radius * math.cos(angle):.2f}" for angle in angles)
    sector = f"M0 0L{start}A{radius} {radius} 0 {int(marker.fraction > 0.5)} 1 {end}z"
    return f'<circle class="remainder" r="{radius}"></circle><path d="{sector}" fill="{marker.colour}"></path>'


def render_marker(marker: CaseMarker, radius: float, position: Point, route: str = "") -> str:
    """The browser animates the marker along `route`, an SVG path that ends at `position`."""
    route_attribute = f' data-route="{route}"' if route else ""
    opening = f'<g class="case-marker{" fractional" * marker.is_split}" data-row="{marker.row}"{route_attribute}'
    content = f"<title>{escape_html(marker.tooltip)}</title>{render_disc(marker, round(radius * marker.scale, 2))}"
    return f'{opening} transform="translate({position[0]:.1f} {position[1]:.1f})">{content}</g>'

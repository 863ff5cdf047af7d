"""The layout that plotly figures share, and the figure of decision regions."""

import numpy as np
import plotly.graph_objects as go

from explorer.data.dataset import Dataset
from explorer.evaluate.regions import DecisionRegions
from explorer.language import get_language, tr
from explorer.render.html.escape import escape_plotly
from explorer.render.html.palette import NEUTRAL, get_class_colour
from explorer.render.html.text_width import shorten_text

_SYMBOLS = ("circle", "square", "diamond", "triangle-up", "cross", "x", "triangle-down", "star", "pentagon")


def build_figure(traces: list[object], x_title: str, y_title: str) -> go.Figure:
    def build_axis(title: str) -> dict[str, object]:
        return {
            "title": {"text": escape_plotly(shorten_text(title, 30)), "font": {"size": 16}},
            "tickfont": {"size": 15},
            "zeroline": False,
        }

    layout = {
        "xaxis": build_axis(x_title),
        "yaxis": build_axis(y_title),
        # Anchored to the container, or it can cover the plot after a window resize.
        "legend": {"font": {"size": 15}, "orientation": "h", "yref": "container", "yanchor": "top", "y": 1},
        "margin": {"l": 10, "r": 10, "t": 10, "b": 10},
        "separators": ".,".translate(get_language().separators),
    }
    return go.Figure(traces, layout)


def _build_boundary(regions: DecisionRegions) -> go.Scatter:
    """Build a line segment between each pair of adjacent cells that differ in class."""
    x, y, labels = regions.x_edges, regions.y_edges, regions.labels
    vertical = [((x[i + 1], x[i + 1]), (y[j], y[j + 1])) for j, i in np.argwhere(labels[:, 1:] != labels[:, :-1])]
    horizontal = [((x[i], x[i + 1]), (y[j + 1], y[j + 1])) for j, i in np.argwhere(labels[1:] != labels[:-1])]
    xs, ys = (np.array([(*segment[axis], np.nan) for segment in vertical + horizontal]).ravel() for axis in (0, 1))
    return go.Scatter(x=xs, y=ys, mode="lines", line={"color": NEUTRAL, "width": 2}, showlegend=False, hoverinfo="skip")


def build_regions_chart(data: Dataset, x_attribute: int, y_attribute: int, regions: DecisionRegions) -> go.Figure:
    class_count = len(data.classes)
    colours = [get_class_colour(data.classes, label) for label in range(class_count)]
    scale = [[(label + edge) / class_count, colour] for label, colour in enumerate(colours) for edge in (0, 1)]
    traces = [
        go.Heatmap(
            x=regions.x_edges, y=regions.y_edges, z=regions.labels, zmin=-0.5, zmax=class_count - 0.5,
            colorscale=scale, opacity=0.25, showscale=False, hoverinfo="skip",
        ),
        _build_boundary(regions),
    ]  # fmt: skip
    hover = tr("Row {row}: {x}, {y}", row="%{customdata}", x="%{x}", y="%{y}")
    for label in np.unique(data.y[regions.rows]).tolist():
        rows = regions.rows[data.y[regions.rows] == label]
        marker = {
            "color": colours[label],
            "symbol": _SYMBOLS[label % len(_SYMBOLS)],
            "size": 9 if len(regions.rows) < 500 else 6,
        }
        traces.append(
            go.Scatter(
                x=data.x[x_attribute, rows], y=data.x[y_attribute, rows], mode="markers", marker=marker,
                showlegend=True, customdata=[escape_plotly(data.get_row_name(row)) for row in rows.tolist()],
                name=escape_plotly(shorten_text(data.classes[label])), hovertemplate=hover,
            )
        )  # fmt: skip
    figure = build_figure(traces, data.attributes[x_attribute].name, data.attributes[y_attribute].name)
    figure.update_legends(maxheight=0.22, itemsizing="constant")  # with many classes it scrolls
    figure.update_xaxes(range=regions.x_edges[[0, -1]], showgrid=False)
    return figure.update_yaxes(range=regions.y_edges[[0, -1]], showgrid=False)

"""The histogram of a binned column, with its edges."""

from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise

import numpy as np

from explorer.data.columns.bins import assign_bins
from explorer.data.dataset import Floats
from explorer.data.derivations import Bins, format_edge
from explorer.language import format_number, localize_numbers, tr, trn
from explorer.render.charts.svg_parts import compute_ticks, format_significant, render_grid_lines
from explorer.render.html.escape import Html
from explorer.render.html.markup import build_tag, join_html, render_note, to_percent

_MAX_BARS, _TAIL_FRACTION, _MIN_BAR_HEIGHT = 70, 0.01, 0.012
_CHARACTER_WIDTH = 0.028  # as a fraction of the chart's width on a phone


def _find_axis_range(numbers: Floats, edges: Sequence[float]) -> tuple[float, float]:
    """Return a range that omits far outliers, and contains each of `edges` that is among `numbers`."""
    minimum, maximum = float(numbers.min()), float(numbers.max())
    quantiles = np.quantile(numbers, [_TAIL_FRACTION, 1 - _TAIL_FRACTION], method="nearest").tolist()
    points = [*quantiles, *(edge for edge in edges if minimum <= edge <= maximum)]
    margin = max(points) / 10 - min(points) / 10 or np.inf
    low, high = max(minimum, min(points) - margin), min(maximum, max(points) + margin)
    padding = 0 if low < high else abs(low) / 2 or 1
    return low - padding, high + padding


def _render_bars(
    counts: np.ndarray, boundaries: list[float], colours: Sequence[str], to_x: Callable[[float], float]
) -> Iterator[Html]:
    """`counts` is indexed [bar, bin]. A bar that an edge crosses is stacked."""
    max_count = counts.sum(axis=1).max()
    for by_bin, (left, right) in zip(counts, pairwise(map(to_x, boundaries)), strict=True):
        top = 1.0
        for index in by_bin.nonzero()[0].tolist():
            height = max(by_bin[index] / max_count, _MIN_BAR_HEIGHT)
            top -= height
            box = {"x": left, "y": top, "width": right - left, "height": height}
            yield build_tag("rect", fill=colours[index], **{name: to_percent(size) for name, size in box.items()})


def _render_edges(edges: Sequence[float], to_x: Callable[[float], float]) -> Iterator[Html]:
    """A label that would overlap the previous one is omitted."""
    label_end = -1.0
    for edge in edges:
        x, text = to_x(edge), localize_numbers(format_edge(edge))
        yield build_tag("line.bin-edge", x1=to_percent(x), x2=to_percent(x), y1="0", y2="100%")
        half_width = _CHARACTER_WIDTH * (len(text) + 1) / 2
        if x - half_width >= label_end:
            yield build_tag("text.bin-edge", text, x=to_percent(x), y="-.7em")
            label_end = x + half_width


def _describe_outliers(numbers: Floats, count: int) -> str:
    return trn(
        "The chart omits {count} outlier. The values run from {low} to {high}.",
        "The chart omits {count} outliers. The values run from {low} to {high}.",
        count,
        low=format_significant(numbers.min()),
        high=format_significant(numbers.max()),
    )


def render_bin_histogram(numbers: Floats, bins: Bins, colours: Sequence[str]) -> Html:
    """`numbers` has NaN for a missing value, and `colours` has a colour for each bin."""
    numbers = numbers[~np.isnan(numbers)]
    low, high = _find_axis_range(numbers, bins.edges)

    def to_x(value: float) -> float:
        return (value / 2 - low / 2) / (high / 2 - low / 2)  # halved, so that no difference overflows

    # Bars are closed on the right and end at round values, so that a round edge is between two bars.
    inner_boundaries = [tick for tick in compute_ticks(low, high, _MAX_BARS) if low < tick < high]
    displayed = numbers[(low <= numbers) & (numbers <= high)]
    counts = np.zeros((len(inner_boundaries) + 1, len(colours)), np.int64)
    np.add.at(counts, (np.searchsorted(inner_boundaries, displayed), assign_bins(bins, displayed).astype(np.intp)), 1)
    max_count = int(counts.sum(axis=1).max())
    plot = (
        render_grid_lines(max_count, lambda count: "" if count % 1 else format_number(round(count))),
        _render_bars(counts, [low, *inner_boundaries, high], colours, to_x),
        _render_edges([edge for edge in bins.edges if low <= edge <= high], to_x),
    )
    axis = (
        build_tag("text.axis", format_significant(tick), x=to_percent(to_x(tick)), y="60%")
        for tick in compute_ticks(low, high, 6)
    )
    svgs = build_tag("svg.plot", plot), build_tag("svg.ticks", axis)
    description = tr("Histogram of {column}", column=bins.source)
    chart = build_tag("div.chart.bin-histogram", svgs, role="img", aria_label=description)
    outlier_count = len(numbers) - len(displayed)
    return join_html(chart, render_note(_describe_outliers(numbers, outlier_count)) if outlier_count else None)

"""The bin editor's histogram and its table of bins."""

from explorer.data.columns.column import Column
from explorer.data.dataset import Floats
from explorer.explain.formatting import format_percent
from explorer.language import format_number, tr
from explorer.render.charts.histogram import render_bin_histogram
from explorer.render.html.escape import Html
from explorer.render.html.markup import build_tag, join_html, render_simple_table
from explorer.render.html.palette import ACCENT, NEUTRAL, get_class_colour


def render_bins_screen(column: Column, numbers: Floats) -> Html:
    """`numbers` has the binned `column`'s value in each row."""
    bins, counts = column.bins, column.bin_counts
    assert bins
    colours = [
        get_class_colour(bins.labels, index) if column.role == "class" else (NEUTRAL, ACCENT)[index % 2]
        for index in range(len(counts))
    ]
    rows = [
        [
            join_html(build_tag("i.swatch", style=f"background:{colour}"), label),
            interval if bins.names else "",
            format_number(count),
            format_percent(count / sum(counts)),
        ]
        for colour, label, interval, count in zip(colours, bins.labels, bins.intervals, counts, strict=True)
    ]
    if column.missing_count:
        rows.append([tr("(missing)"), "", format_number(column.missing_count), ""])
    table = render_simple_table([tr("Bin"), "", tr("Rows"), tr("Share")], rows, "llrr", ".compact")
    return join_html(render_bin_histogram(numbers, bins, colours), table)

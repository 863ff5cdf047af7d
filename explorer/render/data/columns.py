"""Each column's role, missing value count, and a small histogram by class."""

from collections.abc import Callable, Iterable, Iterator, Sequence

import numpy as np
import pandas as pd

from explorer.data.columns.column import Column
from explorer.data.dataset import Dataset
from explorer.language import format_list, format_number, lazy, tr, trn
from explorer.render.charts.svg_parts import format_significant
from explorer.render.html.case_table import describe_case_count
from explorer.render.html.escape import Html
from explorer.render.html.markup import (
    build_tag,
    render_button,
    render_row,
    render_simple_table,
    render_table,
    toggle_class,
)
from explorer.render.html.palette import get_class_colour

ROLE_TITLES = {
    "class": lazy("Class"),
    "numeric": lazy("Numeric"),
    "nominal": lazy("Nominal"),
    "binned": lazy("Bins"),
    "date": lazy("Date parts"),
    "excluded": lazy("Ignored"),
    "weight": lazy("Weight"),
}
_BIN_COUNT, _WIDTH, _HEIGHT = 16, 160, 34


def _render_bars(counts: np.ndarray, names: list[str], classes: tuple[str, ...]) -> Iterator[Html]:
    bar_width, scale = _WIDTH / max(len(counts), 4), _HEIGHT / (counts.sum(axis=1).max() or 1)
    for index, (by_class, name) in enumerate(zip(counts, names, strict=True)):
        tops = _HEIGHT - scale * by_class.cumsum()
        parts = (
            build_tag(
                "rect",
                x=index * bar_width,
                y=tops[label],
                width=bar_width - 1,
                height=scale * by_class[label],
                fill=get_class_colour(classes, label),
            )
            for label in by_class.nonzero()[0].tolist()
        )
        title = trn("{value}: {count} case", "{value}: {count} cases", by_class.sum(), value=name)
        yield build_tag("g", build_tag("title", title), parts)


def _render_histogram(data: Dataset, column: Column) -> tuple[Html, str]:
    """Return the histogram of `column` and a short summary of its values."""
    if column.role == "excluded":
        return Html(), str(column.reason)
    if column.role == "weight":
        return Html(), describe_case_count(data)
    if column.role == "date":
        return Html(), str(format_list(column.date_parts, 1))
    if column.role == "class":
        values, labels = np.where(data.y < 0, np.nan, data.y), data.classes
    else:
        index = [attribute.name for attribute in data.attributes].index(column.name)
        values, labels = data.x[index], data.attributes[index].values or ()
    known = ~np.isnan(values) & (data.y >= 0)
    if not known.any():
        return Html(), tr("no values")
    values, class_count = values[known], len(data.classes)
    if labels:
        bins, names, summary = values.astype(int), list(labels), str(format_list(labels))
    else:
        low, high = values.min(), values.max()
        bins = np.minimum((values / 2 - low / 2) / (high / 2 - low / 2 or 1) * _BIN_COUNT, _BIN_COUNT - 1).astype(int)
        width = high / _BIN_COUNT - low / _BIN_COUNT
        names = [tr("from {low}", low=format_significant(low + width * bar, 4)) for bar in range(_BIN_COUNT)]
        summary = tr("{low} to {high}", low=format_significant(low, 7), high=format_significant(high, 7))
    cells = bins * class_count + data.y[known]
    counts = np.bincount(cells, data.weights[known], len(names) * class_count).reshape(-1, class_count)
    largest = np.sort(np.argsort(-counts.sum(axis=1), kind="stable")[: 2 * _BIN_COUNT])
    bars = _render_bars(counts[largest], [names[bin_index] for bin_index in largest], data.classes)
    aria_label = tr("{column} by class: {values}", column=column.name, values=summary)
    svg = build_tag("svg.sparkline", bars, viewBox=f"0 0 {_WIDTH} {_HEIGHT}", role="img", aria_label=aria_label)
    return svg, summary


def _render_move_buttons(name: str, index: int) -> Html:
    specs = (
        ("↑", -1, "earlier", tr("Move {column} earlier", column=name), tr("Move earlier")),
        ("↓", 1, "later", tr("Move {column} later", column=name), tr("Move later")),
    )
    buttons = (
        render_button(symbol, f"move:{index}:{offset}", aria_label=label, title=tooltip, data_name=f"{key}:{name}")
        for symbol, offset, key, label, tooltip in specs
    )
    return build_tag("span.tools", buttons)


def render_columns_table(
    data: Dataset, columns: list[Column], page: slice, list_roles: Callable[[Column], list[str]]
) -> Html:
    """Actions identify a column by its index in `columns`."""
    rows = []
    for index, column in list(enumerate(columns))[page]:
        histogram, summary = _render_histogram(data, column)
        active_roles = column.role, "binned" if column.bins else None
        roles = (
            render_button(
                ROLE_TITLES[role],
                f"role:{index}:{role}",
                toggle_class(role in active_roles, "on"),
                aria_pressed=str(role in active_roles).lower(),
            )
            for role in list_roles(column)
        )
        summary_tag = "span.secondary.reason" if column.role == "excluded" else "span.secondary.name"
        name_cell = build_tag("b.name", column.name, title=column.name), build_tag(summary_tag, summary, title=summary)
        role_cell, order_cell = build_tag("span.tools.roles", roles), _render_move_buttons(column.name, index)
        cells = [name_cell, role_cell, format_number(column.missing_count), histogram, order_cell]
        rows.append(render_row(cells, "llrll", toggle_class(column.role == "excluded", "excluded")))
    head = [tr("Column"), tr("Role"), tr("Missing"), tr("By class"), tr("Order")]
    return render_table(head, rows, "llrll", ".compact.columns")


def render_cell_toggles(cells: pd.DataFrame, missing_markers: Sequence[Iterable[str]]) -> Html:
    """Render each cell as a button that toggles it to missing. `missing_markers` has each column's missing texts."""
    missing_texts = [{"", *texts} for texts in missing_markers]

    def render_toggle(row: int, column: int, text: str) -> Html:
        is_missing = text in missing_texts[column]
        css = ".cell" + toggle_class(is_missing, "unknown")
        return render_button("?" if is_missing else text, f"cell:{row}:{column}", css)

    rows = (
        [format_number(row + 1), *(render_toggle(row, column, text) for column, text in enumerate(texts))]
        for row, *texts in cells.itertuples(name=None)
    )
    return render_simple_table([tr("Row"), *cells.columns], rows, "l" * (1 + len(cells.columns)), ".compact.cells")

"""A data table for print. A wide one is split into groups of columns, each with the row name and the class."""

import re
from collections.abc import Iterator

from explorer.data.dataset import Dataset
from explorer.explain import formatting
from explorer.language import format_weight, quote_text, tr
from explorer.render.html import case_table
from explorer.render.html.escape import Html
from explorer.render.html.markup import build_tag, join_html, render_class_name, render_notes, render_simple_table
from explorer.render.html.text_width import measure_text

MAX_ATTRIBUTES = 60
_MAX_ROWS, _PAGE_EMS, _PADDING_EMS, _MAX_COLUMN_EMS = 60, 48, 0.9, 12


def _measure_column(column: tuple[str, list[str]]) -> float:
    """Return the width in ems. A heading wraps at spaces and hyphens, and a cell at `_MAX_COLUMN_EMS`."""
    heading, cells = column
    return min(max(map(measure_text, [*re.findall(r"[^ -]+-?", heading), *cells])), _MAX_COLUMN_EMS) + _PADDING_EMS


def _group_columns(widths: list[float], available_ems: float) -> Iterator[list[int]]:
    """Yield runs of indices into `widths` that fit in `available_ems`."""
    group: list[int] = []
    for index, width in enumerate(widths):
        if group and sum(widths[member] for member in group) + width > available_ems:
            yield group
            group = []
        group.append(index)
    yield group


def render_printed_table(data: Dataset) -> Html:
    data = data.with_class_factors(None)
    rows, attributes = range(min(len(data), _MAX_ROWS)), data.attributes[:MAX_ATTRIBUTES]
    name_column = case_table.get_row_heading(data), [data.get_row_name(row) for row in rows]
    class_column = data.class_name, list(data.classes)
    labels = [render_class_name(data.classes, data.y[row]) for row in rows]
    columns = [
        (attribute.name, [formatting.format_cell(data, index, float(data.x[index, row])) for row in rows])
        for index, attribute in enumerate(attributes)
    ]
    alignments = ["r" if attribute.is_numeric else "l" for attribute in attributes]
    weight_note = None
    if data.is_weighted:
        heading = case_table.get_weight_heading(data)
        columns.insert(0, (heading, [format_weight(data.weights[row], 3) for row in rows]))
        alignments.insert(0, "r")
        name, cases = quote_text(heading), case_table.describe_case_count(data)
        weight_note = tr("Each row stands for as many cases as {name} says: {cases}.", name=name, cases=cases)
    tables = []
    available_ems = _PAGE_EMS - _measure_column(name_column) - _measure_column(class_column) - 1
    for group in _group_columns(list(map(_measure_column, columns)), available_ems):
        head = [name_column[0], *(columns[index][0] for index in group), data.class_name]
        align = "".join(alignments[index] for index in group)
        body = zip(name_column[1], *(columns[index][1] for index in group), labels, strict=True)
        tables.append(build_tag("div.part", render_simple_table(head, body, f"l{align}l")))
    omitted_note = case_table.render_omitted_note(len(data) - len(rows), len(data.attributes) - len(attributes))
    return join_html(tables, omitted_note, render_notes(weight_note))

"""HTML tables of cases."""

import numpy as np
from numpy.typing import NDArray

from explorer.data.dataset import Dataset, Floats
from explorer.engine.value_types import Cases
from explorer.explain.formatting import format_cell, format_fraction
from explorer.language import Text, format_weight, tr, trn
from explorer.render.html.escape import Html
from explorer.render.html.markup import (
    Content,
    build_tag,
    join_html,
    render_class_name,
    render_note,
    render_row,
    render_table,
    toggle_class,
)
from explorer.render.html.paging import paginate

_MAX_CASES, _MAX_COLUMNS = 40, 12
_CELLS_PER_PAGE, _MAX_PAGED_COLUMNS = 800, 200


def render_omitted_note(row_count: int, column_count: int) -> Html | None:
    more_rows = trn("{count} more row", "{count} more rows", row_count)
    more_columns = trn("{count} more column", "{count} more columns", column_count)
    if row_count and column_count:
        return render_note(tr("And {more_rows} and {more_columns}.", more_rows=more_rows, more_columns=more_columns))
    if row_count:
        return render_note(trn("And {count} more row.", "And {count} more rows.", row_count))
    if column_count:
        return render_note(trn("And {count} more column.", "And {count} more columns.", column_count))
    return None


def list_row_weights(cases: Cases) -> list[tuple[int, float]]:
    return list(zip(cases.rows.tolist(), cases.weights.tolist(), strict=True))


def get_row_heading(data: Dataset) -> str:
    return data.row_names.heading if data.row_names and data.row_names.heading else tr("Row")


def get_weight_heading(data: Dataset) -> str:
    return data.weight_name if data.weight_name and data.class_factors is None else tr("Weight")


def format_case_weight(weight: float) -> str:
    """Format a `weight` below 1 as a fraction (5/13), and any other as a decimal (11.538)."""
    return format_fraction(weight) if weight < 1 else format_weight(weight, 3)


def is_fractional(data: Dataset, row: int, weight: float) -> bool:
    """Whether `weight` is less than the full weight of `row`, the rest having gone down other branches."""
    return bool(weight < data.weights[row] * (1 - 1e-9))


def describe_case_count(data: Dataset, cases: Text | None = None) -> str:
    """Return `165 cases in 11 rows`, or `14 cases` for unweighted data. `cases` overrides the counted phrase."""
    data = data.with_class_factors(None)
    cases = cases or trn("{count} case", "{count} cases", data.weights.sum())
    if not data.is_weighted:
        return str(cases)
    return trn("{cases} in {count} row", "{cases} in {count} rows", len(data), cases=cases)


def render_cases_table(data: Dataset, rows: NDArray[np.integer], fractions: Floats, marked_count: int = 0) -> Html:
    """Render the first `rows`, with their weights scaled by `fractions`, and highlight the first `marked_count`."""
    weights = fractions * data.weights[rows]
    attributes, visible_rows = data.attributes[:_MAX_COLUMNS], rows[:_MAX_CASES].tolist()
    row_names: list[Content] = [data.get_row_name(row) for row in visible_rows]
    columns = [(get_row_heading(data), "l", row_names)]
    if (weights != 1).any():
        weight_cells: list[Content] = [
            build_tag(f"span{toggle_class(is_fractional(data, row, weight), 'unknown')}", format_case_weight(weight))
            for row, weight in zip(visible_rows, weights[:_MAX_CASES].tolist(), strict=True)
        ]
        columns.append((get_weight_heading(data), "r", weight_cells))
    labels = data.y[visible_rows].tolist()
    names = {label: render_class_name(data.classes, label) for label in set(labels)}
    columns.append((data.class_name, "l", [names[label] for label in labels]))
    for index, attribute in enumerate(attributes):
        cells: list[Content] = [format_cell(data, index, value) for value in data.x[index, visible_rows].tolist()]
        columns.append((attribute.name, "r" if attribute.is_numeric else "l", cells))
    head, align, body = zip(*columns, strict=True)
    table_rows = (
        render_row(cells, "".join(align), toggle_class(index < marked_count, "picked-row"))
        for index, cells in enumerate(zip(*body, strict=True))
    )
    return join_html(
        render_table(head, table_rows, "".join(align), ".rows"),
        render_omitted_note(len(rows) - len(visible_rows), len(data.attributes) - len(attributes)),
    )


def render_dataset_page(data: Dataset, page: int) -> Html:
    """Render one `page` of rows, with the class column last."""
    attributes = range(min(len(data.attributes), _MAX_PAGED_COLUMNS))
    page_slice, buttons = paginate(page, len(data), min(_MAX_CASES, max(3, _CELLS_PER_PAGE // len(attributes))))
    attribute_align = "".join("r" if data.attributes[column].is_numeric else "l" for column in attributes)
    has_weights = data.is_weighted
    align = "l" + "r" * has_weights + attribute_align + "l"
    rows = []
    for row in range(page_slice.start, page_slice.stop):
        texts = (format_cell(data, column, float(data.x[column, row])) for column in attributes)
        cells: list[Content] = [build_tag("span.secondary", data.get_row_name(row))]
        if has_weights:
            cells.append(format_weight(data.weights[row], 3))
        cells += [build_tag("span.unknown", text) if text == "?" else text for text in texts]
        cells.append(render_class_name(data.classes, data.y[row]))
        elements = (build_tag(f"td.{alignment}", cell) for cell, alignment in zip(cells, align, strict=True))
        rows.append(build_tag("tr", elements, data_row=str(row)))
    names = (data.attributes[column].name for column in attributes)
    head = [get_row_heading(data), *[get_weight_heading(data)] * has_weights, *names, data.class_name]
    omitted_note = render_omitted_note(0, len(data.attributes) - len(attributes))
    return join_html(render_table(head, rows, align, ".rows.class-last"), buttons, omitted_note)

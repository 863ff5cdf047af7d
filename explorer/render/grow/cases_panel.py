"""A node's cases, grouped by branch. A case with a missing value is in every branch, with a fractional weight."""

import math

import numpy as np

from explorer.data.dataset import Dataset
from explorer.engine.inspect.node_statistics import NodeStatistics
from explorer.engine.inspect.split import Split
from explorer.engine.value_types import Cases
from explorer.explain.formatting import format_branch_fraction, format_cell
from explorer.explain.missing_values import describe_missing_values
from explorer.explain.node_narration import describe_missing_scoring
from explorer.language import Text, format_weight, tr, trn
from explorer.render.html.case_table import (
    format_case_weight,
    get_row_heading,
    get_weight_heading,
    is_fractional,
    list_row_weights,
    render_omitted_note,
)
from explorer.render.html.escape import Html, escape_html
from explorer.render.html.markup import build_tag, join_html, render_class_name, render_note, render_notes, render_table
from explorer.render.html.paging import paginate

_ROWS_PER_PAGE, _CELLS_PER_PAGE, _MIN_ROWS, _MAX_BRANCHES, _MAX_COLUMNS = 48, 600, 3, 16, 200


class _CaseTable:
    """The tested attribute is the first attribute column, so that it is always visible."""

    def __init__(self, data: Dataset, tested_attribute: int | None, has_weights: bool) -> None:
        self.data, self.has_weights = data, has_weights
        order = sorted(range(len(data.attributes)), key=lambda attribute: attribute != tested_attribute)
        self.columns = order[:_MAX_COLUMNS]
        self.alignments = ["r" if data.attributes[column].is_numeric else "l" for column in self.columns]
        self.page_size = min(_ROWS_PER_PAGE, max(_MIN_ROWS, _CELLS_PER_PAGE // len(self.columns)))

    def render_row(self, row: int, weight: str, is_partial: bool) -> Html:
        data = self.data
        cells = f'<td class="l secondary">{escape_html(data.get_row_name(row))}</td>'
        if self.has_weights:
            cells += f'<td class="r{" unknown" * is_partial}">{escape_html(weight)}</td>'
        cells += f'<td class="l">{render_class_name(data.classes, data.y[row])}</td>'
        values = data.x[self.columns, row].tolist()
        for column, alignment, value in zip(self.columns, self.alignments, values, strict=True):
            css = alignment + " unknown" * math.isnan(value)
            cells += f'<td class="{css}">{escape_html(format_cell(data, column, value))}</td>'
        return Html(f'<tr data-row="{row}">{cells}</tr>')

    def render_rows(self, cases: Cases) -> list[Html]:
        return [
            self.render_row(row, format_case_weight(weight), is_fractional(self.data, row, weight))
            for row, weight in list_row_weights(cases)
        ]

    def render_heading(self, *content: Html | str) -> Html:
        width = str(2 + self.has_weights + len(self.columns))
        return build_tag("tr.group", build_tag("td", build_tag("span", *content), colspan=width))

    def render_table(self, rows: list[Html]) -> Html:
        data = self.data
        names = [data.attributes[column].name for column in self.columns]
        head = [get_row_heading(data), *[get_weight_heading(data)] * self.has_weights, data.class_name, *names]
        align = "l" + "r" * self.has_weights + "l" + "".join(self.alignments)
        omitted_note = render_omitted_note(0, len(data.attributes) - len(self.columns))
        return join_html(render_table(head, rows, align, ".rows"), omitted_note)


def render_node_cases(statistics: NodeStatistics, page: int | None = None) -> Html:
    """If `page` is None, render only the first rows, without page buttons."""
    if not len(statistics.cases):
        return render_note(tr("No case comes this way."))
    cases = statistics.cases.sort_by_row()
    table = _CaseTable(statistics.data, None, bool((cases.weights != 1).any()))
    page_slice, buttons = paginate(page or 0, len(cases), table.page_size)
    footer = render_omitted_note(len(cases) - page_slice.stop, 0) if page is None else buttons
    return join_html(table.render_table(table.render_rows(cases.take(page_slice))), footer)


def format_missing_fraction(split: Split, branch: int) -> str:
    return format_branch_fraction(float(split.missing_fractions[branch]), float(split.known_weights.sum()))


def _render_branch_weight(split: Split, branch: int) -> Html:
    known, unknown = float(split.known_weights[branch].sum()), float(split.missing_weights.sum())
    fraction = float(split.missing_fractions[branch])
    total = known + fraction * unknown
    if not (unknown and fraction and known):
        return join_html(trn("{count} case", "{count} cases", total))
    added_text = format_missing_fraction(split, branch) if unknown == 1 else format_weight(fraction * unknown)
    return join_html(format_weight(known), " + ", build_tag("span.unknown", added_text), " = ", format_weight(total))


def _render_fractional_rows(table: _CaseTable, missing: Cases, split: Split, branch: int) -> list[Html]:
    fraction_text, fraction = format_missing_fraction(split, branch), float(split.missing_fractions[branch])

    def format_product(weight: float) -> str:
        return f"{format_case_weight(weight)} × {fraction_text} = {format_weight(weight * fraction, 3)}"

    return [
        table.render_row(row, format_product(weight) if fraction < 1 else format_case_weight(weight), True)
        for row, weight in list_row_weights(missing)
    ]


def describe_missing_handling(statistics: NodeStatistics, split: Split) -> list[Text | None]:
    """Return sentences on how `split` treats missing values, or none if the settings are C4.5's defaults."""
    if statistics.settings.missing_split == "fractional" and statistics.settings.missing_scoring == "discount":
        return []
    return [describe_missing_values(statistics, split), describe_missing_scoring(statistics, split.attribute)]


def render_cases_by_branch(statistics: NodeStatistics, split: Split, page: int) -> Html:
    """Each `page` has some rows of every branch, those with a missing value first."""
    order = np.argsort(statistics.cases.rows, kind="stable")
    cases, case_branches = statistics.cases.take(order), split.case_branches[order]
    missing, weights = cases.take(case_branches < 0), split.child_weights.sum(axis=1)
    nonempty = np.flatnonzero(weights > 0)
    branches = np.sort(nonempty[np.argsort(-weights[nonempty], kind="stable")[:_MAX_BRANCHES]]).tolist()
    table = _CaseTable(statistics.data, split.attribute, bool(len(missing) or (cases.weights != 1).any()))
    no_cases = missing.take(slice(0))
    groups = {
        branch: (missing if split.missing_fractions[branch] else no_cases, cases.take(case_branches == branch))
        for branch in branches
    }
    sizes = [len(partial) + len(known) for partial, known in groups.values()]
    page_size = max(sizes) if sum(sizes) <= table.page_size else max(_MIN_ROWS, table.page_size // len(branches))
    page_slice, buttons = paginate(page, max(sizes), page_size, per_branch=True)

    rows = []
    for branch, (partial, known) in groups.items():
        condition = build_tag("b", split.branches[branch].display_text)
        rows.append(table.render_heading(condition, build_tag("span", _render_branch_weight(split, branch))))
        rows += _render_fractional_rows(table, partial.take(page_slice), split, branch)
        known_slice = slice(max(0, page_slice.start - len(partial)), max(0, page_slice.stop - len(partial)))
        rows += table.render_rows(known.take(known_slice))
    if split.dropped_weight:
        rows += [table.render_heading(build_tag("b", tr("dropped"))), *table.render_rows(missing.take(page_slice))]
    notes = describe_missing_handling(statistics, split) if len(missing) else []
    if len(branches) < len(nonempty):
        notes.append(tr("The largest {listed} of {total} branches.", listed=len(branches), total=len(nonempty)))
    return join_html(table.render_table(rows), buttons, render_notes(*notes))

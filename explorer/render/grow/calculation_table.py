"""A node's calculation as an HTML table, and as a grid for the clipboard."""

import json
from collections.abc import Iterator

from explorer.language import tr
from explorer.render.grow.calculation import AttributeRows, Calculation, CountRow
from explorer.render.html.escape import Html
from explorer.render.html.markup import build_tag, join_html, render_notes, toggle_class


def _render_count_row(row: CountRow, score_count: int, css: str) -> Html:
    label = build_tag("td.l", build_tag("span.name", row.label, title=row.full_label or row.label))
    padding = build_tag("td.score", colspan=str(score_count)) if score_count else None
    return build_tag(f"tr{css}", label, (build_tag("td.r", cell) for cell in row.cells), padding)


def _render_attribute(calculation: Calculation, attribute: AttributeRows) -> Html:
    # The style sheet shows these instead of the score columns if the table is too wide.
    pairs = zip(calculation.score_headings, attribute.scores, strict=True) if attribute.rows else ()
    inline_scores = build_tag(
        "div.inline-scores", (build_tag("div", name, " ", build_tag("b", x)) for name, x in pairs)
    )
    heading = build_tag("b", attribute.name), " ", build_tag("span.verdict", attribute.verdict), inline_scores
    first_row = build_tag(
        f"tr.group{toggle_class(attribute.is_chosen, 'winner')}",
        build_tag("td.l", heading, colspan=str(1 + len(calculation.count_headings))),
        (build_tag("td.r.score", score) for score in attribute.scores),
    )
    score_count = len(attribute.scores)
    rows = (_render_count_row(row, score_count, "" if row.is_branch else ".secondary") for row in attribute.rows)
    return build_tag("tbody", first_row, rows)


def render_calculation_table(calculation: Calculation) -> Html:
    head = build_tag(
        "tr",
        build_tag("th.l", tr("Value"), scope="col"),
        (build_tag("th.r", heading, scope="col") for heading in calculation.count_headings),
        (build_tag("th.r.score", heading, scope="col") for heading in calculation.score_headings),
    )
    table = build_tag(
        "table.calculation",
        build_tag("thead", head),
        build_tag("tbody", _render_count_row(calculation.total, len(calculation.score_headings), ".node-total")),
        (_render_attribute(calculation, attribute) for attribute in calculation.attributes),
    )
    return join_html(build_tag("div.scroll", table), render_notes(*calculation.notes))


def iter_grid_rows(calculation: Calculation) -> Iterator[list[str]]:
    """Yield the table with no merged cells. The first row, the first two columns and the last column are text."""
    count_headings, score_headings = calculation.count_headings, calculation.score_headings
    no_counts, no_scores = [""] * len(count_headings), [""] * len(score_headings)
    yield [tr("Attribute"), tr("Value"), *count_headings, *score_headings, tr("Verdict")]
    yield [calculation.total.label, "", *calculation.total.cells, *no_scores, ""]
    for attribute in calculation.attributes:
        yield [attribute.name, "", *no_counts, *attribute.scores, attribute.verdict]
        yield from (["", row.full_label or row.label, *row.cells, *no_scores, ""] for row in attribute.rows)


def render_copy_button(calculation: Calculation) -> Html:
    """clipboard.js handles the click."""
    rows = list(iter_grid_rows(calculation))
    grid = {
        "title": calculation.title,
        "rows": rows,
        "textColumns": [0, 1, len(rows[0]) - 1],
        "notes": calculation.notes,
    }
    return build_tag(
        "button",
        tr("Copy"),
        type="button",
        title=tr("Copy as a table, for Word or a spreadsheet"),
        aria_live="polite",
        data_copied=tr("Copied"),
        data_grid=json.dumps(grid, ensure_ascii=False, separators=(",", ":")),
    )

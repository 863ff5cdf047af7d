"""A paginated table of all cuts of an attribute."""

from explorer.engine.inspect.node_statistics import NodeStatistics
from explorer.engine.inspect.split import Split
from explorer.engine.splits.criteria import CRITERIA
from explorer.explain import data_frames
from explorer.explain.formatting import format_score
from explorer.language import format_weight, lazy, tr, trn
from explorer.render.charts.svg_parts import format_significant
from explorer.render.html.escape import Html
from explorer.render.html.markup import build_tag, render_notes, render_row, render_table, toggle_class
from explorer.render.html.paging import paginate

_ROWS_PER_PAGE = 20
_OPTIONAL_COLUMNS = ("threshold", "split_info", "right", "left")
_CUT_HEADINGS = {
    "midpoint": lazy("Cut"),
    "threshold": lazy("Threshold"),
    "value": lazy("Value"),
    "left": lazy("Below or equal"),
    "right": lazy("The rest"),
    "gain": lazy("Gain"),
    "split_info": lazy("Split info"),
    "gain_ratio": lazy("Gain ratio"),
    "verdict": lazy("Verdict"),
}


def _format_cell(name: str, value: float | str) -> str:
    if isinstance(value, str):
        return value
    if name in ("left", "right"):
        return format_weight(value)
    return format_significant(value, 12) if name in ("midpoint", "threshold") else format_score(value)


def render_cuts_list(statistics: NodeStatistics, split: Split) -> Html:
    """Render the page that contains the cut of `split`. A page button selects the first cut on its page."""
    attribute = split.attribute
    unused = ["admissible"] if statistics.settings.uses_ratio else ["admissible", "split_info", "gain_ratio"]
    unused += ["threshold"] if statistics.settings.threshold == "midpoint" else []
    columns = data_frames.build_cut_columns(statistics, attribute)
    names = [name for name in columns if name not in unused]
    cuts, selected = statistics.get_cuts(attribute).cut, split.test.cut
    headings = _CUT_HEADINGS | {"after": CRITERIA[statistics.settings.criterion].title}
    caption = trn(
        "{count} cut of {attribute}. Select one to see its two sides.",
        "{count} cuts of {attribute}. Select one to see its two sides.",
        len(cuts),
        attribute=statistics.data.attributes[attribute].name,
    )
    penalty_note = tr("The gains are before the penalty.") if statistics.scores[attribute].penalty else None
    page_slice, buttons = paginate(
        int(cuts.searchsorted(selected)) // _ROWS_PER_PAGE,
        len(cuts),
        _ROWS_PER_PAGE,
        page_action=lambda page: f"cut:{attribute}:{float(cuts[page * _ROWS_PER_PAGE])!r}",
    )
    align = "l" + "r" * (len(names) - 2) + "l"
    cell_columns = ([_format_cell(name, value) for value in columns[name][page_slice].tolist()] for name in names)
    rows = (
        render_row(cells, align, toggle_class(cut == selected, "picked-row"), f"cut:{attribute}:{cut!r}")
        for cut, *cells in zip(cuts[page_slice].tolist(), *cell_columns, strict=True)
    )
    optional = [names.index(name) for name in _OPTIONAL_COLUMNS if name in names]
    table = render_table([headings[name] for name in names], rows, align, optional=optional)
    return build_tag("div.listed", render_notes(caption, penalty_note), buttons, table)

"""How a node's weight is divided: a flow diagram, and a table row for each case with a missing value."""

from functools import cache
from typing import NamedTuple

from explorer.data.dataset import Dataset
from explorer.engine.inspect.node_statistics import NodeStatistics
from explorer.engine.inspect.split import Split
from explorer.engine.value_types import Cases
from explorer.explain.formatting import format_branch_fraction, format_case_name
from explorer.language import format_weight, get_language, lazy, tr, trn
from explorer.render.grow.cases_panel import describe_missing_handling
from explorer.render.html.case_table import format_case_weight, list_row_weights
from explorer.render.html.escape import Html
from explorer.render.html.markup import (
    Content,
    build_tag,
    join_html,
    render_class_name,
    render_emphasis,
    render_note,
    render_notes,
    render_row,
    render_table,
)

_MAX_FLOWS, _MAX_ROWS = 6, 12
# Translators: the text between asterisks is bold.
_SOURCE_LABELS = {"known": lazy("*{weight}* known"), "unknown": lazy("*{weight}* missing")}


class BranchFlow(NamedTuple):
    """A destination of weight: one branch, several small branches merged, or the dropped cases."""

    name: str
    known: float
    fraction: float  # of each case with a missing value


def _list_branch_flows(split: Split) -> list[BranchFlow]:
    pairs = zip(split.branches, split.known_weights.sum(axis=1).tolist(), split.missing_fractions.tolist(), strict=True)
    flows = [BranchFlow(branch.edge_label, known, fraction) for branch, known, fraction in pairs if known or fraction]
    if len(flows) > _MAX_FLOWS:
        largest = sorted(flows, key=lambda flow: -flow.known - 1e18 * (flow.fraction == 1))[: _MAX_FLOWS - 1]
        merged = [flow for flow in flows if flow not in largest]
        flows = [flow for flow in flows if flow in largest]
        name = trn("{count} other", "{count} others", len(merged))
        flows.append(BranchFlow(name, sum(flow.known for flow in merged), sum(flow.fraction for flow in merged)))
    return flows + [BranchFlow(tr("dropped"), 0.0, 1.0)] * bool(split.dropped_weight)


def _render_flow_path(css: str, start: float, end: float, thickness: float) -> Html:
    thickness = max(thickness, 0.5)
    return build_tag(
        f"path.{css}",
        d=f"M0 {start:.1f}C50 {start:.1f} 50 {end:.1f} 100 {end:.1f}v{thickness:.1f}"
        f"C50 {end + thickness:.1f} 50 {start + thickness:.1f} 0 {start + thickness:.1f}z",
    )


def _render_flow_diagram(flows: list[BranchFlow], known: float, unknown: float) -> Html:
    totals = [flow.known + flow.fraction * unknown for flow in flows]
    slot_height = 100 / len(flows)
    scale = min(0.88 * slot_height / max(totals), 70 / (known + unknown))
    spacing = 20 if unknown and known else 0
    known_y = (100 - scale * (known + unknown) - spacing) / 2
    unknown_y = known_y + scale * known + spacing
    sources = [
        build_tag(
            f"span.{name}",
            render_emphasis(_SOURCE_LABELS[name], None, "b", weight=format_weight(weight)),
            style=f"top:{y + scale * weight / 2:.1f}%",
        )
        for name, weight, y in (("known", known, known_y), ("unknown", unknown, unknown_y))
        if weight
    ]
    known_paths, unknown_paths, labels, descriptions = [], [], [], []
    for index, (flow, total) in enumerate(zip(flows, totals, strict=True)):
        top, added = slot_height * (index + 0.5) - scale * total / 2, flow.fraction * unknown
        if flow.known:
            known_paths.append(_render_flow_path("known", known_y, top, scale * flow.known))
        if added:
            unknown_paths.append(_render_flow_path("unknown", unknown_y, top + scale * flow.known, scale * added))
        known_y, unknown_y = known_y + scale * flow.known, unknown_y + scale * added
        addition: Content = None
        if added and flow.known:
            added_text = format_branch_fraction(flow.fraction, known) if unknown == 1 else format_weight(added)
            addition = f"{format_weight(flow.known)} + ", build_tag("span.unknown", added_text), " = "
        weight_label = build_tag("span.sum", addition, build_tag("b", format_weight(total)))
        labels.append(build_tag("div", build_tag("span.name", flow.name), weight_label))
        descriptions.append(tr("{branch} {weight}", branch=flow.name, weight=format_weight(total)))
    description = tr(
        "{known} known and {unknown} missing go to {branches}",
        known=format_weight(known),
        unknown=format_weight(unknown),
        branches=f"{get_language().list_separator} ".join(descriptions),
    )
    svg = build_tag("svg", known_paths, unknown_paths, viewBox="0 0 100 100", preserveAspectRatio="none")
    return build_tag(
        "div.flow",
        build_tag("div.sources", sources),
        build_tag("div.flow-paths", svg),
        build_tag("div.branch-flows", labels),
        role="img",
        aria_label=description,
        style=f"--branch-flows:{len(flows)}",
    )


def _render_row_name(data: Dataset, row: int) -> Html:
    class_name = build_tag("span.secondary", render_class_name(data.classes, data.y[row]))
    return join_html(format_case_name(data, row), "\N{EN SPACE}", class_name)


def _render_weight_table(statistics: NodeStatistics, missing: Cases, flows: list[BranchFlow], known: float) -> Html:
    fractions = [format_branch_fraction(flow.fraction, known) for flow in flows]

    @cache  # most cases have the same weight
    def render_cells(weight: float) -> list[Content]:
        weight_text = format_case_weight(weight)
        parts: list[Content] = [weight_text]
        for flow, fraction in zip(flows, fractions, strict=True):
            product = f"{weight_text} × {fraction} = " if 0 < flow.fraction < 1 else ""
            result = build_tag("span.unknown", format_weight(weight * flow.fraction, 3))
            parts.append(join_html(build_tag("span.secondary", product), result))
        return parts

    align, listed = "lr" + "r" * len(flows), missing.take(slice(_MAX_ROWS))
    lines = [(_render_row_name(statistics.data, row), weight) for row, weight in list_row_weights(listed)]
    if len(missing) > len(listed):
        caption = trn("{count} more row", "{count} more rows", len(missing) - len(listed))
        lines.append((join_html(caption), float(missing.weights[len(listed) :].sum())))
    rows = [render_row([name, *render_cells(weight)], align) for name, weight in lines]
    known_weights = (format_weight(flow.known, 3) for flow in flows)
    rows.append(render_row([tr("Known"), format_weight(known, 3), *known_weights], align))
    totals = (format_weight(flow.known + flow.fraction * (statistics.weight - known), 3) for flow in flows)
    rows.append(render_row([tr("Total"), format_weight(statistics.weight, 3), *totals], align, ".total"))
    names = (build_tag("span.name", flow.name) for flow in flows)
    head = [tr("Row") if statistics.data.is_weighted else tr("Case"), tr("Weight in"), *names]
    return render_table(head, rows, align, ".compact")


def render_weights_panel(statistics: NodeStatistics, split: Split) -> Html:
    known, unknown = float(split.known_weights.sum()), float(split.missing_weights.sum())
    flows = _list_branch_flows(split)
    diagram = _render_flow_diagram(flows, known, unknown)
    if not unknown:
        name = statistics.data.attributes[split.attribute].name
        text = tr("No case here is missing {attribute}, so each goes whole down one branch.", attribute=name)
        return join_html(diagram, render_note(text))
    missing = statistics.cases.take(split.case_branches < 0)
    note = render_notes(*describe_missing_handling(statistics, split))
    return join_html(diagram, _render_weight_table(statistics, missing, flows, known), note)

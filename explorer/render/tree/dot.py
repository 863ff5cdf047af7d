"""A tree as Graphviz DOT, and as SVG, PNG or PDF rendered from it."""

import math
import re
from html import unescape
from itertools import batched

import graphviz

from explorer.engine.tree import Tree, format_subset
from explorer.errors import InputError
from explorer.explain.class_rates import describe_class_weights, describe_rates, find_rate_label
from explorer.language import format_weight, lazy, tr, trn
from explorer.render.html import palette
from explorer.render.html.escape import escape_dot
from explorer.render.html.markup import format_more_count
from explorer.render.html.text_width import measure_text, shorten_text
from explorer.render.tree.box_labels import shorten_colliding
from explorer.render.tree.boxes import Box, add_node_numbers, build_boxes, describe_shortened_groups, select_top_nodes
from explorer.render.tree.fonts import FONT, can_draw
from explorer.render.tree.graphviz_runner import run_graphviz
from explorer.render.tree.group_labels import wrap_list

# Graphviz layout blocks all other threads, so larger trees are folded.
MAX_NODES = 500
_MAX_LABEL_EMS, _FONT_SIZE, _PNG_DPI, _PNG_INCHES = 30, 14, 144, 80
_MAX_CLASSES, _LEGEND_EMS, _NODES_AT_FULL_SIZE = 60, 70, 20
_EDGE_FONT_SIZE = "12"
_NOTE_COLOUR = palette.blend_with_white(palette.INK, 0.75)
FONT_DEPENDENT_FORMATS = ("png", "pdf")  # SVG text is rendered by the viewer
MISSING_FONT_MESSAGE = lazy(
    "PNG and PDF would show boxes, because no installed font has all of this tree's characters. "
    "Choose SVG, or install a font such as Noto Sans CJK."
)


def _build_table(rows: str) -> str:
    return f'<table border="0" cellspacing="0" cellpadding="1">{rows}</table>'


def _format_detail(tree: Tree, box: Box) -> str:
    if box.label is not None:
        return box.detail
    weight = float(box.class_weights.sum())
    cases = trn("{weight} case", "{weight} cases", 1 if weight == 1 else 2, weight=format_weight(weight))
    if find_rate_label(tree) is not None:
        cases = box.detail
    if "folded" not in box.states:
        return cases
    hidden_count = int(tree.size[box.node]) - 1
    return trn("{cases}, {count} node not shown", "{cases}, {count} nodes not shown", hidden_count, cases=cases)


def _build_node_label(tree: Tree, box: Box) -> str:
    title, detail, classes = shorten_text(box.title, _MAX_LABEL_EMS), _format_detail(tree, box), tree.data.classes
    width = round(max(40, measure_text(title) * _FONT_SIZE, measure_text(detail) * 11))
    total = box.class_weights.sum()
    parts = "".join(
        f'<td width="{length}" height="5" fixedsize="true" bgcolor="{palette.get_class_colour(classes, label)}"></td>'
        for label, weight in enumerate(box.class_weights.tolist())
        if total and (length := round(width * weight / total))
    )
    bar = f'<tr><td><table border="0" cellspacing="0" cellpadding="0"><tr>{parts}</tr></table></td></tr>'
    number = f'<tr><td><font point-size="11" color="{palette.ACCENT}">{box.number}</font></td></tr>'
    rows = number if box.number else ""
    rows += f'<tr><td width="{width}"><b>{escape_dot(title)}</b></td></tr>'
    rows += f'<tr><td><font point-size="11">{escape_dot(detail)}</font></td></tr>{bar if parts else ""}'
    return f"<{_build_table(rows)}>"


def _format_title(tree: Tree) -> str:
    """Uses the root's weight, since a tree loaded from a file has no rows."""
    data, weight = tree.data, float(tree.case_totals[0])
    name = shorten_text(data.class_name, _MAX_LABEL_EMS) or tr("class")
    if (data.case_counts != 1).any() or data.weight_name or not weight.is_integer():
        return tr("Predicting {target}, from cases that weigh {weight}", target=name, weight=format_weight(weight))
    count = int(weight)
    return trn("Predicting {target}, from {count} case", "Predicting {target}, from {count} cases", count, target=name)


def _build_legend(tree: Tree) -> str:
    """List the classes that have cases, in class order, limited to the `_MAX_CLASSES` largest."""
    classes, weights = tree.data.classes, tree.case_counts[0]
    present = [label for label in (-weights).argsort(kind="stable").tolist() if weights[label]]
    short_names = shorten_colliding(classes)
    names = {
        label: short_names.get(classes[label]) or shorten_text(classes[label], _MAX_LABEL_EMS)
        for label in sorted(present[:_MAX_CLASSES])
    }
    entries = [
        f'<font color="{palette.get_class_colour(classes, label)}">■</font> {escape_dot(name)}'
        for label, name in names.items()
    ]
    if omitted_count := len(present) - len(names):
        entries.append(escape_dot(format_more_count(omitted_count)))
    column_count = max(1, int(_LEGEND_EMS / (max(map(measure_text, names.values()), default=0) + 2)))
    if len(entries) <= column_count:
        return "      ".join(entries) or " "
    cells = [f'<td align="left">{entry}   </td>' for entry in entries]
    rows = ("".join(row) for row in batched(cells, column_count, strict=False))
    return _build_table("".join(f"<tr>{row}</tr>" for row in rows))


def _build_heading(tree: Tree, boxes: list[Box], drawn_count: int, font_size: int) -> str:
    """Build the title, the legend and the notes on reading a leaf."""
    notes, leaves = [], [box for box in boxes if box.label is not None and "empty" not in box.states]
    if rates_note := describe_rates(tree):
        notes.append(rates_note)
    elif leaves:
        example = max(leaves, key=lambda box: box.class_weights.sum()).detail
        notes.append(tr("In a leaf, “{example}” is the share of its cases that it gets right.", example=example))
    if weights_note := describe_class_weights(tree):
        notes.append(weights_note)
    has_fractions = any(not round(float(box.class_weights.sum()), 6).is_integer() for box in boxes)
    if has_fractions and tree.missing_weight[tree.inner_nodes].any() and tree.settings.missing_split == "fractional":
        notes.append(tr("A case with a missing value is shared among branches, so counts need not be whole."))
    if summary := next((box for box in boxes if "more" in box.states), None):
        notes.append(tr("“{example}” stands for the branches of a split that are not drawn.", example=summary.title))
    if drawn_count < len(tree):
        notes.append(tr("The top {listed} of {total} nodes", listed=drawn_count, total=len(tree)))
    title = f'<font point-size="{1.4 * font_size:.0f}"><b>{escape_dot(_format_title(tree))}</b></font>'
    note_font = f'<font point-size="{0.8 * font_size:.0f}" color="{_NOTE_COLOUR}">'
    lines = [title, _build_legend(tree), *(f"{note_font}{escape_dot(note)}</font>" for note in notes), " "]
    rows = "".join(f"<tr><td>{line}</td></tr>" for line in lines)
    return f"<{_build_table(rows)}>"


def _build_edge_label(box: Box) -> str:
    if box.group:
        return f"<{'<br/>'.join(f'  {escape_dot(line)} ' for line in box.group.lines)}>"
    return f"<  {escape_dot(shorten_text(box.edge, _MAX_LABEL_EMS))} >"


def _add_edge_with_label_node(graph: graphviz.Digraph, parent: str, child: str, label: str, penwidth: str) -> None:
    """Interrupt the edge with `label`, directly above `child`."""
    name = f"edge{child}"
    graph.node(name, label, shape="plain", style="", fontsize=_EDGE_FONT_SIZE)
    graph.edge(parent, name, penwidth=penwidth, minlen="4", tailport="s", headport="n")
    graph.edge(name, child, penwidth=penwidth, weight="100")


def _build_footer(sentences: list[str]) -> str:
    cells = ('<br align="left"/>      '.join(map(escape_dot, wrap_list(text, _LEGEND_EMS))) for text in sentences)
    rows = "".join(f'<tr><td align="left">{cell}<br align="left"/></td></tr>' for cell in ("", *cells))
    return f"<{_build_table(rows)}>"


def build_digraph(tree: Tree, is_image: bool = True, node_numbers: bool = False) -> graphviz.Digraph:
    """If `is_image`, fold the splits and levels that would be too wide to read."""
    graph = graphviz.Digraph("tree", graph_attr={"ordering": "out", "pad": "0.2", "ranksep": "0.35", "fontname": FONT})
    font = {"fontname": FONT, "fontcolor": palette.INK}
    graph.attr("node", shape="box", style="rounded,filled", margin="0.1,0.05", fontsize=str(_FONT_SIZE), **font)
    graph.attr(
        "edge", arrowhead="none", color=palette.blend_with_white(palette.NEUTRAL, 0.7), fontsize=_EDGE_FONT_SIZE, **font
    )
    selection = select_top_nodes(tree, MAX_NODES, limit_width=is_image)
    boxes = build_boxes(tree, selection)
    if node_numbers:
        add_node_numbers(boxes, tree)
    # A large tree is viewed zoomed out, so its heading needs a larger font.
    font_size = round(_FONT_SIZE * max(1, math.sqrt(len(boxes) / _NODES_AT_FULL_SIZE)))
    heading = _build_heading(tree, boxes, len(selection.nodes), font_size)
    graph.attr(label=heading, labelloc="t", fontcolor=palette.INK, fontsize=str(font_size))
    # Graphviz puts a label beside its edge, where a wide one seems to belong to the next edge. DOT keeps the tree.
    has_label_nodes = is_image and any(box.group for box in boxes)
    if has_label_nodes:
        graph.attr(ranksep="0.1", splines="polyline")
    cluster = graphviz.Digraph("cluster_tree")
    for box in boxes:
        colour = palette.NEUTRAL if box.label is None else palette.get_class_colour(tree.data.classes, box.label)
        fill = "white" if box.label is None else palette.blend_with_white(colour)
        outline = "2.5" if "forced" in box.states else "1"
        cluster.node(str(box.node), _build_node_label(tree, box), color=colour, fillcolor=fill, penwidth=outline)
        if box.parent is not None:
            thickness = 1 + 6 * box.class_weights.sum() / tree.case_totals[0]
            add_edge = _add_edge_with_label_node if has_label_nodes else graphviz.Digraph.edge
            attributes = {"penwidth": f"{thickness:.1f}"}
            if box.group and not is_image:  # a label can omit values, which Check needs in order to read the DOT export
                attributes["tooltip"] = graphviz.escape(format_subset(box.group.values))
            add_edge(cluster, str(box.parent), str(box.node), _build_edge_label(box), **attributes)
    if groups := describe_shortened_groups(boxes):
        # A graph has one label, so the footer is that of an invisible cluster around the tree.
        footer_font = {"fontsize": f"{0.8 * font_size:.0f}", "fontcolor": _NOTE_COLOUR}
        cluster.attr(label=_build_footer(groups), labelloc="b", peripheries="0", **footer_font)
        graph.subgraph(cluster)
    else:
        graph.body += cluster.body
    return graph


def has_fonts_for(tree: Tree) -> bool:
    return can_draw(unescape(build_digraph(tree).source))


def render_tree_image(tree: Tree, format: str, node_numbers: bool = False) -> bytes:
    """`format` is dot, svg, png or pdf. DOT ignores `node_numbers`, since Check parses its labels."""
    is_image = format != "dot"
    graph = build_digraph(tree, is_image, node_numbers and is_image)
    if not is_image:
        return str(graph.source).encode()
    if format in FONT_DEPENDENT_FORMATS and not can_draw(unescape(graph.source)):
        raise InputError(MISSING_FONT_MESSAGE)
    if format == "png":
        graph.attr(dpi=str(_PNG_DPI), size=f"{_PNG_INCHES},{_PNG_INCHES}")
    image = run_graphviz(graph.source, format)
    # Browsers would show Graphviz's titles, which are node indices, as tooltips.
    return re.sub(rb"<title>.*?</title>", b"", image) if format == "svg" else image

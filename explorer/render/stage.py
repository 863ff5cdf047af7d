"""Page layout: a tree that can be panned and zoomed, with panels beside it."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from explorer.engine.tree import Branch, Tree
from explorer.explain.class_rates import describe_class_weights, describe_rates
from explorer.explain.formatting import format_path
from explorer.language import Language, Text, get_language, lazy, tr, use_language
from explorer.render.advice import Advice, render_advice
from explorer.render.html.escape import Html
from explorer.render.html.markup import (
    Content,
    build_tag,
    format_more_count,
    join_html,
    render_button,
    render_note,
    render_notes,
    toggle_class,
)
from explorer.render.tree.box_labels import shorten_node_number
from explorer.render.tree.boxes import Box, describe_shortened_groups
from explorer.render.tree.case_markers import CaseMarkers, EdgeFlows
from explorer.render.tree.svg import render_tree_svg
from explorer.state.view import PANELS

_MAX_INLINE_BRANCHES, _MAX_POPUP_BRANCHES, _MAX_NUMBER_LEVELS = 4, 200, 12
_ZOOM_BUTTONS = (
    ("out", "−", lazy("Zoom out")),
    ("in", "+", lazy("Zoom in")),
    ("fit", lazy("Fit"), lazy("Fit the whole drawing")),
)


class Panel(NamedTuple):
    key: str
    title: Text
    body: Html


def render_card(title: Text, *body: Content, css: str = "", tools: Content = None) -> Html:
    title = str(title)
    heading = build_tag("header", build_tag("h2", title, title=title), tools)
    return build_tag(f"section.card{css}", heading, build_tag("div.body", *body), aria_label=title)


def render_tree_card(
    title: Text,
    boxes: list[Box],
    classes: Sequence[str],
    focus: bool | None = None,
    legend: Content = None,
    follow: bool = False,
    name: str = "",
    cases: CaseMarkers | EdgeFlows | None = None,
    advice: Advice | None = None,
    tree: Tree | None = None,
) -> Html:
    """Render a tree viewer. `focus` is whether the view is focused, or None to omit the focus button.

    With `follow`, the viewer pans to the highlighted node instead of shrinking the tree to fit. It keeps its zoom and
    position while its `name` and its index among the viewers stay the same. With `tree`, a note below the viewer
    explains its rates and class weights.
    """
    tools = [
        build_tag("button", symbol, type="button", data_zoom=zoom, aria_label=label, title=label)
        for zoom, symbol, label in _ZOOM_BUTTONS
    ]
    if focus is not None:
        focus_label = tr("Show more") if focus else tr("Focus")
        tools.insert(0, render_button(focus_label, f"focus:{int(not focus)}", data_name="focus"))
    visible = [box for box in boxes if not box.states & {"not-grown", "hidden", "pruned", "faded"}]
    description = "; ".join(f"{box.edge}: {box.title}".strip(": ") for box in visible[:40])
    viewer = build_tag(
        "div.viewer",
        render_tree_svg(boxes, classes, tr("{title}, depth first. {nodes}", title=title, nodes=description), cases),
        data_viewer=name,
        data_follow="" if follow else None,
    )
    header_tools = legend, build_tag("div.tools", tools)
    note = None if tree is None else render_notes(describe_rates(tree), describe_class_weights(tree))
    groups = [render_note(sentence) for sentence in describe_shortened_groups(boxes)]
    group_list = build_tag("div.group-list", groups) if groups else None  # displayed only in an exported picture
    return render_card(title, viewer, note, group_list, render_advice(advice), css=".tree-card", tools=header_tools)


def render_stage(*cards: Content, css: str = "") -> Html:
    return build_tag(f"div.stage{css}", *cards)


@lru_cache(maxsize=128)
def _render_tabs(language: Language, keys: tuple[str, ...], current: str) -> Html:
    numbers = {key: str(number) for number, key in enumerate(PANELS, 1)}
    buttons = (
        render_button(
            (build_tag("kbd", numbers[key]), PANELS[key]), f"panel:{key}", toggle_class(key == current, "on"),
            data_key=numbers[key], aria_pressed=str(key == current).lower(),
        )
        for key in keys
    )  # fmt: skip
    with use_language(language):
        return build_tag("nav.tabs", buttons, aria_label=tr("Panels"))


def render_panel_column(tabs: tuple[str, ...], panels: Sequence[Panel], shows_all: bool = False) -> Html:
    """`tabs` are keys of PANELS. `panels[0]` is the open panel; fitting.js also shows the others if there is space."""
    current = panels[0].key
    cards = (
        render_card(panel.title, panel.body, css=f".panel.{panel.key}{toggle_class(panel.key == current, 'on')}")
        for panel in panels
    )
    column = build_tag(f"div.panels{toggle_class(shows_all, 'all')}", cards)
    return join_html(_render_tabs(get_language(), tabs, current), column)


def render_narration(text: Text, *context: Content) -> Html:
    """Render the `text` that describes a step, below a `context` line such as the node's path."""
    sentence = build_tag("p.sentence", text, aria_live="polite")
    return build_tag("div.narration", build_tag("div.context", *context), sentence)


def render_path(branches: Sequence[Branch]) -> Html:
    """Render the path to a node. The middle of a long path is replaced by a button that opens the full path."""
    if len(branches) <= _MAX_INLINE_BRANCHES:
        return build_tag("span.path", format_path(branches))
    label = format_more_count(len(branches) - _MAX_INLINE_BRANCHES + 1)
    opener = build_tag("button", label, type="button", popovertarget="c45-path", data_name="path")
    start = max(0, len(branches) - _MAX_POPUP_BRANCHES)
    items = (build_tag("li", branch.display_text) for branch in branches[start:])
    popup = build_tag("ol.popup", items, id="c45-path", popover="", start=str(start + 1))
    tail = format_path(branches[2 - _MAX_INLINE_BRANCHES :])
    return build_tag("span.path", branches[0].display_text, " › ", opener, " › ", tail, popup)


def render_node_number(tree: Tree, node: int) -> Html:
    return build_tag("b.chip", tr("Node {number}", number=shorten_node_number(tree, node, _MAX_NUMBER_LEVELS)))


def render_chip(text: Text) -> Html | None:
    return build_tag("span.chip", text) if text else None

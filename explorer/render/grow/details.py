"""The Arithmetic panel, with the pseudocode under it, and the list of forced choices."""

from explorer.engine.learn import GrowResult
from explorer.engine.tree import Tree
from explorer.engine.value_types import StopReason
from explorer.explain import arithmetic, node_narration, verdicts
from explorer.explain.formatting import format_path
from explorer.explain.groupings import describe_rare_values
from explorer.explain.notation import NOTATIONS
from explorer.explain.pseudocode import build_pseudocode
from explorer.language import tr
from explorer.render.cache import cache_per_object
from explorer.render.grow.notation import get_notation_key
from explorer.render.grow.step import GrowStep
from explorer.render.html.escape import Html
from explorer.render.html.formulas import render_formulas
from explorer.render.html.markup import (
    Content,
    build_tag,
    join_html,
    render_button,
    render_note,
    render_notes,
    render_simple_table,
)


@cache_per_object
def _render_pseudocode(tree: Tree, stop_reason: StopReason) -> Html:
    """Highlight the line on which a node with `stop_reason` ends."""
    lines = (
        build_tag("span.on", line.text, aria_current="step")
        if stop_reason in line.stop_reasons
        else build_tag("span", line.text)
        for line in build_pseudocode(tree.settings)
    )
    return join_html(build_tag("b", tr("Pseudocode")), build_tag("pre", lines))


def render_arithmetic_panel(step: GrowStep) -> tuple[str, Html]:
    """Return the panel's title and body."""
    statistics, split, notation = step.statistics, step.split, NOTATIONS[get_notation_key(step.view)]
    pseudocode = _render_pseudocode(step.tree, step.tree.get_stop_reason(step.node))
    if split is None:
        reason = tr("No test is made here.")
        if step.attribute is not None:
            reason = verdicts.describe_verdict(statistics, step.attribute)
        lines = arithmetic.build_node_impurity_formulas(statistics, notation)
        return tr("Calculation"), join_html(render_formulas(lines), render_note(reason), pseudocode)
    title = tr("Calculation for {test}", test=node_narration.format_split_test(split))
    lines = arithmetic.build_split_formulas(statistics, split, notation)
    notes = render_notes(describe_rare_values(statistics, split.attribute), arithmetic.ROUNDING_NOTE)
    return title, join_html(render_formulas(lines), notes, pseudocode)


def _render_forced_row(tree: Tree, node: int) -> list[Content]:
    description = (
        tr("a leaf") if tree.is_leaf[node] else tr("a split on {attribute}", attribute=tree.get_attribute_name(node))
    )
    undo_button = render_button(tr("Undo"), f"undo:{node}", data_once="")
    buttons = render_button(tr("Go there"), f"node:{node}"), " ", undo_button
    return [build_tag("span.wrap", format_path(tree.get_path_branches(node))), description, buttons]


def render_forced_choices(grow_result: GrowResult) -> Html | None:
    """Render a button that opens the list of forced choices."""
    if not grow_result.forced:
        return None
    tree = grow_result.grown
    rows = (_render_forced_row(tree, tree.find_node(choice.path) or 0) for choice in grow_result.forced)
    table = render_simple_table([tr("At"), tr("You forced"), ""], rows, "llr")
    label = tr("Forced ({count})", count=len(grow_result.forced))
    opener = build_tag("button", label, type="button", popovertarget="c45-forced", data_name="forced")
    note = render_note(tr("They hold on every page."))
    return join_html(opener, build_tag("div.popup", table, note, id="c45-forced", popover=""))

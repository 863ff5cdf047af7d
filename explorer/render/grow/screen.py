"""The screen for one step of growing: narration, tree and panels."""

from collections.abc import Callable
from functools import partial

from explorer.engine.inspect.node_statistics import compute_node_statistics
from explorer.engine.learn import GrowResult
from explorer.engine.tree import Tree
from explorer.explain import node_narration, tree_summary
from explorer.explain.class_rates import describe_weighted_figures
from explorer.language import tr
from explorer.render.advice import Advice
from explorer.render.cache import cache_per_object
from explorer.render.grow import animation, quiz
from explorer.render.grow.details import render_forced_choices
from explorer.render.grow.opening import render_opening_screen
from explorer.render.grow.panels import list_tabs, render_collapse_table, render_node_panels
from explorer.render.grow.step import GrowStep, StatisticsGetter
from explorer.render.html.escape import Html
from explorer.render.html.markup import Content, build_tag, join_html, render_button, render_class_legend
from explorer.render.html.quiz import NO_ANSWERS, Answers
from explorer.render.html.text_width import shorten_text
from explorer.render.stage import (
    render_card,
    render_chip,
    render_narration,
    render_node_number,
    render_panel_column,
    render_path,
    render_stage,
    render_tree_card,
)
from explorer.render.tree import scenes
from explorer.render.tree.boxes import add_node_numbers
from explorer.render.tree.case_markers import CaseMarkers, EdgeFlows
from explorer.state.view import PANELS, View

_PANEL_COUNTS = {"one": 1, "auto": 2, "four": len(PANELS)}


def _render_step_actions(step: GrowStep) -> Html:
    buttons, is_live = [], not step.view.is_saved
    if is_live and (split := step.forcible_split):
        label = tr("Force {test}", test=shorten_text(node_narration.format_split_test(split)))
        buttons.append(render_button(label, "force:test", ".primary", data_once=""))
    if is_live and step.node_split:
        buttons.append(render_button(tr("Make it a leaf"), "force:leaf", data_once=""))
    if is_live and step.tree.is_forced[step.node]:
        buttons.append(render_button(tr("Undo"), f"undo:{step.node}", data_once=""))
    skip = None
    if step.node_split and step.node and (index := step.steps.find_step_after_subtree(step.index)) is not None:
        tooltip = tr("Skip this subtree (S)")
        skip = render_button(tr("Skip subtree"), f"step:{index}", ".spaced", data_key="s", title=tooltip)
    forced_choices = render_forced_choices(step.grow_result) if is_live else None
    return build_tag("span.actions", skip, tr("What if:") if buttons else None, buttons, forced_choices)


@cache_per_object  # the context and the description are the same for every answer to a quiz question
def _render_context(step: GrowStep, unforced: Tree | None) -> Content:
    cost = None
    if unforced is not None and step.grow_result.forced and not step.view.quiz:
        cost = render_chip(tree_summary.describe_forcing_cost(unforced, step.tree))
    branches = step.tree.get_path_branches(step.node)
    path = build_tag("span.path", tr("the whole tree")) if step.is_collapse else render_path(branches)
    number = render_node_number(step.tree, step.node) if step.view.node_numbers and not step.is_collapse else None
    notes = tree_summary.describe_training_rows(step.grow_result), describe_weighted_figures(step.tree)
    return number, path, [render_chip(note) for note in notes], cost


@cache_per_object
def _describe_step(step: GrowStep) -> str:
    return node_narration.describe_node(step.tree, step.node, step.statistics)


def render_step_tree(step: GrowStep, is_pending: bool, advice: Advice | None = None) -> Html:
    tree, classes, is_quiz = step.tree, step.tree.data.classes, step.view.quiz
    if step.is_collapse:
        boxes = scenes.build_collapse_scene(tree, step.grow_result.collapsed, step.focus)
    else:
        boxes = scenes.build_grow_scene(step.steps, step.index, step.focus, is_quiz, is_pending)
    if step.view.node_numbers:
        add_node_numbers(boxes, tree)
    legend = render_class_legend(classes, tree.class_weights[tree.parent[step.node] if step.focus else 0])
    focus = step.focus if not is_quiz and (step.focus or scenes.is_too_large(tree)) else None
    split = None if is_pending or step.is_collapse else step.node_split
    cases: CaseMarkers | EdgeFlows | None = None
    if not (step.view.has_rows and animation.has_markers(tree)):
        cases = EdgeFlows(animation.compute_edge_fractions(tree, step.node, split))
    elif not step.is_collapse:
        cases = animation.build_markers(tree, boxes, step.node, split)
    title = tr("The tree so far")
    return render_tree_card(
        title, boxes, classes, focus, legend, follow=not step.focus, cases=cases, advice=advice, tree=tree
    )


def render_side_panels(step: GrowStep) -> Html:
    view = step.view
    panels = render_node_panels(step, _PANEL_COUNTS["auto" if view.present else view.layout])
    return render_panel_column(list_tabs(step), panels, shows_all=view.layout == "four" and not view.present)


def compose_screen(
    step: GrowStep, answers: Answers, tree_card: Html, render_panels: Callable[[], Html], unforced: Tree | None = None
) -> Html:
    """Wrap `tree_card` and the panels, which a saved page stores separately as they change at different times."""
    context, grown, collapsed = _render_context(step, unforced), step.tree, step.grow_result.collapsed
    if step.is_collapse:
        table = render_card(tr("Which subtrees collapse?"), render_collapse_table(grown, collapsed))
        text = node_narration.describe_collapse(grown, collapsed)
        return join_html(render_narration(text, context), render_stage(tree_card, table))
    if quiz.is_quiz_pending(step, answers):
        question, form = quiz.render_question(step, answers)
        return join_html(render_narration(question, context), render_stage(tree_card, form, css=".quiz-layout"))
    controls = quiz.render_feedback(step, answers) if step.view.quiz else _render_step_actions(step)
    narration = render_narration(_describe_step(step), context, controls)
    return join_html(narration, render_stage(tree_card, render_panels(), css=".with-panels"))


def render_grow_screen(
    grow_result: GrowResult,
    view: View,
    answers: Answers = NO_ANSWERS,
    unforced: Tree | None = None,
    get_statistics: StatisticsGetter = compute_node_statistics,
    advice: Advice | None = None,
) -> Html:
    """If `unforced`, the tree grown without forced choices, is given, also report the cost of those choices."""
    if not view.step:
        return render_opening_screen(grow_result, view)
    step = GrowStep(grow_result, view, get_statistics)
    tree_card = render_step_tree(step, quiz.is_quiz_pending(step, answers), advice)
    return compose_screen(step, answers, tree_card, partial(render_side_panels, step), unforced)

"""The Prune screen: the tree before and after pruning, or one decision."""

from collections.abc import Mapping

import numpy as np

from explorer.engine.inspect.node_statistics import compute_node_statistics
from explorer.engine.learn import GrowResult, Model
from explorer.engine.predict import compute_node_shares
from explorer.engine.prune.methods import METHODS, NO_PRUNING, PruningMethod
from explorer.engine.prune.result import Decision, PruningAction
from explorer.engine.tree import Tree
from explorer.explain import prune_narration, tree_summary
from explorer.explain.class_rates import describe_weighted_figures
from explorer.explain.formatting import format_compact
from explorer.explain.tree_summary import TreeMetrics
from explorer.language import tr
from explorer.render.advice import Advice
from explorer.render.charts.stages_chart import render_stages_chart
from explorer.render.grow.panels import render_class_distribution
from explorer.render.html.case_table import render_cases_table
from explorer.render.html.escape import Html
from explorer.render.html.markup import (
    Content,
    build_tag,
    join_html,
    render_button,
    render_class_legend,
    render_note,
    render_notes,
    toggle_class,
)
from explorer.render.html.quiz import NO_ANSWERS, Answers, render_choices, render_grade, render_quiz_score
from explorer.render.prune import panels
from explorer.render.prune.contingency import render_contingency_table
from explorer.render.prune.state import PruneState
from explorer.render.stage import (
    render_card,
    render_chip,
    render_narration,
    render_node_number,
    render_path,
    render_stage,
    render_tree_card,
)
from explorer.render.tree import scenes
from explorer.render.tree.boxes import Box, add_node_numbers
from explorer.state.view import View


def list_available_methods(grow_result: GrowResult) -> list[str]:
    """Return the keys of the methods that can run on `grow_result`: some need validation cases."""
    keys = (key for key, method in METHODS.items() if grow_result.validation or not method.needs_validation)
    return [NO_PRUNING, *keys]


def _render_tree(state: PruneState, name: str, title: str, boxes: list[Box], tree: Tree) -> Html:
    focus = state.is_focused(tree)
    focus_toggle = focus if focus or scenes.is_too_large(tree) else None
    legend = render_class_legend(tree.data.classes, tree.class_weights[0])
    follow = bool(state.step) and not focus
    return render_tree_card(
        title, boxes, tree.data.classes, focus_toggle, legend, follow, name, advice=state.advice, tree=tree
    )


def _render_context(state: PruneState, location: Html, *notes: str) -> Content:
    training_rows = tree_summary.describe_training_rows(state.model.grow_result)
    return location, [render_chip(note) for note in (training_rows, *notes)]


def _compute_metrics(state: PruneState) -> dict[str, TreeMetrics]:
    settings, validation = state.model.settings, state.model.grow_result.validation
    trees = {NO_PRUNING: state.pruning.before, state.pruning.method.key: state.pruning.after}
    return {key: tree_summary.compute_tree_metrics(tree, settings, validation) for key, tree in trees.items()}


def render_summary_card(state: PruneState, metrics: Mapping[str, TreeMetrics]) -> Html:
    """Render the metrics before and after pruning with the comparison of methods if expanded, or else any α chart."""
    view, pruning, method = state.view, state.pruning, state.pruning.method
    alpha_note = chart = comparison = None
    if method.base_cost_label:
        alpha_note = tr("The price of a leaf, α, is {alpha}.", alpha=format_compact(pruning.alpha or 0))
    if view.compare_methods and not view.present:
        available = None if view.is_saved else list_available_methods(state.model.grow_result)
        comparison = panels.render_methods_table(metrics, available, view.settings.prune)
    elif pruning.stages:
        chart = render_stages_chart(pruning, interactive=not view.is_saved)
    description = None if chart else method.description
    weights_note = tree_summary.describe_weighted_pruning(pruning.before)
    return render_card(
        tr("Before and after"),
        panels.render_metric_changes(metrics[NO_PRUNING], metrics[method.key], state.is_on),
        render_notes(description, alpha_note, tree_summary.describe_penalized_leaves(pruning), weights_note),
        chart,
        comparison,
        css=".summary-layout" + toggle_class(not chart and not comparison, "narrow"),
        tools=None if view.present else panels.render_comparison_toggle(view.compare_methods),
    )


def render_overview(state: PruneState, metrics: Mapping[str, TreeMetrics], summary_card: Html) -> Html:
    grow_result = state.model.grow_result
    tree = state.result_tree
    centre = next(node for node in reversed(state.pruning.before.get_path_nodes(state.centre)) if node in tree)
    focus, final = state.is_focused(tree), state.displayed_model.tree
    boxes = scenes.build_overview_scene(tree, final, centre, focus)
    if state.view.node_numbers:
        add_node_numbers(boxes, tree)
    if state.is_on:
        text = tree_summary.summarize_pruning(state.model, metrics[NO_PRUNING], metrics[state.pruning.method.key])
        tree_card = _render_tree(state, "pruned", tr("The pruned tree"), boxes, tree)
    else:
        text = tree_summary.summarize_unpruned_tree(grow_result)
        tree_card = _render_tree(state, "unpruned", tr("The unpruned tree"), boxes, tree)
    branches = tree.get_path_branches(centre)
    location = render_path(branches) if centre and focus else build_tag("span.path", tr("the whole tree"))
    collapsed = tree_summary.describe_collapsed_leaves(grow_result) if state.is_on else ""
    context = _render_context(state, location, collapsed, tree_summary.describe_forced_choices(grow_result, final))
    return join_html(render_narration(text, context), render_stage(tree_card, summary_card))


def _render_validation_cases(state: PruneState, tree: Tree, node: int, decision_index: int) -> Content:
    """For methods that use validation cases, render those at `node` and the validation error so far."""
    cases = state.model.grow_result.validation
    if not state.pruning.method.needs_validation or cases is None:
        return None
    fractions = compute_node_shares(tree, node, cases.x)
    rows = np.flatnonzero((fractions > 0) & (cases.y >= 0))
    table = change_note = None
    if state.view.has_rows and len(rows):
        table = render_cases_table(cases, rows, fractions[rows])
    elif state.view.has_rows:
        table = render_note(tr("No validation case comes here."))
    if not state.is_quiz_pending:
        change_note = render_note(tree_summary.describe_validation_change(state.pruning, decision_index, cases))
    return table, change_note


def _render_quiz_options(method: PruningMethod, decision: Decision) -> Html:
    actions = [action for action in PruningAction if action != PruningAction.RAISE or np.isfinite(decision.branch_cost)]
    labels = prune_narration.get_action_labels(method)
    return render_choices(render_button(labels[action].title, f"answer:action:{action.value}") for action in actions)


def render_decision_cards(state: PruneState, step: prune_narration.PruneStep) -> Html:
    """Render the tree and the panel, which do not depend on the answer to a quiz question."""
    result, settings = state.pruning, state.model.settings
    method, decision = result.method, result.decisions[step.decision_index]
    tree = result.replay_decisions(step.decision_index)
    boxes = scenes.build_prune_scene(
        result,
        step,
        state.is_focused(result.before),
        state.view.show_pruned,
        state.is_quiz_pending,
        state.view.node_numbers,
    )
    tree_card = _render_tree(state, "deciding", tr("The tree so far"), boxes, result.before)
    evidence = _render_validation_cases(state, tree, decision.node, step.decision_index)
    if method.tests_significance:
        evidence = render_contingency_table(result, decision)

    if state.is_quiz_pending:
        if method.base_cost_label:  # error counts alone are not enough to answer
            evidence = (
                render_class_distribution(compute_node_statistics(tree, decision.node)),
                panels.render_leaves_table(result, decision, tree, settings),
            )
        counts_table = (
            None
            if method.tests_significance
            else panels.render_decision_counts(method, decision, tree.has_class_factors)
        )
        form = render_card(tr("Your answer"), _render_quiz_options(method, decision), counts_table, evidence)
        return render_stage(tree_card, form)

    if step.is_move:
        tree = result.replay_decisions(step.decision_index + 1)
    chart = render_stages_chart(result, decision.leaf_cost, not state.view.is_saved) if result.stages else None
    leaves = None if evidence or chart else panels.render_leaves_table(result, decision, tree, settings)
    title = tr("Split or stop?") if method.stops_growth else tr("Keep or prune?")
    panel = render_card(title, panels.render_decision_panel(method, decision), evidence, chart, leaves)
    return render_stage(tree_card, panel)


def render_decision_narration(state: PruneState, step: prune_narration.PruneStep, answers: Answers) -> Html:
    decision, tree = state.pruning.decisions[step.decision_index], state.pruning.replay_decisions(step.decision_index)
    method = state.pruning.method
    forced_note = tr("You forced this test.") if tree.is_forced[decision.node] else ""
    number = render_node_number(tree, decision.node) if state.view.node_numbers else None
    context = (
        number,
        _render_context(
            state, render_path(tree.get_path_branches(decision.node)), forced_note, describe_weighted_figures(tree)
        ),
    )
    if state.is_quiz_pending:
        attribute = tree.get_attribute_name(decision.node)
        if method.stops_growth:
            return render_narration(tr("Will it split on {attribute}, or stop?", attribute=attribute), context)
        return render_narration(tr("What will happen to the test on {attribute}?", attribute=attribute), context)

    grade = None
    if "action" in answers:
        answer = PruningAction(int(answers["action"]))
        grade = render_grade(*prune_narration.grade_pruning_answer(method, decision, answer))
    if step.is_move:
        text = prune_narration.describe_subtree_raising(decision, tree)
    else:
        text = prune_narration.describe_decision(method, decision, tree)
    return render_narration(text, context, grade, render_quiz_score(answers))


def render_prune_screen(
    model: Model,
    view: View,
    answers: Answers = NO_ANSWERS,
    metrics: Mapping[str, TreeMetrics] | None = None,
    advice: Advice | None = None,
) -> Html:
    """`metrics` maps each compared method's key to its metrics, and must include the model's method and NO_PRUNING."""
    state = PruneState(model, view, answers, advice)
    if state.step:
        narration = render_decision_narration(state, state.step, answers)
        return join_html(narration, render_decision_cards(state, state.step))
    metrics = metrics or _compute_metrics(state)
    return render_overview(state, metrics, render_summary_card(state, metrics))

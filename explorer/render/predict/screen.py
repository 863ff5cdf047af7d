"""The Predict screen: one case's path through the tree, or down the list of rules."""

import numpy as np

from explorer.data.dataset import NO_CLASS, Dataset, Floats
from explorer.engine.learn import Model
from explorer.engine.rules.learn import RuleModel
from explorer.engine.rules.predict import trace_rules
from explorer.engine.settings import PRUNING_TITLES
from explorer.evaluate.models import measure_size
from explorer.evaluate.report import format_size
from explorer.explain import prediction, tree_summary
from explorer.explain.formatting import format_case_name, format_percent
from explorer.explain.prediction import DecisionPath
from explorer.explain.settings_text import describe_class_factors
from explorer.language import Message, Text, lazy, tr
from explorer.render.html.escape import Html
from explorer.render.html.markup import Content, build_tag, join_html, render_button, render_class_legend, render_notes
from explorer.render.html.palette import ACCENT
from explorer.render.predict.panel import render_prediction_panel
from explorer.render.predict.rule_list import render_marker_legend, render_traced_rule_list
from explorer.render.stage import render_card, render_chip, render_narration, render_stage, render_tree_card
from explorer.render.tree import scenes
from explorer.render.tree.boxes import Box
from explorer.render.tree.case_markers import CaseMarker, CaseMarkers


def describe_case(data: Dataset, row: int) -> Text:
    name = format_case_name(data, row)
    if data.y[row] == NO_CLASS:
        return name
    return lazy("{case}, actual class {label}", case=name, label=data.classes[data.y[row]])


def describe_test_case(cases: Dataset, row: int) -> Message:
    name, label = format_case_name(cases, row), cases.classes[cases.y[row]]
    return lazy("{case}, a test case, actual class {label}", case=name, label=label)


def _build_case_markers(path: DecisionPath, boxes: list[Box]) -> CaseMarkers:
    """Build a marker for the fraction of the case that reaches each drawn leaf."""
    drawn_nodes, by_node, start_turn = {box.node for box in boxes}, {}, 0.0
    for leaf, fraction in sorted(zip(path.end_nodes, path.end_shares.tolist(), strict=True)):
        if leaf in drawn_nodes:
            tooltip = tr("{share} of the case", share=format_percent(fraction))
            by_node[leaf] = [CaseMarker(-1, ACCENT, fraction, tooltip, start_turn, source_index=0)]
        start_turn += fraction
    return CaseMarkers(1, dict.fromkeys(drawn_nodes, 1), by_node, from_root=True)


def render_predict_screen(
    model: Model, case: Floats, name: Text | None = None, focus: bool | None = None, is_fold_tree: bool = False
) -> Html:
    """`name` is None for a case that was typed in. `is_fold_tree` means that `model` is one fold's, from Evaluate."""
    tree, classes = model.tree, model.tree.data.classes
    path = prediction.trace_decision_path(tree, case)
    is_large = scenes.is_too_large(tree)
    is_focused = is_large if focus is None else focus
    boxes = scenes.build_predict_scene(tree, path, is_focused)
    tree_card = render_tree_card(
        tr("The case's path"),
        boxes,
        classes,
        is_focused if is_focused or is_large else None,
        render_class_legend(classes, tree.class_weights[0]),
        follow=int(tree.depth[path.end_nodes].max()) > 5,
        cases=_build_case_markers(path, boxes),
        tree=tree,
    )
    title = PRUNING_TITLES[model.settings.prune]
    context: list[Content] = [
        build_tag("span.path", name or tr("your case")),
        render_chip(tr("Pruned: {method}", method=title) if model.pruning else title),
        render_chip(tree_summary.describe_training_rows(model.grow_result)),
    ]
    if is_fold_tree:
        context.append(render_chip(tr("This is the tree that was tested on it")))
        context.append(render_button(tr("Use the tree of all the rows"), "all-rows:"))
    narration = render_narration(prediction.describe_prediction(tree, path), context)
    panel = render_card(tr("How the prediction adds up"), render_prediction_panel(tree, path, case))
    return join_html(narration, render_stage(tree_card, panel, css=".trace-layout"))


def render_rule_trace_screen(
    model: RuleModel, case: Floats, name: Text | None = None, is_fold_model: bool = False
) -> Html:
    """`name` is None for a case that was typed in. `is_fold_model` means that `model` is one fold's, from Evaluate."""
    rule_set = model.rule_set
    trace = trace_rules(rule_set, case)
    missing_names = {rule_set.attributes[index].name for index in np.flatnonzero(np.isnan(case))}
    context: list[Content] = [
        build_tag("span.path", name or tr("your case")),
        render_chip(format_size(measure_size(rule_set))),
        render_chip(tree_summary.describe_training_rows(model.grow_result)),
    ]
    if is_fold_model:
        context.append(render_chip(tr("This is the rule set that was tested on it")))
        context.append(render_button(tr("Use the rule set of all the rows"), "all-rows:"))
    narration = render_narration(prediction.describe_rule_prediction(rule_set, trace, missing_names), context)
    rule_list = render_traced_rule_list(rule_set, trace, missing_names)
    note = render_notes(tr("A rule fires if all its conditions hold."), describe_class_factors(model.tree))
    card = render_card(tr("The rules, in order"), rule_list, note, css=".rule-trace", tools=render_marker_legend())
    return join_html(narration, render_stage(card, css=".equal-columns"))

"""The screens of the Evaluate page's tabs."""

from collections.abc import Sequence

import numpy as np

from explorer.engine.rules.learn import RuleModel
from explorer.engine.settings import Settings
from explorer.engine.splits.criteria import Measure
from explorer.evaluate.compare import SettingsComparison
from explorer.evaluate.difference import TREE_LABELS
from explorer.evaluate.evaluation import Evaluation
from explorer.evaluate.regions import DecisionRegions
from explorer.explain.formatting import format_score
from explorer.explain.settings_text import format_settings
from explorer.language import Text, format_weight, join_sentences, tr, trn
from explorer.render.advice import Advice, render_advice
from explorer.render.charts.roc_chart import render_roc_chart
from explorer.render.evaluate.panels import (
    describe_missing_value_scoring,
    render_cell_cases,
    render_class_metrics,
    render_confusion_matrix,
    render_metric_tiles,
    render_results_table,
    select_listed_classes,
)
from explorer.render.html.escape import Html
from explorer.render.html.markup import build_tag, join_html, render_button, render_note, render_notes
from explorer.render.predict.rule_list import render_rule_list
from explorer.render.stage import render_card, render_stage, render_tree_card
from explorer.render.tree import scenes

_MAX_CASES = 100


def select_roc_class(result: Evaluation, name: str | None) -> int:
    """Return the label of the class `name`, or by default of the first listed class."""
    return result.classes.index(name) if name in result.classes else next(iter(select_listed_classes(result)[0]), 0)


def _select_cell(result: Evaluation, names: Sequence[str]) -> tuple[int, int]:
    """Return (actual, predicted) for `names` if that cell has cases, else the most frequent error or largest cell."""
    if len(names) == 2 and set(names) <= set(result.classes):
        actual, predicted = map(result.classes.index, names)
        if result.confusion[actual, predicted]:
            return actual, predicted
    errors = result.confusion * (1 - np.eye(len(result.classes)))
    counts = errors if errors.any() else result.confusion
    return divmod(int(counts.argmax()), len(counts))


def _render_cell_card(result: Evaluation, actual: int, predicted: int) -> Html:
    cell, names = result.list_cell_cases(actual, predicted), result.classes
    if actual == predicted:
        title = trn(
            "{count} case of {actual}, classified correctly",
            "{count} cases of {actual}, classified correctly",
            result.confusion[actual, predicted],
            actual=names[actual],
        )
    else:
        title = trn(
            "{count} case of {actual}, predicted as {predicted}",
            "{count} cases of {actual}, predicted as {predicted}",
            result.confusion[actual, predicted],
            actual=names[actual],
            predicted=names[predicted],
        )
    note = render_note(tr("The first {limit}.", limit=_MAX_CASES)) if len(cell.rows) > _MAX_CASES else None
    return render_card(title, render_cell_cases(result.cases, cell, _MAX_CASES), note)


def _render_roc_card(result: Evaluation, label: int) -> Html:
    name, curve = result.classes[label], result.probabilities.compute_roc_curve(label)
    no_curve_text = tr("A curve needs test cases of this class and of some other.")
    errors = tr(
        "Mean absolute error: {absolute}. Root mean squared error: {squared}.",
        absolute=format_score(result.probabilities.mean_absolute_error, 4),
        squared=format_score(result.probabilities.root_mean_squared_error, 4),
    )
    chart = render_roc_chart(curve, name) if curve else render_note(no_curve_text)
    return render_card(tr("ROC curve of {label}", label=name), chart, render_note(errors), css=".roc-card")


def render_results_screen(
    result: Evaluation, cell_names: Sequence[str] = (), class_name: str | None = None, advice: Advice | None = None
) -> Html:
    """List the cases of the cell `cell_names` (actual, predicted), and draw the ROC curve of `class_name`."""
    selected_cell, selected_class = _select_cell(result, cell_names), select_roc_class(result, class_name)
    switch = render_button(tr("Which attributes matter"), "show:attributes", ".section-switch", data_name="attributes")
    matrix = render_card(
        tr("Confusion matrix of the rule set") if result.is_rule_set else tr("Confusion matrix"),
        render_confusion_matrix(result, selected_cell),
        render_notes(tr("Choose a cell to list its cases."), *result.notes),
        tools=None if result.is_rule_set else switch,
    )
    metrics = render_card(tr("Precision and recall"), render_class_metrics(result, selected_class))
    cases, roc = _render_cell_card(result, *selected_cell), _render_roc_card(result, selected_class)
    stage = render_stage(matrix, cases, metrics, roc, css=".evaluation")
    return join_html(render_metric_tiles(result), render_advice(advice), stage)


def _render_compared_model(comparison: SettingsComparison, side: int) -> Html:
    model = comparison.models[side]
    if isinstance(model, RuleModel):
        rule_count = len(model.rule_set.rules)
        title = trn(
            "Rule set {letter}, {count} rule", "Rule set {letter}, {count} rules", rule_count, letter=TREE_LABELS[side]
        )
        return render_card(title, render_rule_list(model.rule_set))
    tree = model.tree
    differing_node = comparison.difference[side] if comparison.difference else None
    title = trn(
        "Tree {letter}, {count} leaf", "Tree {letter}, {count} leaves", len(tree.leaves), letter=TREE_LABELS[side]
    )
    return render_tree_card(title, scenes.build_static_scene(tree, differing_node), tree.data.classes, tree=tree)


def render_comparison_screen(comparison: SettingsComparison, pair: tuple[Settings, Settings], cart: Evaluation) -> Html:
    has_rule_set, descriptions = comparison.evaluations[1].is_rule_set, list(map(format_settings, pair))
    if has_rule_set:
        descriptions[1] = tr("Rule set from {settings}", settings=descriptions[1])
    names = [
        tr("{letter}: {settings}", letter=letter, settings=description)
        for letter, description in zip(TREE_LABELS, descriptions, strict=True)
    ]
    rows = [*zip(names, comparison.evaluations, strict=True), (tr("For reference: scikit-learn's CART"), cart)]
    only_a, only_b = map(format_weight, comparison.exclusive_correct_weights)
    disagreements = tr("Test cases that only A gets right: {only_a}. Only B: {only_b}.", only_a=only_a, only_b=only_b)
    notes = [disagreements, describe_missing_value_scoring(cart), comparison.describe_difference()]
    if cart.folds.plan.test_data is None:
        rules_note = tr("The figures come from models learned without their test cases; those below use every row.")
        trees_note = tr("The figures come from trees grown without their test cases; those below use every row.")
        notes.insert(2, rules_note if has_rule_set else trees_note)
    if any(settings.measure == Measure.GINI and settings.binary for settings in pair):
        notes.append(tr("scikit-learn's CART is unpruned, and has its own rules for ties and missing values."))
    summary = build_tag("div.summary", render_results_table(rows), build_tag("p", join_sentences(*notes)))
    cards = (_render_compared_model(comparison, side) for side in (0, 1))
    return join_html(summary, render_stage(cards, css=".equal-columns"))


def render_cart_note(cart: Evaluation) -> Html:
    return render_note(join_sentences(*cart.notes))


def describe_region_sample(regions: DecisionRegions) -> Text:
    missing_note = trn(
        "{count} case lacks one of the two values, and is not drawn.",
        "{count} cases lack one of the two values, and are not drawn.",
        regions.missing_count,
    )
    drawn, total = len(regions.rows), regions.drawable_count
    sample_note = tr("A sample of {drawn} of the {cases} cases is drawn.", drawn=drawn, cases=total)
    return join_sentences(missing_note if regions.missing_count else None, sample_note if drawn < total else None)

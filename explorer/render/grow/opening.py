"""Step 0 of growing: the prediction task, the table, and a root with all the cases."""

from explorer.data.catalogue import CATALOGUE
from explorer.data.dataset import Attribute, Dataset
from explorer.engine.learn import GrowResult
from explorer.explain import tree_summary
from explorer.explain.grow_steps import GrowSteps
from explorer.language import format_weight, join_sentences, tr, trn
from explorer.render.grow import animation
from explorer.render.html.case_table import describe_case_count, render_dataset_page, render_omitted_note
from explorer.render.html.escape import Html
from explorer.render.html.markup import (
    build_tag,
    format_class_counts,
    join_html,
    render_button,
    render_class_legend,
    render_note,
    render_simple_table,
)
from explorer.render.stage import render_card, render_chip, render_narration, render_stage, render_tree_card
from explorer.render.tree import scenes
from explorer.state.snapshot import get_original_key
from explorer.state.view import View

_MAX_COLUMNS = 200


def _describe_task(grow_result: GrowResult, table: str) -> str:
    data, entry = grow_result.grown.data.with_class_factors(None), CATALOGUE.get(get_original_key(table))
    attributes = trn("{count} attribute", "{count} attributes", len(data.attributes))
    if entry and len(data) > 1:
        question = str(entry.question)
        cases = describe_case_count(data, entry.cases.fill(count=format_weight(data.weights.sum())))
    else:
        question = tr("What decides {column}?", column=data.class_name)
        cases = describe_case_count(data)
    return str(join_sentences(question, tr("{cases}, {attributes}.", cases=cases, attributes=attributes)))


def _render_attribute_list(data: Dataset) -> Html:
    def describe_values(attribute: Attribute) -> str:
        values = attribute.values
        return tr("numbers") if values is None else trn("{count} value", "{count} values", len(values))

    attributes = data.attributes[:_MAX_COLUMNS]
    rows = ([build_tag("span.name", attribute.name), describe_values(attribute)] for attribute in attributes)
    return join_html(
        render_note(tr("Its rows were left out of this page.")),
        render_simple_table([tr("Attribute"), tr("Has")], rows, "ll"),
        render_omitted_note(0, len(data.attributes) - len(attributes)),
    )


def render_opening_screen(grow_result: GrowResult, view: View) -> Html:
    tree, classes = grow_result.grown, grow_result.grown.data.classes
    boxes = scenes.build_grow_scene(GrowSteps(grow_result), 0, focus=False, quiz=True, is_quiz_pending=True)
    markers = animation.build_markers(tree, boxes) if view.has_rows and animation.has_markers(tree) else None
    title = tr("The root holds them all: {counts}", counts=format_class_counts(classes, tree.case_counts[0]))
    legend = render_class_legend(classes, tree.class_weights[0])
    root = render_tree_card(title, boxes, classes, legend=legend, cases=markers, name="root")
    import_button = None if view.is_saved else render_button(tr("Use your own table"), "import-table:")
    context = (
        build_tag("b.path", tr("C4.5 Explorer")),
        build_tag("span", tr("See how a decision tree is learnt")),
        render_chip(tree_summary.describe_training_rows(grow_result)),
        build_tag("span.actions", import_button, render_button(tr("Start →"), "step:0", ".primary")),
    )
    data = tree.data.with_class_factors(None)
    table = render_dataset_page(data, view.listing) if view.has_rows else _render_attribute_list(data)
    narration = render_narration(_describe_task(grow_result, view.table), context)
    return join_html(narration, render_stage(root, render_card(tr("The table"), table), css=".opening"))

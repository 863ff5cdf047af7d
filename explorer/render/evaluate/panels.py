"""Evaluation results as tiles and tables."""

from collections.abc import Sequence

import numpy as np

from explorer.data.dataset import Dataset
from explorer.evaluate.evaluation import CellCases, Evaluation
from explorer.evaluate.models import RuleSetSize
from explorer.evaluate.report import format_class_metrics, format_size
from explorer.explain.formatting import format_case_name, format_cell, format_rate, format_score, get_digits
from explorer.language import Text, format_number, format_weight, lazy, tr, trn
from explorer.render.html.escape import Html
from explorer.render.html.markup import (
    Content,
    build_tag,
    join_html,
    render_button,
    render_class_name,
    render_note,
    render_notes,
    render_row,
    render_simple_table,
    render_table,
    render_value_bar,
    toggle_class,
)
from explorer.render.html.text_width import shorten_text

_MAX_CLASSES, _MAX_COLUMNS = 30, 8
# Headings and their definitions, in the order of `format_class_metrics`.
_CLASS_METRICS = (
    (lazy("Precision"), lazy("Of the cases predicted as this class, the share that actually have it.")),
    (lazy("Recall"), lazy("Of the cases that actually have this class, the share predicted as it.")),
    (lazy("F-measure"), lazy("The harmonic mean of precision and recall.")),
    (
        lazy("ROC area"),
        lazy("The chance that a case of this class gets a higher probability for it than another case does."),
    ),
)


def _render_accuracy(result: Evaluation) -> Html:
    spread = format_number(100 * result.spread, max(get_digits() - 2, 1))  # the decimals of `format_rate`
    return join_html(
        build_tag("b", format_rate(result.accuracy)),
        build_tag("span.secondary", f" ± {spread}", title=result.spread_name),
    )


def describe_missing_value_scoring(result: Evaluation) -> str | None:
    """Explain how missing values count. A tree with fractional errors in its leaves can still be 100% correct."""
    if not np.isnan(result.cases.x).any():
        return None
    if result.is_rule_set:
        return tr("A missing value satisfies no condition.")
    return tr("A case with a missing value is right or wrong as a whole here, though the leaves count its parts.")


def _get_size_tile(result: Evaluation) -> tuple[str, Content]:
    size, has_folds = result.mean_size, len(result.folds) > 1
    if not isinstance(size, RuleSetSize):
        return tr("Nodes, on average") if has_folds else tr("Nodes in the tree"), format_weight(size.node_count, 1)
    conditions = trn("{count} condition", "{count} conditions", round(size.condition_count, 1))
    value = format_weight(size.rule_count, 1), " ", build_tag("small.secondary", conditions)
    return tr("Rules, on average") if has_folds else tr("Rules in the set"), value


def render_metric_tiles(result: Evaluation) -> Html:
    has_folds = len(result.folds) > 1
    baseline_definition = tr("The accuracy of always predicting the most frequent class.")
    tiles = (
        (tr("Accuracy on unseen cases"), _render_accuracy(result)),
        (build_tag("abbr", tr("Majority baseline"), title=baseline_definition), format_rate(result.baseline_accuracy)),
        (tr("On its own training cases"), format_rate(result.training_accuracy)),
        (tr("Agreement beyond chance (kappa)"), format_score(result.kappa)),
        _get_size_tile(result),
    )
    boxes = (
        build_tag("div.tile", build_tag("span.secondary", name), build_tag("span", value)) for name, value in tiles
    )
    if has_folds:
        caption = tr("{method}. ± is the standard deviation over the folds.", method=result.description)
    else:
        caption = tr("{method}. ± is the standard error.", method=result.description)
    notes = render_notes(caption, result.describe_class_weights(), describe_missing_value_scoring(result))
    return join_html(build_tag("div.tiles.large", boxes), notes)


def select_listed_classes(result: Evaluation) -> tuple[list[int], Html | None]:
    """Return the class labels that get a row, and a note if any are omitted."""
    weights = result.support + result.confusion.sum(axis=0)
    labels = np.sort(np.argsort(-weights, kind="stable")[: min(_MAX_CLASSES, np.count_nonzero(weights))]).tolist()
    is_truncated = len(labels) < np.count_nonzero(weights)
    return labels, render_note(
        tr("The {classes} most frequent classes.", classes=len(labels))
    ) if is_truncated else None


def render_confusion_matrix(result: Evaluation, selected: tuple[int, int]) -> Html:
    """Each nonzero cell is a button."""
    labels, truncation_note = select_listed_classes(result)
    align, rows, is_numbered = "l" + "r" * len(labels), [], len(labels) > 4

    def render_cell(actual: int, predicted: int) -> Html:
        if not (weight := result.confusion[actual, predicted]):
            return build_tag("span.secondary.cell", "·")
        css = ".cell.correct" if actual == predicted else ".cell.misclassified"
        css += toggle_class((actual, predicted) == selected, "on")
        name = tr(
            "{cases} {actual} predicted as {predicted}",
            cases=format_weight(weight),
            actual=result.classes[actual],
            predicted=result.classes[predicted],
        )
        return render_button(format_weight(weight), f"cell:{actual}:{predicted}", css, aria_label=name, title=name)

    for number, actual in enumerate(labels, 1):
        name = build_tag("span.name", f"{number}. " * is_numbered, render_class_name(result.classes, actual))
        rows.append(render_row([name, *(render_cell(actual, predicted) for predicted in labels)], align))
    names = (str(n) if is_numbered else shorten_text(result.classes[label], 9) for n, label in enumerate(labels, 1))
    css = ".compact.cells" + toggle_class(not is_numbered, "spacious")
    return join_html(render_table([tr("Actual \\ predicted"), *names], rows, align, css), truncation_note)


def render_class_metrics(result: Evaluation, selected: int) -> Html:
    """Each row is a button that selects its class."""
    labels, truncation_note = select_listed_classes(result)
    rows = []
    for label in labels:
        name = build_tag("span.name", render_class_name(result.classes, label))
        cells = [name, *format_class_metrics(result.class_metrics[label])]
        rows.append(render_row(cells, "lrrrr", toggle_class(label == selected, "selected"), f"class:{label}"))
    rows.append(render_row([tr("Weighted average"), *format_class_metrics(result.weighted_average)], "lrrrr", ".total"))
    head = [tr("Class"), *(build_tag("abbr", name, title=definition) for name, definition in _CLASS_METRICS)]
    return join_html(render_table(head, rows, "lrrrr", ".measures"), truncation_note)


def render_cell_cases(cases: Dataset, cell: CellCases, max_rows: int) -> Html:
    attributes, has_weights = range(min(len(cases.attributes), _MAX_COLUMNS)), cases.is_weighted
    rows = (
        [
            render_button(tr("Trace {case}", case=format_case_name(cases, row)), f"trace:{row}:{fold}"),
            *([format_weight(weight)] if has_weights else []),
            *(format_cell(cases, attribute, cases.x[attribute, row]) for attribute in attributes),
        ]
        for row, weight, fold in zip(*(column[:max_rows].tolist() for column in cell), strict=True)
    )
    head = ["", *([tr("Cases")] if has_weights else []), *(cases.attributes[index].name for index in attributes)]
    return render_simple_table(head, rows, "l" * len(head), ".rows")


def render_results_table(results: Sequence[tuple[Text, Evaluation]]) -> Html:
    has_rule_set = any(result.is_rule_set for _, result in results)
    rows = (
        [
            name,
            render_value_bar(_render_accuracy(result), result.accuracy),
            format_score(result.kappa),
            format_rate(result.training_accuracy),
            format_size(result.mean_size) if has_rule_set else format_weight(result.mean_size[0], 1),
        ]
        for name, result in results
    )
    size_heading = tr("Size") if has_rule_set else tr("Nodes")
    head = [tr("Tested on the same cases"), tr("Accuracy"), tr("Kappa"), tr("On training cases"), size_heading]
    return render_simple_table(head, rows, "lrrrr", ".results", optional=(2, 3))

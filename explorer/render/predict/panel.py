"""The table that sums a prediction's class probabilities over the leaves reached."""

from collections.abc import Sequence

import numpy as np

from explorer.data.dataset import Floats
from explorer.engine.tree import Tree
from explorer.explain.formatting import format_percent, format_score
from explorer.explain.prediction import DecisionPath, format_case_condition
from explorer.language import format_weight, tr, trn
from explorer.render.html.escape import Html
from explorer.render.html.markup import (
    build_tag,
    join_html,
    render_class_name,
    render_note,
    render_row,
    render_table,
    to_percent,
)
from explorer.render.html.palette import get_class_colour

_MAX_LEAVES, _MAX_CLASSES = 10, 3


def _render_product(fraction: float, probability: float) -> Html:
    factor = build_tag("span.secondary", f"× {format_weight(probability, 3)} =")
    return join_html(factor, build_tag("span", format_score(fraction * probability))) if probability else join_html("0")


def _render_probability_bar(classes: Sequence[str], label: int, probability: float) -> Html:
    style = f"width:{to_percent(probability)};background:{get_class_colour(classes, label)}"
    bar = build_tag("div.class-bar", build_tag("span", style=style))
    name, value = build_tag("span.name", classes[label]), build_tag("b", format_percent(probability))
    return build_tag("div.branch", name, bar, value)


def render_prediction_panel(tree: Tree, path: DecisionPath, case: Floats) -> Html:
    classes, ranked_labels = tree.data.classes, np.argsort(-path.probabilities, kind="stable").tolist()
    if len(classes) > _MAX_CLASSES:
        ranked_labels = ranked_labels[: np.count_nonzero(path.probabilities > 1e-12)]
    else:
        ranked_labels.sort()
    labels = ranked_labels[: _MAX_CLASSES if len(classes) <= _MAX_CLASSES else 2]
    align = "lr" + "r" * len(labels)
    rows, ends = [], zip(path.end_nodes[:_MAX_LEAVES], path.end_shares, path.end_distributions, strict=False)
    for leaf, fraction, distribution in ends:
        branches = tree.get_path_branches(leaf)[-2:]
        conditions = [build_tag("div", format_case_condition(tree.data, branch, case)) for branch in branches]
        name = build_tag("span.wrap", conditions or tr("root"))
        products = (_render_product(fraction, distribution[label]) for label in labels)
        rows.append(render_row([name, format_score(fraction), *products], align))
    if len(omitted := path.end_shares[_MAX_LEAVES:]):
        subtotals = map(format_score, (omitted @ path.end_distributions[_MAX_LEAVES:])[labels])
        caption = trn("{count} more leaf", "{count} more leaves", len(omitted))
        rows.append(render_row([caption, format_score(omitted.sum()), *subtotals], align))
    totals = map(format_score, path.probabilities[labels])
    rows.append(render_row([tr("Probability"), format_score(path.end_shares.sum()), *totals], align, ".total"))

    bars = (_render_probability_bar(classes, label, path.probabilities[label]) for label in ranked_labels[:5])
    head = [tr("Ends at"), tr("Share"), *(render_class_name(classes, label) for label in labels)]
    return join_html(
        build_tag("div.branches", bars),
        render_table(head, rows, align, ".contributions"),
        render_note(tr("Only the most probable classes are shown.")) if len(ranked_labels) > len(labels) else None,
    )

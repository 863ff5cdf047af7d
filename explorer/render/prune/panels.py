"""Pruning panels: one decision, the metrics before and after, and a comparison of methods."""

from collections.abc import Collection, Mapping
from typing import NamedTuple

import numpy as np

from explorer.engine.prune.estimate import estimate_leaf_errors
from explorer.engine.prune.methods import NO_PRUNING, PruningMethod
from explorer.engine.prune.result import Decision, PruningResult
from explorer.engine.settings import PRUNING_TITLES, Settings
from explorer.engine.splits.criteria import MEASURE_NAMES
from explorer.engine.splits.impurity import compute_impurities
from explorer.engine.tree import Branch, Tree
from explorer.explain.formatting import format_score
from explorer.explain.prune_narration import ComparisonBar, PruneComparison, build_comparison, get_action_labels
from explorer.explain.tree_summary import TreeMetrics
from explorer.language import Message, Sentence, format_weight, lazy, tr, trn
from explorer.render.charts.svg_parts import format_significant
from explorer.render.html.escape import Html
from explorer.render.html.markup import (
    Content,
    build_tag,
    join_html,
    render_button,
    render_class_name,
    render_emphasis,
    render_note,
    render_notes,
    render_row,
    render_simple_table,
    render_table,
    to_percent,
    toggle_class,
)

_MAX_LEAVES = 30


def _render_bar(bar: ComparisonBar, comparison: PruneComparison) -> Html:
    max_total = max(other.total for other in comparison.bars) or 1
    decimals = comparison.decimals
    format_value = format_weight if comparison.counts_cases else format_score
    added = round(bar.total, decimals) - round(bar.observed, decimals)  # so that the displayed sum is exact
    sign = "−" if added < 0 else "+"
    terms = f"{format_weight(bar.observed, decimals)} {sign} {format_value(abs(added), decimals)} = "
    total, observed = build_tag("b", format_value(bar.total, decimals)), min(bar.observed, bar.total)
    return build_tag(
        f"div.side{toggle_class(bar.is_winner, 'preferred')}",
        build_tag("span", bar.label),
        build_tag("span.sum", build_tag("span.secondary", terms) if comparison.added_label else None, total),
        build_tag(
            "div.stacked",
            build_tag("span.counted", style=f"width:{to_percent(observed / max_total)}"),
            build_tag("span.added", style=f"width:{to_percent((bar.total - observed) / max_total)}"),
        ),
    )


def render_decision_panel(method: PruningMethod, decision: Decision) -> Html:
    comparison = build_comparison(method, decision)
    keys = build_tag("span.key.counted", comparison.observed_label), build_tag("span.key.added", comparison.added_label)
    conclusion = get_action_labels(method)[decision.action].conclusion
    return join_html(
        build_tag("div.legend", build_tag("b", comparison.unit), keys if comparison.added_label else None),
        build_tag("div.sides", (_render_bar(bar, comparison) for bar in comparison.bars)),
        build_tag("p.headline", render_emphasis(conclusion, "span.secondary", None, inequality=comparison.inequality)),
    )


def render_decision_counts(method: PruningMethod, decision: Decision, has_class_factors: bool) -> Html:
    """Render the leaf and error counts at the node, without revealing the decision."""
    rows = [
        [tr("As a leaf"), "1", format_weight(decision.leaf_errors)],
        [tr("With the test"), format_weight(decision.leaf_count), format_weight(decision.subtree_errors)],
    ]
    if np.isfinite(decision.branch_cost):
        rows.append([tr("The largest branch, given all the cases"), "", format_weight(decision.branch_errors)])
    weight = format_weight(decision.weight)
    if method.needs_validation:
        cases, errors = tr("Validation cases here: {weight}", weight=weight), tr("Validation errors")
    else:
        cases, errors = tr("Training cases here: {weight}", weight=weight), tr("Training errors")
    if has_class_factors:
        cases = tr("{setting}: {value}", setting=tr("Weight"), value=weight)
    alpha = format_significant(decision.leaf_penalty or decision.subtree_cost, 4)
    alpha_note = tr("The price of a leaf, α, is {alpha}.", alpha=alpha)
    counts_table = render_simple_table([cases, tr("Leaves with cases"), errors], rows, "lrr", ".facts")
    return join_html(counts_table, render_note(alpha_note) if method.compares_alpha or decision.leaf_penalty else None)


def _format_metrics(metrics: TreeMetrics) -> list[str]:
    return [format_weight(metric) for metric in metrics if metric is not None]


class _MetricLabel(NamedTuple):
    name: Message
    heading: Sentence  # column heading; the text outside asterisks is a small line above
    tooltip: Message | None = None


# In the order of the metrics' fields.
_METRIC_LABELS = (
    _MetricLabel(lazy("Leaves"), lazy("*Leaves*")),
    _MetricLabel(lazy("Depth"), lazy("*Depth*")),
    _MetricLabel(
        lazy("Training errors"),
        lazy("Training *errors*"),
        lazy("The weight that ends in a leaf of another class. A case with a missing value counts in parts."),
    ),
    _MetricLabel(
        lazy("Estimated errors"),
        lazy("Estimated *errors*"),
        lazy("C4.5's cautious guess at the errors on as many new cases."),
    ),
    _MetricLabel(lazy("Validation errors"), lazy("Validation *errors*")),
)


def render_metric_changes(before: TreeMetrics, after: TreeMetrics, is_on: bool) -> Html:
    """Emphasize `after` if `is_on`, and otherwise `before`."""
    old_tag, new_tag = ("span.secondary", "b") if is_on else ("b", "span.secondary")
    tiles = []
    for metric, old, new in zip(_METRIC_LABELS, before, after, strict=True):
        if old is None or new is None:
            continue
        name = build_tag("span.secondary", metric.name, title=metric.tooltip)
        bars = (
            build_tag(f"i{toggle_class(is_current, 'on')}", style=f"width:{to_percent(value / (max(old, new) or 1))}")
            for value, is_current in ((old, not is_on), (new, is_on))
        )
        change = build_tag(old_tag, format_weight(old)), " → ", build_tag(new_tag, format_weight(new))
        tiles.append(build_tag("div.tile", name, build_tag("div.change-bars", bars), build_tag("span", change)))
    return build_tag("div.tiles", tiles)


def render_comparison_toggle(is_expanded: bool) -> Html:
    action, state = f"compare:{int(not is_expanded)}", str(is_expanded).lower()
    return render_button(
        tr("Compare methods"), action, ".expander", aria_expanded=state, data_name="compare", data_once=""
    )


def render_methods_table(results: Mapping[str, TreeMetrics], available: Collection[str] | None, current: str) -> Html:
    """A method that is not in `results` gets a button to compute it, or no row if `available` is None."""
    metric_labels = _METRIC_LABELS[: len(_format_metrics(results[NO_PRUNING]))]
    align, rows = "l" + "r" * len(metric_labels), []
    for method, title in PRUNING_TITLES.items():
        if method in results:
            css = toggle_class(method == current, "winner")
            rows.append(render_row([title, *_format_metrics(results[method])], align, css))
        elif available is not None:
            if method in available:
                button = render_button(tr("Work it out"), "compare:1")
            else:
                button = render_button(tr("Hold out rows to compare"), "holdout:")
            button_cell = build_tag("td.r", button, colspan=str(len(metric_labels)))
            rows.append(build_tag("tr.excluded", build_tag("td.l", title), button_cell))
    head = [tr("Method"), *(render_emphasis(metric.heading, "small", None) for metric in metric_labels)]
    return render_table(head, rows, align, ".compact.methods", optional=(2, 3))  # depth, training errors


def _render_condition(branch: Branch) -> Html:
    tooltip = branch.full_text if branch.condition.operator == "in" else None  # a group's text is shortened
    return build_tag("span.name", branch.display_text, title=tooltip)


def render_leaves_table(pruning: PruningResult, decision: Decision, tree: Tree, settings: Settings) -> Html:
    """List the leaves below the node of `decision`, each with the value that the method sums."""
    subtree = tree.get_subtree(int(decision.node))
    leaves = subtree[tree.is_leaf[subtree] & ~tree.is_empty[subtree]]
    empty_count = int(tree.is_leaf[subtree].sum()) - len(leaves)
    listed_leaves = leaves[:_MAX_LEAVES]
    head = [tr("The subtree's leaves"), tr("Class"), tr("Weight"), tr("Errors")]
    rows: list[list[Content]] = [
        [
            _render_condition(tree.get_branch(leaf)),
            render_class_name(tree.data.classes, int(tree.label[leaf])),
            format_weight(tree.weight[leaf]),
            format_weight(tree.errors[leaf]),
        ]
        for leaf in listed_leaves.tolist()
    ]
    if pruning.method.estimates_errors:
        head.append(tr("Estimated"))
        estimates = estimate_leaf_errors(tree.weight[listed_leaves], tree.errors[listed_leaves], settings)
        rows = [[*cells, format_score(estimate, 2)] for cells, estimate in zip(rows, estimates, strict=True)]
    elif pruning.method.base_cost_label:
        head.append(tr("Its {impurity}", impurity=MEASURE_NAMES[settings.measure]))
        impurities = compute_impurities(tree.class_weights[listed_leaves], settings.measure)
        rows = [[*cells, format_score(impurity)] for cells, impurity in zip(rows, impurities, strict=True)]
    omitted_count = len(leaves) - len(listed_leaves)
    omitted_note = trn("And {count} more leaf.", "And {count} more leaves.", omitted_count)
    empty_note = trn("{count} empty leaf is not counted.", "{count} empty leaves are not counted.", empty_count)
    notes = render_notes(omitted_note if omitted_count else None, empty_note if empty_count else None)
    return join_html(render_simple_table(head, rows, "llrrr"[: len(head)], ".leaves", optional=(1,)), notes)

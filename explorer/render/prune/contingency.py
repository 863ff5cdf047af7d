"""The observed and expected counts of a χ² test."""

from explorer.engine.prune.chi2 import build_contingency_table
from explorer.engine.prune.result import Decision, PruningResult
from explorer.explain.prune_narration import describe_critical_value, list_branch_names
from explorer.language import format_weight, tr
from explorer.render.html.escape import Html
from explorer.render.html.markup import build_tag, join_html, render_class_name, render_notes, render_simple_table

_MAX_BRANCHES, _MAX_CLASSES = 30, 20


def _render_counts(observed: float, expected: float) -> Html:
    return join_html(format_weight(observed, 3), " ", build_tag("span.secondary", f"({format_weight(expected, 3)})"))


def render_contingency_table(pruning: PruningResult, decision: Decision) -> Html:
    """Render the counts and the critical value at the node of `decision`, without revealing the statistic."""
    tree = pruning.before
    table = build_contingency_table(tree, decision.node)
    class_names = [render_class_name(tree.data.classes, label) for label in table.labels[:_MAX_CLASSES].tolist()]
    rows = [
        [
            build_tag("span.name", name),
            *map(_render_counts, table.observed[row, :_MAX_CLASSES], table.expected[row, :_MAX_CLASSES], strict=True),
            format_weight(table.observed[row].sum(), 3),
        ]
        for row, name in enumerate(list_branch_names(tree, decision.node, table)[:_MAX_BRANCHES])
    ]
    class_totals = table.observed.sum(axis=0)
    rows.append([tr("Total"), *(format_weight(total, 3) for total in (*class_totals[:_MAX_CLASSES], decision.weight))])
    head = [tr("Observed (expected)"), *class_names, tr("Total")]

    is_truncated = len(table.children) > _MAX_BRANCHES or len(table.labels) > _MAX_CLASSES
    has_empty_branch = tree.is_empty[tree.get_children(decision.node)].any()
    notes = render_notes(
        describe_critical_value(pruning, decision, table),
        tr("Empty branches are left out.") if has_empty_branch else None,
        tr("Only part of the table is shown. The totals are of all of it.") if is_truncated else None,
    )
    return join_html(render_simple_table(head, rows, "l" + "r" * (len(head) - 1), ".leaves"), notes)

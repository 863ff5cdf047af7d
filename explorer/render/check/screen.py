"""The submitted tree beside the reference tree, with the first difference highlighted and explained."""

from explorer.check.compare.differences import Difference
from explorer.check.diagnose.explanations import DifferenceExplanation
from explorer.check.parse.assumptions import Renames
from explorer.check.report import VERDICTS, CheckReport
from explorer.engine.tree import Tree
from explorer.explain.formatting import format_path
from explorer.language import format_number, format_weight, lazy, tr, trn
from explorer.render.check.assumptions import render_assumptions, render_proposals, render_renames
from explorer.render.grow.score_table import render_score_table
from explorer.render.html.escape import Html
from explorer.render.html.markup import build_tag, join_html, render_button, render_notes, toggle_class
from explorer.render.stage import render_card, render_stage, render_tree_card
from explorer.render.tree import scenes
from explorer.render.tree.boxes import Box

_KIND_TITLES = {
    "tie": lazy("A tie."),
    "convention": lazy("A convention."),
    "mistake": lazy("A known mistake."),
    "unexplained": lazy("Unexplained."),
    "coincidence": lazy("Perhaps by chance."),
}
_MAX_UNFOLDED_NODES, _LEVELS_ABOVE, _MAX_SIBLINGS, _MAX_DIFFERENCES = 40, 3, 8, 6


def _build_submitted_boxes(report: CheckReport, highlighted: int | None) -> list[Box]:
    """Include all of a small tree. Of a large one, include the last levels down to `highlighted`, and its children."""
    nodes, lineage = report.submitted_nodes, [highlighted or 0]
    while (parent := nodes[lineage[-1]].parent) is not None:
        lineage.append(parent)
    is_large = len(nodes) > _MAX_UNFOLDED_NODES
    expanded = lineage[:_LEVELS_ABOVE] if is_large else range(len(nodes))
    root, boxes, child_counts = expanded[-1] if is_large else 0, [], dict.fromkeys(expanded, 0)
    for index, node in enumerate(nodes):
        if node.parent in child_counts and index != root:
            child_counts[node.parent] += 1
            if is_large and child_counts[node.parent] > _MAX_SIBLINGS and index not in lineage:
                continue
        elif index != root:
            continue
        parent, edge = (None, "") if index == root else (node.parent, str(node.edge))
        detail = format_weight(node.case_counts.sum())
        box = Box(index, parent, edge, str(node.title), detail, node.case_counts, node.label)
        box.badge = "…" if not node.is_leaf and index not in child_counts else ""
        if index == highlighted:
            box.states.add("current")
        if highlighted is not None and index in lineage:
            box.states.add("highlighted")
        boxes.append(box)
    return boxes


def _render_trees(report: CheckReport, reference: Tree, difference: Difference | None) -> tuple[Html, Html]:
    classes, node = reference.data.classes, difference.reference_node if difference else None
    submitted_boxes = _build_submitted_boxes(report, difference.submitted_node if difference else None)
    submitted_card = render_tree_card(tr("Your tree"), submitted_boxes, classes)
    return submitted_card, render_tree_card(tr("Our tree"), scenes.build_static_scene(reference, node), classes)


def _render_explanation(index: int, explanation: DifferenceExplanation) -> Html:
    force_label = tr("Break the tie my way") if explanation.kind == "tie" else tr("Force my groups")
    label = tr("Use these settings") if explanation.changes else force_label
    apply_button = render_button(label, f"apply:{index}", toggle_class(not index, "primary"))
    text = build_tag("p", build_tag("b", _KIND_TITLES[explanation.kind], " ") if index else None, explanation.text)
    return build_tag("div.finding", text, apply_button if explanation.changes or explanation.forced else None)


def render_other_causes(causes: list[Html]) -> Html | None:
    summary = trn("{count} other possible cause", "{count} other possible causes", len(causes))
    return build_tag("details", build_tag("summary", summary), causes) if causes else None


def _render_verdict(report: CheckReport) -> Html:
    """Render the verdict and its primary explanation, with the alternatives collapsed."""
    primary, *alternatives = report.explanations
    css = toggle_class(report.is_correct, "grade.right")
    headline = build_tag(f"p.headline{css}", "✓ " * report.is_correct, VERDICTS[primary.kind])
    details = render_other_causes([_render_explanation(*pair) for pair in enumerate(alternatives, 1)])
    return join_html(headline, _render_explanation(0, primary), details)


def _render_match_verdict(reference: Tree) -> Html:
    if reference.is_forced[reference.order].any():
        text = tr("Your tree is the same as ours, with the forced choices in it.")
    else:
        text = tr("Your tree is the same as ours.")
    return build_tag("p.headline.grade.right", "✓ ", text)


def _render_difference_heading(report: CheckReport, selected_index: int) -> Html:
    """Render the path to the difference and, if there are several, a button for each of the first few."""
    path, count = format_path(report.differences[selected_index].path), len(report.differences)
    location = lazy("Another difference: {path}") if selected_index else lazy("The first difference: {path}")
    buttons = (
        render_button(
            format_number(n + 1),
            f"difference:{n}",
            toggle_class(n == selected_index, "primary"),
            aria_label=tr("Difference {number}", number=n + 1),
        )
        for n in range(min(count, _MAX_DIFFERENCES))
    )
    switcher = build_tag("span.actions", trn("{count} difference:", "{count} differences:", count), buttons)
    return build_tag("div.context", build_tag("span.path", location.fill(path=path)), switcher if count > 1 else None)


def _render_scores(difference: Difference) -> Html:
    statistics, submitted = difference.statistics, difference.submitted_attribute
    has_cuts = submitted is not None and statistics.has_cuts(submitted)
    annotations = {submitted: tr("yours, at its best cut") if has_cuts else tr("yours")}
    if submitted is not None and statistics.is_grouped(submitted):
        annotations[submitted] = tr("yours, with our groups")
    annotations[difference.reference_attribute] = tr("ours")  # overwrites "yours" if both test the same attribute
    submitted_text, reference_text = difference.submitted_text, difference.reference_text
    title = tr("Yours: {submitted}. Ours: {reference}.", submitted=submitted_text, reference=reference_text)
    table = render_score_table(statistics, submitted, interactive=False, annotations=annotations)
    return render_card(title, build_tag("p", difference.verdict), table, css=".full-width")


def render_check_screen(report: CheckReport, reference: Tree, selected_index: int, renames: Renames = ()) -> Html:
    """`selected_index` is the difference to highlight, and `renames` are those that the user has confirmed."""
    notes = join_html(render_renames(renames), render_notes(*report.warnings))
    if report.assumptions or report.is_same:
        verdict = render_assumptions(report) if report.assumptions else _render_match_verdict(reference)
        first = report.differences[0] if report.differences else None
        stage = render_stage(_render_trees(report, reference, first), css=".equal-columns")
        return join_html(build_tag("div.summary", verdict, notes), stage)

    difference = report.differences[selected_index]
    heading = _render_difference_heading(report, selected_index)
    summary = build_tag("div.summary", _render_verdict(report), render_proposals(report), notes, heading)
    stage = render_stage(_render_trees(report, reference, difference), _render_scores(difference), css=".checking")
    return join_html(summary, stage)

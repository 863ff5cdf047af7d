"""The panels for one step of growing."""

from explorer.engine.inspect.node_statistics import NodeStatistics
from explorer.engine.inspect.split import Split
from explorer.engine.tree import Tree
from explorer.explain import node_narration, verdicts
from explorer.explain.formatting import format_path, format_score
from explorer.explain.groupings import describe_rare_values, has_alternative_tests
from explorer.explain.ranking_metric import get_impurity_name
from explorer.language import format_weight, tr, trn
from explorer.render.cache import cache_per_object
from explorer.render.grow.calculation import build_calculation
from explorer.render.grow.calculation_table import render_calculation_table, render_copy_button
from explorer.render.grow.cases_panel import render_cases_by_branch, render_node_cases
from explorer.render.grow.criteria_table import render_criteria_table
from explorer.render.grow.cut_panel import (
    get_breakdown,
    render_best_cut_panel,
    render_branch_bars,
    render_cut_panel,
    render_gain_summary,
    render_split_bars,
)
from explorer.render.grow.cuts_list import render_cuts_list
from explorer.render.grow.details import render_arithmetic_panel
from explorer.render.grow.groupings_panel import render_groupings_list, render_groupings_panel
from explorer.render.grow.score_table import render_score_table
from explorer.render.grow.step import GrowStep
from explorer.render.html.escape import Html
from explorer.render.html.markup import (
    build_tag,
    format_class_counts,
    join_html,
    render_button,
    render_class_bar,
    render_class_legend,
    render_class_name,
    render_note,
    render_notes,
    render_simple_table,
)
from explorer.render.stage import Panel
from explorer.state.view import PANELS

_MAX_COLLAPSED, _MAX_SIBLINGS = 40, 200


def _choose_cut_attribute(statistics: NodeStatistics, attribute: int) -> int:
    """Return `attribute` if it has cuts or groupings, and otherwise the best attribute that has, if any."""
    if has_alternative_tests(statistics, attribute):
        return attribute
    return next((index for index in statistics.ranking if statistics.scores[index].cut_count), attribute)


@cache_per_object
def render_class_distribution(statistics: NodeStatistics) -> Html:
    classes = statistics.data.classes
    if not statistics.weight:
        return render_note(tr("No case comes this way."))
    counts = tr(
        "{counts}; {impurity} {value}",
        counts=format_class_counts(classes, statistics.class_weights),
        impurity=get_impurity_name(statistics.settings),
        value=format_score(statistics.impurity),
    )
    bar = render_class_bar(classes, statistics.class_weights, statistics.weight)
    return build_tag("div.distribution", bar, build_tag("span", counts))


def _render_leaf(tree: Tree, node: int, statistics: NodeStatistics) -> Html:
    headline = build_tag("p.headline", render_class_name(tree.data.classes, int(tree.label[node])))
    summary = headline, render_class_distribution(statistics)
    if statistics.errors <= 1e-9:
        return join_html(summary, render_note(tr("There is nothing left to separate, so no attribute is scored.")))
    scores = render_score_table(statistics, forced=verdicts.get_forced_attribute(tree, node))
    unscored_note = render_note(tr("The algorithm stops before scoring. These would be the scores."))
    return join_html(summary, scores, None if statistics.is_scored else unscored_note)


def _render_siblings_panel(tree: Tree, node: int) -> tuple[str, Html]:
    if not node:
        return tr("Nothing to cut"), render_note(tr("The root is a leaf, so no test is made."))
    parent, classes = int(tree.parent[node]), tree.data.classes
    if node not in (siblings := tree.get_children(parent)[:_MAX_SIBLINGS]):
        siblings = range(node, node + 1)
    branches, weights = [tree.get_branch(child) for child in siblings], tree.class_weights[list(siblings)]
    bars = render_branch_bars(classes, branches, weights, tree.settings.measure, highlighted=node - siblings[0])
    note = render_note(tr("A leaf has no cut. This is the test above it."))
    title = tr("What {attribute} sent here", attribute=tree.get_attribute_name(parent))
    return title, join_html(render_class_legend(classes, tree.class_weights[parent]), bars, note)


def _render_split_summary(statistics: NodeStatistics, split: Split | None) -> Html | None:
    if not split or not split.known_weights.any():
        return None
    breakdown = get_breakdown(split, statistics)
    heading = build_tag("b", tr("What {test} does to the classes", test=node_narration.format_split_test(split)))
    note = render_notes(describe_rare_values(statistics, split.attribute))
    return build_tag("div.evidence", heading, render_split_bars(split, breakdown), render_gain_summary(breakdown), note)


def _render_view_link(label: str, field: str, is_on: bool) -> Html:
    """Render a link that sets the View flag `field` to `is_on`."""
    return render_button(label, f"{field}:{int(is_on)}", ".link", data_name=field, data_once="")


def _render_calculation_panel(step: GrowStep) -> tuple[str, Html]:
    calculation = build_calculation(step.tree, step.node, step.statistics)
    back_link = _render_view_link(tr("Back to the scores"), "calculation", False)
    tools = build_tag("div.tools.links", back_link, render_copy_button(calculation))
    return calculation.title, join_html(tools, render_calculation_table(calculation))


def _render_attribute_panel(step: GrowStep) -> tuple[str, Html]:
    if step.view.calculation:
        return _render_calculation_panel(step)
    statistics = step.statistics
    calculation_link = _render_view_link(tr("Show the whole calculation"), "calculation", True)
    if step.attribute is None:
        leaf = _render_leaf(step.tree, step.node, statistics)
        return tr("What does this leaf predict?"), join_html(
            leaf, calculation_link if statistics.errors > 1e-9 else None
        )
    distribution = render_class_distribution(statistics)
    if step.view.criteria:
        link = _render_view_link(tr("Back to the scores"), "criteria", False)
        body = join_html(distribution, render_criteria_table(statistics), link)
        return tr("How would each criterion rank them?"), body
    scores = render_score_table(statistics, step.attribute, verdicts.get_forced_attribute(step.tree, step.node))
    links = build_tag(
        "div.tools.links", calculation_link, _render_view_link(tr("Compare the criteria"), "criteria", True)
    )
    return tr("Which attribute?"), join_html(distribution, scores, links, _render_split_summary(statistics, step.split))


def _find_cut_split(step: GrowStep, attribute: int) -> tuple[int, Split | None]:
    """Return the attribute and the split that the Cut panel shows while `attribute` is the step's."""
    if step.selected_attribute is not None:
        return attribute, step.split
    cut_attribute = _choose_cut_attribute(step.statistics, attribute)
    return cut_attribute, step.split if cut_attribute == attribute else step.statistics.compute_split(cut_attribute)


def _render_cut_panel(step: GrowStep) -> tuple[str, Html]:
    if step.attribute is None:
        return _render_siblings_panel(step.tree, step.node)
    attribute, split = _find_cut_split(step, step.attribute)
    if step.statistics.is_grouped(attribute) and (
        step.view.has_rows or not step.statistics.scores[attribute].cut_count
    ):
        return render_groupings_panel(step.statistics, attribute, step.find_grouping(attribute), split)
    render_panel = render_cut_panel if step.view.has_rows else render_best_cut_panel
    return render_panel(step.statistics, attribute, split)


def _render_cuts_list(step: GrowStep) -> Html | None:
    if step.attribute is None or not step.view.has_rows:
        return None
    attribute, split = _find_cut_split(step, step.attribute)
    if step.statistics.is_grouped(attribute):
        return render_groupings_list(step.statistics, attribute, step.find_grouping(attribute))
    is_numeric = step.tree.data.attributes[attribute].is_numeric
    return render_cuts_list(step.statistics, split) if split and is_numeric else None


def _render_cases_panel(step: GrowStep) -> tuple[str, Html]:
    statistics, split, node_split = step.statistics, step.split, step.node_split
    if split is None or not split.known_weights.any():
        title = tr("Which cases are here?") if node_split else tr("Which cases end here?")
        return title, render_node_cases(statistics, step.view.listing)
    if node_split and split.branches == node_split.branches:
        title = tr("Where do the cases go?")
    else:
        title = tr("Where would {test} send them?", test=node_narration.format_split_test(split))
    return title, render_cases_by_branch(statistics, split, step.view.listing)


_PANEL_RENDERERS = {
    "attribute": _render_attribute_panel,
    "cut": _render_cut_panel,
    "weights": _render_cases_panel,
    "arithmetic": render_arithmetic_panel,
}


def list_tabs(step: GrowStep) -> tuple[str, ...]:
    """Return the keys of the tabs that apply to this table."""
    has_cuts = any(has_alternative_tests(step.statistics, attribute) for attribute in step.statistics.ranking)
    applies = {"cut": has_cuts, "weights": step.view.has_rows}
    return tuple(key for key in PANELS if applies.get(key, True))


def render_node_panels(step: GrowStep, max_panels: int) -> list[Panel]:
    """Render the open panel first, then the most relevant others, up to `max_panels`."""
    split = step.split
    is_cut_test = split and has_alternative_tests(step.statistics, split.attribute) and not split.missing_weights.any()
    priority = ("attribute", "cut", "weights") if is_cut_test else ("attribute", "weights", "cut")
    tabs = list_tabs(step)
    keys = [key for key in dict.fromkeys((step.view.panel, *priority, "arithmetic")) if key in tabs]
    for key in keys[:max_panels]:
        if key not in step.panel_cache:
            step.panel_cache[key] = Panel(key, *_PANEL_RENDERERS[key](step))
    first, *others = (step.panel_cache[key] for key in keys[:max_panels])
    if first.key == step.view.panel == "cut":  # it has more content when open
        first = first._replace(body=join_html(first.body, _render_cuts_list(step)))
    return [first, *others]


def render_collapse_table(grown: Tree, collapsed: Tree) -> Html:
    nodes = node_narration.find_collapsed_nodes(collapsed)
    errors, leaves = grown.count_subtree_errors(), grown.sum_subtrees(grown.is_leaf.astype(float))
    rows = (
        [
            build_tag("span.wrap", format_path(grown.get_path_branches(node), max_parts=3)),
            format_weight(leaves[node]),
            format_weight(errors[node]),
            format_weight(grown.errors[node]),
        ]
        for node in nodes[:_MAX_COLLAPSED]
    )
    omitted_count = len(nodes) - _MAX_COLLAPSED
    note = render_note(trn("And {count} more.", "And {count} more.", omitted_count)) if omitted_count > 0 else None
    head = [tr("Subtree at"), tr("Leaves"), tr("Its errors"), tr("A leaf's errors")]
    return join_html(render_simple_table(head, rows, "lrrr"), note)

"""A worked solution, or its blank worksheet, as one self-contained HTML file."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import numpy as np

from explorer.engine.inspect.node_statistics import NodeStatistics, compute_node_statistics
from explorer.engine.inspect.split import Split
from explorer.engine.learn import Model
from explorer.engine.tree import Tree
from explorer.explain import arithmetic, formatting, node_narration, prune_arithmetic, prune_narration, tree_summary
from explorer.explain.class_rates import describe_class_weights, describe_rates
from explorer.explain.groupings import find_default_grouping
from explorer.explain.grow_steps import GrowSteps
from explorer.explain.notation import NOTATIONS, Notation
from explorer.explain.printed_rules import iter_growing_rules, iter_pruning_rules
from explorer.explain.pseudocode import build_pseudocode
from explorer.explain.settings_text import describe_class_factors, format_settings
from explorer.export.printed_table import render_printed_table
from explorer.export.worksheet import render_worksheet
from explorer.language import Text, get_language, join_sentences, tr, trn
from explorer.render.grow.calculation import build_calculation
from explorer.render.grow.calculation_table import render_calculation_table
from explorer.render.grow.cut_panel import render_cut_panel, render_cuts_table
from explorer.render.grow.groupings_panel import render_groupings_list, render_groupings_panel
from explorer.render.grow.panels import render_class_distribution, render_collapse_table
from explorer.render.grow.weights_panel import render_weights_panel
from explorer.render.html.escape import Html
from explorer.render.html.formulas import render_formulas
from explorer.render.html.markup import Content, build_tag, join_html, render_class_legend, render_note
from explorer.render.prune import panels as prune_panels
from explorer.render.prune.contingency import render_contingency_table
from explorer.render.stage import render_node_number
from explorer.render.tree import scenes
from explorer.render.tree.boxes import build_boxes, describe_shortened_groups, select_top_nodes
from explorer.render.tree.svg import render_tree_svg

MAX_STEPS, _MAX_NODES, _MAX_CUT_PANELS, _MAX_LISTED_CUTS = 30, 45, 3, 20
_STYLE_SHEETS = (Path(__file__).parents[1] / "render" / "static" / "style.css", Path(__file__).with_name("handout.css"))


def _render_block(title: Text, *body: Content) -> Html:
    return build_tag("div.block", build_tag("h4", title), *body)


def _render_groupings(tree: Tree, node: int, statistics: NodeStatistics, attribute: int, split: Split | None) -> Html:
    grouping = find_default_grouping(tree, node, statistics, attribute)
    title, panel = render_groupings_panel(statistics, attribute, grouping, split, interactive=False)
    return _render_block(title, panel, render_groupings_list(statistics, attribute, grouping, interactive=False))


def _render_split_calculations(
    tree: Tree, node: int, statistics: NodeStatistics, split: Split, notation: Notation
) -> Iterator[Html]:
    heading = tr("Arithmetic for {test}", test=node_narration.format_split_test(split))
    yield _render_block(heading, render_formulas(arithmetic.build_split_formulas(statistics, split, notation)))
    with_cuts = (a for a in statistics.ranking if statistics.scores[a].cut_count)
    for attribute in islice(with_cuts, _MAX_CUT_PANELS):
        cut = split if attribute == split.attribute else statistics.compute_split(attribute)
        if statistics.is_grouped(attribute):
            yield _render_groupings(tree, node, statistics, attribute, cut)
            continue
        yield _render_block(*render_cut_panel(statistics, attribute, cut, interactive=False))
        column = statistics.data.attributes[attribute]
        if cut and column.is_numeric and statistics.scores[attribute].cut_count <= _MAX_LISTED_CUTS:
            yield _render_block(tr("The cuts of {name}", name=column.name), render_cuts_table(statistics, cut))
    if split.missing_weights.any():
        yield _render_block(tr("Where do the cases go?"), render_weights_panel(statistics, split))


def _render_grow_step(tree: Tree, node: int, number: int, notation: Notation) -> Iterator[Html]:
    statistics = compute_node_statistics(tree, node)
    split = node_narration.compute_node_split(tree, node, statistics)
    path = formatting.format_path(tree.get_path_branches(node))
    heading = build_tag(
        "h3", tr("Step {number}: {path}", number=number, path=path), " ", render_node_number(tree, node)
    )
    narration = build_tag("p", node_narration.describe_node(tree, node, statistics))
    if not split:
        yield build_tag("div.block", heading, narration)
        return
    calculation = build_calculation(tree, node, statistics)
    yield build_tag("div.block", heading, narration, render_class_distribution(statistics))
    yield build_tag("div.block.breakable", build_tag("h4", calculation.title), render_calculation_table(calculation))
    yield from _render_split_calculations(tree, node, statistics, split, notation)


def _render_growing(model: Model, notation: Notation) -> Iterator[Html]:
    steps, tree, collapsed = GrowSteps(model.grow_result), model.grow_result.grown, model.grow_result.collapsed
    yield build_tag("h2", tr("Growing"))
    yield render_note(arithmetic.ROUNDING_NOTE)
    for number, node in enumerate(steps.nodes[:MAX_STEPS].tolist(), 1):
        yield from _render_grow_step(tree, node, number, notation)
    if len(steps.nodes) > MAX_STEPS:
        truncation_note = trn(
            "These are the first {limit} of {count} step.",
            "These are the first {limit} of {count} steps.",
            len(steps.nodes),
            limit=MAX_STEPS,
        )
        yield render_note(truncation_note)
    if steps.has_collapse_step:
        narration = build_tag("p", node_narration.describe_collapse(tree, collapsed))
        table = render_collapse_table(tree, collapsed)
        yield build_tag("div.block", build_tag("h3", tr("Collapsing")), narration, table)


def _render_pruning(model: Model) -> Iterator[Html]:
    if not (result := model.pruning):
        return
    yield build_tag("h2", tr("Pruning: {method}", method=result.method.title))
    yield render_note(result.method.description)
    for index, decision in enumerate(islice(result.decisions, MAX_STEPS)):
        tree = result.replay_decisions(index)
        path = formatting.format_path(tree.get_path_branches(decision.node))
        yield build_tag(
            "div.block",
            build_tag("h3", tr("Decision {number}: {path}", number=index + 1, path=path)),
            build_tag("p", prune_narration.describe_decision(result.method, decision, tree)),
            render_contingency_table(result, decision) if result.method.tests_significance else None,
            render_formulas(prune_arithmetic.build_pruning_formulas(result, decision, tree, model.settings.confidence)),
            prune_panels.render_decision_panel(result.method, decision),
        )
    if len(result.decisions) > MAX_STEPS:
        truncation_note = trn(
            "These are the first {limit} of {count} decision.",
            "These are the first {limit} of {count} decisions.",
            len(result.decisions),
            limit=MAX_STEPS,
        )
        yield render_note(truncation_note)


def _render_final_tree(model: Model) -> Html:
    tree = model.tree
    selection = select_top_nodes(tree, _MAX_NODES if scenes.is_too_large(tree) else len(tree), limit_width=True)
    truncation_note = None
    if len(selection.nodes) < len(tree):
        truncation_note = trn(
            "Only the top {limit} of {count} node is drawn.",
            "Only the top {limit} of {count} nodes are drawn.",
            len(tree),
            limit=len(selection.nodes),
        )
    boxes = build_boxes(tree, selection)
    svg = render_tree_svg(boxes, tree.data.classes, tr("The final tree"))
    legend = render_class_legend(tree.data.classes, tree.class_weights[0])
    detail_note = describe_rates(tree) or tr("A leaf shows how much of its weight has its class.")
    note = render_note(join_sentences(detail_note, describe_class_weights(tree), truncation_note))
    groups = [render_note(sentence) for sentence in describe_shortened_groups(boxes)]
    return build_tag("div.block", build_tag("h2", tr("The final tree")), svg, legend, note, groups)


def _render_algorithm(model: Model) -> Html:
    pseudocode = build_pseudocode(model.settings, has_missing=bool(np.isnan(model.grow_result.data.x).any()))
    lines = build_tag("pre", (build_tag("span", line.text) for line in pseudocode))
    growing_rules = iter_growing_rules(model.grow_result.grown.data, model.settings)
    pruning_list = build_tag("ul.rules", (build_tag("li", rule) for rule in iter_pruning_rules(model)))
    return join_html(
        _render_block(tr("The algorithm"), lines),
        _render_block(tr("Its details"), build_tag("ul.rules", (build_tag("li", rule) for rule in growing_rules))),
        _render_block(tr("Then prune"), pruning_list) if model.pruning else None,
    )


def render_handout(
    model: Model, title: Text, is_worksheet: bool = False, preface: Content = None, notation: str = "plain"
) -> str:
    """Return the HTML document. `preface` is inserted before the data table."""
    data, validation = model.grow_result.grown.data, model.grow_result.validation
    heading = tr("{title}: worksheet", title=title) if is_worksheet else tr("{title}: worked solution", title=title)
    description = join_sentences(
        tr("The class is “{name}”.", name=data.class_name),
        tr("Settings: {settings}.", settings=format_settings(model.settings)),
        describe_class_factors(model.tree),
    )
    tables = [(tr("The data"), data)] + ([(tr("Validation cases"), validation)] if validation else [])
    solution = _render_growing(model, NOTATIONS[notation]), _render_pruning(model)
    body = join_html(
        build_tag("h1", heading),
        build_tag("p", description),
        build_tag("p", tree_summary.describe_training_rows(model.grow_result)),
        preface,
        ((build_tag("h2", name), render_printed_table(cases)) for name, cases in tables),
        _render_algorithm(model),
        render_worksheet(data, model.settings) if is_worksheet else (*solution, _render_final_tree(model)),
    )
    style = "".join(sheet.read_text("utf-8") for sheet in _STYLE_SHEETS)
    head = f'<meta charset="utf-8"><meta name="viewport" content="width=device-width">{build_tag("title", heading)}'
    page = f"<head>{head}<style>{style}</style></head>{build_tag('body.c45', body)}"
    return f'<!doctype html>\n<html lang="{get_language().code}">{page}</html>\n'

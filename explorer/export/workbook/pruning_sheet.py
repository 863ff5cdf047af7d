"""The pruning decisions, as plain numbers except for χ² pruning."""

from explorer.engine.learn import Model
from explorer.engine.prune.result import PruningAction, PruningResult
from explorer.engine.tree import Tree
from explorer.explain.formatting import format_node_number, format_path
from explorer.explain.node_narration import describe_collapse
from explorer.explain.settings_text import describe_class_factors, get_total_heading
from explorer.export.workbook.chi2_blocks import write_chi2_blocks
from explorer.export.workbook.limits import MAX_LIST_LENGTH, select_shallowest
from explorer.export.workbook.sheet import Cell, Sheet
from explorer.language import join_sentences, lazy, tr

_ACTIONS = {PruningAction.KEEP: lazy("Keep"), PruningAction.PRUNE: lazy("Prune"), PruningAction.RAISE: lazy("Raise")}
_PRE_PRUNING_ACTIONS = {PruningAction.KEEP: lazy("Make the test"), PruningAction.PRUNE: lazy("Make it a leaf")}


def write_pruning_sheet(sheet: Sheet, model: Model) -> None:
    grown, collapsed, pruning = model.grow_result.grown, model.grow_result.collapsed, model.pruning
    sheet.start_block(tr("Pruning: {method}", method=pruning.method.title) if pruning else tr("Pruning is off."))
    if collapsed is not grown:
        sheet.add_note(describe_collapse(grown, collapsed))
    if pruning:
        sheet.add_note(join_sentences(pruning.method.description, describe_class_factors(grown)))
        write_decisions = write_chi2_blocks if pruning.method.tests_significance else _write_decisions
        write_decisions(sheet, pruning, grown)


def _write_decisions(sheet: Sheet, pruning: PruningResult, grown: Tree) -> None:
    method, indices = pruning.method, select_shallowest(grown, pruning.decisions.nodes, 1, MAX_LIST_LENGTH)
    sheet.add_note(tr("These figures are plain numbers. Nodes have their numbers and paths in the tree as grown."))
    sheet.add_truncation_note(len(indices), len(pruning.decisions))
    cost_headings = [tr("As a leaf"), tr("As a subtree")] + [tr("As its largest branch")] * method.estimates_errors
    cost_headings = [tr("{setting}: {value}", setting=method.unit, value=heading) for heading in cost_headings]
    if method.compares_alpha:
        cost_headings = [tr("Saved for each leaf (g)"), tr("Price of a leaf (α)")]
    count_headings = [get_total_heading(grown.data), tr("A leaf's errors"), tr("The subtree's errors"), tr("Leaves")]
    sheet.add_headings([tr("Node"), tr("Path")], count_headings + cost_headings, [tr("Decision")])
    sheet.freeze_headings()
    for decision in (pruning.decisions[index] for index in indices):
        counts = decision.weight, decision.leaf_errors, decision.subtree_errors, decision.leaf_count
        costs = (decision.leaf_cost, decision.subtree_cost, decision.branch_cost)[: len(cost_headings)]
        action = (_PRE_PRUNING_ACTIONS if method.stops_growth else _ACTIONS)[decision.action]
        number, path = format_node_number(grown, decision.node), format_path(grown.get_path_branches(decision.node))
        cells = [*map(Cell.from_weight, counts), *map(Cell.from_score, costs)]
        sheet.add_row([number, path, *cells, action], "plain" if decision.action == PruningAction.KEEP else "chosen")

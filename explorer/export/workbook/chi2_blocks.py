"""A block for each decision of χ² pruning: the observed counts, and formulas for all that follows from them."""

import numpy as np

from explorer.engine.prune.chi2 import ContingencyTable, build_contingency_table
from explorer.engine.prune.result import Decision, PruningResult
from explorer.engine.settings import OPTIONS
from explorer.engine.tree import Tree
from explorer.explain.formatting import format_node_number, format_path
from explorer.explain.prune_narration import get_action_labels, list_branch_names
from explorer.export.workbook.limits import MAX_NODES, MAX_SHEET_CELLS, select_shallowest
from explorer.export.workbook.sheet import Cell, Sheet
from explorer.language import tr


def write_chi2_blocks(sheet: Sheet, pruning: PruningResult, grown: Tree) -> None:
    tree, nodes = pruning.before, pruning.decisions.nodes
    row_counts = np.array([2 * len(tree.get_children(node)) + 8 for node in nodes.tolist()], int)
    cell_counts = np.maximum(row_counts * (len(tree.data.classes) + 2), MAX_SHEET_CELLS // MAX_NODES)
    indices = select_shallowest(grown, nodes, cell_counts, MAX_SHEET_CELLS)
    sheet.add_note(tr("The observed counts and the decisions are plain values. The other figures are formulas."))
    sheet.add_truncation_note(len(indices), len(nodes))
    significance_cell = sheet.get_address(1)
    sheet.add_row([OPTIONS["significance"].label, Cell(pruning.significance)])
    for decision in (pruning.decisions[index] for index in indices):
        number, path = format_node_number(grown, decision.node), format_path(grown.get_path_branches(decision.node))
        sheet.start_block(tr("Node {number}: {path}", number=number, path=path))
        _write_test(sheet, tree, decision, significance_cell)
        sheet.add_row(
            [tr("Decision"), Cell.from_text(get_action_labels(pruning.method)[decision.action].title, "right")],
            "chosen",
        )


def _write_test(sheet: Sheet, tree: Tree, decision: Decision, significance_cell: str) -> None:
    table = build_contingency_table(tree, decision.node)
    branch_names = list_branch_names(tree, decision.node, table)
    class_names = [tree.data.classes[label] for label in table.labels]

    sheet.add_headings([tr("Observed")], [*class_names, tr("Total")])
    observed = sheet.get_range(1, len(class_names), row_count=len(branch_names))
    _write_observed(sheet, table, branch_names)
    sheet.add_headings([tr("Expected")], class_names)
    expected = sheet.get_range(1, len(class_names), row_count=len(branch_names))
    _write_expected(sheet, table, branch_names)

    statistic = f"SUMPRODUCT(({observed}-{expected})^2/{expected})"
    sheet.add_row([tr("Statistic (Δ)"), Cell.from_score(decision.leaf_cost, statistic)], "total")
    degrees_cell, degrees = sheet.get_address(1), f"(ROWS({observed})-1)*(COLUMNS({observed})-1)"
    sheet.add_row([tr("Degrees of freedom"), Cell(table.degrees_of_freedom, degrees)])
    critical_value = f"IF({degrees_cell}=0,0,CHIINV({significance_cell},{degrees_cell}))"
    sheet.add_row([tr("Critical value"), Cell.from_score(decision.subtree_cost, critical_value)], "total")


def _write_observed(sheet: Sheet, table: ContingencyTable, branch_names: list[str]) -> None:
    branch_count, class_count = table.observed.shape
    for name, counts in zip(branch_names, table.observed.tolist(), strict=True):
        branch_total = Cell.from_weight(sum(counts), f"SUM({sheet.get_range(1, class_count)})")
        sheet.add_row([name, *map(Cell.from_weight, counts), branch_total])
    totals = [
        Cell.from_weight(total, f"SUM({sheet.get_range(column, 1, -branch_count, branch_count)})")
        for column, total in enumerate([*table.observed.sum(axis=0), table.observed.sum()], 1)
    ]
    sheet.add_row([tr("Total"), *totals], "total")


def _write_expected(sheet: Sheet, table: ContingencyTable, branch_names: list[str]) -> None:
    """The observed table's row of totals must be two rows above the next row."""
    branch_count, class_count = table.expected.shape
    *class_totals, total = (sheet.get_address(column, -2) for column in range(1, class_count + 2))
    for name, counts in zip(branch_names, table.expected.tolist(), strict=True):
        branch_total = sheet.get_address(class_count + 1, -branch_count - 2)
        formulas = (f"{branch_total}*{class_total}/{total}" for class_total in class_totals)
        sheet.add_row([name, *map(Cell.from_score, counts, formulas, strict=True)])

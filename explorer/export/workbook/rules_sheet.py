"""The final tree, as one rule for each leaf."""

from collections.abc import Iterable, Mapping

from explorer.engine.learn import Model
from explorer.engine.tree import Branch
from explorer.explain.formatting import format_node_number
from explorer.export.workbook.factors_sheet import FactorCells
from explorer.export.workbook.limits import MAX_LIST_LENGTH, select_shallowest
from explorer.export.workbook.node_cells import NodeCells
from explorer.export.workbook.sheet import Cell, Sheet
from explorer.language import tr


def format_premise(branches: Iterable[Branch]) -> str:
    return tr(" AND ").join(b.full_text if b.symbol == "in" else b.display_text for b in branches) or tr("all")


def write_rules_sheet(
    sheet: Sheet, model: Model, node_cells: Mapping[int, NodeCells], factors: FactorCells | None
) -> None:
    tree, grown = model.tree, model.grow_result.grown
    leaves = tree.leaves[select_shallowest(tree, tree.leaves, 1, MAX_LIST_LENGTH)].tolist()
    sheet.start_block(tr("The final tree"))
    sheet.add_truncation_note(len(leaves), len(tree.leaves))
    sheet.add_headings([tr("Node"), tr("If"), tr("Then")], [tr("Cases"), tr("Errors")])
    sheet.freeze_headings()
    for leaf in leaves:
        total = errors = None
        # Subtree raising gives a leaf other cases than its block has.
        if (cells := node_cells.get(leaf)) and tree.get_conditions(leaf) == grown.get_conditions(leaf):
            total, class_counts = cells.total, cells.class_weights
            if factors:
                class_counts = [
                    f"{weight}/{factor}" for weight, factor in zip(class_counts, factors.addresses, strict=True)
                ]
                total = "+".join(class_counts)
            errors = f"{total}-{class_counts[tree.label[leaf]]}"
        premise = format_premise(tree.get_path_branches(leaf))
        conclusion = f"{tree.data.class_name} = {tree.get_class_name(leaf)}"
        counts = Cell.from_weight(tree.case_totals[leaf], total), Cell.from_weight(tree.case_errors[leaf], errors)
        sheet.add_row([format_node_number(grown, leaf), premise, conclusion, *counts])

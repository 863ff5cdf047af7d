"""Stage 2 of the rule set: a block for each class, with its candidates and the description length of its selection."""

from typing import NamedTuple

from explorer.engine.rules.learn import RuleModel
from explorer.engine.rules.select import THEORY_WEIGHT, Selection
from explorer.explain.rule_steps import find_source_path
from explorer.explain.settings_text import get_total_heading
from explorer.export.workbook.matches_sheet import MatchesSheet
from explorer.export.workbook.rules_sheet import format_premise
from explorer.export.workbook.sheet import Cell, Sheet
from explorer.language import Text, tr

_BITS_COLUMN = 4


class _ErrorCells(NamedTuple):
    weight: str
    errors: str
    expected_errors: str


def write_selection_sheet(sheet: Sheet, model: RuleModel, matches: MatchesSheet) -> None:
    sheet.start_block(tr("Selecting each class's rules"))
    note = tr(
        "A class keeps the rules that give it the shortest description. Each rule's bits are plain numbers: its own, "
        "and those that it costs and saves while the other rules stay as selected. A blank is infinite."
    )
    sheet.add_note(note)
    for selection in model.selections:
        class_name = model.tree.data.classes[selection.label]
        sheet.start_block(tr("{setting}: {value}", setting=model.tree.data.class_name, value=class_name))
        class_cell = sheet.get_address(1)
        sheet.add_row([tr("Class"), class_name])
        bit_cells = _write_candidates(sheet, model, matches, selection, class_cell)
        exception_bits = _write_exceptions(sheet, model, matches, selection, class_cell)
        rule_bits = f"SUM({','.join(bit_cells) or 0})-LOG(FACT({len(bit_cells)}),2)"
        length = selection.length
        sheet.add_headings([""] * _BITS_COLUMN, [tr("Bits")])
        _add_bits(
            sheet, tr("Bits for the rules"), Cell.from_score(length.theory_bits, f"{THEORY_WEIGHT}*({rule_bits})")
        )
        _add_bits(sheet, tr("Bits for the exceptions"), Cell.from_score(length.exception_bits, exception_bits))
        total = Cell.from_score(length.total_bits, f"SUM({sheet.get_range(_BITS_COLUMN, 1, -2, 2)})")
        _add_bits(sheet, tr("Description length"), total, "total")


def _add_bits(sheet: Sheet, label: Text, bits: Cell, style: str = "plain") -> None:
    sheet.add_row([None, label, None, None, bits], style)


def _write_candidates(
    sheet: Sheet, model: RuleModel, matches: MatchesSheet, selection: Selection, class_cell: str
) -> list[str]:
    """Return the address of each selected rule's bits."""
    counts, bit_cells = [get_total_heading(model.tree.data), tr("Errors")], []
    bit_headings = [tr("Bits"), tr("Bits it costs"), tr("Bits it saves")]
    sheet.add_headings([tr("Path"), tr("If")], counts + bit_headings, [tr("Decision")])
    for cost in model.compute_costs(selection):
        conditions = model.candidates[cost.candidate_index].conditions
        factors = matches.match_conditions(conditions)
        cells = [
            Cell.from_weight(cost.coverage.weight, matches.build_weight(*factors)),
            Cell.from_weight(
                cost.coverage.errors, matches.build_weight(*factors, matches.match_other_classes(class_cell))
            ),
            *map(Cell.from_score, (cost.rule_bits, cost.added_bits, cost.saved_bits)),
        ]
        path_number = Cell(find_source_path(model, cost.candidate_index) + 1, align="left")
        bit_cells += [sheet.get_address(_BITS_COLUMN)] * cost.is_selected
        decision, style = (tr("kept"), "chosen") if cost.is_selected else (tr("dropped"), "plain")
        sheet.add_row([path_number, format_premise(conditions), *cells, decision], style)
    return bit_cells


def _write_exceptions(
    sheet: Sheet, model: RuleModel, matches: MatchesSheet, selection: Selection, class_cell: str
) -> str:
    """Write the covered and the uncovered cases with their errors, and return the formula for the exception bits."""
    table, coverage, covers = model.table, selection.coverage, matches.match_selection(selection.label)
    sheet.add_headings(["", ""], [get_total_heading(table.data), tr("Errors"), tr("Expected errors")])
    covered, uncovered = (_ErrorCells(*(sheet.get_address(column, row) for column in (2, 3, 4))) for row in (0, 1))
    half_errors = (coverage.errors + selection.false_negatives) / 2
    half_formula = f"({covered.errors}+{uncovered.errors})/2"
    covers_majority = coverage.weight > table.total_weight / 2 + table.tolerance
    covers_majority_formula = f"ROUND({covered.weight}-{uncovered.weight},9)>0"

    def add_counts(label: Text, weight: float, errors: float, factor: str, is_error: str, expected: Cell) -> None:
        formulas = matches.build_weight(factor), matches.build_weight(factor, is_error)
        sheet.add_row([None, label, *map(Cell.from_weight, (weight, errors), formulas, strict=True), expected])

    expected = Cell.from_weight(
        half_errors if covers_majority else coverage.errors,
        f"IF({covers_majority_formula},{half_formula},{covered.errors})",
    )
    is_error = matches.match_other_classes(class_cell)
    add_counts(tr("Covered"), coverage.weight, coverage.errors, covers, is_error, expected)
    expected = Cell.from_weight(
        selection.false_negatives if covers_majority else half_errors,
        f"IF({covers_majority_formula},{uncovered.errors},{half_formula})",
    )
    weight, is_error = table.total_weight - coverage.weight, matches.match_class(class_cell)
    add_counts(tr("Not covered"), weight, selection.false_negatives, f"(1-{covers})", is_error, expected)
    return f"LOG({covered.weight}+{uncovered.weight},2){_build_error_bits(covered)}{_build_error_bits(uncovered)}"


def _build_error_bits(cells: _ErrorCells) -> str:
    weight, errors, rate = cells.weight, cells.errors, f"{cells.expected_errors}/{cells.weight}"
    return f"-IF({errors}=0,0,{errors}*LOG({rate},2))-IF({weight}={errors},0,({weight}-{errors})*LOG(1-{rate},2))"

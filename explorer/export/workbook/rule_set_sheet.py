"""Stage 3 of the rule set: the final rules in order, with the training cases that each decides."""

from collections.abc import Mapping

from explorer.engine.rules.bit_sets import Coverage
from explorer.engine.rules.learn import RuleModel
from explorer.explain.rule_steps import find_source_path
from explorer.export.workbook.matches_sheet import MatchesSheet
from explorer.export.workbook.rules_sheet import format_premise
from explorer.export.workbook.sheet import Cell, Sheet
from explorer.language import tr

_CLASS_COLUMN, _CASES_COLUMN = 3, 5


def write_rule_set_sheet(sheet: Sheet, model: RuleModel, matches: MatchesSheet, rate_cells: Mapping[int, str]) -> None:
    """`rate_cells` has the reference to each candidate's pessimistic error, by its index."""
    ordering, classes = model.ordering, model.tree.data.classes

    def create_usage_cells(usage: Coverage) -> list[Cell]:
        fires = matches.match_position(sheet.get_address(0))
        is_error = matches.match_other_classes(sheet.get_address(_CLASS_COLUMN))
        return [
            Cell.from_weight(usage.case_total, matches.build_case_count(fires)),
            Cell.from_weight(usage.case_errors, matches.build_case_count(fires, is_error)),
        ]

    sheet.start_block(tr("The rule set"))
    sheet.add_note(
        tr("A case counts for the first rule that it matches. Estimated accuracy is 100% less the pessimistic error.")
    )
    left_headings = [tr("Position"), tr("Path"), tr("If"), tr("Then")]
    sheet.add_headings(left_headings, [tr("Estimated accuracy"), tr("Cases"), tr("Errors")])
    sheet.freeze_headings()
    for position, (index, usage) in enumerate(zip(ordering.candidate_indices, ordering.usages, strict=True), 1):
        rule, path_number = model.candidates[index], find_source_path(model, index) + 1
        numbers = Cell(position, align="left"), Cell(path_number, align="left")
        accuracy = Cell.from_rate(rule.accuracy, f"1-{rate_cells[index]}" if index in rate_cells else None)
        premise = format_premise(rule.conditions)
        sheet.add_row([*numbers, premise, classes[rule.label], accuracy, *create_usage_cells(usage)])
    row_count = len(ordering.usages) + 1
    default_cells = Cell(row_count, align="left"), None, tr("otherwise"), classes[ordering.default.label], None
    sheet.add_row([*default_cells, *create_usage_cells(ordering.default_usage)], "group")
    totals = (
        Cell.from_weight(total, f"SUM({sheet.get_range(column, 1, -row_count, row_count)})")
        for column, total in enumerate((ordering.total.case_total, ordering.total.case_errors), _CASES_COLUMN)
    )
    sheet.add_row([tr("Total"), *[None] * (_CASES_COLUMN - 1), *totals], "total")
    for dropped in ordering.dropped:
        number = find_source_path(model, dropped.candidate_index) + 1
        sheet.add_note(tr("The rule from path {number} was dropped, as it added training errors.", number=number))

"""Stage 1 of the rule set: a block for each path, with the error rates without each of its conditions."""

import numpy as np

from explorer.engine.prune.estimate import estimate_errors
from explorer.engine.rules.learn import RuleModel
from explorer.engine.rules.simplify import Estimate, Outcome, Round, compute_rule_confidence
from explorer.engine.settings import OPTIONS
from explorer.explain.rule_narration import describe_outcome
from explorer.explain.settings_text import get_total_heading
from explorer.export.workbook.formulas import build_ratio
from explorer.export.workbook.limits import MAX_SHEET_CELLS, select_shallowest
from explorer.export.workbook.matches_sheet import MatchesSheet
from explorer.export.workbook.rules_sheet import format_premise
from explorer.export.workbook.sheet import Cell, Sheet
from explorer.language import tr

_COLUMN_COUNT, _RATE_COLUMN = 8, 6


class SimplificationSheet:
    def __init__(self, sheet: Sheet, model: RuleModel, matches: MatchesSheet) -> None:
        self._sheet, self._model, self._matches = sheet, model, matches
        self._confidence = compute_rule_confidence(model.settings)
        self._level_cell = self._z_cell = self._class_cell = self._default_cell = ""

    def write_blocks(self) -> dict[int, str]:
        """Return the reference to the pessimistic error of each listed candidate, by its index."""
        sheet, model = self._sheet, self._model
        self._write_introduction()
        leaves = np.array([path.leaf for path in model.paths], int)
        row_counts = [(step.deleted_count + 1) * (len(step.path.conditions) + 2) + 5 for step in model.simplifications]
        path_indices = select_shallowest(model.tree, leaves, _COLUMN_COUNT * np.array(row_counts), MAX_SHEET_CELLS)
        sheet.add_truncation_note(len(path_indices), len(leaves))
        rate_cells = {}
        for path_index in path_indices:
            step, rate_cell = model.simplifications[path_index], self._write_block(path_index)
            if step.outcome is Outcome.KEPT and step.candidate_index is not None:
                rate_cells[step.candidate_index] = sheet.prefix + rate_cell
        return rate_cells

    def _write_introduction(self) -> None:
        sheet = self._sheet
        sheet.start_block(tr("Simplifying each path of the unpruned tree"))
        note = tr(
            "While leaving out some condition makes either error rate no higher, the condition without which the "
            "pessimistic error is lowest is deleted. The pessimistic error is the limit for no errors or the limit "
            "for errors, and between them for a fraction of one error. z is interpolated in Quinlan's table."
        )
        sheet.add_note(note)
        if not self._matches.has_formulas:
            sheet.add_note(tr("The table is too large for formulas over its rows, so the counts are plain numbers."))
        self._level_cell, self._z_cell = sheet.get_address(1), sheet.get_address(1, 1)
        sheet.add_row([OPTIONS["confidence"].label, Cell(self._confidence.level)])
        sheet.add_row(["z", Cell(self._confidence.z)])

    def _write_block(self, path_index: int) -> str:
        """Return the address of the simplified rule's pessimistic error."""
        sheet, matches, step = self._sheet, self._matches, self._model.simplifications[path_index]
        premise = format_premise(step.path.conditions)
        sheet.start_block(tr("Path {number}: {path}", number=path_index + 1, path=premise))
        self._class_cell, self._default_cell = sheet.get_address(1), sheet.get_address(1, 1)
        sheet.add_row([tr("Class"), Cell.from_text(self._model.tree.data.classes[step.path.label], "right")])
        class_weight = matches.build_weight(matches.match_class(self._class_cell))
        default_rate = class_weight and f"1-({class_weight}+1)/({matches.build_weight()}+2)"
        sheet.add_row([tr("Default error"), Cell.from_rate(step.default_rate, default_rate)])
        counts = [get_total_heading(self._model.tree.data), tr("Errors"), tr("Error rate")]
        rates = [tr("Limit for no errors"), tr("Limit for errors"), tr("Pessimistic error")]
        sheet.add_headings([tr("Without")], counts + rates, [tr("Decision")])
        *_, rate_cell = map(self._write_round, self._model.compute_rounds(path_index))
        sheet.add_note(describe_outcome(self._model, step))
        return rate_cell

    def _write_round(self, current_round: Round) -> str:
        sheet, conditions = self._sheet, current_round.conditions
        factors, rate_cell = self._matches.match_conditions(conditions), sheet.get_address(_RATE_COLUMN)
        sheet.add_row(
            [tr("The rule as it stands"), *self._create_cells(current_round.estimate, factors), None], "group"
        )
        for index, estimate in enumerate(current_round.estimates_without):
            cells = self._create_cells(estimate, factors[:index] + factors[index + 1 :])
            decision, style = (tr("Delete"), "chosen") if index == current_round.deleted_index else (None, "plain")
            sheet.add_row([format_premise([conditions[index]]), *cells, decision], style)
        return rate_cell

    def _create_cells(self, estimate: Estimate, factors: list[str]) -> list[Cell]:
        matches, weight, errors = self._matches, estimate.coverage.weight, estimate.coverage.errors
        n, e, _, zero_limit, limit = map(self._sheet.get_address, range(1, _RATE_COLUMN))
        cells = [
            Cell.from_weight(weight, matches.build_weight(*factors)),
            Cell.from_weight(errors, matches.build_weight(*factors, matches.match_other_classes(self._class_cell))),
            Cell.from_rate(estimate.observed_rate, build_ratio(e, n)),
        ]
        if weight < self._confidence.tolerance:
            return [*cells, Cell(None), Cell(None), Cell.from_rate(estimate.pessimistic_rate, self._default_cell)]
        z, corrected = self._z_cell, f"(MAX({e},1)+0.5)"
        wilson_limit = f"({corrected}+{z}^2/2+{z}*SQRT({corrected}*(1-{corrected}/{n})+{z}^2/4))/({n}+{z}^2)"
        return [
            *cells,
            Cell.from_rate(estimate_errors(weight, 0.0, self._confidence) / weight, f"1-{self._level_cell}^(1/{n})"),
            Cell.from_rate(
                estimate_errors(weight, max(errors, 1.0), self._confidence) / weight,
                f"IF({corrected}>={n},MAX(1,1/{n}),{wilson_limit})",
            ),
            Cell.from_rate(estimate.pessimistic_rate, f"{zero_limit}+MIN({e},1)*({limit}-{zero_limit})"),
        ]

"""One block for each node: its total, then each attribute's scores and values."""

import math
from collections.abc import Mapping

import numpy as np

from explorer.data.dataset import Floats
from explorer.engine.inspect.gain_breakdown import GainBreakdown, compute_gain_breakdown, has_rare_branch
from explorer.engine.inspect.node_statistics import NodeStatistics
from explorer.engine.inspect.split import Split
from explorer.engine.splits.criteria import Measure
from explorer.engine.tree import Tree, build_condition
from explorer.explain.formatting import format_node_number, format_path
from explorer.explain.node_narration import compute_node_split, describe_node
from explorer.explain.ranking_metric import format_weighted_impurity_heading
from explorer.explain.settings_text import get_total_heading
from explorer.explain.verdicts import build_score_row, get_forced_attribute
from explorer.export.workbook import formulas
from explorer.export.workbook.data_sheet import DataCells
from explorer.export.workbook.groups_sheet import GroupsSheet
from explorer.export.workbook.limits import MAX_EMPTY_VALUES, MAX_LIST_LENGTH
from explorer.export.workbook.node_cells import IMPURITY_HEADINGS, AttributeCells, NodeCells, has_excluded_cases
from explorer.export.workbook.sheet import Cell, Content, Sheet
from explorer.language import tr

_VALUE, _CASES, _FIRST_CLASS = 1, 2, 3  # column indices


class NodeBlock:
    def __init__(
        self,
        sheet: Sheet,
        tree: Tree,
        node: int,
        statistics: NodeStatistics,
        rows: DataCells,
        groups: GroupsSheet,
        row_weights: str | None,
    ) -> None:
        """Start the block with its title. Without the reference `row_weights`, counts are plain numbers."""
        self._sheet, self._tree, self._node, self._statistics, self._rows = sheet, tree, node, statistics, rows
        self._groups = groups
        self._class_count, self._headings = len(tree.data.classes), _select_score_headings(tree, rows)
        self._impurity_column = _FIRST_CLASS + self._class_count
        self._gains: dict[int, str] = {}  # each attribute's address

        path = format_path(tree.get_path_branches(node))
        sheet.start_block(tr("Node {number}: {path}", number=format_node_number(tree, node), path=path))
        class_columns = range(_FIRST_CLASS, self._impurity_column)
        self._cells = NodeCells(
            row_weights,
            row_classes=rows.get_class(),
            class_names=[sheet.get_address(column) for column in class_columns],
            total=sheet.get_address(_CASES, 1),
            class_weights=[sheet.get_address(column, 1) for column in class_columns],
            impurity=sheet.get_address(self._impurity_column, 1),
        )

    def write_block(self) -> NodeCells:
        """Return the references for other sheets."""
        sheet, tree, statistics = self._sheet, self._tree, self._statistics
        headings = [get_total_heading(tree.data), *tree.data.classes, str(IMPURITY_HEADINGS[tree.settings.measure])]
        is_scored = bool(statistics.is_scored or not tree.is_leaf[self._node])
        if is_scored:
            sheet.add_headings([tr("Attribute"), tr("Value")], [*headings, *self._headings.values()], [tr("Verdict")])
        else:
            sheet.add_headings(["", ""], headings)
        counts = self._create_counts(statistics.class_weights, self._cells.build_counts(), statistics.impurity)
        sheet.add_row([tr("Total"), None, *counts, *self._arrange_scores({}) * is_scored], "total")
        if is_scored:
            for attribute in range(len(tree.data.attributes)):
                self._write_attribute(attribute)
            self._write_average_gain()
        sheet.add_note(describe_node(tree, self._node, statistics))
        return self._cells.add_prefix(sheet.prefix)

    def _create_counts(self, weights: Floats, weight_formulas: list[str | None], impurity: float) -> list[Cell]:
        """Return the next row's cells for the cases, each class and the impurity."""
        classes, total = self._sheet.get_range(_FIRST_CLASS, self._class_count), self._sheet.get_address(_CASES)
        return [
            Cell.from_weight(weights.sum(), f"SUM({classes})"),
            *map(Cell.from_weight, weights.tolist(), weight_formulas, strict=True),
            Cell.from_score(impurity, formulas.build_impurity(self._tree.settings.measure, classes, total)),
        ]

    def _arrange_scores(self, scores: Mapping[str, Cell], verdict: str | None = None) -> list[Content]:
        return [*map(scores.get, self._headings), verdict]

    def _get_score_address(self, key: str) -> str:
        return self._sheet.get_address(self._impurity_column + 1 + list(self._headings).index(key))

    def _write_attribute(self, attribute: int) -> None:
        tree, node, statistics = self._tree, self._node, self._statistics
        blank_counts = [None] * (self._class_count + 3)
        row = build_score_row(statistics, attribute, get_forced_attribute(tree, node))
        is_chosen = not tree.is_leaf[node] and attribute == tree.attribute[node]
        style = "chosen" if is_chosen else "group"
        split = compute_node_split(tree, node, statistics) if is_chosen else statistics.compute_split(attribute)
        terms = compute_gain_breakdown(statistics, split) if split else None
        if not split or not terms or math.isnan(terms.gain):
            self._sheet.add_row([row.name, *blank_counts, *self._arrange_scores({}, row.verdict)], style)
            return

        lists_empty_values = len(terms.table) <= MAX_EMPTY_VALUES and not statistics.is_grouped(attribute)
        branches = np.flatnonzero(terms.table.any(axis=1) | lists_empty_values).tolist()
        scores = self._create_scores(split, terms, len(branches))
        self._gains[attribute] = self._get_score_address("gain")
        if len(branches) > MAX_LIST_LENGTH:
            numbers = {key: cell._replace(formula=None) for key, cell in scores.items()}
            self._sheet.add_row([row.name, *blank_counts, *self._arrange_scores(numbers, row.verdict)], style)
            self._sheet.add_note(tr("There are too many values to list."))
            del self._cells.attributes[attribute]
            return

        counts: list[Content] = list(blank_counts)
        if has_excluded_cases(statistics, attribute):
            columns = range(_FIRST_CLASS, self._impurity_column)
            sums: list[str | None] = [f"SUM({self._sheet.get_range(c, 1, 1, len(branches))})" for c in columns]
            counts = [tr("Known"), *self._create_counts(terms.table.sum(axis=0), sums, terms.impurity_before)]
        self._sheet.add_row([row.name, *counts, *self._arrange_scores(scores, row.verdict)], style)
        self._write_values(split, terms, branches)

    def _create_scores(self, split: Split, terms: GainBreakdown, branch_count: int) -> dict[str, Cell]:
        """Return the scores for the next row. Below it come `branch_count` values, then the unscored cases."""
        sheet, statistics, cells, address = self._sheet, self._statistics, self._cells, self._get_score_address
        score, scores = statistics.scores[split.attribute], {}
        known_weight, before = cells.total, cells.impurity
        if has_excluded_cases(statistics, split.attribute):
            known_weight, before = sheet.get_address(_CASES), sheet.get_address(self._impurity_column)
        sizes, impurities = (sheet.get_range(column, 1, 1, branch_count) for column in (_CASES, self._impurity_column))
        scores["after"] = Cell.from_score(terms.impurity_after, f"SUMPRODUCT({sizes},{impurities})/{known_weight}")

        known_share = address("known") if terms.known_share < 1 else None
        if known_share:
            scores["known"] = Cell.from_score(terms.known_share, f"{known_weight}/{cells.total}")
        gain = formulas.build_gain(before, address("after"), known_share)
        if terms.penalty:
            scores["penalty"] = Cell.from_score(terms.penalty, f"LOG({score.admissible_count},2)/{cells.total}")
            gain += f"-{address('penalty')}"
        scores["gain"] = Cell.from_score(terms.gain, gain)

        if statistics.settings.uses_entropy:
            outcomes, total = sizes, known_weight
            if len(terms.outcome_weights) > len(terms.table):
                outcomes, total = sheet.get_range(_CASES, 1, 1, branch_count + 1), cells.total
            split_info = formulas.build_impurity(Measure.ENTROPY, outcomes, total)
            if has_rare_branch(statistics, split.test):
                split_info = self._build_split_info_without_rare_branch(branch_count - 1)
            scores["split_info"] = Cell.from_score(terms.split_info, split_info)
            scores["ratio"] = Cell.from_score(terms.ratio, formulas.build_ratio(address("gain"), address("split_info")))

        missing_columns = range(_CASES, self._impurity_column) if score.missing_weight else ()
        missing_weights = [sheet.get_address(column, branch_count + 1) for column in missing_columns]
        cells.attributes[split.attribute] = AttributeCells(before, known_weight, known_share, missing_weights)
        return scores

    def _build_split_info_without_rare_branch(self, group_count: int) -> str:
        """The rare values count as missing, so with the missing ones they are the rest of the node's weight."""
        sizes, total = self._sheet.get_range(_CASES, 1, 1, group_count), self._cells.total
        if not self._statistics.training.compiled_settings.unknown_outcome:
            return formulas.build_impurity(Measure.ENTROPY, sizes, f"SUM({sizes})")
        rest = f"(1-SUM({sizes})/{total})"
        return f"{formulas.build_impurity(Measure.ENTROPY, sizes, total)}-{rest}*LOG({rest}+({rest}<=0),2)"

    def _write_values(self, split: Split, terms: GainBreakdown, branches: list[int]) -> None:
        sheet, attribute, test = self._sheet, split.attribute, split.test
        values, has_missing = self._rows.get_attribute(attribute), attribute in self._rows.attributes_with_missing
        missing_weights = self._cells.attributes[attribute].missing_weights
        imputed_values = np.array([self._statistics.scores[attribute].imputed_value])
        (imputed_branch,) = test._replace(threshold=test.midpoint).route_values(imputed_values)
        rare_branch = branches[-1] if has_rare_branch(self._statistics, test) else None
        for branch in branches:
            condition, note = build_condition(split.data, test, branch), None
            operand = self._groups.get_operand(condition, sheet.get_address(_VALUE))
            match = formulas.build_match(values, condition.operator, operand, has_missing)
            counts = self._cells.build_counts(match, missing_weights[1:] if branch == imputed_branch else ())
            cells = self._create_counts(terms.table[branch], counts, terms.branch_impurities[branch])
            if branch == rare_branch:
                cells[-1] = Cell.from_score(terms.branch_impurities[branch], None)
                note = tr("rare values: counted as pure, and as missing in the split information")
            sheet.add_row([None, formulas.create_value_cell(condition), *cells, *self._arrange_scores({}, note)])
        if missing_weights:
            cells = self._create_counts(split.missing_weights, self._cells.build_counts(f"ISBLANK({values})"), math.nan)
            note = tr("imputed: included above") if imputed_branch >= 0 else None
            sheet.add_row([None, tr("Missing"), *cells, *self._arrange_scores({}, note)])

    def _write_average_gain(self) -> None:
        statistics = self._statistics
        if not statistics.settings.average_gain or math.isnan(statistics.average_gain):
            return
        gains = [cell for attribute, cell in self._gains.items() if statistics.is_averaged(attribute)]
        # The average is of each attribute's best cut, which a forced test need not be. Excel allows 255 arguments.
        formula = None if self._tree.is_forced[self._node] or len(gains) > 255 else f"AVERAGE({','.join(gains)})"
        scores = self._arrange_scores({"gain": Cell.from_score(statistics.average_gain, formula)})
        self._sheet.add_row([tr("Average gain"), *[None] * (self._class_count + 3), *scores], "total")


def _select_score_headings(tree: Tree, rows: DataCells) -> dict[str, str]:
    settings, headings = tree.settings, {"after": format_weighted_impurity_heading(tree.settings)}
    if settings.missing_scoring == "discount" and rows.attributes_with_missing:
        headings["known"] = tr("Known fraction")
    if settings.has_penalty and any(attribute.is_numeric for attribute in tree.data.attributes):
        headings["penalty"] = tr("Penalty")
    headings["gain"] = tr("Gain")
    if settings.uses_entropy:
        headings |= {"split_info": tr("Split info"), "ratio": tr("Gain ratio")}
    return headings

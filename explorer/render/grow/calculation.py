"""The whole calculation at one node, as formatted rows: each attribute's branches and scores."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from explorer.data.dataset import Floats
from explorer.engine.inspect.gain_breakdown import GainBreakdown, compute_gain_breakdown
from explorer.engine.inspect.node_statistics import NodeStatistics
from explorer.engine.inspect.split import Split
from explorer.engine.splits.criteria import CRITERIA, Measure
from explorer.engine.tree import Tree
from explorer.engine.value_types import Verdict
from explorer.explain import verdicts
from explorer.explain.formatting import NO_VALUE, format_full_label, format_score
from explorer.explain.node_narration import compute_node_split
from explorer.explain.ranking_metric import format_weighted_impurity_heading, get_impurity_name
from explorer.explain.settings_text import get_total_heading
from explorer.language import format_weight, tr, trn
from explorer.render.html.markup import format_more_count
from explorer.render.tree.box_labels import shorten_node_number

MAX_ATTRIBUTES, MAX_BRANCHES, MAX_CLASSES = 40, 30, 8
_MAX_BRANCH_ROWS = 400  # shared by the listed attributes
_MAX_TITLE_LEVELS = 20


class CountRow(NamedTuple):
    label: str
    cells: list[str]  # under `Calculation.count_headings`
    is_branch: bool = False
    full_label: str | None = None  # every value of a group, since `label` is shortened


class AttributeRows(NamedTuple):
    name: str
    verdict: str
    is_chosen: bool
    scores: list[str]  # under `Calculation.score_headings`
    rows: list[CountRow]


class Calculation(NamedTuple):
    title: str
    count_headings: list[str]
    score_headings: list[str]
    total: CountRow
    attributes: list[AttributeRows]
    notes: list[str]


def _select_largest(weights: Floats, max_count: int) -> list[int]:
    """Return the indices of the `max_count` largest `weights`, in index order."""
    return sorted((-weights).argsort(kind="stable")[:max_count].tolist())


class _CalculationBuilder:
    def __init__(self, tree: Tree, node: int, statistics: NodeStatistics) -> None:
        self.statistics, self.settings = statistics, statistics.settings
        self.forced = verdicts.get_forced_attribute(tree, node)
        self.node_split = compute_node_split(tree, node, statistics)
        self.has_scores = bool(self.node_split) or statistics.errors > 1e-9
        self.splits = {attribute: self._compute_split(attribute) for attribute in self._select_attributes()}
        self.breakdowns = {a: compute_gain_breakdown(statistics, split) for a, split in self.splits.items() if split}
        self.max_branches = min(MAX_BRANCHES, _MAX_BRANCH_ROWS // max(1, len(self.breakdowns)))
        self.labels = _select_largest(statistics.class_weights, MAX_CLASSES)
        if len(statistics.class_weights) > MAX_CLASSES:
            self.labels = [label for label in self.labels if statistics.class_weights[label]]
        self.other_labels = np.setdiff1d(np.flatnonzero(statistics.class_weights), self.labels)
        self.has_known_fraction = any(terms.known_share < 1 for terms in self.breakdowns.values())
        self.has_penalty = any(terms.penalty for terms in self.breakdowns.values())
        self.score_columns = self._list_score_columns()

    def _select_attributes(self) -> list[int]:
        """Return the tested attribute and the best others, in column order."""
        if not self.has_scores:
            return []
        tested = [self.node_split.attribute] if self.node_split else []
        return sorted(list(dict.fromkeys(tested + self.statistics.ranking))[:MAX_ATTRIBUTES])

    def _compute_split(self, attribute: int) -> Split | None:
        if self.node_split and self.node_split.attribute == attribute:  # a forced cut need not be the best
            return self.node_split
        score = self.statistics.scores[attribute]
        if np.isnan(score.gain) and score.verdict in (Verdict.ONE_VALUE, Verdict.ALL_MISSING):
            return None
        return self.statistics.compute_split(attribute)

    def _list_score_columns(self) -> dict[str, str]:
        """Return the heading of each GainBreakdown field that applies."""
        columns = (
            ("impurity_after", format_weighted_impurity_heading(self.settings), True),
            ("known_share", tr("Known fraction"), self.has_known_fraction),
            ("penalty", tr("Penalty"), self.has_penalty),
            ("gain", tr("Gain"), True),
            ("split_info", tr("Split info"), self.settings.uses_ratio),
            ("ratio", tr("Gain ratio"), self.settings.uses_ratio),
        )
        return {field: heading for field, heading, applies in columns if applies and self.has_scores}

    def list_count_headings(self) -> list[str]:
        classes = [self.statistics.data.classes[label] for label in self.labels]
        if len(self.other_labels):
            classes.append(format_more_count(len(self.other_labels)))
        is_entropy = self.settings.measure == Measure.ENTROPY
        impurity_heading = tr("Entropy") if is_entropy else str(CRITERIA[self.settings.criterion].title)
        return [get_total_heading(self.statistics.data), *classes, impurity_heading]

    def format_counts(self, class_weights: Floats, impurity: float | None = None) -> list[str]:
        weights = [class_weights.sum(), *class_weights[self.labels]]
        if len(self.other_labels):
            weights.append(class_weights[self.other_labels].sum())
        impurity_text = "" if impurity is None else format_score(impurity) if weights[0] else NO_VALUE
        return [*map(format_weight, weights), impurity_text]

    def _iter_count_rows(self, split: Split, terms: GainBreakdown) -> Iterator[CountRow]:
        listed = _select_largest(terms.table.sum(axis=1), self.max_branches)
        for branch in listed:
            cells = self.format_counts(terms.table[branch], terms.branch_impurities[branch])
            condition = split.branches[branch]
            yield CountRow(condition.edge_label, cells, is_branch=True, full_label=format_full_label(condition))
        if len(omitted := np.delete(terms.table, listed, axis=0)):
            yield CountRow(format_more_count(len(omitted)), self.format_counts(omitted.sum(axis=0)))
        if not split.missing_weights.any():
            return
        if self.settings.missing_scoring == "fill":
            yield CountRow(tr("Of which filled in"), self.format_counts(split.missing_weights))
        else:
            yield CountRow(tr("Known"), self.format_counts(terms.table.sum(axis=0), terms.impurity_before))
            yield CountRow(tr("Missing"), self.format_counts(split.missing_weights))

    def build_attribute_rows(self, attribute: int) -> AttributeRows:
        score_row = verdicts.build_score_row(self.statistics, attribute, self.forced)
        name, verdict = score_row.name, score_row.verdict
        if not (split := self.splits[attribute]):
            return AttributeRows(name, verdict, False, [NO_VALUE] * len(self.score_columns), [])
        terms = self.breakdowns[attribute]
        if terms.penalty:
            cut_count = self.statistics.scores[attribute].admissible_count
            verdict = trn("{verdict}; {count} cut tried", "{verdict}; {count} cuts tried", cut_count, verdict=verdict)
        scores = [format_score(getattr(terms, field)) for field in self.score_columns]
        return AttributeRows(name, verdict, split is self.node_split, scores, list(self._iter_count_rows(split, terms)))

    def iter_formula_notes(self) -> Iterator[str]:
        statistics, breakdowns = self.statistics, self.breakdowns.values()
        if not statistics.weight:
            yield tr("No case comes this way.")
            return
        if not self.has_scores:
            yield tr("There is nothing left to separate, so no attribute is scored.")
            return
        if not statistics.is_scored:
            yield tr("The algorithm stops before scoring. These would be the scores.")
        yield tr("Gain = {impurity} of Total − weighted {impurity}.", impurity=get_impurity_name(self.settings))
        if self.has_known_fraction:
            yield tr("With missing values, Known replaces Total, and the result is multiplied by the known fraction.")
        elif any(statistics.weight - terms.table.sum() > 1e-9 for terms in breakdowns):
            yield tr("With missing values, Known replaces Total.")
        if any(statistics.scores[attribute].rare_weight for attribute in self.breakdowns):
            yield tr(
                "A last branch of values that weigh at most 0.5 each counts as pure, "
                "and as missing in the split information."
            )
        if self.has_penalty:
            yield tr("Then the penalty, log₂(cuts tried) ÷ total cases, is subtracted.")
        if self.settings.uses_ratio and any(len(terms.outcome_weights) > len(terms.table) for terms in breakdowns):
            yield tr("Split information counts Missing as one more branch.")
        if self.settings.average_gain and not np.isnan(statistics.average_gain):
            gain = format_score(statistics.average_gain)
            yield tr("To compete, an attribute needs the average gain, {gain}.", gain=gain)

    def iter_truncation_notes(self) -> Iterator[str]:
        if 0 < len(self.splits) < (total := len(self.statistics.data.attributes)):
            yield tr("The best {listed} of {total} attributes are listed.", listed=len(self.splits), total=total)
        if any(len(terms.table) > self.max_branches for terms in self.breakdowns.values()):
            yield tr("An attribute's {limit} largest branches are listed; its scores use all.", limit=self.max_branches)
        if len(self.other_labels):
            yield tr("The {limit} largest classes are listed; the scores use all.", limit=MAX_CLASSES)


def build_calculation(tree: Tree, node: int, statistics: NodeStatistics) -> Calculation:
    builder = _CalculationBuilder(tree, node, statistics)
    return Calculation(
        tr("The calculation at node {number}", number=shorten_node_number(tree, node, _MAX_TITLE_LEVELS)),
        builder.list_count_headings(),
        list(builder.score_columns.values()),
        CountRow(tr("Total"), builder.format_counts(statistics.class_weights, statistics.impurity)),
        [builder.build_attribute_rows(attribute) for attribute in builder.splits],
        [*builder.iter_formula_notes(), *builder.iter_truncation_notes()],
    )

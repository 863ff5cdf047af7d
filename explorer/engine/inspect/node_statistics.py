"""The scores at one node, recomputed by the same functions that grow the tree."""

import math
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

import numpy as np

from explorer.data.dataset import Floats
from explorer.engine.enums import StopReason, Verdict
from explorer.engine.inspect.groupings import Groupings
from explorer.engine.inspect.node_batch import NodeBatch
from explorer.engine.inspect.node_cases import compute_node_cases, iterate_node_cases
from explorer.engine.inspect.split import Split, TrainingContext
from explorer.engine.splits.thresholds import compute_thresholds
from explorer.engine.tree import Tree
from explorer.engine.value_map import ValueMap
from explorer.engine.value_types import AttributeScore, Cases, Cut, Cuts, SplitTest

_BATCH_CELLS = 100_000  # cases times attributes
_VERDICTS = {verdict.value: verdict for verdict in Verdict}  # several times as fast as calling the enum


class NodeStatistics:
    """Every attribute's score and verdict for a node's cases, with the best attribute or the stop reason."""

    def __init__(
        self, training: TrainingContext, cases: Cases, depth: int = 0, batch: NodeBatch | None = None, index: int = 0
    ) -> None:
        """If `cases` are already scored, pass their `batch` and their `index` in it."""
        self.training, self.cases, self.depth = training, cases, depth
        self.data, self.settings = training.data, training.settings
        self._batch, self._index = batch or NodeBatch(training, [cases], [depth]), index
        self._scores, self._cuts, nodes = self._batch.scores[index], dict[int, Cuts](), self._batch.nodes
        self._groupings: dict[int, Groupings] = {}
        self.average_gain = float(self._batch.average_gains[index])
        self.class_weights: Floats = nodes.class_weights[index]
        self.weight, self.errors = float(nodes.counts["weight"][index]), float(nodes.counts["errors"][index])
        self.label = int(nodes.counts["label"][index])
        early_stop_reason = int(self._batch.early_stop_reasons[index])
        # If False, growing stopped before scoring, and the scores are hypothetical.
        self.is_scored = early_stop_reason == StopReason.NONE
        self.stop_reason = StopReason(early_stop_reason or int(nodes.tests["stop_reason"][index]))
        self.best_attribute = int(nodes.tests["attribute"][index]) if self.stop_reason == StopReason.NONE else None

    @property
    def entropy(self) -> float:
        return float(self._batch.entropies[self._index])

    @property
    def impurity(self) -> float:
        """The impurity by `settings.measure`."""
        return float(self._batch.impurities[self._index])

    @cached_property
    def has_missing(self) -> bool:
        return bool(self._scores["missing_weight"].any())

    @cached_property
    def scores(self) -> list[AttributeScore]:
        """One score per attribute."""
        return [AttributeScore._make((*fields[:-1], _VERDICTS[fields[-1]])) for fields in self._scores.tolist()]

    @property
    def criterion_scores(self) -> Floats:
        """Each attribute's gain ratio or gain, according to `settings.criterion`."""
        return np.asarray(self._batch.criterion_scores[self._index])

    def is_averaged(self, attribute: int) -> bool:
        """Whether the gain of `attribute` is part of `average_gain`."""
        score = self.scores[attribute]
        is_candidate = score.verdict <= Verdict.BELOW_AVERAGE or score.verdict == Verdict.NO_GAIN
        is_eligible = bool(self.training.arrays.columns["is_averaged"][attribute])
        return is_candidate and is_eligible and not math.isnan(score.gain)

    def get_known_share(self, attribute: int) -> float:
        """Return ρ, or 1 if the attribute's gain is not discounted."""
        missing_weight = self.scores[attribute].missing_weight
        is_discounted = missing_weight and self.settings.missing_scoring == "discount"
        return 1 - missing_weight / self.weight if is_discounted else 1.0

    def compute_impurity_after[Values: (float, Floats)](self, attribute: int, raw_gain: Values) -> Values:
        """Return the branches' weighted impurity, as books print for Gini, from the gain before any penalty."""
        return abs(self.scores[attribute].impurity_before - raw_gain / (self.get_known_share(attribute) or math.nan))

    def replace_settings(self, **changes: object) -> NodeStatistics:
        """Return the statistics of the same cases with `changes` applied to the settings."""
        training = replace(self.training, settings=self.settings.replace(**changes))
        return NodeStatistics(training, self.cases, self.depth)

    def get_verdict(self, attribute: int) -> Verdict:
        return self.scores[attribute].verdict

    @property
    def tied_attributes(self) -> list[int]:
        """The attributes whose score equals that of `best_attribute`."""
        return [attribute for attribute, score in enumerate(self.scores) if score.verdict == Verdict.TIED]

    @cached_property
    def ranking(self) -> list[int]:
        """The attribute indices from best to worst, with invalid candidates last."""
        return list(self._batch.rankings[self._index].tolist())

    @property
    def best_eligible_attribute(self) -> int:
        """At a node that stopped with MIN_GAIN, the attribute that would have been chosen."""
        return next(attribute for attribute in self.ranking if self.get_verdict(attribute) == Verdict.LOWER)

    def get_threshold(self, attribute: int) -> float:
        """Return the threshold for a numeric attribute's `AttributeScore.cut`, which must not be NaN."""
        return self._batch.get_thresholds(attribute)[self._index]

    def get_cuts(self, attribute: int) -> Cuts:
        """Return every cut of a numeric attribute, or every binary test or grouping of a nominal one."""
        if self.is_grouped(attribute):
            return self.get_groupings(attribute).cuts
        if attribute not in self._cuts:
            batch = NodeBatch(self.training, [self.cases], [self.depth], only_attribute=attribute)
            self._cuts[attribute] = Cuts(batch.cut_log[: batch.scores["cut_count"][0, attribute]].copy())
        return self._cuts[attribute]

    def is_grouped(self, attribute: int) -> bool:
        """Whether `attribute` is tested by value subsets. Its `cut` is then an index into `get_groupings`."""
        return bool(self.training.arrays.columns["is_grouped"][attribute])

    def get_groupings(self, attribute: int) -> Groupings:
        """Return the steps of a grouped attribute's search. There are none if it has fewer than two values to group."""
        if attribute not in self._groupings:
            batch = NodeBatch(self.training, [self.cases], [self.depth], only_attribute=attribute)
            value_count, settings = len(self.data.attributes[attribute].values or ()), self.training.compiled_settings
            groupings = Groupings(batch, attribute, value_count, settings.merges_values, settings.tolerance)
            self._groupings[attribute] = groupings
        return self._groupings[attribute]

    def find_nearest_cut(self, attribute: int, cut: float) -> Cut:
        cuts = self.get_cuts(attribute)
        return cuts[int(np.abs(cuts.cut - cut).argmin())]

    def has_cuts(self, attribute: int) -> bool:
        """Whether a test on this attribute involves choosing a threshold or a value. False if it `is_grouped`."""
        return (self.settings.binary and not self.is_grouped(attribute)) or self.data.attributes[attribute].is_numeric

    def find_best_cut(self, attribute: int) -> float:
        """Return the cut that scoring chose or, if it chose none, the cut with the highest gain. NaN without cuts."""
        score = self.scores[attribute]
        if math.isnan(score.cut) and score.cut_count:
            cuts = self.get_cuts(attribute)
            return float(cuts.cut[np.lexsort((-cuts.gain, ~cuts.is_admissible))[0]])
        return score.cut

    def is_cut_by_ratio(self, attribute: int) -> bool:
        """Whether gain ratio, and not gain, picks the best of this attribute's cuts."""
        return self.settings.cut_by_ratio if self.data.attributes[attribute].is_numeric else self.settings.by_ratio

    def find_tied_cuts(self, attribute: int) -> Floats:
        """Return the admissible cuts that tie with the best cut, including that cut."""
        cuts = self.get_cuts(attribute)
        scores = cuts.get_scores(self.is_cut_by_ratio(attribute))
        best_score = scores[cuts.cut == self.find_best_cut(attribute)].max(initial=-1)
        return np.asarray(cuts.cut[cuts.is_admissible & (abs(scores - best_score) <= self.settings.tolerance)])

    def build_test(self, attribute: int, cut: float | None = None) -> SplitTest | None:
        """Return the test on `attribute` at `cut`, by default its best cut. None if the attribute offers no test."""
        cut, column = self.find_best_cut(attribute) if cut is None else float(cut), self.data.attributes[attribute]
        if self.is_grouped(attribute):
            step = self.find_best_cut(attribute) if math.isnan(cut) else cut  # a subset test's own `cut` is NaN
            if math.isnan(step):
                return None
            return self.build_subset_test(attribute, self.get_groupings(attribute)[int(step)].value_map)
        if column.values == () or (math.isnan(cut) and self.has_cuts(attribute)):
            return None
        test = SplitTest.from_cut(self.data, attribute, cut, self._has_missing_branch(attribute))
        if column.is_numeric:
            (threshold,) = compute_thresholds(self.data, self.settings, attribute, np.array([cut]))
            return test._replace(threshold=float(threshold))
        return test

    def build_subset_test(self, attribute: int, value_map: ValueMap) -> SplitTest | None:
        """Return the test with any `value_map`, whether or not the search tried it. None if it has only one group."""
        test = SplitTest.from_value_map(attribute, value_map, self._has_missing_branch(attribute))
        return test if value_map.branch_count > 1 else None

    def _has_missing_branch(self, attribute: int) -> bool:
        return self.training.compiled_settings.missing_branch and self.scores[attribute].missing_weight > 0

    def compute_split(self, attribute: int, cut: float | None = None) -> Split | None:
        """Apply the test from `build_test` to the node's cases."""
        test = self.build_test(attribute, cut)
        return None if test is None else self.training.compute_split(test, self.cases)


def compute_node_statistics(tree: Tree, node: int, cases: Cases | None = None) -> NodeStatistics:
    """Pass `cases`, if already known, to avoid routing them from the root again."""
    cases = compute_node_cases(tree, node) if cases is None else cases
    return NodeStatistics(TrainingContext.from_tree(tree), cases, int(tree.depth[node]))


def _iterate_batches(tree: Tree) -> Iterator[dict[int, Cases]]:
    """Group consecutive nodes and their cases until a group has `_BATCH_CELLS`, which bounds its memory."""
    node_cases, cell_count = {}, 0
    for node, cases in iterate_node_cases(tree):
        node_cases[node] = cases
        cell_count += (len(cases) + 1) * len(tree.data.attributes)  # an empty node has a row of scores too
        if cell_count >= _BATCH_CELLS or node == tree.order[-1]:
            yield node_cases
            node_cases, cell_count = {}, 0


def iterate_node_statistics(tree: Tree) -> Iterator[tuple[int, NodeStatistics]]:
    """Yield each node with its statistics, depth first. Much faster than `compute_node_statistics` for each."""
    training = TrainingContext.from_tree(tree)
    for node_cases in _iterate_batches(tree):
        depths = tree.depth[list(node_cases)].tolist()
        batch = NodeBatch(training, list(node_cases.values()), depths)
        for index, (node, cases) in enumerate(node_cases.items()):
            yield node, NodeStatistics(training, cases, depths[index], batch, index)

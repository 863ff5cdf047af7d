"""Scores several nodes with one workspace and one compiled call, whose setup costs more than scoring a small node."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from explorer.data.dataset import Floats
from explorer.engine.enums import Verdict
from explorer.engine.inspect.split import TrainingContext
from explorer.engine.kernel.budget import create_budget
from explorer.engine.kernel.compiled import compiled
from explorer.engine.kernel.node_stack import PendingNode
from explorer.engine.kernel.nodes import TreeBuilder, allocate_nodes, concatenate_records, count_classes
from explorer.engine.kernel.training_arrays import Records
from explorer.engine.kernel.workspace import SCORE, Workspace, create_workspace, sort_cases
from explorer.engine.progress import Progress
from explorer.engine.splits.attribute_scores import score_attributes
from explorer.engine.splits.choose import choose_attribute, find_stop_reason
from explorer.engine.splits.criteria import Measure
from explorer.engine.splits.impurity import compute_impurities
from explorer.engine.splits.thresholds import compute_thresholds
from explorer.engine.value_types import Cases, get_case_records

Indices = NDArray[np.int64]


@compiled
def _score_nodes(
    bounds: Indices,
    depths: Indices,
    workspace: Workspace,
    scores: Records,
    average_gains: Floats,
    early_stop_reasons: Indices,
) -> None:
    """Score each node, whose cases are `bounds[node]:bounds[node + 1]`, and write its row of the last three arrays."""
    nodes, arrays, settings = workspace.builder
    for node in range(len(depths)):
        start, end = bounds[node], bounds[node + 1]
        count_classes(nodes, node, arrays.y, workspace.cases[start:end], settings.tolerance)
        early_stop_reasons[node] = find_stop_reason(nodes.counts[node], depths[node], settings).value
        score_attributes(PendingNode(node, depths[node], start, end, 0, 0), workspace)
        average_gains[node] = choose_attribute(workspace.scores, arrays.columns, settings, nodes.tests[node])
        for attribute in workspace.attributes:
            scores[node, attribute] = workspace.scores[attribute]


class NodeBatch:
    """The counts and scores of several nodes, as arrays indexed by node. `NodeStatistics` reads one row."""

    def __init__(
        self,
        training: TrainingContext,
        node_cases: Sequence[Cases],
        depths: Sequence[int],
        only_attribute: int | None = None,
    ) -> None:
        """If `only_attribute` is given, it alone is scored, and the logs describe its search at the last node."""
        self._data, self._settings, node_count = training.data, training.settings, len(node_cases)
        self.nodes = allocate_nodes(node_count, len(self._data.classes))
        self.scores = np.zeros((node_count, len(self._data.attributes)), SCORE)
        self.average_gains = np.empty(node_count)
        self.early_stop_reasons = np.empty(node_count, np.int64)  # those that apply before scoring
        self._thresholds: dict[int, list[float]] = {}

        cases = concatenate_records([get_case_records(cases) for cases in node_cases])
        bounds = np.cumsum([0, *map(len, node_cases)])
        sorted_cases = sort_cases(training.arrays, cases, len(cases), only_attribute, bounds.tolist())
        builder = TreeBuilder(self.nodes, training.arrays, training.compiled_settings)
        workspace = create_workspace(builder, create_budget(1, 1, Progress()), sorted_cases, only_attribute)
        _score_nodes(
            bounds, np.array(depths, np.int64), workspace, self.scores, self.average_gains, self.early_stop_reasons
        )
        self.cut_log = workspace.sides.cut_log
        self.value_weights, self.step_log = workspace.table.value_weights, workspace.subsets.step_log
        self.value_orders = workspace.subsets.value_orders

    @cached_property
    def entropies(self) -> Floats:
        return compute_impurities(self.nodes.class_weights, Measure.ENTROPY)

    @cached_property
    def impurities(self) -> Floats:
        return compute_impurities(self.nodes.class_weights, self._settings.measure)

    @cached_property
    def criterion_scores(self) -> Floats:
        return self.scores["ratio" if self._settings.by_ratio else "gain"]

    @cached_property
    def rankings(self) -> NDArray[np.intp]:
        verdicts = self.scores["verdict"]
        conditions = [verdicts == Verdict.CHOSEN, verdicts == Verdict.TIED, verdicts <= Verdict.BELOW_AVERAGE]
        tiers = np.select(conditions, [0, 1, 2], 3)
        scores = np.where(tiers == 1, 0, np.nan_to_num(self.criterion_scores, nan=-np.inf).round(9))
        return np.lexsort((-scores, verdicts == Verdict.ONE_VALUE, tiers))

    def get_thresholds(self, attribute: int) -> list[float]:
        """Return the threshold of a numeric `attribute`'s chosen cut at each node. Cached."""
        if attribute not in self._thresholds:
            midpoints = self.scores["cut"][:, attribute]
            self._thresholds[attribute] = compute_thresholds(self._data, self._settings, attribute, midpoints).tolist()
        return self._thresholds[attribute]

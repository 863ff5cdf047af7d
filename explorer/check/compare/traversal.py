"""Routing of the training cases through the submitted tree, with the engine's split routine."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from explorer.check.parse.parsed_tree import MISSING_BRANCH, ParsedNode, ParsedTree, get_distinct_values
from explorer.data.dataset import Attribute, Dataset, Floats
from explorer.engine.class_weights import remove_class_factors
from explorer.engine.inspect.node_statistics import NodeStatistics
from explorer.engine.inspect.split import TrainingContext
from explorer.engine.settings import Settings
from explorer.engine.splits.thresholds import format_exact
from explorer.engine.tree import Branch, build_branch
from explorer.engine.value_types import Cases, SplitKind, SplitTest

# Maps each branch of an engine test to the equivalent key of `ParsedNode.children`.
BranchMap = dict[int, int]


def get_node_dataset(node: ParsedNode, data: Dataset) -> Dataset:
    """Return `data`, with the attribute of `node` converted to nominal if `node` treats its numbers as categories."""
    if (attribute := node.attribute) is None or not node.is_numeric_as_nominal:
        return data
    values, x, attributes = get_distinct_values(data, attribute), data.x.copy(), list(data.attributes)
    x[attribute] = np.where(np.isnan(x[attribute]), np.nan, values.searchsorted(x[attribute]))
    attributes[attribute] = Attribute(attributes[attribute].name, tuple(map(format_exact, values.tolist())))
    return replace(data, attributes=tuple(attributes), x=x)


def build_split_test(node: ParsedNode, data: Dataset) -> SplitTest:
    """Return the test at `node` as a `SplitTest` on `get_node_dataset(node, data)`."""
    assert node.attribute is not None
    if node.value_map:
        return SplitTest.from_value_map(node.attribute, node.value_map, MISSING_BRANCH in node.children)
    return SplitTest.from_cut(data, node.attribute, node.inclusive_cut, MISSING_BRANCH in node.children)


def build_identity_branch_map(test: SplitTest) -> BranchMap:
    branch_map = {branch: branch for branch in range(test.branch_count)}
    return branch_map | {len(branch_map) - 1: MISSING_BRANCH} if test.has_missing_branch else branch_map


@dataclass(eq=False)
class NodeVisit:
    """One node of the submitted tree, with the cases that reach it."""

    submitted: ParsedTree
    training: TrainingContext
    node_index: int
    cases: Cases
    depth: int = 0
    parent_edge: tuple[NodeVisit, SplitTest, int] | None = None  # the parent, its test and the branch taken

    @classmethod
    def from_root(cls, submitted: ParsedTree, training: TrainingContext) -> NodeVisit:
        return cls(submitted, training, 0, Cases.from_dataset(training.data))

    @property
    def node(self) -> ParsedNode:
        return self.submitted.nodes[self.node_index]

    @cached_property
    def statistics(self) -> NodeStatistics:
        return NodeStatistics(self.training, self.cases, self.depth)

    @property
    def class_weights(self) -> Floats:
        data = self.training.data
        return np.bincount(data.y[self.cases.rows], self.cases.weights, len(data.classes)).astype(float)

    @property
    def case_counts(self) -> Floats:
        """`class_weights` without the class factors."""
        factors = self.training.data.class_factors
        return self.class_weights if factors is None else remove_class_factors(self.class_weights, factors)

    @property
    def is_empty(self) -> bool:
        return _has_no_weight(self.cases, self.training.settings)

    @property
    def path(self) -> list[Branch]:
        branches, visit = [], self
        while visit.parent_edge:
            visit, test, branch = visit.parent_edge
            branches.append(build_branch(visit.get_training(test).data, test, branch))
        return branches[::-1]

    def get_training(self, test: SplitTest) -> TrainingContext:
        uses_nominal_values = self.node.is_numeric_as_nominal and test.kind != SplitKind.NUMERIC
        return self._nominal_training if uses_nominal_values else self.training

    @cached_property
    def _nominal_training(self) -> TrainingContext:
        return TrainingContext.from_dataset(get_node_dataset(self.node, self.training.data), self.training.settings)

    def build_submitted_test(self) -> SplitTest:
        """Return the node's test. A rounded threshold becomes the best-scoring cut within its rounding error."""
        test, node = build_split_test(self.node, self.training.data), self.node
        if node.kind == SplitKind.NUMERIC and node.attribute in self.submitted.rounded_attributes and len(self.cases):
            cuts = self.statistics.get_cuts(node.attribute)
            if len(nearby_cuts := cuts.take(abs(cuts.cut - node.cut) <= self.submitted.get_max_rounding_error(node))):
                best_cut = nearby_cuts[int(nearby_cuts.gain.argmax())].cut
                return SplitTest.from_cut(self.training.data, node.attribute, best_cut, test.has_missing_branch)
        return test

    def split_cases(self, test: SplitTest, branch_map: BranchMap) -> tuple[dict[int, NodeVisit], list[int]]:
        """Return the children by branch of `test`, and the branches that have cases but no submitted child."""
        split, children, absent_branches = self.get_training(test).compute_split(test, self.cases), {}, []
        for branch in range(test.branch_count):
            cases, child = split.get_cases(branch), get_child(self.node, branch_map, branch)
            if child is not None:
                parent_edge = (self, test, branch)
                children[branch] = NodeVisit(self.submitted, self.training, child, cases, self.depth + 1, parent_edge)
            elif not _has_no_weight(cases, self.training.settings):
                absent_branches.append(branch)
        return children, absent_branches


def get_child(node: ParsedNode, branch_map: BranchMap, branch: int) -> int | None:
    return node.children.get(branch_map[branch]) if branch in branch_map else None


def _has_no_weight(cases: Cases, settings: Settings) -> bool:
    return bool(cases.weights.sum() < settings.tolerance)

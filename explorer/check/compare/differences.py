"""Parallel traversal of the submitted and reference trees. Below a difference it follows the submitted tree."""

from dataclasses import dataclass, field
from functools import partial
from math import isclose

import numpy as np

from explorer.check import deferred
from explorer.check.budget import SearchBudget
from explorer.check.compare import labels, verdicts
from explorer.check.compare.groupings import score_submitted_grouping
from explorer.check.compare.match import THRESHOLD_TOLERANCE, is_majority, match_branches
from explorer.check.compare.ties import find_agreement
from explorer.check.compare.traversal import BranchMap, NodeVisit, build_identity_branch_map
from explorer.check.costs import estimate_node_statistics
from explorer.check.parse.parsed_tree import ParsedTree
from explorer.data.dataset import Floats
from explorer.engine.force import ForcedChoice, create_forced_choice
from explorer.engine.inspect.node_statistics import NodeStatistics
from explorer.engine.inspect.split import TrainingContext
from explorer.engine.learn import Model
from explorer.engine.tree import Branch
from explorer.engine.value_types import SplitKind, SplitTest
from explorer.language import DeferredMessage, Message, Text, format_list, lazy, lazyn

MAX_DIFFERENCES = 25

_OTHER_THRESHOLDS = lazy(
    "You have {submitted} for our {reference}. That divides these cases the same way, "
    "but a new case between the two thresholds would go the other way."
)
_ROUNDED = lazy(
    "You have {submitted} for our {reference}. That is taken as rounding, "
    "although as printed it sends some cases the other way."
)
_OTHER_EMPTY_LEAVES = lazy("No case reaches {paths}. Ours gives such a leaf its parent's class, and yours another.")


@dataclass(frozen=True, eq=False)
class SubmittedNode:
    """The display data for one node of the submitted tree."""

    parent: int | None
    edge: Text  # empty at the root
    title: Text
    is_leaf: bool
    label: int | None  # a leaf's class
    case_counts: Floats  # by class, of the training cases that the submitted tree routes to this node


@dataclass(frozen=True, eq=False)
class Difference:
    path: list[Branch]
    submitted_node: int
    reference_node: int | None  # None below an earlier difference; `reference_text` is then the algorithm's choice
    submitted_text: Text
    reference_text: Text
    statistics: NodeStatistics
    submitted_attribute: int | None
    reference_attribute: int | None
    verdict: Message
    is_tie: bool  # the submitted choice is equally good for these cases
    grouping: ForcedChoice | None  # forces the submitted groups of values at `reference_node`

    @property
    def attributes(self) -> list[int]:
        """The attributes that either tree tests at this node."""
        return [a for a in dict.fromkeys([self.submitted_attribute, self.reference_attribute]) if a is not None]


@dataclass(eq=False)
class TreeComparison:
    submitted: ParsedTree
    model: Model
    budget: SearchBudget
    differences: list[Difference] = field(default_factory=list)
    is_truncated: bool = False
    compared_node_count: int = 0  # submitted nodes that have cases

    def __post_init__(self) -> None:
        self.tree = self.model.tree
        self._case_counts = np.zeros((len(self.submitted.nodes), len(self.tree.data.classes)))
        self._other_thresholds: list[tuple[Text, Text]] = []  # (submitted test, reference test)
        self._rounded_thresholds: list[tuple[Text, Text]] = []
        self.other_empty_leaves: list[Message] = []
        root = NodeVisit.from_root(self.submitted, TrainingContext.from_tree(self.tree))
        pending: list[tuple[NodeVisit, int | None]] = [(root, 0)]
        while pending:
            pending += reversed(self._compare_node(*pending.pop()))

    def _compare_node(self, visit: NodeVisit, reference_node: int | None) -> list[tuple[NodeVisit, int | None]]:
        """Compare one node. Return its children, each with its reference node if the trees still agree."""
        node, tree = visit.node, self.tree
        self._case_counts[visit.node_index] = visit.case_counts
        if visit.is_empty:
            if reference_node is not None and node.label not in (None, tree.label[reference_node]):
                self.other_empty_leaves.append(deferred.defer_path(visit.path))
            return []
        is_compared = self._try_charge_node(visit)
        self.compared_node_count += is_compared
        shared_test = self._find_shared_test(visit, reference_node) if is_compared else None
        if is_compared and not shared_test and not self._is_correct_leaf(visit, reference_node):
            self._add_difference(visit, reference_node, verdicts.describe_difference(visit, tree, reference_node))
        if node.attribute is None:
            return []

        if shared_test:
            test, branch_map = shared_test
        else:
            test = visit.build_submitted_test()
            branch_map = build_identity_branch_map(test)
        children, absent_branches = visit.split_cases(test, branch_map)
        if shared_test and absent_branches:
            verdict = verdicts.describe_absent_branches(tree.data, test, absent_branches)
            self._add_difference(visit, reference_node, verdict, has_absent_branch=True)
        if not shared_test or reference_node is None:
            return [(child, None) for child in children.values()]
        return [(child, tree.get_children(reference_node)[branch]) for branch, child in children.items()]

    def _try_charge_node(self, visit: NodeVisit) -> bool:
        """Return False if the budget or MAX_DIFFERENCES is exhausted. Nodes up to the first difference are free."""
        cost = estimate_node_statistics(self.tree.data, self.tree.settings, len(visit.cases)) if self.differences else 0
        self.is_truncated = not self.budget.try_charge(cost) or len(self.differences) >= MAX_DIFFERENCES
        return not self.is_truncated

    def _find_shared_test(self, visit: NodeVisit, reference_node: int | None) -> tuple[SplitTest, BranchMap] | None:
        if reference_node is None:
            agreement = find_agreement(visit)
            return (agreement.test, agreement.branch_map) if agreement and not agreement.is_tie else None
        test = self.tree.get_test(reference_node)
        branch_map = match_branches(self.submitted, visit.node, self.tree.data, test, lambda: visit.cases)
        if branch_map is None:
            return None
        if test.kind == visit.node.kind == SplitKind.NUMERIC:
            self._compare_thresholds(visit, test)
        return test, branch_map

    def _compare_thresholds(self, visit: NodeVisit, test: SplitTest) -> None:
        node, column = visit.node, self.tree.data.x[test.attribute]
        if isclose(node.cut, test.threshold, rel_tol=THRESHOLD_TOLERANCE):
            return
        test_texts = labels.describe_submitted_node(visit), labels.describe_test(self.tree.data, test)
        values = column[visit.cases.rows]
        if np.any((values > node.inclusive_cut) != (values > test.threshold)):
            self._rounded_thresholds.append(test_texts)
        elif abs(node.cut - test.threshold) > self.submitted.rounding_error or node.cut in values:
            self._other_thresholds.append(test_texts)

    def _is_correct_leaf(self, visit: NodeVisit, reference_node: int | None) -> bool:
        if visit.node.attribute is not None:
            return False
        if reference_node is not None:
            return bool(self.tree.is_leaf[reference_node] and visit.node.label == self.tree.label[reference_node])
        # Outside the reference tree the result of pruning is unknown, so an early leaf may be correct.
        may_stop = self.model.settings.method is not None or self.model.settings.collapse
        return visit.node.label == visit.statistics.label and (may_stop or visit.statistics.best_attribute is None)

    def _add_difference(
        self, visit: NodeVisit, reference_node: int | None, verdict: Message, has_absent_branch: bool = False
    ) -> None:
        statistics, tree = visit.statistics, self.tree
        if reference_node is not None:
            test = None if tree.is_leaf[reference_node] else tree.get_test(reference_node)
            label = int(tree.label[reference_node])
        else:
            test = None if statistics.best_attribute is None else statistics.build_test(statistics.best_attribute)
            label = statistics.label
        submitted_text = labels.describe_submitted_node(visit)
        if has_absent_branch:
            submitted_text = lazy("{test}, with a branch missing", test=submitted_text)
        grouping = None
        if reference_node is not None and not has_absent_branch and (scored := score_submitted_grouping(visit)):
            path = tuple(branch.condition for branch in visit.path)
            grouping = None if scored.has_extra_groups else create_forced_choice(statistics, path, scored.test)
        self.differences.append(
            Difference(
                visit.path,
                visit.node_index,
                reference_node,
                submitted_text,
                labels.describe_leaf(tree.data, label) if test is None else labels.describe_test(tree.data, test),
                statistics,
                visit.node.attribute,
                None if test is None else int(test.attribute),
                verdict,
                is_tie=not has_absent_branch and self._is_tie(visit, test),
                grouping=grouping,
            )
        )

    def _is_tie(self, visit: NodeVisit, reference_test: SplitTest | None) -> bool:
        if visit.node.attribute is None:
            return reference_test is None and is_majority(visit.node.label, visit.class_weights, self.tree.settings)
        return reference_test is not None and (agreement := find_agreement(visit)) is not None and agreement.is_tie

    def list_submitted_nodes(self) -> list[SubmittedNode]:
        data, nodes = self.tree.data, self.submitted.nodes
        edges = {
            child: DeferredMessage(partial(labels.format_submitted_edge, node, branch, data))
            for node in nodes
            for branch, child in node.children.items()
        }
        result = []
        for index, node in enumerate(nodes):
            title: Text
            if node.attribute is not None:
                title = data.attributes[node.attribute if node.named_attribute is None else node.named_attribute].name
            else:
                title = lazy("(empty)") if node.label is None else data.classes[node.label]
            is_leaf, counts = node.attribute is None, self._case_counts[index]
            result.append(SubmittedNode(node.parent, edges.get(index, ""), title, is_leaf, node.label, counts))
        return result

    def list_warnings(self) -> list[Message]:
        warnings: list[Message] = []
        for message, tests in ((_OTHER_THRESHOLDS, self._other_thresholds), (_ROUNDED, self._rounded_thresholds)):
            if tests:
                submitted_tests, reference_tests = zip(*tests, strict=True)
                submitted, reference = format_list(submitted_tests), format_list(reference_tests)
                warnings.append(message.fill(submitted=submitted, reference=reference))
        if self.other_empty_leaves:
            warnings.append(_OTHER_EMPTY_LEAVES.fill(paths=format_list(self.other_empty_leaves)))
        if self.is_truncated:
            warnings.append(
                lazyn(
                    "The comparison stopped after {count} difference; there may be more.",
                    "The comparison stopped after {count} differences; there may be more.",
                    len(self.differences),
                )
            )
        return warnings

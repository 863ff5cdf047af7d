"""Checking whether the textbook learner, with or without a mistake, can grow a parsed tree under some tie-break.

Programs differ on whether to stop at zero gain, and on whether a constant attribute may be tested. A replay allows both
at every node, except that `CORRECT_PROGRAM` follows `settings.zero_gain`.
"""

from collections.abc import Container, Iterator
from dataclasses import dataclass

import numpy as np

from explorer.check import costs
from explorer.check.budget import SearchBudget
from explorer.check.diagnose.factory import LearnerFactory
from explorer.check.diagnose.learner import CandidateTest, Learner, NodeState, SplitShape
from explorer.check.diagnose.mistakes import CORRECT_PROGRAM, Program
from explorer.check.diagnose.scorer import MISSING_CATEGORY, TOLERANCE
from explorer.check.parse.parsed_tree import MISSING_BRANCH, ParsedNode, ParsedTree
from explorer.data.dataset import Dataset, Floats, Ints
from explorer.engine.settings import PRESETS, Settings
from explorer.engine.value_types import Cases, SplitKind

_SUPPORTED_SETTINGS = ("criterion", "binary", "cut_by", "unknown_outcome", "max_depth", "min_split", "zero_gain")


def to_replayable_settings(settings: Settings) -> Settings:
    """Return the nearest settings that the textbook learner supports: no guards, and no pruning."""
    supported = {name: getattr(settings, name) for name in _SUPPORTED_SETTINGS}
    if settings.missing_scoring == "ignore":
        supported["missing_scoring"] = "ignore"
    return PRESETS["textbook"].replace(**supported)


def is_replayable(settings: Settings) -> bool:
    """`settings.threshold` is ignored, since it does not change how the training cases are split."""
    return to_replayable_settings(settings) == settings.replace(threshold="midpoint")


@dataclass(eq=False)
class Replay:
    submitted: ParsedTree
    data: Dataset
    settings: Settings
    budget: SearchBudget

    def __post_init__(self) -> None:
        self._factory = LearnerFactory(self.data, self.settings, self.budget)

    def is_grown_by(self, program: Program, node_indices: Container[int] | None = None) -> bool:
        return self.find_first_mismatch(program, node_indices) is None

    def find_first_mismatch(self, program: Program, node_indices: Container[int] | None = None) -> int | None:
        """Return the index of the first node, among `node_indices` if given, at which `program` differs."""
        learner, leaves = self._factory.create_learner(program), {}
        for index, state, is_possible in self._replay_nodes(learner, program, node_indices):
            if not is_possible:
                return index
            if self.submitted.nodes[index].attribute is None:
                leaves[index] = learner.list_labels(state.cases)
        return self._find_wrong_leaf(learner, leaves)

    def _replay_nodes(
        self, learner: Learner, program: Program, node_indices: Container[int] | None
    ) -> Iterator[tuple[int, NodeState, bool]]:
        """Yield each node that has cases, and whether `learner` could make its test or, at a leaf, stop."""
        may_stop_at_zero_gain = program != CORRECT_PROGRAM or not self.settings.zero_gain
        stack = [(0, learner.root.cases, 0, frozenset[int]())]
        removed_anywhere: frozenset[int] = frozenset()
        while stack:
            index, cases, depth, removed = stack.pop()
            if node_indices is not None and index not in node_indices:
                continue
            self.budget.charge(costs.estimate_replay(self.data, len(cases)))
            node, state = self.submitted.nodes[index], NodeState(cases, depth, removed, removed_anywhere)
            if node.attribute is None:
                yield index, state, self._may_stop(learner, state, may_stop_at_zero_gain)
                continue
            children = self._find_children(learner, state, node)
            yield index, state, children is not None
            if learner.is_removed_after(_get_shape(node)):
                removed, removed_anywhere = removed | {node.attribute}, removed_anywhere | {node.attribute}
            stack += [(child, child_cases, depth + 1, removed) for child, child_cases in reversed(children or [])]

    def _find_wrong_leaf(self, learner: Learner, leaves: dict[int, list[int]]) -> int | None:
        printed_labels = [self.submitted.nodes[index].label for index in leaves]
        allowed_labels = learner.relabel_leaves(list(leaves.values()), printed_labels)
        for index, label, labels in zip(leaves, printed_labels, allowed_labels, strict=True):
            if label not in labels:
                return index
        return None

    def _may_stop(self, learner: Learner, state: NodeState, may_stop_at_zero_gain: bool) -> bool:
        if learner.is_terminal(state):
            return True
        choices = learner.choose_tests(state)
        if all(choice.is_optional for choice in choices):
            return True
        return may_stop_at_zero_gain and any(
            choice.score <= TOLERANCE or not learner.is_dividing(state, choice) for choice in choices
        )

    def _find_children(self, learner: Learner, state: NodeState, node: ParsedNode) -> list[tuple[int, Cases]] | None:
        """Return the non-empty children in growing order, or None if `learner` would not make the test of `node`."""
        if learner.is_terminal(state) or (node.named_attribute is not None and not learner.can_misname_tests()):
            return None
        if node.attribute not in learner.list_candidates(state):
            return None
        for choice in learner.choose_tests(state, node.attribute):
            if choice.attribute == node.attribute and (pairs := self._pair_branches(learner, state, node, choice)):
                return self._split_cases(learner, state, node, choice, pairs)
        return None

    def _pair_branches(
        self, learner: Learner, state: NodeState, node: ParsedNode, choice: CandidateTest
    ) -> dict[float, int]:
        """Map the learner's branch keys to printed branches. The result is empty unless both give one partition."""
        values = learner.scorer.read_rows(choice.attribute, state.cases).values
        is_known = ~np.isnan(values)
        keys = learner.assign_branches(choice.attribute, choice.cut, values[is_known]).tolist()
        printed_branches = self._assign_printed_branches(learner, node, state.cases, values)[is_known].tolist()
        pairs = set(zip(keys, printed_branches, strict=True))
        if len(pairs) == len(set(keys)) == len(set(printed_branches)):
            return dict(pairs)
        if node.kind == SplitKind.NUMERIC and self.submitted.may_be_rounded(node, choice.cut):
            return {0: 0, 1: 1}
        return {}

    def _assign_printed_branches(self, learner: Learner, node: ParsedNode, cases: Cases, values: Floats) -> Ints:
        assert node.attribute is not None
        if node.kind == SplitKind.NUMERIC:
            [cut] = learner.scorer.apply_attribute_type(node.attribute, np.array([node.cut])).values
            branches = (values >= cut if node.is_strict else values > cut).astype(np.int32)
        else:
            branches = node.compute_branches(self.data, cases.rows)
        takes_catch_all = node.value_map and node.value_map.has_catch_all and MISSING_BRANCH not in node.children
        branches[values == MISSING_CATEGORY] = 1 if takes_catch_all else MISSING_BRANCH
        return np.asarray(branches)

    def _split_cases(
        self, learner: Learner, state: NodeState, node: ParsedNode, choice: CandidateTest, pairs: dict[float, int]
    ) -> list[tuple[int, Cases]] | None:
        children = []
        for key, cases in learner.split_cases(state, choice).items():
            # A branch can consist of cases matched in other columns alone, and then it has no pair.
            branch = pairs[key] if key in pairs else int(key)
            if (child := node.children.get(learner.get_printed_branch(_get_shape(node), branch))) is None:
                return None
            children.append((child, cases))
        if not learner.variant.grows_in_row_order:
            children.sort(key=lambda child: self.submitted.nodes[child[0]].print_order)
        return children


def _get_shape(node: ParsedNode) -> SplitShape:
    if node.value_map is None:
        return SplitShape.NUMERIC
    return SplitShape.BINARY if node.value_map.has_catch_all else SplitShape.MULTIWAY

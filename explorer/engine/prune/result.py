"""The input and result types that all pruning methods share."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property, lru_cache, partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from explorer.data.dataset import Dataset, Ints
from explorer.engine.enums import SplitKind, StopReason
from explorer.engine.inspect.node_cases import recount_subtrees
from explorer.engine.kernel.compiled import inlined
from explorer.engine.kernel.nodes import copy_nodes
from explorer.engine.kernel.records import define_record
from explorer.engine.kernel.training_arrays import Record, Records
from explorer.engine.progress import Progress
from explorer.engine.prune.methods import PruningMethod
from explorer.engine.settings import Settings
from explorer.engine.tree import Tree


class PruningAction(IntEnum):
    KEEP = 0
    PRUNE = 1
    RAISE = 2


# The record form of `Decision`.
DECISION = define_record(
    [
        ("node", np.int32),
        ("action", np.int8),
        ("largest_child", np.int32),
        ("leaf_cost", np.float64),
        ("subtree_cost", np.float64),
        ("branch_cost", np.float64),
        ("weight", np.float64),
        ("leaf_errors", np.float64),
        ("subtree_errors", np.float64),
        ("branch_errors", np.float64),
        ("leaf_count", np.float64),
        ("leaf_penalty", np.float64),
    ],
    align=True,
)


class Decision(NamedTuple):
    """The decision at one node. The method compares the `_cost` fields, which it computes from the others."""

    node: int
    action: PruningAction
    largest_child: int = -1  # the candidate for subtree raising
    leaf_cost: float = 0.0
    subtree_cost: float = 0.0
    branch_cost: float = math.inf  # infinite if raising is not evaluated
    weight: float = 0.0
    leaf_errors: float = 0.0
    subtree_errors: float = 0.0
    branch_errors: float = 0.0
    leaf_count: float = 0.0
    leaf_penalty: float = 0.0  # α, if both costs include it


def create_decision(node: int, should_prune: bool, costs: tuple[float, float], counts: tuple[float, ...]) -> Decision:
    """Create a KEEP or PRUNE decision. `costs` are those of the leaf and of the subtree."""
    weight, leaf_errors, subtree_errors, leaf_count = counts
    action = PruningAction.PRUNE if should_prune else PruningAction.KEEP
    return Decision(node, action, -1, *costs, math.inf, weight, leaf_errors, subtree_errors, 0, leaf_count)


class Decisions:
    """A sequence of Decision, in the order in which they were made."""

    def __init__(self, records: Records) -> None:
        self._records = records
        self.nodes: Ints = records["node"]
        self.actions: NDArray[np.int8] = records["action"]

    def __len__(self) -> int:
        return len(self._records)

    def __getitem__(self, index: int) -> Decision:
        node, action, *others = self._records[index].item()
        return Decision(node, PruningAction(action), *others)

    def __iter__(self) -> Iterator[Decision]:
        return (self[index] for index in range(len(self)))


class PruningContext(NamedTuple):
    """The inputs of a pruning method other than the tree."""

    settings: Settings
    validation: Dataset | None
    regrow: Callable[[Dataset], Tree]  # grows a tree on other rows with the same settings
    progress: Progress


class PruningStage(NamedTuple):
    """One tree in the cost-complexity sequence. It is optimal from `alpha` up to the next stage's."""

    alpha: float
    leaf_count: int
    errors: float
    cv_error_rate: float = np.nan
    standard_error: float = np.nan


@inlined
def make_leaf(test: Record) -> None:
    test.kind, test.branch_count, test.stop_reason = SplitKind.LEAF, 0, StopReason.PRUNED


def _replay_decisions(tree: Tree, decisions: Decisions, count: int) -> Tree:
    nodes, actions = copy_nodes(tree.nodes), decisions.actions[:count]
    leaf_tests = tree.prune_nodes(decisions.nodes[:count], StopReason.PRUNED).nodes.tests
    for index in np.flatnonzero(actions != PruningAction.KEEP).tolist():
        node, action, largest_child, *_ = decisions[index]
        nodes.tests[node] = nodes.tests[largest_child] if action == PruningAction.RAISE else leaf_tests[node]
    return recount_subtrees(tree.replace_nodes(nodes), decisions.nodes[:count][actions == PruningAction.RAISE].tolist())


@dataclass(frozen=True, eq=False)
class PruningResult:
    method: PruningMethod
    before: Tree
    after: Tree
    decisions: Decisions
    stages: tuple[PruningStage, ...] = ()
    alpha: float | None = None
    significance: float | None = None

    @classmethod
    def from_decisions(cls, method: PruningMethod, tree: Tree, records: Sequence[Decision] | Records) -> PruningResult:
        decisions = Decisions(np.array(records, DECISION))
        pruned_nodes = decisions.nodes[decisions.actions == PruningAction.PRUNE]
        return cls(method, tree, tree.prune_nodes(pruned_nodes, StopReason.PRUNED), decisions)

    def replay_to_last_raise(self, count: int) -> tuple[Tree, int]:
        """Return the tree after the last raise among the first `count` decisions, and the number replayed."""
        raise_indices = np.flatnonzero(self.decisions.actions[:count] == PruningAction.RAISE)
        if not len(raise_indices):
            return self.before, 0
        return self._cached_replay(int(raise_indices[-1]) + 1), int(raise_indices[-1]) + 1

    @cached_property
    def _cached_replay(self) -> Callable[[int], Tree]:
        """Cached, since consecutive steps need the same few trees."""
        return lru_cache(maxsize=4)(partial(_replay_decisions, self.before, self.decisions))

    def replay_decisions(self, count: int) -> Tree:
        """Return the tree after the first `count` decisions."""
        tree, replayed_count = self.replay_to_last_raise(count)
        nodes, actions = self.decisions.nodes[replayed_count:count], self.decisions.actions[replayed_count:count]
        return tree.prune_nodes(nodes[actions == PruningAction.PRUNE], StopReason.PRUNED)

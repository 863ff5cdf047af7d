"""The result of applying one test to a node's cases."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from explorer.data.dataset import Dataset, Floats, Ints
from explorer.engine.inspect.node_cases import copy_branch_cases
from explorer.engine.kernel.nodes import NodeArrays, TreeBuilder, allocate_nodes
from explorer.engine.kernel.training_arrays import (
    CompiledSettings,
    TrainingArrays,
    build_training_arrays,
    compile_settings,
)
from explorer.engine.route import Partition, route_cases
from explorer.engine.settings import Settings
from explorer.engine.tree import Branch, Tree, build_branch
from explorer.engine.value_types import Cases, SplitTest, get_case_records, write_tests


@dataclass(frozen=True, eq=False)
class Split:
    data: Dataset
    test: SplitTest
    case_branches: Ints  # -1 for a missing value
    shares: Floats  # each branch's fraction of the known weight
    missing_fractions: Floats  # each branch's fraction of a case with a missing value
    known_weights: Floats  # [branch, class]
    missing_weights: Floats  # [class]
    child_weights: Floats  # [branch, class]: `known_weights` plus each branch's fraction of `missing_weights`
    dropped_weight: float
    _partition: Partition

    @property
    def attribute(self) -> int:
        return self.test.attribute

    @cached_property
    def branches(self) -> list[Branch]:
        return [build_branch(self.data, self.test, branch) for branch in range(self.test.branch_count)]

    def get_cases(self, branch: int) -> Cases:
        """Return the cases of `branch`: those with a known value, then those with a missing value."""
        return Cases(copy_branch_cases(self._partition, branch))


@dataclass(frozen=True, eq=False)
class TrainingContext:
    """The data and settings that a tree is grown with."""

    data: Dataset
    settings: Settings
    arrays: TrainingArrays

    @classmethod
    def from_dataset(cls, data: Dataset, settings: Settings) -> Self:
        return cls(data, settings, build_training_arrays(data, settings))

    @classmethod
    def from_tree(cls, tree: Tree) -> Self:
        return cls(tree.data, tree.settings, tree.arrays)

    @cached_property
    def compiled_settings(self) -> CompiledSettings:
        return compile_settings(self.settings)

    def build_stump(self, test: SplitTest | None, cases: Cases) -> tuple[NodeArrays, Partition]:
        """Engine-internal: build a root with `test` and its children, or a single leaf if `test` is None."""
        nodes = allocate_nodes(1 + (test.branch_count if test else 0), len(self.data.classes))
        if test:
            nodes.tests["first_child"][0] = 1
            nodes = write_tests(nodes, {0: test})
        builder = TreeBuilder(nodes, self.arrays, self.compiled_settings)
        return nodes, route_cases(get_case_records(cases), 0, builder)

    def compute_split(self, test: SplitTest, cases: Cases) -> Split:
        class_count = len(self.data.classes)
        nodes, partition = self.build_stump(test, cases)
        case_branches = partition.destinations["branch"]
        cells = (case_branches + 1) * class_count + self.data.y[cases.rows]
        cell_weights = np.bincount(cells, cases.weights, (1 + test.branch_count) * class_count)
        table = cell_weights.reshape(-1, class_count).astype(float)
        return Split(
            self.data,
            test,
            case_branches,
            shares=nodes.counts["share"][1:],
            missing_fractions=partition.spans["fraction"],
            known_weights=table[1:],
            missing_weights=table[0],
            child_weights=nodes.class_weights[1:],
            dropped_weight=float(nodes.counts["dropped_weight"][0]),
            _partition=partition,
        )

"""Buffers for growing. They are allocated once per subtree, since allocation would dominate the time at small nodes."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from explorer.data.dataset import Floats, Ints
from explorer.engine.kernel.compiled import add_work, inlined, to_int64, to_unsigned
from explorer.engine.kernel.node_stack import NodeStack, PendingNode
from explorer.engine.kernel.nodes import TreeBuilder
from explorer.engine.kernel.records import define_record
from explorer.engine.kernel.sorted_lists import ENTRY, build_sorted_lists
from explorer.engine.kernel.subset_buffers import SubsetBuffers, allocate_subset_buffers
from explorer.engine.kernel.training_arrays import CASE, Record, Records, TrainingArrays
from explorer.engine.route import Partition, allocate_partition

# The record form of `AttributeScore`, which documents the fields.
SCORE = define_record(
    [
        ("gain", np.float64),
        ("split_info", np.float64),
        ("ratio", np.float64),
        ("penalty", np.float64),
        ("impurity_before", np.float64),
        ("missing_weight", np.float64),
        ("rare_weight", np.float64),
        ("imputed_value", np.float64),
        ("cut", np.float64),
        ("min_weight", np.float64),
        ("admissible_count", np.int32),
        ("cut_count", np.int32),
        ("verdict", np.int8),
    ],
    align=True,
)

# The record form of `Cut`.
CUT = define_record(
    [
        ("cut", np.float64),
        ("left_weight", np.float64),
        ("right_weight", np.float64),
        ("gain", np.float64),
        ("split_info", np.float64),
        ("ratio", np.float64),
        ("is_admissible", np.bool_),
    ],
    align=True,
)

_MASK_BITS = 63


class Scratch(NamedTuple):
    labels: NDArray[np.uint32]
    label_of_class: Ints
    class_weights: Floats
    imputed_list: Records  # a sorted list with its missing values imputed
    partition_buffer: Records  # a copy of a sorted list while it is partitioned


class TableBuffers(NamedTuple):
    """Buffers for the nominal attributes' contingency tables."""

    cells: Floats  # [value, class], concatenated over all nominal attributes
    value_weights: Floats
    class_weights: Floats
    cut_log: Records  # receives every binary test or grouping; has length 0 while growing


class CutBuffers(NamedTuple):
    """Per-class weights and impurity terms on the two sides of a numeric cut."""

    known_weights: Floats  # left plus right
    left_weights: Floats
    left_terms: Floats
    right_terms: Floats
    cut_log: Records  # receives every cut; has length 0 while growing


class GrowBudget(NamedTuple):
    usage: Records  # one USAGE record
    progress: Records  # `Progress.record`
    deferred_nodes: NodeStack


class SortedCases(NamedTuple):
    """A node's cases: the range `start:end` of `cases` and of each sorted list."""

    cases: Records
    lists: Records
    start: int
    end: int


def sort_cases(
    arrays: TrainingArrays, cases: Records, capacity: int, only_attribute: int | None = None, bounds: Sequence[int] = ()
) -> SortedCases:
    """Copy and sort `cases` into buffers of size `capacity`. If `only_attribute` is given, sort by it alone.

    If `cases` belong to several nodes, `bounds` has each node's start, and the last one's end.
    """
    all_cases = np.empty(capacity, CASE)
    all_cases[: len(cases)].view(np.uint8)[:] = cases.view(np.uint8)
    lists = build_sorted_lists(arrays, cases, capacity, only_attribute, bounds or (0, len(cases)))
    return SortedCases(all_cases, lists, 0, len(cases))


class Workspace(NamedTuple):
    builder: TreeBuilder
    budget: GrowBudget
    cases: Records  # of all pending nodes, in consecutive ranges
    sorted_lists: Records  # the same cases, sorted by each numeric attribute
    partition: Partition
    attributes: Ints  # the attributes to score
    scores: Records
    scratch: Scratch
    table: TableBuffers
    sides: CutBuffers
    subsets: SubsetBuffers


def create_workspace(
    builder: TreeBuilder, budget: GrowBudget, sorted_cases: SortedCases, only_attribute: int | None = None
) -> Workspace:
    """If `only_attribute` is given, it alone is scored, and its cuts are written to `sides.cut_log`."""
    arrays, class_count, attribute_count = builder.arrays, builder.arrays.class_count, len(builder.arrays.columns)
    case_count, value_count = sorted_cases.end - sorted_cases.start, int(arrays.columns["value_count"].max(initial=1))
    add_work(case_count * (attribute_count if only_attribute is None else 1))
    subsets = allocate_subset_buffers(arrays, builder.settings, case_count, only_attribute)
    cut_log = np.zeros(0 if only_attribute is None else max(case_count, value_count, len(subsets.step_log)), CUT)
    labels, lists = np.empty(case_count, np.uint32), np.empty((2, case_count), ENTRY)
    table_cells = np.empty((int((arrays.columns["value_count"] + 1).sum()), class_count))
    return Workspace(
        builder,
        budget,
        sorted_cases.cases,
        sorted_cases.lists,
        allocate_partition(arrays, len(sorted_cases.cases) if arrays.has_missing else case_count),
        attributes=np.array(range(attribute_count) if only_attribute is None else [only_attribute], np.int32),
        scores=np.zeros(attribute_count, SCORE),
        scratch=Scratch(labels, np.empty(class_count, np.int32), np.empty(class_count), lists[0], lists[1]),
        table=TableBuffers(table_cells, np.empty(value_count), np.empty(class_count), cut_log),
        sides=CutBuffers(
            np.empty(class_count), np.empty(class_count), np.empty(class_count), np.empty(class_count), cut_log
        ),
        subsets=subsets,
    )


@inlined
def log_cut(entry: Record, left_weight: float, right_weight: float, is_admissible: bool) -> None:
    entry.left_weight, entry.right_weight = left_weight, right_weight
    entry.is_admissible = is_admissible


@inlined
def renumber_classes(node: PendingNode, workspace: Workspace) -> int:
    """Number the classes present at `node` from 0, so that scoring skips the others. Returns their count."""
    scratch, class_weights, class_count = workspace.scratch, workspace.builder.nodes.class_weights[node.id], 0
    for label in range(len(class_weights)):
        if class_weights[label] > 0:
            scratch.label_of_class[label] = class_count
            scratch.class_weights[class_count] = class_weights[label]
            class_count += 1
    cases, y = workspace.cases[node.start : node.end], workspace.builder.arrays.y
    for i in range(len(cases)):
        scratch.labels[i] = scratch.label_of_class[to_unsigned(y[cases[i].row])]
    return class_count


@inlined
def is_exhausted(node: PendingNode, attribute: int) -> bool:
    """Whether an ancestor has a multiway test on `attribute`, which is then constant at `node` and not scored."""
    return attribute < _MASK_BITS and (node.flags >> attribute) & 1 == 1


@inlined
def mark_exhausted(node: PendingNode, attribute: int) -> int:
    return node.flags | (1 << to_int64(attribute)) if attribute < _MASK_BITS else node.flags

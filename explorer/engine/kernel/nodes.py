"""The tree representation for compiled code: three arrays indexed by node id, and the nominal tests' value maps."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from explorer.data.dataset import Floats, Ints
from explorer.engine.enums import SplitKind
from explorer.engine.kernel.compiled import compiled, compiled_helper, inlined
from explorer.engine.kernel.records import define_record
from explorer.engine.kernel.training_arrays import CompiledSettings, Records, TrainingArrays, find_argmax

# The test at a node. Its children have consecutive ids, starting at `first_child`.
# `midpoint` and `map_code` are two names for one field (a NumPy field title), since a wider record, or a lookup for
# every map, measurably slows prediction. A numeric test's `midpoint` is its threshold before it was moved to a training
# value. A nominal test's `map_code` encodes its ValueMap:
#   NaN          one branch per value
#   index >= 0   the value with that index against the rest
#   -1 - start   any other map: `branch_maps[start:]` has the branch of each value, then `has_catch_all`
TEST = define_record(
    [
        ("threshold", np.float64),  # NaN for a nominal test
        (("map_code", "midpoint"), np.float64),
        ("attribute", np.int32),
        ("first_child", np.int32),
        ("branch_count", np.int32),
        ("origin", np.int32),  # the node where the test was grown; differs after subtree raising
        ("kind", np.int8),
        ("stop_reason", np.int8),
        ("has_missing_branch", np.bool_),  # the last branch is "= ?"
        ("is_forced", np.bool_),
        ("is_tied", np.bool_),
    ],
    align=True,
)

# Weighted counts of the cases that reach a node.
NODE_COUNTS = define_record(
    [
        ("weight", np.float64),
        ("errors", np.float64),  # as a leaf
        ("share", np.float64),  # of the parent's known weight
        ("missing_weight", np.float64),
        ("dropped_weight", np.float64),  # not routed to any child
        ("dropped_errors", np.float64),
        ("label", np.int32),
        ("default_branch", np.int32),
    ],
    align=True,
)


class NodeArrays(NamedTuple):
    tests: Records
    counts: Records
    class_weights: Floats  # [node, class]
    branch_maps: Ints

    def select(self, ids: slice) -> NodeArrays:
        return NodeArrays(self.tests[ids], self.counts[ids], self.class_weights[ids], self.branch_maps)


class TreeBuilder(NamedTuple):
    """A tree under construction, with its training data and settings."""

    nodes: NodeArrays
    arrays: TrainingArrays
    settings: CompiledSettings


def allocate_nodes(node_count: int, class_count: int, map_size: int = 0) -> NodeArrays:
    """`class_weights` is uninitialized: `count_classes` always writes a node's row before it is read."""
    tests, counts = np.zeros(node_count, TEST), np.zeros(node_count, NODE_COUNTS)
    return NodeArrays(tests, counts, np.empty((node_count, class_count)), np.empty(map_size, np.int32))


def reset_counts(nodes: NodeArrays) -> NodeArrays:
    """Return nodes that share the tests of `nodes` and have new, zeroed counts."""
    counts = np.zeros(len(nodes.tests), NODE_COUNTS)
    return nodes._replace(counts=counts, class_weights=np.zeros_like(nodes.class_weights))


def concatenate_records(arrays: Sequence[Records]) -> Records:
    """Concatenate as raw bytes, since NumPy copies records field by field."""
    return np.concatenate([array.view(np.uint8) for array in arrays]).view(arrays[0].dtype)


def copy_nodes(*parts: NodeArrays) -> NodeArrays:
    """Concatenate `parts` into new arrays."""
    return NodeArrays(*map(concatenate_records, zip(*parts, strict=True)))


def graft_subtrees(nodes: NodeArrays, subtrees: dict[int, NodeArrays]) -> NodeArrays:
    """Return a copy of `nodes` in which each subtree's root replaces its key, and its other nodes are appended."""
    result = copy_nodes(nodes, *(subtree.select(slice(1, None)) for subtree in subtrees.values()))
    end, map_end = len(nodes.tests), len(nodes.branch_maps)
    for node, subtree in subtrees.items():
        added = slice(end, end + len(subtree.tests) - 1)
        result.tests[node], result.counts[node] = subtree.tests[0], subtree.counts[0]
        result.tests["origin"][node], result.counts["share"][node] = node, nodes.counts["share"][node]
        result.tests["first_child"][node] += end - 1
        result.tests["first_child"][added] += end - 1
        result.tests["origin"][added] += end - 1
        if len(subtree.branch_maps):
            has_stored_map = (subtree.tests["kind"] == SplitKind.NOMINAL) & (subtree.tests["map_code"] < 0)
            result.tests["map_code"][np.r_[node, added][has_stored_map]] -= map_end
        end, map_end = added.stop, map_end + len(subtree.branch_maps)
    return result


@compiled_helper
def count_classes(nodes: NodeArrays, node: int, y: Ints, cases: Records, tolerance: float) -> None:
    """Set the class weights and the counts of `node` from `cases`."""
    class_weights = nodes.class_weights[node]
    for label in range(len(class_weights)):
        class_weights[label] = 0.0
    for i in range(len(cases)):
        class_weights[y[cases[i].row]] += cases[i].weight
    update_leaf_counts(nodes, node, tolerance)


@inlined
def update_leaf_counts(nodes: NodeArrays, node: int, tolerance: float) -> None:
    """Set the weight, majority label and errors of `node` from its class weights."""
    class_weights, weight = nodes.class_weights[node], 0.0
    for label in range(len(class_weights)):
        weight += class_weights[label]
    counts = nodes.counts[node]
    counts.weight = weight
    counts.label = find_argmax(class_weights, tolerance)
    counts.errors = weight - class_weights[counts.label]


@compiled
def traverse_depth_first(tests: Records, order: Ints, parent: Ints, depth: Ints, size: Ints, stack: Ints) -> int:
    """Fill `order` depth first, and each node's `parent`, `depth` and subtree `size`. Returns the node count."""
    count, stack_size = 0, 1
    stack[0] = 0
    while stack_size:
        stack_size -= 1
        node = stack[stack_size]
        order[count] = node
        count += 1
        for branch in range(tests[node].branch_count):
            child = tests[node].first_child + tests[node].branch_count - 1 - branch
            parent[child], depth[child] = node, depth[node] + 1
            stack[stack_size] = child
            stack_size += 1
    for step in range(count):
        node = order[count - 1 - step]
        size[node] += 1
        if node:
            size[parent[node]] += size[node]
    return count

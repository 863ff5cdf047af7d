"""Routing cases through a test. Growing, pruning, prediction and inspection all use these functions."""

import math
from typing import NamedTuple

import numpy as np

from explorer.data.dataset import Floats, Ints
from explorer.engine.enums import SplitKind
from explorer.engine.kernel.compiled import compiled, compiled_helper, inlined, to_int64, to_unsigned
from explorer.engine.kernel.nodes import NodeArrays, TreeBuilder, count_classes
from explorer.engine.kernel.records import define_record
from explorer.engine.kernel.training_arrays import (
    CASE,
    FRACTIONAL,
    IMPUTE,
    Record,
    Records,
    TrainingArrays,
    find_argmax,
)

MISSING = -1
MEAN_TOLERANCE = 1e-12  # relative rounding error allowed in a computed mean

# A case's branch (or MISSING), and its offset among the cases with the same branch.
DESTINATION = define_record([("branch", np.int32), ("offset", np.int32)])
# A branch's range in `Partition.cases`: the cases with a known value, then those with a missing value.
SPAN = define_record(
    [
        ("start", np.int64),
        ("known_count", np.int64),
        ("end", np.int64),
        ("cursor", np.int64),
        ("known_weight", np.float64),
        ("fraction", np.float64),
    ]
)


class Partition(NamedTuple):
    """Buffers for partitioning a node's cases. Each array may be longer than needed."""

    cases: Records
    spans: Records
    destinations: Records
    value_weights: Floats  # for finding the mode


def allocate_partition(arrays: TrainingArrays, case_count: int) -> Partition:
    value_count = int(arrays.columns["value_count"].max(initial=2))
    cases, destinations = np.empty(case_count, CASE), np.empty(case_count, DESTINATION)
    return Partition(cases, np.empty(value_count + 1, SPAN), destinations, np.empty(value_count))


@inlined
def _select_branch(kind: int, threshold: float, map_code: float, branch_maps: Ints, value: float) -> int:
    """Return the branch of `value`, or MISSING. `map_code` is described at `TEST` in kernel/nodes.py."""
    if math.isnan(value):
        return MISSING
    if kind == SplitKind.NUMERIC:
        return 1 if value > threshold else 0
    if map_code >= 0:
        return 1 if value != map_code else 0
    return int(value) if math.isnan(map_code) else to_int64(branch_maps[to_unsigned(value - 1 - map_code)])


@inlined
def find_branch(test: Record, branch_maps: Ints, value: float) -> int:
    return _select_branch(test.kind, test.threshold, test.map_code, branch_maps, value)


@compiled
def _fill_branches(kind: int, threshold: float, branch_by_value: Ints, values: Floats, branches: Ints) -> None:
    for i in range(len(values)):  # map code -1: the map starts at index 0 of `branch_by_value`
        branches[i] = _select_branch(kind, threshold, -1.0, branch_by_value, values[i])


def find_branches(kind: SplitKind, threshold: float, branch_by_value: Ints, values: Floats) -> Ints:
    branches = np.empty(len(values), np.int32)
    _fill_branches(int(kind), float(threshold), branch_by_value, np.array(values, float), branches)
    return branches


@inlined
def get_missing_fraction(nodes: NodeArrays, node: int, branch: int, strategy: int) -> float:
    """Return the fraction of a case with a missing value that goes to `branch`."""
    test = nodes.tests[node]
    if test.has_missing_branch:
        return 1.0 if branch == test.branch_count - 1 else 0.0
    if strategy == FRACTIONAL:  # C4.5's fractional weights: the branch's share of the cases whose value is known
        share: float = nodes.counts[test.first_child + branch].share
        return share
    return 1.0 if strategy == IMPUTE and branch == nodes.counts[node].default_branch else 0.0


@compiled_helper
def compute_mean(column: Floats, cases: Records) -> float:
    total, magnitude, known_weight = 0.0, 0.0, 0.0
    for i in range(len(cases)):
        value, weight = column[cases[i].row], cases[i].weight
        if not math.isnan(value):
            total += value * weight
            magnitude += abs(value) * weight
            known_weight += weight
    return total / known_weight if abs(total) > MEAN_TOLERANCE * magnitude else 0.0


@compiled_helper
def _find_default_branch(
    test: Record, branch_maps: Ints, column: Floats, cases: Records, value_weights: Floats, tolerance: float
) -> int:
    """Return the branch of the mean (numeric attribute) or the mode (nominal attribute)."""
    if test.kind == SplitKind.NUMERIC:
        mean = compute_mean(column, cases)
        return _select_branch(test.kind, test.midpoint + MEAN_TOLERANCE * abs(mean), math.nan, branch_maps, mean)
    for value in range(len(value_weights)):
        value_weights[value] = 0.0
    for i in range(len(cases)):
        if not math.isnan(column[cases[i].row]):
            value_weights[to_unsigned(column[cases[i].row])] += cases[i].weight
    return find_branch(test, branch_maps, float(find_argmax(value_weights, tolerance)))


@compiled_helper
def partition_cases(cases: Records, node: int, builder: TreeBuilder, partition: Partition) -> int:
    """Partition `cases` among the children of `node`, and update each child's counts.

    Returns the children's total case count. If that exceeds `len(partition.cases)`, the partition is left incomplete.
    """
    nodes, arrays, settings = builder
    test, counts, branch_maps, tolerance = nodes.tests[node], nodes.counts[node], nodes.branch_maps, settings.tolerance
    column, spans, destinations = arrays.x[test.attribute], partition.spans[: test.branch_count], partition.destinations
    missing_count, counts.missing_weight = _assign_branches(test, branch_maps, column, cases, destinations, spans)
    _compute_shares(test, spans, nodes.counts, tolerance)
    if settings.needs_default_branch:
        value_weights = partition.value_weights
        counts.default_branch = _find_default_branch(test, branch_maps, column, cases, value_weights, tolerance)

    end = 0
    for branch in range(len(spans)):
        span, fraction = spans[branch], get_missing_fraction(nodes, node, branch, settings.missing_strategy)
        span.fraction = fraction if fraction > tolerance else 0.0  # J48 treats a negligible fraction as zero
        span.start = end
        end += span.known_count + (missing_count if span.fraction else 0)
        span.end = end
    if end <= len(partition.cases):
        _scatter_cases(cases, spans, partition, counts, arrays.y)
        for branch in range(len(spans)):
            child_cases = partition.cases[spans[branch].start : spans[branch].end]
            count_classes(nodes, test.first_child + branch, arrays.y, child_cases, tolerance)
    return end


@inlined
def _assign_branches(
    test: Record, branch_maps: Ints, column: Floats, cases: Records, destinations: Records, spans: Records
) -> tuple[int, float]:
    """Write each case's destination. Returns the count and the weight of the cases with a missing value."""
    missing_count, missing_weight = 0, 0.0
    for branch in range(len(spans)):
        spans[branch].known_count, spans[branch].known_weight = 0, 0.0
    for i in range(len(cases)):
        branch = destinations[i].branch = find_branch(test, branch_maps, column[cases[i].row])
        if branch == MISSING:
            destinations[i].offset = missing_count
            missing_count += 1
            missing_weight += cases[i].weight
        else:
            span = spans[to_unsigned(branch)]
            destinations[i].offset = span.known_count
            span.known_count += 1
            span.known_weight += cases[i].weight
    return missing_count, missing_weight


@inlined
def _compute_shares(test: Record, spans: Records, counts: Records, tolerance: float) -> None:
    """Set each child's `share`: its fraction of the weight with a known value."""
    known_weight, branch_count = 0.0, len(spans) - test.has_missing_branch
    for branch in range(len(spans)):
        known_weight += spans[branch].known_weight
        counts[test.first_child + branch].share = 0.0
    for branch in range(branch_count):  # with no known weight at all, J48 shares equally
        share = spans[branch].known_weight / known_weight if known_weight >= tolerance else 1 / branch_count
        counts[test.first_child + branch].share = share


@inlined
def _scatter_cases(cases: Records, spans: Records, partition: Partition, node_counts: Record, y: Ints) -> None:
    """Copy `cases` to their branches. One with a missing value goes to each, with its weight times `fraction`."""
    node_counts.dropped_weight, node_counts.dropped_errors = 0.0, 0.0
    for i in range(len(cases)):
        row, weight, destination = cases[i].row, cases[i].weight, partition.destinations[i]
        if destination.branch != MISSING:
            case = partition.cases[to_unsigned(spans[to_unsigned(destination.branch)].start + destination.offset)]
            case.row, case.weight = row, weight
            continue
        is_dropped = True
        for branch in range(len(spans)):
            if spans[branch].fraction:
                fractional_case = partition.cases[spans[branch].start + spans[branch].known_count + destination.offset]
                fractional_case.row, fractional_case.weight = row, weight * spans[branch].fraction
                is_dropped = False
        if is_dropped:
            node_counts.dropped_weight += weight
            node_counts.dropped_errors += weight if y[row] != node_counts.label else 0.0


@compiled
def _route_cases(cases: Records, node: int, builder: TreeBuilder, partition: Partition) -> int:
    count_classes(builder.nodes, node, builder.arrays.y, cases, builder.settings.tolerance)
    return partition_cases(cases, node, builder, partition) if builder.nodes.tests[node].branch_count else 0


def route_cases(cases: Records, node: int, builder: TreeBuilder) -> Partition:
    """Update the counts of `node` from `cases` and, if it has a test, partition them."""
    partition = allocate_partition(builder.arrays, len(cases))
    while (case_count := _route_cases(cases, int(node), builder, partition)) > len(partition.cases):
        partition = partition._replace(cases=np.empty(case_count, CASE))
    return partition._replace(spans=partition.spans[: builder.nodes.tests["branch_count"][node]])

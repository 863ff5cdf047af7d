"""Each test's default branch, which growing records only if the settings impute missing values."""

import numpy as np

from explorer.data.dataset import Ints
from explorer.engine.kernel.compiled import compiled, to_int64
from explorer.engine.kernel.nodes import TreeBuilder, reset_counts
from explorer.engine.kernel.training_arrays import CASE, Records, compile_settings, copy_cases, create_root_cases
from explorer.engine.route import Partition, allocate_partition, partition_cases
from explorer.engine.tree import Tree


def find_default_branches(tree: Tree) -> Ints:
    """Return, for each inner node, the branch that the mean or the mode takes."""
    settings = compile_settings(tree.settings)
    if settings.needs_default_branch or not tree.has_rows:
        return tree.nodes.counts["default_branch"]
    builder = TreeBuilder(reset_counts(tree.nodes), tree.arrays, settings._replace(needs_default_branch=True))
    cases = create_root_cases(tree.data)
    capacity = 2 * len(cases)
    while True:
        buffer, starts, ends = np.empty(capacity, CASE), *np.zeros((2, tree.capacity), np.int32)
        buffer[: len(cases)], ends[0] = cases, len(cases)
        if _partition_all(tree.inner_nodes, builder, allocate_partition(tree.arrays, capacity), buffer, starts, ends):
            return builder.nodes.counts["default_branch"]
        capacity *= 2  # cases with missing values are copied to several branches


@compiled
def _partition_all(
    order: Ints, builder: TreeBuilder, partition: Partition, buffer: Records, starts: Ints, ends: Ints
) -> bool:
    """Route the cases through the tree, depth first. Returns False if `buffer` is too small."""
    for node in order:
        test, offset = builder.nodes.tests[node], to_int64(starts[node])
        if offset + partition_cases(buffer[offset : ends[node]], to_int64(node), builder, partition) > len(buffer):
            return False
        # The first branch is written last, so that a node's children overwrite only cases already processed.
        for branch in range(test.branch_count - 1, -1, -1):
            cases = partition.cases[partition.spans[branch].start : partition.spans[branch].end]
            copy_cases(cases, buffer[offset:])
            starts[test.first_child + branch], ends[test.first_child + branch] = offset, offset + len(cases)
            offset += len(cases)
    return True

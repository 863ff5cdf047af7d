"""Splitting a node: partitioning its cases and sorted lists among its children.

The children overwrite their parent's range in the shared arrays. Nothing after it is in use, so they may exceed it.
"""

import math

from explorer.engine.enums import SplitKind
from explorer.engine.kernel.budget import Overrun, reserve_children
from explorer.engine.kernel.compiled import inlined
from explorer.engine.kernel.node_stack import PendingNode
from explorer.engine.kernel.sorted_lists import partition_sorted_list
from explorer.engine.kernel.training_arrays import copy_cases
from explorer.engine.kernel.workspace import Workspace, mark_exhausted
from explorer.engine.route import partition_cases


@inlined
def split_node(node: PendingNode, workspace: Workspace) -> int:
    """Return the branch count, or 0 if the split exceeds the budget, which ends growing."""
    if not reserve_children(node, workspace):
        return 0
    test, partition = workspace.builder.nodes.tests[node.id], workspace.partition
    case_count = partition_cases(workspace.cases[node.start : node.end], node.id, workspace.builder, partition)
    if node.start + case_count > len(workspace.cases):
        workspace.budget.usage[0].overrun = Overrun.CAPACITY
        return 0
    copy_cases(partition.cases[:case_count], workspace.cases[node.start :])
    spans, destinations = partition.spans[: test.branch_count], partition.destinations[: node.end - node.start]
    for list_index in range(len(workspace.sorted_lists)):
        entries = workspace.sorted_lists[list_index][node.start :]
        partition_sorted_list(entries, spans, destinations, workspace.scratch.partition_buffer)
    return len(spans)


@inlined
def get_child(node: PendingNode, branch: int, workspace: Workspace) -> PendingNode:
    test, span = workspace.builder.nodes.tests[node.id], workspace.partition.spans[branch]
    has_branch_per_value = test.kind == SplitKind.NOMINAL and math.isnan(test.map_code)
    exhausted_mask = mark_exhausted(node, test.attribute) if has_branch_per_value else node.flags
    start, end = node.start + span.start, node.start + span.end
    return PendingNode(test.first_child + branch, node.depth + 1, start, end, 0, exhausted_mask)

"""Runs error-based pruning: allocates its buffers, evaluates subtree raising, and prunes large subtrees in parallel."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from explorer.data.dataset import Floats
from explorer.engine.inspect.node_cases import compute_case_records
from explorer.engine.kernel.budget import MAX_JOB_DEPTH
from explorer.engine.kernel.compiled import inlined, to_int64, to_unsigned
from explorer.engine.kernel.grow_scheduler import JOB_WEIGHT_RANGE
from explorer.engine.kernel.node_stack import NodeStack, PendingNode, create_stack, push_node
from explorer.engine.kernel.nodes import (
    NodeArrays,
    TreeBuilder,
    concatenate_records,
    copy_nodes,
    count_classes,
    reset_counts,
    update_leaf_counts,
)
from explorer.engine.kernel.records import define_record
from explorer.engine.kernel.training_arrays import CASE, Record, Records, compile_settings, copy_cases
from explorer.engine.prune.estimate import Confidence, compute_confidence
from explorer.engine.prune.result import DECISION, Decisions, PruningContext
from explorer.engine.route import Partition, allocate_partition, find_branch, partition_cases
from explorer.engine.tree import Tree
from explorer.threads import map_in_parallel, should_parallelize

_TOTAL = define_record([("estimate", np.float64), ("errors", np.float64), ("leaf_count", np.float64)])
_DELEGATED = -1  # placeholder action, replaced by the decisions of another job
PRE_ORDER, POST_ORDER = 0, 1  # values of `PendingNode.flags`
_REROUTED_CASE = define_record([("row", np.uint32), ("node", np.uint32), ("weight", np.float64)])
_JOB = define_record([("decision_count", np.int64), ("has_overflowed", np.bool_)], align=True)


class PruningWorkspace(NamedTuple):
    """Buffers for one pruning job. Jobs share the per-node arrays, since their subtrees are disjoint."""

    builder: TreeBuilder
    trial_builder: TreeBuilder  # the same tests, with the counts that a raised branch would have
    confidence: Confidence
    raising: bool
    totals: Records  # one _TOTAL per pruned subtree
    is_done: NDArray[np.bool_]  # pruned by another job
    is_reached: NDArray[np.bool_]  # by a rerouted case, in the current raising trial
    progress: Records
    # Not shared between jobs:
    job: Records  # one _JOB
    decisions: Records
    cases: Records  # of all pending nodes
    partition: Partition
    trial_cases: Records
    rerouted: Records
    trial_total: Records
    trial_stack: NodeStack


Pruner = Callable[[PendingNode, NodeStack, PruningWorkspace], None]


def prune_in_parallel(prune_subtree: Pruner, tree: Tree, context: PruningContext) -> tuple[Tree, Decisions]:
    """Prune large subtrees in parallel, then the top of `tree`. The decisions are in single-threaded order."""
    buffer_scale = 1  # the number of raises and fractional cases is not known in advance
    while (result := _try_prune(prune_subtree, tree, context, buffer_scale)) is None:
        buffer_scale *= 4
    return result


def _try_prune(
    prune_subtree: Pruner, tree: Tree, context: PruningContext, buffer_scale: int
) -> tuple[Tree, Decisions] | None:
    builder = TreeBuilder(copy_nodes(tree.nodes), tree.arrays, compile_settings(tree.settings))
    trial_builder = builder._replace(nodes=reset_counts(builder.nodes))
    totals, (is_done, is_reached) = np.empty(tree.capacity, _TOTAL), np.zeros((2, tree.capacity), np.bool_)
    job_roots = _select_job_roots(tree)
    cases_by_root = compute_case_records(tree, [0, *job_roots])

    def run_job(root: int) -> Records | None:
        size, case_count = int(tree.size[root]), len(cases_by_root[root])
        cases = np.empty(case_count * (16 * buffer_scale if tree.arrays.has_missing else 1), CASE)
        cases[:case_count].view(np.uint8)[:] = cases_by_root[root].view(np.uint8)
        workspace = PruningWorkspace(
            builder,
            trial_builder,
            compute_confidence(context.settings),
            context.settings.raising,
            totals,
            is_done,
            is_reached,
            context.progress.record,
            job=np.zeros(1, _JOB),
            decisions=np.empty(2 * buffer_scale * size, DECISION),
            cases=cases,
            partition=allocate_partition(tree.arrays, len(cases)),
            trial_cases=np.empty(len(cases), CASE),
            rerouted=np.empty(case_count, _REROUTED_CASE),
            trial_total=np.zeros(1, _TOTAL),
            trial_stack=create_stack(size),
        )
        prune_subtree(PendingNode(root, 0, 0, case_count, case_count, PRE_ORDER), create_stack(size), workspace)
        context.progress.raise_if_cancelled()
        return None if workspace.job["has_overflowed"][0] else workspace.decisions[: workspace.job["decision_count"][0]]

    job_results = zip(job_roots, map_in_parallel(run_job, job_roots), strict=True)
    job_decisions = {root: records for root, records in job_results if records is not None}
    is_done[job_roots] = True
    if len(job_decisions) < len(job_roots) or (top_decisions := run_job(0)) is None:
        return None
    first, *segments = np.split(top_decisions, np.flatnonzero(top_decisions["action"] == _DELEGATED))
    parts = [first, *(part for segment in segments for part in (job_decisions[int(segment["node"][0])], segment[1:]))]
    return tree.replace_nodes(builder.nodes), Decisions(concatenate_records(parts))


def _select_job_roots(tree: Tree) -> list[int]:
    if not should_parallelize(len(tree.data)):
        return []
    min_weight, max_weight = (fraction * tree.weight[0] for fraction in JOB_WEIGHT_RANGE)
    nodes = tree.inner_nodes
    weights, parent_weights = tree.weight[nodes], tree.weight[tree.parent[nodes]]
    roots = nodes[(min_weight < weights) & (weights < max_weight) & (parent_weights >= max_weight)]
    return sorted(roots[tree.depth[roots] <= MAX_JOB_DEPTH].tolist(), key=lambda node: -tree.size[node])


@inlined
def can_continue(workspace: PruningWorkspace) -> bool:
    return not workspace.job[0].has_overflowed and not workspace.progress[0].is_cancelled


@inlined
def append_decision(node: int, workspace: PruningWorkspace) -> Record:
    job = workspace.job[0]
    decision = workspace.decisions[job.decision_count]
    job.decision_count += 1
    job.has_overflowed = job.decision_count == len(workspace.decisions)
    decision.node = node
    decision.branch_errors, decision.leaf_penalty = 0.0, 0.0
    return decision


@inlined
def skip_if_delegated(node: int, workspace: PruningWorkspace) -> bool:
    """Return True, once, if another job pruned `node`. After a raise above it, it has to be pruned again."""
    if not workspace.is_done[node]:
        return False
    workspace.is_done[node] = False
    append_decision(node, workspace).action = _DELEGATED
    return True


@inlined
def replace_flags(node: PendingNode, flags: int) -> PendingNode:
    return PendingNode(node.id, node.depth, node.start, node.end, node.free_start, flags)


@inlined
def expand_node(node: PendingNode, stack: NodeStack, workspace: PruningWorkspace) -> None:
    """Partition the cases of `node`, then push it for its post-order visit, followed by its children."""
    test, partition = workspace.builder.nodes.tests[node.id], workspace.partition
    count = partition_cases(workspace.cases[node.start : node.end], node.id, workspace.builder, partition)
    # Without missing values the children's cases are a permutation of the parent's, and can overwrite them.
    start = node.free_start if workspace.builder.nodes.counts[node.id].missing_weight else node.start
    if start + count > len(workspace.cases):
        workspace.job[0].has_overflowed = True
        return
    copy_cases(partition.cases[:count], workspace.cases[start:])
    push_node(stack, replace_flags(node, POST_ORDER))
    free_start = start + count if start == node.free_start else node.free_start
    for branch in range(test.branch_count - 1, -1, -1):
        child, span = test.first_child + branch, partition.spans[branch]
        push_node(stack, PendingNode(child, 0, start + span.start, start + span.end, free_start, PRE_ORDER))


@inlined
def start_raising_trial(decision: Record, node: PendingNode, workspace: PruningWorkspace) -> None:
    """Route all cases of `node` to its largest child, and push the nodes to estimate onto `trial_stack`."""
    nodes, arrays, settings = workspace.trial_builder
    total, cases = workspace.trial_total[0], workspace.cases[node.start : node.end]
    total.estimate, total.errors = 0.0, 0.0
    if arrays.has_missing:
        copy_cases(cases, workspace.trial_cases)
        count_classes(nodes, to_int64(decision.largest_child), arrays.y, cases, settings.tolerance)
        push_node(workspace.trial_stack, PendingNode(to_int64(decision.largest_child), 0, 0, len(cases), 0, 0))
    else:
        _reroute_other_branches(decision, cases, workspace)


@inlined
def _reroute_other_branches(decision: Record, cases: Records, workspace: PruningWorkspace) -> None:
    """Fast path without missing values: route only the other branches' cases, each directly to its leaf."""
    (nodes, arrays, settings), total, stack = workspace.trial_builder, workspace.trial_total[0], workspace.trial_stack
    branch_total = workspace.totals[decision.largest_child]
    total.estimate, total.errors = branch_total.estimate, branch_total.errors
    rerouted, count = workspace.rerouted, 0
    for i in range(len(cases)):
        case = rerouted[count]
        case.row, case.weight, case.node = cases[i].row, cases[i].weight, decision.largest_child
        count += _find_child(nodes, decision.node, arrays.x, case.row) != decision.largest_child
    while count:
        for i in range(count):  # one level at a time, so that memory reads overlap
            rerouted[i].node = _find_child(nodes, rerouted[i].node, arrays.x, rerouted[i].row)
        active_count = 0
        for i in range(count):
            if nodes.tests[rerouted[i].node].branch_count:
                rerouted[active_count] = rerouted[i]
                active_count += 1
            else:
                _add_to_leaf(rerouted[i], workspace)
        count = active_count
    for stack_index in range(stack.size[0]):  # the caller re-estimates these leaves
        leaf = stack.nodes[stack_index, 0]
        workspace.is_reached[leaf] = False
        update_leaf_counts(nodes, leaf, settings.tolerance)
        total.estimate -= workspace.totals[leaf].estimate
        total.errors -= workspace.totals[leaf].errors


@inlined
def _add_to_leaf(case: Record, workspace: PruningWorkspace) -> None:
    leaf, class_weights = to_int64(case.node), workspace.trial_builder.nodes.class_weights[case.node]
    if not workspace.is_reached[case.node]:
        workspace.is_reached[case.node] = True
        push_node(workspace.trial_stack, PendingNode(leaf, 0, 0, 0, 0, 0))
        for label in range(len(class_weights)):
            class_weights[label] = workspace.builder.nodes.class_weights[leaf, label]
    class_weights[to_unsigned(workspace.trial_builder.arrays.y[case.row])] += case.weight


@inlined
def _find_child(nodes: NodeArrays, node: int, x: Floats, row: int) -> int:
    test = nodes.tests[node]
    child: int = test.first_child + find_branch(test, nodes.branch_maps, x[to_unsigned(test.attribute), row])
    return child


@inlined
def expand_trial_node(node: PendingNode, workspace: PruningWorkspace) -> None:
    """Partition the trial cases of `node` in place, and push its non-empty children onto `trial_stack`."""
    test, partition = workspace.trial_builder.nodes.tests[node.id], workspace.partition
    count = partition_cases(workspace.trial_cases[node.start : node.end], node.id, workspace.trial_builder, partition)
    if node.start + count > len(workspace.trial_cases):
        workspace.job[0].has_overflowed = True
        return
    copy_cases(partition.cases[:count], workspace.trial_cases[node.start :])
    for branch in range(test.branch_count):
        span = partition.spans[branch]
        if span.end > span.start:
            child = PendingNode(test.first_child + branch, 0, node.start + span.start, node.start + span.end, 0, 0)
            push_node(workspace.trial_stack, child)

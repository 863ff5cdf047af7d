"""Error-based pruning with subtree raising, the method of C4.5.

Bottom-up, each subtree is compared with a leaf and with its largest branch. The simplest of the three is chosen, unless
its estimated errors (see estimate.py) are higher by more than MARGIN.
"""

import math

from explorer.engine.kernel.compiled import compiled, inlined, to_int64
from explorer.engine.kernel.node_stack import NodeStack, PendingNode, has_nodes, pop_node, push_node
from explorer.engine.kernel.nodes import NodeArrays
from explorer.engine.kernel.prune_scheduler import (
    PRE_ORDER,
    PruningWorkspace,
    append_decision,
    can_continue,
    expand_node,
    expand_trial_node,
    prune_in_parallel,
    replace_flags,
    skip_if_delegated,
    start_raising_trial,
)
from explorer.engine.kernel.training_arrays import Record
from explorer.engine.prune.estimate import Confidence, estimate_errors
from explorer.engine.prune.methods import EBP
from explorer.engine.prune.result import PruningAction, PruningContext, PruningResult, make_leaf
from explorer.engine.tree import Tree

MARGIN = EBP.margin  # C4.5 prefers the simpler tree even if its estimate is worse by this much


def prune(tree: Tree, context: PruningContext) -> PruningResult:
    return PruningResult(EBP, tree, *prune_in_parallel(_prune_subtree, tree, context))


@inlined
def _choose_action(decision: Record, tolerance: float) -> PruningAction:
    """Choose the simplest of leaf, branch and subtree whose estimate is not worse by more than MARGIN (0.1)."""
    margin = MARGIN + tolerance
    if decision.leaf_cost - decision.subtree_cost < margin and decision.leaf_cost - decision.branch_cost < margin:
        return PruningAction.PRUNE
    return PruningAction.RAISE if decision.branch_cost - decision.subtree_cost < margin else PruningAction.KEEP


@compiled
def _prune_subtree(root: PendingNode, stack: NodeStack, workspace: PruningWorkspace) -> None:
    tests = workspace.builder.nodes.tests
    push_node(stack, root)
    while has_nodes(stack) and can_continue(workspace):
        node = pop_node(stack)
        if skip_if_delegated(node.id, workspace) or not tests[node.id].branch_count:
            continue
        if node.flags == PRE_ORDER:
            expand_node(node, stack, workspace)
            continue

        decision = append_decision(node.id, workspace)
        _estimate_as_leaf_and_subtree(decision, workspace)
        if workspace.raising:
            _estimate_as_largest_branch(decision, node, workspace)
        decision.action = _choose_action(decision, workspace.builder.settings.tolerance)
        if decision.action == PruningAction.PRUNE:
            make_leaf(tests[node.id])
        elif decision.action == PruningAction.RAISE:
            tests[node.id] = tests[decision.largest_child]
            push_node(stack, replace_flags(node, PRE_ORDER))  # reroute its cases and prune it again


@inlined
def _estimate_as_leaf_and_subtree(decision: Record, workspace: PruningWorkspace) -> None:
    nodes, node = workspace.builder.nodes, to_int64(decision.node)
    test, counts, subtree = nodes.tests[node], nodes.counts[node], workspace.totals[node]
    _reset_total(subtree, nodes, node, workspace.confidence)
    for child in range(test.first_child, test.first_child + test.branch_count):
        child_total = workspace.totals[child]
        if not nodes.tests[child].branch_count:
            _reset_total(child_total, nodes, child, workspace.confidence)
        subtree.estimate += child_total.estimate
        subtree.errors += child_total.errors
        subtree.leaf_count += child_total.leaf_count

    decision.weight, decision.leaf_count = counts.weight, subtree.leaf_count
    decision.leaf_errors, decision.subtree_errors = counts.errors, subtree.errors
    decision.leaf_cost = estimate_errors(counts.weight, counts.errors, workspace.confidence)
    decision.subtree_cost = subtree.estimate
    decision.branch_cost = math.inf
    decision.largest_child = _find_largest_child(nodes, node, workspace.builder.settings.tolerance)


@inlined
def _estimate_as_largest_branch(decision: Record, node: PendingNode, workspace: PruningWorkspace) -> None:
    """Set `branch_cost` to the estimated errors if all cases of `node` were routed through its largest child."""
    if not workspace.builder.nodes.tests[decision.largest_child].branch_count:  # raising a leaf is the same as pruning
        decision.branch_cost, decision.branch_errors = decision.leaf_cost, decision.leaf_errors
        return
    trial_nodes, stack, total = workspace.trial_builder.nodes, workspace.trial_stack, workspace.trial_total[0]
    start_raising_trial(decision, node, workspace)
    while has_nodes(stack):
        trial_node = pop_node(stack)
        if trial_nodes.tests[trial_node.id].branch_count:
            expand_trial_node(trial_node, workspace)
        _add_error_estimate(total, trial_nodes, trial_node.id, workspace.confidence)
    decision.branch_cost, decision.branch_errors = total.estimate, total.errors


@inlined
def _reset_total(total: Record, nodes: NodeArrays, node: int, confidence: Confidence) -> None:
    total.estimate, total.errors, total.leaf_count = 0.0, 0.0, 0.0
    _add_error_estimate(total, nodes, node, confidence)


@inlined
def _add_error_estimate(total: Record, nodes: NodeArrays, node: int, confidence: Confidence) -> None:
    """Add the cases that stop at `node` to `total`: all of a leaf's, or those that a test drops."""
    counts, is_leaf = nodes.counts[node], nodes.tests[node].branch_count == 0
    weight = counts.weight if is_leaf else counts.dropped_weight
    errors = counts.errors if is_leaf else counts.dropped_errors
    total.estimate += estimate_errors(weight, errors, confidence)
    total.errors += errors
    total.leaf_count += weight >= confidence.tolerance


@inlined
def _find_largest_child(nodes: NodeArrays, node: int, tolerance: float) -> int:
    first_child = nodes.tests[node].first_child
    largest_child: int = first_child
    max_weight = 0.0
    for child in range(first_child, first_child + nodes.tests[node].branch_count):
        if max_weight - nodes.counts[child].weight < tolerance:  # in J48 a tie goes to the last
            largest_child, max_weight = child, nodes.counts[child].weight
    return largest_child

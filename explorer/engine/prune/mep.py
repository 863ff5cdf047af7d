"""Minimum error pruning (Niblett and Bratko): a leaf's expected error rate against its children's."""

import numpy as np

from explorer.engine.prune.methods import MEP
from explorer.engine.prune.order import list_bottom_up
from explorer.engine.prune.result import PruningAction, PruningContext, PruningResult, create_decision
from explorer.engine.tree import Tree


def compute_expected_error(weight: float, errors: float, class_count: int) -> float:
    return (errors + class_count - 1) / (weight + class_count)


def prune(tree: Tree, context: PruningContext) -> PruningResult:
    class_count, tolerance = len(tree.data.classes), tree.settings.tolerance
    weights, errors = tree.weight.tolist(), tree.errors.tolist()
    dropped_weights, dropped_errors = tree.dropped_weight.tolist(), tree.dropped_errors.tolist()
    rates = [compute_expected_error(*counts, class_count) for counts in zip(weights, errors, strict=True)]
    # Per node: its values as a leaf, replaced by its subtree's once its test is kept.
    node_errors, leaf_counts = list(errors), (~tree.is_empty).astype(float).tolist()

    decisions = []
    for node in list_bottom_up(tree):
        children, weight, leaf_cost = tree.get_children(node), weights[node], rates[node]
        dropped_rate = compute_expected_error(dropped_weights[node], dropped_errors[node], class_count)
        expected = sum(weights[child] * rates[child] for child in children) + dropped_weights[node] * dropped_rate
        subtree_cost = expected / weight if weight else leaf_cost
        subtree_errors = sum(node_errors[child] for child in children) + dropped_errors[node]
        leaf_count = sum(leaf_counts[child] for child in children) + (dropped_weights[node] > 0)
        should_prune = leaf_cost - subtree_cost < tolerance
        counts = weight, errors[node], subtree_errors, leaf_count
        decisions.append(create_decision(node, should_prune, (leaf_cost, subtree_cost), counts))
        if not should_prune:
            rates[node], node_errors[node], leaf_counts[node] = subtree_cost, subtree_errors, leaf_count
    return PruningResult.from_decisions(MEP, tree, decisions)


def compute_child_rates(pruning: PruningResult, node: int) -> list[tuple[float, float]]:
    """Return the (weight, error rate) pairs whose weighted mean is the `subtree_cost` at `node`."""
    tree, decisions, class_count = pruning.before, pruning.decisions, len(pruning.before.data.classes)
    rates = []
    for child in tree.get_children(node):
        keep_indices = np.flatnonzero((decisions.nodes == child) & (decisions.actions == PruningAction.KEEP))
        leaf_rate = compute_expected_error(tree.weight[child], tree.errors[child], class_count)
        rates.append((tree.weight[child], decisions[keep_indices[0]].subtree_cost if len(keep_indices) else leaf_rate))
    dropped_weight, dropped_errors = tree.dropped_weight[node], tree.dropped_errors[node]
    rates.append((dropped_weight, compute_expected_error(dropped_weight, dropped_errors, class_count)))
    return [(weight, rate) for weight, rate in rates if weight]

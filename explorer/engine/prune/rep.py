"""Reduced-error pruning: prune each subtree that makes no fewer validation errors than a leaf."""

from explorer.engine.prune.methods import REP
from explorer.engine.prune.order import list_bottom_up
from explorer.engine.prune.result import PruningContext, PruningResult, create_decision
from explorer.engine.prune.validation import compute_validation_counts
from explorer.engine.tree import Tree


def prune(tree: Tree, context: PruningContext) -> PruningResult:
    validation_counts = compute_validation_counts(tree, context.validation)
    weights, leaf_errors, terminal_errors = (array.tolist() for array in validation_counts)
    margin = tree.settings.tolerance * (-1 if context.settings.keep_ties else 1)
    # Per node: its values as a leaf, replaced by its subtree's once its test is kept.
    node_errors, leaf_counts = list(leaf_errors), (~tree.is_empty).astype(float).tolist()

    decisions = []
    for node in list_bottom_up(tree):
        children, leaf_cost = tree.get_children(node), leaf_errors[node]
        subtree_cost = terminal_errors[node] + sum(node_errors[child] for child in children)
        leaf_count = sum(leaf_counts[child] for child in children)
        should_prune = leaf_cost - subtree_cost < margin
        counts = weights[node], leaf_cost, subtree_cost, leaf_count
        decisions.append(create_decision(node, should_prune, (leaf_cost, subtree_cost), counts))
        if not should_prune:
            node_errors[node], leaf_counts[node] = subtree_cost, leaf_count
    return PruningResult.from_decisions(REP, tree, decisions)

"""Pruning by loss (Li Hang): minimize Σ (N·I + α) over the leaves, where I is the selected impurity."""

from dataclasses import replace

import numpy as np

from explorer.data.dataset import Floats
from explorer.engine.prune.dropped import compute_dropped_weights
from explorer.engine.prune.methods import LOSS
from explorer.engine.prune.order import list_bottom_up
from explorer.engine.prune.result import PruningContext, PruningResult, create_decision
from explorer.engine.splits.impurity import compute_impurities
from explorer.engine.tree import Tree

DEFAULT_ALPHA = 1.0


def prune(tree: Tree, context: PruningContext) -> PruningResult:
    alpha = DEFAULT_ALPHA if context.settings.alpha is None else context.settings.alpha
    weights, errors, dropped_errors = tree.weight.tolist(), tree.errors.tolist(), tree.dropped_errors.tolist()
    dropped_loss = _compute_leaf_losses(compute_dropped_weights(tree, np.arange(tree.capacity)), tree, alpha)
    has_dropped = (tree.dropped_weight > 0).tolist()
    # Per node: its values as a leaf, replaced by its subtree's once its test is kept.
    loss = _compute_leaf_losses(tree.class_weights, tree, alpha)
    node_errors, leaf_counts = list(errors), (~tree.is_empty).astype(float).tolist()

    decisions = []
    for node in list_bottom_up(tree):
        children, leaf_cost = tree.get_children(node), loss[node]
        subtree_cost = sum(loss[child] for child in children) + dropped_loss[node]
        subtree_errors = sum(node_errors[child] for child in children) + dropped_errors[node]
        leaf_count = sum(leaf_counts[child] for child in children) + has_dropped[node]
        should_prune = leaf_cost - subtree_cost < tree.settings.tolerance
        counts = weights[node], errors[node], subtree_errors, leaf_count
        decision = create_decision(node, should_prune, (leaf_cost, subtree_cost), counts)
        decisions.append(decision._replace(leaf_penalty=alpha))
        if not should_prune:
            loss[node], node_errors[node], leaf_counts[node] = subtree_cost, subtree_errors, leaf_count
    return replace(PruningResult.from_decisions(LOSS, tree, decisions), alpha=alpha)


def _compute_leaf_losses(class_weights: Floats, tree: Tree, alpha: float) -> list[float]:
    """Return N·I + `alpha` for each row of `class_weights`, or 0 for an empty leaf."""
    weights = class_weights.sum(axis=1)
    losses = weights * compute_impurities(class_weights, tree.settings.measure) + alpha
    return list(np.where(weights < tree.settings.tolerance, 0.0, losses).tolist())


def compute_leaf_class_weights(tree: Tree, node: int) -> Floats:
    """Return the class weights of each leaf that contributes to the loss of the subtree at `node`."""
    subtree = tree.get_subtree(node)
    dropped = compute_dropped_weights(tree, subtree)
    class_weights = np.where(tree.is_leaf[subtree, np.newaxis], tree.class_weights[subtree], dropped)
    return np.asarray(class_weights[class_weights.sum(axis=1) >= tree.settings.tolerance])

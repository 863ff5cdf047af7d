"""Impurity-based attribute importance."""

import numpy as np

from explorer.data.dataset import Floats
from explorer.engine.splits.impurity import compute_impurities
from explorer.engine.tree import Tree

_TOLERANCE = 1e-12  # relative to the root's weight


def compute_importances(tree: Tree) -> Floats:
    """Return each attribute's fraction of the total decrease in weight × impurity. All are 0 if there is none."""

    def compute_weighted(class_weights: Floats) -> Floats:
        return np.asarray(class_weights.sum(axis=1) * compute_impurities(class_weights, tree.settings.measure))

    children, inner_nodes = tree.order[1:], tree.inner_nodes
    parents = tree.parent[children]
    # Summed over the children, so that dropping a case with a missing value does not count as a decrease.
    routed_weights = np.zeros(tree.class_weights.shape)
    np.add.at(routed_weights, parents, tree.class_weights[children])
    impurity_after = np.bincount(parents, compute_weighted(tree.class_weights[children]), tree.capacity)
    decreases = compute_weighted(routed_weights[inner_nodes]) - impurity_after[inner_nodes]
    decreases[decreases < _TOLERANCE * tree.weight[0]] = 0
    totals = np.bincount(tree.attribute[inner_nodes], decreases, len(tree.data.attributes))
    return np.asarray(totals / (totals.sum() or 1.0))

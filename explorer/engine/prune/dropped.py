"""The cases that a test drops for a missing value. In pruning they count as one more leaf."""

import numpy as np
from numpy.typing import NDArray

from explorer.data.dataset import Floats
from explorer.engine.tree import Tree


def compute_dropped_weights(tree: Tree, nodes: NDArray[np.integer]) -> Floats:
    """Return the class weights that each of `nodes` sends to none of its children. A leaf drops nothing."""
    dropped = np.zeros((len(nodes), len(tree.data.classes)))
    for index in np.flatnonzero(~tree.is_leaf[nodes] & (tree.dropped_weight[nodes] > 0)).tolist():
        children = list(tree.get_children(nodes[index]))
        dropped[index] = tree.class_weights[nodes[index]] - tree.class_weights[children].sum(axis=0)
    return np.maximum(dropped, 0)


def count_training_errors(tree: Tree) -> float:
    """Count the misclassified training cases, without class factors. A dropped case gets its node's class."""
    if not tree.has_class_factors:
        return float(tree.count_subtree_errors()[0])
    inner_nodes = tree.inner_nodes
    dropped_errors = compute_dropped_weights(tree, inner_nodes) / tree.class_factors
    dropped_errors[np.arange(len(inner_nodes)), tree.label[inner_nodes]] = 0
    return float(tree.case_errors[tree.leaves].sum() + dropped_errors.sum())

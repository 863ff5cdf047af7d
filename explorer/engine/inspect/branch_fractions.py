"""The branch fractions that prediction uses for a missing value, for all tests of a tree."""

import numpy as np

from explorer.data.dataset import Floats, Ints
from explorer.engine.kernel.compiled import compiled
from explorer.engine.kernel.nodes import NodeArrays
from explorer.engine.kernel.training_arrays import MISSING_STRATEGIES
from explorer.engine.route import get_missing_fraction
from explorer.engine.tree import Tree


@compiled
def _fill_fractions(nodes: NodeArrays, inner_nodes: Ints, strategy: int, fractions: Floats) -> None:
    for node in inner_nodes:
        test = nodes.tests[node]
        for branch in range(test.branch_count):
            fractions[test.first_child + branch] = get_missing_fraction(nodes, node, branch, strategy)


def compute_missing_fractions(tree: Tree) -> Floats:
    """Return, for each node, the fraction that it receives of a case whose value is missing at its parent's test."""
    fractions = np.zeros(tree.capacity)
    _fill_fractions(tree.nodes, tree.inner_nodes, MISSING_STRATEGIES[tree.settings.missing_predict], fractions)
    return fractions

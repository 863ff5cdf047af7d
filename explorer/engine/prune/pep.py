"""Pessimistic error pruning (Quinlan 1987): half an error for each leaf, and one standard error."""

import math

from explorer.engine.prune.methods import PEP
from explorer.engine.prune.order import decide_top_down
from explorer.engine.prune.result import Decision, PruningContext, PruningResult, create_decision
from explorer.engine.tree import Tree

ERRORS_PER_LEAF = 0.5


def correct_errors(errors: float, leaf_count: float) -> float:
    return errors + ERRORS_PER_LEAF * leaf_count


def compute_standard_error(errors: float, weight: float) -> float:
    return math.sqrt(max(0.0, errors * (weight - errors) / weight)) if weight else 0.0


def prune(tree: Tree, context: PruningContext) -> PruningResult:
    subtree_errors, leaves = tree.count_subtree_errors(), tree.count_subtree_leaves()
    tolerance = tree.settings.tolerance

    def decide_node(node: int) -> Decision:
        weight, errors = tree.weight[node], tree.errors[node]
        leaf_cost, subtree_cost = correct_errors(errors, 1), correct_errors(subtree_errors[node], leaves[node])
        subtree_cost += compute_standard_error(subtree_cost, weight)
        counts = weight, errors, subtree_errors[node], leaves[node]
        return create_decision(node, leaf_cost - subtree_cost < tolerance, (leaf_cost, subtree_cost), counts)

    return PruningResult.from_decisions(PEP, tree, decide_top_down(tree, decide_node))

"""Validated pre-pruning: keep a test only if, by itself, it raises accuracy on the validation cases."""

from explorer.engine.prune.methods import PRE
from explorer.engine.prune.order import decide_top_down
from explorer.engine.prune.result import Decision, PruningContext, PruningResult, create_decision
from explorer.engine.prune.validation import compute_validation_counts
from explorer.engine.tree import Tree


def prune(tree: Tree, context: PruningContext) -> PruningResult:
    """A test never depends on its subtree, so pruning top-down is equivalent to stopping early."""
    weights, leaf_errors, terminal_errors = compute_validation_counts(tree, context.validation)
    margin = tree.settings.tolerance * (-1 if context.settings.split_on_ties else 1)

    def decide_node(node: int) -> Decision:
        children, leaf_cost = tree.get_children(node), leaf_errors[node]
        split_cost = terminal_errors[node] + leaf_errors[children.start : children.stop].sum()
        counts = weights[node], leaf_cost, split_cost, len(children)
        return create_decision(node, leaf_cost - split_cost < margin, (leaf_cost, split_cost), counts)

    return PruningResult.from_decisions(PRE, tree, decide_top_down(tree, decide_node))

"""The main loop of tree growing: score the attributes, choose a test, split the node, and repeat for each child."""

from explorer.engine.kernel.budget import defer_to_thread, is_within_budget
from explorer.engine.kernel.children import get_child, split_node
from explorer.engine.kernel.compiled import compiled
from explorer.engine.kernel.node_stack import NodeStack, PendingNode, has_nodes, pop_node, push_node
from explorer.engine.kernel.workspace import Workspace
from explorer.engine.splits.attribute_scores import score_attributes
from explorer.engine.splits.choose import choose_test, should_stop


@compiled
def grow_depth_first(root: PendingNode, stack: NodeStack, workspace: Workspace) -> None:
    """Grow the subtree at `root`. An explicit `stack` replaces the textbook's recursion, so depth is unlimited.

    `workspace` holds the cases and the settings, and receives the scores and the tree.
    """
    push_node(stack, root)
    while has_nodes(stack) and is_within_budget(workspace.budget):  # the budget limits tree size and running time
        node = pop_node(stack)
        if should_stop(node, workspace):  # pure, too few cases or at max_depth: a leaf
            continue
        if defer_to_thread(node, workspace):  # that thread runs this loop on the subtree
            continue
        score_attributes(node, workspace)  # the gain and gain ratio of each attribute's best test
        if not choose_test(node, workspace):  # no acceptable test: a leaf
            continue
        branch_count = split_node(node, workspace)  # a case with a missing value is divided among the branches
        for branch in range(branch_count):
            push_node(stack, get_child(node, branch, workspace))

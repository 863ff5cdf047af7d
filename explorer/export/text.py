"""A tree in the layout that Weka's J48 prints."""

from decimal import ROUND_HALF_UP, Decimal

from explorer.engine.tree import Tree


def _format_j48_weight(weight: float) -> str:
    return str(float(Decimal(weight * 100).to_integral_value(ROUND_HALF_UP) / 100))


def _format_leaf(tree: Tree, node: int) -> str:
    errors = tree.case_errors[node]
    error_text = f"/{_format_j48_weight(errors)}" if errors > tree.settings.tolerance else ""
    return f": {tree.get_class_name(node)} ({_format_j48_weight(tree.case_totals[node])}{error_text})"


def format_tree_text(tree: Tree) -> str:
    lines = []
    for node in tree.order[1:].tolist():
        leaf_text = _format_leaf(tree, node) if tree.is_leaf[node] else ""
        lines.append("|   " * (tree.depth[node] - 1) + tree.get_branch(node).ascii_text + leaf_text)
    counts = f"Number of Leaves  : \t{len(tree.leaves)}\n\nSize of the tree : \t{len(tree)}\n"
    return "\n".join(lines or [_format_leaf(tree, 0)]) + "\n\n" + counts

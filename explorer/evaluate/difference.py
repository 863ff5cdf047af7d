"""Find and describe the first node at which two trees of the same table differ."""

import numpy as np

from explorer.engine.inspect.node_cases import iterate_node_cases
from explorer.engine.tree import Branch, Tree, format_subset
from explorer.engine.value_types import Cases, SplitTest
from explorer.explain.formatting import format_path
from explorer.language import join_sentences, tr, trn

TREE_LABELS = ("A", "B")
_MAX_LISTED = 6  # groups or values in a sentence


def find_first_difference(first: Tree, second: Tree) -> tuple[int, int] | None:
    """Return the first differing node of each tree, in growing order.

    Thresholds, or subsets, that partition the cases identically count as equal.
    """
    has_subsets = first.settings.subsets or second.settings.subsets
    # The trees have the same shape up to the first difference, so the two traversals stay aligned.
    for (a, cases_a), (b, cases_b) in zip(iterate_node_cases(first), iterate_node_cases(second), strict=False):
        if _get_node_signature(first, a) != _get_node_signature(second, b):
            return a, b
        if first.is_leaf[a]:
            continue
        tests = first.get_test(a), second.get_test(b)
        if not has_subsets and tests[0].value_map != tests[1].value_map:
            return a, b
        if not (_is_routed_alike(first, cases_a, *tests) and _is_routed_alike(second, cases_b, *tests)):
            return a, b
    return None


def _get_node_signature(tree: Tree, node: int) -> tuple[object, ...]:
    """Return a leaf's class, or a test's attribute and branch count."""
    if tree.is_leaf[node]:
        return (tree.get_class_name(node),)
    test = tree.get_test(node)
    return tree.get_attribute_name(node), test.branch_count, test.has_missing_branch


def _is_routed_alike(tree: Tree, cases: Cases, test: SplitTest, other_test: SplitTest) -> bool:
    values = tree.data.x[test.attribute, cases.rows]
    return np.array_equal(test.route_values(values), other_test.route_values(values))


def describe_tree_difference(first: Tree, second: Tree, difference: tuple[int, int] | None) -> str:
    if difference is None:
        return tr("The two trees divide the cases alike and give the same classes.")
    if node := difference[0]:
        location = tr("They first differ at {path}.", path=format_path(first.get_path_branches(node)))
    else:
        location = tr("They first differ at the root.")
    descriptions = map(_describe_node, TREE_LABELS, (first, second), difference, strict=True)
    return str(join_sentences(location, *descriptions, _describe_moved_values(first, second, difference)))


def _list_groups(tree: Tree, node: int) -> list[Branch]:
    """Return the branches for known values if any of them is a subset, and otherwise none."""
    branches = [branch for branch in tree.get_child_branches(node).values() if branch.condition.value is not None]
    return branches if any(branch.condition.operator == "in" for branch in branches) else []


def _describe_moved_values(first: Tree, second: Tree, difference: tuple[int, int]) -> str | None:
    """Name the values that two groupings route differently, if their shortened texts are the same."""
    groups, other_groups = map(_list_groups, (first, second), difference, strict=True)
    if [branch.display_text for branch in groups] != [branch.display_text for branch in other_groups]:
        return None
    moved_values = [
        value
        for branch, other_branch in zip(groups, other_groups, strict=True)
        if isinstance(values := branch.condition.value, tuple)
        and isinstance(other_values := other_branch.condition.value, tuple)
        for value in sorted(set(values) - set(other_values))
    ]
    if not moved_values:
        return None
    return tr("They put {values} in different groups.", values=format_subset(moved_values, _MAX_LISTED))


def _describe_node(tree_label: str, tree: Tree, node: int) -> str:
    if tree.is_leaf[node]:
        return tr("{tree} has a leaf for {label}.", tree=tree_label, label=tree.get_class_name(node))
    test = tree.get_test(node)
    if not test.is_boolean:
        name = tree.get_attribute_name(node)
        if groups := [branch.edge_label for branch in _list_groups(tree, node)]:
            if len(groups) > _MAX_LISTED:
                groups[_MAX_LISTED - 1 :] = [trn("{count} more", "{count} more", len(groups) - _MAX_LISTED + 1)]
            name = tr("{attribute} ({groups})", attribute=name, groups=" | ".join(groups))
        if test.has_missing_branch:
            return tr("{tree} splits on {attribute} with a branch for missing values.", tree=tree_label, attribute=name)
        return tr("{tree} splits on {attribute}.", tree=tree_label, attribute=name)
    condition = tree.get_branch(tree.get_children(node)[0]).display_text
    if test.has_missing_branch:
        return tr("{tree} tests {condition} with a branch for missing values.", tree=tree_label, condition=condition)
    return tr("{tree} tests {condition}.", tree=tree_label, condition=condition)

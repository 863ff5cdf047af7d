"""Equivalence of two tests, and of two trees."""

from collections.abc import Callable
from enum import Enum
from functools import partial

import numpy as np

from explorer.check.compare.traversal import BranchMap, build_identity_branch_map, get_child
from explorer.check.parse.parsed_tree import MISSING_BRANCH, ParsedNode, ParsedTree
from explorer.data.dataset import Dataset, Floats
from explorer.engine.inspect.node_cases import compute_node_cases
from explorer.engine.settings import Settings
from explorer.engine.tree import Tree
from explorer.engine.value_types import Cases, SplitKind, SplitTest

THRESHOLD_TOLERANCE = 1e-11  # relative; closer thresholds differ only by floating-point error


class TreeEquivalence(Enum):
    DIFFERENT = 0
    SAME_EXCEPT_CLASS_TIES = 1
    SAME = 2


def match_branches(
    submitted: ParsedTree, node: ParsedNode, data: Dataset, test: SplitTest, get_cases: Callable[[], Cases]
) -> BranchMap | None:
    """Map each branch of `test` to a branch of `node`. Return None unless both partition the cases identically."""
    if not test.branch_count or node.attribute != test.attribute or node.named_attribute is not None:
        return None
    column = data.x[test.attribute]
    if MISSING_BRANCH in node.children and not test.has_missing_branch and np.isnan(column[get_cases().rows]).any():
        return None
    branch_map = build_identity_branch_map(test)
    if node.value_map == test.value_map and (node.value_map or node.inclusive_cut == test.threshold):
        return branch_map
    if node.kind == SplitKind.NUMERIC and _is_rounded_threshold(submitted, node, test):
        return branch_map

    rows = get_cases().rows
    rows = rows[~np.isnan(column[rows])]
    reference_branches = test.route_values(column[rows]).tolist()
    submitted_branches = node.compute_branches(data, rows).tolist()
    branch_pairs = set(zip(reference_branches, submitted_branches, strict=True))
    if not len(branch_pairs) == len(set(reference_branches)) == len(set(submitted_branches)):
        return None
    return dict(branch_pairs) | {branch: target for branch, target in branch_map.items() if target == MISSING_BRANCH}


def _is_rounded_threshold(submitted: ParsedTree, node: ParsedNode, test: SplitTest) -> bool:
    """Return whether the threshold of `node` is that of `test`, rounded to the printed digits."""
    distance = abs(node.cut - test.threshold)
    if THRESHOLD_TOLERANCE * abs(test.threshold) < distance <= node.rounding_error:
        return True
    return any(submitted.may_be_rounded(node, cut) for cut in (test.threshold, test.midpoint))


def is_majority(label: int | None, class_weights: Floats, settings: Settings) -> bool:
    """Return whether no class outweighs `label`."""
    return label is not None and bool(class_weights.max() - class_weights[label] <= settings.tolerance)


def compute_equivalence(submitted: ParsedTree, tree: Tree) -> TreeEquivalence:
    """Return at the first difference, because most candidate trees differ near the root."""
    result, pending = TreeEquivalence.SAME, [(0, 0)]
    for node_index, reference_node in pending:
        node = submitted.nodes[node_index]
        if node.attribute is None and tree.is_leaf[reference_node]:
            if node.label != tree.label[reference_node]:
                if not is_majority(node.label, tree.class_weights[reference_node], tree.settings):
                    return TreeEquivalence.DIFFERENT
                result = TreeEquivalence.SAME_EXCEPT_CLASS_TIES
            continue
        get_cases = partial(compute_node_cases, tree, reference_node)
        branch_map = match_branches(submitted, node, tree.data, tree.get_test(reference_node), get_cases)
        if branch_map is None:
            return TreeEquivalence.DIFFERENT
        for branch, child in enumerate(tree.get_children(reference_node)):
            if not tree.is_empty[child]:
                if (submitted_child := get_child(node, branch_map, branch)) is None:
                    return TreeEquivalence.DIFFERENT
                pending.append((submitted_child, child))
    return result


def is_two_valued(data: Dataset, attribute: int) -> bool:
    """Return whether `attribute` has at most two values, so that a cut and a branch per value are the same test."""
    values = data.x[attribute][~np.isnan(data.x[attribute])]
    return not len(values) or bool(np.all((values == values.min()) | (values == values.max())))

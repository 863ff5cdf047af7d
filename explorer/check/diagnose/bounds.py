"""Bounds on the cases at each node of a submitted tree. They rule out candidates before any tree is grown."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from explorer.check.diagnose.factory import changes_cases_or_labels
from explorer.check.diagnose.mistakes import Program
from explorer.check.parse.parsed_tree import ParsedNode, ParsedTree
from explorer.data.dataset import NO_CLASS, Dataset
from explorer.engine.settings import Settings
from explorer.engine.splits.numeric import MAX_SIDE_MINIMUM
from explorer.engine.value_types import SplitKind

_MARGIN = 1e-5  # above the tolerances of the engine and the textbook learner


class TreeBounds(NamedTuple):
    """They hold for a tree that is grown on all rows, whichever branches the ambiguous rows follow."""

    has_minority_leaf: bool  # another class outweighs some leaf's label
    max_min_cases: float  # some test has no two branches with more weight

    def allows_settings(self, grow_settings: Settings) -> bool:
        min_cases = min(grow_settings.min_cases, MAX_SIDE_MINIMUM)  # `side_minimum` can lower it to this
        # Subtree raising can change a filled value, so a branch may have had more weight when it was grown.
        may_reach_min_cases = min_cases <= self.max_min_cases or grow_settings.missing_split == "fill"
        return grow_settings.holdout or (may_reach_min_cases and not self.has_minority_leaf)

    def allows_program(self, program: Program) -> bool:
        return not self.has_minority_leaf or changes_cases_or_labels(program)


NO_BOUNDS = TreeBounds(has_minority_leaf=False, max_min_cases=math.inf)


def compute_bounds(submitted: ParsedTree, data: Dataset) -> TreeBounds:
    has_minority_leaf, max_min_cases = NO_BOUNDS
    labelled_rows = np.flatnonzero(data.y != NO_CLASS)
    # A node, the rows that may reach it, and the weight with which each of them is certain to.
    stack = [(submitted.nodes[0], labelled_rows, data.weights[labelled_rows])]
    while stack:
        node, rows, certain_weights = stack.pop()
        if certain_weights.sum() < _MARGIN:  # a subtree without cases is never compared
            continue
        if node.attribute is None:
            max_label_weight = data.weights[rows[data.y[rows] == node.label]].sum()
            has_minority_leaf |= bool(np.bincount(data.y[rows], certain_weights).max() > max_label_weight + _MARGIN)
            continue
        branches, is_ambiguous = node.compute_branches(data, rows), _find_ambiguous_rows(node, data, rows)
        branch_weights = [0.0, 0.0]
        for branch, child in node.children.items():
            may_follow = is_ambiguous | (branches == branch)
            branch_weights.append(data.weights[rows[may_follow]].sum())
            stack.append((submitted.nodes[child], rows[may_follow], (certain_weights * ~is_ambiguous)[may_follow]))
        max_min_cases = min(max_min_cases, sorted(branch_weights)[-2] + _MARGIN)
    return TreeBounds(has_minority_leaf, max_min_cases)


def _find_ambiguous_rows(node: ParsedNode, data: Dataset, rows: NDArray[np.intp]) -> NDArray[np.bool_]:
    """Return a mask of the `rows` whose tested value is missing, or within the threshold's rounding error."""
    values = data.x[node.attribute, rows]
    is_ambiguous: NDArray[np.bool_] = np.isnan(values)
    if node.kind == SplitKind.NUMERIC:
        is_ambiguous |= abs(values - node.cut) <= node.rounding_error
    return is_ambiguous

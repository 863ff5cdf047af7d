"""χ² pruning (Russell and Norvig): prune a test whose branches are all leaves unless it is significant."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from explorer.data.dataset import Floats
from explorer.engine.prune.dropped import compute_dropped_weights
from explorer.engine.prune.methods import CHI2
from explorer.engine.prune.order import list_bottom_up
from explorer.engine.prune.result import PruningContext, PruningResult, create_decision
from explorer.engine.tree import Tree


class ContingencyTable(NamedTuple):
    """The counts at one test, with a row for each non-empty branch and a column for each class that is present."""

    children: NDArray[np.integer]  # per row; the tested node itself for the row of dropped cases
    labels: NDArray[np.integer]  # per column
    observed: Floats
    expected: Floats
    degrees_of_freedom: int


def compute_expected(observed: Floats, class_totals: Floats) -> Floats:
    """Return the counts if each branch (a row of `observed`) had the class shares of `class_totals`."""
    return np.asarray(observed.sum(axis=1, keepdims=True) * class_totals / class_totals.sum(axis=-1, keepdims=True))


def compute_critical_value(degrees_of_freedom: int, significance: float) -> float:
    """Return the value that χ² exceeds with probability `significance`. With no degrees of freedom, χ² is 0."""
    from scipy.special import chdtri  # type: ignore[import-untyped]  # slow to import, and only this method needs it

    return float(chdtri(degrees_of_freedom, significance)) if degrees_of_freedom > 0 else 0.0


def prune(tree: Tree, context: PruningContext) -> PruningResult:
    significance, tolerance = context.settings.significance, tree.settings.tolerance
    statistics, branch_counts, degrees = (array.tolist() for array in _compute_statistics(tree))
    critical_values = {count: compute_critical_value(count, significance) for count in set(degrees)}
    weights, errors, parents = tree.weight.tolist(), tree.errors.tolist(), tree.parent.tolist()
    children = tree.order[1:]
    split_errors = np.bincount(tree.parent[children], tree.errors[children], tree.capacity) + tree.dropped_errors

    decisions, parents_of_kept_tests = [], set()
    for node in list_bottom_up(tree):
        should_prune = False
        if node not in parents_of_kept_tests:  # all its children are leaves by now
            statistic, critical_value = statistics[node], critical_values[degrees[node]]
            should_prune = statistic - critical_value < tolerance
            counts = weights[node], errors[node], split_errors[node], branch_counts[node]
            decisions.append(create_decision(node, should_prune, (statistic, critical_value), counts))
        if not should_prune:
            parents_of_kept_tests.add(parents[node])
    return replace(PruningResult.from_decisions(CHI2, tree, decisions), significance=significance)


def _compute_statistics(tree: Tree) -> tuple[Floats, NDArray[np.integer], NDArray[np.integer]]:
    """Return, for every node at once, Δ, the number of non-empty branches and the degrees of freedom."""
    tested_nodes, _, observed = _list_branches(tree, tree.inner_nodes)
    is_present = tree.class_weights >= tree.settings.tolerance
    expected = compute_expected(observed, tree.class_weights[tested_nodes])
    terms = np.divide((observed - expected) ** 2, expected, out=np.zeros_like(expected), where=is_present[tested_nodes])
    statistics = np.asarray(np.bincount(tested_nodes, terms.sum(axis=1), tree.capacity), float)
    branch_counts = np.bincount(tested_nodes, minlength=tree.capacity)
    return statistics, branch_counts, (branch_counts - 1) * (is_present.sum(axis=1) - 1)


def _list_branches(tree: Tree, nodes: NDArray[np.integer]) -> tuple[NDArray[np.integer], NDArray[np.integer], Floats]:
    """Return the tested node, the child and the class weights of each non-empty branch of `nodes`."""
    children = tree.order[1:][np.isin(tree.parent[tree.order[1:]], nodes)]
    observed = np.concatenate([tree.class_weights[children], compute_dropped_weights(tree, nodes)])
    has_cases = observed.sum(axis=1) >= tree.settings.tolerance
    return (
        np.append(tree.parent[children], nodes)[has_cases],
        np.append(children, nodes)[has_cases],
        observed[has_cases],
    )


def build_contingency_table(tree: Tree, node: int) -> ContingencyTable:
    """Return the counts from which `prune` computes Δ at `node`."""
    _, children, observed = _list_branches(tree, np.array([node]))
    labels = np.flatnonzero(tree.class_weights[node] >= tree.settings.tolerance)
    expected = compute_expected(observed, tree.class_weights[node])
    degrees = (len(children) - 1) * (len(labels) - 1)
    return ContingencyTable(children, labels, observed[:, labels], expected[:, labels], degrees)

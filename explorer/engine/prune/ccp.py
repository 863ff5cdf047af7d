"""Cost-complexity pruning (CART): prune the weakest link while its effective α is at most `alpha`."""

import heapq
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from explorer.data.dataset import Dataset, Floats, Ints
from explorer.engine.folds import RowIndices, create_stratified_folds
from explorer.engine.kernel.compiled import compiled_allocating, compiled_helper
from explorer.engine.kernel.training_arrays import Records
from explorer.engine.prune.methods import CCP
from explorer.engine.prune.result import DECISION, Decision, PruningAction, PruningContext, PruningResult, PruningStage
from explorer.engine.prune.stages import count_errors_by_stage
from explorer.engine.tree import Tree
from explorer.language import lazy
from explorer.threads import map_in_parallel

FOLD_COUNT = 10
_ALPHA_TOLERANCE = 1e-12


class _Subtrees(NamedTuple):
    """Per-node subtree totals. Pruning a node updates those of its ancestors."""

    parent: Ints
    leaf_errors: Floats
    errors: Floats
    leaf_counts: Floats
    total_weight: float


@compiled_helper
def _compute_effective_alpha(subtrees: _Subtrees, node: int) -> float:
    """Return g(t), the reduction in error rate per additional leaf."""
    error_reduction = round(subtrees.leaf_errors[node] - subtrees.errors[node], 9)
    extra_leaves = subtrees.leaf_counts[node] - 1
    has_reduction = extra_leaves > 0 and error_reduction > 0
    return float(error_reduction / (subtrees.total_weight * extra_leaves)) if has_reduction else 0.0


@compiled_allocating
def _prune_weakest_links(subtrees: _Subtrees, inner_nodes: Ints, inner_counts: Ints, links: Records) -> int:
    queue = [(_compute_effective_alpha(subtrees, node), index) for index, node in enumerate(inner_nodes)]
    heapq.heapify(queue)
    is_removed, count = np.zeros(len(inner_nodes), np.bool_), 0
    while len(queue):
        queued_alpha, index = heapq.heappop(queue)
        if is_removed[index]:
            continue
        node = inner_nodes[index]
        alpha = _compute_effective_alpha(subtrees, node)
        # Pruning a descendant can only increase a node's effective α, so a stale entry is pushed again.
        if alpha > queued_alpha + _ALPHA_TOLERANCE:
            heapq.heappush(queue, (alpha, index))
            continue
        link = links[count]
        link.node, link.leaf_cost = node, alpha
        link.subtree_errors, link.leaf_count = subtrees.errors[node], subtrees.leaf_counts[node]
        count += 1
        for descendant in range(index, index + inner_counts[node]):
            is_removed[descendant] = True
        added_errors = subtrees.leaf_errors[node] - link.subtree_errors
        while node:
            node = subtrees.parent[node]
            subtrees.errors[node] += added_errors
            subtrees.leaf_counts[node] -= link.leaf_count - 1
    return count


def find_weakest_links(tree: Tree) -> Records:
    """Return the decisions that prune `tree` to one leaf, in order. `leaf_cost` is the effective α."""
    links = np.array([Decision(0, PruningAction.PRUNE)], DECISION).repeat(len(tree.inner_nodes))
    if len(links):
        subtrees = _Subtrees(
            tree.parent, tree.errors.copy(), tree.count_subtree_errors(), tree.count_subtree_leaves(), tree.weight[0]
        )
        inner_counts = tree.sum_subtrees((~tree.is_leaf).astype(float)).astype(np.int32)
        links = links[: _prune_weakest_links(subtrees, tree.inner_nodes, inner_counts, links)]
    links["weight"], links["leaf_errors"] = tree.weight[links["node"]], tree.errors[links["node"]]
    return links


def _count_pruned_links(links: Records, alpha: float | Floats) -> np.ndarray:
    return np.asarray(np.maximum.accumulate(links["leaf_cost"]).searchsorted(alpha + _ALPHA_TOLERANCE, "right"))


def _build_stages(tree: Tree, links: Records) -> list[PruningStage]:
    alphas = np.concatenate([[0.0], links["leaf_cost"]])
    alphas = alphas[np.diff(alphas, prepend=-1) > _ALPHA_TOLERANCE]
    link_counts = _count_pruned_links(links, alphas)
    leaf_counts = tree.count_subtree_leaves()[0] - np.cumsum([0, *(links["leaf_count"] - 1)])
    errors = tree.count_subtree_errors()[0] + np.cumsum([0, *(links["leaf_errors"] - links["subtree_errors"])])
    pairs = zip(alphas, link_counts, strict=True)
    return [PruningStage(float(alpha), int(leaf_counts[count]), float(errors[count])) for alpha, count in pairs]


def _cross_validate(data: Dataset, alphas: Floats, context: PruningContext) -> Floats:
    """Return the cross-validated error rate for each of `alphas`.

    Each fold is grown with the class factors of its own rows, and scored with those of `data`, so that errors add up.
    """
    folds, finished_folds = create_stratified_folds(data, FOLD_COUNT, context.settings.seed), []

    def count_fold_errors(rows: RowIndices) -> Floats:
        tree, test_data = context.regrow(data.take(np.setdiff1d(np.arange(len(data)), rows))), data.take(rows)
        links = find_weakest_links(tree)
        link_counts = _count_pruned_links(links, alphas)
        pruned_at_stage, link_count = np.full(tree.capacity, -1, np.int32), link_counts[-1]
        pruned_at_stage[links["node"][:link_count]] = link_counts.searchsorted(np.arange(link_count), "right")
        errors = count_errors_by_stage(tree, test_data, pruned_at_stage, len(alphas))
        finished_folds.append(rows)
        context.progress.report(lazy("Choosing α by cross-validation"), len(finished_folds) / len(folds))
        return errors

    errors = np.sum(map_in_parallel(count_fold_errors, folds, case_count=len(data)), axis=0)
    return np.asarray(errors / data.weights[np.concatenate(folds)].sum())


def prune(tree: Tree, context: PruningContext) -> PruningResult:
    links, alpha = find_weakest_links(tree), context.settings.alpha
    stages = _build_stages(tree, links)
    if alpha is None and len(stages) > 1:
        stage_alphas = np.array([stage.alpha for stage in stages])
        mean_alphas = np.append(np.sqrt(stage_alphas[:-1] * stage_alphas[1:]), np.inf)
        rates = _cross_validate(tree.data, mean_alphas, context)
        standard_errors = np.sqrt(np.maximum(rates * (1 - rates), 0) / tree.weight[0])
        stages = [
            stage._replace(cv_error_rate=float(rate), standard_error=float(standard_error))
            for stage, rate, standard_error in zip(stages, rates, standard_errors, strict=True)
        ]
        # The smallest tree within one standard error of the best.
        stage_index = np.flatnonzero(rates <= rates.min() + standard_errors[rates.argmin()] + _ALPHA_TOLERANCE)[-1]
        alpha = float(mean_alphas[stage_index] if stage_index < len(stages) - 1 else 2 * stage_alphas[-1])

    alpha = alpha or 0.0
    count = int(_count_pruned_links(links, alpha))
    decisions = links[: count + 1].copy()  # includes the first link that is kept
    decisions["subtree_cost"], decisions["action"][count:] = alpha, PruningAction.KEEP
    return replace(PruningResult.from_decisions(CCP, tree, decisions), stages=tuple(stages), alpha=alpha)

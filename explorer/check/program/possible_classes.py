"""The classes that correct programs may predict for new cases, over all their legitimate differences."""

from collections.abc import Iterator

import numpy as np

from explorer.check.program.choices import (
    Mask,
    has_no_dividing_test,
    is_stop_optional,
    list_majority_classes,
    list_winning_tests,
    route_cases,
)
from explorer.data.dataset import Dataset, Floats, Ints
from explorer.engine.force import create_forced_choice
from explorer.engine.inspect.node_cases import iterate_node_cases
from explorer.engine.inspect.node_statistics import NodeStatistics, compute_node_statistics
from explorer.engine.inspect.split import TrainingContext
from explorer.engine.learn import GrowResult, apply_forced, run_grow_stage, run_prune_stage
from explorer.engine.settings import Settings
from explorer.engine.value_types import Cases


def is_pruned(settings: Settings) -> bool:
    return settings.method is not None or settings.collapse


def find_possible_classes(data: Dataset, settings: Settings, x: Floats) -> Mask:
    """Return a [case, class] mask for `x`, which is [attribute, case].

    A case that reaches a branch without training cases may get any class, as programs differ on that.
    """
    possible = np.zeros((x.shape[1], len(data.classes)), np.bool_)
    if is_pruned(settings):
        for grow_result in _generate_grow_results(data, settings):
            _add_pruned_classes(possible, grow_result, settings, x)
    else:
        _add_unpruned_classes(possible, TrainingContext.from_dataset(data, settings), x)
    return possible


def _add_unpruned_classes(possible: Mask, training: TrainingContext, x: Floats) -> None:
    """Without pruning a node's choice affects only its own cases, so every choice can be followed."""
    data = training.data
    stack = [(Cases.from_dataset(data), 0, np.arange(x.shape[1]))]
    while stack:
        cases, depth, indices = stack.pop()
        class_weights = np.bincount(data.y[cases.rows], cases.weights, len(data.classes)).astype(float)
        leaf_cells = np.ix_(indices, list_majority_classes(class_weights))
        if np.count_nonzero(class_weights) < 2:
            possible[leaf_cells] = True
            continue
        node, training_x = NodeStatistics(training, cases, depth), data.x[:, cases.rows]
        if is_stop_optional(node):
            possible[indices] = True
            continue
        if node.best_attribute is None:
            possible[leaf_cells] = True
        if has_no_dividing_test(node):
            is_seen = (x[:, indices, np.newaxis] == training_x[:, np.newaxis]).any(axis=2)
            possible[indices[~is_seen.all(axis=0)]] = True
        for test in list_winning_tests(node):
            branch_masks, is_ambiguous = route_cases(test, training_x[test.attribute], x[test.attribute, indices])
            possible[indices[is_ambiguous]] = True
            split = training.compute_split(test, cases)
            stack += [
                (split.get_cases(branch), depth + 1, indices[mask])
                for branch, mask in enumerate(branch_masks)
                if mask.any()
            ]


def _generate_grow_results(data: Dataset, settings: Settings) -> Iterator[GrowResult]:
    """Yield the engine's result, and each variant that breaks one tie differently."""
    grow_result = run_grow_stage(data, settings)
    yield grow_result
    if settings.is_active("raising") and settings.raising:  # raising sends other cases between a cut's neighbours
        other_threshold = "value" if settings.threshold == "midpoint" else "midpoint"
        yield run_grow_stage(data, settings.replace(threshold=other_threshold))
    tree = grow_result.grown
    for index, cases in iterate_node_cases(tree):
        if tree.is_leaf[index]:
            continue
        node = compute_node_statistics(tree, index, cases)
        tests = list_winning_tests(node)
        for test in tests if len(tests) > 1 else []:
            yield apply_forced(grow_result, (create_forced_choice(node, tree.get_conditions(index), test),))


def _add_pruned_classes(possible: Mask, grow_result: GrowResult, settings: Settings, x: Floats) -> None:
    tree = run_prune_stage(grow_result, settings).tree
    rows_by_node = {index: cases.rows for index, cases in iterate_node_cases(grow_result.grown)}
    stack: list[tuple[int, Ints]] = [(0, np.arange(x.shape[1], dtype=np.int32))]
    while stack:
        index, indices = stack.pop()
        if tree.is_empty[index]:
            possible[indices] = True
        elif tree.is_leaf[index]:
            possible[np.ix_(indices, list_majority_classes(tree.class_weights[index]))] = True
        else:
            test = tree.get_test(index)
            training_values = tree.data.x[test.attribute, rows_by_node[int(tree.origin[index])]]
            branch_masks, is_ambiguous = route_cases(test, training_values, x[test.attribute, indices])
            possible[indices[is_ambiguous]] = True
            stack += zip(tree.get_children(index), (indices[mask] for mask in branch_masks), strict=False)

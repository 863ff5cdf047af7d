"""Counts the errors of every tree in a nested sequence of pruned trees, routing each case only once."""

from typing import NamedTuple

import numpy as np

from explorer.data.dataset import Dataset, Floats, Ints
from explorer.engine.kernel.compiled import compiled_allocating
from explorer.engine.kernel.training_arrays import find_argmax, to_read_only
from explorer.engine.predict import Router, create_router, find_terminals
from explorer.engine.tree import Tree


class _StageArrays(NamedTuple):
    pruned_at_stage: Ints  # per node: the first stage in which it is a leaf, or -1 if it is never pruned
    parent: Ints
    probabilities: Floats
    errors: Floats  # output, per stage


@compiled_allocating
def _count_errors(router: Router, cases: Floats, y: Ints, weights: Floats, stages: _StageArrays) -> None:
    """Pruning an ancestor of a case's terminal replaces the terminal's probabilities with the ancestor's."""
    tolerance, probabilities, class_count = router.tolerance, stages.probabilities, stages.probabilities.shape[1]
    changes, has_changed = np.zeros((len(stages.errors) + 1, class_count)), np.zeros(len(stages.errors), np.bool_)
    terminals, prediction = router.terminals, changes[-1]
    for i in range(len(cases)):
        for label in range(class_count):
            prediction[label] = 0.0
        for terminal in range(find_terminals(router, cases[i])):
            leaf = ancestor = int(terminals[terminal].node)
            share = terminals[terminal].share
            for label in range(class_count):
                prediction[label] += share * probabilities[leaf, label]
            while ancestor:
                ancestor = stages.parent[ancestor]
                stage = stages.pruned_at_stage[ancestor]
                if stage >= 0:
                    for label in range(class_count):
                        changes[stage, label] += share * (probabilities[ancestor, label] - probabilities[leaf, label])
                    leaf = ancestor
                    has_changed[stage] = True
        error = weights[i] * (find_argmax(prediction, tolerance) != y[i])
        for stage in range(len(has_changed)):
            if has_changed[stage]:
                for label in range(class_count):
                    prediction[label] += changes[stage, label]
                    changes[stage, label] = 0.0
                error = weights[i] * (find_argmax(prediction, tolerance) != y[i])
                has_changed[stage] = False
            stages.errors[stage] += error


def count_errors_by_stage(tree: Tree, cases: Dataset, pruned_at_stage: Ints, stage_count: int) -> Floats:
    """Return the misclassified weight at each of `stage_count` stages. Every case must have a class."""
    stages = _StageArrays(pruned_at_stage, tree.parent, tree.compute_probabilities(), np.zeros(stage_count))
    x, y, weights = to_read_only(cases.x.T), to_read_only(cases.y), to_read_only(cases.weights)
    _count_errors(create_router(tree, len(y)), x, y, weights, stages)
    return stages.errors

"""The weight and errors of the validation cases at each node."""

from typing import NamedTuple

import numpy as np

from explorer.data.dataset import NO_CLASS, Dataset, Floats
from explorer.engine.predict import compute_terminal_weights
from explorer.engine.tree import Tree
from explorer.errors import InputError
from explorer.language import lazy


class ValidationCounts(NamedTuple):
    weight: Floats
    leaf_errors: Floats
    terminal_errors: Floats  # at a test, only the cases that stop because its value is missing


def compute_validation_counts(tree: Tree, validation: Dataset | None) -> ValidationCounts:
    if validation is None or not np.any(validation.y != NO_CLASS):
        message = lazy("This pruning method needs validation cases with a value for {name}.", name=tree.data.class_name)
        raise InputError(message)

    def count_errors(class_weights: Floats) -> Floats:
        correct_weights = class_weights[np.arange(len(class_weights)), tree.label]
        return np.asarray(class_weights.sum(axis=1) - correct_weights)

    terminal_weights = compute_terminal_weights(tree, validation)
    node_weights = tree.sum_subtrees(terminal_weights)
    return ValidationCounts(node_weights.sum(axis=1), count_errors(node_weights), count_errors(terminal_weights))

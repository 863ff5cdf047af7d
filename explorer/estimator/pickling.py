"""The fitted part of a pickled estimator. Every string key here is stored data."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from explorer.data.conventions import Conventions
from explorer.engine.learn import Model
from explorer.engine.saved import create_model
from explorer.errors import InputError
from explorer.export.formats import export_tree
from explorer.export.rule_set_json import format_rule_set_json
from explorer.export.rule_set_json_reader import SavedRuleModel, read_rule_set
from explorer.export.tree_json_reader import read_tree
from explorer.language import lazy

_VERSION = 1


class FittedState(NamedTuple):
    model: Model | SavedRuleModel
    labels: NDArray[Any]  # the user's class objects, in the engine's order
    class_indices: NDArray[np.intp]  # index into `labels` for each of `classes_`
    conventions: Conventions
    is_loaded: bool


def _encode_model(model: Model | SavedRuleModel, conventions: Conventions) -> dict[str, Any]:
    if isinstance(model, SavedRuleModel):
        return {"rules_json": format_rule_set_json(model.rule_set, model.settings, conventions)}
    return {
        "tree_json": export_tree(model, "json", conventions).decode(),
        "missing_weights": model.tree.missing_weight[model.tree.order],  # a picture's caption depends on them
    }


def _decode_model(stored: dict[str, Any]) -> tuple[Model | SavedRuleModel, Conventions]:
    if "rules_json" in stored:
        return read_rule_set(stored["rules_json"], "pickle")
    model, conventions = read_tree(stored["tree_json"], "pickle")
    model.tree.missing_weight[model.tree.order] = stored["missing_weights"]
    return model, conventions


def encode_fitted_state(fitted: FittedState) -> dict[str, Any]:
    """The model's JSON and what that lacks, as builtins and NumPy arrays."""
    stored = {
        "version": _VERSION,
        **_encode_model(fitted.model, fitted.conventions),
        "labels": fitted.labels,
        "class_indices": fitted.class_indices,
        "is_loaded": fitted.is_loaded,
    }
    return {"_fitted_state": stored}


def pop_fitted_state(state: dict[str, Any]) -> FittedState | None:
    """Remove the fitted part from a pickle's `state` and decode it. None if the estimator was not fitted."""
    if "model_" in state:
        return _pop_legacy_state(state)
    if (stored := state.pop("_fitted_state", None)) is None:
        return None
    if stored["version"] > _VERSION:
        message = lazy("{file} is not of version 1 to {version}; a newer C4.5 Explorer may read it.")
        raise InputError(message.fill(file="pickle", version=_VERSION))
    model, conventions = _decode_model(stored)
    return FittedState(model, stored["labels"], stored["class_indices"], conventions, stored["is_loaded"])


def _pop_legacy_state(state: dict[str, Any]) -> FittedState:
    """Release 650c991 stored objects, under the field names that it had. `engine.saved._unpickled` built the tree."""
    stored = vars(state.pop("_conventions"))
    conventions = Conventions(
        missing=stored["missing"],
        exact=stored["exact"],
        decimal=stored["decimal"],
        table_decimal=stored["table_decimal"],
        has_header=stored["has_header"],
        encoding=stored["encoding"],
        weight=stored["weight"],
        class_type=stored["class_type"],
    )
    model = create_model(*state.pop("model_"))
    return FittedState(model, state.pop("_labels"), state.pop("_sorted_order"), conventions, state.pop("_is_loaded"))

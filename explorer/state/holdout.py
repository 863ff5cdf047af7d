"""Settings changes that keep the hold-out set consistent with the pruning method."""

from typing import Any

from explorer.engine.prune.methods import METHODS, NO_PRUNING
from explorer.engine.settings import get_default_method
from explorer.state.view import View


def apply_settings(view: View, changes: dict[str, Any], has_validation_file: bool) -> None:
    """Apply `changes` to `view.settings`. A hold-out that a pruning method enabled ends when the method changes."""
    settings = view.settings.replace(**changes)
    if settings.method:
        view.method = settings.method.key
    if "holdout" in changes:
        view.holdout_for_method = False
    if METHODS[view.method].needs_validation and not has_validation_file:
        if "prune" in changes and settings.method and not settings.holdout:
            # It stays enabled while pruning is toggled off, so that the toggle does not regrow the tree.
            settings, view.holdout_for_method = settings.replace(holdout=True), True
        elif changes.get("holdout") is False:
            view.method = get_default_method(view.preset)
            settings = settings.replace(prune=view.method if settings.method else NO_PRUNING)
    elif view.holdout_for_method:
        settings, view.holdout_for_method = settings.replace(holdout=False), False
    view.settings, view.decision, view.rule_step = settings, 0, 0


def apply_selected_settings(view: View, changes: dict[str, Any], has_validation_file: bool) -> None:
    """Like `apply_settings`, for a select box, where NO_PRUNING deselects the method instead of toggling it off."""
    if "prune" in changes:
        changes = changes | {"alpha": view.settings.switch_method(changes["prune"], view.method).alpha}
    if changes.get("prune") == NO_PRUNING and view.holdout_for_method:
        view.method = get_default_method(view.preset)
    apply_settings(view, changes, has_validation_file)


def reconcile_holdout(view: View, has_validation_file: bool) -> None:
    """Enable or disable the hold-out as `view.method` requires, even if pruning is toggled off."""
    prune, steps = view.settings.prune, (view.decision, view.rule_step)
    apply_settings(view, {"prune": prune if view.settings.method else view.method}, has_validation_file)
    apply_settings(view, {"prune": prune}, has_validation_file)
    view.decision, view.rule_step = steps

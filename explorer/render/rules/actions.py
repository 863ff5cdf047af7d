"""View changes for each action on the Rules page, shared by the app and the saved page."""

from dataclasses import replace
from typing import Any

import numpy as np

from explorer.explain.rule_steps import StepKind
from explorer.language import tr
from explorer.render.player import StepCounter
from explorer.render.rules.state import RulesState
from explorer.state.view import View

ViewChanges = dict[str, Any]  # by View field name
ACTIONS = ("step", "node", "listing", "focus", "toggle")


def build_step_counter(view: View, last: int) -> StepCounter:
    return StepCounter(view.rule_step, last, None if view.quiz and last else tr("Overview"), view.quiz)


def compute_step_changes(step: int) -> ViewChanges:
    """Selecting a `step` after the overview also turns the toggle on."""
    return {"rule_step": step, "listing": 0} | ({"simplified": True} if step else {})


def select_step(view: View, step: int) -> View:
    return replace(view, **compute_step_changes(step))


def _compute_node_changes(state: RulesState, node: int) -> ViewChanges:
    """A click selects the first path through `node`, or centres a focused overview on a test."""
    tree = state.tree
    if not state.step and state.is_focused and not tree.is_leaf[node]:
        return {"node": int(tree.position[node]) + 1}
    path_indices = np.flatnonzero(np.isin(state.path_leaves, tree.get_subtree(node))).tolist()
    numbers = (state.steps.find_first_number(StepKind.PATH, index) for index in path_indices)
    return next((compute_step_changes(number) for number in numbers if number), {})


def compute_action_changes(state: RulesState, name: str, value: str) -> ViewChanges:
    """`name` is one of ACTIONS."""
    match name:
        case "step":
            return compute_step_changes(min(max(int(value), 0), len(state.steps)))
        case "node":
            return _compute_node_changes(state, int(value))
        case "listing":
            return {"listing": int(value)}
        case "focus":
            return {"focus": value == "1"}
        case _:
            first_step = build_step_counter(state.view, len(state.steps)).first
            return {"simplified": value == "1"} | compute_step_changes(first_step)

"""View changes for each action on the Grow page, shared by the app and the saved page."""

from typing import Any

from explorer.language import tr
from explorer.render.grow.step import GrowStep
from explorer.render.player import StepCounter
from explorer.state.view import View

ViewChanges = dict[str, Any]  # by View field name
ACTIONS = ("step", "node", "attribute", "cut", "next-cut", "listing", "panel", "criteria", "calculation", "focus")


def build_step_counter(view: View, last: int) -> StepCounter:
    return StepCounter(view.step, last, tr("The table"), view.quiz)


def select_step(step: int) -> ViewChanges:
    return {"step": step, "attribute": None, "cut": None, "listing": 0}


def _select_attribute(step: GrowStep, attribute: int, cut: float | None = None) -> ViewChanges:
    return {"attribute": step.tree.data.attributes[attribute].name, "cut": cut}


def _select_adjacent_cut(step: GrowStep, attribute: int, offset: int) -> ViewChanges:
    """Select the cut at `offset` from the selected cut, wrapping around."""
    statistics = step.statistics
    if not statistics.scores[attribute].cut_count:
        return {}
    cuts = statistics.get_cuts(attribute).cut
    if statistics.is_grouped(attribute):
        index = grouping.index if (grouping := step.find_grouping(attribute)) else -1
    else:
        cut = step.split.test.cut if step.split and step.attribute == attribute else statistics.find_best_cut(attribute)
        index = int(cuts.searchsorted(statistics.find_nearest_cut(attribute, cut).cut))
    return _select_attribute(step, attribute, float(cuts[(index + offset) % len(cuts)]))


def compute_view_changes(step: GrowStep, action: str, value: str) -> ViewChanges:
    """Return the changes for a click that sends `action:value`."""
    first, _, second = value.partition(":")
    match action:
        case "step":
            return select_step(int(value) + 1)
        case "node" if int(value) in step.tree:
            return select_step(step.steps.find_node_step(int(value)) + 1)
        case "attribute":
            return _select_attribute(step, int(value))
        case "cut":
            return _select_attribute(step, int(first), float(second))
        case "next-cut":
            return _select_adjacent_cut(step, int(first), int(second))
        case "listing":
            return {"listing": int(value)}
        case "panel":
            return {"panel": value, "listing": 0}
        case "criteria" | "calculation":  # each replaces the score table, so at most one is on
            selection = {"panel": "attribute", "attribute": None, "cut": None, "listing": 0}
            return selection | {"criteria": False, "calculation": False} | {action: value == "1"}
        case "focus":
            return {"focus": value == "1"}
    return {}

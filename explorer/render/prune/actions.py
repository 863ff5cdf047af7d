"""View changes for each action on the Prune page, shared by the app and the saved page."""

from dataclasses import replace

from explorer.engine.prune.methods import NO_PRUNING
from explorer.language import tr
from explorer.render.player import StepCounter
from explorer.render.prune.state import PruneState
from explorer.state.view import View


def build_step_counter(view: View, last: int) -> StepCounter:
    return StepCounter(view.decision, last, None if view.quiz and last else tr("Overview"), view.quiz)


def select_step(view: View, step: int) -> View:
    """Selecting a decision (`step` > 0) also enables pruning."""
    return replace(view, decision=step, settings=view.settings.replace(prune=view.method) if step else view.settings)


def toggle_pruning(view: View, is_on: bool) -> View:
    return replace(view, settings=view.settings.replace(prune=view.method if is_on else NO_PRUNING))


def compute_node_click_changes(state: PruneState, node: int) -> dict[str, int]:
    """A click on `node` selects its decision, or centres a focused view of the result on it."""
    if not state.step and state.is_focused(state.result_tree):
        return {"node": int(state.pruning.before.position[node]) + 1}
    return {} if (step := state.steps.find_node_step(node)) is None else {"decision": step + 1}

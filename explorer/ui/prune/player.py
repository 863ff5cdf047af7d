"""The Player of the Prune page: renders its steps and handles its clicks."""

from dataclasses import replace

from explorer.engine.learn import GrowResult
from explorer.engine.prune.methods import NO_PRUNING
from explorer.engine.prune.result import PruningAction
from explorer.explain.grow_steps import find_deepest_node_on_path
from explorer.explain.prune_narration import grade_pruning_answer
from explorer.explain.tree_summary import TreeMetrics
from explorer.render.html.escape import Html
from explorer.render.html.quiz import Answers
from explorer.render.player import StepCounter
from explorer.render.prune import actions
from explorer.render.prune.arithmetic import render_arithmetic_screen
from explorer.render.prune.screen import list_available_methods, render_prune_screen
from explorer.render.prune.state import PruneState
from explorer.state.view import View
from explorer.ui.data.advice import answer_advice, find_advice
from explorer.ui.session import results
from explorer.ui.session.player import Actions
from explorer.ui.session.quiz_results import compute_quiz_key
from explorer.ui.session.session import Session


def _compute_method_metrics(session: Session, grow_result: GrowResult) -> dict[str, TreeMetrics]:
    """Other methods run only while the comparison is expanded. On a large table, each new tree needs a request."""
    is_allowed = results.is_small_dataset(grow_result.data) or session.inputs.compared_grow_result is grow_result
    methods = [NO_PRUNING, session.view.method]
    if session.view.compare_methods and is_allowed and not session.view.present:
        methods += list_available_methods(grow_result)
    return {method: results.get_metrics(session, method) for method in dict.fromkeys(methods)}


def set_pruning(session: Session, is_on: bool) -> None:
    session.change_settings(prune=session.view.method if is_on else NO_PRUNING)


class PrunePlayer:
    page = "prune"
    move_names: tuple[str, ...] = ("node", "focus", "answer", "toggle")

    def __init__(self, session: Session) -> None:
        self.session = session
        # Pruning is computed even while it is toggled off, so that the toggle is instant.
        self.displayed_result = self._model = results.get_model(session, session.view.method)
        self._metrics = _compute_method_metrics(session, self._model.grow_result)
        self._advice = {method: find_advice(session, method) for method in (NO_PRUNING, session.view.method)}
        self.variant_key = tuple(self._metrics), *(advice and advice.key for advice in self._advice.values())
        state = PruneState(self._model, session.view)
        session.view.decision, self._last_step = state.step_number, len(state.steps)
        self._restore_focus(state)

    def _restore_focus(self, state: PruneState) -> None:
        """`View.node` is a depth-first number, so after the tree is regrown it is recomputed from the stored path."""
        node_number, path = self.session.inputs.focus
        if node_number == state.view.node:
            self._focus_node(state, find_deepest_node_on_path(state.pruning.before, path))
        else:
            self._focus_node(state, state.centre)

    def _focus_node(self, state: PruneState, node: int) -> None:
        tree = state.pruning.before
        state.view.node = int(tree.position[node]) + 1
        self.session.inputs.focus = state.view.node, tree.get_conditions(node)

    def get_counter(self, view: View) -> StepCounter:
        return actions.build_step_counter(view, self._last_step)

    def get_view_at_step(self, view: View, step: int) -> View:
        return actions.select_step(view, step)

    def is_toggle_on(self, view: View) -> bool:
        return view.settings.method is not None

    def get_toggled_views(self, view: View) -> dict[str, View]:
        """Return the view after each of the toggle's moves."""
        first_view = replace(view, decision=self.get_counter(view).first)
        return {f"toggle:{int(is_on)}": actions.toggle_pruning(first_view, is_on) for is_on in (True, False)}

    def render_parts(self, view: View, answers: Answers) -> dict[str, Html]:
        return {
            "prune": render_prune_screen(
                self._model, view, answers, self._metrics, self._advice.get(view.settings.prune)
            ),
            "arithmetic": render_arithmetic_screen(PruneState(self._model, view, answers)),
        }

    def go_to_step(self, step: int) -> None:
        view = self.session.view
        self.session.change_settings(prune=view.method if step else view.settings.prune)
        view.decision = step

    def _toggle_pruning(self, flag: str) -> None:
        set_pruning(self.session, flag == "1")
        self.session.view.decision = self.get_counter(self.session.view).first

    def _toggle_comparison(self, flag: str) -> None:
        self.session.view.compare_methods = flag == "1"
        self.session.inputs.compared_grow_result = self._model.grow_result

    def _select_node(self, node: int) -> None:
        state = PruneState(self._model, self.session.view)
        changes = actions.compute_node_click_changes(state, node)
        if "node" in changes:
            self._focus_node(state, node)
        elif changes:
            self.go_to_step(changes["decision"])

    def _submit_answer(self, name: str, value: str) -> None:
        session = self.session
        state = PruneState(self._model, session.view)
        session.answers[name] = value
        if not state.step:
            return
        index, decisions = state.step.decision_index, state.pruning.decisions
        method = state.pruning.method
        is_correct = name == "action" and grade_pruning_answer(method, decisions[index], PruningAction(int(value)))[0]
        quiz_key = compute_quiz_key(self.page, session.view.table, state.pruning.before, self._model.settings)
        session.record_answer(quiz_key, index, is_correct, len(decisions), is_last=index == len(decisions) - 1)

    def get_actions(self) -> Actions:
        session = self.session
        return {
            "node": lambda node: self._select_node(int(node)),
            "focus": lambda flag: setattr(session.view, "focus", flag == "1"),
            "toggle": self._toggle_pruning,
            "alpha": lambda alpha: session.change_settings(alpha=float(alpha)),
            "holdout": lambda _: session.change_settings(holdout=True),
            "advice": lambda answer: answer_advice(session, self._advice.get(session.view.settings.prune), answer),
            "compare": self._toggle_comparison,
            "answer": lambda argument: self._submit_answer(*argument.split(":")),
        }

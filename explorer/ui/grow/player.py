"""The Player of the Grow page: renders its steps and handles its clicks."""

from dataclasses import replace
from functools import partial

from explorer.engine.force import MAX_FORCED, create_forced_choice
from explorer.explain.grow_steps import GrowSteps, find_corresponding_node
from explorer.language import lazy
from explorer.render.grow import actions, quiz
from explorer.render.grow.screen import render_grow_screen
from explorer.render.grow.step import GrowStep
from explorer.render.html.escape import Html
from explorer.render.html.quiz import Answers
from explorer.render.player import StepCounter
from explorer.state.view import View
from explorer.ui.data.advice import answer_advice, find_advice
from explorer.ui.session import results
from explorer.ui.session.player import Actions
from explorer.ui.session.quiz_results import compute_quiz_key
from explorer.ui.session.session import Session


class GrowPlayer:
    page = "grow"
    move_names: tuple[str, ...] = (*actions.ACTIONS, "answer")

    def __init__(self, session: Session) -> None:
        self.session = session
        self.displayed_result = self.grow_result = results.get_grow_result(session)
        self._advice = find_advice(session)
        self.variant_key = self._advice and self._advice.key
        self._unforced_tree = results.get_unforced_grow_result(session).grown if self.grow_result.forced else None
        self._restore_step_index()

    def _restore_step_index(self) -> None:
        """After a change of settings or data, move to the step of the closest matching node."""
        session, view, steps = self.session, self.session.view, self.steps
        if previous_steps := session.grow_steps:
            if view.step and (previous_steps.tree is not steps.tree or len(previous_steps) != len(steps)):
                node = previous_steps.get_node(view.step - 1)
                index = len(steps) - 1
                if node is not None:
                    index = steps.find_node_step(find_corresponding_node(previous_steps.tree, node, steps.tree))
                self.go_to_step(index + 1)
        elif view.step > len(steps):
            session.notices.add_info(lazy("There is no step {step} in this tree, so this is the last.", step=view.step))
        view.step = min(view.step, len(steps))
        session.grow_steps = steps

    @property
    def steps(self) -> GrowSteps:
        return GrowSteps(self.grow_result, self.session.view.visit)

    def get_counter(self, view: View) -> StepCounter:
        return actions.build_step_counter(view, len(GrowSteps(self.grow_result, view.visit)))

    def get_view_at_step(self, view: View, step: int) -> View:
        return replace(view, **actions.select_step(step))

    def is_toggle_on(self, view: View) -> bool:
        return False

    def get_toggled_views(self, view: View) -> dict[str, View]:
        return {}

    def render_parts(self, view: View, answers: Answers) -> dict[str, Html]:
        unforced, get_statistics = self._unforced_tree, self.session.get_statistics
        return {"grow": render_grow_screen(self.grow_result, view, answers, unforced, get_statistics, self._advice)}

    def go_to_step(self, step: int) -> None:
        vars(self.session.view).update(actions.select_step(step))
        self.session.answers = {}

    def _build_current_step(self) -> GrowStep:
        return GrowStep(self.grow_result, self.session.view, self.session.get_statistics)

    def _apply_move(self, move: str, value: str) -> None:
        if move == "node":
            self._include_skipped_node(int(value))
        changes = actions.compute_view_changes(self._build_current_step(), move, value)
        if "step" in changes:
            self.go_to_step(changes["step"])
        else:
            vars(self.session.view).update(changes)

    def _include_skipped_node(self, node: int) -> None:
        """If `view.visit` gives `node` no step, switch to a mode that does."""
        tree, steps = self.grow_result.grown, self.steps
        if node in tree and steps.get_node(steps.find_node_step(node)) != node:
            self.session.view.visit = "all" if tree.is_empty[node] else "nodes"
            self.session.grow_steps = self.steps

    def _remove_forced_choice(self, node: int) -> None:
        view, path = self.session.view, self.grow_result.grown.get_conditions(node)
        view.forced = tuple(choice for choice in view.forced if choice.path != path)

    def _force_choice(self, kind: str) -> None:
        """Force a test or a leaf at the current node. Choices below it are dropped if they no longer apply."""
        step, view = self._build_current_step(), self.session.view
        self._remove_forced_choice(step.node)
        if len(view.forced) >= MAX_FORCED:
            message = lazy("At most {limit} choices can be forced; undo some first.", limit=MAX_FORCED)
            self.session.notices.add_error(message)
            return
        test = step.split.test if kind == "test" and step.split else None
        view.forced += (create_forced_choice(step.statistics, step.tree.get_conditions(step.node), test),)

    def _submit_answer(self, name: str, value: str) -> None:
        step, answers = self._build_current_step(), self.session.answers
        answers[name] = value
        if not quiz.is_quiz_pending(step, answers):
            question_nodes = quiz.list_quiz_nodes(step)
            is_last = question_nodes[-1:] == [step.node]
            quiz_key = compute_quiz_key(self.page, step.view.table, step.tree, step.tree.settings)
            question_index = int(step.tree.position[step.node])  # a node's number depends on thread timing
            is_correct = quiz.is_answer_correct(step, answers)
            self.session.record_answer(quiz_key, question_index, is_correct, len(question_nodes), is_last)

    def get_actions(self) -> Actions:
        return {
            **{move: partial(self._apply_move, move) for move in actions.ACTIONS},
            "import-table": lambda _: setattr(self.session, "next_page", "data"),
            "advice": partial(answer_advice, self.session, self._advice),
            "force": self._force_choice,
            "undo": lambda node: self._remove_forced_choice(int(node)),
            "answer": lambda argument: self._submit_answer(*argument.split(":")),
        }

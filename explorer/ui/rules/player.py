"""The Player of the Rules page: renders its steps and handles its clicks."""

from dataclasses import replace
from functools import partial

from explorer.engine.rules.learn import RuleModel
from explorer.errors import InputError
from explorer.evaluate.evaluation import Evaluation
from explorer.evaluate.rule_comparison import evaluate_rules_and_trees
from explorer.language import lazy
from explorer.render.html.escape import Html
from explorer.render.html.quiz import Answers
from explorer.render.player import StepCounter
from explorer.render.rules import actions
from explorer.render.rules.screen import render_rules_screen
from explorer.render.rules.state import RulesContent, RulesState
from explorer.state.view import View
from explorer.ui.session import results
from explorer.ui.session.jobs import JobCancelledError
from explorer.ui.session.player import Actions
from explorer.ui.session.quiz_results import compute_quiz_key
from explorer.ui.session.session import Session

_MAX_UNCONFIRMED_PATHS = 100  # the page waits for an unconfirmed cross-validation before it displays anything


class RulesPlayer:
    page = "rules"
    move_names: tuple[str, ...] = (*actions.ACTIONS, "answer")

    def __init__(self, session: Session, rule_model: RuleModel | None) -> None:
        self.session = session
        self.displayed_result = model = results.get_model(session, session.view.method)
        self._content = content = RulesContent(model, rule_model)
        try:
            self._content = replace(content, evaluations=self._get_evaluations())
        except JobCancelledError:
            pass  # the last step offers its button again
        except InputError as error:
            self._content = replace(content, evaluation_error=error.message)
        self.variant_key = bool(rule_model), bool(self._content.evaluations), bool(self._content.evaluation_error)
        session.view.rule_step = self._build_state().step_number
        session.view.simplified |= session.view.rule_step > 0

    def _get_evaluations(self) -> tuple[Evaluation, ...]:
        """A slow cross-validation waits for a click, so that a link cannot start it."""
        session, model, rule_model = self.session, self._content.model, self._content.rule_model
        if rule_model is None:
            return ()
        is_quick = results.is_small_dataset(model.grow_result.data) and len(rule_model.paths) <= _MAX_UNCONFIRMED_PATHS
        if not is_quick and hash(model) not in session.inputs.confirmed_job_hashes:
            return ()
        compute = partial(
            evaluate_rules_and_trees, model.grow_result, model.settings, results.get_validation_data(session)
        )
        is_shared = session.is_shared and is_quick
        return session.jobs.get_result("rule-comparison", lazy("Testing"), model, compute, is_shared=is_shared)

    def _start_evaluation(self) -> None:
        self.session.jobs.discard_cancelled()
        self.session.inputs.confirmed_job_hashes.add(hash(self._content.model))

    def _build_state(self) -> RulesState:
        return RulesState(self._content, self.session.view)

    def get_counter(self, view: View) -> StepCounter:
        return actions.build_step_counter(view, len(RulesState(self._content, view).steps))

    def get_view_at_step(self, view: View, step: int) -> View:
        return actions.select_step(view, step)

    def is_toggle_on(self, view: View) -> bool:
        return RulesState(self._content, view).is_simplified

    def get_toggled_views(self, view: View) -> dict[str, View]:
        state = RulesState(self._content, view)
        return {
            f"toggle:{flag}": replace(view, **actions.compute_action_changes(state, "toggle", flag)) for flag in "10"
        }

    def render_parts(self, view: View, answers: Answers) -> dict[str, Html]:
        return {"rules": render_rules_screen(RulesState(self._content, view, answers))}

    def apply_action(self, name: str, value: str) -> None:
        changes = actions.compute_action_changes(self._build_state(), name, value)
        vars(self.session.view).update(changes)
        if "rule_step" in changes:
            self.session.answers = {}

    def go_to_step(self, step: int) -> None:
        self.apply_action("step", str(step))

    def set_skipping(self, skip_unchanged: bool) -> None:
        """Stay on the same step, whose number changes, or move to the next one if it is now skipped."""
        step, self.session.view.skip_unchanged = self._build_state().step, skip_unchanged
        if step:
            self.go_to_step(self._build_state().steps.find_number(step))

    def _submit_answer(self, name: str, value: str) -> None:
        session, state = self.session, self._build_state()
        if not state.question or (name == "option" and int(value) not in state.question.options):
            return  # a late click on the previous step's options
        session.answers[name] = value
        is_correct = name == "option" and int(value) == state.question.correct_value
        quiz_name, numbers = f"{self.page} {session.view.skip_unchanged}", state.steps.question_numbers
        quiz_key = compute_quiz_key(quiz_name, session.view.table, state.tree, state.rule_model.settings)
        session.record_answer(quiz_key, state.step_number, is_correct, len(numbers), state.step_number == max(numbers))

    def get_actions(self) -> Actions:
        return {
            **{name: partial(self.apply_action, name) for name in actions.ACTIONS},
            "answer": lambda argument: self._submit_answer(*argument.split(":")),
            "evaluate": lambda _: self._start_evaluation(),
        }

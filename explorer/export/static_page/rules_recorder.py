"""Recorder of every Rules screen that a static page can show."""

from contextlib import suppress
from dataclasses import replace

from explorer.engine.rules.learn import learn_rules
from explorer.errors import InputError
from explorer.evaluate.evaluation import Evaluation
from explorer.evaluate.rule_comparison import evaluate_rules_and_trees
from explorer.explain.rule_narration import Question
from explorer.export.static_page.extent import can_include_rules
from explorer.export.static_page.recording import (
    PageState,
    Recording,
    RecordingContext,
    build_answer_moves,
    find_next_answers,
    find_picks,
    format_answers,
    render_slot,
)
from explorer.language import tr
from explorer.render.html.markup import join_html
from explorer.render.html.quiz import NO_ANSWERS, Answers, render_grade, render_quiz_score
from explorer.render.rules import actions
from explorer.render.rules.screen import render_rules_screen
from explorer.render.rules.state import RulesContent, RulesState
from explorer.state.view import View

_MAX_EVALUATED_CELLS = 10_000  # on a larger table, cross-validation is too slow
_STATE_KEYS = {"rule_step": "step", "simplified": "simplified", "listing": "listing", "focus": "focus", "node": "node"}


def _compute_evaluations(context: RecordingContext) -> tuple[Evaluation, ...]:
    grow_result = context.model.grow_result
    has_redacted_choices = grow_result.forced and not context.view.has_rows  # they have lost their cuts
    if grow_result.data.x.size <= _MAX_EVALUATED_CELLS and not has_redacted_choices:
        validation = None if grow_result.holdout_count else grow_result.validation
        with suppress(InputError):  # such as too few cases for the folds
            return evaluate_rules_and_trees(grow_result, context.model.settings, validation, context.progress)
    return ()


def _encode_fields(fields: actions.ViewChanges) -> PageState:
    """Convert View `fields` to page state. As on the other pages, the first page and the root are stored as None."""
    values = fields | {name: None for name, first in (("listing", 0), ("node", 1)) if fields.get(name) in (0, first)}
    return {key: values[name] for name, key in _STATE_KEYS.items() if name in values}


def _encode_quiz_state(view: View, answers: Answers) -> PageState:
    return {"step": view.rule_step, "quiz": view.quiz or None, "answers": format_answers(answers)}


class _RulesRecorder:
    """A screen is stored once as the part `question` and once as `solution`, whatever the answer."""

    def __init__(self, content: RulesContent, recording: Recording) -> None:
        self._content, self._recording = content, recording
        self._step_changes: dict[str, actions.ViewChanges] = {}  # by pick

    def _compute_changes(self, state: RulesState, pick: str) -> actions.ViewChanges:
        """A pick has the same effect at every step but the overview."""
        name, _, value = pick.partition(":")
        cached_changes = self._step_changes if state.step else {}
        if pick not in cached_changes:
            cached_changes[pick] = actions.compute_action_changes(state, name, value) if name in actions.ACTIONS else {}
        return cached_changes[pick]

    def _add_views(self, part: str, first_view: View, answers: Answers) -> str:
        """Record `first_view` and each view of its step that clicks lead to. Return the markup of the first."""
        views, screens = [first_view], dict[tuple[int, int, bool], str]()
        for view in views:
            state, moves = RulesState(self._content, view, answers), {}
            if (key := (view.listing, view.node, state.is_focused)) not in screens:
                screens[key] = render_rules_screen(state)
            for pick in dict.fromkeys(find_picks(screens[key])):
                changes = self._compute_changes(state, pick)
                moves[pick] = _encode_fields(changes)
                if changes and "rule_step" not in changes and (next_view := replace(view, **changes)) not in views:
                    views.append(next_view)
            self._recording.add_part(part, _encode_fields(vars(view)), screens[key], moves)
        return next(iter(screens.values()))

    def _add_answer(self, view: View, answers: Answers, question: Question | None = None) -> None:
        is_correct, grade = False if answers else None, None
        if question and "option" in answers:
            is_correct, text = question.grade_answer(int(answers["option"]))
            grade = render_grade(is_correct, text)
        score = render_quiz_score(self._recording.add_score_slot(view.rule_step, answers))
        state = _encode_quiz_state(view, answers)
        self._recording.add_part("screen", state, render_slot("solution"), is_correct=is_correct)
        self._recording.add_part("grade", state, join_html(grade, score))

    def add_step(self, view: View) -> None:
        self._add_views("solution", view, {"score": render_slot("grade")})  # the grade is displayed beside the score
        self._add_answer(view, NO_ANSWERS)
        quiz_view = replace(view, quiz=True)
        if not view.rule_step or not (question := RulesState(self._content, quiz_view).question):
            self._add_answer(quiz_view, NO_ANSWERS)
            return
        markup, state = self._add_views("question", quiz_view, NO_ANSWERS), _encode_quiz_state(quiz_view, NO_ANSWERS)
        self._recording.add_part("screen", state, render_slot("question"), build_answer_moves(NO_ANSWERS, markup))
        for answers in find_next_answers(NO_ANSWERS, markup).values():
            self._add_answer(quiz_view, answers, question)


def record_rules(context: RecordingContext) -> Recording | None:
    """Return None if the tree is too large. Rules come from `context.model`, so they are as redacted as its tree."""
    model, view = context.model, context.view
    if not can_include_rules(model.grow_result.collapsed):
        return None
    rule_model = learn_rules(model.grow_result, model.settings, context.progress)
    content = RulesContent(model, rule_model, _compute_evaluations(context))
    steps, overview = RulesState(content, view).steps, {"step": 0, "quiz": None}
    step_numbers = range(1, len(steps) + 1)
    recording = Recording(
        context.fragment_indices,
        steps=[0, *step_numbers],
        counters=[actions.build_step_counter(replace(view, quiz=is_quiz), len(steps)) for is_quiz in (False, True)],
        questions=sorted(steps.question_numbers),
        defaults={"simplified": False, "listing": None, "focus": None, "node": None},
        optional_keys=("listing", "node", "focus"),
        step_reset={"listing": None},
        page_reset={"listing": None, "focus": None, "node": None},
        switches={"simplified": (tr("Simplify"), overview | {"simplified": False}, overview | {"simplified": True})},
    )
    recorder = _RulesRecorder(content, recording)
    for is_simplified in (False, True):
        recorder.add_step(replace(view, simplified=is_simplified))
    for number in step_numbers:
        context.progress.raise_if_cancelled()
        changes = {"step": number, "simplified": True, "node": None}
        recording.redirects |= {(number, False): changes, (number, True): changes}
        recorder.add_step(actions.select_step(view, number))
    recording.redirects[0, True] = recording.redirects[1, True]  # a quiz hides the overview
    return recording

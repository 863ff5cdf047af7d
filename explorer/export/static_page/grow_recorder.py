"""Recorder of every Grow screen that a static page can show."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from explorer.engine.learn import GrowResult
from explorer.explain.grow_steps import GrowSteps
from explorer.export.static_page.extent import PageExtent
from explorer.export.static_page.recording import (
    Moves,
    PageState,
    Recording,
    RecordingContext,
    build_answer_moves,
    find_next_answers,
    find_picks,
    format_answers,
    render_slot,
)
from explorer.language import lazy
from explorer.render.grow import actions, quiz, screen
from explorer.render.grow.opening import render_opening_screen
from explorer.render.grow.panels import list_tabs
from explorer.render.grow.step import GrowStep
from explorer.render.html.quiz import Answers
from explorer.state.view import VIEW_FIELDS, View

_MAX_TABLE_PAGES, _MAX_CASE_PAGES = 30, 4
_OPTIONAL_FIELDS = ("listing", "criteria", "calculation")  # stored as None unless set
_KEY_BY_FIELD = {name: key for key, (name, _) in VIEW_FIELDS.items()}


def _encode_view_changes(changes: actions.ViewChanges, grow_result: GrowResult) -> dict[str, object]:
    return _encode_state({_KEY_BY_FIELD[name]: value for name, value in changes.items()}, grow_result)


def encode_side_state(view: View, grow_result: GrowResult) -> dict[str, object]:
    """Return the part of a page's state that selects the side panel and its content."""
    selection = {"panel": view.panel, "attribute": view.attribute, "cut": view.cut}
    return _encode_state(selection | {name: getattr(view, name) for name in _OPTIONAL_FIELDS}, grow_result)


def _encode_state(changes: PageState, grow_result: GrowResult) -> dict[str, object]:
    """Replace the attribute name by its index, so that the page's URL contains no user text."""
    state, names = dict(changes), [attribute.name for attribute in grow_result.data.attributes]
    if "attribute" in state:
        state["attribute"] = names.index(name) if (name := state["attribute"]) in names else None
    return state | {name: None for name in _OPTIONAL_FIELDS if name in state and not state[name]}


class _StepRecorder:
    def __init__(self, recording: Recording, grow_result: GrowResult, view: View, extent: PageExtent) -> None:
        self.recording, self.grow_result, self.view, self.extent = recording, grow_result, view, extent
        self.step_number, self.picks = view.step, set[str]()

    def _build_step(self, view: View) -> GrowStep:
        return GrowStep(self.grow_result, view, lambda *_: self.extent.statistics[self.step_number])

    def _add_part(
        self, part: str, state: PageState, markup: str, moves: Moves | None = None, is_correct: bool | None = None
    ) -> list[str]:
        self.recording.add_part(part, {"step": self.step_number, **state}, markup, moves, is_correct)
        self.picks.update(picks := find_picks(markup))
        return picks

    def record_step(self) -> None:
        self._record_screens()
        self._record_tree_cards()
        step = self._build_step(self.view)
        if not step.is_collapse:
            self._record_side_panels()
        picks = (pick for pick in sorted(self.picks) if not pick.startswith("next-cut"))
        self.recording.add_moves(self.step_number, {pick: self._compute_move(step, pick) for pick in picks})

    def _record_screens(self) -> None:
        quiz_step = self._build_step(replace(self.view, quiz=True))
        pending: list[tuple[GrowStep, Answers]] = [(self._build_step(self.view), {}), (quiz_step, {})]
        for step, answers in pending:
            is_quiz_pending = quiz.is_quiz_pending(step, answers)
            scored_answers = self.recording.add_score_slot(self.step_number, answers)
            tree_slot = render_slot("question" if is_quiz_pending else "tree")
            markup = screen.compose_screen(step, scored_answers, tree_slot, partial(render_slot, "side"))
            state = {"quiz": step.view.quiz or None, "answers": format_answers(answers)}
            is_correct = quiz.is_answer_correct(step, answers) if answers and not is_quiz_pending else None
            self._add_part("screen", state, markup, build_answer_moves(answers, markup), is_correct)
            pending += ((quiz_step, next_answers) for next_answers in find_next_answers(answers, markup).values())

    def _record_tree_cards(self) -> None:
        def render_card(view: View, is_pending: bool = False) -> str:
            return screen.render_step_tree(self._build_step(view), is_pending)

        quiz_view = replace(self.view, quiz=True)
        self._add_part("question", {}, render_card(quiz_view, is_pending=True))
        self._add_part("tree", {"quiz": True, "focus": None}, render_card(quiz_view))
        default_card = render_card(self.view)
        if "focus:0" in self._add_part("tree", {"quiz": None, "focus": None}, default_card):  # focused by default
            self._add_part("tree", {"quiz": None, "focus": False}, render_card(replace(self.view, focus=False)))
            self._add_part("tree", {"quiz": None, "focus": True}, default_card)

    def _iter_selections(self) -> Iterator[View]:
        yield self.view
        for attribute in self.extent.attributes[self.step_number]:
            name = self.grow_result.data.attributes[attribute].name
            for cut in (None, *self.extent.list_other_cuts(self.step_number, attribute)):
                yield replace(self.view, attribute=name, cut=cut)

    def _record_side_panels(self) -> None:
        default_step = self._build_step(self.view)
        for step in map(self._build_step, self._iter_selections()):
            for panel in list_tabs(default_step):
                self._record_side_panel(step := step.with_panel(panel))
        if default_step.node_split:
            self._record_side_panel(self._build_step(replace(self.view, panel="attribute", criteria=True)))
        self._record_side_panel(self._build_step(replace(self.view, panel="attribute", calculation=True)))
        for page in range(1, _MAX_CASE_PAGES):
            if f"listing:{page}" in self.picks:
                self._record_side_panel(self._build_step(replace(self.view, panel="weights", listing=page)))

    def _record_side_panel(self, step: GrowStep) -> None:
        markup = screen.render_side_panels(step)
        self.picks.update(picks := find_picks(markup))
        cut_moves = {pick: self._compute_move(step, pick) for pick in picks if pick.startswith("next-cut")}
        state = {"step": self.step_number} | encode_side_state(step.view, self.grow_result)
        self.recording.add_part("side", state, markup, cut_moves)

    def _compute_move(self, step: GrowStep, pick: str) -> PageState:
        action, _, value = pick.partition(":")
        state = _encode_view_changes(actions.compute_view_changes(step, action, value), self.grow_result)
        attribute, cut = state.get("attribute"), state.get("cut")
        if isinstance(attribute, int) and isinstance(cut, float):
            direction = int(value.rpartition(":")[2]) if action == "next-cut" else 0
            state["cut"] = self.extent.find_nearest_cut(self.step_number, attribute, cut, direction)
        return state


def _record_table(recording: Recording, grow_result: GrowResult, view: View) -> None:
    for is_quiz in (None, True):
        recording.add_part("screen", {"step": 0, "quiz": is_quiz, "answers": None}, render_slot("table"))
    for page in range(_MAX_TABLE_PAGES):
        markup = render_opening_screen(grow_result, replace(view, listing=page))
        recording.add_part("table", {"listing": page or None}, markup)
        picks, step = find_picks(markup), GrowStep(grow_result, view)
        changes = {pick: actions.compute_view_changes(step, *pick.split(":", 1)) for pick in picks}
        recording.add_moves(0, {pick: _encode_view_changes(changes[pick], grow_result) for pick in picks})
        if f"listing:{page + 1}" not in picks:
            return


def record_growing(context: RecordingContext) -> Recording:
    grow_result, view = context.model.grow_result, context.view
    steps = GrowSteps(grow_result, view.visit)
    step_numbers = sorted(context.extent.statistics) + [len(steps)] * steps.has_collapse_step
    question_nodes = set(quiz.list_quiz_nodes(GrowStep(grow_result, view)))
    recording = Recording(
        context.fragment_indices,
        steps=[0, *step_numbers],
        counters=[actions.build_step_counter(replace(view, quiz=is_quiz), len(steps)) for is_quiz in (False, True)],
        questions=[number for number in step_numbers if steps.get_node(number - 1) in question_nodes],
        initial_step=view.step,
        defaults=encode_side_state(view, grow_result) | {"focus": None},
        optional_keys=(*_OPTIONAL_FIELDS, "focus", "cut", "attribute"),
        step_reset=_encode_view_changes(actions.select_step(0), grow_result),
        page_reset={"focus": None},
    )
    _record_table(recording, grow_result, view)
    for index, number in enumerate(step_numbers):
        context.progress.report(lazy("Making the page"), index / len(step_numbers))
        _StepRecorder(recording, grow_result, replace(view, step=number), context.extent).record_step()
    return recording

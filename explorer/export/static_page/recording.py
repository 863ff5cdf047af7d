"""Rendered screens, indexed by the state that displays them. page.js reads this structure."""

import html
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from explorer.engine.learn import Model
from explorer.engine.progress import Progress
from explorer.export.static_page.extent import PageExtent
from explorer.render.html.escape import Html
from explorer.render.html.quiz import Answers, render_quiz_score
from explorer.render.player import StepCounter
from explorer.state.view import View

PageState = Mapping[str, object]
Moves = Mapping[str, PageState]  # a pick, which is an element's `data-pick` value -> the state changes on a click

# Neighbouring screens share most fragments, so each is stored once.
# The pattern starts with a literal, which `re` scans for several times as fast as for a lookahead.
_FRAGMENT_START = re.compile(
    r'<(?=(?:section|tr|svg|dl|pre|nav|p|div class="(?:body|scroll|chart|evidence))\b|g class="node)'
)
_SLOTS = re.compile(r"<!--(\w+)-->")
_PICKS = re.compile(r' data-pick="([^"]*)"')


def render_slot(part: str) -> Html:
    """Return a placeholder for `part`. User text is escaped, so it can never match one."""
    return Html(f"<!--{part}-->")


def find_picks(markup: str) -> list[str]:
    """Return the `data-pick` value of each clickable element in `markup`."""
    return [html.unescape(pick) for pick in _PICKS.findall(markup)]


def stringify_state(state: PageState) -> dict[str, str]:
    """Convert values to their URL form: None is empty, and a bool is 0 or 1."""
    return {
        name: "" if value is None else str(int(value) if isinstance(value, bool) else value)
        for name, value in state.items()
    }


def _intern_markup(markup: str, fragment_indices: dict[str, int]) -> list[int | str]:
    """Return the fragment indices of `markup`, with the part's name in the position of each slot."""
    result: list[int | str] = []
    for index, text in enumerate(_SLOTS.split(markup)):
        if index % 2:
            result.append(text)
        else:
            fragments = _FRAGMENT_START.sub("\0<", text).split("\0")  # escaping removes any NUL from user text
            result += [fragment_indices.setdefault(item, len(fragment_indices)) for item in fragments if item]
    return result


@dataclass(frozen=True)
class RecordingContext:
    """The argument of a page's recorder."""

    model: Model  # pruned by `view.method` even if `view.settings` has pruning off, and redacted unless it has rows
    view: View
    extent: PageExtent
    fragment_indices: dict[str, int]  # shared by the recordings of all pages
    progress: Progress


@dataclass
class Recording:
    """One page's screens and state transitions. Every page's state has `page`, `step`, `quiz`, `answers`, `stop`."""

    fragment_indices: dict[str, int]
    steps: list[int]
    counters: list[StepCounter]  # without a quiz, and in one
    questions: list[int] = field(default_factory=list)  # the steps that a quiz asks about
    initial_step: int = 0  # on first switching to this page
    defaults: PageState = field(default_factory=dict)  # the state keys that only this page has
    optional_keys: tuple[str, ...] = ()  # cleared in this order until a state has a screen
    step_reset: PageState = field(default_factory=dict)  # applied with any change of step
    page_reset: PageState = field(default_factory=dict)  # applied with any change of page
    # State key -> (label, changes when switched off, changes when switched on).
    switches: dict[str, tuple[str, PageState, PageState]] = field(default_factory=dict)
    redirects: dict[tuple[int, bool], PageState] = field(default_factory=dict)  # (step, quiz) -> the changes they imply
    parts: dict[str, dict[str, Any]] = field(default_factory=dict)
    moves: dict[int, dict[str, dict[str, str]]] = field(default_factory=dict)  # by step and pick

    def add_part(
        self, part: str, state: PageState, markup: str, moves: Moves | None = None, is_correct: bool | None = None
    ) -> None:
        """All states of one `part` must have the same keys. `moves` apply in `state` only."""
        fragments = _intern_markup(markup, self.fragment_indices)
        entry = {"fragments": fragments, "moves": _format_moves(moves or {}) or None, "isCorrect": is_correct}
        entries = self.parts.setdefault(part, {"keys": list(state), "entries": {}})["entries"]
        state_key = "|".join(stringify_state(state).values())
        entries[state_key] = {key: value for key, value in entry.items() if value is not None}

    def add_moves(self, step: int, moves: Moves) -> None:
        self.moves.setdefault(step, {}).update(_format_moves(moves))

    def add_score_slot(self, step: int, answers: Answers) -> Answers:
        """Return `answers`, with a score slot if `step` is the last question. Records every possible score."""
        if not answers or [step] != self.questions[-1:]:
            return answers
        if "score" not in self.parts:
            for count in range(len(self.questions) + 1):
                markup = render_quiz_score({"score": f"{count}/{len(self.questions)}"})
                self.add_part("score", {"score": count}, markup or "")
        return {**answers, "score": render_slot("score")}

    def to_script_data(self) -> dict[str, object]:
        switches = {key: [stringify_state(off), stringify_state(on)] for key, (_, off, on) in self.switches.items()}
        redirects = {f"{step}|{'1' * is_quiz}": changes for (step, is_quiz), changes in self.redirects.items()}
        return {
            "steps": self.steps,
            "counters": [counter.to_json() for counter in self.counters],
            "initialStep": str(self.initial_step),
            "optionalKeys": self.optional_keys,
            "switches": switches,
            "redirects": _format_moves(redirects),
            "parts": self.parts,
            "moves": self.moves,
        }


def _format_moves(moves: Moves) -> dict[str, dict[str, str]]:
    return {pick: stringify_state(changes) for pick, changes in moves.items() if changes}


def format_answers(answers: Answers) -> str:
    return ",".join(f"{name}:{value}" for name, value in answers.items())


def find_next_answers(answers: Answers, markup: str) -> dict[str, Answers]:
    """Return the answers that result from each quiz button in `markup`, by its pick."""
    picks = {pick: pick.split(":") for pick in find_picks(markup) if pick.startswith("answer:")}
    return {pick: {**answers, name: value} for pick, (_, name, value) in picks.items()}


def build_answer_moves(answers: Answers, markup: str) -> Moves:
    answers_by_pick = find_next_answers(answers, markup)
    return {pick: {"answers": format_answers(next_answers)} for pick, next_answers in answers_by_pick.items()}

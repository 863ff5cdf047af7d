"""Lesson navigation, textbook examples, the exercise form and the glossary."""

from collections.abc import Hashable
from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from explorer.data.prepare import prepare_table
from explorer.engine.learn import learn_model
from explorer.export.handout import render_handout
from explorer.language import get_language, lazy, tr
from explorer.lessons.catalogue import Lesson, load_books, load_glossary, load_lessons
from explorer.lessons.exercises.exercise import ALGORITHMS, Exercise
from explorer.render.grow.notation import get_notation_key
from explorer.render.html.escape import Html
from explorer.render.html.quiz import Answers
from explorer.render.lessons import screen
from explorer.state.named_tables import get_default_settings, load_source
from explorer.state.view import View
from explorer.ui.common.components import render_caption, render_frame_part, render_markup
from explorer.ui.common.widgets import render_download_button, render_selectbox
from explorer.ui.session.lesson_navigation import go_to_lesson_step, has_lesson_step
from explorer.ui.session.player import Actions, Player
from explorer.ui.session.session import Session
from explorer.ui.session.tables import select_table


class _LessonPlayer:
    """Wraps a Player to add the lesson bar to its frames, since a step causes no script run."""

    def __init__(self, player: Player, lesson: Lesson, actions: Actions) -> None:
        self._player, self._lesson, self._actions = player, lesson, actions
        self.page, self.move_names, self.displayed_result = player.page, player.move_names, player.displayed_result

    @property
    def variant_key(self) -> Hashable:
        return self._player.variant_key, "lesson"

    def render_parts(self, view: View, answers: Answers) -> dict[str, Html]:
        parts = self._player.render_parts(view, answers)
        return parts | {"lesson": screen.render_lesson_bar(self._lesson, self.page, view)} if view.lesson else parts

    def get_actions(self) -> Actions:
        return {**self._player.get_actions(), **self._actions}

    def __getattr__(self, name: str) -> Any:
        return getattr(self._player, name)


def render_lesson_bar(session: Session, page: str) -> None:
    view = session.view
    if (key := view.lesson) is None:
        return
    if not has_lesson_step(key, view.lesson_step):
        notice = lazy("There is no lesson {lesson} with a stop {step}, so that was ignored.")
        session.notices.add_info(notice.fill(lesson=key[:40], step=str(view.lesson_step)))
        view.lesson, view.lesson_step = None, 1
        return
    actions = {
        "stop": lambda step_number: go_to_lesson_step(session, key, int(step_number)),
        "leave": lambda _: setattr(view, "lesson", None),
    }
    if session.player is None:
        render_markup("lesson", screen.render_lesson_bar(load_lessons()[key], page, view), actions=actions)
    else:
        session.player = _LessonPlayer(session.player, load_lessons()[key], actions)
        render_frame_part("lesson", session.player)


def render_lesson_list(session: Session) -> None:
    cards = screen.render_lesson_cards(load_lessons())
    render_markup("lessons", cards, actions={"lesson": partial(go_to_lesson_step, session)})


def render_book_list(session: Session) -> None:
    def open_example(argument: str) -> None:
        key, _, index = argument.partition(":")
        example, view = load_books()[key].examples[int(index)], session.view
        session.switch_view(
            replace(example.build_view(), present=view.present, layout=view.layout, digits=view.digits), example.page
        )

    render_markup("books", screen.render_book_list(load_books()), actions={"example": open_example})


def _build_exercise_handout(key: str, is_blank: bool, notation: str) -> str:
    source = load_source(key)
    model = learn_model(prepare_table(source.table).dataset, get_default_settings(key))
    return render_handout(model, str(source.title), is_blank, notation=notation)


def render_exercise_form(session: Session) -> None:
    def on_submit() -> None:
        fields = (st.session_state[f"exercise-{name}"] for name in ("seed", "numeric", "missing", "algorithm"))
        session.drafts.exercise = Exercise(*fields)

    def open_quiz(key: str) -> None:
        select_table(session, key)
        session.next_page, session.view.quiz = "grow", True

    exercise = session.drafts.exercise
    defaults = exercise or Exercise(1, has_numeric=True)
    render_caption(
        tr("A small table with no ties, so it has one right tree. Anyone who has its number can see the solution.")
    )
    # In a form, so that a download never uses a partly typed number.
    with st.form("exercise", border=False), st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
        st.number_input(tr("Exercise number"), 0, 999_999_999, defaults.seed, key="exercise-seed", width=170)
        titles = {key: algorithm.title for key, algorithm in ALGORITHMS.items()}
        index = list(titles).index(defaults.algorithm)
        render_selectbox(tr("Algorithm"), titles, index=index, key="exercise-algorithm", width=270)
        st.toggle(tr("A numeric attribute"), defaults.has_numeric, key="exercise-numeric")
        st.toggle(tr("Missing values"), defaults.has_missing, key="exercise-missing")
        st.form_submit_button(tr("Make it"), type="primary", on_click=on_submit)
    if exercise:
        exercise, notation = exercise._replace(language=get_language().code), get_notation_key(session.view)
        with st.container(horizontal=True):
            for label, name, is_blank in (
                (tr("Worksheet {number}", number=str(exercise.seed)), "worksheet", True),
                (tr("Solution {number}", number=str(exercise.seed)), "solution", False),
            ):
                build_content = partial(_build_exercise_handout, exercise.key, is_blank, notation)
                render_download_button(label, f"{exercise.key}-{name}.html", build_content, "text/html")
            st.button(tr("Work through it as a quiz"), on_click=open_quiz, args=[exercise.key])


def render_glossary() -> None:
    render_markup("glossary", screen.render_glossary_table(load_glossary()))

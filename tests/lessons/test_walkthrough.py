"""A lesson step that says to press → keeps its text while the reader does so."""

from dataclasses import replace

from explorer.lessons.catalogue import load_lessons
from explorer.render.lessons.screen import render_lesson_bar


def test_every_step_that_mentions_the_arrow_key_is_a_walkthrough():
    steps = [step for lesson in load_lessons().values() for step in lesson.steps]
    assert [step.is_walkthrough for step in steps] == ["→" in str(step.text) for step in steps]


def test_a_walkthrough_has_its_text_at_later_steps_of_its_page_only():
    lesson = load_lessons()["pruning"]
    view = replace(lesson.steps[2].build_view(), lesson_step=3)
    bars = [render_lesson_bar(lesson, "prune", replace(view, decision=number)) for number in range(4)]
    assert ["Press →" in bar for bar in bars] == [False, True, True, True]
    assert "Press →" not in render_lesson_bar(lesson, "grow", view)

"""Moving a session to a step of a lesson."""

from dataclasses import replace

from explorer.lessons.catalogue import load_lessons
from explorer.ui.session.session import Session


def has_lesson_step(lesson_key: str, step_number: int) -> bool:
    return lesson_key in load_lessons() and 1 <= step_number <= len(load_lessons()[lesson_key].steps)


def go_to_lesson_step(session: Session, lesson_key: str, step_number: int = 1) -> None:
    steps, view = load_lessons()[lesson_key].steps, session.view
    if step_number > len(steps):
        view.lesson, view.lesson_step, session.next_page = None, 1, "lessons"
        return
    step = steps[step_number - 1]
    step_view = replace(step.build_view(), lesson=lesson_key, lesson_step=step_number)
    session.switch_view(replace(step_view, present=view.present, layout=view.layout, digits=view.digits), step.page)

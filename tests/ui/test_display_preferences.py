"""The View menu's choices follow the user, and a book's notation stays with its table."""

import pytest

from explorer.state.view import View
from explorer.ui.lessons import homework, navigation
from explorer.ui.session.lesson_navigation import go_to_lesson_step
from explorer.ui.session.session import Session
from explorer.ui.session.tables import select_table
from tests.ui.test_pages import AppDriver

PREFERENCES = {"notation": "li-hang", "digits": 5, "node_numbers": True, "layout": "one", "present": True}


def open_book_example(session, monkeypatch):
    actions_by_name = {}
    monkeypatch.setattr(navigation, "render_markup", lambda *_, actions: actions_by_name.update(actions))
    navigation.render_book_list(session)
    actions_by_name["example"](f"{next(iter(navigation.load_books()))}:0")


@pytest.mark.parametrize(
    "navigate",
    [
        lambda session, _: go_to_lesson_step(session, "entropy", 2),
        lambda session, _: select_table(session, "weather"),
        open_book_example,
    ],
    ids=["lesson", "table", "book"],
)
def test_display_preferences_survive_a_change_of_view(navigate, monkeypatch):
    session = Session(View("iris", **PREFERENCES), other_views={"weather": (View("weather", digits=2), None)})
    navigate(session, monkeypatch)
    assert session.view.table != "iris"
    assert {name: getattr(session.view, name) for name in PREFERENCES} == PREFERENCES


def test_exercises_and_homework_take_only_a_chosen_notation(monkeypatch):
    notations = []
    monkeypatch.setattr(navigation, "render_handout", lambda *_, notation, **__: notations.append(notation))
    monkeypatch.setattr(navigation, "render_download_button", lambda _label, _name, build_content, _: build_content())
    monkeypatch.setattr(homework, "_build_homework_archives", lambda *arguments: notations.append(arguments[4]))
    app = AppDriver(View("watermelon-2.0-en"))  # its book is Zhou's
    for chosen, expected in ((None, "plain"), ("li-hang", "li-hang")):
        notations.clear()
        app.open_page("lessons", notation=chosen)
        for label in ("Make the sheets", "Make it"):
            next(button for button in app.app_test.button if button.label == label).click().run()
        assert len(notations) >= 3 and set(notations) == {expected}

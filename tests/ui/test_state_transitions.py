"""State that must change, or persist, across settings changes, reloads and quiz answers."""

import pytest

from explorer.engine.force import ForcedChoice
from explorer.engine.settings import PRESETS
from explorer.state.query_parameters import build_all_parameters, parse_link_parameters
from explorer.state.view import View
from explorer.ui.grow.player import GrowPlayer
from explorer.ui.session import frames, results
from explorer.ui.session.session import Session


def create_grow_session(view):
    session = Session()
    session.switch_view(view)
    session.begin_run("grow")
    session.player = GrowPlayer(session)
    return session


def render_after_moves(session, *moves):
    return frames.handle_move_request(session, {"moves": list(moves), "needsFrame": True})["frame"]["parts"]["grow"]


def count_training_rows(session):
    return len(results.get_grow_result(session).grown.data)


@pytest.mark.parametrize("changes", [{"prune": "ebp"}, {"prune": "none"}])
def test_deselecting_a_validated_method_ends_its_holdout_even_after_a_reload(changes):
    session = create_grow_session(View())
    session.change_settings(prune="rep")
    session.change_settings(prune="none")  # the toggle
    assert count_training_rows(session) < 14
    session = create_grow_session(parse_link_parameters(build_all_parameters(session.view))[0])
    assert count_training_rows(session) < 14
    session.select_settings(**changes)
    assert count_training_rows(session) == 14


def test_an_explicit_holdout_survives_a_change_of_method():
    session = create_grow_session(View())
    for changes in ({"holdout": True}, {"prune": "rep"}, {"prune": "ebp"}):
        session.select_settings(**changes)
    assert count_training_rows(session) < 14


@pytest.mark.parametrize(
    "invalid_parameters", [{"case": '{"a":"\\ud800"}'}, {"ignore": '["\\udc00"]'}, {"forced": '[[[],"\\ud800",null]]'}]
)
def test_a_lone_surrogate_in_a_link_is_ignored(invalid_parameters):
    view, ignored = parse_link_parameters(invalid_parameters, "predict")
    assert view == View() and len(ignored) == 1


def test_the_quiz_ends_with_a_score_of_first_attempts():
    session = create_grow_session(
        View("play-tennis", preset="id3", settings=PRESETS["id3"], visit="decisions", quiz=True)
    )
    # Temperature, for Outlook.
    assert "over" not in render_after_moves(session, "answer:attribute:1").split("sentence")[0]
    render_after_moves(session, "to:1", "answer:attribute:0", "to:2", "answer:attribute:2")  # Humidity
    assert "You got 2 of 3 questions right." in render_after_moves(session, "to:3", "answer:attribute:3")  # Wind


def test_a_forced_node_is_not_asked_about():
    html = render_after_moves(create_grow_session(View(quiz=True, forced=(ForcedChoice((), "windy"),))))
    assert "You forced a split on windy" in html and "Your answer" not in html


def test_the_quiz_explains_a_threshold_that_differs_from_its_cut():
    session = create_grow_session(View("iris", preset="c45", settings=PRESETS["c45"], quiz=True))
    html = render_after_moves(session, "answer:attribute:3", "answer:cut:0.8")
    assert "Right: petalwidth" in html and "The cut at 0.8 is written as 0.6" in html


def test_a_skipped_cut_question_is_graded_as_it_is_scored():
    session = create_grow_session(View("iris", preset="c45", settings=PRESETS["c45"], quiz=True))
    html = render_after_moves(session, "answer:attribute:3", "answer:shown:")
    assert "✗ petalwidth is right, but you chose no cut." in html
    assert list(session.quiz_results.values()) == [{"0": False}]


def test_switching_the_quiz_off_and_on_asks_again():
    session = create_grow_session(View(quiz=True))
    assert "Your answer" not in render_after_moves(session, "answer:attribute:2")
    for is_on in (False, True):
        session.view.quiz = is_on
        session.begin_run("grow")
    assert "Your answer" in render_after_moves(session) and not session.quiz_results

"""The lesson bar, and Prune's focus, quiz and toggle, follow the current step."""

import pytest

from explorer.lessons.catalogue import load_lessons
from explorer.state.view import View
from explorer.ui.session import frames, results
from explorer.ui.session.editing import change_source
from tests.support.tables import C45, TEXTBOOK
from tests.ui.test_pages import AppDriver


def test_the_lesson_text_follows_a_move_without_a_script_run():
    app = AppDriver(load_lessons()["entropy"].steps[1].build_view())
    assert "Entropy puts a number" in app.open_page("grow", lesson="entropy", lesson_step=2)

    def render_bar_after(move):
        return frames.handle_move_request(app.session, {"moves": [move], "needsFrame": True})["frame"]["parts"][
            "lesson"
        ]

    moved_bar = render_bar_after("by:1")
    assert "Entropy puts a number" not in moved_bar and "Restore this step" in moved_bar
    assert "Entropy puts a number" in render_bar_after("by:-1")


def test_the_focus_stays_on_its_path_when_the_tree_regrows():
    app = AppDriver(View("credit-g", preset="c45", settings=C45))
    app.open_page("prune")
    tree = results.get_grow_result(app.session).collapsed
    frames.apply_moves(app.session, [f"node:{tree.get_children(0)[1]}"])
    app.session.change_settings(min_cases=4)
    assert '<span class="path">checking_status = 0&lt;=X&lt;200</span>' in app.open_page("prune")


def test_the_quiz_on_pruning_ends_with_the_score_of_the_first_attempts():
    app = AppDriver(View("weather", settings=TEXTBOOK.replace(prune="ebp"), quiz=True))
    app.open_page("prune")

    def render_screen_after(*moves):
        return frames.handle_move_request(app.session, {"moves": moves, "needsFrame": True})["frame"]["parts"]["prune"]

    keep, prune, raise_subtree = (f"answer:action:{number}" for number in range(3))
    # The decisions are prune, keep, prune, keep and keep. The first is a tie with raising.
    assert "quiz is over" not in render_screen_after(raise_subtree, "by:1", prune, "by:-1", "by:1", keep, "by:1", prune)
    assert "You got 3 of 5 questions right" in render_screen_after("by:1", "answer:shown:", "by:1", keep)


@pytest.mark.parametrize(("method", "is_quiz"), [("ebp", False), ("ebp", True), ("rep", False)])
def test_a_prefetched_toggle_frame_equals_the_frames_of_the_move_and_of_a_script_run(method, is_quiz):
    app = AppDriver(View("weather", method=method, quiz=is_quiz))
    change_source(app.session)  # a copy, whose frames are not cached
    app.open_page("prune")
    prefetched = {}
    while batch := frames.handle_prefetch_request(app.session, {"step": 0, "cachedKeys": list(prefetched)})["frames"]:
        prefetched |= batch
    assert len({frame["context"] for frame in prefetched.values()}) == 1
    for move, is_pruned in (("toggle:1", True), ("toggle:0", False)):
        frame = frames.handle_move_request(app.session, {"moves": ["to:1", move], "needsFrame": True})["frame"]
        assert frame == prefetched[move]
        assert (frame["isToggleOn"], frame["counter"]["step"]) == (is_pruned, int(is_quiz))
        app.open_page("prune")
        assert frames.get_current_frame(app.session) == frame

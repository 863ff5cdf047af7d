"""The Rules page: its toggle, quiz, paging, size limit and jobs."""

import re

from explorer.engine.rules import learn
from explorer.state.view import View
from explorer.ui.rules import player
from explorer.ui.session import frames, results
from explorer.ui.session.editing import change_source
from tests.support.tables import C45
from tests.ui.test_pages import AppDriver


def open_rules(table="golf", **changes):
    app = AppDriver(View(table, preset="c45", settings=C45, **changes))
    app.open_page("rules")
    return app


def read_screen_after(app, *moves):
    frame = frames.handle_move_request(app.session, {"moves": moves, "needsFrame": True})["frame"]
    return re.sub("<.*?>", "", frame["parts"]["rules"])


def test_the_toggle_and_a_click_on_a_leaf_need_no_script_run():
    app = open_rules()
    assert "into 4 rules and a default class" in read_screen_after(app, "toggle:1")
    assert "Its paths as rules" in read_screen_after(app, "to:3", "toggle:0")
    leaf = results.get_rule_model(app.session).paths[2].leaf
    assert "Path 3 of 5outlook = overcast → Play" in read_screen_after(app, f"node:{leaf}")


def test_the_quiz_hides_each_answer_and_scores_first_attempts():
    app = open_rules(quiz=True, skip_unchanged=True)
    assert "45.4%" not in read_screen_after(app) and "Which condition" in read_screen_after(app)
    assert "✗" in read_screen_after(app, "answer:option:1")
    assert "✓" in read_screen_after(app, "to:1", "answer:option:0")
    assert "otherwise" not in read_screen_after(app, "by:1", "answer:option:-1", "to:5")
    assert "You got 1 of 4 questions right" in read_screen_after(app, "answer:shown:")


def test_a_dropped_rule_is_in_the_list_only_until_its_step():
    app = AppDriver(View("labor", preset="c45", settings=C45.replace(subsets=True), rule_step=999))
    app.open_page("rules")
    assert "is dropped: without it, the training errors fall" in read_screen_after(app, "by:-1")
    rule_count = len(results.get_rule_model(app.session).rule_set.rules)
    assert read_screen_after(app).count("→") == rule_count + 3  # the default class, and the dropped rule twice
    assert read_screen_after(app, "by:1").count("→") == rule_count + 1


def test_a_tree_past_the_size_limit_still_lists_its_paths(monkeypatch):
    monkeypatch.setattr(learn, "MAX_PATHS", 10)
    app = AppDriver(View("soybean", preset="c45", settings=C45, rule_step=5))
    change_source(app.session)  # a copy, whose jobs are not cached for other tests
    assert "Raise the minimum cases" in app.open_page("rules")
    assert "21 to 40 of" in read_screen_after(app, "toggle:1", "by:1", "listing:1")


def test_a_slow_cross_validation_waits_for_a_click(monkeypatch):
    monkeypatch.setattr(player, "_MAX_UNCONFIRMED_PATHS", 0)
    app = open_rules(rule_step=999)
    assert "Run it" in read_screen_after(app)
    app.session.player.get_actions()["evaluate"]("")
    assert "10-fold stratified cross-validation on 14 cases" in app.open_page("rules")

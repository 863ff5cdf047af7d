"""What Prune shows for a χ² decision."""

import re
from html import unescape

from explorer.engine.learn import learn_model
from explorer.render.prune.screen import render_prune_screen
from explorer.state.view import View
from tests.support.tables import ID3, load_dataset


def render_step_text(table, step, quiz=False, **changes):
    settings = ID3.replace(prune="chi2", **changes)
    view = View(settings=settings, method="chi2", decision=step, quiz=quiz)
    markup = render_prune_screen(learn_model(load_dataset(table), settings), view)
    return " ".join(unescape(re.sub(r"<[^>]+>", " ", markup)).split())


def test_a_step_has_the_counts_and_a_quiz_hides_only_the_result():
    step, question = render_step_text("restaurant", 4), render_step_text("restaurant", 4, quiz=True)
    for text in (step, question):
        assert (
            "Patrons = Some 4 (2) 0 (2) 4 Patrons = Full 2 (3) 4 (3) 6 Patrons = None 0 (1) 2 (1) 2 Total 6 6 12"
            in text
        )
        assert "With 2 degrees of freedom, the critical value at significance level 0.05 is 5.991." in text
    assert "Δ 6.667 > critical value 5.991" in step and "6.667" not in question


def test_a_kept_test_says_why_those_above_it_have_no_step():
    assert "the tests above it stay too" in render_step_text("restaurant", 1, significance=0.2)
    assert "the tests above it" not in render_step_text("restaurant", 4)


def test_dropped_cases_have_a_row():
    assert "Dropped cases" in render_step_text("weather", 99, missing_split="drop", significance=0.001)

"""Confirming and correcting what Check assumed."""

from tests.check.test_assumptions import INPUTS

PASTE_LABEL = "Paste your tree for this table"


def test_an_assumption_is_corrected_confirmed_and_undone(open_app):
    app = open_app("check?table=play-tennis")
    app.enter_text(PASTE_LABEL, (INPUTS / "skipped-negation.txt").read_text())
    app.assert_text_visible(
        "Unconfirmed", '"nicht" does not change the meaning', "If so, your tree is the same as ours"
    )
    app.page.get_by_text('"nicht" does not change').click()
    app.click_target(app.page.locator("details[open] button"))
    app.assert_text_visible("If so, your tree differs from ours", '"nicht" as "not"')
    app.click_target("Confirm")
    app.assert_text_visible("The first difference", "Wind")
    app.reload_page()
    app.assert_text_visible("The first difference", "Confirmed for this table")
    app.click_target(app.page.locator(".confirmed button"))
    app.assert_text_visible("Unconfirmed", "If so, your tree is the same as ours")


def test_another_numbering_is_proposed_beside_the_verdict(open_app):
    app = open_app("check?table=play-tennis")
    app.enter_text(PASTE_LABEL, (INPUTS / "reversed-0-1.txt").read_text())
    app.assert_text_visible("The first difference", "Or did you mean another numbering?")
    app.click_target("Confirm")
    app.assert_text_visible("✓ Your tree is the same as ours", "Confirmed for this table")

import json
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

from tests.check.student_program import Student
from tests.support.browser import run_server

pytestmark = pytest.mark.slow


def test_a_quiz_round_hides_the_answer_and_accepts_a_tie(open_app):
    app = open_app("?table=watermelon-2.0&step=2&quiz=1")
    html = app.page.content()
    assert "0.458" not in html
    assert "Step 2 of" not in html
    expect(app.page.locator(".tree")).not_to_contain_text("根蒂")
    expect(app.page.locator(".tree .node, .tree .outline")).to_have_count(4)
    app.click_target("触感")
    app.assert_text_visible("Right", "ties", "0.458")
    app.press_keys("ArrowLeft")
    app.click_target("色泽")
    app.assert_text_visible("Not 色泽")


def test_a_quiz_asks_for_the_cut_and_for_pruning_decisions(open_app):
    app = open_app("?table=weather&step=2&quiz=1")
    app.click_target("humidity")
    app.click_target("87.5")
    app.assert_text_visible("humidity is right, but not the cut at 87.5")
    app.go_to_page("Prune")
    app.assert_text_visible("What will happen to the test on windy?")
    expect(app.page.locator(".node.pruned")).to_have_count(0)
    app.click_target(app.page.locator(".choices button", has_text="Prune"))
    app.assert_text_visible("Right: prune")


def test_a_deep_link_opens_its_view_on_a_cold_server(open_app):
    forced = json.dumps([[[], "windy", None]])
    link = urlencode({"table": "golf", "preset": "id3", "prune": "mep", "forced": forced, "step": 1, "colour": "red"})
    with run_server() as server:
        app = open_app(f"prune?{link}", address=server.address)
        app.assert_text_visible("Step 1 of", "expected error rate", "colour=red")
        expect(app.page.locator(".node.forced")).to_contain_text("windy")


def test_the_url_follows_the_view_without_adding_history_entries(open_app):
    app = open_app()
    history_length = app.page.evaluate("history.length")
    app.press_keys("ArrowRight", "ArrowRight", "ArrowRight")
    assert app.page.evaluate("history.length") == history_length
    open_app(app.page.url.removeprefix(app.address + "/")).assert_text_visible("Step 4 of 12")


def test_a_books_example_opens_its_view_and_the_criteria_can_be_compared(open_app):
    app = open_app("lessons")
    app.page.get_by_text("Li Hang", exact=True).click()
    app.click_target("CART and the Gini index")
    app.assert_text_visible("its Gini index, 0.267, is the lowest")
    app.page.get_by_role("button", name="Compare the criteria").dblclick()
    app.assert_text_visible("They all choose 有自己的房子")
    app.page.wait_for_url("**criteria=1*")
    app.reload_page()
    app.assert_text_visible("They all choose 有自己的房子")


def test_a_program_is_tested_manually_and_its_failure_opens_in_check(open_app):
    app = open_app("check?table=play-tennis&checking=program")
    for number in (1, 2):
        table = app.download_file(f"Download table {number}").decode()
        app.enter_text("Paste what your program printed for it", repr(Student(table, "added").grow_tree()))
        app.assert_text_visible("Your program has a known mistake")
        app.click_target("Next table")
    app.reload_page()
    app.assert_text_visible("every one of the 2 trees", "without their weights")
    app.click_target("Show me where")
    app.assert_text_visible("Your tree has a known mistake", "every one of the 2 trees", "Our tree")


def test_a_lesson_leads_from_page_to_page(open_app):
    app = open_app("lessons")
    app.click_target("Entropy and gain")
    app.assert_text_visible("1 of 5", "On 9 of these 14 days", "Which attribute will be tested")
    app.press_keys("n")
    app.assert_text_visible("2 of 5", "0.940 bits", "Which attribute?")
    app.press_keys("b")
    app.assert_text_visible("1 of 5")
    open_app("?lesson=classifying&stop=2").assert_text_visible("2 of 4", "How the prediction adds up", "0.443")


def test_tab_and_enter_reach_a_row_of_the_table(open_app):
    app = open_app()
    row = app.page.locator(".scores tr", has_text="windy")
    for _ in range(40):
        app.page.keyboard.press("Tab")
        if row.evaluate("row => row === document.activeElement"):
            break
    app.press_keys("Enter")
    app.assert_text_visible("What windy does to the classes")


def test_the_next_key_shows_an_unanswered_question_before_it_moves_on(open_app):
    app = open_app("?table=weather&quiz=1")
    app.press_keys("ArrowRight")
    app.assert_text_visible("Step 1", "Split on outlook")
    app.press_keys("ArrowRight")
    app.assert_text_visible("Step 2", "Which attribute will be tested")


def test_an_exercises_worksheet_is_for_the_number_typed(open_app):
    app = open_app("lessons")
    app.page.get_by_label("Exercise number").fill("7")
    app.click_target("Make it")
    assert b"Exercise 7, numeric: worksheet" in app.download_file("Worksheet 7")


def test_presenting_hides_all_but_the_step_until_escape(open_app):
    app = open_app("?table=weather&present=1", size=(1366, 768))
    expect(app.page.get_by_test_id("stTopNavLink").first).to_be_hidden()
    expect(app.page.locator(".card.panel:visible")).to_have_count(1)
    expect(app.page.get_by_role("button", name="Leave")).to_be_visible()
    app.press_keys("Escape")
    expect(app.page.get_by_test_id("stTopNavLink").first).to_be_visible()


def test_a_handout_is_self_contained(open_app, tmp_path):
    app = open_app()
    app.open_download_menu()
    (tmp_path / "handout.html").write_bytes(app.download_file("Worked solution"))
    app.requests.clear()
    app.page.goto((tmp_path / "handout.html").as_uri())
    app.assert_text_visible("1 × 5/13 = 0.385", "The final tree", within="body")
    assert app.requests == [(tmp_path / "handout.html").as_uri()]
    app.requests.clear()

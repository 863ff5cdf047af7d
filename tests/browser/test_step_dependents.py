"""Content that depends on the step is updated, although stepping does not rerun the page."""

from playwright.sync_api import expect


def test_a_lesson_steps_text_is_hidden_after_stepping_and_can_be_restored(open_app):
    app = open_app("?lesson=pruning&stop=5")
    app.assert_text_visible("Here is one such decision")
    app.press_keys("ArrowRight")
    app.assert_text_visible("You have moved on from this lesson step", "Step 2 of 5")
    app.click_target("Restore this step")
    app.assert_text_visible("Here is one such decision", "Step 1 of 5")


def test_download_gives_the_tree_on_screen(open_app):
    app = open_app("prune?table=weather&prune=ebp")
    app.press_keys("ArrowRight")
    app.open_more_formats()
    assert app.download_file("Text, as J48 prints it").count(b"(") == 6
    app.press_keys("Escape")
    app.go_to_page("Grow")
    app.open_more_formats()
    assert app.download_file("Text, as J48 prints it").count(b"(") == 7


def test_pruning_stays_off_when_switched_off_during_play(open_app):
    app = open_app("prune?table=labor")
    app.click_target("Play")
    app.assert_text_visible("Step 1 of")
    app.toggle_widget("pruning")
    app.page.wait_for_timeout(3500)
    assert "Pruning is off" in app.page.inner_text(".sentence")


def test_the_page_follows_the_pruning_toggle_without_a_script_run(open_app):
    app = open_app("prune?table=weather")
    switch = app.page.get_by_role("switch", name="Prune", exact=True)

    def assert_pruning(is_on):
        app.assert_text_visible("The pruned tree" if is_on else "The unpruned tree")
        expect(switch).to_be_checked(checked=is_on)
        expect(app.page.get_by_role("button", name="Settings (1)")).to_have_count(int(is_on))
        assert ("prune=ebp" in app.page.url) == is_on

    app.page.evaluate(
        "new MutationObserver(() => (window.hasRun = true))"
        ".observe(document.querySelector('[data-testid=stApp]'), { attributeFilter: ['data-test-script-state'] })"
    )
    switch.focus()
    app.press_keys("Space")
    assert_pruning(True)
    app.press_keys("Space", "ArrowRight", "Home")  # a step switches pruning on
    assert_pruning(True)
    app.toggle_widget("pruning")
    assert_pruning(False)
    assert not app.page.evaluate("window.hasRun")

    app.toggle_widget("pruning")
    app.go_to_page("Data")
    expect(app.page.get_by_role("button", name="Settings (1)")).to_be_visible()
    app.navigate_history(-1)
    assert_pruning(True)
    app.toggle_widget("pruning")
    app.reload_page()
    assert_pruning(False)

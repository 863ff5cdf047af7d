"""Session state survives a reload, a disconnection and a server restart."""

import random

import pytest
from playwright.sync_api import expect

from explorer.ui.session.browser_store import MAX_STORED_BYTES
from tests.support.browser import ROOT, run_server
from tests.support.relay import TcpRelay

pytestmark = pytest.mark.slow

FRUIT = b"size,colour,fruit\n" + b"".join(
    b"%d,%s,%s\n" % (size, b"red" if size % 2 else b"green", b"cherry" if size < 5 or size > 11 else b"apple")
    for size in (3, 8, 1, 13, 6, 2, 14, 9, 4, 12, 7, 10, 15, 5)
)
TREE = "{'colour': {'red': 'cherry', 'green': 'apple'}}"
# The tab's record lists the edits only once the browser has stored their file.
STORED_EDITS_NAME = "JSON.parse(Object.values(sessionStorage)[0]).record.tables.yours1?.edits"


def generate_csv(row_count):
    rng = random.Random(0)
    points = ((rng.random(), rng.random()) for _ in range(row_count))
    return "\n".join(["x,y,kind", *(f"{x:.5f},{y:.5f},{'secret' if x > 0.5 else 'open'}" for x, y in points)]).encode()


def populate_session(app):
    """Upload and edit a table, paste a tree, change a setting and step. Returns the screen's text."""
    app.upload_and_use_table("fruit.csv", FRUIT)
    app.select_tab("Blank cells")
    app.click_target(app.page.locator("button.cell").first)
    app.go_to_page("Check")
    app.enter_text("Paste your tree for this table", TREE)
    app.go_to_page("Grow")
    app.choose_option("preset", "Textbook")
    app.press_keys("ArrowRight", "ArrowRight")
    return read_screen_text(app)


def read_screen_text(app):
    return [
        app.page.locator(selector).first.text_content() for selector in (".c45-player output", ".narration", ".stage")
    ]


def assert_session_restored(app, screen):
    expect(app.page.locator(".c45-offline")).to_be_hidden()
    expect(app.page.locator(".st-key-table input")).to_have_value("fruit.csv")
    expect(app.page.locator(".st-key-preset input")).to_have_value("Textbook C4.5")
    assert read_screen_text(app) == screen
    app.go_to_page("Check")
    expect(app.page.get_by_label("Paste your tree for this table")).to_have_value(TREE)
    app.go_to_page("Data")
    assert app.download_file("Download the table").splitlines()[1] == b",red,cherry"
    app.go_to_page("Grow")


def test_a_reload_restores_the_session_and_a_link_overrides_the_view(open_app):
    app = open_app()
    screen = populate_session(app)
    assert screen[0].startswith("Step 3") and "fruit" not in app.page.url
    app.reload_page()
    assert_session_restored(app, screen)

    app.open_link("grow?table=iris&step=2")
    app.assert_text_visible("Step 2 of 14", "petalwidth ≤ 0.6")
    app.choose_option("table", "fruit.csv")
    assert read_screen_text(app) == screen

    session_archive = app.download_from_menu("Save my work")
    other_client = open_app()
    other_client.go_to_page("Data")
    other_client.upload_file("work.c45", session_archive)
    other_client.assert_text_visible("Step 3")
    assert_session_restored(other_client, screen)

    app.click_target("Make a link that carries the table")
    link = app.page.get_by_test_id("stCode").inner_text()
    link_client = open_app(link.removeprefix(f"{app.address}/"))
    assert read_screen_text(link_client) == screen and "#" not in link_client.page.url


def test_a_disconnection_is_shown_and_a_restart_loses_nothing(open_app):
    with run_server() as first_server:
        relay = TcpRelay(first_server.address)
        app = open_app(address=relay.address)
        screen = populate_session(app)
        relay.drop_connections()
        expect(app.page.locator(".c45-offline")).to_be_visible()
        app.page.keyboard.press("ArrowLeft")  # that frame was prefetched
        app.assert_text_visible("Step 2 of")
        app.page.keyboard.press("ArrowRight")
        with app.expect_rerun():
            relay.allow_connections()
        assert_session_restored(app, screen)
        app.press_keys("ArrowLeft")
    expect(app.page.locator(".c45-offline")).to_be_visible()
    with run_server() as second_server:
        with app.expect_rerun():
            relay.port = int(second_server.address.rsplit(":", 1)[1])
        app.press_keys("ArrowRight")
        assert_session_restored(app, screen)


def test_back_and_forward_change_only_the_page(open_app):
    app = open_app("?table=labor")
    app.click_target(app.page.locator(".scores tr", has_text="pension"))
    app.click_target("Force pension")
    app.go_to_page("Prune")
    app.choose_option("method", "Pessimistic")
    app.navigate_history(-1)
    app.click_target("Undo")
    app.navigate_history(1)
    assert "prune=pep" in app.page.url and "forced" not in app.page.url
    app.upload_and_use_table("fruit.csv", FRUIT)
    app.navigate_history(-1)
    app.assert_text_visible("cherry")


def test_a_large_table_is_stored_encrypted_and_hidden_from_other_tabs(open_app):
    app = open_app()
    app.upload_and_use_table("large.csv", generate_csv(20_000))
    app.select_tab("Blank cells")
    app.click_target("Remove values at random")
    app.go_to_page("Grow")
    app.page.wait_for_function("JSON.parse(Object.values(sessionStorage)[0]).record.page === 'grow'")
    screen = read_screen_text(app)
    app.reload_page()
    assert read_screen_text(app) == screen

    app.page.close()
    app.page = app.page.context.new_page()
    app.open_link("")
    app.assert_text_visible("Will they play?")
    stored_files = app.page.evaluate("""async () => {
      const done = (request) => new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
      const database = await done(indexedDB.open("c45-work"));
      const files = await done(database.transaction("files").objectStore("files").getAll());
      return files.map((file) => new TextDecoder().decode(file));
    }""")
    assert stored_files and not any("secret" in file or file.startswith("x") for file in stored_files)


def test_a_table_too_large_to_store_warns_on_unload_and_is_requested_again(open_app, tmp_path):
    comments = (b"%" * 1023 + b"\n") * (MAX_STORED_BYTES // 1024)
    (path := tmp_path / "huge.arff").write_bytes((ROOT / "datasets" / "iris.arff").read_bytes() + comments)
    app = open_app()
    app.upload_and_use_table(path)
    app.go_to_page("Grow")
    app.press_keys("ArrowRight")
    screen, dialog_types = read_screen_text(app), []
    app.page.on("dialog", lambda dialog: (dialog_types.append(dialog.type), dialog.accept()))
    app.reload_page()
    assert dialog_types == ["beforeunload"]
    app.assert_text_visible('Choose "huge.arff" again')
    app.go_to_page("Data")
    app.upload_file(path.rename(tmp_path / "renamed.arff"))
    app.go_to_page("Grow")
    assert read_screen_text(app) == screen


def test_steps_are_prefetched_in_batches_and_a_setting_keeps_the_current_step(open_app):
    app = open_app("?table=diabetes")
    app.press_keys("ArrowRight")
    app.page.wait_for_timeout(500)
    request_count = len(app.requests)
    app.press_keys(*["ArrowRight"] * 12)
    assert len(app.requests) - request_count < 6
    path_text = app.page.locator(".path").inner_text()
    app.toggle_widget("view-quiz")
    app.assert_text_visible("Step 14", path_text)


def upload_and_edit_large_table(app):
    app.upload_and_use_table("large.csv", generate_csv(4_000))
    app.select_tab("Blank cells")
    app.click_target("Remove values at random")
    app.page.wait_for_function(STORED_EDITS_NAME)
    return app.download_file("Download the table")


def test_editing_in_a_duplicated_tab_keeps_the_first_tabs_edits(open_app):
    app = open_app()
    edited_table, first_page = upload_and_edit_large_table(app), app.page
    with first_page.expect_popup() as popup_info:
        first_page.evaluate("window.open(location.href)")  # which copies sessionStorage, as duplicating does
    app.page = popup_info.value
    app.assert_text_visible("Remove values at random")
    first_edits_name = app.page.evaluate(STORED_EDITS_NAME)
    app.click_target("Remove values at random")
    app.page.wait_for_function(f"(name) => {STORED_EDITS_NAME} !== name", arg=first_edits_name)
    assert app.download_file("Download the table") != edited_table
    app.page.close()
    app.page = first_page
    app.reload_page()
    assert app.download_file("Download the table") == edited_table


def test_a_table_whose_edits_the_browser_has_lost_opens_without_them(open_app):
    app = open_app()
    upload_and_edit_large_table(app)
    app.page.evaluate(
        """async (name) => {
          const done = (request) => new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
          const database = await done(indexedDB.open("c45-work"));
          await done(database.transaction("files", "readwrite").objectStore("files").delete(name));
        }""",
        app.page.evaluate(STORED_EDITS_NAME),
    )
    app.reload_page()
    app.assert_text_visible('no longer has your edits to "large.csv"')
    expect(app.page.locator(".st-key-table input")).to_have_value("large.csv")


def test_a_reload_keeps_the_quiz_score(open_app):
    app = open_app("?table=play-tennis&quiz=1&visit=decisions&step=1")
    for answer in ("Outlook", "Humidity"):
        app.click_target(app.page.locator(".choices button", has_text=answer))
        app.press_keys("ArrowRight")
    app.reload_page()
    app.click_target(app.page.locator(".choices button", has_text="Wind"))
    app.assert_text_visible("You got 3 of 3 questions right")

"""A click takes effect although another message to the server starts a script run at the same time."""

from contextlib import contextmanager

BUFFER_MESSAGES_SCRIPT = """(count) => {
  const send = WebSocket.prototype.send;
  window.bufferedSends = [];
  WebSocket.prototype.send = function (message) {
    if (bufferedSends.push(() => send.call(this, message)) === count) WebSocket.prototype.send = send;
  };
}"""


@contextmanager
def buffer_messages(page, count):
    """Buffer the next `count` WebSocket messages, as a slow network might, and send them together on exit."""
    page.evaluate(BUFFER_MESSAGES_SCRIPT, count)
    yield
    page.wait_for_function(f"bufferedSends.length === {count}")
    page.evaluate("bufferedSends.forEach((send) => send())")


def test_a_submit_and_a_download_survive_the_rerun_of_an_edited_field(open_app):
    app = open_app("lessons")
    app.page.get_by_role("tab", name="Set homework").click()
    app.page.get_by_label("Or a number of students").fill("2")
    with app.expect_rerun(), buffer_messages(app.page, 2):
        app.page.get_by_role("button", name="Make the sheets").click()  # the field's blur sends the second message
    app.assert_text_visible("Download both now")

    with app.page.expect_download() as download_info, buffer_messages(app.page, 1):
        app.page.get_by_role("button", name="Sheets, to hand out").click()
        app.enter_text("Or a number of students", "3")
    assert download_info.value.suggested_filename.endswith("-sheets.zip")

"""Starting the real app and driving it in Chromium. The benchmarks and the pictures use this too."""

import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from playwright.sync_api import expect, sync_playwright

ROOT = Path(__file__).parents[2]
CHROMIUM_NAMES = ("chromium", "chromium-browser")
expect.set_options(timeout=30_000)


class Server(NamedTuple):
    address: str
    process: subprocess.Popen


def find_free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@contextmanager
def run_server(*arguments, command=None, directory=ROOT, environment=None, port=None):
    """Run the app, or `command` with {port} substituted. Fails on exit if the server logged a traceback."""
    port = port or find_free_port()
    command = command or [sys.executable, "-m", "explorer", "app", *arguments, "--no-browser", "--port", "{port}"]
    with tempfile.TemporaryFile("w+") as log:
        process = subprocess.Popen(
            [str(part).replace("{port}", str(port)) for part in command],
            cwd=directory,
            env=os.environ | {"STREAMLIT_LOGGER_ENABLE_RICH": "false"} | (environment or {}),
            stdout=log,
            stderr=log,
        )
        try:
            deadline = time.monotonic() + 90
            while process.poll() is None and time.monotonic() < deadline:
                with socket.socket() as probe:
                    if probe.connect_ex(("127.0.0.1", port)) == 0:
                        break
                time.sleep(0.02)
            yield Server(f"http://127.0.0.1:{port}", process)
        finally:
            process.kill()
            process.wait()
            log.seek(0)
            output = log.read()
            assert "Traceback" not in output, output


@contextmanager
def launch_chromium(executable_names=CHROMIUM_NAMES, extra_flags=()):
    """Launch $CHROMIUM, else the first of `executable_names` on PATH, else the build that Playwright installs."""
    executable_path = os.environ.get("CHROMIUM") or next(filter(None, map(shutil.which, executable_names)), None)
    with sync_playwright() as playwright:
        flags = ["--disable-background-networking", "--disable-component-update", *extra_flags]
        yield playwright.chromium.launch(executable_path=executable_path, args=flags)


class BrowserClient:
    def __init__(self, browser, address, link="", size=(1920, 1080), is_dark=False, page=None, is_animated=True):
        """Use a new browser context, or a `page` from another client's `release_page`."""
        self.page = page or browser.new_context().new_page()
        self.page.set_viewport_size(dict(zip(("width", "height"), size, strict=True)))
        self.page.emulate_media(
            color_scheme="dark" if is_dark else "light", reduced_motion="no-preference" if is_animated else "reduce"
        )
        self.page.set_default_timeout(60_000)
        self.requests, self.errors, self.address = [], [], address
        self._listeners = {
            "request": lambda request: self.requests.append(request.url),
            "websocket": lambda websocket: self.requests.append(websocket.url.replace("ws:", "http:")),
            "pageerror": lambda error: self.errors.append(error.stack),
        }
        for event, listener in self._listeners.items():
            self.page.on(event, listener)
        self.open_link(link)

    def open_link(self, link):
        self.page.goto(f"{self.address}/{link}")
        self._wait_for_run(0)

    def reload_page(self):
        self.page.reload()
        self._wait_for_run(0)

    def navigate_history(self, delta):
        with self.expect_rerun():
            self.page.evaluate(f"history.go({delta})")

    def _wait_for_run(self, previous_run):
        self.page.wait_for_function(f"Number(document.documentElement.dataset.run) > {previous_run}")
        self.page.wait_for_selector("[data-testid=stApp][data-test-script-state=notRunning]")

    @contextmanager
    def expect_rerun(self):
        """Wait for the script run that the enclosed action triggers."""
        run = self.page.evaluate("document.documentElement.dataset.run")
        yield
        self._wait_for_run(run)

    def press_keys(self, *keys):
        for key in keys:
            with self.expect_rerun():
                self.page.keyboard.press(key)

    def click_target(self, target):
        """`target` is a button's name or a locator."""
        if isinstance(target, str):
            target = self.page.get_by_role("button", name=target).first
        with self.expect_rerun():
            target.click()

    def go_to_page(self, name):
        self.click_target(self.page.get_by_test_id("stTopNavLink").filter(has_text=name).first)

    def select_tab(self, name):
        self.click_target(self.page.get_by_role("tab", name=name))

    def toggle_widget(self, key):
        self.click_target(self.page.locator(f".st-key-{key} label").first)

    def open_expander(self, label):
        """Wait for its animation, which ignores reduced motion. Until it ends, a click can land on two elements."""
        summary = self.page.locator("summary", has_text=label)
        summary.click()
        self.page.locator("details[open]:not([style*=height])", has=summary).wait_for()

    def choose_option(self, key, option):
        box = self.page.locator(f".st-key-{key} input")
        box.click()
        box.fill(option)
        self.click_target(self.page.get_by_role("option", name=option).first)

    def enter_text(self, label, text):
        with self.expect_rerun():
            self.page.get_by_label(label, exact=True).fill(text)
            self.page.keyboard.press("Control+Enter")
            self.page.get_by_label(label, exact=True).blur()

    def upload_file(self, name, content=None):
        """`name` is a file name if `content` is given, else a path."""
        file = name if content is None else {"name": name, "mimeType": "application/octet-stream", "buffer": content}
        with self.expect_rerun():
            self.page.locator("input[type=file]").last.set_input_files(file)

    def upload_and_use_table(self, name, content=None):
        self.go_to_page("Data")
        self.upload_file(name, content)
        self.click_target("Use this table")

    def download_file(self, label):
        with self.page.expect_download() as download_info:
            self.page.get_by_role("button", name=label).click()
        return Path(download_info.value.path()).read_bytes()

    def open_download_menu(self):
        self.click_target(self.page.locator(".st-key-download").get_by_role("button", name="Download"))

    def open_more_formats(self):
        self.open_download_menu()
        self.open_expander("More formats")

    def download_from_menu(self, label):
        self.open_download_menu()
        return self.download_file(label)

    def find_tree_node(self, text):
        return self.page.locator(".tree .node").filter(has_text=text).first

    def assert_text_visible(self, *texts, within="[data-testid=stMain]"):
        for text in texts:
            expect(self.page.locator(within).first).to_contain_text(text)

    @property
    def external_requests(self):
        return [url for url in self.requests if not url.startswith((self.address, "data:", "blob:"))]

    def release_page(self):
        """Clear the page's storage and return it for reuse: with its scripts compiled, the app loads twice as fast."""
        for event, listener in self._listeners.items():
            self.page.remove_listener(event, listener)
        self.page.goto(f"{self.address}/_stcore/health")
        self.page.evaluate("sessionStorage.clear(), localStorage.clear(), void indexedDB.deleteDatabase('c45-work')")
        self.page.context.clear_cookies()
        self.page.context.new_cdp_session(self.page).send("Page.resetNavigationHistory")
        return self.page

    def close_context(self):
        self.page.context.close()


def type_in_cell(app, row, text, x=170):
    """Fill the editor of the cell in the 1-based `row`, `x` pixels from the grid's left edge, without committing it."""
    editor = app.page.locator(".st-key-editor")
    box = editor.locator("canvas").first.bounding_box()
    point = box["x"] + x, box["y"] + 35 + (row - 0.5) * 30
    app.page.mouse.move(*point, steps=5)  # the grid misses a click from a pointer that it has not seen move
    app.page.wait_for_timeout(200)
    app.page.mouse.click(*point, delay=80)
    editor.locator(f"[role=gridcell][aria-selected=true][id$='-{row - 1}']").wait_for(state="attached")
    app.page.keyboard.press("Enter")
    app.page.locator("#portal textarea").fill(text)


def delete_first_row(app, editor):
    """Return the grid's bounding box."""
    box = editor.locator("canvas").first.bounding_box()
    app.page.mouse.move(box["x"] + 15, box["y"] + 45)
    app.page.mouse.click(box["x"] + 15, box["y"] + 50)
    app.click_target(editor.get_by_role("button", name="Delete"))
    return box

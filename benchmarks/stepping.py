"""The app in Chromium: a step, the toggle, starting up, and opening each page."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import Browser, Page

from benchmarks.measuring import format_duration, format_overhead, format_speedup, print_heading, print_row
from benchmarks.tables import encode_csv, generate_continuous
from tests.support.browser import ROOT, BrowserClient, launch_chromium, run_server

TimedAction = Callable[[Page, int], float]

_PRESS_COUNT, _START_COUNT = 16, 3
_START_TIMER_SCRIPT = "element.dispatchEvent(new PointerEvent('pointerup', { bubbles: true }))"
_CLICK_SCRIPT = (
    f"(element) => {{ {_START_TIMER_SCRIPT}; element.dispatchEvent(new MouseEvent('click', {{ bubbles: true }})) }}"
)
_SLIDE_SCRIPT = (
    f"(element, share) => {{ {_START_TIMER_SCRIPT}; element.value = 1 + share * element.max; element.onchange() }}"
)
# From the event's own timestamp to the frame after the last change in the page, wherever that is.
_INSTALL_TIMER_SCRIPT = """(ready) => {
  const isReady = new Function("before", `return ${ready}`), before = document.querySelector(".c45.screen")?.innerHTML;
  window.timed = new Promise((resolve) => {
    let start, settled = 0, readyAt;
    const painted = () => requestAnimationFrame(() => setTimeout(() => (settled = performance.now())));
    const observer = new MutationObserver(painted);
    const look = () => {
      readyAt ??= isReady(before) ? performance.now() : undefined;
      if (!readyAt || performance.now() - Math.max(readyAt, settled) < 300) return setTimeout(look, 50);
      observer.disconnect();
      resolve(settled - start);
    };
    const begin = (event) => {
      if (start) return;
      start = event.timeStamp;
      observer.observe(document.body, { subtree: true, childList: true, characterData: true });
      setTimeout(look, 100);
    };
    for (const name of ["keydown", "pointerup"]) addEventListener(name, begin, { once: true, capture: true });
  });
}"""
_SCREEN_CHANGED = "document.querySelector('.c45.screen').innerHTML !== before"


def _time_action(page: Page, action: Callable[[], object], ready_condition: str = _SCREEN_CHANGED) -> float:
    page.evaluate(_INSTALL_TIMER_SCRIPT, ready_condition)
    action()
    return page.evaluate("window.timed") / 1000


def _time_key_press(page: Page, key: str, ready_condition: str = _SCREEN_CHANGED) -> float:
    return _time_action(page, lambda: page.keyboard.press(key), ready_condition)


def _build_key_action(*keys: str) -> TimedAction:
    return lambda page, iteration: _time_key_press(page, keys[iteration % len(keys)])


def _build_click_action(selector: str) -> TimedAction:
    """Click each match of `selector` in turn. None of them may be selected already."""

    def time_click(page: Page, iteration: int) -> float:
        targets = page.locator(selector)
        target = targets.nth(iteration * 7 % targets.count())
        return _time_action(page, lambda: target.evaluate(_CLICK_SCRIPT))

    return time_click


def _time_slider_jump(page: Page, iteration: int) -> float:
    """Move the slider to a step far from those visited before."""
    return _time_action(
        page, lambda: page.locator(".step-controls input").evaluate(_SLIDE_SCRIPT, (0.37 * (iteration + 1)) % 1)
    )


def _time_quiz_action(page: Page, iteration: int) -> float:
    """Answer the question if there is one, else go to the next step."""
    has_question = page.locator(".choices button").count()
    action = _build_click_action(".choices button") if has_question else _build_key_action("ArrowRight")
    return action(page, iteration)


def _time_stock_app(browser) -> float:
    script = Path(__file__).with_name("stock_app.py")
    command = [sys.executable, "-m", "streamlit", "run", script, "--server.port", "{port}"]
    command += ["--server.address", "127.0.0.1", "--server.headless", "true", "--browser.gatherUsageStats", "false"]
    with run_server(command=command) as server:
        page = browser.new_page(viewport={"width": 1920, "height": 1080})
        page.goto(server.address)
        page.get_by_text("flow 0").wait_for()
        page.wait_for_timeout(1000)
        has_label = "[...document.querySelectorAll('svg text')].some((text) => text.textContent === `${name} %d`)"
        ready_condition = f"['step', 'cuts', 'flow'].every((name) => {has_label})"
        times = [_time_key_press(page, "ArrowRight", ready_condition % step) for step in range(1, _PRESS_COUNT + 1)]
        page.close()
    return statistics.median(times)


@contextmanager
def create_large_csv(row_count: int = 100_000) -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as directory:
        (path := Path(directory) / "large.csv").write_bytes(encode_csv(generate_continuous(row_count)))
        yield path


def benchmark_stepping() -> None:
    actions: dict[str, tuple[str, str, TimedAction]] = {
        "a step": ("", "step=1", _build_key_action(*["ArrowRight"] * 8, *["ArrowLeft"] * 8)),
        "a jump to either end": ("", "", _build_key_action("End", "Home")),
        "a jump by the slider": ("", "", _time_slider_jump),
        "a click on a node": ("", "step=6", _build_click_action(".node[data-pick]:not(.current)")),
        "a click on an attribute": ("", "step=1", _build_click_action(".scores tr[data-pick]:not(.selected)")),
        "a quiz answer or step": ("", "quiz=1", _time_quiz_action),
        "a pruning step": ("prune", "prune=ebp", _build_key_action(*["ArrowRight"] * 3, "Home")),
        "the pruning toggle": ("prune", "", _build_key_action("Space")),
    }
    tables = {"Weather": "table=weather", "Diabetes": "table=diabetes", "50,000 × 20": ""}
    heading = "Time, and how much faster (target 3×, the toggle 5×)"
    print_heading("From key press or click to a settled page", heading, *tables)
    with launch_chromium() as browser, create_large_csv(50_000) as path, run_server(path) as server:
        stock_seconds = _time_stock_app(browser)
        print_row("a step of four stock Streamlit panels", format_duration(stock_seconds), "", "")
        page = None
        for name, (page_name, parameters, action) in actions.items():
            cells = []
            for table in tables.values():
                app = BrowserClient(browser, server.address, f"{page_name}?{table}&{parameters}", page=page)
                if "toggle" in name:
                    app.page.locator(".st-key-pruning input").focus()
                app.page.wait_for_timeout(1000)
                step_seconds = statistics.median(action(app.page, iteration) for iteration in range(_PRESS_COUNT))
                speedup = format_speedup(stock_seconds / step_seconds, 5 if "toggle" in name else 3)
                cells.append(f"{format_duration(step_seconds)}, {speedup}")
                page = app.release_page()
            print_row(name, *cells)


def _time_startup(browser: Browser, cache_directory: str) -> float:
    """Return the seconds from the command to a drawn tree, with `cache_directory` as Numba's cache."""
    with browser.new_page() as page:
        page.set_default_timeout(120_000)
        start = time.perf_counter()
        with run_server(environment={"NUMBA_CACHE_DIR": cache_directory}) as server:
            page.goto(server.address)
            page.locator(".tree .node").first.wait_for()
            return time.perf_counter() - start


def benchmark_startup() -> None:
    print_heading("From the command to the first tree", "First start", "Later start", "Ratio (target 1.2×)")
    first_times, later_times = [], []
    with launch_chromium() as browser, tempfile.TemporaryDirectory() as filled_cache:
        command = [sys.executable, "-m", "explorer.engine.warm_up"]
        subprocess.run(command, cwd=ROOT, env=os.environ | {"NUMBA_CACHE_DIR": filled_cache}, check=True)
        for _ in range(_START_COUNT):  # in turn, so that a change in the machine's load affects both
            with tempfile.TemporaryDirectory() as empty_cache:
                first_times.append(_time_startup(browser, empty_cache))
            later_times.append(_time_startup(browser, filled_cache))
    first_seconds, later_seconds = statistics.median(first_times), statistics.median(later_times)
    ratio = format_overhead(first_seconds / later_seconds, 1.2)
    print_row(format_duration(first_seconds), format_duration(later_seconds), ratio)


def benchmark_pages() -> None:
    print_heading("Opening a page for the first time", "Page", "Weather", "100,000 × 20")
    times: dict[str, list[str]] = {}
    with launch_chromium() as browser, create_large_csv() as path, run_server(path) as server:
        for link in ("?table=weather", "?table=weather", ""):  # the first round only loads the server's modules
            start = time.perf_counter()
            app = BrowserClient(browser, server.address, link)
            times.setdefault("Grow, with loading the app", []).append(format_duration(time.perf_counter() - start))
            for page in ("Prune", "Predict", "Check", "Lessons", "Data", "Evaluate"):
                start = time.perf_counter()
                app.go_to_page(page)
                if page == "Evaluate" and not link:
                    app.click_target("Run it")
                label = page + ", 10 folds" * (page == "Evaluate")
                times.setdefault(label, []).append(format_duration(time.perf_counter() - start))
            app.close_context()
    for page, cells in times.items():
        print_row(page, *cells[1:])

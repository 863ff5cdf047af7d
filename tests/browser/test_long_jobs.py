"""A long job shows its progress, can be cancelled, and ends when its client disconnects."""

import json
import random
import time
from pathlib import Path

import pytest
from playwright.sync_api import expect


def generate_noise_csv(row_count):
    rng = random.Random(0)
    lines = (",".join([*(f"{rng.random():.4f}" for _ in range(12)), rng.choice("abc")]) for _ in range(row_count))
    return "\n".join([",".join("abcdefghijklm"), *lines]).encode()


def is_busy(server):
    def read_cpu_ticks():
        return sum(map(int, Path(f"/proc/{server.process.pid}/stat").read_text().rpartition(")")[2].split()[11:13]))

    initial_ticks = read_cpu_ticks()
    time.sleep(0.5)
    return read_cpu_ticks() - initial_ticks > 5


@pytest.mark.slow
@pytest.mark.skipif(not Path("/proc").exists(), reason="it reads the server's processor time")
def test_a_large_download_completes_and_an_evaluation_can_be_cancelled(open_app, server):
    app = open_app(size=(1366, 768))
    app.upload_and_use_table("noise.csv", generate_noise_csv(9_000))
    app.choose_option("preset", "Textbook")
    app.go_to_page("Grow")
    app.open_more_formats()
    app.page.get_by_role("button", name="Every step (JSON)").click()
    assert len(json.loads(app.download_file("Save noise-csv-steps.json"))["steps"]) > 1_000
    app.press_keys("Escape")

    app.go_to_page("Evaluate")
    app.enter_text("Folds", "1000")
    app.page.get_by_role("button", name="Run it").click()
    expect(app.page.get_by_role("progressbar")).to_be_visible()
    app.click_target("Cancel")
    app.assert_text_visible("Cancelled")
    assert not all(is_busy(server) for _ in range(6))

    app.page.get_by_role("button", name="Start again").click()
    expect(app.page.get_by_role("progressbar")).to_be_visible()
    assert is_busy(server)
    app.page.goto("about:blank")
    assert not all(is_busy(server) for _ in range(10))

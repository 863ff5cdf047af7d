"""A static page: its size, and the time to build it, open it and step through it."""

import statistics
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

from benchmarks.measuring import format_duration, measure_seconds, print_heading, print_row
from benchmarks.tables import generate_continuous
from explorer.cli import main
from tests.support.browser import launch_chromium

_OPEN_TIME_SCRIPT = """async () => {
  while (!window.c45Frame) await new Promise(requestAnimationFrame);
  await new Promise(requestAnimationFrame);
  return performance.now();
}"""
_STEP_TIME_SCRIPT = """async () => {
  const start = performance.now();
  document.querySelector("[data-go=next]").click();
  await new Promise((painted) => requestAnimationFrame(() => setTimeout(painted)));
  return performance.now() - start;
}"""


def _compare_with_tree_command(table_path: Path) -> None:
    """Time whole commands, with start-up and reading."""

    def measure_command(name: str, *options: str) -> float:
        output = table_path.with_name(f"{name}.out")
        command = [sys.executable, "-m", "explorer", name, table_path, *options, "--output", output]
        return measure_seconds(partial(subprocess.run, command, check=True, capture_output=True), 10, max_runs=3)

    print_heading(f"`share` against `tree`, on {table_path.stem}", "Command", "Time", "Against `tree`")
    tree_seconds = measure_command("tree")
    print_row("`tree`", format_duration(tree_seconds), "")
    for command in ("share", "share --with-rows"):
        seconds = measure_command(*command.split())
        print_row(f"`{command}`", format_duration(seconds), f"{seconds / tree_seconds:.1f}×")


def benchmark_static_pages() -> None:
    print_heading("A saved page", "Table", "Made in", "Size (target 1 MB)", "Opens in (1 s)", "A step (50 ms)")
    with tempfile.TemporaryDirectory() as directory, launch_chromium() as browser:
        medium_path, large_path = Path(directory, "2,000 × 20.csv"), Path(directory, "50,000 × 20.csv")
        generate_continuous(2_000).to_csv(medium_path, index=False)
        generate_continuous(50_000).to_csv(large_path, index=False)
        bundled_tables = "weather", "watermelon-2.0a", "watermelon-3.0", "iris", "diabetes", "soybean"
        for table in (*bundled_tables, str(medium_path), str(large_path)):
            start, path = time.perf_counter(), Path(directory, "page.html")
            main(["share", table, "--output", str(path)])
            build_seconds, page = time.perf_counter() - start, browser.new_page(viewport={"width": 1366, "height": 768})
            page.goto(path.as_uri())
            open_seconds = page.evaluate(_OPEN_TIME_SCRIPT) / 1e3
            step_seconds = statistics.median(page.evaluate(_STEP_TIME_SCRIPT) for _ in range(7)) / 1e3
            name, size = Path(table).name.removesuffix(".csv"), f"{path.stat().st_size / 1e6:.2f} MB"
            print_row(name, format_duration(build_seconds), size, *map(format_duration, (open_seconds, step_seconds)))
            page.close()
        _compare_with_tree_command(medium_path)

"""Every command and export, from start to finish, on a small and a large table."""

import os
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import pandas as pd

from benchmarks.j48 import build_j48_command
from benchmarks.measuring import format_duration, format_overhead, measure_seconds, print_heading, print_row
from benchmarks.stepping import create_large_csv
from explorer.data.catalogue import CATALOGUE, DATASETS_DIRECTORY
from explorer.export.formats import FORMATS

_COMMANDS = (
    *(f"tree --format {name}" for name in FORMATS),
    *(f"tree --prune {name}" for name in ("pep", "mep", "rep", "ccp", "chi2", "pre")),
    *(f"steps --format {name}" for name in ("text", "json", "xlsx", "html")),
    "predict --cases TABLE",
    "evaluate",
    "check --tree TREE",
)


def _print_ratio(label: str, seconds: float, baseline_seconds: float, max_ratio: float) -> None:
    ratio = format_overhead(seconds / baseline_seconds, max_ratio)
    print_row(label, format_duration(seconds), format_duration(baseline_seconds), ratio, f"{max_ratio}×")


def benchmark_launch() -> None:
    print_heading("`tree weather`, from start to exit", "Comparison", "Time", "Baseline", "Ratio", "Target")
    with tempfile.TemporaryDirectory() as directory:
        run_process = partial(subprocess.run, check=True, capture_output=True)

        def run_tree(cache_directory: str) -> None:
            environment = os.environ | {"NUMBA_CACHE_DIR": cache_directory}
            run_process([sys.executable, "-m", "explorer", "tree", "weather"], env=environment)

        first_seconds = measure_seconds(lambda: run_tree(tempfile.mkdtemp(dir=directory)))
        run_tree(directory)  # fills the cache
        later_seconds = measure_seconds(lambda: run_tree(directory))
        _print_ratio("The first command ever, against a later one", first_seconds, later_seconds, 1.5)

        frame = pd.read_csv(DATASETS_DIRECTORY / CATALOGUE["weather"].file, na_values="?")
        frame = frame.astype(dict.fromkeys(frame.select_dtypes(exclude="number"), "category"))
        if j48_command := build_j48_command(frame, Path(directory)):
            j48_seconds = measure_seconds(lambda: run_process(j48_command))
            _print_ratio("A later command, against Weka's J48 command", later_seconds, j48_seconds, 3)


def benchmark_commands() -> None:
    print_heading("Commands, with start-up and reading", "Command", "Weather", "100,000 × 20")
    with create_large_csv() as path:

        def run_command(command: str, table: str) -> None:
            substitutions = {"TABLE": table, "TREE": str(path.with_name(f"tree-{len(table)}.txt"))}
            name, *options = (substitutions.get(word, word) for word in command.split())
            output = substitutions["TREE"] if command == _COMMANDS[0] else path.with_name("output")
            subprocess.run(
                [sys.executable, "-m", "explorer", name, table, *options, "--output", output],
                check=True,
                capture_output=True,
            )

        for command in _COMMANDS:
            times = (
                measure_seconds(partial(run_command, command, table), max_runs=2) for table in ("weather", str(path))
            )
            print_row(f"`{command}`", *map(format_duration, times))

"""Timing, and printing Markdown tables."""

import time
from collections.abc import Callable


def measure_seconds(function: Callable[[], object], budget_seconds: float = 3.0, max_runs: int = 7) -> float:
    """Return the shortest of up to `max_runs` calls, stopping once `budget_seconds` have been spent."""
    times: list[float] = []
    while len(times) < max_runs and sum(times) < budget_seconds:
        start = time.perf_counter()
        function()
        times.append(time.perf_counter() - start)
    return min(times)


def format_duration(seconds: float) -> str:
    return f"{seconds:.1f} s" if seconds >= 0.9995 else f"{1000 * seconds:.0f} ms"


def format_speedup(ratio: float, min_ratio: float | None) -> str:
    return f"{ratio:.1f}×" + (" (missed)" if min_ratio and ratio < min_ratio else "")


def format_overhead(ratio: float, max_ratio: float) -> str:
    return f"{ratio:.1f}×" + (" (missed)" if ratio > max_ratio else "")


def print_heading(title: str, *columns: str) -> None:
    print(f"\n### {title}\n")
    print_row(*columns)
    print("|---" * len(columns) + "|")


def print_row(*cells: str) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)

"""Small tables whose default trees are of no use."""

import pandas as pd


def _repeat_rows(columns, row_counts):
    return pd.DataFrame([row for row, count in row_counts.items() for _ in range(count)], columns=columns)


def _build_many_valued_table(column, value_count):
    """The class follows `column`, and `other` predicts it for two rows in three."""
    codes = [row * 7 % value_count for row in range(1000)]
    rows = [(f"v{code}", "ab"[(code + (row % 3 == 0)) % 2], "yn"[code % 2]) for row, code in enumerate(codes)]
    return pd.DataFrame(rows, columns=[column, "other", "class"])


PROBLEM_TABLES = {
    "rare": _repeat_rows(
        ["time", "late"], {("day", "no"): 570, ("day", "yes"): 30, ("night", "no"): 310, ("night", "yes"): 90}
    ),
    "xor": _repeat_rows(
        ["a", "b", "class"], {("f", "f", "n"): 5, ("f", "t", "y"): 5, ("t", "f", "y"): 5, ("t", "t", "n"): 5}
    ),
    "noise": _repeat_rows(["coin", "class"], {("h", "y"): 11, ("h", "n"): 9, ("t", "y"): 9, ("t", "n"): 11}),
    "towns": _build_many_valued_table("town", 25),
    "vehicles": _build_many_valued_table("vehicle", 100),
}

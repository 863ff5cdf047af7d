"""The test suite for printed trees, in three levels: nominal, numeric and missing values."""

from functools import cache

import numpy as np

from explorer.check.program.generation import (
    NUMERIC_VALUES,
    add_conflict,
    build_exclusive_or,
    draw_near_ties,
    draw_rows,
    draw_table,
    encode_classes_as_numbers,
    get_class_count,
    rename_to_shared_values,
)
from explorer.check.program.small_table import SmallTable
from explorer.language import lazy

LEVELS = {"nominal": lazy("Nominal attributes"), "numeric": lazy("Numeric attributes"), "gaps": lazy("Missing values")}


def _draw_consistent_table(level: str, seed: int) -> SmallTable:
    return draw_table(level, seed).resolve_conflicts()


def _list_nominal_tables() -> list[SmallTable]:
    # Shared values detect a match in the wrong column. Distinct ones detect a wrong attribute name.
    distinct = [_draw_consistent_table("nominal", seed) for seed in (3, 4, 2)]
    shared = [rename_to_shared_values(_draw_consistent_table("nominal", seed)) for seed in (6, 7, 5)]
    alternating = [table for pair in zip(shared, distinct, strict=True) for table in pair]
    near_ties = [draw_near_ties("nominal", seed).resolve_conflicts() for seed in range(2)]
    # These seeds distinguish the leaf labelling rules.
    conflicting = [add_conflict(draw_table("nominal", seed), seed) for seed in (23, 65, 80)]
    return [*alternating, *near_ties, build_exclusive_or(), *conflicting]


@cache
def list_tables(level: str) -> list[SmallTable]:
    """Equal rows of different classes come last, since many programs crash on them."""
    if level == "nominal":
        return _list_nominal_tables()
    if level == "gaps":
        return [_draw_consistent_table(level, seed) for seed in range(8)]
    random_tables = [_draw_consistent_table(level, seed) for seed in range(11)]
    near_ties = [draw_near_ties(level, seed) for seed in range(2)]
    return [*random_tables, *near_ties, add_conflict(draw_table(level, 11), 11)]


@cache
def list_numeric_only_tables() -> list[SmallTable]:
    """Return tables for programs that accept only numbers, in the class column too."""

    def draw_numeric_table(seed: int) -> SmallTable:
        random = np.random.RandomState([3, seed])
        names = random.permutation(list(NUMERIC_VALUES))[: 2 + seed % 2].tolist()
        row_count = 18 + 4 * (seed % 3)
        table = draw_rows(random, {name: NUMERIC_VALUES[name] for name in names}, row_count, get_class_count(seed))
        return table.resolve_conflicts()

    near_ties = [draw_near_ties("numeric", seed) for seed in range(2)]
    conflicting = [add_conflict(draw_numeric_table(seed), seed) for seed in (9, 10, 11)]
    tables = [*map(draw_numeric_table, range(9)), *near_ties, *conflicting]
    return [encode_classes_as_numbers(table) for table in tables]

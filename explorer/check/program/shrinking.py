"""Shrinking a table on which a program fails, until its tree can be computed by hand."""

import random
from collections.abc import Callable, Iterator, Sequence
from itertools import combinations, islice

from explorer.check.program.small_table import SmallTable

_TARGET_ROW_COUNT = 8
_MAX_PAIRS, _MAX_SAMPLES, _MAX_MUTATIONS = 70, 60, 150


def get_table_size(table: SmallTable) -> tuple[int, int]:
    return len(table.rows), len(table.header)


def _mutate_cell(table: SmallTable, generator: random.Random) -> SmallTable:
    rows, column = [list(row) for row in table.rows], generator.randrange(len(table.header))
    generator.choice(rows)[column] = generator.choice(rows)[column]
    return SmallTable(table.header, tuple(map(tuple, rows)))


def _generate_smaller_tables(table: SmallTable) -> Iterator[SmallTable]:
    """Yield the largest deletions first. Above the target row count, also pair deletions, samples and mutations."""
    rows = range(len(table.rows))
    chunk_sizes = list(dict.fromkeys(max(1, len(rows) // chunk_count) for chunk_count in (2, 4, 8, len(rows))))
    for chunk_size in chunk_sizes:
        if chunk_size == chunk_sizes[-1]:
            yield from map(table.drop_column, range(len(table.header) - 1))
        for start in rows[::chunk_size]:
            yield table.select_rows(row for row in rows if not start <= row < start + chunk_size)
    if len(rows) > _TARGET_ROW_COUNT:
        for pair in islice(combinations(rows, 2), _MAX_PAIRS):
            yield table.select_rows(row for row in rows if row not in pair)
        generator = random.Random(0)
        for _ in range(_MAX_SAMPLES):
            yield table.select_rows(sorted(generator.sample(rows, _TARGET_ROW_COUNT)))
        for _ in range(_MAX_MUTATIONS):
            yield _mutate_cell(table.select_rows(sorted(generator.sample(rows, len(rows) - 1))), generator)


def shrink_table(
    failing_tables: Sequence[SmallTable],
    is_failing: Callable[[SmallTable], bool],
    can_continue: Callable[[], bool],
    list_likely_failures: Callable[[SmallTable], Sequence[SmallTable]],
) -> SmallTable:
    """Return the first of `failing_tables` that shrinks to `_TARGET_ROW_COUNT` rows, or else the smallest result."""
    smallest = failing_tables[0]
    for table in failing_tables:
        while True:
            candidates = (
                candidate
                for candidate in (*list_likely_failures(table), *_generate_smaller_tables(table))
                if candidate.is_valid and get_table_size(candidate) < get_table_size(table)
            )
            smaller = next((candidate for candidate in candidates if can_continue() and is_failing(candidate)), None)
            if smaller is None:
                break
            table = smaller
        smallest = min(smallest, table, key=get_table_size)
        if len(smallest.rows) <= _TARGET_ROW_COUNT:
            break
    return smallest

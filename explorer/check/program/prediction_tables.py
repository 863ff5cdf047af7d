"""The tables of a test by predictions: they have no ties under the settings that are tested."""

from collections.abc import Iterator, Sequence
from functools import cache

import numpy as np

from explorer.check.program.choices import is_stop_optional, list_majority_classes, list_winning_tests
from explorer.check.program.generation import (
    NOMINAL_VALUES,
    NUMERIC_VALUES,
    draw_near_ties,
    draw_rows,
    encode_classes_as_numbers,
    get_class_count,
    rename_to_shared_values,
)
from explorer.check.program.small_table import SmallTable
from explorer.engine.inspect.node_cases import iterate_node_cases
from explorer.engine.inspect.node_statistics import compute_node_statistics
from explorer.engine.learn import run_grow_stage
from explorer.engine.settings import Settings

_ROW_COUNT = 40


def find_tied_rows(table: SmallTable, settings: Settings) -> Iterator[int]:
    """For each topmost node where correct programs may differ, yield a row whose removal may break the tie."""
    tree = run_grow_stage(table.data, settings).grown
    skipped_nodes: set[int] = set()
    for index, cases in iterate_node_cases(tree):
        if index in skipped_nodes or np.count_nonzero(tree.class_weights[index]) < 2:
            continue
        if tree.is_leaf[index]:
            is_tied = len(list_majority_classes(tree.class_weights[index])) > 1
        else:
            node = compute_node_statistics(tree, index, cases)
            is_tied = is_stop_optional(node) or len(list_winning_tests(node)) > 1
        if is_tied:
            skipped_nodes.update(tree.get_subtree(index).tolist())
            class_weights = tree.class_weights[index][table.data.y[cases.rows]]
            yield int(cases.rows[class_weights.argmin()])


def _remove_ties(table: SmallTable, settings: Settings) -> SmallTable:
    while table.is_valid and (tied_rows := set(find_tied_rows(table, settings))):
        table = table.select_rows(index for index in range(len(table.rows)) if index not in tied_rows)
    return table


def _draw_table(
    seed: int, nominal_count: int, numeric_count: int = 0, missing_rate: float = 0, number_step: int = 1
) -> SmallTable:
    random = np.random.RandomState([4, seed, nominal_count, numeric_count])
    # With two values no tree lacks a branch, so even a wrong tree classifies every case.
    # With three, one value against the rest is still every binary test that there is.
    max_values = 2 if seed % 3 == 0 else 3
    columns: dict[str, Sequence[str]] = {name: values[:max_values] for name, values in NOMINAL_VALUES.items()}
    names = [
        *random.permutation(list(columns))[:nominal_count],
        *random.permutation(list(NUMERIC_VALUES))[:numeric_count],
    ]
    columns |= {name: values[::number_step] for name, values in NUMERIC_VALUES.items()}
    columns = {name: columns[name] for name in random.permutation(names).tolist()}
    return draw_rows(random, columns, _ROW_COUNT, get_class_count(seed), missing_rate)


def _draw_consistent_tables(level: str, is_numeric_only: bool) -> list[SmallTable]:
    """The seeds out of sequence give tables on which a subtle mistake changes a prediction."""
    if level == "gaps":
        missing_rates = dict.fromkeys(range(8), 0.15) | dict.fromkeys((13, 20, 37, 41), 0.25)
        tables = [_draw_table(seed, 3 - seed % 2, seed % 2, rate) for seed, rate in missing_rates.items()]
    elif level == "nominal":
        random_tables = [_draw_table(seed, 5) for seed in (*range(8), 11)]
        tables = [table if index % 2 else rename_to_shared_values(table) for index, table in enumerate(random_tables)]
        tables += [draw_near_ties(level, seed) for seed in range(2)]
    else:
        shapes = [(0, 2), (0, 3)] if is_numeric_only else [(2, 1), (1, 2), (0, 2)]
        tables = [_draw_table(seed, *shapes[seed // 2 % len(shapes)]) for seed in range(10)]
        tables += [draw_near_ties(level, seed) for seed in range(2)]
    return [table.resolve_conflicts() for table in tables]


def _draw_tables(level: str, is_numeric_only: bool) -> list[SmallTable]:
    """Equal rows of different classes come last. With so few columns, many rows are equal."""
    tables = _draw_consistent_tables(level, is_numeric_only)
    if level == "nominal":
        tables += [_draw_table(seed, 3) for seed in (14, 15, 17)]
    elif level == "numeric":
        tables += [_draw_table(seed, 0, 2, number_step=3) for seed in (10, 12)]
    return [encode_classes_as_numbers(table) for table in tables] if is_numeric_only else tables


@cache
def list_prediction_tables(level: str, settings: Settings, is_numeric_only: bool = False) -> list[SmallTable]:
    tables = (_remove_ties(table, settings) for table in _draw_tables(level, is_numeric_only))
    return [table for table in tables if table.is_valid]

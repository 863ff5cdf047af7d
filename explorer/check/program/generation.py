"""Seeded generators of test tables. Saved sessions hold trees for these tables, so they must never change."""

from collections.abc import Sequence
from itertools import product

import numpy as np

from explorer.check.program.small_table import MISSING_MARKER, SmallTable

NOMINAL_VALUES = {
    "colour": ("red", "green", "blue"),
    "size": ("small", "large"),
    "shape": ("round", "square", "flat", "long"),
    "skin": ("rough", "smooth"),
    "smell": ("sweet", "sour", "faint"),
}
# The texts differ in length, to detect sorting as text.
NUMERIC_VALUES = {
    "mass": ("4", "6", "9", "12", "15", "20", "28", "35", "50", "70", "100", "130"),
    "width": ("0.5", "1.5", "2.5", "3.5", "5.5", "8.5", "10.5", "14.5", "21.5"),
    "cold": ("-12", "-7", "-3", "-1", "0", "2", "5", "11"),
}
# No class is yes or no, which also label branches.
CLASS_NAME, CLASSES = "grade", ("good", "bad", "fair")
_LEVEL_SEEDS = {"nominal": 0, "numeric": 1, "gaps": 2}


def draw_rows(
    random: np.random.RandomState,
    columns: dict[str, Sequence[str]],
    row_count: int,
    class_count: int,
    missing_rate: float = 0,
) -> SmallTable:
    """Draw each cell from its column's values. The class depends on every column, with noise."""
    cells, quality = [], random.normal(scale=0.9, size=row_count)
    for name, values in columns.items():
        value_indices = random.randint(len(values), size=row_count)
        if name in NUMERIC_VALUES:
            quality += np.sin(value_indices / 1.5 + 6 * random.rand())
        else:
            quality += random.normal(size=len(values))[value_indices]
        is_missing = random.rand(row_count) < missing_rate
        cells.append(np.where(is_missing, MISSING_MARKER, np.array(values)[value_indices]).tolist())
    labels = [CLASSES[rank * class_count // row_count] for rank in quality.argsort().argsort()]
    return SmallTable((*columns, CLASS_NAME), tuple(zip(*cells, labels, strict=True)))


def draw_table(level: str, seed: int) -> SmallTable:
    # RandomState's sequence is frozen, so saved trees fit their tables in any version of NumPy.
    random = np.random.RandomState([_LEVEL_SEEDS[level], seed])
    numeric_count = {"nominal": 0, "numeric": 1 + seed % 3, "gaps": seed % 2}[level]
    nominal_count = {"nominal": 3 + (seed + 1) % 3, "numeric": 2 - seed % 3 // 2, "gaps": 4 - numeric_count}[level]
    nominal_names = random.permutation(list(NOMINAL_VALUES))[:nominal_count]
    numeric_names = random.permutation(list(NUMERIC_VALUES))[:numeric_count]
    names = random.permutation([*nominal_names, *numeric_names]).tolist()
    columns: dict[str, Sequence[str]] = {name: (NOMINAL_VALUES | NUMERIC_VALUES)[name] for name in names}
    return draw_rows(random, columns, 18 + 4 * (seed % 3), get_class_count(seed), 0.15 if level == "gaps" else 0)


def get_class_count(seed: int) -> int:
    return 3 if seed % 4 == 3 else 2


def add_conflict(table: SmallTable, seed: int) -> SmallTable:
    """Add copies of the first row with another class, so that some leaf is mixed."""
    rows = list(table.rows)
    *cells, label = rows[0]
    rows += [(*cells, CLASSES[label == CLASSES[0]])] * 2
    rows += [rows[0]] * (seed % 2) + [rows[-1]] * (seed % 2)
    return SmallTable(table.header, tuple(rows))


def draw_near_ties(level: str, seed: int) -> SmallTable:
    """Each column is the class with a few errors, fewer in later columns. This detects a search that ends early."""
    random = np.random.RandomState([_LEVEL_SEEDS[level], seed, 1])
    names = list(NUMERIC_VALUES) if level == "numeric" else list(NOMINAL_VALUES)[1:4]
    labels, columns = random.permutation(np.arange(30) % 2), []
    for name, error_count in zip(names, (3 - seed, 2 - seed, 1 - seed), strict=True):
        values, sides = np.array((NOMINAL_VALUES | NUMERIC_VALUES)[name]), labels.copy()
        sides[random.choice(len(labels), error_count, replace=False)] ^= 1
        half = len(values) // 2
        columns.append(values[sides * half + random.randint(half, size=len(labels))].tolist())
    return SmallTable((*names, CLASS_NAME), tuple(zip(*columns, (CLASSES[label] for label in labels), strict=True)))


def build_exclusive_or() -> SmallTable:
    """Every test at the root of this table has zero gain."""
    pairs = enumerate(product(NOMINAL_VALUES["size"], NOMINAL_VALUES["skin"]))
    return SmallTable(("size", "skin", CLASS_NAME), tuple((*pair, CLASSES[n in (1, 2)]) for n, pair in pairs) * 2)


def rename_to_shared_values(table: SmallTable) -> SmallTable:
    """Rename each nominal attribute's values to the classes' names, as in a table of yes/no columns."""
    shared_values = (*CLASSES, "poor")
    renames = {old: new for values in NOMINAL_VALUES.values() for old, new in zip(values, shared_values, strict=False)}
    return SmallTable(table.header, tuple(tuple(renames.get(cell, cell) for cell in row) for row in table.rows))


def separate_from_classes(table: SmallTable) -> SmallTable:
    """Rename shared values, so that the attributes share them with each other only."""
    renames = dict(zip(CLASSES, ("north", "south", "east"), strict=True))
    rows = ((*(renames.get(cell, cell) for cell in row[:-1]), row[-1]) for row in table.rows)
    return SmallTable(table.header, tuple(rows))


def encode_classes_as_numbers(table: SmallTable) -> SmallTable:
    return SmallTable(table.header, tuple((*row[:-1], str(CLASSES.index(row[-1]))) for row in table.rows))

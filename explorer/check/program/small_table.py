"""A table as a program receives it: a header and rows of text, with the class last."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations

import numpy as np

from explorer.data.dataset import Attribute, Dataset

MISSING_MARKER = "?"

type TextRow = tuple[str, ...]


def format_csv(lines: Iterable[TextRow]) -> str:
    return "".join(",".join(line) + "\n" for line in lines)


def _is_numeric(cells: Sequence[str]) -> bool:
    return all(cell == MISSING_MARKER or cell[-1].isdigit() for cell in cells)


@dataclass(frozen=True)
class SmallTable:
    header: TextRow
    rows: tuple[TextRow, ...]
    is_all_nominal: bool = False  # `data` takes numbers as categories

    def to_csv(self) -> str:
        return format_csv((self.header, *self.rows))

    def select_rows(self, indices: Iterable[int]) -> SmallTable:
        return replace(self, rows=tuple(self.rows[index] for index in indices))

    def drop_column(self, column: int) -> SmallTable:
        header, *rows = (line[:column] + line[column + 1 :] for line in (self.header, *self.rows))
        return replace(self, header=header, rows=tuple(rows))

    def resolve_conflicts(self) -> SmallTable:
        """Give equal rows the class of the first of them."""
        labels = {row[:-1]: row[-1] for row in reversed(self.rows)}
        return replace(self, rows=tuple((*row[:-1], labels[row[:-1]]) for row in self.rows))

    def find_conflict(self) -> tuple[int, int] | None:
        """Return the indices of two equal rows of different classes."""
        first_indices: dict[TextRow, int] = {}
        for index, row in enumerate(self.rows):
            first_index = first_indices.setdefault(row[:-1], index)
            if self.rows[first_index][-1] != row[-1]:
                return first_index, index
        return None

    @property
    def has_shared_values(self) -> bool:
        """Whether a nominal value occurs in more than one column, the class included."""
        value_sets = [set(self.data.classes), *(set(attribute.values or ()) for attribute in self.data.attributes)]
        return any(first & second for first, second in combinations(value_sets, 2))

    @property
    def is_valid(self) -> bool:
        """Whether every program should accept it: it has two classes or more, and a value in every column."""
        columns = list(zip(*self.rows, strict=True))
        if len(columns) < 2 or len(classes := set(columns[-1])) < 2:
            return False
        # Programs use numeric classes as array indices, so none may be skipped.
        if _is_numeric(columns[-1]) and classes != set(map(str, range(len(classes)))):
            return False
        return all(set(cells) - {MISSING_MARKER} for cells in columns)

    @cached_property
    def data(self) -> Dataset:
        *columns, labels = zip(*self.rows, strict=True)
        attributes, x = [], []
        for name, cells in zip(self.header, columns, strict=False):
            values = tuple(dict.fromkeys(cell for cell in cells if cell != MISSING_MARKER))
            is_numeric = _is_numeric(cells) and not self.is_all_nominal
            attributes.append(Attribute(name, None if is_numeric else values))
            encode = float if is_numeric else values.index
            x.append([np.nan if cell == MISSING_MARKER else encode(cell) for cell in cells])
        classes = tuple(dict.fromkeys(labels))
        y = np.array([classes.index(label) for label in labels], np.int32)
        return Dataset.from_arrays(tuple(attributes), self.header[-1], classes, np.array(x, float), y)

"""The typed table that the engine learns from."""

from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int32]

NO_CLASS = -1


def are_counts(weights: Floats) -> bool:
    """Whether `weights` are integers, and not all 1."""
    return bool((weights != 1).any() and (weights == weights.round()).all())


@dataclass(frozen=True)
class Attribute:
    """A column. The order of a nominal attribute's values fixes its branches and decides ties."""

    name: str
    values: tuple[str, ...] | None = None

    @property
    def is_numeric(self) -> bool:
        return self.values is None


class RowNames(NamedTuple):
    """The table's column of row labels."""

    column: str
    cells: pa.ChunkedArray  # in the order of the table

    @property
    def heading(self) -> str | None:
        """The column's name, or None if its header cell was blank."""
        return None if self.column.startswith("unnamed") else self.column


@dataclass(frozen=True, eq=False)
class Dataset:
    """Immutable, encoded cases."""

    attributes: tuple[Attribute, ...]
    class_name: str
    classes: tuple[str, ...]
    x: Floats  # [attribute, row]: a finite number or a nominal value's index; NaN if missing
    y: Ints  # class index, or NO_CLASS
    weights: Floats
    row_numbers: Ints  # 1-based row numbers in the user's table
    row_names: RowNames | None = None
    weight_name: str | None = None  # name of the weight column
    class_factors: Floats | None = None  # if set, `weights` are `base_weights` times the factor of each row's class
    base_weights: Floats | None = None
    # If set, any (attribute, threshold) that is not listed is printed with two significant digits only.
    disclosed_thresholds: frozenset[tuple[int, float]] | None = None

    @classmethod
    def from_arrays(
        cls,
        attributes: tuple[Attribute, ...],
        class_name: str,
        classes: tuple[str, ...],
        x: Floats,
        y: Ints,
        weights: Floats | None = None,
    ) -> Self:
        """Build a data set with rows numbered from 1. `weights` default to 1."""
        row_count = len(y)
        return cls(
            attributes,
            class_name,
            classes,
            np.asarray(x, dtype=np.float64).reshape(len(attributes), row_count),
            np.asarray(y, dtype=np.int32),
            np.ones(row_count) if weights is None else np.asarray(weights, dtype=np.float64),
            np.arange(1, row_count + 1, dtype=np.int32),
        )

    def with_cases(self, x: Floats, y: Ints, weights: Floats | None = None) -> Self:
        """Build a data set of other cases, with the same attributes and classes."""
        return self.from_arrays(self.attributes, self.class_name, self.classes, x, y, weights)

    def with_class_factors(self, factors: Floats | None) -> Self:
        """Return the data with `factors` in place of its current ones, so that they never compound."""
        if factors is None and self.class_factors is None:
            return self
        base_weights = self.case_counts
        if factors is None:
            return replace(self, weights=base_weights, class_factors=None, base_weights=None)
        weights = base_weights * np.where(self.y == NO_CLASS, 1, factors[self.y])
        return replace(self, weights=weights, class_factors=factors, base_weights=base_weights)

    @property
    def case_counts(self) -> Floats:
        """The number of cases that each row stands for: its weight without the class factor."""
        return self.weights if self.base_weights is None else self.base_weights

    def __len__(self) -> int:
        return len(self.y)

    @property
    def is_weighted(self) -> bool:
        return bool((self.weights != 1).any())

    @property
    def has_counts(self) -> bool:
        """Whether a weight column holds integer repeat counts."""
        return self.weight_name is not None and are_counts(self.case_counts)

    def get_row_name(self, row_index: int) -> str:
        """Return the row's label in the table, such as D6, or else its row number."""
        row_number = int(self.row_numbers[row_index])
        cell = self.row_names.cells[row_number - 1].as_py() if self.row_names else None
        return (cell or "").strip() or str(row_number)

    def take(self, rows: NDArray[np.integer]) -> Self:
        """Return the subset at `rows`, with the same attributes and classes."""
        x = self.x.take(rows, axis=1)
        subset = replace(self, x=x, y=self.y[rows], weights=self.weights[rows], row_numbers=self.row_numbers[rows])
        return subset if self.base_weights is None else replace(subset, base_weights=self.base_weights[rows])

"""Find a column that the tree cuts as numbers, although it may hold codes for categories."""

from collections.abc import Sequence

from explorer.data.columns.column import Column
from explorer.engine.splits.numeric import SIDE_FRACTION
from explorer.engine.tree import Tree


def find_cut_coded_column(tree: Tree, columns: Sequence[Column]) -> Column | None:
    """Return the tested column with the most codes, if it could give another tree as a nominal attribute."""
    tested_names = {tree.data.attributes[attribute].name for attribute in tree.tested_attributes}
    # On two values a cut is the nominal test, except that only a cut is subject to the side minimum.
    side_minimum = SIDE_FRACTION * tree.class_weights[0].sum() / len(tree.data.classes)
    min_code_count = 2 if tree.settings.side_minimum and side_minimum > tree.settings.min_cases else 3
    candidates = (column for column in columns if column.name in tested_names and len(column.codes) >= min_code_count)
    return max(candidates, key=lambda column: len(column.codes), default=None)


def list_numeric_columns_to_keep(columns: Sequence[Column]) -> tuple[str, ...]:
    """Return the names of the numeric columns that a question about codes does not cover, such as measurements."""
    return tuple(column.name for column in columns if column.role == "numeric" and not column.codes)

"""Edit a table's cells. Every function returns a new object."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from explorer.data.columns.cells import Cells
from explorer.data.columns.inference import find_exclusion_hint
from explorer.data.columns.numbers import Mask
from explorer.data.limits import check_shape
from explorer.data.table import BLANK_CHARACTERS, DEFAULT_ROLES, TEXT, Roles, Table
from explorer.errors import InputError
from explorer.language import NumericText, lazy

MAX_EDITABLE_CELLS = 30_000  # a larger table can only have cells blanked
_ALL_ROWS = slice(None)


def to_frame(table: Table, rows: slice = _ALL_ROWS) -> pd.DataFrame:
    """Return the cells as strings, "" if empty, indexed by row from 0."""
    frame: pd.DataFrame = table.cells[rows].to_pandas()
    return frame.set_axis(range(len(table.cells))[rows]).fillna("")


def to_trimmed_frame(table: Table, rows: slice = _ALL_ROWS) -> pd.DataFrame:
    """Return `to_frame(table, rows)` without the whitespace that the reader ignores."""
    frame = to_frame(table, rows)
    for name in table.names:
        if name not in table.declarations:
            frame[name] = frame[name].str.strip(BLANK_CHARACTERS)
    return frame


def set_cell(table: Table, row: int, column: str, text: str) -> Table:
    """Set the cell at the 0-based `row`. An empty `text` is a missing value."""
    table.check_column(column)
    if not 0 <= row < len(table.cells):
        message = lazy("There is no row {row}; the table has rows 1 to {last}.")
        raise InputError(message.fill(row=str(row + 1), last=str(len(table.cells))))
    frame = to_frame(table)
    frame.loc[row, column] = text
    return replace_cells(table, frame)


def replace_cells(table: Table, edited_frame: pd.DataFrame) -> Table:
    """Replace all cells with an edited `to_trimmed_frame`. A row keeps its weight if it kept its index."""
    if set(edited_frame.columns) != set(table.names):
        raise InputError(lazy("The edited table has other columns than the original; change only cells and rows."))
    if edited_frame.empty:
        raise InputError(lazy("The table would have no rows; keep at least one."))
    check_shape(*edited_frame.shape)
    frame = edited_frame.astype("str").fillna("").reset_index(drop=True)
    weights = table.weights
    if weights is not None:
        weights = np.array(pd.Series(weights).reindex(edited_frame.index, fill_value=1.0), dtype=np.float64)
    for name, declaration in table.declarations.items():
        # An entered value is matched to the declared ones as it would be in a CSV file.
        values = {value.lower(): value for value in reversed(declaration.values)}
        is_undeclared = ~frame[name].isin(declaration.values)
        entered = frame.loc[is_undeclared, name].str.strip()
        if values:
            entered = entered.str.lower().map(values).fillna(entered).astype("str")
        frame.loc[is_undeclared, name] = entered
    row_counters = tuple(name for name in table.names if _is_row_counter(Cells(table, name, DEFAULT_ROLES)))
    edited = pa.table({name: pa.array([text or None for text in frame[name]], TEXT) for name in table.names})
    return replace(table, cells=edited, weights=weights, row_counters=row_counters)


def _is_row_counter(cells: Cells) -> bool:
    hint = None if cells.is_word.any() else find_exclusion_hint(cells, is_numeric=True)
    return bool(hint and hint.is_certain)


def blank_cells_at_random(
    table: Table, columns: Iterable[str], percent: float, seed: int, roles: Roles = DEFAULT_ROLES
) -> Table:
    """Blank `percent` of the known cells in `columns`. For one `seed`, a larger percentage blanks a superset."""
    if not 0 <= percent <= 100:
        message = lazy("Cannot blank {percent} of the cells; the percentage must be from 0 to 100.")
        raise InputError(message.fill(percent=NumericText(f"{percent:g}%")))
    selected_names = {table.check_column(name) for name in columns}
    names = [name for name in table.names if name in selected_names]
    column_cells = (Cells(table, name, roles) for name in names)
    is_known = np.array([cells.expand_to_rows(cells.is_known) for cells in column_cells], np.bool_)
    candidates = np.random.default_rng(abs(seed)).permutation(np.flatnonzero(is_known))
    mask = np.zeros_like(is_known)
    mask.flat[candidates[: round(len(candidates) * percent / 100)]] = True
    return blank_cells(table, names, mask)


def blank_cells(table: Table, names: Iterable[str], mask: Mask) -> Table:
    """Blank the cells where `mask`, indexed [column in `names`, row], is true."""
    masked = {name: pc.if_else(rows, None, table.cells[name]) for name, rows in zip(names, mask, strict=True)}
    return replace(table, cells=pa.table({name: masked.get(name, table.cells[name]) for name in table.names}))

"""A table's edits as JSON: every cell or, for a table over MAX_EDITABLE_CELLS, a mask of the blank cells."""

import json
from base64 import b64decode, b64encode
from dataclasses import replace
from weakref import WeakKeyDictionary

import numpy as np
import pyarrow as pa

from explorer.data.edit import MAX_EDITABLE_CELLS, blank_cells
from explorer.data.limits import check_shape
from explorer.data.table import TEXT, Table

_encoded_edits: WeakKeyDictionary[Table, bytes] = WeakKeyDictionary()


def encode_edits(table: Table, original: Table) -> bytes:
    if table not in _encoded_edits:
        serialize = _serialize_blank_mask if original.cell_count > MAX_EDITABLE_CELLS else _serialize_cells
        _encoded_edits[table] = json.dumps(serialize(table)).encode()
    return _encoded_edits[table]


def _serialize_cells(table: Table) -> dict[str, object]:
    return {
        "cells": table.cells.to_pydict(),
        "weights": None if table.weights is None else table.weights.tolist(),
        "row_counters": table.row_counters,
    }


def _serialize_blank_mask(table: Table) -> dict[str, object]:
    """Pack one bit per cell, in column-major order."""
    is_blank = np.array([column.is_null() for column in table.cells.columns])
    return {"shape": table.cells.shape, "blank": b64encode(np.packbits(is_blank).tobytes()).decode()}


def apply_encoded_edits(original: Table, edits: bytes) -> Table:
    """Return `original` with `edits` applied. Raises ValueError, LookupError or TypeError if `edits` is corrupt."""
    record = json.loads(edits)
    if "blank" in record:
        if tuple(record["shape"]) != original.cells.shape:
            raise ValueError(f"The blank mask has shape {record['shape']}, but the table has {original.cells.shape}.")
        bits = np.unpackbits(np.frombuffer(b64decode(record["blank"]), np.uint8), count=original.cell_count)
        return blank_cells(original, original.names, bits.astype(bool).reshape(len(original.names), -1))
    cells = pa.table({name: pa.array(column, TEXT) for name, column in dict(record["cells"]).items()})
    check_shape(*cells.shape)
    weights = None if record["weights"] is None else np.array(record["weights"], float).reshape(len(cells))
    if not len(cells) or (weights is not None and not (np.isfinite(weights) & (weights >= 0)).all()):
        raise ValueError("The edited table has no rows, or a weight that is negative or not finite.")
    return replace(original, cells=cells, weights=weights, row_counters=tuple(record["row_counters"]))

"""Record types, the engine's equivalent of C structs."""

from typing import Any

import numpy as np


def define_record(fields: list[tuple[str | tuple[str, str], type]], align: bool = False) -> np.dtype[Any]:
    """Return a structured dtype whose elements have their `fields` as attributes, in plain Python as in Numba."""
    dtype: np.dtype[Any] = np.dtype((np.record, np.dtype(fields, align=align)))
    return dtype

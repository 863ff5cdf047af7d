"""Detect numeric columns that may be codes for categories, such as 0, 1 and 2."""

import numpy as np

from explorer.data.dataset import Floats

_MAX_CODE_COUNT, _MAX_CODE, _MIN_ROWS_PER_CODE, _PROBE_SIZE = 12, 99, 1.5, 200


def find_codes(values: Floats, known_count: int) -> tuple[int, ...]:
    """Return the distinct `values`, ascending, if they are a few small integers that repeat in `known_count` rows."""
    for part in (values[:_PROBE_SIZE], values):  # the probe rejects a measurement without sorting it
        codes = np.unique(part[~np.isnan(part)])
        if len(codes) > _MAX_CODE_COUNT or (np.abs(codes) > _MAX_CODE).any() or (codes % 1).any():
            return ()
    return tuple(map(int, codes)) if known_count >= _MIN_ROWS_PER_CODE * len(codes) else ()

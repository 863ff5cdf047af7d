"""An estimate of each numeric attribute's scale that is robust to outliers."""

import numpy as np

from explorer.data.dataset import Floats

_SAMPLE_SIZE, _MIN_DEVIATION_COUNT = 1_000, 10
_RANGE_PER_DEVIATION = 6  # about the ratio of range to upper-quartile deviation in a normal sample


@np.errstate(over="ignore")
def estimate_column_scales(x: Floats) -> Floats:
    """For each attribute of `x` [attribute, row]: its range, capped at six typical deviations from its median."""
    stride = -(-x.shape[1] // _SAMPLE_SIZE)
    deviations, deviation_counts = _compute_typical_deviations(x[:, ::stride])
    # The sample says too little about a column that is nearly constant or nearly empty.
    if stride > 1 and (is_sparse := deviation_counts < _MIN_DEVIATION_COUNT).any():
        deviations[is_sparse] = _compute_typical_deviations(x[is_sparse])[0]
    ranges = np.fmax.reduce(x, axis=1) - np.fmin.reduce(x, axis=1)
    return np.asarray(np.fmin(ranges, _RANGE_PER_DEVIATION * deviations))


def _compute_typical_deviations(x: Floats) -> tuple[Floats, np.ndarray]:
    """The upper quartile of each attribute's non-zero deviations from its median, and their number."""
    deviations = np.abs(x - _compute_quantiles(x, 0.5)[:, None])
    deviations[deviations == 0] = np.nan  # or a column that is mostly one value would have no scale
    return _compute_quantiles(deviations, 0.75), np.count_nonzero(deviations > 0, axis=1)


def _compute_quantiles(x: Floats, fraction: float) -> Floats:
    """Like `np.nanquantile(x, fraction, axis=1, method="lower")`, which loops over the attributes in Python."""
    indices = (np.count_nonzero(~np.isnan(x), axis=1) - 1) * fraction
    return np.asarray(np.sort(x, axis=1)[np.arange(len(x)), indices.astype(np.intp)])

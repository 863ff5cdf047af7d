"""Metrics of predicted probabilities: their errors, and each class's ROC curve.

Only totals are stored, since the probabilities of a million cases in 200 classes would fill 1.6 GB.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from explorer.data.conversions import to_arrow, to_numpy
from explorer.data.dataset import Floats, Ints

# Probabilities are ranked as multiples of 1 / resolution. The fine one only removes rounding noise; the coarse one
# bounds memory use.
_FINE_RESOLUTION, _COARSE_RESOLUTION = 10**12, 10**4
_MAX_FINE_CELLS = 5_000_000  # cases × classes


def choose_resolution(case_count: int, class_count: int) -> int:
    return _FINE_RESOLUTION if case_count * class_count <= _MAX_FINE_CELLS else _COARSE_RESOLUTION


class RocCurve(NamedTuple):
    """Points from (0, 0) to (1, 1), in order of decreasing probability threshold."""

    false_positive_rate: Floats
    true_positive_rate: Floats

    @property
    def area(self) -> float:
        x, y = self
        return float(np.sum(np.diff(x) * (y[1:] + y[:-1])) / 2)

    def simplify(self, segment_count: int) -> RocCurve:
        """Keep at most two points in each of `segment_count` equal segments, for drawing."""
        x, y = self
        enters_segment = np.diff(np.floor((x + y) / 2 * segment_count)) > 0
        is_retained = np.r_[True, enters_segment] | np.r_[enters_segment, True]
        return RocCurve(x[is_retained], y[is_retained])


@dataclass(frozen=True, eq=False)
class ProbabilityTotals:
    class_weights: Floats
    absolute_error: float  # weighted, and summed over cases and classes
    squared_error: float
    keys: NDArray[np.int64]  # ascending; each encodes a class and a probability above 0
    positives: Floats  # for each key, the weight of the cases with that probability that are of that class
    negatives: Floats  # likewise, of the cases of other classes

    @classmethod
    def from_predictions(cls, probabilities: Floats, actual: Ints, weights: Floats, resolution: int) -> Self:
        """Total `probabilities`, indexed [case, class], against the `actual` classes."""
        class_count = probabilities.shape[1]
        actual_probabilities = probabilities[np.arange(len(actual)), actual]
        squares = np.einsum("ij,ij->i", probabilities, probabilities)
        case, label = np.divmod(np.flatnonzero(probabilities > 0.5 / resolution), class_count)
        keys = _compute_base_key(label) + np.rint(probabilities[case, label] * resolution).astype(np.int64)
        positives = weights[case] * (actual[case] == label)
        return cls(
            np.bincount(actual, weights, class_count).astype(float),
            # The other classes' probabilities sum to 1 - p.
            float(np.sum(weights * 2 * np.abs(1 - actual_probabilities))),
            float(np.sum(weights * np.abs(squares - 2 * actual_probabilities + 1))),
            *_sum_by_key(keys, positives, weights[case] - positives),
        )

    @classmethod
    def merge(cls, parts: Sequence[Self]) -> Self:
        return cls(
            np.sum([part.class_weights for part in parts], axis=0),
            sum(part.absolute_error for part in parts),
            sum(part.squared_error for part in parts),
            *_sum_by_key(
                np.concatenate([part.keys for part in parts]),
                np.concatenate([part.positives for part in parts]),
                np.concatenate([part.negatives for part in parts]),
            ),
        )

    def _compute_mean(self, total: float) -> float:
        """Average `total` over the cases and all classes, including empty ones, as Weka does."""
        count = float(self.class_weights.sum()) * len(self.class_weights)
        return total / count if count else math.nan

    @property
    def mean_absolute_error(self) -> float:
        return self._compute_mean(self.absolute_error)

    @property
    def root_mean_squared_error(self) -> float:
        return math.sqrt(self._compute_mean(self.squared_error))

    def compute_roc_curve(self, label: int) -> RocCurve | None:
        """Return the one-versus-rest curve of class `label`, or None without both positive and negative cases."""
        positive_weight, negative_weight = self.class_weights[label], np.delete(self.class_weights, label).sum()
        if not (positive_weight and negative_weight):
            return None
        span = slice(*self.keys.searchsorted(_compute_base_key(np.array([label, label + 1]))))
        false_positives, true_positives = self.negatives[span][::-1].cumsum(), self.positives[span][::-1].cumsum()
        x, y = np.r_[0, false_positives / negative_weight, 1], np.r_[0, true_positives / positive_weight, 1]
        return RocCurve(x.clip(0, 1), y.clip(0, 1))

    @property
    def roc_areas(self) -> Floats:
        curves = map(self.compute_roc_curve, range(len(self.class_weights)))
        return np.array([curve.area if curve else np.nan for curve in curves])


def _compute_base_key(labels: NDArray[np.integer]) -> NDArray[np.int64]:
    return labels.astype(np.int64) * (2 * _FINE_RESOLUTION)


def _sum_by_key(
    keys: NDArray[np.int64], positives: Floats, negatives: Floats
) -> tuple[NDArray[np.int64], Floats, Floats]:
    encoded = to_arrow(keys).dictionary_encode()  # hashes the keys, where np.unique would sort them all
    indices, unique_keys = to_numpy(encoded.indices), to_numpy(encoded.dictionary)
    order = unique_keys.argsort()
    positive_sums, negative_sums = (np.bincount(indices, weights).astype(float) for weights in (positives, negatives))
    return unique_keys[order], positive_sums[order], negative_sums[order]

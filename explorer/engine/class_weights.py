"""Class weights: a factor for each class, by which the weights of its training cases are multiplied."""

import numpy as np

from explorer.data.dataset import NO_CLASS, Dataset, Floats
from explorer.engine.options import BALANCED, ClassWeight
from explorer.errors import InputError
from explorer.language import format_list, lazy

_MAX_LISTED_CLASSES = 10
_MIN_FACTOR_RATIO = 1e-100  # to the largest factor, so that scaling can neither overflow nor underflow


def validate_class_names(data: Dataset, class_weight: ClassWeight) -> None:
    """Raise InputError if `class_weight` names a class that is not in `data.classes`."""
    for name, _ in class_weight if isinstance(class_weight, tuple) else ():
        if name not in data.classes:
            classes = format_list(data.classes, _MAX_LISTED_CLASSES)
            message = lazy("A class weight is given for {name}, but the classes of {column} are {classes}.")
            raise InputError(message.fill(name=repr(name), column=data.class_name, classes=classes))


def compute_class_factors(data: Dataset, class_weight: ClassWeight) -> Floats | None:
    """Return a factor for each class, scaled to preserve the total weight, or None if there is nothing to scale."""
    validate_class_names(data, class_weight)
    has_class = data.y != NO_CLASS
    if class_weight is None or not data.weights[has_class].any():
        return None
    totals = np.bincount(data.y[has_class], data.weights[has_class], len(data.classes))
    if class_weight == BALANCED:  # a class without cases has the factor 1
        mean_total = totals.sum() / np.count_nonzero(totals)
        return np.asarray(mean_total / np.where(totals > 0, totals, mean_total))
    given_factors = dict(class_weight)
    factors = np.array([given_factors.get(name, 1.0) for name in data.classes])
    factors = np.maximum(factors / factors.max(), _MIN_FACTOR_RATIO)
    return np.asarray(factors * (totals.sum() / (factors @ totals)))


def apply_class_weight(data: Dataset, class_weight: ClassWeight) -> Dataset:
    """Return `data` with the factors of its own rows, in place of any that it already has."""
    unweighted = data.with_class_factors(None)
    return unweighted.with_class_factors(compute_class_factors(unweighted, class_weight))


def remove_class_factors(class_weights: Floats, factors: Floats) -> Floats:
    """Convert `class_weights`, indexed [..., class], to case counts. Rounding error in a whole count is removed."""
    counts = class_weights / factors
    return np.where(np.isclose(counts, counts.round(), rtol=1e-9, atol=0), counts.round(), counts)

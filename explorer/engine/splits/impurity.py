"""Impurity measures: entropy (C4.5), the Gini index (CART) and the error rate.

Scoring needs weight × impurity. `compute_term` gives one term per class, `combine_terms` accumulates them, and
`reduce_terms` gives the result. Moving one case across a cut then changes only one term.
"""

import math
from typing import NamedTuple

import numpy as np

from explorer.data.dataset import Floats
from explorer.engine.kernel.compiled import inlined, to_unsigned
from explorer.engine.splits.criteria import Measure


def compute_impurities(class_weights: Floats, measure: Measure) -> Floats:
    """Apply the textbook formula to each row of `class_weights`. Scoring uses the rearranged form below."""
    totals = class_weights.sum(axis=-1)
    p = class_weights / np.where(totals > 0, totals, 1)[..., np.newaxis]
    if measure == Measure.ENTROPY:
        result = -(p * np.log2(np.where(p > 0, p, 1))).sum(axis=-1)
    elif measure == Measure.GINI:
        result = 1 - (p**2).sum(axis=-1)
    else:
        result = 1 - p.max(axis=-1)
    return np.where(totals > 0, abs(result), 0.0)


def compute_impurity(class_weights: Floats, measure: Measure) -> float:
    return float(compute_impurities(class_weights, measure))


def compute_entropy(class_weights: Floats) -> float:
    """Return −Σ p·log₂p over the class proportions p, in bits."""
    return compute_impurity(class_weights, Measure.ENTROPY)


class ImpurityParameters(NamedTuple):
    measure: int
    log_table: Floats
    tolerance: float


@inlined
def compute_term(class_weight: float, impurity: ImpurityParameters) -> float:
    if impurity.measure == Measure.ENTROPY:
        return compute_xlogx(class_weight, impurity)
    return class_weight * class_weight if impurity.measure == Measure.GINI else class_weight


@inlined
def combine_terms(terms: float, term: float, impurity: ImpurityParameters) -> float:
    """Return the sum or, for the error rate, the maximum."""
    if impurity.measure == Measure.ERROR:
        return term if term > terms else terms
    return terms + term


@inlined
def reduce_terms(total: float, terms: float, impurity: ImpurityParameters) -> float:
    """Return weight × impurity from the combined `terms` of class weights w that sum to `total`."""
    if impurity.measure == Measure.ENTROPY:
        return compute_xlogx(total, impurity) - terms  # total·log₂total − Σ w·log₂w
    if impurity.measure == Measure.ERROR:
        return total - terms  # total − max w
    # total − Σ w² / total. Dividing by a near-zero `total` would magnify rounding errors.
    return total - terms / total if 0 < terms < total * total else 0.0


@inlined
def compute_weighted_impurity(class_weights: Floats, impurity: ImpurityParameters) -> float:
    total, terms = 0.0, 0.0
    for label in range(len(class_weights)):
        total += class_weights[label]
        terms = combine_terms(terms, compute_term(class_weights[label], impurity), impurity)
    return reduce_terms(total, terms, impurity)


@inlined
def compute_xlogx(weight: float, impurity: ImpurityParameters) -> float:
    integer_weight = to_unsigned(weight)
    if integer_weight == weight and integer_weight < len(impurity.log_table):  # a lookup is several times as fast
        result: float = impurity.log_table[integer_weight]
        return result
    return weight * math.log2(weight) if weight >= impurity.tolerance else 0.0  # as in J48

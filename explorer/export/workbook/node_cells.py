"""References to the cells of a node's block, which other sheets' formulas use too."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from explorer.data.dataset import Floats
from explorer.engine.inspect.node_statistics import NodeStatistics
from explorer.engine.splits.criteria import Measure
from explorer.export.workbook.formulas import build_count, build_match
from explorer.language import lazy

IMPURITY_HEADINGS = {
    Measure.ENTROPY: lazy("Entropy"),
    Measure.GINI: lazy("Gini index"),
    Measure.ERROR: lazy("Error rate"),
}


class AttributeCells(NamedTuple):
    """An attribute's figures that all its cuts share."""

    impurity_before: str
    known_weight: str
    known_share: str | None
    missing_weights: list[str]  # the total, then one for each class; empty without missing values

    def add_prefix(self, prefix: str) -> AttributeCells:
        missing_weights = [prefix + address for address in self.missing_weights]
        known_share = self.known_share and prefix + self.known_share
        return AttributeCells(prefix + self.impurity_before, prefix + self.known_weight, known_share, missing_weights)


@dataclass(frozen=True)
class NodeCells:
    row_weights: str | None  # the node's column of the Weights sheet; None if counts are plain numbers
    row_classes: str
    class_names: list[str]
    total: str
    class_weights: list[str]
    impurity: str
    attributes: dict[int, AttributeCells] = field(default_factory=dict)

    def build_counts(self, match: str | None = None, imputed_weights: Sequence[str] = ()) -> list[str | None]:
        """Return, for each class, the formula for the weight that satisfies `match`, plus its `imputed_weights`."""
        if not self.row_weights:
            return [None] * len(self.class_names)
        counts = [build_count(self.row_weights, match, build_match(self.row_classes, "=", c)) for c in self.class_names]
        return ["+".join([count, *imputed_weights[label : label + 1]]) for label, count in enumerate(counts)]

    def add_prefix(self, prefix: str) -> NodeCells:
        """Return the references as another sheet writes them."""
        return replace(
            self,
            class_names=[prefix + address for address in self.class_names],
            total=prefix + self.total,
            class_weights=[prefix + address for address in self.class_weights],
            impurity=prefix + self.impurity,
            attributes={attribute: cells.add_prefix(prefix) for attribute, cells in self.attributes.items()},
        )


def has_excluded_cases(statistics: NodeStatistics, attribute: int) -> bool:
    """Whether `attribute` is scored on fewer cases than the node has."""
    score = statistics.scores[attribute]
    return score.missing_weight > 0 and math.isnan(score.imputed_value)


def count_values(statistics: NodeStatistics, attribute: int, cuts: Floats | None = None) -> Floats:
    """Return the known and imputed weights, indexed [nominal value or interval between `cuts`, class]."""
    data, cases = statistics.data, statistics.cases
    values = data.x[attribute][cases.rows]
    values = np.where(np.isnan(values), statistics.scores[attribute].imputed_value, values)
    is_known = ~np.isnan(values)
    bins = values[is_known].astype(int) if cuts is None else cuts.searchsorted(values[is_known])
    bin_count = len(data.attributes[attribute].values or ()) if cuts is None else len(cuts) + 1
    table = np.zeros((bin_count, len(data.classes)))
    np.add.at(table, (bins, data.y[cases.rows[is_known]]), cases.weights[is_known])
    return table

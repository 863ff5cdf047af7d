"""The measures of impurity, and the criteria that choose an attribute by them. The formulas are in impurity.py."""

from enum import IntEnum
from typing import NamedTuple

from explorer.language import Message, lazy


class Measure(IntEnum):
    ENTROPY = 0
    GINI = 1
    ERROR = 2


class Criterion(NamedTuple):
    title: Message
    measure: Measure


CRITERIA = {
    "ratio": Criterion(lazy("Gain ratio"), Measure.ENTROPY),
    "gain": Criterion(lazy("Gain"), Measure.ENTROPY),
    "gini": Criterion(lazy("Gini index"), Measure.GINI),
    "error": Criterion(lazy("Error rate"), Measure.ERROR),
}
# Spelled for use inside a sentence.
MEASURE_NAMES = {Measure.ENTROPY: lazy("entropy"), Measure.GINI: lazy("Gini index"), Measure.ERROR: lazy("error rate")}

"""How an attribute or the class is computed from a raw column. A saved tree stores this, to apply it to new cases."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

from explorer.language import NumericText

DateOrder = Literal["day-first", "month-first"]


def format_edge(edge: float) -> str:
    """Return the shortest text that parses back to `edge`."""
    return repr(float(edge) + 0.0).removesuffix(".0")  # adding 0.0 turns -0.0 into 0.0


@dataclass(frozen=True)
class Bins:
    """Intervals of the column `source`, each closed on the right."""

    source: str
    edges: tuple[float, ...]  # ascending, and at least one
    names: tuple[str, ...] = ()  # one for each bin, or none

    @property
    def intervals(self) -> tuple[str, ...]:
        edges = list(map(format_edge, self.edges))
        inner = (f"({low}, {high}]" for low, high in pairwise(edges))
        return tuple(map(NumericText, (f"<= {edges[0]}", *inner, f"> {edges[-1]}")))

    @property
    def labels(self) -> tuple[str, ...]:
        return self.names or self.intervals


@dataclass(frozen=True)
class DatePart:
    source: str
    part: str  # year, month, weekday or hour
    order: DateOrder | None = None  # None if no training date depended on it


type Derivation = Bins | DatePart

"""The user's choice of bins for a column, and its text form in `--bins` and in links."""

import csv
import io
import math
import re
from dataclasses import dataclass
from typing import Literal

from explorer.data.derivations import format_edge
from explorer.errors import InputError
from explorer.language import lazy, quote_text

MAX_BINS = 100
_BINNING = re.compile(
    r"(?P<column>.+?)= *(?:(?P<method>width|frequency) *: *(?P<count>\d{1,9})|(?P<edges>[-+\d.,eE ]+))"
    r"(?: *:(?P<names>[^\r\n]*))?",
    re.DOTALL,
)


@dataclass(frozen=True)
class Binning:
    """The constructor raises InputError if a field is invalid."""

    column: str
    method: Literal["edges", "width", "frequency"] = "edges"
    edges: tuple[float, ...] = ()  # for the method "edges": ascending; a repeated edge counts once
    count: int = 0  # the number of bins, for the other methods
    names: tuple[str, ...] = ()  # one for each bin; without them a bin is labelled with its interval

    def __post_init__(self) -> None:
        bin_count = len(set(self.edges)) + 1 if self.method == "edges" else self.count
        if not 2 <= bin_count <= MAX_BINS:
            message = lazy("{name} must have from 2 to {limit} bins.", limit=MAX_BINS)
        elif not all(map(math.isfinite, self.edges)) or list(self.edges) != sorted(self.edges):
            message = lazy("The edges of {name} must be numbers in ascending order, such as 0.5,10,1000.")
        elif len({name.strip().casefold() for name in self.names} - {""}) < len(self.names):
            message = lazy("Each bin of {name} needs a name of its own.")
        else:
            return
        raise InputError(message.fill(name=quote_text(self.column)))


def parse_binning(text: str) -> Binning:
    """Parse `COLUMN=EDGE,EDGE`, `COLUMN=width:N` or `COLUMN=frequency:N`, with an optional `:NAME,NAME` in CSV."""
    message = lazy("{text} does not describe bins; write {forms}.", text=quote_text(text))
    syntax_error = InputError(message.fill(forms="COLUMN=EDGE,EDGE | COLUMN=width:N | COLUMN=frequency:N"))
    if not (match := _BINNING.fullmatch(text)):
        raise syntax_error
    try:
        names = tuple(map(str.strip, next(csv.reader([match["names"] or ""], skipinitialspace=True))))
        edges = tuple(map(float, match["edges"].split(","))) if match["edges"] else ()
    except ValueError, csv.Error:
        raise syntax_error from None
    if edges:
        return Binning(match["column"], edges=edges, names=names)
    method: Literal["width", "frequency"] = "width" if match["method"] == "width" else "frequency"
    return Binning(match["column"], method, count=int(match["count"]), names=names)


def format_binning(binning: Binning) -> str:
    """The inverse of `parse_binning`."""
    edges = ",".join(map(format_edge, binning.edges))
    text = f"{binning.column}={edges if binning.method == 'edges' else f'{binning.method}:{binning.count}'}"
    if not binning.names:
        return text
    names = io.StringIO()
    csv.writer(names, lineterminator="").writerow(binning.names)
    return f"{text}:{names.getvalue()}"

"""Cut a numeric column into bins."""

import math
from fractions import Fraction

import numpy as np

from explorer.data.binning import Binning
from explorer.data.columns.cells import Cells
from explorer.data.columns.column import Column, ParsedColumn
from explorer.data.columns.numbers import parse_numbers
from explorer.data.conversions import to_text_array
from explorer.data.dataset import Attribute, Floats
from explorer.data.derivations import Bins
from explorer.data.table import DEFAULT_ROLES, Roles, Table
from explorer.errors import InputError
from explorer.language import Message, format_list, format_quoted_list, lazy, lazyn, quote_text


def read_numbers(table: Table, name: str, roles: Roles = DEFAULT_ROLES) -> Floats:
    """Return the number in each row of the column `name`, whatever its role. NaN if missing or not a number."""
    cells = Cells(table, name, roles)
    return cells.expand_to_rows(cells.numbers.values)


def assign_bins(bins: Bins, numbers: Floats) -> Floats:
    """Return the bin index of each of `numbers`, or NaN for NaN."""
    return np.where(np.isnan(numbers), np.nan, np.searchsorted(bins.edges, numbers))


def read_binned_column(cells: Cells, binning: Binning, case_counts: Floats | None = None) -> ParsedColumn:
    """`case_counts` has the number of cases that each row stands for."""
    name = quote_text(cells.name)
    if 2 * cells.count_rows(cells.is_number) <= cells.known_count:
        raise InputError(lazy("{name} does not hold numbers, so it cannot be cut into bins.", name=name))
    numbers, notes = cells.to_numbers()
    edges = tuple(sorted(set(binning.edges)))
    if binning.method != "edges":
        edges = _find_edges(cells.expand_to_rows(numbers), binning, case_counts)
    bins = Bins(cells.name, edges, binning.names)
    _check_names(bins)
    indices, is_number = assign_bins(bins, numbers), cells.is_number
    text_counts = None if cells.counts is None else cells.counts[is_number]
    counts = tuple(map(int, np.bincount(indices[is_number].astype(np.intp), text_counts, len(bins.labels))))
    column = Column(cells.name, "binned", None, cells.row_count - sum(counts), bins=bins, bin_counts=counts)
    notes += _describe_bins(bins, counts, binning)
    return ParsedColumn(cells, column, notes, {Attribute(cells.name, bins.labels): indices}, {cells.name: bins})


def _find_edges(numbers: Floats, binning: Binning, case_counts: Floats | None) -> tuple[float, ...]:
    is_case = ~np.isnan(numbers) if case_counts is None else ~np.isnan(numbers) & (case_counts > 0)
    values, value_indices = np.unique(numbers[is_case], return_inverse=True)
    if len(values) < 2:
        message = lazy("{name} has the same value throughout, so it cannot be cut into bins.")
        raise InputError(message.fill(name=quote_text(binning.column)))
    # In decimal arithmetic, so that a value exactly on an edge is in the lower bin.
    low, high = Fraction(str(values[0])), Fraction(str(values[-1]))
    width, steps = (high - low) / binning.count, np.arange(1, binning.count)
    if binning.method == "width":
        edges = [float(low + step * width) for step in steps.tolist()]
    else:
        cumulative_counts = np.bincount(value_indices, None if case_counts is None else case_counts[is_case]).cumsum()
        ranks = (cumulative_counts[-1] - 1) * steps // binning.count
        # An edge at the maximum would leave the last bin empty.
        edges = values[np.searchsorted(cumulative_counts, ranks, "right").clip(max=len(values) - 2)].tolist()
    decimals = 1 - math.floor(math.log10(width.numerator) - math.log10(width.denominator))  # two digits of the width
    return tuple(sorted({_round_edge(edge, values, decimals) for edge in edges}))


def _round_edge(edge: float, values: Floats, decimals: int) -> float:
    """Round `edge` to `decimals`, or to as many more as keep each of the sorted `values` in its bin."""
    while np.searchsorted(values, round(edge, decimals), "right") != np.searchsorted(values, edge, "right"):
        decimals += 1
    return round(edge, decimals)


def _check_names(bins: Bins) -> None:
    name = quote_text(bins.source)
    if len(bins.labels) != len(bins.intervals):
        message = lazy("{name} has {count} bins, {bins}; give that many names.", count=len(bins.intervals))
        raise InputError(message.fill(name=name, bins=format_quoted_list(bins.intervals)))
    # New cases may hold raw numbers or bin names, so the two must not look alike.
    if bins.names and (is_number := ~np.isnan(parse_numbers(to_text_array(bins.names)).values)).any():
        message = lazy("A bin of {name} cannot be named {text}, which reads as a number; use a word.")
        raise InputError(message.fill(name=name, text=quote_text(bins.names[is_number.argmax()])))


def _describe_bins(bins: Bins, counts: tuple[int, ...], binning: Binning) -> list[Message]:
    name, descriptions = quote_text(bins.source), list(map(quote_text, bins.labels))
    if bins.names:
        pairs = zip(descriptions, bins.intervals, strict=True)
        descriptions = [lazy("{name} for {interval}", name=label, interval=interval) for label, interval in pairs]
    notes: list[Message] = [lazy("{name} is cut into the bins {bins}.", name=name, bins=format_list(descriptions, 6))]
    if len(counts) < binning.count:
        note = lazy("{name} has so many equal values that it gets {count} bins, not {requested}.")
        notes.append(note.fill(name=name, count=len(counts), requested=binning.count))
    if empty_labels := [label for label, count in zip(bins.labels, counts, strict=True) if not count]:
        note = lazyn(
            "No row of {name} is in the bin {bins}.", "No row of {name} is in the bins {bins}.", len(empty_labels)
        )
        notes.append(note.fill(name=name, bins=format_quoted_list(empty_labels)))
    return notes

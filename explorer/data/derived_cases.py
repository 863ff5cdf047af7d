"""Compute the bins and date parts of new cases from their raw columns."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from explorer.data.columns.bins import assign_bins
from explorer.data.columns.cells import Cells, describe_missing_markers
from explorer.data.columns.dates import parse_dates
from explorer.data.conversions import to_arrow, to_nullable_text_array, to_text_array
from explorer.data.derivations import Bins, DatePart, Derivation
from explorer.data.table import Roles, Table, Texts, match_names
from explorer.language import Message


def derive_columns(table: Table, derivations: Mapping[str, Derivation], roles: Roles) -> tuple[Table, list[Message]]:
    """Replace each source column in `table` by the columns derived from it, as text. A bin's label stays as it is."""
    sources = match_names([derivation.source for derivation in derivations.values()], table.names)
    if not sources:
        return table, []
    columns = {name: table.cells[name] for name in table.names if name not in sources.values()}
    date_parts: defaultdict[str, dict[str, DatePart]] = defaultdict(dict)
    notes: list[Message] = []
    markers = Counter[str]()
    for name, derivation in derivations.items():
        if derivation.source not in sources:
            continue
        if isinstance(derivation, DatePart):
            date_parts[derivation.source][name] = derivation
            continue
        cells = Cells(table, sources[derivation.source], roles, derivation.labels)
        columns[name] = _label_numbers(cells, derivation)
        markers += cells.marker_counts
    for source, parts in date_parts.items():
        cells, training_order = Cells(table, sources[source], roles), next(iter(parts.values())).order
        dates = parse_dates(cells, roles.get_date_order(source), training_order)
        row_indices = to_arrow(cells.expand_to_rows(dates.indices))
        for name, date_part in parts.items():
            columns[name] = to_nullable_text_array([date.get(date_part.part) for date in dates.parts]).take(row_indices)
        notes += dates.notes
        markers += cells.marker_counts
    return replace(table, cells=pa.table(columns)), notes + describe_missing_markers(markers)


def _label_numbers(cells: Cells, bins: Bins) -> Texts:
    """Return each row's text, with a number replaced by its bin's label."""
    indices = np.nan_to_num(assign_bins(bins, cells.numbers.values)).astype(np.intp)
    texts = pc.if_else(to_arrow(cells.is_number), to_text_array(bins.labels).take(to_arrow(indices)), cells.texts)
    return texts if cells.text_indices is None else texts.take(to_arrow(cells.text_indices))

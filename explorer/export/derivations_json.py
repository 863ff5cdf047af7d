"""The `derived` member of a model's JSON: how each derived attribute, or the class, is computed from a raw column."""

from collections.abc import Mapping
from typing import Any

from explorer.data.binning import Binning
from explorer.data.columns.date_parser import DATE_PARTS
from explorer.data.dataset import Dataset
from explorer.data.derivations import Bins, DatePart, Derivation
from explorer.export.json_values import check_condition


def serialize_derivations(derivations: Mapping[str, Derivation]) -> dict[str, Any]:
    return {name: _serialize_derivation(derivation) for name, derivation in derivations.items()}


def _serialize_derivation(derivation: Derivation) -> dict[str, Any]:
    if isinstance(derivation, Bins):
        return {"source": derivation.source, "edges": derivation.edges, "names": derivation.names}
    return {"source": derivation.source, "part": derivation.part, "order": derivation.order}


def parse_derivations(records: Any, data: Dataset) -> dict[str, Derivation]:
    """Raise ValueError, LookupError or TypeError unless `records` agree with the attributes and classes of `data`."""
    values = {attribute.name: attribute.values for attribute in data.attributes} | {data.class_name: data.classes}
    return {name: _parse_derivation(name, record, values[name]) for name, record in records.items()}


def _parse_derivation(name: str, record: Any, values: tuple[str, ...] | None) -> Derivation:
    source = str.encode(record["source"]).decode()  # rejects non-strings and lone surrogates
    if "edges" in record:
        binning = Binning(source, edges=tuple(map(float, record["edges"])), names=tuple(record["names"]))
        bins = Bins(source, binning.edges, binning.names)
        check_condition(source == name and bins.labels == values and len(bins.labels) == len(bins.intervals))
        return bins
    check_condition((DATE_PARTS[record["part"]] is None) == (values is None))
    check_condition(record["order"] in (None, "day-first", "month-first"))
    return DatePart(source, record["part"], record["order"])

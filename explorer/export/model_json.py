"""Writing the members that tree JSON and rules JSON share: what a model needs to read cases without its table."""

import json
from collections.abc import Iterable
from typing import Any

from explorer.data.conventions import Conventions
from explorer.data.dataset import Dataset
from explorer.engine.serialization import serialize_attribute
from explorer.export.derivations_json import serialize_derivations


def _serialize_conventions(conventions: Conventions) -> dict[str, Any]:
    return {
        "missing": conventions.missing,
        "exact": conventions.exact,
        "decimal": conventions.decimal,
        "table_decimal": conventions.table_decimal,
        "has_header": conventions.has_header,
        "encoding": conventions.encoding,
        "weight": conventions.weight,
        "class_type": conventions.class_type,
    }


def serialize_class_factors(data: Dataset) -> dict[str, Any]:
    """Return the header member `class_factors`, which only `data` with class weights has."""
    if data.class_factors is None:
        return {}
    return {"class_factors": dict(zip(data.classes, data.class_factors.tolist(), strict=True))}


def serialize_header(data: Dataset, settings: dict[str, Any], conventions: Conventions | None) -> dict[str, Any]:
    header = {
        "class": data.class_name,
        "classes": data.classes,
        "attributes": [serialize_attribute(attribute) for attribute in data.attributes],
        "settings": settings,
        "reading": _serialize_conventions(conventions or Conventions(weight=data.weight_name)),
        **serialize_class_factors(data),
    }
    if data.derivations:
        header["derived"] = serialize_derivations(data.derivations)
    return header


def format_json_with_list(header: dict[str, Any], list_key: str, items: Iterable[dict[str, Any]]) -> str:
    """Format `header` as a JSON object whose last member, `list_key`, has one of `items` on each line."""
    dump = json.JSONEncoder(ensure_ascii=False, allow_nan=False).encode
    members = "".join(f" {dump(key)}: {dump(value)},\n" for key, value in header.items())
    lines = [f",\n  {dump(item)}" for item in items]
    if lines:
        lines[0] = lines[0].removeprefix(",")
    return "".join([f"{{\n{members} {dump(list_key)}: [", *lines, "\n ]\n}\n"])  # one join, as the text may be huge

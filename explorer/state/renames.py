"""The renames that the user confirmed on Check, as a draft that is saved with the work."""

import json
from contextlib import suppress

from explorer.check.parse.assumptions import Renames
from explorer.data.dataset import Dataset

_VERSION = 1


def _list_column_names(data: Dataset) -> list[str]:
    return [*(attribute.name for attribute in data.attributes), data.class_name]


def encode_renames(renames: Renames, data: Dataset) -> str:
    return json.dumps({"version": _VERSION, "columns": _list_column_names(data), "renames": renames}) if renames else ""


def decode_renames(draft: str, data: Dataset) -> tuple[tuple[str, str], ...]:
    """Empty if `draft` is empty or damaged, or was confirmed for other columns than those of `data`."""
    with suppress(ValueError, LookupError, TypeError):
        record = json.loads(draft)
        if record["columns"] == _list_column_names(data):
            return tuple((str(submitted), str(reference)) for submitted, reference in record["renames"])
    return ()

"""Reading the members that tree JSON and rules JSON share."""

import json
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from explorer.data.conventions import Conventions
from explorer.data.dataset import Attribute, Dataset, Floats
from explorer.data.formats.text import to_utf8
from explorer.data.limits import MAX_BYTES
from explorer.data.read import read_source_files
from explorer.engine.class_weights import validate_class_names
from explorer.engine.saved import create_empty_dataset
from explorer.engine.serialization import deserialize_settings
from explorer.engine.settings import Settings
from explorer.errors import InputError
from explorer.export.derivations_json import parse_derivations
from explorer.export.json_values import InvalidJsonValueError, check_condition, locate_errors, parse_number
from explorer.language import Text, join_sentences, lazy, quote_text

CLASS_TYPES: dict[str, Callable[[str], object]] = {
    "str": str,
    "int": int,
    "float": float,
    "bool": {"False": False, "True": True}.__getitem__,
}
_CLASS_FACTOR_RANGE = 1e-200, 1e200  # so that a case count cannot overflow
_FORMAT_PATTERN = re.compile(rb"c45-explorer-(tree|rules)")
_LEADING_BYTES = b"\xef\xbb\xbf\xff\xfe\0 \t\r\n"  # byte order marks and white space, in UTF-8 or UTF-16


def detect_saved_model(source: str) -> str | None:
    """Return "tree" or "rules" if the file at `source` is a saved model. The table reader reports an unreadable one."""
    try:
        if not (path := Path(source).expanduser()).is_file():  # a pipe can be read only once
            return None
        with path.open("rb") as stream:
            head = stream.read(200)
            if path.suffix.lower() != ".json" and not head.lstrip(_LEADING_BYTES).startswith(b"{"):
                return None
            content = (head + stream.read(MAX_BYTES)).replace(b"\0", b"")
    except OSError, RuntimeError:
        return None
    match = _FORMAT_PATTERN.search(content)
    return match[1].decode() if match else None


def read_json_file(path: str) -> tuple[str, Text]:
    """Return the text of the file at `path`, and its name for error messages."""
    name, content = next(iter(read_source_files(path).items()))
    return to_utf8(name, content)[0].decode(), quote_text(name)


@contextmanager
def report_invalid_value(name: Text) -> Iterator[None]:
    try:
        yield
    except InvalidJsonValueError as error:
        message = lazy("{file} has a missing or invalid value at {json_path}; export it again.")
        json_path, explanation = error.args
        raise InputError(join_sentences(message.fill(file=name, json_path=json_path), explanation)) from None


def parse_header(document: dict[str, Any]) -> tuple[Dataset, Settings, Conventions]:
    """Invert `serialize_header`. The data set has no rows."""
    data = parse_schema(document)
    with locate_errors("derived"):
        data = replace(data, derivations=parse_derivations(document.get("derived", {}), data))
    with locate_errors("settings"):
        check_condition(document["settings"].keys() >= {"missing_predict", "criterion", "j48_tolerances"})
        settings = deserialize_settings(document["settings"])
        validate_class_names(data, settings.class_weight)
    with locate_errors("reading"):
        conventions = _parse_conventions(document.get("reading", {}), data)
    return replace(data, weight_name=conventions.weight), settings, conventions


def parse_document(text: str, name: Text) -> dict[str, Any]:
    """Parse `text`. Any JSON value but an object gives an empty dict, which has no `format`."""
    try:
        document = json.loads(text)
    except json.JSONDecodeError as error:
        message = lazy("{file} is not valid JSON at line {line}. If it was edited or cut short, export it again.")
        raise InputError(message.fill(file=name, line=str(error.lineno))) from None
    except ValueError, RecursionError:  # a number of thousands of digits, or as many brackets
        document = None
    return document if isinstance(document, dict) else {}


def check_version(document: dict[str, Any], name: Text, max_version: int) -> None:
    if document.get("version") not in range(1, max_version + 1):
        message = lazy("{file} is not of version 1 to {version}; a newer C4.5 Explorer may read it.")
        raise InputError(message.fill(file=name, version=max_version))


def _parse_string(value: Any) -> str:
    return str.encode(value).decode()  # rejects non-strings, and lone surrogates, which cannot be printed


def _parse_strings(values: Any) -> tuple[str, ...]:
    check_condition(isinstance(values, list | tuple))
    return tuple(map(_parse_string, values))


def _parse_unique_strings(values: Any) -> tuple[str, ...]:
    check_condition(len(set(values)) == len(values))
    return _parse_strings(values)


def parse_schema(document: dict[str, Any]) -> Dataset:
    with locate_errors("attributes"):
        entries = document["attributes"]
        names = _parse_unique_strings([entry["name"] for entry in entries])
        values = [None if entry["values"] is None else _parse_unique_strings(entry["values"]) for entry in entries]
        check_condition(names)
    with locate_errors("classes"):
        classes = _parse_unique_strings(document["classes"])
        check_condition(classes)
    with locate_errors("class"):
        class_name = _parse_string(document["class"])
        data = create_empty_dataset(tuple(map(Attribute, names, values, strict=True)), class_name, classes)
    with locate_errors("class_factors"):
        return data.with_class_factors(_parse_class_factors(document.get("class_factors"), classes))


def _parse_class_factors(record: Any, classes: tuple[str, ...]) -> Floats | None:
    if record is None:
        return None
    return np.array([parse_number(record[name], *_CLASS_FACTOR_RANGE) for name in classes])


def _parse_conventions(record: Any, data: Dataset) -> Conventions:
    defaults, weight = Conventions(), record.get("weight")
    conventions = Conventions(
        missing=_parse_strings(record.get("missing", defaults.missing)),
        exact=_parse_strings(record.get("exact", defaults.exact)),
        decimal=record.get("decimal", defaults.decimal),
        table_decimal=record.get("table_decimal", defaults.table_decimal),
        has_header=record.get("has_header", defaults.has_header),
        encoding=record.get("encoding", defaults.encoding),
        weight=None if weight is None else _parse_string(weight),
        class_type=record.get("class_type", defaults.class_type),
    )
    check_condition(conventions.decimal in (None, ".", ",") and conventions.table_decimal in (".", ","))
    check_condition(isinstance(conventions.has_header, bool) and "a".encode(conventions.encoding))
    check_condition(len({CLASS_TYPES[conventions.class_type](name) for name in data.classes}) == len(data.classes))
    return conventions

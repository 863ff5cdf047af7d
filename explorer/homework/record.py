"""The JSON record of an assignment. Grading reads the tables from it, and never regenerates them."""

import json
from typing import Any

import numpy as np

from explorer.data.dataset import Attribute, Dataset
from explorer.engine.serialization import SETTING_KEYS, deserialize_settings, serialize_attribute, serialize_settings
from explorer.errors import InputError
from explorer.export.model_json import format_json_with_list
from explorer.homework.assignment import Assignment, Sheet
from explorer.homework.students import MAX_STUDENTS, Student
from explorer.homework.tables import create_exercise
from explorer.language import lazy

FORMAT, VERSION, RECORD_FILE = "c45-explorer-homework", 1, "homework.json"
MAX_RECORD_BYTES = 8 * 2**20
_MAX_ROWS, _MAX_NAMES, _MAX_TEXT_LENGTH = 60, 10, 400
_DAMAGED = lazy("{file} is damaged, or is not the record of a homework.", file=RECORD_FILE)


def _serialize_rows(data: Dataset) -> list[list[str | float | None]]:
    def decode_cell(attribute: Attribute, value: float) -> str | float | None:
        return None if np.isnan(value) else attribute.values[int(value)] if attribute.values else value

    cases = zip(data.x.T.tolist(), data.y.tolist(), strict=True)
    return [[*map(decode_cell, data.attributes, values, strict=True), data.classes[label]] for values, label in cases]


def to_record(assignment: Assignment) -> bytes:
    data = assignment.sheets[0].exercise.data
    header = {
        "format": FORMAT,
        "version": VERSION,
        "secret": assignment.secret.encode(errors="replace").decode(),
        "settings": serialize_settings(assignment.settings),
        "attributes": [serialize_attribute(attribute) for attribute in data.attributes],
        "class": data.class_name,
        "classes": data.classes,
    }
    sheets = (
        {
            "name": student.name,
            "id": student.id,
            "file": stem,
            "rows": _serialize_rows(exercise.data),
            "validation": _serialize_rows(exercise.validation) if exercise.validation else None,
        }
        for student, stem, exercise in assignment.sheets
    )
    return format_json_with_list(header, "sheets", sheets).encode()


def from_record(content: bytes) -> Assignment:
    try:
        record = json.loads(content)
        is_newer = record["format"] == FORMAT and record["version"] > VERSION
        if not is_newer:
            return _deserialize_assignment(record)
    except ValueError, LookupError, TypeError, AttributeError, OverflowError, RecursionError:
        raise InputError(_DAMAGED) from None
    raise InputError(lazy("This homework was set by a newer version of C4.5 Explorer. Update it to mark this."))


def _require_list(value: object, max_length: int) -> list[Any]:
    if not isinstance(value, list) or not 0 < len(value) <= max_length:
        raise ValueError
    return value


def _require_text(value: object) -> str:
    if not isinstance(value, str) or len(value.encode()) > 4 * _MAX_TEXT_LENGTH:
        raise ValueError
    return value


def _require_names(value: object) -> tuple[str, ...]:
    return tuple(map(_require_text, _require_list(value, _MAX_NAMES)))


def _deserialize_assignment(record: dict[str, Any]) -> Assignment:
    """`record` may come from an upload, so every field is validated."""
    attributes = tuple(
        Attribute(_require_text(column["name"]), None if column["values"] is None else _require_names(column["values"]))
        for column in _require_list(record["attributes"], _MAX_NAMES)
    )
    classes = _require_names(record["classes"])

    def encode_cell(attribute: Attribute, value: Any) -> float:
        return np.nan if value is None else attribute.values.index(value) if attribute.values else float(value)

    def deserialize_table(rows: object) -> Dataset:
        cases = _require_list(rows, _MAX_ROWS)
        x = np.array([[encode_cell(*pair) for pair in zip(attributes, row[:-1], strict=True)] for row in cases], float)
        if np.isinf(x).any():
            raise ValueError
        y = np.array([classes.index(row[-1]) for row in cases], np.int32)
        return Dataset.from_arrays(attributes, _require_text(record["class"]), classes, x.T.copy(), y)

    def deserialize_sheet(sheet: dict[str, Any]) -> Sheet:
        student = Student(_require_text(sheet["name"]), _require_text(sheet["id"]))
        validation = deserialize_table(sheet["validation"]) if sheet["validation"] else None
        exercise = create_exercise(deserialize_table(sheet["rows"]), validation)
        return Sheet(student, _require_text(sheet["file"]), exercise)

    sheets = tuple(map(deserialize_sheet, _require_list(record["sheets"], MAX_STUDENTS)))
    if record["format"] != FORMAT or len({sheet.stem for sheet in sheets}) < len(sheets):
        raise ValueError
    if record["settings"].keys() - SETTING_KEYS:  # ignoring a setting could change the grades
        raise ValueError
    return Assignment(str(record["secret"]), deserialize_settings(record["settings"]), sheets)

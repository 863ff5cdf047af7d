"""A SessionSnapshot as a JSON record, with its files stored separately. Saved work must open in every later release."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from explorer.data.cases import read_cases
from explorer.data.read import read_table
from explorer.data.sources import TableSource
from explorer.data.table import Layout
from explorer.errors import InputError
from explorer.language import lazy
from explorer.state.edits import apply_encoded_edits, encode_edits
from explorer.state.named_tables import apply_bundled_roles, is_shareable, load_source
from explorer.state.pages import PAGES
from explorer.state.query_parameters import build_all_parameters, parse_link_parameters
from explorer.state.snapshot import (
    DRAFT_KEYS,
    UPLOAD_KEYS,
    SessionSnapshot,
    TableSnapshot,
    format_copy_title,
    get_original_key,
    is_valid_table_key,
)

FORMAT, VERSION = "c45-explorer-work", 1
_LAYOUT_TYPES = {"header": bool, "sheet": str, "encoding": str, "header_row": int, "last_row": int}

Record = dict[str, Any]
FileStore = Callable[[bytes], str]  # stores a file's content and returns its storage name
Files = Mapping[str, bytes]


def serialize_snapshot(snapshot: SessionSnapshot, store_file: FileStore) -> Record:
    return {
        "format": FORMAT,
        "version": VERSION,
        "page": snapshot.page,
        "table": snapshot.table_key,
        "tables": {key: _serialize_table(key, table, store_file) for key, table in snapshot.tables.items()},
        "drafts": {key: store_file(text.encode()) for key, text in snapshot.drafts.items() if text},
    }


def _serialize_table(key: str, snapshot: TableSnapshot, store_file: FileStore) -> Record:
    def store_files(files: Files) -> dict[str, str]:
        return {file_name: store_file(content) for file_name, content in files.items()}

    record: Record = {"view": build_all_parameters(snapshot.view)}
    record |= {kind: store_files(upload.files) for kind, upload in snapshot.uploads.items()}
    if source := snapshot.source:
        record["files"], record["validation"] = store_files(source.files), store_files(source.validation_files)
        record["layout"] = {
            name: value for name in _LAYOUT_TYPES if (value := getattr(source.layout, name)) is not None
        }
        if source.table is not source.original:
            record["edits"] = store_file(encode_edits(source.table, source.original))
        if key == get_original_key(key):
            record["title"] = str(source.title)
    return record


def get_stored_file_names(table_record: Record) -> dict[str, str]:
    """Map the storage name of each file in `table_record` to its original file name ("" for the edits)."""
    groups = (table_record.get(kind, {}) for kind in ("files", "validation", *UPLOAD_KEYS))
    names = {name: file_name for group in groups for file_name, name in group.items()}
    return names | ({table_record["edits"]: ""} if "edits" in table_record else {})


@contextmanager
def reject_corrupt_data() -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except LookupError, TypeError, ValueError, AttributeError, RecursionError:
        raise InputError(lazy("The saved work is damaged, so it cannot be opened.")) from None


def deserialize_snapshot(record: Record, files: Files) -> SessionSnapshot:
    with reject_corrupt_data():
        if record["format"] == FORMAT and record["version"] > VERSION:
            raise InputError(lazy("This work was saved by a later release. Upgrade C4.5 Explorer to open it."))
        tables = {key: deserialize_table(key, table, files) for key, table in record["tables"].items()}
        if record["format"] != FORMAT or record["table"] not in tables or record["page"] not in PAGES:
            raise ValueError(record["format"])
        drafts = {key: files[name].decode() for key, name in record["drafts"].items() if key in DRAFT_KEYS}
        return SessionSnapshot(tables, record["table"], record["page"], drafts)


def deserialize_table(key: str, record: Record, files: Files) -> TableSnapshot:
    def get_files(kind: str) -> dict[str, bytes]:
        return {file_name: files[name] for file_name, name in record[kind].items()}

    with reject_corrupt_data():
        if not is_valid_table_key(key):
            raise ValueError(key)
        snapshot = TableSnapshot(replace(parse_link_parameters(record["view"])[0], table=key))
        if not is_shareable(key):
            snapshot.source = _deserialize_source(key, record, get_files("files"), files)
            if validation := get_files("validation"):
                snapshot.source = snapshot.source.with_validation(validation)
        table = (snapshot.source or load_source(key)).table
        for kind in filter(record.__contains__, UPLOAD_KEYS):
            cases = read_cases(get_files(kind), table, keep_all_rows=kind == "cases")
            snapshot.uploads[kind] = TableSource(cases.name, get_files(kind), cases, cases)
        return snapshot


def _deserialize_source(key: str, record: Record, source_files: dict[str, bytes], files: Files) -> TableSource:
    if not all(type(value) is _LAYOUT_TYPES[name] for name, value in record["layout"].items()):
        raise TypeError(record["layout"])
    layout = Layout(**record["layout"])
    original_key = get_original_key(key)
    bundled = load_source(original_key) if key != original_key else None
    if bundled and bundled.files == source_files and not record["layout"]:
        original = bundled.original
    else:
        original = apply_bundled_roles(original_key, read_table(source_files, layout))
    table = apply_encoded_edits(original, files[record["edits"]]) if "edits" in record else original
    title = format_copy_title(bundled.title, key) if bundled else str(record["title"])
    return TableSource(title, source_files, original, table, layout=layout)

"""Saved work as a ZIP archive of a JSON record and its files. A link that embeds a table holds the same bytes."""

import json
from base64 import urlsafe_b64decode, urlsafe_b64encode
from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from explorer.data.formats.zip_archive import SAVED_WORK_RECORD, SAVED_WORK_SUFFIX, is_saved_work, read_zip_members
from explorer.data.limits import MAX_BYTES
from explorer.errors import InputError
from explorer.language import lazy
from explorer.state.serialization import Files, Record, deserialize_snapshot, reject_corrupt_data, serialize_snapshot
from explorer.state.snapshot import SessionSnapshot, TableSnapshot

SUFFIX = SAVED_WORK_SUFFIX
MAX_LINK_LENGTH = 8_000
_MAX_UNZIPPED_MB = 6 * MAX_BYTES >> 20


def write_archive(snapshot: SessionSnapshot) -> bytes:
    names: dict[bytes, str] = {}
    record = serialize_snapshot(snapshot, lambda content: names.setdefault(content, str(len(names) + 1)))
    members = {json.dumps(record, ensure_ascii=False).encode(): SAVED_WORK_RECORD} | names
    with ZipFile(stream := BytesIO(), "w") as archive:
        for content, name in members.items():
            archive.writestr(ZipInfo(name), content, ZIP_DEFLATED, 1 if len(content) > 2**20 else 9)
    return stream.getvalue()


def contains_saved_work(files: Files) -> bool:
    return any(is_saved_work(name, content) for name, content in files.items())


def _check_unzipped_size(size: int) -> None:
    if size > _MAX_UNZIPPED_MB << 20:
        raise InputError(lazy("Unzipped, the saved work is over the limit of {limit} MB.", limit=_MAX_UNZIPPED_MB))


def unpack_archive(content: bytes) -> tuple[Record, dict[str, bytes]]:
    with reject_corrupt_data():
        files = read_zip_members(content, _check_unzipped_size)
        record = json.loads(files.pop(SAVED_WORK_RECORD))
        json.dumps(record, ensure_ascii=False).encode()  # rejects a lone surrogate
        return record, files


def read_archive(content: bytes) -> SessionSnapshot:
    return deserialize_snapshot(*unpack_archive(content))


def encode_link_archive(snapshot: SessionSnapshot) -> str | None:
    """Return an archive of the current table and its view as URL-safe base64, or None if over MAX_LINK_LENGTH."""
    key = snapshot.table_key
    table = snapshot.tables[key]
    if table.source and sum(map(len, table.source.files.values())) > 50 * MAX_LINK_LENGTH:
        return None
    link_snapshot = SessionSnapshot({key: TableSnapshot(table.view, table.source)}, key, snapshot.page)
    text = urlsafe_b64encode(write_archive(link_snapshot)).decode().rstrip("=")
    return text if len(text) <= MAX_LINK_LENGTH else None


def decode_link_archive(text: str) -> bytes:
    with reject_corrupt_data():
        return urlsafe_b64decode(text[:MAX_LINK_LENGTH] + "==")

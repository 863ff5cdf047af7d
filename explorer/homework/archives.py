"""Reading and writing ZIP files in memory. An archive that is read is untrusted."""

import re
import zlib
from collections.abc import Callable, Mapping
from contextlib import suppress
from io import BytesIO
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from explorer.errors import InputError
from explorer.language import lazy, quote_text

_MAX_FILES, _MAX_UNZIPPED_BYTES, _UTF8_FLAG = 10_000, 50 * 2**20, 0x800
_ENTRY_SIGNATURE = b"PK\1\2"
_BACKSLASH_SEPARATOR = re.compile(r"(?<![\udc80-\udcff])\\")  # after a non-ASCII byte, it may be part of a character
_ZIP_ERRORS = (BadZipFile, zlib.error, EOFError, RuntimeError, OSError, ValueError, OverflowError)


def create_zip(directory: str, files: Mapping[str, bytes]) -> bytes:
    with ZipFile(stream := BytesIO(), "w", ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(f"{directory}/{name}", content)
    return stream.getvalue()


def is_zip(name: str) -> bool:
    """Check the extension only, since a Word document has ZIP content too."""
    return name.lower().endswith(".zip")


def _get_path(member: ZipInfo) -> str:
    """A name of undeclared encoding keeps its bytes as surrogate escapes, for `decode_paths`."""
    path = member.filename
    has_unicode_path_field = path != ZipInfo(member.orig_filename).filename
    if not member.flag_bits & _UTF8_FLAG and not has_unicode_path_field:
        path = member.orig_filename.encode("cp437").decode("ascii", "surrogateescape")
    return _BACKSLASH_SEPARATOR.sub("/", path)


def _read_member(archive: ZipFile, member: ZipInfo, max_bytes: int) -> bytes | None:
    # The other methods decompress a whole block at once, whatever size is requested.
    if member.file_size <= max_bytes and member.compress_type in (ZIP_STORED, ZIP_DEFLATED):
        with suppress(*_ZIP_ERRORS), archive.open(member) as stream:
            return stream.read(member.file_size + 1)  # bounded, in case the declared size is false
    return None


def check_file_count(name: str, file_count: int) -> None:
    if file_count > _MAX_FILES:
        raise InputError(lazy("{file} has more than {limit} files.", file=quote_text(name), limit=_MAX_FILES))


def extract_zip(
    name: str, content: bytes, is_included: Callable[[str], bool], max_bytes: int
) -> list[tuple[str, bytes | None]]:
    """Return paths and contents. The content is None if a file is damaged, encrypted or over `max_bytes`."""
    check_file_count(name, content.count(_ENTRY_SIGNATURE))  # first, as the directory alone could exhaust memory
    try:
        archive = ZipFile(BytesIO(content))
    except _ZIP_ERRORS:
        raise InputError(lazy("{file} is damaged, or is not a ZIP file.", file=quote_text(name))) from None
    files = (member for member in archive.infolist() if not _get_path(member).endswith(("/", "\\")))
    members = [member for member in files if is_included(_get_path(member))]
    if sum(member.file_size for member in members if member.file_size <= max_bytes) > _MAX_UNZIPPED_BYTES:
        message = lazy("Unzipped, {file} is over the limit of {limit} MB.")
        raise InputError(message.fill(file=quote_text(name), limit=_MAX_UNZIPPED_BYTES >> 20))
    return [(_get_path(member), _read_member(archive, member, max_bytes)) for member in members]

"""ZIP containers: workbooks and saved work."""

import lzma
import zlib
from collections.abc import Callable
from compression.zstd import ZstdError
from io import BytesIO
from zipfile import BadZipFile, ZipFile

SAVED_WORK_SUFFIX, SAVED_WORK_RECORD = ".c45", "work.json"
_FIRST_NAME_OFFSET = 30  # of the first member's name in a ZIP file
# zipfile passes each decompressor's own exception on. bz2 raises OSError.
_ZIP_ERRORS = (BadZipFile, zlib.error, lzma.LZMAError, ZstdError, OSError, EOFError, RuntimeError, OverflowError)


def read_zip_members(content: bytes, check_size: Callable[[int], None]) -> dict[str, bytes]:
    """Each member by name. `check_size` gets the total size first. Raises ValueError if `content` is corrupt."""
    try:
        with ZipFile(BytesIO(content)) as archive:
            members = archive.infolist()
            check_size(sum(member.file_size for member in members))
            # Reading stops at the declared size, and the checksum then fails if that size was false.
            return {member.filename: archive.open(member).read(member.file_size + 1) for member in members}
    except _ZIP_ERRORS as error:
        raise ValueError(f"The ZIP file is corrupt: {error}") from error


def is_saved_work(name: str, content: bytes) -> bool:
    """By the suffix of `name`, or by the first member of `content`."""
    has_record = content.startswith(b"PK") and content.startswith(SAVED_WORK_RECORD.encode(), _FIRST_NAME_OFFSET)
    return has_record or name.lower().endswith(SAVED_WORK_SUFFIX)

"""Detect a file's encoding with chardet, and convert it to UTF-8."""

import codecs
import re
from contextlib import suppress
from io import BytesIO, TextIOWrapper
from itertools import chain, islice

import numpy as np
import pyarrow as pa

from explorer.data.table import Table
from explorer.errors import InputError
from explorer.language import lazy, quote_text

_MAX_SAMPLE_LINES, _BINARY_HEAD_BYTES = 5_000, 4_096
_SEPARATORS_TO_NEWLINES = bytes.maketrans(b',;\t\r"', b"\n" * 5)


class NotTextError(InputError):
    def __init__(self, name: str, media_type: str) -> None:
        self.may_be_workbook = media_type.endswith(("/zip", "sheet", "ole-storage", "octet-stream"))
        if media_type == "application/pdf":
            message = lazy("{file} is a PDF, so it cannot be read; save the table as CSV, .xlsx or ARFF.")
        elif media_type.startswith("image/"):
            message = lazy("{file} is an image, so it cannot be read; save the table as CSV, .xlsx or ARFF.")
        elif media_type == "application/octet-stream":
            message = lazy("{file} is not text, so it cannot be read; save the table as CSV, .xlsx or ARFF.")
        else:
            message = lazy("{file} is of type {type}, so it cannot be read; save the table as CSV, .xlsx or ARFF.")
        super().__init__(message.fill(file=quote_text(name), type=media_type))


def to_utf8(
    name: str, data: bytes, encoding: str | None = None, training_table: Table | None = None
) -> tuple[bytes, str]:
    """Return `data` as UTF-8, and its source encoding. Prefer one that decodes the words of `training_table`."""
    sample = _build_encoding_sample(data)
    detected_encoding = _detect_encoding(name, sample, training_table) if sample else "UTF-8"
    source_encoding = encoding or detected_encoding
    try:
        is_utf8 = codecs.lookup(source_encoding).name in ("ascii", "utf-8", "utf-8-sig")
        data = data if is_utf8 else data.decode(source_encoding).encode()
        if sample and is_utf8:
            offsets = pa.py_buffer(np.array([0, len(data)], np.int32))
            pa.StringArray.from_buffers(1, offsets, pa.py_buffer(data)).validate(full=True)  # without a copy
    except LookupError:
        message = lazy("There is no encoding {encoding}; try utf-8, windows-1252 or gbk.")
        raise InputError(message.fill(encoding=quote_text(source_encoding))) from None
    except ValueError:
        message = lazy("{file} is not all {encoding}; choose its encoding, or save it as UTF-8.")
        raise InputError(message.fill(file=quote_text(name), encoding=source_encoding)) from None
    if b"\0" in data:
        message = lazy("{file} has NUL characters, so it is not plain text; save it again as UTF-8 text.")
        raise InputError(message.fill(file=quote_text(name)))
    if codecs.BOM_UTF8[:1] in data:  # one byte is found far faster than three
        data = data.replace(codecs.BOM_UTF8, b"")  # concatenated files have one each
    return data.rstrip(b"\x1a"), "UTF-8" if is_utf8 else source_encoding  # Ctrl+Z ended DOS files


def _detect_encoding(name: str, sample: bytes, training_table: Table | None) -> str:
    import chardet.registry  # slow to import

    era = chardet.EncodingEra.MODERN_WEB
    guesses = chardet.detect_all(sample, True, encoding_era=era, prefer_superset=True)
    candidates = [guess["encoding"] for guess in guesses if guess["encoding"]]
    if not candidates:
        raise NotTextError(name, guesses[0]["mime_type"] or "application/octet-stream")

    training_words: set[str] = set()
    if training_table and not candidates[0].lower().startswith(("utf", "ascii")):
        all_encodings = (candidate.name for candidate in chardet.registry.get_candidates(era))
        candidates = [training_table.layout.encoding or "UTF-8", *candidates, *all_encodings]
        values = (column.unique().to_pylist() for column in training_table.cells[:_MAX_SAMPLE_LINES].columns)
        words = chain(training_table.names, *values)
        training_words = {word.strip().casefold() for word in words if word and not word.isascii()}

    def count_training_words(encoding: str) -> int:
        with suppress(UnicodeError):
            text = sample.decode(encoding).casefold()
            return sum(word in text for word in training_words)
        return -1

    return max(candidates, key=count_training_words) if training_table else candidates[0]


def open_text(utf8: bytes) -> TextIOWrapper:
    """Return a text stream with universal newlines. It decodes lazily, so reading the head of a large file is cheap."""
    return TextIOWrapper(BytesIO(utf8), "utf-8")


def _build_encoding_sample(data: bytes) -> bytes:
    """Return the distinct non-ASCII cells of `data`, since numbers would skew chardet's statistics."""
    if b"\0" in data[:_BINARY_HEAD_BYTES] or data.startswith((b"%PDF", b"PK\3")):  # binary formats have no cells
        return data[:_BINARY_HEAD_BYTES]
    lines = () if data.isascii() else islice((line for line in BytesIO(data) if not line.isascii()), _MAX_SAMPLE_LINES)
    cells = dict.fromkeys(b"\n".join(lines).translate(_SEPARATORS_TO_NEWLINES).split(b"\n"))
    words = dict.fromkeys(word for cell in cells if not cell.isascii() for word in re.split(rb"[\d.]{2,}", cell))
    return b" ".join(word for word in words if not word.isascii())

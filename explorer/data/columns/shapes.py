"""Byte-level text operations. $1,234.50 and $7,999.25 share the shape $1,111.11, so one parse serves both."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from explorer.data.table import TEXT, Texts

# Full-width, Arabic and Persian digits, then their decimal and thousands separators.
NON_ASCII_DIGITS = (
    "".join(chr(zero + digit) for zero in (0xFF10, 0x660, 0x6F0) for digit in range(10)) + "．\u066b\u066c"
)
_SWAP_SEPARATORS = bytes.maketrans(b".,", b",.")


def pack_texts(texts: Texts) -> pa.Array:
    """Return a contiguous copy whose data buffer holds only the bytes of `texts`."""
    return pa.concat_arrays(pa.chunked_array(texts).chunks or [pa.nulls(0, TEXT)])


def encode_shapes(texts: pa.Array) -> pa.DictionaryArray:
    """Replace each digit by 1, except a leading 0, which shows that 0,125 has no thousands separator."""
    raw = _get_bytes(texts)
    is_digit = _is_digit(raw)
    follows_digit = np.append(False, is_digit)
    follows_digit[_get_offsets(texts)] = False
    is_one = is_digit & (follows_digit[:-1] | (raw != ord("0")))
    return _replace_bytes(texts, raw - is_one * (raw - ord("1"))).dictionary_encode(null_encoding="encode")


def fill_digits(shapes: pa.Array, texts: pa.Array) -> pa.Array:
    """Fill each of `shapes` with the digits of its text, which has equally many."""
    filled, raw = _get_bytes(shapes).copy(), _get_bytes(texts)
    filled[np.flatnonzero(_is_digit(filled))] = raw.compress(_is_digit(raw))  # twice as fast as indexing by masks
    return _replace_bytes(shapes, filled)


def swap_separators(texts: Texts) -> pa.Array:
    """Swap commas and points."""
    texts = pack_texts(texts)
    return _replace_bytes(texts, _get_bytes(texts).tobytes().translate(_SWAP_SEPARATORS))


def to_ascii_digits(texts: pa.Array) -> pa.Array:
    raw = _get_bytes(texts).tobytes()
    for character, replacement in zip(NON_ASCII_DIGITS, "0123456789" * 3 + "..'", strict=True):
        if character.encode()[:1] in raw and character.encode() in raw:  # one byte is found far faster than several
            texts = pc.replace_substring(texts, character, replacement)
    return texts


def _is_digit(raw: NDArray[np.uint8]) -> NDArray[np.bool_]:
    return (raw >= ord("0")) & (raw <= ord("9"))


def _get_bytes(texts: pa.Array) -> NDArray[np.uint8]:
    return np.frombuffer(texts.buffers()[2], np.uint8, _get_offsets(texts)[-1])


def _get_offsets(texts: pa.Array) -> NDArray[np.int32]:
    return np.frombuffer(texts.buffers()[1], np.int32, len(texts) + 1)


def _replace_bytes(texts: pa.Array, raw: bytes | np.ndarray) -> pa.Array:
    return pa.Array.from_buffers(TEXT, len(texts), [*texts.buffers()[:2], pa.py_buffer(raw)])

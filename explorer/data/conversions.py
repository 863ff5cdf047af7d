"""Conversions to and from Arrow arrays, through their buffers.

pyarrow's own conversions import pandas, which takes longer than the rest of a command on a small table. They run in
`pa.array`, `pa.scalar` and `Array.to_numpy`, and for any argument of a compute function that is not an Arrow object.
"""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from explorer.data.table import TEXT, Texts

NULL_TEXT = pa.nulls(1, TEXT)[0]


def to_arrow(values: np.ndarray) -> pa.Array:
    """Convert a one-dimensional array of numbers or booleans."""
    data = np.packbits(values, bitorder="little") if values.dtype == np.bool_ else np.ascontiguousarray(values)
    return pa.Array.from_buffers(pa.from_numpy_dtype(values.dtype), len(values), [None, pa.py_buffer(data)])


def to_text_array(texts: Sequence[str]) -> pa.Array:
    data = "".join(texts).encode()
    byte_counts = map(len, texts if data.isascii() else map(str.encode, texts))
    offsets = np.cumulative_sum(np.fromiter(byte_counts, np.int32, len(texts)), dtype=np.int32, include_initial=True)
    return pa.StringArray.from_buffers(len(texts), pa.py_buffer(offsets), pa.py_buffer(data))


def to_nullable_text_array(texts: Sequence[str | None]) -> pa.Array:
    is_null = np.array([text is None for text in texts], np.bool_)
    return pc.if_else(to_arrow(is_null), NULL_TEXT, to_text_array([text or "" for text in texts]))


def to_scalar(value: str | np.number) -> pa.Scalar:
    return to_text_array([value])[0] if isinstance(value, str) else to_arrow(np.array([value]))[0]


def to_numpy(numbers: pa.Array | pa.ChunkedArray, null_value: float = 0) -> np.ndarray:
    """Convert `numbers`, with `null_value` for null. The result may share their memory."""
    array, dtype = _combine_chunks(numbers), np.dtype(numbers.type.to_pandas_dtype())
    validity, data = array.buffers()
    values = np.frombuffer(data, dtype, len(array), array.offset * dtype.itemsize)
    return np.where(_unpack_bits(validity, array), values, null_value) if array.null_count else values


def to_mask(booleans: pa.BooleanArray | pa.ChunkedArray) -> NDArray[np.bool_]:
    """Convert `booleans`, with False for null."""
    array = _combine_chunks(booleans)
    validity, data = array.buffers()
    mask = _unpack_bits(data, array)
    return mask & _unpack_bits(validity, array) if array.null_count else mask


def filter_texts(texts: Texts, mask: NDArray[np.bool_]) -> Texts:
    return texts.filter(to_arrow(mask))


def _combine_chunks(array: pa.Array | pa.ChunkedArray) -> pa.Array:
    if isinstance(array, pa.Array):
        return array
    return array.chunk(0) if array.num_chunks == 1 else array.combine_chunks()  # which copies even one chunk


def _unpack_bits(bitmap: pa.Buffer, array: pa.Array) -> NDArray[np.bool_]:
    bits = np.unpackbits(np.frombuffer(bitmap, np.uint8), count=array.offset + len(array), bitorder="little")
    return bits[array.offset :].view(np.bool_)

"""The conversions through buffers, against pyarrow's own."""

import numpy as np
import pyarrow as pa
import pytest

from explorer.data.conversions import to_arrow, to_mask, to_nullable_text_array, to_numpy


def list_layouts(values, value_type):
    """`values` as an array, as slices, and in zero, one and two chunks."""
    array = pa.array(values, value_type)
    chunk_lists = ([], [array[3:]], [array[9:], array])
    return [array, array[3:], array[:0], *(pa.chunked_array(chunks, value_type) for chunks in chunk_lists)]


@pytest.mark.parametrize("value_type", [pa.int32(), pa.int64(), pa.float64()])
@pytest.mark.parametrize("values", [[5, 0, 7] * 4, [5, None, 7] * 4])
def test_numbers_convert_to_numpy(values, value_type):
    for numbers in list_layouts(values, value_type):
        np.testing.assert_array_equal(to_numpy(numbers, -1), numbers.fill_null(-1).to_numpy(), strict=True)


@pytest.mark.parametrize("values", [[True, False, False, True] * 3, [True, False, None, True] * 3])
def test_booleans_convert_to_a_mask(values):
    for booleans in list_layouts(values, pa.bool_()):
        assert to_mask(booleans).tolist() == list(map(bool, booleans.to_pylist()))


@pytest.mark.parametrize("values", [np.arange(20)[::2], np.arange(11) % 3 == 0, np.empty(0, np.bool_)])
def test_a_numpy_array_converts_to_arrow(values):
    assert to_arrow(values).equals(pa.array(values))


@pytest.mark.parametrize("texts", [[], ["a", "", None, "\0"], ["é", "青绿", None, "😀", "a"]])
def test_texts_convert_to_arrow(texts):
    assert to_nullable_text_array(texts).equals(pa.array(texts, pa.string()))

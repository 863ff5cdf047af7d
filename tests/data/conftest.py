import io
import os
from pathlib import Path

import numpy as np
import openpyxl
import pytest

from explorer.data.prepare import prepare_table
from explorer.data.read import read_table
from explorer.data.table import Roles


@pytest.fixture
def load():
    """Prepare the text or bytes of a file."""

    def prepare_content(content, **roles):
        data = content.encode() if isinstance(content, str) else content
        return prepare_table(read_table({"table.csv": data}), Roles(**roles))

    return prepare_content


@pytest.fixture
def decode_columns():
    """Decode a data set to {column: cells}, class last, with None for a missing value."""

    def decode_dataset(dataset):
        columns = {
            attribute.name: [
                None if np.isnan(cell) else cell if attribute.is_numeric else attribute.values[int(cell)]
                for cell in cells.tolist()
            ]
            for attribute, cells in zip(dataset.attributes, dataset.x, strict=True)
        }
        return columns | {dataset.class_name: [None if y < 0 else dataset.classes[y] for y in dataset.y]}

    return decode_dataset


@pytest.fixture
def assert_same_dataset():
    def assert_equal(actual, expected):
        assert actual.attributes == expected.attributes
        assert (actual.class_name, actual.classes) == (expected.class_name, expected.classes)
        for field in ("x", "y", "weights", "row_numbers"):
            np.testing.assert_array_equal(getattr(actual, field), getattr(expected, field))

    return assert_equal


@pytest.fixture
def build_workbook():
    """Build an .xlsx file from keyword arguments that map sheet titles to rows."""

    def build_xlsx(merged_range=None, **sheets):
        book = openpyxl.Workbook()
        book.remove(book.active)
        for title, rows in sheets.items():
            sheet = book.create_sheet(title)
            for row in rows:
                sheet.append(row)
            if merged_range:
                sheet.merge_cells(merged_range)
        stream = io.BytesIO()
        book.save(stream)
        return stream.getvalue()

    return build_xlsx


@pytest.fixture
def reference_directory():
    if "C45_REFERENCE" not in os.environ:
        pytest.skip("C45_REFERENCE does not name the directory of reference data")
    return Path(os.environ["C45_REFERENCE"]) / "data"

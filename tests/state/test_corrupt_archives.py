"""A corrupt ZIP container gives a message, whichever decompressor fails."""

import io
import zipfile
from pathlib import Path

import pytest

from explorer.data.read import read_table
from explorer.errors import InputError
from explorer.state import archive

SAMPLE = Path(__file__).with_name("class-v1.c45")


def build_corrupt_zip(member_name, method):
    with zipfile.ZipFile(stream := io.BytesIO(), "w", method) as target:
        target.writestr(member_name, bytes(range(256)) * 20)
    content, data_start = bytearray(stream.getvalue()), 30 + len(member_name)
    content[data_start + 4 : data_start + 30] = b"\xff" * 26
    return bytes(content)


@pytest.mark.parametrize("method", ["STORED", "DEFLATED", "BZIP2", "LZMA", "ZSTANDARD"])
def test_every_compression_method(method):
    method_number = getattr(zipfile, f"ZIP_{method}")
    with pytest.raises(InputError, match="saved work is damaged"):
        archive.read_archive(build_corrupt_zip("work.json", method_number))
    with pytest.raises(InputError, match="damaged workbook"):
        read_table({"book.xlsx": build_corrupt_zip("xl/workbook.xml", method_number)})


@pytest.mark.parametrize("name", ["class.c45", "renamed.zip"])
def test_saved_work_given_as_a_table_is_identified(name):
    with pytest.raises(InputError, match="is saved work, not a table; open it with c45-explorer app"):
        read_table({name: SAMPLE.read_bytes()})

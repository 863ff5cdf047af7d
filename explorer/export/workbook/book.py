"""A workbook that is built in memory."""

from datetime import datetime
from io import BytesIO

from xlsxwriter import Workbook

from explorer.export.workbook.sheet import FONT, Sheet

_CREATION_TIME = datetime(2000, 1, 1)  # fixed, so that the same content gives the same bytes


class Book:
    def __init__(self) -> None:
        self._output, self._sheets = BytesIO(), list[Sheet]()
        self._workbook = Workbook(self._output, {"in_memory": True, "default_format_properties": FONT})
        self._workbook.set_properties({"created": _CREATION_TIME})

    def add_sheet(self, name: str) -> Sheet:
        self._sheets.append(Sheet(self._workbook, name))
        return self._sheets[-1]

    def to_bytes(self) -> bytes:
        """Lay the sheets out and close the workbook."""
        for sheet in self._sheets:
            sheet.apply_layout()
        self._workbook.close()
        return self._output.getvalue()

"""A worksheet that is written from top to bottom, and then sizes its columns and pages."""

import math
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from xlsxwriter import Workbook
from xlsxwriter.utility import quote_sheetname, xl_range, xl_rowcol_to_cell

from explorer.explain.formatting import get_digits, measure_terminal_width
from explorer.language import Text, trn

FONT = {"font_name": "Arial", "font_size": 10}  # every system has it, or a font with its widths
_RULED = {"bottom": 1, "bottom_color": "#D0D4DA", "valign": "vcenter", "text_wrap": True}
_STYLES: dict[str, dict[str, Any]] = {
    "plain": _RULED,
    "group": _RULED | {"bg_color": "#F3F4F6"},
    "total": _RULED | {"bold": True},
    "chosen": _RULED | {"bold": True, "bg_color": "#FFF3C4"},
    "heading": _RULED | {"bold": True, "bg_color": "#DDE4EE"},
    "title": {"bold": True, "font_size": 12, "text_wrap": True, "valign": "top"},
    "note": {"font_color": "#444444", "text_wrap": True, "valign": "top"},
}
_PADDING, _MIN_WIDTH, _MAX_WIDTH, _MIN_NOTE_WIDTH, _MAX_NOTE_WIDTH = 2, 7, 70, 80, 140  # in characters
_CHARACTER_WIDTH, _LINE_HEIGHT, _ROW_HEIGHT, _MAX_ROW_HEIGHT = 5.7, 13, 15, 409  # in points
_A4, _PAGE_WIDTH, _PAGE_HEIGHT, _MIN_SCALE = 9, 520, 730, 0.8  # Excel's paper code; the points inside the margins


class Cell(NamedTuple):
    """`value` is the engine's figure. With a `formula`, it is stored as that formula's result."""

    value: str | float | None
    formula: str | None = None
    number_format: str = "General"
    align: str = "right"

    @classmethod
    def from_text(cls, text: Text, align: str = "left") -> Cell:
        return cls(str(text), None, "@", align)

    @classmethod
    def from_weight(cls, weight: float, formula: str | None = None) -> Cell:
        return cls(weight, formula, "General" if abs(weight - round(weight)) < 1e-9 else "0.000")

    @classmethod
    def from_score(cls, score: float, formula: str | None = None) -> Cell:
        return cls(score, formula, f"{0:.{get_digits()}f}") if math.isfinite(score) else cls(None)

    @classmethod
    def from_rate(cls, rate: float, formula: str | None = None) -> Cell:
        return cls(rate, formula, "0.0%")


Content = Cell | Text | None


class Sheet:
    def __init__(self, workbook: Workbook, name: str) -> None:
        self.row = 0  # the index of the next row
        self.prefix = f"{quote_sheetname(name)}!"  # for a reference from another sheet
        self._workbook, self._worksheet = workbook, workbook.add_worksheet(name)
        self._formats: dict[tuple[str, str, str], Any] = {}
        self._widths: dict[int, int] = {}
        self._paragraphs: dict[int, tuple[str, str]] = {}  # text and style, by row
        self._wrapped_cells: list[tuple[int, int, int]] = []  # row, column and text width
        self._heights: dict[int, float] = {}
        self._block_starts: list[int] = []

    def get_address(self, column: int, row_offset: int = 0) -> str:
        """Return the A1 address of a cell, `row_offset` rows below the next row."""
        return str(xl_rowcol_to_cell(self.row + row_offset, column))

    def get_range(self, column: int, column_count: int = 1, row_offset: int = 0, row_count: int = 1) -> str:
        row = self.row + row_offset
        return str(xl_range(row, column, row + row_count - 1, column + column_count - 1))

    def add_row(self, contents: Iterable[Content], style: str = "plain") -> None:
        for column, content in enumerate(contents):
            cell = content if isinstance(content, Cell) else Cell(None) if content is None else Cell.from_text(content)
            self._write_cell(self.row, column, cell, self._get_format(style, cell.number_format, cell.align))
            self._fit_column(column, cell, style)
        self.row += 1

    def add_headings(self, left: Sequence[Text], right: Sequence[Text] = (), last: Sequence[Text] = ()) -> None:
        """`right` are the headings of numeric columns, between the text columns `left` and `last`."""
        self.add_row([*left, *(Cell.from_text(text, "right") for text in right), *last], "heading")

    def add_note(self, text: Text, style: str = "note") -> None:
        self._paragraphs[self.row] = str(text), style
        self.row += 1

    def add_truncation_note(self, limit: int, count: int) -> None:
        if limit < count:
            self.add_note(
                trn("Only {limit} of {count} is listed.", "Only {limit} of {count} are listed.", count, limit=limit)
            )

    def start_block(self, title: Text) -> None:
        """Write `title`. The rows up to the next title are printed on one page if they fit."""
        self.row += bool(self.row)
        self._block_starts.append(self.row)
        self.add_note(title, "title")

    def freeze_headings(self, row_count: int = 1) -> None:
        """Keep the last `row_count` rows and the first column in view, and repeat them on every page."""
        self._worksheet.freeze_panes(self.row, 1)
        self._worksheet.repeat_rows(self.row - row_count, self.row - 1)
        self._worksheet.repeat_columns(0)

    def set_active(self) -> None:
        self._worksheet.activate()

    def apply_layout(self) -> None:
        """Apply the layout, which depends on every cell's width."""
        widths = list(self._widths.values()) or [_MIN_WIDTH]
        widths += [_MIN_WIDTH] * math.ceil((_MIN_NOTE_WIDTH - sum(widths)) / _MIN_WIDTH)
        for column, width in enumerate(widths):
            self._worksheet.set_column(column, column, width)
        for row, column, text_width in self._wrapped_cells:
            self._fit_row(row, 1.2 * text_width, widths[column])
        self._write_paragraphs(widths)
        self._set_up_pages(sum(widths) * _CHARACTER_WIDTH)
        self._worksheet.hide_gridlines(2)
        self._worksheet.ignore_errors(dict.fromkeys(("number_stored_as_text", "formula_range"), "A1:XFD1048576"))

    def _get_format(self, style: str, number_format: str, align: str) -> Any:
        if (key := (style, number_format, align)) not in self._formats:
            properties = {"num_format": number_format, "align": align, "indent": int(align == "left")}
            self._formats[key] = self._workbook.add_format(_STYLES[style] | properties)
        return self._formats[key]

    def _write_cell(self, row: int, column: int, cell: Cell, cell_format: Any) -> None:
        if cell.value is None:
            self._worksheet.write_blank(row, column, None, cell_format)
        elif cell.formula:
            self._worksheet.write_formula(row, column, cell.formula, cell_format, float(cell.value))
        elif not isinstance(cell.value, str):
            self._worksheet.write_number(row, column, cell.value, cell_format)
        elif cell.value.startswith("<r>") and cell.value.endswith("</r>"):  # XlsxWriter would copy it as raw XML
            self._worksheet.write_rich_string(row, column, "<", "r", cell.value[2:], cell_format)
        else:
            self._worksheet.write_string(row, column, cell.value, cell_format)

    def _fit_column(self, column: int, cell: Cell, style: str) -> None:
        if cell.value is None:
            width = 0
        elif isinstance(cell.value, str):
            width = text_width = measure_terminal_width(cell.value)
            if style == "heading" and cell.align == "right":  # wraps between words, to keep numeric columns narrow
                width = max(text_width // 3, *map(measure_terminal_width, cell.value.split(" ")))
            if text_width > min(width, _MAX_WIDTH - _PADDING):
                self._wrapped_cells.append((self.row, column, text_width))
        elif cell.number_format.endswith("General"):
            width = len(f"{cell.value:.10g}") + len(cell.number_format.removesuffix("General"))
        else:
            scale = 100 if cell.number_format.endswith("%") else 1
            width = len(f"{scale * cell.value:.0f}") + len(cell.number_format) - 1
        width += _PADDING + (cell.align == "left")  # left-aligned cells are indented
        self._widths[column] = min(max(self._widths.get(column, _MIN_WIDTH), width), _MAX_WIDTH)

    def _fit_row(self, row: int, text_width: float, cell_width: int) -> None:
        """Set the height explicitly, since a spreadsheet does not always fit it to wrapped or merged text."""
        height = min(math.ceil(text_width / cell_width) * _LINE_HEIGHT + 3, _MAX_ROW_HEIGHT)
        self._heights[row] = max(height, self._heights.get(row, _ROW_HEIGHT))
        self._worksheet.set_row(row, self._heights[row])

    def _write_paragraphs(self, widths: list[int]) -> None:
        """Merge each title and note across the table."""
        column_count = max(count for count in range(2, 20) if count == 2 or sum(widths[:count]) <= _MAX_NOTE_WIDTH)
        note_widths = widths[:column_count]
        for row, (text, style) in self._paragraphs.items():
            cell_format = self._get_format(style, "General", "left")
            self._worksheet.merge_range(row, 0, row, len(note_widths) - 1, "", cell_format)
            self._write_cell(row, 0, Cell(text), cell_format)
            self._fit_row(row, measure_terminal_width(text) * (1.25 if style == "title" else 1), sum(note_widths))

    def _set_up_pages(self, width: float) -> None:
        page_width, page_height = _PAGE_WIDTH, _PAGE_HEIGHT
        if width * _MIN_SCALE > page_width:
            self._worksheet.set_landscape()
            page_width, page_height = 765, 485
        page_count = math.ceil(width * _MIN_SCALE / page_width)
        self._worksheet.set_paper(_A4)
        self._worksheet.set_margins(left=0.5, right=0.5, top=0.6, bottom=0.75)
        self._worksheet.set_footer("&L&A&R&P / &N")
        self._worksheet.fit_to_pages(page_count, 0)
        self._worksheet.set_h_pagebreaks(self._find_page_breaks(page_height * max(1, width / page_count / page_width)))

    def _find_page_breaks(self, page_height: float) -> list[int]:
        breaks, used_height = [], 0.0
        for start, end in zip(self._block_starts, [*self._block_starts[1:], self.row], strict=True):
            height = sum(self._heights.get(row, _ROW_HEIGHT) for row in range(start, end))
            if used_height + height > page_height >= height:
                breaks.append(start)
                used_height = 0
            used_height = (used_height + height) % page_height
        return breaks

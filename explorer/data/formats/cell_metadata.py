"""What calamine does not report about a sheet's cells: percentage formats, and formulas with no stored result."""

import io
import posixpath
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from xml.etree.ElementTree import Element, fromstring, iterparse

type CellIndex = tuple[int, int]  # row and column, from 0

_BUILT_IN_PERCENT_FORMATS = {"9": "0%", "10": "0.00%"}
_FORMAT_LITERALS = re.compile(r'"[^"]*"|[\\_*].|\[.*?\]')
# The end of a formula whose result is absent, empty or 0.
_FORMULA_WITHOUT_RESULT = re.compile(rb"(?:</(?:\w+:)?f>|<(?:\w+:)?f\s[^<>]*/>)(?!\s*<(?:\w+:)?v>(?!0?<))")
_ODS_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_ODS_VALUE_TYPE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}value-type"


@dataclass
class CellMetadata:
    percentages: list[CellIndex] = field(default_factory=list)
    uncalculated: list[CellIndex] = field(default_factory=list)


def read_cell_metadata(content: bytes, parts: Mapping[str, bytes], sheet_name: str) -> CellMetadata:
    """`parts` has the members of a zipped workbook, by lower-case name. It is empty for .xls."""
    if "content.xml" in parts:
        return _read_ods(parts["content.xml"], sheet_name)
    if "xl/workbook.xml" in parts:
        return _read_xlsx(parts, sheet_name)
    return CellMetadata() if parts else _read_xls(content, sheet_name)


def parse_column_letters(letters: str) -> int:
    """The column number, from 1, for letters such as `AB`."""
    return sum((ord(letter) - ord("A") + 1) * 26**power for power, letter in enumerate(reversed(letters.upper())))


def _is_percent_format(format_code: str) -> bool:
    return "%" in _FORMAT_LITERALS.sub("", format_code)


def _read_xls(content: bytes, sheet_name: str) -> CellMetadata:
    import xlrd

    try:
        book = xlrd.open_workbook(
            file_contents=content,
            formatting_info=True,
            on_demand=True,
            logfile=io.StringIO(),
            ignore_workbook_corruption=True,
        )
        formats = {key for key, entry in book.format_map.items() if _is_percent_format(entry.format_str or "")}
        styles = {index for index, style in enumerate(book.xf_list) if style.format_key in formats}
        if not styles:
            return CellMetadata()
        sheet = book.sheet_by_name(sheet_name)
    except Exception as error:  # xlrd reports a corrupt file with many types, AssertionError among them
        raise ValueError(f"xlrd cannot read the cell formats: {error}") from error
    cells = ((row, column) for row in range(sheet.nrows) for column in range(sheet.ncols))
    return CellMetadata([cell for cell in cells if sheet.cell_xf_index(*cell) in styles])


def _read_xlsx(parts: Mapping[str, bytes], sheet_name: str) -> CellMetadata:
    """Tags are matched in any namespace, since Strict Open XML has its own."""
    workbook = fromstring(parts["xl/workbook.xml"])
    sheet_xml, styles = parts[_find_sheet_part(workbook, parts, sheet_name)], _find_percent_styles(parts)
    metadata = CellMetadata()
    if not styles and not _FORMULA_WITHOUT_RESULT.search(sheet_xml):
        return metadata
    results: dict[CellIndex, str | None] = {}
    for index, cell in _iterate_xlsx_cells(sheet_xml):
        if cell.get("s", "0") in styles:
            metadata.percentages.append(index)
        if len(cell) and cell[0].tag.rpartition("}")[2] == "f":
            is_text = cell.get("t") in ("str", "inlineStr")  # whose result may be the empty text
            results[index] = cell.findtext("{*}v") or ("" if is_text else None)
    # XlsxWriter stores 0 for every formula, and asks the spreadsheet program to calculate on opening.
    recalculates = workbook.find("{*}calcPr[@fullCalcOnLoad='1']") is not None
    has_placeholders = recalculates and set(results.values()) == {"0"}
    metadata.uncalculated = [index for index, result in results.items() if result is None or has_placeholders]
    return metadata


def _find_sheet_part(workbook: Element, parts: Mapping[str, bytes], sheet_name: str) -> str:
    sheets = {sheet.get("name"): sheet for sheet in workbook.iterfind("{*}sheets/{*}sheet")}
    (relation_id,) = (value for key, value in sheets[sheet_name].items() if key.endswith("}id"))
    relations = fromstring(parts["xl/_rels/workbook.xml.rels"])
    targets = {relation.get("Id"): relation.attrib["Target"] for relation in relations}
    target = posixpath.normpath(targets[relation_id].lower()).lstrip("/")
    return target if target.startswith("xl/") else f"xl/{target}"


def _find_percent_styles(parts: Mapping[str, bytes]) -> set[str]:
    """The values of a cell's `s` attribute that select a percentage format."""
    styles = fromstring(parts.get("xl/styles.xml") or b"<styleSheet/>")
    custom = {node.get("numFmtId"): node.get("formatCode", "") for node in styles.iterfind("{*}numFmts/{*}numFmt")}
    codes = _BUILT_IN_PERCENT_FORMATS | custom
    cell_formats = enumerate(styles.iterfind("{*}cellXfs/{*}xf"))
    return {str(index) for index, node in cell_formats if _is_percent_format(codes.get(node.get("numFmtId", ""), ""))}


def _iterate_xlsx_cells(sheet_xml: bytes) -> Iterator[tuple[CellIndex, Element]]:
    """A row or a cell without the attribute `r` follows the previous one."""
    row_number = 0
    for _, row in iterparse(io.BytesIO(sheet_xml)):
        if row.tag.rpartition("}")[2] != "row":
            continue
        row_number, column_number = int(row.get("r", row_number + 1)), 0
        for cell in row:
            column_number = parse_column_letters(cell.get("r", "").rstrip("0123456789")) or column_number + 1
            yield (row_number - 1, column_number - 1), cell
        row.clear()


def _read_ods(content_xml: bytes, sheet_name: str) -> CellMetadata:
    metadata, row_index, current_sheet = CellMetadata(), 0, None
    if b'"percentage"' not in content_xml and b":formula=" not in content_xml:
        return metadata
    for event, element in iterparse(io.BytesIO(content_xml), ("start", "end")):
        if event == "start" and element.tag == f"{_ODS_TABLE}table":
            row_index, current_sheet = 0, element.get(f"{_ODS_TABLE}name")
        elif event == "end" and element.tag == f"{_ODS_TABLE}table-row":
            row_count = int(element.get(f"{_ODS_TABLE}number-rows-repeated", 1))
            if current_sheet == sheet_name:
                _add_ods_row(metadata, element, range(row_index, row_index + row_count))
            row_index += row_count
            element.clear()
    return metadata


def _add_ods_row(metadata: CellMetadata, row: Element, row_indices: range) -> None:
    start = 0
    for cell in row:
        stop = start + int(cell.get(f"{_ODS_TABLE}number-columns-repeated", 1))
        if cell.get(_ODS_VALUE_TYPE) == "percentage":
            metadata.percentages += ((row_index, column) for row_index in row_indices for column in range(start, stop))
        elif cell.get(f"{_ODS_TABLE}formula") and not cell.get(_ODS_VALUE_TYPE) and not len(cell):
            metadata.uncalculated.append((row_indices.start, start))
        start = stop

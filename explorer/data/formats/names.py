"""C4.5's own format: a .names file that declares the columns of a .data file."""

import re
from collections.abc import Iterator
from dataclasses import replace

from explorer.data.formats.declared import build_declared_table, iterate_statements
from explorer.data.table import Declaration, Table
from explorer.errors import InputError
from explorer.language import format_quoted_list, lazy

_CELL = re.compile(r"((?:\\.|[^,])*+),")
_ENTRY = re.compile(r"((?:\\.|[^:\\])++):(.+)")
_FULL_STOP = re.compile(r"(?<!\\)\.(?:\s+|$)")
_SELECTION = "(?i)attributes (in|ex)cluded"
_ESCAPED = r"\\."


def read_c45_files(name: str, names: bytes, data: bytes) -> Table | None:
    """Read `data` as `names` declares it. Return None if `names` is only a prose description, as many are."""
    entries = list(_iterate_entries(names))
    matches = [_ENTRY.fullmatch(entry) for entry in entries[1:]]
    if not matches or not all(matches) or _ENTRY.fullmatch(entries[0]):
        return None
    pairs = [(_unescape(entry[1].strip()), entry[2].strip()) for entry in matches if entry]
    if derived_names := [name for name, text in pairs if text.startswith("=")]:
        message = lazy("{names} is defined by a formula, as only C5.0 allows; remove it or add its values.")
        raise InputError(message.fill(names=format_quoted_list(derived_names)))
    selections = {name.lower(): _parse_nominal(text).values for name, text in pairs if re.fullmatch(_SELECTION, name)}
    pairs = [(name, text) for name, text in pairs if name.lower() not in selections]
    declared_names = [name for name, _ in pairs]
    class_entry = entries[0]  # C4.5 lists the classes here; C5.0 may name one of the attributes instead
    included = {*selections.get("attributes included", declared_names), class_entry}
    included -= set(selections.get("attributes excluded", ()))
    attributes = [(name, _parse_declaration(name, text if name in included else "ignore")) for name, text in pairs]
    if class_entry not in declared_names:
        attributes.append(("class", _parse_nominal(class_entry)))
    table = build_declared_table(name, attributes, iterate_statements(data, "|", _ESCAPED), _parse_row, _unescape)
    if class_entry in declared_names:
        return replace(table, target=table.names[declared_names.index(class_entry)])
    return table


def _iterate_entries(names: bytes) -> Iterator[str]:
    """Yield the entries. One ends at a full stop or a line break, unless the line breaks at a comma or colon."""
    lines = (line for _, line in iterate_statements(names, "|", _ESCAPED))
    for line in re.sub(r"(?<=[,:])\n|\n(?=,)", " ", "\n".join(lines)).split("\n"):
        yield from filter(None, (entry.strip() for entry in _FULL_STOP.split(line)))


def _parse_declaration(name: str, text: str) -> Declaration:
    word = text.lower()
    if word == "continuous":
        return Declaration("weight" if name.lower() == "case weight" else "numeric")
    if word in ("ignore", "label"):
        return Declaration("ignore")
    if word in ("date", "time", "timestamp"):
        return Declaration("date")
    if re.fullmatch(r"discrete( +\d+)?", word):
        return Declaration("nominal")
    return _parse_nominal(text.removeprefix("[ordered]"))


def _parse_nominal(text: str) -> Declaration:
    values = (_unescape(cell.strip()) for cell in _split_cells(text))
    return Declaration("nominal", tuple(dict.fromkeys(value for value in values if value not in ("", "?"))))


def _parse_row(row: str, width: int, line: int) -> list[str]:
    cells = _split_cells(row if row.endswith("\\.") else row.removesuffix("."))
    if len(cells) == width + 1 and not cells[-1].strip():
        cells.pop()
    if len(cells) != width:
        message = lazy(
            "Line {line} of the data has {values} values, but the .names file calls for {expected}; give one for each "
            "attribute and the class, with ? for a missing value."
        )
        raise InputError(message.fill(line=str(line), values=len(cells), expected=width))
    return cells


def _split_cells(text: str) -> list[str]:
    return _CELL.findall(text + " ,") if "\\" in text else text.split(",")


def _unescape(text: str) -> str:
    """Remove backslash escapes and collapse runs of spaces, as C4.5 does."""
    return " ".join(re.sub(r"\\(.)", r"\1", text).split())

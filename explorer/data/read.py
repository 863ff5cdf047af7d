"""Read a table from a path or an upload. Nothing is written to disk."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import replace
from difflib import get_close_matches
from pathlib import Path

from explorer.data.catalogue import CATALOGUE, DATASETS_DIRECTORY
from explorer.data.formats.arff import is_arff, read_arff
from explorer.data.formats.delimited import read_delimited
from explorer.data.formats.names import read_c45_files
from explorer.data.formats.text import NotTextError, open_text, to_utf8
from explorer.data.formats.workbook import read_workbook
from explorer.data.formats.zip_archive import is_saved_work
from explorer.data.limits import MAX_BYTES, check_file_size
from explorer.data.table import DEFAULT_LAYOUT, Layout, Table
from explorer.errors import InputError
from explorer.language import lazy, quote_text

_COMPANION_SUFFIXES = {".names": ".data", ".data": ".names", ".test": ".names", ".cases": ".names"}
# The start of a document, or of a JSON or Python literal, which would otherwise be parsed as delimited text.
_DOCUMENT = r"<(!doctype|html|\?xml|table)|\{\\rtf|\\begin\{"
_LITERAL = r"""(\w+ *= *)?(\{\s*["']|\[\s*[\[{]|\[[^][\n]*,[^][\n]*\],?\s*\n\s*\[)"""
_DOCUMENT_OR_LITERAL = re.compile(rf"(?i)\s*({_DOCUMENT}|{_LITERAL})")


def read_table(files: Mapping[str, bytes], layout: Layout = DEFAULT_LAYOUT) -> Table:
    """Read one file, or a .names file with its data. The content decides the format."""
    for name in files:
        check_file_size(len(files[name]), name)
    names_files = [name for name in files if name.lower().endswith(".names")]
    data_files = [name for name in files if name not in names_files]
    if names_files and not data_files:
        message = lazy("{file} only declares the columns; add the .data file with the rows.")
        raise InputError(message.fill(file=quote_text(names_files[0])))
    if len(data_files) != 1 or len(names_files) > 1:
        raise InputError(lazy("Choose one file, or a .names file together with its .data file."))
    name = data_files[0]
    try:
        data, encoding = to_utf8(name, files[name], layout.encoding, layout.training_table)
    except NotTextError as error:
        if is_saved_work(name, files[name]):
            message = lazy("{file} is saved work, not a table; open it with {command}, or on the Data page.")
            raise InputError(message.fill(file=quote_text(name), command="c45-explorer app")) from None
        return _split_single_column(read_workbook(name, files[name], layout, error), layout)
    if _DOCUMENT_OR_LITERAL.match(open_text(data).read(200)):
        message = lazy("{file} is JSON, code, a web page or a document; paste just its cells, or save them as CSV.")
        raise InputError(message.fill(file=quote_text(name)))
    notes = []
    if encoding != "UTF-8":
        note = lazy("The text is read as {encoding}; if letters look wrong, choose another encoding.")
        notes.append(note.fill(encoding=encoding))
    table = read_arff(name, data) if is_arff(open_text(data)) else None
    if names_files and not table:
        declarations, _ = to_utf8(names_files[0], files[names_files[0]], None if encoding == "UTF-8" else encoding)
        table = read_c45_files(name, declarations, data)
        if not table:
            note = lazy("{file} is not a list of C4.5 declarations, so it is skipped.")
            notes.append(note.fill(file=quote_text(names_files[0])))
    table = table or _split_single_column(read_delimited(name, data, layout), layout)
    return replace(table.prepend_notes(*notes), layout=replace(table.layout, encoding=encoding))


def _split_single_column(table: Table, layout: Layout) -> Table:
    """Parse a one-column `table` again: a spreadsheet that expects another separator puts each line in one cell."""
    if len(table.names) != 1:
        return table
    header = table.names if table.layout.header else ()
    text = "\n".join([*header, *(cell or "" for cell in table.cells[0].to_pylist())])
    with suppress(InputError):
        inner_layout = replace(layout, header_row=None, last_row=None)
        inner = read_delimited(table.name, text.encode(), inner_layout, allow_spaces=False)
        if len(inner.names) > 1:
            inner = replace(inner, sheets=table.sheets, layout=replace(table.layout, header=inner.layout.header))
            return inner.prepend_notes(lazy("Each row is one cell, so it is split."))
    return table


def read_source_files(source: str) -> dict[str, bytes]:
    """The content of each file in `resolve_source_paths(source)`, by file name."""
    with _report_os_errors(source):
        return {path.name: _read_bytes(path) for path in resolve_source_paths(source)}


def resolve_source_paths(source: str, with_validation: bool = False) -> list[Path]:
    """The files for a path or for the name of a bundled table. A file on disk comes first.

    `with_validation` adds a bundled table's validation file.
    """
    with _report_os_errors(source):
        path = Path(source).expanduser()
        if not path.exists() or path.is_dir():
            path = _resolve_alias(source, path)
        paths = [path]
        if suffix := _COMPANION_SUFFIXES.get(path.suffix.lower()):
            companions = (path.with_suffix(suffix), path.with_suffix(suffix.upper()))
            paths += [companion for companion in companions if companion.is_file()][:1]
    if with_validation and source in CATALOGUE and (validation_file := CATALOGUE[source].validation):
        paths.append(DATASETS_DIRECTORY / validation_file)
    return paths


@contextmanager
def _report_os_errors(source: str) -> Iterator[None]:
    try:
        yield
    except (OSError, RuntimeError) as error:
        message = lazy("{path} cannot be opened ({cause}); check the path and its permissions.")
        raise InputError(message.fill(path=source, cause=getattr(error, "strerror", None) or str(error))) from None


def _resolve_alias(source: str, path: Path) -> Path:
    """Resolve a `source` that is not a file: the stem of a .names and .data pair, or a bundled table."""
    if (names_path := Path(f"{path}.names")).is_file():
        return names_path
    bundled_files = {key: entry.file for key, entry in CATALOGUE.items()}
    for entry in CATALOGUE.values():
        for file in filter(None, (entry.file, entry.validation)):
            bundled_files[Path(file).stem] = file
    if source in bundled_files:
        return DATASETS_DIRECTORY / bundled_files[source]
    if path.is_dir():
        raise InputError(lazy("{path} is a directory; give the path of a file in it.", path=source))
    if close_matches := get_close_matches(source, bundled_files, n=1):
        message = lazy("There is no file or bundled table {path}; did you mean the bundled table {name}?")
        raise InputError(message.fill(path=source, name=quote_text(close_matches[0])))
    raise InputError(lazy("There is no file or bundled table {path}; check the path.", path=source))


def _read_bytes(path: Path) -> bytes:
    with path.open("rb") as stream:
        data = stream.read(MAX_BYTES + 1)
    check_file_size(len(data), path.name)
    return data

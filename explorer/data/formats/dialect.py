"""Detect a text file's separator and quote character, and remove alignment padding."""

import re
import threading
from collections.abc import Callable, Iterator
from io import BytesIO
from itertools import islice
from statistics import mode

import numpy as np

from explorer.data.formats.text import open_text
from explorer.data.table import Layout

_SAMPLE_LINES, _SAMPLE_CHARACTERS, _BLOCK_BYTES = 100, 2**12, 2**16
_SEPARATORS = "\t;|,，；"
_BOX_DRAWING_TO_ASCII = dict.fromkeys(range(ord("─"), ord("╿") + 1), "-") | dict.fromkeys(map(ord, "│┃┆║"), "|")
_ALIGNED_COLUMNS = re.compile(r"[^\s,;|] {2,}[^\s,;|].{0,80}?(?<![\s,;|]) {2,}[^\s,;|]")
_DETECTOR_LOCK = threading.Lock()  # CleverCSV sets a global limit while it runs


def detect_dialect(data: bytes, layout: Layout, allow_spaces: bool) -> tuple[bytes, str, str]:
    """Return `data` without padding and borders, its separator, and its quote character."""
    if sep_line := re.match(rb'"?sep=([\t;|,])"?(?=[\r\n])', data):  # a line that Excel understands
        return data[sep_line.end() :], sep_line[1].decode(), '"'
    content_lines = (line.rstrip(" \n") for line in open_text(data) if line.strip() and not line.startswith("# "))
    lines = list(islice(content_lines, _SAMPLE_LINES))
    if any(line.startswith(tuple("┌┏╭╔")) for line in lines[:3]):  # as polars, DuckDB and SQLite print
        return detect_dialect(data.decode().translate(_BOX_DRAWING_TO_ASCII).encode(), layout, allow_spaces)
    if layout.training_table and lines and lines[0].strip() in layout.training_table.names:
        return data.rstrip(), "\x1f", '"'  # one column, whatever its cells hold
    line_count = 1 + int(np.cumsum([len(line) for line in lines]).searchsorted(_SAMPLE_CHARACTERS))
    sample = "\n".join(line.strip(" ")[: 10 * _SAMPLE_CHARACTERS] for line in lines[: max(2, line_count)])
    sample = re.sub(r"([,;|\t ]) +| +(?=[,;|\t])", r"\1", sample.replace("\u3000", " ").replace("\xa0", " "))
    separators = _SEPARATORS + " " if allow_spaces else _SEPARATORS
    candidates = [separator for separator in separators if separator in sample] or [","]
    if allow_spaces and len(lines) > 2 and all(_ALIGNED_COLUMNS.search(line) for line in lines):
        candidates = [" "]  # even if each line has a comma, as in "Smith, John"
    is_ambiguous = candidates != [","] or "'" in sample
    separator, quote = _detect_separator_and_quote(sample, candidates) if is_ambiguous else (",", '"')
    padding = None
    if separator == "|" and "---" in sample:
        padding = r"^(?=.*---)[|:+ -]+$"  # the horizontal rules of Markdown and of database shells
    elif separator == " ":
        if _score_split(lines, r"\s{2,}|[\u3000\t]", mode) > max(0.7, _score_split(lines, r"\s+", mode)):
            separator = "\t"  # single spaces are inside cells
        data = data.removeprefix(b"# ")  # NumPy writes its header as a comment
        data = b"".join(_collapse_spaces(block, separator) for block in _iterate_line_blocks(data))
    elif separator == "\t" and _score_split(lines, r"(?: *\t)+") > max(0.7, _score_split(lines, r"\t", mode)):
        padding = r"(?: *\t)+(?=\t)|^\t+"  # several tabs align the columns
    elif separator == "," and 2 * sum(line.endswith(";") for line in lines) > len(lines):
        padding = ";;* *$"  # left by a spreadsheet that expects semicolons; a literal prefix matches faster
    if padding:
        data = re.sub(f"(?m){padding}", "", open_text(data).read()).encode()
    return data, separator, quote


def _detect_separator_and_quote(sample: str, separators: list[str]) -> tuple[str, str]:
    from clevercsv import Detector  # slow to import

    with _DETECTOR_LOCK:
        dialect = Detector().detect(sample, separators)
    return (dialect and dialect.delimiter) or ",", "'" if dialect and dialect.quotechar == "'" else '"'


def _score_split(lines: list[str], pattern: str, select_width: Callable[[list[int]], int] = max) -> float:
    """Return the fraction of `lines` that `pattern` splits into the width that `select_width` picks, at least 2."""
    widths = [len(re.split(pattern, line.lstrip(" "))) for line in lines]
    return widths.count(max(2, select_width(widths))) / len(lines)


def _iterate_line_blocks(data: bytes) -> Iterator[bytes]:
    """Yield blocks of whole lines, since masks over a large file would take several times its memory."""
    stream = BytesIO(data)
    while block := stream.read(_BLOCK_BYTES):
        yield block + stream.readline()


def _collapse_spaces(data: bytes, replacement: str) -> bytes:
    """Strip each line, and replace runs of spaces by `replacement`. A regular expression is ten times slower."""
    for wide_space in "\u3000\xa0\t":
        if wide_space.encode()[:1] in data:  # one byte is found far faster than several
            data = data.replace(wide_space.encode(), b"  ")
    raw = np.frombuffer(bytearray(b"\n%b\n" % data), np.uint8)
    is_space = raw == ord(" ")
    is_pair = is_space[:-1] & is_space[1:]
    if is_pair.any():
        np.putmask(raw[1:], is_pair, ord(replacement))
        raw = raw[np.append(~is_pair, True)]  # the last of each run stays
    is_separator, is_newline = (raw == ord(" ")) | (raw == ord("\t")), (raw == ord("\n")) | (raw == ord("\r"))
    is_at_line_edge = is_separator[1:-1] & (is_newline[:-2] | is_newline[2:])
    return (raw[1:-1][~is_at_line_edge] if is_at_line_edge.any() else raw[1:-1]).tobytes()

"""Find the header row, and give each column a unique name."""

import re
import unicodedata
from bisect import bisect_left
from collections.abc import Sequence
from itertools import count, takewhile
from typing import NamedTuple

from explorer.data.formats.row_classifier import RowClassification
from explorer.data.table import Layout
from explorer.language import Message, format_quoted_list, lazy


class Header(NamedTuple):
    """Indices count the non-empty rows only."""

    start: int  # index of the header row or, without one, of the first case
    body_start: int  # index of the first case
    names: list[str] | None


def find_header(
    head: list[list[str]], row_numbers: list[int], top: int, row_classes: RowClassification, layout: Layout
) -> Header:
    """Find the header in `head`, whose rows above index `top` are not cases. `row_numbers` are the file's."""
    names = [_extract_names(head, row_numbers, index) for index in range(len(head))]
    training_table = layout.training_table
    training_names = {name.casefold() for name in training_table.names} if training_table else set()
    match_counts = [
        sum(_normalize_name(name).casefold() in training_names for name in row) for row in names if training_names
    ]
    if layout.header_row:
        index = bisect_left(row_numbers, layout.header_row)
        body_start = index + 1
    elif any(match_counts):
        index = match_counts.index(max(match_counts))
        body_start = index + 1
    elif (detected_index := _find_header_index(head, row_numbers, top, row_classes)) is not None:
        index = detected_index
        body_start = index + 1 + len(list(takewhile(bool, row_classes.is_subheading[index + 1 : -1][:2])))
    elif layout.header:
        index, body_start = top, top + 1
    else:
        return Header(top, top, None)
    if layout.header is False or (training_table and training_table.layout.header is False and not any(match_counts)):
        return Header(index, index, None)
    return Header(index, body_start, names[index])


def _find_header_index(
    head: list[list[str]], row_numbers: list[int], top: int, row_classes: RowClassification
) -> int | None:
    """Return the index of the candidate header row with the most distinct names, or None."""
    name_counts = [
        0 if is_copy else len(set(_split_joined_names(row)) - {""})
        for row, is_copy in zip(head, row_classes.is_copy, strict=False)
    ]
    index = max(range(top), key=lambda index: (name_counts[index], row_numbers[index] - index), default=0)
    is_adjacent = row_numbers[top] - row_numbers[index] == top - index
    is_attached = top and (is_adjacent or row_classes.has_word_among_numbers[index])
    margin = 1 if head[index][0] else 2  # pandas leaves the first name empty
    if row_classes.may_be_header[top] and name_counts[top] >= name_counts[index] + (margin if is_attached else 0):
        index = top
    elif not top or (2 * name_counts[index] <= max(2, name_counts[top]) and not head[index][-1]):
        return None  # a title
    below = min(index + 1, len(head) - 1)
    upper, lower = head[index], head[below]
    is_group_row = any(lower[column] and upper[column] in ("", upper[column - 1]) for column in range(1, len(upper)))
    return below if is_group_row and row_classes.may_be_header[below] and row_classes.score[below] <= 0 else index


def _extract_names(head: list[list[str]], row_numbers: list[int], index: int) -> list[str]:
    """Return the names in row `index`, filling empty ones from a row of group headings directly above."""
    is_under_groups = index and row_numbers[index - 1] + 1 == row_numbers[index] and sum(map(bool, head[index - 1])) > 1
    names = _split_joined_names(head[index])
    if not is_under_groups:
        return names
    return [name or group_name for group_name, name in zip(head[index - 1], names, strict=True)]


def _split_joined_names(row: list[str]) -> list[str]:
    """Split the first cell if it holds all the names, typed with another separator."""
    parts = re.split(r"\s*[,;\t|，；、]\s*" if re.search(r"[,;\t|，；、]", row[0]) else r"\s+", row[0])
    return parts if len(parts) == len(row) and not any(row[1:]) else row


def _normalize_name(name: str) -> str:
    return " ".join(unicodedata.normalize("NFC", name).split())


def make_unique_names(header: Sequence[str]) -> tuple[list[str], list[Message]]:
    """Return a unique name for every column, with a note on the generated ones."""
    normalized = [_normalize_name(cell) for cell in header]
    names: dict[str, None] = {}
    for index, cell in enumerate(normalized, 1):
        name = stem = cell or f"unnamed {index}"
        suffixes = count(2)
        while name in names or (name != cell and name in normalized):
            name = f"{stem} ({next(suffixes)})"
        names[name] = None
    generated_names = [name for name, cell in zip(names, normalized, strict=True) if name != cell]
    note = lazy("Columns with no name, or a repeated one, are called {names}.")
    return list(names), [note.fill(names=format_quoted_list(generated_names))] if generated_names else []

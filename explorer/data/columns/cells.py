"""One column's cells, cleaned in the same way for training data and for new cases."""

from collections import Counter
from collections.abc import Mapping
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from explorer.data.columns.numbers import Integers, Mask, match_pattern, parse_numbers, parse_unformatted_numbers
from explorer.data.conversions import NULL_TEXT, filter_texts, to_arrow, to_mask, to_numpy, to_scalar, to_text_array
from explorer.data.dataset import Floats
from explorer.data.table import (
    DEFAULT_MARKERS,
    DEFAULT_MISSING,
    DecimalMark,
    Roles,
    Table,
    Texts,
    normalize_marker,
    trim_texts,
)
from explorer.language import Message, NumericText, format_list, lazy, lazyn, quote_text

Names = tuple[str, ...]

_PREFILTER_THRESHOLD, _PROBE_ROWS = 50, 500


class ValueCounts(NamedTuple):
    texts: Texts  # the distinct known texts, in order of first appearance
    counts: Integers  # row count of each
    indices: Integers  # index into `texts` for each of `Cells.texts`, or -1


class Cells:
    """A dictionary-encoded column: `texts`, and each row's index into them, so that each text is parsed once."""

    def __init__(
        self, table: Table, name: str, roles: Roles, values: Names = (), is_labelled: Mask | None = None
    ) -> None:
        """`values`, like declared values, are not read as default missing markers.

        A nominal value that occurs in no `is_labelled` row is read as missing.
        """
        self.name = name
        self.row_count = len(table.cells)
        declaration = table.declarations.get(name)
        self.declared_kind = declaration.kind if declaration else None
        self.declared_values = declaration.values if declaration else ()
        self.was_row_counter = name in table.row_counters
        self.marker_counts = Counter[str]()  # the texts that were read as missing
        # `text_indices` and `counts` are None if `texts` has one element per row.
        texts, self.text_indices, self.counts = _deduplicate_texts(table.cells[name])
        decimal = roles.decimal or table.decimal
        parsed = parse_unformatted_numbers(texts, decimal) if roles.missing == DEFAULT_MISSING else None
        if parsed and np.count_nonzero(np.isnan(parsed.values)) == texts.null_count:
            self.numbers = parsed
        else:
            texts = self._mask_missing(texts, roles.missing, values + self.declared_values, decimal)
            self.numbers = parse_numbers(texts, decimal)
        self.is_number = ~np.isnan(self.numbers.values)
        self._is_labelled = None if self.declared_values else is_labelled
        if self._is_labelled is not None and np.count_nonzero(~self.is_number) > texts.null_count:
            texts = pc.if_else(to_arrow(self.is_number), texts, self._mask_unlabelled(texts, self._is_labelled))
        self.texts = texts
        self.is_known = to_mask(texts.is_valid()) if texts.null_count else np.ones(len(texts), np.bool_)
        self.known_count = self.count_rows(self.is_known)
        self.is_word = self.is_known & ~self.is_number  # a word is any known text that is not a number

    def _mask_missing(self, texts: Texts, missing: Names, values: Names, decimal: DecimalMark) -> Texts:
        if not self.declared_values and _needs_trimming(texts):
            texts = trim_texts(texts)
        markers = _find_markers(texts, missing, values) + _find_numeric_markers(texts, missing, decimal)
        if markers := list(dict.fromkeys(markers)):
            indices = pc.index_in(texts, to_text_array(markers))
            totals = np.bincount(to_numpy(indices, len(markers)), self.counts)
            self.marker_counts.update({text: int(total) for text, total in zip(markers, totals, strict=False) if text})
            texts = pc.if_else(indices.is_valid(), NULL_TEXT, texts)
        return texts

    def _mask_unlabelled(self, texts: Texts, is_labelled: Mask) -> Texts:
        is_seen = is_labelled if self.text_indices is None else np.bincount(self.text_indices, is_labelled) > 0
        return pc.if_else(pc.is_in(texts, filter_texts(texts, is_seen).unique()), texts, NULL_TEXT)

    def has_only_integers(self) -> bool:
        values = self.numbers.values
        return not any((np.floor(part) < part).any() for part in (values[:_PROBE_ROWS], values))

    def count_rows(self, mask: Mask) -> int:
        return int(np.count_nonzero(mask) if self.counts is None else self.counts[mask].sum())

    def match_words(self, pattern: str) -> Mask:
        is_match = np.zeros(len(self.texts), dtype=np.bool_)
        if self.is_word.any():
            is_match[self.is_word] = match_pattern(filter_texts(self.texts, self.is_word), pattern)
        return is_match

    def get_first_text(self, mask: Mask) -> str:
        return str(self.texts[int(mask.argmax())].as_py())

    @cached_property
    def value_counts(self) -> ValueCounts:
        # Numbers become nominal values only here, so `__init__` has not masked the unlabelled ones.
        texts = self.texts
        if self._is_labelled is not None and self.is_number.any():
            texts = self._mask_unlabelled(texts, self._is_labelled)
        encoded = pa.chunked_array(texts).dictionary_encode().combine_chunks()
        indices = to_numpy(encoded.indices, -1)
        return ValueCounts(encoded.dictionary, np.bincount(indices + 1, self.counts)[1:].astype(np.intp), indices)

    def count_spellings(self) -> dict[str, int]:
        return dict(zip(self.value_counts.texts.to_pylist(), self.value_counts.counts.tolist(), strict=True))

    def encode_texts(self, codes: Mapping[str, int]) -> Floats:
        """Return the code of each text, or NaN if it is missing or not in `codes`."""
        texts, _, indices = self.value_counts
        return np.array([*(codes.get(text, np.nan) for text in texts.to_pylist()), np.nan])[indices]

    def expand_to_rows[Value: np.generic](self, values: NDArray[Value]) -> NDArray[Value]:
        """Expand `values` from one per text to one per row."""
        return values if self.text_indices is None else values.take(self.text_indices)

    def to_numbers(self) -> tuple[Floats, list[Message]]:
        """Return the number for each text, with notes on formatted and non-numeric cells."""
        values, example_index = self.numbers
        notes: list[Message] = []
        if example_index is not None:
            note = lazy("In {name}, numbers such as {text} are read as {number}.", name=quote_text(self.name))
            example = quote_text(self.texts[example_index].as_py())
            notes.append(note.fill(text=example, number=NumericText(f"{values[example_index]:.15g}")))
        if self.is_word.any():
            note = lazyn(
                "{name} is numeric, so {cells} counts as missing.",
                "{name} is numeric, so {cells} count as missing.",
                self.count_rows(self.is_word),
            )
            notes.append(note.fill(name=quote_text(self.name), cells=self.list_examples(self.is_word)))
        return values, notes

    def list_examples(self, mask: Mask) -> Message:
        """List the first cells whose text is in `mask`, with their row numbers."""
        indices = self.expand_to_rows(np.arange(len(self.texts)))
        rows = np.flatnonzero(mask[indices])
        example_texts = {row: quote_text(self.texts[indices[row]].as_py()) for row in rows[:3]}
        examples = [lazy("{text} (row {row})", text=text, row=str(row + 1)) for row, text in example_texts.items()]
        return format_list(examples, total=len(rows))


def describe_missing_markers(marker_counts: Counter[str]) -> list[Message]:
    entries = [lazy("{text} ({count})", text=quote_text(text), count=count) for text, count in marker_counts.items()]
    return [lazy("Cells counted as missing: {markers}.", markers=format_list(entries, 8))] if entries else []


def _deduplicate_texts(texts: Texts) -> tuple[Texts, Integers | None, Integers | None]:
    if _is_mostly_unique(texts[:_PROBE_ROWS]):
        # Measurements seldom repeat, except for missing values, so encoding them would cost more than it saves.
        return texts, None, None
    encoded = texts.dictionary_encode(null_encoding="encode").combine_chunks()
    indices = to_numpy(encoded.indices)
    narrow_indices = indices.astype(np.min_scalar_type(len(encoded.dictionary)))
    return encoded.dictionary, narrow_indices, np.bincount(indices)


def _is_mostly_unique(probe: Texts) -> bool:
    unique_count = len(probe[-100:].unique())
    if unique_count > 95 or unique_count < 15:  # most columns are clearly one or the other
        return unique_count > 95
    counts = to_numpy(probe.value_counts().field("counts"))
    return bool(len(counts) > max(100, 0.8 * (len(probe) - counts.max())))


def _needs_trimming(texts: Texts) -> bool:
    """Whether `texts` may have whitespace. Scanning the raw bytes avoids the copy that trimming makes."""
    buffers = (chunk.buffers()[2] for chunk in pa.chunked_array(texts).chunks)
    # As signed bytes, everything outside ASCII is below the space too.
    return any(buffer and np.frombuffer(buffer, np.int8).min() <= ord(" ") for buffer in buffers)


def _find_markers(texts: Texts, missing: Names, values: Names) -> list[str]:
    """Return the distinct `texts` that mean a missing value."""
    markers = {"", *map(normalize_marker, missing)}
    real_values = {value for value in values if normalize_marker(value) in DEFAULT_MARKERS}
    candidates = texts
    # Measuring a text is much cheaper than lower-casing it, and markers are short.
    if len(texts) > _PREFILTER_THRESHOLD:
        max_length = to_scalar(np.int32(max(len(text.encode()) for text in [*markers, "？"])))
        candidates = texts.filter(pc.less_equal(pc.binary_length(texts), max_length)).unique()
    spellings = dict.fromkeys(candidates.drop_null().to_pylist())
    matches = [text for text in spellings if normalize_marker(text) in markers and text not in real_values]
    if dashes := [text for text in matches if normalize_marker(text) == "-"]:
        other_values = set(map(normalize_marker, texts[:_PROBE_ROWS].drop_null().to_pylist())) - markers
        if "+" in values or "+" in spellings or len(other_values) == 1:  # as in a column of ticks and dashes
            return [text for text in matches if text not in dashes]
    return matches


def parse_numeric_markers(missing: Names, decimal: DecimalMark) -> Floats:
    """The values of those markers in `missing` that are numbers."""
    if missing == DEFAULT_MISSING:
        return np.empty(0)
    markers = map(normalize_marker, missing)
    numbers = np.array([parse_numbers(to_text_array([marker]), decimal).values[0] for marker in markers])
    return numbers[~np.isnan(numbers)]


def _find_numeric_markers(texts: Texts, missing: Names, decimal: DecimalMark) -> list[str]:
    """The texts that equal a marker as numbers, such as `-999.0` for the marker `-999`."""
    if not len(markers := parse_numeric_markers(missing, decimal)):
        return []
    return list(filter_texts(texts, np.isin(parse_numbers(texts, decimal).values, markers)).unique().to_pylist())

"""Parse formatted numbers, such as 1,234.5 or 1.234,5 or 12% or $5."""

import re
import unicodedata
from contextlib import suppress
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from explorer.data.columns.shapes import (
    NON_ASCII_DIGITS,
    encode_shapes,
    fill_digits,
    pack_texts,
    swap_separators,
    to_ascii_digits,
)
from explorer.data.conversions import filter_texts, to_arrow, to_mask, to_nullable_text_array, to_numpy
from explorer.data.dataset import Floats
from explorer.data.table import DecimalMark, Table, Texts
from explorer.language import Message, lazy, quote_text

Mask = NDArray[np.bool_]
Integers = NDArray[np.integer]

_MAX_PYTHON_REGEX_BYTES, _PROBE_SIZE = 1_000, 20
# Unicode's currency symbols (category Sc), which Python's `re` cannot match by name.
_SYMBOLS = "$¢-¥֏\u060b\u07fe\u07ff৲৳৻૱௹฿៛\u20a0-\u20cf꠸\ufdfc﹩＄￠￡￥￦\U00011fdd-\U00011fe0\U0001e2ff\U0001ecb0"
_SPACES, _RIGHT_TO_LEFT = " \u00a0\u2009\u202f", "\u200f"
_ISO_CODES = "USD|EUR|GBP|CHF|IDR|INR|CNY|RMB|JPY|BRL|MXN|RUB|TRY|PLN|VND|PHP|MYR|THB|KRW|CAD|AUD|ZAR|NGN|PKR|SEK|RON"
_ABBREVIATIONS = "[Rr][Pp]|Rs|RM|S/|TL|Tk|Ksh|kr|zł|Kč|Ft|lei|руб|грн"
_CURRENCY = rf"[A-Z]{{0,3}}[{_SYMBOLS}]|{_ISO_CODES}|(?:{_ABBREVIATIONS})\.?|[元円원đ]"
_UNIT = rf"[{_SPACES}]?{_RIGHT_TO_LEFT}?(?:{_CURRENCY}|[%％])[{_SPACES}]?"


def _build_number_pattern(point: str, group: str) -> str:
    separator = f"[{group}'’{_SPACES}]"
    indian = r"|[1-9]\d?(?:,\d\d)+,\d{3}" if group == "," else ""  # 12,34,567
    integer_part = rf"(?:[1-9]\d{{0,2}}(?:{separator}\d{{3}})+{indian}|\d+)"
    return rf"(?:{integer_part}(?:[{point}]\d*)?|[{point}]\d+)(?:[eE][+-]?\d+)?"


_NUMBER_PATTERNS: dict[DecimalMark, str] = {".": _build_number_pattern(".", ","), ",": _build_number_pattern(",", ".")}
_ANY_NUMBER = "|".join(_NUMBER_PATTERNS.values())
_FORMATTED_NUMBER = rf"^\(?[+−–－-]?(?:{_UNIT})?[(+−–－-]?(?:{_ANY_NUMBER})[.,{_SPACES}]?(?:{_UNIT})?[)-]?\z"
_MAY_BE_NUMBER = f"{_FORMATTED_NUMBER}|^.{{0,7}}[{NON_ASCII_DIGITS}]"
# Keyed by (separator in the text, assumed decimal mark).
_AMBIGUITY_NOTES = {
    (",", ","): lazy("Numbers such as {text} can be read two ways; the comma is taken as the decimal mark."),
    (",", "."): lazy("Numbers such as {text} can be read two ways; the comma is taken as a thousands separator."),
    (".", "."): lazy("Numbers such as {text} can be read two ways; the point is taken as the decimal mark."),
    (".", ","): lazy("Numbers such as {text} can be read two ways; the point is taken as a thousands separator."),
}


class ParsedNumbers(NamedTuple):
    values: Floats  # NaN for a text that is not a finite number
    example_index: int | None = None  # of a text that had formatting


def match_pattern(texts: Texts, pattern: str) -> Mask:
    """Search each text for `pattern`, which must be valid for both Arrow and Python."""
    if texts.nbytes > _MAX_PYTHON_REGEX_BYTES:  # Arrow compiles on every call, which is slow for a few texts
        return to_mask(pc.match_substring_regex(texts, pattern))
    return np.array([text is not None and re.search(pattern, text, re.ASCII) for text in texts.to_pylist()], np.bool_)


def parse_unformatted_numbers(texts: Texts, decimal: DecimalMark) -> ParsedNumbers | None:
    """Cast `texts` directly, as a fast path. Return None unless all are numbers without formatting."""
    with suppress(ValueError):
        with_points = texts if decimal == "." else swap_separators(texts)
        if len(texts) > _PROBE_SIZE:
            with_points[:_PROBE_SIZE].cast(pa.float64())  # a failing cast is slow, so try a few texts first
        else:
            np.array(with_points.to_pylist(), np.float64)  # NumPy fails faster still
        values = _cast_to_floats(with_points)
        if decimal == ".":
            return ParsedNumbers(values)
        return ParsedNumbers(values, _find_first(to_mask(pc.match_substring(texts[:1000], ","))))
    return None


def parse_numbers(texts: Texts, decimal: DecimalMark = ".") -> ParsedNumbers:
    """Parse trimmed `texts` as numbers. `decimal` applies if they do not determine the decimal mark."""
    if unformatted := parse_unformatted_numbers(texts, decimal):
        return unformatted
    probes = [texts[-_PROBE_SIZE:], texts] if len(texts) > _PROBE_SIZE else [texts]
    if not any(match_pattern(probe, _MAY_BE_NUMBER).any() for probe in probes):
        return ParsedNumbers(np.full(len(texts), np.nan))
    original = pack_texts(texts)
    ascii_texts = to_ascii_digits(original)
    shape_forms, indices, detected_mark = _parse_shapes(ascii_texts)
    mark = detected_mark or decimal
    forms = to_nullable_text_array([form.get(mark) or form.get(".") or form.get(",") for form in shape_forms])
    is_number = to_mask(forms.is_valid())[indices]
    number_texts = ascii_texts if is_number.all() else filter_texts(ascii_texts, is_number)
    normalized = fill_digits(forms.take(to_arrow(indices)), number_texts)
    values = _cast_to_floats(normalized)
    return ParsedNumbers(values, _find_first(to_mask(pc.not_equal(normalized, original)) & ~np.isnan(values)))


def _find_first(mask: Mask) -> int | None:
    return int(mask.argmax()) if mask.any() else None


def detect_decimal_mark(
    texts: Texts, separator: str, training_table: Table | None
) -> tuple[DecimalMark, list[Message]]:
    """Detect the decimal mark from the sample `texts`, or else from `training_table`, with a note if it is a guess."""
    shape_forms, indices, detected_mark = _parse_shapes(to_ascii_digits(pack_texts(texts)))
    is_ambiguous = np.array([len(set(by_mark.values())) > 1 for by_mark in shape_forms], np.bool_)[indices]
    if detected_mark or not is_ambiguous.any() or not separator:  # a workbook stores its numbers with points
        return "," if detected_mark == "," and separator else ".", []
    # Spreadsheets write semicolons where the comma is the decimal mark.
    decimal: DecimalMark = training_table.decimal if training_table else "," if separator == ";" else "."
    if separator == "," and decimal == ".":
        return decimal, []
    example = _strip_formatting(texts[int(is_ambiguous.argmax())].as_py())
    return decimal, [_AMBIGUITY_NOTES["," if "," in example else ".", decimal].fill(text=quote_text(example))]


def _parse_shapes(texts: pa.Array) -> tuple[list[dict[DecimalMark, str]], Integers, DecimalMark | None]:
    """Return each shape's normalized forms, each text's index into those, and the majority decimal mark."""
    encoded = encode_shapes(texts)
    shapes, indices = encoded.dictionary, to_numpy(encoded.indices)
    is_number = match_pattern(shapes, _FORMATTED_NUMBER)
    number_shapes = filter_texts(shapes, is_number).to_pylist()
    shape_forms = [{}, *map(_normalize_number, number_shapes)]  # all words share the first
    indices = (is_number.cumsum() * is_number)[indices]
    votes = [("." in by_mark) - ("," in by_mark) for by_mark in shape_forms]
    vote_margin = np.bincount(indices, minlength=len(shape_forms)) @ votes
    return shape_forms, indices, "." if vote_margin > 0 else "," if vote_margin < 0 else None


def _normalize_number(text: str) -> dict[DecimalMark, str]:
    """Map each decimal mark under which `text` is a number to that number in Python syntax."""
    stripped = _strip_formatting(text)
    marks = (mark for mark, pattern in _NUMBER_PATTERNS.items() if re.fullmatch(f"[+-]?{pattern}", stripped))
    return {mark: re.sub(rf"[^\d{mark}eE+-]", "", stripped).replace(",", ".") for mark in marks}


def _strip_formatting(text: str) -> str:
    text = re.sub("[−–]", "-", unicodedata.normalize("NFKC", text))  # full-width punctuation, narrow spaces
    text = re.sub(f"{_UNIT}|[.,]-$", "", text.strip()).strip()
    # Accountants write -5.00 as (5.00) or 5.00-, but 5- is a grade.
    return re.sub(r"^\((.*)\)$|^(.*[.,]\d+)-$", r"-\1\2", text)


def _cast_to_floats(texts: Texts) -> Floats:
    values = to_numpy(texts.cast(pa.float64()), np.nan)
    is_infinite = np.isinf(values)
    return np.where(is_infinite, np.nan, values) if is_infinite.any() else np.asarray(values, dtype=np.float64)

"""Infer whether a column is numeric, nominal or an identifier, and whether it can be the class."""

import numpy as np
import pyarrow.compute as pc

from explorer.data.columns.cells import Cells
from explorer.data.columns.code_lists import CODE_LIST, are_code_lists
from explorer.data.columns.identifiers import (
    HIGH_CARDINALITY,
    ROW_NUMBER_HINT,
    ExclusionHint,
    detect_numeric_identifier,
    detect_text_identifier,
    is_identifier_name,
)
from explorer.data.columns.numbers import match_pattern
from explorer.data.conversions import filter_texts
from explorer.data.dataset import Floats
from explorer.data.limits import MAX_CLASSES
from explorer.data.table import Texts
from explorer.language import Message, lazy, quote_text

_MIN_TYPE_FRACTION, _MIN_MEASUREMENT_ROWS = 0.9, 8
_MAX_SAMPLE_TEXTS = 50_000  # counting a million names would take longer than reading their file
DATE_HINT = ExclusionHint(lazy("It holds dates or times."))
_HINTS_BY_DECLARED_KIND = {
    "string": ExclusionHint(lazy("The file declares it as free text.")),
    "date": DATE_HINT,
    "ignore": ExclusionHint(lazy("The file says to ignore it.")),
    "weight": ExclusionHint(lazy("It holds the rows' weights.")),
}
_MONTH = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_DAY = "|".join(
    [
        r"\d{4}[-/.]\d\d?[-/.]\d\d?",
        r"\d\d?/\d\d?/(\d\d){1,2}|\d\d?[-.]\d\d?[-.]\d{4}|\d\d[-.]\d\d[-.]\d\d",
        r"(19|20)\d\d[-/](0[1-9]|1[0-2])",
        r"\d{4}年\d\d?月(\d\d?日)?",
        rf"\d\d?[ -]{_MONTH},?[ -]\d{{2,4}}",
        rf"{_MONTH} (\d\d?(st|nd|rd|th)?,? )?\d{{4}}",
    ]
)
_TIME = r"\d\d?:[0-5]\d(:\d\d([.,]\d+)?)?( ?[ap]m)?( ?(z|utc|gmt|[+-]\d\d(:?\d\d)?))?"
_DATE_OR_TIME = rf"(?i)^(([a-z]{{3,9}}, )?({_DAY})(,?[ t]{_TIME})?|{_TIME})\z"
_NON_FINITE_OR_ERROR = r"(?i)^(none|[+-]?(inf|infinity|∞)|#[a-zÀ-힣/0¡]+[!?]?|\.)\z"
_BOUND = r"^[<>≤≥~]=? ?-?[\d.,]+\z"
_TOP_CATEGORY = r"(?i)^([>≥]=? ?\d\d?|\d\d? ?(\+|(or |and )?(more|over|plus)|以上))\z"


def infer_is_numeric(cells: Cells) -> tuple[bool, list[Message]]:
    """Return whether the column is numeric, with a note if that was borderline."""
    if cells.declared_kind not in (None, "ignore"):
        return cells.declared_kind in ("numeric", "weight"), []
    number_count = cells.count_rows(cells.is_number)
    if not number_count:
        return False, []
    if number_count == cells.known_count and not cells.has_only_integers():
        return True, []
    name = quote_text(cells.name)
    is_invalid = cells.is_word & ~cells.match_words(_NON_FINITE_OR_ERROR)
    invalid_count = cells.count_rows(is_invalid)
    if invalid_count:
        example = quote_text(cells.get_first_text(is_invalid))
        if _has_code_lists(cells):
            return False, [lazy("{name} has lists of codes such as {text}, so it is nominal.", name=name, text=example)]
        is_small_count = cells.has_only_integers() and np.nanmax(np.abs(cells.numbers.values)) <= HIGH_CARDINALITY
        if is_small_count and not (is_invalid & ~cells.match_words(_TOP_CATEGORY)).any():
            return False, [lazy("{name} has the top category {text}, so it is nominal.", name=name, text=example)]
        if number_count <= invalid_count:
            return False, []
        if number_count < _MIN_TYPE_FRACTION * (number_count + invalid_count):
            has_only_bounds = not (is_invalid & ~cells.match_words(_BOUND)).any()
            invalid_texts = filter_texts(cells.texts, is_invalid).unique()
            is_one_marker = len(cells.value_counts.texts) > 10 and len(invalid_texts) == 1
            if not (invalid_count == 1 or has_only_bounds or is_one_marker):
                note = lazy("{name} has text such as {text} among numbers, so it is not numeric.")
                return False, [note.fill(name=name, text=example)]
    if cells.has_only_integers() and len(padded := find_zero_padded(cells.texts)):
        code = quote_text(padded[0].as_py())
        if are_nominal_codes(cells.value_counts.texts):
            return False, [lazy("{name} has zero-padded codes such as {code}, so it is nominal.", name=name, code=code)]
        note = lazy(
            "{name} has zero-padded codes such as {code}, but with over {limit} different ones it is read as numbers."
        )
        return True, [note.fill(name=name, code=code, limit=HIGH_CARDINALITY)]
    return True, []


def _has_code_lists(cells: Cells) -> bool:
    """Whether a word such as `1,2,3` shows that the column's `1,2` is a list too, and not a decimal."""
    return bool(cells.match_words(CODE_LIST).any()) and are_code_lists(cells.count_spellings())


def find_zero_padded(texts: Texts) -> Texts:
    starts = texts.filter(pc.starts_with(texts, "0")).unique()
    return filter_texts(starts, match_pattern(starts, r"^0\d+\z"))


def are_nominal_codes(distinct_texts: Texts) -> bool:
    """For integers, some zero-padded: whether there are few, or two would merge as numbers (`01` and `1`)."""
    unpadded = pc.utf8_ltrim(distinct_texts, "0")
    return len(distinct_texts) <= HIGH_CARDINALITY or len(unpadded.unique()) < len(distinct_texts)


def find_exclusion_hint(cells: Cells, is_numeric: bool, case_counts: Floats | None = None) -> ExclusionHint | None:
    """Return a reason to exclude the column from learning, or None. `case_counts` has a count for each row."""
    if cells.declared_kind in _HINTS_BY_DECLARED_KIND:
        return _HINTS_BY_DECLARED_KIND[cells.declared_kind]
    hint = ROW_NUMBER_HINT if cells.was_row_counter else None
    if is_numeric or cells.count_rows(cells.is_word) <= 1:
        hint = hint or detect_numeric_identifier(cells.name, cells.expand_to_rows(cells.numbers.values))
    if not (is_numeric or (hint and hint.is_certain)) and cells.known_count:
        may_be_date = match_pattern(cells.texts.drop_null()[:HIGH_CARDINALITY], _DATE_OR_TIME).any()
        date_count = cells.count_rows(cells.match_words(_DATE_OR_TIME)) if may_be_date else 0
        if date_count >= _MIN_TYPE_FRACTION * cells.known_count:
            hint = DATE_HINT
        elif cells.text_indices is None and len(cells.texts[:_MAX_SAMPLE_TEXTS].unique()) == _MAX_SAMPLE_TEXTS:
            hint = ExclusionHint(lazy("Its first {count} values are all different.", count=_MAX_SAMPLE_TEXTS))
        else:
            texts, counts, _ = cells.value_counts
            hint = detect_text_identifier(cells.name, texts, counts, cells.row_count)
    if hint and hint is not DATE_HINT and case_counts is not None and not is_identifier_name(cells.name):
        hint = _adjust_hint_for_counts(hint, cells, is_numeric, case_counts)
    # A declared column is never excluded by a heuristic, so that the tree matches J48's.
    return hint._replace(is_certain=False) if hint and cells.declared_kind else hint


def _adjust_hint_for_counts(
    hint: ExclusionHint, cells: Cells, is_numeric: bool, case_counts: Floats
) -> ExclusionHint | None:
    """In a table of counts a real attribute may differ on every row, so its values are counted by case."""
    texts, _, text_indices = cells.value_counts
    value_counts = np.bincount(cells.expand_to_rows(text_indices) + 1, case_counts, len(texts) + 1)[1:].astype(np.intp)
    weighted_hint = detect_text_identifier(cells.name, texts, value_counts, int(case_counts.sum()))
    if weighted_hint and weighted_hint.is_certain:
        return hint
    return hint._replace(is_certain=False) if is_numeric or len(texts) > HIGH_CARDINALITY else None


def is_mostly_numeric(cells: Cells) -> bool:
    return cells.count_rows(cells.is_number) >= _MIN_TYPE_FRACTION * cells.known_count > 0


def find_class_error(cells: Cells, is_chosen: bool, is_forced_nominal: bool) -> Message | None:
    """Return why the column cannot be the class, or None. If `is_chosen`, a text column may be unique per row."""
    if not cells.known_count:
        return lazy("It is empty.")
    if not (is_forced_nominal or cells.declared_kind == "nominal"):
        is_numeric = is_mostly_numeric(cells)
        if is_numeric and not cells.has_only_integers() and not _has_code_lists(cells):
            return lazy("It is a measurement, with decimals.")
        is_mostly_unique = len(cells.value_counts.texts) > 0.8 * cells.known_count
        if (is_numeric or not is_chosen) and is_mostly_unique and cells.known_count >= _MIN_MEASUREMENT_ROWS:
            return lazy("Nearly every row has a value of its own.")
    class_count = max(len(cells.value_counts.texts), len(cells.declared_values))
    if class_count > MAX_CLASSES:
        return lazy("Its {values} values are over the limit of {limit} classes.", values=class_count, limit=MAX_CLASSES)
    return None

"""Detect columns of identifiers or free text."""

import re
from typing import NamedTuple

import numpy as np

from explorer.data.columns.numbers import Integers, match_pattern
from explorer.data.conversions import filter_texts
from explorer.data.dataset import Floats
from explorer.data.table import Texts
from explorer.language import Message, lazy

HIGH_CARDINALITY = 20
_MIN_ROWS = 4  # in fewer rows, real attributes are consecutive or unique by chance
_MIN_UNIQUE_FRACTION, _PROBE_ROWS = 0.85, 2_000
_HEADERLESS_FIRST_COLUMN, _MIN_CODE = "column 1", 10_000

# Names are matched in lower case, with a space between words.
_ID = r"u?u?id|rid|pk|idx|c[oó]d(igo)?|kode|nom[oe]r|ni[mskp]n?|npm|dni|cpf|ssn|stt|sku|serial|matr[ií]cula|unnamed \d+"
_NUMBER = r"no|nr|nro|n[°ºo]|num|number|n[uú]m[eé]ro|nummer|code|key|index|row|roll|#|№|номер"
_ENDS_IN_ID = r"(?!.*(acid|[aou]id|valid|humid|[ai]pid|solid|grid|brid|covid|morbid)\b)\w{3,}id"
_ID_NAME = re.compile(rf"(.* )?({_ID})( .*)?|{_ENDS_IN_ID}|.*(编号|序号|学号|工号|编码|編號|序號|學號|番号|번호)")
_NUMBER_NAME = re.compile(rf"(.* )?({_NUMBER})(?<! index)|[sl]l?no|\w*(nummer|number)")
_POSSIBLE_ID_NAME = re.compile(rf"(.* )?({_NUMBER})( (?!of ).*)?")
_HAN = "\u2e80-\u2fd5々〇〡-〩〸-〻㐀-䶿一-鿿\uf900-\ufad9\U00016fe2-\U00016ff1\U00020000-\U000323af"
_PROSE = rf"\S\s+\S+\s+\S|[{_HAN}]{{6}}"


class ExclusionHint(NamedTuple):
    reason: Message  # a complete sentence
    is_certain: bool = True  # otherwise the column is included, with a warning


ROW_NUMBER_HINT = ExclusionHint(lazy("It looks like a row number."))


@np.errstate(over="ignore")  # a difference that overflows is still a large one
def detect_numeric_identifier(name: str, values: Floats) -> ExclusionHint | None:
    """Return a hint if `values`, a number or NaN for each row, look like row numbers or identifiers."""
    probe = values[:_PROBE_ROWS][~np.isnan(values[:_PROBE_ROWS])]
    if len(probe) < 2 or (np.floor(probe) < probe).any():
        return None
    is_id = bool(_ID_NAME.fullmatch(words := normalize_name(name)))
    if not is_id and 2 * len(np.unique(probe)) <= len(probe):
        return None
    has_id_name = is_id or _NUMBER_NAME.fullmatch(words) or _POSSIBLE_ID_NAME.fullmatch(words)
    is_scattered = np.ptp(probe) > 1.5 * len(values) or np.nanmax(values) - np.nanmin(values) < len(values) / 4
    may_be_code = name == _HEADERLESS_FIRST_COLUMN and np.median(probe) >= _MIN_CODE
    if not (has_id_name or may_be_code) and is_scattered and 0.25 < (np.diff(probe) > 0).mean() < 0.75:
        return None  # unordered, and too sparse or too dense for row numbers; this skips the sort
    rows = np.flatnonzero(~np.isnan(values))
    numbers, distinct = values[rows], np.unique(values[rows])
    is_mostly_unique = len(distinct) >= _MIN_UNIQUE_FRACTION * len(numbers)
    if is_mostly_unique and (is_id or _NUMBER_NAME.fullmatch(words)):
        return ROW_NUMBER_HINT
    if is_id and len(distinct) > HIGH_CARDINALITY:
        return ExclusionHint(lazy("It looks like an identifier."))
    if len(numbers) < _MIN_ROWS or len(distinct) == 1:
        return None
    steps = np.diff(numbers)
    is_ordered = max((steps > 0).mean(), (steps < 0).mean()) >= 0.75
    is_consecutive = (np.diff(distinct) == 1).mean() >= 0.7
    is_long, starts_like_counter = len(numbers) >= HIGH_CARDINALITY, distinct[0] % 100 <= 1 and len(numbers) > 7
    is_counter = is_mostly_unique and is_consecutive and (is_long or (is_ordered and starts_like_counter))
    if is_counter or (steps == np.diff(rows)).all():
        return ROW_NUMBER_HINT
    if has_id_name:
        return ExclusionHint(lazy("Its name suggests an identifier."), False)
    if may_be_code and is_mostly_unique:
        reason = lazy("It comes first, has no name, and holds long whole numbers that seldom repeat.")
        return ExclusionHint(reason, False)
    # Sorted measurements are close together too, but their steps vary.
    step_sizes, step_counts = np.unique(np.abs(steps), return_counts=True)
    has_regular_steps = 2 * step_counts.max() > len(steps) and step_sizes[step_counts.argmax()] <= distinct[0] / 1000
    has_small_steps = not is_long and np.median(np.abs(steps)) <= 3
    are_close = is_consecutive or (is_mostly_unique and (has_regular_steps or has_small_steps))
    if len(numbers) > 7 and are_close and (is_ordered or (is_consecutive and is_mostly_unique)):
        return ExclusionHint(lazy("Its whole numbers count up and seldom repeat."), False)
    return None


def detect_text_identifier(name: str, texts: Texts, counts: Integers, row_count: int) -> ExclusionHint | None:
    """Return a hint if the distinct `texts`, which occur `counts` times, look like identifiers or free text."""
    known_count, is_singleton = int(counts.sum()), counts == 1
    if len(texts) == known_count >= max(_MIN_ROWS, row_count / 2):
        return ExclusionHint(lazy("It is different on every row."))
    has_many_values, is_id = len(texts) > HIGH_CARDINALITY, is_identifier_name(name)
    is_mostly_unique = len(texts) >= _MIN_UNIQUE_FRACTION * known_count
    if len(texts) > known_count / 2 and (has_many_values or (known_count > 7 and (is_id or is_mostly_unique))):
        reason = lazy("It has {values} different values in {cells} cells.", values=len(texts), cells=known_count)
        return ExclusionHint(reason)
    if 2 * is_singleton.sum() <= len(texts) or is_singleton.sum() <= _MIN_ROWS:
        reason = lazy("Its name suggests an identifier, and it has many values.")
        return ExclusionHint(reason, False) if has_many_values and is_id else None
    is_prose = match_pattern(filter_texts(texts, is_singleton)[:_PROBE_ROWS], _PROSE).mean() > 0.5
    reason = lazy("Most of its {values} values occur only once.", values=len(texts))
    return ExclusionHint(reason, bool(is_prose or (has_many_values and is_singleton.sum() >= known_count / 20)))


def is_identifier_name(name: str) -> bool:
    return bool(_ID_NAME.fullmatch(normalize_name(name)) or _NUMBER_NAME.fullmatch(normalize_name(name)))


def normalize_name(name: str) -> str:
    return re.sub(r"[ _.:()-]+|(?<=[a-z])(?=[A-Z])", " ", name).lower().strip()

"""Merge spellings of the same value in a nominal column."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Mapping
from string import capwords

from explorer.data.table import INVISIBLE_CHARACTERS
from explorer.language import Message, format_quoted_list, lazy, quote_text

_PUNCTUATION_MAP = str.maketrans("’", "'", INVISIBLE_CHARACTERS)
_INTEGRAL_DECIMAL = re.compile(r"(?!-?[1-9]\d{0,2}[.,]000$)(-?\d+)[.,]0+")  # 1,000 may be a thousand
# One or two letters are usually a code, in which case matters (the genotypes AA, Aa and aa).
_SHORT_WORDS = frozenset({"no", "ok", "on", "up", "in", "hi", "lo", "ja", "si", "sí", "да"})
_INITIALS = ({"y", "n"}, {"t", "f"}, {"m", "f"})


def group_spellings(spellings: Iterable[str]) -> list[list[str]]:
    """Group `spellings` by value, in order of first appearance."""
    normalized = {spelling: _normalize_spelling(spelling) for spelling in spellings}
    forms = defaultdict(set)
    for text in normalized.values():
        forms[text.lower()].add(text)
    case_variants = {word: variants for word, variants in forms.items() if len(variants) > 1}
    # A single pair such as hid and hId shows that case carries meaning in this column.
    is_case_sensitive = any(not _has_standard_casing(text) for variants in case_variants.values() for text in variants)
    are_initials = set(forms) in _INITIALS
    words = set() if is_case_sensitive else {word for word in case_variants if are_initials or _is_word(word)}
    groups = defaultdict(list)
    for spelling, text in normalized.items():
        groups[text.lower() if text.lower() in words else text].append(spelling)
    return list(groups.values())


def merge_spellings(name: str, counts: Mapping[str, int]) -> tuple[dict[str, str], list[Message]]:
    """Map each spelling to the most frequent one in its group, with notes."""
    groups = group_spellings(counts)
    labels = [max(group, key=counts.__getitem__) for group in groups]
    notes: list[Message] = []
    if merged := [(group, label) for group, label in zip(groups, labels, strict=True) if len(group) > 1]:
        group, label = merged[0]
        note = lazy("In {name}, {spellings} are one value, {value}.")
        if other_labels := [label for _, label in merged[1:]]:
            note = lazy("In {name}, {spellings} are one value, {value}, and likewise for {others}.")
            note = note.fill(others=format_quoted_list(other_labels))
        notes.append(note.fill(name=quote_text(name), spellings=format_quoted_list(group), value=quote_text(label)))
    by_lower_case = defaultdict(list)
    for label in labels:
        by_lower_case[label.lower()].append(label)
    if unmerged := next((variants for variants in by_lower_case.values() if len(variants) > 1), None):
        note = lazy("In {name}, {spellings} look like codes and stay different values.")
        notes.append(note.fill(name=quote_text(name), spellings=format_quoted_list(unmerged)))
    return {text: label for group, label in zip(groups, labels, strict=True) for text in group}, notes


def _normalize_spelling(spelling: str) -> str:
    text = " ".join(unicodedata.normalize("NFKC", spelling).translate(_PUNCTUATION_MAP).split())
    text = re.sub(r"(?<=\w\w)[.。]$", "", text)
    match = _INTEGRAL_DECIMAL.fullmatch(text)
    return match[1] if match else text


def _has_standard_casing(text: str) -> bool:
    return text in (text.lower(), text.upper(), text.capitalize(), text.title(), capwords(text))


def _is_word(text: str) -> bool:
    letters = [character for character in text if character.isalpha()]
    return text in _SHORT_WORDS or (len(letters) > 2 and len(set(letters)) > 1)

"""Fuzzy matching of a misspelled name to the dataset's names."""

from collections.abc import Iterable
from difflib import SequenceMatcher


def _compute_similarity(name: str, choice: str) -> tuple[float, int]:
    """Return the `SequenceMatcher` ratio and, as a tie-breaker, the number of equal characters at equal indices."""
    name, choice = name.lower(), choice.lower()
    return SequenceMatcher(None, name, choice).ratio(), sum(a == b for a, b in zip(name, choice, strict=False))


def _is_possible_typo(name: str, choice: str) -> bool:
    """An added or removed prefix is not a typo, and often negates the name: "abnormal", "不是"."""
    ratio, aligned_count = _compute_similarity(name, choice)
    min_length, max_length = sorted([len(name), len(choice)])
    is_one_substitution = min_length == max_length == aligned_count + 1 and aligned_count > 0
    return is_one_substitution or (ratio >= 0.7 and max_length - min_length <= max(1, max_length // 5))


def find_close_match(name: str, choices: Iterable[str]) -> str | None:
    """Return the choice that `name` is a typo for, or None if there is no unique best match."""
    similarities = {choice: _compute_similarity(name, choice) for choice in choices if _is_possible_typo(name, choice)}
    max_similarity = max(similarities.values(), default=None)
    best_choices = [choice for choice, similarity in similarities.items() if similarity == max_similarity]
    return best_choices[0] if len(best_choices) == 1 else None

"""Parsing of printed numbers, and name lookup that tolerates spelling differences."""

import math
import re
import unicodedata
from collections.abc import Callable, Sequence
from decimal import Decimal, InvalidOperation
from functools import cached_property, lru_cache

from explorer.check.parse.keywords import NEGATIVE, POSITIVE

_DIGIT = re.compile(r"\d")


def parse_number(text: str) -> tuple[float, int] | None:
    """Return the value of `text` and its number of decimal places, or None if it is not a finite number."""
    if not _DIGIT.search(text):
        return None
    try:
        decimal = Decimal(text.strip().replace("−", "-"))
    except InvalidOperation:
        return None
    if not decimal.is_finite() or not math.isfinite(float(decimal)):
        return None
    return float(decimal), min(300, max(0, -int(decimal.as_tuple().exponent)))


@lru_cache(4096)
def normalize_name(text: str) -> str:
    text = unicodedata.normalize("NFKC", text).strip().strip("'\"“”‘’").casefold()
    return repr(number[0]) if (number := parse_number(text)) else " ".join(text.split())


@lru_cache(4096)
def _normalize_loosely(text: str) -> str:
    """Also remove units, spaces, accents and punctuation: `petal width (cm)` becomes `petalwidth`."""
    decomposed = unicodedata.normalize("NFKD", normalize_name(text))
    return re.sub(r"(?<=.)\([^(]*\)$|[\s_\u0300-\u036f]|(?<=[^\W\d])(?:[-.,/'’](?=\s*[^\W\d])|[.!?]+$)", "", decomposed)


def count_significant_digits(text: str) -> int:
    """Return 2 for `0.50`, and 0 for `0.0`."""
    return len(re.sub(r"\D", "", text.lower().partition("e")[0]).lstrip("0"))


def find_polarity(text: str) -> bool | None:
    """Return True for a synonym of yes, False for a synonym of no, and otherwise None."""
    word = normalize_name(text).removesuffix(".0")
    return True if word in POSITIVE else False if word in NEGATIVE else None


def find_synonym(text: str, names: Sequence[str]) -> int | None:
    """Return the index of the name with the same polarity as `text`, if `names` has exactly one yes and one no."""
    if (polarity := find_polarity(text)) is None:
        return None
    polarities = list(map(find_polarity, names))
    return polarities.index(polarity) if polarities.count(True) == polarities.count(False) == 1 else None


class NameLookup:
    """Maps a name to its index: by exact match, then by increasingly loose normalizations that match uniquely."""

    def __init__(self, names: Sequence[str]) -> None:
        self._names, self._aliases = names, dict[str, int]()
        self._index_cache: dict[str, int | None] = {name: index for index, name in enumerate(names)}

    def add_alias(self, text: str, index: int) -> None:
        """Make `text` resolve to `index`, even if `text` is itself a name."""
        self._aliases[normalize_name(text)] = index

    def find_unaliased_index(self, text: str) -> int | None:
        if text not in self._index_cache:
            indices = (table.get(normalize(text)) for normalize, table in self._tables)
            self._index_cache[text] = next((index for index in indices if index is not None), None)
        return self._index_cache[text]

    @cached_property
    def _tables(self) -> list[tuple[Callable[[str], str], dict[str, int | None]]]:
        tables: list[tuple[Callable[[str], str], dict[str, int | None]]] = []
        for normalize in (str.strip, normalize_name, _normalize_loosely):
            table: dict[str, int | None] = {}
            for index, spelling in enumerate(map(normalize, self._names)):
                table[spelling] = None if spelling in table else index
            tables.append((normalize, table))
        return tables

    def find_index(self, text: str) -> int | None:
        alias = self._aliases.get(normalize_name(text)) if self._aliases else None
        return self.find_unaliased_index(text) if alias is None else alias

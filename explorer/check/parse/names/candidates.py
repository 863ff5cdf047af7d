"""Candidate meanings for a value or class that is not in the dataset, chosen without looking at the cases."""

import re
from collections.abc import Sequence
from itertools import islice, product
from typing import NamedTuple

from explorer.check.parse.names.typos import find_close_match
from explorer.check.parse.normalization import NameLookup, find_polarity, find_synonym, normalize_name, parse_number

_MAX_COMBINATIONS, _MAX_UNKNOWN_TEXTS = 50_000, 20
_NEGATION = re.compile(r"(?i)(?:not[ _-]|[¬!]|不是?)\s*(.+)")


class NameMapping(NamedTuple):
    indices: dict[str, int]  # by text
    rank: int = 0  # the lower rank wins between mappings that fit the cases equally well; equal ranks tie
    guessed_texts: frozenset[str] = frozenset()  # those whose meaning is not certain


def list_name_mappings(
    texts: Sequence[str], names: Sequence[str], used_indices: set[int], numbering: str
) -> list[NameMapping]:
    """Return every mapping of `texts` to indices into `names`; just one if all are certain.

    `numbering` is "alphabetical" if that order is known, "default" if it is not, and "any" to trust no numbering.
    """
    if any(map(parse_number, texts)):
        return _list_numberings(texts, names, used_indices, numbering)
    certain_indices = {text: index for text in texts if (index := _find_certain_index(text, names)) is not None}
    unknown_texts = [text for text in texts if text not in certain_indices]
    if len(unknown_texts) > _MAX_UNKNOWN_TEXTS:
        return []
    unused_indices = sorted(set(range(len(names))) - used_indices - set(certain_indices.values()))
    options = {text: _list_candidates(text, names, unused_indices) for text in unknown_texts}
    return [mapping._replace(indices=certain_indices | mapping.indices) for mapping in list_combinations(options)]


def list_combinations(options: dict[str, list[int]]) -> list[NameMapping]:
    """Return every one-to-one mapping, with all texts marked as guessed; none above `_MAX_COMBINATIONS`."""
    combinations = list(islice(product(*options.values()), _MAX_COMBINATIONS + 1))
    if len(combinations) > _MAX_COMBINATIONS:
        return []
    distinct = (indices for indices in combinations if len(set(indices)) == len(indices))
    mappings = (dict(zip(options, indices, strict=True)) for indices in distinct)
    return [NameMapping(mapping, guessed_texts=frozenset(options)) for mapping in mappings]


def is_reversal(text: str, name: str) -> bool:
    """Return whether `name` contradicts the conventional meaning of `text`: 1 and no, or unhealthy and healthy."""
    polarities = {find_polarity(text), find_polarity(name)}
    shorter, longer = sorted([normalize_name(text), normalize_name(name)], key=len)
    return polarities == {True, False} or (longer.endswith(shorter) and 1 < len(longer) - len(shorter) < 5)


def _find_certain_index(text: str, names: Sequence[str]) -> int | None:
    """Resolve a synonym of yes or no, or the negation of one of two `names`."""
    if (index := find_synonym(text, names)) is not None:
        return index
    if len(names) == 2 and (negation := _NEGATION.fullmatch(text)):
        negated = NameLookup(names).find_index(negation[1])
        return None if negated is None else 1 - negated
    return None


def _list_candidates(text: str, names: Sequence[str], unused_indices: Sequence[int]) -> list[int]:
    """Return the one match for a typo or an abbreviation, and otherwise every compatible unused index."""
    if (polarity := find_polarity(text)) is not None:
        return [index for index in unused_indices if find_polarity(names[index]) in (None, polarity)]
    if (match := find_close_match(text[:200], [names[index] for index in unused_indices[:200]])) is not None:
        return [names.index(match)]
    if len(text) > 2 and find_close_match(text[:200], names[:200]) is not None:
        return []
    prefix = normalize_name(text)
    prefix_matches = [index for index in unused_indices if prefix and normalize_name(names[index]).startswith(prefix)]
    return prefix_matches if len(prefix_matches) == 1 and len(text) > 2 else list(unused_indices)


def _list_numberings(
    texts: Sequence[str], names: Sequence[str], used_indices: set[int], numbering: str
) -> list[NameMapping]:
    """Map numeric `texts` to `names` in each plausible order: alphabetical, no before yes, or the dataset's."""
    numbers = [int(number[0]) for text in texts if (number := parse_number(text)) and number[0].is_integer()]
    if len(numbers) < len(texts) or all(map(parse_number, names)):
        return []
    indices = list(range(len(names)))
    conventional_orders = [sorted(indices, key=names.__getitem__)]
    if numbering != "alphabetical":
        conventional_orders.append(sorted(indices, key=lambda index: names[index].casefold()))
        if len(names) == 2 and (no_index := find_synonym("no", names)) is not None:
            conventional_orders.insert(0, [no_index, 1 - no_index])
    orders, code_lists = [*conventional_orders, indices], [indices, [index + 1 for index in indices]]
    if len(names) == 2:
        orders.append(indices[::-1])
        code_lists.append([-1, 1])
    mappings: list[dict[str, int]] = []
    for codes, order in product(code_lists, orders):
        if set(numbers) <= set(codes):
            mapping = {text: order[codes.index(number)] for text, number in zip(texts, numbers, strict=True)}
            if mapping not in mappings and used_indices.isdisjoint(mapping.values()):
                mappings.append(mapping)
    default_order = conventional_orders[0]
    is_conventional = set(numbers) <= set(indices) and all(order == default_order for order in conventional_orders)
    if is_conventional and numbering != "any" and used_indices.isdisjoint(default_order[code] for code in numbers):
        return [NameMapping(mappings[0])]
    # A single code would fit whichever class its cases have, so it gets only the first mapping.
    mappings = mappings[:1] if len(set(numbers)) == 1 else mappings
    return [NameMapping(mapping, rank, frozenset(texts)) for rank, mapping in enumerate(mappings)]

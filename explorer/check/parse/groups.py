"""Parsing of a group of nominal values, such as `{red, blue}` or `('red', 'blue')`."""

import re
from collections.abc import Callable, Iterable

from explorer.engine.tree import format_subset

EMPTY_GROUP = "{}"
_BRACKETS = ("{}", "[]", "()")
_QUOTED = r"""(?<!\w)(?:'[^']*'|"(?:[^"\\]|\\.)*")(?=\s*(?:[,)\]}]|$))"""
_ITEM = re.compile(rf"(\s*{_QUOTED}\s*|[^,]*),")


def compile_group_pattern(names: Iterable[str]) -> re.Pattern[str]:
    """Match a pair of brackets and its contents. A bracket in quotes or in one of `names` does not close it."""
    atoms = "|".join([*(re.escape(name) for name in names if re.search(r"[][(){}]", name)), _QUOTED])
    return re.compile(
        "|".join(rf"\{start}(?:{atoms}|[^\{start}\{end}])*+\{end}" for start, end in map(tuple, _BRACKETS))
    )


def is_group(text: str) -> bool:
    return text[:1] + text[-1:] in _BRACKETS and "," in text


def split_group(text: str, is_value: Callable[[str], bool], max_commas: int, prefers_joining: bool) -> list[str]:
    """Split the group `text` at the commas that leave the fewest items for which `is_value` is false.

    A value has at most `max_commas` commas. Among equally good splits, `prefers_joining` selects the longest items.
    """
    parts = _ITEM.findall(text[1:-1].removesuffix(",") + ",")
    # For each start index: the number of unknown items from there on, and the end index of the first item.
    best = {len(parts): (0, len(parts))}
    for start in reversed(range(len(parts))):
        options = [(best[start + 1][0] + (not is_value(_unquote_item(parts[start]))), start + 1)]
        ends = range(start + 2, min(start + 1 + max_commas, len(parts)) + 1)
        options += [(best[end][0], end) for end in ends if is_value(",".join(parts[start:end]).strip())]
        best[start] = min(options, key=lambda option: (option[0], -option[1] if prefers_joining else option[1]))
    items, start = [], 0
    while start < len(parts):
        end = best[start][1]
        items.append(_unquote_item(",".join(parts[start:end])))
        start = end
    return items


def _unquote_item(text: str) -> str:
    text = text.strip()
    return re.sub(r'\\(["\\])', r"\1", text[1:-1]) if re.fullmatch(_QUOTED, text) else text


def format_group(values: Iterable[str]) -> str:
    """Quote each of `values`, so that `split_group` returns exactly these."""
    return format_subset(['"' + re.sub(r'["\\]', r"\\\g<0>", value) + '"' for value in values])

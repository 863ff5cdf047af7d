"""Detect titles above a space-separated table, whose words would otherwise be read as column names."""

from itertools import chain
from statistics import mode


def find_title_lines(lines: list[list[str]]) -> set[int]:
    """The indices of the titles among the first `lines` of a file, each given as its words."""
    widths = list(map(len, lines))
    if not any(widths):
        return set()
    table_width = mode(reversed(list(filter(None, widths))))
    start, stop = widths.index(table_width), len(widths) - widths[::-1].index(table_width)
    # A longer line is a header, not a title, if some row of the table is as long.
    titles = {
        index for index in range(start) if widths[index] > table_width and widths[index] not in widths[start:stop]
    }
    if stop - start > 2 and _is_sentence_case(lines[start]) and _is_header(lines[start + 1], lines[start + 2 : stop]):
        titles.add(start)
    return titles


def _is_sentence_case(words: list[str]) -> bool:
    return len(words) > 2 and words[0].istitle() and all(word.isalpha() and word.islower() for word in words[1:])


def _is_header(words: list[str], rows: list[list[str]]) -> bool:
    """Whether `words` are names, none of which is a value in `rows`."""
    return bool(words) and all(word[:1].isalpha() for word in words) and set(words).isdisjoint(chain(*rows))

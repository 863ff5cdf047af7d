"""Measurement of each line's depth in an outline, from spaces, bars, dashes, braces or section numbers."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

_MARGIN = re.compile(
    r"""(?: [\s|¦`\\*•·\u2500-\u257f]+ | _(?![^\W_])
          | -(?![>\d]|\.\d) | (?<=-)-(?=\d) | -(?=>-?\d)  # not a minus sign, nor an arrow's last dash
          | \+(?!\d) | \.(?!\d) | (?<=\.)\. | :(?=\.\.\.|\ {3})
        )*+""",
    re.VERBOSE,
)
_CONNECTOR = re.compile(r"(?:[|+`\\├└╰┣┗][-─━_]+|[-*•])\s*$")
_UNINDENTED_CODE = re.compile(r"(?:\} ?)?(?:if|else)\b.*\{$|return\b.*;$")
_NUMBER = re.compile(
    r"(\s*)(?:(?:depth|level|d)[ =:]*)?[\[(]?(?:(?:depth|level|d)[ =:]*)?(\d{1,6})(?:\.\d+)*(?:[\]).:|]+|(?=\s))", re.I
)


class IndentedLine(NamedTuple):
    number: int
    indent: int
    text: str


def iterate_indentations(lines: list[str]) -> Iterator[list[IndentedLine]]:
    """Yield the non-blank `lines` with their depths, once per indentation style, most common style first."""
    pairs = [_split_margin(line) for line in lines]
    if any(_UNINDENTED_CODE.match(line) and _UNINDENTED_CODE.match(next_line) for line, next_line in pairwise(lines)):
        yield _build_indented_lines(pairs, list(_iterate_brace_depths(lines)))
    yield _build_indented_lines(pairs, [len(margin) for margin, _ in pairs])
    yield _build_indented_lines(
        pairs, [len(_CONNECTOR.sub("", margin[-40:])) + len(margin[:-40]) for margin, _ in pairs]
    )
    margin_characters = set("".join(margin for margin, _ in pairs))
    # Below a last branch, the bars are left out.
    if margin_characters & set("|│") and not margin_characters & set("└╰`\\"):
        yield _build_indented_lines(pairs, [margin.count("|") + margin.count("│") for margin, _ in pairs])
    numbers = [_NUMBER.match(line[:2000]) for line in lines]
    if any(numbers):
        pairs = [_split_margin(n[1] + line[n.end() :] if n else line) for n, line in zip(numbers, lines, strict=True)]
        if any(section_depths := [len(re.findall(r"\.\d", number[0])) if number else 0 for number in numbers]):  # 1.2.1
            yield _build_indented_lines(pairs, section_depths)
        if len({len(margin) for number, (margin, _) in zip(numbers, pairs, strict=True) if number}) == 1:
            yield _build_indented_lines(pairs, [int(number[2]) if number else 0 for number in numbers])
        yield _build_indented_lines(pairs, [len(margin) for margin, _ in pairs])


def _split_margin(line: str) -> tuple[str, str]:
    line = line.replace("｜", "|")  # the full-width bar of Chinese input methods
    margin = next(_MARGIN.finditer(line))[0]
    text = line[len(margin) :].strip()
    if not text and re.search(r"\s[-+]$", margin[-2:]):  # a class named + or -
        margin, text = margin[:-1], margin[-1]
    return margin.expandtabs(), text


def _build_indented_lines(pairs: list[tuple[str, str]], indents: list[int]) -> list[IndentedLine]:
    return [IndentedLine(index + 1, indents[index], text) for index, (_, text) in enumerate(pairs) if text]


def _iterate_brace_depths(lines: list[str]) -> Iterator[int]:
    depth = 0
    for line in lines:
        yield depth - line.lstrip().startswith("}")
        depth += line.count("{") - line.count("}")

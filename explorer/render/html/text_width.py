"""Text width estimation and truncation."""

import math
import unicodedata
from os.path import commonprefix

from explorer.language import Text, to_display_text


class _WidthCache(dict[str, float]):
    """Width of each character in ems, estimated on first use."""

    def __missing__(self, character: str) -> float:
        if unicodedata.east_asian_width(character) in "WF":
            width = 1.03
        elif character in "iljtfr.,:;'|!()/- ":
            width = 0.35
        else:
            width = 0.9 if character in "mwMW@%" else 0.68 if character.isupper() else 0.56
        self[character] = width
        return width


_get_char_width = _WidthCache().__getitem__


def measure_text(text: Text) -> float:
    """Estimate the width of `text` in ems, rounding up: the server cannot measure the browser's fonts."""
    return sum(map(_get_char_width, str(text)))


def shorten_text(text: Text, max_ems: float = 15) -> str:
    """Truncate `text` to `max_ems` by removing its middle, as long names often differ only at the end."""
    text = to_display_text(text)
    if len(text) <= max_ems or (len(text) < 4 * max_ems and measure_text(text) <= max_ems):
        return text
    length = int(max_ems * 2)
    while measure_text(truncated := f"{text[: length - length // 3]}…{text[-(length // 3) :]}") > max_ems:
        length -= 1
    return truncated


def measure_shortened(text: str, max_ems: float = 15) -> float:
    width = measure_text(text) if len(text) < 4 * max_ems else math.inf
    return width if width <= max_ems else measure_text(shorten_text(text, max_ems))


def shorten_distinctly(texts: list[str], max_ems: float) -> list[str]:
    """Shorten `texts`, dropping the common prefix of any that would otherwise become identical."""
    short_texts = [shorten_text(text, max_ems) for text in texts]

    def shorten(text: str, short_text: str) -> str:
        colliding = [other for other, other_short in zip(texts, short_texts, strict=True) if other_short == short_text]
        return short_text if len(colliding) == 1 else shorten_text("…" + text[len(commonprefix(colliding)) :], max_ems)  # noqa: RUF071

    return [shorten(*pair) for pair in zip(texts, short_texts, strict=True)]

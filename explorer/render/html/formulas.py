"""LaTeX formulas as MathML, which browsers typeset natively."""

import re
from collections.abc import Iterable
from functools import lru_cache
from html import unescape
from itertools import count
from xml.etree.ElementTree import tostring

from latex2mathml.converter import convert_to_element

from explorer.explain.arithmetic import Formula
from explorer.language import get_language
from explorer.render.html.escape import Html
from explorer.render.html.markup import build_tag

_NUMBER = re.compile(r"(?<![\w^.])\d+(?:\.\d+)?")
_COMMA_NUMBER = re.compile(r"(?<![\w^.])\d+(?:(?:\.|\{,\})\d+)*")  # MathML adds a space after a separate comma
_BREAK_OPERATORS = {"=", "+", "−"}
_PLACEHOLDER = re.compile(r"7777(\d{4})")  # a number, so that it is converted as one; the group is an index


@lru_cache(maxsize=1024)
def convert_latex(latex: str) -> str:
    """Convert `latex` to MathML segments that each start at an operator, since MathML does not wrap lines."""
    segments, depth = [""], 0
    for element in convert_to_element(latex, display="block")[0]:
        operator = unescape(element.text or "") if element.tag == "mo" else ""
        depth += (operator == "(") - (operator == ")")
        if operator in _BREAK_OPERATORS and not depth and not segments[-1].endswith("</mo>"):
            segments.append("<mrow></mrow>")  # keeps the spacing of a binary operator
        segments[-1] += tostring(element, "unicode").replace("&amp;#", "&#")
    return "".join(f'<math displaystyle="true">{segment}</math>' for segment in segments if segment)


def render_mathml(latex: str) -> Html:
    """Conversion is slow and most formulas differ only in their numbers, so substitute those into a cached template."""
    pattern = _COMMA_NUMBER if get_language().has_decimal_comma else _NUMBER
    numbers, indices = pattern.findall(latex), count()
    template = convert_latex(pattern.sub(lambda _: f"7777{next(indices):04}", latex))
    return Html(_PLACEHOLDER.sub(lambda match: numbers[int(match[1])].replace("{,}", ","), template))


def render_formulas(formulas: Iterable[Formula]) -> Html:
    entries = ((build_tag("dt", item.caption), build_tag("dd", render_mathml(item.latex))) for item in formulas)
    return build_tag("dl.formulas", entries)

"""Escaping of user text for HTML, DOT, plotly and Markdown."""

import html
import re
import string

from explorer.language import Text, to_display_text

_CONTROL_RANGES = "\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufffe\uffff"
_CONTROLS = re.compile(f"[{_CONTROL_RANGES}]")
_has_special = re.compile(f"[&<>\"'{_CONTROL_RANGES}]").search
_PUNCTUATION = re.compile(f"[{re.escape(string.punctuation)}]")
_AUTOFORMAT_POSITIONS = re.compile(r"(?i)(?<=[:@])(?=\S)|(?<=www)(?=\.)|(?<!\S)(?=[-<>=~]{2,3}(?!\S))")


class Html(str):
    """Markup that needs no further escaping."""

    __slots__ = ()


def escape_html(text: str) -> str:
    """Escape `text` for an element or attribute. Most text needs no change, which one regex search detects."""
    return html.escape(_CONTROLS.sub(" ", text)) if _has_special(text) else text


def to_html(text: Text) -> Html:
    return text if isinstance(text, Html) else Html(escape_html(to_display_text(text)))


def escape_dot(text: Text) -> str:
    """Escape `text` for an HTML-like label, where backslashes are special and empty text is invalid."""
    return to_html(text).replace("\\", "\\\\") or " "


def escape_plotly(text: Text) -> str:
    return html.escape(_CONTROLS.sub(" ", to_display_text(text)), quote=False).replace("%{", "%&#123;")


def escape_markdown(text: Text) -> str:
    """Streamlit turns even escaped text into links, emoji and arrows, so a word joiner breaks up those patterns."""
    cleaned = _AUTOFORMAT_POSITIONS.sub("\N{WORD JOINER}", _CONTROLS.sub(" ", to_display_text(text)).strip())
    return _PUNCTUATION.sub(r"\\\g<0>", cleaned)

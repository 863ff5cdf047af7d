"""Detection of characters that no installed font has. Graphviz gives no warning about them."""

import re
import zlib
from functools import lru_cache
from textwrap import wrap

import graphviz

from explorer.render.tree.graphviz_runner import run_graphviz

FONT = "Arial"
_STREAM = re.compile(rb"stream\r?\n(.*?)endstream", re.DOTALL)
_OUTLINED_RECTANGLE = re.compile(rb"\sre\s+S\s")


@lru_cache(maxsize=64)
def _has_missing_glyph(characters: str) -> bool:
    """Render only `characters`, so that any rectangle in the PDF is the fallback for a missing glyph."""
    graph = graphviz.Digraph()
    graph.node("text", r"\n".join(wrap(characters, 60)), shape="plain", fontname=FONT)
    page = _STREAM.search(run_graphviz(graph.source, "pdf"))
    try:
        return bool(page and _OUTLINED_RECTANGLE.search(zlib.decompress(page[1])))
    except zlib.error:  # this Graphviz encodes PDF streams differently, so assume that the glyphs exist
        return False


def can_draw(text: str) -> bool:
    characters = sorted(character for character in set(text) if character.isprintable() and not character.isascii())
    return not characters or not _has_missing_glyph("".join(characters))

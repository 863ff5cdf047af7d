"""The shell of a self-contained HTML document: its head and the app's theme colours."""

import tomllib
from functools import cache
from pathlib import Path

from explorer.language import Text, get_language
from explorer.render import player
from explorer.render.html.escape import Html
from explorer.render.html.markup import build_tag

_SECURITY_POLICY = "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data: blob:"
_GENERATOR_TAG = '<meta name="generator" content="C4.5 Explorer">'
_CSS_NAME_BY_THEME_KEY = {"primaryColor": "primary", "backgroundColor": "background", "textColor": "text"}


def read_page_asset(name: str) -> str:
    return Path(__file__).with_name(name).read_text("utf-8")


@cache
def _build_style_sheet() -> str:
    themes = tomllib.loads((Path(__file__).parents[2] / ".streamlit" / "config.toml").read_text("utf-8"))["theme"]
    light, dark = (
        "".join(f"--st-{name}-color:{themes[mode][key]};" for key, name in _CSS_NAME_BY_THEME_KEY.items())
        for mode in ("light", "dark")
    )
    colours = f":root{{{light}}}@media (prefers-color-scheme: dark){{:root{{{dark}}}}}"
    return "".join([colours, *map(player.read_static_file, player.STYLE_SHEETS), read_page_asset("page.css")])


def has_generator_tag(content: bytes) -> bool:
    return _GENERATOR_TAG.encode() in content[:400]


def render_document(title: Text, body: Html) -> str:
    head = (
        '<meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">'
        f'{_GENERATOR_TAG}<meta http-equiv="Content-Security-Policy" content="{_SECURITY_POLICY}">'
        f'<link rel="icon" href="data:,">{build_tag("title", title)}<style>{_build_style_sheet()}</style>'
    )
    return f'<!doctype html>\n<html lang="{get_language().code}"><head>{head}</head><body>{body}</body></html>\n'

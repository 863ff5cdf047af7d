"""The app's URL as a QR code, for students to scan in class."""

from functools import cache

import segno

from explorer.language import tr
from explorer.render.html.escape import Html
from explorer.render.html.markup import build_tag


@cache
def _render_qr_code(url: str) -> Html:
    return Html(segno.make_qr(url, error="m").svg_inline(dark="#000", light="#fff", omitsize=True, border=3))


def render_qr_button(url: str) -> Html:
    """Render a small button that opens a full-screen QR code of `url`."""
    label = tr("Show the address of this room")
    code, name = _render_qr_code(url), "c45-qr-code"
    opener = build_tag("button.qr-code-opener", code, popovertarget=name, data_key="q", aria_label=label, title=label)
    popover = build_tag("div.qr-code", code, build_tag("p", url.removeprefix("http://")), id=name, popover="")
    return build_tag("div", opener, popover)

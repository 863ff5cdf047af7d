"""Buttons that save the displayed tree, panel or chart as an image, handled by picture_export.js."""

from collections.abc import Iterator

from explorer.language import Sentence, Text, lazy, tr
from explorer.render.html.escape import Html
from explorer.render.html.markup import Content, build_tag

_GRID_STYLE = "display:grid;grid-template-columns:1fr auto auto;gap:.5em;align-items:center"
_BUTTON_STYLE = "padding:.5em .9em"
# Matches the Streamlit buttons beside it.
_WIDE_BUTTON_STYLE = (
    "display:block;width:100%;min-height:2.5rem;font-size:.875rem;border-radius:.5rem;"
    "background:color-mix(in srgb,#fff 2.5%,var(--background));--line:color-mix(in srgb,var(--text) 20%,transparent)"
)


def render_image_buttons(stem: str = "") -> Html:
    """`stem` is the prefix of the file names."""

    def render_buttons(target: str, label: Sentence) -> Iterator[Html]:
        for format, name in (("svg", tr("SVG")), ("png", tr("PNG"))):
            attributes: dict[str, Text] = {"data_picture": f"{target}:{format}", "aria_label": label.fill(format=name)}
            yield build_tag("button", name, type="button", **attributes, style=_BUTTON_STYLE)

    return build_tag(
        "div.slides",
        build_tag("span", tr("Tree")),
        render_buttons("tree", lazy("This step's tree as {format}")),
        build_tag("span", tr("Panel")),
        render_buttons("panel", lazy("This step's panel as {format}")),
        data_stem=stem,
        style=_GRID_STYLE,
    )


def render_chart_button(label: Text, selector: str, file_name: str) -> Html:
    """Save the card or plotly chart at the CSS `selector` on white. `file_name` ends in .png or .svg."""
    return build_tag("button", label, type="button", data_chart=selector, data_file=file_name, style=_WIDE_BUTTON_STYLE)


def render_picture_caption(*content: Content) -> Html:
    """A card's legend that only its picture shows, in place of its notes."""
    return build_tag("div.legend.picture-caption", *content, style="display:none")

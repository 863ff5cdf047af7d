"""Any step's tree and panel can be saved as a picture that other programs show."""

import io
from xml.etree import ElementTree

import pytest
from PIL import Image

from explorer.render import player
from explorer.render.html.image_buttons import render_image_buttons

pytestmark = pytest.mark.slow

BASIC_SVG_TAGS = {"svg", "title", "g", "rect", "circle", "line", "path", "polyline", "polygon", "text"}


def download_checked_svg(app, part):
    """Also asserts that the SVG has only basic elements, and that all its text is inside the view box."""
    source = app.download_file(f"This step's {part} as SVG").decode()
    svg = ElementTree.fromstring(source)
    assert {element.tag.split("}")[1] for element in svg.iter()} <= BASIC_SVG_TAGS
    assert not any(word in source for word in ("var(", "color(", "color-mix", " style=", "NaN"))
    _, _, width, height = map(float, svg.get("viewBox").split())
    for text in svg.iterfind(".//{*}text"):
        assert text.get("transform") or (0 <= float(text.get("x")) < width and 0 < float(text.get("y")) < height)
    return svg


def extract_svg_texts(svg):
    return [text.text for text in svg.iterfind(".//{*}text")]


@pytest.mark.parametrize("link", ["?table=golf-missing&step=1&panel=arithmetic", "prune?table=labor&step=1"])
def test_the_tree_and_the_panel_as_svg_and_png(open_app, link):
    app = open_app(link, size=(1024, 768))
    app.open_more_formats()
    initial_html = app.page.locator(".stage").inner_html()
    for part, card in (("tree", ".tree-card"), ("panel", ".stage .card:not(.tree-card)")):
        svg, card_locator = download_checked_svg(app, part), app.page.locator(card).first
        expected_texts = card_locator.locator("h2, .node text, mn, th").all_text_contents()
        assert len(expected_texts) > 2
        assert all("".join(text.split()) in "".join("".join(extract_svg_texts(svg)).split()) for text in expected_texts)
        png = Image.open(io.BytesIO(app.download_file(f"This step's {part} as PNG")))
        assert png.width >= 2 * int(svg.get("width")) and len(png.getcolors(2**24)) > 20
    assert app.page.locator(".stage").inner_html() == initial_html


def test_zoom_does_not_change_the_svg(open_app):
    app = open_app("?table=iris&step=3")
    app.open_more_formats()
    unzoomed_svg = download_checked_svg(app, "tree")
    app.press_keys("Escape")
    app.page.get_by_label("Zoom in").click()
    app.open_more_formats()
    assert ElementTree.tostring(download_checked_svg(app, "tree")) == ElementTree.tostring(unzoomed_svg)


def test_a_tooltip_is_not_drawn(open_app):
    app = open_app("?table=iris&step=3&panel=cut")
    app.open_more_formats()
    assert [text for text in extract_svg_texts(download_checked_svg(app, "panel")) if "versicolor" in text] == [
        "Iris-versicolor"
    ]


def test_special_characters_stay_text(open_app):
    app, labels = open_app(), ["<b>x</b>", "R&D &amp;", "清晰", "it's]]>"]
    rows = "".join(f"{label},{label}\n" * 3 for label in labels)
    app.upload_and_use_table("odd.csv", f"<i>a&b,class\n{rows}".encode())
    app.go_to_page("Grow")
    app.press_keys("End")
    app.open_more_formats()
    assert {*labels, "<i>a&b"} <= set(extract_svg_texts(download_checked_svg(app, "tree")))
    app.press_keys("Escape", "Home", "ArrowRight")
    app.open_more_formats()
    assert {*labels, "<i>a&b"} <= set(extract_svg_texts(download_checked_svg(app, "panel")))


def test_slide_export_needs_neither_streamlit_nor_another_script(open_app, browser):
    stage = open_app("?table=iris&step=1").page.locator(".stage").evaluate("stage => stage.outerHTML")
    style, script = (
        "".join(map(player.read_static_file, player.STYLE_SHEETS)),
        f"<script>{player.read_static_file('picture_export.js')}</script>",
    )
    with browser.new_context(offline=True) as context:
        page = context.new_page()
        page.set_content(
            f'<style>{style}</style><div class="c45">{render_image_buttons("iris")}{stage}</div>{script * 2}'
        )
        with page.expect_download() as download_info:
            page.get_by_label("This step's tree as SVG").click()
        assert download_info.value.suggested_filename == "iris-tree.svg"
        assert "50" in " ".join(extract_svg_texts(ElementTree.parse(download_info.value.path())))

"""Evaluate's charts download as pictures on white, also from the dark theme."""

from io import BytesIO
from xml.etree import ElementTree

import pytest
from PIL import Image

pytestmark = pytest.mark.slow


def download_picture_texts(app, title):
    """Return the SVG's texts. Also asserts that the PNG is large, white at its edge, and has dark text."""
    app.open_download_menu()
    png = Image.open(BytesIO(app.download_file(f"{title} (PNG)")))
    assert max(png.size) >= 1920
    assert png.getpixel((1, 1)) == (255, 255, 255, 255)
    assert (0x1D, 0x23, 0x30, 255) in {colour for _, colour in png.getcolors(2**24)}
    app.page.get_by_text("More formats").click()
    with app.page.expect_download() as download:
        app.page.get_by_role("button", name=f"{title} (SVG)").press("Enter")  # a click could miss while it slides in
    app.press_keys("Escape")
    return {"".join(text.itertext()) for text in ElementTree.parse(download.value.path()).iterfind(".//{*}text")}


def test_charts_and_tables_download_with_the_users_text(open_app):
    app, labels = open_app(is_dark=True), ["<b>x</b>", "R&D &amp;", "清晰"]
    rows = "".join(f"{10 * index + row}.5,{row}.5,{label}\n" for index, label in enumerate(labels) for row in range(4))
    app.upload_and_use_table("odd.csv", f"<i>a&b,密度,class\n{rows}".encode())
    app.go_to_page("Evaluate")
    expected_texts = {"True positive rate (<b>x</b>)", "False positive rate", "guessing"}
    assert download_picture_texts(app, "ROC curve") >= expected_texts
    assert app.download_from_menu("Confusion matrix (CSV)").decode("utf-8-sig").startswith("actual,predicted(<b>x</b>)")
    app.press_keys("Escape")

    app.select_tab("Decision regions")
    app.page.wait_for_selector(".js-plotly-plot .legend")
    assert download_picture_texts(app, "Decision regions") >= {"<i>a&b", "密度", *labels}

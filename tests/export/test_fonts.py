"""PNG and PDF exports are rejected if a glyph is missing. No test here needs a Chinese font."""

import os
import subprocess
import sys

import pytest

from explorer.engine.learn import learn_model
from explorer.errors import InputError
from explorer.export.formats import export_tree
from explorer.paths import ROOT
from explorer.render.tree import fonts
from explorer.state.view import View
from tests.support.tables import TEXTBOOK, build_dataset
from tests.ui.test_pages import AppDriver

UNSUPPORTED_CHARACTERS = "\N{EGYPTIAN HIEROGLYPH A001}\N{TANGUT COMPONENT-001}\U0002ebe0"


def learn_model_with_label(label):
    return learn_model(build_dataset([label, "other"], a=["x", "y"]), TEXTBOOK)


def test_letters_that_a_font_has_are_drawn():
    assert export_tree(learn_model_with_label("größer ≤ α"), "png").startswith(b"\x89PNG")


@pytest.mark.parametrize("format", ["png", "pdf"])
def test_letters_that_no_font_has_are_rejected(format):
    with pytest.raises(InputError, match="Choose SVG"):
        export_tree(learn_model_with_label(UNSUPPORTED_CHARACTERS), format)
    assert UNSUPPORTED_CHARACTERS in export_tree(learn_model_with_label(UNSUPPORTED_CHARACTERS), "svg").decode()


@pytest.mark.skipif(sys.platform != "linux", reason="fontconfig chooses the fonts only on Linux")
def test_the_command_line_without_a_chinese_font(tmp_path):
    config, picture_path = tmp_path / "fonts.conf", tmp_path / "tree.png"
    latin_font_elements = "<dir>/usr/share/fonts/truetype/dejavu</dir><dir>/usr/share/fonts/truetype/liberation</dir>"
    config.write_text(f"<fontconfig>{latin_font_elements}<cachedir>{tmp_path}</cachedir></fontconfig>")
    command = [sys.executable, "-m", "explorer", "tree", "watermelon-2.0", "--output", picture_path]
    environment = os.environ | {"FONTCONFIG_FILE": str(config)}
    result = subprocess.run(command, cwd=ROOT, env=environment, capture_output=True, text=True, check=False)
    assert result.returncode and "Choose SVG" in result.stderr and not picture_path.exists()


@pytest.mark.parametrize("has_font", [True, False])
def test_the_download_menu(monkeypatch, has_font):
    monkeypatch.setattr(fonts, "_has_missing_glyph", lambda _: not has_font)
    app = AppDriver(View("watermelon-2.0"))
    app.app_test.session_state["download"] = True
    assert ("Choose SVG" in app.open_page("grow")) != has_font
    labels = {button.proto.label for button in app.app_test.get("download_button")}
    assert "SVG picture" in labels
    assert ("PNG picture" in labels) == ("PDF picture" in labels) == has_font

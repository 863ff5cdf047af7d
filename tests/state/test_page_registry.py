from pkgutil import resolve_name

import pytest

from explorer.paths import ROOT
from explorer.state.pages import PAGES
from explorer.state.query_parameters import build_link_parameters, parse_link_parameters


def test_every_page_script_is_registered():
    assert {path.stem for path in (ROOT / "pages").glob("*.py")} == PAGES.keys()


@pytest.mark.parametrize("page", [page for page in PAGES.values() if page.step_key], ids=lambda page: page.key)
def test_the_step_parameter_is_the_step_of_the_page(page):
    view, ignored = parse_link_parameters({"step": "7"}, page.key)
    assert (page.get_step(view), ignored) == (7, [])
    assert build_link_parameters(view, page.key)["step"] == "7"


def test_every_recorder_can_be_imported():
    assert all(callable(resolve_name(page.recorder)) for page in PAGES.values() if page.recorder)

"""Handouts fit A4, and their table of data loses no column."""

import pytest

from explorer.data.prepare import prepare_table
from explorer.engine.learn import learn_model
from explorer.engine.settings import PRESETS
from explorer.export.handout import render_handout
from explorer.state.named_tables import load_source

A4_CONTENT_WIDTH = round((210 - 2 * 16) / 25.4 * 96)
FIND_OVERFLOW_SCRIPT = """() => [...document.querySelectorAll("td, th, math, p, pre span, svg.tree")]
  .filter((part) => {
    const { left, width } = part.getBoundingClientRect();
    return left + Math.max(part.scrollWidth, width) > innerWidth + 1;
  })
  .map((part) => part.textContent.slice(0, 60))"""


@pytest.mark.parametrize("table", ["labor", "soybean", "credit-g", "watermelon-2.0a"])
@pytest.mark.slow
def test_solution_and_worksheet_fit_a4_with_every_column(table, browser):
    data = prepare_table(load_source(table).table).dataset
    model = learn_model(data, PRESETS["c45"])
    page = browser.new_page(viewport={"width": A4_CONTENT_WIDTH, "height": 1000})
    page.emulate_media(media="print")
    for is_worksheet in (False, True):
        page.set_content(render_handout(model, table, is_worksheet))
        assert page.evaluate(FIND_OVERFLOW_SCRIPT) == []
    headers = page.locator(".part thead").evaluate_all(
        "heads => heads.map((head) => [...head.rows[0].cells].map((cell) => cell.textContent))"
    )
    names = [attribute.name for attribute in data.attributes]
    assert [name for header in headers for name in header[1:-1]] == names
    assert {header[-1] for header in headers} == {data.class_name}
    assert page.locator(".blank").first.locator("td:first-child").all_text_contents() == names
    page.close()

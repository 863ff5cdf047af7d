"""No essential content is clipped, on any page or distinct lesson screen, from a phone to a projector."""

import re
from collections import defaultdict
from urllib.parse import parse_qsl

import pytest
from playwright.sync_api import expect

from explorer.engine.prune.methods import METHODS
from explorer.language import ENGLISH, LANGUAGES, use_language
from explorer.lessons.catalogue import load_lessons

PHONE, PROJECTOR, LAPTOP, MONITOR = (390, 844), (1024, 768), (1366, 768), (1920, 1080)
PAGE_LINKS = [
    "",
    "?table=soybean&step=64",
    "?table=labor&panel=cut&attribute=working-hours",
    "?table=credit-g&attribute=telephone&quiz=0",
    "?table=iris&quiz=1",
    "prune?table=credit-g",
    "prune?table=labor&step=2",
    "prune?table=labor&holdout=1&compare-methods=1",
    "rules?table=labor&step=1",
    "rules?table=labor&step=999",
    "rules?table=credit-g&simplified=1",
    "predict?table=labor&case={}",
    "evaluate?table=iris",
    "evaluate?table=soybean",
    "evaluate?table=iris&evaluation=experiments&experiment=learning-curve&repeats=2",
    "evaluate?table=labor&evaluation=compare&versus=branch",
    "check?table=golf",
    "lessons",
    "check?checking=program",
    "data?table=labor&editing=columns",
]
# The link parameters that select which step, panel or tab a page shows.
SCREEN_PARAMETERS = ("step", "panel", "quiz", "criteria", "evaluation", "editing")
LAYOUT_AUDIT_SCRIPT = """async () => {
  for (let frames = 0; frames < 3; frames++) await new Promise(requestAnimationFrame);
  const faults = [];
  const shown = (selector) => [...document.querySelectorAll(selector)].filter((part) => part.checkVisibility());
  const say = (what, part) => faults.push(`${what}: ${part.textContent.slice(0, 50)}`);
  const isCutOff = (part, down) => {
    const box = part.getBoundingClientRect();
    for (let outer = part.parentElement; outer && !outer.matches("[data-testid=stMain]"); outer = outer.parentElement) {
      const edge = outer.getBoundingClientRect();
      if (getComputedStyle(outer).overflow === "visible") continue;
      if (box.right > edge.right + 2 || box.left < edge.left - 2) return true;
      if (down && (box.bottom > edge.bottom + 2 || box.top < edge.top - 2)) return true;
    }
    return box.right > innerWidth + 1 || (down && innerWidth > 900 && box.bottom > innerHeight + 1);
  };
  for (const page of shown("html, [data-testid=stMain]")) {
    if (page.scrollWidth > page.clientWidth + 1) faults.push("sideways scroll");
  }
  for (const text of shown(".sentence, .lesson p, .step-controls output")) {
    const overflows = text.scrollHeight > text.clientHeight + 2 || text.scrollWidth > text.clientWidth + 1;
    if (overflows || isCutOff(text, true)) say("clipped", text);
  }
  for (const text of shown(".lesson p")) if (text.clientWidth < 250) say("squeezed", text);
  const ruler = document.createElement("canvas").getContext("2d");
  const bars = ":is(.st-key-method-bar, .st-key-plan, .st-key-experiment-form, .st-key-alternative-bar)";
  for (const input of shown(`${bars} input:is([type=number], [role=combobox])`)) {
    const style = getComputedStyle(input), text = input.value || input.placeholder;
    const width = input.clientWidth - parseFloat(style.paddingLeft) - parseFloat(style.paddingRight);
    ruler.font = `${style.fontSize} ${style.fontFamily}`;
    if (ruler.measureText(text).width > width + 1 || isCutOff(input, false)) faults.push(`value clipped: ${text}`);
  }
  for (const table of shown(".card table:not(.rows, :has(.cell))")) { // those two list data, and may scroll
    const last = [...table.rows[0].cells].at(-1);
    if (!last.checkVisibility() || isCutOff(last, false)) say("last column hidden", table);
  }
  for (const score of shown(".scores tr:first-child .scored")) {
    if (isCutOff(score, false)) say("deciding column hidden", score);
  }
  for (const row of shown(".panel.on .scores tr.selected")) if (isCutOff(row.cells[0], true)) say("row hidden", row);
  for (const cell of shown(".wrapped :is(td, th)")) {
    const texts = document.createTreeWalker(cell, NodeFilter.SHOW_TEXT), range = new Range();
    while (texts.nextNode()) {
      for (const word of texts.currentNode.data.matchAll(/\\b[a-z]{2,8}\\b/g)) {
        range.setStart(texts.currentNode, word.index);
        range.setEnd(texts.currentNode, word.index + word[0].length);
        if (range.getClientRects().length > 1) say("short word broken", cell);
      }
    }
  }
  return faults;
}"""


def find_layout_faults(app, label, sizes):
    faults = []
    for width, height in sizes:
        app.page.set_viewport_size({"width": width, "height": height})
        faults += [f"{label} at {width}: {fault}" for fault in app.page.evaluate(LAYOUT_AUDIT_SCRIPT)]
    return faults


SIZES_BY_MODE = {
    "": (PHONE, LAPTOP, MONITOR),
    "present=1": (PROJECTOR, MONITOR),
    "language=zh": (PHONE, PROJECTOR, LAPTOP, MONITOR),
    "language=id": (PHONE, PROJECTOR, LAPTOP, MONITOR),
}


def add_mode_parameter(link, mode):
    return link + ("&" if "?" in link else "?") + mode if mode else link


def test_the_audit_detects_clipped_content(open_app):
    app = open_app()
    assert find_layout_faults(app, "Grow", [PHONE, LAPTOP]) == []
    app.page.add_style_tag(
        content=".sentence { max-height: 1em; min-height: 0 !important } .scores { min-width: 200vw }"
    )
    assert {fault.split(": ")[1] for fault in find_layout_faults(app, "Grow", [PHONE])} >= {
        "clipped",
        "last column hidden",
    }
    app.open_link("prune?table=loan-default&prune=ccp&alpha=0.05&present=1")
    assert find_layout_faults(app, "Prune", [MONITOR]) == []
    app.page.add_style_tag(content=".st-key-method, .st-key-prune-alpha { max-width: 220px !important }")
    assert find_layout_faults(app, "Prune", [MONITOR]) == [
        "Prune at 1920: value clipped: Cost-complexity (CCP)",
        "Prune at 1920: value clipped: 0.05",
    ]


@pytest.mark.slow
@pytest.mark.parametrize("mode", SIZES_BY_MODE)
def test_every_page_has_no_layout_faults(mode, open_app):
    app, faults = open_app(""), []
    for link in PAGE_LINKS:
        app.open_link(add_mode_parameter(link, mode))
        faults += find_layout_faults(app, link, SIZES_BY_MODE[mode])
    assert not faults, "\n".join(faults)


@pytest.mark.slow
@pytest.mark.parametrize("mode", ["", "present=1", "language=zh", "language=zh&present=1", "language=id"])
def test_every_pruning_method_has_no_layout_faults(mode, open_app):
    app, faults = open_app(""), []
    sizes = (PHONE, PROJECTOR, LAPTOP, MONITOR)
    for method in METHODS:
        app.open_link(add_mode_parameter(f"prune?table=loan-default&prune={method}&holdout=1&alpha=0.00434783", mode))
        faults += find_layout_faults(app, method, sizes)
    assert not faults, "\n".join(faults)


def select_lesson_steps(language):
    """Return (lesson key, step number) for each distinct screen: its step with the longest text in `language`."""
    steps_by_screen = defaultdict(list)
    for key, lesson in load_lessons().items():
        for number, step in enumerate(lesson.steps, 1):
            parameters = dict(parse_qsl(step.link))
            screen = (step.page, *map(parameters.get, SCREEN_PARAMETERS))
            with use_language(language):
                steps_by_screen[screen].append((len(step.filled_text), key, number))
    return [max(steps)[1:] for steps in steps_by_screen.values()]


@pytest.mark.slow
@pytest.mark.parametrize("mode", SIZES_BY_MODE)
def test_each_distinct_lesson_screen_has_no_layout_faults(mode, open_app):
    app, faults = open_app(""), []
    for key, number in select_lesson_steps(LANGUAGES.get(mode.removeprefix("language="), ENGLISH)):
        app.open_link(add_mode_parameter(f"?lesson={key}&stop={number}", mode))
        step_count = len(load_lessons()[key].steps)
        expect(app.page.locator(".lesson b")).to_contain_text(re.compile(rf"\b{number}\D+{step_count}\D*$"))
        faults += find_layout_faults(app, f"{key} {number}", SIZES_BY_MODE[mode])
    assert not faults, "\n".join(faults)


@pytest.mark.slow
@pytest.mark.parametrize("table", ["diabetes", "iris", "soybean"])
def test_per_class_metrics_have_no_layout_faults(table, open_app):
    app = open_app(f"evaluate?table={table}")
    expect(app.page.get_by_role("columnheader", name="Recall")).to_be_in_viewport()
    assert find_layout_faults(app, table, [PHONE, PROJECTOR, LAPTOP, MONITOR]) == []

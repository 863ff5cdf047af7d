"""A static page, opened from disk with the network off, shows what the app shows."""

import pickle
import re
from contextlib import contextmanager
from urllib.parse import urldefrag

import pytest
from playwright.sync_api import expect
from sklearn.datasets import load_iris

from explorer import C45Classifier
from explorer.cli import main
from explorer.engine.progress import Progress
from explorer.export.static_page.site import generate_site_files
from explorer.lessons.catalogue import load_books, load_lessons
from explorer.paths import ROOT
from tests.browser.test_layout import LAYOUT_AUDIT_SCRIPT
from tests.export.test_special_labels import LABELS

pytestmark = pytest.mark.slow

PHONE, DESKTOP = (390, 844), (1366, 768)
# The text of a screen, without the buttons that need the engine.
SCREEN_TEXT_SCRIPT = """() => {
  const parts = document.querySelectorAll(".path, .sentence, .stage, .formulas, .step-controls output");
  return [...parts].map((part) => {
    const copy = part.cloneNode(true);
    for (const row of copy.querySelectorAll("tr.excluded:has(button)")) row.remove();
    return copy.textContent;
  });
}"""


@pytest.fixture
def open_offline(browser):
    @contextmanager
    def open_file(path, fragment="", size=DESKTOP):
        with browser.new_context(offline=True, viewport=dict(zip(("width", "height"), size, strict=True))) as context:
            page, errors = context.new_page(), []
            page.on("pageerror", lambda error: errors.append(error.stack))
            page.on(
                "request",
                lambda request: request.url.startswith(("file:", "data:", "blob:")) or errors.append(request.url),
            )
            page.on("console", lambda message: message.type == "error" and errors.append(message.text))
            page.goto(f"{path.as_uri()}#{fragment}")
            yield page
            assert not errors

    return open_file


@pytest.fixture
def export_page(tmp_path):
    def run_share(*arguments):
        assert main(["share", *map(str, arguments), "--output", str(tmp_path / "page.html")]) == 0
        return tmp_path / "page.html"

    return run_share


def wait_for_stage(page):
    page.wait_for_selector("#screen .stage")
    return page


@pytest.mark.parametrize("table", ["weather", "watermelon-2.0a"])
def test_every_step_reads_as_in_the_app(table, export_page, open_offline, open_app):
    path, expected = export_page(table, "--prune", "ebp"), {}
    for name in ("grow", "prune"):
        app = open_app(f"{name * (name == 'prune')}?table={table}&prune=ebp&step=0")
        expected[name] = [app.page.evaluate(SCREEN_TEXT_SCRIPT)]
        while app.page.locator("[data-go=next]").is_enabled():
            app.press_keys("ArrowRight")
            expected[name].append(app.page.evaluate(SCREEN_TEXT_SCRIPT))
    assert path.stat().st_size < 1_000_000 and len(expected["grow"]) > 10 and len(expected["prune"]) > 4
    for size in (PHONE, DESKTOP):
        with open_offline(path, size=size) as page:
            for name, screens in expected.items():
                wait_for_stage(page).locator(f"button[data-page={name}]").click()
                for step, screen in enumerate(screens):
                    assert page.evaluate(SCREEN_TEXT_SCRIPT) == screen, (name, step)
                    assert page.evaluate(LAYOUT_AUDIT_SCRIPT) == [], (name, step)
                    page.keyboard.press("ArrowRight")


def test_every_control_works_and_the_url_keeps_the_state(export_page, open_offline):
    with open_offline(export_page("weather")) as page:
        sentence, panel = wait_for_stage(page).locator(".sentence"), page.locator(".panel.on")
        page.get_by_role("button", name="Start").click()
        expect(page.locator(".tree .case-marker.fractional")).to_have_count(3)
        panel.get_by_text("humidity").click()
        page.keyboard.press("2")
        expect(panel).to_contain_text("82.5 is the best")
        page.keyboard.press("]")
        expect(panel).to_contain_text("87.5 is not the best")
        panel.locator(".target").first.click()
        page.reload()
        expect(panel).to_contain_text("67.5 is not the best")
        page.locator(".tree .node").nth(1).click()
        expect(page.locator(".path")).to_have_text("outlook = sunny")
        page.get_by_role("button", name="Play").click()
        expect(page.locator("output")).to_contain_text("Step 4")

        page.get_by_role("button", name="Download").click()
        with page.expect_download() as download_info:
            page.get_by_role("button", name="This step's tree as PNG").click()
        assert download_info.value.path().read_bytes().startswith(b"\x89PNG")
        page.keyboard.press("Escape")

        page.locator("button[data-page=prune]").click()
        expect(sentence).to_contain_text("Pruning is off")
        expect(page.locator("table.methods")).to_have_count(0)
        page.get_by_role("button", name="Compare methods").click()
        page.get_by_role("switch", name="Prune", exact=True).click()
        page.reload()
        expect(sentence).to_contain_text("from 7 leaves to 5")
        expect(page.locator(".methods .winner")).to_contain_text("Error-based")
        assert not page.get_by_role("button", name=re.compile("Hold out|Force|Make it a leaf")).count()


def test_the_app_exports_an_uploaded_table_without_its_rows_by_default(open_app, open_offline, tmp_path):
    app = open_app()
    app.upload_and_use_table("mine.csv", b"pay,left\n11,no\n13,no\n17,no\n23,yes\n29,yes\n31,yes\n")
    app.go_to_page("Grow")
    app.open_more_formats()
    for rows in (0, 6):
        (path := tmp_path / f"{rows}.html").write_bytes(app.download_file("Interactive page"))
        with open_offline(path) as page:
            expect(wait_for_stage(page).locator("tr[data-row]")).to_have_count(rows)
        app.click_target(app.page.get_by_text("Put my rows in that page"))


def test_the_quiz_grades_answers_and_shows_the_score(export_page, open_offline):
    with open_offline(export_page("loan"), "step=1&quiz=1") as page:
        for answer in ("年龄", "有工作", "None: a leaf", "None: a leaf", "None: a leaf"):
            assert "Split on" not in wait_for_stage(page).locator(".sentence").inner_text()
            page.locator(".choices").get_by_role("button", name=answer).click()
            expect(page.locator("span.grade")).to_contain_text("Not 年龄" if answer == "年龄" else "Right")
            page.keyboard.press("ArrowRight")
        expect(page.locator(".context")).to_contain_text("4 of 5 questions")
        for _ in range(2):
            page.locator("label.switch", has_text="Quiz").click()
        page.locator(".choices").get_by_role("button", name="None: a leaf").click()
        expect(page.locator(".context")).to_contain_text("1 of 5 questions")


def test_rules_has_its_toggle_steps_and_quiz(export_page, open_offline):
    with open_offline(export_page("golf")) as page:
        wait_for_stage(page).get_by_role("button", name="Rules").click()
        sentence = page.locator(".sentence")
        expect(sentence).to_contain_text("5 paths from the root")
        page.locator("[data-switch=simplified]").check(force=True)
        expect(sentence).to_contain_text("into 4 rules")
        page.locator("[data-switch=quiz]").check(force=True)
        page.get_by_role("button", name="outlook = sunny").click()
        expect(page.locator(".grade.right")).to_be_visible()
        expect(sentence).to_contain_text("from 50.0% to 45.4%")
        page.locator("[data-pick='step:9']").click()
        for _ in range(3):  # reveal this step's answer, and pass the last class, which has no question
            page.keyboard.press("ArrowRight")
        page.get_by_role("button", name="Play", exact=True).and_(page.locator("[data-pick]")).click()
        expect(page.locator("#screen")).to_contain_text("You got 2 of 8 questions right")


def test_a_pick_keeps_the_scroll_offset_and_a_step_resets_it(export_page, open_offline):
    with open_offline(export_page("iris"), "step=1&panel=cut") as page:
        body, row = wait_for_stage(page).locator(".panel.on > .body"), page.locator(".listed tbody tr").nth(17)
        row.scroll_into_view_if_needed()
        top = row.bounding_box()["y"]
        row.click()
        expect(row).to_have_class("picked-row")
        assert body.evaluate("body => body.scrollTop") > 0
        assert row.bounding_box()["y"] == pytest.approx(top, abs=1)
        page.keyboard.press("ArrowRight")
        assert body.evaluate("body => body.scrollTop") == 0


def test_a_large_tree_is_truncated_with_a_note(export_page, open_offline):
    with open_offline(export_page(ROOT / "datasets" / "glass.arff", "--preset", "cart"), "step=9999") as page:
        expect(wait_for_stage(page).locator("footer")).to_contain_text(re.compile(r"top of the tree: \d+ of \d+ steps"))
        expect(page.locator("#absent")).to_be_visible()
        for key in ("End", "ArrowLeft", "ArrowLeft"):
            previous_text = page.locator("output").inner_text()
            page.keyboard.press(key)
            assert page.locator("output").inner_text() != previous_text


def test_two_notebook_outputs_step_independently(open_offline, tmp_path):
    iris = load_iris(as_frame=True)
    models = [C45Classifier(preset).fit(iris.data, iris.target) for preset in ("c45", "cart")]
    (tmp_path / "notebook.html").write_text(
        "".join(model.explore()._repr_html_() for model in models), encoding="utf-8"
    )
    with open_offline(tmp_path / "notebook.html") as page:
        first, second = (page.frame_locator("iframe").nth(index) for index in (0, 1))
        second.get_by_role("button", name="Start").click()
        expect(second.locator(".sentence")).to_contain_text("Gini index")
        expect(first.locator(".stage")).to_contain_text("Its rows were left out")
    with pytest.raises(ValueError, match="no training rows"):
        pickle.loads(pickle.dumps(models[0])).explore()


def test_special_characters_stay_literal(export_page, open_offline, tmp_path):
    labels = [*LABELS[:9], "</script><img src=x>", "<!--side-->", "$&"]
    rows = ['"{}",{}'.format(label.replace('"', '""'), "ab"[n % 2]) for n, label in enumerate(labels)]
    (tmp_path / "<b>&.csv").write_text("\n".join(["</title>x,class", *rows * 3]), encoding="utf-8")
    with open_offline(export_page(tmp_path / "<b>&.csv", "--with-rows")) as page:
        assert wait_for_stage(page).title() == "<b>&.csv"
        assert set(labels) <= set(page.locator("td").all_text_contents())
        page.keyboard.press("ArrowRight")
        assert set(labels) <= set(page.locator(".branch .name").all_text_contents())


def test_every_link_of_the_site_leads_to_its_view(open_offline, tmp_path):
    (directory := tmp_path / "a course" / "trees").mkdir(parents=True)
    for name, content in generate_site_files(Progress(), max_tests=80):
        (directory / name).write_text(content, encoding="utf-8")
    with open_offline(directory / "index.html") as page:
        links, visited_files = page.locator("a").evaluate_all("links => links.map((link) => link.href)"), set()
        assert len(links) > len(load_lessons()) + sum(len(book.examples) for book in load_books().values())
        lesson_steps = iter([step for lesson in load_lessons().values() for step in lesson.steps])
        for link in links:
            page.goto("about:blank")
            page.goto(link)
            while not page.url.endswith("index.html"):
                expect(wait_for_stage(page).locator("#absent"), link).to_be_hidden()
                assert page.get_by_role("link", name="Index").evaluate("link => link.href").endswith("trees/index.html")
                visited_files.add(urldefrag(page.url).url.rpartition("/")[2])
                if not page.locator(".lesson").count():
                    break
                if (lesson_step := next(lesson_steps)).is_walkthrough:
                    page.keyboard.press("ArrowRight")
                expect(page.locator(".lesson")).to_contain_text(lesson_step.filled_text)
                bar = page.locator(".lesson b").inner_text()
                page.locator(".lesson .primary").click()
                expect(page.get_by_text(bar)).to_have_count(0)
                page.wait_for_selector("#screen .stage, .index")
        assert next(lesson_steps, None) is None
        assert visited_files | {"index.html"} == {path.name for path in directory.iterdir()}

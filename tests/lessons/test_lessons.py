import re

import pytest

from explorer.language import tr, use_language
from explorer.lessons.catalogue import load_books, load_glossary, load_lessons
from explorer.render.lessons.screen import render_lesson_bar
from explorer.state.pages import PAGES
from explorer.state.query_parameters import parse_link_parameters
from tests.support.languages import CHINESE

NUMBER_PATTERN = re.compile(r"\d[\d./]*")
LESSON_STEPS = {f"{key}-{n}": step for key, lesson in load_lessons().items() for n, step in enumerate(lesson.steps, 1)}
EXAMPLES = {f"{key}-{n}": example for key, book in load_books().items() for n, example in enumerate(book.examples, 1)}


def test_there_are_ten_lessons_and_eight_books():
    assert (len(load_lessons()), len(load_books())) == (10, 8)


@pytest.mark.parametrize("step", (LESSON_STEPS | EXAMPLES).values(), ids=LESSON_STEPS | EXAMPLES)
def test_each_steps_claims_match_the_engine(step):
    assert step.page in PAGES and step.claims
    assert {fact: step.fill_facts(f"{{{fact}}}") for fact in step.claims} == step.claims


@pytest.mark.parametrize("step", LESSON_STEPS.values(), ids=LESSON_STEPS)
def test_no_number_is_hard_coded_in_a_steps_text(step):
    assert not re.search(r"\d", re.sub(r"C4\.5|ID3|J48", "", str(step.text)))
    assert "{" not in step.filled_text


@pytest.mark.parametrize("step", LESSON_STEPS.values(), ids=LESSON_STEPS)
def test_the_claims_hold_in_chinese_too(step):
    with use_language(CHINESE):
        for fact, claim in step.claims.items():
            actual = step.fill_facts(f"{{{fact}}}")
            assert (
                actual in (step.translate_name(claim), tr(claim))
                or NUMBER_PATTERN.findall(actual) == NUMBER_PATTERN.findall(claim) != []
            )
        assert "{" not in step.filled_text and "。" in step.filled_text
        assert not NUMBER_PATTERN.search(
            re.sub(r"C4\.5|ID3|J48| [01](?![\d.])", "", str(step.text))
        )  # English spells those out


@pytest.mark.parametrize(
    ("lesson", "number", "english", "chinese"),
    [("gain-ratio", 2, "watermelon-2.0-en", "watermelon-2.0"), ("classifying", 1, "weather", "weather-zh")],
)
def test_a_step_opens_the_table_in_the_current_language(lesson, number, english, chinese):
    step = load_lessons()[lesson].steps[number - 1]
    assert step.build_view().table == english
    with use_language(CHINESE):
        view = step.build_view()
        assert view.table == chinese and step.has_same_inputs(view)
        assert view.roles.nominal == ("编号",) or view.case == {"天气": "晴", "湿度": "70", "有雨?": "无"}


def test_a_link_to_a_step_on_the_chinese_table_still_has_its_text_in_english():
    link = {"table": "watermelon-2.0", "nominal": "编号", "lesson": "gain-ratio", "stop": "2"}
    bar = render_lesson_bar(load_lessons()["gain-ratio"], "grow", parse_link_parameters(link, "grow")[0])
    assert "it wins with a gain of 0.998" in bar


def test_no_english_step_contains_chinese():
    assert not [name for name, step in LESSON_STEPS.items() if re.search("[\u4e00-\u9fff]", step.filled_text)]


def test_the_glossary_has_the_books_symbols_and_chinese_names():
    symbols = {name for term in load_glossary() for name in str(term["also"]).split(", ")}
    assert {"Ent", "IV", "ρ"} <= symbols
    assert all(re.search("[\u4e00-\u9fff]", term["chinese"]) for term in load_glossary())

import re

from explorer.engine.learn import learn_model
from explorer.export.handout import MAX_STEPS, render_handout
from tests.support.tables import C45, TEXTBOOK, build_dataset, load_dataset


def strip_tags(html):
    return re.sub(r"<style>.*?</style>|<[^>]+>", " ", html, flags=re.DOTALL)


def test_the_solution_has_the_books_values_and_no_external_references():
    html = render_handout(learn_model(load_dataset("weather"), TEXTBOOK.replace(prune="ebp")), "Weather")
    for part in ("0.199", "1.809", "0.110", "5/13", "82.5", "Decision 5", "89% of 3.38"):
        assert part in strip_tags(html)
    assert not re.search(r"\b(src|href)=|url\(|<script|@import", html)


def test_the_worksheet_has_the_data_but_no_answer():
    text = strip_tags(render_handout(learn_model(load_dataset("weather"), TEXTBOOK), "Weather", is_worksheet=True))
    assert "overcast" in text and "Gain ratio" in text
    assert not any(answer in text for answer in ("0.110", "77.5", "5/13", "outlook = sunny"))


def test_a_large_tree_is_truncated_to_a_stated_number_of_steps():
    text = strip_tags(render_handout(learn_model(load_dataset("soybean"), C45), "Soybean"))
    assert f"the first {MAX_STEPS} of" in text
    assert f"Step {MAX_STEPS + 1}:" not in text


def test_user_text_is_escaped():
    data = build_dataset(["<b>x</b>", "a&b"] * 2, **{"<script>": ["$\\frac", '"q"'] * 2})
    html = render_handout(learn_model(data, TEXTBOOK), "<i>title")
    assert "&lt;script&gt;" in html and "&lt;b&gt;x" in html
    assert "<script>" not in html and "<i>title" not in html and "<b>x" not in html

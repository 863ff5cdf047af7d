"""What follows the reader's language, and what never does."""

from gettext import NullTranslations

import pytest
from latex2mathml.converter import convert

from explorer.engine.inspect.node_statistics import compute_node_statistics
from explorer.engine.learn import learn_model
from explorer.explain import arithmetic, formatting, ranking_metric
from explorer.explain.data_frames import build_scores_frame
from explorer.export.formats import export_tree
from explorer.export.handout import render_handout
from explorer.export.steps import format_steps_csv, format_steps_json, format_steps_text
from explorer.language import Language, format_weight, use_language
from explorer.lessons.catalogue import load_lessons
from tests.support.tables import TEXTBOOK, load_dataset


class BracketingTranslations(NullTranslations):
    def gettext(self, message):
        return f"⟦{message}⟧"

    def ngettext(self, one, many, count):
        return self.gettext(one if count == 1 else many)


FRENCH = Language("fr", "fr_FR", BracketingTranslations())


@pytest.fixture
def model():
    return learn_model(load_dataset("weather"), TEXTBOOK.replace(prune="ebp"))


def test_numbers_follow_the_language_and_stay_valid_latex():
    assert (arithmetic.typeset_weight(1234.5), arithmetic.typeset_score(-0.25)) == ("1{,}234.5", "-0.250")
    with use_language(FRENCH):
        assert (format_weight(5.38), formatting.format_score(0.25), formatting.format_rate(0.125)) == (
            "5,38",
            "0,250",
            "⟦12,5%⟧",
        )
        assert (arithmetic.typeset_weight(1234.5), arithmetic.typeset_score(-0.25)) == (r"1\,234{,}5", "-0{,}250")


def test_the_words_in_a_formula_are_translated_and_escaped(model):
    statistics = compute_node_statistics(model.grow_result.grown, 0)
    with use_language(FRENCH):
        formulas = " ".join(
            line.latex for line in arithmetic.build_split_formulas(statistics, statistics.compute_split(0))
        )
    assert formulas.count(r"\text{") == formulas.count(r"\text{⟦") == 4
    assert convert(formulas)
    assert arithmetic.typeset_text("50% {a_b}") == r"\text{50\% \{a\_b\}}"


def test_what_programs_read_is_the_same_in_every_language(model):
    def export_all():
        trees = [export_tree(model, format) for format in ("text", "rules", "dict", "json")]
        scores = build_scores_frame(compute_node_statistics(model.grow_result.grown, 0)).to_csv()
        return [*trees, format_steps_json(model.grow_result), format_steps_csv(model.grow_result), scores]

    english = export_all()
    with use_language(FRENCH):
        assert export_all() == english


def test_what_people_read_follows_the_language(model):
    step = load_lessons()["entropy"].steps[1]
    assert "0.940" in step.filled_text
    with use_language(FRENCH):
        assert step.filled_text.startswith("⟦") and "0,940" in step.filled_text
        assert format_steps_text(model.grow_result).startswith("⟦Step 1")
        assert '<html lang="fr">' in render_handout(model, "Weather")
    assert '<html lang="en">' in render_handout(model, "Weather")


def test_heading_is_capitalized_when_its_translation_starts_with_a_placeholder(monkeypatch):
    monkeypatch.setattr(ranking_metric, "tr", lambda _, impurity: f"{impurity} berbobot")
    assert ranking_metric.format_weighted_impurity_heading(TEXTBOOK) == "Entropy berbobot"

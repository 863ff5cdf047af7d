"""Input, documents and machine formats in a language with a decimal comma. test_language.py covers the pages."""

import pytest

from explorer.check.report import check_tree, serialize_report
from explorer.data.binning import Binning
from explorer.data.prepare import prepare_table
from explorer.data.sources import TableSource
from explorer.data.table import Roles
from explorer.engine.learn import learn_model
from explorer.errors import InputError
from explorer.export.formats import export_tree
from explorer.export.handout import render_handout
from explorer.export.steps import format_steps_csv, format_steps_json, format_steps_text
from explorer.language import ENGLISH, format_list, use_language
from explorer.render.html.formulas import render_mathml
from explorer.ui.common.typed_numbers import parse_typed_number
from explorer.ui.data.bins import open_bin_editor
from tests.support.languages import INDONESIAN, find_unlocalized_numbers
from tests.support.tables import C45, TEXTBOOK, build_dataset
from tests.ui.test_language import PSEUDO, AppClient, TextExtractor, build_greek_files

BINS = Roles(bins=(Binning("ύψος", edges=(12.5, 17.25)),))


def learn_greek_model(roles, settings=C45):
    table = TableSource.from_files("πίνακας", build_greek_files()).table
    return learn_model(prepare_table(table, roles).dataset, settings)


@pytest.mark.parametrize("roles", [Roles(), BINS, Roles("ύψος", bins=BINS.bins)])
def test_documents_have_no_decimal_point(roles):
    model = learn_greek_model(roles)
    with use_language(PSEUDO):
        texts = TextExtractor(render_handout(model, "") + export_tree(model, "svg").decode()).texts
        texts += format_steps_text(model.grow_result).splitlines()
    assert not set(filter(find_unlocalized_numbers, texts))


@pytest.mark.parametrize("roles", [Roles(), BINS])
def test_machine_formats_are_the_same_in_every_language(roles):
    def export_all():
        model = learn_greek_model(roles)
        trees = [export_tree(model, format) for format in ("text", "rules", "dict", "json", "python")]
        report = check_tree("βάρος <= 7.25: ναι\nβάρος > 7.25: όχι", model, is_thorough=False)
        return (
            trees,
            format_steps_json(model.grow_result),
            format_steps_csv(model.grow_result),
            serialize_report(report),
        )

    with use_language(INDONESIAN):
        exports = export_all()
    assert exports == export_all()


def test_a_list_of_decimals_has_semicolons_and_mathml_does_not_split_a_decimal():
    with use_language(INDONESIAN):
        assert str(format_list(["0,5", "0,3", "2"])) == "0,5; 0,3; dan 2"
        assert "<mn>1.234,5</mn>" in render_mathml("1.234{,}5")


@pytest.mark.parametrize(
    ("text", "expected"),
    [("22,5", 22.5), ("22.5", 22.5), ("1,500", 1.5), ("0.125", 0.125), ("−1500", -1500), (" ", None)],
)
def test_a_typed_number_may_have_either_decimal_mark(text, expected):
    with use_language(INDONESIAN):
        assert parse_typed_number(text) == expected


@pytest.mark.parametrize("text", ["1.500", "1.500,5", "1,2,3", "1; 2", "inf", "x"])
def test_an_ambiguous_or_invalid_number_is_an_error(text):
    with use_language(INDONESIAN), pytest.raises(InputError):
        parse_typed_number(text)


def test_widgets_accept_what_they_display():
    client = AppClient()
    view = client.session.view

    def enter_text(key, text):
        client.app_test.text_input(key=key).set_value(text)
        page_text = client.open_page(client.session.page)
        return client.app_test.text_input(key=key).value, page_text

    client.open_page("predict")
    assert enter_text("case-1-ύψος", "22,5")[0] == "22,5" and view.case["ύψος"] == "22.5"
    assert "1,5; 60; 1500" in enter_text("case-1-ύψος", "1.500")[1] and view.case["ύψος"] == "22.5"

    client.open_page("evaluate", evaluation="experiments", experiment="sweep", sweep_setting="confidence", folds=2)
    assert enter_text("experiment-values", "0,1;0.25")[0] == "0,1; 0,25" and view.sweep_values == "0.1,0.25"

    open_bin_editor(client.session, "ύψος", view.roles)
    client.open_page("data")
    assert enter_text("bin-edges", "12,5 17,25")[0] == "12,5; 17,25" and client.session.view.roles.bins == BINS.bins
    client.untranslated_texts.clear()
    for page in ("data", "grow", "prune", "rules", "predict"):
        client.open_page(page)
    client.assert_all_translated()


@pytest.mark.parametrize(
    ("language", "threshold", "text"),
    [(ENGLISH, 22.5, "22,5"), (INDONESIAN, 22.5, "22.5"), (INDONESIAN, -0.125, "-0,125"), (INDONESIAN, 1.125, "1,125")],
)
@pytest.mark.parametrize(
    "template",
    [
        "air <= {0}: a (2,0)\nair > {0}: b (2,0)",
        "air\n  ≤ {0} -> a\n  > {0} -> b",
        "{{'air': {{'<={0}': 'a', '>{0}': 'b'}}}}",
    ],
)
def test_a_submitted_threshold_may_have_a_decimal_comma(language, threshold, text, template):
    model = learn_model(build_dataset(list("aabb"), air=[threshold + offset for offset in (-2, -1, 1, 2)]), TEXTBOOK)
    with use_language(language):
        report = check_tree(template.format(text), model)
    assert report.is_same and not report.warnings and not report.assumptions


def test_a_comma_that_may_group_thousands_is_an_error_in_english():
    model = learn_model(build_dataset(list("aabb"), air=[0, 1, 2000, 3000]), TEXTBOOK)
    with pytest.raises(InputError):
        check_tree("air <= 1,500: a\nair > 1,500: b", model)


def test_a_submitted_tree_may_have_displayed_bin_labels():
    model = learn_greek_model(BINS, TEXTBOOK)
    text = export_tree(model, "text").decode()
    assert "(12.5, 17.25]" in text
    with use_language(INDONESIAN):
        report = check_tree(text.replace(", ", "; ").replace(".", ","), model)
    assert report.is_same and not report.assumptions

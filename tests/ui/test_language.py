"""Under a language with no ASCII letters, any English word on a page is text that cannot be translated.

The language also has a decimal comma, so any decimal point is in a number that was not localized.
"""

import json
import random
import re
from gettext import NullTranslations
from html.parser import HTMLParser
from string import ascii_letters

import pytest
import streamlit as st
from streamlit.testing.v1 import AppTest

from explorer.data.prepare import prepare_table
from explorer.data.sources import TableSource
from explorer.engine.force import ForcedChoice
from explorer.engine.learn import learn_model
from explorer.engine.prune.methods import METHODS, NO_PRUNING
from explorer.engine.settings import PRESETS
from explorer.engine.tree import Condition
from explorer.explain.rule_steps import RuleStep, RuleSteps, StepKind
from explorer.export.tree_json import format_tree_dict
from explorer.language import ENGLISH, LANGUAGES, Language, get_language, tr
from explorer.lessons.catalogue import load_lessons
from explorer.paths import ROOT
from explorer.state.pages import PAGES
from explorer.state.snapshot import USER_TABLE_KEY
from explorer.state.view import EXPERIMENTS, PANELS, TABS, View
from explorer.ui.data import table_import
from explorer.ui.session import jobs, results
from explorer.ui.session.session import Session
from explorer.ui.session.table_inputs import PendingImport
from tests.support.languages import find_unlocalized_numbers

SYMBOLS = {"log", "UTF", "IF", "AND", "THEN"}  # single letters, such as keys and variables, are never words
POPOVERS = ("settings", "view", "download", "validation", "adjust")
LANGUAGE_MENU = {"PSEUDO", *(language.name for language in LANGUAGES.values())}
_FULL_WIDTH = {ord(character): ord(character) + 0xFEE0 for character in ascii_letters + "."}


def pseudo_translate(message):
    parts = re.split(r"(\{[^{}]*\})", message)
    return "".join(part if part.startswith("{") else part.translate(_FULL_WIDTH) for part in parts)


class PseudoTranslations(NullTranslations):
    def gettext(self, message):
        return pseudo_translate(message)

    def ngettext(self, singular, plural, count):
        return pseudo_translate(singular if count == 1 else plural)


PSEUDO = Language("pseudo", "ru", PseudoTranslations())  # no ASCII "and" in lists, and no thousands point


def build_greek_files():
    """Numbers, categories, missing values, noise and a row number, with no word that could hide an English one."""
    rng, lines = random.Random(1), ["№,χρώμα,ύψος,βάρος,σχήμα,είδος"]
    for row in range(1, 91):
        colour, height, weight = rng.choice("αβγ"), rng.randint(10, 60) / 2, rng.randint(10, 99) / 4
        is_good = (colour == "α" or (colour == "β" and height > 17)) != (rng.random() < 0.15)
        cells = ["" if rng.random() < 0.08 else cell for cell in (colour, height, weight, rng.choice("δε"))]
        lines.append(",".join(map(str, [row, *cells, "ναι" if is_good else "όχι"])))
    return {"πίνακας.csv": "\n".join(lines).encode()}


class TextExtractor(HTMLParser):
    """Collects the text of HTML, including accessible labels and tooltips."""

    def __init__(self, html):
        super().__init__()
        self.texts = []
        self.feed(html)
        self.close()

    def handle_starttag(self, tag, attributes):
        self.texts += [value for name, value in attributes if name in ("aria-label", "title", "alt", "placeholder")]

    def handle_data(self, data):
        if self.cdata_elem is None:  # not a style sheet or a script
            self.texts.append(data)


def iterate_strings(value, keys=None, name=None):
    """Yield every string in the JSON `value`, or only those under `keys`."""
    if isinstance(value, dict):
        for key, part in value.items():
            yield from iterate_strings(part, keys, key)
    elif isinstance(value, list):
        for part in value:
            yield from iterate_strings(part, keys, name)
    elif isinstance(value, str) and (keys is None or name in keys):
        yield value


def extract_texts(node):
    proto = node.proto
    if node.type == "html":
        return TextExtractor(proto.body).texts
    if node.type == "bidi_component":
        data = json.loads(proto.json or "{}") | {"work": None}
        if data.get("frame"):
            data["frame"]["view"] = None
        fragments = iterate_strings(
            data,
            ("html", "grow", "prune", "rules", "arithmetic", "zeroLabel", "pattern", "play", "pause", "offlineText"),
        )
        # As the script fills it.
        return [text for html in fragments for text in TextExtractor(html.replace("{step}", "1")).texts]
    if node.type == "plotly_chart":
        figure = json.loads(proto.spec)
        del figure["layout"]["template"]
        assert figure["layout"]["separators"][0] == ","
        texts = iterate_strings(figure, ("text", "name", "hovertemplate", "customdata"))
        return [proto.alt, *(re.sub(r"%\{.*?\}|</?extra>", " ", text) for text in texts)]
    if node.type == "popover":
        assert proto.popover.open, f"Add the key of {proto.popover.label} to POPOVERS"
        proto = proto.popover
    fields = (getattr(proto, name, "") for name in ("label", "help", "placeholder", "body"))
    options = [getattr(option, "content", option) for option in getattr(proto, "options", ())]  # a segment has content
    has_decimals = node.type == "number_input" and proto.data_type == proto.FLOAT  # displayed with a point
    value = node.value if node.type == "text_input" else "0.5" if has_decimals else ""
    return [*fields, *options, *re.findall(r"\d[\d.,; ]*", value or "")]


class AppClient:
    def __init__(self, language=PSEUDO, **settings):
        source = TableSource.from_files("πίνακας", build_greek_files())
        self.session = Session(language=language, run_count=1, sources={USER_TABLE_KEY: source})
        self.session.switch_view(View(USER_TABLE_KEY, preset="c45", settings=PRESETS["c45"].replace(**settings)))
        self.app_test = AppTest.from_file(ROOT / "explorer" / "app.py", default_timeout=120)
        self.app_test.session_state["session"] = self.session
        self.untranslated_texts = set()
        self.open_page("grow")
        self.untranslated_texts.clear()  # so that each test checks only the pages that it opens

    def open_page(self, page, **changes):
        """Return the page's text, and add each text with an English word or number to `untranslated_texts`."""
        vars(self.session.view).update(changes)
        if self.session.page not in ("", page):
            self.app_test.switch_page(f"../pages/{page}.py")
        for key in POPOVERS:
            self.app_test.session_state[key] = True
        self.app_test.run()
        assert not self.app_test.exception, (self.app_test.exception[0].message, self.app_test.exception[0].stack_trace)
        assert self.session.page == page
        texts = [text for node in self.app_test.main for text in extract_texts(node) if text]
        allowed = SYMBOLS | self.get_table_words()
        self.untranslated_texts |= {text for text in set(texts) - LANGUAGE_MENU if find_ascii_words(text) - allowed}
        self.untranslated_texts |= set(filter(find_unlocalized_numbers, texts))
        return "\n".join(texts)

    def get_table_words(self):
        table = self.session.source.table
        cells = (cell for column in table.cells.columns for cell in column.drop_null().to_pylist())
        return find_ascii_words(" ".join([table.name, *table.names, *self.session.view.roles.missing, *cells]))

    def assert_all_translated(self):
        assert not self.untranslated_texts, "\n".join(sorted(self.untranslated_texts))


def find_ascii_words(text):
    return set(re.findall("[A-Za-z]{2,}", text))


def test_the_menu_is_translated(monkeypatch):
    titles, navigation = [], st.navigation

    def record_navigation(pages, **arguments):
        titles[:] = [page.title for page in pages]
        return navigation(pages, **arguments)

    monkeypatch.setattr(st, "navigation", record_navigation)
    AppClient()
    assert len(titles) == len(PAGES) and not find_ascii_words(" ".join(titles))


def test_untranslated_text_is_detected():
    client = AppClient()
    client.session.notices.add_info("Left in English")
    page_text = client.open_page("data")
    assert client.untranslated_texts == {"Left in English"}
    expected_texts = ("Back to the preset", "Advanced", "Blank cells", "Larger type", "Zoom in", "Not set")
    assert all(pseudo_translate(text) in page_text for text in expected_texts)


def test_grow():
    client = AppClient()
    client.open_page("grow", attribute="ύψος", cut=12.0, layout="four")
    for step in range(5):
        client.open_page("grow", step=step, attribute=None, cut=None, visit="all")
    for panel in PANELS:
        client.open_page("grow", step=2, panel=panel, layout="one", focus=True, present=True)
    client.open_page("grow", step=10_000, present=False)
    client.assert_all_translated()


def test_forced_choices():
    client = AppClient()
    forced = (ForcedChoice((), "σχήμα"), ForcedChoice((Condition("χρώμα", "=", "α"),), "ύψος"))
    assert pseudo_translate("no longer fits") in client.open_page("grow", forced=forced)
    client.open_page("evaluate")
    client.assert_all_translated()


def test_quizzes():
    client = AppClient()
    for answers in ({}, {"attribute": "0"}, {"attribute": "1"}, {"shown": ""}):
        client.session.answers = answers
        client.open_page("grow", quiz=True)
    client.open_page("prune", decision=1)
    client.session.answers = {"shown": ""}
    client.open_page("prune")
    client.assert_all_translated()


def test_rules():
    client = AppClient()
    assert pseudo_translate("Its paths as rules") in client.open_page("rules")
    steps = RuleSteps.from_model(results.get_rule_model(client.session), skip_unchanged=False)
    for number in {2, *(steps.find_number(RuleStep(kind)) for kind in StepKind)}:
        client.open_page("rules", rule_step=number)
    for answers in ({}, {"option": "0"}):
        client.session.answers = answers
        client.open_page("rules", rule_step=1, quiz=True)
    client.assert_all_translated()


@pytest.mark.parametrize("method", [NO_PRUNING, *METHODS])
def test_prune(method):
    client = AppClient(prune=method)
    for decision in (0, 1, 2):
        client.open_page("prune", decision=decision)
    client.open_page("prune", decision=0, compare_methods=True)
    client.assert_all_translated()


def test_predict():
    client = AppClient()
    client.open_page("predict")
    client.session.inputs.cases_upload.result = client.session.source
    client.open_page("predict", case={})
    client.assert_all_translated()


def test_evaluate():
    client = AppClient()
    client.session.view.folds = 2
    for tab in TABS["evaluation"]:
        client.open_page("evaluate", evaluation=tab)
    for experiment in EXPERIMENTS:
        client.open_page("evaluate", evaluation="experiments", experiment=experiment, repeat_count=2)
    client.open_page("evaluate", evaluation="results", results_section="attributes", run_seed=2)
    client.session.view.results_section = "matrix"
    for method in ("holdout", "split", "file"):
        client.session.view.test_by = method
        client.open_page("evaluate", evaluation="results")
    client.session.inputs.test_upload.result = client.session.source
    client.open_page("evaluate")
    client.assert_all_translated()


def test_check():
    client = AppClient()
    client.open_page("check")
    other = learn_model(prepare_table(client.session.source.table).dataset, PRESETS["c45"].replace(prune=NO_PRUNING))
    for tree_text, number in ((format_tree_dict(other.tree), "0,5"), ("{'σχήμα': {'δ': 'ναι', 'ε': 'όχι'}}", "ω")):
        client.session.drafts.tree_text, client.session.inputs.number_text = tree_text, number
        client.open_page("check")
    client.assert_all_translated()


def test_a_pasted_tree_that_cannot_be_read():
    client = AppClient()
    client.session.drafts.tree_text = "{{"
    client.open_page("check")
    client.assert_all_translated()


def test_lessons():
    client = AppClient()
    client.open_page("lessons")
    for label, result in (("Make it", "Worksheet"), ("Mark them", "Marking needs both")):
        next(button for button in client.app_test.button if button.label == pseudo_translate(label)).click()
        assert pseudo_translate(result) in client.open_page("lessons")
    key, lesson = next(iter(load_lessons().items()))
    for number, step in enumerate(lesson.steps, 1):
        client.session.switch_view(View(**vars(step.build_view()) | {"lesson": key, "lesson_step": number}))
        client.open_page(step.page)
    client.assert_all_translated()


def test_data_with_a_pending_import_and_an_error():
    client = AppClient()
    for tab in TABS["editing"]:
        client.open_page("data", editing=tab)
    file_cells = set(re.split("[,\n]", build_greek_files()["πίνακας.csv"].decode()))
    client.untranslated_texts -= file_cells  # the editors display the file's own text
    client.session.inputs.pending_import = PendingImport(build_greek_files())
    assert pseudo_translate("Use this table") in client.open_page("data")
    client.session.inputs.pending_import = PendingImport({"κενό.csv": b""})
    client.open_page("data")
    assert any('role="alert"' in part.proto.body for part in client.app_test.get("html"))
    client.assert_all_translated()


def test_two_sessions_have_independent_languages():
    english, other = AppClient(ENGLISH), AppClient()
    for page in ("grow", "prune", "lessons"):
        assert pseudo_translate("Settings") in other.open_page(page)
        page_text = english.open_page(page)
        assert "Settings" in page_text and not set(map(ord, page_text)) & set(_FULL_WIDTH.values())
    assert get_language() is ENGLISH


def test_a_change_of_language_rewords_stored_notes_and_regrows_nothing(monkeypatch):
    client = AppClient(ENGLISH)
    client.session.view.folds = 50
    notes = {"data": "is ignored", "evaluate": "cannot be in every test fold"}
    assert all(note in client.open_page(page) for page, note in notes.items())

    monkeypatch.setattr(jobs, "run_in_background", lambda task: pytest.fail("A result was recomputed"))
    client.session.language = PSEUDO
    for page, note in notes.items():
        page_text = client.open_page(page)
        assert pseudo_translate(note) in page_text and note not in page_text


def test_callbacks_jobs_and_downloads_use_the_session_language(monkeypatch):
    downloads = {}
    monkeypatch.setattr(
        st, "download_button", lambda label, build_content, name, *_, **__: downloads.update({name: build_content})
    )
    monkeypatch.setattr("explorer.ui.data.rows.to_csv", lambda frame: tr("Table"))
    monkeypatch.setattr(
        table_import,
        "_read_import",
        lambda upload, read=table_import._read_import: (job_texts.append(tr("Table")), read(upload))[1],
    )
    job_texts, client = [], AppClient()
    client.open_page("data")
    assert downloads["πίνακας.csv"]() == pseudo_translate("Table")

    client.app_test.text_area("draft-table").set_value("α,β\n1,γ\n2,δ")
    client.open_page("data")
    assert list(client.session.inputs.pending_import.files) == [pseudo_translate("pasted table")]
    assert job_texts == [pseudo_translate("Table")]

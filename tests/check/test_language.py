"""A report is computed once and can be displayed in any language."""

from gettext import NullTranslations

import pytest

from explorer.check.report import check_tree, format_report, serialize_report
from explorer.export.text import format_tree_text
from explorer.language import Language, use_language
from explorer.render.check.screen import render_check_screen
from tests.check.buggy import Student
from tests.check.shapes import learn_bundled_model, load_dataset


class BracketedTranslations(NullTranslations):
    def gettext(self, message):
        return f"⟦{message}⟧"

    def ngettext(self, one, many, count):
        return self.gettext(one if count == 1 else many)


BRACKETED_LANGUAGE = Language("xx", "de", BracketedTranslations())


@pytest.mark.parametrize(
    ("key", "build_text"),
    [
        ("golf", lambda: format_tree_text(learn_bundled_model("golf", threshold="midpoint").tree)),
        ("golf", lambda: format_tree_text(learn_bundled_model("golf", max_depth=1).tree)),
        ("golf", lambda: "temperature <= 70: Play\ntemperature > 70: Play"),
        ("watermelon-2.0a", lambda: repr(Student(load_dataset("watermelon-2.0a"), "share", "gain").grow_tree())),
    ],
)
def test_report_uses_the_language_active_at_display_time(key, build_text):
    text, model = build_text(), learn_bundled_model(key)
    report = check_tree(text, model, is_thorough=False)
    english, as_json = format_report(report), serialize_report(report)
    with use_language(BRACKETED_LANGUAGE):
        bracketed_report = check_tree(text, model, is_thorough=False)
        assert all("⟦" in line for line in format_report(report).splitlines() if line)
        assert format_report(report) == format_report(bracketed_report)
        assert render_check_screen(report, model.tree, 0) == render_check_screen(bracketed_report, model.tree, 0)
        assert serialize_report(report) == as_json
    assert format_report(bracketed_report) == english

"""Every message can be extracted and filled, and none is translated before the user's language is known."""

import ast
import re
from functools import cache
from io import BytesIO
from string import Formatter

import pytest
from babel.messages.pofile import read_po

from explorer.data.catalogue import CATALOGUE
from explorer.lessons.catalogue import load_books, load_glossary, load_lessons
from explorer.locale import extract
from explorer.paths import ROOT

FORM_COUNTS = {"tr": 1, "lazy": 1, "trn": 2, "lazyn": 2}
EAGER_FUNCTIONS = ("tr", "trn")
FILL_FUNCTIONS = ("fill", "render_emphasis")  # the second fills placeholders with markup
# These calls forward a message that is defined elsewhere: in a TOML file, or in a call of `lazy`.
ALLOWED_NON_LITERALS = {
    "explorer/data/catalogue.py": {"lazy(fields[name])"},
    "explorer/lessons/catalogue.py": {"lazy(value)"},
    "explorer/language.py": {
        "tr(self.message, **dict(self.placeholders))",
        "trn(self.message, *self.plural, **dict(self.placeholders))",
    },
}
# Placeholders are filled in the directory of the module that defines the message, except for these.
FILLED_BY = {
    "explorer/check/program/findings.py": "explorer/check/diagnose/explanations.py",
    "explorer/engine/prune/methods.py": "explorer/explain/prune_narration.py",
    "explorer/explain/prune_narration.py": "explorer/render/prune/panels.py",
}
# The standard term for each pattern that no message may match.
NONSTANDARD_TERMS = {
    "missing value": r"\bgaps?\b|\b(is|are|as|if|all) unknown",
    "predicted, actual": r"\b(said|really)\b|\btaken for\b|\b(tree|leaf|it) says?\b",
    "majority class, mode": r"commonest|\busual (value|branch)",
    "ignored, excluded": r"\baside\b",
    "pruned branches": r"\bghosts?\b",
    "lesson step": r"\b(this|next|a) stops?\b|\{count\} stops?\b",
    "calculation": r"\b(the|node's) working\b",
    "information gain": r"\btells us\b",
}


@cache
def parse_modules():
    return {
        path.relative_to(ROOT).as_posix(): ast.parse(path.read_text("utf-8")) for path in extract.list_source_files()
    }


def get_callee_name(call):
    return getattr(call.func, "id", None) or getattr(call.func, "attr", None)


def find_calls(module, names):
    return [node for node in ast.walk(module) if isinstance(node, ast.Call) and get_callee_name(node) in names]


def get_message_forms(call):
    """Return the message, or its singular and plural forms. None unless they are literals."""
    count = FORM_COUNTS[get_callee_name(call)]
    forms = [arg.value for arg in call.args[:count] if isinstance(arg, ast.Constant) and isinstance(arg.value, str)]
    return forms if len(forms) == count else None


def get_keywords(call):
    """Return the keyword names of `call`, with None for `**`."""
    return {keyword.arg for keyword in call.keywords}


def find_non_literals(module):
    return [call for call in find_calls(module, FORM_COUNTS) if not get_message_forms(call)]


@cache
def find_filled_names(module):
    return {name for call in find_calls(module, FILL_FUNCTIONS) for name in get_keywords(call)}


def find_placeholder_errors(module, filled_elsewhere=frozenset()):
    """A lazy message may leave placeholders to a later fill that names them or, in its own module, uses `**`."""
    filled = find_filled_names(module) | filled_elsewhere
    for call in filter(get_message_forms, find_calls(module, FORM_COUNTS)):
        placeholders = {
            name for form in get_message_forms(call) for _, name, _, _ in Formatter().parse(form) if name is not None
        }
        keywords = get_keywords(call)
        missing = (
            set()
            if None in keywords
            else placeholders - keywords - ({"count"} if FORM_COUNTS[get_callee_name(call)] == 2 else set())
        )
        is_filled_later = get_callee_name(call) not in EAGER_FUNCTIONS and (None in filled or missing <= filled)
        has_unnamed = not all(name.isidentifier() for name in placeholders)
        if has_unnamed or keywords - placeholders - {None} or (missing and not is_filled_later):
            yield call


def find_import_time_calls(node):
    """Yield the eager calls outside any function body. Defaults and decorators run at import."""
    if isinstance(node, ast.Call) and get_callee_name(node) in EAGER_FUNCTIONS:
        yield node
    children = list(ast.iter_child_nodes(node))
    if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda):
        children = [node.args, *getattr(node, "decorator_list", ())]
    for child in children:
        yield from find_import_time_calls(child)


def format_call(path, call):
    return f"{path}:{call.lineno}: {ast.unparse(call)}"


def list_violations(find, allowed=None):
    return [
        format_call(path, call)
        for path, module in parse_modules().items()
        for call in find(module)
        if ast.unparse(call) not in (allowed or {}).get(path, ())
    ]


def test_every_message_is_a_literal():
    assert list_violations(find_non_literals, ALLOWED_NON_LITERALS) == []


def test_every_placeholder_is_named_and_supplied():
    violations = []
    for path, module in parse_modules().items():
        directory = FILLED_BY.get(path, path.rpartition("/")[0])
        sibling_names = {
            name
            for other in parse_modules()
            if other.startswith(directory)
            for name in find_filled_names(parse_modules()[other])
        }
        violations += [format_call(path, call) for call in find_placeholder_errors(module, sibling_names - {None})]
    assert violations == []


def test_nothing_is_translated_at_import():
    # A page is a script that is rerun for each client, not an imported module.
    assert [entry for entry in list_violations(find_import_time_calls) if not entry.startswith("pages/")] == []


@pytest.mark.parametrize(
    ("find", "invalid", "valid"),
    [
        (find_non_literals, "tr(f'{a} cases')", "tr('two ' 'parts')"),
        (find_non_literals, "trn('leaf', noun + 's', n)", "trn('leaf', 'leaves', n)"),
        (find_placeholder_errors, "tr('{} of {0}')", "tr('{a} of {b}', **both)"),
        (find_placeholder_errors, "tr('{a} of {b}', a=1); x.fill(b=2)", "lazy('{a} of {b}', a=1); x.fill(b=2)"),
        (find_placeholder_errors, "lazy('{a}'); x.fill(b=2)", "lazy('{a}'); x.fill(**values)"),
        (find_placeholder_errors, "tr('{count} leaves')", "trn('one leaf', '{count} leaves', n)"),
        (find_placeholder_errors, "tr('a leaf', name=1)", "tr('{name}', name=1)"),
        (find_import_time_calls, "class A: title = tr('A')", "class A: title = lazy('A')"),
        (find_import_time_calls, "def f(title=tr('A')): pass", "def f(): return tr('A')"),
    ],
)
def test_the_checks_tell_a_bad_call_from_a_good_one(find, invalid, valid):
    assert list(find(ast.parse(invalid)))
    assert not list(find(ast.parse(valid)))


def test_the_template_has_every_message_and_no_other():
    source_forms = [
        get_message_forms(call) for module in parse_modules().values() for call in find_calls(module, FORM_COUNTS)
    ]
    prose = [text for entry in CATALOGUE.values() for text in (entry.title, entry.teaches, entry.credit)]
    prose += [text for entry in CATALOGUE.values() for text in (entry.question, entry.cases)]
    prose += [term[part] for term in load_glossary() for part in ("term", "also", "meaning")]
    for lesson in load_lessons().values():
        prose += [lesson.title, lesson.summary, *(step.text for step in lesson.steps)]
    for book in load_books().values():
        prose += [book.author, book.title, *(example.text for example in book.examples)]
    expected = {form for forms in source_forms if forms for form in forms} | set(map(str, prose))

    template = extract.build_template()
    entries = [entry for entry in read_po(BytesIO(template)) if entry.id]
    assert {form for entry in entries for form in (entry.id if entry.pluralizable else [entry.id])} == expected
    assert not re.search(rb"\.(py|toml):\d|-Date:", template)


def test_messages_use_standard_terms():
    violations = [
        (term, form)
        for entry in extract.extract_messages()
        for form in (entry.id if entry.pluralizable else [entry.id])
        for term, pattern in NONSTANDARD_TERMS.items()
        if re.search(pattern, form, re.IGNORECASE)
    ]
    assert violations == []

"""Extract all messages into messages.pot and update each .po file. Run by `make messages`.

This directory has no `__init__.py`: Streamlit puts explorer/ on `sys.path`, where a package would shadow `locale`.
"""

import tomllib
from collections.abc import Collection, Iterator
from contextlib import redirect_stderr
from io import BytesIO, StringIO
from pathlib import Path

from babel.messages.catalog import Catalog
from babel.messages.extract import extract_from_file
from babel.messages.pofile import read_po, write_po

from explorer.data import catalogue
from explorer.language import LANGUAGES, PoTranslations
from explorer.lessons import catalogue as lessons
from explorer.paths import ROOT

TEMPLATE_PATH = Path(__file__).with_name("messages.pot")
KEYWORDS = {"tr": None, "lazy": None, "trn": (1, 2), "lazyn": (1, 2)}
TRANSLATABLE_FIELDS = {
    "datasets/catalogue.toml": catalogue.TRANSLATED_FIELDS,
    "explorer/lessons/books.toml": lessons.BOOK_TEXT_KEYS,
    "explorer/lessons/glossary.toml": lessons.GLOSSARY_TEXT_KEYS,
    "explorer/lessons/lessons.toml": lessons.LESSON_TEXT_KEYS,
}
# Babel's own header has dates and its version, so the file would change when no message has.
_HEADER = r"""# The messages of C4.5 Explorer. Made by `make messages`.
msgid ""
msgstr ""
"Project-Id-Version: c45-explorer\n"
"MIME-Version: 1.0\n"
"Content-Type: text/plain; charset=utf-8\n"
"Content-Transfer-Encoding: 8bit\n"

"""


def list_source_files() -> list[Path]:
    return sorted(path for directory in ("explorer", "pages") for path in (ROOT / directory).rglob("*.py"))


def _iter_field_texts(value: object, fields: Collection[str]) -> Iterator[str]:
    """Yield the string values of `fields` at any depth of the parsed TOML `value`."""
    if isinstance(value, list):
        for item in value:
            yield from _iter_field_texts(item, fields)
    elif isinstance(value, dict):
        for name, item in value.items():
            if name in fields and isinstance(item, str):
                yield item
            else:
                yield from _iter_field_texts(item, fields)


def extract_messages() -> Catalog:
    catalog = Catalog()
    for path in list_source_files():
        location = path.relative_to(ROOT).as_posix()
        # Babel warns even about an f-string passed as a placeholder value. A test checks that messages are literals.
        with redirect_stderr(StringIO()):
            extracted = extract_from_file("python", path, KEYWORDS, ["Translators:"])
        for _, message, comments, _ in extracted:
            catalog.add(message, locations=[(location, 0)], auto_comments=comments)
    for location, fields in TRANSLATABLE_FIELDS.items():
        for text in _iter_field_texts(tomllib.loads((ROOT / location).read_text("utf-8")), fields):
            catalog.add(text, locations=[(location, 0)])
    for entry in catalog:
        entry.flags.discard("python-format")  # Babel mistakes "{share}% of" for a %-placeholder
    return catalog


def build_template() -> bytes:
    body = BytesIO()
    write_po(body, extract_messages(), width=120, omit_header=True, include_lineno=False)
    return _HEADER.encode() + body.getvalue()


def update_po_content(path: Path) -> bytes:
    """Return the .po file at `path` with the current messages, keeping its existing translations."""
    old, new = read_po(BytesIO(path.read_bytes())), extract_messages()
    for entry in filter(lambda entry: entry.id, new):
        old_entry = old.get(entry.id)
        if old_entry and old_entry.id == entry.id:
            entry.string = old_entry.string
        elif entry.pluralizable:
            entry.string = ("",) * old.num_plurals
    new.locale, body = old.locale, BytesIO()
    write_po(body, new, width=120, omit_header=True, include_lineno=False)
    return path.read_bytes().partition(b"\n\n")[0].rstrip() + b"\n\n" + body.getvalue()


if __name__ == "__main__":
    TEMPLATE_PATH.write_bytes(build_template())
    for language in LANGUAGES.values():
        if isinstance(language.translations, PoTranslations):
            language.translations.path.write_bytes(update_po_content(language.translations.path))

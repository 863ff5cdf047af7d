"""Translation. Every sentence is a complete gettext message with named placeholders.

`tr` and `trn` translate immediately. `lazy` and `lazyn` return a Message that is translated when displayed, for text
that is created before the user's language is known or is stored: constants, notes, errors and cached values.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from functools import cached_property
from gettext import GNUTranslations, NullTranslations
from io import BytesIO
from numbers import Integral
from pathlib import Path
from typing import Literal, Protocol


@dataclass(frozen=True, eq=False)
class Language:
    code: str
    locale: str  # for Babel's lists and numbers
    translations: NullTranslations

    @cached_property
    def name(self) -> str:
        """The language's name in that language."""
        from babel import Locale

        return Locale.parse(self.locale).language_name or self.code

    @cached_property
    def separators(self) -> dict[int, str]:
        """`str.translate` table from Python's separators (1,234.5) to the locale's. Babel's formatting is too slow."""
        from babel import numbers  # imported lazily, to keep --help fast

        return {ord(","): numbers.get_group_symbol(self.locale), ord("."): numbers.get_decimal_symbol(self.locale)}

    @cached_property
    def has_decimal_comma(self) -> bool:
        return self.separators[ord(".")] == ","

    @property
    def list_separator(self) -> str:
        """The separator between numbers in a list, a tuple or an interval."""
        return ";" if self.has_decimal_comma else ","


class PoTranslations(NullTranslations):
    """A .po file, compiled in memory on first use so that there is no .mo file to go stale."""

    def __init__(self, path: Path) -> None:
        super().__init__()
        self.path = path

    @cached_property
    def _compiled(self) -> GNUTranslations:
        from babel.messages import mofile, pofile

        mofile.write_mo(compiled := BytesIO(), pofile.read_po(BytesIO(self.path.read_bytes())))
        return GNUTranslations(BytesIO(compiled.getvalue()))

    def gettext(self, message: str) -> str:
        return self._compiled.gettext(message)

    def ngettext(self, msgid1: str, msgid2: str, n: int) -> str:
        return self._compiled.ngettext(msgid1, msgid2, n)


ENGLISH = Language("en", "en_GB", NullTranslations())
LANGUAGES = {ENGLISH.code: ENGLISH} | {
    path.stem: Language(path.stem, path.stem, PoTranslations(path))
    for path in sorted(Path(__file__).with_name("locale").glob("*.po"))
}
_current_language = ContextVar("language", default=ENGLISH)
_NUMBER_SEPARATOR = re.compile(r"(?<=\d)[.,](?=\d)")
_HAN = r"[\u4e00-\u9fff]"
# Compiled on first use, since ranges of Han characters are slow to compile.
_NEEDS_NO_SPACE = r"[\u4e00-\u9fff“”《》（）、，。：；？]{2}|.?"
_PLACEHOLDER_BOUNDARY = rf"(?<={_HAN}) ?(?=\{{)|(?<=\}}) ?(?={_HAN})"


def find_language(tag: str | None) -> Language | None:
    """Return the supported language for a `tag` such as `zh` or `zh-CN`, or None."""
    return LANGUAGES.get((tag or "").replace("_", "-").partition("-")[0].lower())


def get_language() -> Language:
    return _current_language.get()


@contextmanager
def use_language(language: Language) -> Iterator[None]:
    token = _current_language.set(language)
    try:
        yield
    finally:
        _current_language.reset(token)


def format_number(value: float, decimals: int = 0) -> str:
    """Format `value` with exactly `decimals` decimal places and thousands separators."""
    return f"{value:,.{decimals}f}".translate(_current_language.get().separators)


def format_weight(value: float, decimals: int = 2) -> str:
    """Format a case weight without trailing zeros: `14`, `5.38`, or `<0.01` if it would round to zero."""
    resolution = 10.0**-decimals
    if 1e-9 < value < resolution / 2:
        return f"<{format_number(resolution, decimals)}"
    text = f"{abs(value) if abs(value) < resolution / 2 else value:,.{decimals}f}"
    return (text.rstrip("0").rstrip(".") if decimals else text).translate(_current_language.get().separators)


def localize_numbers(text: str) -> str:
    """Convert `text` from Python's notation to the active language's: `(0.5, 2]` may become `(0,5; 2]`."""
    language = _current_language.get()
    if not language.has_decimal_comma:
        return str(text)
    return _NUMBER_SEPARATOR.sub(lambda match: match[0].translate(language.separators), text).replace(", ", "; ")


class NumericText(str):
    """Generated text in Python's notation, such as a threshold or a bin's interval.

    It is unchanged in keys, f-strings and machine formats. `to_display_text` localizes it, as does a placeholder.
    """

    __slots__ = ()


def to_display_text(text: Text) -> str:
    return localize_numbers(text) if type(text) is NumericText else str(text)


class PlaceholderValues(Protocol):
    def __getitem__(self, name: str, /) -> object: ...


def format_with_spacing(template: str, values: PlaceholderValues) -> str:
    """Fill `template`. In Chinese, spaces separate a value's Latin letters and digits from Han characters."""
    if template.isascii():
        return template.format_map(values)
    text, *remaining = [part.format_map(values) for part in re.split(_PLACEHOLDER_BOUNDARY, template)]
    for segment in remaining:
        text += segment if re.fullmatch(_NEEDS_NO_SPACE, text[-1:] + segment[:1]) else f" {segment}"
    return text


def _format_placeholder(value: object) -> object:
    if isinstance(value, str):
        return to_display_text(value)
    return format_number(int(value)) if isinstance(value, Integral) else value


def _fill_placeholders(template: str, placeholders: dict[str, object]) -> str:
    if not placeholders:
        return template
    return format_with_spacing(template, {name: _format_placeholder(value) for name, value in placeholders.items()})


def tr(message: str, /, **placeholders: object) -> str:
    """Translate and fill `message`. Integers get thousands separators; pass other numbers already formatted."""
    return _fill_placeholders(_current_language.get().translations.gettext(message), placeholders)


def trn(singular: str, plural: str, count: float, /, **placeholders: object) -> str:
    """Translate the plural form for `count`, which fills {count} and may be a fractional weight such as 5.38."""
    rounded = round(float(count), 2)
    form = _current_language.get().translations.ngettext(singular, plural, int(rounded) if rounded.is_integer() else 2)
    return _fill_placeholders(form, {"count": format_weight(count)} | placeholders)


class Message:
    """Text that `str` translates into the language that is active at that time."""

    def __format__(self, spec: str) -> str:
        return format(str(self), spec)


Text = str | Message  # not a `type` statement, which isinstance rejects


@dataclass(frozen=True)
class DeferredMessage(Message):
    """A message that calls `build_text` each time it is displayed, in the active language."""

    build_text: Callable[[], Text]

    def __str__(self) -> str:
        return str(self.build_text())


@dataclass(frozen=True)
class Sentence(Message):
    message: str
    placeholders: tuple[tuple[str, object], ...]
    plural: tuple[str, float] | None = None

    def fill(self, **placeholders: object) -> Sentence:
        """Return a copy with values for more placeholders."""
        return Sentence(self.message, (*self.placeholders, *placeholders.items()), self.plural)

    def __str__(self) -> str:
        if self.plural:
            return trn(self.message, *self.plural, **dict(self.placeholders))
        return tr(self.message, **dict(self.placeholders))


def lazy(message: str, /, **placeholders: object) -> Sentence:
    return Sentence(message, tuple(placeholders.items()))


def lazyn(singular: str, plural: str, count: float, /, **placeholders: object) -> Sentence:
    return Sentence(singular, tuple(placeholders.items()), (plural, count))


@dataclass(frozen=True)
class _ListMessage(Message):
    items: tuple[Text, ...]
    style: Literal["standard", "or"]

    def __str__(self) -> str:
        from babel import lists

        texts = {f"item{index}": to_display_text(item) for index, item in enumerate(self.items)}
        template = lists.format_list([f"{{{name}}}" for name in texts], self.style, get_language().locale)
        if any(re.search(r"\d,\d", text) for text in texts.values()):
            template = template.replace(",", get_language().list_separator)
        return format_with_spacing(template, texts)


def format_list(
    items: Iterable[Text], max_items: int = 3, *, use_or: bool = False, total: int | None = None
) -> Message:
    """Format `a, b and c`, or `a, b, c and 4 more`. Pass `total` if `items` is already truncated."""
    entries = list(items)
    count = total or len(entries)
    if count > min(max_items + 1, len(entries)):
        entries[max_items:] = [lazyn("{count} more", "{count} more", count - min(max_items, len(entries)))]
    return _ListMessage(tuple(entries), "or" if use_or else "standard")


def join_clauses(items: Sequence[Text]) -> Text:
    """Like `format_list`, for clauses: Chinese separates those with a different comma and no "and"."""
    text, *remaining = items
    for index, item in enumerate(remaining, 1):
        template = lazy("{clauses} and {last_clause}") if index == len(remaining) else lazy("{clauses}, {next_clause}")
        text = template.fill(clauses=text, last_clause=item, next_clause=item)
    return text


def quote_text(text: str) -> Message:
    """Quote user input, truncated to one line of 50 characters."""
    line = text if isinstance(text, NumericText) else " ".join(text.split())
    return lazy('"{text}"', text=line if len(line) <= 50 else f"{line[:47]}...")


def format_quoted_list(texts: Iterable[str], max_items: int = 5) -> Message:
    all_texts = list(texts)
    return format_list(map(quote_text, all_texts[: max_items + 1]), max_items, total=len(all_texts))


@dataclass(frozen=True)
class _Paragraph(Message):
    parts: tuple[Text, ...]

    def __str__(self) -> str:
        text, *remaining = [str(part) for part in self.parts] or [""]
        for sentence in remaining:  # some languages put no space between sentences
            text = tr("{sentence} {next_sentence}", sentence=text, next_sentence=sentence)
        return text


def join_sentences(*parts: Text | None) -> Message:
    """Join complete sentences, skipping empty `parts`."""
    return _Paragraph(tuple(part for part in parts if part))

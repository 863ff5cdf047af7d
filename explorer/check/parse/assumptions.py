"""Assumptions that the parser makes about an ambiguous tree, and the renames that confirm them."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from explorer.check.parse.raw_tree import LEFT, LEFT_STRICT, TRUE
from explorer.errors import InputError
from explorer.language import Message, format_quoted_list, lazy, quote_text

type Renames = Sequence[tuple[str, str]]  # confirmed pairs: a text of the submitted tree, and its meaning

# Special THEIRS keys of `--rename`, for what a tree does not print. SPECIAL_CHOICES lists their OURS values.
FIRST_SIDE, NUMBERED_ATTRIBUTES, VALUE_ORDER = "first-side", "numbered-attributes", "value-order"
COMMAS = "commas"
SIDE_KEYS = {LEFT: "left-side", LEFT_STRICT: "left-side", TRUE: "true-side"}
VALUE_ORDERS: tuple[str, ...] = ("alphabetical", "appearance")
_SIGNS = ("<=", "<", ">", ">=")
SPECIAL_CHOICES = {
    **dict.fromkeys(SIDE_KEYS.values(), _SIGNS),
    FIRST_SIDE: ("yes", "no"),
    NUMBERED_ATTRIBUTES: ("by-values",),
    VALUE_ORDER: VALUE_ORDERS,
    COMMAS: ("between-values", "in-values"),
}
WORD_CHOICES = ("", "not", "else", "=", "!=", *_SIGNS)  # valid meanings of a word that is not in the dataset


class Assumption(NamedTuple):
    """A proposed interpretation. Adding `(submitted, reference)` to the renames confirms it."""

    submitted: str
    reference: str
    text: Message  # one sentence
    choices: tuple[str, ...] = ()  # every valid meaning of `submitted`, offered as corrections
    is_reversal: bool = False  # contradicts the conventional meaning of `submitted`, such as 1 for "no"


def parse_rename(argument: str) -> tuple[str, str]:
    """Split the argument of `--rename THEIRS=OURS`. An empty OURS means that the word is skipped."""
    submitted, separator, reference = argument.partition("=")
    if not separator or not submitted.strip():
        raise InputError(lazy("--rename takes THEIRS=OURS, not {argument}.", argument=quote_text(argument)))
    return submitted.strip(), reference.strip()


def assume_attribute(text: str, name: str, choices: tuple[str, ...]) -> Assumption:
    message = lazy("{text} is the attribute {name}.", text=quote_text(text), name=quote_text(name))
    return Assumption(text, name, message, choices)


def assume_value(key: str, text: str, name: str, column: str, choices: tuple[str, ...]) -> Assumption:
    """Build the assumption for a value or class. `key` is `text`, prefixed with `column` if it is ambiguous."""
    message = lazy(
        "Under {column}, {text} is {name}.", column=quote_text(column), text=quote_text(text), name=quote_text(name)
    )
    return Assumption(key, name, message, choices)


def assume_word(word: str, meaning: str) -> Assumption:
    if not meaning:
        return Assumption(word, "", lazy("{word} does not change the meaning.", word=quote_text(word)), ("", "not"))
    message = lazy("{word} means {meaning}.", word=quote_text(word), meaning=quote_text(meaning))
    return Assumption(word, meaning, message, _SIGNS if meaning in _SIGNS else (meaning,))


def assume_commas(group: str, values: Sequence[str]) -> Assumption:
    message = lazy("{group} lists the values {values}.", group=quote_text(group))
    choices = SPECIAL_CHOICES[COMMAS]
    return Assumption(COMMAS, choices[0], message.fill(values=format_quoted_list(values, 10)), choices)


def assume_structure(used_keys: set[str], comparisons: Mapping[str, str], value_order: str) -> Iterator[Assumption]:
    """Yield an assumption for each sign, side or value order in `used_keys`, which the tree does not print."""
    left_message = lazy("No sign is printed for a threshold: the left or first side is {sign}.")
    true_message = lazy("No sign is printed for a threshold: the true side is {sign}.")
    for kind, sign in comparisons.items():
        if kind in used_keys:
            message = true_message if kind == TRUE else left_message
            symbol = sign.replace("<=", "≤").replace(">=", "≥")
            yield Assumption(SIDE_KEYS[kind], sign, message.fill(sign=symbol), _SIGNS)
    if FIRST_SIDE in used_keys:
        message = lazy("Of a question's two sides, the left or first is its yes.")
        yield Assumption(FIRST_SIDE, "yes", message, SPECIAL_CHOICES[FIRST_SIDE])
    if NUMBERED_ATTRIBUTES in used_keys:
        message = lazy("An attribute that lacks a test's values stands for the one that has them.")
        yield Assumption(NUMBERED_ATTRIBUTES, "by-values", message, SPECIAL_CHOICES[NUMBERED_ATTRIBUTES])
    if VALUE_ORDER in used_keys and value_order == "appearance":
        message = lazy("Values are coded from 0 in order of appearance, as by pandas' factorize.")
        yield Assumption(VALUE_ORDER, value_order, message, VALUE_ORDERS)

"""Errors for a name that is not in the dataset. Each suggests a close match or lists the valid names."""

from collections.abc import Sequence
from typing import NamedTuple

from explorer.check.parse.names.typos import find_close_match
from explorer.data.dataset import Attribute, Dataset
from explorer.errors import InputError
from explorer.language import Message, Sentence, format_quoted_list, lazy, quote_text

_MAX_LISTED_CHOICES = 10


class _MessageVariants(NamedTuple):
    no_choices: Sentence
    close_match: Sentence
    no_match: Sentence


_ATTRIBUTE = _MessageVariants(
    lazy("{text} at {location} is not an attribute of this data; check the data set."),
    lazy("{text} at {location} is not an attribute of this data; did you mean {match}?"),
    lazy("{text} at {location} is not an attribute of this data; it has {choices}. Is the right table chosen?"),
)
_CLASS = _MessageVariants(
    lazy("{text} at {location} is not a class of {column}; check the data set."),
    lazy("{text} at {location} is not a class of {column}; did you mean {match}?"),
    lazy("{text} at {location} is not a class of {column}; it has {choices}."),
)
_VALUE = _MessageVariants(
    lazy("{text} at {location} is not a value of {column}; check the data set."),
    lazy("{text} at {location} is not a value of {column}; did you mean {match}?"),
    lazy("{text} at {location} is not a value of {column}; it has {choices}."),
)


def build_unknown_attribute_error(text: str, data: Dataset, location: Message) -> InputError:
    names = [attribute.name for attribute in data.attributes]
    return InputError(_build_message(_ATTRIBUTE, text, names, location))


def build_unknown_class_error(text: str, data: Dataset, location: Message) -> InputError:
    return InputError(_build_message(_CLASS, text, data.classes, location).fill(column=quote_text(data.class_name)))


def build_unknown_value_error(text: str, attribute: Attribute, location: Message) -> InputError:
    message = _build_message(_VALUE, text, attribute.values or (), location)
    return InputError(message.fill(column=quote_text(attribute.name)))


def _build_message(variants: _MessageVariants, text: str, choices: Sequence[str], location: Message) -> Sentence:
    if not choices:
        message = variants.no_choices
    elif (match := find_close_match(text.strip()[:200], choices)) is not None:
        message = variants.close_match.fill(match=quote_text(match))
    else:
        message = variants.no_match.fill(choices=format_quoted_list(choices, _MAX_LISTED_CHOICES))
    return message.fill(text=quote_text(text), location=location)

"""Matching of printed names to the dataset's attributes, values and classes, tolerant of spelling."""

import re
from collections.abc import Sequence
from functools import cache, cached_property

import numpy as np

from explorer.check.parse.assumptions import COMMAS, SPECIAL_CHOICES, WORD_CHOICES, Assumption, Renames
from explorer.check.parse.groups import is_group, split_group
from explorer.check.parse.normalization import NameLookup, find_synonym, normalize_name, parse_number
from explorer.data.dataset import Dataset
from explorer.language import Message

_NUMBERED_COLUMN = re.compile(r"(?:(?:feature|feat|attribute|attr|column|col|[xfa])[_ ]?|x\[)?([0-9]{1,9})\]?", re.I)


def parse_column_number(text: str) -> int | None:
    """Return 3 for `feature_3`, `x[3]` or `3`."""
    match = _NUMBERED_COLUMN.fullmatch(text.strip())
    return int(match[1]) if match else None


class NameMatcher:
    """Each `find_` method for a single name returns its index, or None if the dataset does not have it."""

    def __init__(
        self, data: Dataset, excluded_columns: Sequence[str] = (), renames: Renames = (), trusts_numbering: bool = True
    ) -> None:
        """If `trusts_numbering` is false, numbered names are resolved by fit to the cases, like unknown names."""
        self.data, self.excluded_columns = data, excluded_columns
        self.renames, self.trusts_numbering = renames, trusts_numbering
        # `parse_tree` sets these three.
        self.assumptions: list[Assumption] = []  # empty if the parse is unambiguous
        self.warnings: list[Message] = []
        self.uses_numbering = False

        self._attributes = NameLookup([attribute.name for attribute in data.attributes])
        self._classes, self._short_classes = NameLookup(data.classes), NameLookup(_remove_shared_prefix(data.classes))
        self._values = [NameLookup(attribute.values or ()) for attribute in data.attributes]
        values = {value for attribute in data.attributes for value in attribute.values or ()}
        self._any_value = NameLookup(list({normalize_name(value): value for value in values}.values()))
        self._comma_values = NameLookup([value for value in values if "," in value])
        self._max_commas = max((value.count(",") for value in values), default=0)
        self._split_group = cache(self._split_group_uncached)
        self.spellings = {*values, *data.classes, *(attribute.name for attribute in data.attributes)}
        self.keywords: dict[str, str] = {}  # confirmed words that mean a sign, `not`, `else`, or nothing
        self.special_renames: dict[str, str] = {}  # by key of SPECIAL_CHOICES
        self.unused_renames = [pair for pair in renames if not self._apply_rename(*pair)]

    def copy_without_numbering(self) -> NameMatcher:
        return NameMatcher(self.data, self.excluded_columns, self.renames, trusts_numbering=False)

    def _apply_rename(self, text: str, meaning: str) -> bool:
        """Make `text`, which may start with `COLUMN:`, an alias of `meaning`. Return whether `meaning` is valid."""
        if meaning in SPECIAL_CHOICES.get(text, ()):
            self.special_renames[text] = meaning
            return True
        lookups = [self._attributes, self._classes, *self._values]
        column, _, unscoped_text = text.rpartition(":")
        if column and self.is_class_column(column):
            text, lookups = unscoped_text, [self._classes]
        elif column and (attribute := self.find_attribute(column)) is not None:
            text, lookups = unscoped_text, [self._values[attribute]]
        indices = [(lookup, lookup.find_unaliased_index(meaning)) for lookup in lookups if meaning]
        targets = [(lookup, index) for lookup, index in indices if index is not None]
        for lookup, index in targets:
            lookup.add_alias(text, index)
            if lookup in self._values:
                self._any_value.add_alias(text, 0)
        if targets and not parse_number(text):
            self.spellings.add(text)
        elif not targets and meaning in WORD_CHOICES:
            self.keywords[text.casefold()] = meaning
        return bool(targets) or meaning in WORD_CHOICES

    def needs_scope(self, text: str, name: str) -> bool:
        """Return whether renaming `text` to `name` needs a `COLUMN:` prefix, because it would apply to others too."""
        lookups = [self._attributes, self._classes, *self._values]
        return bool(parse_number(text)) or sum(lookup.find_unaliased_index(name) is not None for lookup in lookups) > 1

    def find_attribute(self, text: str) -> int | None:
        return self._attributes.find_index(text)

    def find_value(self, attribute: int, text: str) -> int | None:
        return self._values[attribute].find_index(text)

    def is_possible_value(self, attribute: int, text: str) -> bool:
        """Return whether `text` is a value of `attribute`, a synonym of one, or a valid code for one."""
        values, number = self.data.attributes[attribute].values, parse_number(text)
        if values is None:
            return bool(number)
        is_code = number and number[0] in range(len(values)) and not all(map(parse_number, values))
        return bool(is_code) or self.find_value(attribute, text) is not None or find_synonym(text, values) is not None

    def list_codes(self, attribute: int, value_order: str) -> list[float]:
        """Return the code of each value of a nominal `attribute`. `value_order` is one of VALUE_ORDERS."""
        values, column = self.data.attributes[attribute].values or (), self.data.x[attribute]
        order = sorted(range(len(values)), key=values.__getitem__)
        if value_order == "appearance":
            order = list(dict.fromkeys([*column[~np.isnan(column)].astype(int).tolist(), *order]))
        return list(map(float, np.argsort(order)))

    def find_class(self, text: str) -> int | None:
        index = self._classes.find_index(text)
        return self._short_classes.find_index(text) if index is None else index

    def is_attribute(self, text: str) -> bool:
        return self.find_attribute(text) is not None

    def is_value(self, text: str) -> bool:
        return self.is_value_of(None, text)

    def is_value_of(self, name: str | None, text: str) -> bool:
        """Return whether `text` is a value of the attribute `name`, or a group with one. Any, if `name` is unknown."""
        lookup = self._get_value_lookup(name)
        return any(lookup.find_index(value) is not None for value in self.list_values(name, text))

    def list_values(self, name: str | None, text: str) -> list[str]:
        """Return the items of `text` if it is a group of values of the attribute `name`, and otherwise just `text`."""
        if not is_group(text):
            return [text]
        return self._split_group(name, text, self.special_renames.get(COMMAS) == "in-values")

    def is_ambiguous_group(self, name: str, text: str) -> bool:
        """Return whether a comma in `text` could either separate two values or be part of one."""
        return is_group(text) and self._split_group(name, text, True) != self._split_group(name, text, False)

    def _get_value_lookup(self, name: str | None) -> NameLookup:
        attribute = None if name is None else self.find_attribute(name)
        return self._any_value if attribute is None else self._values[attribute]

    def _split_group_uncached(self, name: str | None, text: str, prefers_joining: bool) -> list[str]:
        lookup = self._get_value_lookup(name)

        def is_value(item: str) -> bool:
            # The lookup ignores punctuation, so it would match `a, b` with a value `ab`.
            has_valid_commas = "," not in item or self._comma_values.find_index(item) is not None
            return has_valid_commas and lookup.find_index(item) is not None

        return [text] if is_value(text) else split_group(text, is_value, self._max_commas, prefers_joining)

    def is_class(self, text: str) -> bool:
        return self.find_class(text) is not None

    def is_class_column(self, text: str) -> bool:
        return normalize_name(text) == normalize_name(self.data.class_name)

    def has_name(self, text: str) -> bool:
        return text in self.spellings or self.is_attribute(text) or self.is_value(text) or self.is_class(text)

    def get_attribute_key(self, name: str) -> int | str:
        """Return a key that is equal for all spellings of one attribute."""
        attribute = self.find_attribute(name)
        return name if attribute is None else attribute

    def is_same_attribute(self, name: str, other_name: str) -> bool:
        return self.get_attribute_key(name) == self.get_attribute_key(other_name)

    def parse_one_hot(self, name: str) -> tuple[int, int] | None:
        """Return the attribute and value indices of a one-hot column such as `outlook_sunny`."""
        column = re.sub(r"^\w+?__", "", name[:200])  # a ColumnTransformer's prefix
        for separator in re.finditer("[_=]", column):
            attribute = self.find_attribute(column[: separator.start()])
            if attribute is not None and (value := self.find_value(attribute, column[separator.end() :])) is not None:
                return attribute, value
        return None

    def find_majority_class(self, counts: Sequence[tuple[str, float]]) -> str:
        """Return the class with the highest count, or "" if all are 0. A tie goes to the dataset's first class."""
        name, count = min(counts, key=lambda pair: (-pair[1], self.find_class(pair[0]) or 0))
        return name if count > 0 else ""

    @cached_property
    def irregular_names(self) -> list[str]:
        """The names that are not a single word or number."""
        names = {name.strip() for name in (*self.spellings, self.data.class_name)}
        return [name for name in names if name and not re.fullmatch(r"\w+(-\w+)*", name) and not parse_number(name)]


def _remove_shared_prefix(classes: Sequence[str]) -> list[str]:
    """Return `setosa` for `Iris-setosa`, as scikit-learn names it. Empty if `classes` share no prefix."""
    parts = [re.split("[-_]", name, maxsplit=1) for name in classes]
    is_shared = len(classes) > 1 and all(len(pair) == 2 and pair[0] == parts[0][0] for pair in parts)
    return [pair[1] for pair in parts] if is_shared and all(pair[1].isalpha() for pair in parts) else []

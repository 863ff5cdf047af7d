"""How a setting is described and validated. settings.py declares each one with an Option."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from numbers import Real
from typing import Any, Final, Literal

from explorer.errors import InputError
from explorer.language import Message, NumericText, Text, lazy

BALANCED: Final = "balanced"
# Pairs of a class name and its factor, sorted by name. `Settings` also accepts them as a mapping.
type ClassWeight = Literal["balanced"] | tuple[tuple[str, float], ...] | None


@dataclass(frozen=True)
class Option:
    """The label, help text and valid values of one setting."""

    label: Message
    help: Message
    value_type: type
    group: Message
    choices: Mapping[str, Text] = field(default_factory=dict)
    minimum: float = 0
    maximum: float = math.inf
    is_optional: bool = False

    def is_valid(self, value: object) -> bool:
        if value is None:
            return self.is_optional
        if self.choices:
            return isinstance(value, str) and value in self.choices
        if self.value_type is bool:
            return value in (True, False)
        if not isinstance(value, Real) or not value < 1e300:
            return False
        return self.minimum <= float(value) <= self.maximum and (self.value_type is float or value % 1 == 0)

    def normalize(self, value: Any) -> Any:
        """Convert a valid `value` other than None to the form that `Settings` stores."""
        return self.value_type(value)

    @property
    def expected_text(self) -> Message:
        """A phrase that describes the valid values."""
        if self.choices:
            return lazy("one of {choices}", choices=", ".join(self.choices))
        if self.value_type is bool:
            return lazy("true or false")
        low, high = NumericText(f"{self.minimum:,.10g}"), NumericText(f"{self.maximum:,.10g}")
        if self.maximum == math.inf:
            return lazy("a number from {low} up", low=low)
        if self.value_type is int:
            return lazy("a whole number from {low} to {high}", low=low, high=high)
        return lazy("a number from {low} to {high}", low=low, high=high)

    def create_error(self, name: str, value: object) -> InputError:
        message = lazy("{name} must be {expected}, not {value}.")
        text = NumericText(value) if type(value) is float else repr(value)
        return InputError(message.fill(name=name, expected=self.expected_text, value=text))


class ClassWeightOption(Option):
    def is_valid(self, value: object) -> bool:
        if value is None or isinstance(value, str):
            return value in (None, BALANCED)
        pairs = list(value.items()) if isinstance(value, Mapping) else value
        return isinstance(pairs, list | tuple) and all(map(self._is_valid_pair, pairs))

    @staticmethod
    def _is_valid_pair(pair: object) -> bool:
        match pair:
            case (str(), Real() as factor):
                return factor < 1e300 and float(factor) > 0
        return False

    def normalize(self, value: Any) -> ClassWeight:
        if isinstance(value, str):
            return BALANCED
        return tuple(sorted((str(name), float(factor)) for name, factor in dict(value).items())) or None

    @property
    def expected_text(self) -> Message:
        return lazy("balanced, or a positive, finite weight for each named class")

"""Checking one number that a student computed for an attribute at a node."""

import math
from collections.abc import Iterator, Sequence
from decimal import Decimal
from typing import NamedTuple

from explorer.check import deferred
from explorer.check.compare.verdicts import describe_attribute_scores
from explorer.check.diagnose.quantities import Quantity, list_quantities
from explorer.check.parse.normalization import parse_number
from explorer.engine.inspect.node_statistics import NodeStatistics
from explorer.engine.tree import Branch
from explorer.errors import InputError
from explorer.explain.ranking_metric import get_impurity_name
from explorer.language import Message, Sentence, join_sentences, lazy, quote_text

_CORRECT_GAIN = lazy("Right: the gain of {name} is {exact}.")
_CORRECT_RATIO = lazy("Right: the gain ratio of {name} is {exact}.")
_CORRECT_IMPURITY = lazy("Right: {name} leaves the {impurity} at {exact}.")
_CORRECT_DECREASE = lazy("Right: {name} lowers the {impurity} by {exact}.")
_ROUNDING_NOTE = lazy("Your last digit is one off, as in books that truncate or that subtract rounded numbers.")
_OFF_BY_ONE_NOTE = lazy("Your last digit is one off.")
_TOO_FEW_DIGITS = lazy(
    "{number} is not right, and has too few digits to tell its cause from chance. Type more of them."
)
# The probability that a random number with as many significant digits matches the reported cause or a likelier one.
_MAX_CHANCE = 0.05


class NumberVerdict(NamedTuple):
    is_correct: bool
    text: Message


class _CorrectScore(NamedTuple):
    value: float
    text: Sentence
    is_criterion: bool  # the score that decides between attributes
    is_in_use: bool = True  # these settings compute it


class _TypedNumber(NamedTuple):
    """A number and its count of decimals, which gives its precision."""

    number: float
    decimals: int

    @property
    def unit(self) -> float:
        return max(10.0**-self.decimals, 2e-9)

    def is_rounding_of(self, value: float) -> bool:
        return abs(value - self.number) <= 0.5 * self.unit + 1e-12

    def is_off_by_one(self, value: float) -> bool:
        """With fewer than three decimals, an error in the last digit is too large to be a rounding error."""
        return self.decimals >= 3 and abs(value - self.number) <= self.unit + 1e-12

    def is_approximation_of(self, value: float) -> bool:
        return self.is_off_by_one(value) or (self.decimals == 2 and 0 <= value - self.number < self.unit)

    def estimate_chance(self, values: Sequence[float], max_error: int) -> float:
        """Return the fraction of numbers of this shape within `max_error` last-digit units of one of `values`."""
        if not self.number:
            return 1.0
        shape = _get_shape(self.number)
        units = {round(value / self.unit) for value in values if math.isfinite(value / self.unit)}
        matched_units = {unit + error for unit in units for error in range(-max_error, max_error + 1)}
        guesses = [round(unit * self.unit, self.decimals) for unit in matched_units]
        match_count = sum(_get_shape(guess) == shape for guess in guesses)
        return max(match_count, 1) / 9 * 0.1 ** (shape.digit_count - 1)


class _NumberShape(NamedTuple):
    is_negative: bool
    exponent: int
    digit_count: int  # significant digits, without trailing decimal zeros: 0.500 is as easy to guess as 0.5


def _get_shape(number: float) -> _NumberShape:
    decimal = Decimal(repr(float(number))).normalize()
    return _NumberShape(number < 0, decimal.adjusted(), max(len(decimal.as_tuple().digits), decimal.adjusted() + 1))


def check_number(statistics: NodeStatistics, attribute: int, text: str, path: Sequence[Branch] = ()) -> NumberVerdict:
    """Accept any score of `attribute`. With the node's `path`, mistakes in case weights are tried too."""
    text = text.strip()
    number = _parse_typed_number(text)
    scores = list(_generate_correct_scores(statistics, attribute))
    quantities = sorted(list_quantities(statistics, attribute, path), key=lambda quantity: not quantity.is_in_use)
    reference_text, impurity = describe_attribute_scores(statistics, attribute), get_impurity_name(statistics.settings)

    def report_cause(cause: Quantity, max_error: int) -> NumberVerdict:
        likelier_values = [quantity.value for quantity in quantities[: quantities.index(cause) + 1]]
        if number.estimate_chance(likelier_values, max_error) > _MAX_CHANCE:
            return NumberVerdict(False, join_sentences(_TOO_FEW_DIGITS.fill(number=text), reference_text))
        note = _OFF_BY_ONE_NOTE if max_error else None
        return NumberVerdict(False, join_sentences(cause.text.fill(number=text), cause.remedy, note, reference_text))

    # Quantities that these settings compute come first: under ID3, another attribute's gain before this one's ratio.
    for is_in_use in (True, False):
        for is_match, note in ((number.is_rounding_of, None), (number.is_approximation_of, _ROUNDING_NOTE)):
            for score in (score for score in scores if score.is_in_use == is_in_use and is_match(score.value)):
                exact_value = deferred.defer_score(score.value, min_decimals=min(number.decimals, 12))
                confirmation = score.text.fill(exact=exact_value, impurity=impurity)
                details = None if score.is_criterion else reference_text
                return NumberVerdict(True, join_sentences(confirmation, note, details))
        for quantity in quantities:
            if quantity.is_in_use == is_in_use and number.is_rounding_of(quantity.value):
                return report_cause(quantity, max_error=0)
    for quantity in quantities:
        if number.is_off_by_one(quantity.value):
            return report_cause(quantity, max_error=1)
    no_match = lazy("No quantity or known mistake here gives {number}.", number=text)
    value = deferred.defer_score(statistics.impurity)
    node_text = lazy("The node's {impurity} is {value}.", impurity=impurity, value=value)
    return NumberVerdict(False, join_sentences(no_match, reference_text, node_text))


def _generate_correct_scores(statistics: NodeStatistics, attribute: int) -> Iterator[_CorrectScore]:
    """Yield the scores of `attribute`, starting with the one that the criterion compares."""
    settings, score = statistics.settings, statistics.scores[attribute]
    name, values = statistics.data.attributes[attribute].name, statistics.data.attributes[attribute].values
    if settings.uses_entropy:
        for by_ratio in (settings.by_ratio, not settings.by_ratio):
            message = (_CORRECT_RATIO if by_ratio else _CORRECT_GAIN).fill(name=name)
            is_in_use = settings.uses_ratio or not by_ratio
            yield _CorrectScore(score.get_score(by_ratio), message, by_ratio == settings.by_ratio, is_in_use)
        return
    tests = [(name, score.gain)]
    if values and statistics.has_cuts(attribute):  # textbooks compute every value against the rest
        tests = [(f"{name} = {values[int(cut.cut)]}", cut.gain) for cut in statistics.get_cuts(attribute)]
    for label, gain in sorted(tests, key=lambda test: -test[1]):
        is_best = gain >= score.gain - settings.tolerance
        impurity_after = statistics.compute_impurity_after(attribute, gain)
        yield _CorrectScore(impurity_after, _CORRECT_IMPURITY.fill(name=label), is_best)
        yield _CorrectScore(gain, _CORRECT_DECREASE.fill(name=label), is_best)


def _parse_typed_number(text: str) -> _TypedNumber:
    if not (parsed := parse_number(text.removesuffix("%").replace(",", "."))):
        message = lazy("{text} is not a number; type it like 0.123, with the digits that you have.")
        raise InputError(message.fill(text=quote_text(text)))
    number, decimals = parsed
    if text.endswith("%"):
        return _TypedNumber(number / 100, decimals + 2)
    return _TypedNumber(number, decimals or 3)  # a bare 0 or 1 is meant exactly

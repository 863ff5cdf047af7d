"""Evaluate a printed LaTeX formula from its printed numbers alone.

Printed numbers are rounded, so the evaluation uses interval arithmetic.
"""

import math
import re
from dataclasses import dataclass
from itertools import product

_TOKEN = re.compile(r"\\[a-z]+|<?\d+(?:\.\d+)?|n'|\S")
_TOLERANCE = 1e-9
_HALF_UNIT = 0.0005  # numbers have at least three decimals, without trailing zeros


@dataclass(frozen=True)
class Interval:
    low: float
    high: float

    def overlaps(self, other):
        low, high = (other.low, other.high) if isinstance(other, Interval) else (other, other)
        return self.low - _TOLERANCE <= high and low <= self.high + _TOLERANCE


UNBOUNDED = Interval(-math.inf, math.inf)


def _apply(function, *intervals):
    """Apply `function`, which must be monotonic in each argument, to `intervals`."""
    if UNBOUNDED in intervals:
        return UNBOUNDED
    values = [function(*ends) for ends in product(*((part.low, part.high) for part in intervals))]
    return Interval(min(values), max(values))


def _parse_rounded_number(text, half_unit=_HALF_UNIT):
    text = text.replace(",", "").replace("−", "-")
    if text.startswith("<"):
        return Interval(1e-12, float(text[1:]))
    half_unit = min(half_unit, 0.5 * 10.0 ** -len(text.partition(".")[2]))
    return Interval(float(text) - half_unit, float(text) + half_unit)


def is_rounding_of(text, value, half_unit=_HALF_UNIT):
    return _parse_rounded_number(text, half_unit).overlaps(value)


class _FormulaParser:
    def __init__(self, latex, symbols):
        self.tokens, self.symbols = _TOKEN.findall(latex), symbols

    def get_next_token(self):
        return self.tokens[0] if self.tokens else None

    def consume(self, expected=None):
        token = self.tokens.pop(0)
        assert expected in (None, token), (expected, token)
        return token

    def parse_sum(self):
        total = Interval(0, 0) if self.get_next_token() == "-" else self.parse_product()
        while self.get_next_token() in ("+", "-"):
            sign = 1 if self.consume() == "+" else -1
            total = _apply(lambda a, b, sign=sign: a + sign * b, total, self.parse_product())
        return total

    def parse_product(self):
        total = self.parse_factor()
        while self.get_next_token() not in (None, "+", "-", ")", "}", ","):
            if self.get_next_token() == r"\times":
                self.consume()
            total = _apply(lambda a, b: a * b, total, self.parse_factor())
        return total

    def parse_until(self, closing):
        value = self.parse_sum()
        self.consume(closing)
        return value

    def parse_factor(self):
        token = self.consume()
        if token in "({":
            value = self.parse_until(")" if token == "(" else "}")
            if self.tokens[:2] == ["^", "2"]:
                del self.tokens[:2]
                return _apply(lambda a, b: a * b, value, value)  # a square is not monotonic around 0
            return value
        if token == "-":
            return _apply(lambda a: -a, self.parse_factor())
        if token == r"\cdots":
            return UNBOUNDED
        if token == r"\frac":
            numerator, denominator = self.parse_factor(), self.parse_factor()
            return UNBOUNDED if denominator.overlaps(0) else _apply(lambda a, b: a / b, numerator, denominator)
        if token == r"\sqrt":
            return _apply(lambda a: math.sqrt(max(a, 0)), self.parse_factor())
        if token == r"\log":
            self.consume("_")
            self.consume("2")
            return _apply(lambda a: math.log2(max(a, 1e-12)), self.parse_factor())
        if token == "U":
            self.consume("(")
            return _apply(self.symbols["U"], self.parse_until(","), self.parse_until(")"))
        if token[-1].isdigit():
            return _parse_rounded_number(token)
        return Interval(self.symbols[token], self.symbols[token])


def evaluate_sides(latex, symbols):
    """The value of each side of each `=`. Every symbol in the formula must be among `symbols`."""
    latex = latex.replace("{,}", "").replace(r"\frac12", "0.500000000")
    latex = re.sub(r"_\{(\d+|\\text\{after\})\}|\\left|\\right", "", latex)
    latex = re.sub(r"\\text\{(\w+)\}", lambda word: f"\\{word[1].lower()} ", latex)
    values = []
    for side in latex.split("="):
        parser = _FormulaParser(side, {name if len(name) == 1 or name == "n'" else f"\\{name}": value
                                for name, value in symbols.items()})  # fmt: skip
        values.append(parser.parse_sum())
        assert not parser.tokens, side
    return values


def assert_evaluates_to(formula, expected, **symbols):
    for index, side in enumerate(evaluate_sides(formula.latex, symbols)):
        assert side.overlaps(expected), f"side {index} of {formula.latex} is {side}, not {expected}"

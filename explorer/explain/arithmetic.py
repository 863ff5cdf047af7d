"""The calculation of a test's score as LaTeX formulas with the actual numbers. Names appear only in captions."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from string import Template
from typing import NamedTuple

import numpy as np

from explorer.data.dataset import Floats
from explorer.engine.inspect.gain_breakdown import GainBreakdown, compute_gain_breakdown
from explorer.engine.inspect.node_statistics import NodeStatistics
from explorer.engine.inspect.split import Split
from explorer.engine.splits.criteria import MEASURE_NAMES, Measure
from explorer.explain.formatting import format_score
from explorer.explain.notation import PLAIN_NOTATION, ImpuritySymbols, Notation
from explorer.language import format_weight, get_language, lazy, tr, trn

ROUNDING_NOTE = lazy(
    "Every number is calculated at full precision and rounded only for display. Books often truncate, or subtract "
    "rounded numbers, so their last digit can differ."
)
_MAX_TERMS, _MAX_BRANCHES = 5, 8
_ESCAPES = str.maketrans({sign: "\\" + sign for sign in "{}$&#%_"} | dict.fromkeys("\\^~", " "))


class Formula(NamedTuple):
    caption: str  # plain text
    latex: str


def typeset_text(text: str) -> str:
    return rf"\text{{{text.translate(_ESCAPES)}}}"


@lru_cache(maxsize=1024)
def _typeset_number(text: str) -> str:
    """Escape the separators in a formatted number. LaTeX adds a space after a bare comma, and has no locale."""
    text = text.replace("−", "-")
    text = re.sub(r"[^\d.,<-]", lambda match: r"\," if match[0].isspace() else typeset_text(match[0]), text)
    return re.sub(r"(?<!\\),", "{,}", text)


def typeset_score(value: float) -> str:
    return _typeset_number(format_score(value))


def typeset_weight(value: float, decimals: int = 3) -> str:
    return _typeset_number(format_weight(value, decimals))


def typeset_fraction(numerator: float, denominator: float) -> str:
    return rf"\frac{{{typeset_weight(numerator)}}}{{{typeset_weight(denominator)}}}"


def join_terms(terms: Iterable[str], operator: str) -> str:
    displayed_terms = list(terms)
    if len(displayed_terms) > _MAX_TERMS:
        displayed_terms[_MAX_TERMS - 2 : -1] = [r"\cdots"]
    return f" {operator} ".join(displayed_terms)


def _typeset_entropy_sum(weights: Floats) -> str:
    shares = (typeset_fraction(weight, weights.sum()) for weight in weights[weights > 0])
    return "-" + join_terms((rf"{share}\log_2{share}" for share in shares), "-")


def _typeset_impurity_sum(weights: Floats, measure: Measure) -> str:
    if measure == Measure.ENTROPY:
        return _typeset_entropy_sum(weights)
    if measure == Measure.ERROR:
        return f"1 - {typeset_fraction(weights.max(), weights.sum())}"
    shares = (typeset_fraction(weight, weights.sum()) for weight in weights[weights > 0])
    return "1 - " + join_terms((rf"\left({share}\right)^2" for share in shares), "-")


def _typeset_symbol(template: str, has_missing: bool = False, branch: int = 0) -> str:
    """Substitute the placeholders of a notation's `template`."""
    words = {"after": tr("after"), "gain": tr("gain"), "split": tr("split"), "ratio": tr("ratio")}
    placeholders = {name: typeset_text(word) for name, word in words.items()}
    return Template(template).substitute(placeholders, D=r"\tilde{D}" if has_missing else "D", v=branch)


def _typeset_impurity(symbol: str, weights: Floats, measure: Measure, value: float) -> str:
    return f"{symbol} = {_typeset_impurity_sum(weights, measure)} = {typeset_score(value)}"


def build_node_impurity_formulas(statistics: NodeStatistics, notation: Notation = PLAIN_NOTATION) -> list[Formula]:
    if not statistics.weight:
        return []
    measure = statistics.settings.measure
    caption = tr("Impurity ({impurity}): how mixed the classes are", impurity=MEASURE_NAMES[measure])
    symbol = _typeset_symbol(notation.symbols[measure].before)
    return [Formula(caption, _typeset_impurity(symbol, statistics.class_weights, measure, statistics.impurity))]


def _iter_impurity_formulas(
    statistics: NodeStatistics, split: Split, terms: GainBreakdown, symbols: ImpuritySymbols
) -> Iterator[Formula]:
    sizes, name = terms.table.sum(axis=1), MEASURE_NAMES[terms.measure]
    known_weight, nonempty_branches = float(sizes.sum()), np.flatnonzero(sizes).tolist()
    caption = tr("Impurity ({impurity}): how mixed the classes are", impurity=name)
    if has_missing := statistics.weight - known_weight > 1e-9:
        caption = tr("Impurity ({impurity}) of the known cases", impurity=name)
    symbol = _typeset_symbol(symbols.before, has_missing)
    yield Formula(caption, _typeset_impurity(symbol, terms.table.sum(axis=0), terms.measure, terms.impurity_before))

    for branch_number, branch in enumerate(nonempty_branches[:_MAX_BRANCHES], 1):
        symbol = _typeset_symbol(symbols.branch, has_missing, branch_number)
        latex = _typeset_impurity(symbol, terms.table[branch], terms.measure, terms.branch_impurities[branch])
        if not terms.branch_impurities[branch] and np.count_nonzero(terms.table[branch]) > 1:
            latex = f"{symbol} = {typeset_score(0)}"  # a branch of rare values counts as pure
        yield Formula(tr("Where {condition}", condition=split.branches[branch].display_text), latex)

    caption = tr("Weighted impurity after the test")
    if len(nonempty_branches) > _MAX_BRANCHES:
        caption = trn(
            "Weighted impurity after the test, over {count} branch",
            "Weighted impurity after the test, over all {count} branches",
            len(nonempty_branches),
        )
    products = (
        rf"{typeset_fraction(sizes[branch], known_weight)} \times {typeset_score(terms.branch_impurities[branch])}"
        for branch in nonempty_branches
    )
    symbol = _typeset_symbol(symbols.after, has_missing)
    yield Formula(caption, f"{symbol} = {join_terms(products, '+')} = {typeset_score(terms.impurity_after)}")


def _iter_gain_formulas(
    statistics: NodeStatistics, split: Split, terms: GainBreakdown, symbols: ImpuritySymbols
) -> Iterator[Formula]:
    gain = _typeset_symbol(symbols.gain)
    reduction = f"{typeset_score(terms.impurity_before)} - {typeset_score(terms.impurity_after)}"
    if terms.known_share < 1:
        latex = rf"\rho = {typeset_fraction(terms.table.sum(), statistics.weight)} = {typeset_score(terms.known_share)}"
        yield Formula(tr("Known fraction (ρ) of the weight"), latex)
        reduction = rf"{typeset_score(terms.known_share)} \times ({reduction})"
    uses_entropy = statistics.settings.uses_entropy
    caption = tr("Information gain: the decrease in entropy") if uses_entropy else tr("Gain: the decrease in impurity")
    yield Formula(caption, f"{gain} = {reduction} = {typeset_score(terms.raw_gain)}")
    if terms.penalty:
        cut_count = statistics.scores[split.attribute].admissible_count
        penalty = rf"\frac{{\log_2 {cut_count}}}{{{typeset_weight(statistics.weight)}}}"
        latex = f"{gain} = {typeset_score(terms.raw_gain)} - {penalty} = {typeset_score(terms.gain)}"
        yield Formula(tr("Less the threshold penalty, for the cuts tried"), latex)


def _iter_ratio_formulas(terms: GainBreakdown, notation: Notation) -> Iterator[Formula]:
    split, ratio = _typeset_symbol(notation.split_info), _typeset_symbol(notation.ratio)
    caption = tr("Split information: how finely the test divides")
    if len(terms.outcome_weights) > len(terms.table):
        caption = tr("Split information, including missing values")
    gain, split_info = typeset_score(terms.gain), typeset_score(terms.split_info)
    yield Formula(caption, f"{split} = {_typeset_entropy_sum(terms.outcome_weights)} = {split_info}")
    if terms.split_info:
        latex = rf"{ratio} = \frac{{{gain}}}{{{split_info}}} = {typeset_score(terms.ratio)}"
        yield Formula(tr("Gain ratio: gain for each bit of split information"), latex)


def _iter_fraction_formulas(statistics: NodeStatistics, split: Split) -> Iterator[Formula]:
    sizes = split.known_weights.sum(axis=1)[split.missing_fractions > 0]
    if statistics.settings.missing_split == "fractional" and split.missing_weights.any() and len(sizes) > 1:
        separator = rf"{get_language().list_separator}\;"
        shares = join_terms((typeset_fraction(size, sizes.sum()) for size in sizes), separator)
        yield Formula(tr("Each branch's share of a case with a missing value"), rf"\tilde{{r}}_v = {shares}")


def build_split_formulas(
    statistics: NodeStatistics, split: Split, notation: Notation = PLAIN_NOTATION
) -> list[Formula]:
    terms = compute_gain_breakdown(statistics, split)
    if not terms.table.any():
        return build_node_impurity_formulas(statistics, notation)
    symbols = notation.symbols[terms.measure]
    formulas = [*_iter_impurity_formulas(statistics, split, terms, symbols)]
    formulas += _iter_gain_formulas(statistics, split, terms, symbols)
    if statistics.settings.uses_ratio:
        formulas += _iter_ratio_formulas(terms, notation)
    return [*formulas, *_iter_fraction_formulas(statistics, split)]

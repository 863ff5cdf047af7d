"""Both sides of a pruning decision as LaTeX formulas with the actual numbers."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from explorer.data.dataset import Floats
from explorer.engine.prune import chi2, loss, mep, pep
from explorer.engine.prune.estimate import estimate_leaf_errors, get_terminal_counts
from explorer.engine.prune.methods import CCP, CHI2, EBP, LOSS, MEP, PEP, PRE, REP, PruningMethod
from explorer.engine.prune.result import Decision, PruningResult
from explorer.engine.splits.impurity import compute_impurities
from explorer.engine.tree import Tree
from explorer.explain.arithmetic import (
    Formula,
    join_terms,
    typeset_fraction,
    typeset_score,
    typeset_text,
    typeset_weight,
)
from explorer.explain.formatting import format_compact
from explorer.explain.ranking_metric import get_impurity_name
from explorer.language import format_weight, get_language, tr, trn

_MAX_CHI2_TERMS = 12  # enough for a table that is worked by hand


class _Context(NamedTuple):
    """What a method's formulas may need besides the decision."""

    pruning: PruningResult
    tree: Tree
    confidence: float


def _build_generic_formulas(decision: Decision, context: _Context) -> list[Formula]:
    """Show the two compared scores, for a method that is not in `_FORMULA_BUILDERS`."""
    return [
        Formula(tr("As a leaf"), typeset_score(decision.leaf_cost)),
        Formula(tr("As a subtree"), typeset_score(decision.subtree_cost)),
    ]


def _build_ebp_formulas(decision: Decision, context: _Context) -> list[Formula]:
    def typeset_product(weight: float, estimate: float) -> str:
        return rf"{typeset_weight(weight)} \times {typeset_score(estimate / weight if weight else 0)}"

    tree, confidence = context.tree, context.confidence
    weight = typeset_weight(decision.weight)
    symbolic = rf"{weight} \times U({typeset_weight(decision.leaf_errors)}{get_language().list_separator} {weight})"
    weights, errors = get_terminal_counts(tree, decision.node)
    leaf_estimates = estimate_leaf_errors(weights, errors, tree.settings.replace(confidence=confidence))
    terms = join_terms(map(typeset_product, weights, leaf_estimates, strict=True), "+")
    leaf_product = typeset_product(decision.weight, decision.leaf_cost)
    leaf_cost, subtree_cost = typeset_score(decision.leaf_cost), typeset_score(decision.subtree_cost)
    caption = tr("As a leaf: weight × upper error rate U, at confidence {level}", level=format_compact(confidence))
    formulas = [
        Formula(caption, f"{symbolic} = {leaf_product} = {leaf_cost}"),
        Formula(tr("As a subtree: the same for each of its leaves"), f"{terms} = {subtree_cost}"),
    ]
    if np.isfinite(decision.branch_cost):
        added_errors = typeset_score(decision.branch_cost - decision.branch_errors)
        latex = f"{typeset_weight(decision.branch_errors)} + {added_errors} = {typeset_score(decision.branch_cost)}"
        formulas.append(Formula(tr("The largest branch, given all the cases: observed + added"), latex))
    return formulas


def _build_pep_formulas(decision: Decision, context: _Context) -> list[Formula]:
    corrected = pep.correct_errors(decision.subtree_errors, decision.leaf_count)
    n, weight = typeset_weight(corrected), typeset_weight(decision.weight)
    root = rf"\sqrt{{\frac{{{n} \times ({weight} - {n})}}{{{weight}}}}}" if corrected < decision.weight else "0"
    symbol = typeset_text(tr("SE"))
    standard_error = typeset_score(pep.compute_standard_error(corrected, decision.weight))
    return [
        Formula(
            tr("As a leaf: its errors, and a half"),
            rf"e + \frac12 = {typeset_weight(decision.leaf_errors)} + \frac12 = {typeset_score(decision.leaf_cost)}",
        ),
        Formula(
            tr("The subtree's errors, and a half for each leaf that has cases"),
            f"n' = {typeset_weight(decision.subtree_errors)} + {typeset_fraction(decision.leaf_count, 2)} = {n}",
        ),
        Formula(tr("Its standard error"), f"{symbol} = {root} = {standard_error}"),
        Formula(tr("As a subtree"), f"n' + {symbol} = {n} + {standard_error} = {typeset_score(decision.subtree_cost)}"),
    ]


def _build_mep_formulas(decision: Decision, context: _Context) -> list[Formula]:
    k = len(context.tree.data.classes)
    leaf_rate = rf"\frac{{{typeset_weight(decision.leaf_errors)} + {k - 1}}}{{{typeset_weight(decision.weight)} + {k}}}"
    children = mep.compute_child_rates(context.pruning, decision.node)
    terms = (rf"{typeset_fraction(weight, decision.weight)} \times {typeset_score(rate)}" for weight, rate in children)
    subtree_latex = f"{join_terms(terms, '+')} = {typeset_score(decision.subtree_cost)}"
    leaf_latex = rf"\frac{{e + k - 1}}{{N + k}} = {leaf_rate} = {typeset_score(decision.leaf_cost)}"
    return [
        Formula(trn("As a leaf, with k = {count} class", "As a leaf, with k = {count} classes", k), leaf_latex),
        Formula(tr("As a subtree: each child's share times its rate"), subtree_latex),
    ]


def _build_ccp_formulas(decision: Decision, context: _Context) -> list[Formula]:
    numerator = f"{typeset_weight(decision.leaf_errors)} - {typeset_weight(decision.subtree_errors)}"
    denominator = rf"{typeset_weight(context.tree.weight[0])} \times ({typeset_weight(decision.leaf_count)} - 1)"
    g = typeset_score(decision.leaf_cost)
    latex = rf"g = \frac{{e - E}}{{N (L - 1)}} = \frac{{{numerator}}}{{{denominator}}} = {g}"
    return [Formula(tr("Error rate saved for each extra leaf that has cases"), latex)]


def _build_loss_formulas(decision: Decision, context: _Context) -> list[Formula]:
    tree, alpha = context.tree, typeset_weight(decision.leaf_penalty, 6)

    def typeset_products(class_weights: Floats) -> str:
        pairs = zip(class_weights.sum(axis=1), compute_impurities(class_weights, tree.settings.measure), strict=True)
        products = (rf"{typeset_weight(weight)} \times {typeset_score(impurity)}" for weight, impurity in pairs)
        return join_terms(products, "+")

    leaves = typeset_products(loss.compute_leaf_class_weights(tree, decision.node))
    penalty = rf"{typeset_weight(decision.leaf_count)} \times {alpha}"
    return [
        Formula(
            tr("As a leaf: weight × {impurity}, and the price α", impurity=get_impurity_name(tree.settings)),
            f"{typeset_products(tree.class_weights[[decision.node]])} + {alpha} = {typeset_score(decision.leaf_cost)}",
        ),
        Formula(
            tr("As a subtree: the same for each of its leaves that has cases"),
            f"{leaves} + {penalty} = {typeset_score(decision.subtree_cost)}",
        ),
    ]


def _build_chi2_formulas(decision: Decision, context: _Context) -> list[Formula]:
    def typeset_term(observed: float, expected: float) -> str:
        return rf"\frac{{({typeset_weight(observed)} - {typeset_weight(expected)})^2}}{{{typeset_weight(expected)}}}"

    table = chi2.build_contingency_table(context.tree, decision.node)
    totals = rf"{typeset_weight(table.observed[0].sum())} \times {typeset_weight(table.observed[:, 0].sum())}"
    terms = list(map(typeset_term, table.observed.flat, table.expected.flat, strict=True))
    term_sum = " + ".join(terms) if len(terms) <= _MAX_CHI2_TERMS else join_terms(terms, "+")
    branch_count, class_count = table.observed.shape
    return [
        Formula(
            tr("The first expected count: its branch's total × its class's total ÷ all cases"),
            rf"\frac{{{totals}}}{{{typeset_weight(decision.weight)}}} = {typeset_weight(table.expected[0, 0])}",
        ),
        Formula(
            tr("The statistic: (observed − expected)² ÷ expected, summed over the table"),
            f"Δ = {term_sum} = {typeset_score(decision.leaf_cost)}",
        ),
        Formula(
            tr("Degrees of freedom: (branches − 1) × (classes − 1), of those that have cases"),
            rf"({branch_count} - 1) \times ({class_count} - 1) = {table.degrees_of_freedom}",
        ),
    ]


def _build_validation_formulas(decision: Decision, context: _Context) -> list[Formula]:
    def typeset_errors(errors: float) -> str:
        text = tr("{errors} of {cases}", errors=format_weight(errors, 3), cases=format_weight(decision.weight, 3))
        return typeset_text(text)

    return [
        Formula(tr("Validation errors as a leaf"), typeset_errors(decision.leaf_errors)),
        Formula(tr("Validation errors with the test"), typeset_errors(decision.subtree_errors)),
    ]


_FORMULA_BUILDERS: dict[PruningMethod, Callable[[Decision, _Context], list[Formula]]] = {
    EBP: _build_ebp_formulas,
    PEP: _build_pep_formulas,
    MEP: _build_mep_formulas,
    CCP: _build_ccp_formulas,
    LOSS: _build_loss_formulas,
    CHI2: _build_chi2_formulas,
    REP: _build_validation_formulas,
    PRE: _build_validation_formulas,
}


def build_pruning_formulas(pruning: PruningResult, decision: Decision, tree: Tree, confidence: float) -> list[Formula]:
    """Return the formulas of `decision`. `tree` is the tree just before it."""
    build_formulas = _FORMULA_BUILDERS.get(pruning.method, _build_generic_formulas)
    return build_formulas(decision, _Context(pruning, tree, confidence))

"""Every formula and number that is printed about growing matches a naive C4.5."""

import math
import re

import pytest

from explorer.engine.inspect.node_statistics import compute_node_statistics
from explorer.engine.learn import learn_model
from explorer.explain import node_narration, verdicts
from explorer.explain.arithmetic import Formula, build_node_impurity_formulas, build_split_formulas
from explorer.explain.notation import NOTATIONS
from tests.explain.formulas import assert_evaluates_to, is_rounding_of
from tests.support.naive import NaiveLearner, sum_weights
from tests.support.tables import C45, CART, ID3, TEXTBOOK, generate_dataset, generate_settings, load_dataset

BOOK_EXAMPLES = [
    ("weather", TEXTBOOK),
    ("golf-missing", C45),
    ("watermelon-2.0a", ID3),
    ("watermelon-3.0", C45),
    ("labor", C45),
    ("loan", CART),
    ("weather", CART),
    ("golf", C45.replace(criterion="error")),
]
EXAMPLES = [*BOOK_EXAMPLES, *((seed, None) for seed in range(40))]


def pair_with_naive_nodes(name, settings):
    """Return the naive C4.5, the tree, and the pairs (node, naive node)."""
    data, settings = (load_dataset(name), settings) if settings else (generate_dataset(name), generate_settings(name))
    naive, tree = NaiveLearner(data, settings), learn_model(data, settings).grow_result.grown
    return naive, tree, zip(tree.order.tolist(), naive.grow().iterate_nodes(), strict=True)


def group_by_branch(naive, cases, test):
    pairs, values = naive.list_scored_cases(cases, test.attribute), naive.data.attributes[test.attribute].values
    if test.cut is None:
        return [[case for value, case in pairs if value == index] for index in range(len(values))]
    if isinstance(test.cut, list):
        return [[case for value, case in pairs if value in group] for group in test.cut]
    sides = [(value == test.cut if values else value <= test.cut, case) for value, case in pairs]
    return [[case for first, case in sides if first == side] for side in (True, False)]


def get_impurity_symbol(settings):
    return {"gini": "gini", "error": "E"}.get(settings.criterion, "H")


def compute_impurity_after(naive, cases, test):
    groups = group_by_branch(naive, cases, test)
    return sum(sum_weights(g) * naive.impurity(naive.count_classes(g)) for g in groups) / sum(map(sum_weights, groups))


def iter_expected_formulas(naive, cases, test, cut_count):
    """Yield (part of the caption, symbol, value) for each formula."""
    groups, settings = [group for group in group_by_branch(naive, cases, test) if group], naive.settings
    known = [case for group in groups for case in group]
    has_missing = len(known) < len(cases)
    counts_missing = has_missing and settings.missing_scoring != "ignore"
    impurities, symbol = [naive.impurity(naive.count_classes(group)) for group in groups], get_impurity_symbol(settings)
    yield "the known cases" if has_missing else "the classes", symbol, naive.impurity(naive.count_classes(known))
    for value in impurities[:8]:
        yield "Where", symbol, value
    yield "after", symbol, compute_impurity_after(naive, cases, test)
    if counts_missing:
        yield "Known fraction", "rho", sum_weights(known) / sum_weights(cases)
    yield "the decrease in", "gain", test.gain
    gain = test.gain
    if not naive.uses_entropy:
        return
    if settings.mdl and naive.data.attributes[test.attribute].is_numeric and cut_count > 1:
        gain -= math.log2(cut_count) / sum_weights(cases)
        yield "penalty", "gain", gain
    if "ratio" not in (settings.criterion, settings.cut_by):
        return
    caption = "including missing values" if counts_missing and settings.unknown_outcome else "how finely"
    yield caption, "split", test.split_info
    if test.split_info:
        yield "Gain ratio", "ratio", gain / test.split_info


def get_right_sides(formulas):
    """Drop the symbols, which test_notation.py checks against the books."""
    return [(formula.caption, formula.latex.partition(" = ")[2]) for formula in formulas]


def compute_expected_shares(naive, cases, test):
    known = [case for case in cases if case.values[test.attribute] is not None]
    if naive.settings.missing_split != "fractional" or len(known) == len(cases):
        return []
    shares = [sum_weights(group) / sum_weights(known) for group in group_by_branch(naive, known, test) if group]
    return shares if len(shares) > 1 else []


def assert_lists_shares(formula, shares):
    symbol, terms = formula.latex.split(" = ")
    assert symbol == r"\tilde{r}_v"
    displayed_shares = shares if len(shares) <= 5 else [*shares[:4], shares[-1]]
    for term, share in zip(terms.split(r",\;"), displayed_shares, strict=True):
        assert_evaluates_to(Formula("", term), share)


@pytest.mark.parametrize(("name", "settings"), EXAMPLES, ids=[str(name) for name, _ in EXAMPLES])
def test_each_side_of_each_formula_is_the_naive_value(name, settings):
    naive, tree, nodes = pair_with_naive_nodes(name, settings)
    for node, naive_node in nodes:
        statistics = compute_node_statistics(tree, node)
        impurity = naive.impurity(naive.count_classes(naive_node.cases))
        for formula in build_node_impurity_formulas(statistics):
            assert_evaluates_to(formula, impurity, **{get_impurity_symbol(tree.settings): impurity})
        for notation in NOTATIONS.values():
            assert get_right_sides(build_node_impurity_formulas(statistics, notation)) == get_right_sides(
                build_node_impurity_formulas(statistics)
            )
        for attribute in range(len(tree.data.attributes) if naive_node.children else 0):
            tests = [test for test in naive.list_tests(naive_node.cases, attribute) if test.is_admissible]
            if naive.is_grouped(attribute):
                tests = list(filter(None, [naive.find_grouping(naive_node.cases, attribute)]))
            if not any(test.gain > 1e-6 for test in tests):
                continue
            for test in tests[:: 1 + len(tests) // 4]:
                is_default = test.cut is None or naive.is_grouped(attribute)
                cut = None if is_default else statistics.find_nearest_cut(attribute, test.cut).cut
                split = statistics.compute_split(attribute, cut)
                formulas = build_split_formulas(statistics, split)
                for notation in NOTATIONS.values():
                    assert get_right_sides(build_split_formulas(statistics, split, notation)) == get_right_sides(
                        formulas
                    )
                if shares := compute_expected_shares(naive, naive_node.cases, test):
                    assert_lists_shares(formulas.pop(), shares)
                expected = iter_expected_formulas(naive, naive_node.cases, test, len(tests))
                for formula, (caption_part, symbol, value) in zip(formulas, expected, strict=True):
                    assert caption_part in formula.caption
                    assert_evaluates_to(formula, value, **{symbol: value})


@pytest.mark.parametrize(("name", "settings"), EXAMPLES, ids=[str(name) for name, _ in EXAMPLES])
def test_the_sentences_quote_the_naive_values(name, settings):
    naive, tree, nodes = pair_with_naive_nodes(name, settings)
    metric_name = "gain ratio" if tree.settings.by_ratio else "gain"
    for node, naive_node in nodes:
        statistics = compute_node_statistics(tree, node)
        sentence = node_narration.describe_node(tree, node, statistics)
        if not naive_node.children:
            if naive.count_errors(naive_node.cases) > 1e-6:
                errors, cases = re.search(r"gets (\S+) of (\S+) cases? wrong", sentence).groups()
                assert is_rounding_of(errors, naive.count_errors(naive_node.cases), 0.005), sentence
                assert is_rounding_of(cases, sum_weights(naive_node.cases), 0.005), sentence
            continue
        winner = naive.choose_test(naive_node.cases)
        best = winner.get_score(tree.settings.criterion)
        ranks_by_impurity = not naive.uses_entropy and all(None not in case.values for case in naive_node.cases)
        if winner.gain and ranks_by_impurity:
            quoted = re.search(r"(?:Gini index|error rate)(?:,| to) (\d+\.\d+)", sentence)[1]
            assert is_rounding_of(quoted, compute_impurity_after(naive, naive_node.cases, winner)), sentence
        elif winner.gain:
            assert is_rounding_of(re.search(rf"{metric_name}(?:,| of) (\d+\.\d+)", sentence)[1], best), sentence
        for attribute in range(len(tree.data.attributes)):
            reason = verdicts.describe_verdict(statistics, attribute)
            candidate = naive.find_candidate(naive_node.cases, attribute)
            if match := re.search(rf"has a {metric_name} of (\S+), against (\S+) for", reason):
                assert is_rounding_of(match[1], candidate.get_score(tree.settings.criterion)), reason
                assert is_rounding_of(match[2], best), reason
            elif match := re.search(r"leaves the .* at (\S+), against (\S+) for", reason):
                assert is_rounding_of(match[1], compute_impurity_after(naive, naive_node.cases, candidate)), reason
                assert is_rounding_of(match[2], compute_impurity_after(naive, naive_node.cases, winner)), reason
                assert float(match[1]) > float(match[2]), reason
            elif match := re.search(r"gains (\S+), less than the average of (\S+),", reason):
                assert is_rounding_of(match[1], candidate.gain) and float(match[1]) < float(match[2]), reason
            elif match := re.search(r"gains (\S+), but trying (\d+) cuts? costs a penalty of (\S+)\.", reason):
                tests = [test for test in naive.list_tests(naive_node.cases, attribute) if test.is_admissible]
                assert is_rounding_of(match[1], naive.find_best_test(tests, tree.settings.cut_by).gain), reason
                assert int(match[2]) == len(tests), reason
                assert is_rounding_of(match[3], math.log2(len(tests)) / sum_weights(naive_node.cases)), reason


@pytest.mark.parametrize(
    "latex", [r"H = -\frac{1}{4}\log_2\frac{1}{2} - \frac{1}{2}\log_2\frac{1}{2} = 1.000", "H = 3 - 2 = 1.001"]
)
def test_a_wrong_side_is_noticed(latex):
    with pytest.raises(AssertionError):
        assert_evaluates_to(Formula("", latex), 1, H=1)

"""Every formula, bar, sign and sentence that is printed about pruning is what naive pruning finds."""

import math
import re
from dataclasses import replace
from functools import cache
from typing import NamedTuple

import numpy as np
import pytest
from pytest import approx

from explorer.engine.learn import learn_model
from explorer.engine.prune.methods import CCP, CHI2, EBP, LOSS, MEP, METHODS, PEP, PRE, REP
from explorer.engine.prune.result import PruningAction
from explorer.explain import prune_narration, tree_summary
from explorer.explain.prune_arithmetic import build_pruning_formulas
from tests.explain.formulas import assert_evaluates_to, is_rounding_of
from tests.support.naive import list_cases, sum_weights
from tests.support.naive_pruning import NaivePruner, compute_added_errors
from tests.support.tables import C45, TEXTBOOK, generate_dataset, generate_settings, load_dataset

BOOK_EXAMPLES = [
    ("weather", TEXTBOOK),
    ("watermelon-3.0", C45.replace(mdl=False)),
    ("watermelon-2.0a", TEXTBOOK),
    ("labor", C45),
]
SEEDS = [*range(30), 56]
parametrize_methods = pytest.mark.parametrize("method", METHODS.values(), ids=METHODS)


@cache
def learn_models(method):
    models = [
        learn_model(load_dataset(name), settings.replace(prune=method.key, alpha=0.03))
        for name, settings in BOOK_EXAMPLES
    ]
    for seed in SEEDS:
        data, alpha = generate_dataset(seed), (0, 0.01, 0.05)[seed % 3] * (30 if method is LOSS else 1)
        validation = data.take(np.arange(0, len(data), 2)) if method.needs_validation else None
        models.append(learn_model(data, generate_settings(seed, prune=method.key, alpha=alpha), validation))
    return models


class Expected(NamedTuple):
    bars: list  # (observed, total) for the leaf, the subtree and perhaps the largest branch
    formulas: list  # (value, symbols) for each formula


class ReplayPruner(NaivePruner):
    """Applies the engine's decisions to a naive tree, and recomputes the scores of each."""

    def __init__(self, model):
        super().__init__(model.grow_result.grown.data, model.settings)
        self.root, validation = self.build_unpruned_tree(), model.grow_result.validation
        self.validation = [case for case in list_cases(validation) if case.label >= 0] if validation else []

    def find_node(self, tree, node):
        """The naive node, and the validation cases that reach it."""
        if not node:
            return self.root, self.validation
        parent = int(tree.parent[node])
        parts, _ = self.route_validation_cases(*self.find_node(tree, parent))
        return parts[node - tree.get_children(parent)[0]]

    def raise_largest_branch(self, node):
        max_weight = max(sum_weights(child.cases) for child in node.children)
        largest = [child for child in node.children if max_weight - sum_weights(child.cases) < self.epsilon][-1]
        return self.reroute_cases(largest, node.cases)

    def apply_action(self, action, node):
        if action == PruningAction.PRUNE:
            node.children = []
        elif action == PruningAction.RAISE:
            vars(node).update(vars(self.raise_largest_branch(node)))

    def count_validation_errors(self, node, cases, inherited=None, depth=math.inf):
        label = self.get_label(node, inherited)
        if not depth:
            return self.count_errors(cases, label)
        parts, stopped = self.route_validation_cases(node, cases)
        return self.count_errors(stopped, label) + sum(
            self.count_validation_errors(child, part, label, depth - 1) for child, part in parts
        )

    def count_correct(self):
        """Return the weight of the validation cases that the current tree classifies correctly."""
        predictions = (self.find_argmax(self.predict_probabilities(self.root, case.values)) for case in self.validation)
        return sum_weights(
            case for case, prediction in zip(self.validation, predictions, strict=True) if prediction == case.label
        )


def expect_ebp(naive, node, cases):
    def compute_upper_rate(errors, size):
        errors, size = max(errors, 0), max(size, 1e-9)
        return (errors + compute_added_errors(size, errors, naive.settings.confidence)) / size

    choices = [replace(node, children=[]), node] + (
        [naive.raise_largest_branch(node)] if naive.settings.raising else []
    )
    bars = [(naive.count_subtree_errors(choice), naive.estimate_errors(choice)) for choice in choices]
    return Expected(bars, [(total, {"U": compute_upper_rate}) for _, total in bars])


def expect_pep(naive, node, cases):
    size, errors, subtree_errors = (
        sum_weights(node.cases),
        naive.count_errors(node.cases),
        naive.count_subtree_errors(node),
    )
    corrected = subtree_errors + len(naive.list_terminals(node)) / 2
    standard_error = math.sqrt(max(0, corrected * (size - corrected) / size))
    symbols = {"e": errors, "n'": corrected, "se": standard_error}
    values = [errors + 0.5, corrected, standard_error, corrected + standard_error]
    return Expected([(errors, values[0]), (subtree_errors, values[3])], [(value, symbols) for value in values])


def expect_mep(naive, subtree_root, cases):
    k = len(naive.data.classes)

    def compute_rate(node):
        def compute_leaf_rate(cases):
            return (naive.count_errors(cases, naive.find_majority(node.cases)) + k - 1) / (sum_weights(cases) + k)

        if not node.children:
            return compute_leaf_rate(node.cases)
        below = sum(sum_weights(child.cases) * compute_rate(child) for child in node.children)
        return (below + sum_weights(node.dropped) * compute_leaf_rate(node.dropped)) / sum_weights(node.cases)

    size, errors = sum_weights(subtree_root.cases), naive.count_errors(subtree_root.cases)
    bars = [
        (errors / size, compute_rate(replace(subtree_root, children=[]))),
        (naive.count_subtree_errors(subtree_root) / size, compute_rate(subtree_root)),
    ]
    return Expected(bars, [(total, {"e": errors, "k": k, "N": size}) for _, total in bars])


def expect_ccp(naive, node, cases):
    errors, subtree_errors = naive.count_errors(node.cases), naive.count_subtree_errors(node)
    size, leaves, alpha = sum_weights(naive.root.cases), len(naive.list_terminals(node)), naive.settings.alpha
    g = (errors - subtree_errors) / (size * (leaves - 1)) if leaves > 1 else 0
    return Expected([(g, g), (alpha, alpha)], [(g, {"g": g, "e": errors, "E": subtree_errors, "N": size, "L": leaves})])


def expect_loss(naive, subtree_root, cases):
    def compute_bar(node):
        ends = [below.dropped if below.children else below.cases for below in node.iterate_nodes()]
        ends = [cases for cases in ends if sum_weights(cases) >= naive.epsilon]
        observed = sum(sum_weights(cases) * naive.impurity(naive.count_classes(cases)) for cases in ends)
        return observed, observed + naive.settings.alpha * len(ends)

    bars = [compute_bar(replace(subtree_root, children=[])), compute_bar(subtree_root)]
    return Expected(bars, [(total, {}) for _, total in bars])


def expect_chi2(naive, node, cases):
    assert not any(child.children for child in node.children)
    _, result, critical_value = naive.run_chi2_test(node)
    values = [result.expected_freq[0, 0], result.statistic, result.dof]
    bars = [(result.statistic, result.statistic), (critical_value, critical_value)]
    return Expected(bars, [(value, {"Δ": result.statistic}) for value in values])


def expect_validation(naive, node, cases):
    depths = 0, 1 if naive.settings.method is PRE else math.inf
    error_weights = [naive.count_validation_errors(node, cases, depth=depth) for depth in depths]
    return Expected(
        [(errors, errors) for errors in error_weights],
        [(errors, {"of": sum_weights(cases)}) for errors in error_weights],
    )


EXPECTATION_BUILDERS = {
    EBP: expect_ebp,
    PEP: expect_pep,
    MEP: expect_mep,
    CCP: expect_ccp,
    LOSS: expect_loss,
    CHI2: expect_chi2,
    REP: expect_validation,
    PRE: expect_validation,
}


@cache
def replay_decisions(method):
    """Return (model, decision, tree before it, expected values) for every decision of every model."""
    results = []
    for model in learn_models(method):
        naive = ReplayPruner(model)
        for count, decision in enumerate(model.pruning.decisions):
            tree = model.pruning.replay_decisions(count)
            node, cases = naive.find_node(tree, decision.node)
            results.append((model, decision, tree, EXPECTATION_BUILDERS[method](naive, node, cases)))
            naive.apply_action(decision.action, node)
    actions = {decision.action for _, decision, _, _ in results}
    assert actions == {PruningAction.KEEP, PruningAction.PRUNE} | ({PruningAction.RAISE} if method is EBP else set())
    return results


def find_numbers(text):
    return re.findall(r"(?<![\w.])<?\d+(?:\.\d+)?", text)


def is_close(text, value):
    return is_rounding_of(text, value, 0.005)


@parametrize_methods
def test_each_side_of_each_formula_is_the_naive_value(method):
    for model, decision, tree, expected in replay_decisions(method):
        formulas = build_pruning_formulas(model.pruning, decision, tree, model.settings.confidence)
        for formula, (value, symbols) in zip(formulas, expected.formulas, strict=True):
            if method.needs_validation:
                errors, cases = re.fullmatch(r"\\text\{(\S+) of (\S+)\}", formula.latex).groups()
                assert is_rounding_of(errors, value) and is_rounding_of(cases, symbols["of"]), formula
            else:
                assert_evaluates_to(formula, value, **symbols)


@parametrize_methods
def test_the_bars_are_the_naive_values_and_the_one_chosen_wins(method):
    order = (
        [PruningAction.KEEP, PruningAction.PRUNE]
        if method in (CCP, CHI2)
        else [PruningAction.PRUNE, PruningAction.KEEP, PruningAction.RAISE]
    )
    for _, decision, _, expected in replay_decisions(method):
        bars = prune_narration.build_comparison(method, decision).bars
        assert [(bar.observed, bar.total) for bar in bars] == [approx(bar, abs=1e-6) for bar in expected.bars]
        assert [bar.is_winner for bar in bars] == [action == decision.action for action in order[: len(bars)]]


@parametrize_methods
def test_the_inequality_is_true_and_has_the_naive_values(method):
    for _, decision, _, expected in replay_decisions(method):
        text = prune_narration.build_comparison(method, decision).inequality
        pattern = r"(\w+) (\S+) ([≤=>]) (?:critical )?\w+ (\S+)(?: \+ (\S+))?"
        side, left, sign, right, margin = re.fullmatch(pattern, text).groups()
        assert side == (
            "branch" if decision.action == PruningAction.RAISE else {CCP: "g", CHI2: "Δ"}.get(method, "leaf")
        )
        first, second = expected.bars[2 if side == "branch" else 0][1], expected.bars[1][1]
        assert is_close(left, first) and is_close(right, second), text
        assert margin == ("0.1" if method is EBP else None)
        excess = first - second - float(margin or 0)
        assert {"≤": excess < 2e-6, "=": abs(excess) < 2e-6, ">": excess > 0}[sign], text
        assert (sign == "≤") == (decision.action != PruningAction.KEEP), text


@parametrize_methods
def test_the_sentence_names_the_action_and_quotes_the_naive_values(method):
    for _, decision, tree, expected in replay_decisions(method):
        sentence = prune_narration.describe_decision(method, decision, tree)
        totals = [total for _, total in expected.bars]
        verb = decision.action.name.capitalize()
        if method.stops_growth and decision.weight:
            verb = {"Keep": "Make", "Prune": "Stop"}[verb]
        assert sentence.startswith(verb)
        if "no validation case" in sentence:
            assert expected.formulas[0][1]["of"] == 0
            continue
        quoted = totals[::-1] if decision.action == PruningAction.RAISE else totals[:2]
        assert all(map(is_close, find_numbers(sentence.partition(": ")[2]), quoted, strict=False)), sentence
        assert len(find_numbers(sentence.partition(": ")[2])) == len(quoted) + ("Within 0.1" in sentence), sentence
        assert ("That is a tie" in sentence) <= (abs(totals[0] - totals[1]) < 1e-6), sentence


def check_trend(sentence, subject, before, after):
    """Assert the numbers and the verb of the sentence on `subject`, and return the verb."""
    verb, old, new = re.search(rf"{subject} (rise|fall|stay) (?:from (\S+) to|at) (<?[\d.]*\d)", sentence).groups()
    assert is_close(old or new, before) and is_close(new, after), sentence
    assert {"rise": after > before, "fall": after < before, "stay": abs(after - before) < 0.01}[verb], sentence
    return verb


def assert_accuracy(sentence, before, after, total):
    old, new, cases = re.search(r"accuracy (?:goes from (\d+)/\d+ to|stays at) (\d+)/(\d+)\.", sentence).groups()
    assert (int(old or new), int(new), int(cases)) == (before, after, total), sentence
    assert (old is None) == (before == after), sentence


def summarize_model(model):
    trees = model.grow_result.collapsed, model.tree
    before, after = (
        tree_summary.compute_tree_metrics(tree, model.settings, model.grow_result.validation) for tree in trees
    )
    return tree_summary.summarize_pruning(model, before, after)


@parametrize_methods
def test_the_summary_gives_the_direction_of_each_change(method):
    verbs = set()
    for model in learn_models(method):
        sentence, old, new = summarize_model(model), ReplayPruner(model), ReplayPruner(model)
        new.root = new.build_pruned_tree(new.validation)
        leaves = [sum(not node.children for node in naive.root.iterate_nodes()) for naive in (old, new)]
        if leaves[0] == leaves[1]:
            assert ("nothing to prune" if leaves[0] == 1 else f"keeps its {leaves[0]} leaves") in sentence
            continue
        assert re.search(rf"from {leaves[0]} leaves to {leaves[1]}\b", sentence)
        verbs.add(
            check_trend(
                sentence, "Training errors", old.count_subtree_errors(old.root), new.count_subtree_errors(new.root)
            )
        )
        if method is EBP:
            verbs.add(check_trend(sentence, "new cases", old.estimate_errors(old.root), new.estimate_errors(new.root)))
            assert ("near tie" in sentence) == ("new cases rise" in sentence)
        if method.needs_validation:
            assert_accuracy(sentence, old.count_correct(), new.count_correct(), len(old.validation))
    assert verbs >= ({"rise", "fall", "stay"} if method is EBP else {"rise"})


def test_the_validation_accuracy_is_followed_from_one_decision_to_the_next():
    for model in learn_models(REP):
        naive, prune_result = ReplayPruner(model), model.pruning
        for count, decision in enumerate(prune_result.decisions):
            before = naive.count_correct()
            naive.apply_action(decision.action, naive.find_node(prune_result.replay_decisions(count), decision.node)[0])
            sentence = tree_summary.describe_validation_change(prune_result, count, model.grow_result.validation)
            assert_accuracy(sentence, before, naive.count_correct(), len(naive.validation))


def test_a_new_method_shows_its_two_sides_without_formulas_of_its_own():
    model, decision, tree, expected = replay_decisions(PEP)[0]
    prune_result = replace(model.pruning, method=replace(PEP, key="new"))
    for formula, (_, total) in zip(
        build_pruning_formulas(prune_result, decision, tree, 0.25), expected.bars, strict=True
    ):
        assert_evaluates_to(formula, total)

"""A learner configured only from a worksheet's text. It does not follow a rule that is not printed."""

import html
import re

import numpy as np

from explorer.engine.settings import Settings
from tests.support.naive import list_cases
from tests.support.naive_pruning import NaivePruner


def extract_text(page):
    return " ".join(html.unescape(re.sub(r"<style>.*?</style>|<[^>]+>", " ", page, flags=re.DOTALL)).split())


def _parse_settings(text):
    def find_number(pattern, default):
        match = re.search(pattern.replace("#", r"(\d+(?:\.\d+)?)"), text)
        return float(match[1]) if match else default

    def find_option(default, **phrases):
        return next((key for key, phrase in phrases.items() if phrase in text), default)

    return Settings(
        criterion=find_option("gain", ratio="highest gain ratio", gini="lowers the Gini", error="lowers the error"),
        min_cases=find_number("two of its branches weigh # or more", 0),
        max_depth=find_number("at depth #", None),
        min_split=find_number("if they weigh under #", 0),
        min_gain=find_number("gains under #", 0),
        average_gain="less than average gain" in text,
        zero_gain="gains nothing is still made" in text,
        binary="best against the rest" in text or "two groups of values that score best" in text,
        subsets="tested by groups of values" in text,
        j48_tolerances="0.000001" in text,
        cut_by=find_option("gain", ratio="cut with the best gain ratio"),
        threshold=find_option("midpoint", value="largest value in the whole table"),
        mdl="The penalty is log₂" in text,
        side_minimum="a tenth of the node's known weight" in text,
        missing_scoring=find_option("ignore", discount="multiply its gain by ρ", fill="fill in its missing values"),
        missing_split=find_option(
            "drop", fractional="in proportion", fill="branch of the mode or mean)", branch="branch of their own"
        ),
        missing_predict=find_option("stop", blend="training cases' shares", fill="tested value goes down the branch"),
        unknown_outcome="count as one more branch" in text,
        collapse="collapse each subtree" in text,
        prune=find_option(
            "none", ebp="N × U", pep="√(S × (N − S) ÷ N)", mep="(E + k − 1)", ccp="lowest g", loss="has a loss of",
            rep="than the subtree as it now stands", pre="with a leaf on each branch", chi2="χ² critical value",
        ),
        confidence=find_number(r"U = 1 − #\^", 0.25),
        significance=find_number("significance level #", 0.05),
        alpha=find_number("α = #", None),
        raising="largest branch by weight" in text,
        keep_ties="On a tie, keep the test" in text,
        split_on_ties="On a tie, keep the test" in text,
    )  # fmt: skip


class WorksheetSolver(NaivePruner):
    def __init__(self, page, data):
        text = extract_text(page)
        self.text = text[text.index("The algorithm") : text.index("Fill in one set of tables")]
        super().__init__(data, _parse_settings(self.text))

    def find_candidate(self, cases, attribute):
        has_missing = np.isnan(self.data.x).any()  # otherwise that rule never applies
        if has_missing and self.settings.zero_gain and "that have it are of one class" not in self.text:
            tests = [test for test in self.list_tests(cases, attribute) if test.is_admissible]
            return self.find_best_test(tests, "gain")
        return super().find_candidate(cases, attribute)

    def solve(self, validation=None):
        root = self.build_pruned_tree(list_cases(validation) if validation else ())
        for node in root.iterate_nodes():
            if node.children and self.settings.subsets and self.data.attributes[node.attribute].values:
                node.threshold = None
        return [
            (node.attribute, node.threshold) if node.children else node.cases and self.find_majority(node.cases)
            for node in root.iterate_nodes()
        ]


def list_node_signatures(tree):
    """Return the engine's `tree` in the form that `WorksheetSolver.solve` returns."""
    return [
        ([] if tree.is_empty[node] else tree.label[node].item())
        if tree.is_leaf[node]
        else (tree.attribute[node], get_naive_threshold(tree.get_test(node), tree.settings.subsets))
        for node in tree.order
    ]


def get_naive_threshold(test, is_grouped=False):
    """The naive learner stores a binary test's value index as its threshold, and None for a multiway test."""
    if test.value_map is None:
        return test.threshold
    return test.cut if test.is_boolean and not is_grouped else None

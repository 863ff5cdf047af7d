"""Slow reference implementations of the pruning methods. Each modifies a naive tree in place."""

import math
from dataclasses import replace
from statistics import NormalDist

import numpy as np
from scipy import stats

from tests.support.naive import NaiveLearner, sum_weights


def compute_added_errors(n, e, confidence, z=None):
    level = np.float32(confidence)
    if e < 1:
        base = n * (1 - float(level) ** (1 / n))
        return base + e * (compute_added_errors(n, 1, confidence, z) - base)
    if e + 0.5 >= n:
        return max(n - e, 0)
    f, z = (e + 0.5) / n, z or NormalDist().inv_cdf(float(np.float32(1) - level))
    return n * (f + z**2 / (2 * n) + z * math.sqrt(f / n - f**2 / n + z**2 / (4 * n**2))) / (1 + z**2 / n) - e


class NaivePruner(NaiveLearner):
    def build_pruned_tree(self, validation=()):
        root, method = self.build_unpruned_tree(), self.settings.prune
        if method in ("rep", "pre"):
            getattr(self, f"prune_{method}")(root, [case for case in validation if case.label >= 0], None)
        elif method != "none":
            getattr(self, f"prune_{method}")(root)
        return root

    def estimate_errors(self, node):
        return sum(e + compute_added_errors(n, e, self.settings.confidence) for n, e in self.list_terminals(node))

    def reroute_cases(self, node, cases):
        """Return a copy of the subtree at `node` with `cases` routed through it."""
        copy = replace(node, cases=cases)
        if node.children:
            parts = zip(node.children, self.partition_cases(copy, cases), strict=True)
            copy.children = [self.reroute_cases(child, part) for child, part in parts]
        return copy

    def prune_ebp(self, node):
        if not node.children:
            return
        max_weight = 0
        for child in node.children:
            self.prune_ebp(child)
            if max_weight - sum_weights(child.cases) < self.epsilon:
                largest, max_weight = child, sum_weights(child.cases)
        raised, margin = self.reroute_cases(largest, node.cases), 0.1 + self.epsilon
        subtree_cost, leaf_cost = self.estimate_errors(node), self.estimate_errors(replace(node, children=[]))
        branch_cost = self.estimate_errors(raised) if self.settings.raising else math.inf
        if leaf_cost < subtree_cost + margin and leaf_cost < branch_cost + margin:
            node.children = []
        elif branch_cost < subtree_cost + margin:
            vars(node).update(vars(raised))
            self.prune_ebp(node)

    def prune_pep(self, node):
        if node.children:
            n, errors = sum_weights(node.cases), self.count_subtree_errors(node) + len(self.list_terminals(node)) / 2
            if (
                self.count_errors(node.cases) + 0.5
                < errors + math.sqrt(max(0, errors * (n - errors) / n)) + self.epsilon
            ):
                node.children = []
        for child in node.children:
            self.prune_pep(child)

    def prune_mep(self, node):
        """Returns the node's expected error rate once pruned."""
        k, label = len(self.data.classes), self.find_majority(node.cases)

        def compute_rate(cases):
            return (self.count_errors(cases, label) + k - 1) / (sum_weights(cases) + k)

        if node.children:
            expected = sum(sum_weights(child.cases) * self.prune_mep(child) for child in node.children)
            expected = (expected + sum_weights(node.dropped) * compute_rate(node.dropped)) / sum_weights(node.cases)
            if compute_rate(node.cases) - expected >= self.epsilon:
                return expected
        node.children = []
        return compute_rate(node.cases)

    def prune_ccp(self, root):
        def compute_effective_alpha(node):
            error_reduction, leaf_count = (
                self.count_errors(node.cases) - self.count_subtree_errors(node),
                len(self.list_terminals(node)),
            )
            return error_reduction / (sum_weights(root.cases) * (leaf_count - 1)) if leaf_count > 1 else 0

        while root.children:
            weakest = min((node for node in root.iterate_nodes() if node.children), key=compute_effective_alpha)
            if compute_effective_alpha(weakest) > self.settings.alpha + 1e-12:
                return
            weakest.children = []

    def prune_loss(self, node):
        """Returns the node's loss once pruned."""
        alpha = 1 if self.settings.alpha is None else self.settings.alpha

        def compute_leaf_loss(cases):
            if sum_weights(cases) < self.epsilon:
                return 0
            return sum_weights(cases) * self.impurity(self.count_classes(cases)) + alpha

        if node.children:
            subtree_cost = compute_leaf_loss(node.dropped) + sum(self.prune_loss(child) for child in node.children)
            if compute_leaf_loss(node.cases) - subtree_cost >= self.epsilon:
                return subtree_cost
        node.children = []
        return compute_leaf_loss(node.cases)

    def run_chi2_test(self, node):
        """Return the observed counts at `node`, SciPy's test of them, and the critical value."""
        rows = [child.cases for child in node.children] + [node.dropped]
        observed = np.array([self.count_classes(cases) for cases in rows if sum_weights(cases) >= self.epsilon])
        observed = observed[:, observed.sum(axis=0) >= self.epsilon]
        result = stats.chi2_contingency(observed, correction=False)
        return observed, result, stats.chi2.ppf(1 - self.settings.significance, result.dof) if result.dof else 0

    def prune_chi2(self, node):
        for child in node.children:
            self.prune_chi2(child)
        has_only_leaves = node.children and not any(child.children for child in node.children)
        if has_only_leaves and self.run_chi2_test(node)[1].pvalue >= self.settings.significance:
            node.children = []

    def get_label(self, node, inherited):
        return self.find_majority(node.cases) if sum_weights(node.cases) >= self.epsilon else inherited

    def route_validation_cases(self, node, cases):
        """Return (child, cases) for each child of `node`, and the cases that stop at `node`."""
        parts = {id(child): [] for child in node.children}
        for case in cases:
            for child, share in self.route_case(node, case.values):
                parts[id(child)].append(case._replace(weight=case.weight * share))
        stopped = [case for case in cases if not self.route_case(node, case.values)]
        return list(zip(node.children, parts.values(), strict=True)), stopped

    def prune_rep(self, node, cases, inherited):
        """Returns the node's validation errors once pruned."""
        label, (parts, stopped) = self.get_label(node, inherited), self.route_validation_cases(node, cases)
        leaf_cost = self.count_errors(cases, label)
        subtree_cost = self.count_errors(stopped, label) + sum(
            self.prune_rep(child, part, label) for child, part in parts
        )
        if leaf_cost < subtree_cost + (-self.epsilon if self.settings.keep_ties else self.epsilon):
            node.children = []
        return subtree_cost if node.children else leaf_cost

    def prune_pre(self, node, cases, inherited):
        label, (parts, stopped) = self.get_label(node, inherited), self.route_validation_cases(node, cases)
        split_cost = self.count_errors(stopped, label) + sum(
            self.count_errors(p, self.get_label(c, label)) for c, p in parts
        )
        if self.count_errors(cases, label) < split_cost + (
            -self.epsilon if self.settings.split_on_ties else self.epsilon
        ):
            node.children, parts = [], []
        for child, part in parts:
            self.prune_pre(child, part, label)

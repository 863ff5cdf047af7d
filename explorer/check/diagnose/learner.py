"""A textbook learner without guards or pruning. A known mistake overrides one of its methods or its scorer's.

It decides one node at a time, and lists every choice that ties. `replay.Replay` checks whether a program could have
grown a parsed tree. `textbook_tree.grow_with_learner` grows a program's tree, to classify new cases.

`mistakes.list_mistaken_programs` lists every mistake in each variant, and `mistakes.CORRECT_PROGRAM` has none.
"""

import math
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property, wraps
from hashlib import blake2b
from typing import Any, NamedTuple, cast

import numpy as np

from explorer.check.compare.match import is_two_valued
from explorer.check.diagnose.mistakes import Program, Removal
from explorer.check.diagnose.scorer import TOLERANCE, Scorer, Scores
from explorer.data.dataset import Floats
from explorer.engine.value_types import Cases


class SplitShape(Enum):
    """The tests that this learner searches. Several mistakes affect only some of them."""

    NUMERIC = auto()
    MULTIWAY = auto()
    BINARY = auto()


@dataclass(eq=False)
class NodeState:
    cases: Cases
    depth: int = 0
    removed: frozenset[int] = frozenset()  # the attributes that this node's ancestors removed
    removed_anywhere: frozenset[int] = frozenset()  # those that any node grown earlier removed

    @cached_property
    def digest(self) -> bytes:
        """Equal for equal cases, so that programs can share scores."""
        return blake2b(self.cases.rows.tobytes() + self.cases.weights.tobytes(), digest_size=16).digest()


class CandidateTest(NamedTuple):
    """A test that could win at a node."""

    attribute: int
    cut: float  # NaN for a branch per value
    gain: float
    score: float  # the gain or the ratio, whichever decides
    is_optional: bool = False  # programs differ on whether it competes: it is constant, or known for one class only

    @classmethod
    def from_scores(cls, attribute: int, scores: Scores, index: int, is_optional: bool = False) -> CandidateTest:
        cut = np.nan if math.isnan(scores.cut[index]) else scores.cut[index]  # as a key, NaN equals only itself
        return cls(attribute, cut, scores.gain[index], scores.score[index], is_optional)


ScoreFunction = Callable[[NodeState, int], Scores | None]
CaseCache = dict[Hashable, Any]


def _cache_by_cases[*Arguments, Result](
    method: Callable[[Learner, Cases, *Arguments], Result],
) -> Callable[[Learner, Cases, *Arguments], Result]:
    """Cases are compared by identity, so the cached cases of a branch find their own results in turn."""

    @wraps(method)
    def get_result(learner: Learner, cases: Cases, *arguments: *Arguments) -> Result:
        if (key := (method, cases, arguments)) not in learner.case_cache:
            learner.case_cache[key] = method(learner, cases, *arguments)
        return cast(Result, learner.case_cache[key])

    return get_result


class Learner:
    def __init__(
        self,
        scorer: Scorer,
        get_scores: ScoreFunction,
        case_cache: CaseCache,
        root: NodeState,
        program: Program,
    ) -> None:
        """`get_scores` returns the scorer's cached scores."""
        self.scorer, self.data, self.settings = scorer, scorer.data, scorer.settings
        self.form, self.variant = program.form, program.variant
        self.root, self._get_scores, self.case_cache = root, get_scores, case_cache

    def is_terminal(self, node: NodeState) -> bool:
        """Whether `node` is a leaf whatever the attributes score."""
        return node.depth == self.settings.max_depth or self._is_pure_or_small(node.cases)

    @_cache_by_cases
    def _is_pure_or_small(self, cases: Cases) -> bool:
        labels = self.data.y[cases.rows[cases.weights > 0]]
        is_pure = not len(labels) or labels.min() == labels.max()
        return bool(is_pure or self.settings.min_split - cases.weights.sum() > TOLERANCE)

    def get_removed(self, node: NodeState) -> frozenset[int]:
        return node.removed

    def list_candidates(self, node: NodeState) -> list[int]:
        """Return the attributes to score, in column order."""
        removed = self.get_removed(node)
        candidates = [attribute for attribute in range(len(self.data.attributes)) if attribute not in removed]
        if self.variant.skips_constant:
            return [attribute for attribute in candidates if not self._is_constant(node.cases, attribute)]
        return candidates

    @_cache_by_cases
    def _is_constant(self, cases: Cases, attribute: int) -> bool:
        return not _has_variation(self.scorer.read_rows(attribute, cases).values)

    def is_numeric(self, attribute: int) -> bool:
        return self.scorer.apply_attribute_type(attribute, np.empty(0)).is_numeric

    def score_attribute(self, node: NodeState, attribute: int) -> Scores | None:
        return self._get_scores(node, attribute)

    def choose_tests(self, node: NodeState, expected_attribute: int | None = None) -> list[CandidateTest]:
        """Return every test that wins under some tie-break, in column order.

        If another attribute beats `expected_attribute`, return an empty list without scoring the others.
        """
        expected_score = np.inf
        if expected_attribute is not None:
            expected_scores = self.score_attribute(node, expected_attribute)
            expected_score = expected_scores.rank_score[expected_scores.best_indices].max() if expected_scores else 0.0
        ranked_choices: list[tuple[float, CandidateTest]] = []
        required_score = -np.inf
        for attribute in self.list_candidates(node):
            if (scores := self.score_attribute(node, attribute)) is None:
                ranked_choices += [(0.0, choice) for choice in self.list_one_branch_tests(node, attribute)]
                continue
            is_optional = self._is_known_for_one_class(node.cases, attribute)
            for index in scores.best_indices:
                choice = CandidateTest.from_scores(attribute, scores, index, is_optional)
                ranked_choices.append((scores.rank_score[index], choice))
            if not is_optional:  # cuts that tie on gain can differ in ratio, and the program may hold the worst
                required_score = max(required_score, scores.rank_score[scores.best_indices].min())
            if required_score > expected_score + TOLERANCE:
                return []
        return [choice for rank_score, choice in ranked_choices if rank_score >= required_score - TOLERANCE]

    def list_one_branch_tests(self, node: NodeState, attribute: int) -> list[CandidateTest]:
        """Return the one-branch test of a constant attribute, if it is nominal or has only two values in the data."""
        values, is_numeric = self.scorer.read_rows(attribute, node.cases)
        if np.isnan(values).all() or (is_numeric and not is_two_valued(self.data, attribute)):
            return []
        return [CandidateTest(attribute, np.nan, 0.0, 0.0, is_optional=True)]

    def assign_branches(self, attribute: int, cut: float, values: Floats) -> Floats:
        """Return the branch key for each of `values`: the value itself, or 0 and 1 for the sides of `cut`."""
        if np.isnan(cut):
            return values
        return np.where(np.isnan(values), np.nan, values > cut if self.is_numeric(attribute) else values != cut)

    def is_dividing(self, node: NodeState, choice: CandidateTest) -> bool:
        values = self.scorer.read_rows(choice.attribute, node.cases).values
        return _has_variation(self.assign_branches(choice.attribute, choice.cut, values))

    def split_cases(self, node: NodeState, choice: CandidateTest) -> dict[float, Cases]:
        """Return each non-empty branch's cases, by branch key in row order."""
        return self._partition_cases(node.cases, choice.attribute, choice.cut)

    @_cache_by_cases
    def _partition_cases(self, cases: Cases, attribute: int, cut: float) -> dict[float, Cases]:
        values, is_numeric = self.scorer.read_rows(attribute, cases)
        matches = self.scorer.match_cases(attribute, cases, values)
        keys = self.assign_branches(attribute, cut, matches.values)
        is_missing = np.isnan(values)
        known_weight = max(cases.weights[~is_missing].sum(), np.finfo(float).tiny)
        branches = {}
        for key in dict.fromkeys(keys.tolist()):
            is_member = np.zeros(len(cases), bool)
            is_member[matches.case_indices[keys == key]] = True
            if key == 1 and not is_numeric and not np.isnan(cut):  # "the rest" excludes every match
                is_member[matches.case_indices[keys == 0]] = False
            if is_member.any():
                fraction = float(cases.weights[is_member].sum() / known_weight)
                weights = np.where(is_missing, self.compute_missing_weights(cases.weights, fraction), cases.weights)
                branches[key] = Cases.from_rows(cases.rows, weights).take(is_member | is_missing)
        return branches

    def compute_missing_weights(self, weights: Floats, fraction: float) -> Floats:
        """Return the weights of cases with a missing value, in a branch that has `fraction` of the known weight."""
        return weights * fraction

    def get_shape(self, choice: CandidateTest) -> SplitShape:
        if np.isnan(choice.cut):
            return SplitShape.MULTIWAY
        return SplitShape.NUMERIC if self.is_numeric(choice.attribute) else SplitShape.BINARY

    def is_removed_after(self, shape: SplitShape) -> bool:
        """Whether a test of this `shape` removes its attribute from the candidates below it."""
        removal = self.variant.removal
        return removal == Removal.ALWAYS or (removal == Removal.MULTIWAY and shape == SplitShape.MULTIWAY)

    def get_printed_branch(self, shape: SplitShape, branch: int) -> int:
        """Return the branch of a two-way test under which the subtree for `branch` is stored."""
        return branch

    def can_misname_tests(self) -> bool:
        return False

    def list_labels(self, cases: Cases) -> list[int]:
        """Return the classes that tie for the majority of `cases`."""
        return list_max_indices(self.scorer.sum_class_weights(cases))

    def relabel_leaves(self, labels: list[list[int]], printed_labels: list[int | None] | None) -> list[list[int]]:
        """Return the classes that each leaf may be output with. `printed_labels` is None when growing a tree."""
        return labels

    @_cache_by_cases
    def _is_known_for_one_class(self, cases: Cases, attribute: int) -> bool:
        if not np.isnan(self.data.x[attribute, cases.rows]).any():
            return False
        is_known = ~np.isnan(self.scorer.read_rows(attribute, cases).values)
        labels = self.data.y[cases.rows[is_known]]
        return bool(not len(labels) or labels.min() == labels.max())


def _has_variation(values: Floats) -> bool:
    known_values = values[~np.isnan(values)]
    return bool(len(known_values) and known_values.min() < known_values.max())


def list_max_indices(weights: Floats) -> list[int]:
    return [int(index) for index in np.flatnonzero(weights >= weights.max() - TOLERANCE)]

"""Searching for the settings and tie-breaks with which the engine grows a submitted tree."""

import math
from bisect import bisect_left
from collections.abc import Iterable
from dataclasses import replace
from itertools import product
from operator import attrgetter

import numpy as np

from explorer.check import costs
from explorer.check.budget import BudgetExhaustedError, SearchBudget
from explorer.check.compare.match import TreeEquivalence, compute_equivalence
from explorer.check.compare.ties import TieBreakFit, fit_tie_breaks
from explorer.check.diagnose.bounds import NO_BOUNDS, TreeBounds
from explorer.check.diagnose.candidate_settings import (
    FITTED,
    SettingChanges,
    combine_changes,
    has_scikit_learn_criterion,
    is_setting_relevant,
    list_alternative_values,
)
from explorer.check.diagnose.candidate_trees import GrowResultCache, replace_settings
from explorer.check.diagnose.solution import Solution
from explorer.check.parse.parsed_tree import ParsedTree
from explorer.engine.class_weights import apply_class_weight
from explorer.engine.folds import split_holdout
from explorer.engine.force import ForcedChoice
from explorer.engine.inspect.split import TrainingContext
from explorer.engine.learn import GrowResult, Model
from explorer.engine.prune.methods import CCP, METHODS
from explorer.engine.settings import OPTIONS, PRESETS, Settings
from explorer.engine.value_types import StopReason
from explorer.errors import InputError

_MAX_SOLUTIONS = 3
_MAX_ALTERNATIVES_COST = 2e7  # after the first solution
_ROUND_ALPHAS = [float(f"{digits}e{power}") for power in range(-5, 5) for digits in range(100, 1000)]
MAX_COINCIDENTAL_TESTS = 4  # unusual settings can match a tree with so few tests by chance
_NUMERIC_SETTINGS = ("min_cases", "max_depth", "min_split", "min_gain", "confidence", "alpha", "significance")
_get_sampling = attrgetter("holdout", "validation_share", "seed")
_DEFAULT_MIN_CASES = 2
_FITTED_MIN_SPLIT: SettingChanges = {"min_split": FITTED}
_COMMON_MIN_SPLITS = (50, 30, 20, 15, 10, 5)
_MIN_DEPTH_LIMIT = 2  # a shallower tree is more likely the result of pruning than of `max_depth`


class SettingsSearch:
    """The search ignores choices that the user forced on the reference tree, since no program knows of them."""

    def __init__(
        self,
        submitted: ParsedTree,
        model: Model,
        max_min_cases: int,
        budget: SearchBudget,
        is_export_text: bool = False,
        bounds: TreeBounds = NO_BOUNDS,
    ) -> None:
        self.is_export_text = is_export_text  # the tree is in the format of scikit-learn's `export_text`
        self.submitted, self.settings, self.budget = submitted, model.settings, budget
        self.max_min_cases, self.bounds, self.data = max_min_cases, bounds, model.grow_result.data
        self.solutions: list[Solution] = []
        self._test_count = sum(node.attribute is not None for node in submitted.nodes)
        self._cache = GrowResultCache(model, budget)
        self._get_grow_settings = self._cache.get_grow_settings
        self._presets = list(PRESETS.items())
        if submitted.has_groups:
            self._presets[:0] = [(name, preset.replace(subsets=True)) for name, preset in PRESETS.items()]
        self._fits: dict[Settings, TieBreakFit] = {}

    def find_solutions(self, is_thorough: bool) -> list[Solution]:
        """Return the solutions with the fewest changes first. A preset that matches is always included."""
        with self.budget.stop_when_exhausted():
            self._try_candidates([{}], 1)
            if self._has_exact_solution(0):
                return self.solutions
            self._try_candidates(self._list_single_changes(), _MAX_SOLUTIONS if is_thorough else 1)
            self._try_min_split([(None, self.settings)])
            self._try_presets()
            if self._test_count > MAX_COINCIDENTAL_TESTS and not self.solutions:
                self._try_min_split(self._presets)
            if is_thorough and not self._has_exact_solution(2):
                self._try_candidates(self._generate_changes(self.settings, 2), 1)
            if is_thorough and all(solution.is_coincidental for solution in self.solutions):
                self._try_near_presets()
            self.solutions = [self._add_equivalent_methods(solution) for solution in self.solutions]
        return sorted(self.solutions, key=attrgetter("is_coincidental", "change_count", "needs_tie_breaks"))

    def find_cart_solution(self) -> Solution | None:
        """Try CART with both impurities and scikit-learn's common limits. Its `ccp_alpha` equals pruning by loss."""
        limits: list[SettingChanges] = [{}, {"max_depth": self.submitted.height}, {"min_cases": self.max_min_cases}]
        limits += [limits[1] | limits[2], {"prune": "loss", "alpha": FITTED}]
        limits += [_FITTED_MIN_SPLIT, limits[1] | _FITTED_MIN_SPLIT]
        with self.budget.stop_when_exhausted():
            for limit, criterion in product(limits, ("gini", "gain")):
                changes = PRESETS["cart"].replace(criterion=criterion).diff_from(self.settings) | limit
                if solution := self.evaluate_changes(changes, "cart"):
                    return replace(solution, is_coincidental=False)
        return None

    def _add_equivalent_methods(self, solution: Solution) -> Solution:
        if solution.changes.get("prune") not in METHODS or solution.preset:
            return solution
        other_methods = [key for key in METHODS if key != self.settings.prune]
        solutions_by_method = {key: self.evaluate_changes(solution.changes | {"prune": key}) for key in other_methods}
        methods = (key for key, other in solutions_by_method.items() if other and other.forced == solution.forced)
        return replace(solution, methods=tuple(methods))

    def _has_exact_solution(self, max_changes: int) -> bool:
        return any(solution.is_exact and solution.change_count <= max_changes for solution in self.solutions)

    def _generate_changes(self, base: Settings, change_count: int) -> Iterable[SettingChanges]:
        alternatives = list_alternative_values(self.submitted, self.data, base, self.max_min_cases)
        return combine_changes(alternatives, change_count)

    def _list_single_changes(self) -> list[SettingChanges]:
        changes = [change for change in self._generate_changes(self.settings, 1) if change != _FITTED_MIN_SPLIT]
        if self.submitted.height >= _MIN_DEPTH_LIMIT:
            changes.sort(key=lambda change: change != {"max_depth": self.submitted.height})
        return changes

    def _try_min_split(self, bases: Iterable[tuple[str | None, Settings]]) -> None:
        """Try `bases`, which are pairs of a preset name and its settings, until one matches with some `min_split`."""
        for preset, base in bases:
            for settings in dict.fromkeys([base, base.replace(zero_gain=False)]):
                if solution := self.evaluate_changes(settings.diff_from(self.settings) | _FITTED_MIN_SPLIT, preset):
                    self.solutions.append(replace(solution, is_coincidental=False))
                    return

    def _fit_min_split(self, changes: SettingChanges, preset: str | None, allow_irrelevant: bool) -> Solution | None:
        """Return the solution with the largest `min_split` that matches, unless `changes` match without a new one."""

        def evaluate_size(size: int) -> Solution | None:
            return self.evaluate_changes(changes | {"min_split": size}, preset, allow_irrelevant)

        solution = next(filter(None, map(evaluate_size, self._list_min_splits(changes))), None)
        if not solution or evaluate_size(0) or evaluate_size(self.settings.min_split):
            return None
        low = high = solution.changes["min_split"]
        with self.budget.stop_when_exhausted():
            while low > 1:
                # The grown tree stays the same down to the weight of the largest leaf that `min_split` stopped.
                size = self._find_largest_stopped_size(solution.changes | {"min_split": low}, solution.forced)
                low = size + 1
                if not evaluate_size(size):
                    break
                low = size
        return replace(solution, min_split_range=range(low, high + 1))

    def _list_min_splits(self, changes: SettingChanges) -> list[int]:
        """Return the values to try, largest first. The first is the weight of the smallest node with a test."""
        if FITTED in changes.values():
            return []
        settings = replace_settings(self.settings, **changes, min_split=0)
        if self._is_excluded(settings):
            return []
        try:
            fit = self._get_fit(settings)
        except InputError:  # the hold-out is empty
            return []
        max_weight = min(fit.min_node_weight, self.data.weights.sum() + 1, OPTIONS["min_split"].maximum)
        sizes = [math.floor(max_weight + settings.tolerance)]
        if settings.is_active("raising") and settings.raising and not changes:
            sizes += [size for size in _COMMON_MIN_SPLITS if size < sizes[0]]  # a raised test was grown on fewer cases
        elif not fit.is_complete:
            return []
        return [size for size in sizes if size > 2 * settings.min_cases]

    def _find_largest_stopped_size(self, changes: SettingChanges, forced: tuple[ForcedChoice, ...]) -> int:
        """Return the largest `min_split` that admits a test at some leaf that is under the one in `changes`."""
        settings = self.settings.replace(**changes)
        if (grow_result := self._cache.get_result(settings, forced)) is None:
            raise BudgetExhaustedError
        tree = grow_result.grown
        weights = tree.weight[tree.leaves[tree.stop_reasons[tree.leaves] == StopReason.MIN_SPLIT]]
        return math.floor(float(weights.max(initial=0)) + settings.tolerance)

    def _is_excluded(self, settings: Settings) -> bool:
        if self.is_export_text and not has_scikit_learn_criterion(settings):
            return True
        return not self.bounds.allows_settings(self._get_grow_settings(settings))

    def _try_candidates(self, candidates: Iterable[SettingChanges], max_solutions: int) -> None:
        for changes in candidates:
            if any(other.changes.keys() == changes.keys() and not other.needs_tie_breaks for other in self.solutions):
                continue
            if not (solution := self.evaluate_changes(changes)):
                continue
            # Keep only the first solution that needs tie-breaks, and the first coincidental one.
            if solution.is_exact or all(other.is_coincidental != solution.is_coincidental for other in self.solutions):
                self.solutions.append(solution)
            if solution.is_exact:
                self.budget.limit_remaining_cost(_MAX_ALTERNATIVES_COST)
                if not (max_solutions := max_solutions - 1):
                    return

    def _try_presets(self) -> None:
        for name, preset in self._presets:
            changes = preset.diff_from(self.settings)
            solution = self.evaluate_changes(changes, name) if changes else None
            if solution and (solution.is_exact or all(other.is_coincidental for other in self.solutions)):
                self.solutions = [other for other in self.solutions if other.changes != changes] + [solution]
                if not self._has_exact_solution(2):
                    self._add_minimized_solution(solution)

    def _try_near_presets(self) -> None:
        """Try each other preset with one setting changed."""
        for preset in (preset for _, preset in self._presets if preset != self.settings):
            for changes in self._generate_changes(preset, 1):
                solution = self.evaluate_changes(preset.diff_from(self.settings) | changes, allow_irrelevant=True)
                if solution and not solution.is_coincidental:
                    self._add_minimized_solution(solution)
                    return

    def _add_minimized_solution(self, solution: Solution) -> None:
        """Add `solution` without the changes that have no effect."""
        for name in list(solution.changes):
            changes = solution.changes | (_FITTED_MIN_SPLIT if solution.min_split_range else {})
            reduced_changes = {key: value for key, value in changes.items() if key != name}
            other = self.evaluate_changes(reduced_changes, allow_irrelevant=True)
            if other and other.needs_tie_breaks <= solution.needs_tie_breaks:
                solution = other
        if all(other.changes != solution.changes for other in self.solutions):
            self.solutions.append(solution)

    def evaluate_changes(
        self, changes: SettingChanges, preset: str | None = None, allow_irrelevant: bool = False
    ) -> Solution | None:
        """Return a solution if `changes` reproduce the submitted tree.

        Changes without effect disqualify a candidate, unless it is a `preset` or `allow_irrelevant` is set.
        """
        self.budget.charge(costs.CANDIDATE_COST)
        if changes.get("min_split") == FITTED:
            other_changes = {name: value for name, value in changes.items() if name != "min_split"}
            return self._fit_min_split(other_changes, preset, allow_irrelevant)
        fitted_names = [name for name, value in changes.items() if value == FITTED]
        settings = replace_settings(self.settings, **(changes | dict.fromkeys(fitted_names, 0.0)))
        if not (allow_irrelevant or preset) and not all(is_setting_relevant(name, settings) for name in changes):
            return None
        if changes and self._is_excluded(settings):
            return None
        candidate, reference = self._get_grow_settings(settings), self._get_grow_settings(self.settings)
        is_resampled = candidate.holdout and _get_sampling(candidate) != _get_sampling(reference)
        if is_resampled and self._test_count <= MAX_COINCIDENTAL_TESTS:  # some sample gives almost any small tree
            return None
        try:
            if "min_gain" in fitted_names:
                settings = settings.replace(min_gain=_round_gain_down(self._get_fit(settings).min_gain))
            for forced in self._generate_tie_breaks(settings, allow_ties=not is_resampled):
                if (grow_result := self._cache.get_result(settings, forced)) is None:
                    continue
                if "alpha" in fitted_names and settings.is_active("alpha"):
                    settings = settings.replace(alpha=self._estimate_alpha(grow_result, settings))
                self.budget.record_cost(costs.estimate_matching(self._test_count))
                equivalence = compute_equivalence(self.submitted, self._cache.prune_tree(grow_result, settings).tree)
                if equivalence != TreeEquivalence.DIFFERENT:
                    has_class_ties = equivalence != TreeEquivalence.SAME
                    is_coincidental = self._is_coincidental(settings, forced)
                    return Solution(settings.diff_from(self.settings), forced, has_class_ties, is_coincidental, preset)
        except InputError:  # the engine rejects these settings for this data
            pass
        return None

    def _is_coincidental(self, settings: Settings, forced: tuple[ForcedChoice, ...]) -> bool:
        """A small tree is evidence for one non-default number at most, and only if that number just stops growth."""
        if self._test_count > MAX_COINCIDENTAL_TESTS:
            return False
        nondefault_names = [name for name in settings.diff_from(self.settings) if _is_nondefault_number(name, settings)]
        if settings.criterion == "error" != self.settings.criterion:  # the error rate gives many ties
            return bool(forced or nondefault_names)
        if len(nondefault_names) != 1:
            return len(nondefault_names) > 1
        reverted = settings.replace(**{nondefault_names[0]: getattr(self.settings, nondefault_names[0])})
        other_names = reverted.diff_from(self.settings).keys() - {"prune"}
        return bool(other_names) or (nondefault_names == ["min_cases"] and not self._get_fit(reverted).is_complete)

    def _generate_tie_breaks(self, settings: Settings, allow_ties: bool) -> Iterable[tuple[ForcedChoice, ...]]:
        """Yield nothing if the submitted tests rule out `settings`, unless subtree raising may have moved them."""
        may_raise = settings.is_active("raising") and settings.raising
        is_grown = self._cache.has_result(settings) and not settings.is_active("alpha")
        if may_raise or is_grown:
            yield ()
        forced, is_complete, *_ = self._get_fit(settings)
        if (allow_ties and (is_complete or may_raise)) if forced else (is_complete and not (may_raise or is_grown)):
            yield forced

    def _get_fit(self, settings: Settings) -> TieBreakFit:
        if (grow_settings := self._get_grow_settings(settings)) not in self._fits:
            self._fits[grow_settings] = self._reuse_fit(grow_settings) or self._compute_fit(grow_settings)
        return self._fits[grow_settings]

    def _reuse_fit(self, grow_settings: Settings) -> TieBreakFit | None:
        """Reuse the fit without a limit if no submitted test reaches the limit, or if that fit already fails."""
        if grow_settings.max_depth is not None and grow_settings.max_depth >= self.submitted.height:
            return self._get_fit(grow_settings.replace(max_depth=None))
        if grow_settings.min_split:
            unlimited_fit = self._get_fit(grow_settings.replace(min_split=0))
            return unlimited_fit if unlimited_fit.min_node_weight >= grow_settings.min_split else None
        if grow_settings.min_gain:
            unlimited_fit = self._get_fit(grow_settings.replace(min_gain=0.0))
            if not unlimited_fit.is_complete or unlimited_fit.min_gain > grow_settings.min_gain:
                return unlimited_fit
        return None

    def _compute_fit(self, grow_settings: Settings) -> TieBreakFit:
        self.budget.charge(costs.estimate_setup(self.data))
        data = self.data
        if grow_settings.holdout:
            data, _ = split_holdout(data, grow_settings.validation_share, grow_settings.seed)
        data = apply_class_weight(data, grow_settings.class_weight)
        return fit_tie_breaks(self.submitted, TrainingContext.from_dataset(data, grow_settings), self.budget)

    def _estimate_alpha(self, grow_result: GrowResult, settings: Settings) -> float:
        """Return a round α at which pruning leaves as many tests as the submitted tree has."""

        def is_small_enough(alpha: float) -> bool:
            model = self._cache.prune_tree(grow_result, settings.replace(alpha=alpha))
            return len(model.tree.inner_nodes) <= self._test_count

        if settings.method is not CCP:
            return _ROUND_ALPHAS[bisect_left(_ROUND_ALPHAS, True, hi=len(_ROUND_ALPHAS) - 1, key=is_small_enough)]
        pruning = self._cache.prune_tree(grow_result, settings.replace(alpha=0.0)).pruning
        alphas = [stage.alpha for stage in pruning.stages] if pruning else [0.0]
        stage = min(bisect_left(alphas, True, key=is_small_enough), len(alphas) - 1)
        low, high = alphas[stage], [*alphas, np.inf][stage + 1]
        rounded_up = (math.ceil(low * 10**decimals) / 10**decimals for decimals in range(1, 13))
        return float(next((alpha for alpha in rounded_up if alpha < high - 1e-11), low))


def _is_nondefault_number(name: str, settings: Settings) -> bool:
    if name == "min_cases":
        return settings.min_cases > _DEFAULT_MIN_CASES
    return name in _NUMERIC_SETTINGS and getattr(settings, name) != getattr(PRESETS["c45"], name)


def _round_gain_down(gain: float) -> float:
    """Return the largest `min_gain` of four decimals that admits `gain`, which is infinite for a single leaf."""
    return max(0.0, math.floor(gain * 1e4) / 1e4) if math.isfinite(gain) else 10.0

"""Growing and pruning candidate trees with the engine, within a budget."""

from functools import lru_cache, partial

from explorer.check import costs
from explorer.check.budget import SearchBudget
from explorer.engine.force import ForcedChoice
from explorer.engine.learn import GrowResult, Model, apply_forced, get_grow_settings, run_grow_stage, run_prune_stage
from explorer.engine.settings import Settings
from explorer.errors import InputError

_MAX_CACHED_NODES = 1_000_000
_MAX_CACHED_SETTINGS = 4096

# Validating `Settings` is slow, and every tree of an assignment has the same candidates.
replace_settings = lru_cache(_MAX_CACHED_SETTINGS)(Settings.replace)
_get_grow_settings = lru_cache(_MAX_CACHED_SETTINGS)(get_grow_settings)


class GrowResultCache:
    """Settings that differ only in pruning share one `GrowResult`."""

    def __init__(self, model: Model, budget: SearchBudget) -> None:
        self.data, self.budget = model.grow_result.data, budget
        self.validation = None if model.tree.settings.holdout else model.grow_result.validation
        self.get_grow_settings = partial(_get_grow_settings, has_validation=self.validation is not None)
        self._results: dict[tuple[Settings, tuple[ForcedChoice, ...]], GrowResult | None] = {}
        self._cached_node_count = 0
        if not model.grow_result.forced:
            self._results[self.get_grow_settings(model.settings), ()] = model.grow_result

    def has_result(self, settings: Settings) -> bool:
        return (self.get_grow_settings(settings), ()) in self._results

    def get_result(self, settings: Settings, forced: tuple[ForcedChoice, ...] = ()) -> GrowResult | None:
        """Return None if the engine rejects `settings` for this data, or if the tree exceeds the budget."""
        if (key := (self.get_grow_settings(settings), forced)) in self._results:
            return self._results[key]
        try:
            grow_result = self._apply_forced(settings, forced) if forced else self._grow_tree(settings)
        except InputError:
            self.budget.record_cost(costs.estimate_rejection(self.data))
            grow_result = None
        self._cached_node_count += grow_result.grown.capacity if grow_result else 0
        if self._cached_node_count < _MAX_CACHED_NODES:
            self._results[key] = grow_result
        return grow_result

    def prune_tree(self, grow_result: GrowResult, settings: Settings) -> Model:
        self.budget.charge(costs.estimate_pruning(grow_result.grown, settings))
        return run_prune_stage(grow_result, settings)

    def _grow_tree(self, settings: Settings) -> GrowResult | None:
        """A level visits each cell at most once, fractional cases aside, so a depth limit bounds the work."""
        self.budget.charge(costs.estimate_sorting(self.data))
        affordable_depth = self.budget.remaining_cost / max(costs.estimate_level(self.data), 1)
        if affordable_depth < (len(self.data) if settings.max_depth is None else settings.max_depth):
            limited_settings = settings.replace(max_depth=int(affordable_depth))
        else:
            limited_settings = settings
        grow_result = run_grow_stage(self.data, limited_settings, self.validation)
        self.budget.record_cost(costs.estimate_growing(grow_result.grown))
        return self._discard_truncated(grow_result, settings)

    def _apply_forced(self, settings: Settings, forced: tuple[ForcedChoice, ...]) -> GrowResult | None:
        if (grow_result := self.get_result(settings)) is None:
            return None
        self.budget.charge(sum(costs.estimate_forcing(grow_result.grown, len(choice.path)) for choice in forced))
        return self._discard_truncated(apply_forced(grow_result, forced), settings)

    def _discard_truncated(self, grow_result: GrowResult, settings: Settings) -> GrowResult | None:
        """Return None if the tree reached the depth limit that the budget imposed, as it is then incomplete."""
        tree, max_depth = grow_result.grown, grow_result.grown.settings.max_depth
        if max_depth is None or max_depth == settings.max_depth or tree.depth[tree.leaves].max() < max_depth:
            return grow_result
        self.budget.is_incomplete = True
        return None

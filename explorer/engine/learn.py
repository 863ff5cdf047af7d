"""The training pipeline: split off a holdout set, grow, collapse, prune."""

from dataclasses import dataclass
from importlib import import_module

from explorer.data.dataset import Dataset
from explorer.engine.class_weights import apply_class_weight
from explorer.engine.collapse import collapse_tree
from explorer.engine.folds import split_holdout
from explorer.engine.force import ForcedChoice, apply_forced_choices
from explorer.engine.kernel.grow_scheduler import grow_tree
from explorer.engine.progress import Progress
from explorer.engine.prune.methods import METHODS, NO_PRUNING
from explorer.engine.prune.result import PruningContext, PruningResult
from explorer.engine.settings import Settings
from explorer.engine.tree import Tree
from explorer.language import lazy


@dataclass(frozen=True, eq=False)
class GrowResult:
    """The result of all stages before pruning, so that changing the pruning settings never regrows the tree."""

    data: Dataset  # including the holdout rows. Only the trees' own data has class factors
    validation: Dataset | None
    grown: Tree
    collapsed: Tree  # the same tree if collapsing is off or changes nothing
    forced: tuple[ForcedChoice, ...] = ()
    inapplicable: tuple[ForcedChoice, ...] = ()  # forced choices whose node or test no longer exists

    @property
    def holdout_count(self) -> int:
        return len(self.data) - len(self.grown.data)


@dataclass(frozen=True, eq=False)
class Model:
    settings: Settings
    grow_result: GrowResult
    pruning: PruningResult | None

    @property
    def tree(self) -> Tree:
        return self.pruning.after if self.pruning else self.grow_result.collapsed

    @classmethod
    def from_grow_result(cls, grow_result: GrowResult, settings: Settings) -> Model:
        return cls(settings.replace(prune=NO_PRUNING), grow_result, None)


def get_grow_settings(settings: Settings, has_validation: bool = False) -> Settings:
    """Return `settings` with the pruning-only fields reset. Equal results grow equal trees."""
    defaults = Settings()
    holdout = not has_validation and (settings.holdout or settings.needs_validation)
    pruning_defaults = {name: getattr(defaults, name) for method in METHODS.values() for name in method.settings}
    if not holdout:
        pruning_defaults |= {"seed": defaults.seed, "validation_share": defaults.validation_share}
    return settings.replace(prune=NO_PRUNING, holdout=holdout, **pruning_defaults)


def run_grow_stage(
    data: Dataset,
    settings: Settings,
    validation: Dataset | None = None,
    forced: tuple[ForcedChoice, ...] = (),
    progress: Progress | None = None,
) -> GrowResult:
    settings, training = get_grow_settings(settings, validation is not None), data
    if settings.holdout:
        training, validation = split_holdout(data, settings.validation_share, settings.seed)
    grown = grow_tree(apply_class_weight(training, settings.class_weight), settings, progress)
    return apply_forced(GrowResult(data, validation, grown, grown), forced, progress)


def apply_forced(
    grow_result: GrowResult, forced: tuple[ForcedChoice, ...], progress: Progress | None = None
) -> GrowResult:
    """Apply `forced` to `grow_result`, which must have no forced choices yet, and collapse the tree."""
    grown, inapplicable = apply_forced_choices(grow_result.grown, forced, progress or Progress())
    collapsed = collapse_tree(grown) if grown.settings.collapse else grown
    applied = tuple(choice for choice in forced if choice not in inapplicable)
    return GrowResult(grow_result.data, grow_result.validation, grown, collapsed, applied, tuple(inapplicable))


def run_prune_stage(grow_result: GrowResult, settings: Settings, progress: Progress | None = None) -> Model:
    tree, progress = grow_result.collapsed, progress or Progress()
    progress.report(lazy("Pruning the tree"))
    if settings.method is None:
        return Model(settings, grow_result, None)

    def regrow(data: Dataset) -> Tree:
        return run_grow_stage(data, tree.settings.replace(holdout=False)).collapsed

    validation = grow_result.validation
    if validation is not None:  # an error costs the same as on a training case of that class
        validation = validation.with_class_factors(tree.data.class_factors)
    context = PruningContext(settings, validation, regrow, progress)
    # Imported by name, since each algorithm imports its own entry of METHODS.
    algorithm = import_module(f"explorer.engine.prune.{settings.method.key}")
    return Model(settings, grow_result, algorithm.prune(tree, context))


def learn_model(
    data: Dataset,
    settings: Settings,
    validation: Dataset | None = None,
    forced: tuple[ForcedChoice, ...] = (),
    progress: Progress | None = None,
) -> Model:
    return run_prune_stage(run_grow_stage(data, settings, validation, forced, progress), settings, progress)

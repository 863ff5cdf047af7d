"""Run an experiment: one evaluation for each value and seed, with all fits in one pool."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import lru_cache, partial
from statistics import fmean
from threading import Lock
from typing import NamedTuple

import numpy as np

from explorer.data.dataset import NO_CLASS, Dataset, Floats, Ints
from explorer.engine.force import ForcedChoice
from explorer.engine.learn import get_grow_settings
from explorer.engine.progress import Progress
from explorer.engine.prune.methods import METHODS, REP
from explorer.engine.settings import OPTIONS, Settings
from explorer.evaluate.experiments.limits import (
    check_fit_count,
    check_repeat_count,
    check_smallest_sample,
    cross_validates_alpha,
)
from explorer.evaluate.experiments.results import Experiment, Point, Run
from explorer.evaluate.experiments.values import DEFAULT_PERCENTS, Values, check_values, find_sweep_setting
from explorer.evaluate.models import AnyModel, ModelSize, compute_mean_size
from explorer.evaluate.plan import EvaluationPlan, Folds, split_into_folds
from explorer.evaluate.run import Trial, describe_forced_choices, run_trials, score_model
from explorer.language import Message, lazy


def run_sweep(
    data: Dataset,
    settings: Settings,
    plan: EvaluationPlan,
    setting: str,
    values: Values,
    repeat_count: int = 1,
    validation: Dataset | None = None,
    forced: tuple[ForcedChoice, ...] = (),
    progress: Progress | None = None,
    model_kind: str = "tree",
) -> Experiment:
    """Evaluate each of `values` of `setting` on the same folds."""
    setting, notes = find_sweep_setting(setting), []
    if model_kind == "rules":
        if not _affects_rules(setting, settings, validation is not None):
            note = lazy("Rule sets ignore {setting}, so every value gives the same result.")
            notes.append(note.fill(setting=OPTIONS[setting].label))
    else:
        if setting == "validation_share" and validation is not None:
            validation = None
            notes.append(lazy("The validation file is not used here, as the validation cases are held out by share."))
        if (active_settings := activate_setting(settings, setting)) != settings and active_settings.method:
            note = lazy("{setting} has no effect with the current pruning, so this experiment prunes by: {method}.")
            notes.append(note.fill(setting=OPTIONS[setting].label, method=active_settings.method.title))
        settings = active_settings
    trials = {
        value: Trial(settings.replace(**{setting: value}), plan, model_kind=model_kind)
        for value in check_values(values, setting)
    }
    result = _run_experiment(data, trials, repeat_count, validation, forced, progress)
    return replace(result, kind="sweep", setting=setting, notes=(*notes, *result.notes))


def run_learning_curve(
    data: Dataset,
    settings: Settings,
    plan: EvaluationPlan,
    percents: Values = DEFAULT_PERCENTS,
    repeat_count: int = 1,
    validation: Dataset | None = None,
    forced: tuple[ForcedChoice, ...] = (),
    progress: Progress | None = None,
    model_kind: str = "tree",
) -> Experiment:
    """Train on each of `percents` of the training cases, and test on the same cases each time."""
    trials = {
        percent: Trial(settings, plan, percent, model_kind) for percent in check_values(percents, None) if percent
    }
    return replace(_run_experiment(data, trials, repeat_count, validation, forced, progress), kind="learning_curve")


def run_repeats(
    data: Dataset,
    settings: Settings,
    plan: EvaluationPlan,
    repeat_count: int,
    validation: Dataset | None = None,
    forced: tuple[ForcedChoice, ...] = (),
    progress: Progress | None = None,
    model_kind: str = "tree",
) -> Experiment:
    """Evaluate with `repeat_count` seeds, from that of `plan` upward. Each seed is also that of `settings`."""
    trials = {None: _reseed(Trial(settings, plan, model_kind=model_kind), plan.effective_seed)}
    return _run_experiment(data, trials, repeat_count, validation, forced, progress, with_confusion=True)


def activate_setting(settings: Settings, setting: str) -> Settings:
    """Return `settings`, with another pruning method if `setting` has no effect without one."""
    if setting == "validation_share":
        return settings if settings.holdout or settings.needs_validation else settings.replace(prune=REP.key)
    if settings.is_active(setting):
        return settings
    return settings.replace(prune=next(key for key, method in METHODS.items() if setting in method.settings))


def _affects_rules(setting: str, settings: Settings, has_validation: bool) -> bool:
    """Rules come from the unpruned tree, so of the pruning settings only confidence and a hold-out affect them."""
    if setting == "validation_share":
        return get_grow_settings(settings, has_validation).holdout
    return setting == "confidence" or not any(setting in method.settings for method in METHODS.values())


class _FoldScore(NamedTuple):
    """A fold's result without its predictions, so that memory does not grow with rows × fits."""

    correct_weight: float
    test_weight: float
    test_case_count: float
    train_accuracy: float
    train_case_count: float
    size: ModelSize
    inapplicable_choice_count: int
    confusion: tuple[Ints, Floats] | None  # the flat indices of the non-empty cells, and their weights


def _run_experiment[Value: float | None](
    data: Dataset,
    trials: dict[Value, Trial],
    repeat_count: int,
    validation: Dataset | None,
    forced: tuple[ForcedChoice, ...],
    progress: Progress | None,
    with_confusion: bool = False,
) -> Experiment:
    """Run each of `trials`, which have the same plan, with `repeat_count` seeds."""
    check_repeat_count(repeat_count)
    plan = next(iter(trials.values())).plan
    seeds = range(plan.effective_seed, plan.effective_seed + repeat_count)
    repeated = [*trials.values()]  # a single run keeps the pruning seed, so that it agrees with a plain evaluation
    if repeat_count > 1:
        repeated = [_reseed(trial, seed) for seed in seeds for trial in trials.values()]
    get_folds = _cache_folds(data)
    folds = get_folds(repeated[0].plan)
    check_fit_count(repeated, folds)
    check_smallest_sample(repeated[0], folds, validation is not None)

    scores = run_trials(repeated, get_folds, partial(_score_fold, with_confusion), validation, forced, progress)
    runs = [_pool_folds(trial.plan, row, len(data.classes)) for trial, row in zip(repeated, scores, strict=True)]
    points = tuple(
        Point(value, trial.settings, tuple(runs[index :: len(trials)]))
        for index, (value, trial) in enumerate(trials.items())
    )
    notes = folds.notes
    if repeat_count > 1:
        notes += _describe_identical_runs([*trials.values()], folds, validation is not None)
    if forced:
        notes += describe_forced_choices([score.inapplicable_choice_count for row in scores for score in row])
    return Experiment("repeats", None, points, plan.method, data.classes, folds.describe(repeat_count), tuple(notes))


def _reseed(trial: Trial, seed: int) -> Trial:
    return trial._replace(settings=trial.settings.replace(seed=seed), plan=replace(trial.plan, seed=seed))


def _cache_folds(data: Dataset) -> Callable[[EvaluationPlan], Folds]:
    """Jobs run in the order of their seeds, so only the most recent folds are kept."""
    split, lock = lru_cache(maxsize=2)(partial(split_into_folds, data)), Lock()

    def get_folds(plan: EvaluationPlan) -> Folds:
        with lock:
            return split(plan)

    return get_folds


def _count_cases(data: Dataset) -> float:
    is_labelled = data.y != NO_CLASS
    return float(data.weights[is_labelled].sum() if data.has_counts else is_labelled.sum())


def _score_fold(with_confusion: bool, model: AnyModel, test_data: Dataset) -> _FoldScore:
    result, class_count, confusion = score_model(model, test_data), len(test_data.classes), None
    if with_confusion:
        cells, indices = np.unique(test_data.y * class_count + result.predicted, return_inverse=True)
        confusion = cells, np.bincount(indices, test_data.weights).astype(float)
    return _FoldScore(
        correct_weight=float(test_data.weights[test_data.y == result.predicted].sum()),
        test_weight=float(test_data.weights.sum()),
        test_case_count=_count_cases(test_data),
        train_accuracy=result.training_accuracy,
        train_case_count=_count_cases(model.grow_result.data),
        size=result.size,
        inapplicable_choice_count=result.inapplicable_choice_count,
        confusion=confusion,
    )


def _pool_folds(plan: EvaluationPlan, scores: Sequence[_FoldScore], class_count: int) -> Run:
    test_weight = sum(score.test_weight for score in scores) + plan.unseen_class_weight
    accuracy = sum(score.correct_weight for score in scores) / test_weight
    confusion = None
    if confusions := [score.confusion for score in scores if score.confusion]:
        cells, weights = map(np.concatenate, zip(*confusions, strict=True))
        confusion = tuple(map(tuple, np.bincount(cells, weights, class_count**2).reshape(class_count, -1).tolist()))
    return Run(
        seed=plan.effective_seed,
        train_accuracy=fmean(score.train_accuracy for score in scores),
        test_accuracy=accuracy,
        standard_error=math.sqrt(accuracy * (1 - accuracy) / sum(score.test_case_count for score in scores)),
        size=compute_mean_size([score.size for score in scores]),
        train_case_count=fmean(score.train_case_count for score in scores),
        confusion=confusion,
    )


def _describe_identical_runs(trials: Sequence[Trial], folds: Folds, has_validation: bool) -> list[Message]:
    """Return a note if the seed changes neither the folds, nor the training samples, nor the pruning."""
    is_leave_one_out = folds.plan.method == "folds" and len(folds) == _count_cases(folds.data)
    is_pruning_seeded = any(
        get_grow_settings(trial.settings, has_validation).holdout or cross_validates_alpha(trial) for trial in trials
    )
    if is_pruning_seeded or not (folds.plan.method == "file" or is_leave_one_out):
        return []
    if all(trial.percent == 100 for trial in trials):
        return [lazy("The repeats cannot differ: with this way of testing and pruning, nothing depends on the seed.")]
    if any(trial.percent == 100 for trial in trials):
        return [lazy("At 100% the repeats cannot differ, as each trains on all the training cases.")]
    return []

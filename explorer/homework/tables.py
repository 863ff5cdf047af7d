"""Finding a small table that makes a good exercise under given settings.

With pruning, few random tables qualify. So a random table is repaired by hill climbing: one cell is mutated at a time,
and a mutation is kept unless it adds defects.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import NamedTuple, Self

import numpy as np

from explorer.data.dataset import Dataset
from explorer.engine.learn import GrowResult, Model, learn_model, run_grow_stage, run_prune_stage
from explorer.engine.progress import Progress
from explorer.engine.prune.methods import MEP, NO_PRUNING
from explorer.engine.prune.result import PruningResult
from explorer.engine.settings import DEFAULT_VALIDATION_SHARE, Settings
from explorer.errors import InputError
from explorer.homework.near_ties import count_class_ties, count_growing_near_ties, count_pruning_near_ties
from explorer.language import lazy
from explorer.lessons.exercises.plants import generate_plant_data

_MAX_TESTS, _MAX_ROWS, _MAX_MUTATIONS = 4, 32, 60
_MIN_VALIDATION_ROWS, _DEFAULT_VALIDATION_ROWS, _MAX_VALIDATION_ROWS = 4, 10, 40
# Round values near the typical cost that a test saves in a table of this size.
_CCP_ALPHA, _LOSS_ALPHA_IN_BITS, _LOSS_ALPHA = 0.05, 2.5, 0.75


class HomeworkExercise(NamedTuple):
    """One student's data."""

    data: Dataset
    validation: Dataset | None = None

    def learn_solution(self, settings: Settings) -> Model:
        return learn_model(self.data, settings, self.validation)


class ExerciseSpec(NamedTuple):
    """The parameters that all the tables of one assignment share."""

    settings: Settings
    has_numeric: bool = False
    has_missing: bool = False

    @classmethod
    def from_settings(cls, settings: Settings, has_numeric: bool = False, has_missing: bool = False) -> Self:
        """Reject random sampling, and replace cross-validation by a fixed α, so that a student can follow by hand."""
        if settings.seed:
            raise InputError(lazy("Homework takes its tables from the secret, not from a seed. Use --secret."))
        if settings.class_weight:
            raise InputError(lazy("Homework has no rules for class weights. Leave out --class-weight."))
        if settings.holdout and not settings.needs_validation:
            raise InputError(lazy("Only rep and pre pruning use validation rows in homework. Leave out --holdout."))
        if settings.alpha is None and settings.is_active("alpha"):
            loss_alpha = _LOSS_ALPHA_IN_BITS if settings.uses_entropy else _LOSS_ALPHA
            settings = settings.replace(alpha=_CCP_ALPHA if settings.prune == "ccp" else loss_alpha)
        if not settings.needs_validation:
            settings = settings.replace(validation_share=DEFAULT_VALIDATION_SHARE)
        spec = cls(settings.replace(holdout=False), has_numeric, has_missing)
        low, count, high = _MIN_VALIDATION_ROWS, spec.validation_row_count, _MAX_VALIDATION_ROWS
        if not low <= count <= high:
            message = lazy(
                "A sheet has room for {low} to {high} validation rows beside its {rows} training rows, "
                "and this validation share gives {count}."
            )
            raise InputError(message.fill(low=low, high=high, rows=spec.row_count, count=count))
        return spec

    @property
    def row_count(self) -> int:
        """Pruning and a larger `min_cases` or `min_split` need more rows."""
        settings = self.settings
        if settings.method is MEP and settings.collapse:  # in a smaller table, collapsing leaves MEP nothing to prune
            row_count = 24
        else:
            row_count = max(16, 8 * settings.min_cases) if settings.method else max(12, 6 * settings.min_cases)
        return min(max(row_count, (3 if settings.method else 2) * settings.min_split), _MAX_ROWS)

    @property
    def validation_row_count(self) -> int:
        share = self.settings.validation_share
        if share == DEFAULT_VALIDATION_SHARE:
            return _DEFAULT_VALIDATION_ROWS
        return round(self.row_count * share / (1 - share))


def _count_shape_defects(model: Model, spec: ExerciseSpec) -> int:
    """The tree should have a few tests, depend on the features of `spec`, and have a clear majority at every leaf."""
    settings, tree = spec.settings, model.grow_result.grown
    tests = tree.inner_nodes
    min_tests = 1 if settings.max_depth == 1 else 3 if settings.method and settings.max_depth is None else 2
    count = max(min_tests - len(tests), len(tests) - (_MAX_TESTS if settings.method else _MAX_TESTS - 1), 0)
    count += int(tree.is_empty[tree.order].sum()) + count_class_ties(model.tree, settings.needs_validation)
    count += len(model.grow_result.collapsed.inner_nodes) < min(min_tests, 2)
    if settings.min_split > max(3, 2 * settings.min_cases):  # a mixed leaf of two cases has no clear majority
        count += len(run_grow_stage(tree.data, tree.settings.replace(min_split=0)).grown) == len(tree)
    count += spec.has_numeric and len(tree.data.attributes) - 1 not in tree.attribute[tests]
    count += spec.has_missing and not tree.missing_weight[tests].any()
    if settings.subsets:
        count += all(model.tree.get_branch(node).condition.operator != "in" for node in model.tree.order[1:].tolist())
    return count + (not _has_every_value(tree.data))


def _count_pruning_defects(model: Model) -> int:
    """Pruning should remove some tests but not all, without near ties."""
    if not model.pruning:
        return 0
    near_tie_count = count_pruning_near_ties(model.pruning, model.settings.raising)
    return near_tie_count + (not _is_pruning_effective(model.pruning)) + (len(model.tree) == 1)


def _score_table_defects(spec: ExerciseSpec, data: Dataset) -> float:
    """Return 0 for a good exercise. Pruning that needs validation rows is checked once those are chosen."""
    settings = spec.settings.replace(prune=NO_PRUNING) if spec.settings.needs_validation else spec.settings
    model = learn_model(data, settings)
    count = _count_shape_defects(model, spec) + _count_pruning_defects(model)
    # Near ties in growing are slowest to count, so they are checked last and weigh less.
    return count or count_growing_near_ties(model.grow_result.grown) / 100


def _count_validation_defects(grow_result: GrowResult, settings: Settings, validation: Dataset) -> float:
    return _count_pruning_defects(run_prune_stage(replace(grow_result, validation=validation), settings))


def _is_pruning_effective(pruning: PruningResult) -> bool:
    """Whether pruning changes a prediction. MEP seldom does on so few rows, so there any removed node counts."""
    if pruning.method is MEP:
        return len(pruning.after) < len(pruning.before)
    return bool(pruning.after.count_subtree_errors()[0] - pruning.before.count_subtree_errors()[0] > 0.01)


def _has_every_value(data: Dataset) -> bool:
    """If a value is absent, a program that reads the rows makes no branch for it."""
    columns = zip(data.attributes, data.x.tolist(), strict=True)
    return all(set(range(len(attribute.values or ()))) <= set(column) for attribute, column in columns)


def _draw_exercise(spec: ExerciseSpec, random: np.random.RandomState) -> HomeworkExercise:
    if not spec.settings.needs_validation:
        return HomeworkExercise(generate_plant_data(random, spec.row_count, spec.has_numeric, spec.has_missing))
    row_count = spec.row_count + spec.validation_row_count
    all_data = generate_plant_data(random, row_count, spec.has_numeric, spec.has_missing)
    rows = np.argsort(~np.isnan(all_data.x).any(axis=0), kind="stable")  # the training rows get the missing values
    training_rows, validation_rows = random.permutation(rows[: spec.row_count]), rows[spec.row_count :]
    return create_exercise(all_data.take(training_rows), all_data.take(validation_rows))


def create_exercise(data: Dataset, validation: Dataset | None) -> HomeworkExercise:
    """Number the rows of `data` from 1, and continue with those of `validation`."""
    row_numbers = np.arange(1, len(data) + len(validation or ()) + 1, dtype=np.int32)
    return HomeworkExercise(
        replace(data, row_numbers=row_numbers[: len(data)]),
        replace(validation, row_numbers=row_numbers[len(data) :]) if validation else None,
    )


def _mutate_cell(data: Dataset, random: np.random.RandomState) -> Dataset:
    """Give one row the other class, or another row's value of an attribute."""
    x, y = data.x.copy(), data.y.copy()
    row, attribute = random.randint(len(data)), random.randint(len(x) + 1)
    column = x[attribute % len(x)]
    other_rows = np.flatnonzero(abs(column - column[row]) > 0)  # empty for a missing value, which stays missing
    if attribute < len(x) and len(other_rows):
        column[row] = column[other_rows[random.randint(len(other_rows))]]
    else:
        y[row] = 1 - y[row]
    return replace(data, x=x, y=y)


def _repair_table(
    data: Dataset, score_defects: Callable[[Dataset], float], random: np.random.RandomState
) -> Dataset | None:
    """Return `data` without defects, or None if `_MAX_MUTATIONS` mutations are not enough."""
    defects = score_defects(data)
    for _ in range(_MAX_MUTATIONS):
        if not defects:
            return data
        mutated = _mutate_cell(data, random)
        if (mutated_defects := score_defects(mutated)) <= defects:
            data, defects = mutated, mutated_defects
    return None if defects else data


def find_exercise(
    spec: ExerciseSpec, random: np.random.RandomState, max_draws: int, progress: Progress
) -> HomeworkExercise | None:
    """Return None if none of `max_draws` random tables can be repaired."""
    for _ in range(max_draws):
        progress.raise_if_cancelled()
        exercise = _draw_exercise(spec, random)
        if not (data := _repair_table(exercise.data, partial(_score_table_defects, spec), random)):
            continue
        if not exercise.validation:
            return HomeworkExercise(data)
        grow_result = run_grow_stage(data, spec.settings, exercise.validation)
        score_defects = partial(_count_validation_defects, grow_result, spec.settings)
        if validation := _repair_table(exercise.validation, score_defects, random):
            return HomeworkExercise(data, validation)
    return None

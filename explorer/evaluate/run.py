"""Learn a tree or a rule set in each fold and test it on that fold's test rows."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from explorer.data.dataset import NO_CLASS, Dataset
from explorer.engine.force import ForcedChoice
from explorer.engine.learn import get_grow_settings, run_grow_stage
from explorer.engine.progress import Progress
from explorer.engine.prune.dropped import count_training_errors
from explorer.engine.settings import Settings
from explorer.engine.tree import Tree
from explorer.evaluate.evaluation import Evaluation, FoldResult
from explorer.evaluate.models import (
    AnyModel,
    Classifier,
    classify_cases,
    get_classifier,
    get_rule_settings,
    learn_from_grow_result,
    measure_size,
)
from explorer.evaluate.parallel_jobs import run_jobs
from explorer.evaluate.plan import EvaluationPlan, Folds, split_into_folds
from explorer.evaluate.probabilities import ProbabilityTotals, choose_resolution
from explorer.evaluate.sampling import sample_training_data
from explorer.language import Message, lazy

_BATCH_PROBABILITIES = 2_000_000


class Trial(NamedTuple):
    """One evaluation: a model is learned and tested in each fold of `plan`."""

    settings: Settings
    plan: EvaluationPlan
    percent: float = 100  # of each fold's training cases that are used
    model_kind: str = "tree"  # or "rules"


def evaluate_settings(
    data: Dataset,
    settings: Settings,
    plan: EvaluationPlan,
    validation: Dataset | None = None,
    forced: tuple[ForcedChoice, ...] = (),
    progress: Progress | None = None,
    model_kind: str = "tree",
) -> Evaluation:
    trial = Trial(settings, plan, model_kind=model_kind)
    return evaluate_trials(data, [trial], validation, forced, progress, with_probabilities=True)[0]


evaluate_rules = partial(evaluate_settings, model_kind="rules")


def evaluate_trials(
    data: Dataset,
    trials: Sequence[Trial],
    validation: Dataset | None = None,
    forced: tuple[ForcedChoice, ...] = (),
    progress: Progress | None = None,
    with_probabilities: bool = False,
) -> list[Evaluation]:
    """Evaluate `trials`, which must have the same plan, on the same folds."""
    folds = split_into_folds(data, trials[0].plan)
    row_count = sum(len(test_set.rows) for test_set in folds.test_sets)
    resolution = choose_resolution(row_count, len(data.classes)) if with_probabilities else None
    score = partial(score_model, resolution=resolution)
    by_trial = run_trials(trials, lambda _: folds, score, validation, forced, progress)
    evaluations = []
    for results in by_trial:
        notes = describe_forced_choices([result.inapplicable_choice_count for result in results]) if forced else []
        evaluations.append(Evaluation.from_fold_results(folds, results, notes))
    return evaluations


def run_trials[Score](
    trials: Sequence[Trial],
    get_folds: Callable[[EvaluationPlan], Folds],
    score: Callable[[AnyModel, Dataset], Score],
    validation: Dataset | None,
    forced: tuple[ForcedChoice, ...],
    progress: Progress | None,
) -> list[list[Score]]:
    """Return `score(model, test_data)` for each of `trials` and each fold. Their plans may differ only in the seed.

    Trials that differ only in pruning or in the kind of model share their grown trees.
    """
    has_validation = validation is not None
    trials = [
        trial._replace(settings=get_rule_settings(trial.settings, has_validation))
        if trial.model_kind == "rules"
        else trial
        for trial in trials
    ]
    groups: dict[Trial, list[Trial]] = {}
    for trial in dict.fromkeys(trials):
        grow_settings = get_grow_settings(trial.settings, has_validation)
        groups.setdefault(Trial(grow_settings, trial.plan, trial.percent), []).append(trial)

    def run_fold(job: tuple[Trial, int], progress: Progress) -> dict[tuple[Trial, int], Score]:
        group, fold = job
        folds = get_folds(group.plan)
        training_data = sample_training_data(folds.build_training_data(fold), group.percent, group.plan.effective_seed)
        grow_result = run_grow_stage(training_data, group.settings, validation, forced, progress)
        test_data = folds.build_test_data(fold)
        return {
            (trial, fold): score(
                learn_from_grow_result(grow_result, trial.settings, trial.model_kind, progress), test_data
            )
            for trial in groups[group]
        }

    first_folds = get_folds(trials[0].plan)
    fold_indices, cell_count = range(len(first_folds)), first_folds.data.x.size
    jobs = [(group, fold) for group in groups for fold in fold_indices]
    job_results = run_jobs(run_fold, jobs, cell_count, lazy("Testing on unseen cases"), progress)
    scores = {key: result for job_result in job_results for key, result in job_result.items()}
    return [[scores[trial, fold] for fold in fold_indices] for trial in trials]


def learn_fold_model(
    folds: Folds,
    fold: int,
    settings: Settings,
    validation: Dataset | None = None,
    forced: tuple[ForcedChoice, ...] = (),
    progress: Progress | None = None,
    model_kind: str = "tree",
) -> AnyModel:
    """Relearn the model of `fold`. The model of the whole table may not repeat that fold's errors."""
    grow_result = run_grow_stage(folds.build_training_data(fold), settings, validation, forced, progress)
    return learn_from_grow_result(grow_result, settings, model_kind, progress)


def score_model(model: AnyModel, test_data: Dataset, resolution: int | None = None) -> FoldResult:
    """Test `model` on `test_data`. Probabilities are totalled only if `resolution` is given."""
    classifier, grown = get_classifier(model), model.grow_result.grown
    predicted, totals = [], []
    for batch in _iterate_batches(test_data, grown.capacity):
        labels, probabilities = classify_cases(classifier, batch.x)
        predicted.append(labels)
        if resolution:
            totals.append(ProbabilityTotals.from_predictions(probabilities, batch.y, batch.weights, resolution))
    return FoldResult(
        np.concatenate(predicted),
        _compute_training_accuracy(classifier, grown.data, grown.capacity),
        measure_size(classifier),
        len(model.grow_result.inapplicable),
        ProbabilityTotals.merge(totals) if totals else None,
        grown.data.class_factors,
    )


def _compute_training_accuracy(classifier: Classifier, cases: Dataset, node_count: int) -> float:
    """Return the accuracy on those of the training `cases` that have a class. It ignores class factors."""
    if isinstance(classifier, Tree) and not classifier.missing_weight[classifier.inner_nodes].any():
        # Every case reached one leaf whole, so the leaves' counts equal the result of predicting.
        return 1 - count_training_errors(classifier) / float(classifier.case_totals[0])
    labels = np.concatenate(
        [classify_cases(classifier, batch.x).labels for batch in _iterate_batches(cases, node_count)]
    )
    return float(cases.case_counts[labels == cases.y].sum() / cases.case_counts[cases.y != NO_CLASS].sum())


def _iterate_batches(cases: Dataset, node_count: int) -> Iterator[Dataset]:
    """Yield batches of `cases` whose probabilities need little more memory than a tree of `node_count` nodes."""
    batch_size = max(_BATCH_PROBABILITIES // len(cases.classes), node_count)
    if len(cases) <= batch_size:
        yield cases
        return
    for start in range(0, len(cases), batch_size):
        yield cases.take(np.arange(start, min(start + batch_size, len(cases))))


def describe_forced_choices(inapplicable_counts: Sequence[int]) -> list[Message]:
    """`inapplicable_counts` has, for each tested tree, the number of forced choices that do not apply to it."""
    bias_note = lazy(
        "Your forced choices were made with all the rows in view, which can make these results too optimistic."
    )
    affected_count = sum(count > 0 for count in inapplicable_counts)
    if not affected_count:
        return [bias_note]
    if len(inapplicable_counts) == 1:
        skip_note = lazy("In the tested tree, a forced choice was left out because its node does not exist there.")
    else:
        skip_note = lazy(
            "In {affected} of the {folds} folds, a forced choice was left out because its node does not exist there.",
            affected=affected_count,
            folds=len(inapplicable_counts),
        )
    return [bias_note, skip_note]

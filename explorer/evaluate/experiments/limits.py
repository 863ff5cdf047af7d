"""The limits on an experiment's size. They are checked before any fit."""

from collections.abc import Sequence

from explorer.data.dataset import Dataset
from explorer.engine.folds import split_holdout
from explorer.engine.learn import get_grow_settings
from explorer.engine.prune.methods import CCP
from explorer.errors import InputError
from explorer.evaluate.plan import Folds
from explorer.evaluate.run import Trial
from explorer.evaluate.sampling import sample_training_data
from explorer.language import NumericText, join_sentences, lazy

MAX_REPEATS = 100
MAX_FITS = 10_000
_ALPHA_SEARCH_FITS = 11  # the tree itself, and one for each of the ten inner folds
_RULE_SET_COST = 20  # a rule set's time for each cell, relative to a tree's: from 2 on iris to 50 on credit-g
_ALWAYS_ALLOWED_FITS, _MAX_TOTAL_CELLS = 100, 2_000_000_000  # more fits only while fits × cells is within the limit


def cross_validates_alpha(trial: Trial) -> bool:
    return trial.model_kind == "tree" and trial.settings.method is CCP and trial.settings.alpha is None


def count_fold_fits(trial: Trial) -> int:
    """Return the number of models that `trial` learns in each fold."""
    return _ALPHA_SEARCH_FITS if cross_validates_alpha(trial) else 1


def estimate_fit_cells(trial: Trial, data: Dataset) -> int:
    """Return the cost of one of those models, as the number of cells on which a tree takes as long."""
    return data.x.size * (_RULE_SET_COST if trial.model_kind == "rules" else 1)


def check_repeat_count(repeat_count: int) -> None:
    if not 1 <= repeat_count <= MAX_REPEATS:
        message = lazy("The number of repeats must be from 1 to {limit}, not {value}.")
        raise InputError(message.fill(limit=MAX_REPEATS, value=repeat_count))


def check_fit_count(trials: Sequence[Trial], folds: Folds) -> None:
    fit_count = len(folds) * sum(map(count_fold_fits, trials))
    max_fits = min(
        MAX_FITS, max(_ALWAYS_ALLOWED_FITS, _MAX_TOTAL_CELLS // max(estimate_fit_cells(trials[0], folds.data), 1))
    )
    if fit_count <= max_fits:
        return
    if trials[0].model_kind == "rules":
        message = lazy(
            "This experiment needs {count} rule sets, and the limit for a table of this size is {limit}. "
            "Use fewer values, repeats or folds."
        )
    else:
        message = lazy(
            "This experiment needs {count} trees, and the limit for a table of this size is {limit}. "
            "Use fewer values, repeats or folds."
        )
    raise InputError(message.fill(count=fit_count, limit=max_fits))


def check_smallest_sample(trial: Trial, folds: Folds, has_validation: bool) -> None:
    """Reject a learning curve whose first `trial` has too few rows for pruning to hold any out."""
    if trial.percent == 100 or not get_grow_settings(trial.settings, has_validation).holdout:
        return
    sample = sample_training_data(folds.build_training_data(0), trial.percent, trial.plan.effective_seed)
    try:
        split_holdout(sample, trial.settings.validation_share, trial.settings.seed)
    except InputError as error:
        hint = lazy("Start the learning curve above {percent}%.", percent=NumericText(f"{trial.percent:g}"))
        raise InputError(join_sentences(error.message, hint)) from None

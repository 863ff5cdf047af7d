"""A rule set against the trees that it competes with, on the same folds."""

from explorer.data.dataset import Dataset
from explorer.engine.learn import GrowResult
from explorer.engine.progress import Progress
from explorer.engine.prune.methods import NO_PRUNING
from explorer.engine.settings import Settings
from explorer.evaluate.evaluation import Evaluation
from explorer.evaluate.plan import EvaluationPlan
from explorer.evaluate.run import Trial, evaluate_trials


def evaluate_rules_and_trees(
    grow_result: GrowResult, settings: Settings, validation: Dataset | None = None, progress: Progress | None = None
) -> tuple[Evaluation, ...]:
    """Cross-validate the unpruned tree, the tree that `settings` prunes, and the rule set, in that order."""
    plan = EvaluationPlan()
    trials = [
        Trial(settings.replace(prune=NO_PRUNING), plan),
        Trial(settings, plan),
        Trial(settings, plan, model_kind="rules"),
    ]
    return tuple(evaluate_trials(grow_result.data, trials, validation, grow_result.forced, progress))

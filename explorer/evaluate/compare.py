"""A tree beside another tree or a rule set: the models, and their results on the same folds."""

from dataclasses import dataclass

from explorer.data.dataset import Dataset
from explorer.engine.force import ForcedChoice
from explorer.engine.learn import Model, get_grow_settings, run_grow_stage, run_prune_stage
from explorer.engine.progress import Progress
from explorer.engine.settings import Settings
from explorer.evaluate.difference import describe_tree_difference, find_first_difference
from explorer.evaluate.evaluation import Evaluation
from explorer.evaluate.models import AnyModel, learn_from_grow_result
from explorer.evaluate.plan import EvaluationPlan
from explorer.evaluate.run import Trial, evaluate_trials
from explorer.language import tr


@dataclass(frozen=True, eq=False)
class SettingsComparison:
    models: tuple[Model, AnyModel]  # learnt from all the rows
    evaluations: tuple[Evaluation, Evaluation]
    difference: tuple[int, int] | None  # the first differing node of each model's tree, if both are trees

    def describe_difference(self) -> str:
        first, second = self.models
        if isinstance(second, Model):
            return describe_tree_difference(first.tree, second.tree, self.difference)
        return tr("The rules are simplified paths of B's tree before pruning, so they need not match the paths of A.")

    @property
    def exclusive_correct_weights(self) -> tuple[float, float]:
        """For each model, the weight of the test cases that only it classifies correctly."""
        first, second = (result.predicted == result.actual for result in self.evaluations)
        weights = self.evaluations[0].weights
        return float(weights[first & ~second].sum()), float(weights[second & ~first].sum())


def compare_settings(
    data: Dataset,
    first: Settings,
    second: Settings,
    plan: EvaluationPlan,
    validation: Dataset | None = None,
    forced: tuple[ForcedChoice, ...] = (),
    progress: Progress | None = None,
    model_kind: str = "tree",
) -> SettingsComparison:
    """Compare the tree of `first` with the model of `second`, which is of `model_kind`."""
    keys = [get_grow_settings(settings, validation is not None) for settings in (first, second)]
    grown = {key: run_grow_stage(data, key, validation, forced, progress) for key in dict.fromkeys(keys)}
    model = run_prune_stage(grown[keys[0]], first, progress)
    other_model = learn_from_grow_result(grown[keys[1]], second, model_kind, progress)
    trials = Trial(first, plan), Trial(second, plan, model_kind=model_kind)
    evaluation, other_evaluation = evaluate_trials(data, trials, validation, forced, progress)
    difference = find_first_difference(model.tree, other_model.tree) if isinstance(other_model, Model) else None
    return SettingsComparison((model, other_model), (evaluation, other_evaluation), difference)

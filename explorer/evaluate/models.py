"""What evaluation needs from each kind of model: learning it from a grown tree, predicting, and measuring its size."""

from collections.abc import Sequence
from statistics import mean
from typing import NamedTuple

import numpy as np

from explorer.data.dataset import Floats
from explorer.engine.learn import GrowResult, Model, get_grow_settings, run_prune_stage
from explorer.engine.predict import Predictions, predict_cases
from explorer.engine.progress import Progress
from explorer.engine.rules.learn import RuleModel, learn_rules
from explorer.engine.rules.predict import predict_rules
from explorer.engine.rules.rule_set import RuleSet
from explorer.engine.settings import Settings
from explorer.engine.tree import Tree

type AnyModel = Model | RuleModel
type Classifier = Tree | RuleSet


class TreeSize(NamedTuple):
    node_count: float
    leaf_count: float


class RuleSetSize(NamedTuple):
    rule_count: float  # without the default class
    condition_count: float


type ModelSize = TreeSize | RuleSetSize  # the smaller of two models of one kind compares as less


def learn_from_grow_result(
    grow_result: GrowResult, settings: Settings, model_kind: str, progress: Progress | None = None
) -> AnyModel:
    """`model_kind` is "tree" or "rules"."""
    learn = learn_rules if model_kind == "rules" else run_prune_stage
    return learn(grow_result, settings, progress)


def get_rule_settings(settings: Settings, has_validation: bool) -> Settings:
    """Return `settings` with the fields that rule sets ignore reset. Equal results give equal rule sets."""
    return get_grow_settings(settings, has_validation).replace(confidence=settings.confidence)


def get_classifier(model: AnyModel) -> Classifier:
    return model.rule_set if isinstance(model, RuleModel) else model.tree


def classify_cases(classifier: Classifier, x: Floats) -> Predictions:
    """Classify the cases in `x`, indexed [attribute, case]."""
    if isinstance(classifier, Tree):
        return predict_cases(classifier, x)
    predictions = predict_rules(classifier, x)
    return Predictions(predictions.labels, predictions.probabilities)


def list_tested_attributes(classifier: Classifier) -> list[int]:
    """Return the ascending indices of the attributes that `classifier` tests."""
    if isinstance(classifier, Tree):
        return list(classifier.tested_attributes)
    names = {branch.condition.attribute for rule in classifier.rules for branch in rule.conditions}
    return [index for index, attribute in enumerate(classifier.attributes) if attribute.name in names]


def list_thresholds(classifier: Classifier, attribute: int) -> list[float]:
    """Return the distinct thresholds on `attribute`, with those of the heaviest nodes or earliest rules first."""
    if isinstance(classifier, Tree):
        nodes = classifier.inner_nodes[classifier.attribute[classifier.inner_nodes] == attribute]
        heaviest_first = nodes[np.argsort(-classifier.weight[nodes], kind="stable")]
        return list(dict.fromkeys(classifier.threshold[heaviest_first].tolist()))
    name = classifier.attributes[attribute].name
    conditions = (branch.condition for rule in classifier.rules for branch in rule.conditions)
    return list(dict.fromkeys(value for key, _, value in conditions if key == name and isinstance(value, float)))


def measure_size(classifier: Classifier) -> ModelSize:
    if isinstance(classifier, Tree):
        return TreeSize(len(classifier), len(classifier.leaves))
    return RuleSetSize(len(classifier.rules), classifier.condition_count)


def compute_mean_size(sizes: Sequence[ModelSize]) -> ModelSize:
    """All `sizes` must be of one kind of model."""
    return sizes[0]._make(float(mean(counts)) for counts in zip(*sizes, strict=True))

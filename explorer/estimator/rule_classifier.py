"""C4.5's rule sets as a scikit-learn classifier."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from explorer.data.conventions import Conventions
from explorer.data.dataset import Dataset, Floats
from explorer.engine.learn import run_grow_stage
from explorer.engine.rules.learn import learn_rules
from explorer.engine.rules.predict import DEFAULT_RULE, RulePredictions, predict_rules
from explorer.engine.rules.rule_set import RuleSet
from explorer.engine.settings import Settings
from explorer.estimator.base import BaseC45Classifier
from explorer.estimator.parameters import document_parameters
from explorer.estimator.precision import round_rule_thresholds
from explorer.evaluate.models import list_tested_attributes
from explorer.export.formats import export_rule_set
from explorer.export.rule_set_json import create_schema
from explorer.export.rule_set_json_reader import SavedRuleModel, read_rule_set
from explorer.language import Text


@document_parameters
class C45RuleClassifier(BaseC45Classifier[SavedRuleModel]):
    """C4.5's rule set: the paths of the unpruned tree, simplified, selected and ordered.

    The first rule whose conditions all hold decides, and a missing value fails a condition. The parameters and X
    are those of `C45Classifier`, but the pruning method and `missing_predict` do not apply: `confidence` controls
    how far the rules are simplified. A fitted model keeps no training rows.

    Attributes
    ----------
    classes_ : ndarray
        The classes, sorted.
    rule_set_ : RuleSet
        The rules in order, the default class, and each class's description length.
    """

    @property
    def rule_set_(self) -> RuleSet:
        return self._get_model().rule_set

    def predict_proba(self, X: Any) -> Floats:
        """The deciding rule's accuracy for its class, and equal shares of the rest, in the order of `classes_`."""
        probabilities = super().predict_proba(X)  # without the share of any category that y declares but does not use
        return np.asarray(probabilities / probabilities.sum(axis=1, keepdims=True))

    def apply(self, X: Any) -> NDArray[np.intp]:
        """Return the number of the rule that decides each row, from 1, or 0 for the default class."""
        rule_indices = self._predict(X).rule_indices.astype(np.intp)
        return np.where(rule_indices == DEFAULT_RULE, 0, rule_indices + 1)

    def rule_table(self) -> pd.DataFrame:
        """The conditions, class and accuracy of each rule in order, then of the default. `apply` gives the index."""
        rule_set, rules = self.rule_set_, self.rule_set_.rules
        premises = (" and ".join(branch.ascii_text for branch in rule.conditions) for rule in rules)
        columns = {
            "conditions": [*premises, "default"],
            "class": self._labels[[*(rule.label for rule in rules), rule_set.default]],
            "accuracy": [*(rule.accuracy for rule in rules), rule_set.default_accuracy],
        }
        return pd.DataFrame(columns, pd.Index([*range(1, len(rules) + 1), 0], name="rule"))

    def export(self, format: str = "text") -> str:
        """The rule set as text, in the layout of Quinlan's c4.5rules, or as json."""
        return export_rule_set(self.rule_set_, self.model_.settings, format, self._conventions).decode()

    @property
    def _schema(self) -> Dataset:
        return create_schema(self.rule_set_)

    @property
    def _tested_attributes(self) -> list[int]:
        return list_tested_attributes(self.rule_set_)

    def _learn(self, data: Dataset, settings: Settings, validation: Dataset | None) -> SavedRuleModel:
        return SavedRuleModel(learn_rules(run_grow_stage(data, settings, validation), settings).rule_set, settings)

    @staticmethod
    def _read_model(text: str, name: Text) -> tuple[SavedRuleModel, Dataset, Conventions]:
        model, conventions = read_rule_set(text, name)
        return model, create_schema(model.rule_set), conventions

    def _predict(self, X: Any) -> RulePredictions:
        table, x = self._encode_cases(X)
        return predict_rules(round_rule_thresholds(self.rule_set_, table), x)

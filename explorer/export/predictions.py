"""Classification of a user's table of cases."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from explorer.data.cases import encode_cases
from explorer.data.dataset import NO_CLASS, Dataset, Floats
from explorer.data.edit import to_trimmed_frame
from explorer.data.table import Roles, Table
from explorer.engine.saved import create_empty_dataset
from explorer.engine.tree import Tree
from explorer.evaluate.models import Classifier, classify_cases, list_tested_attributes, list_thresholds
from explorer.explain import formatting
from explorer.language import Message, Text, format_weight, trn


@dataclass(frozen=True, eq=False)
class ClassifiedTable:
    table: Table
    predictions: pd.DataFrame  # prediction, then P(class) for each class
    notes: tuple[Text, ...]

    def join_input_columns(self, rows: slice = slice(None)) -> pd.DataFrame:
        """Return `predictions` for `rows`, followed by the columns of `table`."""
        cases = to_trimmed_frame(self.table, rows).reset_index(drop=True)
        cases = cases.rename(columns={name: f"{name} (yours)" for name in self.predictions.columns})
        return pd.concat([self.predictions.iloc[rows].reset_index(drop=True), cases], axis=1)


@dataclass(frozen=True)
class _AccuracyMessage(Message):
    """Formatted lazily, because the note is cached and the percentage depends on the current language."""

    correct_weight: float
    total_weight: float

    def __str__(self) -> str:
        return trn(
            "Accuracy {accuracy}: {correct} of {count} case is classified correctly.",
            "Accuracy {accuracy}: {correct} of {count} cases are classified correctly.",
            self.total_weight,
            accuracy=formatting.format_rate(self.correct_weight / self.total_weight),
            correct=format_weight(self.correct_weight),
        )


def _get_training_data(classifier: Classifier) -> Dataset:
    """A rule set has no rows, and nor has a tree that was loaded from JSON."""
    if isinstance(classifier, Tree):
        return classifier.data
    data = create_empty_dataset(classifier.attributes, classifier.class_name, classifier.classes)
    return replace(data, derivations=classifier.derivations)


def classify_table(
    classifier: Classifier, table: Table, roles: Roles, training_data: Dataset | None = None
) -> ClassifiedTable:
    """`training_data` gives a rule set the name of the weight column, and the scale of each attribute."""
    data = _get_training_data(classifier) if training_data is None else training_data

    def get_sample_values(attribute: int) -> Floats:
        return data.x[attribute] if len(data) else np.array(list_thresholds(classifier, attribute))

    cases = encode_cases(table, data, list_tested_attributes(classifier), roles, get_sample_values)
    classes = data.classes
    labels, probabilities = classify_cases(classifier, cases.dataset.x)
    predictions = pd.DataFrame(probabilities.round(10), columns=[f"P({name})" for name in classes])
    predictions.insert(0, "prediction", np.array(classes, object)[labels])
    notes: list[Text] = list(cases.notes)
    # A case whose class is not in the training data counts as misclassified.
    y, weights = cases.dataset.y, cases.dataset.weights
    if total_weight := float(weights[y != NO_CLASS].sum()) + cases.unseen_class_weight:
        correct_weight = float(weights[labels == y].sum())
        notes.append(_AccuracyMessage(correct_weight, total_weight))
    return ClassifiedTable(table, predictions, tuple(notes))

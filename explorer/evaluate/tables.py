"""Evaluation results as tables of unrounded values, for CSV files and workbooks."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from explorer.engine.inspect.importance import compute_importances
from explorer.engine.settings import Settings
from explorer.engine.tree import Tree
from explorer.evaluate.compare import SettingsComparison
from explorer.evaluate.difference import TREE_LABELS
from explorer.evaluate.evaluation import Evaluation
from explorer.evaluate.experiments.results import Experiment
from explorer.evaluate.report import serialize_size
from explorer.explain.formatting import use_machine_format
from explorer.explain.settings_text import format_settings
from explorer.language import Message, Text, lazy

Value = Text | float | None  # None and NaN are empty cells


class Column(NamedTuple):
    key: str  # the CSV header, which is never translated or renamed
    heading: Text
    kind: Literal["text", "number", "weight", "rate", "score", "error"] = "number"  # a workbook's number format


class ResultTable(NamedTuple):
    """Our own text in it must be lazy, since a CSV file is in English and a workbook is in the client's language."""

    title: Text
    columns: Sequence[Column]
    rows: Sequence[Sequence[Value]] | NDArray[np.record]  # a record array if there can be millions
    note: Text = ""  # for a workbook


@dataclass(frozen=True)
class _SettingsMessage(Message):
    settings: Settings

    def __str__(self) -> str:
        return format_settings(self.settings)


_CASES = Column("cases", lazy("Cases"), "weight")
_ACCURACY = Column("accuracy", lazy("Accuracy"), "rate")
_CLASS = Column("class", lazy("Class"), "text")
_FOLD = Column("fold", lazy("Fold"), "text")
# By the keys of `serialize_size`: the heading for one fold, and for several.
_SIZE_HEADINGS = {
    "nodes": (lazy("Nodes"), lazy("Nodes, on average")),
    "leaves": (lazy("Leaves"), lazy("Leaves, on average")),
    "rules": (lazy("Rules"), lazy("Rules, on average")),
    "conditions": (lazy("Conditions"), lazy("Conditions, on average")),
}


def _format_csv_value(value: Value) -> Value:
    if isinstance(value, float):
        return str(value).removesuffix(".0")
    return str(value) if isinstance(value, Message) else value


def format_table_csv(table: ResultTable) -> bytes:
    import pandas as pd  # slow to import, and only a CSV file needs it

    from explorer.data.write import to_csv

    frame = pd.DataFrame(table.rows).set_axis([column.key for column in table.columns], axis=1)
    with use_machine_format():
        return to_csv(frame.map(_format_csv_value, na_action="ignore"))


def _list_main_metrics(result: Evaluation) -> dict[Column, Value]:
    """The keys are those of the JSON report."""
    has_folds, sizes = len(result.folds) > 1, serialize_size(result.mean_size)
    spread_heading = lazy("Standard deviation over the folds") if has_folds else lazy("Standard error")
    return {
        _CASES: result.case_count,
        _ACCURACY: result.accuracy,
        Column("spread", spread_heading, "rate"): result.spread,
        Column("baseline", lazy("Majority baseline"), "rate"): result.baseline_accuracy,
        Column("training_accuracy", lazy("Training accuracy"), "rate"): result.training_accuracy,
        Column("kappa", lazy("Kappa"), "score"): result.kappa,
        **{Column(key, _SIZE_HEADINGS[key][has_folds]): count for key, count in sizes.items()},
    }


def build_summary_table(result: Evaluation) -> ResultTable:
    totals = result.probabilities
    metrics = _list_main_metrics(result) | {
        Column("mean_absolute_error", lazy("Mean absolute error"), "error"): totals.mean_absolute_error,
        Column("root_mean_squared_error", lazy("Root mean squared error"), "error"): totals.root_mean_squared_error,
    }
    return ResultTable(lazy("Summary"), list(metrics), [list(metrics.values())])


def build_comparison_table(comparison: SettingsComparison, cart: Evaluation) -> ResultTable:
    """A size is empty in the row of a model that lacks it, such as the nodes of a rule set."""
    metrics = [_list_main_metrics(result) for result in (*comparison.evaluations, cart)]
    metric_columns = list(metrics[0] | metrics[1])
    columns = (
        Column("tree", lazy("Model") if comparison.evaluations[1].is_rule_set else lazy("Tree"), "text"),
        Column("settings", lazy("Settings"), "text"),
        *metric_columns,
        Column("only_correct", lazy("Correct where the other is wrong"), "weight"),
    )
    settings: list[Text] = [*(_SettingsMessage(model.settings) for model in comparison.models), "scikit-learn"]
    sides = zip((*TREE_LABELS, "CART"), settings, metrics, (*comparison.exclusive_correct_weights, None), strict=True)
    rows = [
        [name, settings_text, *map(values.get, metric_columns), exclusive_weight]
        for name, settings_text, values, exclusive_weight in sides
    ]
    return ResultTable(lazy("Comparison"), columns, rows)


def _list_confusion_columns(classes: Sequence[str]) -> list[Column]:
    predicted_columns = (Column(f"predicted({name})", name, "weight") for name in classes)
    return [Column("actual", lazy("Actual \\ predicted"), "text"), *predicted_columns]


def build_confusion_table(result: Evaluation) -> ResultTable:
    rows = [[name, *weights] for name, weights in zip(result.classes, result.confusion.tolist(), strict=True)]
    return ResultTable(lazy("Confusion matrix"), _list_confusion_columns(result.classes), rows)


def build_seed_confusion_table(result: Experiment) -> ResultTable:
    """The confusion matrix of each run of a "repeats" experiment, and then their mean."""
    matrices = np.array([run.confusion for run in result.points[0].runs])
    seeds: list[Value] = [*result.seeds, lazy("Mean")]
    rows = [
        [seed, name, *weights]
        for seed, matrix in zip(seeds, (*matrices, matrices.mean(axis=0)), strict=True)
        for name, weights in zip(result.classes, matrix.tolist(), strict=True)
    ]
    columns = Column("seed", lazy("Seed"), "text"), *_list_confusion_columns(result.classes)
    return ResultTable(lazy("Confusion matrices"), columns, rows)


def build_class_table(result: Evaluation) -> ResultTable:
    columns = (
        _CLASS,
        Column("precision", lazy("Precision"), "rate"),
        Column("recall", lazy("Recall"), "rate"),
        Column("f1", lazy("F-measure"), "score"),
        Column("roc_area", lazy("ROC area"), "score"),
        _CASES,
    )
    rows: list[list[Value]] = [[name, *row] for name, row in zip(result.classes, result.class_metrics, strict=True)]
    rows.append([lazy("Weighted average"), *result.weighted_average])
    return ResultTable(lazy("Precision and recall"), columns, rows)


def build_fold_table(result: Evaluation) -> ResultTable:
    weights = np.bincount(result.fold_indices, result.weights).tolist()
    rows = zip(range(1, len(result.folds) + 1), weights, result.fold_accuracies.tolist(), strict=True)
    return ResultTable(lazy("Accuracy by fold"), (_FOLD, _CASES, _ACCURACY), list(rows))


def build_roc_table(result: Evaluation) -> ResultTable:
    """The points of each class's curve, in order of decreasing probability threshold."""
    columns = (
        _CLASS,
        Column("false_positive_rate", lazy("False positive rate"), "rate"),
        Column("true_positive_rate", lazy("True positive rate"), "rate"),
    )
    labels, points = [], [np.empty((0, 2))]
    for label in range(len(result.classes)):
        if curve := result.probabilities.compute_roc_curve(label):
            points.append(np.unique(np.transpose(curve).round(12), axis=0))  # (1, 1) can occur twice
            labels += [label] * len(points[-1])
    names = np.array(result.classes, object)[labels]
    return ResultTable(lazy("ROC curves"), columns, np.rec.fromarrays([names, *np.concatenate(points).T]))


def build_case_table(result: Evaluation) -> ResultTable:
    """A row of counts appears once for each fold that tests it."""
    columns = (
        Column("row", lazy("Row"), "text"),
        _FOLD,
        _CASES,
        Column("actual", lazy("Actual"), "text"),
        Column("predicted", lazy("Predicted"), "text"),
    )
    names = np.array(result.classes, object)
    row_numbers, fold_numbers = result.cases.row_numbers[result.rows], result.fold_indices + 1
    rows = np.rec.fromarrays([row_numbers, fold_numbers, result.weights, names[result.actual], names[result.predicted]])
    return ResultTable(lazy("Tested cases"), columns, rows)


def build_importance_table(tree: Tree) -> ResultTable:
    columns = Column("attribute", lazy("Attribute"), "text"), Column("importance", lazy("Importance"), "rate")
    rows = zip((attribute.name for attribute in tree.data.attributes), compute_importances(tree).tolist(), strict=True)
    note = lazy("Each attribute's share of the fall in impurity, in the final tree and not in the tested trees.")
    ranked_rows = sorted(rows, key=lambda row: -round(row[1], 12))  # rounded, so that ties stay in column order
    return ResultTable(lazy("Attribute importance"), columns, ranked_rows, note)

"""An evaluation as text and as JSON, for the command line."""

import math
from collections.abc import Sequence
from typing import Any

from explorer.evaluate.evaluation import ClassMetrics, Evaluation
from explorer.evaluate.models import ModelSize, RuleSetSize
from explorer.explain.formatting import format_rate, format_score, measure_terminal_width
from explorer.language import ENGLISH, format_weight, tr, trn, use_language


def align_columns(rows: Sequence[Sequence[str]]) -> str:
    """Align the first column left and the others right."""
    widths = [max(map(measure_terminal_width, column)) for column in zip(*rows, strict=True)]

    def pad_cell(column: int, cell: str) -> str:
        padding = " " * (widths[column] - measure_terminal_width(cell))
        return padding + cell if column else cell + padding

    return "\n".join("  ".join(pad_cell(*cell) for cell in enumerate(row)).rstrip() for row in rows)


def format_size(size: ModelSize) -> str:
    """Return `8 nodes, 5 leaves` or `4 rules, 7 conditions`."""
    if isinstance(size, RuleSetSize):
        return tr(
            "{rules}, {conditions}",
            rules=trn("{count} rule", "{count} rules", round(size.rule_count, 1)),
            conditions=trn("{count} condition", "{count} conditions", round(size.condition_count, 1)),
        )
    return tr(
        "{nodes}, {leaves}",
        nodes=trn("{count} node", "{count} nodes", round(size.node_count, 1)),
        leaves=trn("{count} leaf", "{count} leaves", round(size.leaf_count, 1)),
    )


def _get_size_name(result: Evaluation) -> str:
    if result.is_rule_set:
        return tr("Mean rule set size") if len(result.folds) > 1 else tr("Rule set size")
    return tr("Mean tree size") if len(result.folds) > 1 else tr("Tree size")


def format_evaluation(result: Evaluation) -> str:
    """Return the text report. It omits the notes, which go to standard error."""
    spread_name = tr(" ({note})", note=result.spread_name)
    summary = [
        (tr("Accuracy"), f"{format_rate(result.accuracy)} ± {format_rate(result.spread)}{spread_name}"),
        (tr("Majority baseline"), format_rate(result.baseline_accuracy)),
        (tr("Training accuracy"), format_rate(result.training_accuracy)),
        (tr("Kappa"), format_score(result.kappa)),
        (tr("Mean absolute error"), format_score(result.probabilities.mean_absolute_error, 4)),
        (tr("Root mean squared error"), format_score(result.probabilities.root_mean_squared_error, 4)),
        (_get_size_name(result), format_size(result.mean_size)),
    ]
    indent = max(measure_terminal_width(name) for name, _ in summary) + 2
    class_table = [[tr("Class"), tr("Precision"), tr("Recall"), tr("F-measure"), tr("ROC area"), tr("Count")]]
    names = (*result.classes, tr("Weighted average"))
    for name, metrics in zip(names, (*result.class_metrics, result.weighted_average), strict=True):
        class_table.append([name, *format_class_metrics(metrics), format_weight(metrics.support)])
    confusion = [[name, *map(format_weight, row)] for name, row in zip(result.classes, result.confusion, strict=True)]
    parts = [
        result.description,
        "\n".join(name + " " * (indent - measure_terminal_width(name)) + value for name, value in summary),
        result.describe_class_weights(),
        align_columns(class_table),
        align_columns([[tr("Actual \\ predicted"), *result.classes], *confusion]),
    ]
    return "\n\n".join(filter(None, parts)) + "\n"


def format_class_metrics(metrics: ClassMetrics) -> list[str]:
    """Format precision, recall, F-measure and ROC area."""
    rates = format_rate(metrics.precision), format_rate(metrics.recall)
    return [*rates, format_score(metrics.f1), format_score(metrics.roc_area)]


def to_json_number(value: float) -> float | None:
    return None if math.isnan(value) else float(value)


def _serialize_class_metrics(metrics: ClassMetrics) -> dict[str, float | None]:
    return {
        "precision": to_json_number(metrics.precision),
        "recall": to_json_number(metrics.recall),
        "f1": to_json_number(metrics.f1),
        "roc_area": to_json_number(metrics.roc_area),
        "cases": to_json_number(metrics.support),
    }


def serialize_size(size: ModelSize) -> dict[str, float]:
    if isinstance(size, RuleSetSize):
        return {"rules": size.rule_count, "conditions": size.condition_count}
    return {"nodes": size.node_count, "leaves": size.leaf_count}


@use_language(ENGLISH)
def serialize_evaluation(result: Evaluation) -> dict[str, Any]:
    """Return the JSON report. Rates are fractions, and an undefined metric is None."""
    return {
        **({"model": "rules"} if result.is_rule_set else {}),
        "method": result.folds.plan.method,
        "folds": len(result.folds),
        "seed": result.folds.plan.effective_seed,
        "cases": result.case_count,
        "accuracy": to_json_number(result.accuracy),
        "spread": to_json_number(result.spread),
        "baseline": to_json_number(result.baseline_accuracy),
        "training_accuracy": to_json_number(result.training_accuracy),
        "kappa": to_json_number(result.kappa),
        **serialize_size(result.mean_size),
        "mean_absolute_error": to_json_number(result.probabilities.mean_absolute_error),
        "root_mean_squared_error": to_json_number(result.probabilities.root_mean_squared_error),
        "spread_is": result.spread_name,
        "fold_accuracies": [to_json_number(value) for value in result.fold_accuracies],
        "classes": list(result.classes),
        "by_class": dict(zip(result.classes, map(_serialize_class_metrics, result.class_metrics), strict=True)),
        "weighted_average": _serialize_class_metrics(result.weighted_average),
        "confusion": result.confusion.tolist(),
        "notes": [str(note) for note in (*result.notes, result.describe_class_weights()) if note],
    }

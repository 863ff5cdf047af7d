"""An experiment as display text and as JSON."""

import math
from textwrap import wrap
from typing import Any

from explorer.engine.settings import get_setting_key
from explorer.evaluate.experiments.results import Experiment, Point, Run
from explorer.evaluate.experiments.tables import list_experiment_tables, list_size_cells
from explorer.evaluate.models import ModelSize
from explorer.evaluate.report import align_columns, to_json_number
from explorer.evaluate.tables import Column, ResultTable, Value
from explorer.explain.formatting import NO_VALUE, format_compact, format_rate, use_machine_format
from explorer.language import format_weight

_FORMAT_NAME, _FORMAT_VERSION = "c45-explorer-experiment", 1
_HEADING_WIDTH = 12


def format_table_cells(table: ResultTable) -> list[list[str]]:
    """Return the rows of an experiment's `table` as display text."""
    return [[_format_cell(*cell) for cell in zip(table.columns, row, strict=True)] for row in table.rows]


def _format_cell(column: Column, value: Value) -> str:
    if not isinstance(value, int | float):
        return str(value)
    if math.isnan(value):  # the standard deviation of one run
        return NO_VALUE
    if column.kind == "rate":
        return format_rate(value)
    if column.kind == "number":
        return format_weight(value, 1)
    return str(value) if isinstance(value, int) else format_compact(value)


def _wrap_headings(table: ResultTable) -> list[list[str]]:
    """Return the header as several rows, so that the table fits a terminal."""
    wrapped = [wrap(str(column.heading), _HEADING_WIDTH, break_long_words=False) for column in table.columns]
    height = max(map(len, wrapped))
    return [list(row) for row in zip(*([""] * (height - len(lines)) + lines for lines in wrapped), strict=True)]


def format_experiment(result: Experiment) -> str:
    """Return the text report. It omits the notes, which go to standard error."""
    tables = (
        align_columns([*_wrap_headings(table), *format_table_cells(table)]) for table in list_experiment_tables(result)
    )
    return "\n\n".join([str(result.description), *tables]) + "\n"


@use_machine_format()
def serialize_experiment(result: Experiment) -> dict[str, Any]:
    """Return the JSON report. Rates are fractions, and the standard deviation of one run is None."""
    report: dict[str, Any] = {
        "format": _FORMAT_NAME,
        "version": _FORMAT_VERSION,
        "experiment": result.kind,
        "method": result.method,
    }
    if result.is_rule_set:
        report["model"] = "rules"
    if result.setting:
        report["setting"] = get_setting_key(result.setting)
    if result.kind == "repeats":
        report |= {"classes": list(result.classes), **_serialize_runs(result.points[0])}
    else:
        report["points"] = [_serialize_point(point) for point in result.points]
    return report | {"notes": [str(note) for note in result.notes]}


def _serialize_size(size: ModelSize) -> dict[str, float]:
    return {column.key: count for column, count in list_size_cells(size).items()}


def _serialize_point(point: Point) -> dict[str, Any]:
    return {
        "value": point.value,
        "train_accuracy": point.train_accuracy.mean,
        "test_accuracy": point.test_accuracy.mean,
        **_serialize_size(point.mean_size),
        "train_cases": point.mean_train_case_count,
        **(_serialize_runs(point) if len(point.runs) > 1 else {}),
    }


def _serialize_runs(point: Point) -> dict[str, Any]:
    accuracy = point.test_accuracy
    return {
        "runs": [_serialize_run(run) for run in point.runs],
        "mean_accuracy": accuracy.mean,
        "std_accuracy": to_json_number(accuracy.std),
        "min_accuracy": accuracy.minimum,
        "max_accuracy": accuracy.maximum,
    }


def _serialize_run(run: Run) -> dict[str, Any]:
    return {
        "seed": run.seed,
        "accuracy": run.test_accuracy,
        "train_accuracy": run.train_accuracy,
        **_serialize_size(run.size),
        **({"confusion": run.confusion} if run.confusion else {}),
    }

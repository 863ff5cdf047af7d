"""An experiment as a table, for the terminal, the screen, CSV files and workbooks."""

from explorer.engine.settings import get_setting_key
from explorer.evaluate.experiments.results import Experiment, Point, Run, Summary
from explorer.evaluate.models import ModelSize, RuleSetSize
from explorer.evaluate.tables import Column, ResultTable, Value
from explorer.language import lazy

_TITLES = {"sweep": lazy("Vary a setting"), "learning_curve": lazy("Learning curve"), "repeats": lazy("Repeats")}
_SEED = Column("seed", lazy("Seed"), "text")
_TRAINING_CASES = Column("train_cases", lazy("Training cases"))
_RATES = (
    Column("train_accuracy", lazy("Training accuracy"), "rate"),
    Column("test_accuracy", lazy("Test accuracy"), "rate"),
    Column("train_error", lazy("Training error"), "rate"),
    Column("test_error", lazy("Test error"), "rate"),
)
_SPREAD = (
    Column("std_test_accuracy", lazy("Test standard deviation"), "rate"),
    Column("min_test_accuracy", lazy("Minimum test accuracy"), "rate"),
    Column("max_test_accuracy", lazy("Maximum test accuracy"), "rate"),
)
_STATISTICS = (lazy("Mean"), lazy("Standard deviation"), lazy("Minimum"), lazy("Maximum"))  # as in `Summary`


def list_size_cells(size: ModelSize) -> dict[Column, float]:
    """The keys of the columns are also those of the JSON report."""
    if isinstance(size, RuleSetSize):
        rules, conditions = Column("rule_count", lazy("Rules")), Column("condition_count", lazy("Conditions"))
        return {rules: size.rule_count, conditions: size.condition_count}
    return {Column("node_count", lazy("Nodes")): size.node_count}


def _list_metric_columns(result: Experiment) -> list[Column]:
    return [*_RATES, *list_size_cells(result.points[0].mean_size)]


def build_experiment_table(result: Experiment) -> ResultTable:
    """A row of means for each value. Plain repeats have a row for each seed, and then their statistics."""
    if result.kind == "repeats":
        return _build_repeats_table(result)
    has_repeats = len(result.seeds) > 1
    rows = []
    for point in result.points:
        metrics = _list_metrics(point.train_accuracy.mean, point.test_accuracy.mean, point.mean_size)
        spread = point.test_accuracy[1:] if has_repeats else ()
        rows.append([*_list_value_cells(result, point), *metrics, *spread])
    columns = (*_list_value_columns(result), *_list_metric_columns(result), *(_SPREAD if has_repeats else ()))
    return ResultTable(_TITLES[result.kind], columns, rows)


def build_run_table(result: Experiment) -> ResultTable:
    """A row for each value and seed of a sweep or a learning curve."""
    rows = [
        [*_list_value_cells(result, point), run.seed, *_list_run_metrics(run)]
        for point in result.points
        for run in point.runs
    ]
    return ResultTable(lazy("Each run"), (*_list_value_columns(result), _SEED, *_list_metric_columns(result)), rows)


def list_experiment_tables(result: Experiment) -> list[ResultTable]:
    """The main table, and the table of runs if the main one has only their means."""
    has_means = result.kind != "repeats" and len(result.seeds) > 1
    return [build_experiment_table(result), *([build_run_table(result)] if has_means else [])]


def _build_repeats_table(result: Experiment) -> ResultTable:
    runs = result.points[0].runs
    metrics = [_list_run_metrics(run) for run in runs]
    rows: list[list[Value]] = [[run.seed, *row] for run, row in zip(runs, metrics, strict=True)]
    summaries = map(Summary.from_values, zip(*metrics, strict=True))
    rows += map(list, zip(_STATISTICS, *summaries, strict=True))
    return ResultTable(_TITLES["repeats"], (_SEED, *_list_metric_columns(result)), rows)


def _list_value_columns(result: Experiment) -> list[Column]:
    if result.setting:
        return [Column(get_setting_key(result.setting), result.value_label, "text")]
    return [Column("percent", result.value_label, "text"), _TRAINING_CASES]


def _list_value_cells(result: Experiment, point: Point) -> list[Value]:
    value = result.unset_label if point.value is None else point.value
    return [value] if result.setting else [value, point.mean_train_case_count]


def _list_run_metrics(run: Run) -> list[float]:
    return _list_metrics(run.train_accuracy, run.test_accuracy, run.size)


def _list_metrics(train_accuracy: float, test_accuracy: float, size: ModelSize) -> list[float]:
    errors = round(1 - train_accuracy, 15), round(1 - test_accuracy, 15)  # 0.02, not 0.020000000000000018
    return [train_accuracy, test_accuracy, *errors, *list_size_cells(size).values()]

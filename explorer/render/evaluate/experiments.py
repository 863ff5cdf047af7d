"""An experiment's table and summary."""

from explorer.engine.settings import Settings
from explorer.evaluate.experiments import selection
from explorer.evaluate.experiments.report import format_table_cells
from explorer.evaluate.experiments.results import Experiment
from explorer.evaluate.experiments.tables import build_experiment_table
from explorer.evaluate.tables import Column
from explorer.explain.formatting import format_rate
from explorer.language import Text, join_sentences, lazy, tr
from explorer.render.html.escape import Html
from explorer.render.html.markup import Content, render_column_heading, render_row, render_table, toggle_class

# The keys of the columns that follow the first. The downloads have all columns.
_SIZE_KEYS = ("node_count", "rule_count", "condition_count")
_COLUMN_KEYS = {
    "sweep": (*_SIZE_KEYS, "train_error", "test_error", "std_test_accuracy"),
    "learning_curve": ("train_cases", *_SIZE_KEYS, "train_error", "test_error", "std_test_accuracy"),
    "repeats": (*_SIZE_KEYS, "train_accuracy", "test_accuracy"),
}


def find_current_index(result: Experiment, settings: Settings) -> int | None:
    """Return the index of the sweep's point that has `settings`, if any."""
    matches = (index for index, point in enumerate(result.points) if point.settings == settings)
    return next(matches, None) if result.kind == "sweep" else None


def format_point_values(result: Experiment) -> list[str]:
    return [row[0] for row in format_table_cells(build_experiment_table(result))]


def find_simplest_index(result: Experiment) -> int | None:
    """Return the index of the point that ◇ marks. None unless `result` is a sweep whose test errors differ."""
    if result.kind != "sweep" or len({round(point.test_error, 9) for point in result.points}) == 1:
        return None
    return result.points.index(selection.select_by_one_standard_error(result.points))


def render_experiment_table(result: Experiment, current_index: int | None) -> Html:
    """A row of a sweep or of repeats is a button. Repeats end with their mean."""
    table, simplest_index = build_experiment_table(result), find_simplest_index(result)
    keys = [column.key for column in table.columns]
    indices = [0, *(keys.index(key) for key in _COLUMN_KEYS[result.kind] if key in keys)]
    align = "l" + "r" * (len(indices) - 1)
    cells = [[row[index] for index in indices] for row in format_table_cells(table)]
    row_count = len(result.seeds if result.kind == "repeats" else result.points)
    if simplest_index is not None:
        cells[simplest_index][0] += " ◇"
    rows = []
    for index, row in enumerate(cells[:row_count]):
        action = None if result.kind == "learning_curve" else f"point:{index}"
        rows.append(render_row(row, align, toggle_class(index == current_index, "selected"), action))
    if result.kind == "repeats":
        rows.append(render_row(cells[row_count], align, ".total"))
    head = [_render_heading(table.columns[index]) for index in indices]
    optional = [position for position, index in enumerate(indices) if keys[index] == "condition_count"]
    return render_table(head, rows, align, ".experiment", optional)


def _render_heading(column: Column) -> Content:
    if column.key == "std_test_accuracy":
        return render_column_heading(tr("The standard deviation of the test error over the repeats."), tr("SD"))
    return column.heading


def _describe_sweep(result: Experiment) -> Text:
    best = selection.find_lowest_error_point(result.points)
    error = format_rate(best.test_error)
    if (simplest_index := find_simplest_index(result)) is None:
        return tr("Test error is {error} at every value that was tried.", error=error)
    value = format_point_values(result)[result.points.index(best)]
    if result.is_rule_set:
        band = lazy(
            "Errors up to {limit} (shaded) are within chance of that: one standard error. "
            "◇ marks the smallest such rule set, with {error}."
        )
    else:
        band = lazy(
            "Errors up to {limit} (shaded) are within chance of that: one standard error. "
            "◇ marks the smallest such tree, with {error}."
        )
    limit, simplest_error = selection.compute_error_limit(result.points), result.points[simplest_index].test_error
    return join_sentences(
        tr("Test error is lowest, at {error}, for the value {value}.", error=error, value=value),
        band.fill(limit=format_rate(limit), error=format_rate(simplest_error)),
    )


def _describe_repeats(result: Experiment) -> Text:
    mean, std, low, high = map(format_rate, result.points[0].test_accuracy)
    if len(result.seeds) == 1:
        return tr("Use two or more repeats to see the spread.")
    return tr(
        "Mean test accuracy is {mean}, with a standard deviation of {std} (shaded). The runs go from {low} to {high}.",
        mean=mean,
        std=std,
        low=low,
        high=high,
    )


def describe_experiment(result: Experiment) -> Text:
    if result.kind == "repeats":
        return _describe_repeats(result)
    if result.kind == "sweep":
        summary = _describe_sweep(result)
    else:
        summary = tr("Each size is a random sample of the training cases, and all sizes are tested on the same cases.")
    repeats_note = tr("Points are means over the repeats, and bars run from the minimum to the maximum.")
    return join_sentences(summary, repeats_note if len(result.seeds) > 1 else None)

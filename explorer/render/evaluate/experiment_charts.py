"""The plotly figures of the Experiments tab."""

from collections.abc import Sequence

import plotly.graph_objects as go

from explorer.evaluate.experiments.results import Experiment, Summary
from explorer.evaluate.experiments.selection import compute_error_limit, find_lowest_error_point
from explorer.explain.formatting import format_rate
from explorer.language import tr
from explorer.render.charts.plotly_figures import build_figure
from explorer.render.evaluate.experiments import find_simplest_index, format_point_values
from explorer.render.html.palette import ACCENT, NEUTRAL

_MAX_LINEAR_RATIO = 30  # of the largest value to the smallest positive one
_MAX_UNIT_TICKS = 12
_BAND = {"fillcolor": ACCENT, "opacity": 0.14, "line_width": 0, "layer": "below"}


def build_experiment_chart(result: Experiment, current_index: int | None = None) -> go.Figure:
    """The point at `current_index` is drawn larger."""
    figure = _build_repeats_chart(result) if result.kind == "repeats" else _build_error_chart(result, current_index)
    figure.update_traces(unselected={"marker": {"opacity": 1}}, cliponaxis=False)
    figure.update_yaxes(tickformat=".1~%", autorangeoptions={"clipmin": 0, "clipmax": 1})
    return figure.update_layout(dragmode=False, showlegend=True)


def _build_series(name: str, x: Sequence[object], labels: Sequence[str], rates: Sequence[float]) -> go.Scatter:
    """`labels` name the points in the hover text."""
    hover = [f"{label}<br>{name}: {format_rate(rate)}" for label, rate in zip(labels, rates, strict=True)]
    return go.Scatter(x=x, y=rates, name=name, hovertext=hover, hoverinfo="text")


def _choose_x_axis(values: Sequence[float | None]) -> dict[str, object]:
    """Return the axis' layout. Values that fit neither a linear nor a logarithmic scale are spaced evenly."""
    numbers = [value for value in values if value is not None]
    is_wide = max(numbers, default=0) > _MAX_LINEAR_RATIO * min(filter(None, numbers), default=0)
    if None in values or len(values) == 1 or (is_wide and 0 in numbers):
        return {"type": "category"}
    if is_wide:
        return {"type": "log", "dtick": 1, "tickformat": ",~f"}
    is_short_integer_range = isinstance(numbers[0], int) and numbers[-1] - numbers[0] <= _MAX_UNIT_TICKS
    return {"type": "linear", "dtick": 1 if is_short_integer_range else None, "tickformat": ",~f"}


def _build_range_bars(accuracies: Sequence[Summary], colour: str) -> dict[str, object]:
    """Return plotly's `error_y` for the errors that correspond to `accuracies`."""
    above = [accuracy.mean - accuracy.minimum for accuracy in accuracies]
    below = [accuracy.maximum - accuracy.mean for accuracy in accuracies]
    return {"array": above, "arrayminus": below, "color": colour, "thickness": 1.5, "width": 5}


def _build_error_chart(result: Experiment, current_index: int | None) -> go.Figure:
    points, value_texts = result.points, format_point_values(result)
    values = [point.value for point in points]
    axis = _choose_x_axis(values)
    categories = [text.replace(" ", "<br>") for text in value_texts]  # one wide label would rotate all of them
    x: Sequence[object] = categories if axis["type"] == "category" else values
    labels = [f"{result.value_label}: {text}" for text in value_texts]
    sizes = [18 if index == current_index else 11 for index in range(len(points))]
    y_title = tr("Error of the rule set") if result.is_rule_set else tr("Error")
    figure = build_figure([], str(result.value_label), y_title).update_xaxes(axis).update_yaxes(rangemode="tozero")
    for name, accuracies, colour, dash in (
        (tr("Test error"), [point.test_accuracy for point in points], ACCENT, "solid"),
        (tr("Training error"), [point.train_accuracy for point in points], NEUTRAL, "dash"),
    ):
        series = _build_series(name, x, labels, [1 - accuracy.mean for accuracy in accuracies])
        series.update(mode="lines+markers", line={"color": colour, "dash": dash, "width": 3}, marker={"size": sizes})
        if len(result.seeds) > 1:
            series.update(error_y=_build_range_bars(accuracies, colour))
        figure.add_trace(series)
    if (index := find_simplest_index(result)) is not None:
        marker = {"symbol": "diamond-open", "size": 26, "color": ACCENT, "line": {"width": 2}}
        # It ignores hover, so that clicks reach the point that it surrounds.
        figure.add_scatter(
            x=[x[index]],
            y=[points[index].test_error],
            mode="markers",
            marker=marker,
            name=tr("Smallest rule set in the band") if result.is_rule_set else tr("Smallest tree in the band"),
            showlegend=False,
            hoverinfo="skip",
        )
        name = tr("Within one standard error of the lowest")
        figure.add_hrect(find_lowest_error_point(points).test_error, compute_error_limit(points), name=name, **_BAND)
    if len(result.seeds) > 1:  # only a legend entry, for a downloaded picture
        marker = {"symbol": "line-ns-open", "size": 14, "color": NEUTRAL}
        name = tr("Minimum to maximum")
        figure.add_scatter(x=[None], y=[None], mode="markers", marker=marker, name=name, showlegend=False)
    return figure


def _build_repeats_chart(result: Experiment) -> go.Figure:
    point, seeds = result.points[0], result.seeds
    labels = [f"{tr('Seed')}: {seed}" for seed in seeds]
    runs = _build_series(tr("Test accuracy"), seeds, labels, [run.test_accuracy for run in point.runs])
    runs.update(mode="markers", marker={"size": 13 if len(seeds) <= 30 else 8, "color": ACCENT})
    figure = build_figure([runs], tr("Seed"), tr("Accuracy of the rule set") if result.is_rule_set else tr("Accuracy"))
    mean, std = point.test_accuracy.mean, point.test_accuracy.std
    figure.add_hline(mean, name=tr("Mean"), showlegend=True, line={"color": NEUTRAL, "dash": "dash", "width": 3})
    if len(seeds) > 1:
        figure.add_hrect(mean - std, mean + std, name=tr("± one standard deviation"), **_BAND)
    return figure.update_xaxes(tickformat="d", dtick=1 if len(seeds) <= _MAX_UNIT_TICKS else None)

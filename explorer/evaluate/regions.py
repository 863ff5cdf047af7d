"""Decision regions: the class that a model predicts at each point of the plane of two numeric attributes."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from explorer.data.dataset import Dataset, Floats, Ints
from explorer.engine.folds import RowIndices
from explorer.engine.rules.rule_set import RuleSet
from explorer.engine.tree import Tree
from explorer.engine.value_types import Cases
from explorer.errors import InputError
from explorer.evaluate.models import Classifier, classify_cases, list_tested_attributes, list_thresholds
from explorer.explain.formatting import format_cell
from explorer.language import DeferredMessage, Message, format_list, join_sentences, lazy

OTHER_ATTRIBUTE_MODES = {"unknown": lazy("Treated as missing"), "usual": lazy("Held at their mode or mean")}
MAX_THRESHOLDS = 200  # on each axis
MAX_DRAWN_CASES = 2_000
_MARGIN = 0.04  # at each end of an axis, as a fraction of its range
_BATCH_CELLS = 4_000_000
# Keyed by `missing_predict`, and by whether a test can have a branch for missing values.
_MISSING_MODE_DESCRIPTIONS = {
    ("blend", False): lazy(
        "The other attributes count as missing: at a test on {attributes}, the predictions of all its branches are "
        "combined by weight."
    ),
    ("blend", True): lazy(
        "The other attributes count as missing: at a test on {attributes}, the predictions of all its branches are "
        "combined by weight, unless the test has a branch for missing values."
    ),
    ("stop", False): lazy(
        "The other attributes count as missing: at a test on {attributes}, the case stops and takes that node's class."
    ),
    ("stop", True): lazy(
        "The other attributes count as missing: at a test on {attributes}, the case stops and takes that node's "
        "class, unless the test has a branch for missing values."
    ),
    ("fill", False): lazy(
        "The other attributes count as missing: at a test on {attributes}, the case follows the branch of the mode or "
        "mean."
    ),
    ("fill", True): lazy(
        "The other attributes count as missing: at a test on {attributes}, the case follows the branch of the mode or "
        "mean, unless the test has a branch for missing values."
    ),
}


@dataclass(frozen=True, eq=False)
class DecisionRegions:
    x_edges: Floats  # ascending; a cell includes its upper edge, as ≤ does
    y_edges: Floats
    labels: Ints  # [y cell, x cell]
    rows: RowIndices  # the cases to draw, as indices into `tree.data`
    drawable_count: int  # cases with a class and both values; `rows` is a sample of at most MAX_DRAWN_CASES
    missing_count: int  # cases that lack one of the two values
    description: Message


def compute_decision_regions(
    tree: Tree, x_attribute: int, y_attribute: int, other_mode: str = "unknown", rule_set: RuleSet | None = None
) -> DecisionRegions:
    """Return the regions of `tree`, or those of `rule_set` if it is given. `tree.data` supplies the cases."""
    classifier = rule_set or tree
    data, axes = tree.data, [x_attribute, y_attribute]
    if x_attribute == y_attribute or not all(data.attributes[axis].is_numeric for axis in axes):
        raise InputError(lazy("Choose two different numeric attributes."))
    if other_mode not in OTHER_ATTRIBUTE_MODES:
        message = lazy("The other attributes must be {choices}, not {value}.")
        raise InputError(message.fill(choices=format_list(OTHER_ATTRIBUTE_MODES, use_or=True), value=repr(other_mode)))
    (x_edges, is_x_exact), (y_edges, is_y_exact) = (_compute_cell_edges(classifier, data, axis) for axis in axes)

    other_attributes = [attribute for attribute in list_tested_attributes(classifier) if attribute not in axes]
    base_case = np.full(len(data.attributes), np.nan)
    if other_mode == "usual":
        base_case[other_attributes] = [_compute_mean_or_mode(tree, attribute) for attribute in other_attributes]
    points = np.array(np.meshgrid(_compute_cell_centres(x_edges), _compute_cell_centres(y_edges)))
    labels = _classify_points(classifier, base_case, axes, points.reshape(2, -1)).reshape(points.shape[1:])

    all_rows = Cases.from_dataset(data).rows.astype(np.intp)
    rows = all_rows[~np.isnan(data.x[x_attribute, all_rows]) & ~np.isnan(data.x[y_attribute, all_rows])]
    sample = np.sort(np.random.RandomState(0).permutation(rows)[:MAX_DRAWN_CASES])

    description = _describe_other_attributes(tree, other_attributes, base_case, other_mode, rule_set is not None)
    if not (is_x_exact and is_y_exact):
        note = lazy("Only the {limit} thresholds that divide the most cases are drawn on an axis.")
        if rule_set:
            note = lazy("Only the first {limit} thresholds in the rules are drawn on an axis.")
        description = join_sentences(description, note.fill(limit=MAX_THRESHOLDS))
    return DecisionRegions(x_edges, y_edges, labels, sample, len(rows), len(all_rows) - len(rows), description)


def _compute_cell_edges(classifier: Classifier, data: Dataset, attribute: int) -> tuple[Floats, bool]:
    """Return the edges along `attribute`, and whether they include all its thresholds."""
    column = data.x[attribute]
    if np.isnan(column).all():
        name = data.attributes[attribute].name
        raise InputError(lazy("No case has a value for {attribute}. Choose another.", attribute=name))
    thresholds = list_thresholds(classifier, attribute)
    low, high = float(np.nanmin(column)), float(np.nanmax(column))
    margin = _MARGIN * high - _MARGIN * low or _MARGIN * max(abs(low), 1)
    ends = np.nextafter([low - margin, high + margin], [-np.inf, np.inf])
    return np.unique([*np.nan_to_num(ends), *thresholds[:MAX_THRESHOLDS]]), len(thresholds) <= MAX_THRESHOLDS


def _compute_cell_centres(edges: Floats) -> Floats:
    """Return a value inside each cell, even if its edges are adjacent floats."""
    middles = edges[:-1] / 2 + edges[1:] / 2
    return np.where(middles > edges[:-1], middles, edges[1:])


def _compute_mean_or_mode(tree: Tree, attribute: int) -> float:
    cases = Cases.from_dataset(tree.data.with_class_factors(None))
    values = tree.data.x[attribute, cases.rows]
    is_known = ~np.isnan(values)
    if not is_known.any():
        return np.nan
    if tree.data.attributes[attribute].is_numeric:
        return float(np.average(values[is_known], weights=cases.weights[is_known]))
    return float(np.bincount(values[is_known].astype(np.intp), cases.weights[is_known]).argmax())


def _classify_points(classifier: Classifier, base_case: Floats, axes: list[int], points: Floats) -> Ints:
    labels = []
    for batch in np.array_split(points, 1 + points.shape[1] * len(base_case) // _BATCH_CELLS, axis=1):
        cases = np.tile(base_case, (batch.shape[1], 1)).T
        cases[axes] = batch
        labels.append(classify_cases(classifier, cases).labels)
    return np.concatenate(labels)


def _describe_other_attributes(
    tree: Tree, other_attributes: list[int], base_case: Floats, other_mode: str, is_rule_set: bool
) -> Message:
    if not other_attributes and is_rule_set:
        return lazy("The rules test no other attribute, so these two alone decide the class.")
    if not other_attributes:
        return lazy("The tree tests no other attribute, so these two alone decide the class.")
    names = {attribute: tree.data.attributes[attribute].name for attribute in other_attributes}
    if other_mode == "usual":
        values = format_list(DeferredMessage(partial(_format_held_value, tree.data, a, base_case[a])) for a in names)
        description = lazy("The other attributes are held at their mode or mean: {values}.", values=values)
    elif is_rule_set:
        template = lazy(
            "The other attributes count as missing, so a rule that needs a value of {attributes} never fires."
        )
        description = template.fill(attributes=format_list(names.values(), use_or=True))
    else:
        template = _MISSING_MODE_DESCRIPTIONS[tree.settings.missing_predict, tree.settings.missing_split == "branch"]
        description = template.fill(attributes=format_list(names.values(), use_or=True))
    warning = lazy("A case may therefore lie in another class's region and still be classified correctly.")
    return join_sentences(description, warning)


def _format_held_value(data: Dataset, attribute: int, value: float) -> str:
    column = data.attributes[attribute]
    rounded = float(f"{value:.4g}") if column.is_numeric else value
    return f"{column.name} = {format_cell(data, attribute, rounded)}"

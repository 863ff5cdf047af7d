"""The setting changes that the search tries, in order of likelihood."""

from collections.abc import Iterator
from itertools import combinations
from typing import Any

import numpy as np

from explorer.check.parse.parsed_tree import ParsedTree
from explorer.data.dataset import Dataset
from explorer.engine.prune.methods import CCP
from explorer.engine.settings import DEFAULT_VALIDATION_SHARE, MISSING_GROUP, NUMERIC_GROUP, OPTIONS, Settings

SettingChanges = dict[str, Any]
SettingChange = tuple[str, Any]

FITTED = "fitted"  # placeholder for a number that is estimated from the submitted tree

# Any setting that is not named here comes after these.
_SETTINGS_BY_LIKELIHOOD = (
    "prune", "criterion", "confidence", "raising", "alpha", "keep_ties", "split_on_ties", "max_depth",
    "min_cases", "mdl", "average_gain", "missing_split", "missing_scoring", "cut_by", "binary", "collapse",
)  # fmt: skip
_RARE_SETTINGS = ("subsets", "class_weight")  # tried first if either tree uses them, and otherwise never
_OTHER_SETTINGS = [name for name in OPTIONS if name not in _RARE_SETTINGS]
_COMMON_VALUES: dict[str, list[Any]] = {
    "confidence": [0.25, 0.1, 0.5, 0.05, 0.01, 0.15, 0.2, 0.3, 0.35, 0.4, 0.45, 0.025, 0.005, 0.001, 0.0001],
    "min_cases": [2, 0, 1, 5, 3, 10, 4, 20, 6, 7, 8, 9, 15, 25, 30, 50, 100],
    "min_gain": [0.0, 0.1, 0.01, 0.05, 0.2, FITTED, 0.001, 0.02, 0.15, 0.3, 0.5],
    "min_split": [0, FITTED],
    "alpha": [None, FITTED],
    "significance": [0.05, 0.01, 0.1, 0.001],
    "validation_share": [DEFAULT_VALIDATION_SHARE, 0.2, 0.25, 0.3, 0.5],
    "seed": [0, 1, 42, 2, 3],
}
_MAX_PRUNED_LEVELS = 6


def is_setting_relevant(name: str, settings: Settings) -> bool:
    """Return whether the setting `name` can affect the tree, given the other `settings`."""
    is_validated = settings.needs_validation
    is_cross_validated = settings.method is CCP and settings.alpha is None
    return {
        "holdout": not is_validated,
        "seed": is_validated or is_cross_validated or settings.holdout,
        "missing_predict": is_validated or is_cross_validated,
    }.get(name, settings.is_active(name))


def has_scikit_learn_criterion(settings: Settings) -> bool:
    """scikit-learn has neither the error rate nor the gain ratio."""
    return settings.criterion in ("gini", "gain") and not settings.uses_ratio


def list_alternative_values(
    submitted: ParsedTree, data: Dataset, settings: Settings, max_min_cases: int
) -> list[list[SettingChange]]:
    """Return the other values of each setting that is relevant to `data`."""
    irrelevant_groups = set()
    if not any(attribute.is_numeric for attribute in data.attributes):
        irrelevant_groups.add(NUMERIC_GROUP)
    if not np.isnan(data.x).any():
        irrelevant_groups.add(MISSING_GROUP)
    common_values: dict[str, list[Any]] = _COMMON_VALUES | {
        "max_depth": [submitted.height, None, *range(submitted.height + 1, submitted.height + _MAX_PRUNED_LEVELS)],
        "min_cases": [*_COMMON_VALUES["min_cases"], max_min_cases],
        "subsets": [submitted.has_groups, False],  # only a tree with groups is evidence for them
        "class_weight": [None],
    }
    common_values |= {name: [] for name in ("seed", "validation_share") if not is_setting_relevant(name, settings)}
    first_names = [name for name in _RARE_SETTINGS if {*common_values[name]} != {getattr(settings, name)}]
    alternatives = []
    for name in dict.fromkeys([*first_names, *_SETTINGS_BY_LIKELIHOOD, *_OTHER_SETTINGS]):
        option = OPTIONS[name]
        values = common_values.get(name, [True, False] if option.value_type is bool else list(option.choices))
        if option.group not in irrelevant_groups:
            alternatives.append([(name, value) for value in dict.fromkeys(values) if value != getattr(settings, name)])
    return alternatives


def combine_changes(alternatives: list[list[SettingChange]], change_count: int) -> Iterator[SettingChanges]:
    """Yield each combination of `change_count` settings, with the common values of all settings first."""
    ranked_changes = [
        (setting_rank + 3 * value_rank, change)
        for setting_rank, values in enumerate(alternatives)
        for value_rank, change in enumerate(values)
    ]
    for combination in sorted(
        combinations(ranked_changes, change_count), key=lambda combination: sum(rank for rank, _ in combination)
    ):
        if len(changes := dict(change for _, change in combination)) == change_count:
            yield changes

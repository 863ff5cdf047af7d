"""JSON forms of the values that several formats share. The keys are released, so they must not change."""

from typing import Any

from explorer.data.dataset import Attribute
from explorer.engine.settings import Settings
from explorer.engine.tree import Condition

# Each is also a field of `Settings`. Adding a key changes the tree JSON and the homework record.
SETTING_KEYS = (
    "prune", "confidence", "min_cases", "criterion", "average_gain", "zero_gain", "binary", "subsets",
    "j48_tolerances", "class_weight", "cut_by", "threshold", "mdl", "side_minimum", "missing_scoring", "missing_split",
    "missing_predict", "unknown_outcome", "max_depth", "min_split", "min_gain", "collapse", "raising", "alpha",
    "significance", "keep_ties", "split_on_ties", "holdout", "validation_share", "seed",
)  # fmt: skip


def serialize_settings(settings: Settings) -> dict[str, Any]:
    return {key: getattr(settings, key) for key in SETTING_KEYS}


def deserialize_settings(record: dict[str, Any]) -> Settings:
    """An absent key takes its default, and a key outside `SETTING_KEYS` is ignored."""
    return Settings(**{key: value for key, value in record.items() if key in SETTING_KEYS})


def serialize_attribute(attribute: Attribute) -> dict[str, Any]:
    return {"name": attribute.name, "values": attribute.values}


def serialize_condition(condition: Condition) -> dict[str, Any]:
    return {"attribute": condition.attribute, "operator": condition.operator, "value": condition.value}

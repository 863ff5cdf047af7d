"""The estimator's parameters, derived from the engine's `OPTIONS`."""

import textwrap
from collections.abc import Mapping
from inspect import Parameter, Signature
from typing import Any

from explorer.engine.options import ClassWeightOption, Option
from explorer.engine.settings import OPTIONS, PRESETS, Settings
from explorer.errors import InputError
from explorer.estimator.features import format_category
from explorer.estimator.target import EncodedTarget
from explorer.language import ENGLISH, lazy, use_language

DEFAULT_PRESET = "c45"


def _get_annotation(option: Option) -> object:
    return (str | dict if isinstance(option, ClassWeightOption) else option.value_type) | None


# scikit-learn learns an estimator's parameters from the signature of its constructor.
SIGNATURE = Signature(
    [
        Parameter("self", Parameter.POSITIONAL_OR_KEYWORD),
        Parameter("preset", Parameter.POSITIONAL_OR_KEYWORD, default=DEFAULT_PRESET, annotation=str),
        Parameter("all_nominal", Parameter.KEYWORD_ONLY, default=False, annotation=bool),
        *(
            Parameter(name, Parameter.KEYWORD_ONLY, default=None, annotation=_get_annotation(option))
            for name, option in OPTIONS.items()
        ),
    ]
)


def build_settings(parameters: Mapping[str, Any], target: EncodedTarget) -> Settings:
    preset = parameters["preset"]
    if not isinstance(preset, str) or preset not in PRESETS:
        message = lazy("preset must be one of {choices}, not {value}.")
        raise InputError(message.fill(choices=", ".join(PRESETS), value=repr(preset)))
    if parameters["all_nominal"] not in (True, False):
        raise InputError(lazy("all_nominal must be True or False, not {value}.", value=repr(parameters["all_nominal"])))
    changes = {name: parameters[name] for name in OPTIONS if parameters[name] is not None}
    if isinstance(class_weight := changes.get("class_weight"), Mapping):
        changes["class_weight"] = _key_by_class_name(class_weight, target)
    for name, value in changes.items():
        # `Settings` would reject it too, but under the command line's spelling of the name.
        if not OPTIONS[name].is_valid(value):
            raise OPTIONS[name].create_error(name, parameters[name])
    return PRESETS[preset].replace(**changes)


def _key_by_class_name(class_weight: Mapping[Any, Any], target: EncodedTarget) -> dict[str, Any]:
    """Replace the labels in `class_weight` with the engine's class names.

    As in scikit-learn, labels that `y` lacks are ignored if all its classes have weights, since a fold may lack one.
    """
    names = dict(zip(target.labels, target.classes, strict=True))
    if names.keys() <= class_weight.keys():
        return {name: class_weight[label] for label, name in names.items()}
    return {names.get(label, format_category(label)): factor for label, factor in class_weight.items()}


def to_parameters(settings: Settings, labels_by_name: Mapping[str, Any]) -> dict[str, Any]:
    """Invert `build_settings`: return the nearest preset, and the settings that differ from it."""
    preset = min(PRESETS, key=lambda name: len(settings.diff_from(PRESETS[name])))
    parameters = {"preset": preset, **settings.diff_from(PRESETS[preset])}
    if isinstance(settings.class_weight, tuple):
        parameters["class_weight"] = {labels_by_name[name]: factor for name, factor in settings.class_weight}
    return parameters


@use_language(ENGLISH)
def _format_help() -> str:
    """Return the Parameters section of the estimator's docstring."""
    entries = {
        f"preset : one of {', '.join(PRESETS)}, default={DEFAULT_PRESET!r}": (
            "Gives its value to every setting that is left as None."
        ),
        "all_nominal : bool, default=False": "Treat every column of X as categories, including columns of numbers.",
        **{f"{name} : {option.expected_text}, default=None": str(option.help) for name, option in OPTIONS.items()},
    }
    lines = [f"{head}\n{textwrap.indent(textwrap.fill(text, 84), '    ')}" for head, text in entries.items()]
    return "\n".join(["Parameters", "----------", *lines])


def document_parameters[EstimatorT: type](estimator_class: EstimatorT) -> EstimatorT:
    """Insert the Parameters section before the Attributes section of the docstring of `estimator_class`."""
    docstring = (estimator_class.__doc__ or "").strip()
    estimator_class.__doc__ = docstring.replace("Attributes\n", f"{_format_help()}\n\nAttributes\n")
    return estimator_class

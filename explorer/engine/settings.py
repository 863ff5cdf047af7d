"""Declares every setting. Widgets, flags, link parameters and estimator parameters are derived from these fields."""

from dataclasses import dataclass, field, fields, replace
from typing import Any, Self

from explorer.engine.options import ClassWeight, ClassWeightOption, Option
from explorer.engine.prune.methods import CCP, DEFAULT_METHOD, METHODS, NO_PRUNING, PruningMethod
from explorer.engine.splits.criteria import CRITERIA, Measure
from explorer.language import Message, lazy


def _define_setting(
    default: object,
    group: Message,
    label: Message,
    help: Message,
    option_type: type[Option] = Option,
    **option_fields: Any,
) -> Any:
    option_fields.setdefault("value_type", type(default))
    option = option_type(label, help, group=group, is_optional=default is None, **option_fields)
    return field(default=default, metadata={"option": option})


SELECTION_GROUP, NUMERIC_GROUP = lazy("Choosing a test"), lazy("Numeric attributes")
MISSING_GROUP, STOPPING_GROUP, PRUNING_GROUP = lazy("Missing values"), lazy("Stopping"), lazy("Pruning")
GROUPS = (SELECTION_GROUP, NUMERIC_GROUP, MISSING_GROUP, STOPPING_GROUP, PRUNING_GROUP)
PRUNING_TITLES = {NO_PRUNING: lazy("No pruning")} | {key: method.title for key, method in METHODS.items()}
_ENTROPY_SETTINGS = ("cut_by", "mdl", "unknown_outcome")  # these apply to entropy alone
_MAX_INT = 2**31 - 1
DEFAULT_VALIDATION_SHARE = 1 / 3


@dataclass(frozen=True)
class Settings:
    """The defaults are the `c45` preset."""

    prune: str = _define_setting(
        DEFAULT_METHOD.key,
        PRUNING_GROUP,
        lazy("Pruning"),
        lazy("How the grown tree is cut back. C4.5 itself uses error-based pruning."),
        choices=PRUNING_TITLES,
    )
    confidence: float = _define_setting(
        0.25,
        PRUNING_GROUP,
        lazy("Confidence"),
        lazy("For error-based pruning and rule sets: the lower it is, the more is pruned."),
        minimum=0.0001,
        maximum=0.5,
    )
    min_cases: int = _define_setting(
        2,
        STOPPING_GROUP,
        lazy("Minimum cases"),
        lazy(
            "Limits the branches: a test needs two with at least this weight of cases, as with J48's -M. "
            "So it can change which test wins."
        ),
        maximum=_MAX_INT,
    )

    criterion: str = _define_setting(
        "ratio",
        SELECTION_GROUP,
        lazy("Attribute chosen by"),
        lazy("ID3 uses gain. C4.5 divides it by the split information. CART uses the Gini index."),
        choices={key: criterion.title for key, criterion in CRITERIA.items()},
    )
    average_gain: bool = _define_setting(
        True, SELECTION_GROUP, lazy("Average-gain rule"), lazy("Only an attribute of at least average gain may win.")
    )
    zero_gain: bool = _define_setting(
        False, SELECTION_GROUP, lazy("Zero-gain splits"), lazy("Split even when no test gains anything, as XOR needs.")
    )
    binary: bool = _define_setting(
        False,
        SELECTION_GROUP,
        lazy("Binary nominal tests"),
        lazy("Test one value against the rest, not a branch per value."),
    )
    subsets: bool = _define_setting(
        False,
        SELECTION_GROUP,
        lazy("Value subsets"),
        lazy("Group a nominal attribute's values, with a branch for each group and not for each value."),
    )
    j48_tolerances: bool = _define_setting(
        True,
        SELECTION_GROUP,
        lazy("J48's tolerances"),
        lazy("Scores within 0.000001 tie, and values closer than 0.00001 are never cut apart."),
    )
    class_weight: ClassWeight = _define_setting(  # noqa: RUF009 (it returns a field)
        None,
        SELECTION_GROUP,
        lazy("Class weights"),
        lazy(
            "Make a rare class count for more in the tests, the pruning and a leaf's class. "
            "Balanced gives every class the same total weight. Numbers of cases stay unweighted."
        ),
        ClassWeightOption,
        value_type=tuple,
    )

    cut_by: str = _define_setting(
        "gain",
        NUMERIC_GROUP,
        lazy("Cut chosen by"),
        lazy("The score that picks a numeric attribute's best cut."),
        choices={key: CRITERIA[key].title for key in ("ratio", "gain")},
    )
    threshold: str = _define_setting(
        "value",
        NUMERIC_GROUP,
        lazy("Threshold placed at"),
        lazy("The midpoint of the cut, or the largest training value that is not above it."),
        choices={"value": lazy("A training value"), "midpoint": lazy("The midpoint")},
    )
    mdl: bool = _define_setting(
        True,
        NUMERIC_GROUP,
        lazy("Threshold penalty"),
        lazy("Take log₂(cuts) ÷ weight off a numeric gain, since many cuts were tried (MDL)."),
    )
    side_minimum: bool = _define_setting(
        True,
        NUMERIC_GROUP,
        lazy("Larger minimum for cuts"),
        lazy("Each side of a cut needs a tenth of the weight per class, up to 25."),
    )

    missing_scoring: str = _define_setting(
        "discount",
        MISSING_GROUP,
        lazy("Missing values when scoring"),
        lazy("How cases without the value count in an attribute's gain."),
        choices={
            "discount": lazy("Discount the gain"),
            "ignore": lazy("Ignore them"),
            "fill": lazy("Fill in the mode or mean"),
        },
    )
    missing_split: str = _define_setting(
        "fractional",
        MISSING_GROUP,
        lazy("Missing values when splitting"),
        lazy("Where a training case without the tested value goes."),
        choices={
            "fractional": lazy("Fractional weights"),
            "drop": lazy("Drop them"),
            "fill": lazy("Fill in the mode or mean"),
            "branch": lazy("A branch of their own"),
        },
    )
    missing_predict: str = _define_setting(
        "blend",
        MISSING_GROUP,
        lazy("Missing values when predicting"),
        lazy("Where a new case without the tested value goes."),
        choices={
            "blend": lazy("Blend all branches"),
            "stop": lazy("Stop at the test"),
            "fill": lazy("Fill in the mode or mean"),
        },
    )
    unknown_outcome: bool = _define_setting(
        True,
        MISSING_GROUP,
        lazy("Missing values in split information"),
        lazy("Count the cases without the value as one more branch in the split information."),
    )

    max_depth: int | None = _define_setting(
        None,
        STOPPING_GROUP,
        lazy("Maximum depth"),
        lazy("Nodes this deep become leaves. The root is at depth 0."),
        value_type=int,
        maximum=_MAX_INT,
    )
    min_split: int = _define_setting(
        0,
        STOPPING_GROUP,
        lazy("Minimum node size"),
        lazy(
            "Limits the node: one that fewer cases reach is a leaf, as with scikit-learn's min_samples_split. "
            "A test's branches may still be of any size."
        ),
        maximum=_MAX_INT,
    )
    min_gain: float = _define_setting(
        0.0, STOPPING_GROUP, lazy("Minimum gain"), lazy("Make a leaf when the winning test gains less than this.")
    )
    collapse: bool = _define_setting(
        True,
        STOPPING_GROUP,
        lazy("Collapsing"),
        lazy("After growing, undo subtrees that do not cut the training errors."),
    )

    raising: bool = _define_setting(
        True,
        PRUNING_GROUP,
        lazy("Subtree raising"),
        lazy("For error-based pruning: a node's largest branch may replace it."),
    )
    alpha: float | None = _define_setting(
        None,
        PRUNING_GROUP,
        lazy("Price of a leaf (α)"),
        lazy("If not given, cost-complexity pruning chooses it by 10-fold cross-validation, and loss pruning takes 1."),
        value_type=float,
    )
    significance: float = _define_setting(
        0.05,
        PRUNING_GROUP,
        lazy("Significance level"),
        lazy("For χ² pruning: the lower it is, the more is pruned."),
        minimum=0.000001,
        maximum=0.999999,
    )
    keep_ties: bool = _define_setting(
        False,
        PRUNING_GROUP,
        lazy("Keep subtrees on a tie"),
        lazy("For reduced-error pruning: keep a subtree that does just as well as a leaf, as Zhou does."),
    )
    split_on_ties: bool = _define_setting(
        False,
        PRUNING_GROUP,
        lazy("Split on a tie"),
        lazy("For pre-pruning: also make a test that leaves the validation accuracy as it is, as some programs do."),
    )
    holdout: bool = _define_setting(
        False,
        PRUNING_GROUP,
        lazy("Hold out validation cases"),
        lazy(
            "Keep some of the rows out of growing, as validation cases. REP and pre-pruning always do, "
            "unless there is a validation file."
        ),
    )
    validation_share: float = _define_setting(
        DEFAULT_VALIDATION_SHARE,
        PRUNING_GROUP,
        lazy("Validation share"),
        lazy("The share of the rows that is held out as validation cases. The default is a third."),
        minimum=0.01,
        maximum=0.99,
    )
    seed: int = _define_setting(
        0,
        PRUNING_GROUP,
        lazy("Seed"),
        lazy("Fixes which rows pruning holds out, and its folds. For the evaluate command, also the tested rows."),
        maximum=_MAX_INT,
    )

    def __post_init__(self) -> None:
        for name, option in OPTIONS.items():
            value = getattr(self, name)
            if not option.is_valid(value):
                raise option.create_error(get_setting_key(name), value)
            if value is not None:
                object.__setattr__(self, name, option.normalize(value))

    @property
    def method(self) -> PruningMethod | None:
        return METHODS.get(self.prune)

    @property
    def needs_validation(self) -> bool:
        return self.method is not None and self.method.needs_validation

    @property
    def measure(self) -> Measure:
        return CRITERIA[self.criterion].measure

    @property
    def uses_entropy(self) -> bool:
        """Whether impurity is entropy, so that split information and the threshold penalty apply."""
        return self.measure == Measure.ENTROPY

    @property
    def has_penalty(self) -> bool:
        return self.mdl and self.uses_entropy

    @property
    def by_ratio(self) -> bool:
        return self.criterion == "ratio"

    @property
    def merges_values(self) -> bool:
        """Whether values are grouped by Quinlan's merging, and not into CART's two groups."""
        return self.subsets and self.by_ratio and not self.binary

    @property
    def cut_by_ratio(self) -> bool:
        return self.cut_by == "ratio" and self.uses_entropy

    @property
    def uses_ratio(self) -> bool:
        return self.by_ratio or self.cut_by_ratio

    @property
    def tolerance(self) -> float:
        """Weights and scores closer than this are equal."""
        return 1e-6 if self.j48_tolerances else 1e-9

    def is_applicable(self, name: str) -> bool:
        """False if the setting `name` requires entropy and another impurity is selected."""
        return self.uses_entropy or name not in _ENTROPY_SETTINGS

    def is_active(self, name: str) -> bool:
        """False if the setting `name` is not applicable, or needs another pruning method or a hold-out."""
        if name == "validation_share":
            return self.holdout or self.needs_validation
        methods = [method for method in METHODS.values() if name in method.settings]
        return self.method in methods if methods else self.is_applicable(name)

    def replace(self, **changes: Any) -> Self:
        return replace(self, **changes)

    def switch_method(self, key: str, previous_key: str) -> Self:
        """Return a copy with pruning method `key`. `alpha` is reset, since its scale differs between methods."""
        resets_alpha = key not in (previous_key, NO_PRUNING) and "alpha" in METHODS[previous_key].settings
        return self.replace(prune=key, alpha=None if resets_alpha else self.alpha)

    def diff_from(self, other: Settings) -> dict[str, Any]:
        """Return this object's value for each setting that differs from `other`."""
        return {name: getattr(self, name) for name in OPTIONS if getattr(self, name) != getattr(other, name)}


def get_setting_key(name: str) -> str:
    """Return the setting `name` as spelled in flags and links."""
    return name.replace("_", "-")


OPTIONS: dict[str, Option] = {setting.name: setting.metadata["option"] for setting in fields(Settings)}

_TEXTBOOK = Settings(
    prune=NO_PRUNING,
    min_cases=0,
    average_gain=False,
    zero_gain=True,
    j48_tolerances=False,
    threshold="midpoint",
    mdl=False,
    side_minimum=False,
    collapse=False,
)
PRESETS = {
    "c45": Settings(),
    "textbook": _TEXTBOOK,
    "id3": _TEXTBOOK.replace(criterion="gain"),
    "cart": _TEXTBOOK.replace(criterion="gini", binary=True),
}
PRESET_TITLES = {
    "c45": lazy("Real C4.5 (J48)"),
    "textbook": lazy("Textbook C4.5"),
    "id3": lazy("ID3 (plain gain)"),
    "cart": lazy("CART (Gini)"),
}


def get_default_method(preset: str) -> str:
    """Return the key of the method that the pruning toggle enables until the user chooses another."""
    return (CCP if preset == "cart" else DEFAULT_METHOD).key

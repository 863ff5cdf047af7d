"""The View: all state that determines what is displayed. A link or a lesson step specifies one."""

from dataclasses import dataclass, field, fields
from typing import Annotated, Any

from explorer.data.catalogue import CATALOGUE
from explorer.data.table import Roles
from explorer.engine.force import ForcedChoice
from explorer.engine.prune.methods import DEFAULT_METHOD, METHODS
from explorer.engine.settings import PRESETS, Settings
from explorer.evaluate import plan
from explorer.evaluate.experiments.limits import MAX_REPEATS
from explorer.evaluate.regions import OTHER_ATTRIBUTE_MODES
from explorer.explain.formatting import DEFAULT_DIGITS, MAX_DIGITS
from explorer.explain.grow_steps import VISIT_MODES
from explorer.explain.notation import NOTATIONS
from explorer.language import lazy
from explorer.state import parameter_parsers
from explorer.state.parameter_parsers import (
    LinkParameter,
    make_choice_parser,
    make_range_parser,
    parse_count,
    parse_flag,
)

PANELS = {
    "attribute": lazy("Attribute"),
    "cut": lazy("Cut"),
    "weights": lazy("Cases"),
    "arithmetic": lazy("Arithmetic"),
}
LAYOUTS = {"auto": lazy("Fit the screen"), "four": lazy("All panels"), "one": lazy("One panel")}
# The tabs of Evaluate, Check and Data, by the field of View that holds the open one.
TABS = {
    "evaluation": {
        "results": lazy("Results"),
        "experiments": lazy("Experiments"),
        "compare": lazy("Compare"),
        "regions": lazy("Decision regions"),
    },
    "checking": {"tree": lazy("One tree"), "program": lazy("A whole program")},
    "editing": {
        "rows": lazy("Rows"),
        "blank": lazy("Blank cells"),
        "columns": lazy("Columns"),
        "reading": lazy("Reading options"),
    },
}
MODELS = {"tree": lazy("Tree"), "rules": lazy("Rules")}
EXPERIMENTS = {"sweep": lazy("Vary a setting"), "learning-curve": lazy("Learning curve"), "repeats": lazy("Repeats")}
MAX_FOLDS, MAX_SEED = 1_000, 2**31 - 1
DEFAULT_TABLE_KEY = next(iter(CATALOGUE))


@dataclass
class View:
    """Each LinkParameter's key is part of the link format and never changes, whatever its field is named."""

    table: str = DEFAULT_TABLE_KEY
    roles: Roles = field(default_factory=Roles)
    preset: str = CATALOGUE[DEFAULT_TABLE_KEY].preset
    settings: Settings = PRESETS[CATALOGUE[DEFAULT_TABLE_KEY].preset]
    forced: Annotated[tuple[ForcedChoice, ...], LinkParameter("forced", parameter_parsers.parse_forced)] = ()

    step: Annotated[int, LinkParameter("step", parse_count)] = 1  # on Grow; 0 is the table
    visit: Annotated[str, LinkParameter("visit", make_choice_parser(VISIT_MODES))] = "nodes"
    panel: Annotated[str, LinkParameter("panel", make_choice_parser(PANELS, cases="weights"))] = "attribute"
    attribute: Annotated[str | None, LinkParameter("attribute", str)] = None  # the selected row of the score table
    cut: Annotated[float | None, LinkParameter("cut", parameter_parsers.parse_number)] = None  # the selected cut
    criteria: Annotated[bool, LinkParameter("criteria", parse_flag)] = False  # rank the attributes by every criterion
    calculation: Annotated[bool, LinkParameter("calculation", parse_flag)] = False  # list each attribute's branches
    listing: Annotated[int, LinkParameter("listing")] = 0  # the page index in a long list of cases or cuts
    # The method that the pruning toggle enables, and whether rows are held out only because that method needs them.
    method: Annotated[str, LinkParameter("method", make_choice_parser(METHODS))] = DEFAULT_METHOD.key
    holdout_for_method: Annotated[bool, LinkParameter("holdout-for-method", parse_flag)] = False
    node: Annotated[int, LinkParameter("node", parse_count)] = 1  # the focused node of the finished tree, depth first
    decision: Annotated[int, LinkParameter("decision", parse_count)] = 0  # the step on Prune; 0 is the result
    show_pruned: Annotated[bool, LinkParameter("ghosts", parse_flag)] = True
    compare_methods: Annotated[bool, LinkParameter("compare-methods", parse_flag)] = False  # on Prune's overview
    rule_step: Annotated[int, LinkParameter("rule-step", parse_count)] = 0  # the step on Rules; 0 is the overview
    simplified: Annotated[bool, LinkParameter("simplified", parse_flag)] = False  # the rule set instead of the paths
    skip_unchanged: Annotated[bool, LinkParameter("skip-unchanged", parse_flag)] = False  # steps on Rules
    model: Annotated[str, LinkParameter("model", make_choice_parser(MODELS))] = "tree"  # on Predict and Evaluate
    # On Predict: the known values by attribute; the fold of Evaluate whose tree is shown, and its traced case, from 1.
    case: Annotated[dict[str, str] | None, LinkParameter("case", parameter_parsers.parse_case)] = None
    tested_fold: Annotated[int | None, LinkParameter("tested-fold", parse_count)] = None
    tested_row: Annotated[int, LinkParameter("tested-row", parse_count)] = 1
    evaluation: Annotated[
        str, LinkParameter("evaluation", make_choice_parser(TABS["evaluation"], overfitting="experiments"))
    ] = "results"
    test_by: Annotated[str, LinkParameter("test-by", make_choice_parser(plan.EVALUATION_METHODS))] = "folds"
    folds: Annotated[int, LinkParameter("folds", make_range_parser(2, MAX_FOLDS))] = 10
    test_percent: Annotated[int, LinkParameter("test-percent", make_range_parser(1, 99))] = 33
    train_percent: Annotated[int, LinkParameter("train-percent", make_range_parser(1, 99))] = 66
    # None is the default seed of `test_by`.
    fold_seed: Annotated[int | None, LinkParameter("fold-seed", make_range_parser(0, MAX_SEED))] = None
    # The repeat that Results shows. It overrides `fold_seed` and the seed of `settings` until another tab is opened.
    run_seed: Annotated[int | None, LinkParameter("run-seed", make_range_parser(0, MAX_SEED))] = None
    experiment: Annotated[str, LinkParameter("experiment", make_choice_parser(EXPERIMENTS))] = "sweep"
    # None selects the experiment's default. The lists are the text as typed, so that an invalid one can be corrected.
    sweep_setting: Annotated[str | None, LinkParameter("vary", parameter_parsers.parse_sweep_setting)] = None
    sweep_values: Annotated[str | None, LinkParameter("values", str)] = None
    curve_percents: Annotated[str | None, LinkParameter("percents", str)] = None
    repeat_count: Annotated[int | None, LinkParameter("repeats", make_range_parser(1, MAX_REPEATS))] = None
    results_section: Annotated[str, LinkParameter("results", make_choice_parser(("matrix", "attributes")))] = "matrix"
    # Classes and attributes are stored by name. None, or a name that the table lacks, selects the default.
    roc_class: Annotated[str | None, LinkParameter("roc-class", str)] = None
    confusion_cell: Annotated[tuple[str, ...], LinkParameter("cell", parameter_parsers.parse_strings)] = ()
    x_attribute: Annotated[str | None, LinkParameter("x-axis", str)] = None
    y_attribute: Annotated[str | None, LinkParameter("y-axis", str)] = None
    other_attributes_mode: Annotated[
        str, LinkParameter("other-attributes", make_choice_parser(OTHER_ATTRIBUTE_MODES))
    ] = "unknown"
    versus: Annotated[str | None, LinkParameter("versus", str)] = None  # the key of settings B on the Compare tab
    versus_changes: Annotated[
        dict[str, Any], LinkParameter("versus-changes", parameter_parsers.parse_setting_changes)
    ] = field(default_factory=dict)
    checking: Annotated[str, LinkParameter("checking", make_choice_parser(TABS["checking"]))] = "tree"
    editing: Annotated[str, LinkParameter("editing", make_choice_parser(TABS["editing"]))] = "rows"

    notation: Annotated[str | None, LinkParameter("notation", make_choice_parser(NOTATIONS))] = None  # None: the book's
    digits: Annotated[int, LinkParameter("digits", make_range_parser(1, MAX_DIGITS))] = DEFAULT_DIGITS
    node_numbers: Annotated[bool, LinkParameter("node-numbers", parse_flag)] = False
    # The class whose rate every node shows. "" is no class; None, or a name that the table lacks, selects the default.
    class_of_interest: Annotated[str | None, LinkParameter("class-of-interest", str)] = None
    layout: Annotated[str, LinkParameter("layout", make_choice_parser(LAYOUTS))] = "auto"
    focus: Annotated[bool | None, LinkParameter("focus", parse_flag)] = None  # None decides by the size of the tree
    quiz: Annotated[bool, LinkParameter("quiz", parse_flag)] = False
    present: Annotated[bool, LinkParameter("present", parse_flag)] = False
    lesson: Annotated[str | None, LinkParameter("lesson", str)] = None
    lesson_step: Annotated[int, LinkParameter("stop", parse_count)] = 1
    answered: Annotated[tuple[str, ...], LinkParameter("answered", parameter_parsers.parse_strings)] = ()  # advice keys

    is_saved: bool = False  # True in a saved page, which has no server
    has_rows: bool = True  # False hides every row, and all but the best cuts

    @property
    def changed_setting_count(self) -> int:
        """The number of settings that differ from the preset."""
        return len(self.settings.diff_from(PRESETS[self.preset]))

    def mark_answered(self, advice_key: str) -> None:
        self.answered = tuple(dict.fromkeys((*self.answered, advice_key)))


# Key -> field of View, and its parser.
VIEW_FIELDS: dict[str, tuple[str, parameter_parsers.Parser | None]] = {
    parameter.key: (view_field.name, parameter.parse)
    for view_field in fields(View)
    for parameter in getattr(view_field.type, "__metadata__", ())
}

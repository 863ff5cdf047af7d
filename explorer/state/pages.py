"""The page registry, which navigation, links, lessons and saved pages read."""

from dataclasses import dataclass

from explorer.language import Message, lazy
from explorer.state.view import VIEW_FIELDS, View


@dataclass(frozen=True)
class PageSpec:
    key: str  # the URL path, and the stem of its script in pages/
    title: Message
    parameter_keys: tuple[str, ...] = ()  # of View; a parameter that no page lists is in every page's link
    step_key: str | None = None  # the one of `parameter_keys` that this page's link writes as `step`
    recorder: str | None = None  # "module:function" that records it for a saved page, imported only to save a page
    shows_tree: bool = True

    def get_step(self, view: View) -> int | None:
        return getattr(view, VIEW_FIELDS[self.step_key][0]) if self.step_key else None


_TEST_PLAN_KEYS = ("test-by", "folds", "test-percent", "train-percent", "fold-seed", "run-seed")
_EVALUATION_TAB_KEYS = (
    *("results", "roc-class", "cell"),
    *("experiment", "vary", "values", "percents", "repeats"),
    *("versus", "versus-changes"),
    *("x-axis", "y-axis", "other-attributes"),
)
# In navigation order.
PAGES = {
    page.key: page
    for page in (
        PageSpec(
            "grow",
            lazy("Grow"),
            ("step", "visit", "panel", "attribute", "cut", "criteria", "calculation"),
            step_key="step",
            recorder="explorer.export.static_page.grow_recorder:record_growing",
        ),
        PageSpec(
            "prune",
            lazy("Prune"),
            ("decision", "ghosts", "compare-methods", "node"),
            step_key="decision",
            recorder="explorer.export.static_page.prune_recorder:record_pruning",
        ),
        PageSpec(
            "rules",
            lazy("Rules"),
            ("rule-step", "simplified", "skip-unchanged", "node"),
            step_key="rule-step",
            recorder="explorer.export.static_page.rules_recorder:record_rules",
        ),
        PageSpec("predict", lazy("Predict"), ("model", "case", "tested-fold", "tested-row", *_TEST_PLAN_KEYS)),
        PageSpec("evaluate", lazy("Evaluate"), ("model", "evaluation", *_TEST_PLAN_KEYS, *_EVALUATION_TAB_KEYS)),
        PageSpec("check", lazy("Check"), ("checking",), shows_tree=False),
        PageSpec("lessons", lazy("Lessons"), shows_tree=False),
        PageSpec("data", lazy("Data"), ("editing",)),
    )
}
DEFAULT_PAGE = next(iter(PAGES))

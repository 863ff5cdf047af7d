"""Metadata of each pruning method. Its algorithm is the function `prune` in the module named by its `key`."""

from dataclasses import dataclass

from explorer.language import Message, Sentence, lazy


@dataclass(frozen=True, eq=False)
class PruningMethod:
    key: str
    title: Message
    description: Message
    unit: Message  # of the two costs that a decision compares
    keep_message: Sentence  # placeholders: the attribute, the leaf's label and the two costs
    prune_message: Sentence
    unpruned_message: Sentence
    correction_label: Message | None = None  # names the term that the method adds to the observed errors
    base_cost_label: Message | None = None  # names the base of that sum, if it is not the observed errors
    settings: tuple[str, ...] = ()  # the Settings fields that only this method uses
    margin: float = 0.0  # the simpler tree is chosen even if its cost is higher by this much
    compares_rates: bool = False  # error rates rather than error counts
    compares_alpha: bool = False  # compares the error reduction per leaf with α
    tests_significance: bool = False  # compares a χ² statistic with its critical value
    estimates_errors: bool = False  # uses C4.5's upper confidence limit, which also gives an estimate for the tree
    needs_validation: bool = False
    stops_growth: bool = False  # pre-pruning: decides on a test before its subtree is grown


_UNPRUNED_MESSAGE = lazy("Every subtree is worth the leaves it has.")

EBP = PruningMethod(
    "ebp",
    lazy("Error-based (C4.5)"),
    lazy(
        "Works up from the leaves. Each node's errors are raised to a pessimistic estimate, and the simplest of "
        "leaf, largest branch and subtree wins unless it is clearly worse. This is what C4.5 does."
    ),
    unit=lazy("Estimated errors"),
    keep_message=lazy(
        "Keep the test on {attribute}: a leaf is estimated at {leaf} errors, and the subtree at {subtree}."
    ),
    prune_message=lazy(
        "Prune the test on {attribute} to the leaf {label}: "
        "a leaf is estimated at {leaf} errors, and the subtree at {subtree}."
    ),
    unpruned_message=lazy("Every subtree has a lower error estimate than a leaf. A lower confidence prunes more."),
    correction_label=lazy("added for caution"),
    settings=("confidence", "raising"),
    margin=0.1,
    estimates_errors=True,
)
PEP = PruningMethod(
    "pep",
    lazy("Pessimistic (PEP)"),
    lazy(
        "Works down from the root, charging half an error for each leaf. Many tutorials say that C4.5 prunes this "
        "way. It does not: this is Quinlan's earlier method, of 1987."
    ),
    unit=lazy("Corrected errors"),
    keep_message=lazy(
        "Keep the test on {attribute}: a leaf counts {leaf} errors, and the subtree {subtree} with its standard error."
    ),
    prune_message=lazy(
        "Prune the test on {attribute} to the leaf {label}: "
        "a leaf counts {leaf} errors, and the subtree {subtree} with its standard error."
    ),
    unpruned_message=_UNPRUNED_MESSAGE,
    correction_label=lazy("½ a leaf, and a standard error"),
)
MEP = PruningMethod(
    "mep",
    lazy("Minimum error (MEP)"),
    lazy("Works up from the leaves, comparing a leaf's expected error rate with its children's."),
    unit=lazy("Expected error rate"),
    keep_message=lazy(
        "Keep the test on {attribute}: a leaf's expected error rate is {leaf}, and the subtree's {subtree}."
    ),
    prune_message=lazy(
        "Prune the test on {attribute} to the leaf {label}: "
        "a leaf's expected error rate is {leaf}, and the subtree's {subtree}."
    ),
    unpruned_message=_UNPRUNED_MESSAGE,
    correction_label=lazy("added for small samples"),
    compares_rates=True,
)
REP = PruningMethod(
    "rep",
    lazy("Reduced error (REP)"),
    lazy("Works up from the leaves, and cuts wherever a leaf does as well on the validation cases."),
    unit=lazy("Errors on validation cases"),
    keep_message=lazy(
        "Keep the test on {attribute}: a leaf gets {leaf} of the validation cases wrong, and the subtree {subtree}."
    ),
    prune_message=lazy(
        "Prune the test on {attribute} to the leaf {label}: "
        "a leaf gets {leaf} of the validation cases wrong, and the subtree {subtree}."
    ),
    unpruned_message=lazy("No leaf would do better on the validation cases."),
    settings=("keep_ties",),
    needs_validation=True,
)
CCP = PruningMethod(
    "ccp",
    lazy("Cost-complexity (CCP)"),
    lazy("Cuts the weakest link, again and again, while it saves less error for each leaf than the price α."),
    unit=lazy("Training error rate"),
    keep_message=lazy(
        "Keep the test on {attribute}: "
        "it is the weakest link, saving {leaf} for each extra leaf, and a leaf costs α = {subtree}."
    ),
    prune_message=lazy(
        "Prune the test on {attribute} to the leaf {label}: "
        "it is the weakest link, saving {leaf} for each extra leaf, and a leaf costs α = {subtree}."
    ),
    unpruned_message=lazy("Even the weakest link saves more than the price of a leaf. A higher α prunes more."),
    settings=("alpha",),
    compares_alpha=True,
)
LOSS = PruningMethod(
    "loss",
    lazy("Least loss (Li Hang)"),
    lazy("Works up from the leaves. A tree's loss is weight × impurity over its leaves, plus a price α for each."),
    unit=lazy("Loss"),
    keep_message=lazy("Keep the test on {attribute}: a leaf's loss is {leaf}, and the subtree's {subtree}."),
    prune_message=lazy(
        "Prune the test on {attribute} to the leaf {label}: a leaf's loss is {leaf}, and the subtree's {subtree}."
    ),
    unpruned_message=lazy("Every subtree has a lower loss than a leaf. A higher α prunes more."),
    correction_label=lazy("α for each leaf"),
    base_cost_label=lazy("weight × impurity"),
    settings=("alpha",),
)
CHI2 = PruningMethod(
    "chi2",
    lazy("Chi-squared (χ²)"),
    lazy(
        "Works up from the leaves, and tries only a test whose branches all end in leaves. It is pruned if chance "
        "could explain how its branches differ in class. This is Russell and Norvig's method."
    ),
    unit=lazy("χ² test"),
    keep_message=lazy("Keep the test on {attribute}: Δ = {leaf} is above the critical value {subtree}."),
    prune_message=lazy(
        "Prune the test on {attribute} to the leaf {label}: "
        "Δ = {leaf} is not above the critical value {subtree}, so chance could explain it."
    ),
    unpruned_message=lazy(
        "Every test whose branches all end in leaves is significant. A lower significance level prunes more."
    ),
    settings=("significance",),
    tests_significance=True,
)
PRE = PruningMethod(
    "pre",
    lazy("Pre-pruning"),
    lazy("Works down from the root, and makes a test only if it raises accuracy on the validation cases."),
    unit=lazy("Errors on validation cases"),
    keep_message=lazy(
        "Make the test on {attribute}: "
        "a leaf gets {leaf} of the validation cases wrong, and the test by itself {subtree}."
    ),
    prune_message=lazy(
        "Stop at the leaf {label}, with no test on {attribute}: "
        "a leaf gets {leaf} of the validation cases wrong, and the test by itself {subtree}."
    ),
    unpruned_message=lazy("No test does worse than a leaf on the validation cases."),
    settings=("split_on_ties",),
    needs_validation=True,
    stops_growth=True,
)

METHODS = {method.key: method for method in (EBP, PEP, MEP, REP, CCP, LOSS, CHI2, PRE)}
NO_PRUNING, DEFAULT_METHOD = "none", EBP

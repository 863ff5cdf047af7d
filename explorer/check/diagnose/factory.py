"""Building a program's learner from the override that implements its mistake."""

from dataclasses import dataclass, field
from functools import cache, partial

from explorer.check import costs
from explorer.check.budget import SearchBudget
from explorer.check.diagnose import learner_overrides, scorer_overrides
from explorer.check.diagnose.learner import CaseCache, Learner, NodeState
from explorer.check.diagnose.mistakes import CORRECT_PROGRAM, Mistake, Program
from explorer.check.diagnose.scorer import Contingency, Scorer, Scores
from explorer.data.dataset import Dataset
from explorer.engine.settings import Settings
from explorer.engine.value_types import Cases

_MAX_SHARED_CASES = 10_000  # larger tables of counts take too much memory to keep
_CASE_AND_LABEL_METHODS = {
    "apply_attribute_type", "match_cases", "get_weights",
    "compute_missing_weights", "get_printed_branch", "list_labels", "relabel_leaves",
}  # fmt: skip

SCORER_OVERRIDES: dict[Mistake | None, type[Scorer]] = {
    Mistake.BRANCH_PER_NUMBER: scorer_overrides.BranchPerNumber,
    Mistake.WORST_CHOSEN: scorer_overrides.WorstChosen,
    Mistake.NO_MINUS_SIGN: scorer_overrides.NoMinusSign,
    Mistake.BRANCHES_ADDED: scorer_overrides.BranchesAdded,
    Mistake.BRANCHES_AVERAGED: scorer_overrides.BranchesAveraged,
    Mistake.FIRST_BRANCH_SCORED: scorer_overrides.FirstBranchScored,
    Mistake.LAST_BRANCH_SCORED: scorer_overrides.LastBranchScored,
    Mistake.MATCHED_IN_ANY_COLUMN: scorer_overrides.MatchedInAnyColumn,
    Mistake.PURE_IS_ONE: scorer_overrides.PureIsNotZero,
    Mistake.PURE_IS_MINUS_ONE: scorer_overrides.PureIsNotZero,
    Mistake.ONLY_THE_MEAN: scorer_overrides.OnlyTheMean,
    Mistake.ONLY_THE_MEDIAN: scorer_overrides.OnlyTheMedian,
    Mistake.SORTED_AS_TEXT: scorer_overrides.SortedAsText,
    Mistake.NOT_SORTED: scorer_overrides.NotSorted,
    Mistake.CUT_SKIPPED: scorer_overrides.CutSkipped,
    Mistake.CUTS_BETWEEN_ROWS: scorer_overrides.CutsBetweenRows,
    Mistake.SPLIT_INFO_ADDED_UP: scorer_overrides.SplitInfoAddedUp,
    Mistake.SPLIT_INFO_OF_VALUES: scorer_overrides.SplitInfoOfValues,
    Mistake.OVER_NODE_ENTROPY: scorer_overrides.OverNodeEntropy,
    Mistake.NATURAL_LOGARITHMS: scorer_overrides.NaturalLogarithms,
    Mistake.FRACTION_OVER_ROWS: scorer_overrides.FractionOverRows,
    Mistake.ROWS_COUNTED: scorer_overrides.RowsCounted,
    Mistake.MISSING_AS_CATEGORY: scorer_overrides.MissingAsCategory,
    Mistake.KNOWN_FRACTION_OMITTED: scorer_overrides.KnownFractionOmitted,
}
# Forms in which a mistake is made in another method.
FORM_OVERRIDES: dict[tuple[Mistake | None, str], type[Scorer]] = {
    (Mistake.NO_MINUS_SIGN, "split information too"): scorer_overrides.NoMinusSignAnywhere,
    (Mistake.SORTED_AS_TEXT, "compared too"): scorer_overrides.ComparedAsText,
}
LEARNER_OVERRIDES: dict[Mistake | None, type[Learner]] = {
    Mistake.NAMES_SHIFTED: learner_overrides.NamesShifted,
    Mistake.LEAVES_SWAPPED: learner_overrides.LeavesSwapped,
    Mistake.CLASSES_SWAPPED: learner_overrides.ClassesSwapped,
    Mistake.BRANCHES_SWAPPED: learner_overrides.BranchesSwapped,
    Mistake.LEAF_TAKES_RAREST: learner_overrides.LeafTakesRarest,
    Mistake.LEAF_TAKES_FIRST: learner_overrides.LeafTakesFirst,
    Mistake.LEAF_TAKES_BY_NAME: learner_overrides.LeafTakesByName,
    Mistake.LEAF_TAKES_TABLE_MAJORITY: learner_overrides.LeafTakesTableMajority,
    Mistake.WHOLE_TABLE_SCORED: learner_overrides.WholeTableScored,
    Mistake.FIRST_ATTRIBUTE_WINS: learner_overrides.FirstAttributeWins,
    Mistake.LAST_ATTRIBUTE_WINS: learner_overrides.LastAttributeWins,
    Mistake.SHARED_LIST: learner_overrides.SharedList,
    Mistake.NUMERIC_USED_ONCE: learner_overrides.NumericUsedOnce,
    Mistake.BINARY_USED_ONCE: learner_overrides.BinaryUsedOnce,
    Mistake.STOPS_ONE_EARLY: learner_overrides.StopsOneEarly,
    Mistake.COLUMN_SKIPPED: learner_overrides.ColumnSkipped,
    Mistake.SEARCH_ENDS_EARLY: learner_overrides.SearchEndsEarly,
    Mistake.WEIGHT_OVERWRITTEN: learner_overrides.WeightOverwritten,
}


def _get_scorer_type(program: Program) -> type[Scorer]:
    return FORM_OVERRIDES.get((program.mistake, program.form)) or SCORER_OVERRIDES.get(program.mistake, Scorer)


@cache
def changes_cases_or_labels(program: Program) -> bool:
    """Whether the mistake of `program` changes where a case goes, its weight, or how a leaf is labelled."""
    overrides = {_get_scorer_type(program), LEARNER_OVERRIDES.get(program.mistake, Learner)} - {Scorer, Learner}
    return any(vars(override).keys() & _CASE_AND_LABEL_METHODS for override in overrides)


@dataclass(eq=False)
class LearnerFactory:
    """Learners for one table. Those with the same scorer share its scores, and most share their partitions."""

    data: Dataset
    settings: Settings
    budget: SearchBudget | None = None  # charged for each score that is computed
    _scorers: dict[tuple[type[Scorer], str, str | None], Scorer] = field(default_factory=dict)
    _scores: dict[tuple[Scorer, bytes, int], Scores | None] = field(default_factory=dict)
    _tables: dict[tuple[bytes, int], Contingency | None] = field(default_factory=dict)
    _case_cache: CaseCache = field(default_factory=dict)

    def __post_init__(self) -> None:
        self._root = NodeState(Cases.from_dataset(self.data))

    def create_learner(self, program: Program) -> Learner:
        scorer, learner_type = self._get_scorer(program), LEARNER_OVERRIDES.get(program.mistake, Learner)
        get_scores = partial(self._get_scores, scorer)
        case_cache = {} if changes_cases_or_labels(program) else self._case_cache
        return learner_type(scorer, get_scores, case_cache, self._root, program)

    def _get_scorer(self, program: Program) -> Scorer:
        scorer_type, form, variant = _get_scorer_type(program), program.form, program.variant
        key = scorer_type, "" if scorer_type is Scorer else form, variant.cut_by
        if key not in self._scorers:
            settings = self.settings.replace(cut_by=variant.cut_by) if variant.cut_by else self.settings
            self._scorers[key] = scorer_type(self.data, settings, form)
        return self._scorers[key]

    def _get_scores(self, scorer: Scorer, node: NodeState, attribute: int) -> Scores | None:
        if scorer.changes_only_cuts and not self.data.attributes[attribute].is_numeric:
            scorer = self._get_scorer(CORRECT_PROGRAM)
        if (key := (scorer, node.digest, attribute)) not in self._scores:
            self._charge_budget(node, attribute)
            table = self._get_table(scorer, node, attribute)
            self._scores[key] = scorer.compute_scores(table) if table else None
        return self._scores[key]

    def _get_table(self, scorer: Scorer, node: NodeState, attribute: int) -> Contingency | None:
        if not scorer.has_standard_tables or len(node.cases) > _MAX_SHARED_CASES:
            self._charge_budget(node, attribute)
            return scorer.build_contingency(node.cases, attribute)
        if (key := (node.digest, attribute)) not in self._tables:
            self._charge_budget(node, attribute)
            self._tables[key] = scorer.build_contingency(node.cases, attribute)
        return self._tables[key]

    def _charge_budget(self, node: NodeState, attribute: int) -> None:
        if self.budget:
            self.budget.charge(costs.estimate_scoring(self.data, len(node.cases), attribute))

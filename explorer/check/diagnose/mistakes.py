"""The catalogue of mistakes that students' programs are known to make."""

from enum import Enum, auto
from itertools import product
from typing import NamedTuple

import numpy as np

from explorer.check.compare.match import is_two_valued
from explorer.data.dataset import Dataset
from explorer.engine.splits.thresholds import format_exact
from explorer.language import Message, lazy


class Mistake(Enum):
    """`label` says what the program does, and `remedy` what it should do. The simplest mistakes come first."""

    NAMES_SHIFTED = (
        lazy("taking an attribute's name from a list that no longer matches the columns"),
        lazy("When you delete a column, delete its name too, and do it in a copy of the list."),
    )
    BRANCH_PER_NUMBER = (
        lazy("giving a numeric attribute a branch for each value"),
        lazy("Sort its values, and cut them in two at the best midpoint."),
    )
    LEAVES_SWAPPED = (
        lazy("giving two leaves each other's class"),
        lazy("The two are swapped: each should have the majority class of its own cases."),
    )
    CLASSES_SWAPPED = (
        lazy("printing the classes under each other's names"),
        lazy("The labels are swapped: see how you turn a class's number back into its name."),
    )
    BRANCHES_SWAPPED = (
        lazy("swapping the two branches of a test"),
        lazy("Each subtree is right, but stands under the other condition."),
    )
    LEAF_TAKES_RAREST = (
        lazy("giving an impure leaf its rarest class"),
        lazy("It takes the majority class: see which way you sort the counts."),
    )
    LEAF_TAKES_FIRST = (
        lazy("giving an impure leaf the class of its first or last case"),
        lazy("Count the classes of its cases, and take the majority class."),
    )
    LEAF_TAKES_BY_NAME = (
        lazy("giving an impure leaf the class whose name sorts first or last"),
        lazy("Compare the classes by their counts: max(counts) compares the names."),
    )
    LEAF_TAKES_TABLE_MAJORITY = (
        lazy("giving an impure leaf the majority class of the whole table"),
        lazy("Count the classes of the cases that reach the leaf."),
    )
    WORST_CHOSEN = (
        lazy("choosing the worst score instead of the best"),
        lazy("Take the highest gain, not the lowest; for the Gini index after a test, take the lowest."),
    )
    NO_MINUS_SIGN = (
        lazy("leaving the minus sign out of the entropy"),
        lazy("The entropy is −Σ p·log₂p. Without the sign every gain is negative, and the worst test looks best."),
    )
    WHOLE_TABLE_SCORED = (
        lazy("scoring the attributes on the whole table at every node"),
        lazy("Score them on the cases that reach the node."),
    )
    BRANCHES_ADDED = (
        lazy("adding up the branches' impurities without their weights"),
        lazy("Multiply each branch's entropy or Gini index by its share of the cases."),
    )
    BRANCHES_AVERAGED = (
        lazy("averaging the branches' impurities without their weights"),
        lazy("Multiply each branch's entropy or Gini index by its share of the cases."),
    )
    PURE_IS_ONE = (lazy("taking the entropy of a pure set as 1"), lazy("That entropy is 0."))
    PURE_IS_MINUS_ONE = (lazy("taking the entropy of a pure set as −1"), lazy("That entropy is 0."))
    FIRST_BRANCH_SCORED = (
        lazy("scoring an attribute on its first branch alone"),
        lazy("Compare the gain after the loop over the values, not inside it."),
    )
    FIRST_ATTRIBUTE_WINS = (
        lazy("always choosing the first attribute"),
        lazy("Return the best attribute after the loop, not inside it, and check that the scores differ."),
    )
    LAST_ATTRIBUTE_WINS = (
        lazy("always choosing the last attribute, as the best score is never updated"),
        lazy("When an attribute beats the best score, store its score as well as the attribute."),
    )
    MATCHED_IN_ANY_COLUMN = (
        lazy("matching a value in any column of a row"),
        lazy("Compare it with the tested column only: row[column] == value, not value in row."),
    )
    SHARED_LIST = (
        lazy("keeping a used attribute removed in sibling branches"),
        lazy("The branches share one list of attributes. Give each its own copy."),
    )
    NUMERIC_USED_ONCE = (
        lazy("removing a numeric attribute once it has been tested"),
        lazy("It can be tested again further down, at another threshold."),
    )
    BINARY_USED_ONCE = (
        lazy("removing an attribute after a binary test on it"),
        lazy("Its other values can still be told apart further down."),
    )
    STOPS_ONE_EARLY = (
        lazy("stopping when one attribute is still left"),
        lazy("Stop only when none is left: see whether your count includes the class."),
    )
    COLUMN_SKIPPED = (
        lazy("never scoring the first or the last attribute"),
        lazy("The loop over the attributes is off by one."),
    )
    SEARCH_ENDS_EARLY = (
        lazy("taking the first attribute that leaves the classes nearly pure"),
        lazy("Score them all: a later one may be better still."),
    )
    ONLY_THE_MEAN = (
        lazy("cutting a numeric attribute only at its mean"),
        lazy("Try the midpoint of every two neighbouring values."),
    )
    ONLY_THE_MEDIAN = (
        lazy("cutting a numeric attribute only at its median"),
        lazy("Try the midpoint of every two neighbouring values."),
    )
    SORTED_AS_TEXT = (
        lazy("sorting numbers as text, so that 100 comes before 9"),
        lazy("Convert the cells to numbers first."),
    )
    NOT_SORTED = (
        lazy("taking midpoints of values that have not been sorted"),
        lazy("Sort the different values first."),
    )
    CUT_SKIPPED = (
        lazy("never trying the first or the last cut"),
        lazy("Among n different values there are n − 1 cuts, and the loop is off by one."),
    )
    CUTS_BETWEEN_ROWS = (
        lazy("trying a cut only where two neighbouring rows differ in class"),
        lazy("A repeated value can have several classes, and then the cuts on both sides of it must be tried."),
    )
    SPLIT_INFO_ADDED_UP = (
        lazy("adding up the split information over successive thresholds"),
        lazy("Start again from 0 at each threshold, or numeric attributes lose when they should win."),
    )
    SPLIT_INFO_OF_VALUES = (
        lazy("taking a numeric attribute's split information over all its different values"),
        lazy("A cut has two branches, and the split information is the entropy of their two sizes."),
    )
    OVER_NODE_ENTROPY = (
        lazy("dividing the gain by the node's entropy"),
        lazy("The gain ratio divides by the split information, the entropy of the branch sizes."),
    )
    NATURAL_LOGARITHMS = (
        lazy("using natural logarithms"),
        lazy("With base 2 every gain is 1.443 times as large; ratios and the tree stay the same."),
    )
    FRACTION_OVER_ROWS = (
        lazy("taking a class's share as its summed weight over the number of rows, and the other class as the rest"),
        lazy("Divide by the summed weight of the rows instead."),
    )
    ROWS_COUNTED = (
        lazy("counting rows instead of summing their weights"),
        lazy("Below a split with missing values, a case counts only with its fraction."),
    )
    WEIGHT_OVERWRITTEN = (
        lazy("overwriting the weight of a case with a missing value instead of multiplying it"),
        lazy("The new weight is the old one times the branch's share."),
    )
    MISSING_AS_CATEGORY = (
        lazy("treating the marker for a missing value as one more category"),
        lazy("Cases with a missing value should be left out of the gain and then shared among the branches."),
    )
    KNOWN_FRACTION_OMITTED = (
        lazy("forgetting to multiply the gain by ρ, the share of the weight whose value is known"),
        lazy("Without ρ, attributes with missing values look better than they are."),
    )
    # Last, since one of its many branch orders often fits a single tree by chance.
    LAST_BRANCH_SCORED = (
        lazy("scoring an attribute on its last branch alone"),
        lazy("Add each branch's weighted impurity to the sum: look for = where += belongs."),
    )

    def __init__(self, label: Message, remedy: Message) -> None:
        self.label = label
        self.remedy = remedy


class Removal(Enum):
    """After which tests a program removes the attribute from its candidates."""

    NEVER = auto()
    MULTIWAY = auto()
    ALWAYS = auto()


class Variant(NamedTuple):
    """Details in which programs differ apart from their mistake, and which can change what the mistake does."""

    skips_constant: bool = False  # an attribute with one value at the node is no candidate
    removal: Removal = Removal.MULTIWAY
    grows_in_row_order: bool = False  # branches, by their first rows; otherwise as printed, or sorted when growing
    cut_by: str | None = None  # replaces the setting


class Program(NamedTuple):
    """A textbook program with one mistake, or with none. `form` is a parameter of the mistake's override."""

    mistake: Mistake | None
    form: str = ""
    variant: Variant = Variant()


CORRECT_PROGRAM = Program(None)
_BRANCH_ORDERS = tuple(order + cuts for cuts in ("", ", cuts too") for order in ("sorted", "row order", "table order"))
_INITIAL_SCORES = tuple(gain + cuts for cuts in ("", ", cuts too") for gain in ("any gain", "positive gain"))
_FORMS = {
    Mistake.BRANCHES_SWAPPED: ("all", "numeric"),
    Mistake.LEAF_TAKES_FIRST: ("first row", "last row"),
    Mistake.LEAF_TAKES_BY_NAME: ("first", "last"),
    Mistake.WORST_CHOSEN: ("cuts too", "attributes"),
    Mistake.NO_MINUS_SIGN: ("gain", "split information too"),
    Mistake.FIRST_ATTRIBUTE_WINS: _INITIAL_SCORES,
    Mistake.LAST_ATTRIBUTE_WINS: _INITIAL_SCORES,
    Mistake.FIRST_BRANCH_SCORED: _BRANCH_ORDERS,
    Mistake.LAST_BRANCH_SCORED: _BRANCH_ORDERS,
    Mistake.MATCHED_IN_ANY_COLUMN: ("class too", "attributes", "class too, all values", "attributes, all values"),
    Mistake.PURE_IS_ONE: ("1",),
    Mistake.PURE_IS_MINUS_ONE: ("-1",),
    Mistake.COLUMN_SKIPPED: ("last", "first", "last unused", "first unused"),
    Mistake.SEARCH_ENDS_EARLY: ("0.05", "0.1", "0.2"),  # the impurity at which the search ends
    Mistake.ONLY_THE_MEAN: ("<=", "<"),
    Mistake.ONLY_THE_MEDIAN: ("<=", "<", "upper <=", "upper <"),
    Mistake.SORTED_AS_TEXT: ("different values", "different values <", "compared too"),
    Mistake.NOT_SORTED: ("rows", "different values"),
    Mistake.CUT_SKIPPED: ("last", "first"),
    Mistake.FRACTION_OVER_ROWS: ("first class", "second class", "first name", "second name"),
    Mistake.MISSING_AS_CATEGORY: ("nominal", "numeric too"),
}
_REMOVALS = (Variant(), Variant(removal=Removal.ALWAYS))
_CANDIDATE_LISTS = (*_REMOVALS, *(variant._replace(skips_constant=True) for variant in _REMOVALS))
# Listed only where they matter. Under the other mistakes a constant or used attribute gains 0, as it should.
_VARIANTS = {
    Mistake.WORST_CHOSEN: _CANDIDATE_LISTS,
    Mistake.NO_MINUS_SIGN: _REMOVALS,
    Mistake.WHOLE_TABLE_SCORED: _CANDIDATE_LISTS,
    Mistake.FIRST_ATTRIBUTE_WINS: _CANDIDATE_LISTS,
    Mistake.LAST_ATTRIBUTE_WINS: _CANDIDATE_LISTS,
    Mistake.MATCHED_IN_ANY_COLUMN: (*_REMOVALS, Variant(removal=Removal.NEVER)),
    Mistake.SHARED_LIST: (*_REMOVALS, *(variant._replace(grows_in_row_order=True) for variant in _REMOVALS)),
    Mistake.STOPS_ONE_EARLY: _CANDIDATE_LISTS,
    Mistake.COLUMN_SKIPPED: _CANDIDATE_LISTS,
    Mistake.ONLY_THE_MEAN: _REMOVALS,
    Mistake.ONLY_THE_MEDIAN: _REMOVALS,
    Mistake.SPLIT_INFO_ADDED_UP: (Variant(cut_by="ratio"), Variant(cut_by="gain")),
}
# These scale all of a node's scores by one factor, so they give the same tree as a correct program.
SCORE_ONLY_MISTAKES = (Mistake.OVER_NODE_ENTROPY, Mistake.NATURAL_LOGARITHMS)
# These are recognised in a printed tree only: `grow_with_learner` returns the correct tree for them.
PRINT_ONLY_MISTAKES = (Mistake.NAMES_SHIFTED, Mistake.LEAVES_SWAPPED)
_NUMERIC_MISTAKES = (
    Mistake.BRANCH_PER_NUMBER, Mistake.NUMERIC_USED_ONCE, Mistake.ONLY_THE_MEAN, Mistake.ONLY_THE_MEDIAN,
    Mistake.SORTED_AS_TEXT, Mistake.NOT_SORTED, Mistake.CUT_SKIPPED, Mistake.SPLIT_INFO_ADDED_UP,
    Mistake.SPLIT_INFO_OF_VALUES, Mistake.CUTS_BETWEEN_ROWS,
)  # fmt: skip
_MISSING_VALUE_MISTAKES = (
    Mistake.FRACTION_OVER_ROWS, Mistake.ROWS_COUNTED, Mistake.WEIGHT_OVERWRITTEN, Mistake.MISSING_AS_CATEGORY,
    Mistake.KNOWN_FRACTION_OMITTED,
)  # fmt: skip


def list_mistaken_programs(*tables: Dataset, may_be_binary: bool = True) -> list[Program]:
    """Return every mistake that can affect one of `tables`, in each of its forms and variants.

    Without `may_be_binary`, nominal tests are multiway, so fewer forms differ.
    """
    excluded: list[Mistake] = []
    is_numeric = [attribute.is_numeric for data in tables for attribute in data.attributes]
    if not any(is_numeric):
        excluded += _NUMERIC_MISTAKES
    if not any(map(_has_multivalued_numeric, tables)):
        excluded.append(Mistake.BRANCH_PER_NUMBER)
    if not any(np.isnan(data.x).any() for data in tables):
        excluded += _MISSING_VALUE_MISTAKES
    if not any(map(_has_shared_values, tables)):
        excluded.append(Mistake.MATCHED_IN_ANY_COLUMN)
    programs = [
        Program(mistake, form, variant)
        for mistake in Mistake
        if mistake not in excluded
        for form, variant in product(_FORMS.get(mistake, [""]), _VARIANTS.get(mistake, [Variant()]))
    ]
    if not any(is_numeric) and not may_be_binary:
        return [program for program in programs if not _needs_cuts(program)]
    if all(is_numeric):
        return [program for program in programs if not program.form.startswith(("row order", "table order"))]
    return programs


def _needs_cuts(program: Program) -> bool:
    """Whether `program` repeats another when every test has a branch per value."""
    return "cuts too" in program.form or program.variant.removal == Removal.ALWAYS


def _has_multivalued_numeric(data: Dataset) -> bool:
    return any(column.is_numeric and not is_two_valued(data, index) for index, column in enumerate(data.attributes))


def _has_shared_values(data: Dataset) -> bool:
    """Whether a value occurs in two columns, the class included. A numeric column counts if it has two values."""
    texts = list(data.classes)
    for index, (attribute, column) in enumerate(zip(data.attributes, data.x, strict=True)):
        if attribute.values is not None:
            texts += attribute.values
        elif is_two_valued(data, index):
            texts += map(format_exact, np.unique(column[~np.isnan(column)]).tolist())
    return len(set(texts)) < len(texts)

"""Enumerations for the kind of a test, a leaf's stop reason, an attribute's verdict and a subset search's steps."""

from enum import IntEnum


class SplitKind(IntEnum):
    LEAF = 0
    NUMERIC = 1  # ≤ threshold, > threshold
    NOMINAL = 2  # a map from value to branch


class StopReason(IntEnum):
    """Why a node is a leaf."""

    NONE = 0
    EMPTY = 1
    PURE = 2
    TOO_FEW = 3
    MAX_DEPTH = 4
    NO_CANDIDATE = 5
    ONLY_MANY_VALUED = 6
    NO_GAIN = 7
    MIN_GAIN = 8
    FORCED = 9
    COLLAPSED = 10
    PRUNED = 11
    MIN_SPLIT = 12


class Verdict(IntEnum):
    """The result of attribute selection for one attribute. Values up to BELOW_AVERAGE are valid candidates."""

    LOWER = 0  # a valid candidate that was not chosen
    CANDIDATE = 0  # alias of LOWER, used before the best attribute is chosen
    CHOSEN = 1
    TIED = 2
    BELOW_AVERAGE = 3
    TOO_FEW = 4
    PENALISED = 5
    NO_GAIN = 6
    ONE_VALUE = 7
    ONE_CLASS = 8
    ALL_MISSING = 9


class StepKind(IntEnum):
    """What one step of a search for value subsets does."""

    START = 0  # merging: a group for each value
    PURE_MERGE = 1  # of two groups that are pure for the same class
    MERGE = 2  # of the best pair
    REJECTED_MERGE = 3  # the best pair, which does not raise the gain ratio; always the last step
    PREFIX = 4  # two groups: a prefix of the values, sorted by their share of one class
    PARTITION = 5  # two groups: one of all partitions

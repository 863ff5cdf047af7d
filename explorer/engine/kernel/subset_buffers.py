"""Buffers for the searches that group a nominal attribute's values, and the limit on the number of values."""

from typing import NamedTuple

import numpy as np

from explorer.data.dataset import Dataset, Ints
from explorer.engine.kernel.compiled import add_work
from explorer.engine.kernel.records import define_record
from explorer.engine.kernel.training_arrays import CompiledSettings, Records, TrainingArrays
from explorer.engine.settings import Settings
from explorer.errors import InputError
from explorer.language import lazy

MAX_SUBSET_VALUES = 5_000  # merging stores 16 bytes for each pair of values: 200 MB at this limit
MAX_EXHAUSTIVE_VALUES = 12
_PAIRS_PER_CELL = 4  # scoring this many pairs takes about as long as growing on one cell

GROUP = define_record(
    [
        ("weight", np.float64),
        ("impurity", np.float64),  # weight × entropy
        ("weight_term", np.float64),  # w·log₂w
        # A bound on the ratios of this group's pairs with later groups; see `_may_reach_ratio` in splits/merging.py.
        ("reference_ratio", np.float64),
        ("max_margin", np.float64),
        ("max_info_loss", np.float64),
        ("head", np.int64),  # the first value of its linked list, whose table row has the group's class weights
        ("tail", np.int64),
        ("pure_label", np.int64),  # -1 unless the group was pure at the start
    ]
)
# The decrease in gain and in split information if two groups are merged.
PAIR = define_record([("gain_loss", np.float64), ("info_loss", np.float64)])
# Identifies a step. By `kind`, `first` and `second` are:
#   a merge     the indices of the two groups
#   PREFIX      a row of `value_orders`, and the length of its prefix
#   PARTITION   0, and a bit mask over row 0 of `value_orders`
STEP = define_record([("kind", np.int64), ("first", np.int64), ("second", np.int64)])


class SubsetBuffers(NamedTuple):
    """Every array has length 0 unless an attribute is grouped."""

    branch_by_value: Ints  # each attribute's chosen grouping, indexed like the rows of `TableBuffers.cells`
    groups: Records
    pairs: Records  # a triangular matrix
    next_values: Ints  # links the values of each group; -1 ends a list
    value_orders: Ints  # [class, rank]: the values present at the node
    step_log: Records  # parallel to `cut_log`


def check_value_counts(data: Dataset, settings: Settings) -> None:
    """Raise InputError if `settings.subsets` is set and an attribute has more than MAX_SUBSET_VALUES values."""
    for attribute in data.attributes if settings.subsets else ():
        if (value_count := len(attribute.values or ())) > MAX_SUBSET_VALUES:
            message = lazy(
                "{name} has {count} values, and value subsets allow at most {limit}. "
                "Ignore that column, or switch value subsets off."
            )
            raise InputError(
                message.fill(name=attribute.name, count=f"{value_count:,}", limit=f"{MAX_SUBSET_VALUES:,}")
            )


def allocate_subset_buffers(
    arrays: TrainingArrays, settings: CompiledSettings, case_count: int, only_attribute: int | None
) -> SubsetBuffers:
    """If `only_attribute` is given, `step_log` can hold every step of its search."""
    columns = arrays.columns if only_attribute is None else arrays.columns[[only_attribute]]
    value_counts = columns["value_count"][columns["is_grouped"]]
    value_count = int(value_counts.max(initial=0))
    group_count = min(value_count, case_count)
    add_work(float((value_counts.clip(max=case_count) ** 2).sum()) / _PAIRS_PER_CELL)
    max_step_count = max(2**MAX_EXHAUSTIVE_VALUES, group_count * arrays.class_count + 1)
    return SubsetBuffers(
        branch_by_value=np.empty(int((arrays.columns["value_count"] + 1).sum()) if value_count else 0, np.int32),
        groups=np.empty(group_count, GROUP),
        pairs=np.empty(group_count * (group_count - 1) // 2 if settings.merges_values else 0, PAIR),
        next_values=np.empty(value_count, np.int32),
        value_orders=np.full((arrays.class_count, group_count), -1, np.int32),
        step_log=np.zeros(max_step_count if value_count and only_attribute is not None else 0, STEP),
    )

"""The cases sorted by each numeric attribute. They are sorted once, and partitioning preserves the order."""

import math
from collections.abc import Sequence
from itertools import batched, pairwise

import numpy as np

from explorer.engine.kernel.compiled import compiled_helper, inlined, to_int64, to_unsigned
from explorer.engine.kernel.records import define_record
from explorer.engine.kernel.training_arrays import Record, Records, TrainingArrays
from explorer.engine.route import MEAN_TOLERANCE, MISSING
from explorer.threads import map_in_parallel

# A value, and the index of its case within the node. Missing values are stored as infinity, so they sort last.
ENTRY = define_record([("value", np.float64), ("case", np.uint32)])
_BLOCK_CELLS = 2**15  # short lists are sorted in blocks of about this size, to save NumPy calls


def build_sorted_lists(
    arrays: TrainingArrays, cases: Records, capacity: int, only_attribute: int | None, bounds: Sequence[int]
) -> Records:
    """Return one sorted list per numeric attribute. If `only_attribute` is given, only its list is filled.

    Each range between consecutive `bounds` is one node's cases, and is sorted separately.
    """
    numeric = np.flatnonzero(arrays.columns["value_count"] < 0)
    lists = np.empty((len(numeric), capacity), ENTRY)
    rows, node_starts = cases["row"].astype(np.intp), np.repeat(bounds[:-1], np.diff(bounds))

    def sort_block(attributes: tuple[int, ...]) -> None:
        values = np.fmin([arrays.x[attribute].take(rows) for attribute in attributes], np.inf)
        orders = np.hstack([values[:, start:end].argsort() for start, end in pairwise(bounds)])
        for attribute, column, order in zip(attributes, values, orders, strict=True):
            entries = lists[arrays.columns[attribute]["list_index"], : len(cases)]
            entries["value"], entries["case"] = column.take(node_starts + order), order

    selected = [attribute for attribute in numeric.tolist() if only_attribute in (None, attribute)]
    blocks = list(batched(selected, 1 + _BLOCK_CELLS // (len(cases) + 1), strict=False))
    map_in_parallel(sort_block, blocks, case_count=len(cases))
    return lists


@inlined
def count_known(entries: Records) -> int:
    count = len(entries)
    while count and math.isinf(entries[count - 1].value):
        count -= 1
    return count


@compiled_helper
def impute_sorted_list(entries: Records, mean: float, imputed: Records) -> None:
    """Copy `entries` to `imputed`, replacing missing values with `mean` and keeping the list sorted."""
    known_count, missing_count, insert_index = count_known(entries), len(entries) - count_known(entries), 0
    for i in range(known_count):
        # Rounding must not leave a cut between the mean and a value that equals it.
        if abs(entries[i].value - mean) <= MEAN_TOLERANCE * abs(mean):
            mean = entries[i].value
        if entries[i].value <= mean:
            insert_index = i + 1
    for i in range(len(entries)):
        index = i if i < insert_index else i + missing_count if i < known_count else insert_index + i - known_count
        entry = imputed[index]
        entry.case, entry.value = entries[i].case, entries[i].value if i < known_count else mean


@compiled_helper
def partition_sorted_list(entries: Records, spans: Records, destinations: Records, buffer: Records) -> None:
    """Overwrite a node's sorted list, at the start of `entries`, with its children's lists."""
    if len(spans) == 2 and spans[0].known_count + spans[1].known_count == len(destinations):
        _partition_binary(entries, destinations, buffer)
        return
    for i in range(len(destinations)):
        buffer[i].value, buffer[i].case = entries[i].value, entries[i].case
    for branch in range(len(spans)):
        spans[branch].cursor = spans[branch].start
    for i in range(len(destinations)):
        value, destination = buffer[i].value, destinations[buffer[i].case]
        if destination.branch != MISSING:
            _append_entry(entries, spans[to_unsigned(destination.branch)], value, to_int64(destination.offset))
            continue
        for branch in range(len(spans)):
            if spans[branch].fraction:
                _append_entry(entries, spans[branch], value, spans[branch].known_count + destination.offset)


@inlined
def _partition_binary(entries: Records, destinations: Records, buffer: Records) -> None:
    """Fast path for two branches. Writing each entry to both sides and advancing one avoids a conditional jump."""
    left, right = 0, 0
    for i in range(len(destinations)):
        value, destination = entries[i].value, destinations[entries[i].case]
        branch, offset = destination.branch, destination.offset
        entries[to_unsigned(left)].value, entries[to_unsigned(left)].case = value, offset
        buffer[to_unsigned(right)].value, buffer[to_unsigned(right)].case = value, offset
        left += 1 - branch
        right += branch
    for i in range(right):
        entries[to_unsigned(left + i)].value, entries[to_unsigned(left + i)].case = buffer[i].value, buffer[i].case


@inlined
def _append_entry(target: Records, span: Record, value: float, case: int) -> None:
    entry = target[to_unsigned(span.cursor)]
    span.cursor += 1
    entry.value, entry.case = value, case

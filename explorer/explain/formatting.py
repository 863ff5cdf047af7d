"""Shared formatting of numbers, values and paths."""

import math
import unicodedata
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from fractions import Fraction
from itertools import pairwise

from explorer.data.dataset import Dataset
from explorer.engine.splits.thresholds import format_exact, format_threshold
from explorer.engine.tree import Branch, Tree
from explorer.language import (
    ENGLISH,
    NumericText,
    Text,
    format_number,
    format_weight,
    join_sentences,
    lazy,
    localize_numbers,
    to_display_text,
    tr,
    trn,
    use_language,
)

NO_VALUE = "–"
DEFAULT_DIGITS, MAX_DIGITS = 3, 9
_MAX_DENOMINATOR = 400
_digits = ContextVar[int | None]("digits", default=DEFAULT_DIGITS)  # None in a machine format


def get_digits(machine_digits: int = DEFAULT_DIGITS) -> int:
    """Return the number of decimals that scores are displayed with, or `machine_digits` in a machine format."""
    return _digits.get() or machine_digits


@contextmanager
def use_digits(digits: int) -> Iterator[None]:
    with _digits.set(digits):
        yield


@contextmanager
def use_machine_format() -> Iterator[None]:
    """Make sentences independent of the user's language and digits, for JSON and CSV."""
    with use_language(ENGLISH), _digits.set(None):
        yield


def format_score(value: float, decimals: int | None = None) -> str:
    decimals = get_digits() if decimals is None else decimals
    return NO_VALUE if math.isnan(value) else format_number(round(value, decimals) + 0.0, decimals).replace("-", "−")


def format_compact(value: float) -> str:
    """Format `value` with up to six significant digits, as for a setting such as `0.25` or a mean."""
    return localize_numbers(f"{value:g}")


def count_distinguishing_decimals(first: float, second: float) -> int:
    """Return enough decimals to print `first` and `second` differently, so that no sentence says 0.110 beats 0.110."""
    candidates = range(get_digits(), MAX_DIGITS + 1)
    return next((n for n in candidates if format_score(first, n) != format_score(second, n)), get_digits())


def append_decimals_note(sentence: Text, decimals: int, default_decimals: int | None = None) -> str:
    """Say why `sentence` has more `decimals` than the rest of the screen, if it has. A machine format gets no note."""
    if _digits.get() is None or decimals <= (default_decimals or get_digits()):
        return str(sentence)
    return str(join_sentences(sentence, tr("They are close, so more decimals are shown.")))


def format_percent(share: float, decimals: int = 0) -> str:
    """Format `share` as a percentage that is never rounded to 0% or 100%."""
    if math.isnan(share):
        return NO_VALUE
    step = 10.0**-decimals
    if 1e-9 < share < step / 200:
        text = f"<{format_number(step, decimals)}"
    elif 1e-9 < 1 - share <= step / 200:
        text = f">{format_number(100 - step, decimals)}"
    else:
        text = format_number(100 * share, decimals)
    return tr("{number}%", number=text)


def format_rate(share: float) -> str:
    """Format an accuracy or error rate, as precisely as a score: 12.34% at four digits."""
    return format_percent(share, max(get_digits() - 2, 1))


def format_fraction(value: float) -> str:
    """Return `5/13` if `value` is a simple fraction, else decimals."""
    exact = Fraction(value).limit_denominator(_MAX_DENOMINATOR)
    return str(exact) if abs(exact - value) < 1e-11 and (exact or not value) else format_weight(value, 3)


def format_unreduced_fraction(numerator: float, denominator: float) -> str:
    """Return `5/15` rather than `1/3` if both weights are integers."""
    if denominator and all(abs(value - round(value)) < 1e-9 for value in (numerator, denominator)):
        return f"{round(numerator)}/{round(denominator)}"
    return format_fraction(numerator / denominator) if denominator else "0"


def format_branch_fraction(share: float, known_weight: float) -> str:
    """Format the `share` of a case with a missing value that a branch gets, over `known_weight`: `5/13`."""
    return "1" if share == 1 else format_unreduced_fraction(share * known_weight, known_weight)


def format_cut(data: Dataset, attribute: int, value: float) -> str:
    """Format a threshold with no more digits than it needs, or a binary test's value."""
    values = data.attributes[attribute].values
    if values is None:
        return localize_numbers(format_threshold(data, attribute, value))
    return to_display_text(values[int(value)])


def serialize_cell(data: Dataset, attribute: int, value: float) -> str:
    """Return the cell's text for a file or a link, which is the same in every language."""
    if math.isnan(value):
        return "?"
    values = data.attributes[attribute].values
    return NumericText(format_exact(value)) if values is None else values[int(value)]


def format_cell(data: Dataset, attribute: int, value: float) -> str:
    return to_display_text(serialize_cell(data, attribute, value))


def format_case_name(data: Dataset, row_index: int) -> Text:
    """Return `D6`, `编号 8`, or `Row 6` if the table has no row names."""
    name = data.get_row_name(row_index)
    if data.row_names and not name.isdecimal():
        return name
    if data.row_names and data.row_names.heading:
        return lazy("{column} {number}", column=data.row_names.heading, number=name)
    return lazy("Row {number}", number=name)


def measure_terminal_width(text: str) -> int:
    """Count terminal columns. A Chinese character takes two."""
    return len(text) + sum(unicodedata.east_asian_width(character) in "WF" for character in text)


def format_full_label(branch: Branch) -> str:
    """Return `branch.edge_label`, but with every value of a group."""
    return to_display_text(branch.value_text) if branch.condition.operator == "in" else branch.edge_label


def format_path(branches: Sequence[Branch], max_parts: int = 6) -> str:
    """Return `outlook = sunny › humidity ≤ 75`, eliding the middle of a path longer than `max_parts`."""
    parts = [branch.display_text for branch in branches]
    if len(parts) > max_parts:
        parts[1 : 2 - max_parts] = [trn("{count} more", "{count} more", len(parts) - max_parts + 1)]
    return " › ".join(parts) or tr("root")


def format_node_number(tree: Tree, node: int) -> str:
    """Return `1` for the root, and `1.3.2` for the second child of its third child."""
    steps = pairwise(tree.get_path_nodes(node))
    return ".".join(["1", *(str(child - tree.get_children(parent).start + 1) for parent, child in steps)])

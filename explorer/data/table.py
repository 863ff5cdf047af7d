"""A table of text cells as read from a file, and the user's options for reading it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from functools import cached_property
from typing import Any, Literal

import pyarrow as pa
import pyarrow.compute as pc

from explorer.data.binning import Binning
from explorer.data.dataset import Floats
from explorer.data.derivations import DateOrder
from explorer.errors import InputError
from explorer.language import Message, format_quoted_list, lazy, quote_text

type Texts = pa.Array | pa.ChunkedArray
DecimalMark = Literal[".", ","]
DeclaredKind = Literal["numeric", "nominal", "string", "date", "ignore", "weight"]
TEXT = pa.string()
# Direction marks and line-break hints, which come with text copied from web pages.
INVISIBLE_CHARACTERS = "\xad\u200b\u200e\u200f\u202a\u202b\u202c\u202d\u202e\u2060\ufeff"
BLANK_CHARACTERS = INVISIBLE_CHARACTERS + "".join(filter(str.isspace, map(chr, range(0x3001))))
DEFAULT_MISSING = ("?", "NA", "N/A", "NaN", "null", "#N/A", "-")
# Text that a spreadsheet would run as a formula. The writer escapes it with an apostrophe; the reader removes that.
FORMULA_PREFIX = r"'*[=+@-]"
# The fields of Roles that list column names.
_COLUMN_LISTS = ("ignore", "keep", "nominal", "numeric", "order", "exact", "date_parts", "day_first", "month_first")
_FULL_WIDTH_TO_ASCII = str.maketrans("？－—–", "?---")


@dataclass(frozen=True)
class Roles:
    """The user's overrides of the inferred column roles, by column name."""

    target: str | None = None  # the class column; None means the last
    ignore: tuple[str, ...] = ()
    keep: tuple[str, ...] = ()  # used even if it looks like a row number, a name or a date
    nominal: tuple[str, ...] = ()
    numeric: tuple[str, ...] = ()
    order: tuple[str, ...] = ()  # these come first, then the others in file order
    missing: tuple[str, ...] = DEFAULT_MISSING  # case-insensitive; an empty cell is always missing
    exact: tuple[str, ...] = ()  # Yes and yes, or 1 and 1.0, stay different values
    decimal: DecimalMark | None = None  # how to read 1,234 and 1.234; None means detect it
    weight: str | None = None  # the column of case weights
    all_nominal: bool = False  # every attribute that is not in `numeric` is nominal
    bins: tuple[Binning, ...] = ()  # of attributes or the class
    date_parts: tuple[str, ...] = ()  # replaced by their year, month, weekday and hour
    day_first: tuple[str, ...] = ()  # 01/02/2024 is in February
    month_first: tuple[str, ...] = ()  # 01/02/2024 is in January

    def get_binning(self, name: str) -> Binning | None:
        return next((binning for binning in self.bins if binning.column == name), None)

    def get_date_order(self, name: str) -> DateOrder | None:
        return "day-first" if name in self.day_first else "month-first" if name in self.month_first else None

    def rename_columns(self, new_names: Mapping[str, str]) -> Roles:
        """Return a copy for a table whose columns were renamed. A column that is not in `new_names` loses its roles."""
        lists: dict[str, Any] = {
            role: tuple(new_names[name] for name in getattr(self, role) if name in new_names) for role in _COLUMN_LISTS
        }
        bins = tuple(replace(old, column=new_names[old.column]) for old in self.bins if old.column in new_names)
        target, weight = new_names.get(self.target or ""), new_names.get(self.weight or "")
        return replace(self, target=target, weight=weight, bins=bins, **lists)


DEFAULT_ROLES = Roles()


@dataclass(frozen=True)
class Layout:
    """The location of the table in its file. None means detect it."""

    header: bool | None = None
    sheet: str | None = None
    encoding: str | None = None
    header_row: int | None = None  # 1-based; without a header, the first case's row
    last_row: int | None = None
    training_table: Table | None = None  # for a file of cases, which shares its column names and spellings
    keep_all_rows: bool = False  # every row under the header is a case, even if empty or irregular


DEFAULT_LAYOUT = Layout()


@dataclass(frozen=True)
class Declaration:
    """A column's type as declared in an ARFF, .names or Orange file."""

    kind: DeclaredKind
    values: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class Table:
    """Immutable text cells, spelt as in the file."""

    name: str
    cells: pa.Table  # strings, with null for an empty cell
    declarations: Mapping[str, Declaration] = field(default_factory=dict)
    notes: tuple[Message, ...] = ()
    sheets: tuple[str, ...] = ()
    layout: Layout = DEFAULT_LAYOUT  # as detected; ARFF and .data files have only an encoding
    decimal: DecimalMark = "."  # resolves ambiguous numbers such as 1,234
    weights: Floats | None = None  # one per row, if the file has them
    target: str | None = None  # the class column, if the file declares it
    row_counters: tuple[str, ...] = ()  # columns that were row numbers before the table was edited

    @cached_property
    def names(self) -> tuple[str, ...]:
        return tuple(self.cells.column_names)

    @property
    def cell_count(self) -> int:
        return len(self.cells) * len(self.names)

    def prepend_notes(self, *notes: Message) -> Table:
        return replace(self, notes=(*notes, *self.notes))

    def check_column(self, name: str) -> str:
        """Return `name`, or raise InputError if it is not a column."""
        if name in self.names:
            return name
        if close_matches := get_close_matches(name, self.names, n=1):
            message = lazy("There is no column {name}; did you mean {other}?", other=quote_text(close_matches[0]))
        else:
            names = format_quoted_list(self.names, 12)
            message = lazy("There is no column {name}; the columns are {names}.", names=names)
        raise InputError(message.fill(name=quote_text(name)))


def trim_texts(texts: Texts) -> Texts:
    return pc.utf8_trim(texts, BLANK_CHARACTERS)


def match_names(expected_names: Sequence[str], names: Sequence[str]) -> dict[str, str]:
    """Map each of `expected_names` to its column in `names`: an exact match, or else a case-insensitive one."""
    exact_names = set(expected_names)
    by_folded_name = {name.casefold(): name for name in reversed(names) if name not in exact_names}
    matches = {name: by_folded_name[name.casefold()] for name in expected_names if name.casefold() in by_folded_name}
    return matches | {name: name for name in names if name in exact_names}


def normalize_marker(text: str) -> str:
    """Normalize `text` for comparison with missing-value markers. Chinese keyboards type full-width ones."""
    return text.strip().lower().translate(_FULL_WIDTH_TO_ASCII)


DEFAULT_MARKERS = frozenset({"", *map(normalize_marker, DEFAULT_MISSING)})

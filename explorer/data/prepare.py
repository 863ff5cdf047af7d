"""Assign each column of a table its role, and build the data set."""

from collections import Counter
from dataclasses import dataclass, replace

import numpy as np

from explorer.data.columns.bins import read_binned_column
from explorer.data.columns.cells import Cells, describe_missing_markers
from explorer.data.columns.column import Column, ParsedColumn, has_variation, read_attribute, to_categories
from explorer.data.columns.dates import read_date_column
from explorer.data.columns.identifiers import ROW_NUMBER_HINT
from explorer.data.columns.inference import find_class_error, is_mostly_numeric
from explorer.data.columns.numbers import Mask
from explorer.data.columns.weights import read_weights, resolve_weight_column, suggest_weight_column
from explorer.data.dataset import NO_CLASS, Dataset, Floats, Ints, RowNames, are_counts
from explorer.data.table import DEFAULT_ROLES, Roles, Table
from explorer.errors import InputError
from explorer.language import Message, format_quoted_list, join_sentences, lazy, lazyn, quote_text
from explorer.threads import map_in_parallel

_SAMPLE_ROWS = 1_000


class NumericClassError(InputError):
    """`column` cannot be the class as it is, but can if it is binned."""

    def __init__(self, message: Message, column: str) -> None:
        super().__init__(message)
        self.column = column


@dataclass(frozen=True, eq=False)
class PreparedTable:
    dataset: Dataset
    notes: tuple[Message, ...]
    columns: tuple[Column, ...]  # every column, in table order
    suggested_weight_column: str | None  # a column that may hold counts and has no chosen role


def prepare_table(table: Table, roles: Roles = DEFAULT_ROLES) -> PreparedTable:
    _check_roles(table, roles)
    target, weight = resolve_class_column(table, roles), resolve_weight_column(table, roles)
    if target in roles.date_parts:
        raise InputError(
            lazy("{name} is the class, so it cannot have date parts; choose another class.", name=quote_text(target))
        )
    names = [name for name in dict.fromkeys(roles.order + table.names) if name not in (target, weight)]
    weights, parsed_weight = _read_weights(Cells(table, weight, roles)) if weight else (table.weights, None)
    case_counts = weights if weight and weights is not None and are_counts(weights) else None
    classes, y, parsed_class = _read_class(table, target, roles, case_counts)
    if weight and weights is not None and not weights[y != NO_CLASS].any():
        message = lazy("Every labelled row has weight 0 in column {name}, which leaves no case to learn from.")
        raise InputError(message.fill(name=quote_text(weight)))
    parsed_columns = _read_attributes(table, names, roles, y, case_counts)
    included = [parsed for parsed in parsed_columns.values() if parsed.attributes]
    attributes = tuple(attribute for parsed in included for attribute in parsed.attributes)
    encodings = [(parsed.cells, values) for parsed in included for values in parsed.attributes.values()]
    x = np.empty((len(attributes), len(y)))

    def fill_attribute(index: int) -> None:
        cells, values = encodings[index]
        np.copyto(x[index], cells.expand_to_rows(values))

    map_in_parallel(fill_attribute, range(len(attributes)), len(y))

    notes = [*table.notes, *parsed_class.notes]
    if parsed_weight:
        parsed_columns[parsed_weight.column.name] = parsed_weight
    marker_counts = sum((parsed.cells.marker_counts for parsed in [*included, parsed_class]), Counter[str]())
    notes += describe_missing_markers(marker_counts)
    notes += [note for parsed in parsed_columns.values() for note in parsed.notes]
    parsed_columns[target] = parsed_class
    dataset = Dataset.from_arrays(attributes, target, classes, x, y, weights)
    name_column = next((name for name in table.names if _is_row_name_column(table, parsed_columns[name])), None)
    row_names = RowNames(name_column, table.cells[name_column]) if name_column else None
    derivations = dict(item for parsed in parsed_columns.values() for item in parsed.derivations.items())
    dataset = replace(dataset, row_names=row_names, weight_name=weight, derivations=derivations)
    columns = tuple(parsed_columns[name].column for name in table.names)
    return PreparedTable(dataset, tuple(notes), columns, suggest_weight_column(table, roles))


def _is_row_name_column(table: Table, parsed: ParsedColumn) -> bool:
    """Whether the column is excluded, and is either a row number or a first column of unique values."""
    if parsed.column.role != "excluded":
        return False
    if parsed.column.reason is ROW_NUMBER_HINT.reason:
        return True
    first_column = table.cells[0][:_SAMPLE_ROWS]
    return parsed.column.name == table.names[0] and len(first_column.unique()) == len(first_column)


def find_class_candidates(table: Table, roles: Roles = DEFAULT_ROLES) -> dict[str, bool]:
    """Map each column that is valid as the class to whether it is a likely one."""
    weight = resolve_weight_column(table, roles)
    columns = ((Cells(table, name, roles), name in roles.nominal) for name in table.names if name != weight)
    return {
        cells.name: not find_class_error(cells, is_chosen=False, is_forced_nominal=is_forced_nominal)
        for cells, is_forced_nominal in columns
        if not find_class_error(cells, is_chosen=True, is_forced_nominal=is_forced_nominal)
    }


def _read_weights(cells: Cells) -> tuple[Floats, ParsedColumn]:
    weights, notes = read_weights(cells)
    note = lazy("Each row stands for as many cases as {name} says.", name=quote_text(cells.name))
    column = Column(cells.name, "weight", None, cells.row_count - cells.known_count)
    return weights, ParsedColumn(cells, column, [note, *notes])


def _check_roles(table: Table, roles: Roles) -> None:
    if len(table.names) < 2:
        message = lazy(
            "{file} has only one column; a tree needs a class and an attribute, "
            "separated by a comma, semicolon, tab or bar."
        )
        raise InputError(message.fill(file=quote_text(table.name)))
    target = () if roles.target is None else (roles.target,)
    weight = (roles.weight,) if roles.weight else ()
    binned, typed = tuple(binning.column for binning in roles.bins), roles.ignore + roles.nominal + roles.numeric
    attribute_names = roles.keep + roles.nominal + roles.numeric + binned + roles.date_parts
    ordered_dates = roles.day_first + roles.month_first
    for name in target + weight + roles.ignore + attribute_names + roles.order + roles.exact + ordered_dates:
        table.check_column(name)
    rebinned = tuple(name for name, count in Counter(binned).items() if count > 1)
    for first, second, message in (
        (roles.nominal, roles.numeric, lazy("{name} cannot be both nominal and numeric; choose one.")),
        (roles.keep, roles.ignore, lazy("{name} cannot be both kept and ignored; choose one.")),
        (target, roles.ignore, lazy("{name} cannot be both the class and ignored; choose one.")),
        (target, roles.numeric, lazy("{name} cannot be both the class and numeric; choose one.")),
        (weight, target, lazy("{name} cannot be both the class and the weight; choose one.")),
        (weight, roles.ignore, lazy("{name} cannot be both the weight and ignored; choose one.")),
        (weight, attribute_names, lazy("{name} cannot be both the weight and an attribute; choose one.")),
        (binned, rebinned, lazy("{name} is given bins twice; choose one.")),
        (binned, typed + roles.date_parts, lazy("{name} cannot have both bins and another role; choose one.")),
        (roles.date_parts, typed, lazy("{name} cannot have both date parts and another role; choose one.")),
        (roles.day_first, roles.month_first, lazy("{name} cannot have both the day and the month first; choose one.")),
    ):
        if conflicts := [name for name in first if name in second]:
            raise InputError(message.fill(name=quote_text(conflicts[0])))
    if len(set(table.names) - set(roles.ignore)) < 2:
        raise InputError(lazy("Too many columns are ignored; leave the class and at least one attribute."))
    if len(set(table.names) - {*roles.ignore, resolve_weight_column(table, roles)}) < 2:
        raise InputError(lazy("Besides the weight, a tree needs a class and at least one attribute."))


def resolve_class_column(table: Table, roles: Roles) -> str:
    weight = resolve_weight_column(table, roles)
    names_from_end = (name for name in reversed(table.names) if name not in (*roles.ignore, weight))
    return roles.target or (table.target if table.target != weight else None) or next(names_from_end)


def suggest_class_column(table: Table, candidates: dict[str, bool]) -> str | None:
    """Return the class that the file declares, or else the last likely candidate that does not look like counts."""
    if table.target in candidates:
        return table.target
    count_column = suggest_weight_column(table, DEFAULT_ROLES)
    return max(reversed(candidates), key=lambda name: (name != count_column, candidates[name]), default=None)


def _check_class(table: Table, cells: Cells, roles: Roles) -> None:
    if not (error := find_class_error(cells, bool(roles.target or table.target), cells.name in roles.nominal)):
        return
    candidates = find_class_candidates(table, roles)
    likely_names = [name for name in candidates if candidates[name]]
    rejection = lazy("{name} cannot be the class.", name=quote_text(cells.name))
    remedy = lazy("Add a column of categories.")
    if likely_names:
        remedy = lazy("These columns can be the class: {columns}.", columns=format_quoted_list(likely_names, 8))
    if is_mostly_numeric(cells):
        bins_advice = lazy("To predict {name}, cut it into bins.", name=quote_text(cells.name))
        message = join_sentences(rejection, error, remedy if likely_names else None, bins_advice)
        raise NumericClassError(message, cells.name)
    override_advice = lazy("To use it anyway, choose it yourself.") if cells.name in candidates else None
    causes = () if cells.known_count else table.notes  # such as formulas with no stored result
    raise InputError(join_sentences(rejection, error, *causes, remedy, override_advice))


def _read_class(
    table: Table, target: str, roles: Roles, case_counts: Floats | None
) -> tuple[tuple[str, ...], Ints, ParsedColumn]:
    cells = Cells(table, target, roles)
    if binning := roles.get_binning(target):
        parsed = read_binned_column(cells, binning, case_counts)
        [(attribute, y)] = parsed.attributes.items()
        classes, parsed = attribute.values or (), replace(parsed, column=replace(parsed.column, role="class"))
    else:
        _check_class(table, cells, roles)
        classes, y, notes = to_categories(cells, roles)
        parsed = ParsedColumn(cells, Column(target, "class", None, cells.count_rows(np.isnan(y))), notes)
    column, notes = parsed.column, parsed.notes
    is_default = roles.target is None and target == table.names[-1]
    note = lazy("The class is {name}, the last column.") if is_default else lazy("The class is {name}.")
    notes.insert(0, note.fill(name=quote_text(target)))
    if column.missing_count:
        note = lazyn(
            "Left out of growing for having no class: {count} row.",
            "Left out of growing for having no class: {count} rows.",
            column.missing_count,
        )
        notes.append(note)
    if cells.row_count == 1:
        notes.append(lazy("There is only one row, so the tree is a single leaf."))
    elif not has_variation(y):
        notes.append(lazy("Only one class occurs, so the tree is a single leaf."))
    codes = np.nan_to_num(y, nan=NO_CLASS).astype(np.int32)
    return classes, cells.expand_to_rows(codes), parsed


def _read_column(
    table: Table, name: str, roles: Roles, is_labelled: Mask | None, case_counts: Floats | None
) -> ParsedColumn:
    if binning := roles.get_binning(name):
        return read_binned_column(Cells(table, name, roles), binning, case_counts)
    if name in roles.date_parts:
        return read_date_column(Cells(table, name, roles), roles.get_date_order(name), table.names)
    return read_attribute(table, name, roles, is_labelled, case_counts)


def _read_attributes(
    table: Table, names: list[str], roles: Roles, y: Ints, case_counts: Floats | None
) -> dict[str, ParsedColumn]:
    """Parse the columns `names`. Automatically excluded ones are restored if no other attribute remains."""
    is_labelled = y != NO_CLASS if NO_CLASS in y else None
    # Much of a short column's work holds the GIL, so threads pay off only at twice the default row count.
    parsed_columns = map_in_parallel(
        lambda name: _read_column(table, name, roles, is_labelled, case_counts), names, case_count=len(y) // 2
    )
    if any(parsed.attributes for parsed in parsed_columns):
        return dict(zip(names, parsed_columns, strict=True))
    excluded_names = tuple(name for name in names if name not in roles.ignore)
    restored = _read_attributes(table, names, replace(roles, keep=excluded_names), y, case_counts)
    note = lazy("{columns} would be ignored, but there is no other attribute to learn from.")
    restored[excluded_names[0]].notes.insert(0, note.fill(columns=format_quoted_list(excluded_names)))
    return restored

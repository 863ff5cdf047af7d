"""Load the table, roles and settings that the command-line flags specify."""

import sys
from argparse import Namespace
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any

from explorer.check.shell_quoting import quote_argument
from explorer.cli.arguments import COLUMN_FLAGS, LAYOUT_FLAGS
from explorer.data.binning import parse_binning
from explorer.data.cases import EncodedCases, encode_evaluation_cases, read_cases
from explorer.data.columns.column import Column, describe_exclusion
from explorer.data.columns.dates import AmbiguousDateOrderError
from explorer.data.columns.inference import DATE_HINT
from explorer.data.columns.weights import suggest_weight_column
from explorer.data.conventions import Conventions
from explorer.data.dataset import Dataset
from explorer.data.prepare import NumericClassError, PreparedTable, prepare_table
from explorer.data.read import read_source_files
from explorer.data.sources import TableSource
from explorer.data.table import DEFAULT_MISSING, Layout, Roles, Table, match_names
from explorer.engine.prune.methods import METHODS
from explorer.engine.settings import OPTIONS, PRESETS, get_setting_key
from explorer.engine.tree import Tree
from explorer.errors import InputError
from explorer.explain.coded_columns import find_cut_coded_column, list_numeric_columns_to_keep
from explorer.explain.tree_problems import Remedy, TreeProblem
from explorer.export.model_json_reader import detect_saved_model
from explorer.language import Message, Text, format_list, join_sentences, lazy, quote_text, tr
from explorer.state.named_tables import get_default_preset, get_default_settings, is_shareable, reread_source
from explorer.state.snapshot import USER_TABLE_KEY
from explorer.state.view import DEFAULT_TABLE_KEY

_MAX_SUGGESTED_FLAGS = 3
_NO_ROWS_MESSAGES = {
    "tree": lazy("{file} is a saved tree, which has no rows. Name a table, or use predict or tree."),
    "rules": lazy("{file} is a saved rule set, which has no rows. Name a table, or use predict or rules."),
}


def print_notes(notes: Iterable[Text]) -> None:
    for note in filter(None, notes):
        print(tr("Note: {note}", note=note), file=sys.stderr)


def _build_roles(options: Namespace, table: Table) -> Roles:
    def resolve_column(name: str) -> str:
        """Return `name` as the table spells it, matching case-insensitively."""
        return match_names([name], table.names).get(name, name)

    columns: dict[str, Any] = {flag: tuple(map(resolve_column, getattr(options, flag))) for flag in COLUMN_FLAGS}
    target, weight = (name and resolve_column(name) for name in (options.target, options.weight))
    missing = tuple(options.missing or DEFAULT_MISSING)
    bins = tuple(
        replace(binning, column=resolve_column(binning.column)) for binning in map(parse_binning, options.bins)
    )
    return Roles(
        target,
        **columns,
        missing=missing,
        decimal=options.decimal,
        weight=weight,
        all_nominal=bool(options.all_nominal),
        bins=bins,
    )


def _format_column_flag(flag: str, name: str) -> str:
    return f"{flag} {name if name.isidentifier() else quote_argument(name)}"


def _format_remedy_flags(remedy: Remedy) -> str:
    flags = [_format_column_flag("--ignore", remedy.ignored_column)] if remedy.ignored_column else []
    for name, value in remedy.setting_changes.items():
        key = get_setting_key(name)
        flags.append(f"--{key}" if value is True else f"--no-{key}" if value is False else f"--{key} {value}")
    return " ".join(flags)


def _suggest_weight_flag(name: str) -> Message:
    hint = lazy("If {name} says how many cases each row stands for, add {flag}.")
    return hint.fill(name=quote_text(name), flag=_format_column_flag("--weight", name))


def _suggest_flags(*alternatives: str) -> Message:
    return lazy("Add {flags}.", flags=format_list(alternatives, use_or=True))


@contextmanager
def suggest_flags_on_error() -> Iterator[None]:
    """Add the flags that resolve a numeric class or ambiguous dates to the error's message."""
    try:
        yield
    except NumericClassError as error:
        flags = [_format_column_flag("--bins", f"{error.column}={bins}") for bins in ("EDGE,EDGE", "frequency:3")]
        raise InputError(join_sentences(error.message, _suggest_flags(*flags))) from None
    except AmbiguousDateOrderError as error:
        flags = [_format_column_flag(flag, error.column) for flag in ("--day-first", "--month-first")]
        raise InputError(join_sentences(error.message, _suggest_flags(*flags))) from None


def _add_date_flags(notes: Iterable[Message], columns: Iterable[Column]) -> list[Message]:
    """Add the --date-parts flag to each of `notes` that says that a column of dates is ignored."""
    names = (column.name for column in columns if column.reason is DATE_HINT.reason)
    flags = {describe_exclusion(name, DATE_HINT.reason): _format_column_flag("--date-parts", name) for name in names}
    return [join_sentences(note, _suggest_flags(flags[note])) if note in flags else note for note in notes]


def _prepare_table(table: Table, roles: Roles) -> PreparedTable:
    """Like `prepare_table`, but suggest --weight if a last column of counts is rejected as the class."""
    try:
        with suggest_flags_on_error():
            return prepare_table(table, roles)
    except InputError as error:
        if roles.target or roles.weight or suggest_weight_column(table, roles) != table.names[-1]:
            raise
        raise InputError(join_sentences(error.message, _suggest_weight_flag(table.names[-1]))) from None


def get_setting_overrides(options: Namespace) -> dict[str, Any]:
    return {name: getattr(options, name) for name in OPTIONS if getattr(options, name) is not None}


def list_given_flags(options: Namespace, names: Iterable[str]) -> list[str]:
    """Return the flags for those of the options `names` that are on the command line."""
    values = {get_setting_key(name): getattr(options, name) for name in names}
    return [f"--no-{key}" if value is False else f"--{key}" for key, value in values.items() if value not in (None, [])]


class CommandInputs:
    """A command's parsed `options`, and the `notes` that it prints to standard error."""

    def __init__(self, options: Namespace) -> None:
        self.options, self.model_kind = options, options.model or "tree"
        self.layout = {name: getattr(options, name) for name in LAYOUT_FLAGS}
        self.notes: list[Text] = []

    def add_file_notes(self, path: str, notes: Iterable[Text]) -> None:
        """Add `notes` about a file other than the table, prefixed with its `path`."""
        self.notes += (lazy("{path}: {note}", path=path, note=note) for note in notes)


class TrainingInputs(CommandInputs):
    def __init__(self, options: Namespace) -> None:
        super().__init__(options)
        self.name = options.file or DEFAULT_TABLE_KEY
        if options.file and (model_kind := detect_saved_model(options.file)):
            raise InputError(_NO_ROWS_MESSAGES[model_kind].fill(file=quote_text(options.file)))
        self.is_bundled = is_shareable(self.name) and not (options.file and Path(self.name).is_file())
        self.table_key = self.name if self.is_bundled else USER_TABLE_KEY
        self.preset = options.preset or get_default_preset(self.table_key)
        defaults = PRESETS[options.preset] if options.preset else get_default_settings(self.table_key)
        self.settings = defaults.replace(**get_setting_overrides(options))

        if self.is_bundled:
            self.source = reread_source(self.table_key, Layout(**self.layout))
        else:
            files = read_source_files(self.name)
            self.source = TableSource.from_files(next(iter(files)), files, Layout(**self.layout))
        self.title, self.table = self.source.title, self.source.table
        self.roles = _build_roles(options, self.table)
        prepared = _prepare_table(self.table, self.roles)
        self.possible_identifiers = [column.name for column in prepared.columns if column.warning]
        self.data, self._columns = prepared.dataset, prepared.columns
        self.notes += _add_date_flags(prepared.notes, prepared.columns)
        if prepared.suggested_weight_column:
            self.notes.append(_suggest_weight_flag(prepared.suggested_weight_column))
        self.excluded_columns = [column.name for column in prepared.columns if column.role == "excluded"]
        self.conventions = Conventions.from_table(self.table, self.roles, self.data)

    @property
    def has_coded_columns(self) -> bool:
        return not self.is_bundled and any(column.codes for column in self._columns)

    def suggest_all_nominal(self, tree: Tree) -> None:
        """Add a note if `tree` cuts a column that may hold codes. The suggested flags keep measurements numeric."""
        if self.is_bundled or not (column := find_cut_coded_column(tree, self._columns)):
            return
        names = [name for name in list_numeric_columns_to_keep(self._columns) if name not in self.roles.numeric]
        flags = " ".join(["--all-nominal", *(_format_column_flag("--numeric", name) for name in names)])
        note = lazy("{name} is cut as numbers. If {codes} are categories, add {flags}.")
        if len(names) > _MAX_SUGGESTED_FLAGS:
            note = lazy("{name} is cut as numbers. If {codes} are categories, add {flags} (or --all-nominal).")
            flags = _format_column_flag("--nominal", column.name)
        self.notes.append(
            note.fill(name=quote_text(column.name), codes=format_list(map(str, column.codes)), flags=flags)
        )

    def note_problem(self, problem: TreeProblem | None) -> None:
        if problem:
            flags = [_format_remedy_flags(remedy) for remedy in problem.remedies]
            hint = lazy("Try {flags}.", flags=format_list(flags, use_or=True)) if flags else None
            self.notes.append(join_sentences(problem.text, hint))

    def note_flags_ignored_by_rules(self) -> None:
        names = [name for method in METHODS.values() for name in method.settings if name != "confidence"]
        if self.settings.method and not self.settings.needs_validation:  # a hold-out does change the rules
            names.insert(0, "prune")
        if flags := list_given_flags(self.options, [*names, "missing_predict"]):
            note = lazy("Rules come from the unpruned tree, and ignore {flags}.")
            self.notes.append(note.fill(flags=format_list(flags)))

    def read_cases(self, path: str) -> Table:
        """Read the cases to classify."""
        return read_cases(read_source_files(path), self.table, keep_all_rows=True)

    def load_evaluation_cases(self, path: str) -> EncodedCases:
        """Read and encode validation or test cases."""
        with suggest_flags_on_error():
            cases = encode_evaluation_cases(read_cases(read_source_files(path), self.table), self.data, self.roles)
        self.add_file_notes(path, cases.notes)
        return cases

    @cached_property
    def validation(self) -> Dataset | None:
        if self.options.validation:
            return self.load_evaluation_cases(self.options.validation).dataset
        return self.source.encode_validation(self.data, self.roles)

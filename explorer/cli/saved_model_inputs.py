"""Command inputs loaded from the JSON of a tree or a rule set, instead of a table."""

from argparse import Namespace
from dataclasses import replace

from explorer.cli.arguments import COLUMN_FLAGS, LAYOUT_FLAGS
from explorer.cli.inputs import CommandInputs, list_given_flags
from explorer.data.derivations import DatePart
from explorer.data.read import read_source_files, read_table
from explorer.data.table import Layout, Table, match_names
from explorer.engine.learn import Model
from explorer.engine.settings import OPTIONS
from explorer.errors import InputError
from explorer.export.model_json_reader import read_json_file
from explorer.export.rule_set_json import create_schema
from explorer.export.rule_set_json_reader import SavedRuleModel, read_rule_set
from explorer.export.tree_json_reader import open_tree
from explorer.language import lazy, quote_text

_CASE_FILE_FLAGS = ("missing", "decimal", "day_first", "month_first", *LAYOUT_FLAGS)
_TABLE_FLAGS = (
    "target",
    "weight",
    "preset",
    "validation",
    "all_nominal",
    "bins",
    *COLUMN_FLAGS,
    *_CASE_FILE_FLAGS,
    *OPTIONS,
)
_INAPPLICABLE_FLAG_MESSAGES = {
    "tree": lazy("{file} is a saved tree, so {flag} cannot apply. Leave it out, or name the table."),
    "rules": lazy("{file} is a saved rule set, so {flag} cannot apply. Leave it out, or name the table."),
}


def _reject_inapplicable_flags(options: Namespace, model_kind: str) -> None:
    allowed_flags = [*(_CASE_FILE_FLAGS if options.command == "predict" else ())]
    allowed_flags += ["missing_predict"] if model_kind == "tree" else []
    flags = list_given_flags(options, (name for name in _TABLE_FLAGS if name not in allowed_flags))
    if options.model not in (None, model_kind):
        flags.append(f"--model {options.model}")
    if flags:
        raise InputError(_INAPPLICABLE_FLAG_MESSAGES[model_kind].fill(file=quote_text(options.file), flag=flags[0]))


class SavedModelInputs(CommandInputs):
    """There is no training table, so the flags for reading a table apply to the --cases file."""

    model: Model | SavedRuleModel

    def __init__(self, options: Namespace, model_kind: str) -> None:
        super().__init__(options)
        _reject_inapplicable_flags(options, model_kind)
        self.model_kind = model_kind
        if model_kind == "rules":
            self.model, self.conventions = read_rule_set(*read_json_file(options.file))
            self.data = replace(create_schema(self.model.rule_set), weight_name=self.conventions.weight)
        else:
            self.model, self.conventions = open_tree(options.file, options.missing_predict)
            self.data = self.model.tree.data
        saved_roles = self.conventions.roles
        missing = tuple(options.missing or saved_roles.missing)
        day_first, month_first = map(self._resolve_date_columns, (options.day_first, options.month_first))
        if conflicts := set(day_first) & set(month_first):
            message = lazy("{name} cannot have both the day and the month first; choose one.")
            raise InputError(message.fill(name=quote_text(min(conflicts))))
        decimal = options.decimal or saved_roles.decimal
        self.roles = replace(
            saved_roles, missing=missing, decimal=decimal, day_first=day_first, month_first=month_first
        )

    def _resolve_date_columns(self, names: list[str]) -> tuple[str, ...]:
        derivations = self.data.derivations.values()
        matches = match_names(
            names, [derivation.source for derivation in derivations if isinstance(derivation, DatePart)]
        )
        if unknown_names := [name for name in names if name not in matches]:
            raise InputError(lazy("The model has no date column {name}.", name=quote_text(unknown_names[0])))
        return tuple(matches[name] for name in names)

    def read_cases(self, path: str) -> Table:
        stub = self.conventions.build_training_stub(self.data)
        return read_table(read_source_files(path), Layout(training_table=stub, keep_all_rows=True, **self.layout))

"""The `check` command."""

from argparse import Namespace

from explorer.check.parse.assumptions import parse_rename
from explorer.check.parse.names.matcher import NameMatcher
from explorer.check.report import check_tree, format_report, serialize_report
from explorer.cli.common import learn_from_inputs, write_result
from explorer.cli.inputs import TrainingInputs
from explorer.cli.output import format_json, select_format
from explorer.data.formats.text import open_text, to_utf8
from explorer.data.read import read_source_files
from explorer.errors import InputError
from explorer.language import lazy, quote_text


def run_check(options: Namespace) -> int:
    inputs = TrainingInputs(options)
    name, content = next(iter(read_source_files(options.tree).items()))
    text = open_text(to_utf8(name, content, training_table=inputs.table)[0]).read()
    renames = list(map(parse_rename, options.rename))
    for _, new_name in NameMatcher(inputs.data, renames=renames).unused_renames:
        message = lazy("--rename gives {name}, which is no attribute, value or class of this table.")
        raise InputError(message.fill(name=quote_text(new_name)))
    report = check_tree(text, learn_from_inputs(inputs), excluded_columns=inputs.excluded_columns, renames=renames)
    is_json = select_format(options) == "json"
    write_result(inputs, format_json(serialize_report(report)) if is_json else format_report(report))
    return {"same": 0, "differs": 1, "unconfirmed": 3}[report.verdict]

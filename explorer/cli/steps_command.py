"""The `steps` command."""

import sys
from argparse import Namespace
from collections.abc import Callable

from explorer.cli.common import learn_from_inputs, write_result
from explorer.cli.inputs import TrainingInputs
from explorer.cli.output import select_format
from explorer.cli.progress_display import show_progress
from explorer.errors import InputError
from explorer.export.steps import format_steps_csv, format_steps_json, format_steps_text
from explorer.language import lazy
from explorer.state.named_tables import get_default_notation


def run_steps(options: Namespace) -> None:
    output_format = select_format(options)
    if options.blank and output_format != "html":
        raise InputError(lazy("--blank requires --format html."))
    if output_format == "xlsx" and not options.output and sys.stdout.isatty():
        raise InputError(lazy("A workbook cannot be printed to the terminal. Add --output PATH."))
    inputs = TrainingInputs(options)
    model = learn_from_inputs(inputs)
    formatters: dict[str, Callable[..., str | bytes]]
    formatters = {"text": format_steps_text, "json": format_steps_json, "csv": format_steps_csv}
    with show_progress() as progress:
        if output_format == "html":
            from explorer.export.handout import render_handout  # imports Graphviz and most of render/

            notation = options.notation or get_default_notation(inputs.table_key)
            result: str | bytes = render_handout(model, inputs.title, options.blank, notation=notation)
        elif output_format == "xlsx":
            from explorer.export.workbook.writer import build_workbook  # imports XlsxWriter

            result = build_workbook(model, inputs.title, progress)
        else:
            result = formatters[output_format](model.grow_result, progress)
    write_result(inputs, result)

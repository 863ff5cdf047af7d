"""The `tree` command."""

import sys
from argparse import Namespace

from explorer.cli.common import load_inputs, load_or_learn_model, write_result
from explorer.cli.output import select_format
from explorer.errors import InputError
from explorer.export.formats import export_tree
from explorer.language import lazy


def run_tree(options: Namespace) -> None:
    if select_format(options) in ("png", "pdf") and not options.output and sys.stdout.isatty():
        raise InputError(lazy("A picture cannot be printed to the terminal. Add --output PATH."))
    inputs = load_inputs(options, "tree")
    model = load_or_learn_model(inputs)
    write_result(inputs, export_tree(model, select_format(options), inputs.conventions))

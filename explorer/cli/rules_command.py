"""The `rules` command."""

from argparse import Namespace

from explorer.cli.common import load_inputs, load_or_learn_rules, write_result
from explorer.cli.output import select_format
from explorer.export.formats import export_rule_set


def run_rules(options: Namespace) -> None:
    inputs = load_inputs(options, "rules")
    model = load_or_learn_rules(inputs)
    write_result(inputs, export_rule_set(model.rule_set, model.settings, select_format(options), inputs.conventions))

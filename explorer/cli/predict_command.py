"""The `predict` command."""

from argparse import Namespace

from explorer.cli.common import load_inputs, load_or_learn_model, load_or_learn_rules, write_result
from explorer.cli.inputs import suggest_flags_on_error
from explorer.data.write import to_csv
from explorer.export.predictions import classify_table


def run_predict(options: Namespace) -> None:
    inputs = load_inputs(options, "tree", "rules")
    cases, uses_rules = inputs.read_cases(options.cases), inputs.model_kind == "rules"
    classifier = load_or_learn_rules(inputs).rule_set if uses_rules else load_or_learn_model(inputs).tree
    with suggest_flags_on_error():
        classified = classify_table(classifier, cases, inputs.roles, inputs.data)
    inputs.add_file_notes(options.cases, classified.notes)
    write_result(inputs, to_csv(classified.join_input_columns() if options.with_cases else classified.predictions))

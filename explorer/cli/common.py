"""Steps that the commands share: obtain the model, and write the result."""

from argparse import Namespace

from explorer.cli.inputs import CommandInputs, TrainingInputs, print_notes
from explorer.cli.output import write_output
from explorer.cli.progress_display import show_progress
from explorer.cli.saved_model_inputs import SavedModelInputs
from explorer.engine.learn import Model, learn_model, run_grow_stage
from explorer.engine.rules.learn import RuleModel, learn_rules
from explorer.explain.class_rates import validate_class_of_interest
from explorer.explain.tree_problems import find_tree_problem
from explorer.export.model_json_reader import detect_saved_model
from explorer.export.rule_set_json_reader import SavedRuleModel
from explorer.export.tree_json_reader import list_version_warnings
from explorer.language import lazy, quote_text


def load_inputs(options: Namespace, *model_kinds: str) -> TrainingInputs | SavedModelInputs:
    """FILE is a table, or a saved model of one of `model_kinds`."""
    model_kind = detect_saved_model(options.file)
    return SavedModelInputs(options, model_kind) if model_kind in model_kinds else TrainingInputs(options)


def load_or_learn_model(inputs: TrainingInputs | SavedModelInputs) -> Model:
    if isinstance(inputs, TrainingInputs):
        return learn_from_inputs(inputs)
    assert isinstance(inputs.model, Model)
    validate_class_of_interest(inputs.data)
    inputs.notes += list_version_warnings(inputs.model.tree)
    return inputs.model


def load_or_learn_rules(inputs: TrainingInputs | SavedModelInputs) -> RuleModel | SavedRuleModel:
    if isinstance(inputs, SavedModelInputs):
        assert isinstance(inputs.model, SavedRuleModel)
        return inputs.model
    with show_progress() as progress:
        grow_result = run_grow_stage(inputs.data, inputs.settings, inputs.validation, progress=progress)
        model = learn_rules(grow_result, inputs.settings, progress)
    inputs.note_flags_ignored_by_rules()
    _add_tree_notes(inputs, Model.from_grow_result(grow_result, inputs.settings))
    if not model.rule_set.rules:
        inputs.notes.append(lazy("No rule is kept, so every case gets the default class."))
    return model


def learn_from_inputs(inputs: TrainingInputs) -> Model:
    validate_class_of_interest(inputs.data)
    with show_progress() as progress:
        model = learn_model(inputs.data, inputs.settings, inputs.validation, progress=progress)
    _add_tree_notes(inputs, model)
    return model


def _add_tree_notes(inputs: TrainingInputs, model: Model) -> None:
    tested_names = {inputs.data.attributes[attribute].name for attribute in model.tree.tested_attributes}
    for name in filter(tested_names.__contains__, inputs.possible_identifiers):
        note = lazy("The tree tests {name}. If that only names the rows, leave it out with --ignore.")
        inputs.notes.append(note.fill(name=quote_text(name)))
    inputs.suggest_all_nominal(model.tree)
    inputs.note_problem(find_tree_problem(model))
    if model.grow_result.holdout_count:
        note = lazy("Grown on {grown} of {rows} rows; the rest are validation cases.")
        inputs.notes.append(note.fill(grown=len(model.grow_result.grown.data), rows=len(model.grow_result.data)))
    if model.pruning and model.pruning.stages and inputs.settings.alpha is None:
        inputs.notes.append(lazy("Cross-validation chose alpha = {alpha}.", alpha=repr(model.pruning.alpha)))


def write_result(inputs: CommandInputs, result: str | bytes) -> None:
    """Write `result` and print the notes. A file is written first, so that a write error is the only line printed."""
    output_path, content = inputs.options.output, result.encode() if isinstance(result, str) else result
    if output_path:
        write_output(output_path, content)
    print_notes(inputs.notes)
    if not output_path:
        write_output(None, content)

"""The `evaluate` command."""

from argparse import Namespace

from explorer.cli.common import write_result
from explorer.cli.inputs import TrainingInputs
from explorer.cli.output import format_json, select_format
from explorer.cli.progress_display import show_progress
from explorer.engine.learn import run_grow_stage
from explorer.engine.progress import Progress
from explorer.errors import InputError
from explorer.evaluate.evaluation import Evaluation
from explorer.evaluate.experiments.report import format_experiment, serialize_experiment
from explorer.evaluate.experiments.results import Experiment
from explorer.evaluate.experiments.run import run_learning_curve, run_repeats, run_sweep
from explorer.evaluate.experiments.tables import build_experiment_table
from explorer.evaluate.experiments.values import DEFAULT_PERCENTS, find_sweep_setting, list_default_values, parse_values
from explorer.evaluate.plan import EvaluationPlan
from explorer.evaluate.report import format_evaluation, serialize_evaluation
from explorer.evaluate.run import evaluate_settings
from explorer.evaluate.tables import build_summary_table, format_table_csv
from explorer.explain.tree_problems import find_accuracy_problem
from explorer.language import lazy


def run_evaluate(options: Namespace) -> None:
    inputs = TrainingInputs(options)
    plan, output_format = _build_plan(inputs), select_format(options)
    with show_progress() as progress:
        experiment = _run_requested_experiment(inputs, plan, progress)
        result = experiment or evaluate_settings(
            inputs.data, inputs.settings, plan, inputs.validation, (), progress, inputs.model_kind
        )
    inputs.notes += result.notes
    if inputs.model_kind == "rules":
        inputs.note_flags_ignored_by_rules()
    else:
        _note_tree_problems(inputs, result)
    if output_format == "csv":
        table = build_experiment_table(result) if isinstance(result, Experiment) else build_summary_table(result)
        write_result(inputs, format_table_csv(table))
    elif output_format == "json":
        report = serialize_experiment(result) if isinstance(result, Experiment) else serialize_evaluation(result)
        write_result(inputs, format_json(report))
    else:
        write_result(inputs, format_experiment(result) if isinstance(result, Experiment) else format_evaluation(result))


def _note_tree_problems(inputs: TrainingInputs, result: Evaluation | Experiment) -> None:
    """The whole table's tree is grown only if a note may need it."""
    is_useless = isinstance(result, Evaluation) and result.accuracy <= result.baseline_accuracy
    if not (is_useless or inputs.has_coded_columns):
        return
    grown = run_grow_stage(inputs.data, inputs.settings, inputs.validation).grown
    inputs.suggest_all_nominal(grown)
    if isinstance(result, Evaluation):
        inputs.note_problem(find_accuracy_problem(grown, inputs.settings, result.accuracy, result.baseline_accuracy))


def _build_plan(inputs: TrainingInputs) -> EvaluationPlan:
    options = inputs.options
    if options.test:
        return EvaluationPlan.from_test_cases(inputs.load_evaluation_cases(options.test), options.seed)
    if options.test_share is not None:
        return EvaluationPlan("holdout", test_share=options.test_share, seed=options.seed)
    if options.train_percent is not None:
        return EvaluationPlan("split", train_percent=options.train_percent, seed=options.seed)
    return EvaluationPlan(fold_count=options.folds, seed=options.seed)


def _run_requested_experiment(inputs: TrainingInputs, plan: EvaluationPlan, progress: Progress) -> Experiment | None:
    options, data, settings, validation = inputs.options, inputs.data, inputs.settings, inputs.validation
    model_kind = inputs.model_kind
    repeat_count = 1 if options.repeats is None else options.repeats
    if options.percents is not None and not options.learning_curve:
        raise InputError(lazy("--percents needs --learning-curve."))
    if options.sweep:
        if len(options.sweep) > 1:
            raise InputError(lazy("Give --sweep once: an experiment varies one setting."))
        name, has_values, text = options.sweep[0].partition("=")
        setting = find_sweep_setting(name)
        values = parse_values(text, setting) if has_values else list_default_values(data, settings, setting)
        return run_sweep(data, settings, plan, setting, values, repeat_count, validation, (), progress, model_kind)
    if options.learning_curve:
        percents = DEFAULT_PERCENTS if options.percents is None else parse_values(options.percents, None)
        return run_learning_curve(data, settings, plan, percents, repeat_count, validation, (), progress, model_kind)
    if options.repeats is not None:
        return run_repeats(data, settings, plan, repeat_count, validation, (), progress, model_kind)
    return None

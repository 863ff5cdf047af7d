"""The session's dataset, trees and metrics, each computed once as a cached job."""

from explorer.data.cases import EncodedCases, encode_evaluation_cases
from explorer.data.dataset import Dataset
from explorer.data.prepare import PreparedTable, prepare_table
from explorer.data.table import Table
from explorer.engine.force import ForcedChoice
from explorer.engine.learn import GrowResult, Model, apply_forced, get_grow_settings, run_grow_stage, run_prune_stage
from explorer.engine.rules.learn import RuleModel, learn_rules
from explorer.engine.settings import Settings
from explorer.engine.tree import Condition, format_subset
from explorer.evaluate.plan import EvaluationPlan
from explorer.explain.tree_summary import TreeMetrics, compute_tree_metrics
from explorer.language import Message, lazy, localize_numbers
from explorer.ui.session.session import Session

_MAX_SMALL_CELLS = 100_000


def is_small_dataset(data: Dataset) -> bool:
    """Whether any job on `data` may start without the user's confirmation."""
    return data.x.size <= _MAX_SMALL_CELLS


def get_prepared_table(session: Session) -> PreparedTable:
    table, roles = session.source.table, session.view.roles
    return session.jobs.get_result(
        "prepared-table",
        lazy("Reading the columns"),
        (table, roles),
        lambda _: prepare_table(table, roles),
        cache_size=1,
        is_shared=session.is_shared,
    )


def get_dataset(session: Session) -> Dataset:
    data = get_prepared_table(session).dataset
    session.drop_stale_class_weights(data.classes)
    return data


def get_validation_data(session: Session) -> Dataset | None:
    """Return the cases of the validation file, or None if there is none."""
    source, data, roles = session.source, get_dataset(session), session.view.roles
    if source.validation is None:
        return None
    return session.jobs.get_result(
        "validation",
        lazy("Reading the validation cases"),
        (source.validation, data),
        lambda _: source.encode_validation(data, roles),
        is_shared=session.is_shared,
    )


def get_unforced_grow_result(session: Session) -> GrowResult:
    data, validation_data = get_dataset(session), get_validation_data(session)
    grow_settings = get_grow_settings(session.view.settings, validation_data is not None)
    return session.jobs.get_result(
        "grow-result",
        lazy("Growing the tree"),
        (data, validation_data, grow_settings),
        lambda progress: run_grow_stage(data, grow_settings, validation_data, progress=progress),
        cache_size=3,
        is_shared=session.is_shared,
    )


def _format_condition(condition: Condition) -> str:
    name, operator, value = condition
    text = format_subset(value) if isinstance(value, tuple) else "?" if value is None else value
    return f"{name} {operator} {text if isinstance(text, str) else localize_numbers(str(text))}"


def _describe_dropped_choice(choice: ForcedChoice) -> Message:
    location = " › ".join(map(_format_condition, choice.path)) or lazy("root")
    if not choice.attribute:
        return lazy("Your forced leaf at {location} no longer fits the tree, and was dropped.", location=location)
    notice = lazy("Your forced split on {attribute} at {location} no longer fits the tree, and was dropped.")
    return notice.fill(attribute=choice.attribute, location=location)


def get_grow_result(session: Session) -> GrowResult:
    unforced, forced = get_unforced_grow_result(session), session.view.forced
    if not forced:
        return unforced
    result = session.jobs.get_result(
        "forced",
        lazy("Regrowing"),
        (unforced, forced),
        lambda progress: apply_forced(unforced, forced, progress),
        cache_size=3,
    )
    for choice in result.inapplicable:
        session.notices.add_info(_describe_dropped_choice(choice))
    session.view.forced = result.forced
    return result


def get_model(session: Session, method: str | None = None) -> Model:
    """Return the model pruned by the current method, or by `method`, which must need no other hold-out rows."""
    grow_result, settings = get_grow_result(session), session.view.settings
    settings = settings.switch_method(method or settings.prune, session.view.method)
    return session.jobs.get_result(
        "model",
        lazy("Pruning the tree"),
        (grow_result, settings),
        lambda progress: run_prune_stage(grow_result, settings, progress),
        cache_size=8,
        is_shared=session.is_shared,
    )


def get_rule_model(session: Session) -> RuleModel:
    """Raises InputError if the tree is too large for rules."""
    grow_result, settings = get_grow_result(session), session.view.settings
    return session.jobs.get_result(
        "rule-model",
        lazy("Simplifying the rules"),
        (grow_result, settings.confidence),
        lambda progress: learn_rules(grow_result, settings, progress),
        cache_size=3,
        is_shared=session.is_shared,
    )


def get_metrics(session: Session, method: str) -> TreeMetrics:
    model = get_model(session, method)
    return session.jobs.get_result(
        "metrics",
        lazy("Counting errors"),
        model,
        lambda _: compute_tree_metrics(model.tree, model.settings, model.grow_result.validation),
        cache_size=8,
        is_shared=session.is_shared,
    )


def encode_test_cases(session: Session, table: Table) -> EncodedCases:
    """The cases of the test file that was uploaded on Evaluate."""
    data, roles = get_dataset(session), session.view.roles
    return session.jobs.get_result(
        "test-cases",
        lazy("Reading the test cases"),
        (table, data),
        lambda _: encode_evaluation_cases(table, data, roles),
    )


def get_tested_settings(session: Session) -> Settings:
    """The settings of the trees on Results. In a run that was opened from Experiments, pruning uses its seed too."""
    view = session.view
    return view.settings if view.run_seed is None else view.settings.replace(seed=view.run_seed)


def build_test_plan(session: Session) -> EvaluationPlan:
    """Raises InputError if the view calls for a test file and there is none."""
    view = session.view
    seed = view.fold_seed if view.run_seed is None else view.run_seed
    if view.test_by == "folds":
        return EvaluationPlan(fold_count=view.folds, seed=seed)
    if view.test_by == "holdout":
        return EvaluationPlan("holdout", test_share=view.test_percent / 100, seed=seed)
    if view.test_by == "split":
        return EvaluationPlan("split", train_percent=view.train_percent, seed=seed)
    if upload := session.inputs.test_upload.result:
        return EvaluationPlan.from_test_cases(encode_test_cases(session, upload.table))
    return EvaluationPlan("file")

"""Advice on a tree that is of no use, with a button for each remedy."""

from functools import partial

from explorer.engine.learn import Model
from explorer.explain.tree_problems import Remedy, TreeProblem, find_size_problem, find_tree_problem
from explorer.language import lazy
from explorer.render.advice import Advice, AdviceButton
from explorer.state.named_tables import is_shareable
from explorer.ui.data.source import change_roles
from explorer.ui.session import results
from explorer.ui.session.session import Session


def _apply_remedy(session: Session, remedy: Remedy) -> None:
    if name := remedy.ignored_column:
        roles, target = session.view.roles, results.get_dataset(session).class_name
        keep = tuple(kept for kept in roles.keep if kept != name)
        change_roles(session, ignore=(*roles.ignore, name), keep=keep, target=target)
    session.change_settings(**remedy.setting_changes)


def build_advice(session: Session, problem: TreeProblem | None) -> Advice | None:
    if problem is None:
        return None
    buttons = [AdviceButton(remedy.label, partial(_apply_remedy, session, remedy)) for remedy in problem.remedies]
    return Advice(problem.key, problem.text, (*buttons, AdviceButton(lazy("Dismiss"))))


def find_problem_advice(session: Session, model: Model) -> Advice | None:
    problem = session.jobs.get_result("problem", lazy("Checking the tree"), model, lambda _: find_tree_problem(model))
    return build_advice(session, problem)


def find_size_advice(session: Session, model: Model) -> Advice | None:
    """A bundled table's tree is there to be explored, whatever its size."""
    if model.pruning is None or is_shareable(session.view.table):
        return None
    return build_advice(session, find_size_problem(model.tree))

"""Select the advice that Grow, Prune and Evaluate display, and apply the answer."""

from explorer.engine.prune.methods import NO_PRUNING
from explorer.evaluate.evaluation import Evaluation
from explorer.explain.tree_problems import find_accuracy_problem
from explorer.render.advice import Advice
from explorer.state.named_tables import is_shareable
from explorer.ui.data.codes import find_codes_advice
from explorer.ui.data.identifiers import find_column_question
from explorer.ui.data.tree_problems import build_advice, find_problem_advice, find_size_advice
from explorer.ui.session import results
from explorer.ui.session.session import Session

_ADVICE_FINDERS = (find_codes_advice, find_problem_advice, find_size_advice)  # in order of priority


def find_advice(session: Session, method: str = NO_PRUNING) -> Advice | None:
    """Return the first unanswered advice on the tree that is pruned by `method`."""
    if not _is_advice_allowed(session):
        return None
    model = results.get_model(session, method)
    candidates = (find(session, model) for find in _ADVICE_FINDERS)
    return next((advice for advice in candidates if advice and advice.key not in session.view.answered), None)


def find_accuracy_advice(session: Session, result: Evaluation) -> Advice | None:
    """A bundled table gets advice only with a remedy, since the books' tables are all too small to test on."""
    if not _is_advice_allowed(session):
        return None
    grown, view = results.get_grow_result(session).grown, session.view
    problem = find_accuracy_problem(grown, view.settings, result.accuracy, result.baseline_accuracy)
    if not problem or problem.key in view.answered or (is_shareable(view.table) and not problem.remedies):
        return None
    return build_advice(session, problem)


def _is_advice_allowed(session: Session) -> bool:
    """A quiz has none, since advice may name an attribute that the tree tests. Nor does a lesson or a talk."""
    view = session.view
    return not (view.present or view.quiz or view.lesson or find_column_question(session))


def answer_advice(session: Session, advice: Advice | None, argument: str) -> None:
    """`argument` is `KEY:BUTTON_INDEX`. A click on any advice but `advice` is stale, and is ignored."""
    key, index = argument.rsplit(":", 1)
    if advice and advice.key == key:
        session.view.mark_answered(key)
        if on_click := advice.buttons[int(index)].on_click:
            on_click()

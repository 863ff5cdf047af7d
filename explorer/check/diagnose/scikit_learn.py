"""Recognising a tree that scikit-learn grew, on all one-hot columns or without each attribute's first."""

from dataclasses import replace

from explorer.check import costs
from explorer.check.diagnose.dummies import encode_drop_first
from explorer.check.diagnose.settings_search import SettingsSearch
from explorer.check.diagnose.solution import Solution
from explorer.engine.learn import learn_model
from explorer.engine.settings import PRESETS, Settings


def find_scikit_learn_solution(search: SettingsSearch) -> Solution | None:
    """A solution without limits comes first, since a limit fitted to the tree can imitate the dropped columns."""
    solution = search.find_cart_solution()
    if solution and not _has_limit(solution, search.settings):
        return solution
    drop_first_solution = _find_drop_first_solution(search)
    if drop_first_solution and not (solution and _has_limit(drop_first_solution, search.settings)):
        return drop_first_solution
    return solution


def _find_drop_first_solution(search: SettingsSearch) -> Solution | None:
    with search.budget.stop_when_exhausted():
        if (encoded := encode_drop_first(search.submitted, search.data, search.budget)) is None:
            return None
        tree, data = encoded
        search.budget.charge(costs.estimate_sorting(data))
        model = learn_model(data, PRESETS["cart"].replace(max_depth=0))  # only its data is used, so nothing is grown
        if solution := SettingsSearch(tree, model, search.max_min_cases, search.budget).find_cart_solution():
            changes = model.settings.replace(**solution.changes).diff_from(search.settings)
            return replace(solution, changes=changes, drops_first_dummy=True)
    return None


def _has_limit(solution: Solution, settings: Settings) -> bool:
    return bool(settings.replace(**solution.changes).diff_from(PRESETS["cart"]).keys() - {"criterion"})

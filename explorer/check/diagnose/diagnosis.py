"""Finding the cause of the differences between a submitted tree and the reference tree."""

import math
from dataclasses import replace

from explorer.check import costs
from explorer.check.budget import SearchBudget
from explorer.check.compare.differences import SubmittedNode, TreeComparison
from explorer.check.diagnose.bounds import NO_BOUNDS, compute_bounds
from explorer.check.diagnose.candidate_mistakes import find_candidate_mistakes
from explorer.check.diagnose.explanations import DifferenceExplanation, rank_explanations
from explorer.check.diagnose.scikit_learn import find_scikit_learn_solution
from explorer.check.diagnose.settings_search import MAX_COINCIDENTAL_TESTS, SettingsSearch
from explorer.check.diagnose.solution import Solution
from explorer.check.parse.parsed_tree import ParsedTree
from explorer.engine.learn import Model
from explorer.engine.progress import Progress
from explorer.language import Message, join_sentences, lazy

MAX_COMPARISON_COST, MAX_SETTINGS_COST, MAX_MISTAKES_COST = 5e7, 1.2e8, 6e7  # in the units of costs.py
_SCIKIT_LEARN = lazy("This is scikit-learn's tree. It grows CART, with binary tests only, and breaks ties at random.")
_LIKE_SCIKIT_LEARN = lazy(
    "This looks like scikit-learn's output, but CART does not give it. Was it fitted on other rows, such as a "
    "training split, or with imputed values, class weights or further limits?"
)
_SEARCH_INCOMPLETE = lazy("The search for explanations reached its operation limit, so it may have missed one.")
_SAMPLE_ROWS = lazy("With a sample of the rows, it can try more settings and mistakes.")


def compare_trees(submitted: ParsedTree, model: Model, progress: Progress) -> TreeComparison:
    return TreeComparison(submitted, model, SearchBudget(MAX_COMPARISON_COST, lazy("Comparing the trees"), progress))


def explain_differences(
    comparison: TreeComparison, is_export_text: bool, progress: Progress, is_thorough: bool
) -> tuple[list[DifferenceExplanation], list[Message]]:
    """Return the explanations of `comparison.differences`, best first, and warnings about the search.

    Without `is_thorough`, only the presets and changes of one setting are tried, and explanations that cannot rank
    first may be omitted.
    """
    submitted, model, first_difference = comparison.submitted, comparison.model, comparison.differences[0]
    warnings: list[Message] = []
    budgets = [SearchBudget(MAX_SETTINGS_COST, lazy("Trying other settings"), progress)]
    max_min_cases = _compute_max_min_cases(submitted, comparison.list_submitted_nodes())
    # The bounds count unweighted cases.
    bounds = NO_BOUNDS if model.settings.class_weight else compute_bounds(submitted, model.grow_result.data)
    search = SettingsSearch(submitted, model, max_min_cases, budgets[0], is_export_text, bounds)
    if is_export_text and (solution := find_scikit_learn_solution(search)):
        (explanation,) = rank_explanations([solution], [], first_difference, model)
        return [replace(explanation, text=join_sentences(_SCIKIT_LEARN, explanation.text))], warnings
    drop_first_solution = None if is_export_text else _find_drop_first_in_other_format(search)
    solutions = search.find_solutions(is_thorough and not drop_first_solution)
    if drop_first_solution and not any(solution.is_exact or not solution.change_count for solution in solutions):
        solutions = [drop_first_solution]
    # If some settings reproduce the tree exactly, a mistake is only an alternative explanation.
    has_exact_solution = any(solution.is_exact for solution in solutions)
    mistakes = []
    if all(solution.change_count for solution in solutions) and (is_thorough or not has_exact_solution):
        max_cost = MAX_MISTAKES_COST / 3 if has_exact_solution else MAX_MISTAKES_COST
        budgets.append(SearchBudget(max_cost, lazy("Trying known mistakes"), progress))
        # A partial match never ranks first, and is no evidence where the textbook learner lacks our settings.
        is_comparable = not (model.settings.subsets or submitted.has_groups or model.settings.class_weight)
        node_index = first_difference.submitted_node if is_thorough and is_comparable else None
        mistake_bounds = NO_BOUNDS if is_thorough else bounds  # they would also rule out partial matches
        mistakes = find_candidate_mistakes(
            submitted, search.data, model.settings, node_index, budgets[1], is_export_text, mistake_bounds
        )
    if is_export_text:
        if not solutions:
            warnings.append(_LIKE_SCIKIT_LEARN)
        # One choice in common with a faulty program says nothing about a tree grown by other rules.
        mistakes = [candidate for candidate in mistakes if candidate.is_full_match]
    is_explained = has_exact_solution or any(not solution.change_count for solution in solutions)
    if any(budget.is_incomplete for budget in budgets) and not is_explained:
        # On a small table a candidate's cost is mostly call overhead, which sampling does not reduce.
        is_large = costs.estimate_level(search.data) > costs.CALL_COST / 3
        warnings.append(join_sentences(_SEARCH_INCOMPLETE, _SAMPLE_ROWS if is_large else None))
    first_error = next((difference for difference in comparison.differences if not difference.is_tie), first_difference)
    return rank_explanations(solutions, mistakes, first_error, model), warnings


def _find_drop_first_in_other_format(search: SettingsSearch) -> Solution | None:
    """Handle scikit-learn's other formats, such as Graphviz. Other programs use them too, so skip small trees."""
    tests = [node for node in search.submitted.nodes if node.attribute is not None]
    catch_all_flags = {node.value_map.has_catch_all for node in tests if node.value_map}
    if len(tests) <= MAX_COINCIDENTAL_TESTS or catch_all_flags != {True}:
        return None
    solution = find_scikit_learn_solution(search)
    return solution if solution and solution.drops_first_dummy else None


def _compute_max_min_cases(submitted: ParsedTree, submitted_nodes: list[SubmittedNode]) -> int:
    """Return the largest `min_cases` that two branches of every submitted test reach."""
    second_weights = [
        sorted(submitted_nodes[child].case_counts.sum() for child in node.children.values())[-2]
        for node in submitted.nodes
        if len(node.children) > 1
    ]
    return math.floor(min(second_weights, default=submitted_nodes[0].case_counts.sum()) + 1e-6)

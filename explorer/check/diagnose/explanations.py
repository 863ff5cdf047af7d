"""Turning the solutions and candidate mistakes into ranked explanations."""

from dataclasses import dataclass, field, replace
from typing import Any, Literal

from explorer.check import deferred
from explorer.check.compare.differences import Difference
from explorer.check.compare.verdicts import describe_attribute_scores, describe_weighting
from explorer.check.diagnose.candidate_mistakes import CandidateMistake
from explorer.check.diagnose.mistakes import Mistake
from explorer.check.diagnose.solution import Solution
from explorer.engine.force import ForcedChoice
from explorer.engine.learn import Model
from explorer.engine.settings import OPTIONS, PRESET_TITLES, PRESETS, PRUNING_TITLES, Settings
from explorer.explain.ranking_metric import get_impurity_name
from explorer.explain.settings_text import format_validation_share
from explorer.language import (
    DeferredMessage,
    Message,
    NumericText,
    Sentence,
    Text,
    format_list,
    join_clauses,
    join_sentences,
    lazy,
    lazyn,
)

_MAX_MISTAKES, _MAX_CLASSES = 3, 6

_TEXTBOOK_MATCH = lazy(
    "Yours follows the textbook's formulas, with no guards and no pruning. Where no test gains anything, "
    "books differ on whether to stop, and on whether an attribute with one value there may be tested."
)
_FULL_MATCH = lazy("Your tree is what comes from a program with this mistake: {mistake}.")
_FULL_MATCH_WITH_CRITERION = lazy(
    "Your tree is what comes from a program with {criterion} and this mistake: {mistake}."
)
_PARTIAL_MATCH = lazy(
    "Your choice at the first difference, though not your whole tree, would come from a program "
    "with this mistake: {mistake}."
)
_PARTIAL_MATCH_WITH_CRITERION = lazy(
    "Your choice at the first difference, though not your whole tree, would come from a program "
    "with {criterion} and this mistake: {mistake}."
)


@dataclass(frozen=True)
class DifferenceExplanation:
    """One possible cause of the differences.

    For a tie or a convention, `learn_model(data, settings.replace(**changes), validation, forced)` is the submitted
    tree. A convention that the engine has no setting for has neither `changes` nor `forced`. `forced` replaces any
    earlier forced choices. A tie between a leaf's classes cannot be forced. For a mistake or an unexplained
    tree, `forced` gives the reference tree the submitted groups of values, if any, at the first difference.
    """

    kind: Literal["tie", "convention", "mistake", "unexplained", "coincidence"]
    text: Message
    changes: dict[str, Any] = field(default_factory=dict)
    forced: tuple[ForcedChoice, ...] = ()


def rank_explanations(
    solutions: list[Solution], candidate_mistakes: list[CandidateMistake], difference: Difference, model: Model
) -> list[DifferenceExplanation]:
    """Return the explanations, likeliest first. A required mistake outranks settings that need tie-breaks."""
    credible = [solution for solution in solutions if not solution.is_coincidental]
    exact = [solution for solution in credible if not solution.change_count or solution.is_exact]
    mistakes = [candidate for candidate in candidate_mistakes if candidate.mistake][:_MAX_MISTAKES]
    full_matches = [mistake for mistake in mistakes if mistake.is_full_match]
    explanations = [_explain_solution(solution, model) for solution in exact]
    explanations += [_explain_candidate(mistake, model) for mistake in full_matches if mistake.is_required]
    explanations += [_explain_solution(solution, model) for solution in credible if solution not in exact]
    if not explanations and any(candidate.mistake is None for candidate in candidate_mistakes):
        explanations.append(DifferenceExplanation("convention", _TEXTBOOK_MATCH))
    explanations += [_explain_candidate(mistake, model) for mistake in full_matches if not mistake.is_required]
    if not explanations:
        explanations = [explain_unknown_cause(difference)]
        explanations += [_explain_candidate(mistake, model) for mistake in mistakes]
    if (grouping := difference.grouping) and explanations[0].kind in ("mistake", "unexplained"):
        other_choices = (choice for choice in model.grow_result.forced if choice.path != grouping.path)
        explanations[0] = replace(explanations[0], forced=(*other_choices, grouping))
    return explanations + [_explain_solution(solution, model) for solution in solutions if solution.is_coincidental][:1]


def _format_setting_value(name: str, value: Any) -> Text:
    if isinstance(value, range):
        return lazy("any value from {low} to {high}", low=value[0], high=value[-1])
    if name == "validation_share":
        return DeferredMessage(lambda: format_validation_share(value))
    return OPTIONS[name].choices.get(str(value)) or NumericText(f"{value:g}")


def describe_setting_change(name: str, value: object, settings: Settings) -> Message:
    setting, old = OPTIONS[name].label, getattr(settings, name)
    if value is True:
        return lazy('"{setting}" on', setting=setting)
    if value is False or (value is None and name == "class_weight"):
        return lazy('"{setting}" off', setting=setting)
    if value is None:
        return lazy('"{setting}" left blank', setting=setting)
    new = _format_setting_value(name, value)
    if old is None or (name == "min_split" and not old):
        return lazy('"{setting}" set to {new}', setting=setting, new=new)
    old = _format_setting_value(name, old)
    return lazy('"{setting}" set to {new} instead of {old}', setting=setting, new=new, old=old)


def _describe_setting_changes(solution: Solution, settings: Settings) -> list[Message]:
    sizes = solution.min_split_range or ()
    ranges = {"min_split": sizes} if len(sizes) > 1 else {}
    changes = [describe_setting_change(name, value, settings) for name, value in (solution.changes | ranges).items()]
    if len(solution.methods) > 1:
        methods = format_list((PRUNING_TITLES[key] for key in solution.methods), len(solution.methods), use_or=True)
        changes[list(solution.changes).index("prune")] = lazy("pruning by {methods}", methods=methods)
    if not changes or not solution.preset:
        return changes
    preset, preset_settings = PRESET_TITLES[solution.preset], PRESETS[solution.preset]
    deviations = settings.replace(**solution.changes).diff_from(preset_settings) | ranges
    extra_changes = [describe_setting_change(name, value, preset_settings) for name, value in deviations.items()]
    if len(changes) > 1:
        return [lazy("the preset {preset}", preset=preset), *extra_changes]
    return changes if extra_changes else [lazy("the preset {preset} ({change})", preset=preset, change=changes[0])]


def _describe_required_changes(labels: list[Message], solution: Solution, model: Model) -> Message:
    """List `labels`, and then the tie-breaks of `solution`."""
    changes = list(labels)
    if solution.forced:
        message = lazyn(
            "{count} tie between tests broken your way (for {names})",
            "{count} ties between tests broken your way (for {names})",
            len(solution.forced),
        )
        names = dict.fromkeys(str(choice.attribute) for choice in solution.forced)
        changes.append(message.fill(names=format_list(names)))
    if solution.has_class_ties:
        changes.append(lazy("your class at each leaf where the classes weigh the same"))
    if model.grow_result.forced:
        message = lazyn(
            "Without its forced choices, ours becomes your tree with this change: {changes}.",
            "Without its forced choices, ours becomes your tree with these changes: {changes}.",
            len(changes),
        )
    else:
        message = lazyn(
            "Ours becomes your tree with this change: {changes}.",
            "Ours becomes your tree with these changes: {changes}.",
            len(changes),
        )
    return message.fill(changes=join_clauses(changes))


def _explain_without_settings(solution: Solution, model: Model) -> DifferenceExplanation:
    """The result has no `changes`, since applying them would not give the submitted tree."""
    labels = _describe_setting_changes(solution, model.settings)
    labels.append(lazy("no test on an attribute's first value, as after get_dummies(drop_first=True)"))
    text = _describe_required_changes(labels, solution, model)
    return DifferenceExplanation("convention", join_sentences(text, lazy("Our settings cannot reproduce this.")))


def _explain_solution(solution: Solution, model: Model) -> DifferenceExplanation:
    if not solution.is_applicable:
        return _explain_without_settings(solution, model)
    if not solution.changes and not solution.needs_tie_breaks:
        text: Message = lazy("Yours is the algorithm's own tree. Ours differs only by its forced choices.")
        return DifferenceExplanation("convention", text)
    text = _describe_required_changes(_describe_setting_changes(solution, model.settings), solution, model)
    if not solution.changes:
        return DifferenceExplanation("tie", join_sentences(lazy("Both trees are right."), text), {}, solution.forced)
    if solution.is_coincidental:
        text = join_sentences(text, lazy("Odd settings can match so small a tree by chance."))
        return DifferenceExplanation("coincidence", text, solution.changes, solution.forced)
    return DifferenceExplanation("convention", text, solution.changes, solution.forced)


def explain_mistake(message: Sentence, mistake: Mistake) -> DifferenceExplanation:
    """Fill the placeholder {mistake} of `message`, and append the remedy."""
    return DifferenceExplanation("mistake", join_sentences(message.fill(mistake=mistake.label), mistake.remedy))


def _explain_candidate(candidate: CandidateMistake, model: Model) -> DifferenceExplanation:
    assert candidate.mistake
    message = _FULL_MATCH if candidate.is_full_match else _PARTIAL_MATCH
    if (criterion := candidate.settings.criterion) != model.settings.criterion:
        message = _FULL_MATCH_WITH_CRITERION if candidate.is_full_match else _PARTIAL_MATCH_WITH_CRITERION
        message = message.fill(criterion=describe_setting_change("criterion", criterion, model.settings))
    return explain_mistake(message, candidate.mistake)


def describe_node_impurity(difference: Difference) -> Message:
    statistics = difference.statistics
    classes = [
        lazy("{weight} {label}", weight=deferred.defer_weight(weight), label=name)
        for name, weight in zip(statistics.data.classes, statistics.class_weights, strict=True)
        if weight
    ]
    if difference.path:
        advice = lazy(
            "Compare your numbers at {path}, where the cases are {classes}: the {impurity} is {value}.",
            path=deferred.defer_path(difference.path),
        )
    else:
        advice = lazy("Compare your numbers at the root, where the cases are {classes}: the {impurity} is {value}.")
    name, value = get_impurity_name(statistics.settings), deferred.defer_score(statistics.impurity)
    advice = advice.fill(classes=format_list(classes, _MAX_CLASSES), impurity=name, value=value)
    return join_sentences(advice, describe_weighting(statistics))


def explain_unknown_cause(difference: Difference) -> DifferenceExplanation:
    no_match = lazy("No tie, convention or known mistake that was tried gives your tree.")
    if not difference.attributes:  # two leaves, with no scores to compare
        location = lazy("Look at the leaf for {path}.", path=deferred.defer_path(difference.path))
        return DifferenceExplanation("unexplained", join_sentences(no_match, location, difference.verdict))
    score_texts = (describe_attribute_scores(difference.statistics, attribute) for attribute in difference.attributes)
    text = join_sentences(no_match, describe_node_impurity(difference), *score_texts)
    return DifferenceExplanation("unexplained", text)

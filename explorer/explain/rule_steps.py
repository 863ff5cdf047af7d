"""The steps of the Rules page, in the order of the rule generator's stages."""

from bisect import bisect_left
from collections.abc import Iterator
from enum import IntEnum, auto
from typing import NamedTuple

from explorer.engine.rules.learn import RuleModel
from explorer.engine.rules.simplify import Outcome


class StepKind(IntEnum):
    PATH = auto()  # one round of simplifying a path
    SELECTION = auto()
    RANK = auto()
    DEFAULT = auto()
    DROP = auto()
    RESULT = auto()


class RuleStep(NamedTuple):
    """Steps sort in the order in which they are displayed."""

    kind: StepKind
    item_index: int = 0  # into the model's simplifications, selections, ranks or dropped rules, by `kind`
    round_index: int = 0


def _iterate_steps(model: RuleModel, skip_unchanged: bool) -> Iterator[RuleStep]:
    for index, simplification in enumerate(model.simplifications):
        has_verdict = not skip_unchanged or simplification.outcome is not Outcome.KEPT
        for round_index in range(simplification.deleted_count + has_verdict):
            yield RuleStep(StepKind.PATH, index, round_index)
    for index, selection in enumerate(model.selections):
        if not skip_unchanged or selection.selected_indices != selection.candidate_indices:
            yield RuleStep(StepKind.SELECTION, index)
    yield from (RuleStep(StepKind.RANK, index) for index in range(len(model.ordering.ranks)))
    yield RuleStep(StepKind.DEFAULT)
    yield from (RuleStep(StepKind.DROP, index) for index in range(len(model.ordering.dropped)))
    yield RuleStep(StepKind.RESULT)


def _has_question(model: RuleModel, step: RuleStep) -> bool:
    if step.kind is StepKind.PATH:
        simplification = model.simplifications[step.item_index]
        has_conditions = step.round_index < len(simplification.path.conditions)
        return has_conditions and simplification.outcome is not Outcome.SMALL_LEAF
    if step.kind is StepKind.RANK:
        return len(model.ordering.ranks[step.item_index].coverages) > 1
    return step.kind is StepKind.DEFAULT


class RuleSteps(tuple[RuleStep, ...]):
    """Step numbers count from 1."""

    question_numbers: frozenset[int] = frozenset()  # of the steps at which a quiz asks a question

    @classmethod
    def from_model(cls, model: RuleModel, skip_unchanged: bool) -> RuleSteps:
        """With `skip_unchanged`, omit each step that only keeps a rule, or all of a class's rules."""
        steps = cls(_iterate_steps(model, skip_unchanged))
        steps.question_numbers = frozenset(number for number, step in enumerate(steps, 1) if _has_question(model, step))
        return steps

    def find_number(self, step: RuleStep) -> int:
        """Return the number of `step` or, if it is omitted, of the next step."""
        return bisect_left(self, step) + 1

    def find_first_number(self, kind: StepKind, item_index: int) -> int | None:
        """Return the number of the item's first step, or None if it has none."""
        number = self.find_number(step := RuleStep(kind, item_index))
        return number if self[number - 1 : number] == (step,) else None


def find_source_path(model: RuleModel, candidate_index: int) -> int:
    """Return the index of the first path that was simplified to the candidate."""
    return next(index for index, path in enumerate(model.simplifications) if path.candidate_index == candidate_index)


def list_ordered_candidates(model: RuleModel, step: RuleStep) -> list[int]:
    """Return the candidate indices of the rule list at a `step` of stage 3, including a rule that it drops."""
    ordering = model.ordering
    ranks = ordering.ranks[: step.item_index + 1] if step.kind is StepKind.RANK else ordering.ranks
    dropped_rules = ordering.dropped[: step.item_index] if step.kind is StepKind.DROP else ()
    dropped_indices = {rule.candidate_index for rule in dropped_rules}
    return [index for rank in ranks for index in rank.candidate_indices if index not in dropped_indices]

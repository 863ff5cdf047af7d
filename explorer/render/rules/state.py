"""The state of the Rules page for a view: the overview, or one step."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from explorer.engine.learn import Model
from explorer.engine.rules.learn import RuleModel
from explorer.engine.rules.simplify import Round
from explorer.engine.tree import Tree
from explorer.evaluate.evaluation import Evaluation
from explorer.explain.rule_narration import Question, build_class_question, build_round_question
from explorer.explain.rule_steps import RuleStep, RuleSteps, StepKind
from explorer.language import Text
from explorer.render.cache import cache_per_object
from explorer.render.html.quiz import NO_ANSWERS, Answers
from explorer.render.tree import scenes
from explorer.state.view import View

_get_steps = cache_per_object(RuleSteps.from_model)


@dataclass(frozen=True, eq=False)
class RulesContent:
    """What the page displays, whatever the view."""

    model: Model  # pruned, for the comparison at the last step
    rule_model: RuleModel | None  # None if it was refused or cancelled, which leaves only the paths
    evaluations: tuple[Evaluation, ...] = ()  # from `evaluate_rules_and_trees`, if it has run
    evaluation_error: Text | None = None


class RulesState:
    def __init__(self, content: RulesContent, view: View, answers: Answers = NO_ANSWERS) -> None:
        self.content, self.view, self.answers = content, view, answers
        self.tree: Tree = content.model.grow_result.collapsed
        rule_model = content.rule_model
        self.steps = _get_steps(rule_model, view.skip_unchanged) if rule_model else RuleSteps()
        # 0 is the overview, which a quiz hides.
        self.step_number = min(max(view.rule_step, int(view.quiz)), len(self.steps))
        self.step: RuleStep | None = self.steps[self.step_number - 1] if self.step_number else None
        self.is_simplified = bool(rule_model and (view.simplified or self.step))
        self.has_question = view.quiz and self.step_number in self.steps.question_numbers
        self.is_quiz_pending = self.has_question and not answers

    @property
    def rule_model(self) -> RuleModel:
        assert self.content.rule_model, "Without a rule model there are no steps, and `is_simplified` is False."
        return self.content.rule_model

    @cached_property
    def path_leaves(self) -> NDArray[np.int32]:
        """The leaf of each path. Unlike `RuleModel.paths`, it is available for a tree of any size."""
        return self.tree.leaves[~self.tree.is_empty[self.tree.leaves]]

    @cached_property
    def current_round(self) -> Round:
        assert self.step and self.step.kind is StepKind.PATH
        return self.rule_model.compute_rounds(self.step.item_index)[self.step.round_index]

    @cached_property
    def question(self) -> Question | None:
        if not (self.step and self.has_question):
            return None
        if self.step.kind is StepKind.PATH:
            return build_round_question(self.current_round)
        return build_class_question(self.rule_model, self.step)

    @property
    def is_focused(self) -> bool:
        return scenes.is_too_large(self.tree, follow=bool(self.step)) if self.view.focus is None else self.view.focus

    @property
    def centre(self) -> int:
        """The node at the centre of a focused overview."""
        return int(self.tree.order[self.view.node - 1]) if 0 < self.view.node <= len(self.tree) else 0

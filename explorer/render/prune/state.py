"""The state of the Prune page for a view: the result, or one decision."""

from dataclasses import replace

from explorer.engine.learn import Model, run_prune_stage
from explorer.engine.settings import get_default_method
from explorer.engine.tree import Tree
from explorer.explain.prune_narration import PruneSteps, build_tree_after_decisions
from explorer.render.advice import Advice
from explorer.render.html.quiz import NO_ANSWERS, Answers
from explorer.render.tree import scenes
from explorer.state.view import View


class PruneState:
    def __init__(self, model: Model, view: View, answers: Answers = NO_ANSWERS, advice: Advice | None = None) -> None:
        """`view` says whether pruning is enabled. While it is not, the page still previews a method's decisions."""
        if model.pruning is None:
            model = run_prune_stage(model.grow_result, model.settings.replace(prune=get_default_method(view.preset)))
        assert model.pruning
        self.model, self.view, self.pruning, self.advice = model, view, model.pruning, advice
        self.is_on = view.settings.method is not None
        self.steps = PruneSteps(self.pruning)
        # 0 is the result, which a quiz hides.
        self.step_number = min(max(view.decision, int(view.quiz)), len(self.steps))
        self.step = self.steps[self.step_number - 1] if self.step_number else None
        self.is_quiz_pending = bool(view.quiz and self.step and not self.step.is_move and not answers)

    @property
    def result_tree(self) -> Tree:
        """The tree whose layout is used to draw the result."""
        return self.pruning.after if self.is_on and not self.view.show_pruned else self.pruning.before

    @property
    def centre(self) -> int:
        """The node at the centre of a focused view of the result."""
        order = self.pruning.before.order
        return int(order[self.view.node - 1]) if 0 < self.view.node <= len(order) else 0

    @property
    def displayed_model(self) -> Model:
        """The model with the tree that is on screen, excluding pruned nodes."""
        pruning = self.pruning
        if not self.step:
            return self.model if self.is_on else Model.from_grow_result(self.model.grow_result, self.model.settings)
        count = self.step.count_applied_decisions(pruning, self.is_quiz_pending)
        return replace(self.model, pruning=replace(pruning, after=build_tree_after_decisions(pruning, count)))

    def is_focused(self, tree: Tree) -> bool:
        return scenes.is_too_large(tree, follow=bool(self.step)) if self.view.focus is None else self.view.focus

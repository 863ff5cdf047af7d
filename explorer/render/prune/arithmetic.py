"""The formulas for a pruning decision."""

from explorer.explain import prune_arithmetic
from explorer.language import tr
from explorer.render.html.escape import Html
from explorer.render.html.formulas import render_formulas
from explorer.render.html.markup import build_tag, join_html
from explorer.render.prune.state import PruneState


def render_arithmetic_screen(state: PruneState) -> Html:
    if not state.step or state.is_quiz_pending or state.view.present:
        return join_html()
    tree = state.pruning.replay_decisions(state.step.decision_index)
    decision = state.pruning.decisions[state.step.decision_index]
    lines = prune_arithmetic.build_pruning_formulas(state.pruning, decision, tree, state.model.settings.confidence)
    return join_html(build_tag("p", build_tag("b", tr("Arithmetic"))), render_formulas(lines))

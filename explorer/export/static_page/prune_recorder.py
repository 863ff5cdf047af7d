"""Recorder of every Prune screen that a static page can show."""

from dataclasses import replace

from explorer.engine.learn import Model, run_prune_stage
from explorer.engine.prune.methods import NO_PRUNING
from explorer.engine.prune.result import PruningAction
from explorer.explain.prune_narration import grade_pruning_answer
from explorer.explain.tree_summary import TreeMetrics, compute_tree_metrics
from explorer.export.static_page.extent import MAX_DECISIONS, sort_indices_top_down
from explorer.export.static_page.recording import (
    Recording,
    RecordingContext,
    build_answer_moves,
    find_next_answers,
    find_picks,
    format_answers,
    render_slot,
)
from explorer.language import tr
from explorer.render.html.quiz import NO_ANSWERS, Answers
from explorer.render.prune import actions
from explorer.render.prune.arithmetic import render_arithmetic_screen
from explorer.render.prune.screen import (
    list_available_methods,
    render_decision_cards,
    render_decision_narration,
    render_overview,
    render_summary_card,
)
from explorer.render.prune.state import PruneState
from explorer.state.view import View

_MAX_COMPARED_CELLS = 100_000  # on a larger table, running the other pruning methods is too slow
_MAX_FOCUS_NODES = 20


def _compute_method_metrics(model: Model, view: View) -> dict[str, TreeMetrics]:
    grow_result = model.grow_result
    is_small = grow_result.data.x.size <= _MAX_COMPARED_CELLS
    method_keys = list_available_methods(grow_result) if is_small else [NO_PRUNING]
    models = {
        key: run_prune_stage(grow_result, model.settings.switch_method(key, view.method))
        for key in method_keys
        if key != view.method
    }
    return {
        key: compute_tree_metrics(candidate.tree, candidate.settings, grow_result.validation)
        for key, candidate in (models | {view.method: model}).items()
    }


def record_pruning(context: RecordingContext) -> Recording:
    model, view = context.model, context.view
    initial_state, metrics = PruneState(model, view), _compute_method_metrics(model, view)
    tree, steps, decisions = initial_state.pruning.before, initial_state.steps, initial_state.pruning.decisions
    nodes = [int(decisions.nodes[steps[index].decision_index]) for index in range(len(steps))]
    step_numbers = sorted(index + 1 for index in sort_indices_top_down(tree, nodes)[:MAX_DECISIONS])
    overview = {"step": 0, "quiz": None}
    recording = Recording(
        context.fragment_indices,
        steps=[0, *step_numbers],
        counters=[actions.build_step_counter(replace(view, quiz=is_quiz), len(steps)) for is_quiz in (False, True)],
        questions=[number for number in step_numbers if not steps[number - 1].is_move],
        defaults={"focus": None, "node": None, "pruned": initial_state.is_on, "compare": False},
        optional_keys=("focus", "node"),
        page_reset={"focus": None, "node": None},
        switches={"pruned": (tr("Prune"), overview | {"pruned": False}, overview | {"pruned": True})},
    )
    for number in step_numbers:
        changes = {"step": number, "pruned": PruneState(model, actions.select_step(view, number)).is_on, "node": None}
        recording.redirects |= {(number, False): changes, (number, True): changes}
    # A quiz hides the overview.
    recording.redirects[0, True] = recording.redirects[step_numbers[0], True] if step_numbers else overview

    # By step and whether its question is pending. Neither an answer nor an explicit default focus changes these.
    cards: dict[tuple[int, bool, bool], str] = {}  # also by focus
    formulas: dict[tuple[int, bool], str] = {}

    def render_screen(prune_state: PruneState, answers: Answers) -> tuple[str, str]:
        """Return the screen and its formulas."""
        step, key = prune_state.step, (prune_state.step_number, prune_state.is_quiz_pending)
        if key not in formulas:
            formulas[key] = render_arithmetic_screen(prune_state)
        if not step:
            return render_overview(prune_state, metrics, render_slot("summary")), formulas[key]
        if (cards_key := (*key, prune_state.is_focused(tree))) not in cards:
            cards[cards_key] = render_decision_cards(prune_state, step)
        return render_decision_narration(prune_state, step, answers) + cards[cards_key], formulas[key]

    def add_screen(screen_view: View, answers: Answers = NO_ANSWERS, is_correct: bool | None = None) -> str:
        prune_state = PruneState(model, screen_view, answers)
        markup, arithmetic = render_screen(prune_state, recording.add_score_slot(screen_view.decision, answers))
        state = {
            "step": screen_view.decision,
            "pruned": prune_state.is_on,
            "quiz": screen_view.quiz or None,
            "answers": format_answers(answers),
            "focus": screen_view.focus,
            "node": screen_view.node if screen_view.node > 1 else None,
        }
        moves = {pick: _compute_move(prune_state, pick) for pick in find_picks(markup)}
        recording.add_part("screen", state, markup, {**moves, **build_answer_moves(answers, markup)}, is_correct)
        recording.add_part("arithmetic", state, arithmetic)
        return markup

    def add_with_focus(screen_view: View) -> bool:
        has_focus_button = "focus:0" in find_picks(add_screen(screen_view))
        for focus in (False, True) * has_focus_button:
            add_screen(replace(screen_view, focus=focus))
        return has_focus_button

    for is_on in (False, True):
        result_view = actions.toggle_pruning(view, is_on)
        for is_expanded in (False, True):
            card = render_summary_card(PruneState(model, replace(result_view, compare_methods=is_expanded)), metrics)
            toggle_move = {f"compare:{int(not is_expanded)}": {"compare": not is_expanded}}
            recording.add_part("summary", {"pruned": is_on, "compare": is_expanded}, card, toggle_move)
        if add_with_focus(result_view):
            inner_nodes = tree.inner_nodes.tolist()
            for index in sort_indices_top_down(tree, inner_nodes)[1:_MAX_FOCUS_NODES]:
                add_screen(replace(result_view, node=int(tree.position[inner_nodes[index]]) + 1))
    for number in step_numbers:
        add_with_focus(screen_view := actions.select_step(view, number))
        decision, quiz_view = decisions[steps[number - 1].decision_index], replace(screen_view, quiz=True)
        for answers in find_next_answers({}, add_screen(quiz_view)).values():
            action = PruningAction(int(answers["action"])) if "action" in answers else None
            is_correct = action is not None and grade_pruning_answer(initial_state.pruning.method, decision, action)[0]
            add_screen(quiz_view, answers, is_correct)
    return recording


def _compute_move(prune_state: PruneState, pick: str) -> dict[str, object]:
    action, _, value = pick.partition(":")
    if action == "focus":
        return {"focus": value == "1"}
    changes = actions.compute_node_click_changes(prune_state, int(value)) if action == "node" else {}
    if "decision" in changes:
        return {"step": changes["decision"]}
    return {"node": changes["node"] if changes["node"] > 1 else None, "focus": None} if changes else {}

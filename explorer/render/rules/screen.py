"""The Rules screen: the paths or the rule set beside the tree, or one step."""

from collections.abc import Sequence
from itertools import pairwise

from explorer.explain import rule_narration, tree_summary
from explorer.explain.class_rates import describe_weighted_figures
from explorer.explain.rule_steps import RuleStep, StepKind, list_ordered_candidates
from explorer.language import Text, join_sentences, lazy, tr
from explorer.render.html.escape import Html
from explorer.render.html.markup import (
    Content,
    build_tag,
    join_html,
    render_button,
    render_class_legend,
    render_notes,
    toggle_class,
)
from explorer.render.html.quiz import render_choices, render_grade, render_quiz_score
from explorer.render.rules import lists, panels
from explorer.render.rules.state import RulesState
from explorer.render.stage import render_card, render_chip, render_narration, render_stage, render_tree_card
from explorer.render.tree import scenes
from explorer.render.tree.boxes import add_node_numbers

type Screen = tuple[Text, Html, Html]  # the sentence, and the left and right cards

# By the kind of the stage's first step.
_STAGE_TITLES = {
    StepKind.PATH: lazy("Shorten"),
    StepKind.SELECTION: lazy("Select"),
    StepKind.RANK: lazy("Sort"),
    StepKind.RESULT: lazy("Result"),
}


def _render_tree(state: RulesState, highlighted_leaves: Sequence[int] = ()) -> Html:
    tree, focus = state.tree, state.is_focused
    if highlighted_leaves:
        boxes = scenes.build_paths_scene(tree, highlighted_leaves, focus)
    else:
        boxes = scenes.build_overview_scene(tree, tree, state.centre, focus)
    if state.view.node_numbers:
        add_node_numbers(boxes, tree)
    focus_toggle = focus if focus or scenes.is_too_large(tree) else None
    legend = render_class_legend(tree.data.classes, tree.class_weights[0])
    follow, name = bool(highlighted_leaves) and not focus, "paths" if highlighted_leaves else "unpruned"
    title = tr("The unpruned tree")
    return render_tree_card(title, boxes, tree.data.classes, focus_toggle, legend, follow, name, tree=tree)


def _render_panel(state: RulesState, title: Text, body: Html) -> Html:
    """A pending quiz question puts its options first."""
    if not (state.question and state.is_quiz_pending):
        return render_card(title, body)
    buttons = (render_button(text, f"answer:option:{value}") for value, text in state.question.options.items())
    return render_card(title, render_choices(buttons), body, css=".quiz-question")


def _build_overview(state: RulesState) -> Screen:
    if state.is_simplified:
        card = render_card(tr("The rule set"), lists.render_rule_set(state))
        return rule_narration.describe_rule_set(state.rule_model), _render_tree(state), card
    hint = tr("C4.5 simplifies these, not the pruned tree's, to make its rule set.")
    has_empty_leaves = len(state.path_leaves) < len(state.tree.leaves)
    note = render_notes(tr("Leaves with no cases are left out.") if has_empty_leaves else None)
    card = render_card(tr("Its paths as rules"), lists.render_path_list(state), note)
    return join_sentences(rule_narration.describe_paths(len(state.path_leaves)), hint), _render_tree(state), card


def _build_path_screen(state: RulesState, step: RuleStep) -> Screen:
    model, current_round = state.rule_model, state.current_round
    simplification = model.simplifications[step.item_index]
    if current_round.deleted_index is None:
        text = rule_narration.describe_outcome(model, simplification)
    else:
        text = rule_narration.describe_deletion(current_round, current_round.deleted_index)
    title = tr("Path {number} of {count}", number=step.item_index + 1, count=len(model.paths))
    panel = _render_panel(state, title, panels.render_round_panel(state, simplification))
    return text, _render_tree(state, [simplification.path.leaf]), panel


def _build_selection_screen(state: RulesState, step: RuleStep) -> Screen:
    model = state.rule_model
    selection = model.selections[step.item_index]
    selected_indices = set(selection.selected_indices)
    leaves = [source.path.leaf for source in model.simplifications if source.candidate_index in selected_indices]
    title = tr("The rules for {label}", label=state.tree.data.classes[selection.label])
    panel = render_card(title, panels.render_selection_panel(state, selection))
    return rule_narration.describe_selection(model, selection), _render_tree(state, leaves), panel


def _build_ordering_screen(state: RulesState, step: RuleStep) -> Screen:
    model, marked_css = state.rule_model, ".picked-row"
    indices = list_ordered_candidates(model, step)
    text: Text
    if step.kind is StepKind.RANK:
        rank = model.ordering.ranks[step.item_index]
        marked = range(len(indices) - len(rank.candidate_indices), len(indices))
        text, title, body = (
            rule_narration.describe_rank(model, rank),
            tr("The next class"),
            panels.render_rank_panel(state, rank),
        )
    elif step.kind is StepKind.DEFAULT:
        marked, marked_css = range(len(indices), len(indices) + 1), ".selected"
        text, title, body = (
            rule_narration.describe_default(model),
            tr("The default class"),
            panels.render_default_panel(state),
        )
    else:
        dropped = model.ordering.dropped[step.item_index]
        index = indices.index(dropped.candidate_index)
        marked, marked_css = range(index, index + 1), ".selected.discarded"
        text = rule_narration.describe_dropped_rule(dropped, index + 1)
        title, body = tr("A rule that adds errors"), panels.render_drop_panel(state, dropped)
    if state.is_quiz_pending:
        indices = indices[: marked.start]
    has_default = step.kind is not StepKind.RANK and not state.is_quiz_pending
    rule_list = lists.render_ordered_rules(state, indices, marked, marked_css, has_default)
    return text, render_card(tr("The rules so far"), rule_list), _render_panel(state, title, body)


def _build_screen(state: RulesState) -> Screen:
    if not (step := state.step):
        return _build_overview(state)
    match step.kind:
        case StepKind.PATH:
            return _build_path_screen(state, step)
        case StepKind.SELECTION:
            return _build_selection_screen(state, step)
        case StepKind.RESULT:
            rule_list = render_card(tr("The rule set"), lists.render_rule_set(state))
            comparison = render_card(tr("Rules against tree"), panels.render_comparison_panel(state))
            return rule_narration.describe_rule_set(state.rule_model), rule_list, comparison
        case _:
            return _build_ordering_screen(state, step)


def _render_stage_buttons(state: RulesState) -> Content:
    """A button for the first step of each stage. That of a stage without steps is disabled."""
    if not state.steps:
        return None
    starts = [state.steps.find_number(RuleStep(kind)) for kind in _STAGE_TITLES]
    stages = zip(_STAGE_TITLES.values(), pairwise([*starts, len(state.steps) + 1]), strict=True)
    buttons = (
        render_button(
            (build_tag("kbd", str(key)), title), f"step:{start}", toggle_class(start <= state.step_number < stop, "on"),
            data_key=str(key), disabled="" if start == stop else None,
        )
        for key, (title, (start, stop)) in enumerate(stages, 1)
    )  # fmt: skip
    return build_tag("nav.tools.rule-stages", buttons, aria_label=tr("Steps"))


def render_rules_screen(state: RulesState) -> Html:
    text, *cards = _build_screen(state)
    grade = None
    if state.question and state.is_quiz_pending:
        text = state.question.prompt
    elif state.question and "option" in state.answers:
        grade = render_grade(*state.question.grade_answer(int(state.answers["option"])))
    notes = [tree_summary.describe_training_rows(state.content.model.grow_result)]
    if state.step and state.step.kind is not StepKind.RESULT:
        notes.append(describe_weighted_figures(state.tree))
    context = _render_stage_buttons(state), map(render_chip, notes), grade, render_quiz_score(state.answers)
    has_tree = not state.step or state.step.kind <= StepKind.SELECTION
    return join_html(
        render_narration(text, context), render_stage(cards, css=".rules" + toggle_class(has_tree, "with-tree"))
    )

"""Rules as text, and the paged lists of them: the tree's paths, the rules in order, and the final rule set."""

from collections.abc import Sequence

from explorer.engine.tree import Branch
from explorer.explain.formatting import format_rate
from explorer.explain.rule_steps import StepKind, find_source_path
from explorer.language import format_number, format_weight, lazy, tr
from explorer.render.html.escape import Html
from explorer.render.html.markup import (
    Content,
    build_tag,
    join_html,
    render_class_name,
    render_emphasis,
    render_note,
    render_row,
    render_table,
)
from explorer.render.html.paging import paginate
from explorer.render.rules.state import RulesState

PAGE_SIZE = 20
_ACCURACY_HEADING = lazy("Estimated *accuracy*")


def render_condition(branch: Branch, is_deleted: bool = False) -> Html:
    tooltip = branch.full_text if branch.condition.operator == "in" else None  # a group's text is shortened
    return build_tag("del.term" if is_deleted else "span.term", branch.display_text, title=tooltip)


def _render_conclusion(state: RulesState, label: int) -> Html:
    return build_tag("span.term", build_tag("span.secondary", "→ "), render_class_name(state.tree.data.classes, label))


def render_rule(
    state: RulesState, conditions: Sequence[Branch], label: int, remaining: Sequence[Branch] | None = None
) -> Html:
    """Render `a and b → class`. With `remaining`, the other `conditions` are struck out."""
    terms: list[Content] = []
    for branch in conditions:
        separator = build_tag("span.secondary", " ", tr("and"), " ") if terms else None
        terms += separator, render_condition(branch, remaining is not None and branch not in remaining)
    return build_tag("div.rule", terms or tr("every case"), " ", _render_conclusion(state, label))


def _render_default_rule(state: RulesState) -> Html:
    return build_tag("div.rule", tr("otherwise"), " ", _render_conclusion(state, state.rule_model.rule_set.default))


def render_candidate(state: RulesState, candidate_index: int) -> Html:
    rule = state.rule_model.candidates[candidate_index]
    return render_rule(state, rule.conditions, rule.label)


def _get_path_action(state: RulesState, path_index: int) -> str | None:
    number = state.steps.find_first_number(StepKind.PATH, path_index)
    return f"step:{number}" if number else None


def render_path_list(state: RulesState) -> Html:
    tree, rows = state.tree, []
    page, pager = paginate(state.view.listing, len(state.path_leaves), PAGE_SIZE)
    for index, leaf in enumerate(state.path_leaves[page].tolist(), page.start):
        rule = render_rule(state, tree.get_path_branches(leaf), int(tree.label[leaf]))
        cells = [format_number(index + 1), rule, *map(format_weight, (tree.case_totals[leaf], tree.case_errors[leaf]))]
        rows.append(render_row(cells, "rlrr", action=_get_path_action(state, index)))
    return join_html(render_table(["#", tr("Rule"), tr("Cases"), tr("Errors")], rows, "rlrr", ".rule-list"), pager)


def render_rule_set(state: RulesState) -> Html:
    model, rows = state.rule_model, []
    ordering = model.ordering
    page, pager = paginate(state.view.listing, len(ordering.candidate_indices), PAGE_SIZE)
    for index, candidate_index in enumerate(ordering.candidate_indices[page], page.start):
        usage, accuracy = ordering.usages[index], format_rate(model.candidates[candidate_index].accuracy)
        counts = map(format_weight, (usage.case_total, usage.case_errors))
        cells = [format_number(index + 1), render_candidate(state, candidate_index), *counts, accuracy]
        rows.append(
            render_row(cells, "rlrrr", action=_get_path_action(state, find_source_path(model, candidate_index)))
        )
    counts = map(format_weight, (ordering.default_usage.case_total, ordering.default_usage.case_errors))
    if page.stop == len(ordering.candidate_indices):
        rows.append(render_row(["", _render_default_rule(state), *counts, ""], "rlrrr"))
    head = ["#", tr("Rule"), tr("Cases"), tr("Errors"), render_emphasis(_ACCURACY_HEADING, "small", None)]
    note = tr(
        "A case counts for the first rule that it matches. Estimated accuracy is 100% less the pessimistic error."
    )
    return join_html(render_table(head, rows, "rlrrr", ".rule-list", optional=(3, 2)), pager, render_note(note))


def render_ordered_rules(
    state: RulesState, candidate_indices: Sequence[int], marked: range, marked_css: str, has_default: bool
) -> Html:
    """The rows at the indices `marked` get `marked_css`, and the list opens on the page of the first.

    The default class is the row after the last rule.
    """
    row_count, first_page = len(candidate_indices) + has_default, marked.start // PAGE_SIZE
    if not row_count:
        return render_note(tr("No rule has a position yet."))
    page, pager = paginate(
        first_page + state.view.listing, row_count, PAGE_SIZE, page_action=lambda page: f"listing:{page - first_page}"
    )
    rows = []
    for index in range(page.start, page.stop):
        cells: list[Content] = ["", _render_default_rule(state), ""]
        if index < len(candidate_indices):
            accuracy = format_rate(state.rule_model.candidates[candidate_indices[index]].accuracy)
            cells = [format_number(index + 1), render_candidate(state, candidate_indices[index]), accuracy]
        rows.append(render_row(cells, "rlr", marked_css if index in marked else ""))
    head = ["#", tr("Rule"), render_emphasis(_ACCURACY_HEADING, "small", None)]
    return join_html(render_table(head, rows, "rlr", ".rule-list"), pager)

"""The evidence for each kind of step, and the comparison of the rule set with the trees."""

from collections.abc import Callable, Sequence

import numpy as np

from explorer.engine.predict import count_correct
from explorer.engine.rules.order import ClassRank, DroppedRule
from explorer.engine.rules.select import MIN_ACCURACY, CandidateCost, Selection
from explorer.engine.rules.simplify import Estimate, Outcome, Simplification
from explorer.engine.settings import PRUNING_TITLES
from explorer.engine.tree import Tree
from explorer.explain.formatting import format_percent, format_rate
from explorer.explain.rule_narration import format_bits, get_bit_decimals
from explorer.language import Sentence, format_number, format_weight, lazy, tr, trn
from explorer.render.cache import cache_per_object
from explorer.render.html.case_table import render_cases_table
from explorer.render.html.escape import Html
from explorer.render.html.markup import (
    Content,
    build_tag,
    join_html,
    render_button,
    render_class_name,
    render_emphasis,
    render_note,
    render_notes,
    render_row,
    render_table,
    render_value_bar,
    to_percent,
    toggle_class,
)
from explorer.render.html.paging import paginate
from explorer.render.rules.lists import PAGE_SIZE, render_candidate, render_condition, render_rule
from explorer.render.rules.state import RulesState

_SELECTED_ROW = ".selected.winner"


def _render_heading(heading: Sentence) -> Html:
    """The text outside asterisks is a small line above."""
    return render_emphasis(heading, "small", None)


def _get_weight_heading(tree: Tree) -> str:
    return tr("Weight") if tree.has_class_factors else tr("Cases")


@cache_per_object
def _has_missing_values(tree: Tree) -> bool:
    return bool(np.isnan(tree.data.x[tree.tested_attributes]).any())


def _render_estimates(state: RulesState) -> Html:
    """A pending quiz question hides the rates."""
    current_round, column_count = state.current_round, 3 if state.is_quiz_pending else 5
    align = "lrrrr"[:column_count]

    def render_estimate(name: Content, estimate: Estimate, css: str) -> Html:
        counts = map(format_weight, (estimate.coverage.weight, estimate.coverage.errors))
        bar = render_value_bar(format_rate(estimate.pessimistic_rate), estimate.pessimistic_rate)
        return render_row([name, *counts, format_rate(estimate.observed_rate), bar][:column_count], align, css)

    rows = [render_estimate(tr("The rule as it stands"), current_round.estimate, "")]
    for index, (branch, estimate) in enumerate(
        zip(current_round.conditions, current_round.estimates_without, strict=True)
    ):
        name = render_emphasis(
            lazy("without *{condition}*"), "span.secondary", None, condition=render_condition(branch)
        )
        is_deleted = index == current_round.deleted_index and not state.is_quiz_pending
        rows.append(render_estimate(name, estimate, _SELECTED_ROW if is_deleted else ""))
    rate_headings = map(_render_heading, (lazy("Error *rate*"), lazy("Pessimistic *error*")))
    head = ["", _get_weight_heading(state.tree), tr("Errors"), *rate_headings][:column_count]
    return render_table(head, rows, align, ".estimates", optional=() if state.is_quiz_pending else (3,))


def _render_covered_cases(state: RulesState) -> Html:
    """The rows that this step's deletion adds come first, and are marked."""
    model, current_round = state.rule_model, state.current_round
    old_rows = rows = model.find_covered_rows(current_round.conditions)
    if not state.is_quiz_pending:
        rows = model.find_covered_rows(current_round.remaining_conditions)
    new_rows, counts = np.setdiff1d(rows, old_rows), state.tree.data.case_counts
    caption = render_notes(
        trn("The rule covers {count} case.", "The rule covers {count} cases.", counts[rows].sum()),
        trn("The {count} marked case is new.", "The {count} marked cases are new.", counts[new_rows].sum())
        if len(new_rows)
        else None,
        tr("A missing value satisfies no condition, so counts can differ from the tree's.")
        if _has_missing_values(state.tree)
        else None,
    )
    if not (state.view.has_rows and len(rows)):
        return join_html(None if len(new_rows) else caption)
    table = render_cases_table(state.tree.data, np.r_[new_rows, old_rows], np.ones(len(rows)), len(new_rows))
    return join_html(caption, table)


def render_round_panel(state: RulesState, simplification: Simplification) -> Html:
    current_round, path = state.current_round, simplification.path
    is_verdict = current_round.deleted_index is None and not state.is_quiz_pending
    remaining = current_round.conditions if state.is_quiz_pending else current_round.remaining_conditions
    is_discarded = is_verdict and simplification.outcome is not Outcome.KEPT
    rule = render_rule(state, path.conditions, path.label, remaining)
    default_note = None
    if is_verdict and simplification.outcome is Outcome.INACCURATE:
        table = state.rule_model.table
        default_note = tr(
            "Always answering {label} is estimated by another formula: ({errors} + 1) / ({total} + 2) = {rate}.",
            label=state.tree.data.classes[path.label],
            errors=format_weight(table.total_weight - table.class_weights[path.label]),
            total=format_weight(table.total_weight),
            rate=format_rate(simplification.default_rate),
        )
    return join_html(
        build_tag(f"div.current-rule{toggle_class(is_discarded, 'discarded')}", rule),
        _render_estimates(state),
        render_notes(default_note),
        _render_covered_cases(state),
    )


def _render_cost_row(state: RulesState, cost: CandidateCost, max_bits: float) -> Html:
    bars = (render_value_bar(format_bits(bits), max(0, bits) / max_bits) for bits in (cost.added_bits, cost.saved_bits))
    cells = [render_candidate(state, cost.candidate_index), *bars, tr("kept") if cost.is_selected else tr("dropped")]
    return render_row(cells, "lrrl", ".winner" if cost.is_selected else ".excluded")


def render_selection_panel(state: RulesState, selection: Selection) -> Html:
    costs = sorted(state.rule_model.compute_costs(selection), key=lambda cost: not cost.is_selected)
    page, pager = paginate(state.view.listing, len(costs), PAGE_SIZE)
    all_bits = np.array([(cost.added_bits, cost.saved_bits) for cost in costs])
    max_bits = all_bits[np.isfinite(all_bits)].max(initial=1)
    rows = (_render_cost_row(state, cost, max_bits) for cost in costs[page])
    head = [tr("Rule"), _render_heading(lazy("Bits it *costs*")), _render_heading(lazy("Bits it *saves*")), ""]
    theory, total = (
        round(bits, get_bit_decimals()) for bits in (selection.length.theory_bits, selection.length.total_bits)
    )
    total_line = render_emphasis(
        lazy("{theory} for the rules + {exceptions} to count and list the errors = *{total} bits*"),
        "span.secondary",
        None,
        theory=format_bits(theory),
        exceptions=format_bits(total - theory),  # so that the displayed sum is exact
        total=format_bits(total),
    )
    notes = render_notes(
        tr("A rule costs bits to write down, and saves bits by shortening the list of errors."),
        tr("Each row assumes the other kept rules, so the rows need not add up to the total.")
        if len(costs) > 1
        else None,
        tr("A rule with an estimated accuracy below {rate} saves nothing.", rate=format_percent(MIN_ACCURACY))
        if not all(cost.is_eligible for cost in costs[page])
        else None,
        None
        if selection.is_exhaustive
        else tr("There are too many subsets to try all, so this is the best one found."),
    )
    return join_html(build_tag("p.headline", total_line), render_table(head, rows, "lrrl", ".rule-list"), pager, notes)


def _render_class_table(state: RulesState, head: list[str], values: dict[int, list[float]], chosen_label: int) -> Html:
    align, rows = "l" + "r" * len(head), []
    for label, numbers in values.items():
        cells = [render_class_name(state.tree.data.classes, label), *map(format_weight, numbers)]
        rows.append(
            render_row(cells, align, _SELECTED_ROW if label == chosen_label and not state.is_quiz_pending else "")
        )
    return render_table([tr("Class"), *head], rows, align)


def render_rank_panel(state: RulesState, rank: ClassRank) -> Html:
    values = {label: [coverage.weight, coverage.errors] for label, coverage in rank.coverages.items()}
    table = _render_class_table(state, [_get_weight_heading(state.tree), tr("False positives")], values, rank.label)
    note = tr(
        "These are the cases that a class's rules cover and no earlier rule does. "
        "A false positive is of another class. Within a class, the most accurate rule goes first."
    )
    return join_html(table, render_note(note))


def render_default_panel(state: RulesState) -> Html:
    default, class_weights = state.rule_model.ordering.default, state.rule_model.table.class_weights
    values = dict(enumerate(np.column_stack([class_weights, default.uncovered_weights]).tolist()))
    return _render_class_table(
        state, [_get_weight_heading(state.tree), tr("Covered by no rule")], values, default.label
    )


def render_drop_panel(state: RulesState, dropped: DroppedRule) -> Html:
    rows = [
        render_row([tr("With the rule"), format_weight(dropped.before.errors)], "lr"),
        render_row([tr("Without the rule"), format_weight(dropped.after.errors)], "lr", _SELECTED_ROW),
    ]
    return join_html(
        build_tag("div.current-rule.discarded", render_candidate(state, dropped.candidate_index)),
        render_table(["", tr("Training errors")], rows, "lr"),
        render_note(tr("Its cases pass to the later rules, or to the default class.")),
    )


@cache_per_object
def _measure_tree(tree: Tree) -> tuple[int, int, float]:
    """Return the paths, the conditions on them and the training accuracy."""
    leaves, (correct, total) = tree.leaves[~tree.is_empty[tree.leaves]], count_correct(tree, tree.data)
    return len(leaves), int(tree.depth[leaves].sum()), correct / total


def _render_measure(title: str, values: Sequence[float], format_value: Callable[[float], str]) -> Html:
    """`values` are those of the unpruned tree, the pruned tree and the rule set."""
    names = tr("The unpruned tree"), tr("The pruned tree"), tr("The rule set")
    bars = (
        build_tag(
            f"div.side{toggle_class(name == names[-1], 'preferred')}",
            build_tag("span", name),
            build_tag("span.sum", format_value(value)),
            build_tag(
                "div.stacked", build_tag("span.counted", style=f"width:{to_percent(value / (max(values) or 1))}")
            ),
        )
        for name, value in zip(names, values, strict=True)
    )
    return build_tag("div.sides", build_tag("b", title), bars)


def render_comparison_panel(state: RulesState) -> Html:
    content, rule_set, total = state.content, state.rule_model.rule_set, state.rule_model.ordering.total
    rule_measures = len(rule_set.rules), rule_set.condition_count, 1 - total.case_errors / total.case_total
    measures = _measure_tree(state.tree), _measure_tree(content.model.tree), rule_measures
    rule_counts, condition_counts, accuracies = zip(*measures, strict=True)
    unseen_title, plan_note = tr("Accuracy on unseen cases"), None
    unseen: Content = None
    if content.evaluations:
        unseen = _render_measure(unseen_title, [result.accuracy for result in content.evaluations], format_rate)
        plan_note = tr("Unseen cases: {method}.", method=content.evaluations[0].description)
    elif not state.view.is_saved:
        button = render_button(tr("Run it"), "evaluate:", ".primary", data_once="")
        offer = render_note(tr("This takes a while, so it does not start by itself.")), build_tag("div.choices", button)
        unseen = build_tag("div.sides", build_tag("b", unseen_title), render_notes(content.evaluation_error) or offer)
    charts = build_tag(
        "div.model-comparison",
        _render_measure(tr("Rules"), rule_counts, format_number),
        _render_measure(tr("Conditions"), condition_counts, format_number),
        _render_measure(tr("Training accuracy"), accuracies, format_rate),
        unseen,
    )
    method_note = tr("Pruning method: {method}.", method=PRUNING_TITLES[content.model.settings.prune])
    return join_html(charts, render_notes(tr("A tree has a rule for each leaf with cases."), method_note, plan_note))

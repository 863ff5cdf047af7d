"""A rule set as a numbered list, optionally with the conditions that one case satisfies."""

from collections.abc import Collection

from explorer.engine.rules.predict import DEFAULT_RULE, RuleTrace
from explorer.engine.rules.rule_set import RuleSet
from explorer.engine.tree import Branch
from explorer.explain.formatting import format_rate
from explorer.language import lazy, tr, trn
from explorer.render.html.escape import Html
from explorer.render.html.markup import Content, build_tag, render_class_name

_MAX_UNFOLDED_RULES, _CONTEXT_RULES = 8, 3  # a longer list keeps that many rules open on each side of the firing one
# By CSS class.
_MARKERS = {"holds": ("✓", lazy("holds")), "fails": ("✗", lazy("fails")), "missing": ("?", lazy("missing"))}


def _render_marker(state: str) -> Html:
    symbol, name = _MARKERS[state]
    return build_tag("b", symbol, role="img", aria_label=name)


def render_marker_legend() -> Html:
    keys = (
        build_tag(f"span.rule-condition.{state}", build_tag("b", symbol), name)
        for state, (symbol, name) in _MARKERS.items()
    )
    return build_tag("div.rule-conditions", keys)


def _render_traced_condition(branch: Branch, is_satisfied: bool, missing_names: Collection[str]) -> Html:
    state = "holds" if is_satisfied else "missing" if branch.condition.attribute in missing_names else "fails"
    return build_tag(f"span.rule-condition.{state}", _render_marker(state), branch.display_text, title=branch.full_text)


def _render_line(number: Content, conditions: Content, label: Content, accuracy: Content, css: str = "") -> Html:
    cells = build_tag("span.secondary", number), build_tag("span.rule-conditions", conditions)
    return build_tag(f"div.rule-line{css}", cells, build_tag("span.wrap", label), build_tag("span.r", accuracy))


def _render_rule(rule_set: RuleSet, index: int, conditions: Content, css: str = "") -> Html:
    rule = rule_set.rules[index]
    label = render_class_name(rule_set.classes, rule.label)
    return _render_line(str(index + 1), conditions, label, format_rate(rule.accuracy), css)


def _render_list(rule_set: RuleSet, lines: Content, default_css: str = "") -> Html:
    accuracy = tr("Estimated accuracy")
    head = _render_line(None, tr("Conditions"), tr("Class"), accuracy, ".heading")
    default = _render_line(
        None, tr("Default class"), render_class_name(rule_set.classes, rule_set.default), None, default_css
    )
    return build_tag("div.rule-lines", head, lines, default)


def render_rule_list(rule_set: RuleSet) -> Html:
    lines = []
    for index, rule in enumerate(rule_set.rules):
        conditions = (build_tag("span.rule-condition", branch.display_text) for branch in rule.conditions)
        lines.append(_render_rule(rule_set, index, conditions))
    return _render_list(rule_set, lines)


def render_traced_rule_list(rule_set: RuleSet, trace: RuleTrace, missing_names: Collection[str]) -> Html:
    """`missing_names` are the attributes that the case lacks. Rules far from the firing one are folded."""
    is_default = trace.rule_index == DEFAULT_RULE
    firing_index, lines = len(rule_set.rules) if is_default else trace.rule_index, []
    for index, (rule, matches) in enumerate(zip(rule_set.rules, trace.matches, strict=True)):
        pairs = zip(rule.conditions, matches, strict=True)
        conditions = (_render_traced_condition(*pair, missing_names) for pair in pairs)
        css = ".firing" if index == firing_index else ".untried" if index > firing_index else ""
        lines.append(_render_rule(rule_set, index, conditions, css))
    if len(lines) > _MAX_UNFOLDED_RULES:
        start, end = max(firing_index - _CONTEXT_RULES, 0), firing_index + _CONTEXT_RULES + 1
        earlier_title = trn("{count} earlier rule does not fire", "{count} earlier rules do not fire", start)
        later_title = trn("{count} later rule is not tried", "{count} later rules are not tried", len(lines[end:]))
        lines = [*_fold_lines(earlier_title, lines[:start]), *lines[start:end], *_fold_lines(later_title, lines[end:])]
    return _render_list(rule_set, lines, ".firing" if is_default else ".untried")


def _fold_lines(title: str, lines: list[Html]) -> list[Html]:
    return [build_tag("details", build_tag("summary.secondary", title), lines)] if len(lines) > 1 else lines

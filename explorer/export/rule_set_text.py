"""A rule set in the layout that Quinlan's c4.5rules prints."""

from explorer.engine.rules.rule_set import RuleSet


def format_rule_set_text(rule_set: RuleSet) -> str:
    """Always in English, because programs parse this format."""
    lines = []
    for number, rule in enumerate(rule_set.rules, 1):
        conditions = (f"\t{branch.ascii_text}" for branch in rule.conditions)
        conclusion = f"\t->  class {rule_set.classes[rule.label]}  [{rule.accuracy:.1%}]"
        lines += [f"Rule {number}:", *conditions, conclusion, ""]
    return "\n".join([*lines, f"Default class: {rule_set.classes[rule_set.default]}\n"])

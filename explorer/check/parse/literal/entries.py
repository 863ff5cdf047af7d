"""Classification of a literal's entries by key and structure."""

from explorer.check.parse import keywords
from explorer.check.parse.keywords import NULL_MARKERS, OPERATORS, split_identifier
from explorer.check.parse.literal.parser import Atom, BracketGroup, Entry, LiteralValue
from explorer.check.parse.normalization import normalize_name, parse_number
from explorer.check.parse.tokenizer import parse_side

SCORE_KEYS = keywords.STATISTIC - {"value", "values", "node"}
_SIDES = {
    "tb": "true", "fb": "false", "then": "true", "else": "false", "match": "true", "other": "false", "rest": "false",
    "otherwise": "false", "eq": "true", "equal": "true", "ne": "false", "neq": "false", "lo": "left", "hi": "right",
    "low": "left", "high": "right", "lower": "left", "upper": "right", "below": "left", "above": "right",
    "less": "left", "greater": "right", "more": "right", "smaller": "left", "larger": "right",
    "le": "<=", "leq": "<=", "lte": "<=", "gt": ">", "lt": "<", "ge": ">=", "geq": ">=", "gte": ">=",
}  # fmt: skip


def unwrap_value(value: LiteralValue) -> LiteralValue:
    """Strip single-item wrappers such as `np.str_(...)`, `array([...])` and `Some(...)`."""
    while isinstance(value, BracketGroup):
        entries = value.entries
        if value.tag.endswith("defaultdict"):
            entries = entries[-1:]
        if len(entries) != 1 or entries[0][0] is not None:
            break
        value = entries[0][1]
    return value


def is_null(value: LiteralValue) -> bool:
    return not value.entries if isinstance(value, BracketGroup) else normalize_name(value.text) in NULL_MARKERS


def is_flat(value: LiteralValue) -> bool:
    return isinstance(value, Atom) or all(isinstance(unwrap_value(inner), Atom) for _, inner in value.entries)


def is_all_numeric(value: LiteralValue) -> bool:
    """Return whether `value` is a number or a flat group of numbers."""
    inner = [value] if isinstance(value, Atom) else [unwrap_value(inner) for _, inner in value.entries]
    return all(isinstance(number, Atom) and parse_number(number.text) for number in inner)


def has_keyword(key: Atom | None, words: frozenset[str] | set[str]) -> bool:
    return key is not None and not words.isdisjoint(split_identifier(key.text))


def parse_side_key(key: Atom | None) -> str | None:
    """Return the side of a binary test that `key` names (`left`, `true`, `<=` and so on), or None."""
    if key is None or key.text in OPERATORS:
        return key and key.text
    parts = [part for part in split_identifier(key.text) if part not in keywords.FILLER - {"match"} and part != "if"]
    if parts in (["less", "equal"], ["less", "or", "equal"], ["less", "eq"]):
        return "<="
    if parts == ["not", "equal"]:
        return "false"
    if len(parts) != 1 or parts[0] in ("n", "t", "f", "y", "0", "1"):
        return None
    return _SIDES.get(parts[0], parts[0] if parse_side(parts[0]) is not None else None)


def contains_nodes(key: Atom | None, value: BracketGroup) -> bool:
    if has_keyword(key, (keywords.CHILDREN | {"node", "tree", "root"})) or parse_side_key(key):
        return True
    if has_keyword(key, {"data", "groups", "parent"} | SCORE_KEYS) or is_all_numeric(value):
        return False
    return not is_flat(value) or any(name is not None for name, _ in value.entries)


def extract_pairs(group: BracketGroup) -> list[Entry] | None:
    """Return the keyed entries of `group`, which may be a mapping, a list of pairs or a single pair."""
    if all(key is not None for key, _ in group.entries):
        return group.entries
    if isinstance(first := unwrap_value(group.entries[0][1]), Atom):
        return [(first, group.entries[1][1])] if len(group.entries) == 2 and not group.entries[1][0] else None
    pairs: list[Entry] = []
    for _, pair in group.entries:
        if not isinstance(pair := unwrap_value(pair), BracketGroup) or not pair.entries:
            return None
        (key, head), rest = pair.entries[0], pair.entries[1:]
        if key is not None and not rest and not has_keyword(key, keywords.LEAF):
            pairs.append((key, head))
        elif key is None and rest and isinstance(head := unwrap_value(head), Atom):
            if head.text in OPERATORS and len(rest) > 1 and isinstance(operand := rest[0][1], Atom):
                head, rest = Atom(f"{head.text} {operand.text}", head.start), rest[1:]
            pairs.append((head, BracketGroup(pair.start, "", rest)))
        else:
            return None
    return pairs


def has_branch_fields(children: list[LiteralValue]) -> bool:
    """Return whether each of `children` has a field with its own comparison, such as `<=75`."""
    records = [unwrap_value(child) for child in children]
    return all(
        isinstance(record, BracketGroup)
        and any(isinstance(v, Atom) and v.text[:1] in ("<", ">") and v.text not in OPERATORS for _, v in record.entries)
        for record in records
    )

"""Parser for nested literals as Python, JSON, JavaScript, Java, Go, Ruby or Lisp prints them. Nothing is evaluated."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from explorer.check.parse.groups import format_group
from explorer.check.parse.names.matcher import NameMatcher
from explorer.errors import InputError
from explorer.language import lazy

_TOKEN = re.compile(
    r"""\s*+(?:
      (?:<(?:class|function)\ [^\n]{1,120}?>(?=,)|Map\(\d+\)|dtype=(?:'[^']*'|\w+)|&(?=[\w{])|np\.(?=True_|False_))
    | [bu]?(?P<quoted>'(?:[^'\\\n]|\\.)*+'|"(?:[^"\\\n]|\\.)*+")(?!\w)
    | (?P<open>[{\[(]) | (?P<close>[}\])]) | (?P<comma>[,;])
    | (?P<key>=>|->|:(?![a-z_]\w*+\ ?=>)|=(?!=))
    | :?(?P<bare>(?:[<>!=]=|-(?!>)|[^-\][(){},;:=\n'"]|(?<=\w)'(?=\w))++)
    | (?P<invalid>.)
    )""",
    re.VERBOSE,
)
_ESCAPE = re.compile(r"(?:\\u[0-9a-fA-F]{4})+|(?:\\x[0-9a-fA-F]{2})+|\\.")
_MAX_DEPTH = 20_000
_TOO_DEEP = lazy("This dict is nested too deeply to read; paste the tree as indented text, as J48 prints it.")
_CLOSERS = {"{": "}", "[": "]", "(": ")"}


class Atom(NamedTuple):
    text: str
    start: int
    is_quoted: bool = False


@dataclass(slots=True, eq=False)
class BracketGroup:
    """The contents of a pair of brackets. An entry has a key, as in a dict or a call, or None, as in a list."""

    start: int
    tag: str = ""  # the name before the bracket, such as Node
    entries: list[Entry] = field(default_factory=list)


LiteralValue = Atom | BracketGroup
Entry = tuple[Atom | None, LiteralValue]


class UnbalancedBracketError(Exception):
    def __init__(self, offset: int) -> None:
        self.offset = offset


def parse_literal(text: str, normalized_text: str, start: int, names: NameMatcher) -> tuple[BracketGroup, int]:
    """Return the group that opens at `start`, and its end offset. `normalized_text` is `text` in ASCII punctuation."""
    stack: list[tuple[BracketGroup, str, list[LiteralValue | str]]] = []  # (open group, closing bracket, parts so far)
    offset = start
    while token := _TOKEN.match(normalized_text, offset):
        kind, offset = token.lastgroup, token.end()
        if kind is None:
            continue
        token_text, token_start = token[kind], token.start(kind)
        if kind == "open":
            if len(stack) == _MAX_DEPTH:
                raise InputError(_TOO_DEEP)
            tag = _pop_tag(stack[-1][2], token_start, token_text, names) if stack else ""
            stack.append((BracketGroup(token_start, tag), _CLOSERS[token_text], []))
        elif kind == "invalid" or (kind == "close" and token_text != stack[-1][1]):
            raise UnbalancedBracketError(token_start)
        elif kind == "close":
            group, _, parts = stack.pop()
            group.entries = _build_entries(parts, names)
            if not stack:
                return group, offset
            stack[-1][2].append(group)
        elif kind == "quoted":
            content = _ESCAPE.sub(_decode_escape, text[token_start + 1 : offset - 1])
            stack[-1][2].append(Atom(content, token_start, is_quoted=True))
        elif kind == "bare":
            stack[-1][2].append(Atom(token_text.rstrip(), token_start))
        else:
            stack[-1][2].append("," if kind == "comma" else token_text)
    raise UnbalancedBracketError(len(text.rstrip()))


def _decode_escape(escape: re.Match[str]) -> str:
    code = escape[0]
    if len(code) == 2:
        return {"n": "\n", "t": "\t", "r": "\r"}.get(code[1], code[1])
    raw = bytes.fromhex(code.replace(code[:2], ""))
    if code[1] == "u":
        return raw.decode("utf-16-be", "replace")
    return raw.decode("latin-1" if len(raw) == 1 else "utf-8", "replace")


def _pop_tag(parts: list[LiteralValue | str], bracket_offset: int, bracket: str, names: NameMatcher) -> str:
    """Remove and return the type name before a bracket: the `Node` of `Node(...)` and `Node {...}`."""
    if not parts or not isinstance(last := parts[-1], Atom) or last.is_quoted:
        return ""
    is_adjacent = last.start + len(last.text) == bracket_offset or bracket == "{"
    if not is_adjacent or not re.fullmatch(r"[A-Za-z_][\w.$]*", last.text) or names.has_name(last.text):
        return ""
    parts.pop()
    return last.text


def _build_entries(parts: list[LiteralValue | str], names: NameMatcher) -> list[Entry]:
    if "," not in parts:
        parts = [word for part in parts for word in _split_on_spaces(part, names)]
    entries: list[Entry] = []
    key: Atom | None = None
    for part, next_part in zip(parts, [*parts[1:], ","], strict=False):
        if isinstance(part, str):
            if part == "," and key:  # Java prints an empty string as nothing
                entries.append((key, Atom("", key.start)))
                key = None
        elif isinstance(next_part, str) and next_part != ",":
            name = part if isinstance(part, Atom) else Atom(_format_compound_key(part, names), part.start)
            key = Atom(f"{key.text} = {name.text}", key.start) if key else name
        else:
            entries.append((key, part))
            key = None
    return [*entries, (key, Atom("", key.start))] if key else entries


def _format_compound_key(group: BracketGroup, names: NameMatcher) -> str:
    """A tuple or frozenset of nothing but values is a group."""
    texts = _flatten_key(group)
    if len(texts) > 1 and all(names.is_value(text) and not names.is_attribute(text) for text in texts):
        return format_group(texts)
    return " ".join(texts)


def _flatten_key(group: BracketGroup) -> list[str]:
    """Return the strings in a compound key such as `np.str_('sunny')` or `('humidity', '<=', 75)`."""
    flat = (
        entry for pair in group.entries for entry in (pair[1].entries if isinstance(pair[1], BracketGroup) else [pair])
    )
    return [value.text if isinstance(value, Atom) else "@" for _, value in flat]


def _split_on_spaces(part: LiteralValue | str, names: NameMatcher) -> list[LiteralValue | str]:
    """Split an unquoted atom into entries, which Lisp and Go separate with spaces only."""
    if not isinstance(part, Atom) or part.is_quoted or " " not in part.text or names.has_name(part.text):
        return [part]
    words = re.finditer(r"(?:[^\s<>=!]+ ?)?[<>!=]=? [-\d.]+(?!\S)|\S+ [!=]= \S+|\S+", part.text[:2000])
    return [Atom(word[0], part.start + word.start()) for word in words]

"""Detection of headings such as "Decision tree:", as opposed to log lines that only mention a tree."""

import re

_TREE = re.compile(r"(?:\b|_|my|decision)tree\b|决策树", re.IGNORECASE)
_NOT_A_HEADING = re.compile(
    r"build|grow|\btrain(ing)?\b(?! set)|creat|fitting|learning|sub|partial|so far|current|predict|classif(y|ies)|"
    r"accura|depth|height|size|leaves|nodes|says|\btest|\.\.\.",
    re.IGNORECASE,
)
_FINAL_HEADING = re.compile(r"final|(?<!un)pruned|after prun", re.IGNORECASE)


def is_heading(text: str) -> bool:
    return bool(_TREE.search(text)) and not _NOT_A_HEADING.search(text)


def find_heading(lines: list[str], line_number: int, prefix: str = "") -> str:
    """Return the heading of a tree at `line_number`: `prefix` or the previous line with text. Empty if neither."""
    previous_lines = (
        line for line in reversed(lines[max(0, line_number - 5) : line_number - 1]) if re.search(r"\w", line)
    )
    return next(filter(is_heading, (prefix[-200:], next(previous_lines, "")[:200])), "")


def is_final_heading(heading: str) -> bool:
    """Return whether `heading` marks a tree that supersedes an earlier one, such as "Pruned tree"."""
    return bool(_FINAL_HEADING.search(heading))

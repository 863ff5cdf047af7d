"""The first answer to each quiz question. The browser tab stores these, so that a reload keeps the score."""

from contextlib import suppress
from hashlib import sha256
from typing import Any

from explorer.engine.settings import Settings
from explorer.engine.tree import Tree

# Whether the first answer was correct, by quiz key and then by question index as text. Valid JSON as it is.
type QuizResults = dict[str, dict[str, bool]]


def compute_quiz_key(page: str, table_key: str, tree: Tree, settings: Settings) -> str:
    """A digest that is the same whenever the same tree is grown again, in any process."""
    digest = sha256(repr((page, table_key, settings)).encode())
    for values in (tree.depth, tree.class_weights.round(6)):
        digest.update(values[tree.order].tobytes())
    return digest.hexdigest()[:16]


def parse_quiz_results(stored: Any) -> QuizResults:
    """`stored` comes from the browser. If it is malformed, the quiz starts afresh."""
    with suppress(AttributeError):
        return {key: {index: bool(value) for index, value in answers.items()} for key, answers in stored.items()}
    return {}

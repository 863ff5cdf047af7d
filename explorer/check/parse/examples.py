"""A short example of each tree format, appended to syntax errors. None is a solution for a bundled dataset."""

import re
from dataclasses import dataclass

from explorer.check.parse.raw_tree import TreeSyntaxError
from explorer.errors import InputError
from explorer.language import Message, join_sentences, lazy

_TRANSLATABLE_NAMES = {
    "sky": lazy("sky"),
    "clear": lazy("clear"),
    "grey": lazy("grey"),
    "wind": lazy("wind"),
    "calm": lazy("calm"),
    "gusty": lazy("gusty"),
    "walk": lazy("walk"),
    "bus": lazy("bus"),
}
EXAMPLES = {
    "dict": ["{'sky': {'clear': 'walk', 'grey': {'wind': {'<=20': 'walk', '>20': 'bus'}}}}"],
    "records": ["{'attribute': 'sky', 'children': {'clear': {'label': 'walk'}, 'grey': {'label': 'bus'}}}"],
    "conditions": ["sky = clear: walk", "sky = grey", "|   wind <= 20: walk", "|   wind > 20: bus"],
    "outline": ["sky", "|   clear -> walk", "|   grey -> bus"],
    "questions": ["wind <= 20?", "|   yes: walk", "|   no: bus"],
    "code": ["if wind <= 20: return 'walk'", "else: return 'bus'"],
    "rules": ["IF sky = clear THEN walk", "IF sky = grey AND wind > 20 THEN bus"],
    "dot": ['digraph { 0 [label="sky"]; 1 [label="walk"]; 0 -> 1 [label="clear"] }'],
}


@dataclass(frozen=True)
class FormatExample(Message):
    """An example tree whose attribute, value and class names are translated when it is displayed."""

    text: str

    def __str__(self) -> str:
        return re.sub("[a-z]+", lambda word: str(_TRANSLATABLE_NAMES.get(word[0], word[0])), self.text)


def append_example(error: InputError, shape: str) -> InputError:
    if not isinstance(error, TreeSyntaxError):
        return error
    lines = EXAMPLES.get(shape, EXAMPLES["conditions"])
    if len(lines) == 1:
        example = lazy("The closest supported format is: {example}", example=FormatExample(lines[0]))
    else:
        example = lazy("The closest supported format is, with ⏎ for a new line: {example}")
        example = example.fill(example=FormatExample(" ⏎ ".join(lines)))
    return InputError(join_sentences(error.message, example))

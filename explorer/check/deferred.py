"""Lazily formatted numbers and paths for report messages. A cached report follows the language and digits."""

from collections.abc import Sequence

from explorer.data.dataset import Dataset
from explorer.engine.tree import Branch
from explorer.explain import formatting
from explorer.language import DeferredMessage, Message, format_weight


def defer_weight(value: float) -> Message:
    return DeferredMessage(lambda: format_weight(value))


def defer_score(value: float, min_decimals: int = 0) -> Message:
    def format_value() -> str:
        return formatting.format_score(value, max(formatting.get_digits(machine_digits=4), min_decimals))

    return DeferredMessage(format_value)


def defer_cut(data: Dataset, attribute: int, value: float) -> Message:
    return DeferredMessage(lambda: formatting.format_cut(data, attribute, value))


def defer_condition(branch: Branch) -> Message:
    return DeferredMessage(lambda: branch.display_text)


def defer_path(branches: Sequence[Branch]) -> Message:
    return DeferredMessage(lambda: formatting.format_path(branches))

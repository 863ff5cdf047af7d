"""The input of one run of a program, and the ways in which the run can fail."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, NamedTuple

from explorer.check.program.small_table import SmallTable
from explorer.language import Text


class RunRequest(NamedTuple):
    table: SmallTable
    cases_csv: str | None = None  # the rows to classify, in a test by predictions
    has_short_timeout: bool = False  # while a hang is being shrunk


@dataclass(frozen=True)
class RunFailure:
    """A run that gave no tree, or no predictions."""

    kind: Literal["crash", "hang", "flood", "unreadable"]  # "hang" is a timeout, and "flood" is too much output
    text: Text
    output: str = ""  # its last lines
    cases_csv: str | None = None  # that the run was given


type Runner = Callable[[RunRequest], str | RunFailure]  # returns what the program printed

"""Page state that survives a change of table."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

from explorer.engine.progress import Progress
from explorer.homework.assignment import Assignment
from explorer.homework.storage import SubmittedFile
from explorer.language import Message
from explorer.lessons.exercises.exercise import Exercise
from explorer.state.request_slot import RequestSlot

type TaskSlot[Result] = RequestSlot[Callable[[Progress], Result], Result]


class HomeworkArchives(NamedTuple):
    description: Message
    file_stem: str  # shared by both archives, so that they are not paired with those of another run
    sheets: bytes
    solutions: bytes
    warnings: list[Message]


@dataclass(frozen=True, eq=False)
class GradingInputs:
    """Stored for regrading with renames, since an uploader loses its files when the page changes."""

    homework: Assignment
    submissions: list[SubmittedFile]


class GradingResult(NamedTuple):
    summary: Message
    grades_csv: bytes
    findings: list[Message]
    inputs: GradingInputs | None  # None if there is nothing to confirm or to withdraw


@dataclass(slots=True)
class Drafts:
    table_text: str = ""
    tree_text: str = ""
    diagnosis_json: str = ""
    renames_json: str = ""
    submission_json: str = ""  # the output of the user's program for each test table
    exercise: Exercise | None = None
    roster: tuple[str, bytes] | None = None  # file name and content
    homework: TaskSlot[HomeworkArchives] = field(default_factory=RequestSlot)
    grading: TaskSlot[GradingResult] = field(default_factory=RequestSlot)

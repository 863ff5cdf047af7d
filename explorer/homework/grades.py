"""Grades, as CSV and as a list for the teacher."""

from collections import Counter
from collections.abc import Sequence
from typing import Literal, NamedTuple

import pandas as pd

from explorer.data.write import to_csv
from explorer.explain.formatting import use_machine_format
from explorer.language import Message, Text, join_sentences, lazy

GradeStatus = Literal["right", "wrong", "review", "unreadable", "several", "missing", "ambiguous", "unmatched"]
# In the order of the teacher's list: the statuses that need an action come first.
_STATUS_LABELS: dict[GradeStatus, Message] = {
    "review": lazy("to review"),
    "unmatched": lazy("unmatched"),
    "ambiguous": lazy("ambiguous"),
    "several": lazy("several trees"),
    "unreadable": lazy("unreadable"),
    "wrong": lazy("wrong"),
    "missing": lazy("no file"),
}
_NONE_RIGHT = lazy("Nobody is right. Check that these solutions were made together with the sheets.")


class Grade(NamedTuple):
    student: str = ""
    id: str = ""
    file: str = ""
    status: GradeStatus = "missing"
    correct_fraction: float | None = None
    first_difference: Text = ""
    submitted: Text = ""
    expected: Text = ""
    cause: str = ""
    explanation: Text = ""
    teacher_note: Text = ""  # replaces `explanation` in the teacher's list, where that addresses the student
    has_assumptions: bool = False  # a rename could change the status

    def to_english(self) -> Grade:
        with use_machine_format():
            return Grade._make(str(field) if isinstance(field, Message) else field for field in self)


def _serialize_grade(grade: Grade) -> dict[str, object]:
    return {
        "student": grade.student,
        "id": grade.id,
        "file": grade.file,
        "status": grade.status,
        "share_right": grade.correct_fraction,
        "first_difference": grade.first_difference,
        "theirs": grade.submitted,
        "expected": grade.expected,
        "cause": grade.cause,
        "explanation": grade.explanation,
    }


def write_grades_csv(grades: Sequence[Grade]) -> bytes:
    return to_csv(pd.DataFrame([_serialize_grade(grade.to_english()) for grade in grades]))


def list_findings(grades: Sequence[Grade]) -> list[Message]:
    """Return a line for the teacher about each grade whose status is not "right"."""
    return [
        lazy(
            "{student} ({status}): {finding}",
            student=f"{grade.id} {grade.student}".strip() or grade.file,
            status=label,
            finding=grade.teacher_note or grade.explanation,
        )
        for status, label in _STATUS_LABELS.items()
        for grade in grades
        if grade.status == status
    ]


def summarize_grades(grades: Sequence[Grade]) -> Message:
    counts = Counter(grade.status for grade in grades)
    summary = lazy(
        "Right: {right}. Wrong: {wrong}. No file found: {missing}. For you to look at: {others}.",
        right=counts["right"],
        wrong=counts["wrong"],
        missing=counts["missing"],
        others=len(grades) - counts["right"] - counts["wrong"] - counts["missing"],
    )
    return join_sentences(summary, _NONE_RIGHT if counts["wrong"] > 2 and not counts["right"] else None)

"""The students of a class."""

from collections.abc import Sequence
from typing import NamedTuple

from explorer.errors import InputError
from explorer.language import Message, lazy, lazyn, quote_text, tr

MAX_STUDENTS = 2_000


class Student(NamedTuple):
    name: str
    id: str = ""

    @property
    def label(self) -> str:
        return f"{self.id} {self.name}".strip()


def check_class_size(student_count: int) -> None:
    if not 0 < student_count <= MAX_STUDENTS:
        message = lazy("A class can have from 1 to {limit} students, not {student_count}.")
        raise InputError(message.fill(limit=MAX_STUDENTS, student_count=student_count))


def create_numbered_students(count: int) -> list[Student]:
    """The padding does not depend on `count`, because a student's name seeds their table."""
    check_class_size(count)
    return [Student(tr("student {number}", number=f"{number:02}")) for number in range(1, count + 1)]


def describe_class(students: Sequence[Student]) -> Message:
    """Name the first and last students, to expose a title or a footnote that was read as a name."""
    message = lazyn("{count} sheet, for {first}.", "{count} sheets, from {first} to {last}.", len(students))
    return message.fill(first=quote_text(students[0].label), last=quote_text(students[-1].label))

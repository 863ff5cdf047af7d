"""The `released-*` samples were written by commit 650c991, with the secret "sample". Never regenerate them."""

import csv
from pathlib import Path

import pytest

from explorer.homework.assignment import create_assignment
from explorer.homework.grading import grade_submissions
from explorer.homework.record import from_record
from explorer.homework.storage import SubmittedFile
from explorer.homework.students import create_numbered_students
from explorer.homework.tables import ExerciseSpec
from explorer.lessons.exercises.plants import format_plant_csv

SAMPLES = Path(__file__).with_name("samples")


def load_homework(name):
    return from_record((SAMPLES / f"released-{name}.json").read_bytes())


def list_changed_stems(released, current):
    pairs = zip(released.sheets, current.sheets, strict=True)
    return [
        old.stem for old, new in pairs if format_plant_csv(old.exercise.data) != format_plant_csv(new.exercise.data)
    ]


@pytest.mark.parametrize("name", ["named", "3"])
def test_released_homework_is_graded_by_its_stored_tables(name):
    key = list(csv.DictReader((SAMPLES / f"released-{name}-key.csv").read_text("utf-8-sig").splitlines(True)))
    submissions = [SubmittedFile(row["sheet"].replace(".html", ".txt"), row["tree"].encode()) for row in key]
    grades = grade_submissions(load_homework(name), submissions)
    assert [(grade.student, grade.status) for grade in grades] == [(row["student"], "right") for row in key]


def test_named_students_keep_their_tables_except_a_first_namesake():
    released = load_homework("named")
    students = [sheet.student for sheet in released.sheets]
    current = create_assignment(
        students, ExerciseSpec.from_settings(released.settings, has_numeric=True, has_missing=True), released.secret
    )
    assert list_changed_stems(released, current) == ["Li-Wei-a"]


def test_a_numbered_class_of_two_digits_keeps_its_tables():
    released = load_homework("10")
    current = create_assignment(
        create_numbered_students(10), ExerciseSpec.from_settings(released.settings), released.secret
    )
    assert list_changed_stems(released, current) == []

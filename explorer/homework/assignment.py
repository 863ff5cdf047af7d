"""Creating an assignment: a table for each student, seeded by the teacher's secret."""

import hashlib
import json
import secrets
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from explorer.engine.progress import Progress
from explorer.engine.settings import Settings
from explorer.errors import InputError
from explorer.homework.file_names import create_seed_names, create_stems
from explorer.homework.students import Student
from explorer.homework.tables import ExerciseSpec, HomeworkExercise, find_exercise
from explorer.language import Message, format_list, get_language, lazy
from explorer.lessons.exercises.plants import format_plant_csv, translate_plant_data

# A few probe tables are drawn first, with a fixed seed. A spec that yields them is very unlikely to fail for a student.
_PROBE_TABLE_COUNT, _MAX_PROBE_DRAWS, _MAX_DRAWS = 3, 40, 600
_NO_TABLE = lazy(
    "No small table makes a good exercise with these settings: it needs a few tests, no near ties and, under "
    "pruning, something to prune. Try settings nearer to a preset, such as fewer minimum cases or the default α."
)


class Sheet(NamedTuple):
    student: Student
    stem: str  # of its files' names
    exercise: HomeworkExercise


@dataclass(frozen=True, eq=False)
class Assignment:
    secret: str
    settings: Settings
    sheets: tuple[Sheet, ...]


def _create_random_state(secret: str, spec: ExerciseSpec, seed_name: str) -> np.random.RandomState:
    """The seed depends on `spec` and the student, and never on the rest of the class."""
    seed_text = json.dumps([secret, seed_name, spec.settings.diff_from(Settings()), spec.has_numeric, spec.has_missing])
    return np.random.RandomState(np.frombuffer(hashlib.sha256(seed_text.encode()).digest(), "<u4"))


def _translate_exercise(exercise: HomeworkExercise) -> HomeworkExercise:
    language_code = get_language().code
    validation = translate_plant_data(exercise.validation, language_code) if exercise.validation else None
    return HomeworkExercise(translate_plant_data(exercise.data, language_code), validation)


def create_assignment(
    students: Sequence[Student], spec: ExerciseSpec, secret: str | None = None, progress: Progress | None = None
) -> Assignment:
    if secret is not None and not secret.strip():
        raise InputError(lazy("The secret is empty. Leave it out to get a random one."))
    secret, progress = secret or secrets.token_hex(16), progress or Progress()
    stage = lazy("Finding tables")
    progress.report(stage)
    probe_random = np.random.RandomState(0)
    if not all(find_exercise(spec, probe_random, _MAX_PROBE_DRAWS, progress) for _ in range(_PROBE_TABLE_COUNT)):
        raise InputError(_NO_TABLE)

    sheets: list[Sheet] = []
    for student, stem, seed_name in zip(students, create_stems(students), create_seed_names(students), strict=True):
        progress.report(stage, len(sheets) / len(students))
        if not (exercise := find_exercise(spec, _create_random_state(secret, spec, seed_name), _MAX_DRAWS, progress)):
            raise InputError(_NO_TABLE)
        sheets.append(Sheet(student, stem, _translate_exercise(exercise)))
    return Assignment(secret, spec.settings, tuple(sheets))


def describe_shared_tables(assignment: Assignment) -> list[Message]:
    """Return warnings about sheets with equal rows. Redrawing would make a table depend on another student."""
    stems_by_rows = defaultdict[tuple[bytes, ...], list[str]](list)
    for sheet in assignment.sheets:
        rows = tuple(sorted(format_plant_csv(sheet.exercise.data).splitlines()))
        stems_by_rows[rows].append(sheet.stem)
    warning = lazy("{sheets} have the same rows. To get another table, change a student's name or id in the list.")
    return [warning.fill(sheets=format_list(stems)) for stems in stems_by_rows.values() if len(stems) > 1]

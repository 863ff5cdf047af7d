"""Creating homework for 200 students under every preset and pruning method, and grading right and wrong trees."""

import time
from functools import partial

from benchmarks.measuring import format_duration, measure_seconds, print_heading, print_row
from explorer.engine.settings import PRESETS, PRUNING_TITLES, Settings
from explorer.export.text import format_tree_text
from explorer.homework.assignment import Assignment, create_assignment
from explorer.homework.documents import build_documents
from explorer.homework.grading import grade_submissions
from explorer.homework.storage import SubmittedFile
from explorer.homework.students import create_numbered_students
from explorer.homework.tables import ExerciseSpec

_STUDENTS = create_numbered_students(200)
_GRADED_COUNT = 100


def _time_creation(settings: Settings, is_advanced: bool) -> str:
    spec = ExerciseSpec.from_settings(settings, is_advanced, is_advanced)
    start = time.perf_counter()
    build_documents(create_assignment(_STUDENTS, spec, "benchmark"))
    return format_duration(time.perf_counter() - start)


def _format_solutions(homework: Assignment, settings: Settings) -> list[bytes]:
    return [format_tree_text(sheet.exercise.learn_solution(settings).tree).encode() for sheet in homework.sheets]


def _time_grading(homework: Assignment, trees: list[bytes]) -> float:
    files = [SubmittedFile(f"{sheet.stem}.txt", tree) for sheet, tree in zip(homework.sheets, trees, strict=True)]
    return measure_seconds(partial(grade_submissions, homework, files))


def _benchmark_grading() -> None:
    columns = ("All right", "Another student's", "Against right", "Grown as CART", "Against right")
    print_heading(f"Marking {_GRADED_COUNT} right or wrong trees", "Homework", *columns)
    for preset, is_advanced in (("id3", False), ("c45", True)):
        spec = ExerciseSpec.from_settings(PRESETS[preset], is_advanced, is_advanced)
        homework = create_assignment(_STUDENTS[:_GRADED_COUNT], spec, "benchmark")
        right_trees = _format_solutions(homework, homework.settings)
        right_seconds = _time_grading(homework, right_trees)
        cells = [format_duration(right_seconds)]
        for wrong_trees in (right_trees[1:] + right_trees[:1], _format_solutions(homework, PRESETS["cart"])):
            seconds = _time_grading(homework, wrong_trees)
            cells += [format_duration(seconds), f"{seconds / right_seconds:.1f}×"]
        print_row(f"`--preset {preset}{' --numeric --gaps' * is_advanced}`", *cells)


def benchmark_homework() -> None:
    print_heading("200 sheets and solutions: nominal / numeric with gaps", "Pruning", *PRESETS)
    for method in PRUNING_TITLES:
        variants = (preset.replace(prune=method) for preset in PRESETS.values())
        cells = (f"{_time_creation(settings, False)} / {_time_creation(settings, True)}" for settings in variants)
        print_row(method, *cells)
    _benchmark_grading()

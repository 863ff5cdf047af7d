"""The `homework` and `mark` commands."""

import sys
from argparse import Namespace
from pathlib import Path

from explorer.check.parse.assumptions import parse_rename
from explorer.cli.inputs import get_setting_overrides
from explorer.cli.output import write_output
from explorer.cli.progress_display import show_progress
from explorer.data.read import read_source_files
from explorer.engine.settings import PRESETS
from explorer.errors import InputError
from explorer.homework.assignment import create_assignment, describe_shared_tables
from explorer.homework.documents import SHEETS_DIRECTORY, SOLUTIONS_DIRECTORY, build_documents
from explorer.homework.grades import list_findings, summarize_grades, write_grades_csv
from explorer.homework.grading import grade_submissions
from explorer.homework.roster import Roster, read_roster
from explorer.homework.storage import check_directory_empty, load_assignment, load_submissions, write_documents
from explorer.homework.students import create_numbered_students, describe_class
from explorer.homework.tables import ExerciseSpec
from explorer.language import lazy, tr


def _load_roster(path_or_count: str) -> Roster:
    if path_or_count.removeprefix("-").isdecimal() and len(path_or_count) < 20:
        return Roster(create_numbered_students(int(path_or_count)), [])
    if not Path(path_or_count).expanduser().is_file():
        message = lazy("--students takes a file of names or a number, and there is no file {path}.")
        raise InputError(message.fill(path=path_or_count))
    return read_roster(*next(iter(read_source_files(path_or_count).items())))


def run_homework(options: Namespace) -> None:
    directory, roster = Path(options.directory).expanduser(), _load_roster(options.students)
    settings = PRESETS[options.preset].replace(**get_setting_overrides(options))
    spec = ExerciseSpec.from_settings(settings, options.numeric, options.has_missing)
    check_directory_empty(directory)
    with show_progress() as progress:
        assignment = create_assignment(roster.students, spec, options.secret, progress)
        documents = build_documents(assignment, progress, options.notation or "plain")
    write_documents(directory, documents)
    for warning in (*roster.warnings, *describe_shared_tables(assignment)):
        print(warning, file=sys.stderr)
    print(describe_class(roster.students))
    print(tr("Hand out:          {path}", path=directory / SHEETS_DIRECTORY))
    print(tr("Keep to yourself:  {path}", path=directory / SOLUTIONS_DIRECTORY))


def run_mark(options: Namespace) -> None:
    if options.output and Path(options.output).exists():  # it may have been corrected by hand since
        message = lazy("{path} already exists, and is left as it is. Choose another --output.")
        raise InputError(message.fill(path=options.output))
    renames = [parse_rename(argument) for argument in options.rename]
    assignment = load_assignment(Path(options.homework).expanduser())
    submissions = load_submissions(Path(options.submissions).expanduser())
    with show_progress() as progress:
        grades = grade_submissions(assignment, submissions, progress, renames)
    write_output(options.output, write_grades_csv(grades))
    print(summarize_grades(grades), *list_findings(grades), sep="\n", file=sys.stderr)

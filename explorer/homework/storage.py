"""Reading and writing assignments and submissions, in directories or ZIP files."""

import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from explorer.data.read import read_source_files
from explorer.errors import InputError
from explorer.homework.archives import check_file_count, extract_zip, is_zip
from explorer.homework.assignment import Assignment
from explorer.homework.documents import SHEETS_DIRECTORY, SOLUTIONS_DIRECTORY, HomeworkDocuments
from explorer.homework.record import MAX_RECORD_BYTES, RECORD_FILE, from_record
from explorer.language import lazy, quote_text

MAX_TREE_BYTES = 32_000
_SYSTEM_FILES = ("__MACOSX", "Thumbs.db", "desktop.ini")


class SubmittedFile(NamedTuple):
    path: str  # with surrogate escapes if its encoding is unknown
    content: bytes | None  # None if it is too large, or cannot be opened


@contextmanager
def _convert_os_errors(directory: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        message = lazy("{path} cannot be used ({cause}); check the path and its permissions.")
        raise InputError(message.fill(path=error.filename or directory, cause=error.strerror)) from None


def check_directory_empty(directory: Path) -> None:
    with _convert_os_errors(directory):
        if directory.exists() and (
            not directory.is_dir() or any(_is_user_file(path.name) for path in directory.iterdir())
        ):
            raise InputError(lazy("{path} is already in use. Name a new or empty directory.", path=directory))


def write_documents(directory: Path, documents: HomeworkDocuments) -> None:
    """Write all of `documents` or, after an error or Ctrl+C, none."""
    files_by_directory = {SOLUTIONS_DIRECTORY: documents.solutions, SHEETS_DIRECTORY: documents.sheets}
    created_directories = []
    with _convert_os_errors(directory):
        try:
            for directory_name, files in files_by_directory.items():
                subdirectory = directory / directory_name
                subdirectory.mkdir(parents=True)  # fails if it exists, so nothing is ever overwritten
                created_directories.append(subdirectory)
                for name, content in files.items():
                    (subdirectory / name).write_bytes(content)
        except BaseException:
            for subdirectory in created_directories:
                shutil.rmtree(subdirectory, ignore_errors=True)
            raise


def parse_assignment(name: str, content: bytes) -> Assignment:
    """`content` is the JSON record, or a ZIP file that contains it."""
    if not is_zip(name):
        return from_record(content[: MAX_RECORD_BYTES + 1])
    records = extract_zip(name, content, lambda path: path.rpartition("/")[2] == RECORD_FILE, MAX_RECORD_BYTES)
    if len(records) != 1:
        message = lazy("{file} is not the solutions of one homework, which have a file {record}.")
        raise InputError(message.fill(file=quote_text(name), record=RECORD_FILE))
    return from_record(records[0][1] or b"")


def load_assignment(path: Path) -> Assignment:
    candidates = (path / SOLUTIONS_DIRECTORY / RECORD_FILE, path / RECORD_FILE, path)
    with _convert_os_errors(path):
        record = next(filter(Path.is_file, candidates), None)
    if record is None:
        message = lazy("There is no homework in {path}: it has no {directory}/{record}.")
        raise InputError(message.fill(path=path, directory=SOLUTIONS_DIRECTORY, record=RECORD_FILE))
    return parse_assignment(record.name, read_source_files(str(record))[record.name])


def _is_user_file(path: str) -> bool:
    return not any(
        part in _SYSTEM_FILES or (part.startswith((".", "~$")) and part.strip(".")) for part in path.split("/")
    )


def extract_submissions(files: Mapping[str, bytes]) -> list[SubmittedFile]:
    """`files` holds trees, or one ZIP file of trees."""
    submissions: list[SubmittedFile] = []
    for name, content in files.items():
        if is_zip(name) and len(files) == 1:
            submissions += map(SubmittedFile._make, extract_zip(name, content, _is_user_file, MAX_TREE_BYTES))
        else:
            submissions.append(SubmittedFile(name, content if len(content) <= MAX_TREE_BYTES else None))
    return submissions


def _read_submission(path: Path) -> bytes | None:
    try:
        return path.read_bytes() if path.stat().st_size <= MAX_TREE_BYTES else None
    except OSError:
        return None


def load_submissions(directory: Path) -> list[SubmittedFile]:
    with _convert_os_errors(directory):
        if directory.is_file():
            return extract_submissions(read_source_files(str(directory)))
        if not directory.is_dir():
            raise InputError(lazy("There is no directory {path}; check the path.", path=directory))
        submissions = []
        for path in directory.rglob("*"):
            name = path.relative_to(directory).as_posix()
            if _is_user_file(name) and path.is_file():
                submissions.append(SubmittedFile(name, _read_submission(path)))
            check_file_count(str(directory), len(submissions))
    return submissions

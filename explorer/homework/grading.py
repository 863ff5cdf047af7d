"""Grading submissions: a grade for each student, then one for each file that matches no single student."""

from collections import defaultdict
from collections.abc import Sequence

from explorer.check import deferred
from explorer.check.parse.assumptions import Assumption, Renames
from explorer.check.report import CheckReport, check_tree
from explorer.data.conventions import Conventions
from explorer.data.dataset import Dataset
from explorer.data.formats.text import open_text, to_utf8
from explorer.engine.learn import Model
from explorer.engine.progress import Progress
from explorer.errors import InputError
from explorer.homework.assignment import Assignment
from explorer.homework.grades import Grade, GradeStatus
from explorer.homework.matching import StudentMatcher
from explorer.homework.path_encoding import decode_paths
from explorer.homework.storage import MAX_TREE_BYTES, SubmittedFile
from explorer.homework.submission_paths import is_receipt
from explorer.language import Message, format_list, join_sentences, lazy, lazyn

_MAX_VERSIONS = 5
_TEXT_EXTENSIONS = (".txt", ".text", ".json", ".md")
_NOT_TEXT = lazy("It is not plain text. Ask for a .txt file.")
_TOO_MANY_FILES = lazy("There are too many files. Keep the one that counts.")
_DIFFERENT_TREES = lazy("These files have different trees. Keep the one that counts, and mark again.")
_CAUSE_NOTES = {
    "convention": lazy("Other settings than the sheet's give this tree."),
    "mistake": lazy("It matches a known mistake, which the CSV names."),
}


def _decode_text(file: SubmittedFile, data: Dataset) -> str:
    if file.content is None:
        raise InputError(lazy("It cannot be opened, or is over {limit} kB.", limit=MAX_TREE_BYTES // 1000))
    if not file.content.strip():
        raise InputError(lazy("It is empty."))
    try:
        # A few lines are little evidence of an encoding, so prefer one that decodes the table's names.
        utf8_content, _ = to_utf8(file.path, file.content, training_table=Conventions().build_training_stub(data))
        text = open_text(utf8_content).read()
    except InputError:
        raise InputError(_NOT_TEXT) from None
    if text.lstrip().lower().startswith(("{\\rtf", "<!doctype", "<html")):
        raise InputError(_NOT_TEXT)
    return text


def _is_text_file(file: SubmittedFile, data: Dataset) -> bool:
    """Whether the student may have meant `file` as their tree."""
    if is_receipt(file.path):
        return False
    if file.path.lower().endswith(_TEXT_EXTENSIONS):
        return True
    try:
        _decode_text(file, data)
    except InputError:
        return False
    return True


def _describe_difference(report: CheckReport) -> Message:
    difference = report.differences[0]
    if difference.path:
        message = lazy("At {path}, found {submitted}; expected {expected}.", path=deferred.defer_path(difference.path))
    else:
        message = lazy("At the root, found {submitted}; expected {expected}.")
    return message.fill(submitted=difference.submitted_text, expected=difference.reference_text)


def _describe_confirmed_verdict(report: CheckReport) -> Message:
    """Describe the verdict that would apply once the assumptions are confirmed."""
    if report.is_correct:
        return lazy("It would then be right.")
    return join_sentences(lazy("It would then be wrong."), _describe_difference(report))


def _describe_assumptions(assumptions: Sequence[Assumption]) -> Message:
    renames = [lazy('"{text}"', text=f"{assumption.submitted}={assumption.reference}") for assumption in assumptions]
    instruction = lazyn(
        "To confirm, mark again with the rename {renames}.",
        "To confirm, mark again with the renames {renames}.",
        len(renames),
        renames=format_list(renames, len(renames)),
    )
    return join_sentences(*(assumption.text for assumption in assumptions), instruction)


def _grade_report(path: str, report: CheckReport) -> Grade:
    if report.assumptions:
        explanation = join_sentences(_describe_assumptions(report.assumptions), _describe_confirmed_verdict(report))
        return Grade(file=path, status="review", explanation=explanation, has_assumptions=True)
    status: GradeStatus = "right" if report.is_correct else "wrong"
    grade = Grade(file=path, status=status, correct_fraction=round(report.correct_fraction, 3))
    if not report.differences:
        return grade
    difference, best_explanation = report.differences[0], report.explanations[0]
    proposal = None
    if report.proposals and not report.is_correct:
        proposal = join_sentences(lazy("Another reading would make it right."), _describe_assumptions(report.proposals))
    return grade._replace(
        first_difference=deferred.defer_path(difference.path),
        submitted=difference.submitted_text,
        expected=difference.reference_text,
        cause=best_explanation.kind,
        explanation=join_sentences(best_explanation.text, proposal),
        teacher_note=join_sentences(_describe_difference(report), _CAUSE_NOTES.get(best_explanation.kind), proposal),
        has_assumptions=proposal is not None,
    )


def _grade_file(file: SubmittedFile, model: Model, renames: Renames) -> Grade:
    try:
        report = check_tree(_decode_text(file, model.tree.data), model, is_thorough=False, renames=renames)
    except InputError as error:
        return Grade(file=file.path, status="unreadable", explanation=error.message)
    return _grade_report(file.path, report)


def _require_review(tree_grade: Grade, unreadable_grades: list[Grade]) -> Grade:
    """An unreadable text file may be the version that the student meant to count."""
    problems = [
        lazy("{file} cannot be read: {problem}", file=grade.file, problem=grade.explanation)
        for grade in unreadable_grades
    ]
    if tree_grade.status == "right":
        verdict = lazy("On its own, {file} is right.")
    elif tree_grade.status == "wrong":
        verdict = lazy("On its own, {file} is wrong.")
    else:
        verdict = lazy("On its own, {file} is unconfirmed.")
    details = None if tree_grade.status == "right" else tree_grade.teacher_note or tree_grade.explanation
    instruction = lazy("Keep the file that counts, and mark again.")
    return Grade(
        file="; ".join(grade.file for grade in (tree_grade, *unreadable_grades)),
        status="review",
        explanation=join_sentences(verdict.fill(file=tree_grade.file), details, *problems, instruction),
        has_assumptions=tree_grade.has_assumptions,
    )


def _grade_student(files: list[SubmittedFile], model: Model, renames: Renames) -> Grade:
    """Ignore attachments such as calculations or a receipt. Two different trees get the status "several"."""
    paths = "; ".join(file.path for file in files)
    # Files that could not be opened have no content to compare.
    versions = list({file.content or file.path: file for file in files}.values())
    if sum(file.content is not None for file in versions) > _MAX_VERSIONS:
        return Grade(file=paths, status="several", explanation=_TOO_MANY_FILES)
    grades = {file: _grade_file(file, model, renames) for file in versions}
    tree_grades = [grade for grade in grades.values() if grade.status != "unreadable"]
    unreadable_text_grades = [
        grade for file, grade in grades.items() if grade.status == "unreadable" and _is_text_file(file, model.tree.data)
    ]
    if not tree_grades:
        return unreadable_text_grades[0] if unreadable_text_grades else grades[versions[-1]]
    if len({grade._replace(file="").to_english() for grade in tree_grades}) > 1:
        return Grade(file=paths, status="several", explanation=_DIFFERENT_TREES)
    return _require_review(tree_grades[0], unreadable_text_grades) if unreadable_text_grades else tree_grades[0]


def _grade_unassigned_file(path: str, stems: list[str], is_ambiguous: bool) -> Grade:
    """`stems` are the sheets that the file may belong to."""
    no_match = None if is_ambiguous else lazy("Its name matches no sheet.")
    if stems:
        advice = lazy("It could be for {sheets}. Rename it, and mark again.", sheets=format_list(stems, use_or=True))
    else:
        advice = lazy("Rename it, and mark again.")
    explanation = join_sentences(no_match, advice)
    return Grade(file=path, status="ambiguous" if is_ambiguous else "unmatched", explanation=explanation)


def _grade_missing_file(stem: str, similar_paths: list[str]) -> Grade:
    suggestion = lazy("It may be {files}.", files=format_list(similar_paths, use_or=True)) if similar_paths else None
    return Grade(explanation=join_sentences(lazy("There is no {file}.", file=f"{stem}.txt"), suggestion))


def grade_submissions(
    assignment: Assignment,
    submissions: Sequence[SubmittedFile],
    progress: Progress | None = None,
    renames: Renames = (),
) -> list[Grade]:
    """`renames` apply to every student's tree."""
    matcher = StudentMatcher({sheet.stem: sheet.student for sheet in assignment.sheets})
    progress, stage = progress or Progress(), lazy("Marking")
    paths = decode_paths([file.path for file in submissions], matcher)
    decoded_files = [file._replace(path=path) for file, path in zip(submissions, paths, strict=True)]

    files_by_stem, candidate_paths = defaultdict[str, list[SubmittedFile]](list), defaultdict[str, list[str]](list)
    unassigned_grades = []
    for file in sorted(decoded_files, key=lambda file: file.path):
        progress.report(stage)
        stems = matcher.match_path(file.path)
        if len(stems) == 1:
            files_by_stem[stems[0]].append(file)
            continue
        candidate_stems = stems or matcher.suggest_stems(file.path)
        unassigned_grades.append(_grade_unassigned_file(file.path, candidate_stems, is_ambiguous=bool(stems)))
        for stem in candidate_stems:
            candidate_paths[stem].append(file.path)

    grades: list[Grade] = []
    for student, stem, exercise in assignment.sheets:
        progress.report(stage, len(grades) / len(assignment.sheets))
        if files := files_by_stem[stem]:
            grade = _grade_student(files, exercise.learn_solution(assignment.settings), renames)
        else:
            grade = _grade_missing_file(stem, candidate_paths[stem])
        grades.append(grade._replace(student=student.name, id=student.id))
    return grades + unassigned_grades

"""Reading a class from a list of names or a course site's roster.

Every row is the header, a student, a skipped row that gets a warning, or an error with its line number.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

from explorer.errors import InputError
from explorer.homework.roster_header import (
    RosterColumns,
    find_columns,
    has_repeated_name_column,
    may_be_name,
    normalize_cell,
)
from explorer.homework.roster_rows import RosterRow, is_spaced_header, read_rows
from explorer.homework.students import Student, check_class_size
from explorer.language import Message, Sentence, lazy, quote_text

_MAX_BYTES, _MAX_NAME_LENGTH, _MAX_NAME_CELLS, _MAX_NAME_WORDS = 2 * 2**20, 200, 3, 6
# The first two patterns match text after `normalize_cell`, which makes "-" and "?" empty.
_NOT_A_STUDENT = re.compile(r"pointspossible|studenttest|teststudent|total\d*|[合总]计\d*人?")
_PLACEHOLDER_ID = re.compile(
    r"|0+|x+|na|nan|nil|null|none|noid|tb[acd]|unknown|pending|missing|not(available|applicable|assigned)"
    r"|暂?[无無]|未知|待定"
)
_NUMBERING = re.compile(r"^(\d{1,4}[.)、]|[-*•])\s*")
_ID_BEFORE_NAME = re.compile(r"([A-Za-z]*\d{5,}\w?) (\D+)")
_NEVER_IN_A_NAME = re.compile(r"[:：、]")
_TITLE_WORDS = re.compile(r"(?i)\b(class list|student list|list of|roster|students|homework)\b|名单|名册|名單|班级")

_NOT_A_NAME = lazy("Line {line}, {text}, is not one student's name. Delete it, or put one name on each line.")
_POSSIBLE_TITLE = lazy(
    "Line {line}, {text}, may be a title, a header or a footnote. Delete it or, if it is a student, "
    "give the list a header such as Name or Name,ID."
)
_LATE_HEADER = lazy("Line {line}, {text}, is a header, which must be the first row. Delete it, or the lines above it.")
_AMBIGUOUS_HEADER = lazy(
    "Line {line}, {text}, may be a header or a student. Make the first row a header that starts with Name."
)
_NO_NAME = lazy("Line {line}, {text}, has no name. Add the name, or delete the line.")
_POSSIBLE_FOOTNOTE = lazy("Line {line}, {text}, may be a footnote. Delete it, or fill in its other columns.")
_SURPLUS_CELLS = lazy(
    "Line {line}, {text}, has more cells than the header. Separate the columns with commas, "
    "and put quotation marks around a name that contains one."
)
_MISSING_CELLS = lazy("Line {line}, {text}, has fewer cells than the header. Add the empty ones.")
_REPEATED_COLUMN = lazy("Line {line}, {text}, has two columns of names. Put all the students in one.")
_SHARED_ID = lazy(
    "Line {line}, {text}, has the same id as line {other_line}. Correct it or, if it is not an id, "
    "give the columns a header such as Name,Group."
)


class Roster(NamedTuple):
    students: list[Student]
    warnings: list[Message]


def read_roster(file_name: str, content: bytes) -> Roster:
    if len(content) > _MAX_BYTES:
        message = lazy("{file} is over the limit of {limit} MB for a list of students.")
        raise InputError(message.fill(file=quote_text(file_name), limit=_MAX_BYTES >> 20))
    rows, warnings = read_rows(file_name, content)
    header = rows.pop(0) if rows and _is_header(rows[0]) else None
    columns = find_columns(header.cells) if header else {}
    if header:
        _check_header(header, columns)

    student_rows = []
    for row in rows:
        if header and row.cells == header.cells:  # joined files repeat it
            continue
        if _is_late_header(row):
            raise _create_error(_LATE_HEADER, row)
        if _is_summary(row, columns):
            warnings.append(_fill_row(lazy("Line {line}, {text}, is skipped: it is not a student."), row))
        else:
            student_rows.append(row)
    if not student_rows:
        raise InputError(lazy("{file} has no names; put one on each line.", file=quote_text(file_name)))

    if header and len(header.filled_cells) > 1:
        students = _parse_table(student_rows, header, columns)
    else:
        students = _parse_list(student_rows, has_header=header is not None)
    roster = _merge_duplicates(student_rows, students)
    check_class_size(len(roster.students))
    return Roster(roster.students, warnings + roster.warnings)


def _fill_row(message: Sentence, row: RosterRow) -> Sentence:
    return message.fill(line=str(row.line_number), text=quote_text(row.text))


def _create_error(message: Sentence, row: RosterRow) -> InputError:
    return InputError(_fill_row(message, row))


def _is_header(row: RosterRow) -> bool:
    return bool(find_columns(row.cells)) and not _NOT_A_STUDENT.fullmatch(normalize_cell(row.text))


def _is_late_header(row: RosterRow) -> bool:
    """Stricter than `_is_header`: below the first row, `Nom, Kim` is a student."""
    if len(row.filled_cells) == 1:
        return _is_header(row) or is_spaced_header(row.text)
    columns = find_columns(row.cells)
    return len(columns) > 1 or ("name" in columns and normalize_cell(row.cells[columns["name"]]) in ("name", "姓名"))


def _check_header(header: RosterRow, columns: RosterColumns) -> None:
    if set(columns) <= {"id", "email"} and len(columns) < len(header.filled_cells):
        raise InputError(lazy("The list has no column of names. Head one of them Name."))
    if may_be_name(header.filled_cells):
        raise _create_error(_AMBIGUOUS_HEADER, header)
    if has_repeated_name_column(header.cells, columns):
        raise _create_error(_REPEATED_COLUMN, header)


def _is_summary(row: RosterRow, columns: RosterColumns) -> bool:
    """Whether `row` is a total, or a course site's dummy student."""
    texts = (row.text, _get_name(row, columns) or row.text)
    is_labelled = bool(columns) and bool(_NOT_A_STUDENT.fullmatch(normalize_cell(row.filled_cells[0])))
    has_no_name = not re.search(r"[^\W\d]", _get_name(row, columns))
    return (is_labelled and has_no_name) or any(_NOT_A_STUDENT.fullmatch(normalize_cell(text)) for text in texts)


def _get_cell(row: RosterRow, columns: RosterColumns, kind: str) -> str:
    return row.cells[columns[kind]] if kind in columns and columns[kind] < len(row.cells) else ""


def _get_name(row: RosterRow, columns: RosterColumns) -> str:
    given_name, full_name, family_name = (_get_cell(row, columns, kind) for kind in ("given", "name", "family"))
    if "given" in columns and "family" in columns:
        return f"{given_name} {family_name}".strip() or full_name
    return " ".join(filter(None, (given_name, full_name, family_name)))


def _clean_id(cell: str) -> str:
    student_id = re.sub(r"^(\d+)[.,]0$", r"\1", cell)  # a whole number, as pandas saves it
    return "" if _PLACEHOLDER_ID.fullmatch(normalize_cell(student_id)) else student_id


def _check_name(row: RosterRow, student: Student) -> None:
    is_too_long = len(student.name + student.id) > _MAX_NAME_LENGTH
    if is_too_long or _NEVER_IN_A_NAME.search(student.name) or not normalize_cell(student.name):
        raise _create_error(_NOT_A_NAME, row)


def _parse_table(rows: list[RosterRow], header: RosterRow, columns: RosterColumns) -> list[Student]:
    """Parse the rows under a header of several columns."""
    students = []
    for row in rows:
        if any(row.cells[len(header.cells) :]):
            raise _create_error(_SURPLUS_CELLS, row)
        name, student_id = _get_name(row, columns), _clean_id(_get_cell(row, columns, "id"))
        is_short = len(row.cells) < len(header.filled_cells)
        if is_short and name and student_id and not re.search(r"\d", student_id):  # its cells may have shifted left
            raise _create_error(_MISSING_CELLS, row)
        if name:
            student = Student(name, student_id)
        else:
            student = Student(student_id or _get_cell(row, columns, "email"))
            # Among named students, a single word in the id column is a comment.
            pattern = r"\S+" if set(columns) <= {"id", "email"} else r"[!-~]*[\d@][!-~]*"
            if not re.fullmatch(pattern, student.name):
                raise _create_error(_NO_NAME, row)
        _check_name(row, student)
        students.append(student)
    if len(rows[-1].filled_cells) == 1 and _is_outlier(rows, students, -1):
        raise _create_error(_POSSIBLE_FOOTNOTE, rows[-1])
    return students


def _parse_list(rows: list[RosterRow], has_header: bool) -> list[Student]:
    """Parse rows without column headings. `has_header` confirms that each row is a student."""
    id_indices = {index for row in rows if (index := _find_id_index(row)) is not None}
    students = [_parse_list_row(row, id_indices) for row in rows]
    for row, student in zip(rows, students, strict=True):
        _check_name(row, student)
    if has_header:
        return students

    if len(rows) == 1 and students[0].name.count(",") > 1:  # a whole class on one line
        raise _create_error(_NOT_A_NAME, rows[0])
    has_placeholder_id = any(cell and not _clean_id(cell) for cell in rows[0].cells)
    if len(rows) > 2 and not students[0].id and not has_placeholder_id and all(other.id for other in students[1:]):
        raise _create_error(_POSSIBLE_TITLE, rows[0])  # such as headings in another language
    for index in (0, -1):
        if _is_outlier(rows, students, index):
            raise _create_error(_POSSIBLE_TITLE, rows[index])
    return students


def _find_id_index(row: RosterRow) -> int | None:
    return next((index for index, cell in enumerate(row.cells) if re.fullmatch(r"[^\s@]*\d[^\s@]*", cell)), None)


def _parse_list_row(row: RosterRow, id_indices: set[int]) -> Student:
    """The first cell with a digit is the id, if there is a name besides."""
    if len(row.filled_cells) == 1:
        text = _NUMBERING.sub("", row.text)
        match = _ID_BEFORE_NAME.fullmatch(text)
        return Student(match[2], match[1]) if match else Student(text)

    id_index, name_cells = _find_id_index(row), []
    for index, cell in enumerate(row.cells):
        # Na is a name and n/a is not, so a placeholder of letters alone counts only in the column of ids.
        is_in_id_column = id_index is None and index in id_indices
        is_placeholder = not _clean_id(cell) and (is_in_id_column or not cell.isalpha())
        if not is_placeholder and not re.fullmatch(r"\S*[\d@]\S*", cell):
            name_cells.append(cell)
    if len(name_cells) > _MAX_NAME_CELLS:
        raise _create_error(_NOT_A_NAME, row)
    if not name_cells:
        return Student(row.filled_cells[0])
    return Student(", ".join(name_cells), "" if id_index is None else _clean_id(row.cells[id_index]))


def _is_outlier(rows: Sequence[RosterRow], students: Sequence[Student], index: int) -> bool:
    """Whether the first row (`index` 0) or the last (-1) is unlike a name, or unlike the rows between those two."""
    name, inner_rows = students[index].name, rows[1:-1]
    if students[index].id:
        return False
    if _TITLE_WORDS.search(name) or len(name.split()) > _MAX_NAME_WORDS:
        return True
    if len(inner_rows) < 2:
        return False
    if re.search(r"\d", name) and not any(re.search(r"\d", other.name) for other in students[1:-1]):
        return True
    is_contiguous = inner_rows[-1].line_number - inner_rows[0].line_number == len(inner_rows) - 1
    is_separated = abs(inner_rows[index].line_number - rows[index].line_number) > 1
    return is_contiguous and is_separated


def _merge_duplicates(rows: Sequence[RosterRow], students: Sequence[Student]) -> Roster:
    """Rows with the same id and name are one student. Without an id, they are namesakes."""
    roster, first_by_id = Roster([], []), dict[str, tuple[RosterRow, Student]]()
    has_digit_ids = any(re.search(r"\d", student.id) for student in students)
    for row, student in zip(rows, students, strict=True):
        may_be_placeholder = has_digit_ids and not re.search(r"\d", student.id)
        first_row, first_student = first_by_id.setdefault(student.id, (row, student))
        if not student.id or first_row is row:
            roster.students.append(student)
        elif first_student == student and not may_be_placeholder:
            warning = lazy("Line {line}, {text}, is skipped: it has the same name and id as line {other_line}.")
            roster.warnings.append(_fill_row(warning, row).fill(other_line=str(first_row.line_number)))
        else:
            raise _create_error(_SHARED_ID.fill(other_line=str(first_row.line_number)), row)
    return roster

"""Recognising a roster's header."""

import re
from collections.abc import Sequence

# Headings without case, spaces or punctuation. Of several columns of one kind, the earlier pattern wins.
_HEADINGS = {
    "id": (
        r"(student|candidate|roll|registration|matric\w*)(id|no|number|nr|nummer)s?|idnumber|sisuserid|学号|學號"
        r"|nim|npm|nrp|nomorinduk(mahasiswa)?",
        r"(user|net|sisloginid|orgdefined)?id|username|login",
    ),
    "name": (r"(student|full|display)?s?names?|students?|(学生)?姓名|学生|學生|名字|nama(mahasiswa|lengkap)?",),
    "given": (r"(first|given|fore)names?|first|vorname|prénom|nombre|名",),
    "family": (r"(last|family|sur)names?|last|nachname|nom|apellidos?|姓",),
    "email": (r"email(address)?|邮箱",),
}
# These are also surnames, so they are headings only beside another heading.
_SURNAME_HEADINGS = {"first", "last"}
# These are common as a lone heading and rare as a surname, so the other cell decides.
_AMBIGUOUS_HEADINGS = {"nom", "nombre", "student"}
_IGNORED_HEADING = re.compile(r"gr[ou]+p+[eo]?|classe?|section|course|team|year|grade|mark|score|notes?")

type RosterColumns = dict[str, int]  # column index by kind of heading


def normalize_cell(cell: str) -> str:
    return re.sub(r"[\W_]", "", cell).casefold()


def find_columns(cells: Sequence[str]) -> RosterColumns:
    """Return an empty dict unless `cells` can be a header. A row with a number is a title or a student."""
    if any(cell.isdecimal() for cell in cells):
        return {}
    headings = [normalize_cell(cell) for cell in cells]
    columns: RosterColumns = {}
    for kind, patterns in _HEADINGS.items():
        for pattern in patterns:
            for index, heading in enumerate(headings):
                if re.fullmatch(pattern, heading):
                    columns.setdefault(kind, index)
    if len(columns) == 1 and all(headings[index] in _SURNAME_HEADINGS for index in columns.values()):
        return {}
    return columns


def may_be_name(cells: Sequence[str]) -> bool:
    """Whether a header could also be `Surname, Given name`, as `Nom, Kim` could."""
    headings = [normalize_cell(cell) for cell in cells]
    if len(headings) != 2 or len(find_columns(cells)) > 1:
        return False
    return headings[0] in _AMBIGUOUS_HEADINGS and not _IGNORED_HEADING.fullmatch(headings[1])


def has_repeated_name_column(cells: Sequence[str], columns: RosterColumns) -> bool:
    """Whether the header has two lists side by side."""
    return any(cells.count(cells[index]) > 1 for kind, index in columns.items() if kind not in ("id", "email"))

from io import BytesIO
from pathlib import Path

import pytest
from openpyxl import Workbook

from explorer.errors import InputError
from explorer.homework.roster import read_roster

SAMPLES = Path(__file__).with_name("samples")
WITH_IDS = [("Ann Lee", "00123"), ("José Díaz", "00456")]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Ann Lee\r\n\r\n Bob  van Dam \r\nCher", [("Ann Lee", ""), ("Bob van Dam", ""), ("Cher", "")]),
        ("Lee, Ann\nDam, Bob\n", [("Lee, Ann", ""), ("Dam, Bob", "")]),
        ("Name\nLee, Ann\nCher\n", [("Lee, Ann", ""), ("Cher", "")]),
        ("ID,Name\n71.0,Ann\n72.0,Bob\n", [("Ann", "71"), ("Bob", "72")]),
        ("1. Ann\n2. Ann\n", [("Ann", ""), ("Ann", "")]),
        ("00123,Ann Lee\n00456,José Díaz\n", WITH_IDS),
        ("\nStudent ID;Name;Group\n00123;Ann Lee;1\n00456;José Díaz;2\n00123;Ann Lee;3\n", WITH_IDS),
        ("First name,Surname,ID number,Email address\nAnn,Lee,00123,a@b.c\nJosé,Díaz,00456,j@b.c\n", WITH_IDS),
        ('Student,ID,SIS User ID\n    Points Possible,,\n"Lee, Ann",7,s1\n"Student, Test",8,\n', [("Lee, Ann", "s1")]),
        ("序号,学号,姓名\n1,2021001,张三\n2,2021002,李四\n", [("张三", "2021001"), ("李四", "2021002")]),
        ("No;NIM;Nama Mahasiswa\n1;2101;Budi\n2;2102;Siti Aminah\n", [("Budi", "2101"), ("Siti Aminah", "2102")]),
        ("学号 姓名\n2021001 张三\n2021002 李四\n", [("张三", "2021001"), ("李四", "2021002")]),
        ("ID Name\n00123 Ann Lee\n00456 José Díaz\n", WITH_IDS),
        ("00123 Ann Lee\n00456 José Díaz\n", WITH_IDS),
        ("sep=;\nName;ID\nAnn Lee;00123\nName;ID\nJosé Díaz;00456\nTotal;2\n", WITH_IDS),
        ("| ID | Name |\n|---|---|\n| 00123 | Ann Lee |\n| 00456 | José Díaz |\n", WITH_IDS),
        ("Last,First,ID\nLee,Ann,00123\nDíaz,José,00456\n", WITH_IDS),
        ("Last, James\nFirst, Ada\nNom, Kim\n", [("Last, James", ""), ("First, Ada", ""), ("Nom, Kim", "")]),
        ("Nom;Groupe\nAnn;A\n", [("Ann", "")]),
        ("Name\nNom, Kim\n", [("Nom, Kim", "")]),
        ("James Last\nLi, Na\n", [("James Last", ""), ("Li, Na", "")]),
        ("student 1\nstudent 2\nstudent 3\nstudent 4\n", [(f"student {number}", "") for number in "1234"]),
        ("Name\nAnn\nBob\nCy\n\nDi 2\n", [("Ann", ""), ("Bob", ""), ("Cy", ""), ("Di 2", "")]),
        ("Name,ID\nAnn,71\n,72\nBob\n", [("Ann", "71"), ("72", ""), ("Bob", "")]),
    ],
)
def test_common_roster_formats_are_parsed(text, expected):
    assert read_roster("class.csv", text.encode()).students == expected
    assert read_roster("class.txt", text.encode("utf-16")).students == expected


def test_a_surname_is_not_a_header():
    content = (SAMPLES / "surname-last.txt").read_bytes()
    assert [student.name for student in read_roster("a.txt", content).students] == content.decode().splitlines()


@pytest.mark.parametrize("placeholder", ["n/a", "N/A", "NA", "#N/A", "-", "?", "none", "TBD", "0", "无"])
@pytest.mark.parametrize("header", ["Name,ID\n", ""])
def test_a_placeholder_is_no_id(placeholder, header):
    text = (SAMPLES / "id-not-available.csv").read_text().replace("n/a", placeholder).replace("Name,ID\n", header)
    assert read_roster("a.csv", text.encode()).students == [("Ann Lee", ""), ("Ann Lee", ""), ("Bob", "1")]


@pytest.mark.parametrize(
    ("text", "line_number", "cause"),
    [
        ("Data mining\n\nStudent ID;Name\n71;Ann\n", 3, "must be the first row"),
        ("Ann\nBob\nName\nCy\n", 3, "must be the first row"),
        ("数据挖掘\n学号 姓名\n2021001 张三\n", 2, "must be the first row"),
        ("Name,ID\nAnn,71\n\nLee, Bob,72\n", 4, "more cells"),
        ("ID,Name,Group\n71,Ann,A\nBob,A\n", 3, "fewer cells"),
        ('Name,ID,Note\nAnn,71,"two\nlines"\n,,late\n', 4, "no name"),
        ("ID,Name\n71,Ann\nPrinted by the registry\n", 3, "no name"),
        ("Name,ID\nAnn,71\nBob,72\nCy,73\n\nPrinted by the registry\n", 6, "footnote"),
        ("Name,ID\nAnn,71\nBob,71\n", 3, "same id as line 2"),
        ("Name,ID\nAnn,visitor\nAnn,visitor\nBob,71\n", 3, "same id as line 2"),
        ("Nom, Kim\nLee, Ann\n", 1, "a header or a student"),
        ('Name,ID\n"Ann,71\nBob,72\n', 2, "never closed"),
        ('Name,ID\n"Ann,71\nBob",72\n', 2, "never closed"),
        ("学号,姓名,学号,姓名\n71,张三,72,李四\n", 1, "two columns"),
        ("Ann Lee\nBob Dam,72\nCy Ng,73\n", 1, "may be a title"),
        ("Class list\nAnn\nBob\n", 1, "may be a title"),
        ("CS 101\nAnn\nBob\nCy\n", 1, "may be a title"),
        ("Data mining\n\nAnn\nBob\nCy\n", 1, "may be a title"),
        ("Ann\nBob\nCy\nPrinted 9 January\n", 4, "footnote"),
        ("Ann\nTutor: Dr Roe\nBob\n", 2, "not one student's name"),
        ("Ann Lee, Bob Dam, Cy Ng\n", 1, "not one student's name"),
        ("张三、李四\n", 1, "not one student's name"),
    ],
)
def test_an_invalid_row_is_rejected_with_its_line_number(text, line_number, cause):
    with pytest.raises(InputError, match=rf"[Ll]ine {line_number}\b.*{cause}"):
        read_roster("class.txt", text.encode())


def test_every_skipped_row_has_a_warning():
    roster = read_roster("a.csv", b"Student,ID\nPoints Possible,\nAnn,71\n# Bob,72\nAnn,71\n")
    assert roster.students == [("Ann", "71")]
    comment, summary, duplicate = map(str, roster.warnings)
    assert "# Bob" in comment and summary.startswith("Line 2,") and duplicate.startswith("Line 5,")


def test_a_detected_encoding_has_a_warning():
    roster = read_roster("a.txt", "姓名\n张三\n李四\n".encode("gbk"))
    assert roster.students == [("张三", ""), ("李四", "")] and "save it as UTF-8" in str(roster.warnings[0])


def create_workbook(*rows, other_sheet=None):
    book = Workbook()
    for row in rows:
        book.active.append(row)
    if other_sheet:
        book.create_sheet(other_sheet).append(["Cy"])
    book.save(stream := BytesIO())
    return stream.getvalue()


def test_a_workbook_follows_the_same_rules():
    rows = [[], ["No.", "Student number", "Name"], [1, 2021001, "Ann"], [], [2, 2021002, "Bob"]]
    roster = read_roster("class.xlsx", create_workbook(*rows, other_sheet="Group B"))
    assert roster.students == [("Ann", "2021001"), ("Bob", "2021002")] and "Group B" in str(roster.warnings[0])
    with pytest.raises(InputError, match=r"Line 4,.*must be the first row"):
        read_roster("class.xlsx", create_workbook([], ["Data mining"], *rows))


@pytest.mark.parametrize("header", [[], ["Name"]])
def test_a_workbook_of_one_column_keeps_every_name(header):
    names = ["Adams, Amy", "Last, James", "Cher", "Moore, Mia", "Ng, Cy, Jr"]
    roster = read_roster("class.xlsx", create_workbook(header, *([name] for name in names)))
    assert [student.name for student in roster.students] == names


@pytest.mark.parametrize("content", [b"", b"Name\n", b"x" * 300, b"x" * 200_000, b"%PDF-1.4\0"], ids=len)
def test_a_file_without_names_is_rejected(content):
    with pytest.raises(InputError):
        read_roster("class.txt", content)

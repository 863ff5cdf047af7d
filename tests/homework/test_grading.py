import json
import re
from pathlib import Path
from zipfile import ZipFile

import pytest

from explorer.errors import InputError
from explorer.homework.archives import create_zip
from explorer.homework.grades import list_findings, summarize_grades, write_grades_csv
from explorer.homework.grading import grade_submissions
from explorer.homework.record import from_record
from explorer.homework.storage import SubmittedFile, extract_submissions, parse_assignment
from explorer.language import use_language
from tests.support.languages import CHINESE

# In this sample, light gains 0.55 bits and soil 0.35. Under shade, soil separates the classes.
SAMPLE = Path(__file__).with_name("homework-v1.json").read_bytes()
CORRECT_TREE = b"light = sun: yes\nlight = shade\n|   soil = clay: no\n|   soil = sand: yes\n"
WRONG_LEAF = CORRECT_TREE.replace(b"sun: yes", b"sun: no")


def grade_files(renames=(), **files):
    submissions = [SubmittedFile(name if "." in name else f"{name}.txt", content) for name, content in files.items()]
    grades = grade_submissions(from_record(SAMPLE), submissions, renames=renames)
    return [grade.to_english() for grade in grades]


def test_version_1_is_graded_from_its_stored_rows():
    ann, bob, cy, unmatched = grade_files(ann=CORRECT_TREE.decode().encode("utf-16"), bob=WRONG_LEAF, zed=CORRECT_TREE)
    assert (ann.student, ann.status, ann.correct_fraction) == ("Ann", "right", 1)
    assert (bob.status, bob.correct_fraction, bob.first_difference) == ("wrong", 0.8, "light = sun")
    assert bob.cause and bob.explanation
    assert (cy.status, cy.correct_fraction) == ("missing", None)
    assert (unmatched.student, unmatched.file, unmatched.status) == ("", "zed.txt", "unmatched")


@pytest.mark.parametrize("content", [b"", None, b"%PDF-1.4\0\1", b"{\\rtf1 light}", b"I ran out of time", b"{" * 9000])
def test_an_unreadable_file_gets_a_row(content):
    grade = grade_files(ann=content)[0]
    assert grade.status == "unreadable" and grade.explanation


def test_two_trees_or_two_owners_are_never_chosen_between():
    grades = grade_files(
        ann=CORRECT_TREE, ann_2=WRONG_LEAF, bob=CORRECT_TREE, **{"bob working.pdf": b"%PDF\0", "bob/cy": CORRECT_TREE}
    )
    assert [grade.status for grade in grades] == ["several", "right", "missing", "ambiguous"]
    assert "bob/cy.txt" in grades[2].explanation


def test_a_partial_name_is_only_a_suggestion():
    ann, *_, unmatched = grade_files(**{"Jo Ann": CORRECT_TREE})
    assert (unmatched.status, unmatched.student, unmatched.correct_fraction) == ("unmatched", "", None)
    assert "It could be for Ann." in unmatched.explanation
    assert ann.status == "missing" and "Jo Ann.txt" in ann.explanation


@pytest.mark.parametrize(("tree", "verdict"), [(CORRECT_TREE, "right"), (WRONG_LEAF, "wrong")])
@pytest.mark.parametrize(
    ("name", "content"), [("ann-2.txt", b"I ran out of time"), ("ann-2.txt", None), ("ann/final.out", b"see above")]
)
def test_a_second_unreadable_text_file_needs_review(tree, verdict, name, content):
    grade = grade_files(ann=tree, **{name: content, "ann.pdf": None})[0]
    assert (grade.status, grade.correct_fraction) == ("review", None)
    assert f"ann.txt is {verdict}" in grade.explanation and f"{name} cannot be read" in grade.explanation


def test_a_blackboard_receipt_needs_no_review():
    prefix = "Week 3_ann_attempt_2026-03-01-10-11-12"
    assert grade_files(**{prefix: b"Date Submitted: Sunday", f"{prefix}_tree": CORRECT_TREE})[0].status == "right"


@pytest.mark.parametrize(("tree", "status"), [(CORRECT_TREE, "right"), (WRONG_LEAF, "wrong")])
def test_an_unconfirmed_assumption_needs_review_until_it_is_renamed(tree, status):
    misspelt_tree = tree.replace(b"light", b"ligth")
    grades = grade_files(ann=misspelt_tree)
    assert (grades[0].status, grades[0].correct_fraction) == ("review", None)
    assert '"ligth=light"' in grades[0].explanation and f"would then be {status}" in grades[0].explanation
    assert str(list_findings(grades)[0]) == f"Ann (to review): {grades[0].explanation}"
    assert grade_files([("ligth", "light")], ann=misspelt_tree)[0].status == status


def test_a_proposal_does_not_change_a_certain_verdict():
    reversed_tree = CORRECT_TREE.replace(b"yes", b"0").replace(b"no", b"1")
    grades = grade_files(ann=reversed_tree)
    assert grades[0].status == "wrong"
    for text in (grades[0].explanation, str(list_findings(grades)[0])):
        assert "Another reading would make it right." in text and '0=yes"' in text
    offered_renames = re.findall(r'"([^"=]+)=([^"]*)"', grades[0].explanation)
    assert grade_files(offered_renames, ann=reversed_tree)[0].status == "right"


def test_the_list_tells_the_teacher_what_was_found_and_what_was_expected():
    grades = grade_files(ann=b"soil = clay: no\nsoil = sand: yes", bob=WRONG_LEAF)
    ann, bob, cy = map(str, list_findings(grades))
    assert ann.startswith("Ann (wrong): At the root, found soil; expected light.")
    assert bob.startswith("Bob (wrong): At light = sun, found the leaf no; expected the leaf yes.")
    assert cy == "Cy (no file): There is no Cy.txt."
    assert "your" not in (ann + bob).lower()


def test_the_csv_columns_are_fixed():
    header = write_grades_csv(grade_files()).decode().splitlines()[0]
    assert header == "student,id,file,status,share_right,first_difference,theirs,expected,cause,explanation"


def test_a_class_in_which_nobody_is_right_suggests_the_wrong_solutions():
    assert "Nobody is right" in str(summarize_grades(grade_files(ann=WRONG_LEAF, bob=WRONG_LEAF, cy=WRONG_LEAF)))
    assert "Nobody is right" not in str(summarize_grades(grade_files(ann=CORRECT_TREE, bob=WRONG_LEAF, cy=WRONG_LEAF)))


def test_findings_are_in_the_teachers_language_and_the_csv_is_not():
    with use_language(CHINESE):
        grades = grade_submissions(
            from_record(SAMPLE), [SubmittedFile("zed.txt", CORRECT_TREE), SubmittedFile("bob.txt", WRONG_LEAF)]
        )
        unmatched, wrong_finding = map(str, list_findings(grades)[:2])
        assert unmatched.startswith("zed.txt") and wrong_finding.startswith("Bob") and "叶结点" in wrong_finding
        assert write_grades_csv(grades).isascii()


def test_a_file_name_is_no_formula():
    assert b",'=SUM(1).txt," in write_grades_csv(grade_files(**{"=SUM(1)": CORRECT_TREE}))


def test_a_zip_is_read_within_limits(tmp_path):
    content = create_zip(
        "in", {"../ann.txt": CORRECT_TREE, "big.txt": b" " * 10**6, ".DS_Store": b"x", "__MACOSX/a": b"x"}
    )
    assert extract_submissions({"all.zip": content}) == [("in/../ann.txt", CORRECT_TREE), ("in/big.txt", None)]
    with pytest.raises(InputError, match="damaged"):
        extract_submissions({"all.zip": content[:-30]})
    with pytest.raises(InputError, match="over the limit"):
        extract_submissions({"all.zip": create_zip("in", dict.fromkeys(map(str, range(1700)), b" " * 32_000))})
    with ZipFile(tmp_path / "a.zip", "w") as archive:
        archive.writestr("ann.txt", CORRECT_TREE)
    assert extract_submissions({"a.zip": (tmp_path / "a.zip").read_bytes().replace(b"sun", b"fun")}) == [
        ("ann.txt", None)
    ]


def test_the_record_is_found_in_a_zip_or_rejected():
    assert len(parse_assignment("a.zip", create_zip("solutions", {"homework.json": SAMPLE})).sheets) == 3
    with pytest.raises(InputError, match="not the solutions"):
        parse_assignment("a.zip", create_zip("sheets", {"Ann.html": b""}))
    with pytest.raises(InputError, match="newer version"):
        from_record(SAMPLE.replace(b'"version": 1', b'"version": 2'))


@pytest.mark.parametrize("key", sorted(json.loads(SAMPLE).keys() - {"secret"}))
def test_a_damaged_record_is_rejected(key):
    for value in (None, [], [[1]], {"a": 1}):
        with pytest.raises(InputError, match="damaged"):
            from_record(json.dumps(json.loads(SAMPLE) | {key: value}).encode())

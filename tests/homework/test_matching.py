import os
import random
import re
import unicodedata
from pathlib import Path

import pytest

from explorer.homework.archives import create_zip
from explorer.homework.file_names import create_stems
from explorer.homework.matching import StudentMatcher
from explorer.homework.path_encoding import decode_paths
from explorer.homework.roster import read_roster
from explorer.homework.storage import extract_submissions, load_submissions
from explorer.homework.students import Student, create_numbered_students

SAMPLES = Path(__file__).with_name("samples")


def create_matcher(*students):
    students = [Student(student) if isinstance(student, str) else student for student in students]
    return StudentMatcher(dict(zip(create_stems(students), students, strict=True)))


MATCHER = create_matcher(
    *["Ann Lee", "Mary Ann Lee", "Li Wei", "Li Wei", "Li", "File", "José García", "Kim Tree", "Tra Vu"],
    *["Bo Yang", "Yang Bo", "Ana María de la Cruz Pérez", "张伟", "王芳", "王芳芳", "欧阳娜娜"],
    *[Student("张三", "2021001"), Student("Bob Dam", "1"), Student("Cy Ng", "42"), Student("Di Fox", "CS-21-007")],
    Student("Ed Roe", "edroe"),
)


def test_any_names_give_safe_distinct_stems_that_match_their_students():
    parts = ["Ann", "ann", "a", "b", "CON", "é", "e\u0301", "张", "../", "\\", ".", " ", ":", "1", "01", "=", "长" * 50]
    for seed in range(20):
        generator = random.Random(seed)
        students = [Student("".join(generator.choices(parts, k=generator.randint(1, 3)))) for _ in range(60)]
        stems = create_stems(students)
        assert len({unicodedata.normalize("NFD", stem).casefold() for stem in stems}) == len(students)
        matcher = StudentMatcher(dict(zip(stems, students, strict=True)))
        for stem in stems:
            assert re.fullmatch(r"\w[\w\u0301-]*", stem) and stem.upper() != "CON" and len(stem.encode()) < 100
            assert matcher.match_path(unicodedata.normalize("NFD", f"{stem.upper()}.TXT")) == [stem]


@pytest.mark.parametrize(
    ("stem", "paths"),
    [
        ("Ann-Lee", ["ann_lee.txt.txt", "Lee, Ann.txt", "leeann.txt", "AnnLeeTree.txt", "Ann Lee's tree (1).txt"]),
        ("Ann-Lee", ["Tugas 3 - Ann Lee.txt", "jawaban_ann_lee_pohon_keputusan.txt"]),
        ("Ann-Lee", ["HW3_Ann_Lee_ID3.txt", "week 1/Ann Lee/my tree.txt", "Ann-Lee-1.txt", "Ann Lee - Copy.txt"]),
        ("Ann-Lee", ["leeann_LATE_4211_99812_Ann-Lee-1.txt", "leeann_1_42_tree.txt", "Ann Lee final v2.txt"]),
        ("Ann-Lee", ["Ann Lee_42_assignsubmission_file_/tree-1.txt", "Ann Lee 2027-01-09.txt", "annlee2.txt"]),
        ("Ann-Lee", ["Week 3_al22_attempt_2026-03-01-10-11-12_Ann-Lee.txt", "Ann Lee作业3.txt"]),
        ("Mary-Ann-Lee", ["Mary-Ann-Lee (1).json", "lee_mary_ann.txt"]),
        ("José-García", ["garcia_jose.txt", "GARCÍA José homework.txt"]),
        ("Ana-María-de-la-Cruz-Pérez", ["de la Cruz Perez, Ana Maria.txt", "Perez Cruz de la Ana Maria.txt"]),
        ("Li-Wei-b", ["Li Wei_8_assignsubmission_file_/Li-Wei-b.txt", "Wei Li b.txt"]),
        ("Kim-Tree", ["Kim Tree tree.txt", "homework tree kim.txt"]),
        ("Bo-Yang", ["Bo-Yang.txt", "yangbo_11_12_Bo-Yang-1.txt"]),
        ("2021001-张三", ["2021001.txt", "张三.txt", "2021001张三.txt", "张三2021001.txt", "x_2021001_anything.txt"]),
        ("2021001-张三", ["hw_3_2021001_x.txt", "计科1班2021001张三.txt", "２０２１００１.txt"]),
        ("1-Bob-Dam", ["1.txt", "1-Bob-Dam-1.txt", "Bob Dam.txt"]),
        ("42-Cy-Ng", ["42.txt", "anything_42.txt", "42-Cy-Ng-1.txt", "42 (1).txt"]),
        ("CS-21-007-Di-Fox", ["cs21007.txt", "anything cs_21_007.txt"]),
        ("edroe-Ed-Roe", ["Plants_edroe_attempt_2026-03-01-10-11-12_x.txt"]),
        ("王芳", ["王芳的作业.txt", "王 芳.txt", "王芳_决策树.txt"]),
        ("王芳芳", ["王芳芳作业3.txt"]),
        ("欧阳娜娜", ["欧阳娜娜第三周作业.txt"]),
    ],
)
def test_a_whole_name_or_an_id_matches(stem, paths):
    assert {path: MATCHER.match_path(path) for path in paths} == {path: [stem] for path in paths}


@pytest.mark.parametrize(
    ("path", "suggested_stem"),
    [
        ("Jo Ann Lee.txt", "Ann-Lee"),
        ("Jo Ann Lee-1.txt", "Ann-Lee"),
        ("Ann Lee-Smith.txt", "Ann-Lee"),
        ("Jo Ann Lee_8812_assignsubmission_file_/tree.txt", "Ann-Lee"),
        ("Ann Lee 2029999.txt", "Ann-Lee"),
        ("AnneLe.txt", "Ann-Lee"),
        ("garcia.txt", "José-García"),
        ("Kim.txt", "Kim-Tree"),
        ("Tra My Vu.txt", "Tra-Vu"),
        ("Jo Ed Roe.txt", "edroe-Ed-Roe"),
        ("张伟明.txt", "张伟"),
        ("张伟树.txt", "张伟"),
        ("伟张.txt", "张伟"),
    ],
)
def test_a_partial_match_is_only_suggested(path, suggested_stem):
    assert MATCHER.match_path(path) == [] and MATCHER.suggest_stems(path) == [suggested_stem]


@pytest.mark.parametrize("path", ["tree.txt", "homework 1.txt", "tree (1).txt", "20210011.txt", "x2021001.txt", ".txt"])
def test_other_words_and_numbers_match_nobody(path):
    assert MATCHER.match_path(path) == []


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        ("Li-Wei-1.txt", ["Li-Wei-a", "Li-Wei-b"]),
        ("Ann Lee_8812_assignsubmission_file_/Li.txt", ["Ann-Lee", "Li"]),
        ("2021001 Ann Lee.txt", ["2021001-张三", "Ann-Lee"]),
        ("Bo Yang_8_assignsubmission_file_/tree.txt", ["Bo-Yang", "Yang-Bo"]),
    ],
)
def test_a_path_that_fits_several_students_is_ambiguous(path, expected):
    assert MATCHER.match_path(path) == expected


def test_numbers_are_matched_whole():
    matcher = create_matcher(*create_numbered_students(120))
    paths = ("Student1.txt", "student-001-2.txt", "student-11", "hw 3 student 5.txt", "student-121.txt")
    expected = [["student-01"], ["student-01"], ["student-11"], ["student-05"], []]
    assert [matcher.match_path(path) for path in paths] == expected


def test_a_roster_of_ids_alone_matches_by_token():
    assert create_matcher("2021001", "2021002").match_path("Ann Lee 2021002.txt") == ["2021002"]


def test_the_sample_zip_from_chinese_windows_matches_its_roster():
    students = read_roster("roster.txt", (SAMPLES / "gbk-names-roster.txt").read_bytes()).students
    paths = [file.path for file in load_submissions(SAMPLES / "gbk-names.zip")]
    assert decode_paths(paths, create_matcher(*students)) == ["张伟.txt", "王芳.txt", "李娜.txt"]


@pytest.mark.parametrize(
    ("encoding", "name"),
    [
        ("gbk", "郑伟"),  # these bytes are also valid UTF-8
        ("cp950", "許功"),  # each character's second byte is a backslash
        ("cp932", "山田能"),
        ("cp949", "김민수"),
        ("cp866", "Иван Петров"),
        ("cp850", "Søren Ås"),
        ("cp852", "Łukasz Żak"),
        ("cp437", "José García"),
        ("utf-8", "张伟"),
    ],
)
def test_an_undeclared_encoding_is_chosen_by_the_roster(encoding, name):
    raw_name = name.encode(encoding)
    placeholder = "X" * len(raw_name)  # ZipFile would declare any other name as UTF-8
    content = create_zip("in", {f"{placeholder}.txt": b"yes"}).replace(placeholder.encode(), raw_name)
    paths = [file.path for file in extract_submissions({"all.zip": content})]
    assert decode_paths(paths, create_matcher(name, "Bob")) == [f"in/{name}.txt"]


def test_undecodable_names_in_a_directory_are_decoded_too(tmp_path):
    (tmp_path / os.fsdecode("张伟.txt".encode("gbk"))).write_text("yes")
    (tmp_path / "王芳.txt").write_text("yes")
    paths = [file.path for file in load_submissions(tmp_path)]
    assert set(decode_paths(paths, MATCHER)) == {"张伟.txt", "王芳.txt"}

import re
from base64 import b64decode

import pytest

from explorer.data.prepare import prepare_table
from explorer.data.read import read_table
from explorer.engine.learn import learn_model
from explorer.engine.settings import PRESETS, PRUNING_TITLES
from explorer.errors import InputError
from explorer.export.text import format_tree_text
from explorer.homework.assignment import create_assignment, describe_shared_tables
from explorer.homework.documents import build_documents
from explorer.homework.grading import grade_submissions
from explorer.homework.record import from_record, to_record
from explorer.homework.storage import SubmittedFile
from explorer.homework.students import Student, create_numbered_students
from explorer.homework.tables import ExerciseSpec
from explorer.language import use_language
from explorer.lessons.exercises.plants import format_plant_csv
from tests.support import worksheet_solver
from tests.support.languages import CHINESE
from tests.support.trees import format_tree_lines

DEFAULT_SPEC = ExerciseSpec.from_settings(PRESETS["textbook"], has_numeric=True, has_missing=True)


def get_csv_by_stem(homework):
    return {sheet.stem: format_plant_csv(sheet.exercise.data) for sheet in homework.sheets}


@pytest.mark.parametrize("method", PRUNING_TITLES)
@pytest.mark.parametrize("preset", PRESETS)
def test_each_sheet_can_be_solved_from_its_instructions_and_prunes(preset, method):
    variant_index = list(PRESETS).index(preset) + list(PRUNING_TITLES).index(method)
    spec = ExerciseSpec.from_settings(
        PRESETS[preset].replace(prune=method), has_numeric=variant_index % 4 > 0, has_missing=variant_index % 4 > 1
    )
    homework = create_assignment(create_numbered_students(2), spec, "s")
    stored = from_record(to_record(homework))
    for sheet, page in zip(stored.sheets, build_documents(homework).sheets.values(), strict=True):
        data, validation = sheet.exercise
        student, tree = (
            worksheet_solver.WorksheetSolver(page.decode(), data),
            sheet.exercise.learn_solution(stored.settings).tree,
        )
        assert student.solve(validation) == worksheet_solver.list_node_signatures(tree)
        assert 1 < len(tree) <= len(list(student.build_unpruned_tree().iterate_nodes())) - (method != "none")
        assert ("Validation cases" in page.decode()) == (method in ("rep", "pre"))
        assert not tree.is_tied[tree.inner_nodes].any()


@pytest.mark.parametrize(("preset", "min_split"), [("id3", 5), ("cart", 10), ("c45", 8)])
def test_a_sheet_states_min_split_and_its_tree_depends_on_it(preset, min_split):
    spec = ExerciseSpec.from_settings(PRESETS[preset].replace(min_split=min_split), has_numeric=True, has_missing=True)
    homework = from_record(to_record(create_assignment(create_numbered_students(1), spec, "s")))
    (page,), exercise = build_documents(homework).sheets.values(), homework.sheets[0].exercise
    solution = exercise.learn_solution(homework.settings)
    solver = worksheet_solver.WorksheetSolver(page.decode(), exercise.data)
    assert solver.solve() == worksheet_solver.list_node_signatures(solution.tree)
    unlimited = exercise.learn_solution(PRESETS[preset])
    assert len(unlimited.grow_result.grown) > len(solution.grow_result.grown)


def test_the_validation_share_sets_a_sheets_validation_rows():
    settings = PRESETS["id3"].replace(prune="rep", validation_share=0.5)
    (sheet,) = create_assignment(create_numbered_students(1), ExerciseSpec.from_settings(settings), "s").sheets
    assert (len(sheet.exercise.data), len(sheet.exercise.validation)) == (16, 16)
    with pytest.raises(InputError, match=r"4 to 40 validation rows .* gives 144"):
        ExerciseSpec.from_settings(settings.replace(validation_share=0.9))


def test_the_secret_and_the_name_fix_a_table():
    class_list = [Student(name) for name in ("Ann", "Bob", "Cy")]
    first = get_csv_by_stem(create_assignment(class_list, DEFAULT_SPEC, "one"))
    assert (
        first.items() <= get_csv_by_stem(create_assignment([Student("Late"), *class_list], DEFAULT_SPEC, "one")).items()
    )
    other_tables = [
        get_csv_by_stem(create_assignment(class_list, DEFAULT_SPEC, secret)) for secret in ("two", None, None)
    ]
    assert len({table for csv_by_stem in (first, *other_tables) for table in csv_by_stem.values()}) == 12


def create_tables(students):
    return list(get_csv_by_stem(create_assignment(students, DEFAULT_SPEC, "one")).values())


def test_a_table_does_not_depend_on_class_size():
    assert create_tables(create_numbered_students(10))[:9] == create_tables(create_numbered_students(9))
    largest_class = create_numbered_students(2000)
    for count in (9, 10, 99, 100, 999, 1000):
        assert create_numbered_students(count) == largest_class[:count]


def test_a_table_does_not_depend_on_order_or_on_similar_names():
    students = [*map(Student, ["José Díaz", "Jose Diaz", "Li Wei", "Li-Wei", "Wei Li"]), Student("Li Wei", "7")]
    expected = [create_tables([student])[0] for student in students]
    assert create_tables(students) == expected
    assert create_tables(students[::-1]) == expected[::-1]


def test_a_later_namesake_changes_no_table_and_gets_another():
    one_table, two_tables, three_tables = (create_tables([Student("Li Wei")] * count) for count in (1, 2, 3))
    assert one_table == three_tables[:1] and two_tables == three_tables[:2] and len(set(three_tables)) == 3


def test_equal_tables_are_reported():
    homework = create_assignment([*map(Student, ["Li Wei", "Bob", "Li-Wei"])], DEFAULT_SPEC, "one")
    (warning,) = describe_shared_tables(homework)
    assert str(warning).startswith("Li-Wei-a and Li-Wei-b have the same rows.")


def test_sheets_differ_only_in_name_and_rows_and_hold_no_secret():
    homework = create_assignment(
        create_numbered_students(6), ExerciseSpec.from_settings(PRESETS["cart"].replace(prune="ccp")), "swordfish"
    )
    documents = build_documents(homework)
    student_specific_pattern = r'(?s)<div class="part">.*?</table>|<details.*?</details>|student.\d+'
    (page,) = {re.sub(student_specific_pattern, "", page.decode()) for page in documents.sheets.values()}
    assert "α = 0.05" in page and not any(b"swordfish" in page for page in documents.sheets.values())
    assert b"swordfish" in documents.solutions["homework.json"]


def test_the_csv_on_a_sheet_grows_the_solution():
    homework = create_assignment(create_numbered_students(8), DEFAULT_SPEC, "s")
    for sheet, page in zip(homework.sheets, build_documents(homework).sheets.values(), strict=True):
        data = prepare_table(read_table({"a.csv": b64decode(re.search(rb'base64,([^"]+)', page)[1])})).dataset
        actual, expected = (
            learn_model(data, homework.settings).tree,
            sheet.exercise.learn_solution(homework.settings).tree,
        )
        assert sorted(format_tree_lines(actual)) == sorted(format_tree_lines(expected))


def test_the_sample_and_the_rows_keep_their_lines():
    (page,) = build_documents(create_assignment(create_numbered_students(1), DEFAULT_SPEC, "s")).sheets.values()
    assert b"<span>sky = grey</span>" in page and b"<span>light,soil,water,flowers</span>" in page


def test_chinese_homework_has_the_same_rows_and_is_graded_in_any_encoding():
    with use_language(CHINESE):
        students = create_numbered_students(12)
        chinese = create_assignment(students, DEFAULT_SPEC, "s")
        documents = build_documents(chinese, notation="zhou")
    english = create_assignment(students, DEFAULT_SPEC, "s")
    for chinese_sheet, english_sheet in zip(chinese.sheets, english.sheets, strict=True):
        assert chinese_sheet.exercise.data.x.tobytes() == english_sheet.exercise.data.x.tobytes()
    sheet, solution = (next(iter(files.values())).decode() for files in documents)
    assert "<span>光照,土壤,浇水量,开花</span>" in sheet and "<span>天色 = 阴沉</span>" in sheet
    assert "Ent" in solution

    trees = {
        sheet.stem: format_tree_text(sheet.exercise.learn_solution(chinese.settings).tree) for sheet in chinese.sheets
    }
    for encoding in ("utf-8", "gbk", "utf-16"):
        submissions = [SubmittedFile(f"{stem}.txt", tree.encode(encoding)) for stem, tree in trees.items()]
        assert {grade.status for grade in grade_submissions(from_record(to_record(chinese)), submissions)} == {
            "right"
        }, encoding


def test_names_are_escaped_in_html_and_csv():
    documents = build_documents(create_assignment([Student("<script>x</script>"), Student("=1+A1")], DEFAULT_SPEC, "s"))
    assert not any(
        b"<script>" in page for name, page in (documents.sheets | documents.solutions).items() if ".html" in name
    )
    assert b"\n'=1+A1," in documents.solutions["key.csv"]


@pytest.mark.parametrize("changes", [{"min_cases": 50}, {"max_depth": 0}, {"prune": "ccp", "alpha": 0.9}])
def test_impossible_settings_are_rejected(changes):
    with pytest.raises(InputError, match="No small table"):
        create_assignment(create_numbered_students(200), ExerciseSpec.from_settings(PRESETS["id3"].replace(**changes)))

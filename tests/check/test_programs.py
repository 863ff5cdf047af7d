"""Testing by printed trees: correct programs pass, and wrong ones get a diagnosis and a small table."""

import hashlib
import json
from functools import cache

import pytest

from explorer.check.diagnose.mistakes import Mistake
from explorer.check.program import findings, manual_test, tester
from explorer.check.program.manual_test import ManualSubmission
from explorer.check.program.runs import RunFailure
from explorer.check.program.suite import LEVELS, list_numeric_only_tables, list_tables
from explorer.check.program.tree_tester import TreeTester
from explorer.check.report import check_tree
from explorer.data.prepare import prepare_table
from explorer.engine.learn import learn_model
from explorer.engine.progress import Progress
from explorer.engine.settings import PRESETS
from explorer.errors import InputError
from explorer.export.text import format_tree_text
from explorer.paths import ROOT
from explorer.state import archive
from explorer.state.failing_table import apply_stored_diagnosis, build_failure_snapshot
from tests.check.shapes import learn_bundled_model
from tests.check.student_program import Student

ALGORITHMS = {"id3": {}, "textbook": {"criterion": "ratio"}, "cart": {"criterion": "gini", "binary": True}}
BUGS = [
    ("id3", "lowest", Mistake.WORST_CHOSEN),
    ("cart", "lowest", Mistake.WORST_CHOSEN),
    ("id3", "added", Mistake.BRANCHES_ADDED),
    ("textbook", "averaged", Mistake.BRANCHES_AVERAGED),
    ("id3", "whole", Mistake.WHOLE_TABLE_SCORED),
    ("id3", "pure 1", Mistake.PURE_IS_ONE),
    ("id3", "pure -1", Mistake.PURE_IS_MINUS_ONE),
    ("id3", "shared", Mistake.SHARED_LIST),
    ("id3", "shifted", Mistake.NAMES_SHIFTED),
    ("id3", "first", Mistake.LEAF_TAKES_FIRST),
    ("id3", "rarest", Mistake.LEAF_TAKES_RAREST),
    ("id3", "table's", Mistake.LEAF_TAKES_TABLE_MAJORITY),
    ("id3", "first branch", Mistake.FIRST_BRANCH_SCORED),
    ("id3", "last branch", Mistake.LAST_BRANCH_SCORED),
    ("id3", "first wins", Mistake.FIRST_ATTRIBUTE_WINS),
    ("id3", "last wins", Mistake.LAST_ATTRIBUTE_WINS),
    ("id3", "any column", Mistake.MATCHED_IN_ANY_COLUMN),
    ("id3", "whole, not constant", Mistake.WHOLE_TABLE_SCORED),
    ("cart", "class changes", Mistake.CUTS_BETWEEN_ROWS),
    ("id3", "swapped", Mistake.CLASSES_SWAPPED),
    ("id3", "early", Mistake.STOPS_ONE_EARLY),
    ("id3", "column", Mistake.COLUMN_SKIPPED),
    ("cart", "sides", Mistake.BRANCHES_SWAPPED),
    ("cart", "binary once", Mistake.BINARY_USED_ONCE),
    ("textbook", "per value", Mistake.BRANCH_PER_NUMBER),
    ("textbook", "text", Mistake.SORTED_AS_TEXT),
    ("cart", "unsorted", Mistake.NOT_SORTED),
    ("id3", "mean", Mistake.ONLY_THE_MEAN),
    ("id3", "median", Mistake.ONLY_THE_MEDIAN),
    ("cart", "last cut", Mistake.CUT_SKIPPED),
    ("textbook", "once", Mistake.NUMERIC_USED_ONCE),
    ("textbook", "split added", Mistake.SPLIT_INFO_ADDED_UP),
    ("textbook", "share", Mistake.FRACTION_OVER_ROWS),
    ("textbook", "rows", Mistake.ROWS_COUNTED),
    ("textbook", "overwritten", Mistake.WEIGHT_OVERWRITTEN),
    ("textbook", "category", Mistake.MISSING_AS_CATEGORY),
    ("id3", "rho", Mistake.KNOWN_FRACTION_OMITTED),
]


def create_tree_printer(preset, **options):
    return lambda table: repr(Student(table.to_csv(), **ALGORITHMS[preset] | options).grow_tree())


def run_tester(print_tree, preset, levels=tuple(LEVELS), allow_nominal_only=False, **arguments):
    tree_tester = TreeTester(lambda request: print_tree(request.table), PRESETS[preset], Progress(), **arguments)
    return tree_tester.run_levels(levels, allow_nominal_only)


@cache
def run_student(preset, **options):
    """Tests share the returned outcome, so they must not modify it."""
    return run_tester(create_tree_printer(preset, **options), preset)


def compute_digest(tables):
    return hashlib.sha256("".join(table.to_csv() for table in tables).encode()).hexdigest()[:12]


@pytest.mark.parametrize(("version", "digest"), [(1, "1def8e387ada"), (2, "4fc1ebfe7d4c")])
def test_the_tables_of_saved_sessions_never_change(version, digest):
    assert compute_digest(step.table for step in manual_test.list_steps(version)) == digest


def test_trees_saved_in_version_1_are_judged_by_their_own_tables():
    trees = {index: create_tree_printer("id3")(step.table) for index, step in enumerate(manual_test.list_steps(1))}
    submission = ManualSubmission.from_draft(json.dumps(trees))
    edited = ManualSubmission.from_draft(submission.replace_tree(11, "").to_draft())
    assert dict(submission.trees) == trees and (edited.version, len(edited.trees)) == (1, 11)
    result = manual_test.evaluate_submission(edited, PRESETS["id3"])
    assert all(result.is_step_correct(step) for step in range(11))


@pytest.mark.parametrize("draft", ["", "[]", "{}", '{"x": "a"}', '{"version": 3, "trees": {"0": "a"}, "renames": []}'])
def test_a_damaged_or_unknown_draft_is_empty(draft):
    assert ManualSubmission.from_draft(draft) == ManualSubmission()


def test_columns_share_values_with_each_other_and_the_class():
    *columns, labels = map(set, zip(*list_tables("nominal")[0].rows, strict=True))
    assert all(labels <= values for values in columns)


@pytest.mark.parametrize("tables", [list_tables("nominal"), list_tables("numeric"), list_numeric_only_tables()])
def test_equal_rows_of_different_classes_come_last(tables):
    has_conflict = [len({row[:-1] for row in table.rows}) < len(set(table.rows)) for table in tables]
    assert has_conflict == sorted(has_conflict) and not any(has_conflict[:8]) and has_conflict[-1]


@pytest.mark.parametrize(
    ("preset", "convention"), [*((preset, "") for preset in ALGORITHMS), ("id3", "tests anything")]
)
def test_a_correct_program_passes_with_any_tie_breaks(preset, convention):
    report = findings.serialize_outcome(run_student(preset, convention=convention))
    assert (report["passed"], report["table"], report["explanations"]) == (True, None, [])


@pytest.mark.parametrize(
    ("options", "expected_text"),
    [
        ({"convention": "needs gain"}, '"Zero-gain splits" off'),
        ({"convention": "cut by ratio"}, '"Cut chosen by" set to Gain ratio'),
        ({"convention": "known split"}, '"Missing values in split information" off'),
        ({"convention": "depth 3"}, '"Maximum depth" set to 3'),
        ({"convention": "5 cases"}, '"Minimum node size" set to 5'),
        ({"criterion": "gain"}, "another algorithm"),
    ],
    ids=str,
)
def test_a_consistent_convention_passes_with_a_warning(options, expected_text):
    outcome = run_student("textbook", **options)
    assert outcome.table is None and expected_text in findings.format_outcome(outcome)


@pytest.mark.parametrize("requested_preset", ["c45", "id3"])
def test_the_real_c45_passes_as_itself(requested_preset):
    outcome = run_tester(lambda table: format_tree_text(learn_model(table.data, PRESETS["c45"]).tree), requested_preset)
    assert outcome.table is None and bool(outcome.diagnosis.convention.changes) == (requested_preset != "c45")


@pytest.mark.usefixtures("skip_mistake_search")
@pytest.mark.slow
@pytest.mark.parametrize(("preset", "bug", "mistake"), BUGS, ids=[f"{preset} {bug}" for preset, bug, _ in BUGS])
def test_a_known_mistake_is_named_with_a_small_table(preset, bug, mistake):
    outcome = run_student(preset, bug=bug)
    equivalent_mistakes = {Mistake.NO_MINUS_SIGN} if mistake == Mistake.WORST_CHOSEN else set()
    assert outcome.diagnosis.mistakes[:1] == (mistake,) and set(outcome.diagnosis.mistakes) <= {
        mistake,
        *equivalent_mistakes,
    }
    assert len(outcome.table.rows) <= (9 if bug in ("pure -1", "overwritten") else 8)
    text, model = create_tree_printer(preset, bug=bug)(outcome.table), learn_model(outcome.table.data, PRESETS[preset])
    assert not check_tree(text, model, is_thorough=False).is_correct


@pytest.mark.slow
@pytest.mark.parametrize(("preset", "bug", "mistake"), BUGS, ids=[f"{preset} {bug}" for preset, bug, _ in BUGS])
def test_the_manual_test_distinguishes_the_mistakes(preset, bug, mistake):
    trees = tuple(enumerate(create_tree_printer(preset, bug=bug)(step.table) for step in manual_test.list_steps()))
    diagnoses = (
        manual_test.evaluate_submission(ManualSubmission(trees[:count]), PRESETS[preset]).diagnosis
        for count in (4, 8, 12)
    )
    assert next(diagnosis for diagnosis in diagnoses if not diagnosis.is_correct).mistakes[:1] == (mistake,)


def test_a_mistake_is_found_beside_a_convention():
    diagnosis = run_student("textbook", bug="once", convention="cut by ratio").diagnosis
    assert (diagnosis.mistakes, diagnosis.convention.changes) == ((Mistake.NUMERIC_USED_ONCE,), (("cut_by", "ratio"),))


@pytest.mark.parametrize("bug", ["favours late", "three"])
def test_an_unknown_bug_gets_a_small_table_and_the_nodes_numbers(bug):
    outcome = run_student("id3", bug=bug)
    text = findings.format_outcome(outcome)
    assert len(outcome.table.rows) <= 8 and not outcome.diagnosis.mistakes
    assert "No convention or known mistake" in text and "the entropy is" in text and "has gain" in text


def test_id3_need_not_cut_numbers_unless_it_is_asked_to():
    outcome = run_tester(create_tree_printer("id3", bug="per value"), "id3", allow_nominal_only=True)
    assert outcome.table is None and "--up-to numeric" in findings.format_outcome(outcome)


def test_a_mistake_that_a_convention_equals_names_it():
    report = findings.serialize_outcome(run_tester(create_tree_printer("id3", bug="rho"), "id3", ["gaps"]))
    assert [(explanation["kind"], explanation["changes"]) for explanation in report["explanations"]] == [
        ("mistake", {}),
        ("convention", {"missing_scoring": "ignore"}),
    ]


def test_shrinking_stops_after_a_count_of_runs(monkeypatch):
    monkeypatch.setattr(tester, "MAX_SHRINK_RUNS", 5)
    tables = []

    def crash_on_large_tables(table):
        tables.append(table)
        return RunFailure("crash", "") if len(table.rows) > 22 else create_tree_printer("id3")(table)

    assert len(run_tester(crash_on_large_tables, "id3").table.rows) > 22 and len(tables) == 12 + 5


def test_a_crash_is_not_shrunk_to_another_crash():
    def crash(table):
        if len(table.rows) > 22 or len(table.rows) < 6:
            return RunFailure("crash", "", "KeyError: 1" if len(table.rows) > 22 else "IndexError: 2")
        return create_tree_printer("id3")(table)

    outcome = run_tester(crash, "id3")
    assert (len(outcome.table.rows), outcome.result.output, outcome.is_due_to_conflict) == (23, "KeyError: 1", False)


@pytest.mark.parametrize(("is_slow_when_small", "row_count"), [(False, 2), (True, 30)])
def test_a_hang_is_shrunk_with_the_short_timeout_and_confirmed_with_the_full_one(is_slow_when_small, row_count):
    hangs = []

    def run(request):
        is_hang = request.table.find_conflict() and not (is_slow_when_small and len(request.table.rows) < 20)
        if is_hang or (is_slow_when_small and request.has_short_timeout):
            hangs.append(request.has_short_timeout)
            return RunFailure("hang", "")
        return create_tree_printer("id3")(request.table)

    outcome = TreeTester(run, PRESETS["id3"], Progress()).run_levels(["nominal"])
    assert len(outcome.table.rows) == row_count and outcome.is_due_to_conflict
    assert hangs.count(False) <= 2 and hangs.count(True) <= tester.MAX_HANG_RUNS


def test_random_settings_are_rejected():
    with pytest.raises(InputError, match="at random"):
        TreeTester(create_tree_printer("id3"), PRESETS["id3"].replace(prune="rep"), Progress())


@pytest.mark.parametrize(("preset", "bug"), [("id3", "added"), ("textbook", "mean"), ("textbook", "category")])
def test_the_snapshot_opens_check_with_the_same_diagnosis(preset, bug):
    outcome = run_student(preset, bug=bug)
    snapshot = archive.read_archive(
        archive.write_archive(build_failure_snapshot(outcome.result, outcome.diagnosis, 30, preset))
    )
    table_snapshot, text = snapshot.tables[snapshot.table_key], snapshot.drafts["draft-tree"]
    data = prepare_table(table_snapshot.source.table, table_snapshot.view.roles).dataset
    model = learn_model(data, table_snapshot.view.settings)
    report, difference_index = apply_stored_diagnosis(
        check_tree(text, model), text, model, snapshot.drafts["draft-cause"]
    )
    assert (
        snapshot.page == "check" and report.differences[difference_index].path == findings.find_difference(outcome).path
    )
    assert "of the 30 trees" in str(report.explanations[0].text)
    other_model = learn_model(data, table_snapshot.view.settings.replace(max_depth=9))
    other_report = check_tree(text, other_model)
    assert apply_stored_diagnosis(other_report, text, other_model, snapshot.drafts["draft-cause"]) == (other_report, 0)


@pytest.mark.parametrize(
    ("bug", "mistake"),
    [("lowest", Mistake.WORST_CHOSEN), ("sign", Mistake.NO_MINUS_SIGN), ("whole", Mistake.WHOLE_TABLE_SCORED),
     ("pure 1", Mistake.PURE_IS_ONE), ("shifted", Mistake.NAMES_SHIFTED), ("swapped", Mistake.CLASSES_SWAPPED)],
)  # fmt: skip
def test_check_names_ordinary_bugs_on_play_tennis(bug, mistake):
    csv = "\n".join(line.partition(",")[2] for line in (ROOT / "datasets" / "play-tennis.csv").read_text().splitlines())
    text = repr(
        Student(csv.replace("Yes", "good").replace(",No\n", ",bad\n").removesuffix("No") + "bad", bug).grow_tree()
    )
    explanations = check_tree(
        text.replace("good", "Yes").replace("bad", "No"), learn_bundled_model("play-tennis")
    ).explanations
    assert explanations[0].kind == "mistake" and any(
        str(mistake.label) in str(explanation.text) for explanation in explanations[:2]
    )


def test_check_names_two_swapped_leaves():
    text = (
        format_tree_text(learn_bundled_model("play-tennis").tree)
        .replace("High: No", "High: Yes")
        .replace("Normal: Yes", "Normal: No")
    )
    assert str(Mistake.LEAVES_SWAPPED.label) in str(
        check_tree(text, learn_bundled_model("play-tennis")).explanations[0].text
    )

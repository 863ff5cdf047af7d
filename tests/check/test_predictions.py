"""Testing by predictions: correct programs pass, and wrong ones get a diagnosis."""

import io
import random
from itertools import pairwise

import pandas as pd
import pytest
from sklearn.tree import DecisionTreeClassifier

from explorer.check.diagnose.mistakes import Mistake
from explorer.check.program import findings
from explorer.check.program.convention import NO_CHANGES
from explorer.check.program.prediction_tables import list_prediction_tables
from explorer.check.program.prediction_tester import PredictionTester
from explorer.check.program.predictions import parse_labels, select_cases
from explorer.check.program.runs import RunFailure
from explorer.check.program.suite import LEVELS, list_tables
from explorer.engine.progress import Progress
from explorer.engine.settings import PRESETS
from explorer.errors import InputError
from tests.check.student_program import Student
from tests.check.test_programs import ALGORITHMS, BUGS


def create_runner(preset, **options):
    def run(request):
        try:
            return Student(request.table.to_csv(), **ALGORITHMS[preset] | options).predict(request.cases_csv)
        except KeyError as error:
            return RunFailure("crash", "", f"KeyError: {error}")

    return run


def run_tester(run, preset, levels=tuple(LEVELS), allow_nominal_only=False, **arguments):
    return PredictionTester(run, PRESETS[preset], Progress(), **arguments).run_levels(levels, allow_nominal_only)


def predict_with_scikit_learn(table_csv, cases_csv, seed=0, **parameters):
    table, cases = (pd.read_csv(io.StringIO(text)) for text in (table_csv, cases_csv))
    x = pd.get_dummies(table.iloc[:, :-1])
    classifier = DecisionTreeClassifier(random_state=seed, **parameters).fit(x, table.iloc[:, -1])
    return list(map(str, classifier.predict(pd.get_dummies(cases).reindex(columns=x.columns, fill_value=False))))


class RandomStudent(Student):
    """A correct program that makes each free choice at random."""

    def __init__(self, csv, seed, **options):
        self.random = random.Random(seed)
        conventions = ["", "needs gain"] if options.get("binary") else ["", "needs gain", "tests anything"]
        super().__init__(csv, convention=self.random.choice(conventions), **options)
        self.random.shuffle(self.all_cases)

    def list_cuts(self, cells, labels):
        values = sorted(set(map(float, cells)))
        offset = self.random.choice([0, 0.5, 0.999])  # ≤ the lower neighbour, the midpoint, < the upper one
        cuts = [low + offset * (high - low) for low, high in pairwise(values)]
        return self.random.sample(cuts, len(cuts))

    def find_best_test(self, column, cases):
        result = super().find_best_test(column, cases)
        return result and (result[0] + self.random.random() * 1e-10, result[1])


@pytest.mark.parametrize("preset", ALGORITHMS)
@pytest.mark.parametrize("level", LEVELS)
def test_correct_programs_agree_on_the_selected_cases_despite_ties(preset, level):
    generator = random.Random(0)
    for table in list_tables(level)[-4:]:
        table = table.select_rows(generator.sample(range(len(table.rows)), min(len(table.rows), 14)))
        cases = select_cases(table, PRESETS[preset], NO_CHANGES)
        outputs = {
            RandomStudent(table.to_csv(), seed, **ALGORITHMS[preset]).predict(cases.to_csv()) for seed in range(6)
        }
        assert not any("None" in output for output in outputs)
        # A training row is the fallback if every case is ambiguous.
        assert len(outputs) == 1 or len(set(cases.rows)) == 1


def test_the_tables_have_no_ties_and_the_cases_include_unseen_combinations():
    unseen_count = 0
    for table in list_prediction_tables("nominal", PRESETS["id3"])[:11]:
        trees = [RandomStudent(table.to_csv(), seed).grow_tree() for seed in range(3)]
        assert trees[0] == trees[1] == trees[2]
        unseen_count += len(
            set(select_cases(table, PRESETS["id3"], NO_CHANGES).rows) - {row[:-1] for row in table.rows}
        )
    assert unseen_count > 100


@pytest.mark.parametrize("text", ["tree\n\n1\n0\n2\n", "1.0\r\n'0'\r\n\r\n[2]", "one\n0\n2"])
def test_the_last_lines_are_the_classes(text):
    assert parse_labels(text, ("2", "1", "0"), 3, [("one", "1")]).tolist() == [1, 2, 0]


@pytest.mark.parametrize(
    ("text", "cause"),
    [("good bad", "1 line for 2 cases"), ("good\nbad\nDone", '"Done" is among'), ("good\nnot good", '"not good"')],
)
def test_other_output_is_rejected_with_the_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        parse_labels(text, ("good", "bad"), 2, [])


def test_predictions_for_the_training_rows_get_no_verdict():
    outcome = run_tester(lambda request: "\n".join(row[-1] for row in request.table.rows), "id3")
    assert not outcome.has_verdict and "does not end with one class" in findings.describe_outcome(outcome)


@pytest.mark.slow
@pytest.mark.parametrize(("levels", "is_numeric_only"), [(["nominal", "numeric"], False), (["numeric"], True)])
def test_scikit_learn_passes_as_cart(levels, is_numeric_only):
    def run(request):
        return "\n".join(predict_with_scikit_learn(request.table.to_csv(), request.cases_csv))

    outcome = run_tester(run, "cart", levels, is_numeric_only=is_numeric_only)
    assert (outcome.table, outcome.diagnosis.convention, list(outcome.passed_counts)) == (None, NO_CHANGES, levels)


@pytest.mark.slow
@pytest.mark.parametrize("convention", ["", "raises"])
def test_another_criterion_passes_even_if_its_tree_lacks_a_branch_for_some_case(convention):
    outcome = run_tester(create_runner("id3", criterion="ratio", convention=convention), "id3", ["nominal"])
    assert (outcome.table, outcome.diagnosis.convention.changes) == (None, (("criterion", "ratio"),))


@pytest.mark.slow
def test_id3_may_take_numbers_as_categories():
    outcome = run_tester(create_runner("id3", bug="per value", convention="raises"), "id3", allow_nominal_only=True)
    assert outcome.table is None and "--up-to numeric" in findings.format_outcome(outcome)


def find_first_error(preset, bug, level):
    for table in list_prediction_tables(level, PRESETS[preset]):
        cases_csv = select_cases(table, PRESETS[preset], NO_CHANGES).to_csv()
        expected, actual = (
            Student(table.to_csv(), **ALGORITHMS[preset], bug=bug_name).predict(cases_csv) for bug_name in ("", bug)
        )
        if actual != expected and "None" not in actual:
            return table
    return None


MISSING_VALUE_BUGS = ("share", "rows", "overwritten", "category", "rho")
NUMERIC_BUGS = ("class changes", "per value", "text", "unsorted", "mean", "median", "last cut", "once", "split added")


def get_level(bug):
    return "gaps" if bug in MISSING_VALUE_BUGS else "numeric" if bug in NUMERIC_BUGS else "nominal"


@pytest.mark.slow
def test_every_known_mistake_changes_a_prediction_on_its_first_applicable_level():
    assert [bug for preset, bug, _ in BUGS if not find_first_error(preset, bug, get_level(bug))] == []


IDENTIFIABLE_BUGS = ("last branch", "first wins", "last wins", "any column", "whole, not constant", "swapped", "mean")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("preset", "bug", "mistake"), [entry for entry in BUGS if entry[1] in IDENTIFIABLE_BUGS], ids=str
)
def test_a_known_mistake_is_named_with_a_small_table(preset, bug, mistake):
    outcome = run_tester(create_runner(preset, bug=bug), preset, [get_level(bug)])
    report = findings.serialize_outcome(outcome)
    assert outcome.diagnosis.mistakes == (mistake,) and len(outcome.table.rows) <= 8
    [case, *_] = report["misclassified"]
    correct_student = Student(report["table"], **ALGORITHMS[preset])
    assert correct_student.classify(correct_student.grow_tree(), case["case"]) == case["ours"] != case["yours"]


@pytest.mark.slow
def test_mistakes_with_the_same_predictions_are_named_together():
    outcome = run_tester(create_runner("id3", bug="sign"), "id3", ["nominal"])
    assert set(outcome.diagnosis.mistakes) == {Mistake.WORST_CHOSEN, Mistake.NO_MINUS_SIGN}
    assert findings.format_outcome(outcome).count("cannot tell apart") == 2

"""A verdict on a program is never based on an assumption that its tables do not support."""

import re

import pytest

from explorer.check.diagnose.mistakes import Mistake
from explorer.check.program import findings, manual_test
from explorer.check.program.manual_test import ManualSubmission
from explorer.engine.settings import PRESETS
from tests.check.test_programs import create_tree_printer, run_tester


def rename_leaves(text, names):
    return re.sub(r"(?<=: )'(good|bad|fair)'", lambda match: repr(names.get(match[1], match[1])), text)


def print_with_names(names, bug=""):
    return lambda table: rename_leaves(create_tree_printer("id3", bug=bug)(table), names)


def print_with_changing_names(table):
    names = {"good": "kappa", "bad": "sigma"} if len(table.header) % 2 else {"good": "sigma", "bad": "kappa"}
    return print_with_names(names)(table)


def test_consistent_assumptions_pass_with_a_warning():
    outcome = run_tester(print_with_names({"good": "kappa", "bad": "sigma"}), "id3", ["nominal"])
    report = findings.serialize_outcome(outcome)
    assert report["passed"] and "with a warning" in findings.describe_outcome(outcome)
    meanings = {(entry["theirs"].removeprefix("grade:"), entry["ours"]) for entry in report["assumptions"]}
    assert meanings == {("kappa", "good"), ("sigma", "bad")}


@pytest.mark.slow
def test_assumptions_that_differ_between_tables_give_no_verdict():
    outcome = run_tester(print_with_changing_names, "id3", ["nominal"])
    text = findings.format_outcome(outcome)
    assert not outcome.has_verdict and "--rename " in text and "kappa=" in text and "bug" not in text
    assert findings.serialize_outcome(outcome)["explanations"][0]["kind"] == "unconfirmed"


def test_a_rename_decides_the_verdict():
    renames = [("kappa", "bad"), ("sigma", "good")]
    outcome = run_tester(print_with_names({"good": "kappa", "bad": "sigma"}), "id3", ["nominal"], renames=renames)
    assert outcome.has_verdict and outcome.diagnosis.mistakes == (Mistake.CLASSES_SWAPPED,)


def test_reversed_labels_never_pass():
    outcome = run_tester(print_with_names({"good": "no", "bad": "yes"}), "id3", ["nominal"])
    assert outcome.table is not None


@pytest.mark.slow
@pytest.mark.parametrize("is_unreadable", [lambda table: len(table.header) == 3, lambda table: len(table.rows) < 8])
def test_output_that_cannot_be_read_is_never_a_bug(is_unreadable):
    outcome = run_tester(
        lambda table: "..." if is_unreadable(table) else create_tree_printer("id3", bug="three")(table), "id3"
    )
    assert not outcome.has_verdict and "bug" not in findings.format_outcome(outcome)


def test_pasted_trees_follow_the_same_rule_until_the_user_confirms():
    steps = manual_test.list_steps()[:4]
    names = [{"good": "kappa", "bad": "sigma"}] * 3 + [{"good": "sigma", "bad": "kappa"}]
    submission = ManualSubmission(
        tuple(enumerate(print_with_names(entry)(step.table) for entry, step in zip(names, steps, strict=True)))
    )
    result = manual_test.evaluate_submission(submission, PRESETS["id3"])
    assert not result.has_verdict and {result.is_step_correct(step) for step in range(4)} == {None}
    confirmed = ManualSubmission.from_draft(
        submission.add_rename("kappa", "good").add_rename("sigma", "bad").to_draft()
    )
    result = manual_test.evaluate_submission(confirmed, PRESETS["id3"])
    assert [result.is_step_correct(step) for step in range(4)] == [True, True, True, False]


def test_a_table_that_is_unreadable_where_a_value_is_a_class_is_replaced():
    def print_tree(table):
        return "..." if any("good" in row[:-1] for row in table.rows) else create_tree_printer("id3")(table)

    assert run_tester(print_tree, "id3", ["nominal"]).passed_counts == {"nominal": 12}

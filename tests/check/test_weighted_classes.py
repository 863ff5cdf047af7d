"""Check, test and homework under class weights."""

import pytest

from explorer.check.program.tester import reject_untestable_settings
from explorer.check.report import check_tree, format_report
from explorer.engine.learn import learn_model
from explorer.engine.settings import PRESETS
from explorer.errors import InputError
from explorer.homework.tables import ExerciseSpec
from tests.support.tables import build_dataset

BALANCED = PRESETS["textbook"].replace(class_weight="balanced")
# Under rain, 2 of 5 flights are late. Balancing weighs them 2 × 2.5 against 3 × 0.625.
DATA = build_dataset(["late"] * 2 + ["punctual"] * 8, sky=["rain"] * 5 + ["clear"] * 5)


def test_weighted_tree_is_the_same_and_shows_case_counts():
    report = check_tree("sky = rain: late\nsky = clear: punctual", learn_model(DATA, BALANCED))
    assert report.is_same
    assert [node.case_counts.sum() for node in report.submitted_nodes] == [10, 5, 5]


@pytest.mark.parametrize("is_thorough", [True, False])
def test_unweighted_tree_is_explained_by_the_setting(is_thorough):
    text = "sky = rain: punctual\nsky = clear: punctual"
    report = check_tree(text, learn_model(DATA, BALANCED), is_thorough=is_thorough)
    assert report.explanations[0].changes == {"class_weight": None}
    assert "These figures include the class weights." in format_report(report)


def test_program_tests_and_homework_reject_what_they_do_not_cover():
    for settings in (BALANCED, PRESETS["textbook"].replace(subsets=True)):
        with pytest.raises(InputError, match="do not cover"):
            reject_untestable_settings(settings)
    with pytest.raises(InputError, match="--class-weight"):
        ExerciseSpec.from_settings(BALANCED)

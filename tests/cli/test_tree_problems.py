"""The notes on a tree that is of no use. Each flag that a note proposes must end that problem."""

import re

import pytest

from tests.support.problem_tables import PROBLEM_TABLES


@pytest.fixture
def run_on_table(run_cli, tmp_path):
    def run_command(command, table, flags):
        PROBLEM_TABLES[table].to_csv(tmp_path / "table.csv", index=False)
        return run_cli(f"{command} table.csv {flags}")

    return run_command


@pytest.mark.parametrize(
    ("table", "flags", "expected_cause", "expected_flags"),
    [
        ("rare", "", 'ends as one leaf: 88% of the cases are "no"', "--class-weight balanced"),
        ("rare", "--preset id3 --max-depth 1", 'Every leaf predicts "no"', "--class-weight balanced"),
        ("towns", "--min-cases 900", '"Minimum cases" rules out every test', "--min-cases 1"),
        ("towns", "--min-split 2000", '"Minimum node size" rules out every test', "--min-split 0"),
        ("towns", "--min-gain 2", '"Minimum gain" rules out every test', "--min-gain 0"),
        ("xor", "", "no attribute gains anything by itself", "--zero-gain"),
        ("noise", "--preset id3 --prune chi2", "Pruning leaves one leaf", "--prune none"),
        ("towns", "", '"town" dominates the tree, with a branch for each of its 25 values', "--subsets"),
        ("vehicles", "", '"vehicle" dominates the tree, and its 100 values have too few cases', "--ignore vehicle"),
    ],
)
def test_the_note_names_the_cause_and_flags_that_end_it(run_on_table, table, flags, expected_cause, expected_flags):
    assert re.search(f"{expected_cause}.* Try {expected_flags}", run_on_table("tree", table, flags).err)
    result = run_on_table("tree", table, f"{flags} {expected_flags}")
    assert expected_cause not in result.err and ":" in result.out.splitlines()[1]


def test_evaluate_notes_a_tree_that_is_no_better_than_the_baseline(run_on_table):
    assert "no better than always predicting" in run_on_table("evaluate", "rare", "--preset id3").err
    assert "no better than" not in run_on_table("evaluate", "rare", "--class-weight balanced").err
    assert "no better than" not in run_on_table("evaluate", "towns", "").err
    assert "too few cases to judge" in run_on_table("evaluate", "noise", "").err


@pytest.mark.parametrize("arguments", ["weather", "iris", "soybean", "credit-g", "iris --max-depth 0"])
def test_a_useful_or_deliberately_cut_tree_has_no_note(run_cli, arguments):
    assert "Try" not in run_cli(f"tree {arguments}").err

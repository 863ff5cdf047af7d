"""Small tables that must give the right tree with no flag beyond those that describe them."""

from pathlib import Path

import pytest

FILES = Path(__file__).parents[1] / "files"


@pytest.mark.parametrize(
    ("arguments", "expected_lines"),
    [
        ("tiny-with-outlier.csv", ["conc <= 0.000000964: a (20.0)", "conc > 0.000000964: b (20.0)"]),
        ("fractional-weights.csv --weight w", ["a = p: u (10.0)", "a = q: v (10.0)"]),
        ("one-row-per-city.csv --weight count", ["city = Paris: yes (40.0)", "city = Rome: no (30.0)"]),
        ("empty-fill-style.xlsx", ["rate <= 35: fail (3.0)", "rate > 35: pass (3.0)"]),
        ("title-over-spaces.txt", ["soil = clay: no (3.0)", "soil = loam: yes (3.0)"]),
        ("lists-of-codes.csv", ["ticked = 1: no (2.0)", "ticked = 2: no (2.0)", "ticked = 1,2: yes (2.0)"]),
    ],
)
def test_the_tree_starts_as_expected(run_cli, arguments, expected_lines):
    assert run_cli(f"tree {FILES}/{arguments}").out.splitlines()[: len(expected_lines)] == expected_lines


def test_unnamed_sample_codes_are_queried_and_sorted_pay_is_not(run_cli):
    assert '"column 1" is kept, but may be an identifier' in run_cli(f"tree {FILES}/sample-codes.data").err
    assert run_cli(f"tree {FILES}/sorted-pay.csv").err == 'Note: The class is "risk", the last column.\n'

"""`evaluate` with --train-percent, --repeats, --sweep and --learning-curve."""

import json
from pathlib import Path

import numpy as np
import pytest
from pytest import approx

WEKA_SPLITS = Path(__file__).parents[1] / "j48" / "diabetes" / "split-90.txt"


def test_repeated_percentage_split_matches_weka(run_cli):
    expected = [
        [[int(cell) for cell in line.split("|")[0].split()] for line in block.splitlines() if "|" in line]
        for block in WEKA_SPLITS.read_text().split("Seed")[1:]
    ]
    report = json.loads(run_cli("evaluate diabetes --train-percent 90 --repeats 10 --format json").out)
    assert [(run["seed"], run["confusion"]) for run in report["runs"]] == list(enumerate(expected, 1))
    accuracies = [np.trace(matrix) / np.sum(matrix) for matrix in expected]
    assert report["mean_accuracy"] == approx(np.mean(accuracies))
    assert report["std_accuracy"] == approx(np.std(accuracies, ddof=1))


@pytest.mark.parametrize("method", ["--folds 3", "--test-share 0.3", "--train-percent 50", "--test labor"])
def test_each_repeat_equals_a_plain_evaluation_with_its_seed(run_cli, method):
    command = f"evaluate labor --prune rep {method} --format json"
    runs = json.loads(run_cli(f"{command} --seed 4 --repeats 2").out)["runs"]
    for seed, run in zip((4, 5), runs, strict=True):
        plain = json.loads(run_cli(f"{command} --seed {seed}").out)
        assert list(run.values()) == [
            plain[key] for key in ("seed", "accuracy", "training_accuracy", "nodes", "confusion")
        ]


def test_one_run_has_no_standard_deviation(run_cli):
    assert run_cli("evaluate play-tennis --repeats 1").out.splitlines()[-3].split()[2:] == ["–"] * 5
    assert json.loads(run_cli("evaluate play-tennis --repeats 1 --format json").out)["std_accuracy"] is None


def test_errors_can_be_read_to_four_decimals(run_cli):
    """At depth 0 the tree misclassifies the 5 of 14 cases that are "no", and at depth 1 it misclassifies 4."""
    lines = run_cli("evaluate play-tennis --test play-tennis --sweep max-depth=0,1 --digits 4").out.splitlines()
    assert [line.split() for line in lines[-2:]] == [
        ["0", "64.29%", "64.29%", "35.71%", "35.71%", "1"],
        ["1", "71.43%", "71.43%", "28.57%", "28.57%", "4"],
    ]


@pytest.mark.parametrize(
    ("flags", "expected"),
    [
        ("--train-percent 100", "between 0 and 100, not 100"),
        ("--train-percent 0.9", "leaves 0 cases to train on and 14 to test"),
        ("--repeats 0", "from 1 to 100, not 0"),
        ("--sweep depth=1", "max-depth, min-split"),
        ("--sweep max-depth=1.5", "Maximum depth must be a whole number"),
        ("--sweep min-cases=none", "not none"),
        ("--sweep min-cases=1,000", "is not a number"),
        ("--sweep min-cases=", "from 1 to 50 values, not 0"),
        ("--sweep min-cases=1..999999999", "not 999,999,999"),
        ("--sweep alpha --sweep min-cases", "--sweep once"),
        ("--sweep alpha --learning-curve", "not allowed with"),
        ("--learning-curve --percents 0,50", "from 0.01 to 100, not 0"),
        ("--percents 50", "needs --learning-curve"),
    ],
)
def test_invalid_flags_give_one_line(run_cli, flags, expected):
    result = run_cli(f"evaluate play-tennis {flags}")
    assert result.status == 2 and expected in result.err and result.err.count("\n") == 1

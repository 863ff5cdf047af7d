"""`predict` and `evaluate`."""

import csv
import json

import pytest
from pytest import approx


def parse_csv_rows(result):
    assert result.status == 0
    return list(csv.reader(result.out.splitlines()))


def test_predict_prints_the_class_then_each_probability(run_cli, write_lines):
    write_lines("new.csv", "windy,note,humidity,outlook", "false,first,?,sunny", "true,second,70,overcast")
    header, first, second = parse_csv_rows(run_cli("predict weather --prune ebp --cases new.csv"))
    assert header == ["prediction", "P(yes)", "P(no)"]
    assert (first[0], float(first[1])) == ("no", approx(0.442857, abs=1e-6))
    assert (second[0], float(second[1])) == ("yes", 1)


def test_the_cases_own_columns_can_pass_through(run_cli, write_lines):
    write_lines("new.csv", "outlook,humidity,windy,note", "rain,80,false,007")
    header, row = parse_csv_rows(run_cli("predict weather --cases new.csv --with-cases"))
    assert (header[3:], row[3:]) == (["outlook", "humidity", "windy", "note"], ["rain", "80", "false", "007"])


@pytest.mark.parametrize("flags", ["", "--binary"])
def test_an_unseen_category_counts_as_unknown_and_is_reported(run_cli, write_lines, flags):
    write_lines("new.csv", "outlook,humidity,windy", "snow,90,true", "?,90,true")
    result = run_cli(f"predict weather --cases new.csv {flags}")
    assert parse_csv_rows(result)[1] == parse_csv_rows(result)[2]
    assert "snow" in result.err


def test_accuracy_is_noted_when_the_cases_have_a_class(run_cli):
    assert "147 of 150" in run_cli("predict iris --cases iris").err


def test_testing_on_the_training_rows_gives_j48s_accuracy(run_cli):
    assert json.loads(run_cli("evaluate iris --test iris --format json").out)["accuracy"] == approx(147 / 150)


def test_cross_validation_is_repeatable_and_close_to_the_published_accuracy(run_cli):
    first, second = (run_cli("evaluate vote --folds 5 --seed 1 --format json").out for _ in range(2))
    assert first == second
    assert json.loads(first)["accuracy"] == approx(0.96, abs=0.02)


def test_the_text_report_gives_the_accuracy(run_cli):
    assert "98.0%" in run_cli("evaluate iris --test iris").out


def test_cross_validation_gives_wekas_metrics_unless_another_seed_is_given(run_cli):
    report = json.loads(run_cli("evaluate diabetes --format json").out)
    assert (report["seed"], report["confusion"]) == (1, [[407, 93], [108, 160]])
    assert report["by_class"]["tested_positive"] == approx(
        {"precision": 0.632, "recall": 0.597, "f1": 0.614, "roc_area": 0.751, "cases": 268}, abs=0.0005
    )
    assert (report["mean_absolute_error"], report["root_mean_squared_error"]) == approx((0.3158, 0.4463), abs=0.00005)
    text = run_cli("evaluate diabetes").out
    assert all(metric in text for metric in ("73.8%", "0.3158", "0.4463", "0.802", "0.614", "0.751"))
    other = json.loads(run_cli("evaluate diabetes --seed 0 --format json").out)
    assert other["seed"] == 0 and other["confusion"] != report["confusion"]


def test_a_holdout_split_keeps_its_seed_of_0(run_cli):
    default, zero, one = (
        run_cli(f"evaluate diabetes --test-share 0.3{seed}").out for seed in ("", " --seed 0", " --seed 1")
    )
    assert default == zero != one

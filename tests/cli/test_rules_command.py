"""rules, and --model rules. The golf figures are those of Quinlan's c4.5rules, Release 8."""

import json
from pathlib import Path

import pytest

GOLF = "golf --preset c45"


def test_golf_has_quinlans_rules(run_cli):
    text = run_cli(f"rules {GOLF}").out
    assert "Rule 1:\n\toutlook = sunny\n\thumidity > 75\n\t->  class Don't Play  [63.0%]\n\nRule 2:" in text
    assert text.endswith("[63.0%]\n\nDefault class: Play\n") and "\t->  class Play  [70.7%]" in text
    document = json.loads(run_cli(f"rules {GOLF} --format json").out)
    assert document["description_length"] == pytest.approx({"Play": 14.9, "Don't Play": 10.5}, abs=0.05)
    assert document["rules"][2] == {
        "conditions": [{"attribute": "outlook", "operator": "=", "value": "overcast"}],
        "class": "Play",
        "accuracy": pytest.approx(0.25 ** (1 / 4)),
    }


def test_a_missing_value_satisfies_no_condition(run_cli, write_lines):
    write_lines("cases.csv", "outlook,humidity,windy", "sunny,90,?", "sunny,?,true")
    rows = [line.split(",") for line in run_cli(f"predict {GOLF} --model rules --cases cases.csv").out.splitlines()]
    assert [row[0] for row in rows] == ["prediction", "Don't Play", "Play"]
    assert float(rows[1][1]) == pytest.approx(0.25 ** (1 / 3))


def test_saved_rules_read_cases_like_their_table(run_cli, write_lines):
    rows = [f"2024-01-0{day};{size};{'ab'[day > 5 or size == '9,5']};4" for day in (1, 2, 6) for size in ("1,5", "9,5")]
    write_lines("train.csv", "day;size;class;n", *rows)
    write_lines("cases.csv", "DAY;size;class;n", "2024-01-13;1;b;2", "2024-01-08;7,5;a;3", "2024-01-08;-99;a;1")
    table = "train.csv --date-parts day --bins size=5 --weight n --missing=-99"
    assert run_cli(f"rules {table} --output rules.json").status == 0
    expected = run_cli(f"predict {table} --model rules --cases cases.csv")
    Path("train.csv").unlink()
    result = run_cli("predict rules.json --cases cases.csv")
    assert result.out == expected.out and [line[0] for line in result.out.splitlines()[1:3]] == ["b", "b"]
    assert "of 6 cases" in result.err


@pytest.mark.parametrize(
    ("table", "expected_text"),
    [
        ("contact-lenses --preset textbook --subsets", " in {"),
        ("contact-lenses --preset cart", " != "),
        ("labor --missing-split branch", " = ?"),
        ("iris --preset textbook --class-weight Iris-setosa=2", " <= 2.45\n"),
        ("golf --max-depth 0", "Default class: Play"),
    ],
)
def test_saved_rules_round_trip(run_cli, table, expected_text):
    run_cli(f"rules {table} --output rules.json")
    assert run_cli("rules rules.json --format json").out_bytes == Path("rules.json").read_bytes()
    assert expected_text in run_cli("rules rules.json").out


@pytest.mark.parametrize(
    ("old", "new", "expected_error"),
    [
        ('"version": 1', '"version": 2', "newer"),
        ('"rules": [', '"rules": [[', "not valid JSON at line"),
        ('"rules": [', '"rules": 1, "other": [', "at rules;"),
        ('"default": "Play"', '"default": 1', "at default;"),
        ('{"Don\'t Play": 1', '{"Rest": 1', "at description_length;"),
        ('["75", "75"]', '["57", "75"]', "at thresholds;"),
        ('"accuracy": 0.5', '"accuracy": 50', "at rules[1].accuracy;"),
        ('"class": "Play"', '"class": "play"', "at rules[2].class;"),
        ('"value": "sunny"', '"value": "foggy"', "at rules[0].conditions[0];"),
        ('"=", "value": "sunny"', '">", "value": "sunny"', "at rules[0].conditions[0];"),
        ('">", "value": 75.0', '">=", "value": 75.0', "at rules[0].conditions[1];"),
        ('">", "value": 75.0', '">", "value": NaN', "at rules[0].conditions[1];"),
    ],
)
def test_an_invalid_value_is_located(run_cli, old, new, expected_error):
    Path("rules.json").write_text(run_cli(f"rules {GOLF} --format json").out.replace(old, new))
    result = run_cli("rules rules.json")
    assert result.status == 2 and expected_error in result.err


def test_a_saved_model_rejects_what_needs_its_table(run_cli):
    run_cli("rules golf --output rules.json")
    run_cli("tree golf --output tree.json")
    for command, expected_error in {
        "tree rules.json": "rule set, which has no rows",
        "evaluate rules.json --model rules": "rule set, which has no rows",
        "rules tree.json": "tree, which has no rows",
        "rules rules.json --confidence 0.1": "--confidence cannot apply",
        "predict rules.json --cases golf --missing-predict fill": "--missing-predict cannot apply",
        "predict rules.json --cases golf --model tree": "--model tree cannot apply",
        "predict tree.json --cases golf --model rules": "--model rules cannot apply",
    }.items():
        assert expected_error in run_cli(command).err


def test_notes_name_ignored_flags_and_an_empty_rule_set(run_cli):
    assert "ignore" not in run_cli(f"rules {GOLF} --confidence 0.3").err
    assert "ignore --prune and --no-raising." in run_cli(f"rules {GOLF} --prune pep --no-raising").err
    assert "No rule is kept" in run_cli(f"rules {GOLF} --max-depth 0").err


def test_evaluate_tests_the_rule_set(run_cli):
    command = f"evaluate {GOLF} --model rules --test golf --format json"
    report = json.loads(run_cli(command).out)
    assert (report["accuracy"], report["rules"], report["conditions"]) == (1, 4, 7)
    for experiment in ("--sweep confidence=0.25", "--learning-curve --percents 100", "--repeats 2"):
        assert '"rule_count": 4' in run_cli(f"{command} {experiment}").out

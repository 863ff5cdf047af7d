import json
from pathlib import Path

import pytest

from explorer.engine.settings import OPTIONS

SAMPLE_DIRECTORY = Path(__file__).with_name("samples")
COMMAND_BY_SAMPLE = {
    "tree.json": "tree table.csv --preset c45 --format json",
    "tree-binary.json": "tree table.csv --preset cart --missing-split branch --max-depth 2 --format json",
    "tree-subsets.json": "tree table.csv --preset textbook --subsets --max-depth 2 --format json",
    "steps-subsets.json": "steps table.csv --preset textbook --subsets --max-depth 1 --format json",
    "tree.txt": "tree table.csv --preset c45",
    "tree.rules.txt": "tree table.csv --preset c45 --format rules",
    "tree.dict.txt": "tree table.csv --preset c45 --format dict",
    "rule-set.txt": "rules table.csv --preset c45",
    "rule-set.json": "rules table.csv --preset c45 --format json",
    "steps.json": "steps table.csv --preset c45 --max-depth 1 --format json",
    "steps.csv": "steps table.csv --preset c45 --format csv",
    "steps-gini.csv": "steps table.csv --preset cart --max-depth 1 --format csv",
    "evaluation.json": "evaluate iris --preset c45 --folds 3 --format json",
    "evaluation.csv": "evaluate iris --preset c45 --folds 3 --format csv",
    "repeats.json": "evaluate iris --train-percent 66 --repeats 2 --format json",
    "repeats.csv": "evaluate iris --train-percent 66 --repeats 2 --format csv",
    "sweep.json": "evaluate iris --folds 3 --sweep max-depth=1,none --format json",
    "sweep.csv": "evaluate iris --folds 3 --sweep max-depth=1,none --format csv",
    "learning-curve.json": "evaluate iris --folds 3 --learning-curve --percents 10,100 --repeats 2 --format json",
    "learning-curve.csv": "evaluate iris --folds 3 --learning-curve --percents 10,100 --repeats 2 --format csv",
}


@pytest.mark.parametrize("file_name", COMMAND_BY_SAMPLE)
def test_command_output_matches_sample(file_name, run_command, assert_matches_sample):
    table_path = Path(__file__).parents[2] / "datasets" / "weather-missing.csv"
    Path("table.csv").write_bytes(table_path.read_bytes())
    assert_matches_sample(file_name, run_command(COMMAND_BY_SAMPLE[file_name]))


def test_predictions_match_sample(run_command, assert_matches_sample):
    Path("cases.csv").write_text("outlook,humidity,windy,prediction\nsunny,70,true,a\n?,90,false,b\n")
    output = run_command("predict --cases cases.csv --with-cases", str(SAMPLE_DIRECTORY / "tree.json"))
    assert_matches_sample("predictions.csv", output)


@pytest.mark.parametrize("file_name", ["tree.json", "tree-binary.json", "tree-subsets.json"])
def test_tree_json_round_trips(file_name, run_command):
    sample_path = SAMPLE_DIRECTORY / file_name
    assert json.loads(run_command("tree --format json", str(sample_path))) == json.loads(sample_path.read_bytes())


def test_non_default_reading_keys_round_trip(run_command):
    sample_text = (SAMPLE_DIRECTORY / "tree.json").read_text("utf-8")
    record = json.loads(sample_text.replace('"yes"', '"1"').replace('"no"', '"0"'))
    reading = {
        "missing": ["-"],
        "exact": ["windy"],
        "decimal": ".",
        "table_decimal": ",",
        "has_header": False,
        "encoding": "gbk",
        "weight": "count",
        "class_type": "int",
    }
    assert all(reading[key] != default for key, default in record["reading"].items())
    Path("tree.json").write_text(json.dumps(record | {"reading": reading}))
    assert json.loads(run_command("tree tree.json --format json"))["reading"] == reading


def test_every_setting_is_stored(run_command):
    """A new setting must be added to `SETTING_KEYS`, or a saved tree or homework would lose it."""
    assert list(json.loads(run_command("tree weather --format json"))["settings"]) == list(OPTIONS)

"""`tree`, and the flags that all commands share."""

import json
from dataclasses import asdict
from pathlib import Path

import pytest

from explorer.data.catalogue import DATASETS_DIRECTORY
from explorer.engine.settings import OPTIONS, PRESETS
from tests.support.tables import DISTINCT_TABLES

J48 = Path(__file__).parents[1] / "j48"
EXPECTED_PREFIXES = {
    "text": b"outlook = sunny\n",
    "rules": b"# Coverage",
    "dict": b"{'outlook': {",
    "json": b'{\n "format": "c45-explorer-tree"',
    "dot": b"digraph",
    "svg": b"<?xml",
    "png": b"\x89PNG",
    "pdf": b"%PDF",
}


@pytest.mark.parametrize("format", EXPECTED_PREFIXES)
def test_each_format_is_printed_or_chosen_by_the_outputs_suffix(run_cli, format):
    result = run_cli(f"tree weather --format {format}")
    assert result.status == 0
    assert result.out_bytes.startswith(EXPECTED_PREFIXES[format])
    assert run_cli(f"tree weather --output tree.{format}")[:2] == (0, b"")
    assert Path(f"tree.{format}").read_bytes().startswith(EXPECTED_PREFIXES[format])


@pytest.mark.parametrize(
    ("options", "flags"),
    [("default", ""), ("unpruned", "--prune none"), ("uncollapsed", "--prune none --no-collapse"),
     ("no-raising", "--no-raising"), ("cf10-m5", "--confidence 0.1 --min-cases 5"), ("binary", "--binary"),
     ("no-mdl", "--no-mdl")],
)  # fmt: skip
def test_flags_give_what_j48s_options_give(run_cli, options, flags):
    assert run_cli(f"tree soybean {flags}").out == (J48 / "soybean" / f"{options}.txt").read_text(encoding="utf-8")


def read_settings(run, line):
    return json.loads(run(f"tree {line} --format json").out)["settings"]


@pytest.mark.parametrize("name", OPTIONS)
def test_every_setting_has_a_flag_that_changes_it_alone(run_cli, name):
    option, defaults, key = OPTIONS[name], asdict(PRESETS["c45"]), name.replace("_", "-")
    if option.value_type is bool:
        value, flag = not defaults[name], f"--no-{key}" if defaults[name] else f"--{key}"
    elif name == "class_weight":
        value, flag = "balanced", f"--{key} balanced"
    else:
        other_choices = (choice for choice in option.choices if choice != defaults[name])
        value = next(other_choices, 3 if option.value_type is int else 0.125)
        flag = f"--{key} {value}"
    assert read_settings(run_cli, f"golf {flag}") == defaults | {name: value}


def test_a_bundled_table_has_its_books_preset_and_a_file_has_c45(run_cli):
    Path("mine.csv").write_bytes((DATASETS_DIRECTORY / "loan.csv").read_bytes())
    assert read_settings(run_cli, "loan") == asdict(PRESETS["id3"])
    assert read_settings(run_cli, "mine.csv") == asdict(PRESETS["c45"])
    assert read_settings(run_cli, "loan --preset textbook") == asdict(PRESETS["textbook"])


@pytest.mark.parametrize("name", DISTINCT_TABLES)
def test_every_bundled_table_is_known_by_name(run_cli, name):
    assert "Size of the tree" in run_cli(f"tree {name}").out


def test_column_flags_choose_the_class_and_the_attributes(run_cli):
    flags = "--target windy --ignore outlook --nominal humidity --format json"
    tree = json.loads(run_cli(f"tree weather {flags}").out)
    assert tree["class"] == "windy"
    assert [(a["name"], bool(a["values"])) for a in tree["attributes"]] == [
        ("humidity", True),
        ("play", True),
    ]


def test_an_identifier_is_excluded_with_a_note_and_can_be_kept(run_cli):
    result = run_cli("tree play-tennis")
    assert "Day" in result.err and "Day" not in result.out
    assert run_cli("tree play-tennis --keep Day").out.startswith("Day = D1")


def test_holding_out_is_noted(run_cli):
    assert "Grown on 100 of 150 rows" in run_cli("tree iris --prune rep").err


def test_a_validation_file_replaces_the_holdout(run_cli):
    for part in ("train", "validation"):
        Path(f"{part}.csv").write_bytes((DATASETS_DIRECTORY / f"watermelon-2.0-{part}.csv").read_bytes())
    result = run_cli("tree train.csv --preset id3 --prune pre --validation validation.csv")
    assert "Grown on" not in result.err
    assert "Number of Leaves  : \t3" in result.out
    assert run_cli("tree watermelon-2.0-train --prune pre").out == result.out


def test_the_alpha_that_is_reported_gives_the_same_tree_again(run_cli):
    for name in ("weather", "golf", "labor", "iris", "loan", "contact-lenses"):
        result = run_cli(f"tree {name} --prune ccp")
        alpha = result.err.split("alpha = ")[1].split()[0].removesuffix(".")
        assert run_cli(f"tree {name} --prune ccp --alpha {alpha}").out == result.out, name


def test_class_weight_flags_accumulate_and_split_at_the_last_equals_sign(run_cli):
    Path("income.csv").write_text("a,income\nx,<=50K\nx,>50K\n")
    flags = "--class-weight >50K=3 --class-weight <=50K=0.5"
    assert read_settings(run_cli, f"income.csv {flags}")["class_weight"] == [["<=50K", 0.5], [">50K", 3]]

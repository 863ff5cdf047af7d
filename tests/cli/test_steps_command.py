"""`steps`: the trace for comparing with one's own program."""

import csv
import json
import sys

import openpyxl
from pytest import approx


def test_json_has_the_documented_fields_in_growing_order(run_cli):
    steps = json.loads(run_cli("steps weather --format json").out)["steps"]
    assert len(steps) == 12
    for step in steps:
        assert {
            "path",
            "weight",
            "class_weights",
            "entropy",
            "chosen",
            "reason",
            "candidates",
            "branches",
        } <= {*step}
    assert [step["path"] for step in steps[:3]] == [
        [],
        ["outlook = sunny"],
        ["outlook = sunny", "humidity <= 77.5"],
    ]
    assert steps[6]["path"] == ["outlook = overcast"]
    assert [step["chosen"] for step in steps[:3]] == ["outlook", "humidity", None]


def test_json_gives_the_roots_scores(run_cli):
    root = json.loads(run_cli("steps weather --format json").out)["steps"][0]
    assert (root["weight"], root["class_weights"]) == (14, {"yes": 9, "no": 5})
    assert root["entropy"] == approx(0.940286, abs=1e-6)
    fields = ("attribute", "gain", "split_info", "gain_ratio", "threshold", "verdict")
    outlook, humidity, _ = ([candidate[field] for field in fields] for candidate in root["candidates"])
    assert outlook == approx(["outlook", 0.199041, 1.8092, 0.110016, None, "chosen"], abs=1e-6)
    assert humidity == approx(["humidity", 0.102244, 0.940286, 0.108737, 82.5, "lower ratio"], abs=1e-6)
    assert root["branches"][1] == approx({"condition": "outlook = overcast", "share": 3 / 13, "weight": 3 + 3 / 13})


def test_text_gives_each_step_its_table_and_its_reason(run_cli):
    blocks = run_cli("steps weather").out.split("\n\n")
    assert len(blocks) == 12
    assert blocks[0].startswith("Step 1 of 12: root")
    assert "0.199   1.809   0.110  outlook (3 ways): chosen" in blocks[0]
    assert "One case has no outlook and goes down all three branches" in blocks[0]


def test_text_ends_with_collapsing_where_it_changes_the_tree(run_cli):
    assert run_cli("steps soybean").out.split("\n\n")[-1].startswith("Collapse:")


def test_csv_has_a_line_for_each_attribute_scored_and_each_other_node(run_cli):
    rows = list(csv.DictReader(run_cli("steps weather-zh --format csv").out.splitlines()))
    assert len(rows) == 6 * 3 + 6  # five tests, and one mixed leaf where no attribute will do
    assert (rows[0]["step"], rows[0]["attribute"]) == ("1", "天气")
    assert float(rows[0]["gain_ratio"]) == approx(0.110016, abs=1e-6)


def test_csv_has_the_same_columns_when_the_root_is_pure(run_cli, write_lines):
    write_lines("pure.csv", "size,class", "small,a", "large,a", "small,a")
    headers = [run_cli(f"steps {name} --format csv").out.splitlines()[0] for name in ("pure.csv", "weather")]
    assert headers[0] == headers[1]


def test_an_xlsx_suffix_selects_the_workbook(run_cli):
    assert run_cli("steps weather --output weather.xlsx").status == 0
    expected = ["Data", "Calculation", "Thresholds", "Pruning", "Rules", "Confusion matrix", "Weights"]
    expected += ["Simplification", "Selection", "Rule set", "Matches"]
    assert openpyxl.load_workbook("weather.xlsx").sheetnames == expected


def test_a_workbook_is_not_printed_to_a_terminal(run_cli, monkeypatch):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    result = run_cli("steps weather --format xlsx")
    assert (result.status, result.out_bytes) == (2, b"")
    assert "--output" in result.err

"""`check`: status 0 for the same tree, 1 for another."""

import json

import pytest


@pytest.mark.parametrize("format", ["text", "dict", "json"])
@pytest.mark.parametrize("name", ["weather", "watermelon-2.0a", "labor"])
def test_an_exported_tree_is_the_same_tree(run_cli, name, format):
    run_cli(f"tree {name} --format {format} --output mine.txt")
    assert run_cli(f"check {name} --tree mine.txt").status == 0


def test_another_tree_gives_status_1_and_the_documented_fields(run_cli):
    run_cli("tree weather --cut-by ratio --output mine.txt")
    result = run_cli("check weather --tree mine.txt --format json")
    report = json.loads(result.out)
    assert (result.status, report["same"], report["path"]) == (1, False, [])
    assert "humidity" in report["yours"] and "outlook" in report["ours"] and report["explanations"]

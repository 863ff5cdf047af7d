"""`--output` never replaces an input, and its suffix never misnames the content."""

from pathlib import Path

import pytest

from explorer.data.catalogue import CATALOGUE, DATASETS_DIRECTORY


@pytest.fixture(autouse=True)
def input_files(run_cli, write_lines, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("USERPROFILE", str(tmp_path))
    write_lines("t.names", "a, b.", "x: continuous.")
    write_lines("t.data", "1,a", "2,b")
    write_lines("t.test", "1,a")
    for name in ("t.csv", "cases.csv"):
        write_lines(name, "x,y", "1,a", "3,b")


@pytest.mark.parametrize(
    "command",
    [
        "tree t.names --output t.data",
        "tree t.data --output t.names",
        "tree t --output t.data",
        "steps ~/t.csv --output t.csv",
        "steps t.csv --output ~/t.csv",
        "steps t.csv --output link.csv",
        "predict t.csv --cases ~/cases.csv --output cases.csv",
        "evaluate t.csv --test t.test --format text --output t.names",
        "steps t.csv --prune rep --validation ~/cases.csv --output ./cases.csv",
    ],
)
def test_no_input_is_replaced(run_cli, command):
    Path("link.csv").hardlink_to("t.csv")
    contents = {path: path.read_bytes() for path in Path().iterdir()}
    result = run_cli(command)
    assert result.status == 2 and "one of the inputs" in result.err
    assert {path: path.read_bytes() for path in Path().iterdir()} == contents


def test_a_bundled_tables_files_are_inputs_too(run_cli, monkeypatch):
    monkeypatch.setattr("explorer.cli.common.write_output", lambda *_: pytest.fail("It would write."))
    entry = next(entry for entry in CATALOGUE.values() if entry.validation)
    for name in (entry.file, entry.validation):
        assert "one of the inputs" in run_cli(f"steps {entry.key} --output {DATASETS_DIRECTORY / name}").err


@pytest.mark.parametrize(
    "command",
    [
        *(f"tree t.csv --output out.{suffix}" for suffix in ("jpg", "JPEG", "xlsx", "docx", "html", "csv", "gz")),
        "tree t.csv --format png --output out.jpg",
        "steps t.csv --output out.pdf",
        "predict t.csv --cases cases.csv --output out.xlsx",
        "evaluate t.csv --output out.png",
        "share t.csv --output out.pdf",
    ],
)
def test_a_suffix_of_another_format_is_an_error(run_cli, command):
    result = run_cli(command)
    assert result.status == 2 and "does not write" in result.err and not list(Path().glob("out.*"))


@pytest.mark.parametrize(
    ("arguments", "expected_start"),
    [
        ("tree t.csv --output out", ": a"),
        ("tree t.csv --output out.txt", ": a"),
        ("tree t.csv --output ~/out.log", ": a"),
        ("tree t.csv --output out.gv", "digraph"),
        ("tree t.csv --format dict --output out.md", "'a'"),
        ("steps t.csv --output out.htm", "<!doctype html>"),
    ],
)
def test_other_suffixes_are_written(run_cli, arguments, expected_start):
    assert run_cli(arguments).status == 0
    (path,) = Path().glob("out*")
    assert path.read_text("utf-8").lstrip().startswith(expected_start)

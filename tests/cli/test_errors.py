"""A bad file or option ends with one clear line and status 2."""

from pathlib import Path

import pytest

EXPECTED_ERRORS = {
    "tree absent.csv": "absent.csv",
    "tree empty.csv": "empty",
    "tree header.csv": "header.csv",
    "tree picture.csv": "picture.csv",
    "tree ragged.csv": "ine 3",
    "tree .": "directory",
    "tree": "FILE",
    "grow weather": "grow",
    "tree weather --colour": "--colour",
    "tree weather --format gif": "gif",
    "tree weather --preset c50": "c50",
    "tree weather --confidence 0.9": "confidence",
    "tree weather --confidence nan": "confidence",
    "tree weather --min-cases -1": "min-cases",
    "tree weather --min-cases two": "min-cases",
    "tree weather --alpha inf": "alpha",
    "tree weather --seed 99999999999": "seed",
    f"tree weather --max-depth {10**400}": "max-depth",
    "tree weather --target pressure": "pressure",
    "tree weather --ignore pressure": "pressure",
    "tree weather --output absent/tree.txt": "cannot be written",
    "tree good.csv --output good.csv": "one of the inputs",
    "tree weather --prune rep --validation absent.csv": "absent.csv",
    "tree weather --prune rep --validation unlabelled.csv": "play",
    "steps weather --blank": "html",
    "predict weather": "--cases",
    "predict weather --cases narrow.csv": "humidity",
    "evaluate weather --folds 1": "fold",
    "evaluate weather --test-share 2": "share",
    "evaluate weather --folds 3 --test weather": "--folds",
    "evaluate weather --test unlabelled.csv": "play",
    "check weather --tree absent.txt": "absent.txt",
    "check weather --tree empty.csv": "",
    "check weather --tree picture.csv": "",
    "app --port 0": "port",
}


@pytest.mark.parametrize("line", EXPECTED_ERRORS, ids=lambda line: line[:60])
def test_invalid_input_gives_a_one_line_error(run_cli, write_lines, line):
    write_lines("empty.csv")
    write_lines("header.csv", "size,class")
    write_lines("good.csv", "size,class", "small,a", "large,b")
    write_lines("ragged.csv", "size,class", "small,a", "large,b,c,d", "small,a")
    write_lines("narrow.csv", "outlook,windy", "sunny,true")
    write_lines("unlabelled.csv", "outlook,humidity,windy", "sunny,70,true")
    Path("picture.csv").write_bytes(b"\x89PNG\r\n\x1a\n" + bytes(range(256)))
    result = run_cli(line)
    assert (result.status, result.out) == (2, "")
    (message,) = result.err.splitlines()
    assert message.startswith("c45-explorer: ") and EXPECTED_ERRORS[line] in message


def test_leave_one_out_on_a_large_table_is_rejected_immediately(run_cli, write_lines):
    write_lines("large.csv", "a,b,kind", *(f"{row % 97}.5,{row % 89}.5,{'xy'[row % 2]}" for row in range(20_000)))
    result = run_cli("evaluate large.csv --folds 20000")
    assert result.status == 2 and "Use at most 12,500." in result.err


def test_steps_that_would_be_too_large_are_rejected(run_cli, monkeypatch):
    monkeypatch.setattr("explorer.export.steps.estimate_json_bytes", lambda tree: 600 * 2**20)
    assert "about 600 MB, over the limit of 500 MB" in run_cli("steps golf --format json").err


@pytest.mark.parametrize("url", ["example.edu/trees", "ftp://example.edu", "https://example.edu:x", "https://a/?b"])
def test_the_public_url_must_be_complete(url, run_cli):
    assert "takes a full URL" in run_cli(f"app --public-url {url}").err


def test_a_damaged_archive_is_rejected_before_the_server_starts(run_cli, write_lines):
    write_lines("class.c45", "not a zip")
    assert "saved work is damaged" in run_cli("app class.c45").err

"""predict and tree, given a tree's JSON in place of its table."""

from pathlib import Path

import pytest

VERSION_1 = Path(__file__).parents[1] / "export" / "weather-v1.json"


def assert_saved_tree_predicts_like_table(run, flags=""):
    assert run(f"tree train.csv --preset textbook {flags} --output tree.json").status == 0
    expected = run(f"predict train.csv --preset textbook {flags} --cases cases.csv --with-cases")
    Path("train.csv").unlink()
    result = run("predict tree.json --cases cases.csv --with-cases")
    assert (result.status, result.out) == (0, expected.out)
    assert result.err.splitlines() == [line for line in expected.err.splitlines() if "cases.csv:" in line]
    assert run("tree tree.json --format json").out_bytes == Path("tree.json").read_bytes()
    return result


def test_markers_spellings_and_weights_are_read_as_they_were(run_cli, write_lines):
    write_lines("train.csv", "answer,size,n,class", "Yes,1,2,a", "yes,2,3,b", "yes,9,1,a", "NA,-99,1,c")
    write_lines("cases.csv", "size,answer,n,class", "-99,yes,5,b", "1,YES,1,a", "2,NA,1,c")
    result = assert_saved_tree_predicts_like_table(run_cli, "--missing=-99 --exact answer --weight n")
    assert "of 7 cases" in result.err and "YES" in result.err


def test_a_table_without_names_and_with_decimal_commas(run_cli, write_lines):
    write_lines("train.csv", "1,5;u;a", "1,25;u;a", "2,5;v;b", "3,5;u;b")
    write_lines("cases.csv", "1,234;u", "2,750;u")
    assert [line[0] for line in assert_saved_tree_predicts_like_table(run_cli).out.splitlines()[1:]] == ["a", "b"]


def test_awkward_labels_stay_literal(run_cli, write_lines):
    write_lines("train.csv", "<b>{x}</b>,é\\n", *['"a ""b"", c",007', "<= 5,1.0", "!= 中,$x$", "None,{0}"] * 3)
    write_lines("cases.csv", "<b>{x}</b>,other", "<= 5,1", '"a ""b"", c",2', "!= 中,3", "None,4")
    lines = assert_saved_tree_predicts_like_table(run_cli).out.splitlines()
    assert [line.split(",")[0] for line in lines[1:]] == ["1.0", "007", "$x$", "{0}"]


def test_percentages_on_another_scale_are_still_noticed(run_cli, write_lines):
    write_lines("cases.csv", "outlook,humidity,windy", "sunny,0.7,true", "sunny,0.9,true")
    assert "hundred times smaller" in run_cli(f"predict {VERSION_1} --cases cases.csv").err


def test_filling_missing_values_with_a_version_1_tree_gives_a_note(run_cli, write_lines):
    write_lines("cases.csv", "outlook,humidity,windy", "?,70,true")
    assert "largest branch" in run_cli(f"predict {VERSION_1} --cases cases.csv --missing-predict fill").err
    assert "largest branch" not in run_cli(f"predict {VERSION_1} --cases cases.csv").err


def test_a_tree_that_powershell_wrote(run_cli):
    Path("tree.txt").write_text(run_cli("tree weather --format json").out, encoding="utf-16")
    assert run_cli("tree tree.txt").out == run_cli("tree weather").out


@pytest.mark.parametrize("flag", ["--preset id3", "--no-mdl", "--min-cases 0", "--target play", "--ignore windy"])
def test_flags_for_growing_are_rejected(run_cli, flag):
    result = run_cli(f"predict {VERSION_1} --cases weather {flag}")
    assert result.status == 2 and f"{flag.split()[0]} cannot apply" in result.err


@pytest.mark.parametrize("command", ["steps", "evaluate"])
def test_commands_that_need_rows_say_so(run_cli, command):
    assert "has no rows" in run_cli(f"{command} {VERSION_1}").err


@pytest.mark.parametrize("version", [1, 2])
def test_check_reads_both_versions(run_cli, version):
    assert run_cli(f"check weather --preset textbook --tree {VERSION_1.with_stem(f'weather-v{version}')}").status == 0

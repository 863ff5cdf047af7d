"""--digits changes the scores in text and HTML, and no machine format."""

import pytest


def test_digits_apply_to_text_and_handouts(run_cli, write_lines):
    assert "   0.199041   1.809200   0.110016  outlook" in run_cli("steps weather --digits 6").out
    assert "1.8092<" in run_cli("steps weather --format html --digits 4").out
    write_lines("tree.txt", "{'Wind': {'Weak': 'Yes', 'Strong': 'No'}}")
    assert "a gain of 0.048127, against 0.246750" in run_cli("check play-tennis --tree tree.txt --digits 6").out


@pytest.mark.parametrize(
    "command",
    ["steps weather --format json", "steps weather --format csv", "check play-tennis --tree tree.txt --format json"],
)
def test_machine_formats_ignore_digits(command, run_cli, write_lines):
    write_lines("tree.txt", "{'Wind': {'Weak': 'Yes', 'Strong': 'No'}}")
    expected = run_cli(command).out
    assert "0." in expected
    assert run_cli(f"{command} --digits 1").out == run_cli(f"{command} --digits 6").out == expected


@pytest.mark.parametrize("digits", ["0", "10", "2.5", "four"])
def test_digits_out_of_range_are_an_error(digits, run_cli):
    result = run_cli(f"steps weather --digits {digits}")
    assert result.status == 2 and "--digits: must be from 1 to 9" in result.err

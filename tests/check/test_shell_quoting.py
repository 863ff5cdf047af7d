"""Proposed arguments work in a POSIX shell and, where double quotes are safe, in cmd.exe."""

import pytest

from explorer.check.shell_quoting import quote_argument


@pytest.mark.parametrize(
    ("argument", "expected"),
    [
        ("gut=good", "gut=good"),
        ("是=yes", '"是=yes"'),
        ("it's=>50K", '"it\'s=>50K"'),
        (r"C:\my work\a.c45", r'"C:\my work\a.c45"'),
        ("$5=cheap", "'$5=cheap'"),
        ('5"=short', "'5\"=short'"),
        ("no!=no", "'no!=no'"),
        ("a=b\\", "'a=b\\'"),
    ],
)
def test_double_quotes_are_used_unless_a_shell_would_interpret_their_content(argument, expected):
    assert quote_argument(argument) == expected

"""Quoting for the arguments of commands that the program proposes."""

import re
import shlex

# What a POSIX shell or PowerShell interprets inside double quotes.
_SPECIAL_IN_DOUBLE_QUOTES = re.compile(r'["“”„$`!]|\\(\\|$)')


def quote_argument(argument: str) -> str:
    """Quote `argument` if it needs it, with double quotes where possible, since cmd.exe has no single quotes."""
    posix_quoted = shlex.quote(argument)
    if posix_quoted == argument or _SPECIAL_IN_DOUBLE_QUOTES.search(argument):
        return posix_quoted
    return f'"{argument}"'

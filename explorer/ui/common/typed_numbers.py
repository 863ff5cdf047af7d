"""Numbers that the user types in the app, which may have the active language's decimal comma."""

import math
import re

from explorer.errors import InputError
from explorer.language import NumericText, get_language, lazy, quote_text

_NUMBER_RUN = re.compile(r"\.?\d(?:[\d.,]*\d)?")
# Digit groups (1.500 is 1500 or 1.5), or two commas with no point between them (0,5,2 is 0.5 and 2, or 0 and 5.2).
_AMBIGUOUS = re.compile(r"[1-9]\d{0,2}(\.\d{3})+(,\d+)?|.*,\d+,.*")


def delocalize_numbers(text: str) -> str:
    """The inverse of `localize_numbers`. It keeps a decimal point, and raises InputError if `text` is ambiguous."""

    def convert_run(match: re.Match[str]) -> str:
        if _AMBIGUOUS.fullmatch(run := match[0]):
            message = lazy("{text} can be read two ways. Write numbers like {examples}.", text=quote_text(run))
            raise InputError(message.fill(examples=NumericText("1.5, 60, 1500")))
        return run.replace(",", ", ") if "." in run else run.replace(",", ".")

    return _NUMBER_RUN.sub(convert_run, text).replace(";", ",") if get_language().has_decimal_comma else text


def parse_typed_number(text: str) -> float | None:
    """Return None if `text` is blank. Raises InputError unless it is one finite number."""
    if not text.strip():
        return None
    normalized = delocalize_numbers(text).replace("−", "-")
    try:
        number = float(normalized)
    except ValueError:
        number = math.nan
    if not math.isfinite(number):
        raise InputError(lazy("{text} is not a number.", text=quote_text(text)))
    return number

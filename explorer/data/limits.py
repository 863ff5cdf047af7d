"""Size limits for input tables."""

from explorer.errors import InputError
from explorer.language import Sentence, lazy, quote_text

MAX_BYTES = 100 * 2**20
MAX_ROWS = 1_000_000
MAX_COLUMNS = 2_000
MAX_CELLS = 50_000_000
MAX_CLASSES = 200
MAX_TOTAL_WEIGHT = 1e150  # the Gini index squares it

# Allowance for titles, headers and footnotes, which count as rows until they are classified.
MAX_NON_DATA_LINES = 100

_FILE_TOO_LARGE = lazy("{file} is over the limit of {limit} MB; use a sample of its rows.")
_TOO_MANY_COLUMNS = lazy("The table is over the limit of {limit} columns; remove some of them.")
_TOO_MANY_ROWS = lazy("The table is over the limit of {limit} rows; use a sample of them.")
_TOO_MANY_CELLS = lazy("The table is over the limit of {limit} cells; use fewer rows or columns.")


def check_file_size(byte_count: int, name: str, message: Sentence = _FILE_TOO_LARGE) -> None:
    if byte_count > MAX_BYTES:
        raise InputError(message.fill(file=quote_text(name), limit=MAX_BYTES >> 20))


def check_shape(row_count: int, column_count: int) -> None:
    if column_count > MAX_COLUMNS:
        raise InputError(_TOO_MANY_COLUMNS.fill(limit=MAX_COLUMNS))
    if row_count > MAX_ROWS:
        raise InputError(_TOO_MANY_ROWS.fill(limit=MAX_ROWS))
    if row_count * column_count > MAX_CELLS:
        raise InputError(_TOO_MANY_CELLS.fill(limit=MAX_CELLS))

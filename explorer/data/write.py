"""The CSV writer used by every export."""

import pandas as pd

from explorer.data.table import FORMULA_PREFIX

_NUMBER = r"[+-][.,]?\d[\d.,]*(?:[eE][+-]?\d+)?%?"


def to_csv(frame: pd.DataFrame) -> bytes:
    """Encode `frame` as UTF-8, with a byte-order mark only where Excel needs one. Decode it as "utf-8-sig"."""
    cells = pd.DataFrame({index: _escape_formulas(column) for index, (_, column) in enumerate(frame.items())})
    if len(cells.columns):
        # An empty row would be skipped when the file is read.
        is_empty = (cells.isna() | cells.eq("")).all(axis=1)
        if is_empty.any():
            cells[0] = cells[0].astype(object).mask(is_empty, "?")
    header = _escape_formulas(pd.Series([str(name) for name in frame.columns], dtype="str")).tolist()
    text = cells.to_csv(index=False, header=header, lineterminator="\n")
    return text.encode("utf-8" if text.isascii() else "utf-8-sig")


def _escape_formulas(column: pd.Series) -> pd.Series:
    column = column.reset_index(drop=True)
    if pd.api.types.is_numeric_dtype(column):
        return column
    texts = column.astype("str").fillna("").str.replace(r"\r\n?", "\n", regex=True)
    trimmed = texts.str.lstrip()
    return texts.mask(trimmed.str.match(FORMULA_PREFIX) & ~trimmed.str.fullmatch(_NUMBER), "'" + trimmed)

"""Cells that list codes, as in a survey's multiple-choice answers: `1`, `1,3`, `1,2,3`."""

import re
from collections.abc import Iterable

from explorer.data.columns.identifiers import HIGH_CARDINALITY
from explorer.data.table import DEFAULT_MARKERS, normalize_marker

CODE_LIST = r"^\d{1,3}([,;|] ?\d{1,3})+\z"
LONG_CODE_LIST = r"^\d{1,3}(,\d\d?){2,}\z"  # cannot be a number, unlike `1,2`


def are_code_lists(texts: Iterable[str]) -> bool:
    """Whether each known text is one code or a list of distinct codes, with few codes in total."""
    all_codes: set[str] = set()
    for text in texts:
        if normalize_marker(text) in DEFAULT_MARKERS:
            continue
        codes = re.split(r"[,;|] ?", text)
        all_codes.update(codes)
        if not all(map(str.isdecimal, codes)) or len(set(codes)) < len(codes) or len(all_codes) > HIGH_CARDINALITY:
            return False
    return True

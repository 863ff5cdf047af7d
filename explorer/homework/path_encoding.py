"""Decoding file names whose encoding was not declared, by choosing the one that matches the roster.

Until then, such a name has a surrogate escape for each byte that is not ASCII.
"""

import re
from collections.abc import Sequence
from contextlib import suppress

from explorer.homework.matching import StudentMatcher

# Windows writes ZIP names in its language's OEM code page; some other tools use the ANSI one. cp437 is ZIP's default.
_ENCODINGS = (
    *("utf-8", "cp437", "cp850", "cp852", "cp857", "cp775", "cp866", "cp737", "cp862", "cp720", "cp874", "cp1258"),
    *("gbk", "cp950", "cp932", "cp949", "gb18030", "cp1252", "cp1250", "cp1251"),
)
_MAX_SAMPLE_SIZE = 200
_ESCAPED_BYTE = re.compile("[\udc80-\udcff]")


def decode_paths(paths: Sequence[str], matcher: StudentMatcher) -> list[str]:
    """Use one encoding for all of `paths`, since one program wrote them."""
    sample = [path for path in paths if _ESCAPED_BYTE.search(path)][:_MAX_SAMPLE_SIZE]
    roster_text = "".join(student.name for student in matcher.students.values())

    def score_encoding(encoding: str) -> tuple[int, int, int]:
        """Files that are matched by id alone give ties, so an encoding that can spell the roster is preferred."""
        decoded_paths = [decoded for path in sample if (decoded := _decode_path(path, encoding))]
        match_count = sum(bool(matcher.match_path(path)) for path in decoded_paths)
        return match_count, len(decoded_paths), len(roster_text.encode(encoding, "ignore").decode(encoding))

    encoding = max(_ENCODINGS, key=score_encoding) if sample else _ENCODINGS[0]
    return [_decode_path(path, encoding) or path.encode(errors="replace").decode() for path in paths]


def _decode_path(path: str, encoding: str) -> str | None:
    if not _ESCAPED_BYTE.search(path):
        return path
    with suppress(UnicodeError):
        return path.encode(errors="surrogateescape").decode(encoding).replace("\\", "/")
    return None

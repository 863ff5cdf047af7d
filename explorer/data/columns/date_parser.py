"""Parse one date or time. The Python export includes this source, so it may import only the standard library."""

import re
import unicodedata
from datetime import datetime
from functools import lru_cache

MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")
WEEKDAYS = ("Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun")
DATE_PARTS = {"year": None, "month": MONTHS, "weekday": WEEKDAYS, "hour": None}  # a nominal part has its values

_TIME = re.compile(
    r"(?:t|(上午|下午) ?|(?<!\d))([01]?\d|2[0-3])(?::[0-5]\d(?::\d\d(?:[.,]\d+)?)?|[时点時][\d分秒]*|(?= ?[ap]m))"
    r" ?(?:([ap])\.?m\.?)? ?[a-z]{0,5} ?(?:[+-]\d\d?(?::?\d\d)?)?$"
)
_FILLER = re.compile(r"\b(mon|tue|wed|thu|fri|sat|sun)[a-z]*|(?<=\d)(st|nd|rd|th)|\b(of|at)\b|(星期|周).|[年月日号]")
# Keyed by the kind of each token: Y is four digits, n is one or two, N is any other number, and b is a word.
_FORMATS = {
    "Ynn": "%Y %m %d",
    "nnY": "%d %m %Y",
    "nnn": "%d %m %y",
    "nbY": "%d %b %Y",
    "nbn": "%d %b %y",
    "bnY": "%b %d %Y",
    "bnn": "%b %d %y",
    "Ybn": "%Y %b %d",
    "N": "%Y%m%d",
    "Yn": "%Y %m",
    "nY": "%m %Y",
    "bY": "%b %Y",
}


@lru_cache(maxsize=100_000)
def _parse_day(text: str, is_day_first: bool) -> dict[str, str]:
    tokens = re.findall(r"\d+|[^\W\d]+", _FILLER.sub(" ", text))
    kinds = "".join({1: "n", 2: "n", 4: "Y", 8: "N"}.get(len(t), "?") if t.isdigit() else "b" for t in tokens)
    if kinds in ("nnY", "nnn") and not is_day_first:
        tokens[:2] = tokens[1], tokens[0]
    try:
        day = datetime.strptime(" ".join(t if t.isdigit() else t[:3] for t in tokens), _FORMATS[kinds])
    except (KeyError, ValueError):  # fmt: skip
        return {}
    parts = {"year": str(day.year), "month": MONTHS[day.month - 1]}
    return parts | {"weekday": WEEKDAYS[day.weekday()], "hour": "0"} if "%d" in _FORMATS[kinds] else parts


def parse_date(text: str, is_day_first: bool) -> dict[str, str]:
    """Return the parts that `text` has, or none if it is not a date or time. The time zone is not converted."""
    text = unicodedata.normalize("NFKC", text).strip().lower()
    if not (time := _TIME.search(text)):
        return _parse_day(text, is_day_first)
    hour, day_text = int(time[2]), text[: time.start()]
    if half := time[1] or time[3]:
        hour = hour % 12 + (12 if half in ("p", "下午") else 0)
    parts = _parse_day(day_text, is_day_first)
    return parts | {"hour": str(hour)} if parts or not day_text else {}

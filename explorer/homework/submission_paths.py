"""Reducing a submission's path to the words that may identify a student."""

import re
import unicodedata

from explorer.homework.file_names import split_words

_MAX_COMPONENT_LENGTH = 255
_EXTENSIONS = re.compile(
    r"(?i)(\.(txt|text|json|py|ipynb|java|js|md|dot|gv|out|log|csv|xlsx?|rtf|docx?|odt|pages|pdf|html?|png|jpe?g"
    r"|heic|zip)){1,3}$"
)
_MOODLE = re.compile(r"_\d+_assignsubmission_[a-z]+_?")
_BLACKBOARD = re.compile(r"_attempt_\d[\d-]*")
_BLACKBOARD_RECEIPT = re.compile(r"_attempt_\d{4}(-\d\d){5}\.txt$")
_CANVAS = re.compile(r"(?<![^/])([^/_\s\d]+)(?:_LATE|_late)?_(\d+)_(\d+)_")
_MIN_DISTINCTIVE_DIGITS = 5

# Numbers that count something other than students. Each is removed before a number is compared with the ids.
_NUMBERED_WORDS = (
    r"homework|hw|assignment|week|lab|exercise|ex|task|problem|question|part|sheet|attempt|version|group|section"
    r"|tugas|latihan|praktikum|pertemuan|minggu|kelompok"
)
_OTHER_NUMBERS = re.compile(
    rf"""(?ix)
    (?<![^\W_]) (?: (?:{_NUMBERED_WORDS}) [\s_#-]* \d\d? | id3 | c4[._]?5 | j48 | v\d | 20\d\d-\d\d-\d\d ) (?![^\W_])
    | 第? (?: (?<!\d)\d\d? | (?<=第)[一二三四五六七八九十]+ ) [周次章题班组]
    | (?:作业|作業|实验) (?: \d\d?(?!\d) | [一二三四五六七八九十](?!\w) )
    | \(\d\d?\) \s* $
    | (?<![^\W_]) my (?=[\s_-]*(?:tree|decision|answer|solution|homework))  # elsewhere, My is a name
    | ['’]s (?![^\W_])
    """
)
_UPLOAD_COUNTER = re.compile(r"(?<=[^\W_])[\s_-]+[1-9]\s*$|(?<=[^\W\d_]{3})[1-9]\s*$")
_CAMEL_CASE_BOUNDARY = re.compile(r"(?<=[a-z])(?=[A-Z])")
# Chinese has no spaces, so these are split off wherever they occur. 树 is not, since names end with it.
_CHINESE_GENERIC_WORDS = "的树|的|决策树|決策樹|作业|作業|答案|实验|提交|副本|最终版|修改版"
_CHINESE_SPLITTER = re.compile(f"({_CHINESE_GENERIC_WORDS})")
_GENERIC_WORD = re.compile(
    rf"{_NUMBERED_WORDS}|{_CHINESE_GENERIC_WORDS}|[树樹]|(final|decision)?trees?|decision|answers?|solutions?"
    r"|submissions?|output|results?|working|notes|final|revised|corrected|late|copy|of|by"
    r"|pohon|keputusan|jawaban|hasil|revisi"
)


def is_receipt(path: str) -> bool:
    """Blackboard adds a text file of its own to each submission."""
    return bool(_BLACKBOARD_RECEIPT.search(path))


def _replace_canvas_prefix(match: re.Match[str]) -> str:
    """A long number is kept, since the same shape may hold a student's id."""
    name, *numbers = match.groups()
    return "/".join([name, *(number for number in numbers if len(number) >= _MIN_DISTINCTIVE_DIGITS), ""])


def split_path(path: str) -> list[str]:
    """Return the directories and the file name, without its extension or the course site's additions."""
    path = _EXTENSIONS.sub("", unicodedata.normalize("NFKC", path))
    path = _BLACKBOARD.sub("/", _MOODLE.sub("/", path))
    path = _CANVAS.sub(_replace_canvas_prefix, path)
    return [component[-_MAX_COMPONENT_LENGTH:] for component in path.split("/") if component]


def remove_other_numbers(component: str) -> str:
    """Remove `week 3`, `ID3`, a date, a copy's `(2)` or a possessive."""
    return _OTHER_NUMBERS.sub(" ", component)


def remove_upload_counter(component: str) -> str:
    """Remove the final digit of `Ann-Lee-2`."""
    return _UPLOAD_COUNTER.sub("", component)


def split_name_words(text: str) -> list[str]:
    """Like `split_words`, but it also splits `AnnLeeTree` and 王芳的作业."""
    return split_words(_CHINESE_SPLITTER.sub(r" \1 ", _CAMEL_CASE_BOUNDARY.sub(" ", text)))


def is_generic_word(word: str) -> bool:
    return bool(_GENERIC_WORD.fullmatch(word))

"""A safe file name for each student, and the text that seeds the student's table."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import count, groupby, product
from string import ascii_lowercase

from explorer.homework.students import Student

_MAX_STEM_BYTES = 80
_DEVICES = re.compile(r"(?i)con|prn|aux|nul|(com|lpt)[\d¹²³]")  # reserved by Windows
_ACCENTS = re.compile("[\u0300-\u036f]")


def _classify_character(character: str) -> str:
    return "digit" if character.isdecimal() else "letter" if unicodedata.category(character)[0] in "LMN" else ""


def split_words(text: str) -> list[str]:
    """Ignore case and accents. A number becomes `<7>`, without leading zeros, so that 1 and 1 never join into 11."""
    plain_text = _ACCENTS.sub("", unicodedata.normalize("NFKD", text).casefold())
    runs = ((kind, "".join(run)) for kind, run in groupby(plain_text, _classify_character) if kind)
    return [f"<{run.lstrip('0')}>" if kind == "digit" else run for kind, run in runs]


def compute_key(text: str) -> str:
    """Equal for texts that differ only in case, accents, spaces or punctuation."""
    return "".join(split_words(text))


def _create_stem(student: Student) -> str:
    runs = groupby(student.label, lambda character: bool(_classify_character(character)))
    stem = "-".join("".join(run) for is_word, run in runs if is_word)
    stem = stem.encode()[:_MAX_STEM_BYTES].decode(errors="ignore").rstrip("-")
    if _DEVICES.fullmatch(stem):
        return f"{stem}-student"
    return stem if compute_key(stem) else "student"


def _generate_suffixes() -> Iterator[str]:
    """Yield letters, since course sites add a number to a second upload."""
    return ("".join(letters) for length in count(1) for letters in product(ascii_lowercase, repeat=length))


def create_stems(students: Sequence[Student]) -> list[str]:
    """Return file names without an extension, which differ in more than case, accents or punctuation."""
    stems = [_create_stem(student) for student in students]
    key_counts = Counter(map(compute_key, stems))
    used_keys, suffixes = set(key_counts), defaultdict[str, Iterator[str]](_generate_suffixes)
    for index, stem in enumerate(stems):
        key = compute_key(stem)
        if key_counts[key] > 1:  # every namesake gets a suffix, since any of them might submit the bare name
            candidates = (f"{stem}-{suffix}" for suffix in suffixes[key])
            stems[index] = next(candidate for candidate in candidates if compute_key(candidate) not in used_keys)
            used_keys.add(compute_key(stems[index]))
    return stems


def create_seed_names(students: Sequence[Student]) -> list[str]:
    """Each student's stem as if they were alone in the class. Only a repeat of an identical entry gets a suffix.

    Changing these strings changes the tables that a secret gives.
    """
    seed_names, suffixes = [], defaultdict[Student, Iterator[str]](_generate_suffixes)
    for student in students:
        stem, suffix = _create_stem(student), next(suffixes[student])
        seed_names.append(stem if suffix == "a" else f"{stem}-{suffix}")
    return seed_names

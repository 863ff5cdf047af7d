"""Matching a submission's path to a student. A partial match is only ever a suggestion."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from difflib import SequenceMatcher, get_close_matches
from itertools import permutations

from explorer.homework.file_names import compute_key, split_words
from explorer.homework.students import Student
from explorer.homework.submission_paths import (
    is_generic_word,
    remove_other_numbers,
    remove_upload_counter,
    split_name_words,
    split_path,
)

_MAX_PERMUTED_WORDS, _MAX_ID_TOKENS, _MAX_COMPONENTS, _MAX_GENERIC_NAME_WORDS = 4, 5, 12, 2
_MIN_SIMILARITY = 0.75
_HAN = "\u3400-\u9fff"
_TOKEN = re.compile(rf"[{_HAN}]+|(?:[^\W_{_HAN}]|[\u0300-\u036f])+")
_SEARCH_TERM = re.compile(rf"[{_HAN}]|[^{_HAN}]+")


def _compute_name_keys(words: list[str]) -> set[str]:
    """Return keys for `words` in any order. A name that is too long to permute gets its rotations and sorted words."""
    if len(words) <= _MAX_PERMUTED_WORDS:
        return {"".join(order) for order in permutations(words)}
    rotations = {"".join(words[start:] + words[:start]) for start in range(len(words))}
    return rotations | {"".join(sorted(words))}


def _compute_id_keys(student: Student) -> set[tuple[str, ...]]:
    """Return the id's tokens, separate and joined. In a roster of ids alone, the id is stored as the name."""
    student_id = student.id or (student.name if re.fullmatch(r"\S*\d{4}\S*", student.name) else "")
    tokens = _TOKEN.findall(student_id)
    return {tuple(map(compute_key, tokens)), (compute_key("".join(tokens)),)} if tokens else set()


def _generate_name_candidates(words: list[str]) -> Iterator[list[str]]:
    """Yield the word lists that may be a name: without generic words, then with adjacent ones, as in Ann Tree."""
    indices = [index for index, word in enumerate(words) if not is_generic_word(word)]
    if not indices:
        return
    yield [words[index] for index in indices]
    first, end = indices[0], indices[-1] + 1
    for start in range(max(0, first - _MAX_GENERIC_NAME_WORDS), first + 1):
        for stop in range(end, min(len(words), end + _MAX_GENERIC_NAME_WORDS) + 1):
            yield words[start:stop]


def _split_search_terms(words: list[str]) -> set[str]:
    """Each Chinese character is a term, since a Chinese name is a single word."""
    return {term for word in words for term in _SEARCH_TERM.findall(word)}


class StudentMatcher:
    """Students are identified by the stems of their sheets' file names."""

    def __init__(self, students: Mapping[str, Student]) -> None:
        self.students = students
        self._stem_by_key = {compute_key(stem): stem for stem in students}
        self._stems_by_name = defaultdict[str, set[str]](set)
        self._stems_by_id = defaultdict[tuple[str, ...], set[str]](set)
        self._stems_by_term = defaultdict[str, set[str]](set)
        self._name_keys = {stem: compute_key(student.name) for stem, student in students.items()}
        for stem, student in students.items():
            name_words = split_words(student.name)
            for key in _compute_name_keys(name_words) | _compute_name_keys(split_words(stem)):
                self._stems_by_name[key].add(stem)
            for id_keys in _compute_id_keys(student):
                self._stems_by_id[id_keys].add(stem)
            for term in _split_search_terms(split_words(student.label)):
                self._stems_by_term[term].add(stem)

    def match_path(self, path: str) -> list[str]:
        """Return the stems that `path` identifies: one if it is certain, several if it is ambiguous."""
        components = split_path(path)[-_MAX_COMPONENTS:]
        matches = [stems for component in components for stems in self._match_component(component) if stems]
        if not matches:
            return []
        common_stems = set.intersection(*matches)
        # Li Wei and Wei Li fit the same files, but each was told to use the exact name of their sheet.
        sheet_stem = self._find_sheet(remove_upload_counter(remove_other_numbers(components[-1])))
        sheet_stem = self._find_sheet(components[-1]) or sheet_stem
        if sheet_stem in common_stems:
            return [sheet_stem]
        return sorted(common_stems or set.union(*matches))

    def _find_sheet(self, component: str) -> str:
        return self._stem_by_key.get(compute_key(component), "")

    def _match_component(self, component: str) -> list[set[str]]:
        """Return one set of stems for each id or name in `component`."""
        if stem := self._find_sheet(component):
            return [{stem} | self._stems_by_name.get(compute_key(component), set())]
        text = remove_other_numbers(component)
        if stems := self._match_name(text):
            return [stems]
        tokens = _TOKEN.findall(text)
        has_counter = len(tokens) > 1 and len(tokens[-1]) == 1
        if has_counter and tuple(map(compute_key, tokens)) not in self._stems_by_id:
            tokens = _TOKEN.findall(remove_upload_counter(text))
        id_matches, other_tokens = self._match_ids(tokens)
        remainder = " ".join(other_tokens)
        return [*id_matches, self._match_name(remainder) or self._match_name(remove_upload_counter(remainder))]

    def _match_name(self, text: str) -> set[str]:
        stems = set[str]()
        for words in _generate_name_candidates(split_name_words(text)):
            for key in ("".join(words), "".join(sorted(words))):
                stems |= self._stems_by_name.get(key, set())
        return stems

    def _match_ids(self, tokens: list[str]) -> tuple[list[set[str]], list[str]]:
        """Return the stems for each id in `tokens`, and the other tokens. An id such as `CS-21-007` spans several."""
        keys = [compute_key(token) for token in tokens]
        matches, other_tokens, start = [], [], 0
        while start < len(tokens):
            for stop in range(min(len(tokens), start + _MAX_ID_TOKENS), start, -1):
                if stems := self._stems_by_id.get(tuple(keys[start:stop])):
                    matches.append(stems)
                    start = stop
                    break
            else:
                other_tokens.append(tokens[start])
                start += 1
        return matches, other_tokens

    def suggest_stems(self, path: str) -> list[str]:
        """Return the stems most similar to `path`, among those with a shared word or a close spelling."""
        similarities: dict[str, float] = {}
        for component in split_path(path)[-_MAX_COMPONENTS:]:
            words = [word for word in split_name_words(component) if not is_generic_word(word)]
            key, terms = "".join(words), _split_search_terms(words)
            stems = {stem for term in terms for stem in self._stems_by_term.get(term, ())}
            if not stems:
                close_keys = get_close_matches(key, self._name_keys.values(), cutoff=_MIN_SIMILARITY)
                stems = {stem for stem, name_key in self._name_keys.items() if name_key in close_keys}
            for stem in stems:
                shared_term_count = sum(stem in self._stems_by_term.get(term, ()) for term in terms)
                similarity = shared_term_count + SequenceMatcher(None, key, self._name_keys[stem]).quick_ratio()
                similarities[stem] = max(similarity, similarities.get(stem, 0))
        max_similarity = max(similarities.values(), default=0)
        return sorted(stem for stem, similarity in similarities.items() if similarity == max_similarity)

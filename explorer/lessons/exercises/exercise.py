"""Small seeded practice tables with no ties, so that each has exactly one correct tree."""

import re
from typing import NamedTuple, Self

import numpy as np

from explorer.engine.inspect.node_cases import iterate_node_cases
from explorer.engine.inspect.node_statistics import compute_node_statistics
from explorer.engine.learn import run_grow_stage
from explorer.engine.settings import PRESETS, Settings
from explorer.engine.tree import Tree
from explorer.language import Message, lazy
from explorer.lessons.exercises.plants import TRANSLATIONS, format_plant_csv, generate_plant_data, translate_plant_data

_ROW_COUNT, _MIN_MARGIN, _TEST_COUNTS = 12, 0.005, (2, 3)
# By (has_numeric, has_missing).
_TITLES = {
    (False, False): lazy("Exercise {seed}"),
    (True, False): lazy("Exercise {seed}, numeric"),
    (False, True): lazy("Exercise {seed}, missing values"),
    (True, True): lazy("Exercise {seed}, numeric, missing"),
}


class ExerciseAlgorithm(NamedTuple):
    title: Message
    preset: str
    criterion: str


DEFAULT_ALGORITHM = "textbook"
ALGORITHMS = {
    DEFAULT_ALGORITHM: ExerciseAlgorithm(lazy("C4.5, by gain ratio"), "textbook", "ratio"),
    "id3": ExerciseAlgorithm(lazy("ID3, by gain"), "id3", "gain"),
    "cart": ExerciseAlgorithm(lazy("CART, by Gini index"), "cart", "gini"),
    "gini": ExerciseAlgorithm(lazy("Gini index, a branch per value"), "id3", "gini"),
    "error": ExerciseAlgorithm(lazy("Error rate"), "id3", "error"),
}
_OTHER_ALGORITHMS, _OTHER_LANGUAGES = "|".join(list(ALGORITHMS)[1:]), "|".join(TRANSLATIONS)
_KEY_PATTERN = re.compile(
    rf"exercise-([0-9]{{1,9}})(-numeric)?(-gaps)?(?:-({_OTHER_ALGORITHMS}))?(?:-({_OTHER_LANGUAGES}))?"
)


class Exercise(NamedTuple):
    seed: int
    has_numeric: bool = False
    has_missing: bool = False
    algorithm: str = DEFAULT_ALGORITHM  # the table has no ties under this algorithm
    language: str = "en"  # of the column names and values; the rows are the same in every language

    @property
    def key(self) -> str:
        suffix = "" if self.algorithm == DEFAULT_ALGORITHM else f"-{self.algorithm}"
        suffix += f"-{self.language}" if self.language in TRANSLATIONS else ""
        return f"exercise-{self.seed}{'-numeric' * self.has_numeric}{'-gaps' * self.has_missing}{suffix}"

    @property
    def title(self) -> Message:
        title = _TITLES[self.has_numeric, self.has_missing].fill(seed=str(self.seed))
        if self.algorithm == DEFAULT_ALGORITHM:
            return title
        return lazy("{exercise} ({algorithm})", exercise=title, algorithm=ALGORITHMS[self.algorithm].title)

    @property
    def preset(self) -> str:
        return ALGORITHMS[self.algorithm].preset

    @property
    def settings(self) -> Settings:
        return PRESETS[self.preset].replace(criterion=ALGORITHMS[self.algorithm].criterion)

    @classmethod
    def from_key(cls, key: str) -> Self | None:
        if not (match := _KEY_PATTERN.fullmatch(key)):
            return None
        return cls(int(match[1]), bool(match[2]), bool(match[3]), match[4] or DEFAULT_ALGORITHM, match[5] or "en")

    def generate_csv(self) -> bytes:
        # RandomState's sequence is frozen, so a link gives the same table in any version of NumPy.
        rng = np.random.RandomState([self.seed, self.has_numeric, self.has_missing])
        while True:
            data = generate_plant_data(rng, _ROW_COUNT, self.has_numeric, self.has_missing)
            if self._is_suitable(run_grow_stage(data, self.settings).grown):
                return format_plant_csv(translate_plant_data(data, self.language))

    def _is_suitable(self, tree: Tree) -> bool:
        """Whether `tree` has 2 or 3 tests, uses the requested features and has no near tie.

        A change to this rule changes the tables that existing links open.
        """
        inner_nodes, data = tree.inner_nodes, tree.data
        if len(inner_nodes) not in _TEST_COUNTS or tree.is_empty[tree.order].any():
            return False
        if self.has_numeric and len(data.attributes) - 1 not in tree.tested_attributes:
            return False
        if self.has_missing and not tree.missing_weight[inner_nodes].any():
            return False
        for node, cases in iterate_node_cases(tree):
            statistics = compute_node_statistics(tree, node, cases)
            if (best := statistics.best_attribute) is None:
                is_near_tie = abs(statistics.class_weights[0] - statistics.class_weights[1]) < _MIN_MARGIN
            else:
                other_scores = np.delete(np.nan_to_num(statistics.criterion_scores), best)
                is_near_tie = statistics.criterion_scores[best] - other_scores.max() < _MIN_MARGIN
                is_near_tie |= self.has_numeric and len(statistics.find_tied_cuts(len(data.attributes) - 1)) > 1
                if statistics.has_cuts(best) and statistics.scores[best].cut_count > 2:  # 2 values have one partition
                    is_near_tie |= len(statistics.find_tied_cuts(best)) > 1
            if is_near_tie:
                return False
        return True

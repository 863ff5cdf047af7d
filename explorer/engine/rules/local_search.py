"""Hill climbing to a subset of rules whose description length is a local minimum."""

import numpy as np

from explorer.data.dataset import Floats
from explorer.engine.progress import Progress
from explorer.engine.rules.bit_sets import pack_bits, unpack_bits
from explorer.engine.rules.encoding import Mask, SubsetScorer

MAX_MOVES_PER_RULE = 4
MAX_SCORED_SWAPS = 1_000_000  # in one climb
_BITS_TOLERANCE = 1e-7


class Neighbourhood:
    """Scores the subsets that are one move from `mask`. A toggle updates only the words whose coverage it changes."""

    def __init__(self, scorer: SubsetScorer, mask: Mask) -> None:
        self.mask, self._scorer = mask.copy(), scorer
        words = np.flatnonzero(scorer.covers.any(axis=0))
        self._covers, self._word_weights = scorer.covers.take(words, axis=1), scorer.word_weights[words]
        self._covers_by_word = self._covers.T.copy()
        self._cover_counts = unpack_bits(self._covers[mask]).sum(axis=0, dtype=np.int16)  # selected rules, by row
        self._uncovered = self._covered_once = np.zeros(len(words), self._covers.dtype)
        # The rows that toggling each rule would cover or uncover: their count by [word, rule], and their weights.
        self._change_counts = np.zeros(self._covers_by_word.shape, np.int8)
        self._change_weights = np.zeros((len(mask), 2))
        self._update_changes()

    def _update_changes(self) -> None:
        uncovered, covered_once = (pack_bits(self._cover_counts == count, self._covers.dtype) for count in (0, 1))
        (words,) = ((uncovered ^ self._uncovered) | (covered_once ^ self._covered_once)).nonzero()
        changes = self._covers_by_word[words] & np.where(self.mask, covered_once[words, None], uncovered[words, None])
        change_counts = np.bitwise_count(changes).view(np.int8)
        self._change_weights += (change_counts - self._change_counts[words]).T @ self._word_weights[words]
        self._change_counts[words], self._uncovered, self._covered_once = change_counts, uncovered, covered_once
        self._covered_weights = np.bitwise_count(~uncovered) @ self._word_weights

    def toggle_rule(self, index: int) -> None:
        self._cover_counts += unpack_bits(self._covers[index]) * np.int16(-1 if self.mask[index] else 1)
        self.mask[index] ^= True
        self._update_changes()

    def score_toggles(self) -> Floats:
        """Return the description length after adding or deleting each rule."""
        signs, rule_bits = np.where(self.mask, -1, 1), self._scorer.rule_bits
        weights = self._covered_weights + signs[:, None] * self._change_weights
        bit_sums, rule_counts = self.mask @ rule_bits + signs * rule_bits, np.count_nonzero(self.mask) + signs
        return np.asarray(np.add(*self._scorer.score_sums(bit_sums, rule_counts, weights)))

    def score_swaps(self) -> Floats:
        """Return the description length after each swap, indexed [selected rule, unselected rule]."""
        mask, rule_bits, unselected_covers = self.mask, self._scorer.rule_bits, self._covers_by_word[:, ~self.mask]
        weights = self._covered_weights - self._change_weights[mask, None] + self._change_weights[~mask]
        for swap_weights, lost_rows in zip(weights, self._covers[mask] & self._covered_once, strict=True):
            (words,) = lost_rows.nonzero()  # the added rule covers some of these rows again
            regained_counts = np.bitwise_count(unselected_covers[words] & lost_rows[words, None])
            swap_weights += regained_counts.T @ self._word_weights[words]
        bit_sums = mask @ rule_bits - rule_bits[mask, None] + rule_bits[~mask]
        return np.asarray(np.add(*self._scorer.score_sums(bit_sums, np.asarray(mask.sum()), weights)))


def find_first_minimum(bits: Floats) -> int:
    return int((bits <= bits.min() + _BITS_TOLERANCE).argmax())


def find_local_minimum(scorer: SubsetScorer, start: Mask, progress: Progress) -> Mask:
    """Make the best addition or deletion or, if none shortens the description, the best swap, until neither does."""
    neighbourhood, bits, swap_count = Neighbourhood(scorer, start), scorer.compute_length(start).total_bits, 0
    for _ in range(MAX_MOVES_PER_RULE * len(start)):
        progress.raise_if_cancelled()
        if (move_bits := neighbourhood.score_toggles()).min() < bits - _BITS_TOLERANCE:
            indices = [find_first_minimum(move_bits)]
        elif (
            swap_count < MAX_SCORED_SWAPS
            and ((move_bits := neighbourhood.score_swaps()) < bits - _BITS_TOLERANCE).any()
        ):
            deleted, added = np.unravel_index(find_first_minimum(move_bits), move_bits.shape)
            indices = [np.flatnonzero(neighbourhood.mask)[deleted], np.flatnonzero(~neighbourhood.mask)[added]]
            swap_count += move_bits.size
        else:
            break
        for index in indices:
            neighbourhood.toggle_rule(index)
        bits = move_bits.min()
    return neighbourhood.mask

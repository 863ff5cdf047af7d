"""The rule pipeline: simplify the paths of the unpruned tree, select each class's rules, and order them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from explorer.engine.learn import GrowResult
from explorer.engine.progress import Progress
from explorer.engine.rules.bit_sets import BitTable
from explorer.engine.rules.order import Ordering, order_rules
from explorer.engine.rules.rule_set import Rule, RuleSet
from explorer.engine.rules.select import CandidateCost, Selection, iterate_costs, select_rules
from explorer.engine.rules.simplify import (
    Outcome,
    Path,
    Round,
    Simplification,
    compute_rule_confidence,
    iterate_rounds,
    simplify_paths,
)
from explorer.engine.settings import Settings
from explorer.engine.tree import Branch, Tree
from explorer.errors import InputError
from explorer.language import lazy

MAX_PATHS = 10_000
MAX_PATH_ROWS = 250_000_000  # paths × rows, which bounds the memory of the bit sets
MAX_DEPTH = 100  # simplifying a path takes time quadratic in its length


@dataclass(frozen=True, eq=False)
class RuleModel:
    """A rule set with the results of its three stages. The methods compute a step's detail on demand."""

    settings: Settings
    grow_result: GrowResult
    table: BitTable
    simplifications: tuple[Simplification, ...]  # one for each path
    candidates: tuple[Rule, ...]
    selections: tuple[Selection, ...]  # one for each class that has candidates
    ordering: Ordering

    @property
    def tree(self) -> Tree:
        """The tree that the rules come from. `tree.data` has the training rows."""
        return self.grow_result.collapsed

    @cached_property
    def paths(self) -> tuple[Path, ...]:
        return tuple(simplification.path for simplification in self.simplifications)

    @cached_property
    def rule_set(self) -> RuleSet:
        data, usage = self.tree.data, self.ordering.default_usage
        return RuleSet(
            data.attributes,
            data.class_name,
            data.classes,
            tuple(self.candidates[index] for index in self.ordering.candidate_indices),
            self.ordering.default.label,
            (usage.weight - usage.errors + 1) / (usage.weight + len(data.classes)),
            {data.classes[selection.label]: selection.length.total_bits for selection in self.selections},
            data.derivations,
        )

    def compute_rounds(self, path_index: int) -> tuple[Round, ...]:
        """Return a round for each deleted condition, and a last one that deletes none."""
        simplification = self.simplifications[path_index]
        rounds = iterate_rounds(simplification.path, self.table, compute_rule_confidence(self.settings))
        return (next(rounds)._replace(deleted_index=None),) if not simplification.deleted_count else tuple(rounds)

    def compute_costs(self, selection: Selection) -> tuple[CandidateCost, ...]:
        return tuple(iterate_costs(selection, self.candidates, self.table))

    def find_covered_rows(self, conditions: Sequence[Branch]) -> NDArray[np.intp]:
        """Return the indices into `tree.data` of the training rows that satisfy all of `conditions`."""
        return self.table.list_rows(self.table.match_rules([conditions])[0])


def validate_tree_size(tree: Tree) -> None:
    """Raise InputError if `tree` is too large for rules."""
    path_count = int(np.count_nonzero(~tree.is_empty[tree.leaves]))
    max_count = min(MAX_PATHS, MAX_PATH_ROWS // len(tree.data))
    if path_count > max_count:
        message = lazy(
            "The unpruned tree has {count} paths, and rules for this table are limited to {limit}. "
            "Raise the minimum cases (--min-cases), to {cases} for example."
        )
        cases = int(2 * max(tree.settings.min_cases, 2) * path_count / max_count)
        raise InputError(message.fill(count=path_count, limit=max_count, cases=cases))
    if tree.height > MAX_DEPTH:
        message = lazy(
            "The unpruned tree has a path of {count} conditions, and rules are limited to {limit}. "
            "Set the maximum depth (--max-depth) to {limit} or less."
        )
        raise InputError(message.fill(count=tree.height, limit=MAX_DEPTH))


def learn_rules(grow_result: GrowResult, settings: Settings, progress: Progress | None = None) -> RuleModel:
    """Of the pruning settings, only `settings.confidence` applies."""
    tree, progress = grow_result.collapsed, progress or Progress()
    validate_tree_size(tree)
    table = BitTable(tree.data)
    simplifications = tuple(simplify_paths(tree, table, compute_rule_confidence(settings), progress))
    candidates = tuple(step.rule for step in simplifications if step.outcome is Outcome.KEPT)
    selections = tuple(select_rules(candidates, table, progress))
    ordering = order_rules(selections, candidates, table, progress)
    return RuleModel(settings, grow_result, table, simplifications, candidates, selections, ordering)

"""The immutable rule types. They hold no training rows."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from explorer.data.dataset import Attribute
from explorer.data.derivations import Derivation
from explorer.engine.tree import Branch


class Rule(NamedTuple):
    conditions: tuple[Branch, ...]  # in the order of the path
    label: int  # a class index
    accuracy: float  # 1 − the pessimistic error rate


@dataclass(frozen=True)
class RuleSet:
    """The first of `rules` whose conditions all hold decides a case's class. If there is none, `default` does."""

    attributes: tuple[Attribute, ...]
    class_name: str
    classes: tuple[str, ...]
    rules: tuple[Rule, ...]
    default: int  # a class index
    default_accuracy: float  # the Laplace estimate on the training cases that no rule covers
    description_lengths: Mapping[str, float] = field(hash=False)  # in bits, by name, for each class with candidates
    derivations: Mapping[str, Derivation] = field(default_factory=dict, hash=False)  # as in `Dataset`

    @property
    def condition_count(self) -> int:
        return sum(len(rule.conditions) for rule in self.rules)

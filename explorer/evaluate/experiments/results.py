"""The results of experiments. They hold no models and no rows."""

import math
import statistics
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, NamedTuple

from explorer.engine.settings import OPTIONS, Settings
from explorer.evaluate.models import ModelSize, RuleSetSize, compute_mean_size
from explorer.language import Message, Text, lazy


class Run(NamedTuple):
    """One evaluation with one seed. Test figures are pooled over its folds, and the others are means over them."""

    seed: int
    train_accuracy: float
    test_accuracy: float
    standard_error: float  # binomial, of `test_accuracy`
    size: ModelSize
    train_case_count: float
    confusion: tuple[tuple[float, ...], ...] | None  # [actual][predicted]; only `run_repeats` keeps it


class Summary(NamedTuple):
    mean: float
    std: float  # the sample standard deviation, or NaN for one value
    minimum: float
    maximum: float

    @classmethod
    def from_values(cls, values: Iterable[float]) -> Summary:
        sample = list(values)
        std = statistics.stdev(sample) if len(sample) > 1 else math.nan
        return cls(statistics.mean(sample), std, min(sample), max(sample))


@dataclass(frozen=True)
class Point:
    """The runs at one value."""

    value: float | None  # a setting's value, where None is "not set", or a percentage of the training cases
    settings: Settings  # those of the runs, apart from the seed
    runs: tuple[Run, ...]

    @property
    def train_accuracy(self) -> Summary:
        return Summary.from_values(run.train_accuracy for run in self.runs)

    @property
    def test_accuracy(self) -> Summary:
        return Summary.from_values(run.test_accuracy for run in self.runs)

    @property
    def training_error(self) -> float:
        return 1 - self.train_accuracy.mean

    @property
    def test_error(self) -> float:
        return 1 - self.test_accuracy.mean

    @property
    def standard_error(self) -> float:
        """The mean binomial standard error. Repeats reuse the same cases, so they do not reduce it."""
        return statistics.mean(run.standard_error for run in self.runs)

    @property
    def mean_size(self) -> ModelSize:
        return compute_mean_size([run.size for run in self.runs])

    @property
    def mean_train_case_count(self) -> float:
        return statistics.mean(run.train_case_count for run in self.runs)


@dataclass(frozen=True)
class Experiment:
    kind: Literal["sweep", "learning_curve", "repeats"]
    setting: str | None  # the field of `Settings` that a sweep varies
    points: tuple[Point, ...]  # in the order of the values; "repeats" has one
    method: str  # a key of EVALUATION_METHODS
    classes: tuple[str, ...]
    description: Message  # of the way of testing and the seeds
    notes: tuple[Text, ...]

    @property
    def is_rule_set(self) -> bool:
        return isinstance(self.points[0].mean_size, RuleSetSize)

    @property
    def seeds(self) -> list[int]:
        return [run.seed for run in self.points[0].runs]

    @property
    def value_label(self) -> Message:
        """The name of what `Point.value` holds, for an axis or a column."""
        return OPTIONS[self.setting].label if self.setting else lazy("Training cases used (%)")

    @property
    def unset_label(self) -> Message:
        """What a `Point.value` of None means."""
        return lazy("no limit") if self.setting == "max_depth" else lazy("automatic")

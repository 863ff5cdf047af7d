"""The class of interest, whose rate every drawn node shows, and the sentences on rates and class weights."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

import numpy as np

from explorer.data.dataset import Dataset
from explorer.engine.tree import Tree
from explorer.errors import InputError
from explorer.explain.formatting import format_compact, format_percent
from explorer.explain.settings_text import format_class_factors
from explorer.language import format_list, lazy, quote_text, tr

NO_CLASS_OF_INTEREST = ""
_MAX_LISTED_CLASSES, _MAX_RATE_DECIMALS = 10, 3
_class_of_interest = ContextVar[str | None]("class_of_interest", default=None)


def get_class_of_interest() -> str | None:
    """Return the name of the selected class, NO_CLASS_OF_INTEREST, or None for the default."""
    return _class_of_interest.get()


@contextmanager
def use_class_of_interest(name: str | None) -> Iterator[None]:
    with _class_of_interest.set(name):
        yield


def validate_class_of_interest(data: Dataset) -> None:
    """Raise InputError if the class of interest is not in `data.classes`."""
    if (name := get_class_of_interest()) and name not in data.classes:
        message = lazy("The class of interest {name} is not a class of {column}. Choose {classes}.")
        classes = format_list(map(quote_text, data.classes), _MAX_LISTED_CLASSES, use_or=True)
        raise InputError(message.fill(name=quote_text(name), column=data.class_name, classes=classes))


def _rank_by_factor(tree: Tree) -> list[int]:
    """Return the classes that have cases, largest factor first, or no classes if their factors are equal."""
    labels = np.flatnonzero(tree.case_counts[0])
    factors = tree.class_factors[labels]
    if not tree.has_class_factors or np.allclose(factors, factors[0], atol=0):
        return []
    return [int(label) for label in labels[np.argsort(-factors, kind="stable")]]


def find_rate_label(tree: Tree) -> int | None:
    """Return the index of the class of interest. The default is the class with the largest factor, if any."""
    name = get_class_of_interest()
    if name in tree.data.classes:
        return tree.data.classes.index(name)
    return None if name == NO_CLASS_OF_INTEREST else next(iter(_rank_by_factor(tree)), None)


def format_class_rate(rate: float) -> str:
    """Format `rate` with two significant digits, since a rare class's rates differ only after the decimal point."""
    rate = round(rate, 12)  # so that equal rates are rounded alike, however they were computed
    decimals = -math.floor(math.log10(float(f"{rate:.2g}"))) - 1 if rate > 1e-9 else 0
    return format_percent(rate, min(max(decimals, 0), _MAX_RATE_DECIMALS))


def describe_rates(tree: Tree) -> str:
    """Return "" if there is no class of interest."""
    if (label := find_rate_label(tree)) is None:
        return ""
    return tr("Each node shows the share of its cases that are {label}.", label=tree.data.classes[label])


def describe_class_weights(tree: Tree) -> str:
    """Explain why a leaf's class need not be its most frequent one. Return "" if the factors are equal."""
    if not (labels := _rank_by_factor(tree)):
        return ""
    classes, factors = tree.data.classes, tree.class_factors
    if len(labels) > 2:
        return tr(
            "The counts are unweighted, but with class weights (the largest is {label} × {factor}) a leaf's class "
            "need not be its most frequent.",
            label=classes[labels[0]],
            factor=format_compact(float(f"{factors[labels[0]]:.4g}")),
        )
    label = rate_label if (rate_label := find_rate_label(tree)) in labels else labels[0]
    return tr(
        "The counts are unweighted, but with class weights ({factors}) a leaf is labelled {label} above a rate of "
        "{rate}.",
        factors=format_class_factors(tree),
        label=classes[label],
        rate=format_class_rate(1 - factors[label] / factors[labels].sum()),
    )


def describe_weighted_figures(tree: Tree) -> str:
    """A note for a screen whose panels include the class factors. Return "" if they are equal."""
    return tr("Panels give weights (cases × class weight), not counts") if _rank_by_factor(tree) else ""

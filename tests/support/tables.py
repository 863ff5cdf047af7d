"""Datasets for tests: bundled, literal and randomly generated."""

import random
from functools import cache

import numpy as np

from explorer.data.catalogue import CATALOGUE
from explorer.data.dataset import Attribute, Dataset
from explorer.data.prepare import prepare_table
from explorer.data.read import read_source_files, read_table
from explorer.data.table import Roles
from explorer.engine.prune import methods
from explorer.engine.settings import OPTIONS, PRESETS, Settings
from explorer.state.named_tables import apply_bundled_roles

C45, TEXTBOOK, ID3, CART = PRESETS["c45"], PRESETS["textbook"], PRESETS["id3"], PRESETS["cart"]
METHODS = tuple(methods.METHODS)
# A translated table has the same rows as its original, so tests over all tables skip it.
DISTINCT_TABLES = [key for key, entry in CATALOGUE.items() if not entry.translation_of]


@cache
def load_dataset(name: str, **roles: str | tuple[str, ...]) -> Dataset:
    """Load a bundled table by key, or a file by path."""
    return prepare_table(apply_bundled_roles(name, read_table(read_source_files(name))), Roles(**roles)).dataset


def build_dataset(labels, weights=None, class_name="class", **columns) -> Dataset:
    """Text columns are nominal, with values in order of first appearance. None is a missing value."""
    attributes, x = [], []
    for name, cells in columns.items():
        known = [cell for cell in cells if cell is not None]
        values = tuple(dict.fromkeys(known)) if isinstance(known[0], str) else None
        attributes.append(Attribute(name, values))
        x.append([np.nan if cell is None else values.index(cell) if values else cell for cell in cells])
    classes = tuple(dict.fromkeys(labels))
    y = [classes.index(label) for label in labels]
    return Dataset.from_arrays(tuple(attributes), class_name, classes, np.array(x, float), np.array(y), weights)


def encode_case(data: Dataset, *cells) -> np.ndarray:
    """Encode `cells` as one case for `predict_cases`."""
    pairs = zip(data.attributes, cells, strict=True)
    return np.array([[np.nan if c is None else a.values.index(c) if a.values else c] for a, c in pairs], float)


def generate_dataset(seed: int) -> Dataset:
    """Generate a small dataset with ties, missing values, unused values, duplicate columns and rows without a class."""
    rng = random.Random(seed)
    row_count, class_count = rng.choice([6, 12, 20, 35, 70]), rng.choice([2, 2, 3, 4])
    attributes, x = [], []
    for index in range(rng.randint(1, 4)):
        value_count, scale = rng.randint(2, 5), rng.choice([None, None, 1, 0.1, -2.5])
        if x and rng.random() < 0.1:
            attributes.append(Attribute(f"a{index}", attributes[-1].values))
            x.append(list(x[-1]))
        elif scale is None:
            names = tuple(f"v{value}" for value in range(value_count + rng.randint(0, 1)))
            attributes.append(Attribute(f"a{index}", names))
            x.append([rng.randrange(value_count) for _ in range(row_count)])
        else:
            attributes.append(Attribute(f"a{index}"))
            x.append([round(scale * rng.randrange(2 * value_count), 1) for _ in range(row_count)])
    noise, predictors = rng.choice([0.1, 0.3, 1]), [rng.choice(x), rng.choice(x)]
    medians = [sorted(predictor)[row_count // 2] for predictor in predictors]
    y = [
        rng.randrange(class_count)
        if rng.random() < noise
        else sum(predictor[row] >= median for predictor, median in zip(predictors, medians, strict=True)) % class_count
        for row in range(row_count)
    ]
    for column in x:
        missing_rate = rng.choice([0, 0, 0.1, 0.3])
        column[:] = [np.nan if rng.random() < missing_rate else cell for cell in column]
    if rng.random() < 0.2:
        y[rng.randrange(row_count)] = -1
    names = tuple(f"c{label}" for label in range(class_count))
    return Dataset.from_arrays(tuple(attributes), "class", names, np.array(x, float), np.array(y))


def generate_many_valued_dataset(seed: int) -> Dataset:
    """Generate nominal attributes of up to 25 values, sometimes with missing values and row weights."""
    rng = np.random.default_rng(seed)
    row_count, class_count = rng.choice([30, 90]), rng.choice([2, 3, 4])
    value_counts = rng.choice([3, 7, 16, 25], 2)
    x = rng.integers(value_counts, size=(row_count, 2)).T
    scores = rng.normal(size=(25, class_count))[x[0]] + rng.normal(size=(row_count, class_count))
    attributes = tuple(Attribute(f"a{i}", tuple(map("v{}".format, range(n)))) for i, n in enumerate(value_counts))
    weights = rng.choice([0.25, 0.75, 1, 3], row_count) if rng.random() < 0.5 else None
    x = np.where(rng.random(x.shape) < rng.choice([0, 0.15]), np.nan, x)
    return Dataset.from_arrays(attributes, "class", tuple("pqrs"[:class_count]), x, scores.argmax(axis=1), weights)


def generate_settings(seed: int, **overrides) -> Settings:
    """Generate a preset with random changes. Pruning is off unless `overrides` sets it."""
    rng = random.Random(f"settings {seed}")
    choices = {name: list(option.choices) for name, option in OPTIONS.items() if option.choices}
    choices |= {name: [False, True] for name, option in OPTIONS.items() if option.value_type is bool}
    choices |= {
        "min_cases": [0, 1, 2, 3],
        "confidence": [0.01, 0.1, 0.5],
        "max_depth": [None, None, 0, 2, 3],
        "min_gain": [0, 0, 0.05],
    }
    changes = {
        name: rng.choice(values)
        for name, values in choices.items()
        if rng.random() < (0.7 if name.startswith("missing") else 0.3)
    }
    preset = rng.choice([C45, C45, TEXTBOOK, ID3, CART])
    changes["min_split"] = rng.choice([0, 0, 0, 0, 0, 2, 5, 9])
    return preset.replace(**changes | {"prune": "none", "holdout": False} | overrides)

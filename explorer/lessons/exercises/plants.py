"""The synthetic plant data set of exercises and homework."""

import tomllib
from dataclasses import replace
from pathlib import Path

import numpy as np

from explorer.data.dataset import Attribute, Dataset
from explorer.explain import formatting

_MISSING_COUNT = 2
_NOMINAL = (
    Attribute("light", ("shade", "partial", "sun")),
    Attribute("soil", ("clay", "sand")),
    Attribute("fed", ("never", "weekly")),
)
_NUMERIC, _CLASS = Attribute("water"), Attribute("flowers", ("yes", "no"))
# By language code, then by English name or value.
TRANSLATIONS: dict[str, dict[str, str]] = tomllib.loads(Path(__file__).with_name("plant_names.toml").read_text("utf-8"))


def generate_plant_data(rng: np.random.RandomState, row_count: int, has_numeric: bool, has_missing: bool) -> Dataset:
    """A plant flowers if the random effects of its values sum to at least the median. A numeric attribute is last."""
    attributes = (*_NOMINAL[:2], _NUMERIC) if has_numeric else _NOMINAL
    x = np.array([rng.randint(len(a.values or range(8)), size=row_count) for a in attributes], float)
    effects = [rng.normal(size=8) if a.values else np.linspace(-1.5, 1.5, 8) for a in attributes]
    total_effect = sum(effect[column.astype(int)] for effect, column in zip(effects, x, strict=True))
    if has_numeric:
        x[-1] = 10 + 5 * x[-1]
    if has_missing:
        x[rng.randint(len(attributes)), rng.choice(row_count, _MISSING_COUNT, replace=False)] = np.nan
    y = np.asarray(total_effect < np.median(total_effect), np.int32)
    return Dataset.from_arrays(attributes, _CLASS.name, _CLASS.values or (), x, y)


def translate_plant_data(data: Dataset, language: str) -> Dataset:
    """Return `data` with its names in `language`, or unchanged if there is no such translation."""
    if not (names := TRANSLATIONS.get(language)):
        return data
    attributes = tuple(
        Attribute(names[attribute.name], attribute.values and tuple(names[value] for value in attribute.values))
        for attribute in data.attributes
    )
    classes = tuple(names[name] for name in data.classes)
    return replace(data, attributes=attributes, class_name=names[data.class_name], classes=classes)


def format_plant_csv(data: Dataset) -> bytes:
    """Cells are not quoted: no plant name or value needs it."""
    lines = [[*(attribute.name for attribute in data.attributes), data.class_name]]
    for row in range(len(data)):
        cells = (formatting.serialize_cell(data, attribute, value) for attribute, value in enumerate(data.x[:, row]))
        lines.append([*cells, data.classes[data.y[row]]])
    return "".join(",".join(line) + "\n" for line in lines).encode()

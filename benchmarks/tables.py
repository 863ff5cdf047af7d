"""Seeded tables of many shapes. The class is the last column."""

import os
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd

from explorer.data.prepare import prepare_table
from explorer.data.read import read_source_files, read_table


def _add_label_noise(labels: np.ndarray, class_count: int, rng: np.random.Generator) -> pd.Categorical:
    labels = np.where(rng.random(len(labels)) < 0.05, rng.integers(class_count, size=len(labels)), labels)
    return pd.Categorical.from_codes(labels, [f"c{label}" for label in range(class_count)])


def generate_continuous(
    row_count: int, column_count: int = 20, class_count: int = 3, missing_fraction: float = 0
) -> pd.DataFrame:
    """Curved boundaries in ten of the columns, and 5% of the labels drawn at random."""
    rng = np.random.default_rng(1)
    linear_weights, sine_weights = rng.normal(size=(2, 10, class_count))
    x = rng.normal(size=(row_count, column_count))
    labels = _add_label_noise(
        (x[:, :10] @ linear_weights + np.sin(x[:, :10] @ sine_weights)).argmax(axis=1), class_count, rng
    )
    if missing_fraction:
        x[rng.random(x.shape) < missing_fraction] = np.nan
    return pd.DataFrame(x, columns=[f"x{column}" for column in range(column_count)], copy=False).assign(label=labels)


def generate_nominal(
    row_count: int, column_count: int = 20, value_count: int = 5, relevant_count: int = 8
) -> pd.DataFrame:
    rng = np.random.default_rng(2)
    x = rng.integers(value_count, size=(column_count, row_count))
    effects = rng.normal(size=(relevant_count, value_count, 3))
    labels = effects[np.arange(relevant_count)[:, None], x[:relevant_count]].sum(axis=0).argmax(axis=1)
    values = [f"v{value}" for value in range(value_count)]
    frame = pd.DataFrame({f"x{n}": pd.Categorical.from_codes(codes, values) for n, codes in enumerate(x)})
    return frame.assign(label=_add_label_noise(labels, 3, rng))


def generate_striped(row_count: int, stripe_width: int = 50) -> pd.DataFrame:
    """Classes alternate along one numeric attribute, so that each test splits off one stripe."""
    rows = np.arange(row_count)
    return pd.DataFrame({"x": rows + 0.5, "label": pd.Categorical(np.where(rows // stripe_width % 2, "a", "b"))})


def load_reference_table(name: str) -> pd.DataFrame | None:
    """Return data set `name` from the directory $C45_REFERENCE, or None if it is not there."""
    path = Path(os.environ.get("C45_REFERENCE", "")) / "data" / f"{name}.arff"
    if not path.is_file():
        return None
    data = prepare_table(read_table(read_source_files(str(path)))).dataset
    columns = {
        a.name: x if a.values is None else pd.Categorical.from_codes(np.nan_to_num(x, nan=-1).astype(int), a.values)
        for a, x in zip(data.attributes, data.x, strict=True)
    }
    return pd.DataFrame(columns).assign(label=pd.Categorical.from_codes(data.y, data.classes))


TABLE_FACTORIES: dict[str, Callable[[], pd.DataFrame | None]] = {
    "continuous, 100,000 × 20": lambda: generate_continuous(100_000),
    "letter, 20,000 × 16": lambda: load_reference_table("letter"),
    "adult, 32,561 × 14": lambda: load_reference_table("adult"),
    "wide, 20,000 × 2,000": lambda: generate_continuous(20_000, 2_000),
    "nominal, 100,000 × 20": lambda: generate_nominal(100_000),
    "30% missing, 50,000 × 20": lambda: generate_continuous(50_000, missing_fraction=0.3),
    "100 classes, 50,000 × 20": lambda: generate_continuous(50_000, class_count=100),
    "400 deep, 20,000 × 1": lambda: generate_striped(20_000),
}


def encode_csv(frame: pd.DataFrame) -> bytes:
    return frame.round(5).to_csv(index=False).encode()

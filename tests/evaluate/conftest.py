from functools import cache

import numpy as np
import pytest

from explorer.data.dataset import Attribute, Dataset
from explorer.data.prepare import prepare_table
from explorer.data.read import read_source_files, read_table


@pytest.fixture(scope="session")
def load_bundled():
    return cache(lambda name: prepare_table(read_table(read_source_files(name))).dataset)


@pytest.fixture
def make_numeric_data():
    """Makes a data set of numeric columns x0, x1, … with the classes a, b and c."""

    def make_data(columns, y, weights=None):
        attributes = tuple(Attribute(f"x{i}") for i in range(len(columns)))
        return Dataset.from_arrays(attributes, "class", ("a", "b", "c"), np.array(columns, float), y, weights)

    return make_data


@pytest.fixture
def noisy_data(make_numeric_data):
    """300 rows of distinct numbers. The class follows x0, x1 and x2, with noise."""
    random = np.random.RandomState(0)
    x = random.normal(size=(3, 300))
    return make_numeric_data(x, np.digitize(x.sum(axis=0) + random.normal(size=300), [-0.5, 1.5]))

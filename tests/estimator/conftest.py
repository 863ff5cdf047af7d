import numpy as np
import pandas as pd
import pytest


@pytest.fixture
def table():
    """X with text, numbers, booleans and missing values, and a y that depends on all three columns."""
    rng = np.random.RandomState(0)
    X = pd.DataFrame(
        {
            "colour": rng.choice(["red", "green", "blue"], 200),
            "size": rng.randint(50, size=200).astype(float),
            "ripe": rng.rand(200) < 0.5,
        }
    )
    is_good = np.where(X["colour"] == "red", X["size"] > 20, X["ripe"]) ^ (rng.rand(200) < 0.05)
    X.loc[5::17, "colour"], X.loc[3::19, "size"] = None, np.nan
    return X, pd.Series(np.where(is_good, "yes", "no"), name="good")

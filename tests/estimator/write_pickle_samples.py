"""Write sample estimators and their outputs to a pickle, with whichever release of `explorer` is on the path.

Usage: python tests/estimator/write_pickle_samples.py OUTPUT_PATH. Add a file for each new format; never rewrite one.
"""

import json
import pickle
import sys
from pathlib import Path

import numpy as np
import pandas as pd

from explorer import C45Classifier


def build_samples():
    random = np.random.RandomState(0)
    X = pd.DataFrame(
        {
            "colour": random.choice(["red", "green", "blue"], 90),
            "size": random.randint(500, size=90) / 7,
            "ripe": random.rand(90) < 0.5,
        }
    )
    is_good = np.where(X["colour"] == "red", X["size"] > 30, X["ripe"]) ^ (random.rand(90) < 0.1)
    X.loc[1::7, "colour"], X.loc[2::8, "size"] = None, np.nan
    y = pd.Series(pd.Categorical(np.where(is_good, "yes", "no"), ["yes", "unused", "no"]), name="good")
    array = X[["size", "ripe"]].to_numpy(float)

    pruned = C45Classifier().fit(X, y)
    document = json.loads(pruned.export("json"))
    document["reading"] = {
        "missing": ["?", "-999"],
        "exact": ["colour"],
        "decimal": ",",
        "table_decimal": ",",
        "has_header": False,
        "encoding": "cp1252",
        "weight": "count",
        "class_type": "str",
    }
    binary = C45Classifier("cart", max_depth=3, missing_split="branch", missing_predict="fill")
    weighted = C45Classifier("id3", max_depth=2, missing_split="drop", missing_predict="stop")
    columns = X[:12].to_dict("list")
    return {
        "pruned": (pruned, columns),
        "binary_with_missing_branch": (binary.fit(X, is_good), columns),
        "weighted_array": (weighted.fit(array, 10 - is_good, 1 + random.rand(90)), array[:12]),
        "loaded": (C45Classifier.load(json.dumps(document)), dict(reversed(columns.items()))),
        "unfitted": (C45Classifier("cart", max_depth=4), None),
    }


def record_outputs(model, cases):
    if cases is None:
        return {"parameters": model.get_params()}
    X = pd.DataFrame(cases) if isinstance(cases, dict) else cases
    return {
        "parameters": model.get_params(),
        "cases": cases,
        "predict": model.predict(X),
        "predict_proba": model.predict_proba(X),
        "apply": model.apply(X),
        "classes": model.classes_,
        "importances": model.feature_importances_,
        "text": model.export("text"),
        "json": model.export("json"),
        "has_missing_value_caption": "missing value" in model.export("dot"),
    }


if __name__ == "__main__":
    samples = {name: (model, record_outputs(model, cases)) for name, (model, cases) in build_samples().items()}
    Path(sys.argv[1]).write_bytes(pickle.dumps(samples))

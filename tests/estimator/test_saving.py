"""A model without its rows: loaded or unpickled."""

import copy
import io
import pickle
import re
from pathlib import Path

import joblib
import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone

from explorer import C45Classifier
from explorer.errors import InputError

VERSION_1 = Path(__file__).parents[1] / "export" / "weather-v1.json"


def copy_by_joblib(model):
    joblib.dump(model, stream := io.BytesIO())
    return joblib.load(io.BytesIO(stream.getvalue()))


ROUND_TRIPS = {
    "pickle": lambda model: pickle.loads(pickle.dumps(model)),
    "joblib": copy_by_joblib,
    "json": lambda model: C45Classifier.load(model.export("json")),
}


@pytest.mark.parametrize("labels", [("yes", "no"), (10, 9), (True, False), (2.0, -1.0), ("10", "9")])
@pytest.mark.parametrize("round_trip", ROUND_TRIPS)
def test_a_round_trip_preserves_the_model(table, round_trip, labels):
    X, y = table[0], np.where(table[1] == "yes", *labels)
    model = C45Classifier("cart", prune="rep", missing_predict="fill").fit(X, y)
    restored = ROUND_TRIPS[round_trip](model)
    assert restored.get_params() == model.get_params()
    for method in ("predict", "predict_proba", "apply"):
        np.testing.assert_array_equal(getattr(restored, method)(X), getattr(model, method)(X), strict=True)
    np.testing.assert_array_equal(restored.classes_, model.classes_, strict=True)
    np.testing.assert_allclose(restored.feature_importances_, model.feature_importances_)
    for format in ("text", "rules", "json"):
        assert restored.export(format) == model.export(format)


@pytest.mark.parametrize("round_trip", ROUND_TRIPS)
def test_node_tables_ask_for_the_rows_and_take_only_the_right_ones(table, round_trip):
    X, y = table
    model = C45Classifier().fit(X, y)
    restored = ROUND_TRIPS[round_trip](model)
    for other_data in ((X[:150], y[:150]), (X, y + "?")):
        with pytest.raises(InputError, match="another tree"):
            restored.attach(*other_data)
    for call in (restored.gain_table, restored.weights, lambda: restored.cuts("size")):
        with pytest.raises(InputError, match=r"attach\(X, y\)"):
            call()
    pd.testing.assert_frame_equal(restored.attach(X, y).gain_table(), model.gain_table())


@pytest.mark.parametrize("prune", ["ebp", "rep", "ccp"])
def test_a_pickle_holds_no_number_of_any_row_but_the_thresholds(prune):
    rng = np.random.RandomState(0)
    X = pd.DataFrame(rng.normal(size=(3000, 4)), index=[f"patient {row}" for row in range(3000)])
    y, weights = (X[0] > 0) ^ (rng.rand(3000) < 0.1), 1 + rng.rand(3000)
    model = C45Classifier(prune=prune).fit(X[:2000], y[:2000], weights[:2000], X_val=X[2000:], y_val=y[2000:])
    content = pickle.dumps(model)
    decimals = set(map(float, re.findall(rb"-?\d+\.\d+(?:e-\d+)?", content)))
    disclosed = {number for number in X.to_numpy().ravel() if number.tobytes() in content or number in decimals}
    assert disclosed == set(model.tree_.threshold[model.tree_.inner_nodes])
    assert b"patient" not in content and len(content) < 4000 + 350 * len(model.tree_)
    assert len(model.weights()) == 2000  # pickling takes nothing from the model itself


def test_copies_keep_the_rows_and_a_clone_is_unfitted(table):
    model = C45Classifier().fit(*table)
    for duplicate in (copy.copy(model), copy.deepcopy(model)):
        assert len(duplicate.weights()) == 200
        duplicate.set_params(max_depth=0).fit(*table)
        assert len(duplicate.tree_) == 1 < len(model.tree_)
    assert not hasattr(pickle.loads(pickle.dumps(clone(model))), "model_")


def test_a_loaded_tree_finds_its_columns_by_name():
    cases = pd.read_csv(io.StringIO("day,windy,humidity,outlook\n1,false,90,sunny\n2,true,70,sunny\n"))
    model = C45Classifier.load(VERSION_1)
    assert model.predict_proba(cases).tolist() == [[1, 0], [0, 1]] and model.preset == "textbook"
    with pytest.warns(UserWarning, match="largest branch"):
        C45Classifier.load(VERSION_1.read_text(encoding="utf-8").replace('"blend"', '"fill"'))


def test_a_subset_tree_lists_its_merges_and_survives_pickling():
    X = pd.DataFrame({"colour": ["red", "blue", "green", "black"] * 2})
    model = C45Classifier(subsets=True).fit(X, list("ppnn") * 2)
    cuts = model.cuts("colour")
    assert cuts["gain_ratio"].tolist() == pytest.approx([1 / 2, 1 / 1.5, 1])
    assert cuts["merged"][1] == (("red",), ("blue",))
    assert cuts["groups"][2] == (("red", "blue"), ("green", "black"))
    restored = pickle.loads(pickle.dumps(model))
    assert restored.predict(X).tolist() == list("ppnn") * 2
    assert restored.explain({"colour": "blue"}).ends["path"].tolist() == ["colour in {red, blue}"]

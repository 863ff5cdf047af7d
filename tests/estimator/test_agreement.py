"""The same rows get the same predictions at any precision and through every interface."""

import csv
import io
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pytest
import sklearn
from sklearn.datasets import load_iris
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from explorer import C45Classifier
from explorer.cli import main

FILES = Path(__file__).parents[1] / "files"
IRIS_X, IRIS_Y = load_iris(return_X_y=True)


def import_source(source):
    exec(source, namespace := {})
    return namespace


@pytest.mark.parametrize(
    "convert",
    [
        lambda X: X.astype(np.float32),
        lambda X: pd.DataFrame(X).astype({2: "float32", 3: "Float32"}),
        lambda X: pd.DataFrame(X).astype("float32[pyarrow]"),
        lambda X: pl.DataFrame(X.astype(np.float32)).to_pandas().set_axis(range(4), axis=1),
    ],
)
@pytest.mark.parametrize("scale", [1, -1, np.pi])
def test_narrow_floats_get_the_same_predictions(convert, scale):
    X = IRIS_X * scale
    model = C45Classifier().fit(X, IRIS_Y)
    assert model.apply(convert(X)).tolist() == model.apply(X).tolist()
    assert C45Classifier.load(model.export("json")).predict(convert(X)).tolist() == model.predict(X).tolist()


def test_float16_is_compared_at_its_own_precision_too():
    model = C45Classifier().fit(IRIS_X, IRIS_Y)
    assert model.predict(IRIS_X.astype(np.float16)).tolist() == model.predict(IRIS_X).tolist()


def test_one_float32_case_is_explained_and_exported_alike():
    model = C45Classifier().fit(IRIS_X, IRIS_Y)
    cases = [{f"x{index}": value for index, value in enumerate(row)} for row in IRIS_X.astype(np.float32)]
    expected = model.predict(IRIS_X).tolist()
    assert [model.explain(case).prediction for case in cases] == expected
    assert [int(label) for label in map(import_source(model.export("python"))["predict"], cases)] == expected


def test_decimals_stored_as_float32_give_the_same_tree():
    model = C45Classifier().fit(IRIS_X.astype(np.float32), IRIS_Y)
    assert model.export("json") == C45Classifier().fit(IRIS_X, IRIS_Y).export("json")
    assert C45Classifier.load(model.export("json")).attach(IRIS_X.astype(np.float32), IRIS_Y).tree_.has_rows


@pytest.mark.parametrize("preset", ["c45", "textbook"])
def test_adjacent_float32_values_stay_apart(preset):
    low = np.float32(1000.1)
    X = np.repeat([low, np.nextafter(low, np.float32(2000))], 5)[:, None]
    assert C45Classifier(preset).fit(X, y := [0] * 5 + [1] * 5).predict(X).tolist() == y


def test_a_pipeline_transforms_the_validation_cases():
    rows = np.random.default_rng(0).permutation(150)
    training, validation = (
        (IRIS_X[rows[:100]], IRIS_Y[rows[:100]]),
        {"X_val": IRIS_X[rows[100:]], "y_val": IRIS_Y[rows[100:]]},
    )
    expected = C45Classifier("textbook", prune="rep").fit(*training, **validation)
    with sklearn.config_context(enable_metadata_routing=True):
        pipeline = make_pipeline(StandardScaler(), C45Classifier("textbook", prune="rep"), transform_input=["X_val"])
        pipeline.fit(*training, **validation)
    assert len(pipeline[-1].tree_) == len(expected.tree_) > 1
    with pytest.raises(ValueError, match="X_val and y_val must be given together"):
        C45Classifier().fit(*training, X_val=IRIS_X)


def test_zero_padded_codes_stay_nominal():
    X, y = pd.DataFrame({"code": ["01", "1", "2"] * 4, "size": ["0.5", "0", "10"] * 4}), list("abb") * 4
    model = C45Classifier().fit(X, y)
    assert [attribute.values for attribute in model.tree_.data.attributes] == [("01", "1", "2"), None]
    assert C45Classifier().fit(X[["code"]].to_numpy(), y).predict([["01"], ["1"]]).tolist() == ["a", "b"]


@pytest.fixture
def predict_three_ways(tmp_path, capsys):
    """The predictions of the command, the Python export and a loaded estimator."""

    def predict(table_path, flags, case):
        for name in ("tree.json", "tree.py"):
            assert main(["tree", str(table_path), *flags, "--output", str(tmp_path / name)]) == 0
        pd.DataFrame([case]).to_csv(tmp_path / "cases.csv", index=False)
        assert main(["predict", str(table_path), *flags, "--cases", str(tmp_path / "cases.csv")]) == 0
        (answer,) = csv.DictReader(io.StringIO(capsys.readouterr().out))
        exported, loaded = import_source((tmp_path / "tree.py").read_text()), C45Classifier.load(tmp_path / "tree.json")
        return {
            answer["prediction"],
            exported["predict"](case),
            *loaded.predict(pd.DataFrame([case])),
            loaded.explain(case).prediction,
        }

    return predict


@pytest.mark.parametrize("key", ["x", "X"])
@pytest.mark.parametrize(
    ("value", "expected"), [(-999, "b"), (-999.0, "b"), ("-999", "b"), ("n.d.2", "b"), (-998, "a")]
)
def test_missing_markers_and_letter_case(predict_three_ways, key, value, expected):
    flags = ["--missing", "-999", "--missing", "N.D.2"]
    assert predict_three_ways(FILES / "marker-999.csv", flags, {key: value}) == {expected}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("case", "expected"),
    [
        ({"OUTLOOK": " Sunny", "Humidity": "90", "windy": False}, "no"),
        ({"outlook": "rain", "humidity": "?", "windy": "TRUE"}, "no"),
        ({"outlook": "NA", "humidity": 70, "windy": False}, "yes"),
    ],
)
def test_spellings_and_default_markers(predict_three_ways, case, expected):
    assert predict_three_ways("weather", [], case) == {expected}


def test_a_case_that_names_no_attribute_is_an_error(tmp_path, capsys):
    model = C45Classifier.load(
        C45Classifier(max_depth=0).fit(pd.DataFrame({"size": [1.5, 2]}), ["a", "b"]).export("json")
    )
    exported = import_source(model.export("python"))["predict"]
    assert exported({}) == exported({"Size": 1, "other": 2}) == model.explain({}).prediction == "a"
    for predict in (exported, model.explain, lambda case: model.predict(pd.DataFrame([case]))):
        with pytest.raises(ValueError, match="sise"):
            predict({"sise": 1})
    (tmp_path / "cases.csv").write_text("sise,other\n1,a\n2,b\n")
    assert main(["predict", "weather", "--max-depth", "0", "--cases", str(tmp_path / "cases.csv")]) == 2
    assert "names an attribute" in capsys.readouterr().err


def test_a_weight_column_is_scaled_as_sample_weight_is(capsys):
    frame = pd.read_csv(FILES / "fractional-weights.csv")
    assert main(["tree", str(FILES / "fractional-weights.csv"), "--weight", "w"]) == 0
    assert capsys.readouterr().out == C45Classifier().fit(frame[["a"]], frame["y"], frame["w"]).export("text")

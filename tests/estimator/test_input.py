import tracemalloc

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from sklearn.datasets import load_iris
from sklearn.ensemble import AdaBoostClassifier
from sklearn.model_selection import cross_val_score

from explorer import C45Classifier
from explorer.data.prepare import prepare_table
from explorer.data.read import read_source_files, read_table
from explorer.engine.learn import learn_model
from explorer.engine.settings import PRESETS
from explorer.estimator.features import encode_features, infer_features
from explorer.export.text import format_tree_text


def fit_and_export(X, y, **options):
    return C45Classifier().fit(X, y, **options).export()


@pytest.mark.parametrize("preset", PRESETS)
@pytest.mark.parametrize("prune", ["none", "ebp", "rep"])
@pytest.mark.filterwarnings("ignore:Left out")
def test_it_gives_the_command_lines_tree(table, tmp_path, preset, prune):
    X, y = table
    path = tmp_path / "fruit.csv"
    X.assign(good=y.mask(y.index == 7)).to_csv(path, index=False)
    data, frame = prepare_table(read_table(read_source_files(str(path)))).dataset, pd.read_csv(path)
    model = C45Classifier(preset, prune=prune).fit(frame.drop(columns="good"), frame["good"])
    assert model.export() == format_tree_text(learn_model(data, PRESETS[preset].replace(prune=prune)).tree)
    assert len(model.tree_) > 3


@pytest.mark.parametrize(
    "convert",
    [
        pd.DataFrame.convert_dtypes,
        lambda X: X.convert_dtypes(dtype_backend="pyarrow"),
        lambda X: X.astype(object).where(X.notna(), None),
        lambda X: X.astype(object).where(X.notna(), pd.NA),
        lambda X: X.astype({"size": "float32"}).set_axis(X.index[::-1]),
    ],
)
def test_every_way_of_storing_a_frame_gives_one_tree(table, convert):
    X, y = table
    baseline, converted = C45Classifier().fit(X, y), C45Classifier().fit(convert(X), y)
    assert converted.export() == baseline.export()
    assert (baseline.predict_proba(convert(X)) == baseline.predict_proba(X)).all()


@pytest.mark.parametrize("convert", [np.asarray, np.ndarray.tolist, lambda rows: rows.astype(str)])
def test_arrays_and_lists_keep_numbers_numeric(table, convert):
    X, y = table[0].fillna({"colour": "red"}).set_axis(["x0", "x1", "x2"], axis=1), table[1]
    rows = convert(X.to_numpy())
    model = C45Classifier().fit(rows, y.tolist())
    assert model.export() == fit_and_export(X, y)
    assert (model.predict(rows) == C45Classifier().fit(X, y).predict(X)).all()


def test_a_categorical_keeps_its_declared_values():
    X = pd.DataFrame({"grade": pd.Categorical([1, 2] * 9, categories=[3, 2, 1])})
    model = C45Classifier().fit(X, ["low", "high"] * 9)
    assert model.tree_.data.attributes[0].values == ("3", "2", "1")
    assert model.predict(pd.DataFrame({"grade": [2.0, 1.0, np.nan]})).tolist() == ["high", "low", "low"]


def test_classes_are_sorted_while_ties_follow_the_engine():
    X = np.zeros((4, 1))
    model = C45Classifier().fit(X, ["b", "a", "b", "a"])
    assert model.classes_.tolist() == ["a", "b"] and model.predict(X)[0] == "b"
    model.fit(X, pd.Categorical(["b", "a", "c", "c"], categories=["unused", "c", "a", "b"]))
    assert model.classes_.tolist() == ["a", "b", "c"]
    assert model.predict_proba(X)[0].tolist() == [0.25, 0.25, 0.5]


@pytest.mark.parametrize("y", [[True, False], [7, 3], [1.0, 0.0], pd.array([7, 3], "Int64")])
def test_predictions_have_the_type_of_y(y):
    predicted = C45Classifier("id3").fit([[0], [1]], y).predict([[0], [1]])
    assert predicted.tolist() == list(y) and predicted.dtype == np.array(list(y)).dtype


def test_rows_without_a_class_are_left_out_with_a_warning():
    with pytest.warns(UserWarning, match="2 rows"):
        model = C45Classifier().fit(np.zeros((4, 1)), ["a", np.nan, "b", None])
    assert model.classes_.tolist() == ["a", "b"] and model.tree_.weight[0] == 2


def test_an_unseen_category_counts_as_unknown(table):
    X, y = table
    model = C45Classifier().fit(X, y)
    with pytest.warns(UserWarning, match="colour.*'mauve'"):
        unseen = model.predict_proba(X.assign(colour="mauve"))
    assert (unseen == model.predict_proba(X.assign(colour=None))).all()


@pytest.mark.parametrize(
    ("column", "message"),
    [
        (pd.Timestamp("2020-01-01"), "size holds dates"),
        (pd.Timestamp("2020-01-01").date(), "size holds dates"),
        (pd.Timedelta(days=1), "size holds dates"),
        (-np.inf, "size contains infinity"),
        (1j, "size holds complex"),
    ],
)
def test_unusable_columns_are_named(table, column, message):
    X, y = table
    with pytest.raises(ValueError, match=message):
        C45Classifier().fit(X.assign(size=column), y)
    with pytest.raises(ValueError, match=message):
        C45Classifier().fit(X, y).predict(X.assign(size=column))


def test_text_in_a_numeric_column_is_named(table):
    with pytest.raises(ValueError, match=r"size was numeric.*big"):
        C45Classifier().fit(*table).predict(table[0].assign(size="big"))


def test_weights_count_as_repeated_rows(table):
    X, y = table
    weights = np.random.RandomState(0).randint(4, size=len(X))
    weights[:10] = 1  # so that values first appear in the same order
    repeated = X.index.repeat(weights)
    assert (
        fit_and_export(X, y, sample_weight=weights)
        == fit_and_export(X.loc[repeated], y[repeated])
        != fit_and_export(X, y)
    )
    with pytest.raises(ValueError, match="negative"):
        fit_and_export(X, y, sample_weight=-weights)


def test_validation_cases_decide_reduced_error_pruning(table):
    X, y = table
    agreeing, opposing = (
        C45Classifier(prune="rep").fit(X, y, X_val=X, y_val=labels) for labels in (y, y.map({"yes": "no", "no": "yes"}))
    )
    assert agreeing.tree_.weight[0] == len(X)
    assert len(opposing.tree_) < len(agreeing.tree_)


def test_changing_x_afterwards_does_not_change_the_model():
    X = np.asfortranarray(np.arange(20.0).reshape(10, 2))
    model = C45Classifier().fit(X, np.arange(10) > 4)
    before = model.cuts(0)
    X[:] = 0
    assert model.cuts(0).equals(before)


@pytest.mark.parametrize("wrap", [np.asarray, pd.DataFrame])
def test_fitting_copies_x_once_and_predicting_never(wrap):
    X = wrap(np.random.RandomState(0).normal(size=(20_000, 20)))
    tracemalloc.start()
    attributes, x = infer_features(X)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert x.flags.c_contiguous and peak < 1.3 * x.nbytes
    assert np.shares_memory(encode_features(X, attributes), np.asarray(X))


def test_boosting_works_although_its_weights_sum_to_one():
    X, y = load_iris(return_X_y=True)
    assert cross_val_score(AdaBoostClassifier(C45Classifier(), n_estimators=10), X, y).mean() > 0.9
    assert fit_and_export(X, y, sample_weight=np.full(150, 1 / 150)) == fit_and_export(X, y)


@pytest.mark.parametrize("kind", ["str", object, "string[pyarrow]"])
def test_text_that_all_reads_as_numbers_is_numeric_unless_categorical(kind):
    X, y = pd.DataFrame({"n": ["1", "2", "1", None, "10", "20", "10"]}, dtype=kind), list("aaaabbb")
    model = C45Classifier().fit(X, y)
    assert model.export().startswith("n <= 2: a")
    assert model.predict(pd.DataFrame({"n": ["9", "1.5"]})).tolist() == ["b", "a"]
    assert fit_and_export(X.astype("category"), y).startswith("n = 1: a")


@pytest.mark.parametrize(("name", "cells"), [("userid", [8, 3, 21, 5, 40, 2]), ("who", list("uvwxyz"))])
def test_a_column_like_an_identifier_gets_a_warning(name, cells):
    with pytest.warns(UserWarning, match=f"{name} may be an identifier"):
        C45Classifier().fit(pd.DataFrame({name: cells}), list("aaabbb"))


@pytest.mark.parametrize("convert", [pa.Table.from_pandas, pl.from_pandas])
def test_arrow_and_polars_tables_keep_their_names(table, convert):
    X, y = table
    model = C45Classifier().fit(convert(X), convert(y.to_frame("good"))["good"])
    assert (model.export(), list(model.feature_names_in_)) == (fit_and_export(X, y), list(X.columns))
    assert (model.predict(convert(X)) == model.predict(X)).all()

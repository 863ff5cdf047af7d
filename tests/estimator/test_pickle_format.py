"""What a pickle stores, and that every released format opens. `write_pickle_samples.py` wrote the samples."""

import json
import pickle
import pickletools
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import sklearn
from sklearn.base import clone

from explorer import C45Classifier
from explorer.errors import InputError

SAMPLE_FILES = ("samples-650c991.pickle", "samples-v1.pickle")
FITTED_SAMPLES = ("pruned", "binary_with_missing_branch", "weighted_array", "loaded")


class TaggedClassifier(C45Classifier):
    tag = None


def read_samples(file_name):
    return pickle.loads(Path(__file__).with_name(file_name).read_bytes())


def copy_by_pickle(model):
    return pickle.loads(pickle.dumps(model))


def list_project_globals(model):
    """Protocol 3 is the last that writes each global's module and name in one opcode."""
    operations = pickletools.genops(pickle.dumps(model, protocol=3))
    return [name for opcode, name, _ in operations if opcode.name == "GLOBAL" and not name.startswith("numpy")]


@pytest.mark.parametrize("name", FITTED_SAMPLES)
@pytest.mark.parametrize("file_name", SAMPLE_FILES)
def test_a_stored_sample_gives_its_recorded_outputs(file_name, name):
    stored_model, expected = read_samples(file_name)[name]
    X = pd.DataFrame(expected["cases"]) if isinstance(expected["cases"], dict) else expected["cases"]
    for model in (stored_model, copy_by_pickle(stored_model)):
        assert model.get_params().items() >= expected["parameters"].items()
        np.testing.assert_array_equal(model.predict(X), expected["predict"], strict=True)
        np.testing.assert_array_equal(model.apply(X), expected["apply"])
        np.testing.assert_array_equal(model.classes_, expected["classes"], strict=True)
        np.testing.assert_allclose(model.predict_proba(X), expected["predict_proba"])
        np.testing.assert_allclose(model.feature_importances_, expected["importances"])
        assert model.export("text") == expected["text"]
        assert ("missing value" in model.export("dot")) == expected["has_missing_value_caption"]
        document, expected_document = json.loads(model.export("json")), json.loads(expected["json"])
        assert document["settings"].items() >= expected_document["settings"].items()
        for key in ("class", "classes", "attributes", "reading", "nodes"):
            assert document[key] == expected_document[key]
        assert list_project_globals(model) == ["explorer.estimator.classifier C45Classifier"]


@pytest.mark.parametrize("file_name", SAMPLE_FILES)
def test_an_unfitted_sample_can_be_fitted(table, file_name):
    model, expected = read_samples(file_name)["unfitted"]
    assert model.get_params().items() >= expected["parameters"].items()
    assert list_project_globals(model) == ["explorer.estimator.classifier C45Classifier"]
    assert model.fit(*table).tree_.height == 4


def test_a_released_pickle_opens():
    """Quinlan's weather table with one unknown outlook; the expected values are those that the release gave."""
    model = read_samples("weather-650c991.pickle")
    cases = pd.DataFrame({"outlook": ["sunny", None], "humidity": [np.nan, 70], "windy": [False, True]})
    assert model.predict_proba(cases)[:, 0] == pytest.approx([0.557143, 0.322581], abs=1e-6)
    assert model.feature_importances_ == pytest.approx([0.272848, 0.363576, 0.363576], abs=1e-6)
    assert "humidity > 75: no (3.38/0.38)" in model.export("text")
    assert C45Classifier.load(model.export("json")).predict(cases).tolist() == ["no", "yes"]


def test_the_state_has_the_tree_json_and_no_private_attribute(table):
    model = C45Classifier().fit(*table)
    state = model.__getstate__()
    assert state.keys() - model.get_params() == {"classes_", "feature_names_in_", "n_features_in_", "_fitted_state"}
    assert state["_fitted_state"]["tree_json"] == model.export("json")
    assert list_project_globals(model) == ["explorer.estimator.classifier C45Classifier"]


def test_a_failed_fit_pickles_as_unfitted(table):
    X, y = table
    for model in (C45Classifier(), C45Classifier().fit(X, y)):
        with pytest.raises(InputError, match="together"):
            model.fit(X, y, X_val=X)
        assert not [key for key in model.__getstate__() if key.startswith("_")]
        assert not hasattr(copy_by_pickle(model), "model_")


def test_a_newer_version_is_rejected(table):
    state = C45Classifier().fit(*table).__getstate__()
    state["_fitted_state"]["version"] += 1
    with pytest.raises(InputError, match="newer"):
        C45Classifier().__setstate__(state)


def test_a_parameter_that_the_pickle_lacks_has_its_default():
    model = C45Classifier.__new__(C45Classifier)
    model.__setstate__({"preset": "id3"})
    assert model.get_params() == C45Classifier("id3").get_params()


def test_parameters_changed_after_fitting_do_not_change_the_tree(table):
    model = C45Classifier().fit(*table).set_params(missing_predict="stop", confidence="invalid")
    restored = copy_by_pickle(model)
    assert restored.get_params() == model.get_params() and restored.model_.settings == model.model_.settings


def test_a_subclass_keeps_its_attributes_and_metadata_requests(table):
    model = TaggedClassifier(max_depth=1).fit(*table)
    model.tag = "first"
    with sklearn.config_context(enable_metadata_routing=True):
        restored = copy_by_pickle(model.set_fit_request(sample_weight="counts"))
        assert clone(restored).get_metadata_routing().fit.requests["sample_weight"] == "counts"
    assert (type(restored), restored.tag, restored.max_depth) == (TaggedClassifier, "first", 1)


def test_the_picture_differs_only_in_its_node_identifiers(table):
    model = C45Classifier().fit(*table)
    original, restored = (re.sub(r"\t\d+( -> \d+)? ", "", m.export("dot")) for m in (model, copy_by_pickle(model)))
    assert restored == original and "missing value" in restored


@pytest.mark.parametrize("values", [(b"\xff", b"\xfe"), ("\ud800", "\ud801")], ids=["bytes", "surrogates"])
def test_values_that_are_not_valid_text_stay_distinct(values):
    X, y = pd.DataFrame({"code": pd.Series(values * 4, dtype=object)}), [b"\xff", b"\xfe"] * 4
    assert copy_by_pickle(C45Classifier().fit(X, y)).predict(X).tolist() == y


def test_the_largest_accepted_weights_can_be_loaded(table):
    X, y = table
    model = C45Classifier().fit(X, y, sample_weight=0.99e150 / len(y))
    assert copy_by_pickle(model).export("json") == model.export("json")
    with pytest.raises(InputError, match="sample_weight must sum"):
        model.fit(X, y, sample_weight=1.01e150 / len(y))

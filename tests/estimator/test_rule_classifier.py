"""C45RuleClassifier. The golf figures are those of Quinlan's c4.5rules, Release 8."""

import pickle
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from explorer import C45Classifier, C45RuleClassifier
from explorer.errors import InputError
from explorer.paths import ROOT

CASES = pd.DataFrame({"outlook": ["sunny", "overcast", None], "temperature": 70, "humidity": 90, "windy": True})


@pytest.fixture
def golf():
    X = pd.read_csv(ROOT / "datasets" / "golf.csv")
    return X, X.pop("class")


def assert_has_golf_rules(model):
    assert model.predict(CASES).tolist() == ["Don't Play", "Play", "Play"]
    assert model.predict_proba(CASES)[:2, 1] == pytest.approx([0.370, 0.707], abs=5e-4)
    deciding_rules = model.rule_table().loc[model.apply(CASES), "conditions"]
    assert deciding_rules.tolist() == ["outlook = sunny and humidity > 75", "outlook = overcast", "default"]
    assert model.export().endswith("\n\nDefault class: Play\n")


def test_fitted_loaded_and_unpickled_models_have_quinlans_rules(golf):
    model = C45RuleClassifier(min_cases=1).fit(*golf)
    for variant in (model, C45RuleClassifier.load(model.export("json")), pickle.loads(pickle.dumps(model))):
        assert_has_golf_rules(variant)
        assert variant.get_params() == model.get_params()


def test_a_stored_pickle_opens():
    """The sample is `C45RuleClassifier().fit(*golf)`, in version 1 of the format."""
    assert_has_golf_rules(pickle.loads(Path(__file__).with_name("golf-rules-v1.pickle").read_bytes()))


def test_a_pickle_holds_the_json_and_names_only_the_estimator(table):
    model = C45RuleClassifier().fit(*table)
    stored = model.__getstate__()["_fitted_state"]
    assert stored.keys() == {"version", "rules_json", "labels", "class_indices", "is_loaded"}
    assert stored["rules_json"] == model.export("json") and pickle.dumps(model).count(b"explorer.") == 1


def test_float32_cases_on_a_threshold_satisfy_it():
    X, y = np.repeat([1.7, 2.3], 10)[:, None], np.repeat([0, 1], 10)
    assert C45RuleClassifier().fit(X, y).predict(X.astype(np.float32)).tolist() == y.tolist()


def test_probabilities_sum_to_one_with_an_unused_category(golf):
    X, y = golf
    model = C45RuleClassifier().fit(X, pd.Categorical(y, ["Play", "Unused", "Don't Play"]))
    assert model.predict_proba(X).sum(axis=1) == pytest.approx(1)


def test_each_estimator_rejects_the_others_json(golf):
    with pytest.raises(InputError, match="not a saved rule set"):
        C45RuleClassifier.load(C45Classifier().fit(*golf).export("json"))
    with pytest.raises(InputError, match="not a saved tree"):
        C45Classifier.load(C45RuleClassifier().fit(*golf).export("json"))

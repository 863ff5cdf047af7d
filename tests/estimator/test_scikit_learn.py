import inspect
import pickle
import subprocess
import sys

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.compose import make_column_transformer
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_dataframe_column_names_consistency, parametrize_with_checks

from explorer import C45Classifier, C45RuleClassifier
from explorer.engine.settings import OPTIONS, PRESETS
from explorer.estimator.explanation import Explanation
from explorer.paths import ROOT


def list_expected_failures(estimator):
    reason = "Class weights cannot relabel pure leaves; scikit-learn's tree passes through min_weight_fraction_leaf."
    return {"check_class_weight_classifiers": reason} if estimator.preset == "textbook" else {}


@parametrize_with_checks(
    [C45Classifier(), C45Classifier("textbook"), C45RuleClassifier()], expected_failed_checks=list_expected_failures
)
def test_estimator_checks(estimator, check):
    check(estimator)


def test_column_names_are_checked():
    check_dataframe_column_names_consistency("C45Classifier", C45Classifier())


def test_importing_the_package_stays_light():
    code = "import sys, explorer; print({'streamlit', 'sklearn', 'pandas', 'numba'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, text=True).strip() == "set()"


def test_the_parameters_are_the_engines_settings():
    assert list(inspect.signature(C45Classifier).parameters) == ["preset", "all_nominal", *OPTIONS]
    assert C45Classifier().get_params() == {"preset": "c45", "all_nominal": False, **dict.fromkeys(OPTIONS)}
    assert all(f"\n{name} : " in C45Classifier.__doc__ for name in OPTIONS)
    assert repr(clone(C45Classifier("id3", mdl=True))) == "C45Classifier(mdl=True, preset='id3')"


def test_a_setting_overrides_its_preset(table):
    model = C45Classifier("id3", min_cases=np.int64(3), zero_gain=False).fit(*table)
    assert model.model_.settings == PRESETS["id3"].replace(min_cases=3, zero_gain=False)


def test_bad_parameters_are_named(table):
    with pytest.raises(TypeError, match=r"C45Classifier.*min_case"):
        C45Classifier(min_case=3)
    for name, value in {"preset": "c50", "min_cases": -1, "confidence": 0.9, "prune": True}.items():
        with pytest.raises(ValueError, match=f"{name} must be"):
            C45Classifier(**{name: value}).fit(*table)


def test_a_failed_fit_leaves_no_stale_tree(table):
    X, y = table
    model = C45Classifier().fit(X, y)
    with pytest.raises(ValueError, match="rows"):
        model.fit(X[["ripe"]], y[:5])
    with pytest.raises(NotFittedError):
        model.predict(X[["ripe"]])


def test_grid_search_over_a_pipeline(table):
    scale = make_column_transformer((StandardScaler(), ["size"]), remainder="passthrough")
    search = GridSearchCV(make_pipeline(scale, C45Classifier()), {"c45classifier__max_depth": [0, 4]}, cv=3)
    search.fit(*table)
    assert search.best_params_ == {"c45classifier__max_depth": 4} and search.best_score_ > 0.8


def test_a_very_deep_tree_pickles():
    X, y = np.arange(3000.0)[:, None], np.arange(3000) % 2
    model = pickle.loads(pickle.dumps(C45Classifier("textbook").fit(X, y)))
    assert model.tree_.height == 2999 and (model.predict(X) == y).all()
    assert len(model.attach(X, y).weights(2)) == 2999


@pytest.mark.parametrize("public", [C45Classifier, C45RuleClassifier, Explanation])
def test_a_notebook_can_show_every_signature(public):
    """That evaluates the annotations, so those that only mypy can read have to be in quotes."""
    for _, method in inspect.getmembers(public, inspect.isfunction):
        assert inspect.signature(method).parameters

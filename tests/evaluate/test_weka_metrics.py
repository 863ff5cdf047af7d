"""Cross-validation gives what Weka prints for J48. C45_REFERENCE adds further sets."""

import re
from dataclasses import replace

import numpy as np
import pytest
from pytest import approx

from explorer.data.dataset import NO_CLASS
from explorer.evaluate.plan import EvaluationPlan
from explorer.evaluate.run import evaluate_settings
from tests.engine.test_j48 import BUNDLED, REFERENCE, SETS, load_reference_set, needs_reference
from tests.support.tables import C45

CORRECT_COUNTS = {"iris": 144, "labor": 42, "vote": 419, "soybean": 625, "glass": 143, "credit-g": 705, "diabetes": 567}


@pytest.mark.parametrize("name", CORRECT_COUNTS)
def test_correct_counts_match_lab_sheets(load_bundled, name):
    assert evaluate_settings(load_bundled(name), C45, EvaluationPlan()).confusion.trace() == CORRECT_COUNTS[name]


def test_the_metrics_for_diabetes(load_bundled):
    result = evaluate_settings(load_bundled("diabetes"), C45, EvaluationPlan())
    assert result.confusion.tolist() == [[407, 93], [108, 160]]
    assert round(result.kappa, 4) == 0.4164
    assert round(result.probabilities.mean_absolute_error, 4) == 0.3158
    assert round(result.probabilities.root_mean_squared_error, 4) == 0.4463
    assert [(round(metrics.f1, 3), round(metrics.roc_area, 3)) for metrics in result.class_metrics] == [
        (0.802, 0.751),
        (0.614, 0.751),
    ]


def assert_matches_weka_output(data, path):
    result = evaluate_settings(data, C45, EvaluationPlan())
    _, summary, by_class, matrix = re.split("===.*===", path.read_text(encoding="utf-8"))
    assert result.confusion.tolist() == [
        [float(cell) for cell in line.split("|")[0].split()] for line in matrix.splitlines() if "|" in line
    ]
    for name, actual in (
        ("Kappa statistic", 1 if np.isnan(result.kappa) else result.kappa),  # Weka's 0 ÷ 0 is 1
        ("Mean absolute error", result.probabilities.mean_absolute_error),
        ("Root mean squared error", result.probabilities.root_mean_squared_error),
    ):
        assert actual == approx(float(re.search(rf"{name} +(\S+)", summary)[1]), abs=0.000051)

    lines = by_class.replace("Weighted Avg.", "").replace("?", "nan").strip().splitlines()[1:]
    expected = np.array([line.split()[:8] for line in lines], float)
    actual = np.array([*result.class_metrics, result.weighted_average])
    np.testing.assert_allclose(actual[:, :3], expected[:, 2:5], rtol=0, atol=0.00051)
    if NO_CLASS not in data.y:  # Weka's curves count a row with no class as a negative of every class
        # It also ranks equal probabilities by their rounding noise, which is worth up to 0.0002.
        np.testing.assert_allclose(actual[:, 3], expected[:, 6], rtol=0, atol=0.0007)


@pytest.mark.parametrize("name", sorted(path.name for path in BUNDLED.iterdir() if path.is_dir()))
def test_a_bundled_set_gives_wekas_metrics(load_bundled, name):
    assert_matches_weka_output(load_bundled(name), BUNDLED / name / "cross-validation.txt")


def test_weighted_rows_give_wekas_metrics(load_bundled):
    data = replace(load_bundled("labor"), weights=np.resize([0.5, 1, 1.5, 2], 57))
    assert_matches_weka_output(data, BUNDLED / "labor" / "cross-validation-weighted.txt")


@needs_reference
@pytest.mark.parametrize("name", SETS)
def test_a_reference_set_gives_wekas_metrics(name):
    path = REFERENCE / "expected" / name / "cross-validation.txt"
    if not path.exists():
        pytest.skip("The reference folder has no cross-validation for this set")
    assert_matches_weka_output(load_reference_set(name), path)

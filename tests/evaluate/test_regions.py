import numpy as np
import pytest

from explorer.engine.learn import learn_model
from explorer.engine.predict import predict_cases
from explorer.engine.settings import PRESETS, Settings
from explorer.errors import InputError
from explorer.evaluate.regions import MAX_DRAWN_CASES, MAX_THRESHOLDS, compute_decision_regions

TRUNCATION_NOTE = f"Only the {MAX_THRESHOLDS} thresholds"


def get_labels_at(regions, x, y):
    return regions.labels[regions.y_edges.searchsorted(y) - 1, regions.x_edges.searchsorted(x) - 1]


@pytest.mark.parametrize("other_mode", ["unknown", "usual"])
def test_every_point_has_the_class_that_the_tree_gives_it(noisy_data, other_mode):
    tree = learn_model(noisy_data, Settings()).tree
    # Some of these lie right on a threshold.
    regions, x = compute_decision_regions(tree, 2, 0, other_mode), noisy_data.x.copy()
    x[1] = np.nan if other_mode == "unknown" else x[1].mean()
    assert (get_labels_at(regions, x[2], x[0]) == predict_cases(tree, x).labels).all()
    assert TRUNCATION_NOTE not in str(regions.description) and "x1" in str(regions.description)
    assert ("missing" in str(regions.description)) == (other_mode == "unknown")


def test_a_nominal_attribute_is_held_at_its_mode(load_bundled):
    data = load_bundled("credit-g")
    axes = [index for index, attribute in enumerate(data.attributes) if attribute.is_numeric][:2]
    first = data.attributes[0]
    mode = first.values[np.bincount(data.x[0].astype(int)).argmax()]
    assert f"{first.name} = {mode}" in str(
        compute_decision_regions(learn_model(data, Settings()).tree, *axes, "usual").description
    )


def test_grid_and_sample_are_bounded(make_numeric_data):
    random = np.random.RandomState(0)
    x = random.uniform(size=(2, 3000))
    x[0, :10] = np.nan
    tree = learn_model(
        make_numeric_data(x, random.randint(3, size=3000)), PRESETS["id3"].replace(missing_split="drop")
    ).tree
    regions = compute_decision_regions(tree, 0, 1)
    assert regions.labels.shape == (MAX_THRESHOLDS + 1, MAX_THRESHOLDS + 1)
    assert TRUNCATION_NOTE in str(regions.description)
    assert (len(regions.rows), regions.drawable_count) == (MAX_DRAWN_CASES, 2990) and regions.rows.min() >= 10
    assert regions.missing_count == 10
    assert (regions.rows == compute_decision_regions(tree, 0, 1).rows).all()


def test_a_single_leaf_over_constant_columns_is_one_cell(make_numeric_data):
    regions = compute_decision_regions(learn_model(make_numeric_data([[0, 0], [5, 5]], [1, 1]), Settings()).tree, 0, 1)
    assert regions.labels.tolist() == [[1]] and regions.y_edges[0] < 5 < regions.y_edges[1]
    assert "no other attribute" in str(regions.description)


@pytest.mark.parametrize(("axes", "message"), [((0, 0), "different"), ((0, 1), "No case has a value")])
def test_unusable_axes_are_rejected(make_numeric_data, axes, message):
    with pytest.raises(InputError, match=message):
        compute_decision_regions(
            learn_model(make_numeric_data([[1, 2], [np.nan, np.nan]], [0, 1]), Settings()).tree, *axes
        )

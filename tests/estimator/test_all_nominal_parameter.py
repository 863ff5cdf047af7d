import pickle

import numpy as np
import pytest

from explorer import C45Classifier
from explorer.errors import InputError
from tests.support.coded_table import CODED_FRAME, NOMINAL_GAIN

X, y = CODED_FRAME.drop(columns="class"), CODED_FRAME["class"]


@pytest.mark.parametrize("table", [X, X.astype(str), X.to_numpy(), X.to_numpy(np.float32)])
def test_numbers_become_ascending_categories(table):
    model = C45Classifier("id3", all_nominal=True).fit(table, y)
    assert model.tree_.data.attributes[0].values == ("0", "1", "2")
    assert model.gain_table()["gain"].max() == pytest.approx(NOMINAL_GAIN)
    assert pickle.loads(pickle.dumps(model)).score(table, y) == 1


def test_a_value_that_is_not_boolean_is_rejected():
    with pytest.raises(InputError, match="all_nominal must be True or False"):
        C45Classifier(all_nominal="no").fit(X, y)

import gzip
import re
from base64 import b64decode

import pytest

from explorer.engine.learn import learn_model
from explorer.export.static_page.page import render_static_page
from explorer.state.view import View
from tests.support.tables import TEXTBOOK, load_dataset


@pytest.mark.parametrize(("notation", "has_zhou_notation"), [(None, True), ("plain", False)])
def test_a_saved_page_has_the_views_notation(notation, has_zhou_notation):
    view = View("watermelon-3.0a", notation=notation)
    page = render_static_page(learn_model(load_dataset(view.table), TEXTBOOK), view, "Melons", with_rows=False)
    screens = gzip.decompress(b64decode(re.search(r'id="data">([^<]*)', page)[1]))
    assert (b"Gain_ratio" in screens) == has_zhou_notation

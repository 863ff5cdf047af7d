import os

import pytest

from explorer.engine.kernel.compiled import add_work

add_work(1e9)  # selects the compiled code, so that no test depends on the work that earlier tests did


def pytest_runtest_setup(item):
    if item.get_closest_marker("slow") and not os.environ.get("C45_TEST_ALL"):
        pytest.skip("set C45_TEST_ALL=1 to run it")

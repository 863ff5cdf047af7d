import pytest

from explorer.check.diagnose import diagnosis


@pytest.fixture
def skip_mistake_search(monkeypatch):
    """For tests that assert nothing about known mistakes or the order of `Report.explanations`."""
    monkeypatch.setattr(diagnosis, "MAX_MISTAKES_COST", 0)


@pytest.fixture
def skip_diagnosis(skip_mistake_search, monkeypatch):
    """For tests that read neither the explanations nor the warnings for a tree that differs."""
    monkeypatch.setattr(diagnosis, "MAX_SETTINGS_COST", 0)

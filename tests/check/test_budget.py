"""A search ends after counted work, so its result does not depend on the machine."""

from math import inf

import numpy as np
import pytest

from explorer.check.budget import SearchBudget
from explorer.check.diagnose import diagnosis
from explorer.check.diagnose.candidate_trees import GrowResultCache
from explorer.check.diagnose.settings_search import SettingsSearch
from explorer.check.report import check_tree, serialize_report
from explorer.data.dataset import Attribute, Dataset
from explorer.engine.learn import learn_model
from explorer.engine.progress import CancelledError, Progress
from explorer.engine.settings import PRESETS
from explorer.export.text import format_tree_text
from explorer.language import lazy
from tests.check.shapes import learn_bundled_model

WRONG_TREE = "{'Wind': {'Weak': 'No', 'Strong': 'Yes'}}"


class RecordingProgress(Progress):
    def __init__(self, cancel_at=inf):
        super().__init__()
        self.reports, self.cancel_at = [], cancel_at

    def report(self, stage, fraction=0.0):
        self.reports.append((str(stage), fraction))
        if len(self.reports) == self.cancel_at:
            self.cancel()
        super().report(stage, fraction)


@pytest.fixture(autouse=True)
def reduce_budgets(monkeypatch):
    monkeypatch.setattr(diagnosis, "MAX_SETTINGS_COST", 5e6)
    monkeypatch.setattr(diagnosis, "MAX_MISTAKES_COST", 1e6)


def generate_data(row_count):
    generator = np.random.default_rng(0)
    x = generator.integers(100, size=(4, row_count))
    return Dataset.from_arrays(tuple(map(Attribute, "uvwz")), "label", ("p", "q"), x, x[0] + x[1] > 100)


def test_an_incomplete_search_is_deterministic():
    recorders = RecordingProgress(), RecordingProgress()
    first, second = (
        serialize_report(check_tree(WRONG_TREE, learn_bundled_model("play-tennis"), progress)) for progress in recorders
    )
    assert first == second and recorders[0].reports == recorders[1].reports
    fractions = [fraction for stage, fraction in recorders[0].reports if stage == "Trying other settings"]
    assert fractions == sorted(fractions) and fractions[0] < 0.1 and fractions[-1] >= 1


def test_a_search_is_cancelled_at_its_next_step():
    progress = RecordingProgress(cancel_at=50)
    with pytest.raises(CancelledError):
        check_tree(WRONG_TREE, learn_bundled_model("play-tennis"), progress)
    assert len(progress.reports) == 50 and progress.reports[-1][0] == "Trying other settings"


def test_a_larger_table_gets_fewer_candidates(monkeypatch):
    attempts, attempt = [], SettingsSearch.evaluate_changes

    def record_attempt(search, *arguments, **options):
        attempts.append(len(search.data))
        return attempt(search, *arguments, **options)

    monkeypatch.setattr(SettingsSearch, "evaluate_changes", record_attempt)
    for row_count in (50, 20_000):
        report = check_tree("u <= 30: p\nu > 30: q", learn_model(generate_data(row_count), PRESETS["id3"]))
        warning = str(report.warnings[-1])
        assert "operation limit" in warning and ("sample of the rows" in warning) == (row_count == 20_000)
    assert attempts.count(50) > 2 * attempts.count(20_000) > 0


@pytest.mark.parametrize(("max_cost", "is_grown"), [(1e6, False), (1e8, True), (inf, True)])
def test_one_candidates_tree_is_bounded_by_work(max_cost, is_grown):
    # Alternating classes need a tree as deep as the table is long.
    data = Dataset.from_arrays((Attribute("x"),), "label", ("p", "q"), np.arange(2000), np.arange(2000) % 2)
    budget = SearchBudget(max_cost, lazy("Trying other settings"), Progress())
    grow_result = GrowResultCache(learn_model(data, PRESETS["id3"].replace(max_depth=0)), budget).get_result(
        PRESETS["id3"]
    )
    assert budget.used_cost < 1.2 * max_cost and budget.is_incomplete != is_grown
    assert (grow_result and len(grow_result.grown.leaves)) == (2000 if is_grown else None)


def test_the_comparison_stops_after_the_first_difference_without_budget(monkeypatch):
    text, model = (
        format_tree_text(learn_bundled_model("iris", "cart").tree).replace("setosa", "virginica"),
        learn_bundled_model("iris", "textbook"),
    )
    assert len(check_tree(text, model).differences) > 1
    monkeypatch.setattr(diagnosis, "MAX_COMPARISON_COST", 0)
    report = check_tree(text, model)
    assert len(report.differences) == 1 and "stopped after 1 difference" in " ".join(map(str, report.warnings))

import re

import numpy as np
import pytest

from explorer.data.prepare import prepare_table
from explorer.engine.learn import learn_model
from explorer.engine.settings import PRESETS, PRUNING_TITLES
from explorer.export.handout import render_handout
from explorer.lessons.exercises.plants import generate_plant_data
from explorer.state.named_tables import get_default_settings, load_source
from tests.support.tables import generate_settings
from tests.support.worksheet_solver import WorksheetSolver, list_node_signatures


@pytest.mark.parametrize("number", [11, 13, 15])
def test_the_printed_algorithm_solves_an_exercise_with_missing_values(number):
    key = f"exercise-{number}-numeric-gaps"
    data = prepare_table(load_source(key).table).dataset
    model = learn_model(data, get_default_settings(key))
    page = render_handout(model, key, is_worksheet=True)
    assert WorksheetSolver(page, data).solve() == list_node_signatures(model.tree)
    assert WorksheetSolver(page.replace("that have it are of one class", ""), data).solve() != list_node_signatures(
        model.tree
    )


@pytest.mark.parametrize("method", PRUNING_TITLES)
def test_the_printed_algorithm_gives_the_solution_under_any_settings(method):
    for seed in range(24):
        rng = np.random.RandomState(seed)
        data, validation = (
            generate_plant_data(rng, row_count, seed % 3 > 0, seed % 5 > 0) for row_count in (12 + 2 * seed, 10)
        )
        data.y[::4] = 1 - data.y[::4]
        settings = list(PRESETS.values())[seed % 4] if seed < 12 else generate_settings(seed)
        settings = settings.replace(prune=method, alpha=0.031 if method == "ccp" else None)
        model = learn_model(data, settings, validation)
        assert WorksheetSolver(render_handout(model, "", is_worksheet=True), data).solve(
            validation
        ) == list_node_signatures(model.tree), seed


@pytest.mark.parametrize("method", PRUNING_TITLES)
def test_nothing_but_the_rows_depends_on_the_tree(method):
    tables = [generate_plant_data(np.random.RandomState(seed), 16, True, True) for seed in range(8)]
    models = [learn_model(data, PRESETS["textbook"].replace(prune=method, alpha=0.05), tables[0]) for data in tables]
    assert len({len(model.grow_result.grown) for model in models}) > 2
    pages = {
        re.sub('<div class="part">.*?</table>', "", render_handout(model, "", is_worksheet=True)) for model in models
    }
    assert len(pages) == 1


@pytest.mark.parametrize(("key", "has_missing"), [("exercise-11-numeric", False), ("exercise-11-numeric-gaps", True)])
def test_a_worksheet_mentions_missing_values_only_if_its_data_has_them(key, has_missing):
    model = learn_model(prepare_table(load_source(key).table).dataset, get_default_settings(key))
    page = render_handout(model, key, is_worksheet=True)
    assert {text in page for text in ("Known (ρ)", "without the value goes", "that have it")} == {has_missing}

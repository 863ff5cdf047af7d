"""A translated table gives the same tree as its original."""

import numpy as np
import pytest

from explorer.data.catalogue import CATALOGUE
from explorer.lessons.catalogue import LessonFacts
from explorer.state.query_parameters import parse_link_parameters

TRANSLATIONS = {key: entry.translation_of for key, entry in CATALOGUE.items() if entry.translation_of}


def test_every_watermelon_table_has_one_with_its_credit():
    watermelon_tables = {key: original for key, original in TRANSLATIONS.items() if original.startswith("watermelon")}
    assert len(watermelon_tables) == 5
    for key, original in watermelon_tables.items():
        entry = CATALOGUE[key]
        assert entry.credit == CATALOGUE[original].credit
        assert all(
            content.isascii() for content in (entry.read_files() | (entry.read_validation_files() or {})).values()
        )


@pytest.mark.parametrize("key", TRANSLATIONS)
@pytest.mark.parametrize("preset", ["id3", "c45", "cart"])
def test_the_same_rows_give_the_same_tree(key, preset):
    def compute_arrays(table):
        model = LessonFacts(parse_link_parameters({"table": table, "preset": preset})[0]).model
        tree, datasets = model.tree, filter(None, (model.grow_result.data, model.grow_result.validation))
        return [(data.x, data.y) for data in datasets], tree.class_weights[tree.order], list(tree.tested_attributes)

    np.testing.assert_equal(compute_arrays(key), compute_arrays(TRANSLATIONS[key]))

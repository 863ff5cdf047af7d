from hashlib import sha256

import numpy as np
import pytest

from explorer.data.prepare import prepare_table
from explorer.engine.learn import learn_model
from explorer.export.steps import iter_step_records
from explorer.lessons.exercises.exercise import ALGORITHMS, Exercise
from explorer.state.named_tables import get_default_settings, load_source


@pytest.mark.parametrize("has_numeric", [False, True])
@pytest.mark.parametrize("has_missing", [False, True])
@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_exercises_differ_have_their_features_and_no_ties(has_numeric, has_missing, algorithm):
    exercises = [Exercise(seed, has_numeric, has_missing, algorithm) for seed in range(4)]
    assert len({exercise.generate_csv() for exercise in exercises}) == len(exercises)
    for exercise in exercises:
        data = prepare_table(load_source(exercise.key).table).dataset
        assert len(data.attributes) == 3
        assert any(attribute.is_numeric for attribute in data.attributes) == has_numeric
        assert np.isnan(data.x).any() == has_missing
        reasons = [
            step["reason"] for step in iter_step_records(learn_model(data, get_default_settings(exercise.key)).tree)
        ]
        assert not any(" tie" in reason for reason in reasons)
        assert any("in proportion" in reason for reason in reasons) == has_missing


def test_an_exercise_number_on_a_slide_keeps_its_table():
    assert Exercise.from_key("exercise-7-numeric-gaps").generate_csv().decode().splitlines()[:3] == [
        "light,soil,water,flowers",
        "partial,sand,10,no",
        "sun,clay,10,no",
    ]


def test_an_exercise_has_the_same_rows_in_chinese():
    exercise = Exercise.from_key("exercise-7-numeric-gaps-zh")
    assert exercise.generate_csv().decode().splitlines()[:3] == [
        "光照,土壤,浇水量,开花",
        "半阴,沙土,10,否",
        "向阳,黏土,10,否",
    ]
    assert Exercise.from_key(Exercise(3, algorithm="cart", language="zh").key) == (3, False, False, "cart", "zh")
    assert Exercise(3, language="fr").generate_csv() == Exercise.from_key(Exercise(3, language="fr").key).generate_csv()


@pytest.mark.parametrize(
    ("algorithm", "digest"),
    [
        ("textbook", "f2c079a2ee0436d3"),
        ("id3", "6cde6fe6f51aab58"),
        ("cart", "38028ac105917fdd"),
        ("gini", "40cf1de02d9fb3f8"),
        ("error", "77f2cbe747f59275"),
    ],
)
def test_every_variant_keeps_its_tables(algorithm, digest):
    variants = [
        (seed, has_numeric, has_missing)
        for seed in range(16)
        for has_numeric in (False, True)
        for has_missing in (False, True)
    ]
    tables = b"".join(Exercise(*variant, algorithm).generate_csv() for variant in variants)
    assert sha256(tables).hexdigest()[:16] == digest

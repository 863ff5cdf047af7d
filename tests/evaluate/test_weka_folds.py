"""Which rows are tested together."""

import numpy as np
import pytest

from explorer.data.dataset import NO_CLASS
from explorer.evaluate.plan import EvaluationPlan, split_into_folds
from explorer.evaluate.weka_folds import compute_weka_folds, generate_java_integers


@pytest.mark.parametrize(
    ("seed", "expected"),
    [
        (1, [5, 1, 880641847, 874970313, 446064254, 77814904, 340, 1]),
        (2**31 - 1, [1, 14, 145398221, 102343302, 977964517, 167329604, 293, 6]),
    ],
)
def test_the_random_numbers_are_javas(seed, expected):
    bounds = [10, 16, *[2**30 + 1] * 4, 1024, 7]  # at 2³⁰ + 1, half of the draws are rejected
    assert generate_java_integers(seed, np.array(bounds)).tolist() == expected


def test_a_million_draws_match_java():
    assert generate_java_integers(1, np.arange(1_000_000, 1, -1)).sum() == 250029579273


def compute_naive_folds(y, count, seed):
    size, rows = len(y), list(range(len(y)))
    for j, other in zip(range(size - 1, 0, -1), generate_java_integers(seed, np.arange(size, 1, -1)), strict=True):
        rows[j], rows[other] = rows[other], rows[j]
    i = 1
    while i < size:
        label = y[rows[i - 1]]
        for j in range(i, size):
            if y[rows[j]] == label:
                rows[i], rows[j] = rows[j], rows[i]
                i += 1
        i += 1
    ordered_rows = [row for start in range(count) for row in rows[start::count]]
    return [sorted(fold.tolist()) for fold in np.array_split(ordered_rows, count)]


@pytest.mark.parametrize("seed", range(30))
def test_the_folds_are_those_of_swapping_one_pair_at_a_time(seed):
    random = np.random.RandomState(seed)
    size, classes = random.choice([2, 3, 17, 400]), random.choice([1, 2, 5, 60])
    y = random.choice(np.arange(NO_CLASS, classes), size, p=random.dirichlet(np.ones(classes + 1)))
    for count in {2, min(10, size), size}:
        assert [fold.tolist() for fold in compute_weka_folds(y, count, seed)] == compute_naive_folds(y, count, seed)


@pytest.mark.parametrize("seed", range(30))
def test_every_fold_has_a_case_to_test_however_many_rows_lack_a_class(make_numeric_data, seed):
    random = np.random.RandomState(seed)
    y = np.r_[random.randint(3, size=random.randint(2, 8)), [NO_CLASS] * random.randint(9)]
    folds = split_into_folds(
        make_numeric_data([range(len(y))], y), EvaluationPlan(fold_count=random.randint(2, 6), seed=seed)
    )
    tested = [test_set.rows for test_set in folds.test_sets]
    assert len(tested) >= 2 and all(len(rows) for rows in tested)
    assert sorted(np.concatenate(tested)) == list(np.flatnonzero(y != NO_CLASS))


@pytest.mark.parametrize(
    ("seed", "released_rows"), [(None, [2, 8, 9, 12, 14, 19]), (0, [2, 8, 9, 12, 14, 19]), (1, [2, 7, 9, 12, 15, 20])]
)
def test_a_holdout_tests_the_rows_that_it_always_has(load_bundled, seed, released_rows):
    assert (
        split_into_folds(load_bundled("contact-lenses"), EvaluationPlan("holdout", test_share=0.25, seed=seed))
        .test_sets[0]
        .rows.tolist()
        == released_rows
    )

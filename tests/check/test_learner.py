"""The textbook learner replays and grows the trees of independent programs, in each variant of their mistakes."""

from itertools import product
from math import inf

import numpy as np
import pytest
from sklearn.tree import DecisionTreeClassifier

from explorer.check.budget import SearchBudget
from explorer.check.diagnose.factory import FORM_OVERRIDES, LEARNER_OVERRIDES, SCORER_OVERRIDES, LearnerFactory
from explorer.check.diagnose.mistakes import CORRECT_PROGRAM, Mistake, list_mistaken_programs
from explorer.check.diagnose.replay import Replay
from explorer.check.diagnose.textbook_tree import grow_with_learner
from explorer.check.parse.names.matcher import NameMatcher
from explorer.check.parse.reader import parse_tree
from explorer.data.dataset import Attribute, Dataset
from explorer.engine.learn import learn_model
from explorer.engine.predict import predict_cases
from explorer.engine.progress import Progress
from explorer.engine.settings import PRESETS
from explorer.language import lazy
from tests.check.shapes import load_dataset, parse_dataset
from tests.check.variant_programs import VariantProgram, format_csv, generate_rows

BUGS = {
    "": None,
    "first wins": Mistake.FIRST_ATTRIBUTE_WINS,
    "last wins": Mistake.LAST_ATTRIBUTE_WINS,
    "first branch": Mistake.FIRST_BRANCH_SCORED,
    "last branch": Mistake.LAST_BRANCH_SCORED,
    "any column": Mistake.MATCHED_IN_ANY_COLUMN,
    "whole table": Mistake.WHOLE_TABLE_SCORED,
    "lowest": Mistake.WORST_CHOSEN,
    "added": Mistake.BRANCHES_ADDED,
    "one left": Mistake.STOPS_ONE_EARLY,
    "skips last": Mistake.COLUMN_SKIPPED,
    "shared list": Mistake.SHARED_LIST,
}
SLOW_BUGS = ("first branch", "last branch", "lowest")
# With the other bugs, removing a numeric attribute counts as a second mistake.
MAY_REMOVE_NUMERIC = ("first wins", "last wins", "any column", "whole table", "lowest", "one left", "shared list")


def generate_cases(bug):
    """Yield the program, data, settings and candidate programs for each variant of `bug`, each on a new table."""
    variants = product((False, True), (False, True), ("nominal", "numeric", "numeric removed"))
    for seed, (skips_constant, stops_at_zero_gain, columns) in enumerate(variants):
        header, rows = generate_rows(seed, has_numbers=columns != "nominal")
        removes_numeric = columns == "numeric removed" and bug in MAY_REMOVE_NUMERIC
        data = parse_dataset(format_csv(header, rows))
        candidates = [
            program for program in (CORRECT_PROGRAM, *list_mistaken_programs(data)) if program.mistake == BUGS[bug]
        ]
        student = VariantProgram(header, rows, bug, skips_constant, stops_at_zero_gain, removes_numeric)
        yield student, data, PRESETS["id3"].replace(zero_gain=not stops_at_zero_gain), candidates


def grow_tree(data, settings, program=CORRECT_PROGRAM):
    return grow_with_learner(LearnerFactory(data, settings).create_learner(program))


def encode_rows(data, rows):
    return np.array(
        [
            [float(row[index]) if attribute.is_numeric else attribute.values.index(row[index]) for row in rows]
            for index, attribute in enumerate(data.attributes)
        ],
        float,
    )


def test_each_mistake_overrides_exactly_one_method():
    assert sorted([*SCORER_OVERRIDES, *LEARNER_OVERRIDES], key=str) == sorted(Mistake, key=str)
    for override in (*SCORER_OVERRIDES.values(), *FORM_OVERRIDES.values(), *LEARNER_OVERRIDES.values()):
        [method_name] = [name for name in vars(override) if not name.startswith("__")]
        assert callable(getattr(override.__base__, method_name))


@pytest.mark.parametrize("bug", BUGS)
def test_a_mistake_is_replayed_in_each_variant(bug):
    for student, data, settings, candidates in generate_cases(bug):
        tree = parse_tree(repr(student.grow_tree()), NameMatcher(data), learn_model(data, settings).tree)
        replay = Replay(tree, data, settings, SearchBudget(inf, lazy("Comparing the trees"), Progress()))
        assert any(map(replay.is_grown_by, candidates)), student


@pytest.mark.parametrize("bug", [pytest.param(bug, marks=[pytest.mark.slow] * (bug in SLOW_BUGS)) for bug in BUGS])
def test_a_grown_tree_predicts_like_the_program_in_each_variant(bug):
    compared_count = 0
    for student, data, settings, candidates in generate_cases(bug):
        _, rows = generate_rows("new", 40, has_numbers=data.attributes[1].is_numeric)
        student_tree = student.grow_tree()
        expected = np.array([student.predict(student_tree, row) or "" for row in rows])
        for program in candidates:
            labels, is_certain = grow_tree(data, settings, program).predict(encode_rows(data, rows))
            is_compared = is_certain & (expected != "")
            if (np.array(data.classes)[labels] == expected)[is_compared].all():
                compared_count += is_compared.sum()
                break
        else:
            pytest.fail(f"No program predicts like {student}")
    assert compared_count > 100


@pytest.mark.parametrize("min_node_size", [2, 12, 30])
def test_a_minimum_node_size_predicts_like_min_samples_split(min_node_size):
    generator = np.random.default_rng(0)
    x, new_x = generator.normal(size=(2, 3, 150)).astype(np.float32).astype(float)
    y = (x[0] + x[1] ** 2 + generator.normal(size=150) > 1).astype(int)
    data = Dataset.from_arrays(tuple(map(Attribute, "uvw")), "label", ("0", "1"), x, y)
    expected = DecisionTreeClassifier(min_samples_split=min_node_size, random_state=0).fit(x.T, y).predict(new_x.T)
    labels, is_certain = grow_tree(data, PRESETS["cart"].replace(min_split=min_node_size)).predict(new_x)
    assert is_certain.sum() > 75 and (labels == expected)[is_certain].all()


def test_a_tree_grown_on_missing_values_predicts_like_the_engine():
    data, settings = load_dataset("watermelon-2.0a"), PRESETS["id3"]
    x = np.array(list(product(*(range(len(attribute.values)) for attribute in data.attributes))), float).T.copy()
    expected = predict_cases(learn_model(data, settings).tree, x).labels
    assert grow_tree(data, settings).predict(x).labels.tolist() == expected.tolist()


@pytest.mark.slow
def test_every_program_grows_a_tree_on_numbers_and_missing_values():
    header, rows = generate_rows(0, 12, has_numbers=True)
    rows[0][0] = rows[1][1] = rows[2][2] = "?"
    data = parse_dataset(format_csv(header, rows))
    for program, preset in zip(list_mistaken_programs(data), ["textbook", "cart"] * 500, strict=False):
        assert set(grow_tree(data, PRESETS[preset], program).predict(data.x).labels) <= {0, 1}, program

"""Known mistakes are recognised, in whole trees and in single numbers."""

import pytest

from explorer.check.diagnose.candidate_mistakes import CandidateMistake
from explorer.check.diagnose.explanations import rank_explanations
from explorer.check.diagnose.mistakes import Mistake
from explorer.check.diagnose.number import check_number
from explorer.check.diagnose.solution import Solution
from explorer.check.report import check_tree
from explorer.engine.inspect.node_statistics import compute_node_statistics
from explorer.engine.learn import learn_model
from explorer.engine.settings import PRESETS
from explorer.errors import InputError
from explorer.explain.formatting import use_digits
from tests.check.buggy import Student
from tests.check.shapes import learn_bundled_model, load_dataset, parse_dataset
from tests.check.variant_programs import VariantProgram, format_csv, generate_rows


@pytest.mark.parametrize("key", ["weather", "watermelon-2.0a", "watermelon-3.0", "labor"])
def test_the_student_without_a_mistake_gets_the_reference_tree(key):
    assert check_tree(repr(Student(load_dataset(key)).grow_tree()), learn_bundled_model(key, "textbook")).is_same


@pytest.mark.parametrize(
    ("bug", "mistake", "key", "preset"),
    [
        ("minus one", Mistake.PURE_IS_MINUS_ONE, "watermelon-3.0", "id3"),
        ("share", Mistake.FRACTION_OVER_ROWS, "watermelon-2.0a", "id3"),
        ("rows", Mistake.ROWS_COUNTED, "labor", "id3"),
        ("overwritten", Mistake.WEIGHT_OVERWRITTEN, "labor", "id3"),
        ("rho", Mistake.KNOWN_FRACTION_OMITTED, "labor", "textbook"),
    ],
)
def test_a_tree_from_a_program_with_a_mistake(bug, mistake, key, preset):
    model = learn_bundled_model(key, preset)
    report = check_tree(
        repr(Student(load_dataset(key), bug, model.settings.criterion).grow_tree()), model, is_thorough=False
    )
    texts = [str(explanation.text) for explanation in report.explanations if explanation.kind == "mistake"]
    assert any(text.startswith("Your tree is") and str(mistake.label) in text for text in texts)


@pytest.mark.parametrize(
    ("bug", "mistake", "key", "preset"),
    [
        ("added", Mistake.SPLIT_INFO_ADDED_UP, "watermelon-3.0", "textbook"),
        ("category", Mistake.MISSING_AS_CATEGORY, "watermelon-2.0a", "id3"),
        ("once", Mistake.NUMERIC_USED_ONCE, "watermelon-3.0a", "id3"),
    ],
)
def test_a_mistake_is_an_alternative_to_settings_that_give_the_tree(bug, mistake, key, preset):
    model = learn_bundled_model(key, preset)
    text = repr(Student(load_dataset(key), bug, model.settings.criterion).grow_tree())
    best, *alternatives = check_tree(text, model).explanations
    assert best.kind == "convention"
    texts = [str(explanation.text) for explanation in alternatives]
    assert any(text.startswith("Your tree is") and str(mistake.label) in text for text in texts)


@pytest.mark.parametrize(
    ("bug", "mistake"),
    [
        ("first wins", Mistake.FIRST_ATTRIBUTE_WINS),
        ("last wins", Mistake.LAST_ATTRIBUTE_WINS),
        ("last branch", Mistake.LAST_BRANCH_SCORED),
        ("any column", Mistake.MATCHED_IN_ANY_COLUMN),
        ("whole table", Mistake.WHOLE_TABLE_SCORED),
    ],
)
def test_a_mistake_is_named_in_a_program_that_skips_constant_attributes(bug, mistake):
    header, rows = generate_rows(1, row_count=30)
    text = repr(VariantProgram(header, rows, bug, skips_constant=True).grow_tree())
    model = learn_model(parse_dataset(format_csv(header, rows)), PRESETS["id3"])
    results = check_tree(text, model, is_thorough=False).explanations
    # With two branches, the first in one order is the last in another.
    assert results[0].kind == "mistake" and any(
        str(mistake.label) in str(explanation.text) for explanation in results[:2]
    )


def test_a_mistake_is_found_under_any_reference_preset():
    report = check_tree(repr(Student(load_dataset("iris"), "once", "gain").grow_tree()), learn_bundled_model("iris"))
    assert any(str(Mistake.NUMERIC_USED_ONCE.label) in str(explanation.text) for explanation in report.explanations)


def test_dividing_by_the_nodes_entropy_gives_the_tree_of_plain_gain():
    report = check_tree(
        repr(Student(load_dataset("golf"), "node entropy").grow_tree()), learn_bundled_model("golf", "textbook")
    )
    assert {"criterion": "gain"} in [explanation.changes for explanation in report.explanations]
    assert not any(str(Mistake.OVER_NODE_ENTROPY.label) in str(explanation.text) for explanation in report.explanations)


@pytest.mark.parametrize("is_required", [False, True])
def test_a_mistake_comes_before_settings_with_ties_only_if_it_is_needed(is_required):
    model = learn_bundled_model("golf")
    solution = Solution({"criterion": "gain"}, (), has_class_ties=True, is_coincidental=False)
    candidate = CandidateMistake(Mistake.NUMERIC_USED_ONCE, model.settings, is_full_match=True, is_required=is_required)
    results = rank_explanations([solution], [candidate], check_tree("Play", model).differences[0], model)
    assert [explanation.kind for explanation in results] == (
        ["mistake", "convention"] if is_required else ["convention", "mistake"]
    )


def check_root_number(key, name, number_text, preset=None):
    statistics = compute_node_statistics(learn_bundled_model(key, preset).grow_result.grown, 0)
    return check_number(
        statistics, [attribute.name for attribute in statistics.data.attributes].index(name), number_text
    )


@pytest.mark.parametrize(
    ("key", "name", "number_text", "is_correct", "expected_text"),
    [
        ("play-tennis", "Outlook", "0.247", True, "gain of Outlook is 0.247."),
        ("play-tennis", "Outlook", "0.24675", True, "gain of Outlook is 0.24675"),
        ("play-tennis", "Outlook", " 0,2467 ", True, "Right"),
        ("play-tennis", "Outlook", "0.246", True, "truncate"),
        ("play-tennis", "Outlook", "0.24", True, "truncate"),
        ("watermelon-2.0", "色泽", "0.109", True, "rounded numbers"),
        ("weather", "outlook", "0.110016", True, "gain ratio of outlook"),
        ("loan", "信贷情况", "0.232", True, "gain ratio"),
        ("watermelon-3.0", "密度", "0.4977", False, "pure set as −1"),
        ("loan", "信贷情况", "0.374", False, "by the node's entropy"),
        ("play-tennis", "Outlook", "0.171", False, "natural logarithms"),
        ("play-tennis", "Outlook", "0.940", False, "entropy of the node"),
        ("play-tennis", "Outlook", "0.694", False, "conditional entropy"),
        ("play-tennis", "Outlook", "0.693", False, "The gain is the decrease in impurity. Your last digit is one off."),
        ("play-tennis", "Outlook", "1.577", False, "split information"),
        ("play-tennis", "Outlook", "0.15", False, "gain of Humidity"),
        ("play-tennis", "Outlook", "0.156", True, "gain ratio of Outlook"),
        ("play-tennis", "Outlook", "0.152", False, "gain of Humidity"),
        ("weather", "outlook", "0.2144", False, "before it is multiplied"),
        ("weather", "outlook", "0.1384", False, "gain ratio among"),
        ("golf", "humidity", "0.102", False, "before the threshold penalty"),
        ("watermelon-3.0", "密度", "0.1862", False, "cut at 0.3515"),
        ("watermelon-3.0", "密度", "0.3815", False, "is the cut of 密度, not its gain"),
        ("golf", "humidity", "80", False, "is the cut of humidity"),
        ("play-tennis", "Outlook", "0.5555", False, "No quantity or known mistake"),
        ("play-tennis", "Outlook", "0.971", False, "branch Outlook = "),
    ],
)
def test_one_number(key, name, number_text, is_correct, expected_text):
    result = check_root_number(key, name, number_text)
    assert result.is_correct == is_correct and expected_text in str(result.text)


@pytest.mark.parametrize(
    ("key", "preset", "name", "number_text", "is_correct", "expected_text"),
    [
        ("loan", "cart", "年龄", "0.44", True, "年龄 = 青年 leaves the Gini index at 0.4400"),
        (
            "loan",
            "cart",
            "信贷情况",
            "0.47",
            True,
            "信贷情况 = 好 leaves the Gini index at 0.4741. 信贷情况 (best at 一般)",
        ),
        ("loan", "cart", "有工作", "0.16", True, "lowers the Gini index by"),
        ("loan", "cart", "有工作", "0.48", False, "the Gini index of the node"),
        ("loan", "cart", "有工作", "0.267", False, "the Gini index of 有自己的房子, not of 有工作"),
        ("loan", "cart", "有工作", "0.324", False, "the decrease in entropy"),
        ("loan", "id3", "信贷情况", "0.474", False, "the Gini index after testing 信贷情况 = 好 against the rest"),
        ("play-tennis", "cart", "Outlook", "0.343", False, "Outlook with a branch for each value"),
    ],
)
@use_digits(4)
def test_one_number_with_the_gini_index(key, preset, name, number_text, is_correct, expected_text):
    result = check_root_number(key, name, number_text, preset)
    assert result.is_correct == is_correct and expected_text in str(result.text), result.text


@pytest.mark.parametrize("number_text", ["0.5", "0.50", "0.500", "50%", "0.7", "0.9", "1", "0"])
@pytest.mark.parametrize(("key", "name"), [("play-tennis", "Outlook"), ("watermelon-3.0", "密度")])
def test_a_round_guess_gets_no_cause(key, name, number_text):
    result = check_root_number(key, name, number_text)
    assert not result.is_correct and is_without_cause(result), result.text


def is_without_cause(result):
    return "too few digits" in str(result.text) or "No quantity" in str(result.text)


@pytest.mark.slow
@pytest.mark.parametrize(("key", "name"), [("play-tennis", "Outlook"), ("watermelon-3.0", "密度")])
def test_few_guesses_of_two_digits_get_a_cause(key, name):
    results = [check_root_number(key, name, f"0.{digits}") for digits in range(10, 100)]
    assert 1 <= sum(not result.is_correct and not is_without_cause(result) for result in results) <= 5


@pytest.mark.parametrize("number_text", ["0.2", "0.25", "25%"])
def test_a_right_number_with_few_digits_stays_right(number_text):
    assert check_root_number("play-tennis", "Outlook", number_text).is_correct  # Mitchell's gain is 0.246


def test_a_number_from_overwritten_weights():
    tree, student = learn_bundled_model("labor", "id3").tree, Student(load_dataset("labor"), "overwritten")
    node = max(tree.inner_nodes, key=lambda node: tree.depth[node])
    cases = [(row, 1.0) for row in range(len(tree.data))]
    for step in tree.get_path_nodes(node)[1:]:
        parent = tree.parent[step]
        *_, parts, missing = student.find_best_test(tree.attribute[parent], cases)
        part = list(parts.values())[step - tree.get_children(parent)[0]]
        fraction = student.sum_weights(part) / sum(map(student.sum_weights, parts.values()))
        cases = part + [(row, fraction) for row, _ in missing]
    attribute = int(tree.attribute[node])
    number_text = f"{student.find_best_test(attribute, cases)[0]:.6f}"
    result = check_number(compute_node_statistics(tree, node), attribute, number_text, tree.get_path_branches(node))
    assert str(Mistake.WEIGHT_OVERWRITTEN.label) in str(result.text)


@pytest.mark.parametrize("number_text", ["", "abc", "nan", "1e999"])
def test_a_non_number_is_rejected(number_text):
    with pytest.raises(InputError, match="not a number"):
        check_root_number("golf", "outlook", number_text)

"""The watermelon tables of Zhou's Machine Learning (2016), chapter 4."""

import pytest
from pytest import approx

from explorer.data.cases import encode_cases
from explorer.data.catalogue import DATASETS_DIRECTORY
from explorer.data.read import read_source_files, read_table
from explorer.data.table import Roles
from explorer.engine.inspect.node_statistics import compute_node_statistics
from explorer.engine.learn import learn_model
from explorer.engine.predict import count_correct
from explorer.engine.prune.result import PruningAction
from tests.support.tables import C45, ID3, TEXTBOOK, load_dataset
from tests.support.trees import compute_scores, find_node, format_tree_lines, get_score_column, get_weights_by_row


def get_tested_attribute(tree, *path):
    return tree.get_attribute_name(find_node(tree, *path))


def count_all_and_empty_leaves(tree):
    return len(tree.leaves), tree.is_empty[tree.leaves].sum()


def test_the_gains_at_the_root():
    root = compute_node_statistics(learn_model(load_dataset("watermelon-2.0"), ID3).tree, 0)
    assert root.entropy == approx(0.997503, abs=1e-6)
    assert get_score_column(root, "gain") == approx(
        [0.108125, 0.142675, 0.140781, 0.380592, 0.289159, 0.006046], abs=1e-6
    )


def test_three_attributes_tie_under_clear_texture_and_the_first_wins():
    tree = learn_model(load_dataset("watermelon-2.0"), ID3).tree
    node = find_node(tree, "纹理 = 清晰")
    statistics = compute_node_statistics(tree, node)
    assert [tree.data.attributes[a].name for a in (statistics.best_attribute, *statistics.tied_attributes)] == [
        "根蒂",
        "脐部",
        "触感",
    ]
    assert get_score_column(statistics, "gain")[[statistics.best_attribute, *statistics.tied_attributes]] == approx(
        [0.458106] * 3, abs=1e-6
    )
    assert tree.is_tied[node]
    assert count_all_and_empty_leaves(tree) == (9, 1)


def test_the_row_number_wins_on_gain_and_loses_on_ratio():
    data = load_dataset("watermelon-2.0", keep=("编号",), nominal=("编号",))
    assert compute_scores(data, ID3, "gain")["编号"] == approx(0.998, abs=5e-4)
    ratios = compute_scores(data, TEXTBOOK, "ratio")
    assert (ratios["编号"], ratios["纹理"]) == approx((0.244, 0.263), abs=5e-4)
    assert [get_tested_attribute(learn_model(data, preset).tree) for preset in (ID3, TEXTBOOK)] == ["编号", "纹理"]


def test_the_best_cuts_of_density_and_sugar():
    root = compute_node_statistics(learn_model(load_dataset("watermelon-3.0"), ID3).tree, 0)
    assert len(root.get_cuts(6)) == 16
    assert get_score_column(root, "cut")[6:] == approx([0.3815, 0.126])
    assert get_score_column(root, "gain")[6:] == approx([0.262439, 0.349294], abs=1e-6)


def test_the_tree_with_numeric_attributes():
    tree = learn_model(load_dataset("watermelon-3.0"), ID3).tree
    assert tree.is_leaf[find_node(tree, "纹理 = 清晰", "密度 <= 0.3815")]
    assert get_tested_attribute(tree, "纹理 = 稍糊") == "触感"
    assert format_tree_lines(tree)[-1] == "纹理 = 模糊: 否 (3.0)"


def test_pruning_raises_density_to_the_root():
    pruning = learn_model(load_dataset("watermelon-3.0"), C45.replace(mdl=False)).pruning
    assert get_tested_attribute(pruning.before) != "密度"
    assert get_tested_attribute(pruning.after) == "密度"
    assert (0, PruningAction.RAISE) in [(decision.node, decision.action) for decision in pruning.decisions]


def test_a_numeric_attribute_is_cut_again_further_down():
    tree = learn_model(load_dataset("watermelon-3.0a"), ID3).tree
    cuts = [tree.get_branch(tree.get_children(node)[0]).ascii_text for node in tree.inner_nodes]
    assert cuts == ["含糖率 <= 0.126", "密度 <= 0.3815", "含糖率 <= 0.2045", "密度 <= 0.56"]


def test_the_gains_and_fractions_with_missing_values():
    root = compute_node_statistics(learn_model(load_dataset("watermelon-2.0a"), ID3).tree, 0)
    assert get_score_column(root, "missing_weight").sum() == 13
    assert get_score_column(root, "gain") == approx(
        [0.251966, 0.171178, 0.144803, 0.423560, 0.288825, 0.005713], abs=1e-6
    )
    split = root.compute_split(root.best_attribute)
    for row in (8, 10):
        assert [get_weights_by_row(split.get_cases(b))[row - 1] for b in range(3)] == approx([7 / 15, 5 / 15, 3 / 15])


def test_the_tree_with_missing_values():
    tree = learn_model(load_dataset("watermelon-2.0a"), ID3).tree
    assert [get_tested_attribute(tree, f"纹理 = {value}") for value in ("清晰", "稍糊", "模糊")] == [
        "根蒂",
        "敲声",
        "色泽",
    ]
    assert get_tested_attribute(tree, "纹理 = 稍糊", "敲声 = 浊响") == "脐部"
    assert count_all_and_empty_leaves(tree) == (14, 2)


@pytest.fixture
def datasets():
    training = load_dataset("watermelon-2.0-train")
    cases = read_table(read_source_files(str(DATASETS_DIRECTORY / "watermelon-2.0-validation.csv")))
    return training, encode_cases(cases, training, (), Roles()).dataset


def test_four_of_the_five_splits_are_ties(datasets):
    tree = learn_model(datasets[0], ID3).tree
    assert (len(tree.inner_nodes), tree.is_tied[tree.inner_nodes].sum()) == (5, 4)


def test_reduced_error_pruning_makes_two_cuts(datasets):
    training, validation = datasets
    pruning = learn_model(training, ID3.replace(prune="rep", keep_ties=True), validation).pruning
    cuts = [count for count, action in enumerate(pruning.decisions.actions, 1) if action == PruningAction.PRUNE]
    assert [count_correct(pruning.replay_decisions(n), validation) for n in (0, *cuts)] == [(3, 7), (4, 7), (5, 7)]


def test_pre_pruning_stops_after_the_root(datasets):
    training, validation = datasets
    tree = learn_model(training, ID3.replace(prune="pre"), validation).tree
    assert tree.inner_nodes.tolist() == [0]
    assert count_correct(tree, validation) == (5, 7)

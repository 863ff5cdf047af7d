"""Quinlan's weather table with one missing outlook, in English and Chinese."""

import pytest
from pytest import approx

from explorer.engine.inspect.node_statistics import compute_node_statistics
from explorer.engine.learn import learn_model
from explorer.engine.predict import predict_cases
from tests.support.tables import C45, TEXTBOOK, encode_case, load_dataset
from tests.support.trees import format_tree_lines, get_score_column, get_weights_by_row

GROWN = """\
outlook = sunny
|   humidity <= 77.5: yes (2.0)
|   humidity > 77.5
|   |   windy = true: no (1.38/0.38)
|   |   windy = false: no (2.0)
outlook = overcast: yes (3.23)
outlook = rain
|   windy = true
|   |   humidity <= 85: no (2.0)
|   |   humidity > 85: yes (0.38)
|   windy = false: yes (3.0)"""
PRUNED = """\
outlook = sunny
|   humidity <= 77.5: yes (2.0)
|   humidity > 77.5: no (3.38/0.38)
outlook = overcast: yes (3.23)
outlook = rain
|   windy = true: no (2.38/0.38)
|   windy = false: yes (3.0)"""
CHINESE = {
    "outlook": "天气", "humidity": "湿度", "windy": "有雨?", "sunny": "晴", "overcast": "多云", "rain": "雨",
    "true": "有", "false": "无", "yes": "玩", "no": "不玩",
}  # fmt: skip


@pytest.fixture(params=["weather", "weather-zh"])
def data(request):
    return load_dataset(request.param)


def translate_text(data, text):
    for english, chinese in CHINESE.items() if data.class_name != "play" else ():
        text = text.replace(english, chinese)
    return text


def learn_tree_text(data, settings):
    return "\n".join(format_tree_lines(learn_model(data, settings).tree))


def predict_calm_sunny_day(data, settings):
    day = encode_case(data, translate_text(data, "sunny"), None, translate_text(data, "false"))
    return predict_cases(learn_model(data, settings).tree, day).probabilities[0, 0]


def test_the_scores_at_the_root(data):
    root = compute_node_statistics(learn_model(data, TEXTBOOK).tree, 0)
    assert get_score_column(root, "gain") == approx([0.199041, 0.102244, 0.048127], abs=1e-6)
    assert get_score_column(root, "split_info") == approx([1.809200, 0.940286, 0.985228], abs=1e-6)
    assert get_score_column(root, "ratio") == approx([0.110016, 0.108737, 0.048849], abs=1e-6)
    assert get_score_column(root, "missing_weight").tolist() == [1, 0, 0]
    assert root.scores[1].cut == 82.5


def test_row_six_goes_down_every_branch_in_proportion(data):
    split = compute_node_statistics(learn_model(data, TEXTBOOK).tree, 0).compute_split(0)
    assert [get_weights_by_row(split.get_cases(branch))[5] for branch in range(3)] == approx([5 / 13, 3 / 13, 5 / 13])


def test_the_textbook_tree(data):
    assert learn_tree_text(data, TEXTBOOK) == translate_text(data, GROWN)


def test_error_based_pruning_leaves_five_leaves(data):
    assert learn_tree_text(data, TEXTBOOK.replace(prune="ebp")) == translate_text(data, PRUNED)
    assert predict_calm_sunny_day(data, TEXTBOOK.replace(prune="ebp")) == approx(0.442857, abs=1e-6)


def test_real_c45_gives_those_leaves_with_the_cut_at_a_training_value(data):
    assert learn_tree_text(data, C45) == translate_text(data, PRUNED.replace("77.5", "75"))


def test_pessimistic_pruning_leaves_one_leaf(data):
    assert learn_tree_text(data, TEXTBOOK.replace(prune="pep")) == translate_text(data, ": yes (14.0/5.0)")


def test_minimum_error_pruning_removes_only_the_test_under_high_humidity(data):
    expected = PRUNED.splitlines()[:3] + GROWN.splitlines()[5:]
    assert learn_tree_text(data, TEXTBOOK.replace(prune="mep")) == translate_text(data, "\n".join(expected))


@pytest.mark.parametrize(("strategy", "gain", "ratio"), [("ignore", 0.214352, 0.138418), ("fill", 0.164946, 0.107765)])
def test_missing_scoring_strategies(data, strategy, gain, ratio):
    outlook = compute_node_statistics(learn_model(data, TEXTBOOK.replace(missing_scoring=strategy)).tree, 0).scores[0]
    assert (outlook.gain, outlook.ratio) == approx((gain, ratio), abs=1e-6)


@pytest.mark.parametrize(("strategy", "leaf_count"), [("fractional", 7), ("drop", 5), ("fill", 6), ("branch", 6)])
def test_missing_split_strategies(data, strategy, leaf_count):
    assert len(learn_model(data, TEXTBOOK.replace(missing_split=strategy)).tree.leaves) == leaf_count


@pytest.mark.parametrize(("strategy", "probability"), [("blend", 0.371429), ("stop", 0.442857), ("fill", 0)])
def test_missing_predict_strategies(data, strategy, probability):
    actual = predict_calm_sunny_day(data, TEXTBOOK.replace(missing_predict=strategy))
    assert actual == approx(probability, abs=1e-6)


def test_cutting_by_gain_ratio_changes_the_root(data):
    assert learn_tree_text(data, TEXTBOOK.replace(cut_by="ratio")).startswith(translate_text(data, "humidity <= 67.5"))

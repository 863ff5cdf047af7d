"""Published values from Mitchell, Quinlan, Han and Kamber, and Li Hang, and the definitions of the presets."""

import pytest
from pytest import approx

from explorer.engine.learn import learn_model
from explorer.errors import InputError
from tests.support.tables import C45, ID3, TEXTBOOK, load_dataset
from tests.support.trees import compute_scores, find_node, format_tree_lines


def test_play_tennis_gains():
    expected = {"Outlook": 0.246750, "Humidity": 0.151836, "Wind": 0.048127, "Temperature": 0.029223}
    assert compute_scores(load_dataset("play-tennis"), ID3, "gain") == approx(expected, abs=1e-6)


def test_gain_ratio_alone_does_not_stop_an_identifier():
    data = load_dataset("play-tennis", keep=("Day",))
    assert compute_scores(data, ID3, "gain")["Day"] == approx(0.940286, abs=1e-6)
    assert compute_scores(data, ID3, "ratio")["Day"] == approx(0.246966, abs=1e-6)
    assert learn_model(data, TEXTBOOK).tree.get_attribute_name(0) == "Day"


def test_golf_under_real_c45():
    assert compute_scores(load_dataset("golf"), C45, "split_info")["outlook"] == approx(1.577406, abs=1e-6)
    assert compute_scores(load_dataset("golf"), C45, "ratio")["outlook"] == approx(0.156428, abs=1e-6)
    assert "|   humidity <= 75: Play (2.0)" in format_tree_lines(learn_model(load_dataset("golf"), C45).tree)


def test_golf_without_the_guards_cuts_off_one_hot_day():
    assert format_tree_lines(learn_model(load_dataset("golf"), TEXTBOOK).tree)[0] == "temperature <= 84"
    assert compute_scores(load_dataset("golf"), TEXTBOOK, "ratio")["temperature"] == approx(0.305, abs=5e-4)


def test_golf_with_a_missing_value_has_quinlans_five_leaves():
    leaves = [
        line.split("(")[1]
        for line in format_tree_lines(learn_model(load_dataset("golf-missing"), C45).tree)
        if "(" in line
    ]
    assert sorted(leaves) == ["2.0)", "2.38/0.38)", "3.0)", "3.23)", "3.38/0.38)"]


def test_buys_computer_scores():
    data = load_dataset("buys-computer")
    assert compute_scores(data, ID3, "gain")["age"] == approx(0.246750, abs=1e-6)
    income = [compute_scores(data, ID3, field)["income"] for field in ("gain", "split_info", "ratio")]
    assert income == approx([0.029223, 1.556657, 0.018773], abs=1e-6)


def test_loan_gains():
    data = load_dataset("loan")
    assert list(compute_scores(data, ID3, "gain").values()) == approx(
        [0.083007, 0.323650, 0.419973, 0.362990], abs=1e-6
    )
    assert compute_scores(data, ID3, "gain", "有自己的房子 = 否")["有工作"] == approx(0.918296, abs=1e-6)
    tree = learn_model(data, ID3).tree
    assert tree.get_attribute_name(find_node(tree, "有自己的房子 = 否")) == "有工作"


def test_c45_with_every_refinement_disabled_is_the_textbook_preset():
    settings = C45.replace(
        average_gain=False, threshold="midpoint", mdl=False, min_cases=0, side_minimum=False,
        j48_tolerances=False, zero_gain=True, collapse=False, prune="none",
    )  # fmt: skip
    assert settings == TEXTBOOK
    assert settings.replace(criterion="gain") == ID3


def test_zero_gain_splits_terminate_with_fractional_cases_on_vote():
    assert len(learn_model(load_dataset("vote"), TEXTBOOK).tree) == 121


@pytest.mark.parametrize(
    "change",
    [{"confidence": 0}, {"confidence": 0.6}, {"min_cases": -1}, {"min_cases": 1.5}, {"prune": "all"},
     {"alpha": float("nan")}, {"max_depth": -1}, {"mdl": "yes"}, {"seed": None}],
    ids=str,
)  # fmt: skip
def test_a_setting_out_of_range_is_rejected_by_name(change):
    with pytest.raises(InputError, match=f"^{next(iter(change)).replace('_', '-')} must be"):
        C45.replace(**change)

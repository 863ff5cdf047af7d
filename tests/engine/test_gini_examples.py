"""Published values for the Gini index, the error rate and pruning by loss."""

import pytest
from pytest import approx

from explorer.engine.inspect.node_statistics import compute_node_statistics
from explorer.engine.learn import learn_model
from explorer.engine.predict import count_correct
from tests.support.tables import CART, ID3, TEXTBOOK, build_dataset, load_dataset
from tests.support.trees import format_tree_lines

GINI, ERROR = ID3.replace(criterion="gini"), ID3.replace(criterion="error")


def compute_root_statistics(name, settings):
    return compute_node_statistics(learn_model(load_dataset(name), settings).tree, 0)


def compute_impurity_by_attribute(statistics):
    return {
        a.name: statistics.compute_impurity_after(n, statistics.scores[n].gain)
        for n, a in enumerate(statistics.data.attributes)
    }


def compute_impurity_by_cut(statistics, name):
    (index,) = (n for n, attribute in enumerate(statistics.data.attributes) if attribute.name == name)
    values = statistics.data.attributes[index].values
    return {
        values[int(cut.cut)] if values else cut.cut: statistics.compute_impurity_after(index, cut.gain)
        for cut in statistics.get_cuts(index)
    }


def approximate(expected):
    return approx(expected, abs=5e-5)


def test_li_hangs_loans():
    statistics = compute_root_statistics("loan", CART)
    assert statistics.impurity == approximate(0.48)
    assert compute_impurity_by_cut(statistics, "年龄") == approximate({"青年": 0.44, "中年": 0.48, "老年": 0.44})
    assert compute_impurity_by_cut(statistics, "信贷情况") == approximate(
        {"非常好": 0.3636, "好": 0.4741, "一般": 0.32}
    )
    assert (
        compute_impurity_by_attribute(statistics)["有工作"],
        compute_impurity_by_attribute(statistics)["有自己的房子"],
    ) == approximate((0.32, 0.2667))
    cart, id3 = (learn_model(load_dataset("loan"), settings).tree for settings in (CART, ID3))
    assert cart.attribute[cart.inner_nodes].tolist() == id3.attribute[id3.inner_nodes].tolist()
    assert cart.class_weights[cart.order].tolist() == id3.class_weights[id3.order].tolist()


def test_li_hangs_loss():
    child_decision, root_decision = learn_model(
        load_dataset("loan"), ID3.replace(prune="loss", alpha=0)
    ).pruning.decisions
    assert (root_decision.leaf_cost, child_decision.leaf_cost) == approximate((14.5643, 8.2647))
    sizes = {
        a: len(learn_model(load_dataset("loan"), ID3.replace(prune="loss", alpha=a)).tree.leaves)
        for a in (None, 7.282, 7.283, 9)
    }
    assert sizes == {None: 3, 7.282: 3, 7.283: 1, 9: 1}


def test_han_and_kambers_customers():
    statistics = compute_root_statistics("buys-computer", CART)
    assert statistics.impurity == approximate(0.4592)
    assert compute_impurity_by_cut(statistics, "income") == approximate({"high": 0.4429, "medium": 0.4583, "low": 0.45})
    assert compute_impurity_by_cut(statistics, "age")["middle_aged"] == approximate(0.3571)
    assert compute_impurity_by_attribute(statistics) == approximate(
        {"age": 0.3571, "income": 0.4429, "student": 0.3673, "credit_rating": 0.4286}
    )


def test_tans_borrowers():
    statistics = compute_root_statistics("loan-default", CART)
    assert statistics.impurity == approximate(0.42)
    cuts = compute_impurity_by_cut(statistics, "annual income")
    assert list(cuts.values()) == approximate([0.4, 0.375, 0.3429, 0.4167, 0.4, 0.3, 0.3429, 0.375, 0.4])
    assert min(cuts, key=cuts.get) == 97.5
    assert compute_impurity_by_cut(statistics, "marital status")["married"] == approximate(0.3)
    assert compute_impurity_by_attribute(statistics)["home owner"] == approximate(0.3429)
    assert (statistics.best_attribute, statistics.tied_attributes) == (1, [2])
    by_error = compute_root_statistics("loan-default", CART.replace(criterion="error"))
    assert by_error.impurity == approximate(0.3)
    assert [score.gain for score in by_error.scores[:2]] == [0, 0]


def test_zhous_melons():
    expected = {"色泽": 0.4275, "根蒂": 0.4223, "敲声": 0.4235, "纹理": 0.2771, "脐部": 0.3445, "触感": 0.4941}
    assert compute_impurity_by_attribute(compute_root_statistics("watermelon-2.0", GINI)) == approximate(expected)
    statistics = compute_root_statistics("watermelon-2.0-train", GINI)
    assert {statistics.data.attributes[n].name for n in (statistics.best_attribute, *statistics.tied_attributes)} == {
        "脐部",
        "色泽",
    }
    assert compute_impurity_by_attribute(statistics)["脐部"] == approximate(0.35)


def test_mitchells_days():
    expected = {"Outlook": 0.3429, "Temperature": 0.4405, "Humidity": 0.3673, "Wind": 0.4286}
    assert compute_impurity_by_attribute(compute_root_statistics("play-tennis", GINI)) == approximate(expected)
    statistics = compute_root_statistics("play-tennis", ERROR)
    assert [statistics.data.attributes[n].name for n in (statistics.best_attribute, *statistics.tied_attributes)] == [
        "Outlook",
        "Humidity",
    ]
    assert compute_impurity_by_attribute(statistics)["Outlook"] == approximate(0.2857)


@pytest.mark.parametrize("change", [{"mdl": True}, {"cut_by": "ratio"}], ids=str)
def test_entropy_only_settings_do_not_affect_cart(change):
    assert format_tree_lines(learn_model(load_dataset("iris"), CART.replace(**change)).tree) == format_tree_lines(
        learn_model(load_dataset("iris"), CART).tree
    )


def test_pre_pruning_can_split_on_a_tie():
    data = build_dataset("aab", x="ppq")
    cases = data.take([0, 1])
    stopped, split = (learn_model(data, ID3.replace(prune="pre", split_on_ties=on), cases).tree for on in (False, True))
    assert count_correct(stopped, cases) == count_correct(split, cases)
    assert (len(stopped.leaves), len(split.leaves)) == (1, 2)


@pytest.mark.parametrize("known", [[1.0, 2.0], ["p", "q"]], ids=["numeric", "nominal"])
def test_imputed_values_do_not_count_as_a_second_class(known):
    data = build_dataset("aab", x=[*known, None])
    assert len(learn_model(data, TEXTBOOK.replace(missing_scoring="fill")).tree) == 1

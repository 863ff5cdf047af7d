"""Which differences the comparison detects, and how the report describes them."""

import json

import pytest

from explorer.check.diagnose import diagnosis
from explorer.check.report import check_tree, format_report, serialize_report
from explorer.engine.force import ForcedChoice
from explorer.engine.learn import learn_model
from explorer.engine.progress import CancelledError, Progress
from explorer.engine.settings import PRESETS
from explorer.explain.formatting import use_digits
from explorer.export.text import format_tree_text
from explorer.export.tree_json import format_tree_dict
from tests.check.shapes import learn_bundled_model, load_dataset, parse_dataset

CORRECT_TREE = (
    "{'天气': {'多云': ('玩', 3.230769230769231), '晴': {'湿度<77.5': {'Y': ('玩', 2.0), 'N': {'有雨?': "
    "{'有': ('不玩', 1.0), '无': ('不玩', 2.0)}}}}, '雨': {'有雨?': {'有': {'湿度<85.0': {'Y': "
    "('不玩', 2.0), 'N': ('玩', 0.38461538461538464)}}, '无': ('玩', 3.0)}}}}"
)
INCORRECT_TREE = (
    "{'纹理': {'清晰': {'根蒂': {'稍蜷': {'色泽': {'青绿': {'final': '是'}, '浅白': {'final': 'undefind'}, "
    "'乌黑': {'触感': {'硬滑': {'final': '是'}, '软粘': {'final': '否'}}}}}, '硬挺': {'final': '否'}, "
    "'蜷缩': {'final': '是'}}}, '稍糊': {'敲声': {'沉闷': {'final': '否'}, '清脆': {'final': '否'}, "
    "'浊响': {'触感': {'硬滑': {'脐部': {'稍凹': {'final': '是'}, '平坦': {'final': 'undefind'}, "
    "'凹陷': {'final': '否'}}}, '软粘': {'final': '是'}}}}}, '模糊': {'色泽': {'青绿': {'final': '否'}, "
    "'浅白': {'final': '否'}, '乌黑': {'final': '是'}}}}}"
)


def test_a_published_tree_that_is_right():
    report = check_tree(CORRECT_TREE, learn_bundled_model("weather-zh"))
    assert report.is_same and not report.warnings
    assert format_report(report) == "Your tree is the same as ours.\n"
    assert serialize_report(report)["path"] is None


def test_a_published_tree_that_is_wrong_at_one_node():
    model = learn_bundled_model("watermelon-2.0a")
    report = check_tree(INCORRECT_TREE, model)
    [difference] = report.differences
    assert model.tree.get_path_branches(difference.reference_node) == difference.path
    assert report.submitted_nodes[difference.submitted_node].title == "触感"
    assert difference.statistics.weight == pytest.approx(7 / 3)
    assert report.explanations[0].kind == "mistake"
    assert "over the number of rows" in str(report.explanations[0].text)

    as_json = json.loads(json.dumps(serialize_report(report)))
    assert as_json["path"] == ["纹理 = 稍糊", "敲声 = 浊响"]
    assert (as_json["same"], as_json["yours"], as_json["ours"]) == (False, "触感", "脐部")
    assert "纹理 = 稍糊 › 敲声 = 浊响\n  Yours: 触感\n  Ours:  脐部" in format_report(report)


def test_submitted_nodes_are_listed_depth_first_with_case_counts():
    nodes = check_tree(CORRECT_TREE, learn_bundled_model("weather-zh")).submitted_nodes
    assert [(node.parent, str(node.edge), node.title) for node in nodes[:3]] == [
        (None, "", "天气"),
        (0, "晴", "湿度"),
        (1, "< 77.5", "玩"),
    ]
    assert nodes[1].case_counts.sum() == pytest.approx(5 + 5 / 13)


def test_another_threshold_between_the_same_values_is_only_a_warning():
    report = check_tree(
        format_tree_text(learn_bundled_model("golf", threshold="midpoint").tree), learn_bundled_model("golf")
    )
    assert report.is_same
    assert "humidity ≤ 77.5 for our humidity ≤ 75" in str(report.warnings[0])


@pytest.mark.usefixtures("skip_diagnosis")
def test_rounding_is_no_difference_even_where_it_moves_a_case():
    model = learn_model(parse_dataset("x,class\n1.511,a\n1.514,a\n1.518,b\n1.519,b\n1.6,b"), PRESETS["textbook"])
    report = check_tree("x <= 1.52: a\nx > 1.52: b", model)
    assert report.is_same and "taken as rounding" in str(report.warnings[0])
    assert not check_tree("x <= 1.5185: a\nx > 1.5185: b", model).is_same


@pytest.mark.usefixtures("skip_diagnosis")
def test_a_threshold_with_the_precision_of_the_data_is_exact():
    model = learn_model(parse_dataset("x,class\n0.5,a\n0.6,a\n0.7,b\n0.8,b"), PRESETS["textbook"])
    assert check_tree("x < 0.7: a\nx >= 0.7: b", model).is_same
    [first, *_] = check_tree("x <= 0.7: a\nx > 0.7: b", model).differences
    assert "gain of 0.311, against 1.000" in str(first.verdict)


@pytest.mark.usefixtures("skip_diagnosis")
def test_a_branch_with_cases_may_not_be_absent():
    model = learn_bundled_model("play-tennis")
    [difference] = check_tree(format_tree_dict(model.tree).replace("'Overcast': 'Yes', ", ""), model).differences
    assert "no branch for Outlook = Overcast" in str(difference.verdict)


@use_digits(4)
def test_the_submitted_split_is_followed_below_a_difference():
    model = learn_bundled_model("play-tennis")
    text = format_tree_dict(
        learn_model(model.tree.data, model.settings, forced=(ForcedChoice((), "Temperature"),)).tree
    )
    assert [difference.path for difference in check_tree(text, model).differences] == [[]]

    report = check_tree(text.replace("'Overcast': 'Yes'", "'Overcast': 'No'", 1), model)
    first, second = report.differences
    assert (first.reference_node, second.reference_node) == (0, None)
    assert (second.path[-1].ascii_text, str(second.submitted_text), str(second.reference_text)) == (
        "Outlook = Overcast",
        "the leaf No",
        "the leaf Yes",
    )
    assert report.explanations[0].kind == "unexplained"
    assert "Temperature has gain 0.0292" in str(report.explanations[0].text)


def test_a_tie_lists_the_forced_choices_that_reproduce_the_submitted_tree():
    model = learn_bundled_model("watermelon-2.0")
    clear = model.tree.get_conditions(model.tree.get_children(0)[0])
    submitted = learn_model(model.tree.data, model.settings, forced=(ForcedChoice(clear, "触感"),)).tree
    report = check_tree(format_tree_text(submitted), model)
    tie = report.explanations[0]
    assert tie.kind == "tie" and "ties with" in str(report.differences[0].verdict)
    assert "Tie: Both trees are right." in format_report(report)
    assert format_tree_text(learn_model(model.tree.data, model.settings, forced=tie.forced).tree) == format_tree_text(
        submitted
    )


def test_tied_cuts_and_tied_classes():
    data = parse_dataset("x,class\n1.5,a\n2.5,b\n3.5,b\n4.5,a\n9.5,a\n9.5,b")
    model = learn_model(data.take([0, 1, 2, 3]), PRESETS["textbook"])
    [tie, *_] = check_tree("x <= 4\n|   x <= 2: a\n|   x > 2: b\nx > 4: a", model).explanations
    assert (tie.kind, tie.forced) == ("tie", (ForcedChoice((), "x", 4.0),))
    [tie, *_] = check_tree("b", learn_model(data.take([4, 5]), PRESETS["textbook"])).explanations
    assert tie.kind == "tie" and "classes weigh the same" in str(tie.text)


def test_a_forced_choice_in_the_reference_is_the_diagnosis():
    forced = learn_model(load_dataset("golf"), PRESETS["textbook"], forced=(ForcedChoice((), "windy"),))
    report = check_tree(format_tree_text(learn_bundled_model("golf", "textbook").tree), forced)
    assert "forced" in str(report.differences[0].verdict) and "forced" in str(report.explanations[0].text)


def test_forced_choices_give_a_warning_whether_or_not_the_trees_differ():
    forced = learn_model(load_dataset("golf"), PRESETS["textbook"], forced=(ForcedChoice((), "windy"),))
    for tree in (forced.tree, learn_bundled_model("golf", "textbook").tree):
        report = check_tree(format_tree_text(tree), forced)
        assert report.is_same == (tree is forced.tree)
        assert any("Ours includes 1 forced choice," in str(warning) for warning in report.warnings)


def test_a_tie_between_binary_tests_is_forced_by_value():
    model = learn_model(parse_dataset("x,class\np,a\nq,b\nr,c"), PRESETS["textbook"].replace(binary=True))
    submitted = format_tree_text(
        learn_model(model.tree.data, model.settings, forced=(ForcedChoice((), "x", "r"),)).tree
    )
    assert check_tree(submitted, model).explanations[0].forced == (ForcedChoice((), "x", "r"),)


@pytest.mark.usefixtures("skip_diagnosis")
@use_digits(4)
def test_the_submitted_cut_is_scored_if_the_attribute_has_no_valid_test():
    model = learn_model(parse_dataset("x,class\n1,a\n1,a\n1,a\n2,b"), PRESETS["c45"])
    [difference] = check_tree("x <= 1: a\nx > 1: b", model).differences
    assert "At your cut, x ≤ 1 has gain 0.8113" in str(difference.verdict) and "too small" in str(difference.verdict)


def test_a_truncated_search_gives_a_warning(monkeypatch):
    monkeypatch.setattr(diagnosis, "MAX_SETTINGS_COST", 0.0)
    report = check_tree(
        format_tree_text(learn_bundled_model("iris", prune="pep", min_cases=20).tree), learn_bundled_model("iris")
    )
    assert not report.is_same and "operation limit" in str(report.warnings[-1])


def test_a_check_can_be_cancelled():
    progress = Progress()
    progress.cancel()
    with pytest.raises(CancelledError):
        check_tree(INCORRECT_TREE, learn_bundled_model("watermelon-2.0a"), progress)


def test_an_unexplained_tree_reports_its_first_incorrect_node_and_not_a_tie():
    model = learn_model(load_dataset("watermelon-2.0"), PRESETS["id3"])
    tree = "{'纹理': {'清晰': {'脐部': {'凹陷': '是', '稍凹': '是', '平坦': '是'}}, '稍糊': '是', '模糊': '否'}}"
    report = check_tree(tree, model, is_thorough=False)
    assert report.differences[0].is_tie and report.explanations[0].kind == "unexplained"
    assert "纹理 = 清晰 › 脐部 = " in str(report.explanations[0].text)

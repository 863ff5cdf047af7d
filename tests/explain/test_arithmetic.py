import re

from explorer.engine.inspect.node_statistics import compute_node_statistics
from explorer.engine.learn import learn_model
from explorer.explain import quiz
from explorer.explain.arithmetic import build_split_formulas
from tests.support.tables import ID3, TEXTBOOK, load_dataset


def test_the_formulas_for_outlook_have_quinlans_values():
    statistics = compute_node_statistics(learn_model(load_dataset("weather"), TEXTBOOK).tree, 0)
    *lines, shares = [line.latex for line in build_split_formulas(statistics, statistics.compute_split(0))]
    results = [re.search(r"[\d.]+$", line)[0] for line in lines]
    assert results == ["0.961", "0.971", "0.000", "0.971", "0.747", "0.929", "0.199", "1.809", "0.110"]
    assert r"\frac{13}{14}" in lines[5] and r"\frac{1}{14}" in lines[7]
    assert re.findall(r"frac\{(\d)\}\{13\}", shares) == ["5", "3", "5"]


def test_a_quiz_accepts_every_tied_attribute_and_no_other():
    tree = learn_model(load_dataset("watermelon-2.0"), ID3).tree
    statistics = compute_node_statistics(tree, tree.get_children(0)[0])
    accepted_names = [
        a.name for index, a in enumerate(tree.data.attributes) if quiz.grade_split_answer(statistics, index, None)[0]
    ]
    assert accepted_names == ["根蒂", "脐部", "触感"]
    assert not quiz.grade_split_answer(statistics, quiz.LEAF_ANSWER, None)[0]

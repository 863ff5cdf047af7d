"""Close matches for misspelled names."""

import pytest

from explorer.check.parse.names.typos import find_close_match


@pytest.mark.parametrize(
    ("name", "choices", "match"),
    [
        ("Outlok", ["windy", "outlook"], "outlook"),
        ("yas", ["no", "yes"], "yes"),
        ("凹限", ["稍凹", "凹陷", "平坦"], "凹陷"),
        ("坏瓜", ["是", "否"], None),
        ("不是", ["是", "否"], None),
        ("烂瓜", ["好瓜", "坏瓜"], None),
        ("abnormal", ["normal", "high"], None),
        ("c", ["a"], None),
        ("", [], None),
    ],
)
def test_only_a_typo_has_a_close_match(name, choices, match):
    assert find_close_match(name, choices) == match


def test_the_same_positions_settle_a_tie():
    assert find_close_match("凹限", ["稍凹", "凹陷"]) == find_close_match("凹限", ["凹陷", "稍凹"]) == "凹陷"

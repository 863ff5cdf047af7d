"""Verbatim program outputs, and trees whose names differ from the dataset's."""
# ruff: noqa: E501

import pytest
from sklearn.tree import DecisionTreeClassifier, export_graphviz, export_text

from explorer.check.report import check_tree
from explorer.errors import InputError
from explorer.export.tree_json import format_tree_dict
from tests.check.shapes import learn_bundled_model, load_dataset, parse_dataset
from tests.check.test_printed import parse_structure
from tests.support.tables import build_dataset

SHOP = build_dataset(
    ["good", "good", "bad", "bad", "fair", "bad"],
    class_name="grade",
    colour=["red", "red", "green", "green", "blue", "blue"],
    size=["small", "large", "small", "large", "small", "large"],
    mass=[1, 2, 3, 4, 5, 6],
)
BY_COLOUR = {
    ("colour", "=", "red"): "good",
    ("colour", "=", "green"): "bad",
    ("colour", "=", "blue"): {("size", "=", "small"): "fair", ("size", "=", "large"): "bad"},
}
BY_MASS = {("mass", "<=", 2.5): "good", ("mass", ">", 2.5): "bad"}
BELOW_THREE = {("mass", "<", 3): "good", ("mass", ">=", 3): "bad"}
IS_RED = {("colour", "=", "red"): "good", ("colour", "!=", "red"): "bad"}
DICT = "{'colour': {'red': 'good', 'green': 'bad', 'blue': {'size': {'small': 'fair', 'large': 'bad'}}}}"
LINES = "colour = red: good\ncolour = green: bad\ncolour = blue\n|  size = small: fair\n|  size = large: bad"

OUTPUTS = [
    (BY_COLOUR, "colour\n\tred ->  ['good']\n\n\tgreen ->  ['bad']\n\n\tblue\n\t\tsize\n\t\t\tsmall -> ['fair']\n\n\t\t\tlarge -> ['bad']"),
    (BY_COLOUR, "colour: red -> good\ncolour: green -> bad\ncolour: blue\n  size: small -> fair\n  size: large -> bad"),
    (BY_COLOUR, "colour?\n|--red--> good\n|--green--> bad\n|--blue--> size?\n    |--small--> fair\n    |--large--> bad"),
    (BY_COLOUR, "colour\n  = red: good\n  = green: bad\n  = blue:\n  size\n    = small: fair\n    = large: bad"),
    (BY_COLOUR, "Node(colour)\n  red: Leaf(good)\n  green: Leaf(bad, n=2)\n  blue: Node(size)\n    small: Leaf(fair)\n    large: Leaf(bad)"),
    (BY_COLOUR, "[0] colour\n  [1] red -> good\n  [1] green -> bad\n  [1] blue\n    [2] size\n      [3] small -> fair\n      [3] large -> bad"),
    (BY_COLOUR, "attribute: colour\nchildren:\n  red:\n    label: good\n  green:\n    label: bad\n  blue:\n    attribute: size\n    children:\n      small:\n        label: fair\n      large:\n        label: bad"),
    (BY_COLOUR, "switch (colour) {\n  case \"red\": return \"good\";\n  case \"green\": return \"bad\";\n  case \"blue\":\n    switch (size) {\n      case \"small\": return \"fair\";\n      case \"large\": return \"bad\";\n    }\n}"),
    (BY_COLOUR, "if (colour.equals(\"red\")) return \"good\";\nif (colour.equals(\"green\")) return \"bad\";\nif (colour.equals(\"blue\")) {\n  if (row.size === 'small') return 'fair';\n  if (row.size === 'large') return 'bad';\n}\nreturn null;"),
    (BY_COLOUR, "colour -> red -> good\ncolour -> green -> bad\ncolour -> blue -> size -> small -> fair\ncolour -> blue -> size -> large -> bad"),
    (BY_COLOUR, "good if colour = red\nbad if colour = green\nfair if colour = blue and size = small\nbad if colour = blue and size = large"),
    (BY_COLOUR, "colour=red => grade=good\ncolour=green => grade=bad\ncolour=blue ^ size=small => grade=fair\ncolour=blue, size=large => grade=bad"),
    (BY_COLOUR, "['colour=red', 'good']\n['colour=green', 'bad']\n['colour=blue', 'size=small', 'fair']\n['colour=blue', 'size=large', 'bad']"),
    (BY_COLOUR, "(colour (red . good) (green . bad) (blue size (small . fair) (large . bad)))"),
    (BY_COLOUR, "{'tree': " + DICT + ", 'accuracy': 1.0}"),
    (BY_COLOUR, "subtree: {'size': {'small': 'fair', 'large': 'bad'}}\n" + DICT + "\n{'colour': 'red', 'size': 'small'} -> good"),
    (BY_COLOUR, "{'colour': {'red': {'good': 2}, 'green': {'bad': 2}, 'blue': {'fair': 1, 'bad': 1}}}\n" + DICT),
    (BY_COLOUR, "Splitting on colour\n  colour = red -> leaf good\n  colour = blue: 2 rows\n  best is size\n" + DICT),
    (BY_COLOUR, "colour = red: 2 rows\ncolour = green: 2 rows\ncolour = blue: 2 rows\n" + LINES + "\nPrediction for red, small: good"),
    (BY_COLOUR, "  colour size mass grade\n0 red small 1 good\n1 red large 2 good\n" + LINES + "\n  accuracy 1.0"),
    (BY_COLOUR, "Before pruning, the tree is:\ncolour = red: bad\ncolour = green: bad\nPruned tree:\n" + LINES),
    (BY_COLOUR, "if colour == 'red':  # 2 rows\n  return 'good'\nelif colour == 'blue':\n  if size == 'small':\n    return 'fair'\n  elif size == 'large':\n    return 'bad'\nelse:\n  return 'bad'"),
    (BY_MASS, "mass <= 2.5?\n  <= 2.5: good\n  > 2.5: bad"),
    (BY_MASS, "mass (threshold = 2.5)\n  Left (<= 2.5): good\n  Right (> 2.5): bad"),
    (BY_MASS, "X_2 <= 2.5 ? 0.444\n left:good\n right:bad"),
    (BY_MASS, "If (feature 2 <= 2.5)\n Predict: good\nElse (feature 2 > 2.5)\n Predict: bad"),
    (BY_MASS, "mass > 2.5?\n├─ yes → bad\n└─ no → good"),
    (BY_MASS, "if mass <= 2.5:\n    return 'good'\nreturn 'bad'"),
    (BY_MASS, "{ feature: 'mass', threshold: 2.5, gain: 0.9, left: { value: 'good' }, right: { value: 'bad' } }"),
    (BY_MASS, 'Split { feature: 2, threshold: 2.5, left: Leaf("good"), right: Some(Leaf { class: "bad" }) }'),
    (BY_MASS, "Node[attribute=mass, threshold=2.5, children=[Leaf[label=good], Leaf[label=bad]]]"),
    (BY_MASS, "{('mass', 2.5): {'left': 'good', 'right': 'bad'}}"),
    (BY_MASS, "{'mass': {'threshold': 2.5, 'left': 'good', 'right': 'bad'}}"),
    (BY_MASS, "<mass>\n  <= 2.5: <good>\n  > 2.5: <bad>"),
    (BELOW_THREE, "[X3 < 3.000]\n [good]\n [bad]"),
    (BELOW_THREE, "{'index': 2, 'value': 3, 'left': 'good', 'right': 'bad'}"),
    (BELOW_THREE, "2:3? \nT-> {'bad': 3, 'fair': 1}\nF-> {'good': 2}"),
    (IS_RED, "Is colour red?\n  Yes: good\n  No: bad"),
    (IS_RED, "colour in {red}: good\ncolour not in {red}: bad"),
    (IS_RED, "colour\n  red -> good\n  not red -> bad"),
    (IS_RED, "colour = red: good\nelse: bad"),
    (IS_RED, "Node(question=Question(column=0, value='red'), true_branch=Leaf({'good': 2}), false_branch=Leaf({'bad': 3}))"),
    ("fair", "Gain(colour) = 0\nThe tree is a single leaf: fair\nAccuracy 100%"),
    ("fair", "rows: 2\nLeaf(label='fair')\n"),
]  # fmt: skip

REJECTED_OUTPUTS = [
    "colour ~ red\n  size = small: good\n  size = large: bad\ncolour ~ green: bad",
    "colour ~ red ~ good\ncolour ~ green ~ bad\nPrediction: good",
    "colour in {red, green}: good\ncolour in {blue, red}: bad",
    "IF colour = red OR colour = green THEN good\nIF colour = blue THEN bad",
    "mass <= 2.5\nsize = small: good\nsize = large: bad\nmass > 2.5\nsize = small: good\nsize = large: bad",
    "good\nbad",
    DICT[:-3],
    DICT[1:],
    DICT.replace("'good'", "'good'}}"),
    DICT.replace("'green'", "'red'"),
    "{'feature': 'mass', 'threshold': 2.5, 'left': 'good', 'right': 'bad', 'middle': {'label': 'fair'}}",
    "{'feature': 'mass', 'threshold': 2.5, 'label': 'good', 'a': {'label': 'good'}, 'b': {'label': 'bad'}}",
    "<__main__.Node object at 0x7f3a2c1d5e50>",
    'digraph { a [label="colour"]; a -> a [label="red"] }',
]


@pytest.mark.parametrize(("tree", "text"), OUTPUTS, ids=range(len(OUTPUTS)))
def test_an_output_is_read(tree, text):
    assert parse_structure(text, SHOP) == tree


@pytest.mark.parametrize("text", REJECTED_OUTPUTS, ids=range(len(REJECTED_OUTPUTS)))
def test_ambiguous_or_malformed_output_is_rejected(text):
    with pytest.raises(InputError) as error:
        print(parse_structure(text, SHOP))
    assert "\n" not in str(error.value)


def test_scikit_learns_graph_is_its_text():
    data = load_dataset("iris")
    fitted = DecisionTreeClassifier(max_depth=3, random_state=0).fit(data.x.T, data.y)
    assert parse_structure(export_graphviz(fitted, class_names=list(data.classes)), data) == parse_structure(
        export_text(fitted), data
    )


def check_renamed(key, changes):
    text = format_tree_dict(learn_bundled_model(key).tree)
    for reference, submitted in changes.items():
        assert reference in text
        text = text.replace(reference, submitted)
    return check_tree(text, learn_bundled_model(key))


@pytest.mark.parametrize(
    ("key", "changes", "warning"),
    [
        ("watermelon-2.0", {"'是'": "'好瓜'", "'否'": "'坏瓜'"}, '"坏瓜" as "否"'),
        ("play-tennis", {"'Yes'": "1", "'No'": "0"}, '"0" as "No"'),
        ("play-tennis", {"'Overcast'": "0", "'Rain'": "1", "'Sunny'": "2"}, '"2" as "Sunny"'),
        ("weather", {"'true'": "'yes'", "'false'": "'no'"}, '"yes" as "true"'),
    ],
)
def test_certain_synonyms_are_the_same_tree_with_a_warning(key, changes, warning):
    report = check_renamed(key, changes)
    assert report.is_same and warning in " ".join(map(str, report.warnings))


@pytest.mark.parametrize(
    ("key", "changes"),
    [
        ("watermelon-2.0", {"软粘": "软沾"}),
        ("watermelon-2.0", {"纹理": "纹路", "根蒂": "stem"}),
        ("play-tennis", {"Yes": "Sport", "No'": "Stay in'"}),
        ("play-tennis", {"Weak": "calm", "Strong": "gusty", "Outlook": "Sky"}),
        ("weather", {"outlook": "outlok", "sunny": "suny", "'no'": "'noo'"}),
    ],
)
def test_other_names_are_unconfirmed(key, changes):
    report = check_renamed(key, changes)
    assert report.verdict == "unconfirmed" and not report.differences
    expected = {(submitted.strip("'"), reference.strip("'")) for reference, submitted in changes.items()}
    assert {assumption[:2] for assumption in report.assumptions} == expected


@pytest.mark.usefixtures("skip_diagnosis")
@pytest.mark.parametrize(("yes", "no"), [("否", "是"), ("坏瓜", "好瓜")])
def test_swapped_labels_stay_a_mistake(yes, no):
    model = learn_bundled_model("watermelon-2.0")
    text = format_tree_dict(model.tree).replace("'是'", "YES").replace("'否'", repr(no)).replace("YES", repr(yes))
    assert not check_tree(text, model).is_same


def test_two_mappings_that_fit_equally_well_are_rejected():
    data = parse_dataset("side,class\nnorth,cat\nnorth,dog\nsouth,cat\nsouth,dog")
    with pytest.raises(InputError, match="equally well"):
        parse_structure("{'side': {'north': 'P', 'south': 'Q'}}", data)


def test_a_known_attribute_name_with_another_attributes_values_is_preserved():
    report = check_tree("{'Wind': {'High': 'No', 'Normal': 'Yes'}}", learn_bundled_model("play-tennis"))
    assert report.submitted_nodes[0].title == "Wind" and not report.is_same and not report.warnings

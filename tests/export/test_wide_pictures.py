"""An image folds splits and levels that are too wide to read. DOT does not."""

from io import BytesIO

from PIL import Image

from explorer.engine.learn import learn_model
from explorer.engine.settings import PRESETS
from explorer.render.tree.dot import build_digraph, render_tree_image
from tests.export.test_picture_heading import extract_picture_texts
from tests.support.tables import build_dataset


def learn_wide_tree(branch_count):
    """The last branch is the heaviest."""
    numbers = [*range(branch_count), branch_count - 1]
    data = build_dataset(["ab"[number % 2] for number in numbers], town=[f"t{number:03}" for number in numbers])
    return learn_model(data, PRESETS["id3"]).tree


def test_a_split_of_450_branches_is_folded_in_images_only():
    tree = learn_wide_tree(450)
    texts = extract_picture_texts(tree)
    assert {"442 more", "442 cases", "“442 more” stands for the branches of a split that are not drawn."} <= set(texts)
    assert any("t449" in text for text in texts)
    width, height = Image.open(BytesIO(render_tree_image(tree, "png"))).size
    assert width < 6 * height
    assert render_tree_image(tree, "dot").count(b" -> ") == 450


def test_a_split_of_60_branches_is_whole():
    assert build_digraph(learn_wide_tree(60)).source.count(" -> ") == 60


def test_a_level_of_400_nodes_is_folded():
    pairs = [(row, column) for row in range(20) for column in range(20)]
    labels = ["ab"[(row < 10) == (column < 5)] for row, column in pairs]
    data = build_dataset(labels, x=[f"r{row}" for row, _ in pairs], y=[f"c{column}" for _, column in pairs])
    source = build_digraph(learn_model(data, PRESETS["id3"]).tree).source
    assert "The top 161 of 421 nodes" in source and source.count("20 nodes not shown") == 13

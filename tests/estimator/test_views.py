import numpy as np
import pytest

from explorer import C45Classifier
from explorer.export.formats import FORMATS, export_tree


@pytest.fixture
def model(table):
    return C45Classifier().fit(*table)


@pytest.mark.parametrize("format", FORMATS)
def test_every_format_exports(model, format):
    content = model.export(format)
    if format in ("png", "pdf"):
        assert content[1:4] == format.upper().encode()
    else:
        assert content == export_tree(model.model_, format).decode()


def test_a_notebook_gets_the_tree_and_no_html_to_prefer(model):
    bundle = model._repr_mimebundle_(include=None, exclude=None)
    assert set(bundle) == {"text/plain", "image/svg+xml"} and "ripe" in bundle["image/svg+xml"]
    assert not hasattr(model, "_repr_html_")
    assert "text/html" in C45Classifier()._repr_mimebundle_()


def test_steps_and_paths_name_the_same_nodes(model):
    grown = model.model_.grow_result.grown
    for step, node in enumerate(grown.order[~grown.is_empty[grown.order]]):
        table = model.gain_table(step)
        assert table.equals(model.gain_table([branch.ascii_text for branch in grown.get_path_branches(node)]))
        assert model.weights(step)["weight"].sum() == pytest.approx(grown.weight[node])
        if not grown.is_leaf[node]:
            assert table["attribute"][0] == grown.get_attribute_name(node)
            branches = [grown.get_branch(child).ascii_text for child in grown.get_children(node)]
            np.testing.assert_allclose(model.weights(step)[branches].sum(), grown.weight[grown.get_children(node)])


def test_cuts_by_name_or_position(model, table):
    assert model.cuts("size").equals(model.cuts(1))
    assert len(model.cuts("size")) == table[0]["size"].nunique() - 1
    assert set(C45Classifier(binary=True).fit(*table).cuts("colour").value) == {"red", "green", "blue"}


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda model: model.gain_table(999), "steps run from 0"),
        (lambda model: model.gain_table(-1), "steps run from 0"),
        (lambda model: model.weights("taste = sour"), "Choose '"),
        (lambda model: model.cuts("taste"), "Choose colour, size or ripe"),
        (lambda model: model.cuts("colour"), "nominal"),
        (lambda model: model.export("gif"), "no format"),
    ],
)
def test_a_wrong_name_says_what_exists(model, call, message):
    with pytest.raises(ValueError, match=message):
        call(model)

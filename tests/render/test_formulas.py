"""Substituting numbers into a converted template gives the same MathML as converting the formula directly."""

import re

import pytest
from latex2mathml.converter import convert

from explorer.data.prepare import prepare_table
from explorer.engine.inspect.node_statistics import compute_node_statistics
from explorer.engine.learn import learn_model
from explorer.engine.prune.methods import METHODS
from explorer.engine.settings import PRESETS
from explorer.explain import arithmetic, node_narration, prune_arithmetic
from explorer.render.html.formulas import convert_latex, render_mathml
from explorer.state.named_tables import load_source


def strip_wrappers(markup):
    return re.sub(r"</?(math|mrow)[^>]*>", "", markup)


@pytest.mark.parametrize("method", METHODS)
def test_every_kind_of_formula(method):
    model = learn_model(prepare_table(load_source("labor").table).dataset, PRESETS["c45"].replace(prune=method))
    tree, pruning = model.grow_result.grown, model.pruning
    lines = [arithmetic.Formula("", r"x = \frac{12{,}345.5}{7777} - 0.5^2 \text{ of 3}")]
    for node in tree.inner_nodes[:2].tolist():
        statistics = compute_node_statistics(tree, node)
        lines += arithmetic.build_split_formulas(statistics, node_narration.compute_node_split(tree, node, statistics))
    for index in range(min(3, len(pruning.decisions))):
        lines += prune_arithmetic.build_pruning_formulas(
            pruning, pruning.decisions[index], pruning.replay_decisions(index), 0.25
        )
    for line in lines:
        assert render_mathml(line.latex) == convert_latex(line.latex)
        assert strip_wrappers(render_mathml(line.latex)) == strip_wrappers(convert(line.latex, display="block"))

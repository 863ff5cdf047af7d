"""The Data page's column list and tree preview."""

from collections.abc import Callable

import numpy as np

from explorer.data.columns.column import Column
from explorer.data.dataset import NO_CLASS, Dataset
from explorer.engine.learn import GrowResult
from explorer.explain.tree_summary import describe_training_rows
from explorer.language import tr
from explorer.render.data.columns import render_columns_table
from explorer.render.html.escape import Html
from explorer.render.html.markup import join_html, render_class_legend
from explorer.render.stage import render_chip, render_stage, render_tree_card
from explorer.render.tree import scenes

_PREVIEW_EMS = 24


def render_columns_screen(
    data: Dataset, columns: list[Column], page: slice, list_roles: Callable[[Column], list[str]]
) -> Html:
    has_class = data.y != NO_CLASS
    by_class = np.bincount(data.y[has_class], data.weights[has_class], len(data.classes))
    legend = render_class_legend(data.classes, by_class.astype(float))
    return join_html(legend, render_columns_table(data, columns, page, list_roles))


def render_preview_screen(grow_result: GrowResult) -> Html:
    tree, classes = grow_result.grown, grow_result.grown.data.classes
    boxes = scenes.build_static_scene(tree, max_ems=_PREVIEW_EMS)
    legend = render_class_legend(classes, tree.class_weights[0])
    card = render_tree_card(tr("The tree as grown"), boxes, classes, legend=legend, tree=tree)
    return join_html(render_chip(describe_training_rows(grow_result)), render_stage(card, css=".equal-columns.short"))

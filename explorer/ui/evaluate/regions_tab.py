"""The Evaluate page's Decision regions tab."""

from functools import partial

import plotly.graph_objects as go
import streamlit as st

from explorer.engine.rules.learn import RuleModel
from explorer.engine.tree import Tree
from explorer.evaluate.regions import OTHER_ATTRIBUTE_MODES, DecisionRegions, compute_decision_regions
from explorer.language import lazy, tr
from explorer.render.charts.plotly_figures import build_regions_chart
from explorer.render.evaluate.screen import describe_region_sample
from explorer.state.view import View
from explorer.ui.common.components import render_caption
from explorer.ui.common.download_menu import get_page_sections
from explorer.ui.common.model_choice import get_chosen_model
from explorer.ui.common.widgets import bind_view_field, bind_widget, render_chart, render_selectbox
from explorer.ui.evaluate.downloads import offer_decision_regions
from explorer.ui.session.session import Session


def _index_numeric_attributes(tree: Tree) -> dict[str, int]:
    return {attribute.name: index for index, attribute in enumerate(tree.data.attributes) if attribute.is_numeric}


def _select_axes(view: View, tree: Tree) -> tuple[int, int]:
    """Return the attribute index of each axis. The defaults are the numeric attributes tested nearest the root."""
    indices = _index_numeric_attributes(tree)
    tested_attributes = tree.attribute[sorted(tree.inner_nodes, key=lambda node: tree.depth[node])].tolist()
    first, second, *_ = dict.fromkeys(a for a in (*tested_attributes, *indices.values()) if a in indices.values())
    return indices.get(view.x_attribute or "", first), indices.get(view.y_attribute or "", second)


def get_regions_chart(session: Session) -> tuple[DecisionRegions, go.Figure]:
    """The table must have two numeric attributes."""
    model = get_chosen_model(session)
    tree, rule_set = model.tree, model.rule_set if isinstance(model, RuleModel) else None
    axes = _select_axes(session.view, tree)
    arguments = tree, *axes, session.view.other_attributes_mode, rule_set
    label = lazy("Drawing the regions")
    regions = session.jobs.get_result("regions", label, arguments, lambda _: compute_decision_regions(*arguments))
    return regions, build_regions_chart(tree.data, *axes, regions)


def render_decision_regions(session: Session) -> None:
    view, tree = session.view, get_chosen_model(session).tree
    names = {name: name for name in _index_numeric_attributes(tree)}
    if len(names) < 2:
        render_caption(
            tr("Decision regions need two numeric attributes. Try the iris, penguins or watermelon 3.0 table.")
        )
        return
    x_name, y_name = (tree.data.attributes[index].name for index in _select_axes(view, tree))
    chart_column, form_column = st.columns([3, 1], gap="medium")
    with form_column:
        binding = bind_widget("x-attribute", x_name, partial(setattr, view, "x_attribute"))
        render_selectbox(tr("Horizontal axis"), names, **binding)
        binding = bind_widget("y-attribute", y_name, partial(setattr, view, "y_attribute"))
        render_selectbox(tr("Vertical axis"), names, **binding)
        binding = bind_view_field(session, "other_attributes_mode")
        render_selectbox(tr("The other attributes are"), OTHER_ATTRIBUTE_MODES, **binding)
    regions, figure = get_regions_chart(session)
    alt = tr("The class that the tree gives at each point of the two attributes, with the cases on top.")
    if view.model == "rules":
        alt = tr("The class that the rule set gives at each point of the two attributes, with the cases on top.")
    with chart_column:
        render_chart(figure, alt)
    with form_column:
        render_caption(alt if view.model == "rules" else "", regions.description, describe_region_sample(regions))
    if menu := get_page_sections():
        offer_decision_regions(session, menu)

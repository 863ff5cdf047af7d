"""The Evaluate page's Compare tab."""

from typing import Any, NamedTuple

import streamlit as st

from explorer.data.dataset import Dataset
from explorer.engine.prune.methods import NO_PRUNING
from explorer.engine.settings import PRESET_TITLES, PRESETS, Settings, get_default_method
from explorer.evaluate.cart import evaluate_cart
from explorer.evaluate.compare import SettingsComparison, compare_settings
from explorer.evaluate.evaluation import Evaluation
from explorer.evaluate.plan import EvaluationPlan
from explorer.language import Text, lazy, tr
from explorer.render.evaluate import screen
from explorer.ui.common.components import render_markup
from explorer.ui.common.download_menu import get_page_sections
from explorer.ui.common.top_bar import render_settings_form
from explorer.ui.common.widgets import bind_widget, render_selectbox
from explorer.ui.evaluate.downloads import offer_comparison
from explorer.ui.evaluate.jobs import EvaluationJob, get_job_result, render_run_button
from explorer.ui.session.session import Session


class _Alternative(NamedTuple):
    title: Text
    settings: Settings
    model_kind: str = "tree"


def _build_alternatives(settings: Settings, preset: str) -> dict[str, _Alternative]:
    """The first entry is the default for a link without `versus`, so a new preset must follow these three."""
    alternatives = {
        name: _Alternative(PRESET_TITLES[name], PRESETS[name]) for name in ("id3", "textbook", "c45", *PRESETS)
    }
    if settings.method:
        alternatives["unpruned"] = _Alternative(tr("Unpruned"), settings.replace(prune=NO_PRUNING))
    else:
        alternatives["pruned"] = _Alternative(tr("Pruned"), settings.replace(prune=get_default_method(preset)))
    drop_settings = settings.replace(missing_scoring="ignore", missing_split="drop")
    fill_settings = settings.replace(missing_scoring="fill", missing_split="fill", missing_predict="fill")
    alternatives["drop"] = _Alternative(tr("Missing values: drop the cases"), drop_settings)
    alternatives["fill"] = _Alternative(tr("Missing values: fill them in"), fill_settings)
    alternatives["branch"] = _Alternative(
        tr("Missing values: their own branch"), settings.replace(missing_split="branch")
    )
    trees = {name: alternative for name, alternative in alternatives.items() if alternative.settings != settings}
    return trees | {"rules": _Alternative(tr("Rule set"), settings, "rules")}


def _render_alternative_selector(session: Session) -> tuple[Settings, str]:
    """Return the settings of B, and its kind of model."""
    view = session.view
    alternatives = _build_alternatives(view.settings, view.preset)
    default_name = "rules" if view.model == "rules" else next(iter(alternatives))
    name = view.versus if view.versus in alternatives else default_name
    alternative = alternatives[name].settings.replace(**view.versus_changes)

    def adjust_settings(**changes: Any) -> None:
        view.versus, view.versus_changes = name, view.versus_changes | changes

    def select_alternative(name: str) -> None:
        view.versus, view.versus_changes = name, {}

    with st.container(key="alternative-bar", horizontal=True, vertical_alignment="center"):
        st.markdown(tr("Compare your settings (A) with (B)"), width="content")
        titles = {key: entry.title for key, entry in alternatives.items()}
        binding = bind_widget("alternative", name, select_alternative)
        render_selectbox(tr("Compare with"), titles, label_visibility="collapsed", **binding)
        with (panel := st.popover(tr("Adjust B"), key="adjust", on_change="rerun")):
            if panel.open:
                with st.container(width=330):
                    render_settings_form(alternative, adjust_settings, "alternative")
    return alternative, alternatives[name].model_kind


def _compare_with_cart(
    data: Dataset, first: Settings, second: Settings, plan: EvaluationPlan, *arguments: Any, model_kind: str
) -> tuple[SettingsComparison, Evaluation]:
    validation, forced, progress = arguments
    comparison = compare_settings(data, first, second, plan, validation, forced, progress, model_kind)
    return comparison, evaluate_cart(data, plan, progress)


def render_comparison(session: Session, plan: EvaluationPlan) -> None:
    first, (second, model_kind) = session.view.settings, _render_alternative_selector(session)
    job = EvaluationJob(
        "compare", lazy("Comparing"), plan, _compare_with_cart, first, (second, plan), model_kind=model_kind
    )
    if (result := get_job_result(session, job)) is None:
        render_run_button(session, job)
        return
    comparison, cart = result
    render_markup("compare", screen.render_comparison_screen(comparison, (first, second), cart), fills_window=True)
    render_markup("cart-note", screen.render_cart_note(cart))
    if menu := get_page_sections():
        offer_comparison(session, menu, comparison, cart)

"""The choice between the tree and the rule set, which Predict and Evaluate share."""

import streamlit as st

from explorer.evaluate.models import AnyModel
from explorer.language import tr
from explorer.state.view import MODELS
from explorer.ui.common.widgets import bind_view_field
from explorer.ui.session import results
from explorer.ui.session.session import Session


def render_model_choice(session: Session) -> None:
    titles = {kind: str(title) for kind, title in MODELS.items()}
    binding = bind_view_field(session, "model")
    st.segmented_control(
        tr("Model"),
        list(titles),
        format_func=titles.__getitem__,
        required=True,
        label_visibility="collapsed",
        **binding,
    )


def get_chosen_model(session: Session) -> AnyModel:
    return results.get_rule_model(session) if session.view.model == "rules" else results.get_model(session)

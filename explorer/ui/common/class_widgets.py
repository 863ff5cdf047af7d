"""The widgets that list the table's classes: class weights, and the class of interest."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from explorer.engine.options import BALANCED, ClassWeight
from explorer.engine.settings import OPTIONS
from explorer.errors import InputError
from explorer.explain.class_rates import NO_CLASS_OF_INTEREST
from explorer.language import tr
from explorer.render.html.escape import escape_markdown
from explorer.render.html.text_width import shorten_text
from explorer.ui.common.components import render_caption
from explorer.ui.common.widgets import bind_widget, render_float_input, render_pagination, render_selectbox
from explorer.ui.session import results
from explorer.ui.session.context import get_session
from explorer.ui.session.jobs import JobCancelledError
from explorer.ui.session.session import Session

_CLASSES_PER_PAGE = 8


def _get_classes(session: Session) -> tuple[str, ...]:
    """Return no classes if the table cannot be prepared. The page displays that error."""
    try:
        return tuple(results.get_dataset(session).classes)
    except InputError, JobCancelledError:
        return ()


def render_class_of_interest(session: Session) -> None:
    view, classes = session.view, _get_classes(session)
    # The options are indices, since a class can have any name, and a selectbox treats None as no selection.
    names = [None, *([NO_CLASS_OF_INTEREST] if view.settings.class_weight else []), *classes]
    default_title = tr("The most heavily weighted") if view.settings.class_weight else tr("No class")
    titles = [default_title if name is None else name or tr("No class") for name in names]
    index = names.index(view.class_of_interest) if view.class_of_interest in names else 0
    key = f"view-class_of_interest-{len(names) - len(classes)}"
    binding = bind_widget(key, index, lambda index: setattr(view, "class_of_interest", names[index]))
    help_text = tr("Every node of the tree shows the share of its cases that have this class.")
    render_selectbox(tr("Class of interest"), dict(enumerate(titles)), help=help_text, **binding)


def render_class_weight(value: ClassWeight, on_change: Callable[..., object], key_prefix: str) -> None:
    """`on_change` gets a valid new value as the keyword `class_weight`."""
    option, classes = OPTIONS["class_weight"], _get_classes(get_session())
    factors = dict.fromkeys(classes, 1.0) | dict(value if isinstance(value, tuple) else ())
    values = {"none": None, BALANCED: BALANCED, "factors": tuple(factors.items())}
    titles = {"none": tr("Unweighted"), BALANCED: tr("Balanced"), "factors": tr("A factor for each class")}
    mode = "factors" if isinstance(value, tuple) else value or "none"
    binding = bind_widget(f"{key_prefix}-class_weight", mode, lambda mode: on_change(class_weight=values[mode]))
    render_selectbox(option.label, titles, help=str(option.help), **binding)
    if mode != "factors":
        return

    def set_factor(name: str, factor: float | None) -> None:
        if option.is_valid({name: factor}):
            on_change(class_weight=tuple((factors | {name: factor}).items()))
        elif factor is not None:  # a cleared number reverts without an error
            get_session().notices.add_error(option.create_error(str(option.label), factor))

    page = render_pagination(f"{key_prefix}-class-page", len(classes), _CLASSES_PER_PAGE)
    with st.container(horizontal=True, gap="xsmall"):
        for index, name in list(enumerate(classes))[page]:
            key, on_edit = f"{key_prefix}-class-factor-{index}", partial(set_factor, name)
            label = escape_markdown(shorten_text(name, 9))
            render_float_input(label, key, factors[name], on_edit, min_value=0.0, step=1.0, format="%g", width=140)
    render_caption(tr("Only their ratios matter: they are scaled to keep the total weight."))

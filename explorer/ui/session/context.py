"""Access to the Session from a Streamlit script run or callback."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from explorer.explain.formatting import use_digits
from explorer.language import use_language
from explorer.ui.session.session import Session


def get_session() -> Session:
    if "session" not in st.session_state:
        st.session_state["session"] = Session()
    session: Session = st.session_state["session"]
    return session


def with_session_language(callback: Callable[..., object]) -> Callable[..., None]:
    """Wrap a callback that produces text: Streamlit calls it before the script run sets language and digits."""

    def call_in_language(*arguments: Any) -> None:
        with use_language(get_session().language), use_digits(get_session().view.digits):
            callback(*arguments)

    return call_in_language

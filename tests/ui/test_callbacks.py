"""A rerun request neither discards nor aborts the widget callbacks of an earlier one."""

import tomllib

from streamlit.testing.v1 import AppTest

from explorer.paths import ROOT


def run_counter_app():
    import streamlit as st
    from streamlit.runtime.scriptrunner import RerunData, get_script_run_ctx

    import explorer.ui.main  # noqa: F401  (the import patches Streamlit)

    def count_click():
        get_script_run_ctx().script_requests.request_rerun(RerunData())
        st.session_state["click_count"] += 1

    st.session_state.setdefault("click_count", 0)
    st.button("Count", on_click=count_click)


def test_a_callback_completes_once_despite_a_newer_rerun_request():
    app = AppTest.from_function(run_counter_app, default_timeout=60).run()
    app.button[0].click().run()
    assert app.session_state["click_count"] == 1


def test_fast_reruns_are_disabled():
    """They lose a click only under load, so test_concurrent_input.py cannot detect them reliably."""
    config = tomllib.loads((ROOT / "explorer" / ".streamlit" / "config.toml").read_text("utf-8"))
    assert config["runner"]["fastReruns"] is False

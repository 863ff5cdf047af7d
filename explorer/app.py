"""App entry point. Streamlit imports it once to build the server, then runs it as a script on each rerun."""

import sys
from pathlib import Path

# `streamlit run explorer/app.py` in a clone puts only this directory on `sys.path`.
if (parent := str(Path(__file__).parents[1])) not in sys.path:
    sys.path.insert(0, parent)

import streamlit as st

from explorer.ui.main import run_app
from explorer.ui.server.asgi import build_app_arguments, get_base_path

if __name__ == "__main__":
    run_app()
else:
    app = st.App(Path(__file__).resolve(), **build_app_arguments(get_base_path()))

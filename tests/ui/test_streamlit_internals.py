"""Streamlit's private API is confined to one Python module and one script."""

import ast
import re

import pytest

from explorer.paths import ROOT

PUBLIC_MODULES = {"streamlit.components.v2", "streamlit.typing"}
PRIVATE_ATTRIBUTE = re.compile(r"\bst\.(_|(runtime|web|delta_generator|elements|proto|config)\b)|session_state\._")
PRIVATE_FRONTEND_API = re.compile(r"data-test|dataset\.test|data-baseweb|WebSocket\.|#portal|\.st[A-Z]|st-emotion")


def uses_private_api(source):
    for node in ast.walk(ast.parse(source)):
        match node:
            case ast.ImportFrom(module=str(module)) if module.split(".")[0] == "streamlit":
                if module not in PUBLIC_MODULES:
                    return True
            case ast.Import(names=aliases) if any(alias.name.startswith("streamlit.") for alias in aliases):
                return True
    return bool(PRIVATE_ATTRIBUTE.search(source))


def find_files(pattern, predicate):
    paths = [*(ROOT / "explorer").rglob(pattern), *(ROOT / "pages").rglob(pattern)]
    return sorted(path.name for path in paths if predicate(path.read_text("utf-8")))


@pytest.mark.parametrize(
    "source",
    ["from streamlit import runtime", "import streamlit.web", "from streamlit.web import cli", "st.runtime.exists()"],
)
def test_private_api_use_is_detected(source):
    assert uses_private_api(source)


def test_one_module_uses_the_private_python_api():
    assert find_files("*.py", lambda source: "streamlit" in source and uses_private_api(source)) == [
        "streamlit_internals.py"
    ]


@pytest.mark.parametrize(
    ("pattern", "expected"), [("*.js", ["streamlit_internals.js"]), ("*.css", []), ("*.html", []), ("*.py", [])]
)
def test_one_script_uses_the_private_frontend_api(pattern, expected):
    assert find_files(pattern, PRIVATE_FRONTEND_API.search) == expected

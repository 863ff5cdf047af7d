"""Command-line options for the server, passed in an environment variable because Streamlit imports the app."""

import json
import os
from dataclasses import asdict, dataclass, field
from typing import Any

_ENVIRONMENT_VARIABLE = "C45_EXPLORER_OPTIONS"
PUBLIC_URL_VARIABLE = "C45_PUBLIC_URL"


@dataclass(frozen=True)
class ServerOptions:
    link_parameters: dict[str, str] = field(default_factory=dict)  # the view for a URL without parameters
    file: str | None = None  # a table or saved work
    layout: dict[str, Any] = field(default_factory=dict)
    validation: str | None = None
    network_url: str | None = None  # the URL for other computers, if there is no public URL
    memory_mb: int | None = None  # the budget for tables; by default derived from the memory limit
    language: str | None = None  # overrides each browser's language
    has_explicit_table: bool = False

    def write_to_environment(self) -> None:
        os.environ[_ENVIRONMENT_VARIABLE] = json.dumps(asdict(self))


def read_server_options() -> ServerOptions:
    return ServerOptions(**json.loads(os.environ.get(_ENVIRONMENT_VARIABLE, "{}")))


def get_public_url() -> str:
    """Return the URL of the proxy in front of the app, or "". Streamlit copies its secrets to the environment."""
    return os.environ.get(PUBLIC_URL_VARIABLE, "").strip().rstrip("/")

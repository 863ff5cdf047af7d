"""The `app` command."""

import os
from argparse import Namespace
from dataclasses import replace

from explorer.cli.inputs import TrainingInputs, print_notes
from explorer.data.read import read_source_files
from explorer.engine.settings import get_default_method
from explorer.explain.class_rates import validate_class_of_interest
from explorer.explain.formatting import get_digits
from explorer.state import archive
from explorer.state.query_parameters import build_link_parameters
from explorer.state.view import DEFAULT_TABLE_KEY, View
from explorer.ui.server.launch import run_server
from explorer.ui.server_options import ServerOptions


def _is_session_archive(file: str | None) -> bool:
    files = read_source_files(file) if file and os.path.isfile(os.path.expanduser(file)) else {}
    if not archive.contains_saved_work(files):
        return False
    archive.read_archive(*files.values())  # raises for a damaged archive before the server starts
    return True


def run_app(options: Namespace) -> None:
    server = ServerOptions(memory_mb=options.memory, language=options.language, has_explicit_table=bool(options.file))
    if _is_session_archive(options.file):
        server = replace(server, file=options.file)
    else:
        inputs = TrainingInputs(options)
        validate_class_of_interest(inputs.data)
        table_key, file = (inputs.name, None) if inputs.is_bundled else (DEFAULT_TABLE_KEY, inputs.name)
        view = View(table_key, inputs.roles, inputs.preset, inputs.settings, method=get_default_method(inputs.preset))
        link = build_link_parameters(
            replace(view, digits=get_digits(), class_of_interest=options.class_of_interest), "grow"
        )
        server = replace(server, link_parameters=link, file=file, layout=inputs.layout, validation=options.validation)
        if inputs.validation is not None or options.file:
            print_notes(inputs.notes)
        del inputs  # the server reads its own copy
    run_server(options.host, options.port, not options.no_browser, options.public_url, server)

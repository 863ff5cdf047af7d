"""The `share` and `site` commands."""

from argparse import Namespace
from pathlib import Path

from explorer.cli.commands import learn_from_inputs, write_result
from explorer.cli.inputs import TrainingInputs, print_notes
from explorer.cli.progress_display import show_progress
from explorer.engine.settings import get_default_method
from explorer.errors import InputError
from explorer.export.static_page.document import has_generator_tag
from explorer.export.static_page.page import render_static_page
from explorer.export.static_page.redaction import REDACTION_NOTE
from explorer.export.static_page.site import INDEX_FILE_NAME, generate_site_files
from explorer.language import join_sentences, lazy, lazyn
from explorer.state.view import View


def run_share(options: Namespace) -> None:
    inputs = TrainingInputs(options)
    with_rows = options.with_rows or (inputs.is_bundled and not options.validation)
    view = View(inputs.table_key, method=get_default_method(inputs.preset))
    view.notation = options.notation
    with show_progress() as progress:
        page = render_static_page(learn_from_inputs(inputs), view, inputs.title, with_rows, progress)
    if not with_rows:
        inputs.notes.append(join_sentences(REDACTION_NOTE, lazy("--with-rows puts everything in.")))
    write_result(inputs, page)


def _check_overwritable(path: Path) -> None:
    if path.exists() and not (path.is_file() and has_generator_tag(path.read_bytes())):
        raise InputError(lazy("{path} is not one of our pages, and is left as it is. Name another folder.", path=path))


def run_site(options: Namespace) -> None:
    directory = Path(options.folder).expanduser()
    try:
        directory.mkdir(parents=True, exist_ok=True)
        _check_overwritable(directory / INDEX_FILE_NAME)
        with show_progress() as progress:
            files = dict(generate_site_files(progress))
        for name in files:
            _check_overwritable(directory / name)
        for name, content in files.items():
            (directory / name).write_bytes(content.encode())
    except OSError as error:
        raise InputError(lazy("{path} cannot be written ({cause}).", path=directory, cause=error.strerror)) from None
    print_notes(
        [
            lazyn(
                "Wrote {count} page. Open {index}.",
                "Wrote {count} pages. Open {index}.",
                len(files),
                index=directory / INDEX_FILE_NAME,
            )
        ]
    )

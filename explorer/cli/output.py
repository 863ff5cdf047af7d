"""The `--output` flag: the format that its suffix selects, and the files that it must not replace."""

import errno
import json
import mimetypes
import os
import sys
from argparse import Namespace
from codecs import BOM_UTF8
from contextlib import suppress
from pathlib import Path

from explorer.data.read import resolve_source_paths
from explorer.errors import InputError
from explorer.language import format_list, lazy

_INPUT_OPTIONS = ("file", "cases", "test", "validation", "tree")
_FIXED_FORMATS = {"predict": "csv", "mark": "csv", "share": "html"}  # commands without --format
_FORMAT_BY_SUFFIX = {"py": "python", "gv": "dot", "htm": "html"}
# Media types that the standard library's table lacks or, for .dot, assigns to Word.
_EXTRA_MEDIA_TYPES = {
    **dict.fromkeys(("arff", "data", "names", "dot", "gv", "typ"), "text/x-table-or-markup"),
    **dict.fromkeys(("c45", "ipynb", "joblib", "parquet", "pickle", "pkl", "xlsm"), "application/x-binary"),
}
_TEXT_MEDIA_TYPE_PARTS = ("text/", "/json", "/yaml", "/xml", "/x-tex", "/x-latex")


def _get_suffix(options: Namespace) -> str:
    return Path(options.output or "").suffix[1:].lower()


def _get_formats(options: Namespace) -> tuple[str, ...]:
    """The formats that the command writes, the default first."""
    return (_FIXED_FORMATS[options.command],) if options.command in _FIXED_FORMATS else options.formats


def select_format(options: Namespace) -> str:
    """`--format`, else the format that the suffix of `--output` names, else the command's default."""
    formats, suffix = _get_formats(options), _get_suffix(options)
    suffix_format = _FORMAT_BY_SUFFIX.get(suffix, suffix)
    return getattr(options, "format", None) or (suffix_format if suffix_format in formats else formats[0])


def _check_suffix(options: Namespace) -> None:
    formats, suffix = _get_formats(options), _get_suffix(options)
    if _FORMAT_BY_SUFFIX.get(suffix, suffix) in formats:
        return
    # A new MimeTypes ignores the system's tables, so the result is the same on every computer.
    media_type, compression = mimetypes.MimeTypes().guess_file_type(f"output.{suffix}")
    media_type = _EXTRA_MEDIA_TYPES.get(suffix) or media_type or compression
    if media_type in (None, "text/plain"):
        return
    if getattr(options, "format", None) and any(part in media_type for part in _TEXT_MEDIA_TYPE_PARTS):
        return  # such as --format rules --output rules.md
    message = lazy("{command} does not write .{suffix} files. Give --output a suffix for {formats}.")
    format_names = format_list(formats, 10, use_or=True)
    raise InputError(message.fill(command=options.command, suffix=suffix, formats=format_names))


def _check_not_an_input(options: Namespace) -> None:
    for source in filter(None, (getattr(options, name, None) for name in _INPUT_OPTIONS)):
        input_paths = []
        with suppress(InputError):  # the command reports it when it opens the source
            input_paths = resolve_source_paths(source, with_validation=True)
        if any(os.path.samefile(path, options.output) for path in input_paths):
            raise InputError(lazy("{path} is one of the inputs. Choose another --output.", path=options.output))


def check_output(options: Namespace) -> None:
    """Expand `~` in `options.output`, and reject a bad path before any work starts."""
    options.output = os.path.expanduser(options.output)
    if os.path.isfile(options.output):
        _check_not_an_input(options)
    _check_suffix(options)


def format_json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, indent=1) + "\n"


def _write_standard_output(content: bytes) -> None:
    try:
        sys.stdout.buffer.write(content)
        sys.stdout.buffer.flush()
    except OSError as error:
        if error.errno == errno.EINVAL:  # how Windows reports a closed pipe
            raise BrokenPipeError from error
        raise


def write_output(output_path: str | None, content: bytes) -> None:
    """Write `content` to `output_path`, or to standard output if that is None."""
    if not output_path:
        _write_standard_output(content.removeprefix(BOM_UTF8))  # only a spreadsheet needs the byte order mark
        return
    try:
        Path(output_path).write_bytes(content)
    except OSError as error:
        message = lazy("{path} cannot be written ({cause}). Choose another --output.")
        raise InputError(message.fill(path=output_path, cause=error.strerror)) from None

"""The `c45-explorer` command."""

import atexit
import gc
import os
import sys
from argparse import Namespace
from collections.abc import Sequence
from importlib import import_module

from explorer.cli.arguments import PROGRAM, parse_arguments, parse_language_flag
from explorer.cli.streams import configure_stream_encodings
from explorer.errors import InputError
from explorer.language import ENGLISH, use_language

# Imported on demand, since each module is slow to import and --help needs none. A handler may return an exit status.
_HANDLERS = {
    "app": "explorer.cli.app_command:run_app",
    "tree": "explorer.cli.tree_command:run_tree",
    "rules": "explorer.cli.rules_command:run_rules",
    "steps": "explorer.cli.steps_command:run_steps",
    "predict": "explorer.cli.predict_command:run_predict",
    "evaluate": "explorer.cli.evaluate_command:run_evaluate",
    "check": "explorer.cli.check_command:run_check",
    "share": "explorer.cli.static_page_commands:run_share",
    "site": "explorer.cli.static_page_commands:run_site",
    "test": "explorer.cli.program_test_command:run_test",
    "homework": "explorer.cli.homework_commands:run_homework",
    "mark": "explorer.cli.homework_commands:run_mark",
}


def _run_command(options: Namespace) -> int:
    from explorer.explain.class_rates import use_class_of_interest  # imported lazily, to keep --help fast
    from explorer.explain.formatting import DEFAULT_DIGITS, use_digits

    module_name, function_name = _HANDLERS[options.command].split(":")
    with use_digits(options.digits or DEFAULT_DIGITS), use_class_of_interest(options.class_of_interest):
        return getattr(import_module(module_name), function_name)(options) or 0


def main(arguments: Sequence[str] | None = None) -> int:
    configure_stream_encodings()
    atexit.register(gc.freeze)  # skips the final garbage collection, which takes a tenth of a short command
    language = None
    try:
        language, remaining_arguments = parse_language_flag(sys.argv[1:] if arguments is None else arguments)
        with use_language(language or ENGLISH):
            options = parse_arguments(remaining_arguments)
            options.language = language and language.code
            if getattr(options, "output", None):
                from explorer.cli.output import check_output

                check_output(options)
            return _run_command(options)
    except InputError as error:
        with use_language(language or ENGLISH):
            print(f"{PROGRAM}: {' '.join(str(error).splitlines())}", file=sys.stderr)
        return 2
    except BrokenPipeError:  # the reader, such as `head`, closed the pipe
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except KeyboardInterrupt:
        return 130

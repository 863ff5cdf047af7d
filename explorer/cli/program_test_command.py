"""The `test` command."""

import sys
from argparse import Namespace
from itertools import count
from pathlib import Path

from explorer.check.parse.assumptions import parse_rename
from explorer.check.program import findings
from explorer.check.program.observation import Observation
from explorer.check.program.output import ProgramOutput
from explorer.check.program.prediction_tester import PredictionTester
from explorer.check.program.suite import LEVELS
from explorer.check.program.tester import ProgramOutcome
from explorer.check.program.tree_tester import TreeTester
from explorer.check.shell_quoting import quote_argument
from explorer.cli.arguments import PROGRAM
from explorer.cli.inputs import get_setting_overrides
from explorer.cli.output import format_json, write_output
from explorer.cli.program_runner import CASES_PLACEHOLDER, TABLE_PLACEHOLDERS, CommandRunner
from explorer.cli.progress_display import show_progress
from explorer.engine.settings import PRESETS
from explorer.errors import InputError
from explorer.language import lazy
from explorer.state import archive
from explorer.state.failing_table import build_failure_snapshot, build_table_snapshot


def _save_failing_table(outcome: ProgramOutcome, preset: str, requested_path: str | None) -> Path | None:
    """Save the failing table as a session archive and return its path. Only `requested_path` may be overwritten."""
    if not isinstance(outcome.result, Observation) or not outcome.has_verdict:
        return None
    if isinstance(outcome.result, ProgramOutput):
        snapshot = build_failure_snapshot(outcome.result, outcome.diagnosis, len(outcome.observations), preset)
    else:
        snapshot = build_table_snapshot(outcome.result, outcome.diagnosis, preset)
    content = archive.write_archive(snapshot)
    default_paths = (Path(f"failing-table{f'-{n}' * (n > 1)}{archive.SUFFIX}") for n in count(1))
    try:
        free_paths = (path for path in default_paths if not path.exists() or path.read_bytes() == content)
        path = Path(requested_path or next(free_paths))
        path.write_bytes(content)
    except OSError as error:
        note = lazy("Note: the table could not be saved ({cause}). Choose another path with --work.")
        print(note.fill(cause=error.strerror), file=sys.stderr)
        return None
    return path


def _has_placeholder(command: list[str], *placeholders: str) -> bool:
    return any(placeholder in argument for argument in command for placeholder in placeholders)


def _complete_command(command: list[str]) -> list[str]:
    """Return `command` with a table placeholder, which is appended if `command` has no placeholder at all."""
    if _has_placeholder(command, *TABLE_PLACEHOLDERS):
        return command
    # PowerShell passes unquoted braces as -encodedCommand and a script block.
    if _has_placeholder(command, CASES_PLACEHOLDER) or "-encodedCommand" in command:
        message = lazy("Put {table}, with the quotes, in the command where the table's path belongs, as in: {example}")
        raise InputError(message.fill(table='"{table}"', example=f'{PROGRAM} test -- python my_id3.py "{{table}}"'))
    return [*command, TABLE_PLACEHOLDERS[0]]


def _check_options(options: Namespace) -> None:
    if not 0 < options.seconds < 1e6:
        raise InputError(lazy("--seconds must be above 0 and below 1000000, not {value}.", value=str(options.seconds)))
    if options.work and not options.work.endswith(archive.SUFFIX):
        raise InputError(lazy("--work must name a file that ends in {suffix}.", suffix=archive.SUFFIX))


def _test_program(options: Namespace) -> ProgramOutcome:
    settings = PRESETS[options.preset].replace(**get_setting_overrides(options))
    renames = [parse_rename(argument) for argument in options.rename]
    tester_type = PredictionTester if _has_placeholder(options.program, CASES_PLACEHOLDER) else TreeTester
    runner = CommandRunner(_complete_command(options.program), options.seconds)
    levels = [options.only] if options.only else list(LEVELS)[: list(LEVELS).index(options.up_to or "gaps") + 1]
    is_numeric_optional = options.preset == "id3" and not options.up_to and not options.only
    with show_progress() as progress:
        tester = tester_type(runner.run, settings, progress, renames, is_numeric_only=options.only == "numeric")
        return tester.run_levels(levels, is_numeric_optional)


def run_test(options: Namespace) -> int:
    _check_options(options)
    outcome = _test_program(options)
    saved_path = _save_failing_table(outcome, options.preset, options.work)

    if options.format == "json":
        text = format_json(findings.serialize_outcome(outcome) | {"work": saved_path and str(saved_path)})
    else:
        text = findings.format_outcome(outcome)
        if saved_path:
            message = lazy("To see that node in Check: {command}")
            if outcome.uses_predictions:
                message = lazy("To see the right tree grow: {command}")
            text += f"\n{message.fill(command=f'{PROGRAM} app {quote_argument(str(saved_path))}')}\n"
    write_output(None, text.encode())
    if not outcome.has_verdict:
        return 2
    return 0 if outcome.table is None else 1

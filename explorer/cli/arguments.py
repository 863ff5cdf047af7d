"""The argparse definitions of all commands and flags."""

import argparse
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, NoReturn

from explorer import __version__
from explorer.engine.options import BALANCED
from explorer.engine.settings import OPTIONS, PRESETS, get_setting_key
from explorer.errors import InputError
from explorer.explain.notation import NOTATIONS
from explorer.language import LANGUAGES, Language, get_language, lazy, tr

PROGRAM = "c45-explorer"
TREE_FORMATS = ("text", "rules", "dict", "json", "python", "dot", "svg", "png", "pdf")
COLUMN_FLAGS = {
    "ignore": lazy("ignore a column"),
    "keep": lazy("use a column that looks like a row number, a name or a date"),
    "nominal": lazy("read a column as categories"),
    "numeric": lazy("read a column as numbers"),
    "exact": lazy("keep spellings such as Yes and yes apart in a column"),
    "order": lazy("put a column first, since earlier columns win ties"),
    "date_parts": lazy("replace a column of dates by its year, month, weekday and hour"),
    "day_first": lazy("read 01/02/2024 in a column as 1 February"),
    "month_first": lazy("read 01/02/2024 in a column as January 2"),
}
LAYOUT_FLAGS = ("header", "header_row", "last_row", "sheet", "encoding")
_FILE_HELP = {
    "app": lazy("a table, saved work, or a bundled table's name"),
    "tree": lazy("a table, a bundled table's name, or a tree saved as JSON"),
    "rules": lazy("a table, a bundled table's name, or a rule set saved as JSON"),
    "predict": lazy("a table, a bundled table's name, or a tree or rule set saved as JSON"),
}
_EXAMPLES = (
    ("", lazy("open the app")),
    ("app my.csv --target species", lazy("open it on your own file")),
    ("tree weather", lazy("print a bundled table's tree")),
    ("tree my.csv --output tree.png", lazy("draw a tree")),
    ("rules golf", lazy("print C4.5's rule set")),
    ("steps weather --format html --output handout.html", ""),
    ("predict my.csv --cases new.csv", ""),
    ("predict tree.json --cases new.csv", lazy("use a saved tree")),
    ("share weather --output page.html", lazy("make a page that needs no server")),
    ('test --preset id3 -- python id3.py "{table}"', lazy("find your program's bug")),
    ("evaluate diabetes --no-mdl", ""),
    ("evaluate diabetes --sweep max-depth=0..4", lazy("compare training and test error")),
    ("check weather --tree mine.txt", ""),
    ("homework week3 --students names.txt", ""),
    ("mark handed-in --homework week3", ""),
)


# argparse's built-in messages, listed so that they are extracted into the translation catalogues.
_ARGPARSE_MESSAGES = (
    lazy("usage: "),
    lazy("positional arguments"),
    lazy("options"),
    lazy("%(heading)s:"),
    lazy("show this help message and exit"),
    lazy("the following arguments are required: %s"),
    lazy("unrecognized arguments: %s"),
    lazy("argument %(argument_name)s: %(message)s"),
    lazy("expected one argument"),
    lazy("ignored explicit argument %r"),
    lazy("invalid choice: %(value)r (choose from %(choices)s)"),
    lazy("invalid %(type)s value: %(value)r"),
    lazy("not allowed with argument %s"),
)


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(lazy("{problem} (see {command} --help)", problem=message, command=self.prog))


def _build_epilog() -> str:
    examples = (f"  {PROGRAM} {arguments:<45} {purpose}".rstrip() for arguments, purpose in _EXAMPLES)
    footer = tr("`{program} COMMAND --help` lists a command's options.", program=PROGRAM)
    return "\n".join([tr("examples:"), *examples, "", footer])


def _add_data_flags(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group(tr("data (the COLUMN flags can be repeated)"))
    group.add_argument("--target", metavar="COLUMN", help=tr("the class (default: the last column)"))
    group.add_argument("--weight", metavar="COLUMN", help=tr("counts: how many cases each row stands for"))
    for name, help_text in COLUMN_FLAGS.items():
        flag = f"--{name.replace('_', '-')}"
        group.add_argument(flag, metavar="COLUMN", action="append", default=[], help=str(help_text))
    help_text = lazy(
        "cut an attribute or the class into bins: age=18,65 or age=width:3 or age=frequency:3; "
        "to name them, age=18,65:child,adult,senior"
    )
    group.add_argument("--bins", metavar="COLUMN=EDGES", action="append", default=[], help=str(help_text))
    help_text = lazy("read every column as categories, except those given with --numeric")
    group.add_argument("--all-nominal", action="store_true", default=None, help=str(help_text))
    group.add_argument(
        "--missing",
        metavar="TEXT",
        action="append",
        help=tr("a marker of a missing value, in place of the default ones"),
    )
    group.add_argument("--decimal", choices=[".", ","], metavar="MARK", help=tr("the decimal mark, . or ,"))
    group.add_argument(
        "--header", action=argparse.BooleanOptionalAction, help=tr("whether the first row names the columns")
    )
    group.add_argument(
        "--header-row", type=_parse_row_number, metavar="N", help=tr("the row of names, as a spreadsheet counts")
    )
    group.add_argument("--last-row", type=_parse_row_number, metavar="N", help=tr("the table's last row, likewise"))
    group.add_argument("--sheet", metavar="NAME", help=tr("the sheet of a workbook"))
    group.add_argument("--encoding", metavar="NAME", help=tr("of a text file, such as gbk or windows-1252"))


class _ClassWeightAction(argparse.Action):
    """Stores `balanced`, or collects each CLASS=WEIGHT as a pair."""

    def __call__(self, parser: object, namespace: argparse.Namespace, text: Any, flag: str | None = None) -> None:
        previous = getattr(namespace, self.dest)
        if previous and (previous == BALANCED) != (text == BALANCED):
            raise argparse.ArgumentError(self, tr("balanced cannot be combined with CLASS=WEIGHT"))
        setattr(namespace, self.dest, text if text == BALANCED else (*(previous or ()), self._parse_pair(text)))

    def _parse_pair(self, text: str) -> tuple[str, float]:
        name, _, weight = text.rpartition("=")  # a class may contain "=", as in "<= 60"
        with suppress(ValueError):
            if name and OPTIONS[self.dest].is_valid([pair := (name, float(weight))]):
                return pair
        message = tr("expected balanced, or CLASS=WEIGHT with a positive, finite weight, not {value}", value=repr(text))
        raise argparse.ArgumentError(self, message)


def _add_setting_flags(parser: argparse.ArgumentParser, default_preset: str | None = None) -> None:
    """Add a flag for each setting. A command with a `default_preset` generates its tables and has no --validation."""
    group = parser.add_argument_group(tr("settings"))
    help_text = tr("default: a bundled table's own, else c45")
    if default_preset:
        help_text = tr("default: {preset}", preset=default_preset)
    group.add_argument("--preset", choices=PRESETS, default=default_preset, help=help_text)
    for name, option in OPTIONS.items():
        keywords: dict[str, Any] = {"type": option.value_type, "metavar": "N" if option.value_type is int else "F"}
        if option.choices:
            keywords = {"choices": option.choices}
        elif option.value_type is bool:
            keywords = {"action": argparse.BooleanOptionalAction}
        elif name == "class_weight":
            keywords = {"action": _ClassWeightAction, "metavar": f"{BALANCED}|CLASS=WEIGHT"}
        group.add_argument(f"--{get_setting_key(name)}", help=str(option.help), **keywords)
    if not default_preset:
        group.add_argument("--validation", metavar="FILE", help=tr("validation cases, in place of held-out rows"))


def _add_evaluation_flags(parser: argparse.ArgumentParser) -> None:
    methods = parser.add_mutually_exclusive_group()
    methods.add_argument("--folds", type=int, default=10, metavar="N", help=tr("of cross-validation (default: 10)"))
    methods.add_argument("--test", metavar="FILE", help=tr("test on this file"))
    help_text = tr("hold out this share of the rows as the test set")
    methods.add_argument("--test-share", type=float, metavar="F", help=help_text)
    help_text = tr("Weka's percentage split: train on this percentage of the rows, and test on the rest")
    methods.add_argument("--train-percent", type=float, metavar="P", help=help_text)
    group = parser.add_argument_group(tr("experiments"))
    group.add_argument("--repeats", type=int, metavar="N", help=tr("repeat with N seeds, from --seed upward"))
    kinds = group.add_mutually_exclusive_group()
    help_text = tr("vary a numeric setting, as in max-depth=0..4 or confidence=0.1,0.25; the values are optional")
    kinds.add_argument("--sweep", metavar="SETTING=V1,V2", action="append", help=help_text)
    kinds.add_argument("--learning-curve", action="store_true", help=tr("train on more and more of the training cases"))
    help_text = tr("with --learning-curve: the percentages to train on (default: 5,10,20,50,100)")
    group.add_argument("--percents", metavar="P1,P2", help=help_text)


def _parse_row_number(text: str) -> int:
    if not text.isdecimal() or not 0 < int(text) < 2**31:
        raise argparse.ArgumentTypeError(tr("must be a row's number, from 1"))
    return int(text)


def _parse_port(text: str) -> int:
    if not text.isdecimal() or not 0 < int(text) < 2**16:
        raise argparse.ArgumentTypeError(tr("must be from 1 to 65535"))
    return int(text)


def _parse_megabytes(text: str) -> int:
    if not text.isdecimal() or not int(text):
        raise argparse.ArgumentTypeError(tr("must be a number of megabytes"))
    return int(text)


def _parse_digits(text: str) -> int:
    from explorer.explain.formatting import MAX_DIGITS  # imported lazily, to keep --help fast

    if not text.isdecimal() or not 1 <= int(text) <= MAX_DIGITS:
        raise argparse.ArgumentTypeError(tr("must be from 1 to {maximum}", maximum=MAX_DIGITS))
    return int(text)


def _build_parser() -> argparse.ArgumentParser:
    parser = _Parser(
        PROGRAM,
        description=tr("Step through C4.5 one node at a time."),
        epilog=_build_epilog(),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    version_help = tr("show program's version number and exit")
    parser.add_argument("--version", action="version", version=f"{PROGRAM} {__version__}", help=version_help)
    commands = parser.add_subparsers(dest="command", metavar="COMMAND")

    def add_command(name: str, help: str, formats: Sequence[str] = ()) -> argparse.ArgumentParser:
        usage = tr("{command} FILE [options]", command="%(prog)s")
        command = commands.add_parser(name, help=help, description=help, usage=usage, allow_abbrev=False)
        file_help = str(_FILE_HELP.get(name) or tr("a table, or a bundled table's name"))
        command.add_argument("file", metavar="FILE", nargs="?" if name == "app" else None, help=file_help)
        if formats:
            command.add_argument("--format", choices=formats, help=tr("default: as --output's suffix says, else text"))
            command.set_defaults(formats=formats)
        if name != "app":
            command.add_argument("--output", metavar="PATH", help=tr("write here, not to standard output"))
        _add_data_flags(command)
        _add_setting_flags(command)
        return command

    app = add_command("app", tr("open the app in a browser (the default)"))
    app.add_argument("--port", type=_parse_port, metavar="N", help=tr("default: the first free one from 8501"))
    app.add_argument("--host", default="127.0.0.1", metavar="ADDRESS", help=tr("default: this computer only"))
    app.add_argument("--public-url", metavar="URL", help=tr("the address that users open, behind a proxy"))
    app.add_argument(
        "--memory",
        type=_parse_megabytes,
        metavar="MB",
        help=tr("for all users' tables (default: by the memory limit)"),
    )
    app.add_argument("--no-browser", action="store_true", help=tr("only print the address"))
    add_command("tree", tr("print or draw the tree"), TREE_FORMATS)
    add_command("rules", tr("print C4.5's rule set"), ("text", "json")).set_defaults(model="rules")
    steps = add_command(
        "steps", tr("print every node's calculation, or make a handout"), ("text", "json", "csv", "html", "xlsx")
    )
    steps.add_argument("--blank", action="store_true", help=tr("with html: the worksheet, not its solution"))
    predict = add_command("predict", tr("classify a file of cases"))
    predict.add_argument("--cases", metavar="FILE", required=True, help=tr("columns are matched by name"))
    predict.add_argument("--with-cases", action="store_true", help=tr("add the cases' own columns to the output"))
    evaluate = add_command("evaluate", tr("test the tree on cases that it has not seen"), ("text", "json", "csv"))
    _add_evaluation_flags(evaluate)
    for command in (predict, evaluate):
        command.add_argument("--model", choices=("tree", "rules"), help=tr("the tree (the default), or its rule set"))
    check = add_command(
        "check", tr("say why your own tree differs (status 1 if it does, 3 if unconfirmed)"), ("text", "json")
    )
    check.add_argument(
        "--tree",
        metavar="FILE",
        required=True,
        help=tr("your printed tree: a nested dict, indented text, rules, DOT or our JSON"),
    )
    share = add_command("share", tr("make one interactive page that needs no server"))
    share.add_argument("--with-rows", action="store_true", help=tr("put your table's rows and all its cuts in it"))
    help_text = tr("write the lessons and the bundled tables as a static site")
    site = commands.add_parser("site", help=help_text, description=help_text, allow_abbrev=False)
    site.add_argument("directory", metavar="DIR", help=tr("a new or empty directory, or an earlier site"))
    _add_test_command(commands)
    _add_homework_command(commands)
    _add_mark_command(commands)
    for name in ("check", "mark", "test"):
        help_text = tr("confirm what a word in the tree means; may be repeated")
        command = commands.choices[name]
        command.add_argument("--rename", metavar="THEIRS=OURS", action="append", default=[], help=help_text)
    for name in ("steps", "share", "homework"):
        help_text = tr("the symbols in an HTML page's formulas (default: those of the table's book)")
        commands.choices[name].add_argument("--notation", choices=NOTATIONS, help=help_text)
    for name in ("app", "steps", "evaluate", "check", "share", "site", "test", "homework", "mark"):
        help_text = tr("the decimals of scores, from 1 to 9 (default: 3); JSON and CSV do not change")
        commands.choices[name].add_argument("--digits", type=_parse_digits, metavar="N", help=help_text)
    for name in ("app", "tree", "steps", "share"):
        help_text = tr("show this class's rate in every drawn node (default: the most heavily weighted class, if any)")
        commands.choices[name].add_argument("--class-of-interest", metavar="CLASS", help=help_text)
    parser.set_defaults(model=None, digits=None, class_of_interest=None)
    help_text = tr("default: English, and in the app each browser's")
    for command in (parser, *commands.choices.values()):
        command.add_argument("--language", choices=LANGUAGES, help=help_text)
    return parser


def _add_homework_command(commands: argparse._SubParsersAction[Any]) -> None:
    help = tr("make a different sheet for each student, with solutions and a key")
    usage = tr("{command} DIR --students FILE|N [options]", command="%(prog)s")
    homework = commands.add_parser("homework", help=help, description=help, usage=usage, allow_abbrev=False)
    homework.add_argument("directory", metavar="DIR", help=tr("a new or empty directory"))
    help_text = tr("names, one a line or in a CSV or Excel roster, or a number of students")
    homework.add_argument("--students", metavar="FILE|N", required=True, help=help_text)
    help_text = tr("the same secret gives the same tables (default: a random one, kept with the key)")
    homework.add_argument("--secret", metavar="TEXT", help=help_text)
    homework.add_argument("--numeric", action="store_true", help=tr("give the tables a numeric attribute"))
    homework.add_argument("--gaps", dest="has_missing", action="store_true", help=tr("give the tables missing values"))
    _add_setting_flags(homework, "textbook")


def _add_mark_command(commands: argparse._SubParsersAction[Any]) -> None:
    help = tr("mark the trees that students handed in, as CSV")
    usage = tr("{command} SUBMISSIONS --homework DIR [options]", command="%(prog)s")
    mark = commands.add_parser("mark", help=help, description=help, usage=usage, allow_abbrev=False)
    mark.add_argument("submissions", metavar="SUBMISSIONS", help=tr("a directory or ZIP file of trees"))
    help_text = tr("the directory that the homework command made, or the app's ZIP file of solutions")
    mark.add_argument("--homework", metavar="DIR", required=True, help=help_text)
    mark.add_argument("--output", metavar="PATH", help=tr("write here, not to standard output"))


def _add_test_command(commands: argparse._SubParsersAction[Any]) -> None:
    help = tr("run your own program on small tables, and find its bug (status 1 if it has one, 2 if no verdict)")
    usage = tr("{command} [options] -- PROGRAM ... {table} ...", command="%(prog)s", table='["{table}" ["{cases}"]]')
    test = commands.add_parser("test", help=help, description=help, usage=usage, allow_abbrev=False)
    help_text = tr(
        "a command that prints a tree. {table} becomes the path of a CSV file, with the class last; without it, "
        "the path is appended. With {cases}, the path of a second file, it prints a class for each row of that instead",
        table='"{table}"',
        cases='"{cases}"',
    )
    test.add_argument("program", metavar="PROGRAM", nargs="+", help=help_text)
    levels, selection = ("nominal", "numeric", "gaps"), test.add_mutually_exclusive_group()
    selection.add_argument("--up-to", choices=levels, help=tr("the hardest tables that it should handle"))
    help_text = tr("try only these tables; with numeric, every cell is a number, and the classes are 0, 1 and 2")
    selection.add_argument("--only", choices=levels, help=help_text)
    test.add_argument("--format", choices=("text", "json"), default="text", help=tr("default: text"))
    test.add_argument(
        "--work", metavar="PATH", help=tr("save a failing table here (default: a new file in this directory)")
    )
    test.add_argument("--seconds", type=float, default=10, metavar="F", help=tr("allowed for one run (default: 10)"))
    _add_setting_flags(test, "textbook")


def parse_language_flag(arguments: Sequence[str]) -> tuple[Language | None, list[str]]:
    """Return the --language choice and the other arguments. It is parsed first, since help and errors use it."""
    end = arguments.index("--") if "--" in arguments else len(arguments)
    parser = _Parser(PROGRAM, add_help=False, allow_abbrev=False)
    parser.add_argument("--language", choices=LANGUAGES)
    options, remaining_arguments = parser.parse_known_args(arguments[:end])
    return LANGUAGES.get(options.language), [*remaining_arguments, *arguments[end:]]


def parse_arguments(arguments: Sequence[str]) -> argparse.Namespace:
    # argparse has no API for setting a translation catalogue.
    vars(argparse)["_"] = lambda message: message and get_language().translations.gettext(message)
    if not arguments or (arguments[0].startswith("-") and arguments[0] not in ("-h", "--help", "--version")):
        arguments = ["app", *arguments]
    return _build_parser().parse_args(arguments)

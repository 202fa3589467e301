"""The commands and their flags."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from contextlib import suppress
from datetime import timedelta
from importlib.metadata import version

from ds_widget._aggregate.aggregate import METHODS
from ds_widget._base.errors import InputError
from ds_widget._base.ids import Id
from ds_widget._cli.declaring import add_declaring
from ds_widget._io.formats import FORMATS
from ds_widget._io.options import LabelColumns, ReadOptions
from ds_widget._io.writers import WRITERS
from ds_widget._work.labelling.inviting import DEFAULT_URL, HOST, LONGEST, PORT
from ds_widget._work.results.exporting import KINDS_TABLES, TABLES

_PROJECT = "the project's file, or its PostgreSQL URL"
_FILE = "a table or a labelling tool's export; - is standard input"


def build_parser() -> ArgumentParser:
    """Return the parser of the whole command line."""
    parser = ArgumentParser(
        prog="ds-widget", description="Label items with a live Dawid-Skene model."
    )
    parser.add_argument("--version", action="version", version=version("ds-widget"))
    commands = parser.add_subparsers(dest="command", required=True)

    def command(name: str, purpose: str) -> ArgumentParser:
        return commands.add_parser(name, help=purpose, description=purpose, allow_abbrev=False)

    demo = command("demo", "open the quick start in JupyterLab, which gets all other arguments")
    demo.add_argument("folder", nargs="?", help="where the notebook goes (default: ds-widget-demo)")

    aggregate = command("aggregate", "print the consensus of a file's annotations as CSV")
    aggregate.add_argument("file", help=_FILE)
    aggregate.add_argument("-o", "--output", metavar="PATH", help="write to this file instead")
    how = aggregate.add_mutually_exclusive_group()
    how.add_argument("--method", choices=["auto", *METHODS], help="the estimator (default: auto)")
    how.add_argument(
        "--stream",
        action="store_true",
        help="run the online scheme over a long table that is grouped by item, in little memory",
    )
    aggregate.add_argument("--gold", action="store_true", help="use the file's gold answers too")
    add_declaring(aggregate, "the file")
    _add_reading(aggregate)

    load = command("import", "bring a file into a project, which is made if it does not exist")
    load.add_argument("project", help=_PROJECT)
    load.add_argument("file", help=_FILE)
    load.add_argument("--dry-run", action="store_true", help="show the report, and save nothing")
    load.add_argument(
        "--add-classes", action="store_true", help="add classes that the project lacks"
    )
    load.add_argument(
        "--replace", action="store_true", help="let the file's answers replace people's own"
    )
    add_declaring(load, "a new project")
    _add_reading(load)

    export = command("export", "write one of a project's tables, or its HTML report")
    export.add_argument("project", help=_PROJECT)
    export.add_argument("path", nargs="?", help="the file to write (default: standard output)")
    export.add_argument("-o", "--output", metavar="PATH", help="the same, as a flag")
    export.add_argument(
        "--table", choices=[*TABLES, *KINDS_TABLES], default="consensus", help="default: consensus"
    )
    export.add_argument(
        "--format", choices=[*WRITERS, "html"], help="default: by the path's ending, or csv"
    )

    status = command("status", "print a project's progress and its workers")
    status.add_argument("project", help=_PROJECT)
    status.add_argument("--json", action="store_true", help="print one JSON object")
    for each in (export, status):
        each.add_argument("--question", metavar="NAME", help="one question (default: all)")

    columns = command("columns", "list or choose the columns that labellers and models see")
    columns.add_argument("project", help=_PROJECT)
    for flag in ("show", "hide"):
        columns.add_argument(
            f"--{flag}",
            metavar="COLUMN",
            action="append",
            default=[],
            help=f"{flag} this column; may be repeated",
        )

    serve = command("serve", "serve the page on which invited colleagues label, until Ctrl+C")
    serve.add_argument("project", help=_PROJECT)
    serve.add_argument("--host", default=HOST, help=f"the address to listen on (default: {HOST})")
    serve.add_argument(
        "--port", type=_port, default=PORT, metavar="N", help=f"0 is any free one (default: {PORT})"
    )
    serve.add_argument(
        "--media",
        metavar="FOLDER",
        action="append",
        default=[],
        help="a folder, besides the project's own, that holds items' files; may be repeated",
    )

    invite = command("invite", "print a colleague's new link; with no worker, list who has one")
    invite.add_argument("project", help=_PROJECT)
    invite.add_argument("worker", nargs="?", help="whose answers the link saves")
    what = invite.add_mutually_exclusive_group()
    what.add_argument(
        "--url", metavar="BASE", help=f"where colleagues reach the server (default: {DEFAULT_URL})"
    )
    what.add_argument("--revoke", action="store_true", help="end every link of the worker")
    invite.add_argument(
        "--expires", type=_days, metavar="DAYS", help="end the new link after so many days"
    )

    restore = command("restore", "put a backup in a project's place, and keep what was there")
    restore.add_argument("backup", help="the backup's file, or its PostgreSQL URL")
    restore.add_argument("project", help=_PROJECT)
    return parser


def options_from(arguments: Namespace) -> ReadOptions:
    """Return what the flags say of how to read the file."""
    workers = arguments.worker or [None]
    return ReadOptions(
        item=arguments.item,
        worker=workers[0] if len(workers) == 1 and arguments.format != "wide" else arguments.worker,
        label=_labels(arguments.label),
        format=arguments.format,
        sheet=arguments.sheet,
        encoding=arguments.encoding,
        classes=dict(arguments.map_class),
        workers=dict(arguments.map_worker),
    )


def _add_reading(parser: ArgumentParser) -> None:
    add = parser.add_argument_group(
        "reading", "A COLUMN is a name, or a position from 0."
    ).add_argument
    add("--item", type=_column, metavar="COLUMN", help="the items' ids")
    add(
        "--worker",
        type=_column,
        metavar="COLUMN",
        action="append",
        help="the workers; in a wide table, give it once for each",
    )
    add(
        "--label",
        metavar="COLUMN",
        action="append",
        help="the labels, or an export's question; repeat it for several questions or tags, and "
        "write QUESTION=COLUMN where the names differ",
    )
    add("--format", metavar="SOURCE", help=f"one of {', '.join(FORMATS)} (default: by content)")
    add("--sheet", metavar="NAME", help="the sheet of a workbook, or the file in a zip")
    add("--encoding", metavar="NAME", help="the text's encoding (default: by content)")
    for what in ("class", "worker"):
        add(
            f"--map-{what}",
            type=_pair,
            metavar="OLD=NEW",
            action="append",
            default=[],
            help=f"rename a {what}, or with an empty NEW leave its answers out; may be repeated",
        )
    for kind, which in (("model", "such as an LLM"), ("person", "though named like a model")):
        add(
            f"--{kind}",
            metavar="WORKER",
            action="append",
            default=[],
            help=f"this worker is a {kind}, {which}; may be repeated",
        )


def models_from(arguments: Namespace) -> dict[Id, bool]:
    """Return whether each worker whom the flags name is a model."""
    if both := [name for name in arguments.model if name in arguments.person]:
        raise InputError(f"{both[0]!r} is under both --model and --person. Choose one.")
    return dict.fromkeys(arguments.model, True) | dict.fromkeys(arguments.person, False)


def _labels(texts: list[str] | None) -> LabelColumns | None:
    if not texts:
        return None
    if all("=" in text for text in texts):
        return {name: _column(column) for name, _, column in (t.partition("=") for t in texts)}
    return _column(texts[0]) if len(texts) == 1 else list(map(_column, texts))


def _column(text: str) -> str | int:
    return int(text) if text.isascii() and text.isdigit() else text


def _port(text: str) -> int:
    if not (text.isascii() and text.isdigit() and int(text) < 2**16):
        raise ArgumentTypeError(f"{text!r} is no port. Give a number from 0 to 65535.")
    return int(text)


def _pair(text: str) -> tuple[str | None, str | None]:
    old, equals, new = text.rpartition("=")
    if not equals:
        raise ArgumentTypeError(f"{text!r} has no '='. Write OLD=NEW.")
    return old or None, new or None


def _days(text: str) -> timedelta:
    with suppress(ValueError):
        if 0 < float(text) <= LONGEST.days:
            return timedelta(days=float(text))
    raise ArgumentTypeError(f"{text!r} is no number of days above 0, and up to {LONGEST.days:,}")

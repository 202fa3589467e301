"""What each command does. The work is the library's."""

import sys
from argparse import Namespace
from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd

from ds_widget._base.errors import InputError, NoProjectError
from ds_widget._base.ids import Id
from ds_widget._base.progress import Progress
from ds_widget._cli import terminal
from ds_widget._cli.arguments import options_from
from ds_widget._cli.status import status_json, status_text
from ds_widget._cli.streaming import aggregate_stream
from ds_widget._estimators.aggregate import aggregate
from ds_widget._io.clean import CleanAnnotations
from ds_widget._io.coded_column import CodedColumn
from ds_widget._io.details import item_gold
from ds_widget._io.reading import read
from ds_widget._io.writers import WRITERS, format_of, write_table
from ds_widget._operations.declaring import open_session
from ds_widget._operations.exporting import table_of
from ds_widget._operations.importing import classes_in, import_reading
from ds_widget._project import Project
from ds_widget._report import render, write_report
from ds_widget._state.session import Session
from ds_widget._tables.exports import flat


def demo(words: list[str]) -> int:
    """Only a first word is the folder: a later one may be the value of an option of Jupyter's."""
    from ds_widget._demo.launcher import launch

    if words and not words[0].startswith("-"):
        return launch(words[0], words[1:])
    return launch("ds-widget-demo", words)


def _aggregate(arguments: Namespace) -> None:
    format = format_of(arguments.output) if arguments.output else "csv"
    if arguments.stream:
        if format != "csv" or arguments.gold:
            raise InputError("--stream writes CSV, and takes no gold. Leave out one or the other.")
        aggregate_stream(arguments.file, options_from(arguments), arguments.output)
        return
    with Progress("Working", total=2, unit="steps") as bar:
        reading = _read(arguments)
        gold = item_gold(reading) if arguments.gold else None
        for notice in reading.notices():
            terminal.tell(notice)
        bar.update()
        answers = reading.with_unlabelled()
        consensus = aggregate(answers, method=arguments.method or "auto", gold=gold)
        bar.update()
    _write(flat(consensus), arguments.output, format)


def _import(arguments: Namespace) -> None:
    with Progress("Working", total=2, unit="steps") as bar:
        session = _existing(arguments.project)
        try:
            reading = _read(arguments, _classes_before_reading(session, arguments))
            bar.update()
            if session is None:
                session = _new_project(arguments, reading)
            elif arguments.classes:
                terminal.tell("--classes is for a new project, and this one exists.")
            report = import_reading(
                session, reading, add_classes=arguments.add_classes, dry_run=arguments.dry_run
            )
        finally:
            if session is not None:
                session.close()
    terminal.show(terminal.with_flags(str(report)))


def _export(arguments: Namespace) -> None:
    path = arguments.output or arguments.path
    path = None if path == "-" else path
    format = arguments.format or ("csv" if path is None else None)
    is_page = (format or Path(path or "").suffix.lower().lstrip(".")) == "html"
    with closing(open_session(arguments.project)) as session:
        if is_page and path:
            write_report(session, path)
        elif is_page:
            with terminal.standard_output() as output:
                output.write(render(session))
        else:
            format = format_of(path or "", format)
            _write(table_of(session, arguments.table), path, format)


def _status(arguments: Namespace) -> None:
    with Project(arguments.project) as project:
        if arguments.json:
            print(status_json(project))
        else:
            terminal.show(status_text(project))


COMMANDS: dict[str, Callable[[Namespace], None]] = {
    "aggregate": _aggregate,
    "import": _import,
    "export": _export,
    "status": _status,
}


def _read(arguments: Namespace, classes: Sequence[Id] = ()) -> CleanAnnotations:
    source: Any = sys.stdin.buffer if arguments.file == "-" else arguments.file
    reading = read(source, replace(options_from(arguments), project_classes=classes))
    if reading.item.missing.all():
        raise InputError(f"{reading.name} has a header and no annotations. Export it again.")
    return reading


def _write(table: pd.DataFrame, path: str | None, format: str) -> None:
    if path:
        write_table(table, path, format)
    elif format in ("parquet", "xlsx") and sys.stdout.isatty():
        raise InputError(f"{format} is not text. Name a file to write it to.")
    else:
        with terminal.standard_output() as output:
            WRITERS[format](table, output)


def _existing(location: str) -> Session | None:
    try:
        return open_session(location)
    except NoProjectError:
        return None


def _classes_before_reading(session: Session | None, arguments: Namespace) -> list[Id]:
    """Return the project's classes, or those that `--classes` gives a new one."""
    if session is not None:
        with session.reading_question() as state:
            return list(state.classes.ids)
    names = pd.Series((arguments.classes or "").split(","), dtype=object)
    return CodedColumn.read(names, "class", "--classes").as_numbers("class").values


def _new_project(arguments: Namespace, reading: CleanAnnotations) -> Session:
    """Return an empty project. The import is tried in memory first, so a mistake leaves no file."""
    classes = list(reading.options.project_classes) or classes_in(reading)
    trial = open_session(None, classes=classes)
    if arguments.dry_run:
        return trial
    with closing(trial):
        import_reading(trial, reading, add_classes=arguments.add_classes, dry_run=True)
    return open_session(arguments.project, classes=classes)

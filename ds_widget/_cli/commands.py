"""What each command does. The work is the library's."""

import os
import sys
from argparse import Namespace
from collections.abc import Callable, Mapping
from contextlib import closing, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd

from ds_widget._aggregate.aggregate import aggregate
from ds_widget._aggregate.tables import several
from ds_widget._aggregate.tables.exports import flat
from ds_widget._base.errors import InputError, NoProjectError, listing
from ds_widget._base.files import as_path
from ds_widget._base.progress import Progress
from ds_widget._base.questions import Names
from ds_widget._base.wording import count
from ds_widget._cli import declaring, terminal
from ds_widget._cli.arguments import models_from, options_from
from ds_widget._cli.status import status_json, status_text
from ds_widget._cli.streaming import aggregate_stream
from ds_widget._io.clean_annotations import CleanAnnotations, notices
from ds_widget._io.details import item_gold
from ds_widget._io.options import ReadOptions
from ds_widget._io.question import FileQuestion
from ds_widget._io.reading import conform, read
from ds_widget._io.source_files import files_of
from ds_widget._io.writers import WRITERS, format_of, write_table
from ds_widget._kinds.kind import Kind
from ds_widget._project import Project
from ds_widget._state.session import Session
from ds_widget._state.store import restore_log
from ds_widget._views.report import render, write_report
from ds_widget._work.importing.report import ImportReport
from ds_widget._work.importing.staging import classes_in, for_project, import_readings, worker_named
from ds_widget._work.items.display import check_columns, set_display
from ds_widget._work.items.hiding import hidden_columns
from ds_widget._work.results.exporting import table_of
from ds_widget._work.results.overwriting import check_target
from ds_widget._work.setup.declaring import open_session


def demo(words: list[str]) -> int:
    """Only a first word is the folder: a later one may be the value of an option of Jupyter's."""
    from ds_widget.demo.launcher import launch

    if words and not words[0].startswith("-"):
        return launch(words[0], words[1:])
    return launch("ds-widget-demo", words)


def _aggregate(arguments: Namespace) -> None:
    format = format_of(arguments.output) if arguments.output else "csv"
    questions, said = declaring.declared(arguments), models_from(arguments)
    if arguments.output:
        _refuse_own_input(arguments.file, arguments.output)
    if arguments.stream:
        if format != "csv" or arguments.gold or questions or len(arguments.label or ()) > 1:
            raise InputError(
                "--stream writes CSV for one question, and takes no gold and no declared classes. "
                "Leave out one or the other."
            )
        aggregate_stream(arguments.file, options_from(arguments), said, arguments.output)
        return
    with Progress("Working", total=2, unit="steps") as bar:
        readings = _read(arguments, _declared_options(arguments, questions))
        for reading in readings:
            conform(reading)
        gold = [item_gold(reading) if arguments.gold else None for reading in readings]
        for notice in notices(readings):
            terminal.tell(notice)
        bar.update()
        items = dict.fromkeys(item for reading in readings for item in reading.item.values)
        workers = [worker for reading in readings for worker in reading.worker.values]
        said = {worker_named(name, workers, readings[0].name): said[name] for name in said}
        tables = {}
        for reading, known in zip(readings, gold, strict=True):
            name, method = reading.options.question.name, arguments.method or "auto"
            answers = reading.with_unlabelled(items)
            models = {w: said[w] for w in answers["worker"].unique() if w in said} or None
            tables[name] = aggregate(
                answers, classes=questions.get(name), method=method, gold=known, models=models
            )
        bar.update()
    order = next(iter(tables.values())).index
    consensus = several.consensus({name: table.reindex(order) for name, table in tables.items()})
    _write(flat(consensus), arguments.output, format)


def _refuse_own_input(source: str, output: str) -> None:
    with suppress(OSError):  # the output is new, or standard input is no file
        target = as_path(output).stat()
        read = [os.fstat(0)] if source == "-" else [path.stat() for path in files_of(source)]
        if any(os.path.samestat(target, each) for each in read):
            raise InputError(f"The annotations are read from {output}. Choose another name for -o.")


def _import(arguments: Namespace) -> None:
    questions = declaring.declared(arguments)
    with Progress("Working", total=2, unit="steps") as bar:
        session = _existing(arguments.project)
        try:
            if session is None:
                readings = _read(arguments, _declared_options(arguments, questions))
                session = _new_project(arguments, readings, questions)
            else:
                session = declaring.narrowed(session, declaring.chosen(arguments))
                readings = _read(arguments, for_project(session, options_from(arguments)))
                if questions:
                    terminal.tell(
                        "--classes is for a new project, as are --scale, --tags and --question "
                        "with classes, and this one exists."
                    )
            bar.update()
            report = _import_into(session, readings, arguments, dry_run=arguments.dry_run)
        finally:
            if session is not None:
                session.close()
    terminal.show(terminal.with_flags(report.account()))


def _import_into(
    session: Session, readings: list[CleanAnnotations], arguments: Namespace, *, dry_run: bool
) -> ImportReport:
    return import_readings(
        session,
        readings,
        add_classes=arguments.add_classes,
        dry_run=dry_run,
        source=None if arguments.file == "-" else arguments.file,
        models=models_from(arguments) or None,
        replace=arguments.replace,
    )


def _export(arguments: Namespace) -> None:
    path = arguments.output or arguments.path
    path = None if path == "-" else path
    format = arguments.format or ("csv" if path is None else None)
    is_page = (format or Path(path or "").suffix.lower().lstrip(".")) == "html"
    with closing(open_session(arguments.project)) as whole:
        session = declaring.narrowed(whole, arguments.question)
        if path:
            check_target(session, path)
        if is_page and path:
            write_report(session, path)
        elif is_page:
            with terminal.standard_output() as output:
                output.write(render(session))
        else:
            format = format_of(path or "", format)
            _write(table_of(session, arguments.table), path, format)


def _status(arguments: Namespace) -> None:
    with Project(arguments.project) as whole:
        project = whole if arguments.question is None else whole.question(arguments.question)
        if arguments.json:
            print(status_json(project))
        else:
            terminal.show(status_text(project))


def _columns(arguments: Namespace) -> None:
    show, hide = arguments.show, arguments.hide
    with closing(open_session(arguments.project)) as session:
        if show or hide:
            with session.reading() as state:
                check_columns([*show, *hide], state)
                chosen = [
                    name for name in (*(state.shown_columns or ()), *show) if name not in hide
                ]
            if not chosen:
                raise InputError("That would hide every column. Name one to see with --show.")
            set_display(session, chosen)
        with session.reading() as state:
            lines = [f"shown   {name}" for name in state.shown_columns or ()]
            lines += [f"hidden  {name} ({why})" for name, why in hidden_columns(state).items()]
    if lines:
        terminal.show("\n".join(lines))
    else:
        terminal.tell("The items are not rows of a table, so they are shown whole.")


def _restore(arguments: Namespace) -> None:
    kept = restore_log(arguments.backup, arguments.project)
    terminal.tell("Restored." + (f" What was there is now {kept}." if kept else ""))


def _serve(arguments: Namespace) -> None:
    from ds_widget._views.server.running import serve

    with closing(open_session(arguments.project, media=arguments.media)) as session:
        serve(session, arguments.host, arguments.port, terminal.tell)


def _invite(arguments: Namespace) -> None:
    worker = arguments.worker
    if worker is None and arguments.revoke:
        raise InputError("--revoke needs the worker whose links are to end.")
    if arguments.expires and (worker is None or arguments.revoke):
        raise InputError("--expires is for a new link. Name its worker, and leave out --revoke.")
    with Project(arguments.project) as project:
        if arguments.revoke:
            terminal.tell(f"Revoked {count(project.revoke(worker), 'link')} of {worker}.")
        elif worker is not None:
            terminal.show(project.invite(worker, url=arguments.url, expires=arguments.expires))
            if (columns := project.shown_columns) is not None:
                terminal.tell(
                    f"The link shows these columns: {listing(columns, 30) or 'none'}. To choose "
                    "others, run `ds-widget columns`."
                )
        elif (links := project.invitations()).empty:
            terminal.tell("Nobody has a link. Name a worker to make one.")
        else:
            for name in ("invited", "expires"):
                links[name] = links[name].dt.strftime("%Y-%m-%d %H:%M UTC").fillna("never")
            terminal.show(links.reset_index().to_string(index=False))


COMMANDS: dict[str, Callable[[Namespace], None]] = {
    "aggregate": _aggregate,
    "import": _import,
    "export": _export,
    "status": _status,
    "columns": _columns,
    "serve": _serve,
    "invite": _invite,
    "restore": _restore,
}


def _read(arguments: Namespace, options: ReadOptions) -> list[CleanAnnotations]:
    source: Any = sys.stdin.buffer if arguments.file == "-" else arguments.file
    readings = read(source, options)
    if all(reading.item.missing.all() for reading in readings):
        raise InputError(f"{readings[0].name} has a header and no annotations. Export it again.")
    return readings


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


def _declared_options(arguments: Namespace, questions: dict[str, Kind]) -> ReadOptions:
    """Return how to read a file where there is no project to say what its questions are."""
    if name := declaring.chosen(arguments):
        raise InputError(
            f"There is no project to choose {name!r} from. Declare it, as in --question "
            f"{name}=a,b, or read it with --label {name}."
        )
    asked = tuple(FileQuestion.declared(name, classes) for name, classes in questions.items())
    return replace(options_from(arguments), questions=asked)


def _new_project(
    arguments: Namespace, readings: list[CleanAnnotations], declared: dict[str, Kind]
) -> Session:
    """Return an empty project. The import is tried in memory first, so a mistake leaves no file."""
    questions: Mapping[str, Names] = declared or {
        reading.options.question.name: classes_in(reading) for reading in readings
    }
    trial = open_session(None, questions=questions)
    if arguments.dry_run:
        return trial
    with closing(trial):
        _import_into(trial, readings, arguments, dry_run=True)
    return open_session(arguments.project, questions=questions)
